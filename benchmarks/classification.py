"""Accuracy of each relevance method under each classifier, and the cost of training on many pages.

    ./dev bench classification accuracy [FOLDER]
    ./dev bench classification few [FOLDER] [--each 7]
    ./dev bench classification scale [--pages 10000]

`accuracy` includes the paper's own comparison: analytical against fuzzy-classic, under the Gaussian
classifier. `few` trains on a few random pages of each class, five times over, beside scikit-learn's TF-IDF
and LinearSVC on the same text. Pages are generated, unless FOLDER holds labels.jsonl, with lines such as
{"page": "1.html", "url": "https://...", "class": "recipe", "split": "train"}; the other split is "test".
"""

import time
from random import Random
from statistics import mean

import scrapy_treewrapper as tw
from scrapy_treewrapper.relevance.classifier import CLASSIFIERS
from scrapy_treewrapper.relevance.options import METHODS

from .articles import article, labelled, main_text, response_of
from .measuring import command_line, print_header, print_row, process_peak_megabytes, run


def trained(entries, **options):
    return tw.train_classifier(((response_of(entry), entry["class"]) for entry in entries), **options)


def accuracy_of(model, entries):
    return mean(model.classify(response_of(entry)) == entry["class"] for entry in entries)


def splits(entries):
    return ([entry for entry in entries if entry["split"] == split] for split in ("train", "test"))


def accuracy(entries):
    taught, tested = splits(entries)
    print(f"Accuracy on {len(tested)} pages, after training on {len(taught)}")
    print_header("Method", *CLASSIFIERS)
    for method in METHODS:
        models = (trained(taught, method=method, classifier=classifier) for classifier in CLASSIFIERS)
        print_row(method, *(f"{accuracy_of(model, tested):.3f}" for model in models))


def few(entries, each):
    # Imported here, or they would count in the memory that `scale` reports.
    from sklearn.feature_extraction.text import TfidfVectorizer
    from sklearn.pipeline import make_pipeline
    from sklearn.svm import LinearSVC

    entries = [{**entry, "text": main_text(response_of(entry))} for entry in entries]
    available, tested = splits(entries)
    classes = sorted({entry["class"] for entry in available})
    pools = [[entry for entry in available if entry["class"] == name] for name in classes]

    def columns(part):
        return [entry["text"] for entry in part], [entry["class"] for entry in part]

    ours, peers = [], []
    for random in map(Random, range(5)):
        taught = [entry for pool in pools for entry in random.sample(pool, min(each, len(pool)))]
        ours.append(accuracy_of(trained(taught), tested))
        peer = make_pipeline(TfidfVectorizer(sublinear_tf=True, stop_words="english"), LinearSVC())
        peers.append(peer.fit(*columns(taught)).score(*columns(tested)))
    print_header(f"{len(classes)} classes of {each} pages, tested on {len(tested)}", "Mean", "Worst", "Best")
    for name, scores in (("linear", ours), ("TF-IDF with LinearSVC", peers)):
        print_row(name, *(f"{pick(scores):.3f}" for pick in (mean, min, max)))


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
    parser.add_argument("measure", choices=["accuracy", "few", "scale"], nargs="?", default="accuracy")
    parser.add_argument("folder", nargs="?")
    parser.add_argument("--pages", type=int, default=10_000)
    parser.add_argument("--each", type=int, default=7, help="training pages of each class, for few")
    options = parser.parse_args()
    if options.measure == "scale":
        scale(options.pages)
        return
    entries = labelled(options.folder) if options.folder else [article(number) for number in range(450)]
    if options.measure == "few":
        few(entries, options.each)
    else:
        accuracy(entries)


if __name__ == "__main__":
    run(main)
