"""Print the records of pages as JSON Lines, in page order.

What looks broken on a page is reported on standard error. A page that cannot be read does not stop the
others, and makes the exit status 1.
"""

from __future__ import annotations

import argparse

from scrapy.exceptions import UsageError
from scrapy.settings import Settings

from ..crawling.fetching.pagefiles import is_url
from ..crawling.reading.catalogue import takes_any_text
from ..crawling.reading.outcomes import is_another_page
from ..documents.inputs import as_page
from ..documents.page import HTML
from ..wrappers import load
from .arguments.curl import pages_of
from .arguments.pages import Downloader, web_address
from .reports.terminal import print_json, report

EXAMPLE = """
scrapy treewrapper extract wrappers/shop.json pages/ > records.jsonl
scrapy treewrapper extract wrappers/shop.json "https://shop.example/search?q=tea"
"""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("wrapper", metavar="WRAPPER", help="a wrapper file")
    parser.add_argument(
        "pages", metavar="PAGE", nargs="*", help="an HTML or JSON file, a folder of them, or a URL"
    )
    parser.add_argument(
        "--url", type=web_address, help="the address of files saved without one, to make their links absolute"
    )
    parser.add_argument("--page-field", metavar="NAME", help="add a field that holds the file's name or URL")
    parser.add_argument("--strict", action="store_true", help="also exit with 1 if a page looks broken")


def run(options: argparse.Namespace, settings: Settings) -> int:
    wrapper = load(options.wrapper)
    if options.page_field in wrapper.fields:
        raise UsageError(
            f'--page-field: the wrapper has a field "{options.page_field}". Choose another name.'
        )
    reader = Downloader(settings, method=wrapper.method).reader(
        pages_of(options, settings), "Extracting page"
    )
    looks_broken = False
    for name, page in reader:
        page = as_page(page, page.url or options.url)
        with reader.working_on(name):
            matches = wrapper.matches(page)
            problems = wrapper.problems(page, matches)
            if is_url(name) and page.kind != HTML and not (matches or takes_any_text(wrapper)):
                kind = page.kind.split()[0].upper()
                reader.fail(
                    f"{name} is {kind}, and {options.wrapper} is for HTML pages. Learn one from this page."
                )
                continue
            if not is_another_page(problems):
                for record in [match.record for match in matches]:
                    print_json({**record, options.page_field: name} if options.page_field else record)
            for problem in problems:
                report(f"warning: {name}: {problem.message}")
            looks_broken |= bool(problems)
    return int(reader.failures > 0 or (options.strict and looks_broken))
