"""A table as the grid that a browser draws, with the headings of its columns."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import groupby
from typing import cast

from lxml import etree

from .captions import caption_key
from .parser import Element
from .text import seen_text

MAX_COLSPAN = 1000  # As in browsers.
MAX_SLOTS = 2_000_000
MAX_HEADING_ROWS = 10

_CELLS = ("td", "th")
_SPANS = [etree.XPath(f"descendant::*/@{name}[. != '1']/..") for name in ("colspan", "rowspan")]
_MAY_BE_HIDDEN = etree.XPath(
    "(tr | */tr)/*/@*[name() = 'hidden' or (name() = 'style' and contains(., 'none'))]/.."
)
_COUNT = re.compile(r"\s*\+?0*([0-9]{1,9})").match


class Grid:
    def __init__(self, table: Element) -> None:
        self.has_spans = False
        #: Whether spans cover so many places that the last rows were left empty.
        self.is_past_limit = False
        #: For each row, the cell in each column. A row that no span touches is filled in on first use.
        self._rows: dict[Element, list[Element | None] | None] = dict.fromkeys(_parts(table, ("tr",)))
        head = table.find("thead")
        if head is not None and head.find("tr") is None:  # A browser puts a row around its cells.
            self._rows = {head: None} | self._rows
        self._columns: dict[Element, int] = {}
        spanning = [cell for spans in _SPANS for cell in cast("list[Element]", spans(table))]
        self._hidden = self._hidden_cells(table, has_spans=bool(spanning))
        if spanning:
            self._lay_out({next(cell.iterancestors("tr", "thead"), None) for cell in spanning})

    def _hidden_cells(self, table: Element, has_spans: bool) -> set[Element]:
        """They take no place. A column that is hidden in every row keeps its own, as it may hold data."""
        cells = {cell for cell in cast("list[Element]", _MAY_BE_HIDDEN(table)) if _takes_no_place(cell)}
        rows = [found for row in self._rows if len(found := _cells_of(row)) > 1] if cells else []
        widths = {len(row) for row in rows}
        is_evener = len({sum(cell not in cells for cell in row) for row in rows}) < len(widths)
        return (
            cells
            if is_evener or (has_spans and len(widths) == 1 and bool(table.xpath(".//@rowspan")))
            else set()
        )

    def _shown_cells(self, row: Element) -> list[Element]:
        return (
            [cell for cell in _cells_of(row) if cell not in self._hidden] if self._hidden else _cells_of(row)
        )

    def cell(self, row: Element, column: int) -> Element | None:
        """The cell that covers a column of a row. Columns count from 0."""
        slots = self._slots(row)
        return slots[column] if 0 <= column < len(slots) else None

    def cell_under(self, headings: Iterable[str], row: Element) -> Element | None:
        """The row's cell under the first of some `caption_key`s that names a column."""
        for heading in headings:
            if (column := self._names.get(heading)) is not None:
                break
        else:
            return None
        cell, last = None if row in self.heading_rows else self.cell(row, column), len(self.headings) - 1
        # A note or a subheading spans the table.
        is_note = self.has_spans and last and cell is self.cell(row, 0) is self.cell(row, last)
        return None if is_note else cell

    def cells(self, row: Element) -> list[Element]:
        """The cells that cover a row, also those that reach down from a row above."""
        return [cell for cell in dict.fromkeys(self._slots(row)) if cell is not None]

    def column_of(self, cell: Element) -> int:
        """The first column that a cell covers; -1 if it is not a cell of this table."""
        if cell not in self._columns and (row := next(cell.iterancestors("tr", "thead"), None)) is not None:
            for column, each in enumerate(self._slots(row)):
                if each is not None:
                    self._columns.setdefault(each, column)
        return self._columns.get(cell, -1)

    @cached_property
    def heading_rows(self) -> set[Element]:
        return set(self._heading_rows)

    @cached_property
    def headings(self) -> list[tuple[str, ...]]:
        """For each column, the texts of its headings from the top down."""
        rows = self._heading_rows
        texts = {cell: seen_text(cell) for row in rows for cell in self.cells(row)}
        stacks = (
            (texts[cell] for row in rows if (cell := self.cell(row, column)) is not None)
            for column in range(max((len(self._slots(row)) for row in rows), default=0))
        )
        return [tuple(dict.fromkeys(filter(caption_key, stack))) for stack in stacks]

    def column_named(self, heading: str) -> int | None:
        """The column under "Yes", or under "Share / Yes". None if there is none, or several unlike ones."""
        return self._names.get(caption_key(heading))

    def name_of(self, column: int) -> str:
        """The shortest name that `column_named` takes for this column; empty if there is none."""
        stack = self.headings[column] if 0 <= column < len(self.headings) else ()
        names = (" / ".join(stack[start:]) for start in reversed(range(len(stack))))
        return next((name for name in names if self.column_named(name) == column), "")

    @cached_property
    def _names(self) -> dict[str, int | None]:
        stacks = [tuple(map(caption_key, stack)) for stack in self.headings]
        whole: dict[str, int | None] = {}
        lower: dict[str, int | None] = {}
        upper: dict[str, int | None] = {}
        for column, stack in enumerate(stacks):
            if not stack or whole.setdefault(" / ".join(stack), column) != column:
                continue
            for start in range(1, len(stack)):
                name = " / ".join(stack[start:])
                lower[name] = None if name in lower else column
                upper.setdefault(stack[start - 1], column)
        return upper | lower | whole

    @cached_property
    def _heading_rows(self) -> list[Element]:
        first = [row for row, _ in zip(self._rows, range(MAX_HEADING_ROWS), strict=False) if self.cells(row)]
        if any(len(self.cells(row)) > 1 for row in first):
            first = [row for row in first if len(self.cells(row)) > 1]  # A lone cell is a title.
        if in_head := [row for row in first if "thead" in (row.tag, getattr(row.getparent(), "tag", ""))]:
            return in_head
        leading = next((list(rows) for is_th, rows in groupby(first, self._is_all_th) if is_th), [])
        return leading if leading[:1] == first[:1] else first[:1]

    def _is_all_th(self, row: Element) -> bool:
        """Empty cells aside, such as the corner of a table that also has headings for its rows."""
        cells = self.cells(row)
        others = [cell for cell in cells if cell.tag != "th"]
        if len(cells) - len(others) < min(2, len(cells)):
            return False
        return not any(len(cell) or seen_text(cell) for cell in others)

    def _slots(self, row: Element) -> list[Element | None]:
        slots = self._rows.get(row, [])
        if slots is None:
            slots = self._rows[row] = [*self._shown_cells(row)]
        return slots

    def _lay_out(self, rows_with_spans: set[Element | None]) -> None:
        budget = MAX_SLOTS
        for _, group in groupby(list(self._rows), _row_group):
            rows = list(group)
            lines: list[list[Element | None]] = [[] for _ in rows]
            for index, row in enumerate(rows):
                if budget >= 0 and (lines[index] or row in rows_with_spans):
                    budget = self._place(self._shown_cells(row), lines, index, budget)
                    self._rows[row] = lines[index]
                if budget < 0:
                    self._rows[row] = []
        self.is_past_limit = budget < 0

    def _place(self, cells: list[Element], lines: list[list[Element | None]], index: int, budget: int) -> int:
        """Put a row's cells into its line and those below. Gives the budget of places that is left."""
        line, column = lines[index], 0
        for cell in cells:
            while column < len(line) and line[column] is not None:
                column += 1
            width = min(_span(cell, "colspan") or 1, MAX_COLSPAN)
            covered = lines[index : index + (_span(cell, "rowspan") or len(lines))]
            self.has_spans = self.has_spans or width > 1 or len(covered) > 1
            for each in covered:
                gap = max(column - len(each), 0)
                if (budget := budget - gap - width + (each is line)) < 0:
                    return budget
                each += [None] * gap
                each[column : column + width] = [cell] * width
            column += width
        return budget


def _takes_no_place(cell: Element) -> bool:
    return "hidden" in cell.attrib or bool(re.search(r"display\s*:\s*none", cell.get("style", "")))


def _span(cell: Element, name: str) -> int:
    written = cell.get(name)
    return int(found[1]) if written and (found := _COUNT(written)) else 1


def _row_group(row: Element) -> Element | None:
    """A span ends with its thead, tbody or tfoot."""
    return next(row.iterancestors("thead", "tbody", "tfoot", "table"), None)


def _cells_of(row: Element) -> list[Element]:
    cells = list(row.iterchildren(*_CELLS))
    return cells if len(cells) == len(row) else list(_parts(row, _CELLS))


def _parts(parent: Element, tags: tuple[str, ...]) -> Iterator[Element]:
    """The outermost elements with these tags. The parser leaves forms and the like around them."""
    pending = list(reversed(parent))
    while pending:
        element = pending.pop()
        if element.tag in tags:
            yield element
        elif element.tag not in ("table", "template", "tr", *_CELLS):
            pending.extend(reversed(element))
