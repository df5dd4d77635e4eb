"""What a crawl can note on an item about how far to trust it."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TypeAlias, TypedDict

from ...wrappers import Problem

Mark: TypeAlias = dict[str, str | None]


class _LaterMarks(TypedDict, total=False):
    """A job that an earlier release paused lacks these."""

    #: The record's dates that were counted from now.
    relative_dates: list[str]


class RecordMarks(_LaterMarks):
    """Built-in types only, since they travel with their record."""

    problems: list[Mark]
    #: A repaired wrapper read the record, or a part of it.
    repaired: bool


def as_mark(problem: Problem) -> Mark:
    return {"kind": problem.kind, "field": problem.field, "message": problem.message}


def combined(parts: Sequence[RecordMarks]) -> RecordMarks:
    """Those of an item that is made of several records. They are copies, for a pipeline to change."""
    return {
        "problems": [dict(mark) for part in parts for mark in part["problems"]],
        "repaired": any(part["repaired"] for part in parts),
        "relative_dates": [date for part in parts for date in part.get("relative_dates", ())],
    }
