// Ties the page, the picker and the panel to the server, which holds all of the state.

import { NEXT_PAGE_COLOUR, byId, call, colourOf, counted, isWithin, make, renamedTo, toast } from "./dom.js";
import { questionMarks, showDoubts } from "./doubts.js";
import { PageView } from "./page.js";
import { openPages, showPages } from "./pages.js";
import { showPanel } from "./panel.js";
import { Picker } from "./picker.js";
import { finishTyping } from "./redraw.js";
import { showSaved } from "./saved.js";
import "./splitter.js";
import { showOtherTables, showSuggestion } from "./suggestion.js";
import { isBlank } from "./uncover.js";

let page = 0;
let state = null;
let view = null;
let doubts = [];
let queue = Promise.resolve();
let busy = 0;
// The look that the user chose. A page that is JSON has only one, whatever this is.
let look = "embedded";
// Controls that were drawn before a field was renamed still call it by its old name.
const renamings = [];

const picker = new Picker({
  onEdit: edit,
  onWider: (node) => offer({ node, run: "", selected: "" }),
  onAddPage: addPage,
});

/** Show that work is going on, and show its error if it has one. */
async function working(task) {
  document.body.ariaBusy = ++busy > 0;
  try {
    await task();
  } catch (error) {
    toast(error.message);
  } finally {
    document.body.ariaBusy = --busy > 0;
  }
}

/** What the user does happens in order. Learning is not queued, so it never holds up a click. */
function inTurn(task) {
  const earlier = queue;
  queue = working(() => earlier.then(task));
}

/** `seen` is the state that the control was drawn from. The server refuses positions that are out of date. */
function edit(action, details = {}, seen = state) {
  inTurn(() => send(action, details, seen));
}

async function send(action, given, seen) {
  if (seen.page !== page) return;
  const details = "field" in given && action !== "pick" ? { ...given, field: nameNow(given.field, seen) } : given;
  try {
    const changed = await call("edit", { page, revision: seen.revision, action, details });
    if (action === "rename_field") renamings.push({ ...details, revision: changed.revision });
    await arriveAt(changed);
  } catch (error) {
    refresh(await call("state", { page }));
    throw error;
  }
}

function nameNow(name, seen) {
  const later = renamings.filter(({ revision }) => revision > seen.revision);
  const renamed = (old, { field, name: typed }) =>
    isWithin(old, field) ? renamedTo(field, typed.trim().replace(/\s+/g, " ")) + old.slice(field.length) : old;
  return later.reduce(renamed, name);
}

const arriveAt = (changed) => (changed.page === page ? refresh(changed) : openPage(changed.page));

function travel(direction) {
  picker.close();
  inTurn(async () => arriveAt(await call(direction, { page })));
}

function offer(target) {
  if (!target) return picker.close();
  const [click, seen] = [picker.expect(target.node, view, state), state];
  inTurn(async () => {
    const details = picker.answer(click, await call("choices", { page: seen.page, ...target }));
    if (details) await send("pick", details, seen);
  });
}

/** A download can take long, so it waits outside the queue. */
function addPage(url) {
  working(async () => {
    toast(`Downloading ${url} …`);
    const added = await call("add_page", { url });
    byId("toast").hidden = true;
    inTurn(() => openPage(added.page));
  });
}

async function openPage(index) {
  picker.close();
  const opened = await call("state", { page: index });
  page = opened.page;
  history.replaceState(null, "", `#${page + 1}`);
  view = null;
  try {
    const copy = await call("copy", { page, look });
    showLook(copy);
    const handlers = { onPick: offer, onKey, onScroll: () => picker.place(), onHidden: showHidden };
    view = await PageView.open(copy, copy.look, handlers);
    if (!view.hearsEvents) toast("This browser hides clicks in the page from the labeller. Use Chrome or Firefox.");
    if (isBlank(view.document)) toast("This page’s styles hide all of it. Choose the view “Plain, with hidden text”.");
    view.frame.focus();
  } catch (error) {
    byId("stage").replaceChildren(make("p", { className: "problem" }, error.message));
  }
  refresh(opened);
  byId("pages").querySelector("[aria-current]")?.scrollIntoView({ inline: "nearest" });
}

function showLook({ look: shown, looks, style_sheets, unreachable_style_sheets }) {
  for (const option of byId("look").options) option.hidden = option.disabled = !looks.includes(option.value);
  byId("look").value = shown;
  const isLoadable = shown === "embedded" && style_sheets > 0;
  const isLost = ["embedded", "site"].includes(shown) && !style_sheets && unreachable_style_sheets > 0;
  byId("styles-note").hidden = !isLoadable && !isLost;
  byId("load-styles").hidden = !isLoadable;
  byId("styles-note").firstChild.textContent = isLost
    ? "This page was saved without its address, so its styles cannot be loaded. Open it by its URL to see them."
    : `This page keeps its look in ${counted(style_sheets, "style sheet")} on the web.`;
}

function showHidden(count) {
  Object.assign(byId("show-hidden"), { hidden: !count, textContent: `Show ${counted(count, "hidden thing")}` });
}

function setLook(chosen) {
  look = chosen;
  inTurn(() => openPage(page));
}

function goTo(choose) {
  inTurn(() => {
    const index = choose();
    return index !== page && state.pages[index] && openPage(index);
  });
}

/** Show the labels at once, then what the learner makes of them, then its doubts about every page. */
function refresh(changed) {
  show(changed);
  const isCurrent = (answer) => answer.revision === state.revision && answer.page === page;
  working(async () => {
    const learned = await call("learn", { page });
    if (!isCurrent(learned)) return;
    show(learned);
    const checked = await call("doubts", { page });
    if (!isCurrent(checked)) return;
    doubts = checked.doubts;
    showPages(state, doubts, (index) => goTo(() => index));
    const ahead = await call("look_ahead", { page });
    if (isCurrent(ahead) && state.suggestion) showOtherTables(Object.assign(state.suggestion, { count: ahead.tables }), edit);
  });
}

function show(changed) {
  // The suggestion stays in sight while its new form is worked out.
  state = changed.found || !changed.may_suggest ? changed : { ...changed, suggestion: state?.suggestion };
  const actions = {
    edit: (action, details) => edit(action, details, changed),
    reveal: (node) => view?.reveal(node),
    undo: () => travel("undo"),
    addPage,
  };
  showPanel(state, actions);
  showPages(state, doubts, (index) => goTo(() => index));
  byId("undo").disabled = !state.can_undo;
  byId("redo").disabled = !state.can_redo;
  byId("save").disabled = !state.fields.length && !state.suggestion;
  byId("status").textContent = state.found ? state.status : state.may_suggest ? "Looking for records…" : "Learning…";
  byId("address").textContent = byId("address").title = state.pages[page].address;
  if (state.found || !state.may_suggest) showSuggestion(state, actions);
  if (!state.found) return;
  showDoubts(state, actions);
  byId("hint").textContent = hint();
  view?.overlay.show(highlights());
  const [question] = state.found.questions;
  const [row] = (state.suggestion ?? state.found).rows;
  view?.startAt(question?.nodes[0] ?? question?.answers.flat()[0]?.node ?? row?.nodes[0] ?? row?.values[0]?.node);
}

function highlights() {
  const { found, suggestion, examples } = state;
  const { rows } = suggestion ?? found;
  const { fields } = suggestion ?? state;
  const mark = (pick, isExample) => ({ ...pick, isExample, colour: colourOf(fields, pick.field) });
  return {
    records: rows.map((row) => row.nodes),
    rejected: state.rejected_nodes,
    values: [
      ...rows.flatMap((row) => row.values.map((pick) => mark(pick, pick.is_example))),
      ...examples.flatMap((picks, index) => found.missed[index].map((at) => mark(picks[at], true))),
      ...found.next_links.map((node) => ({ node, value: 0, colour: NEXT_PAGE_COLOUR, isExample: true })),
    ],
    ...questionMarks(found),
  };
}

function hint() {
  const { fields, found, pages, suggestion } = state;
  if (suggestion) return "Untick the columns that you do not want, and rename the rest. Or click a value in the page.";
  if (!fields.some((field) => field.has_examples)) return "Click a value in the page, such as a title, and name its field.";
  if (found.error) return "Undo, or remove the example that is wrong.";
  if (!found.total && !state.complete) return "Click this page’s values to teach the wrapper its layout.";
  if (found.total === 1 && state.examples.length === 1 && pages.filter((one) => one.is_labelled).length === 1) {
    return "Click the other values that you want. If the page is a list, click one in a second record too.";
  }
  return found.questions.length ? "" : "Click what is missing, reject what is wrong, then save.";
}

function nextDoubtful() {
  const doubtful = doubts.flatMap((messages, index) => (messages.length ? [index] : []));
  return doubtful.find((index) => index > page) ?? doubtful[0];
}

function save() {
  finishTyping();
  picker.finishTyping();
  inTurn(async () => {
    if (state.suggestion) await send("accept_suggestion", {}, state);
    showSaved(await call("save"), (index) => goTo(() => index));
    refresh(await call("state", { page }));
  });
}

function askForPage() {
  byId("new-address").value = (state.suggestion ?? state.found)?.next_page ?? "";
  byId("adding").showModal();
  byId("new-address").select();
}

function focusTable() {
  const holder = byId(state.suggestion ? "suggested" : "records");
  holder.querySelector("[tabindex='0']")?.focus();
}

const BUTTONS = {
  previous: () => goTo(() => openPages(state).findLast((index) => index < page)),
  next: () => goTo(() => openPages(state).find((index) => index > page)),
  doubtful: () => goTo(nextDoubtful),
  "add-page": askForPage,
  "close-page": (event) => event.detail > 1 || edit("close_page"),
  "load-styles": () => setLook("site"),
  "show-hidden": () => view.showHidden(),
  "cancel-adding": () => byId("adding").close(),
  undo: () => travel("undo"),
  redo: () => travel("redo"),
  help: () => byId("keys").showModal(),
  save,
};

function actionFor(event) {
  const key = event.key.toLowerCase();
  const isInPage = event.target.ownerDocument !== document || event.target === document.body;
  const isTyping = !isInPage && event.target.matches("input:not([type=checkbox]), textarea, select");
  const isInDialog = document.querySelector("dialog[open]");
  if (key === "escape") return !isInDialog && (picker.isOpen ? () => picker.close() : !isTyping && (() => view?.frame.focus()));
  if ((event.ctrlKey || event.metaKey) && !event.altKey) {
    if (key === "s") return save;
    return !isTyping && { z: event.shiftKey ? BUTTONS.redo : BUTTONS.undo, y: BUTTONS.redo }[key];
  }
  if (isTyping || isInDialog) return null;
  const moves = {
    arrowdown: () => view.step(1),
    arrowup: () => view.step(-1),
    enter: () => view.pick(view.cursor),
  };
  const anywhere = {
    "[": BUTTONS.previous,
    "]": BUTTONS.next,
    "+": askForPage,
    "?": BUTTONS.help,
    d: BUTTONS.doubtful,
    q: () => byId("problems").querySelector("button")?.focus(),
    t: focusTable,
    u: () => state.suggestion && byId("use-suggestion").click(),
  };
  return anywhere[key] ?? (isInPage && view && moves[key]);
}

function onKey(event) {
  const action = actionFor(event);
  if (!action) return;
  event.preventDefault();
  action();
}

/** The open page that is nearest to the number at the end of the address. */
async function openAddressedPage() {
  const wanted = parseInt(location.hash.slice(1), 10) - 1 || 0;
  const open = openPages(await call("state", { page: 0 }));
  await openPage(open.find((index) => index >= wanted) ?? open.at(-1));
}

for (const [id, action] of Object.entries(BUTTONS)) byId(id).onclick = action;
document.addEventListener("keydown", onKey);
byId("look").onchange = () => setLook(byId("look").value);
byId("adding").onsubmit = () => addPage(byId("new-address").value.trim());
addEventListener("hashchange", () => inTurn(openAddressedPage));
inTurn(openAddressedPage);
