"""Excel workbooks. Text stays text, and what is past Excel's limits goes on in another cell or sheet."""

from __future__ import annotations

import re
import shutil
from collections.abc import Iterator
from datetime import date, datetime
from itertools import zip_longest
from tempfile import TemporaryFile
from typing import IO, Any

from .csv import joined
from .flat_tables import FlatTable, distinct
from .typed import Record, TypedColumn, TypedExporter

MAX_ROWS, MAX_COLUMNS = 1_048_576, 16_384
MAX_CELL = 32_767
_LONGEST_NAME = 31
_FIRST_YEAR = 1901


class XlsxExporter(TypedExporter):
    def __init__(self, file: IO[bytes], **options: Any) -> None:
        super().__init__(file, **options)
        self.refuse_to_append()

    def write(self, columns: dict[str, TypedColumn], records: Iterator[Record]) -> None:
        from xlsxwriter import Workbook  # Slow to import.
        from xlsxwriter.exceptions import FileCreateError

        # A zip file is written by seeking back, which neither a pipe nor a feed that is appended to allows.
        with TemporaryFile() as draft:
            book = _Book(Workbook(draft, {"constant_memory": True, "use_zip64": True}))
            top = FlatTable.of("records", columns)
            for table in top.with_inner():
                book.open_sheet(table)
            for record in records:
                for table, values in top.rows_of(record):
                    book.add(table, values)
            try:
                book.workbook.close()
            except FileCreateError as error:
                raise OSError(str(error)) from None
            draft.seek(0)
            shutil.copyfileobj(draft, self.file)


class _Book:
    def __init__(self, workbook: Any) -> None:
        self.workbook = workbook
        self._bold = workbook.add_format({"bold": True})
        spellings = {date: "yyyy-mm-dd", datetime: "yyyy-mm-dd hh:mm:ss"}
        self._formats = {kind: workbook.add_format({"num_format": one}) for kind, one in spellings.items()}
        #: For each table: its latest sheet, and that sheet's next row.
        self._places: dict[str, tuple[Any, int]] = {}

    def open_sheet(self, table: FlatTable) -> None:
        if len(table.columns) > MAX_COLUMNS:
            raise OSError(f"the items have more fields than Excel's {MAX_COLUMNS:,} columns")
        names = [
            *(sheet.name for sheet in self.workbook.worksheets()),
            re.sub(r"[][:*?/\\']", "_", table.name) or "_",
        ]
        sheet = self.workbook.add_worksheet(distinct(names, _LONGEST_NAME)[-1])
        sheet.freeze_panes(1, 0)
        sheet.set_column(0, max(len(table.columns) - 1, 0), 20)
        for number, title in enumerate(table.columns):
            sheet.write_string(0, number, title, self._bold)
        self._places[table.name] = sheet, 1

    def add(self, table: FlatTable, values: list[Any]) -> None:
        """The rest of a long text stands in the cells under it, in rows that hold nothing else."""
        cells = [_pieces(joined(value) if isinstance(value, list) else value) for value in values]
        for line in zip_longest(*cells):
            if self._places[table.name][1] >= MAX_ROWS:
                self.open_sheet(table)
            sheet, row = self._places[table.name]
            self._places[table.name] = sheet, row + 1
            for number, cell in enumerate(line):
                self._write(sheet, row, number, cell)

    def _write(self, sheet: Any, row: int, column: int, cell: Any) -> None:
        if isinstance(cell, date):
            if cell.year >= _FIRST_YEAR:
                sheet.write_datetime(row, column, cell, self._formats[type(cell)])
            else:
                sheet.write_string(row, column, cell.isoformat())
        elif isinstance(cell, str) and cell.startswith("<r>"):  # XlsxWriter would take it for its own markup.
            sheet.write_rich_string(row, column, "<", "r", cell[2:])
        elif isinstance(cell, str) and cell:
            sheet.write_string(row, column, cell)
        elif isinstance(cell, int | float):
            sheet.write(row, column, cell)


def _pieces(cell: Any) -> list[Any]:
    if not isinstance(cell, str) or 2 * len(cell) <= MAX_CELL:
        return [cell]
    size = MAX_CELL // 2 if max(cell) > "\uffff" else MAX_CELL  # Excel counts such a character twice.
    return [cell[start : start + size] for start in range(0, len(cell), size)]
