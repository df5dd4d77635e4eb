"""Sorts known values into those that today's pages still show and those that have changed.

A changed value is usually just gone. But an old price may live on as "was $5", or in another record, so the
values that remain also vote: wrappers learned from a few of them show which ones are out of line.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field
from itertools import compress

from ..errors import LabelError
from ..induction.example import Example, Label, LabelledRecord, labels_in
from ..induction.labelled import occurs_on
from ..induction.left_out import Learner, spread
from ..induction.scoring import Score, score
from ..page import Page
from .entry import revised

_TRIALS = 6
_RECORDS_IN_A_TRIAL = 3
_TELLING_LENGTH = 8


@dataclass(frozen=True)
class Change:
    place: str
    field: str
    old: list[Label]


@dataclass
class Survivors:
    examples: list[Example] = field(default_factory=list)
    changes: list[Change] = field(default_factory=list)
    #: The origins of records that their page no longer shows, and of pages that show none of theirs.
    gone_records: list[str] = field(default_factory=list)
    gone_pages: list[str] = field(default_factory=list)
    #: Fields with nothing left to learn from.
    lost_fields: list[str] = field(default_factory=list)


def survivors(examples: Sequence[Example], learn: Learner, pages_are_newer: bool) -> Survivors:
    """What can still be learned from. Unless `pages_are_newer`, a field with no gaps is taken on trust."""
    result = Survivors()
    fields = _fields(examples)
    _drop_absent(examples, result)
    doubted = set(fields) if pages_are_newer else {change.field for change in result.changes}
    if doubted or not _can_learn(result.examples, learn):
        _drop_outvoted(result, doubted or set(fields), learn)
    result.lost_fields = [name for name in fields if name not in _fields(result.examples)]
    result.changes = [change for change in result.changes if change.field not in result.lost_fields]
    return result


def shown_on(page: Page, labels: Iterable[Label]) -> set[Label]:
    distinct = list(set(labels))
    return set(compress(distinct, occurs_on(page, distinct)))


def _drop_absent(examples: Sequence[Example], result: Survivors) -> None:
    shown = [_shown_fields(example) for example in examples]
    findable = {name for page in shown for record in page for name in record}
    counts = Counter(repr(v) for example in examples for record in example.records for v in record.values())
    for example, page in zip(examples, shown, strict=True):
        kept: dict[int, LabelledRecord] = {}
        gone = []
        for number, (record, found) in enumerate(zip(example.records, page, strict=True)):
            known = {name: value for name, value in record.items() if name in findable and labels_in(value)}
            if not _is_still_there(known, found, counts):
                gone.append(example._origin_of(number))
                continue
            kept[number] = {name: value for name, value in known.items() if name in found}
            place = example._origin_of(number)
            result.changes += [Change(place, n, labels_in(v)) for n, v in known.items() if n not in found]
        if kept:
            result.gone_records += gone
            result.examples.append(_keeping(example, kept))
        elif example.records:
            result.gone_pages.append(example.origin)


def _shown_fields(example: Example) -> list[set[str]]:
    """For each record, the fields whose every value is on the page."""
    labels = (label for record in example.records for value in record.values() for label in labels_in(value))
    shown = shown_on(example.page, labels)
    return [
        {name for name, value in record.items() if labels_in(value) and shown.issuperset(labels_in(value))}
        for record in example.records
    ]


def _is_still_there(known: LabelledRecord, found: set[str], counts: Counter[str]) -> bool:
    """A short or common value may be another's. It takes one of the record's own, or most of its values."""
    telling = (
        counts[repr(known[name])] == 1 and len("".join(map(str, labels_in(known[name])))) >= _TELLING_LENGTH
        for name in found
    )
    return any(telling) or 2 * len(found) > len(known)


def _drop_outvoted(result: Survivors, doubted: Collection[str], learn: Learner) -> None:
    scores = []
    for trial in _trials(result.examples):
        try:
            wrapper = learn([trial])
        except LabelError:
            continue
        scores.append([score(wrapper, [example]) for example in result.examples])
    records = [dict(enumerate(map(dict, example.records))) for example in result.examples]
    for name in (name for name in _fields(result.examples) if name in doubted and scores):
        best = max(scores, key=lambda pages: _right(pages, name))
        right, labelled = _right(best, name), sum(page.tally(name).labelled for page in best)
        has_majority = right > 1 and 2 * right > labelled
        # Where few values were found and no rule explains them, they were on the page by chance.
        is_chance = not has_majority and sum(change.field == name for change in result.changes) > labelled
        for kept, page in zip(records, best, strict=True):
            for miss in page.misses if has_majority else ():
                if miss.field == name and miss.record is not None and miss.found:
                    result.changes.append(Change(miss.place, name, miss.wanted))
                    del kept[miss.record][name]
            for record in kept.values() if is_chance else ():
                record.pop(name, None)
    pairs = zip(result.examples, records, strict=True)
    result.examples = [_keeping(example, kept) for example, kept in pairs if any(kept.values())]


def _trials(examples: Sequence[Example]) -> list[Example]:
    """Small parts of the labels, so that some part is likely to have each field right."""
    parts = []
    for example in examples:
        numbers = range(len(example.records))
        groups = max(1, len(numbers) // _RECORDS_IN_A_TRIAL)
        parts += [(example, numbers[start::groups][:_RECORDS_IN_A_TRIAL]) for start in range(groups)]
    return [
        revised(_keeping(example, {n: example.records[n] for n in numbers}), next_page=None)
        for example, numbers in spread(parts, _TRIALS)
    ]


def _keeping(example: Example, kept: dict[int, LabelledRecord]) -> Example:
    """A page that may have changed is no longer known to be complete."""
    numbers = [number for number, record in kept.items() if record]
    origins = [example._origin_of(number) for number in numbers]
    return revised(example, records=[kept[n] for n in numbers], record_origins=origins, complete=False)


def _can_learn(examples: Sequence[Example], learn: Learner) -> bool:
    try:
        learn([revised(example, next_page=None) for example in examples])
    except LabelError:
        return False
    return True


def _right(pages: list[Score], name: str) -> int:
    return sum(page.tally(name).right for page in pages)


def _fields(examples: Sequence[Example]) -> list[str]:
    records = (record for example in examples for record in example.records)
    return list(dict.fromkeys(name for record in records for name, v in record.items() if labels_in(v)))
