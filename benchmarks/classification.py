"""Accuracy of each relevance method under each classifier, and the cost of training on many pages.

    ./dev bench classification accuracy [FOLDER]
    ./dev bench classification scale [--pages 10000]

`accuracy` includes the paper's own comparison: analytical against fuzzy-classic, under the Gaussian
classifier. Pages are generated, unless FOLDER holds labels.jsonl, with lines such as
{"page": "1.html", "url": "https://...", "class": "recipe", "split": "train"}; the other split is "test".
"""

import time
from statistics import mean

import scrapy_treewrapper as tw
from scrapy_treewrapper.relevance.classifier import CLASSIFIERS
from scrapy_treewrapper.relevance.options import METHODS

from .articles import article, labelled, response_of
from .measuring import command_line, print_header, print_row, process_peak_megabytes, run


def trained(entries, **options):
    return tw.train_classifier(((response_of(entry), entry["class"]) for entry in entries), **options)


def accuracy_of(model, entries):
    return mean(model.classify(response_of(entry)) == entry["class"] for entry in entries)


def accuracy(entries):
    taught, tested = ([entry for entry in entries if entry["split"] == split] for split in ("train", "test"))
    print(f"Accuracy on {len(tested)} pages, after training on {len(taught)}")
    print_header("Method", *CLASSIFIERS)
    for method in METHODS:
        models = (trained(taught, method=method, classifier=classifier) for classifier in CLASSIFIERS)
        print_row(method, *(f"{accuracy_of(model, tested):.3f}" for model in models))


def scale(pages):
    making = 0

    def entries(count):
        nonlocal making
        for number in range(count):
            started = time.process_time()
            entry = article(number)
            making += time.process_time() - started
            yield entry

    for count in (pages // 10, pages):
        started, making = time.process_time(), 0
        model = trained(entries(count))
        seconds = time.process_time() - started - making
        peak = process_peak_megabytes()
        right = accuracy_of(model, map(article, range(pages, pages + 200)))
        print(f"{count:6} pages: {seconds:5.1f} s of CPU, process peak {peak:4.0f} MB, accuracy {right:.3f}")


def main():
    parser = command_line(__doc__)
    parser.add_argument("measure", choices=["accuracy", "scale"], nargs="?", default="accuracy")
    parser.add_argument("folder", nargs="?")
    parser.add_argument("--pages", type=int, default=10_000)
    options = parser.parse_args()
    if options.measure == "scale":
        scale(options.pages)
    else:
        accuracy(labelled(options.folder) if options.folder else [article(number) for number in range(450)])


if __name__ == "__main__":
    run(main)
