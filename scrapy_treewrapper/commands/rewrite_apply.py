"""Rewrite an HTML or XML file with rules, and print the result."""

from __future__ import annotations

import argparse
import sys
from pathlib import Path

from scrapy.settings import Settings
from w3lib.encoding import html_body_declared_encoding

from ..crawling.fetching.pagefiles import read_page
from ..rewriting import load_rules
from .reports.terminal import printable, report

EXAMPLE = "scrapy treewrapper rewrite apply clean.json description.html > cleaned.html"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("rules", metavar="RULES", type=Path, help='a file made by "rewrite learn"')
    parser.add_argument("file", metavar="FILE", type=Path, help="a document or a fragment")


def run(options: argparse.Namespace, settings: Settings) -> int:
    rules = load_rules(options.rules)
    markup = read_page(options.file).source
    rewritten = rules.rewrite(markup, str(options.file))
    if rewritten == markup:
        report(f"No rule changed anything in {options.file}.")
    rewritten += "" if rewritten.endswith("\n") else "\n"
    if sys.stdout.isatty():
        print(printable(rewritten.replace("\r\n", "\n")), end="")
    else:  # The result keeps any declaration of its encoding, so its bytes must agree with that.
        encoding = html_body_declared_encoding(rewritten) or "utf-8"
        sys.stdout.buffer.write(rewritten.encode(encoding, errors="xmlcharrefreplace"))
    return 0
