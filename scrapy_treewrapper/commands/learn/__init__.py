"""Learn a wrapper, and report how well it fits. The labels come in one of three ways:

  LABELS                a label file: JSON Lines, a JSON list or CSV
  PAGE FIELD=VALUE...   one file or URL, and values as it shows them. Repeating the first field starts
                        another record; FIELD+=VALUE adds to a list; FIELD:=JSON labels a number,
                        true or false, or inner records
  --feed FEED           the items of an earlier crawl

A labelled URL is downloaded once, into pages/ beside the label file. A run that fails leaves an existing
wrapper file as it was, and so does one that has to guess where a field went.
"""

from __future__ import annotations

import argparse
import json
import os
from collections.abc import Mapping
from pathlib import Path

from scrapy.exceptions import UsageError
from scrapy.settings import Settings

from ...crawling.fetching.pagefiles import is_url
from ...documents.page import Page
from ...examples.example import Example
from ...examples.merging import merged
from ...induction import METHODS, Learned
from ...induction.reviewing.advice import misfits
from ...judgement.sampling import spread
from ...labels.entry import LabelEntry
from ...labels.files import save_examples
from ...wrappers import Wrapper
from ...wrappers.markdown import markdown_fields, with_markdown, without_markdown
from ..arguments.curl import address_in_curl
from ..arguments.outputs import check_output, check_outputs, save
from ..arguments.pages import (
    MAX_EVIDENCE,
    Downloader,
    add_url_pattern_argument,
    bypass_cache,
    page_names,
)
from ..first_look.next_page import evidence_in, proof_lines
from ..reports.comparison import add_loss_argument, check_loss_argument
from ..reports.facts import proof_facts, score_facts
from ..reports.fit import (
    doubt_lines,
    fit_lines,
    left_out_lines,
    loss_lines,
    next_page_lines,
    settings_lines,
    url_lines,
)
from ..reports.terminal import report, report_verbatim
from .asking import interview
from .job import LearningJob
from .known_values import DEFAULT_MAX_PAGES, replaced_wrapper, uses_known_values
from .label_sources import fetch_with_next_page, gather_examples
from .replacing import Replacement

EXAMPLE = """
scrapy treewrapper learn labels.csv -o wrappers/shop.json
scrapy treewrapper learn page.html title='Green tea' price='$4.50' -o wrappers/shop.json
scrapy treewrapper learn labels.csv --unlabelled pages/ --ask --save-labels more.jsonl -o wrappers/shop.json
scrapy treewrapper learn --feed items.jsonl --pages .scrapy/httpcache -o wrappers/shop.json
scrapy treewrapper learn labels.jsonl --refetch -o wrappers/shop.json
"""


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
    add(
        "--markdown",
        metavar="FIELD",
        action="append",
        default=[],
        help="give this field as Markdown; repeatable",
    )
    add("--next-page", metavar="LINK", help="the text of the next link or button, or the next page's address")
    add(
        "--unlabelled",
        metavar="PAGE",
        nargs="+",
        default=[],
        help="more pages of the site, as evidence and to look for doubts on: files, folders or URLs",
    )
    add("--ask", action="store_true", help="ask about each doubt, and learn again after each answer")
    add(
        "--save-labels",
        metavar="FILE.jsonl",
        help="write the labels that were used, and your answers, with copies of the pages",
    )
    group = parser.add_argument_group("learning from a crawl, and mending")
    add = group.add_argument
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
    add_loss_argument(group)


def run(options: argparse.Namespace, settings: Settings) -> int:
    if options.curl and options.source and "=" in options.source[0] and not is_url(options.source[0]):
        options.source = [*address_in_curl(settings), *options.source]
    _check_usage(options)
    old = replaced_wrapper(options)
    in_markdown = {*options.markdown, *markdown_fields(old)} - set(options.html)
    options.html, old = [*options.html, *options.markdown], old and without_markdown(old)
    mended = old if uses_known_values(options) else None
    if mended:
        check_loss_argument(mended, options.may_lose)
    elif options.may_lose:
        raise UsageError("--may-lose goes with --feed, --pages or --refetch, when -o names a wrapper to mend")
    if uses_known_values(options):
        bypass_cache(settings)
    unlabelled = spread(page_names(options.unlabelled), MAX_EVIDENCE)
    downloader = Downloader(settings, later=unlabelled, method=options.method)
    proof = None if unlabelled and not options.next_page else fetch_with_next_page(options, downloader)
    proven = proof.link if proof and proof.records else None
    # The label may be one that only trying could follow.
    if proven and (proven.parameter or proven.by_pager):
        options.next_page = None
    examples = gather_examples(options, downloader)
    others = dict(downloader.reader(unlabelled)) if unlabelled else evidence_in(proof)
    names = {page.source: name for name, page in others.items()}
    names |= {one.page.source: one.page_name or one.page.url or one.origin for one in examples}
    job = LearningJob(options, list(others.values()), mended)
    replacement = Replacement(mended, examples, job.unlabelled, options) if mended else None
    if uses_known_values(options):
        learned = job.from_known_values(examples, replacement)
    else:
        learned = job.from_labels(examples)
    if options.ask:
        learned = _ask(learned, job, names, options)
    wrapper = replacement.finished(learned.wrapper) if replacement else learned.wrapper
    if proof and proof.link and not wrapper.has_next_page and (proven or proof.failure):
        wrapper = wrapper.with_link(proof.link)
    unseen = job.left_out()
    already_listed = set(misfits(learned.fit))
    paragraphs = [
        fit_lines(learned.fit, unseen),
        proof_lines(proof),
        left_out_lines(unseen),
        [f"warning: {warning}" for warning in learned.warnings if warning not in already_listed],
        *(replacement.paragraphs(wrapper) if replacement else [loss_lines(old, wrapper) if old else []]),
        doubt_lines(learned, names, can_ask=not options.ask),
        _advice(learned, others) if unlabelled and not options.ask else [],
        url_lines(wrapper, [example.page.url for example in job.examples])
        + next_page_lines(wrapper, job.examples),
    ]
    if options.save_labels:
        _save_labels(job, options)
        paragraphs.append([f"Wrote the labels to {options.save_labels}."])
    report("\n\n".join("\n".join(lines) for lines in paragraphs if lines) + "\n")
    if job.answers and not options.save_labels:
        report_verbatim("\n".join(_answer_lines(job.answers, names, options)) + "\n")
    wrapper = with_markdown(wrapper, in_markdown)
    options.facts |= {
        "fields": wrapper.fields,
        "url_patterns": wrapper.url_patterns,
        "fit": score_facts(learned.fit),
        "warnings": learned.warnings,
        "questions": [
            {"message": one.message, "field": one.field, "record": one.record, "values": one.values}
            for one in learned.questions
        ],
        "next_page": proof_facts(proof),
    }
    if replacement and (guesses := replacement.guesses(wrapper)):
        _save_beside(wrapper, options.output, guesses)
        return 1
    save(wrapper.save, options.output)
    report(f"Wrote {options.output}. To use it in a project's spiders, add to settings.py:\n")
    report(settings_lines(options.output))
    return 0


def _save_labels(job: LearningJob, options: argparse.Namespace) -> None:
    save_examples(Path(options.save_labels), merged(job.examples), has_answers=bool(job.answers))


def _save_beside(wrapper: Wrapper, output: str, guesses: list[str]) -> None:
    proposal = f"{output}.new"  # A crawl would apply a second .json file in its folder of wrappers.
    check_output(proposal, [])
    save(wrapper.save, proposal)
    report(
        f"No known value confirms the new place of {', '.join(guesses)}, so {output} is left as it was. "
        f"Wrote {proposal}. If the values above are right, put it in place of {output}."
    )


def _check_usage(options: argparse.Namespace) -> None:
    if bool(options.source) == bool(options.feed):
        raise UsageError("give a label file, or a page and FIELD=VALUE pairs, or --feed; only one of these")
    if options.url_field and not options.feed:
        raise UsageError("--url-field goes with --feed")
    if len(options.source) > 1 and (options.pages or options.refetch):
        raise UsageError("--pages and --refetch go with a label file or --feed")
    if options.max_pages < 1:
        raise UsageError("--max-pages must be 1 or more")
    if options.ask and options.method != "tree":
        raise UsageError('--ask goes with the method "tree"')
    check_outputs(
        {"-o": options.output, "--save-labels": options.save_labels}, [options.feed or options.source[0]]
    )


def _ask(
    learned: Learned, job: LearningJob, names: Mapping[str, str], options: argparse.Namespace
) -> Learned:
    def learn_with(answer: Example) -> Learned:
        result = job.with_answer(answer)
        if options.save_labels:  # At once, so that Ctrl-C loses no answer.
            _save_labels(job, options)
        return result

    learned = interview(learned, names, learn_with)
    more = "" if options.unlabelled else " --unlabelled adds pages to ask about."
    nothing = "Nothing else" if job.answers else "Nothing"
    report("" if learned.questions else f"{nothing} is in doubt.{more}\n")
    return learned


def _answer_lines(answers: list[Example], names: Mapping[str, str], options: argparse.Namespace) -> list[str]:
    """The answers as entries of a label file, whose pages are named from its own folder."""
    is_label_file = len(options.source) == 1
    folder = os.path.dirname(options.source[0]) if is_label_file else ""
    lines = [
        "Your answers are in the wrapper, but in no label file, so learning again would forget them.",
        "--save-labels FILE.jsonl keeps them. Or add these lines to your labels, if those are JSON Lines:",
    ]
    for answer in answers:
        name = names[answer.page.source]
        if not is_url(name) and not os.path.exists(os.path.join(folder, name)):
            name = os.path.relpath(name, folder or os.curdir)
        lines.append(json.dumps(LabelEntry.of_example(answer, name).to_json(), ensure_ascii=False))
    return lines


def _advice(learned: Learned, others: dict[str, Page]) -> list[str]:
    labelled = {example.page.source for example in learned.examples}
    names = {page.source: name for name, page in others.items() if page.source not in labelled}
    if not names:
        return ["--unlabelled names no page that is readable and not yet labelled."]
    for question in learned.questions:
        if name := names.get(learned.read[question.page][0].source):
            return [f"Most worth labelling next: {name}"]
    return [f"None of the unlabelled pages ({len(names)}) looks doubtful."]
