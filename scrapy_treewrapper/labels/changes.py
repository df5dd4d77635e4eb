"""Sorts known values into those that today's pages still show and those that have changed.

A changed value is usually just gone. But an old price may live on as "was $5", or in another record, so the
values that remain are also put to a vote.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field
from itertools import compress

from ..documents.page import Page
from ..errors import LabelError
from ..examples.example import Example, Label, LabelledRecord, labels_in
from ..examples.left_out import Learner
from ..induction.labelled import occurs_on
from ..sampling import spread
from .entry import revised, with_records
from .vote import Vote

_PAGES_TO_TRY_A_FIELD = 10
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
    if doubted := doubted & set(_fields(result.examples)):
        _drop_outvoted(result, doubted, learn)
    return _with_losses(result, fields)


def learnable_part(examples: Sequence[Example], learn: Learner) -> Survivors:
    """For values that are all on their pages, and still contradict each other."""
    result = Survivors(list(examples))
    fields = _fields(examples)
    _drop_outvoted(result, fields, learn)
    if not result.changes or not _can_learn(result.examples, learn):
        result.examples = _without_unlearnable_fields(result.examples, learn)
    return _with_losses(result, fields)


def _with_losses(result: Survivors, fields: list[str]) -> Survivors:
    left = _fields(result.examples)
    result.lost_fields = [name for name in fields if name not in left]
    result.changes = [change for change in result.changes if change.field in left]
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
    vote = Vote(result.examples, learn)
    records = [dict(enumerate(map(dict, example.records))) for example in result.examples]
    for name in (name for name in _fields(result.examples) if name in doubted):
        holders = [record for kept in records for record in kept.values() if name in record]
        gaps = sum(change.field == name for change in result.changes)
        if gaps > len(holders) and not vote.has_majority(name):  # The few that were found are chance.
            for record in holders:
                del record[name]
        for (page, number), miss in vote.outvoted(name).items():
            result.changes.append(Change(miss.place, name, miss.wanted))
            del records[page][number][name]
    pairs = zip(result.examples, records, strict=True)
    result.examples = [_keeping(example, kept) for example, kept in pairs if any(kept.values())]


def _without_unlearnable_fields(examples: list[Example], learn: Learner) -> list[Example]:
    """Add the fields one by one, longest values first: short ones are the likeliest to be there by chance."""
    sizes: Counter[str] = Counter()
    for record in (record for example in examples for record in example.records):
        sizes.update({name: min(len(str(value)), 40) for name, value in record.items()})
    kept: list[str] = []
    for name, _ in sizes.most_common():
        if _can_learn(spread(_with_fields(examples, [*kept, name]), _PAGES_TO_TRY_A_FIELD), learn):
            kept.append(name)
    return _with_fields(examples, kept) or examples  # With none, the learner's own error says most.


def _with_fields(examples: list[Example], names: list[str]) -> list[Example]:
    cut = ([{n: v for n, v in record.items() if n in names} for record in e.records] for e in examples)
    return [
        _keeping(e, dict(enumerate(records)))
        for e, records in zip(examples, cut, strict=True)
        if any(records)
    ]


def _keeping(example: Example, kept: dict[int, LabelledRecord]) -> Example:
    """A page that may have changed is no longer known to be complete."""
    return with_records(example, kept, complete=False)


def _can_learn(examples: Sequence[Example], learn: Learner) -> bool:
    try:
        learn([revised(example, next_page=None) for example in examples])
    except LabelError:
        return False
    return True


def _fields(examples: Sequence[Example]) -> list[str]:
    records = (record for example in examples for record in example.records)
    return list(dict.fromkeys(name for record in records for name, v in record.items() if labels_in(v)))
