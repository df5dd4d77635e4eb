"""Learn the simplest rules that turn each BEFORE file into its AFTER file.

Erasing rules rename, unwrap or remove a tag wherever it stands. If that cannot explain the examples,
translation rules are tried, which move elements and can depend on the parent."""

from __future__ import annotations

import argparse
from pathlib import Path

from scrapy.exceptions import UsageError
from scrapy.settings import Settings

from ..crawling.fetching.pagefiles import PAGE_SUFFIXES, read_page
from ..rewriting.learning import KINDS, Source, learn_from_sources
from ..rewriting.markup import SYNTAXES
from ..rewriting.rules_file import RULES_FILE
from .arguments.outputs import check_output, save
from .reports.terminal import report, show_status

EXAMPLE = """
scrapy treewrapper rewrite learn messy.html clean.html -o clean.json
scrapy treewrapper rewrite learn old1.xml new1.xml old2.xml new2.xml -o records.json
"""

_SYNTAX_OF_SUFFIX = dict.fromkeys(PAGE_SUFFIXES, "html") | dict.fromkeys(
    (".xml", ".rss", ".atom", ".svg"), "xml"
)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "files", metavar="BEFORE AFTER", nargs="+", type=Path, help="one pair of files, or more"
    )
    parser.add_argument("-o", "--output", metavar="RULES", required=True, help="the file to write")
    parser.add_argument("--kind", choices=KINDS, help="learn only this kind (default: the first that fits)")
    parser.add_argument("--syntax", choices=SYNTAXES, help="default: from the first file's name or content")


def run(options: argparse.Namespace, settings: Settings) -> int:
    files: list[Path] = options.files
    if len(files) % 2:
        raise UsageError(f"the files come in pairs, BEFORE and AFTER, and {files[-1]} has no AFTER")
    check_output(options.output, files, RULES_FILE)
    sources = [Source(read_page(file).source, str(file)) for file in files]
    syntax = options.syntax or _SYNTAX_OF_SUFFIX.get(files[0].suffix.lower())
    show_status("Learning")
    rules = learn_from_sources(list(zip(sources[::2], sources[1::2], strict=True)), options.kind, syntax)
    save(rules.save, options.output)
    report(f"Learned {rules.kind} rules for {rules.syntax.upper()}:")
    for line in str(rules).splitlines():
        report(f"  {line}")
    report(f"Saved {options.output}")
    return 0
