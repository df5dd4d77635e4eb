// The table of records. It is one stop for Tab, and the arrow keys move within it.

import { colourOf, counted, iconButton, isWithin, make, namesIn, onceButton, shortened, titleOf } from "./dom.js";

const SHORT = 20;
let place = "0:0";

/** Without `edit`, the table can only be read. */
export function recordTable({ rows, total }, fields, context) {
  const columns = fields.filter(({ name }) => namesIn(name).length === 1);
  const table = make(
    "table",
    { className: total === 1 ? "single" : "", onkeydown: onKey, role: "grid" },
    make(
      "thead",
      {},
      make(
        "tr",
        {},
        make("th", { className: "narrow" }),
        columns.map(({ name }) => make("th", { colour: colourOf(fields, name), scope: "col" }, name)),
        make("th", { className: "verdict" }),
      ),
    ),
    make("tbody", {}, rows.map((row, index) => tableRow(row, index, columns, { ...context, fields }))),
  );
  for (const control of table.querySelectorAll("button")) control.tabIndex = -1;
  table.addEventListener("focusin", ({ target }) => target.dataset.key && enter(table, target, context));
  const stops = stopsIn(table);
  const stop = stops.find((one) => one.dataset.key === place) ?? stops[0];
  if (stop) stop.tabIndex = 0;
  const rest = total - rows.length;
  const note = !total ? "No records on this page." : rest && `${counted(rest, "more record")} not shown.`;
  return [total && table, note && make("p", { className: "muted" }, note)].filter(Boolean);
}

const stopsIn = (element) => [...element.querySelectorAll("[data-key]")];

function enter(table, stop, { reveal }) {
  for (const other of table.querySelectorAll("[tabindex='0']")) other.tabIndex = -1;
  stop.tabIndex = 0;
  place = stop.dataset.key;
  reveal(stop.node);
}

function onKey(event) {
  const stop = event.target.closest("[data-key]");
  if (!stop || event.ctrlKey || event.metaKey || event.altKey) return;
  const row = stop.closest("tr");
  const stops = stopsIn(row);
  const at = stops.indexOf(stop);
  const inRow = (other) => other && (stopsIn(other)[at] ?? stopsIn(other).at(-1));
  const press = (holder, selector) => event.repeat || holder.querySelector(selector)?.click();
  const holder = !at ? row.lastChild : (event.shiftKey && stop.closest(".inner")) || stop;
  const reject = () => press(holder, ":scope > .reject");
  const action = {
    ArrowLeft: () => stops[at - 1]?.focus(),
    ArrowRight: () => stops[at + 1]?.focus(),
    ArrowUp: () => inRow(row.previousSibling)?.focus(),
    ArrowDown: () => inRow(row.nextSibling)?.focus(),
    Home: () => inRow(row.parentElement.firstChild).focus(),
    End: () => inRow(row.parentElement.lastChild).focus(),
    Delete: reject,
    Backspace: reject,
    k: () => press(row.lastChild, ".keep"),
    " ": () => press(stop, ".flip"),
  }[event.key];
  if (!action) return;
  event.preventDefault();
  action();
}

function withClass(name, element) {
  element.classList.add(name);
  return element;
}

function tableRow({ values, example, nodes, is_asked }, row, columns, context) {
  const { edit, fields } = context;
  const shown = values.map((pick, position) => ({ pick, position, element: valueCell(pick, row, position, context) }));
  const rejecter = ({ pick, position }) => {
    const label = `Reject this record of ${namesIn(pick.field).at(-2)}`;
    return edit && withClass("reject", iconButton("×", label, () => edit("reject_inner_record", { row, position })));
  };
  const cell = ({ name, kind }) => {
    const own = shown.filter(({ pick }) => isWithin(pick.field, name));
    const content = kind === "records" ? innerRecords(own, 0, rejecter) : own.map(({ element }) => element);
    const element = make("td", { colour: colourOf(fields, name) }, content);
    element.dataset.field = name;
    return element;
  };
  const node = nodes[0] ?? values[0]?.node;
  return make(
    "tr",
    { className: `${example === null ? "" : "labelled"} ${is_asked ? "asked" : ""}` },
    make("td", { className: "narrow", key: `${row}:0`, tabIndex: -1, node }, row + 1),
    columns.map(cell),
    make(
      "td",
      { className: "verdict" },
      edit && withClass("keep", iconButton("✓", `Keep record ${row + 1} as an example`, () => edit("accept_record", { row }))),
      edit && withClass("reject", iconButton("×", `Reject record ${row + 1}`, () => edit("reject_record", { row }))),
    ),
  );
}

/** A box for each inner record, holding its values and the boxes of the records within it. */
function innerRecords(shown, depth, rejecter) {
  const deeper = shown.filter(({ pick }) => pick.inner.length > depth);
  const records = Map.groupBy(deeper, ({ pick }) => `${namesIn(pick.field)[depth]} ${pick.inner[depth]}`);
  return [
    ...shown.filter((one) => !deeper.includes(one)).map(({ element }) => element),
    ...[...records.values()].map((own) => {
      const first = own.find(({ pick }) => pick.inner.length === depth + 1);
      return make("div", { className: "inner" }, innerRecords(own, depth + 1, rejecter), first && rejecter(first));
    }),
  ];
}

function valueCell({ field, value, node, is_example, inner }, row, position, { state, edit, fields }) {
  const text = shortened(value, state);
  const isSwitch = edit && typeof value === "boolean";
  const flip = { className: "flip clip", title: `Change this ${titleOf(field)} to ${value ? "no" : "yes"}` };
  return make(
    "div",
    { className: is_example ? "cell labelled" : "cell", key: `${row}:${position + 1}`, tabIndex: -1, node, colour: colourOf(fields, field) },
    inner.length > 0 && make("span", { className: "muted caption" }, namesIn(field).at(-1)),
    isSwitch
      ? onceButton(flip, () => edit("flip_value", { row, position }), text)
      : make("span", { className: text.length > SHORT ? "clip long" : "clip", title: value }, text),
    edit && !isSwitch && withClass("reject", iconButton("×", `Reject this ${titleOf(field)}`, () => edit("reject_value", { row, position }))),
  );
}
