"""SQLite, with a table `records` and one for each field of inner records. A feed can be added to."""

from __future__ import annotations

import shutil
import sqlite3
from collections.abc import Iterator
from contextlib import closing
from datetime import date
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from .csv_table import path_of
from .flat_tables import ROW, FlatTable, distinct
from .typed import BOOLEAN, FLOAT, INTEGER, Record, TypedColumn, TypedExporter, as_text

_TYPES = {INTEGER: "INTEGER", FLOAT: "REAL", BOOLEAN: "BOOLEAN"}


class SqliteExporter(TypedExporter):
    def write(self, columns: dict[str, TypedColumn], records: Iterator[Record]) -> None:
        with TemporaryDirectory() as folder:
            own = path_of(self.file)
            path = Path(own or Path(folder, "feed.sqlite"))
            try:
                with closing(sqlite3.connect(path)) as database, database:
                    _fill(database, FlatTable.of("records", columns), records)
            except sqlite3.Error as error:
                raise OSError(str(error)) from None
            if not own:
                with path.open("rb") as written:
                    shutil.copyfileobj(written, self.file)


def _fill(database: sqlite3.Connection, top: FlatTable, records: Iterator[Record]) -> None:
    tables = [table for table in top.with_inner() if table.columns]
    names = distinct([table.name for table in tables])
    inserts = {
        table.name: _prepare(database, table, _quoted(name))
        for table, name in zip(tables, names, strict=True)
    }
    if tables:
        for record in records:
            for table, values in top.rows_of(record):
                database.execute(inserts[table.name], list(map(_cell, values)))


def _prepare(database: sqlite3.Connection, table: FlatTable, name: str) -> str:
    """Makes the table, or adds the columns that it lacks. Gives the statement that inserts a row."""
    titles = distinct(list(table.columns))
    kinds = ("TEXT" if one.is_list else _TYPES.get(one.kind, "TEXT") for one in table.columns.values())
    declared = {title: f"{_quoted(title)} {kind}" for title, kind in zip(titles, kinds, strict=True)}
    database.execute(f"CREATE TABLE IF NOT EXISTS {name} ({', '.join(declared.values())})")
    present = {row[1].lower() for row in database.execute(f"PRAGMA table_info({name})")}
    for title in (title for title in titles if title.lower() not in present):
        database.execute(f"ALTER TABLE {name} ADD COLUMN {declared[title]}")
    if ROW in table.columns:
        table.size = database.execute(f"SELECT coalesce(max({ROW}), 0) FROM {name}").fetchone()[0]
    return f"INSERT INTO {name} ({', '.join(map(_quoted, titles))}) VALUES ({', '.join('?' * len(titles))})"


def _quoted(name: str) -> str:
    return '"' + as_text(name).replace('"', '""').replace("\0", " ") + '"'


def _cell(value: Any) -> Any:
    if isinstance(value, date):
        return value.isoformat()
    return as_text(value) if isinstance(value, list) else value
