"""Mend a wrapper from pages whose design has changed, and show old and new values side by side.

It needs no labels. Field names, their order and types, the URL patterns and the next-page link are kept.
If a field cannot be found again, no file is written, unless --may-lose names that field.
"""

from __future__ import annotations

import argparse
from pathlib import Path

from scrapy.settings import Settings

from ..errors import LabelError, PageError, TreeWrapperError
from ..examples.example import LabelledRecord
from ..induction.repairing import mend
from ..judgement.sampling import spread
from ..labels.feed import read_feed
from ..labels.feed_examples import with_lists_split
from ..labels.files import read_entries
from ..labels.old_fields import as_the_wrapper_gives, value_fields, working_fields
from ..wrappers import Wrapper, load
from .arguments.curl import pages_of
from .arguments.outputs import check_outputs, save
from .arguments.pages import MAX_EVIDENCE, Downloader, bypass_cache, page_names
from .reports.comparison import (
    Comparison,
    add_loss_argument,
    change_lines,
    check_loss_argument,
    lost_fields,
    sample_of,
)
from .reports.terminal import printable, report, show_status
from .reports.web_page import write_repair_report

EXAMPLE = """
scrapy treewrapper repair wrappers/shop.json "https://shop.example/search?q=tea" -o new.json
scrapy treewrapper repair wrappers/shop.json failed/ --feed items.jsonl --report repair.html -o new.json
"""

#: From the labels, and as many from the feed.
MAX_KNOWN_RECORDS = 1000


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("wrapper", metavar="WRAPPER", help="the wrapper file that no longer works")
    add("pages", metavar="PAGE", nargs="*", help="a page of the new design: a file, a folder or a URL")
    add("-o", "--output", metavar="NEW", help="the wrapper file to write; without it, only show the repair")
    add("--labels", metavar="FILE", help="the old label file, as more evidence")
    add("--feed", metavar="FEED", help="the items of a crawl from before the change, as more evidence")
    add_loss_argument(parser)
    add("--report", metavar="FILE.html", help="also write the comparison as a web page")


def run(options: argparse.Namespace, settings: Settings) -> int:
    names = page_names(pages_of(options, settings))
    inputs = [options.wrapper, *names, *filter(None, (options.labels, options.feed))]
    check_outputs({"-o": options.output, "--report": options.report}, inputs)
    old = load(options.wrapper)
    check_loss_argument(old, options.may_lose)
    known = _known_records(options, old)
    bypass_cache(settings)
    by_name = dict(Downloader(settings, method=old.method).reader(spread(names, MAX_EVIDENCE)))
    if not (pages := list(by_name.values())):
        raise PageError("No page could be read, so there is nothing to repair from.")
    show_status("Repairing")
    try:
        mended = mend(old, pages, known)
    except TreeWrapperError as error:
        if options.report:
            changes = Comparison(old, old, pages, known).changes()
            write_repair_report(
                options.report, changes, options.wrapper, len(pages), [f"error: {error}"], None
            )
        raise
    changes = Comparison(old, mended.wrapper, pages, known).changes()
    outcomes = {
        one.name: {"outcome": one.outcome, "old_rule": one.old_rule, "new_rule": one.new_rule}
        for one in changes
    }
    options.facts |= {
        "fields": outcomes,
        "warnings": mended.warnings,
        "records": mended.wrapper.extract(pages[0]),
    }
    show_status("")
    print(
        printable("\n\n".join("\n".join(change_lines(change)) for change in changes)), end="\n\n", flush=True
    )
    notes = [f"warning: {warning}" for warning in mended.warnings]
    for note in notes:
        report(note)
    if options.report:
        sample = sample_of(old, mended.wrapper, by_name, known)
        write_repair_report(options.report, changes, options.wrapper, len(pages), notes, sample)
    lost_fields(working_fields(old), mended.wrapper, options.may_lose, options.output)
    if options.output:
        save(mended.wrapper.save, options.output)
        report(f"Wrote {options.output}. If the new values are right, put it in place of {options.wrapper}.")
    else:
        report("To keep this repair, add -o and a file name.")
    return 0


def _known_records(options: argparse.Namespace, old: Wrapper) -> list[LabelledRecord]:
    sources = {}
    if options.labels:
        folder = Path(options.labels).parent
        sources[options.labels] = [
            record for entry in read_entries(options.labels) for record in entry.known_records(folder)
        ]
    if options.feed:
        feed = read_feed(options.feed)
        lists = [name for name, field in value_fields(old).items() if field and field.is_list]
        records = [item.values for item in spread(feed.items, MAX_KNOWN_RECORDS)]
        sources[options.feed] = (
            [with_lists_split(r, lists) for r in records] if feed.is_text_only else records
        )
    known = []
    for name, records in sources.items():
        own = [{field: record[field] for field in old.fields if field in record} for record in records]
        if not any(own):
            raise LabelError(f"{name} has none of the wrapper's fields, which are: {', '.join(old.fields)}.")
        known += [as_the_wrapper_gives(record, old) for record in spread(own, MAX_KNOWN_RECORDS) if record]
    return known
