// The strip of page numbers.

import { byId, counted, make } from "./dom.js";
import { redraw } from "./redraw.js";

/** A page that was closed keeps its place, so that the others keep their numbers. */
export const openPages = ({ pages }) => pages.flatMap(({ is_closed }, index) => (is_closed ? [] : [index]));

/** `doubts` holds the messages of each page. */
export function showPages(state, doubts, goTo) {
  const open = openPages(state);
  const button = (index) => {
    const { address, is_labelled } = state.pages[index];
    const isCurrent = index === state.page;
    const properties = {
      className: `${is_labelled ? "labelled" : ""} ${doubts[index]?.length ? "doubt" : ""}`,
      key: String(index),
      title: [address, ...(doubts[index] ?? [])].join("\n"),
      ariaCurrent: isCurrent ? "page" : null,
      tabIndex: isCurrent ? 0 : -1,
      onclick: () => goTo(index),
    };
    return make("button", properties, index + 1);
  };
  redraw("pages", () => open.map(button));
  byId("previous").disabled = state.page === open[0];
  byId("next").disabled = state.page === open.at(-1);
  byId("close-page").hidden = open.length < 2;
  const count = doubts.filter((messages) => messages.length).length;
  Object.assign(byId("doubtful"), { hidden: !count, textContent: counted(count, "doubtful page") });
}
