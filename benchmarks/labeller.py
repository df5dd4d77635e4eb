"""How long the labeller takes to answer, and whether a suggested table survives becoming labels.

For each site, the first pages are opened and the texts of two records are clicked, one at a time. Times are
the CPU time of the calls that the browser makes, with their answers turned into JSON.
"""

import json
import tempfile
from pathlib import Path
from statistics import median, quantiles

from scrapy_treewrapper.documents.inputs import as_page
from scrapy_treewrapper.documents.text import collapse, seen_text
from scrapy_treewrapper.errors import LabelError
from scrapy_treewrapper.labeller.api import Api
from scrapy_treewrapper.labeller.examples import marks_from
from scrapy_treewrapper.labeller.sheet import Sheet
from scrapy_treewrapper.labeller.workspace import Workspace

from . import sites
from .measuring import command_line, print_header, print_row, run, timed

STEPS = {
    "page": "The page is shown",
    "suggestion": "The suggested table is shown",
    "ahead": "While the user reads: the other tables, and the page's candidates",
    "box": "A click: its box offers the values",
    "table": "A name is entered: the table is learned again",
    "doubts": "After that, every open page is checked",
}


class Visit:
    """One run of the labeller on a site."""

    def __init__(self, site, page_count, folder):
        self.pages = [page for page in site.pages if page.records][:page_count]
        sheets = [Sheet(f"{n}.html", as_page(page.html, page.url)) for n, page in enumerate(self.pages)]
        marks = marks_from([None] * len(sheets), sheets)
        self.workspace = Workspace(sheets, marks, folder / "labels.jsonl", folder / "wrapper.json")
        self.api = Api(self.workspace)
        self.seconds = {step: [] for step in STEPS}

    def ask(self, route, page, **arguments):
        return json.loads(json.dumps(self.api.call(route, {"page": page, **arguments})))

    def edit(self, page, action, **details):
        self.ask("edit", page, revision=self.workspace.current[1], action=action, details=details)
        return self.ask("learn", page)

    def step(self, name, work, *arguments, **options):
        result, seconds = timed(work, *arguments, **options)
        self.seconds[name].append(seconds)
        return result

    def take_suggestion(self):
        """The share of the suggested records that the learned wrapper gives too; None with no suggestion."""
        self.step("page", self.ask, "copy", 0, look="embedded")
        suggestion = self.step("suggestion", self.ask, "learn", 0)["suggestion"]
        self.step("ahead", self.ask, "look_ahead", 0)
        if suggestion is None:
            return None
        pages = range(len(self.pages))
        shown = [_values(self.ask("learn", page)["suggestion"]) for page in pages]
        self.edit(0, "accept_suggestion")
        learned = [_values(self.ask("learn", page)["found"]) for page in pages]
        self.ask("undo", 0)
        same = sum(len(one & other) for one, other in zip(shown, learned, strict=True))
        return 2 * same / sum(map(len, shown + learned))

    def click_two_records(self):
        records = [(index, record) for index, page in enumerate(self.pages) for record in page.records]
        clicked = set()
        for index, record in records[:2]:
            self.ask("look_ahead", index)  # As the browser does on showing a page.
            elements = self.workspace.sheets[index].elements
            texts = {node: seen_text(e) for node, e in enumerate(elements) if len(e) < 5 and e.tag != "title"}
            for field, value in record.items():
                wanted = collapse(value) if isinstance(value, str) else None
                found = (n for n, text in texts.items() if text == wanted and (index, n) not in clicked)
                if (node := next(found, None)) is not None:
                    clicked.update((index, n) for n in self.workspace.sheets[index].span(elements[node]))
                    self.click(index, node, field, wanted)

    def click(self, page, node, field, value):
        self.step("box", self.ask, "choices", page, node=node, run="", selected="")
        try:
            self.step("table", self.edit, page, "pick", field=field, value=value, node=node)
        except LabelError:
            return
        self.step("doubts", self.ask, "doubts", page)


def _values(table):
    return {tuple(sorted((v["field"], str(v["value"])) for v in row["values"])) for row in table["rows"]}


def main():
    parser = command_line(__doc__)
    sites.add_folders(parser)
    parser.add_argument("--pages", type=int, default=8, help="how many pages of each site to open")
    parser.add_argument("--each", action="store_true", help="also print a row for each site")
    options = parser.parse_args()
    saved = [site for folder in options.folders for site in sites.saved_sites(folder)]
    seconds, kept, sizes = {step: [] for step in STEPS}, [], []
    if options.each:
        print_header("Site", "kB", "Kept", *STEPS)
    for site in saved or map(sites.generated_site, sites.templates()):
        with tempfile.TemporaryDirectory() as folder:
            visit = Visit(site, options.pages, Path(folder))
            share = visit.take_suggestion()
            visit.click_two_records()
        kept += [] if share is None else [share]
        sizes.append(len(visit.pages[0].html) / 1000)
        typical = {step: median(times) for step, times in visit.seconds.items() if times}
        for step, time in typical.items():
            seconds[step].append(time)
        if options.each:
            times = (f"{typical[step]:.2f}" if step in typical else "" for step in STEPS)
            print_row(site.name, f"{sizes[-1]:.0f}", "" if share is None else f"{share:.2f}", *times)
    print_header("Step", "Sites", "Median site", "9 in 10 sites", "Slowest site")
    for step, times in seconds.items():
        figures = median(times), quantiles(times * 2, n=10, method="inclusive")[-1], max(times)
        print_row(STEPS[step], len(times), *(f"{figure:.3f} s" for figure in figures))
    print(f"\nThe median page has {median(sizes):.0f} kB.")
    if kept:
        print(
            f"{len(kept)} sites get a suggestion. Once it is used, {kept.count(1)} of them give exactly the "
            f"suggested records; the mean F1 against those is {sum(kept) / len(kept):.3f}."
        )


if __name__ == "__main__":
    run(main)
