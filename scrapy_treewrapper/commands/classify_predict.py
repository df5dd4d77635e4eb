"""Print the class of each page and the confidence in it, as JSON Lines.

A page that cannot be read does not stop the others, and makes the exit status 1.
"""

from __future__ import annotations

import argparse
from typing import Any

from scrapy.settings import Settings

from ..relevance.classifier import load_classifier, most_likely
from .arguments.curl import pages_of
from .arguments.pages import Downloader
from .reports.terminal import print_json

EXAMPLE = """
scrapy treewrapper classify predict genres.json pages/ "https://shop.example/tea"
"""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("model", metavar="MODEL", help='a file that "classify train" wrote')
    parser.add_argument("pages", metavar="PAGE", nargs="*", help="an HTML file, a folder of them, or a URL")
    parser.add_argument("--all", action="store_true", help="also print the probability of every class")


def run(options: argparse.Namespace, settings: Settings) -> int:
    model = load_classifier(options.model)
    reader = Downloader(settings).reader(pages_of(options, settings), "Classifying page")
    for name, page in reader:
        with reader.working_on(name):
            probabilities = model.probabilities(page)
            best, confidence = most_likely(probabilities)
            line: dict[str, Any] = {"page": name, "class": best, "confidence": confidence}
            if options.all:
                line["probabilities"] = {each: round(share, 4) for each, share in probabilities.items()}
            print_json(line)
    return int(reader.failures > 0)
