"""What diagnosis reports, and what the cross-check tells it."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass
from heapq import nlargest
from typing import Any, NamedTuple

from ..documents.page import Element

FIELD_MISSING = "field_missing"
VALUE_DISPUTED = "value_disputed"
VALUE_MISSED = "value_missed"
VALUE_UNUSUAL = "value_unusual"
RECORD_MISSED = "record_missed"
RECORD_DOUBTFUL = "record_doubtful"


@dataclass(frozen=True)
class Problem:
    """Something that looks broken. `kind` is for programs; `message`, also its `str`, is for people."""

    kind: str
    message: str
    field: str | None = None
    #: The indexes, in what `extract` gives, of the records that it casts doubt on.
    records: tuple[int, ...] = ()

    def __str__(self) -> str:
        return self.message


class Dispute(NamedTuple):
    """One place where the wrapper may have erred."""

    kind: str
    #: Dotted. For a dispute about a record, the field that holds it, which is empty at the top.
    field: str
    #: The index of the page's record that it is in; None for a record that the wrapper misses.
    number: int | None
    #: How likely it is that the wrapper errs here.
    chance: float
    #: The record at that place, at the level of the dispute, and its elements.
    record: dict[str, Any]
    elements: Sequence[Element]
    #: The wrapper's value and then those of rivals, the likeliest first, each with its element.
    values: tuple[Any, ...] = ()
    sources: tuple[Element | None, ...] = ()


def chance_of_any(disputes: Sequence[Dispute]) -> float:
    """That the page has an error. Doubts about one field have one cause, and many small ones mostly do."""
    by_field: dict[str, float] = {}
    for dispute in disputes:
        by_field[dispute.field] = max(dispute.chance, by_field.get(dispute.field, 0.0))
    return 1 - math.prod(1 - chance for chance in nlargest(3, by_field.values()))


def worth_telling(disputes: Sequence[Dispute], threshold: float) -> list[Dispute]:
    """Those that reach the threshold. If only all of them together do, the likeliest."""
    told = [dispute for dispute in disputes if dispute.chance >= threshold]
    if told or chance_of_any(disputes) < threshold:
        return told
    return [max(disputes, key=lambda dispute: dispute.chance)]


def shown(value: object) -> str:
    """A value or a record, short enough for a sentence."""
    if isinstance(value, dict):
        return shown(next((inner for inner in value.values() if inner not in (None, [])), None))
    text = "nothing" if value in (None, []) else repr(value)
    return text if len(text) <= 70 else text[:66] + "..." + text[-1]


def records_named(numbers: Sequence[int]) -> str:
    listed = ", ".join(str(number + 1) for number in numbers[:5]) + (", ..." if numbers[5:] else "")
    return f"records {listed}" if numbers[1:] else f"record {listed}"


def problem_of(disputes: Sequence[Dispute]) -> Problem:
    """One problem for the disputes of one kind about one field."""
    first = disputes[0]
    numbers = tuple(dict.fromkeys(one.number for one in disputes if one.number is not None))
    where = records_named(numbers)
    ours, theirs = map(shown, (*first.values, None, None)[:2])
    subject = f'Field "{first.field}" in {where}'
    message = {
        FIELD_MISSING: f"{subject} is missing, and no rule finds a value for it.",
        VALUE_DISPUTED: f"{subject} gives {ours}, but another rule that fitted the labels gives {theirs}.",
        VALUE_MISSED: f"{subject} is empty, but the page seems to have {theirs} for it.",
        VALUE_UNUSUAL: f"{subject} gives {ours}, which is unlike its values in training.",
        RECORD_MISSED: f"{subject if first.field else 'The wrapper'} may be missing {len(disputes)} "
        f"record{'s' if len(disputes) > 1 else ''}, such as the one with {shown(first.record)}.",
        RECORD_DOUBTFUL: f"{subject if first.field else where.capitalize()} may not belong to the list: "
        f"the one with {shown(first.record)} is unlike the records in training.",
    }[first.kind]
    return Problem(first.kind, message, first.field or None, numbers)
