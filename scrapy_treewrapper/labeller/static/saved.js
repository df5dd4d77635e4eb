// The dialog after saving: how the saved wrapper scores, and what to paste.

import { byId, counted, make } from "./dom.js";

export function showSaved({ wrapper, labels, reproduced, labelled, pages, records, url_patterns, warnings, snippets }) {
  const fact = (isGood, text) => make("li", { className: isGood ? "good" : "bad" }, text);
  byId("saved-title").textContent = `Saved ${wrapper}`;
  byId("saved-body").replaceChildren(
    make(
      "ul",
      { className: "facts" },
      fact(reproduced === labelled, `It reproduces ${reproduced} of the ${counted(labelled, "value")} in ${labels}.`),
      fact(records > 0, `It finds ${counted(records, "record")} on ${counted(pages, "page")}.`),
      fact(true, `A crawl applies it to ${url_patterns.join(" and ") || "every address"}`),
      warnings.map((warning) => fact(false, warning)),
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
