"""Train a page classifier, and report how it does on pages that were left out.

PAGES is a folder that holds a folder of pages for each class. Or it is a label file: CSV with the columns
"page" and "class", or JSON Lines with those keys. There a page is a file, relative to the label file, or
a URL, which is downloaded once and kept in pages/ beside it.
"""

from __future__ import annotations

import argparse
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

from scrapy.settings import Settings

from ..errors import PageError
from ..labels.classes import read_classes
from ..relevance.classifier import CLASSIFIER_FILE, CLASSIFIERS, ClassName
from ..relevance.training import FOLDS, TrainingSet, left_out_predictions, train
from .arguments.outputs import check_output, save
from .arguments.pages import Downloader, download_missing
from .arguments.relevance import add_relevance_arguments, chosen_options
from .reports.scores import aligned
from .reports.terminal import progress, report

EXAMPLE = """
scrapy treewrapper classify train pages/ -o genres.json
scrapy treewrapper classify train classes.csv -o genres.json --classifier gaussian
"""

_FEW_PAGES = 10
_MAX_TABLE_CLASSES = 20


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "pages", metavar="PAGES", help="a folder with a folder for each class, or a label file"
    )
    parser.add_argument("-o", "--output", metavar="MODEL", required=True, help="the classifier file to write")
    parser.add_argument("--classifier", choices=CLASSIFIERS, default="linear", help="(default: linear)")
    add_relevance_arguments(parser)


def run(options: argparse.Namespace, settings: Settings) -> int:
    pages = TrainingSet(chosen_options(options, settings), options.classifier)
    labelled, folder = read_classes(Path(options.pages))
    entries = [entry for entry, _ in labelled]
    check_output(options.output, [options.pages, *(entry.path(folder) for entry in entries)], CLASSIFIER_FILE)
    download_missing(entries, folder, Downloader(settings))
    for entry, name in progress(labelled, "Reading page"):
        page = entry.read_page(folder)
        try:
            pages.add(page, name)
        except PageError as error:
            raise PageError(f"{entry.path(folder)}: {error}") from None
    outcomes: Counter[tuple[ClassName, ClassName]] = Counter()
    for _, fold in zip(progress(range(FOLDS), "Testing on part"), left_out_predictions(pages), strict=False):
        outcomes.update((pages.labels[page], predicted) for page, predicted in fold)
    save(train(pages).save, options.output)
    report("\n".join(_summary(outcomes, pages.classes, Counter(pages.labels))))
    report(f"Wrote {options.output}, trained on all {len(labelled)} pages.")
    return 0


def _summary(
    outcomes: Counter[tuple[ClassName, ClassName]], classes: Sequence[ClassName], sizes: Counter[ClassName]
) -> Iterator[str]:
    right, total = sum(outcomes[name, name] for name in classes), sizes.total()
    accuracy = f"{right / total:.1%} ({right} of {total}, {FOLDS}-fold cross-validation)"
    yield f"Accuracy on left-out pages: {accuracy}."
    yield f"Always naming the largest class would give {max(sizes.values()) / total:.1%}."
    yield ""
    if len(classes) <= _MAX_TABLE_CLASSES:
        table = [["true \\ predicted", *map(str, classes)]]
        table += [[str(true), *(str(outcomes[true, name]) for name in classes)] for true in classes]
        yield from aligned(table, numbers=True)
    else:  # Too wide for a table.
        for true in classes:
            yield f"{true}: " + ", ".join(
                f"{outcomes[true, name]} as {name}" for name in classes if outcomes[true, name]
            )
    yield ""
    if few := [f'"{name}"' for name in classes if sizes[name] < _FEW_PAGES]:
        yield f"warning: fewer than {_FEW_PAGES} pages of {', '.join(few)}. Add more to trust this figure."
