"""Reads a spreadsheet's cells, which are all text, as dates, booleans and numbers.

A column has one type on all of its pages. Unless its heading asks for one, it stays text when the pages
spell its cells just so.
"""

from __future__ import annotations

import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from functools import cache, partial
from typing import NamedTuple, TypeAlias

from ..documents.page import Page, attributes_of
from ..errors import LabelError
from ..examples.example import Label, LabelledRecord, LabelledValue, changed, dotted_labels, labels_in
from ..examples.page_texts import PageTexts
from ..values.numbers import to_number
from .cell_dates import DateColumn, looks_like_date

#: From a cell and its page, every value that it may mean: none, one, or several if it is ambiguous.
CellReader: TypeAlias = Callable[[str, PageTexts], Sequence[Label]]

_PAGES_TO_DECIDE = 30
# As spreadsheets write them in English, German, French, Spanish, Portuguese, Italian, Dutch and Russian.
_TRUE = {"true", "wahr", "vrai", "verdadero", "verdadeiro", "vero", "waar", "истина"}
_FALSE = {"false", "falsch", "faux", "falso", "onwaar", "ложь"}
YES = _TRUE | {"yes", "y", "x", "1"}
NO = _FALSE | {"no", "n", "0"}
# With room for a sign, a currency or a unit on each side.
_NUMBER = re.compile(r"\D{0,4}\d{1,30}([.,]\d{1,30}){0,9}\D{0,4}")
_SCIENTIFIC = re.compile(r"-?\d([.,]\d{1,20})?E[+-]?\d\d?", re.IGNORECASE)
_FIXES = {
    "date": "Write it year first, as in 2024-03-04, in a column that is formatted as text.",
    "number": "Write it without a thousands separator, as in 1299, or with a fourth decimal, as in 1.2990.",
    "boolean": "Write TRUE or FALSE.",
}


class PageRecords(NamedTuple):
    """The records of one page, and a way to read that page."""

    records: list[LabelledRecord]
    read_page: Callable[[], Page]


class CellTypes:
    """`asked` has the type that each heading asks for."""

    def __init__(self, asked: dict[str, str], pages: Sequence[PageRecords]) -> None:
        self._asked, self._pages = asked, pages
        self._readers: dict[str, tuple[str, CellReader]] | None = None

    def typed(self, records: list[LabelledRecord], origins: list[str], page: Page) -> list[LabelledRecord]:
        """The `records` of one of the pages, with their cells read."""
        texts = PageTexts(page)
        if self._readers is None:  # Not before now, since the pages may have had to be downloaded.
            self._readers = self._decided(records, texts)
        readers = self._readers

        def read(origin: str, name: str, value: LabelledValue) -> LabelledValue:
            if name not in readers:
                return value
            labels = [
                self._value(str(cell), name, origin, *readers[name], texts) for cell in labels_in(value)
            ]
            return labels if isinstance(value, list) else labels[0]

        return [changed(one, partial(read, origin)) for one, origin in zip(records, origins, strict=True)]

    def _value(
        self, cell: str, name: str, origin: str, kind: str, read: CellReader, page: PageTexts
    ) -> Label:
        values = read(cell, page)
        if len(values) == 1:
            return values[0]
        problem = f"could be {values[0]} or {values[1]}" if values else f"is not a {kind}"
        fix = _FIXES[kind] if values or kind != "number" else "Write digits, as in 1299.5."
        raise LabelError(f'{origin}, column "{name}": "{cell}" {problem}. {fix}')

    def _decided(self, at_hand: list[LabelledRecord], texts: PageTexts) -> dict[str, tuple[str, CellReader]]:
        columns: dict[str, dict[int, list[str]]] = defaultdict(lambda: defaultdict(list))
        for number, (records, _) in enumerate(self._pages):
            for name, cell in (pair for record in records for pair in dotted_labels(record)):
                columns[name][number].append(str(cell))

        @cache
        def texts_of(number: int) -> PageTexts | None:
            if self._pages[number].records is at_hand:
                return texts
            with suppress(LabelError):  # It is reported when that page's own turn comes.
                return PageTexts(self._pages[number].read_page())
            return None

        readers: dict[str, tuple[str, CellReader]] = {}
        for name, column in columns.items():
            asked, cells = self._asked.get(name), {cell for some in column.values() for cell in some}
            first = list(column)[:_PAGES_TO_DECIDE]
            placed = ((cell, page) for n in first if (page := texts_of(n)) for cell in column[n])
            if asked == "number":
                readers[name] = asked, partial(_numbers, _decimal_marks(cells))
            elif asked == "boolean" or (not asked and _are_words(cells) and are_booleans(list(placed))):
                readers[name] = "boolean", _booleans
            elif asked == "date" or (not asked and all(looks_like_date(cell, texts) for cell in cells)):
                dates = DateColumn(list(placed))
                if asked or dates.is_meant:
                    readers[name] = "date", dates.read
        return readers


def _are_words(cells: Iterable[str]) -> bool:
    return all(cell.casefold() in _TRUE or cell.casefold() in _FALSE for cell in cells)


def are_booleans(column: Sequence[tuple[str, PageTexts]]) -> bool:
    """Whether cells say TRUE and FALSE, and are not copies of words that their pages have as values."""
    if not _are_words(cell for cell, _ in column):
        return False
    by_page: dict[PageTexts, set[str]] = defaultdict(set)
    for cell, page in column:
        by_page[page].add(cell)
    has_both = len({cell.casefold() for cell, _ in column}) > 1
    sources = [_sources(cell, page, has_both) for page, cells in by_page.items() for cell in cells]
    return not (sources and set.intersection(*sources))


def _sources(cell: str, page: PageTexts, any_case: bool) -> set[str]:
    """The attributes that have the word as their value, and "" if the page's text has.

    Most pages have "true" in some attribute, so a lone TRUE must be spelled as it is there to be a copy.
    """
    word = re.compile(rf"(^|[:=]\s*){re.escape(cell)}\W*$", re.IGNORECASE)
    sources = {"" for text in page.runs if word.search(text)}
    for element in (element for root in page.page.roots() for element in root.iter("*")):
        for name, value in attributes_of(element):
            is_same = value == cell or (any_case and value.casefold() == cell.casefold())
            if is_same and not name.startswith("aria-"):
                sources.add(name)
    return sources


def _booleans(cell: str, _: PageTexts) -> list[Label]:
    return [value for value, words in ((True, YES), (False, NO)) if cell.casefold() in words]


def _decimal_marks(cells: Iterable[str]) -> str:
    """The marks that the column may use for decimals: "4,5" and "1.000.000" both rule out the point."""
    marks = {".", ","}
    for cell in (cell for cell in cells if not _SCIENTIFIC.fullmatch(cell)):
        if decimals := re.search(r"([.,])(\d{1,2}|\d{4,})\D*$|[.,]\d+([.,])\d{3}\D*$", cell):
            mark = decimals[1] or decimals[3]
            marks &= {mark} if cell.count(mark) == 1 else {".", ","} - {mark}
    return "".join(sorted(marks)) or ",."


def _numbers(marks: str, cell: str, _: PageTexts) -> list[Label]:
    cell = re.sub(r"(?<=\d)[\s'’](?=\d{3}(?!\d))", "", unicodedata.normalize("NFKC", cell))
    if _SCIENTIFIC.fullmatch(cell):
        exact = float(cell.replace(",", "."))
        return [int(exact) if exact.is_integer() else exact]
    numbers = (to_number(cell, mark) for mark in marks if _NUMBER.fullmatch(cell))
    return list(dict.fromkeys(number for number in numbers if number is not None))
