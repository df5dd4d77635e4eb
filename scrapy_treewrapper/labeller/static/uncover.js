// Does for the page what its scripts would have done: shows what waits to fade in, and lifts what covers it.

import { squeezed } from "./dom.js";

const FLOATING = ["absolute", "fixed"];
const MARKS = ["data-tw-revealed", "data-tw-sized", "data-tw-passed"];

const styleOf = (element) => element.ownerDocument.defaultView.getComputedStyle(element);
const floats = (element) => FLOATING.includes(styleOf(element).position);

/** Returns the elements that cover the page. It runs again whenever a style sheet arrives. */
export function uncover(document) {
  for (const mark of MARKS) {
    for (const element of document.querySelectorAll(`[${mark}]`)) element.removeAttribute(mark);
  }
  const half = wordingIn(document.body) / 2;
  const isThePage = (element) => half > 0 && wordingIn(element) > half;
  openDetails(document);
  const floating = reveal(document.body, isThePage);
  sizeEmptyElements(document);
  return floating.filter((element) => fillsWindow(element) && !isThePage(element) && isOnTop(element, isThePage));
}

/** Whether the page's styles leave none of its text in sight. */
export const isBlank = ({ body }) => wordingIn(body) > 0 && !body.innerText.trim();

/** What to hide so that `element` is out of the way: the whole pop-up or bar that it is a part of. */
export function layerOf(element) {
  let layer = null;
  for (let above = element; above && !above.matches("body"); above = above.parentElement) {
    const { position } = styleOf(above);
    if (position === "fixed" || position === "sticky") return above;
    if (position === "absolute") layer ??= above;
  }
  return layer ?? element;
}

/** Styles are copied into the page as text, and are not a part of its wording. */
function wordingIn(element) {
  const length = (one) => squeezed(one.textContent).length;
  return [...element.querySelectorAll("style")].reduce((rest, style) => rest - length(style), length(element));
}

/** Folded sections are opened. Menus and pop-ups that are built from <details> would then lie over the page. */
function openDetails(document) {
  const folded = [...document.querySelectorAll("details[data-tw-folded]")];
  for (const details of folded) details.open = true;
  const isMenu = (details) =>
    [...details.querySelectorAll(":scope > :not(summary), :scope > :not(summary) > *")].some(
      (part) => floats(part) && part.textContent.trim(),
    );
  for (const details of folded.filter(isMenu)) details.open = false;
}

/**
 * What is invisible and keeps its room in the page waits to fade in. What is invisible and floats is a closed
 * menu or pop-up, and is passed over by the pointer. Returns the visible elements that float.
 */
function reveal(body, isThePage) {
  const floating = [];
  for (let level = [...body.children]; level.length; ) {
    const marks = [];
    level = level.flatMap((element) => {
      const { display, opacity, visibility, position } = styleOf(element);
      if (display === "none") {
        if (element.matches("style, [data-tw-hidden]") || !element.children.length || !isThePage(element)) return [];
        marks.push([element, "data-tw-revealed", "display"]);
      } else if (Number(opacity) < 0.05 || visibility !== "visible") {
        const isClosed = FLOATING.includes(position) && !element.matches("img") && !isThePage(element);
        marks.push([element, isClosed ? "data-tw-passed" : "data-tw-revealed", ""]);
        if (isClosed) return [];
      } else if (FLOATING.includes(position)) {
        floating.push(element);
      }
      return [...element.children];
    });
    // Marking a level at a time spares the browser from working out its styles again for each element.
    for (const [element, name, value] of marks) element.setAttribute(name, value);
  }
  return floating;
}

/** An icon whose font or picture is not loaded has no size, so it could not be clicked. */
function sizeEmptyElements(document) {
  const isFlat = (element) => {
    const { width, height } = element.getBoundingClientRect();
    return !(width && height) && element.checkVisibility() && !floats(element);
  };
  const flat = [...document.querySelectorAll("[data-tw-empty]")].filter(isFlat);
  for (const element of flat) element.setAttribute("data-tw-sized", "");
}

/** As a preloader, a wall or a large banner does. What scrolls away with the page must fill all of the window. */
function fillsWindow(element) {
  const { body, documentElement } = element.ownerDocument;
  const { width, height } = partInWindow(element);
  const share = (width * height) / (documentElement.clientWidth * documentElement.clientHeight);
  return styleOf(element).position === "fixed" ? share > 1 / 3 : share > 0.8 && element.offsetParent === body;
}

/** A picture behind the page fills the window too. Only a pop-up may lie over a cover. */
function isOnTop(element, isThePage) {
  const { x, y, width, height } = partInWindow(element);
  const stack = element.ownerDocument.elementsFromPoint(x + width / 2, y + height / 2);
  const isPopUp = (layer) => floats(layer) && !isThePage(layer);
  return stack.includes(element) && stack.slice(0, stack.indexOf(element)).map(layerOf).every(isPopUp);
}

function partInWindow(element) {
  const { clientWidth, clientHeight } = element.ownerDocument.documentElement;
  const { left, top, right, bottom } = element.getBoundingClientRect();
  const [x, y] = [Math.max(left, 0), Math.max(top, 0)];
  return new DOMRect(x, y, Math.max(Math.min(right, clientWidth) - x, 0), Math.max(Math.min(bottom, clientHeight) - y, 0));
}
