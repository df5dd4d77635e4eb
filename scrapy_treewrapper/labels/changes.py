"""Sorts known values into those that today's pages still show and those that have changed.

A changed value is usually just gone. But an old price may live on as "was $5", or in another record, so the
values that remain are also put to a vote.
"""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass, field
from itertools import compress

from ..documents.page import Page
from ..errors import LabelError
from ..examples.example import (
    Example,
    Label,
    LabelledRecord,
    LabelledValue,
    changed,
    dotted_labels,
    labelled_fields,
    labels_in,
    labels_of,
)
from ..examples.left_out import Learner
from ..examples.scoring import Score, score
from ..induction.labelled import occurs_on
from ..judgement.sampling import spread
from .entry import revised, with_records
from .vote import LabelVote, RecordIndex

_PAGES_TO_TRY_A_FIELD = 10
_TELLING_LENGTH = 8
_LEAST_FIT_OF_A_BOOLEAN = 0.95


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
    fields = labelled_fields(examples)
    _drop_absent(examples, result)
    doubted = set(fields) if pages_are_newer else {change.field for change in result.changes}
    if doubted := doubted & set(labelled_fields(result.examples)):
        _drop_outvoted(result, doubted, learn)
    return _with_losses(result, fields)


def learnable_part(examples: Sequence[Example], learn: Learner) -> Survivors:
    """For values that are all on their pages, and still contradict each other."""
    result = Survivors(list(examples))
    fields = labelled_fields(examples)
    _drop_outvoted(result, fields, learn)
    if not result.changes or not _fit(result.examples, learn):
        result.examples = _without_unlearnable_fields(result.examples, learn)
    return _with_losses(result, fields)


def are_there_by_chance(result: Survivors, fields: Collection[str]) -> bool:
    """Whether too little is left of the `fields` to tell records apart: new ones have the same tags."""
    lost, left = (
        set(names) & set(fields) for names in (result.lost_fields, labelled_fields(result.examples))
    )
    records = [record for example in result.examples for record in example.records]
    texts = Counter(value for record in records for value in record.values() if isinstance(value, str))
    has_own = any(count == 1 and len(text) >= _TELLING_LENGTH for text, count in texts.items())
    return not has_own and len(lost) >= max(len(left), 1)


def _with_losses(result: Survivors, fields: list[str]) -> Survivors:
    left = labelled_fields(result.examples)
    result.lost_fields = [name for name in fields if name not in left]
    result.changes = [change for change in result.changes if change.field in left]
    return result


def shown_on(page: Page, labels: Iterable[Label]) -> set[Label]:
    """The labels that the page has. Booleans are not looked for: a missing mark may show one."""
    distinct = list({label for label in labels if not isinstance(label, bool)})
    return set(compress(distinct, occurs_on(page, distinct)))


def _drop_absent(examples: Sequence[Example], result: Survivors) -> None:
    shown = [_shown_parts(example) for example in examples]
    findable = {name for page in shown for record in page for name, _ in dotted_labels(record)}
    counts = Counter(repr(v) for example in examples for r in example.records for v in _flat(r).values())
    for example, page in zip(examples, shown, strict=True):
        kept: dict[int, LabelledRecord] = {}
        gone = []
        for number, (record, part) in enumerate(zip(example.records, page, strict=True)):
            place, found = example.origin_of(number), _flat(part)
            known = {name: labels for name, labels in _flat(record).items() if name in findable}
            if not _is_still_there(known, found, counts):
                gone.append(place)
                continue
            kept[number] = part
            for name, labels in known.items():
                if old := list((Counter(labels) - Counter(found.get(name, ()))).elements()):
                    result.changes.append(Change(place, name, old))
        if kept:
            result.gone_records += gone
            result.examples.append(_keeping(example, kept))
        elif example.records:
            result.gone_pages.append(example.origin)


def _shown_parts(example: Example) -> list[LabelledRecord]:
    """Each record with only the fields whose every value is on the page."""
    shown = shown_on(example.page, (label for _, label in labels_of([example])))

    def if_shown(_: str, value: LabelledValue) -> LabelledValue:
        return value if all(isinstance(one, bool) or one in shown for one in labels_in(value)) else None

    return [changed(record, if_shown) for record in example.records]


def _is_still_there(known: dict[str, list[Label]], found: Collection[str], counts: Counter[str]) -> bool:
    """A short or common value may be another's. It takes one of the record's own, or most of its values."""
    spelled = {name: labels for name, labels in known.items() if not isinstance(labels[0], bool)}
    shown = [labels for name, labels in spelled.items() if name in found]
    telling = (
        counts[repr(labels)] == 1 and len("".join(map(str, labels))) >= _TELLING_LENGTH for labels in shown
    )
    return any(telling) or 2 * len(shown) > len(spelled)


def _drop_outvoted(result: Survivors, doubted: Collection[str], learn: Learner) -> None:
    vote = LabelVote(result.examples, learn)
    dropped: dict[RecordIndex, set[str]] = defaultdict(set)
    for name in (name for name in labelled_fields(result.examples) if name in doubted):
        holders = vote.labelled(name)
        gaps = sum(change.field == name for change in result.changes)
        if gaps > len(holders) and not vote.has_majority(name):  # The few that were found are chance.
            for place in holders:
                dropped[place].add(name)
        for place, miss in vote.outvoted(name).items():
            result.changes.append(Change(miss.place, name, miss.wanted))
            dropped[place].add(name)
    result.examples = _without(result.examples, dropped.__getitem__)


def _without_unlearnable_fields(examples: list[Example], learn: Learner) -> list[Example]:
    """Add the fields one by one, longest values first: short ones are the likeliest to be there by chance."""
    sizes: Counter[str] = Counter()
    for record in (record for example in examples for record in example.records):
        for name, labels in _flat(record).items():
            sizes[name] += 0 if isinstance(labels[0], bool) else min(len(", ".join(map(str, labels))), 40)
    kept: list[str] = []
    for name, _ in sizes.most_common():
        if _fit(spread(_with_fields(examples, [*kept, name]), _PAGES_TO_TRY_A_FIELD), learn):
            kept.append(name)
    return _with_fields(examples, kept) or examples  # With none, the learner's own error says most.


def without_unreadable_booleans(examples: list[Example], learn: Learner) -> Survivors:
    """A spider's booleans are often its own, such as `is_new`. Only learning tells if a page shows them."""
    fields = labelled_fields(examples)
    seen = {(name, label) for name, label in labels_of(examples) if isinstance(label, bool)}
    others = [name for name in fields if not {(name, True), (name, False)} & seen]
    kept = list(others)
    for name in (name for name in fields if {(name, True), (name, False)} <= seen):
        fit = _fit(spread(_with_fields(examples, [*others, name]), _PAGES_TO_TRY_A_FIELD), learn)
        if fit and fit.tally(name).f1 >= _LEAST_FIT_OF_A_BOOLEAN:
            kept.append(name)
    return _with_losses(Survivors(_with_fields(examples, kept) or examples), fields)


def _with_fields(examples: list[Example], names: list[str]) -> list[Example]:
    others = set(labelled_fields(examples)) - set(names)
    return _without(examples, lambda _: others)


def _without(examples: list[Example], dropped: Callable[[RecordIndex], Collection[str]]) -> list[Example]:
    """Without the fields that are `dropped` from each record, and without the pages that this empties."""

    def rest(record: LabelledRecord, names: Collection[str]) -> LabelledRecord:
        return changed(record, lambda name, value: None if name in names else value)

    cut = (
        _keeping(example, {n: rest(record, dropped((page, n))) for n, record in enumerate(example.records)})
        for page, example in enumerate(examples)
    )
    return [example for example in cut if example.records]


def _keeping(example: Example, kept: dict[int, LabelledRecord]) -> Example:
    """A page that may have changed is no longer known to be complete."""
    return with_records(example, kept, complete=False)


def _fit(examples: Sequence[Example], learn: Learner) -> Score | None:
    """How well a wrapper fits `examples`; None if there is no wrapper for them."""
    examples = [revised(example, next_page=None) for example in examples]
    try:
        return score(learn(examples), examples)
    except LabelError:
        return None


def _flat(record: LabelledRecord) -> dict[str, list[Label]]:
    flat: dict[str, list[Label]] = defaultdict(list)
    for name, label in dotted_labels(record):
        flat[name].append(label)
    return dict(flat)
