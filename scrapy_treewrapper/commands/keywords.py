"""Print the most relevant words of each page, as JSON Lines.

A page that cannot be read does not stop the others, and makes the exit status 1.
"""

from __future__ import annotations

import argparse

from scrapy.exceptions import UsageError
from scrapy.settings import Settings

from ..crawling.settings.options import whole_number
from ..documents.inputs import as_page
from ..documents.page import Page
from ..privacy.masking import masked
from ..relevance.explanation import explain
from ..relevance.rule_files import RULES_FILE
from ..relevance.vectors import Vectorizer
from .arguments.curl import address_in_curl
from .arguments.pages import Downloader, web_address
from .arguments.relevance import add_relevance_arguments, chosen_options
from .reports.terminal import print_json, printable

EXAMPLE = """
scrapy treewrapper keywords pages/ --top 5
scrapy treewrapper keywords page.html --explain
scrapy treewrapper keywords --print-rules > rules.json
"""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("pages", metavar="PAGE", nargs="*", help="an HTML file, a folder of them, or a URL")
    parser.add_argument("--top", type=int, metavar="N", help="how many words for each page (default: 10)")
    parser.add_argument(
        "--url", type=web_address, help="the address of files saved without one; its words count as a title's"
    )
    parser.add_argument("--explain", action="store_true", help="show each word's criteria and rules, as text")
    parser.add_argument("--print-rules", action="store_true", help="print the method's rules file, to edit")
    add_relevance_arguments(parser)


def run(options: argparse.Namespace, settings: Settings) -> int:
    if options.curl and not options.pages:
        options.pages = address_in_curl(settings)
    if options.print_rules == bool(options.pages):
        raise UsageError("give either pages or --print-rules")
    if options.top is not None and options.top < 1:
        raise UsageError("--top must be 1 or more")
    chosen = chosen_options(options, settings)
    if options.print_rules:
        if chosen.rules is None:
            raise UsageError("the analytical method has no rules; it takes --coefficients")
        print(printable(RULES_FILE.text_of(chosen.rules.source)))
        return 0
    vectorizer = Vectorizer(chosen, options.top or whole_number(settings, "TREEWRAPPER_KEYWORDS", 10) or 10)
    reader = Downloader(settings).reader(options.pages)
    for name, page in reader:
        with reader.working_on(name):
            _print(name, as_page(page, page.url or options.url), vectorizer, options.explain)
    return int(reader.failures > 0)


def _print(name: str, page: Page, vectorizer: Vectorizer, with_reasons: bool) -> None:
    if with_reasons:
        print(printable("\n".join([masked(name), *explain(page, vectorizer)])))
    else:
        vector = [{"word": word, "relevance": relevance} for word, relevance in vectorizer.of_page(page)]
        print_json({"page": name, "keywords": vector})
