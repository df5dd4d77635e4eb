// Ties the page, the picker and the panel to the server, which holds all of the state.

import { NEXT_PAGE_COLOUR, byId, call, colourOf, counted, make, toast } from "./dom.js";
import { PageView } from "./page.js";
import { showPanel } from "./panel.js";
import { Picker } from "./picker.js";
import { showSaved } from "./saved.js";

let page = 0;
let state = null;
let view = null;
let doubts = [];
let queue = Promise.resolve();
let busy = 0;

const picker = new Picker({ onEdit: edit, onWider: (node) => offer({ node, run: "", selected: "" }) });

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
  inTurn(async () => {
    if (seen.page !== page) return;
    try {
      refresh(await call("edit", { page, revision: seen.revision, action, details }));
    } catch (error) {
      refresh(await call("state", { page }));
      throw error;
    }
  });
}

function travel(direction) {
  picker.close();
  inTurn(async () => {
    const changed = await call(direction, { page });
    await (changed.page === page ? refresh(changed) : openPage(changed.page));
  });
}

function offer(target) {
  inTurn(async () => {
    const found = target && (await call("choices", { page, ...target }));
    found?.choices.length ? picker.open(found, view, state.fields) : picker.close();
  });
}

async function openPage(index) {
  picker.close();
  const opened = await call("state", { page: index });
  page = opened.page;
  history.replaceState(null, "", `#${page + 1}`);
  const look = byId("look").value;
  view = null;
  try {
    const handlers = { onPick: offer, onKey, onScroll: () => picker.place() };
    view = await PageView.open(await call("copy", { page, look }), look, handlers);
    if (!view.hearsEvents) toast("This browser hides clicks in the page from the labeller. Use Chrome or Firefox.");
    view.frame.focus();
  } catch (error) {
    byId("stage").replaceChildren(make("p", { className: "problem" }, error.message));
  }
  refresh(opened);
  byId("pages").children[page].scrollIntoView({ inline: "nearest" });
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
    showPages();
  });
}

function show(changed) {
  state = changed;
  const { fields, found } = state;
  showPanel(state, {
    edit: (action, details) => edit(action, details, changed),
    reveal: (node) => view?.reveal(node),
  });
  showPages();
  byId("undo").disabled = !state.can_undo;
  byId("redo").disabled = !state.can_redo;
  byId("save").disabled = !fields.length;
  byId("status").textContent = !found ? "Learning…" : state.status;
  byId("address").textContent = byId("address").title = state.pages[page].address;
  if (!found) return;
  byId("hint").textContent = hint();
  const mark = (pick, isExample) => ({ ...pick, isExample, colour: colourOf(fields, pick.field) });
  view?.overlay.show({
    records: found.rows.map((row) => row.nodes),
    values: [
      ...found.rows.flatMap((row) => row.values.map((pick) => mark(pick, pick.is_example))),
      ...state.examples.flatMap((picks, index) => found.missed[index].map((at) => mark(picks[at], true))),
      ...found.next_links.map((node) => ({ node, value: 0, colour: NEXT_PAGE_COLOUR, isExample: true })),
    ],
  });
}

function hint() {
  const { fields, found, pages } = state;
  if (!fields.length) return "Click a value in the page, such as a title, and name its field.";
  if (found.error) return "Undo, or remove the example that is wrong.";
  if (!found.total && !state.complete) return "Click this page’s values to teach the wrapper its layout.";
  if (found.total === 1 && state.examples.length === 1 && pages.filter((one) => one.is_labelled).length === 1) {
    return "Click the other values that you want. If the page is a list, click one in a second record too.";
  }
  return "Click what is missing, reject what is wrong, then save.";
}

function showPages() {
  const strip = byId("pages");
  if (!strip.children.length) {
    strip.append(...state.pages.map((_, index) => make("button", { onclick: () => goTo(() => index) }, index + 1)));
  }
  state.pages.forEach(({ address, is_labelled }, index) => {
    const button = strip.children[index];
    button.classList.toggle("labelled", is_labelled);
    button.classList.toggle("doubt", doubts[index]?.length > 0);
    button.ariaCurrent = button.tabIndex = null;
    Object.assign(button, index === page ? { ariaCurrent: "page", tabIndex: 0 } : { tabIndex: -1 });
    button.title = [address, ...(doubts[index] ?? [])].join("\n");
  });
  byId("previous").disabled = page === 0;
  byId("next").disabled = page === state.pages.length - 1;
  const count = doubts.filter((messages) => messages.length).length;
  Object.assign(byId("doubtful"), { hidden: !count, textContent: counted(count, "doubtful page") });
  if (!state.found) return;
  const { error, problems, warnings } = state.found;
  const notes = (messages, className) => messages.map((message) => make("p", { className }, message));
  byId("problems").replaceChildren(
    ...notes(error ? [error] : [], "problem error"),
    ...notes(problems, "problem"),
    ...notes(warnings, "problem advice"),
  );
}

function nextDoubtful() {
  const doubtful = doubts.flatMap((messages, index) => (messages.length ? [index] : []));
  return doubtful.find((index) => index > page) ?? doubtful[0];
}

function save() {
  inTurn(async () => {
    showSaved(await call("save"));
    show(await call("learn", { page }));
  });
}

const BUTTONS = {
  previous: () => goTo(() => page - 1),
  next: () => goTo(() => page + 1),
  doubtful: () => goTo(nextDoubtful),
  undo: () => travel("undo"),
  redo: () => travel("redo"),
  help: () => byId("keys").showModal(),
  save,
};

function actionFor(event) {
  const key = event.key.toLowerCase();
  const isInPage = event.target.ownerDocument !== document || event.target === document.body;
  const isTyping = !isInPage && event.target.matches("input, textarea, select");
  if (key === "escape") return picker.isOpen && (() => picker.close());
  if ((event.ctrlKey || event.metaKey) && !event.altKey) {
    if (key === "s") return save;
    return !isTyping && { z: event.shiftKey ? BUTTONS.redo : BUTTONS.undo, y: BUTTONS.redo }[key];
  }
  if (isTyping || document.querySelector("dialog[open]")) return null;
  const moves = {
    arrowdown: () => view.step(1),
    arrowup: () => view.step(-1),
    enter: () => view.pick(view.cursor),
  };
  const anywhere = { "[": BUTTONS.previous, "]": BUTTONS.next, d: BUTTONS.doubtful, "?": BUTTONS.help };
  return anywhere[key] ?? (isInPage && view && moves[key]);
}

function onKey(event) {
  const action = actionFor(event);
  if (!action) return;
  event.preventDefault();
  action();
}

for (const [id, action] of Object.entries(BUTTONS)) byId(id).onclick = action;
document.addEventListener("keydown", onKey);
byId("look").value = "embedded"; // A browser restores the last choice, but loading from the site needs a new yes.
byId("look").onchange = () => inTurn(() => openPage(page));
inTurn(() => openPage(Math.max(parseInt(location.hash.slice(1), 10) - 1, 0) || 0));
