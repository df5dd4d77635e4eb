// The side panel: the fields, the user's examples, and the records that the wrapper finds.

import { byId, colourOf, iconButton, make, namesIn, onceButton, shortened, titleOf } from "./dom.js";
import { nameInput, redraw } from "./redraw.js";
import { recordTable } from "./table.js";

/** `edit(action, arguments)` changes the labels, and `reveal(node)` scrolls the page to an element. */
export function showPanel(state, actions) {
  const context = { ...actions, state, colour: (name) => colourOf(state.fields, name) };
  fill("fields", state.fields.map((field, index) => fieldChip(field, index, context)));
  const examples = state.examples.flatMap((picks, index) => (picks.every(isGuessed) ? [] : [example(picks, index, context)]));
  fill("examples", [...examples, ...others(context)]);
  byId("example-count").textContent = examples.length || "";
  if (state.found) showRecords(context);
  if (state.found) showNextPage(context);
  // Until the learner has answered, the rows are those of the labels before the last change.
  byId("records-section").classList.toggle("stale", !state.found);
}

const isGuessed = (pick) => pick.is_guessed;

function fill(id, children) {
  redraw(id, () => {
    byId(`${id}-section`).hidden = !children.length;
    return children;
  });
}

function fieldChip({ name: field, kind, is_list, has_examples, date_order }, index, { edit, colour }) {
  const title = titleOf(field);
  const toggle = (text, tip, action, on) =>
    onceButton({ className: "toggle", key: `${index} ${action}`, title: tip, ariaPressed: on }, () => edit(action, { field, on: !on }), text);
  const isWritten = !["boolean", "records"].includes(kind);
  return make(
    "div",
    { className: has_examples ? "field" : "field unused", colour: colour(field), tabIndex: -1, key: `${index} field` },
    namesIn(field).slice(0, -1).map((outer) => make("span", { className: "muted" }, `\u00a0${outer} ›`)),
    nameInput(namesIn(field).at(-1), `${index} name`, (name) => edit("rename_field", { field, name })),
    kind !== "boolean" && toggle("list", `A record can have several values of ${title}`, "set_list", is_list),
    isWritten && toggle("123", `Extract ${title} as a number`, "set_number", kind === "number"),
    isWritten && toggle("date", `Extract ${title} as a date`, "set_date", kind === "date"),
    date_order && toggle("day first", `In ${title}, 03/04 is the 3rd of April`, "set_day_first", date_order === "day"),
    iconButton("×", `Remove the field ${title}`, () => edit("remove_field", { field })),
  );
}

function example(picks, record, context) {
  const { state, edit } = context;
  const missed = state.found?.missed[record] ?? [];
  const values = picks.map((pick, position) =>
    !isGuessed(pick) && valueChip(pick, context, missed.includes(position) ? "missed" : "", [
      mover(state.examples.length, record, (target) => edit("move_value", { record, position, target })),
      iconButton("×", `Remove this ${titleOf(pick.field)}`, () => edit("remove_value", { record, position })),
    ]),
  );
  return line(record + 1, values, [
    record > 0 && iconButton("⤴", "Join with the example above", () => edit("join_records", { record })),
    iconButton("×", `Remove example ${record + 1}`, () => edit("remove_record", { record })),
  ]);
}

/** A menu that moves a value to another example. It is filled when opened, as there may be hundreds. */
function mover(count, own, move) {
  const label = "Move to another example";
  const menu = make("select", { className: "mover", title: label, ariaLabel: label }, new Option("⇅", ""));
  const fillOnce = () => {
    if (menu.length > 1) return;
    for (let record = 0; record < count; record++) {
      if (record !== own) menu.add(new Option(`Move to example ${record + 1}`, record));
    }
    menu.add(new Option("Move to a new example", count));
  };
  return Object.assign(menu, { onfocus: fillOnce, onpointerdown: fillOnce, onchange: () => move(Number(menu.value)) });
}

/** The rest of what the user has said about this page. */
function others(context) {
  const { state, edit } = context;
  const rejected = (picks, action, position) =>
    line("Not", picks.map((pick) => valueChip(pick, context, "rejected")), [
      iconButton("×", "Take back this rejection", () => edit(action, { position })),
    ]);
  const forget = iconButton("×", "Forget the next-page link", () => edit("set_next_page", { link: "" }));
  const forgetSearch = iconButton("×", "Forget the search form", () => edit("set_search", { box: "" }));
  return [
    ...state.rejected_records.map((picks, position) => rejected(picks, "forgive_record", position)),
    ...state.rejected_values.map((pick, position) => rejected([pick], "forgive_value", position)),
    ...(state.next_page ? [line("Next", [make("span", { className: "clip muted" }, state.next_page)], [forget])] : []),
    ...(state.search ? [line("Find", [make("span", { className: "clip muted" }, `by the box ${state.search}`)], [forgetSearch])] : []),
  ];
}

const line = (label, values, buttons) =>
  make(
    "div",
    { className: "example" },
    make("span", { className: "number" }, label),
    make("div", { className: "values" }, values),
    make("div", { className: "actions" }, buttons),
  );

function valueChip({ field, value, node }, { state, colour, reveal }, kind, buttons = []) {
  const title = kind === "missed" ? `The wrapper does not give this ${titleOf(field)}` : `${titleOf(field)}: ${value}`;
  const text = make("span", { className: "clip", title, onclick: () => reveal(node) }, shortened(value ?? `no ${titleOf(field)}`, state));
  return make("span", { className: `chip ${kind}`, colour: colour(field) }, text, buttons);
}

function showNextPage({ state, addPage }) {
  const { leads_to, next_page, total } = state.suggestion ?? state.found;
  const add = next_page && onceButton({ className: "small" }, () => addPage(next_page), "Add it");
  const text = leads_to ? `Next page: ${leads_to}` : "No next page is known from here. If there is one, click its link or button.";
  redraw("next-page", () => (leads_to || total > 1 ? [make("span", { className: "clip", title: text }, text), add || ""] : []));
}

function showRecords(context) {
  const { state, edit } = context;
  const { rows, total, has_wrapper } = state.found;
  const fields = state.fields.filter((field) => field.has_examples);
  redraw("records", () => (has_wrapper ? recordTable(state.found, fields, context) : []));
  byId("records-section").hidden = !has_wrapper;
  byId("record-count").textContent = total.toLocaleString("en");
  Object.assign(byId("accept-page"), {
    hidden: total > rows.length || (!total && state.examples.length > 0),
    disabled: state.complete,
    textContent: state.complete ? "✓ Confirmed" : total ? "All correct" : "Rightly empty",
    onclick: () => edit("accept_page"),
  });
}
