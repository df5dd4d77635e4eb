"""Find the records of pages with no labels, show them as a table, and write a wrapper for them.

Give a page that holds a list, or two or more pages that hold one record each. With -o, on a terminal, it
asks which columns to keep and what to call them.
"""

from __future__ import annotations

import argparse
import sys
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TypeVar

from scrapy.exceptions import UsageError
from scrapy.settings import Settings

from ..documents.page import Page
from ..errors import TreeWrapperError
from ..labels.extracted import example_of_all
from ..labels.files import save_examples
from .arguments.columns import add_column_arguments, column_choices, has_chosen, parts, renamings
from .arguments.curl import pages_of
from .arguments.outputs import check_outputs, save
from .arguments.pages import add_url_pattern_argument, page_names
from .first_look.next_page import proof_lines
from .first_look.suggesting import (
    Suggestion,
    as_seen,
    chosen,
    read_evidence,
    suggestions,
    with_columns,
)
from .reports.facts import proof_facts
from .reports.fit import settings_lines, url_lines
from .reports.terminal import ask, printable, report

EXAMPLE = """
scrapy treewrapper suggest "https://shop.example/search?q=tea"
scrapy treewrapper suggest pages/ --keep title,price,url --rename url=link -o wrappers/shop.json
scrapy treewrapper suggest "https://other.example/find?k=tea" --like wrappers/shop.json -o wrappers/other.json
"""

T = TypeVar("T")

_ROWS = 8
_ROWS_OF_OTHERS = 2


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("pages", metavar="PAGE", nargs="*", help="an HTML or JSON file, a folder of them, or a URL")
    add("-o", "--output", metavar="WRAPPER", help="the wrapper file to write")
    add_column_arguments(parser)
    add("--save-labels", metavar="FILE.jsonl", help="write the records as labels, with copies of the pages")
    add_url_pattern_argument(parser)
    add("--no-ask", action="store_true", help="ask nothing, even on a terminal")


def run(options: argparse.Namespace, settings: Settings) -> int:
    names = page_names(pages_of(options, settings))
    check_outputs(
        {"-o": options.output, "--save-labels": options.save_labels}, [*names, *filter(None, [options.like])]
    )
    choices = column_choices(options)
    look = read_evidence(names, settings, options.list or 1)
    by_name, pages = look.pages, list(look.pages.values())
    found = [as_seen(one, look) for one in suggestions(pages, choices)]
    suggestion = chosen(found, pages, choices)
    lists = [{"columns": one.columns, "records": one.records} for one in (suggestion, *found)]
    options.facts |= {**lists[0], "lists": lists[1:], "next_page": proof_facts(look.proof)}
    _show(f"List {options.list or 1}", suggestion, _ROWS)
    if not has_chosen(options):
        for other, one in enumerate(found[1:], 2):
            _show(f"List {other}", one, _ROWS_OF_OTHERS)
    if suggestion.wrapper.has_next_page:
        for line in proof_lines(look.proof):
            report(line)
    if not options.output and not options.save_labels:
        other_list = ", and --list takes another list" if len(found) > 1 else ""
        report(f"To write a wrapper, add -o FILE. --keep and --rename choose and name columns{other_list}.")
        return 0
    if not (options.no_ask or options.json) and not has_chosen(options) and _is_on_a_terminal():
        suggestion = _asked(found, pages)
    _write(suggestion, by_name, options)
    return 0


def _show(title: str, suggestion: Suggestion, rows: int) -> None:
    lines = [f"{title}: {suggestion.summary()}.", "", *suggestion.table(rows), ""]
    print(printable("\n".join(lines)), flush=True)


def _is_on_a_terminal() -> bool:
    return all(stream and stream.isatty() for stream in (sys.stdin, sys.stdout, sys.stderr))


def _asked(found: Sequence[Suggestion], pages: Sequence[Page]) -> Suggestion:
    numbered = {str(number): one for number, one in enumerate(found, 1)}

    def take(number: str) -> Suggestion:
        if number not in numbered:
            raise TreeWrapperError(f"Answer with one of: {', '.join(numbered)}.")
        return numbered[number]

    whole = _prompt("Which list? [1]", take, found[0]) if found[1:] else found[0]
    report(f"The columns are: {', '.join(whole.columns)}")
    kept = _prompt(
        "Keep which, with commas between? [all]", lambda t: with_columns(whole, pages, parts([t]), {}), whole
    )
    named = _prompt(
        "Rename any, as OLD=NEW with commas between? [no]",
        lambda t: with_columns(kept, pages, [], renamings([t])),
        kept,
    )
    report()
    if named is not found[0]:
        _show("The wrapper finds", named, _ROWS)
    return named


def _prompt(prompt: str, read: Callable[[str], T], default: T) -> T:
    while answer := ask(prompt):
        try:
            return read(answer)
        except (TreeWrapperError, UsageError) as error:
            report(str(error))
    return default


def _write(suggestion: Suggestion, pages: dict[str, Page], options: argparse.Namespace) -> None:
    wrapper = suggestion.wrapper
    if options.url_pattern:
        wrapper = wrapper.with_setting(wrapper.setting._replace(urls=tuple(options.url_pattern)))
    if options.save_labels:
        examples = [example_of_all(wrapper, page, name) for name, page in pages.items()]
        save_examples(Path(options.save_labels), [example for example in examples if example.records])
        report(
            f"Wrote the labels to {options.save_labels}. Correct them there or with `label`, then `learn`."
        )
    if options.output:
        save(wrapper.save, options.output)
        report("\n".join(url_lines(wrapper, [page.url for page in pages.values()])))
        report(f"\nWrote {options.output}. To use it in a project's spiders, add to settings.py:\n")
        report(settings_lines(options.output))
