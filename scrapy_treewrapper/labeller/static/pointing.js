// Which element a click means, when several lie under the pointer.

export const PICTURES = "img, input, [data-tw-icon], [data-tw-name], [data-tw-sized]";

/**
 * The elements at a point, the likeliest first. Sites lay links and empty boxes over their cards, so what
 * shows a text or a picture there comes before what is merely on top, unless that hides it.
 */
export function elementsAt(document, { clientX: x, clientY: y }) {
  const stack = document.elementsFromPoint(x, y).filter((element) => !element.matches("html, body, tw-overlay"));
  // Those that hold another are reached with "Take more".
  const innermost = stack.filter((element) => !stack.some((other) => other !== element && element.contains(other)));
  const wall = stack.findIndex(isOpaque);
  const seen = innermost.filter((element) => wall < 0 || stack.indexOf(element) <= wall);
  const best = seen.find((element) => textAt(element, x, y) || element.matches(PICTURES)) ?? smallest(seen);
  return best ? [best, ...innermost.filter((element) => element !== best)] : innermost;
}

/** The element's own text node that is drawn at a point. */
export function textAt(element, x, y) {
  const range = element.ownerDocument.createRange();
  return [...element.childNodes].find((node) => {
    if (node.nodeType !== Node.TEXT_NODE || !node.data.trim() || isUnreadable(element)) return false;
    range.selectNodeContents(node);
    return [...range.getClientRects()].some((box) => box.left <= x && x <= box.right && box.top <= y && y <= box.bottom);
  });
}

/** The elements above `element` at a point. They are in the way of a drag over its text. */
export function coversOf(element, { clientX: x, clientY: y }) {
  const stack = element.ownerDocument.elementsFromPoint(x, y);
  return stack.slice(0, stack.indexOf(element)).filter((one) => !one.contains(element) && !element.contains(one));
}

const styleOf = (element) => element.ownerDocument.defaultView.getComputedStyle(element);
const isOpaque = (element) => styleOf(element).backgroundColor.startsWith("rgb(");
const isUnreadable = (element) => styleOf(element).color === "rgba(0, 0, 0, 0)";

function smallest(elements) {
  const area = (element) => element.offsetWidth * element.offsetHeight;
  return elements.reduce((best, element) => (area(element) < area(best) ? element : best), elements[0]);
}
