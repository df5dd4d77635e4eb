// The table that is suggested before anything is labelled: its columns can be unticked and renamed.

import { byId, colourOf, counted, make, namesIn, shortened } from "./dom.js";
import { nameInput, redraw } from "./redraw.js";
import { recordTable } from "./table.js";

export function showSuggestion(state, { edit, reveal }) {
  const { suggestion } = state;
  byId("suggestion-section").hidden = !suggestion;
  if (!suggestion) return ["columns", "suggested"].forEach((id) => redraw(id, () => []));
  const { columns, fields, total } = suggestion;
  redraw("columns", () => columns.map((column, index) => columnLine(column, index, state, { edit, reveal })));
  redraw("suggested", () => recordTable(suggestion, fields, { state, reveal }));
  byId("suggested-count").textContent = counted(total, "record");
  const kept = columns.filter((column) => column.is_kept).length;
  Object.assign(byId("use-suggestion"), {
    disabled: !kept,
    textContent: kept === 1 ? "Use this column" : `Use these ${kept} columns`,
    onclick: (event) => event.detail > 1 || edit("accept_suggestion"),
  });
  Object.assign(byId("tick-all"), {
    textContent: kept ? "Untick all" : "Tick all",
    onclick: () => edit("keep_columns", { on: !kept }),
  });
  showOtherTables(suggestion, edit);
  byId("no-suggestion").onclick = () => edit("dismiss_suggestion");
}

export function showOtherTables({ number, count }, edit) {
  Object.assign(byId("other-suggestion"), {
    hidden: count < 2,
    textContent: `Another table (${number + 1} of ${count})`,
    onclick: () => edit("choose_suggestion", { number: (number + 1) % count }),
  });
}

function columnLine({ column, name, is_kept, samples, node }, index, state, { edit, reveal }) {
  const onchange = ({ target }) => edit("keep_column", { column, on: target.checked });
  const text = samples.map((value) => shortened(value, state)).join("  ·  ");
  return make(
    "div",
    { className: is_kept ? "column" : "column dropped", colour: colourOf(state.suggestion.fields, name), tabIndex: -1, key: `${index} column` },
    make("input", { type: "checkbox", checked: is_kept, key: `${index} tick`, ariaLabel: `Keep ${name}`, onchange }),
    make("span", {}, nameInput(namesIn(name).at(-1), `${index} name`, (to) => edit("rename_column", { column, name: to }))),
    make("span", { className: "clip muted", title: text, onclick: () => reveal(node) }, text),
  );
}
