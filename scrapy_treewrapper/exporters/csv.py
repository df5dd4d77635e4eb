"""CSV that keeps every column, whose lists can be split again, and whose text is never a formula."""

from __future__ import annotations

import csv
import io
import os
import re
import shutil
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import IO, Any

from itemadapter import ItemAdapter
from scrapy.exporters import BaseItemExporter
from scrapy.utils.serialize import ScrapyJSONEncoder

from .values import plain

# Apostrophes count too, so that taking one off again is never ambiguous.
_FORMULA = re.compile(r"'*(?:[\t\r]|\s*[=+\-@＝＋－＠])")
_NUMBER = re.compile(r"[+-][$€£]?[\d.,]*\d(?:[eE][+-]?\d+)?%?")
_NEEDS_QUOTES = re.compile(r'[|"\r\n]|^$')
_JSON = ScrapyJSONEncoder(ensure_ascii=False)


class CsvExporter(BaseItemExporter):
    """Takes the options of Scrapy's CsvItemExporter.

    Rows are written as they come. A field that is new adds a column on the right, and the header is mended at
    the end. A destination that cannot be rewritten, such as a pipe, gets the whole table at the end.
    """

    def __init__(
        self,
        file: IO[bytes],
        include_headers_line: bool = True,
        join_multivalued: str | None = None,
        errors: str | None = None,
        **options: Any,
    ) -> None:
        super().__init__(dont_fail=True, **options)
        self._with_header = include_headers_line
        self._separator = join_multivalued
        self._text_options: dict[str, Any] = {
            "encoding": self.encoding or "utf-8",
            "errors": errors or "backslashreplace",
            "newline": "",
        }
        self._destination = file
        self._path = _path_of(file)
        chosen = self.fields_to_export or ()
        #: The header of each field's column.
        self._columns = dict(chosen) if isinstance(chosen, Mapping) else {name: name for name in chosen}
        self._may_grow = not chosen
        self._header_width = 0
        if self._path and os.path.getsize(self._path) and self._with_header:  # Rows are being appended.
            with self._rows_of(self._path) as rows:
                header = [_unguarded(cell.lstrip("\ufeff")) for cell in next(rows, [])]
            self._header_width = len(header)
            self._columns = self._columns or {name: name for name in header}
        must_wait = self._may_grow and self._with_header and not self._path
        self._file: IO[bytes] = tempfile.TemporaryFile() if must_wait else file  # noqa: SIM115
        self._stream = io.TextIOWrapper(self._file, write_through=True, **self._text_options)
        self._writer = csv.writer(self._stream, **self._kwargs)

    def export_item(self, item: Any) -> None:
        adapter = ItemAdapter(item)
        if self._may_grow:
            self._columns.update({str(name): str(name) for name in adapter.field_names()})
        if self._with_header and not self._header_width:
            self._header_width = len(self._columns)
            self._writer.writerow(map(_guarded, self._columns.values()))
        cells = {
            str(name): self._cell(self.serialize_field(adapter.get_field_meta(name), name, value))
            for name, value in adapter.items()
            if str(name) in self._columns
        }
        self._writer.writerow([cells.get(name, "") for name in self._columns])

    def finish_exporting(self) -> None:
        self._stream.detach()  # Scrapy closes the file itself.
        self._file.flush()
        if self._file is not self._destination:
            with self._file as table:
                self._copy_with_full_header(table)
        elif self._path and self._may_grow and 0 < self._header_width < len(self._columns):
            with tempfile.TemporaryFile() as table:
                with open(self._path, "rb") as written:
                    shutil.copyfileobj(written, table)
                self._destination.seek(0)
                self._destination.truncate()
                self._copy_with_full_header(table)

    def _copy_with_full_header(self, table: IO[bytes]) -> None:
        table.seek(0)
        stream = io.TextIOWrapper(self._destination, write_through=True, **self._text_options)
        writer = csv.writer(stream, **self._kwargs)
        with self._rows_of(os.dup(table.fileno())) as rows:
            if next(rows, None) is not None:
                writer.writerow(map(_guarded, self._columns.values()))
            writer.writerows(row + [""] * (len(self._columns) - len(row)) for row in rows)
        stream.detach()

    @contextmanager
    def _rows_of(self, file: str | int) -> Iterator[Iterator[list[str]]]:
        limit = csv.field_size_limit(2**31 - 1)
        try:
            with open(file, **self._text_options) as stream:
                yield csv.reader(stream, **self._kwargs)
        finally:
            csv.field_size_limit(limit)

    def _cell(self, value: Any) -> Any:
        value = plain(value)
        if value is None or isinstance(value, int | float):
            return value
        if isinstance(value, list):
            entries = [_as_text(entry) for entry in value]
            joined = (
                "|".join(map(_quoted, entries)) if self._separator is None else self._separator.join(entries)
            )
            return _guarded(joined)
        return _guarded(_as_text(value))


def _path_of(file: IO[bytes]) -> str | None:
    """The path of `file` if it is an ordinary local file, which can be read back."""
    name = getattr(file, "name", None)
    is_local = isinstance(file, io.BufferedWriter) and isinstance(name, str) and os.path.isfile(name)
    return name if is_local and file.seekable() else None


def _as_text(value: Any) -> str:
    if isinstance(value, dict) and value.keys() == {"word", "relevance"}:
        return f"{value['word']}:{value['relevance']}"
    if isinstance(value, dict | list):
        return _JSON.encode(value)
    return "" if value is None else str(value)


def _quoted(entry: str) -> str:
    return '"' + entry.replace('"', '""') + '"' if _NEEDS_QUOTES.search(entry) else entry


def _guarded(text: str) -> str:
    text = text.replace("\x00", "\ufffd")
    return f"'{text}" if _FORMULA.match(text) and not _NUMBER.fullmatch(text) else text


def _unguarded(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell
