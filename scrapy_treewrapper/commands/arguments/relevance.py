"""The options that shape relevance vectors. Each one overrides the project's setting of its name."""

from __future__ import annotations

import argparse

from scrapy.settings import Settings

from ...crawling.settings.relevance import relevance_options
from ...relevance.options import METHODS, KeywordOptions

_NAMES = ("method", "language", "stop_words", "rules", "coefficients")


def add_relevance_arguments(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("relevance (defaults: the TREEWRAPPER_KEYWORDS_* settings)")
    group.add_argument("--method", choices=METHODS, help="how relevance is computed (default: fuzzy)")
    group.add_argument("--language", metavar="CODE", help="whose stop words to use, such as de or de,en")
    group.add_argument("--stop-words", metavar="WORDS", help="more words to leave out, with commas between")
    group.add_argument("--rules", metavar="FILE", help="your own membership functions and rules")
    group.add_argument(
        "--coefficients", metavar="WEIGHTS", help="for the analytical method, such as frequency=0.7,title=0.3"
    )


def chosen_options(options: argparse.Namespace, settings: Settings) -> KeywordOptions:
    chosen = {name: settings.get(f"TREEWRAPPER_KEYWORDS_{name.upper()}") for name in _NAMES}
    if options.method and options.method != relevance_options(settings).method:
        chosen |= {"rules": None, "coefficients": None}  # The project's belong to its own method.
    chosen |= {name: getattr(options, name) for name in _NAMES if getattr(options, name) is not None}
    return relevance_options(
        {f"TREEWRAPPER_KEYWORDS_{name.upper()}": value for name, value in chosen.items()}
    )
