"""Learn a wrapper, and report how well it fits. The labels come in one of three ways:

  LABELS                a label file: JSON Lines, a JSON list or CSV
  PAGE FIELD=VALUE...   one file or URL, and values as it shows them. Repeating the first field starts
                        another record; FIELD+=VALUE adds to a list; FIELD:=JSON labels a number,
                        true or false, or inner records
  --feed FEED           the items of an earlier crawl

A labelled URL is downloaded once, into pages/ beside the label file. A run that fails leaves an existing
wrapper file as it was.
"""

from __future__ import annotations

import argparse
import os
import time
from collections.abc import Sequence
from pathlib import Path

from scrapy.exceptions import UsageError
from scrapy.settings import Settings

from ..documents.page import Page
from ..errors import LabelError
from ..examples.example import Example
from ..examples.left_out import Learner, LeftOut, leave_out, rounds
from ..examples.scoring import score
from ..induction import METHODS, Learned, induce
from ..induction.advice import misfits
from ..labels.files import save_examples
from ..running import given_on_command_line
from ..sampling import spread
from ..wrappers import Wrapper
from ._fit_report import (
    fit_lines,
    left_out_lines,
    loss_lines,
    next_page_lines,
    other_missing_lines,
    settings_lines,
    url_lines,
)
from ._known_values import DEFAULT_MAX_PAGES, replaced_wrapper, uses_known_values, without_contradictions
from ._label_sources import gather_examples
from ._pages import Downloader, add_url_pattern_argument, check_output, page_names
from ._score_text import figure, miss_lines
from ._terminal import progress, report, show_status

EXAMPLE = """
scrapy treewrapper learn labels.csv -o wrappers/shop.json
scrapy treewrapper learn page.html title='Green tea' price='$4.50' -o wrappers/shop.json
scrapy treewrapper learn --feed items.jsonl --pages .scrapy/httpcache -o wrappers/shop.json
scrapy treewrapper learn labels.jsonl --refetch -o wrappers/shop.json
"""

MAX_UNLABELLED = 100
_LEAST_FIT_TO_KNOWN_VALUES = 0.8


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.usage = "%(prog)s (LABELS | PAGE FIELD=VALUE... | --feed FEED) -o WRAPPER [options]"
    add = parser.add_argument
    add("source", nargs="*", help=argparse.SUPPRESS)
    add("-o", "--output", metavar="WRAPPER", required=True, help="the wrapper file to write")
    add("--method", choices=METHODS, default="tree", help="the learner (default: tree)")
    add_url_pattern_argument(parser)
    add("--field", metavar="FIELD", action="append", help="learn only this field; repeatable")
    add(
        "--html",
        metavar="FIELD",
        action="append",
        default=[],
        help="give this field's inner HTML; repeatable",
    )
    add("--next-page", metavar="LINK", help="the text or the address of the link to the next page")
    add(
        "--unlabelled",
        metavar="PAGE",
        nargs="+",
        default=[],
        help="files, folders or URLs, among which to name the page most worth labelling next",
    )
    add(
        "--save-labels",
        metavar="FILE.jsonl",
        help="write the labels that were used, with copies of the pages",
    )
    add = parser.add_argument_group("learning from a crawl, and mending").add_argument
    add("--feed", metavar="FEED", help="take an old spider's items as labels: JSON, JSON Lines, CSV or XML")
    add(
        "--pages",
        metavar="FOLDER",
        action="append",
        default=[],
        help="look for the values on these saved pages, or in this HTTP cache; repeatable",
    )
    add("--refetch", action="store_true", help="download the pages again, and tolerate values that changed")
    add("--url-field", metavar="FIELD", help="the feed's field with each item's page (default: detected)")
    add(
        "--max-pages",
        metavar="N",
        type=int,
        default=DEFAULT_MAX_PAGES,
        help=f"how many pages to take from a crawl or download again (default: {DEFAULT_MAX_PAGES})",
    )


def run(options: argparse.Namespace, settings: Settings) -> int:
    _check_usage(options)
    unlabelled = spread(page_names(options.unlabelled), MAX_UNLABELLED)
    if uses_known_values(options) and not given_on_command_line(settings, "HTTPCACHE_ENABLED"):
        settings.set("HTTPCACHE_ENABLED", False, priority="cmdline")  # It would serve the old design.
    downloader = Downloader(settings, later=unlabelled, method=options.method)
    learner = _learner(options)
    examples = gather_examples(options, downloader, learner)
    others = dict(downloader.reader(unlabelled)) if unlabelled else {}
    try:
        learned, learning_seconds = _induce(examples, others, options)
    except LabelError as error:
        if not uses_known_values(options):
            raise LabelError("\n".join([str(error), *other_missing_lines(examples, str(error))])) from None
        examples = without_contradictions(examples, options, learner)
        learned, learning_seconds = _induce(examples, others, options)
    wrapper = learned.wrapper
    fit = score(wrapper, examples)
    if not fit.values.right:
        raise LabelError("\n  ".join(["The wrapper reproduces no label.", *miss_lines(fit.misses, 5)]))
    if uses_known_values(options) and fit.values.f1 < _LEAST_FIT_TO_KNOWN_VALUES:  # Nobody has read these.
        summary = f"No wrapper fits the known values (F1 {figure(fit.values.f1)}). Label a page instead."
        raise LabelError("\n  ".join([summary, *miss_lines(fit.misses, 5)]))
    unseen = LeftOut()
    for group in progress(rounds(examples, learning_seconds), "Leaving out group"):
        leave_out(group, examples, learner, unseen)
    already_listed = set(misfits(fit))
    paragraphs = [
        fit_lines(fit, unseen),
        left_out_lines(unseen),
        [f"warning: {warning}" for warning in learned.warnings if warning not in already_listed]
        + (loss_lines(old, wrapper) if (old := replaced_wrapper(options)) else []),
        _advice(learned, others) if unlabelled else [],
        url_lines(wrapper, [example.page.url for example in examples]) + next_page_lines(wrapper, examples),
    ]
    if options.save_labels:
        save_examples(Path(options.save_labels), examples)
        paragraphs.append([f"Wrote the labels to {options.save_labels}."])
    wrapper.save(options.output)
    paragraphs.append([f"Wrote {options.output}. To use it in a project's spiders, add to settings.py:"])
    paragraphs.append([settings_lines(options.output)])
    report("\n\n".join("\n".join(lines) for lines in paragraphs if lines))
    return 0


def _check_usage(options: argparse.Namespace) -> None:
    if bool(options.source) == bool(options.feed):
        raise UsageError("give a label file, or a page and FIELD=VALUE pairs, or --feed; only one of these")
    if options.url_field and not options.feed:
        raise UsageError("--url-field goes with --feed")
    if len(options.source) > 1 and (options.pages or options.refetch):
        raise UsageError("--pages and --refetch go with a label file or --feed")
    if options.max_pages < 1:
        raise UsageError("--max-pages must be 1 or more")
    inputs = [options.feed or options.source[0]]
    check_output(options.output, inputs)
    if options.save_labels:
        check_output(options.save_labels, inputs)
        if os.path.realpath(options.save_labels) == os.path.realpath(options.output):
            raise UsageError("--save-labels and -o name the same file")


def _induce(
    examples: list[Example], others: dict[str, Page], options: argparse.Namespace
) -> tuple[Learned, float]:
    """The result, and the seconds that it took."""
    show_status("Learning")
    started = time.process_time()
    learned = induce(
        examples,
        options.method,
        url_patterns=options.url_pattern,
        html_fields=options.html,
        unlabelled=others.values(),
    )
    return learned, time.process_time() - started


def _learner(options: argparse.Namespace) -> Learner:
    """The chosen learner, for trials on a part of the labels."""

    def learner(examples: Sequence[Example]) -> Wrapper:
        fields = {name for example in examples for record in example.records for name in record}
        html_fields = [name for name in options.html if name in fields]
        return induce(examples, options.method, html_fields=html_fields).wrapper

    return learner


def _advice(learned: Learned, others: dict[str, Page]) -> list[str]:
    labelled = {example.page.source for example in learned.examples}
    names = {page.source: name for name, page in others.items() if page.source not in labelled}
    if not names:
        return ["--unlabelled names no page that is readable and not yet labelled."]
    for question in learned.questions:
        if name := names.get(learned.read[question.page][0].source):
            return [f"Most worth labelling next: {name}", f"  {question.message}"]
    return [f"None of the unlabelled pages ({len(names)}) looks doubtful."]
