// The dialog after saving: every doubt that is still open, how the saved wrapper scores, and what to paste.

import { byId, counted, make } from "./dom.js";

export function showSaved(saved, goTo) {
  const { wrapper, labels, reproduced, labelled, pages, records, url_patterns, notes, doubts, gaps, leads_to, snippets } = saved;
  const open = notes.length + doubts.length;
  // A tick beside a count would vouch for records that are in doubt.
  const fact = (isGood, ...content) => make("li", { className: !isGood ? "bad" : open ? "" : "good" }, content);
  const doubt = ({ page, message }) => {
    const onclick = () => (byId("saved").close(), goTo(page));
    return fact(false, make("button", { className: "small", onclick }, `Page ${page + 1}`), ` ${message}`);
  };
  byId("saved-title").textContent = `Saved ${wrapper}${open ? `, with ${counted(open, "open doubt")}` : ""}`;
  byId("saved-body").replaceChildren(
    make("ul", { className: "facts", id: "open-doubts" }, notes.map((note) => fact(false, note)), doubts.map(doubt)),
    make(
      "ul",
      { className: "facts" },
      fact(reproduced === labelled, `It reproduces ${reproduced} of the ${counted(labelled, "value")} in ${labels}.`),
      fact(records > 0, `It finds ${counted(records, "record")} on ${counted(pages, "page")}.`),
      gaps.map((gap) => make("li", {}, gap)),
      make("li", {}, `A crawl applies it to ${url_patterns.join(" and ") || "every address"}`),
      make("li", {}, leads_to ? `It goes on to the next page, such as ${leads_to}` : "It knows no next page, so a crawl reads only the pages that it is given."),
    ),
    ...snippets.map(snippet),
  );
  if (!byId("saved").open) byId("saved").showModal();
}

function snippet([title, text]) {
  const copy = async ({ target }) => {
    await navigator.clipboard.writeText(text);
    target.textContent = "Copied";
  };
  const heading = make("h3", {}, title, make("button", { className: "small", onclick: copy }, "Copy"));
  return make("section", {}, heading, make("pre", {}, text));
}
