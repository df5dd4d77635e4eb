"""CSV as spreadsheets save it: any usual separator, a title above the header, empty rows."""

from __future__ import annotations

import csv
import io
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import islice

from ..errors import LabelError

_SEPARATORS = ",;\t|"
_ROWS_ABOVE_HEADER = 50


@dataclass
class SheetRow:
    line: int
    cells: list[str]


def read_table(
    text: str, name: str, is_header: Callable[[list[str]], bool]
) -> tuple[SheetRow, list[SheetRow]] | None:
    """The header and the rows below it, all of one length; None if no row near the top is a header."""
    found = [
        (header, separator)
        for separator in _SEPARATORS
        if (header := _find_header(text, name, separator, is_header))
    ]
    if not found:
        return None
    header, separator = max(found, key=lambda pair: (-pair[0].line, len(pair[0].cells)))
    rows = [
        _aligned(row, header, name, separator)
        for row in _rows(text, name, separator, header.line, strict=True)
        if row.cells != header.cells
    ]
    return header, rows


def _find_header(
    text: str, name: str, separator: str, is_header: Callable[[list[str]], bool]
) -> SheetRow | None:
    try:
        top = islice(_rows(text, name, separator), _ROWS_ABOVE_HEADER + 1)
        return next((row for row in top if is_header(row.cells)), None)
    except LabelError:
        return None


def _rows(text: str, name: str, separator: str, start: int = 1, strict: bool = False) -> Iterator[SheetRow]:
    """The rows from line `start` on that hold anything, without their trailing empty cells."""
    lines = islice(io.StringIO(text), start - 1, None)
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=strict)
    line = start
    try:
        for written in reader:
            cells = [cell.strip().strip("\ufeff") for cell in written]
            while cells and not cells[-1]:
                cells.pop()
            if cells:
                yield SheetRow(line, cells)
            line = start + reader.line_num
    except csv.Error as error:
        raise LabelError(
            f"{name}, line {line}: not valid CSV ({error}). A quote that opens a cell must close it, "
            "and a quote inside such a cell is written twice."
        ) from None


def _aligned(row: SheetRow, header: SheetRow, name: str, separator: str) -> SheetRow:
    for column, cell in enumerate(row.cells):
        if cell and not (column < len(header.cells) and header.cells[column]):
            raise LabelError(
                f"{name}, line {row.line}: column {column + 1} holds {cell[:40]!r}, but has no name on line "
                f"{header.line}. Name the column, or put quotes around a value that contains {separator!r}."
            )
    return SheetRow(row.line, row.cells + [""] * (len(header.cells) - len(row.cells)))
