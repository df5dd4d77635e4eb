// What is doubtful about the page: errors, the learner's next question, and warnings that can be confirmed.

import { counted, make, onceButton, shortened, titleOf } from "./dom.js";
import { redraw } from "./redraw.js";

const RIVAL_COLOURS = ["#b45309", "#6d28d9", "#0369a1", "#be123c"];
const rival = (index) => ({ colour: RIVAL_COLOURS[index % RIVAL_COLOURS.length], label: String.fromCharCode(65 + index) });

export function showDoubts(state, actions) {
  const { error, effect, doubts, warnings, questions } = state.found;
  const notes = (messages, className) => messages.map((message) => make("p", { className }, message));
  redraw("problems", () => [
    ...notes(error ? [error] : [], "problem error"),
    ...(effect ? [effectCard(effect, actions)] : []),
    ...questions.slice(0, 1).map((question) => questionCard(question, questions.length, state, actions)),
    ...doubts.map((doubt) => doubtCard(doubt, actions)),
    ...notes(warnings, "problem advice"),
  ]);
}

/** The highlights for the question that is being asked. */
export function questionMarks({ questions: [question] }) {
  if (!question) return {};
  const rivals = question.answers.flatMap((picks, index) => picks.map((pick) => ({ ...pick, ...rival(index) })));
  return { asked: [question.nodes], rivals };
}

const effectCard = (effect, { undo }) =>
  make("div", { className: "problem effect" }, `${effect} `, onceButton({ className: "small" }, undo, "Undo that"));

function doubtCard({ message, key, field, dismissal, row }, { edit }) {
  const button = (text, action, details) => onceButton({ className: "small" }, () => edit(action, details), text);
  return make(
    "div",
    { className: "problem" },
    make("p", {}, message),
    key &&
      make(
        "div",
        { className: "row" },
        button(dismissal, "confirm", { key }),
        row !== null && button(`Record ${row + 1} is not a record`, "reject_record", { row }),
        field && button(`Any page may lack ${titleOf(field)}`, "set_optional", { field, on: true }),
      ),
  );
}

function questionCard({ message, field, answers, nodes, key }, count, state, { edit, reveal }) {
  const answer = (choice) => () => edit("answer", { key, choice });
  const valueButton = (picks, index) => {
    const { colour, label } = rival(index);
    const text = picks.map(({ value }) => shortened(value, state)).join(", ") || "Nothing";
    const show = () => reveal(picks[0]?.node ?? nodes[0]);
    const properties = { className: "answer", colour, title: text, onmouseenter: show, onfocus: show };
    return onceButton(properties, answer(index), make("b", {}, label), make("span", { className: "clip" }, text));
  };
  const verdicts = ["It is a record", "It is not a record"].map((text, index) => onceButton({}, answer(index), text));
  const isAboutGap = answers.length === 1;
  const choices = field === null ? verdicts : isAboutGap ? onceButton({}, answer(0), "Yes, it has none") : answers.map(valueButton);
  const noRecord = onceButton({}, () => edit("reject_asked", { key }), "It is not a record");
  const first = nodes[0] ?? answers.flat()[0]?.node;
  return make(
    "div",
    { className: "problem question", role: "group", ariaLabel: "A question" },
    make("p", {}, message),
    make("div", { className: "row answers" }, choices, field !== null && nodes.length > 0 && noRecord),
    make(
      "div",
      { className: "row" },
      make("button", { className: "small", onclick: () => reveal(first) }, "Show me"),
      make("span", { className: "muted" }, field !== null && "Or click the right value in the page. ", count > 1 && `${counted(count - 1, "more question")} here.`),
    ),
  );
}
