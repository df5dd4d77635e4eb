"""Print a wrapper's rules in words, or as XPath selectors that work in plain parsel."""

from __future__ import annotations

import argparse

from scrapy.settings import Settings

from ..wrappers import load
from .reports.terminal import printable

EXAMPLE = """
scrapy treewrapper show wrappers/shop.json
scrapy treewrapper show wrappers/shop.json --xpath
"""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("wrapper", metavar="WRAPPER", help="a wrapper file")
    parser.add_argument("--xpath", action="store_true", help="print selectors instead of words")


def run(options: argparse.Namespace, settings: Settings) -> int:
    wrapper = load(options.wrapper)
    print(printable((wrapper.describe_xpath() if options.xpath else wrapper.describe()).rstrip("\n")))
    return 0
