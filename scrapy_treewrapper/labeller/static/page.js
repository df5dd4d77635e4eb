// The scraped page: built node by node in a frame that cannot run scripts, and watched from outside.

import { byId, make } from "./dom.js";
import { Overlay } from "./overlay.js";

const PICTURES = "img, [data-tw-icon], [data-tw-name], [data-tw-link]:empty, input";

export class PageView {
  /** `onPick` is given {node, run, selected}; `onKey` is given the keys pressed in the frame. */
  static async open(copy, look, { onPick, onKey, onScroll }) {
    const frame = make("iframe", {
      title: "The page. The arrow keys move through its values, and Enter labels one.",
      sandbox: "allow-same-origin",
      src: look === "site" ? "frame.html?site" : "frame.html",
    });
    await new Promise((resolve) => {
      frame.onload = resolve;
      byId("stage").replaceChildren(frame);
    });
    const view = new PageView(frame, copy, onPick);
    view.document.addEventListener("keydown", onKey);
    view.document.addEventListener("scroll", onScroll);
    return view;
  }

  constructor(frame, copy, onPick) {
    this.frame = frame;
    this.document = frame.contentDocument;
    this.onPick = onPick;
    this.elements = [];
    this.numbers = new Map();
    this.cursor = null;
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

  listen() {
    const on = (type, listener) => this.document.addEventListener(type, listener, true);
    for (const type of ["click", "auxclick", "dragstart", "beforeinput"]) on(type, (e) => e.preventDefault());
    on("mousedown", (event) => {
      if (event.target.closest?.("select, input, textarea")) event.preventDefault();
    });
    on("mousemove", (event) => this.overlay.hover(event.buttons ? null : this.elementAt(event)));
    on("mouseout", (event) => event.relatedTarget || this.overlay.hover(null));
    on("mouseup", (event) => event.button === 0 && this.pickAt(event));
    // Some browsers deliver no events at all from a frame that may not run scripts.
    this.hearsEvents = false;
    on("probe", () => (this.hearsEvents = true));
    this.document.dispatchEvent(new Event("probe"));
  }

  /** Sites lay empty elements over their cards, so look through those for one with content. */
  elementAt({ clientX, clientY }) {
    const stack = this.document.elementsFromPoint(clientX, clientY).filter((e) => this.numbers.has(e));
    const isContent = (element) => element.matches(PICTURES) || element.textContent.trim();
    const found = stack.find((element) => isContent(element) && !this.isCover(element, stack));
    return found && !found.matches("html, body") ? found : null;
  }

  isCover(element, stack) {
    const isEmptyLink = element.matches("[data-tw-link]:empty");
    return isEmptyLink && stack.some((other) => !other.contains(element) && other.textContent.trim());
  }

  pickAt(event) {
    const selection = this.document.getSelection();
    if (selection.toString().trim()) {
      const range = selection.getRangeAt(0);
      const holder = range.commonAncestorContainer;
      const element = holder.nodeType === Node.TEXT_NODE ? holder.parentElement : holder;
      const selected = range.toString();
      selection.removeAllRanges();
      return this.pick(element, { selected });
    }
    const run = selection.anchorNode?.nodeType === Node.TEXT_NODE ? selection.anchorNode : null;
    const element = this.elementAt(event) ?? (run?.parentElement === this.document.body && run.parentElement);
    this.pick(element, { run: run?.parentElement === element ? run.data : "" });
  }

  pick(element, detail = {}) {
    if (!this.numbers.has(element)) return this.onPick(null);
    this.cursor = element;
    this.onPick({ node: this.numbers.get(element), run: "", selected: "", ...detail });
  }

  /** Move the keyboard's cursor to the next (1) or previous (-1) visible value. */
  step(direction) {
    const hasText = (node) => node.nodeType === Node.TEXT_NODE && node.data.trim();
    const isStop = (e) => e && (e.matches(PICTURES) || [...e.childNodes].some(hasText)) && e.checkVisibility();
    const start = this.numbers.get(this.cursor) ?? -1;
    for (let at = start + direction; at >= 0 && at < this.elements.length; at += direction) {
      const element = this.elements[at];
      if (!isStop(element) || (!this.cursor && element.getBoundingClientRect().top < 0)) continue;
      this.cursor = element;
      element.scrollIntoView({ block: "nearest" });
      return this.overlay.hover(element);
    }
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
