// Small helpers that every module uses.

export const byId = (id) => document.getElementById(id);

/** Build an element. Children that are strings become text, so scraped values are never read as markup. */
export function make(tag, properties = {}, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(properties)) {
    if (name === "colour") element.style.setProperty("--colour", value);
    else if (name === "key") element.dataset.key = value;
    else element[name] = value;
  }
  element.append(...children.flat().filter((child) => child || child === 0));
  return element;
}

/**
 * A button that changes the labels, after which another takes its place. The second click of a double click
 * would land on that one, so it is ignored.
 */
export function onceButton(properties, action, ...children) {
  return make("button", { type: "button", ...properties, onclick: (event) => event.detail > 1 || action() }, ...children);
}

export const iconButton = (sign, label, action) =>
  onceButton({ className: "icon tiny", title: label, ariaLabel: label }, action, sign);

/** Places in a text are counted without its spaces, which browsers and extraction treat differently. */
export const squeezed = (text) => text.replace(/\s+/g, "");

/** The server joins the names of an inner field and of the fields around it with this character. */
const INSIDE = "\x1f";
export const namesIn = (field) => field.split(INSIDE);
export const titleOf = (field) => namesIn(field).join(" › ");
export const isWithin = (field, outer) => field === outer || field.startsWith(outer + INSIDE);
export const renamedTo = (field, name) => [...namesIn(field).slice(0, -1), name].join(INSIDE);

/** A link within the site is told from its neighbours by its path, so that is what is shown. */
export function shortened(value, { pages, page }) {
  const origin = pages[page].address.match(/^https?:\/\/[^/]+\//)?.[0];
  const text = typeof value === "boolean" ? (value ? "yes" : "no") : String(value);
  return origin && text.startsWith(origin) ? `…${text.slice(origin.length - 1)}` : text;
}

export const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

const COLOURS = ["#2563eb", "#c2410c", "#15803d", "#9333ea", "#db2777", "#0e7490", "#a16207", "#4d7c0f"];
export const NEXT_PAGE_COLOUR = "#475569";

export function colourOf(fields, name) {
  const place = fields.findIndex((field) => field.name === name);
  return COLOURS[(place < 0 ? fields.length : place) % COLOURS.length];
}

let toastTimer;
export function toast(message) {
  Object.assign(byId("toast"), { textContent: message, hidden: false });
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => (byId("toast").hidden = true), 8000);
}

export async function call(route, body = {}) {
  let response;
  try {
    const headers = { "Content-Type": "application/json" };
    response = await fetch(route, { method: "POST", headers, body: JSON.stringify(body) });
  } catch {
    throw new Error("The label command has stopped. Your labels are in their file: run it again to continue.");
  }
  if (!response.ok) throw new Error(await response.text());
  return response.json();
}
