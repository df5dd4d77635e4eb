// Small helpers that every module uses.

export const byId = (id) => document.getElementById(id);

/** Build an element. Children that are strings become text, so scraped values are never read as markup. */
export function make(tag, properties = {}, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(properties)) {
    if (name === "colour") element.style.setProperty("--colour", value);
    else element[name] = value;
  }
  element.append(...children.flat().filter((child) => child || child === 0));
  return element;
}

export const iconButton = (sign, label, onclick) =>
  make("button", { type: "button", className: "icon tiny", title: label, ariaLabel: label, onclick }, sign);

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
