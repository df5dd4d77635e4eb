// The side panel: the fields, the user's examples, and the records that the wrapper finds.

import { byId, colourOf, counted, iconButton, make } from "./dom.js";

/** `edit(action, arguments)` changes the labels, and `reveal(node)` scrolls the page to an element. */
export function showPanel(state, { edit, reveal }) {
  const context = { state, edit, reveal, colour: (name) => colourOf(state.fields, name) };
  keepingFocus(() => {
    fill("fields", state.fields.map((field) => fieldChip(field, context)));
    fill("examples", [...state.examples.map((picks, index) => example(picks, index, context)), ...others(context)]);
    byId("example-count").textContent = state.examples.length || "";
    if (state.found) showRecords(context);
  });
  // Until the learner has answered, the rows are those of the labels before the last change.
  byId("records-section").classList.toggle("stale", !state.found);
}

function fill(id, children) {
  byId(id).replaceChildren(...children);
  byId(`${id}-section`).hidden = !children.length;
}

/** The panel is rebuilt after every change. Someone at the keyboard stays where they were. */
function keepingFocus(rebuild) {
  const controls = () => [...byId("panel").querySelectorAll("button, input, select")];
  const place = controls().indexOf(document.activeElement);
  rebuild();
  if (place >= 0) (controls()[place] ?? controls().at(-1))?.focus({ preventScroll: true });
}

function fieldChip({ name: field, is_list, is_number }, { edit, colour }) {
  const toggle = (text, title, action, on) =>
    make("button", { className: "toggle", title, ariaPressed: on, onclick: () => edit(action, { field, on: !on }) }, text);
  const onchange = (event) => edit("rename_field", { field, name: event.target.value });
  const name = make("input", { value: field, title: "Rename", ariaLabel: "Field name", spellcheck: false, onchange });
  name.style.width = `${Math.min(field.length, 24) + 1.5}ch`;
  return make(
    "div",
    { className: "field", colour: colour(field) },
    name,
    toggle("list", `A record can have several values of ${field}`, "set_list", is_list),
    toggle("123", `Extract ${field} as a number`, "set_number", is_number),
    iconButton("×", `Remove the field ${field}`, () => edit("remove_field", { field })),
  );
}

function example(picks, record, context) {
  const { state, edit } = context;
  const missed = state.found?.missed[record] ?? [];
  const values = picks.map((pick, position) =>
    valueChip(pick, context, missed.includes(position) ? "missed" : "", [
      mover(state.examples.length, record, (target) => edit("move_value", { record, position, target })),
      iconButton("×", `Remove this ${pick.field}`, () => edit("remove_value", { record, position })),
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
  return [
    ...state.rejected_records.map((picks, position) => rejected(picks, "forgive_record", position)),
    ...state.rejected_values.map((pick, position) => rejected([pick], "forgive_value", position)),
    ...(state.next_page ? [line("Next", [make("span", { className: "clip muted" }, state.next_page)], [forget])] : []),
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
  const title = kind === "missed" ? `The wrapper does not give this ${field}` : `${field}: ${value}`;
  const text = make("span", { className: "clip", title, onclick: () => reveal(node) }, shortened(value ?? `no ${field}`, state));
  return make("span", { className: `chip ${kind}`, colour: colour(field) }, text, buttons);
}

function showRecords(context) {
  const { state, edit, colour } = context;
  const { rows, total, next_page, has_wrapper } = state.found;
  const widths = state.fields.map(({ name }) => columnWidth(name, rows, state));
  const heads = state.fields.map(({ name }) => make("th", { colour: colour(name), scope: "col" }, name));
  const whole = widths.reduce((sum, width) => sum + width, 0);
  heads.forEach((head, index) => (head.style.width = `${(100 * widths[index]) / whole}%`));
  const table = make(
    "table",
    { className: total === 1 ? "single" : "" },
    make("thead", {}, make("tr", {}, make("th", { className: "narrow" }), heads, make("th", { className: "verdict" }))),
    make("tbody", {}, rows.map((row, index) => tableRow(row, index, context))),
  );
  if (total > 1) table.style.minWidth = `${90 + 0.75 * whole}px`;
  const rest = total - rows.length;
  const note = !total ? "The wrapper finds nothing on this page." : rest && `${counted(rest, "more record")} not shown.`;
  byId("records").replaceChildren(total ? table : "", note ? make("p", { className: "muted" }, note) : "");
  byId("records-section").hidden = !has_wrapper;
  byId("record-count").textContent = total.toLocaleString("en");
  byId("next-page").textContent = next_page ? `Next page: ${next_page}` : "";
  Object.assign(byId("accept-page"), {
    hidden: rest > 0,
    disabled: state.complete,
    textContent: state.complete ? "✓ Confirmed" : total ? "All correct" : "Rightly empty",
    onclick: () => edit("accept_page"),
  });
}

function columnWidth(name, rows, state) {
  const values = rows.flatMap((row) => row.values.filter((pick) => pick.field === name));
  const longest = values.reduce((most, { value }) => Math.max(most, shortened(value, state).length), name.length);
  return 30 + 7 * Math.min(longest, 18);
}

/** A link within the site is told from its neighbours by its path, so that is what a narrow cell shows. */
function shortened(value, { pages, page }) {
  const origin = pages[page].address.match(/^https?:\/\/[^/]+\//)?.[0];
  const text = String(value);
  return origin && text.startsWith(origin) ? `…${text.slice(origin.length - 1)}` : text;
}

function tableRow({ values, example }, row, { state, edit, reveal, colour }) {
  const shown = ({ field, value, node, is_example }, position) =>
    make(
      "div",
      { className: is_example ? "cell labelled" : "cell" },
      make("span", { className: "clip", title: value, onclick: () => reveal(node) }, shortened(value, state)),
      iconButton("×", `Reject this ${field}`, () => edit("reject_value", { row, position })),
    );
  const cell = ({ name }) => {
    const own = values.map((pick, position) => pick.field === name && shown(pick, position));
    const element = make("td", { colour: colour(name) }, own);
    element.dataset.field = name;
    return element;
  };
  return make(
    "tr",
    { className: example === null ? "" : "labelled" },
    make("td", { className: "narrow" }, row + 1),
    state.fields.map(cell),
    make(
      "td",
      { className: "verdict" },
      iconButton("✓", `Keep record ${row + 1} as an example`, () => edit("accept_record", { row })),
      iconButton("×", `Reject record ${row + 1}`, () => edit("reject_record", { row })),
    ),
  );
}
