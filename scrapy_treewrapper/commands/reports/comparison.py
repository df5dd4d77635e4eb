"""A wrapper beside its mended self: each field's old and new rule, and what each of them reads."""

from __future__ import annotations

import argparse
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice, zip_longest
from shlex import quote
from textwrap import wrap
from typing import NamedTuple

from scrapy.exceptions import UsageError

from ...documents.page import Page
from ...errors import TreeWrapperError, did_you_mean
from ...examples.example import LabelledRecord, dotted_labels
from ...labels.old_fields import value_fields, working_fields
from ...wrappers import Wrapper
from ...wrappers.in_words import describe_layout, describe_next_link, describe_rules
from ...wrappers.tree import TreeWrapper
from .tables import cell, table_lines, terminal_width
from .terminal import counted

KEPT, MOVED, LOST, UNCHECKED = "kept", "moved", "lost", "unchecked"
HEADS = ("before the change", "old rule, now", "new rule, now")
MAX_VALUES = 20
_ROWS_IN_TERMINAL = 3
_BY_DELIMITERS = "the delimiters of an LR-Wrapper"


@dataclass(frozen=True)
class FieldComparison:
    name: str
    outcome: str
    #: How much the new rule finds.
    amount: str
    old_rule: str
    new_rule: str
    #: Under `HEADS`. A row is not one record, since the pages may show other records by now.
    values: Sequence[tuple[str, ...]] = ()

    def rules(self) -> list[tuple[str, str]]:
        if self.outcome in (KEPT, UNCHECKED):
            return [("rule:", self.new_rule)]
        return [("old:", self.old_rule), ("new:", self.new_rule)]


class Comparison:
    """`known` are records from before the change."""

    def __init__(
        self, old: Wrapper, new: Wrapper, pages: Sequence[Page], known: Sequence[LabelledRecord] = ()
    ) -> None:
        self._old, self._new, self._pages, self._known = old, new, pages, known
        self._old_records, self._new_records = ([r for p in pages for r in w.extract(p)] for w in (old, new))

    def changes(self) -> list[FieldComparison]:
        return [self._records(), *map(self.field, value_fields(self._old)), *self.next_link()]

    def field(self, name: str) -> FieldComparison:
        old, new = _rule(self._old, name), _rule(self._new, name)
        outcome = LOST if name not in working_fields(self._new) else KEPT if old == new else MOVED
        filled = sum(bool(cell(record, name)) for record in self._new_records)
        profile = self._old.setting.profile
        seen = profile.fields.get(name) if profile else None
        samples = (seen.samples or seen.outlines) if seen else ()
        columns = (
            _values(self._known, name) or samples,
            _values(self._old_records, name),
            _values(self._new_records, name),
        )
        amount = f"in {filled} of {counted(len(self._new_records), 'record')}"
        return FieldComparison(name, outcome, amount, old, new, _rows(columns))

    def _records(self) -> FieldComparison:
        old, new = _layout(self._old), _layout(self._new)
        amount = f"{len(self._new_records)} on {counted(len(self._pages), 'page')}"
        was = f", where the old wrapper finds {len(self._old_records)}"
        return FieldComparison("(records)", KEPT if old == new else MOVED, amount + was, old, new)

    def next_link(self) -> list[FieldComparison]:
        links = self._old.setting.next_link, self._new.setting.next_link
        if links[0] is None:
            return []
        old, new = (describe_next_link(one).partition(": ")[2] if one else "no rule" for one in links)
        before, after = (
            [str(way.call) for way in map(one.onward, self._pages) if way] for one in (self._old, self._new)
        )
        outcome = LOST if links[1] is None else UNCHECKED if not after else KEPT if old == new else MOVED
        amount = f"on {len(after)} of {counted(len(self._pages), 'page')}"
        return [FieldComparison("(next page)", outcome, amount, old, new, _rows(((), before, after)))]


def _layout(wrapper: Wrapper) -> str:
    if not isinstance(wrapper, TreeWrapper):
        return _BY_DELIMITERS
    return describe_layout(wrapper.group.layout).splitlines()[0]


def _rule(wrapper: Wrapper, name: str) -> str:
    fields = value_fields(wrapper)
    if name not in fields:
        return "no rule"
    return "; ".join(describe_rules(field).split("\n    ")) if (field := fields[name]) else _BY_DELIMITERS


def _values(records: Sequence[LabelledRecord], name: str) -> list[str]:
    return list(islice(filter(None, (cell(record, name) for record in records)), MAX_VALUES))


def _rows(columns: Sequence[Sequence[str]]) -> list[tuple[str, ...]]:
    marked = [columns[0], *(column or ["(nothing)"] for column in columns[1:])]
    return list(zip_longest(*marked, fillvalue=""))[:MAX_VALUES]


def change_lines(change: FieldComparison) -> list[str]:
    lines = [f"{change.name}: {change.outcome}" + (f", {change.amount}" if change.outcome != LOST else "")]
    for caption, rule in change.rules():
        first = f"  {caption} "
        lines += wrap(rule, terminal_width() - 1, initial_indent=first, subsequent_indent=" " * len(first))
    return lines + (table_lines(HEADS, change.values[:_ROWS_IN_TERMINAL], "    ") if change.values else [])


def add_loss_argument(parser: argparse._ActionsContainer) -> None:
    parser.add_argument(
        "--may-lose",
        metavar="FIELD",
        action="append",
        default=[],
        help="write the wrapper even if this field cannot be found again, and leave it empty; repeatable",
    )


def check_loss_argument(old: Wrapper, allowed: Collection[str]) -> None:
    fields = list(value_fields(old))
    for name in allowed:
        if not any(is_among(field, [name]) for field in fields):
            raise UsageError(f'--may-lose: the wrapper has no field "{name}". {did_you_mean(name, fields)}')


def lost_fields(
    wanted: Sequence[str], new: Wrapper, allowed: Collection[str], output: str | None
) -> list[str]:
    """Those of the `wanted` fields that `new` cannot give. It is an error unless they are `allowed`."""
    lost = [name for name in wanted if name not in working_fields(new)]
    if refused := [name for name in lost if not is_among(name, allowed)]:
        names = ", ".join(f'"{name}"' for name in refused)
        flags = " ".join(f"--may-lose {quote(name)}" for name in refused)
        raise TreeWrapperError(
            f"No sure place was found for {names}{f', so {output} is not written' if output else ''}. "
            f"Give more pages or label one afresh, or go on without: {flags}"
        )
    return lost


def is_among(field: str, names: Collection[str]) -> bool:
    """Naming a field of inner records names all that is in it."""
    return any(f"{field}.".startswith(f"{name}.") for name in names)


class ComparedRecord(NamedTuple):
    """One record of the new pages, as each wrapper reads it."""

    page: str
    #: The same record from before the change, if one is known.
    known: LabelledRecord | None
    old: LabelledRecord
    new: LabelledRecord


def sample_of(
    old: Wrapper, new: Wrapper, pages: Mapping[str, Page], known: Sequence[LabelledRecord]
) -> ComparedRecord | None:
    """One that is known from before, if any is."""

    def shared(one: LabelledRecord, other: LabelledRecord) -> int:
        return len(set(dotted_labels(one)) & set(dotted_labels(other)))

    def likest(record: LabelledRecord, others: Sequence[LabelledRecord]) -> LabelledRecord | None:
        best = max(others, key=lambda other: shared(record, other), default=None)
        return best if best and 2 * shared(record, best) >= len(set(dotted_labels(best))) > 0 else None

    read = [(name, one) for name, page in islice(pages.items(), 5) for one in new.extract(page)[:20]]
    if not read:
        return None
    name, record = next((pair for pair in read if likest(pair[1], known)), read[0])
    return ComparedRecord(name, likest(record, known), likest(record, old.extract(pages[name])) or {}, record)
