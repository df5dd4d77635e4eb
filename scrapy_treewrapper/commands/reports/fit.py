"""What `learn` tells the user about a new wrapper."""

from __future__ import annotations

import json
import os
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from scrapy.utils.conf import closest_scrapy_cfg

from ...documents.page import Page
from ...examples.example import Example, Label, dotted_labels
from ...examples.left_out import LeftOut
from ...examples.not_found import not_found_error
from ...examples.scoring import Score, Tally
from ...induction import Learned
from ...induction.reviewing.doubts import Question
from ...labels.changes import shown_on
from ...storage.files import PathLike
from ...wrappers.base import Wrapper
from .scores import aligned, figure, listed, miss_lines
from .terminal import counted

_DOUBTS_SHOWN = 5
_MORE_MISSING = 7
_PAGES_SEARCHED = 20
_RECORDS_SEARCHED = 200


def fit_lines(fit: Score, unseen: LeftOut) -> list[str]:
    """A table of the fields, and the labels that the wrapper does not reproduce."""
    rows = [["field", "reproduced", "left out", "also found"]]
    for name, tally in fit.fields.items():
        left_out = unseen.score.fields.get(name, Tally())
        rows.append([name, _share(tally), _share(left_out), _also_found(fit, name)])
    if not unseen.score.pages:
        rows = [[*row[:2], row[3]] for row in rows]
    records = fit.records
    lines = [
        f"Learned from {counted(records.labelled, 'record')} on {counted(fit.pages, 'page')}. "
        f"The wrapper finds {counted(records.right + records.wrong + records.unlabelled, 'record')} there.",
        "",
        *_indented(aligned(rows)),
    ]
    if fit.misses:
        lines += [
            "",
            "warning: the wrapper disagrees with these labels:",
            *_indented(miss_lines(fit.misses, 10)),
        ]
    return lines


def left_out_lines(unseen: LeftOut) -> list[str]:
    score = unseen.score
    lines = []
    if score.pages:
        lines.append(
            f"On {counted(score.pages, 'page')} left out of the learning in turn, F1 is "
            f"{figure(score.values.f1)} for values and {figure(score.records.f1)} for whole records."
        )
        lines += _indented(miss_lines(score.misses, 5))
    if score.misses:
        lines.append("The pages differ in ways that matter, so label another one.")
    if unseen.unlearnable:
        lines.append(
            f"Not tested, as the other pages alone give no wrapper: {'; '.join(unseen.unlearnable[:3])}."
        )
    return lines or ["Label a second page to see how the wrapper does on a page that it did not learn from."]


def url_lines(wrapper: Wrapper, urls: Sequence[str]) -> list[str]:
    if not wrapper.url_patterns:
        return ["In a crawl it applies to every URL. To narrow that, give the pages' URLs or --url-pattern."]
    lines = [
        "In a crawl it applies to these URLs (--url-pattern changes them):",
        *_indented(wrapper.url_patterns),
    ]
    if any(pattern.partition("/")[2] == "*" for pattern in wrapper.url_patterns):
        lines.append("That is the whole site. Narrow it if your spiders also visit pages of other kinds.")
    if outside := [url for url in urls if url and not wrapper.applies_to(url)]:
        lines.append(f"warning: that leaves out the labelled page {outside[0]}")
    return lines


def next_page_lines(wrapper: Wrapper, examples: Sequence[Example]) -> list[str]:
    """A crawl would otherwise end after one page, with nothing to say why."""
    if wrapper.has_next_page or all(len(example.records) < 2 for example in examples):
        return []
    return ["It knows no next-page link. If the list goes on, add --next-page with its text or its address."]


def doubt_lines(learned: Learned, names: Mapping[str, str], can_ask: bool) -> list[str]:
    """The open questions. `names` has each page's name, by its source."""
    if not learned.questions:
        return []
    lines = ["Still in doubt:"]
    for question in learned.questions[:_DOUBTS_SHOWN]:
        lines += [f"  {place_of(question, learned, names)}", f"    {question.message}"]
    if more := learned.questions[_DOUBTS_SHOWN:]:
        lines.append(f"  ... and {len(more)} more.")
    return [
        *lines,
        "Label these records, or add --ask to answer here." if can_ask else "Label these records.",
    ]


def place_of(question: Question, learned: Learned, names: Mapping[str, str]) -> str:
    """The page's name, with the record's number there if the wrapper takes it."""
    page, matches = learned.read[question.page]
    numbers = [n for n, match in enumerate(matches, 1) if set(match.elements) & set(question.elements)]
    return names[page.source] + (f", record {numbers[0]}" if numbers else "")


def loss_lines(old: Wrapper, new: Wrapper) -> list[str]:
    """What the replaced wrapper could do and the new one cannot."""
    lines = [
        f'warning: the wrapper that this replaces had a field "{name}", and this one does not.'
        for name in old.fields
        if name not in new.fields
    ]
    if old.has_next_page and not new.has_next_page:
        lines.append("warning: the wrapper that this replaces knew the next-page link. Give --next-page.")
    return lines


def other_missing_lines(examples: Sequence[Example], first_error: str) -> list[str]:
    """The learner stops at the first label that is not on its page. Naming more saves a run for each."""
    labels = list(_labels(examples))
    counts = Counter(label.field for label in labels)
    absent = Counter(label.field for label in labels if not label.is_shown)
    is_sheet = any(example.is_from_spreadsheet for example in examples) and absent.total() < len(labels)
    notes = [name for name in absent if is_sheet and 2 * absent[name] > counts[name]]
    missing = (
        f"error: {not_found_error(label.page, label.label, label.place)}"
        for label in labels
        if not label.is_shown and label.field not in notes and label.place not in first_error
    )
    return [
        *islice(missing, _MORE_MISSING),
        *(
            f"error: the pages lack {absent[name]} of the {counted(counts[name], 'value')} in the column "
            f'"{name}". If it holds notes, delete it or name it "{name}:=note".'
            for name in notes
        ),
    ]


class _Searched(NamedTuple):
    page: Page
    field: str
    label: Label
    place: str
    is_shown: bool


def _labels(examples: Sequence[Example]) -> Iterator[_Searched]:
    for example in examples[:_PAGES_SEARCHED]:
        labels = [
            (name, label, f'{example.origin_of(number)}, field "{name}"')
            for number, record in enumerate(example.records[:_RECORDS_SEARCHED])
            for name, label in dotted_labels(record)
            if not isinstance(label, bool)
        ]
        shown = shown_on(example.page, (label for _, label, _ in labels))
        yield from (_Searched(example.page, *labelled, labelled[1] in shown) for labelled in labels)


def settings_lines(wrapper_path: PathLike) -> str:
    """The lines to paste into settings.py. Inside a project, the path starts at its scrapy.cfg."""
    path, project = Path(wrapper_path), closest_scrapy_cfg()
    if project and (full := Path(os.path.realpath(path))).is_relative_to(Path(project).parent):
        path = full.relative_to(Path(project).parent)
    return (
        'ADDONS = {"scrapy_treewrapper.Addon": 500}\n'
        f"TREEWRAPPER_WRAPPERS = [{json.dumps(path.as_posix(), ensure_ascii=False)}]"
    )


def _share(tally: Tally) -> str:
    wrong = f", {tally.wrong} wrong" if tally.wrong else ""
    return f"{tally.right} of {tally.labelled}{wrong}" if tally.is_judged else "-"


def _also_found(fit: Score, name: str) -> str:
    more = fit.tally(name).unlabelled
    return f"{more} more: {listed(fit.also_found[name][:2], length=28)}" if more else "nothing"


def _indented(lines: Sequence[str]) -> list[str]:
    return [f"  {line}" for line in lines]
