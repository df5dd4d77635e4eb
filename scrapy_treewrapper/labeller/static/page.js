// The scraped page: built node by node in a frame that cannot run scripts, and watched from outside.

import { byId, make, squeezed } from "./dom.js";
import { Overlay } from "./overlay.js";
import { PICTURES, coversOf, elementsAt, textAt } from "./pointing.js";
import { layerOf, uncover } from "./uncover.js";

const STYLE_SHEET_WAIT_MS = 3000;

export class PageView {
  /** `onPick` is given {node, run, selected, start}; `onKey` is given the keys pressed in the frame. */
  static async open(copy, look, { onPick, onKey, onScroll, onHidden }) {
    const frame = make("iframe", {
      title: "The page. The arrow keys move through its values, and Enter labels one.",
      sandbox: "allow-same-origin",
      src: look === "site" ? "frame.html?site" : "frame.html",
    });
    await new Promise((resolve) => {
      frame.onload = resolve;
      byId("stage").replaceChildren(frame);
    });
    const view = new PageView(frame, copy, onPick, onHidden);
    view.document.addEventListener("keydown", onKey);
    view.document.addEventListener("scroll", onScroll);
    await view.styled();
    return view;
  }

  constructor(frame, copy, onPick, onHidden) {
    this.frame = frame;
    this.document = frame.contentDocument;
    Object.assign(this, { onPick, onHidden });
    this.elements = [];
    this.numbers = new Map();
    this.cursor = null;
    // The other elements at the last click, for `pickUnder`.
    this.under = [];
    this.liftsCovers = true;
    this.build(copy);
    this.overlay = new Overlay(this.document, this.elements);
    this.listen();
  }

  build({ nodes, base }) {
    const { document } = this;
    if (base) document.head.append(Object.assign(document.createElement("base"), { href: base }));
    const content = document.createDocumentFragment();
    const own = { html: document.documentElement, body: document.body };
    const holders = [];
    for (const [parent, tagOrText, attributes, number] of nodes) {
      const holder = holders[parent] ?? content;
      if (!attributes) {
        holder.append(tagOrText);
        continue;
      }
      const isOwn = Object.hasOwn(own, tagOrText);
      const element = isOwn ? own[tagOrText] : document.createElement(tagOrText);
      for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
      if (!isOwn) holder.append(element);
      holders[number] = isOwn ? holder : element;
      this.elements[number] = element;
      this.numbers.set(element, number);
    }
    document.body.append(content);
  }

  /** Waits for the site's style sheets, though not for ever: a late one is dealt with when it comes. */
  async styled() {
    const arrivals = [...this.document.querySelectorAll("link")].map(
      (link) => new Promise((resolve) => (link.onload = link.onerror = resolve)),
    );
    const all = Promise.all(arrivals).then(() => this.uncover());
    const patience = new Promise((resolve) => setTimeout(resolve, STYLE_SHEET_WAIT_MS, "late"));
    if ((await Promise.race([all, patience])) === "late") this.uncover();
  }

  uncover() {
    if (!this.frame.isConnected) return;
    const covers = uncover(this.document);
    this.setHidden(this.liftsCovers ? covers : [], true);
  }

  /** Hide the pop-up, bar or other thing that a node is a part of. */
  hide(node) {
    this.setHidden([layerOf(this.elements[node])], true);
  }

  showHidden() {
    this.liftsCovers = false;
    this.setHidden(this.document.querySelectorAll("[data-tw-hidden]"), false);
  }

  setHidden(elements, isHidden) {
    for (const element of elements) element.toggleAttribute("data-tw-hidden", isHidden);
    this.overlay.show(this.overlay.marks);
    this.onHidden(this.document.querySelectorAll("[data-tw-hidden]").length);
  }

  listen() {
    const on = (type, listener) => this.document.addEventListener(type, listener, true);
    for (const type of ["click", "auxclick", "dragstart", "beforeinput"]) on(type, (e) => e.preventDefault());
    on("mousedown", (event) => {
      if (event.target.closest?.("select, input, textarea")) event.preventDefault();
    });
    on("mousemove", (event) => (event.buttons ? this.overlay.hover(null) : this.hoverAt(event)));
    on("mouseout", (event) => event.relatedTarget || this.overlay.hover(null));
    on("mouseup", (event) => event.button === 0 && this.pickAt(event));
    // Some browsers deliver no events at all from a frame that may not run scripts.
    this.hearsEvents = false;
    on("probe", () => (this.hearsEvents = true));
    this.document.dispatchEvent(new Event("probe"));
  }

  /** While the pointer is over a text, what lies over that text lets a drag through. */
  hoverAt(event) {
    for (const cover of this.covers ?? []) cover.removeAttribute("data-tw-passed");
    const [element] = elementsAt(this.document, event);
    this.covers = element ? coversOf(element, event) : [];
    for (const cover of this.covers) cover.setAttribute("data-tw-passed", "");
    this.overlay.hover(element);
  }

  pickAt(event) {
    const selection = this.document.getSelection();
    if (selection.toString().trim()) {
      const range = selection.getRangeAt(0);
      const holder = range.commonAncestorContainer;
      const element = holder.nodeType === Node.TEXT_NODE ? holder.parentElement : holder;
      const detail = { selected: range.toString(), start: lengthBefore(element, range.startContainer, range.startOffset) };
      selection.removeAllRanges();
      return this.pick(element, detail);
    }
    for (const cover of this.covers ?? []) cover.removeAttribute("data-tw-passed");
    const [top, ...under] = elementsAt(this.document, event).filter((element) => this.numbers.has(element));
    const element = top ?? this.document.body;
    const run = textAt(element, event.clientX, event.clientY);
    if (!top && !run) return this.pick(null);
    this.pick(element, run ? { run: run.data, start: lengthBefore(element, run, 0) } : {}, under);
  }

  pick(element, detail = {}, under = []) {
    if (!this.numbers.has(element)) return this.onPick(null);
    Object.assign(this, { cursor: element, under });
    this.onPick({ node: this.numbers.get(element), run: "", selected: "", ...detail });
  }

  /** Go round the elements that lay at the last click. */
  pickUnder() {
    const [next, ...rest] = this.under;
    this.pick(next, {}, [...rest, this.cursor]);
  }

  /** Move the keyboard's cursor to the next (1) or previous (-1) visible value. */
  step(direction) {
    const hasText = (node) => node.nodeType === Node.TEXT_NODE && node.data.trim();
    const isStop = (e) => e && (e.matches(PICTURES) || [...e.childNodes].some(hasText)) && isSeen(e);
    const start = this.numbers.get(this.cursor) ?? -1;
    for (let at = start + direction; at >= 0 && at < this.elements.length; at += direction) {
      const element = this.elements[at];
      if (!isStop(element) || (!this.cursor && element.getBoundingClientRect().top < 0)) continue;
      this.cursor = element;
      element.scrollIntoView({ block: "nearest" });
      return this.overlay.hover(element);
    }
  }

  /** The first time that there is something to look at, bring it into sight, unless the user has begun. */
  startAt(node) {
    const element = this.elements[node];
    const window = this.document.defaultView;
    if (element && !this.hasStarted && !this.cursor && !window.scrollY) {
      if (element.getBoundingClientRect().top > 0.8 * window.innerHeight) element.scrollIntoView({ block: "center" });
    }
    this.hasStarted = true;
  }

  reveal(node) {
    this.elements[node]?.scrollIntoView({ block: "center" });
    this.overlay.hover(this.elements[node]);
  }

  /** Where an element is in the labeller's window. */
  boxOf(node) {
    const frame = this.frame.getBoundingClientRect();
    const box = (this.elements[node] ?? this.document.body).getBoundingClientRect();
    return new DOMRect(box.x + frame.x, box.y + frame.y, box.width, box.height);
  }
}

const isSeen = (element) => element.checkVisibility({ opacityProperty: true, visibilityProperty: true });

/** How many characters of the element's text, spaces aside, come before a place in it. */
function lengthBefore(element, node, offset) {
  const range = element.ownerDocument.createRange();
  range.setStart(element, 0);
  range.setEnd(node, offset);
  return [...squeezed(range.toString())].length;
}
