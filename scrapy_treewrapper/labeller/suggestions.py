"""Tables that are found with no labels, and the guesses that stand for one once the user takes it."""

from __future__ import annotations

import threading
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice

from ..errors import TreeWrapperError
from ..health.intruders import intruder_marks
from ..induction.discovery.suggestion import suggested
from ..paging.pager import Onward
from ..wrappers.tree import TreeWrapper
from .examples import fields_of
from .grouping import in_page_order
from .marks import INSIDE, RECORDS, FieldChoices, Group, Marks, Pick, TableEdits, holders_of, own_name
from .rows import ShownRow
from .sheet import Sheet

#: Suggestions are made from the first few pages.
PAGES = 3
MAX_TABLES = 5
MAX_COLUMNS = 40
#: The most useful columns come first, and only those start ticked.
TICKED = 8
#: Every column is shown to the learner this often, if the pages have it that often.
EXAMPLES = 3


@dataclass(frozen=True)
class SuggestedTable:
    wrapper: TreeWrapper
    #: The pages that it was made from, by their indexes.
    sheets: Mapping[int, Sheet]

    @cached_property
    def fields(self) -> dict[str, FieldChoices]:
        records = (record for sheet in self.sheets.values() for record in self.wrapper.extract(sheet.page))
        return dict(list(fields_of(records).items())[:MAX_COLUMNS])

    def rows(self, sheet: Sheet) -> list[ShownRow]:
        return [ShownRow.of(match, sheet) for match in self.wrapper.matches(sheet.page)]


class Suggestions:
    """The main table is shown without waiting for the others."""

    def __init__(self, sheets: Mapping[int, Sheet]) -> None:
        wrappers = suggested(sheet.page for sheet in sheets.values())
        self._unfound = (table for one in wrappers if (table := SuggestedTable(one, sheets)).fields)
        self._finding = threading.Lock()
        self.found: list[SuggestedTable] = []

    def first(self, count: int = MAX_TABLES) -> list[SuggestedTable]:
        """Those that are found, which are at least so many if there are that many."""
        if len(self.found) < count:
            with self._finding, suppress(TreeWrapperError):  # The user can still click.
                self.found = [*self.found, *islice(self._unfound, max(count - len(self.found), 0))]
        return self.found


def table_for(suggestions: Sequence[SuggestedTable], draft: TableEdits) -> TickedTable | None:
    return TickedTable(suggestions[draft.number % len(suggestions)], draft) if suggestions else None


@dataclass(frozen=True)
class TickedTable:
    """A suggestion, as the user has ticked and renamed it."""

    suggestion: SuggestedTable
    draft: TableEdits

    def name_of(self, column: str) -> str:
        return INSIDE.join(self.draft.names.get(one, own_name(one)) for one in (*holders_of(column), column))

    @cached_property
    def kept(self) -> dict[str, str]:
        """The name that each ticked column has now."""
        columns = self.suggestion.fields
        first = [column for column in columns if not holders_of(column)][:TICKED]
        ticked = {
            column
            for column, field in columns.items()
            if field.kind != RECORDS and self.draft.ticks.get(column, column.partition(INSIDE)[0] in first)
        }
        ticked = ticked.union(*map(holders_of, ticked))
        return {column: self.name_of(column) for column in columns if column in ticked}

    @property
    def fields(self) -> dict[str, FieldChoices]:
        return {name: replace(self.suggestion.fields[one], column=one) for one, name in self.kept.items()}

    def rows(self, sheet: Sheet) -> list[ShownRow]:
        kept = self.kept
        return [
            replace(row, picks=tuple(replace(p, field=kept[p.field]) for p in row.picks if p.field in kept))
            for row in self.suggestion.rows(sheet)
        ]

    def as_labels(self, marks: Marks, shown: int) -> Marks:
        """`marks` with a few of the table's records as guesses, from the page `shown` if they are there."""
        sheets = sorted(self.suggestion.sheets.items(), key=lambda item: item[0] != shown)
        rows = {index: [row for row in self.rows(sheet) if row.picks] for index, sheet in sheets}
        # An advert is left to the learner, which then asks about it.
        plain = {index: [row for row in rows[index] if not _is_marked(row, sheet)] for index, sheet in sheets}
        rows = plain if 2 * sum(map(len, plain.values())) > sum(map(len, rows.values())) else rows
        groups: dict[int, list[Group]] = {}
        for index, position in sorted(_telling_rows(rows)):
            groups.setdefault(index, []).append(self._example(rows[index][position], rows[index]))
        for index, examples in groups.items():
            marks = marks.with_page(index, groups=tuple(examples), settled=True)
        first, sheet = next((index, sheet) for index, sheet in sheets if index in groups)
        next_page = marks.pages[first].next_page or _label_for(self.suggestion.wrapper.onward(sheet.page))
        marks = marks.with_page(first, next_page=next_page)
        return replace(marks, fields=self.fields, suggested=self.suggestion.wrapper)

    def _example(self, row: ShownRow, on_its_page: Sequence[ShownRow]) -> Group:
        """A gap is labelled too, or the learner could fill it. One in all of a page stays a doubt."""
        empty = _filled(on_its_page) - _filled([row])
        picks = [*row.picks, *(Pick(name, None, is_copied=True) for name in sorted(empty))]
        return in_page_order(replace(pick, is_guessed=True) for pick in picks)


def _is_marked(row: ShownRow, sheet: Sheet) -> bool:
    return any(intruder_marks(sheet.elements[node]) for node in row.nodes)


def _label_for(onward: Onward | None) -> str | None:
    """A button is named by its words, and anything else by its address."""
    if onward is None or onward.links or not onward.wording or onward.wording.isdecimal():
        return onward.address if onward else None
    return onward.wording


def _filled(rows: Sequence[ShownRow]) -> set[str]:
    return {pick.field.partition(INSIDE)[0] for row in rows for pick in row.picks}


def _telling_rows(rows: Mapping[int, Sequence[ShownRow]]) -> Iterator[tuple[int, int]]:
    """The first rows, and any later one with a field, a gap, a list, a yes or a no that those lack."""
    names = {pick.field for found in rows.values() for row in found for pick in row.picks}
    seen: Counter[tuple[str, object]] = Counter()
    for index, found in rows.items():
        for position, row in enumerate(found):
            shown = {(pick.field, pick.value if isinstance(pick.value, bool) else "") for pick in row.picks}
            counts = Counter(pick.field for pick in row.picks)
            shown |= {(name, "several") for name, count in counts.items() if count > 1}
            gaps = {(name, None) for name in names.difference(pick.field for pick in row.picks)}
            if any(seen[one] < EXAMPLES for one in shown) or not all(map(seen.__getitem__, gaps)):
                seen.update([*shown, *gaps])
                yield index, position
