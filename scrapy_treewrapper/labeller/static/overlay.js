// Highlights, drawn over the page in a shadow tree that the page's styles cannot reach.

import { make, squeezed } from "./dom.js";

const STYLE = `
  div { position: absolute; box-sizing: border-box; pointer-events: none; }
  .layer { inset: 0; }
  .record { border: 1px dashed #8794a3; border-radius: 6px; }
  .value { background: color-mix(in srgb, var(--colour) 15%, transparent); border-radius: 3px; }
  .value.attribute { background: none; border-bottom: 2px dotted var(--colour); border-radius: 0; }
  .value.example:not(.attribute) { box-shadow: 0 0 0 1.5px var(--colour); }
  .value.example.attribute { border-bottom-style: solid; }
  .hover, .chosen { border-radius: 3px; outline: 2px solid #0f766e; outline-offset: 1px; }
  .hover { outline-color: #0f766e99; }
  .chosen { background: #0f766e22; }
  .rival { border-radius: 3px; outline: 2.5px solid var(--colour); outline-offset: 1px; }
  .asked { border: 2px solid #d97706; border-radius: 6px; }
  .rejected { border-radius: 6px; background: repeating-linear-gradient(135deg, #b4231822 0 4px, transparent 4px 10px); }
  .rival span { top: -19px; left: -3px; padding: 0 5px; border-radius: 3px; background: var(--colour); }
  span { position: absolute; font: 600 10px/16px system-ui, sans-serif; white-space: nowrap; color: white; }
  .record span { top: -8px; left: -13px; min-width: 10px; padding: 0 3px; text-align: center;
                 border-radius: 8px; background: #66727f; }
`;

export class Overlay {
  constructor(document, elements) {
    this.document = document;
    this.elements = elements;
    this.host = document.createElement("tw-overlay");
    const place = "all: initial; position: absolute; top: 0; left: 0; z-index: 2147483647; ";
    this.host.style.cssText = place.replaceAll(";", " !important;");
    this.layers = Object.fromEntries(
      ["marks", "hover", "chosen"].map((name) => [name, make("div", { className: "layer", id: name })]),
    );
    const style = Object.assign(document.createElement("style"), { textContent: STYLE });
    this.host.attachShadow({ mode: "open" }).append(style, ...Object.values(this.layers));
    document.documentElement.append(this.host);
    this.marks = {};

    let waiting = false;
    const redraw = () => {
      if (!waiting) requestAnimationFrame(() => ((waiting = false), this.show(this.marks)));
      waiting = true;
    };
    new ResizeObserver(redraw).observe(document.body);
    document.addEventListener("load", redraw, true);
    document.addEventListener("scroll", (event) => event.target !== document && redraw(), true);
  }

  /**
   * `records`, `rejected` and `asked` hold a list of nodes for each record. `values` are {node, value, start,
   * colour, isExample}, and `rivals`, the values that a question is about, also have a `label`.
   */
  show(marks) {
    this.marks = marks;
    const { records = [], rejected = [], asked = [], values = [], rivals = [] } = marks;
    const around = (className, isNumbered) => (nodes, index) => {
      const rect = union(nodes.map((node) => this.elements[node]?.getBoundingClientRect()));
      return rect ? [{ rect, className, margin: 2, label: isNumbered && String(index + 1) }] : [];
    };
    const boxes = [
      ...records.flatMap(around("record", true)),
      ...rejected.flatMap(around("rejected")),
      ...asked.flatMap(around("asked")),
    ];
    for (const { colour, isExample, ...place } of values) {
      const { rects, isText } = this.locate(place);
      const className = `value${isText ? "" : " attribute"}${isExample ? " example" : ""}`;
      boxes.push(...rects.map((rect) => ({ rect, className, colour, margin: 1 })));
    }
    for (const { colour, label, ...place } of rivals) {
      const rect = union(this.locate(place).rects);
      if (rect) boxes.push({ rect, className: "rival", colour, label });
    }
    this.draw("marks", boxes);
  }

  hover(element) {
    this.draw("hover", element ? [{ rect: element.getBoundingClientRect(), className: "hover" }] : []);
  }

  choose(place) {
    this.hover(null);
    this.draw("chosen", this.locate(place).rects.map((rect) => ({ rect, className: "chosen" })));
  }

  /** The boxes of `value` in the element's text or, if it is not there, of the element. */
  locate({ node, value, start = 0 }) {
    const element = this.elements[node];
    if (!element) return { rects: [] };
    const ranges = textRanges(element, typeof value === "string" ? value : element.textContent, start);
    const rects = (ranges.length ? ranges : [element]).flatMap((one) => [...one.getClientRects()]);
    const isText = ranges.length > 0 || element.matches("img");
    return { rects: joinedOnEachLine(rects.filter((rect) => rect.width && rect.height)), isText };
  }

  draw(layer, boxes) {
    const origin = this.host.getBoundingClientRect();
    const drawn = document.createDocumentFragment();
    for (const { rect, className, colour = "", label, margin = 0 } of boxes) {
      const box = make("div", { className, colour }, label && make("span", {}, label));
      box.style.left = `${rect.left - origin.left - margin}px`;
      box.style.top = `${rect.top - origin.top - margin}px`;
      box.style.width = `${rect.width + 2 * margin}px`;
      box.style.height = `${rect.height + 2 * margin}px`;
      drawn.append(box);
    }
    this.layers[layer].replaceChildren(drawn);
  }
}

/** A range in each text node that `value` covers. Spaces are ignored, since extraction tidies them. */
function textRanges(element, value, from) {
  const whole = squeezed(element.textContent);
  const later = whole.indexOf(squeezed(value), from);
  const start = later < 0 ? whole.lastIndexOf(squeezed(value)) : later;
  const end = start + squeezed(value).length;
  const walker = element.ownerDocument.createTreeWalker(element, NodeFilter.SHOW_TEXT);
  const ranges = [];
  for (let seen = 0; start >= 0 && seen < end && walker.nextNode(); ) {
    const text = walker.currentNode;
    const places = Array.from(text.data.matchAll(/\S/g), (match) => match.index);
    const covered = places.slice(Math.max(start - seen, 0), end - seen);
    seen += places.length;
    if (!covered.length) continue;
    const range = element.ownerDocument.createRange();
    range.setStart(text, covered[0]);
    range.setEnd(text, covered.at(-1) + 1);
    ranges.push(range);
  }
  return ranges;
}

function joinedOnEachLine(rects) {
  const lines = [];
  for (const rect of rects) {
    const last = lines.at(-1);
    const continues = last && Math.abs(last.bottom - rect.bottom) < 5 && Math.abs(rect.left - last.right) < 16;
    lines.push(continues ? union([lines.pop(), rect]) : rect);
  }
  return lines;
}

function union(rects) {
  const seen = rects.filter((rect) => rect?.width && rect.height);
  if (!seen.length) return null;
  const [left, top] = ["left", "top"].map((side) => Math.min(...seen.map((rect) => rect[side])));
  const [right, bottom] = ["right", "bottom"].map((side) => Math.max(...seen.map((rect) => rect[side])));
  return new DOMRect(left, top, right - left, bottom - top);
}
