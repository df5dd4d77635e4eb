"""Figure 5 of the tree paper: the labelled records that each method needs to get a site right.

    ./dev bench examples_needed [FOLDER]

Sites are generated, unless FOLDER holds a folder for each listing site, with a labels.jsonl that gives all
records of each page. A site's first two pages with records are for training, and the others for testing.
A method is given the first 2, 3, 4, 6 and 10 records, then the whole first page, then both pages, until the
test pages come out right.
`3 (120)` is 3 records, learned in 120 ms of CPU time. `F 0.82` is a failure, with the best record F1 reached.
"""

import statistics
from typing import NamedTuple

import scrapy_treewrapper as tw
from scrapy_treewrapper.examples.scoring import score

from .generated import LIST_LAYOUTS
from .measuring import command_line, print_header, print_row, run, timed
from .sites import add_folders, generated_site, saved_sites, templates

METHODS = ("lr", "tree-classic", "tree")
SAMPLE_SIZES = (2, 3, 4, 6, 10)


class Outcome(NamedTuple):
    #: None if no number of records was enough.
    records: int | None
    milliseconds: float
    f1: float

    def __str__(self):
        return f"{self.records} ({self.milliseconds:.0f})" if self.records else f"F {self.f1:.2f}"


def growing_labels(training):
    first = training[0]
    for size in SAMPLE_SIZES:
        if size < len(first.records):
            yield [first.example(size)]
    for pages in range(1, len(training) + 1):
        yield [page.example() for page in training[:pages]]


def try_method(method, training, tests, right):
    best = 0.0
    for examples in growing_labels(training):
        try:
            wrapper, seconds = timed(tw.learn, examples, method=method)
        except tw.TreeWrapperError:
            continue
        f1 = score(wrapper, tests).records.f1
        if f1 >= right:
            return Outcome(sum(len(example.records) for example in examples), seconds * 1000, f1)
        best = max(best, f1)
    return Outcome(None, 0.0, best)


def try_site(site, methods, right):
    training, others = site.split("listing")
    tests = [page.example() for page in others]
    return [try_method(method, training, tests, right) for method in methods]


def main():
    parser = command_line(__doc__)
    add_folders(parser)
    parser.add_argument("--method", action="append", choices=METHODS, help="default: all three")
    parser.add_argument("--right", type=float, default=0.95, help="the record F1 that counts as right (0.95)")
    options = parser.parse_args()
    methods = options.method or METHODS
    sites = [site for folder in options.folders for site in saved_sites(folder)]
    print_header("Site", *methods)
    rows = []
    for site in sites or map(generated_site, templates(LIST_LAYOUTS)):
        rows.append(try_site(site, methods, options.right))
        print_row(site.name, *rows[-1])
    learned = [[outcome for outcome in column if outcome.records] for column in zip(*rows, strict=True)]
    print_row(f"Sites right, of {len(rows)}", *map(len, learned))
    for name, figure in (("Median records", "records"), ("Median ms", "milliseconds")):
        columns = ([getattr(outcome, figure) for outcome in column] for column in learned)
        print_row(name, *(f"{statistics.median(column):.0f}" if column else "-" for column in columns))


if __name__ == "__main__":
    run(main)
