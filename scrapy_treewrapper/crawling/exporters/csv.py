"""CSV in which our values have every column, lists that can be split again, and no formulas."""

from __future__ import annotations

import re
import shutil
from collections.abc import Container, Mapping
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import IO, Any

from itemadapter import ItemAdapter
from scrapy.crawler import Crawler
from scrapy.exporters import BaseItemExporter, CsvItemExporter

from ...errors import did_you_mean
from ..items.fields import value_of
from ..notices import logger
from ..settings.options import text
from .base import Exporter
from .csv_table import CsvTable, path_of
from .csv_text import Dialect
from .inner_rows import InnerRows, value_at
from .provenance import FORMULA, Provenance
from .values import Encoder, plain

_NUMBER = re.compile(r"[+-][$€£]?[\d.,]*\d(?:[eE][+-]?\d+)?%?")
_NEEDS_QUOTES = re.compile(r'[|"\r\n]|^$')
_JSON = Encoder(ensure_ascii=False)


class CsvExporter(Exporter, CsvItemExporter):
    """Takes the options of Scrapy's CsvItemExporter, and `rows`: a list whose entries each get a row.

    Scrapy's exporter writes the rows until the crawl has a value of ours. A `Table` carries on from there.
    """

    def __init__(
        self, file: IO[bytes], *, rows: str | None = None, expects_ours: bool = False, **options: Any
    ) -> None:
        chosen = options.get("fields_to_export") or ()
        #: The title of each field that the user chose.
        self._chosen = dict(chosen) if isinstance(chosen, Mapping) else {name: name for name in chosen}
        self._chosen_roots = {name.partition(".")[0] for name in self._chosen} | self._chosen.keys()
        self._inner = InnerRows(rows) if rows else None
        #: The fields whose inner fields were asked for as columns.
        self._opened = {path.partition(".")[0] for path in self._chosen if "." in path}
        self._opened |= {rows, rows.partition(".")[0]} if rows else set()
        self._separator: str | None = options.get("join_multivalued")
        self._errors: str = options.get("errors") or "backslashreplace"
        self._destination = self._file = file
        self._waiting_room: TemporaryDirectory[str] | None = None
        may_grow = not chosen and options.get("include_headers_line", True)
        if may_grow and (expects_ours or rows) and not path_of(file):
            # A header can be completed only in a file that can be read back, which a pipe cannot.
            self._waiting_room = TemporaryDirectory()
            self._file = Path(self._waiting_room.name, "feed.csv").open("wb")  # noqa: SIM115
        super().__init__(self._file, **options)
        if self._separator is None and not Dialect(self._kwargs).can_hold("|"):
            self._separator = ","
        self._table: CsvTable | None = None
        self._columns: dict[str, int] = {}
        self._has_rows = False

    @classmethod
    def from_crawler(cls, crawler: Crawler, file: IO[bytes], **options: Any) -> BaseItemExporter:
        if rows := text(crawler.settings, "TREEWRAPPER_CSV_ROWS"):
            options.setdefault("rows", rows)
        expects_ours = Provenance.of(crawler).has_values or bool(crawler.settings.get("TREEWRAPPER_WRAPPERS"))
        return super().from_crawler(crawler, file, expects_ours=expects_ours, **options)

    def export_item(self, item: Any) -> None:
        if self._table is None and (self._inner or self._provenance.has_values):
            self._table = self._take_over()
        if self._table is None:
            self._has_rows = True
            super().export_item(item)
        else:
            self._add_rows(self._table, ItemAdapter(item))

    def finish_exporting(self) -> None:
        super().finish_exporting()
        if self._table:
            self._table.finish()
        if self._waiting_room:
            self._file.close()
            with self._waiting_room, open(self._file.name, "rb") as waiting:
                shutil.copyfileobj(waiting, self._destination)
        if self._inner and self._inner.other_names:
            logger.warning(
                'No item has the field "%s", so each has one row in the CSV feed. %s',
                self._inner.path,
                did_you_mean(self._inner.path, self._inner.other_names),
            )

    def _take_over(self) -> CsvTable:
        self.stream.reconfigure(errors=self._errors)  # This also flushes Scrapy's rows to the file.
        table = CsvTable(self._file, self.stream, self.include_headers_line, self._kwargs)
        if self._has_rows and self.include_headers_line and not path_of(self._file):
            table.continue_header(list(self._chosen.values() or self.fields_to_export or ()))
        return table

    def _add_rows(self, table: CsvTable, item: ItemAdapter) -> None:
        record: dict[str, Any] = dict.fromkeys(map(str, item.field_names()))
        own = {name for name in record if not self._is_ours(name, value_of(item.item, name))}
        for key, value in item.items():
            name, field = str(key), item.get_field_meta(key)
            if self._chosen and name not in self._chosen_roots:
                continue
            if name in own:
                cell = self.serialize_field(field, key, value)
                record[name] = cell.decode(self.stream.encoding) if isinstance(cell, bytes) else cell
            else:
                record[name] = plain(field["serializer"](value) if "serializer" in field else value)
        for row in self._inner.rows_of(record) if self._inner else [record]:
            if self._chosen:
                self._write(table, {name: value_at(row, name) for name in self._chosen}, own)
            else:
                self._write(table, self._inner.spread(row) if self._inner else row, own)

    def _is_ours(self, name: str, value: Any) -> bool:
        return name in self._opened or self._provenance.is_ours(name, value)

    def _write(self, table: CsvTable, row: dict[str, Any], own: Container[str]) -> None:
        if new := [name for name in row if name not in self._columns]:
            titles = [self._chosen.get(name) or (name if name in own else _guarded(name)) for name in new]
            self._columns.update(zip(new, table.columns_for(titles), strict=True))
        cells: list[Any] = [""] * len(table.titles)
        for name, value in row.items():
            cells[self._columns[name]] = value if name in own else self._cell(value)
        if cells:
            table.write(cells)

    def _cell(self, value: Any) -> Any:
        if value is None or isinstance(value, int | float):
            return value
        if isinstance(value, list):
            return _guarded(joined(value, self._separator))
        return _guarded(_as_text(value))


def joined(values: list[Any], separator: str | None = None) -> str:
    entries = list(map(_as_text, values))
    return "|".join(map(_quoted, entries)) if separator is None else separator.join(entries)


def _as_text(value: Any) -> str:
    if isinstance(value, dict) and value.keys() == {"word", "relevance"}:
        return f"{value['word']}:{value['relevance']}"
    if isinstance(value, dict | list):
        return _JSON.encode(value)
    return "" if value is None else str(value)


def _quoted(entry: str) -> str:
    return '"' + entry.replace('"', '""') + '"' if _NEEDS_QUOTES.search(entry) else entry


def _guarded(cell: str) -> str:
    cell = cell.replace("\x00", "\ufffd")
    return f"'{cell}" if FORMULA.match(cell) and not _NUMBER.fullmatch(cell) else cell
