"""Figure 5 of the tree paper: the labelled records that each method needs to get a site right.

    python benchmarks/examples_needed.py [FOLDER]

Sites are generated, unless FOLDER holds a folder for each listing site, with a labels.jsonl that gives all
records of each page. A site's first two pages with records are for training, and the others for testing.
A method is given the first 2, 3, 4, 6 and 10 records, then the whole first page, then both pages, until the
test pages come out right.
`3 (120)` is 3 records, learned in 120 ms of CPU time. `F 0.82` is a failure, with the best record F1 reached.
"""

import argparse
import statistics
import sys
import time
import warnings
from pathlib import Path
from typing import NamedTuple

from generated import LIST_LAYOUTS, Site

import scrapy_treewrapper as tw
from scrapy_treewrapper.induction.scoring import score

METHODS = ("lr", "tree-classic", "tree")
SAMPLE_SIZES = (2, 3, 4, 6, 10)


class Outcome(NamedTuple):
    #: None if no number of records was enough.
    records: int | None
    milliseconds: float
    f1: float

    def __str__(self):
        return f"{self.records} ({self.milliseconds:.0f})" if self.records else f"F {self.f1:.2f}"


def relabelled(example, records, complete):
    return tw.Example(example.page, records, complete=complete, origin=example.origin)


def growing_labels(training):
    first = training[0]
    for size in SAMPLE_SIZES:
        if size < len(first.records):
            yield [relabelled(first, first.records[:size], complete=False)]
    for pages in range(1, len(training) + 1):
        yield [relabelled(example, example.records, complete=True) for example in training[:pages]]


def try_method(method, training, tests, right):
    best = 0.0
    for examples in growing_labels(training):
        started = time.process_time()
        try:
            wrapper = tw.learn(examples, method=method)
        except tw.TreeWrapperError:
            continue
        milliseconds = (time.process_time() - started) * 1000
        f1 = score(wrapper, tests).records.f1
        if f1 >= right:
            return Outcome(sum(len(example.records) for example in examples), milliseconds, f1)
        best = max(best, f1)
    return Outcome(None, 0.0, best)


def try_site(examples, methods, right):
    training = [example for example in examples if example.records][:2]
    fields = {name for example in training for record in example.records for name in record}
    tests = [
        relabelled(
            example, [{n: v for n, v in r.items() if n in fields} for r in example.records], complete=True
        )
        for example in examples
        if example not in training
    ]
    if not tests:
        raise tw.TreeWrapperError("A site needs two pages with records to train on, and more to test on.")
    return [try_method(method, training, tests, right) for method in methods]


def saved_sites(folder):
    files = sorted(folder.glob("*/labels.jsonl"))
    if not files:
        raise tw.TreeWrapperError(f"{folder} holds no site folders with a labels.jsonl.")
    for labels in files:
        yield labels.parent.name, tw.read_labels(labels)


def generated_sites():
    for seed, layout in enumerate(LIST_LAYOUTS):
        pages = map(Site(seed, layout).page, range(6))
        yield layout, [tw.Example(page.html, page.records, url=page.url) for page in pages]


def print_row(name, cells):
    print(f"| {name:22} |", " | ".join(f"{cell!s:>12}" for cell in cells), "|", flush=True)


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("folder", metavar="FOLDER", nargs="?", type=Path)
    parser.add_argument("--method", action="append", choices=METHODS, help="default: all three")
    parser.add_argument("--right", type=float, default=0.95, help="the record F1 that counts as right (0.95)")
    options = parser.parse_args()
    warnings.simplefilter("ignore", UserWarning)  # Wrappers that miss their labels are expected here.
    methods = options.method or METHODS
    print_row("Site", methods)
    print_row("---", ["---:"] * len(methods))
    rows = []
    for name, examples in saved_sites(options.folder) if options.folder else generated_sites():
        rows.append(try_site(examples, methods, options.right))
        print_row(name, rows[-1])
    learned = [[outcome for outcome in column if outcome.records] for column in zip(*rows, strict=True)]
    print_row(f"Sites right, of {len(rows)}", map(len, learned))
    for name, figure in (("Median records", "records"), ("Median ms", "milliseconds")):
        columns = ([getattr(outcome, figure) for outcome in column] for column in learned)
        print_row(name, (f"{statistics.median(column):.0f}" if column else "-" for column in columns))


if __name__ == "__main__":
    try:
        main()
    except tw.TreeWrapperError as error:
        sys.exit(f"error: {error}")
