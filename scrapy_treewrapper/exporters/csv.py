"""CSV that keeps every column, whose lists can be split again, and whose text is never a formula."""

from __future__ import annotations

import re
from collections.abc import Mapping
from typing import IO, Any

from itemadapter import ItemAdapter
from scrapy.crawler import Crawler
from scrapy.exporters import BaseItemExporter

from ..notices import logger
from ..settings import suggestion, text
from .csv_table import Table
from .failures import Supervised
from .inner_rows import InnerRows, value_at
from .values import Encoder, plain

# Apostrophes count too, so that taking one off again is never ambiguous.
_FORMULA = re.compile(r"'*(?:[\t\r]|\s*[=+\-@＝＋－＠])")
_NUMBER = re.compile(r"[+-][$€£]?[\d.,]*\d(?:[eE][+-]?\d+)?%?")
_NEEDS_QUOTES = re.compile(r'[|"\r\n]|^$')
_JSON = Encoder(ensure_ascii=False)


class CsvExporter(Supervised, BaseItemExporter):
    """Takes the options of Scrapy's CsvItemExporter, and `rows`: a list whose entries each get a row."""

    def __init__(
        self,
        file: IO[bytes],
        include_headers_line: bool = True,
        join_multivalued: str | None = None,
        errors: str | None = None,
        rows: str | None = None,
        **options: Any,
    ) -> None:
        super().__init__(dont_fail=True, **options)
        chosen = self.fields_to_export or ()
        #: The title of each field that the user chose.
        self._chosen = dict(chosen) if isinstance(chosen, Mapping) else {name: name for name in chosen}
        self._chosen_roots = {name.partition(".")[0] for name in self._chosen} | self._chosen.keys()
        self._table = Table(
            file,
            has_header=include_headers_line,
            may_grow=not chosen,
            encoding=self.encoding or "utf-8",
            errors=errors or "backslashreplace",
            options=self._kwargs,
        )
        self._separator = join_multivalued
        if join_multivalued is None and not self._table.dialect.can_hold("|"):
            self._separator = ","
        self._inner = InnerRows(rows) if rows else None
        self._columns: dict[str, int] = {}

    @classmethod
    def from_crawler(cls, crawler: Crawler, file: IO[bytes], **options: Any) -> BaseItemExporter:
        if rows := text(crawler.settings, "TREEWRAPPER_CSV_ROWS"):
            options.setdefault("rows", rows)
        return super().from_crawler(crawler, file, **options)

    def export_item(self, item: Any) -> None:
        adapter = ItemAdapter(item)
        record: dict[str, Any] = dict.fromkeys(map(str, adapter.field_names()))
        for name, value in adapter.items():
            if not self._chosen or str(name) in self._chosen_roots:
                record[str(name)] = plain(self.serialize_field(adapter.get_field_meta(name), name, value))
        for row in self._inner.rows_of(record) if self._inner else [record]:
            if self._chosen:
                self._write({name: value_at(row, name) for name in self._chosen})
            else:
                self._write(self._inner.spread(row) if self._inner else row)

    def finish_exporting(self) -> None:
        self._table.finish()
        if self._inner and self._inner.other_names:
            logger.warning(
                'No item has the field "%s", so each has one row in the CSV feed. %s',
                self._inner.path,
                suggestion(self._inner.path, self._inner.other_names),
            )

    def _write(self, row: dict[str, Any]) -> None:
        if new := [name for name in row if name not in self._columns]:
            titles = [_guarded(str(self._chosen.get(name, name))) for name in new]
            self._columns.update(zip(new, self._table.columns_for(titles), strict=True))
        cells: list[Any] = [""] * len(self._table.titles)
        for name, value in row.items():
            cells[self._columns[name]] = self._cell(value)
        if cells:
            self._table.write(cells)

    def _cell(self, value: Any) -> Any:
        if value is None or isinstance(value, int | float):
            return value
        if isinstance(value, list):
            entries = [_as_text(entry) for entry in value]
            joined = (
                "|".join(map(_quoted, entries)) if self._separator is None else self._separator.join(entries)
            )
            return _guarded(joined)
        return _guarded(_as_text(value))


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
    return f"'{cell}" if _FORMULA.match(cell) and not _NUMBER.fullmatch(cell) else cell
