"""The SQLite file. A run is one transaction, so one that is not committed leaves no trace."""

from __future__ import annotations

import json
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

from ...errors import StoredFileError

VERSION = 1
_APPLICATION = int.from_bytes(b"TWch", "big")
_TABLES = (
    "CREATE TABLE records (key TEXT PRIMARY KEY, starts TEXT, list TEXT, run INTEGER, wrapper TEXT, "
    "record TEXT, source TEXT)",
    "CREATE TABLE wrappers (crawl TEXT, name TEXT, file BLOB, PRIMARY KEY (crawl, name))",
    f"PRAGMA application_id = {_APPLICATION}",
    f"PRAGMA user_version = {VERSION}",
)


class Known(NamedTuple):
    wrapper: str
    record: dict[str, Any]
    source: dict[str, Any]
    run: int


class Store:
    def __init__(self, path: str) -> None:
        self.path = path
        with self._errors():
            Path(path).parent.mkdir(parents=True, exist_ok=True)
            self._database = database = sqlite3.connect(path, timeout=0, isolation_level=None)
            database.execute("BEGIN IMMEDIATE")
            application, version = (self._one(f"PRAGMA {one}") for one in ("application_id", "user_version"))
            if not self._one("SELECT count(*) FROM sqlite_master"):
                for statement in _TABLES:
                    database.execute(statement)
            elif application != _APPLICATION or version > VERSION:
                database.close()
                what = "from a later release" if application == _APPLICATION else "a database of another kind"
                raise StoredFileError(f"{path} is {what}. Name another file for the changes.")
            self.run: int = 1 + self._one("SELECT coalesce(max(run), 0) FROM records")
            #: For each crawl and list, how many records it had.
            self.sizes_before = self._sizes(0)

    def get(self, key: str) -> Known | None:
        found = self._database.execute(
            "SELECT wrapper, record, source, run FROM records WHERE key = ?", [key]
        )
        return next(map(_known, found), None)

    def put(self, key: str, list_name: str, wrapper: str, record: object, source: object) -> None:
        row = [key, list_name, self.run, wrapper, json.dumps(record), json.dumps(source, default=str)]
        with self._errors():
            self._database.execute("REPLACE INTO records VALUES (?, '', ?, ?, ?, ?, ?)", row)

    def sizes_now(self) -> dict[str, int]:
        return {name: size for (_, name), size in self._sizes(self.run).items()}

    def claim(self, starts: str, lists: Iterable[tuple[str, str]]) -> None:
        """Count the records of these wrappers' lists as this crawl's, whichever crawl read them last."""
        wanted = set(lists)
        with self._errors():
            self._database.create_function("is_claimed", 2, lambda *names: names in wanted)
            self._database.execute("UPDATE records SET starts = ? WHERE is_claimed(wrapper, list)", [starts])

    def take_missing(self, starts: str) -> Iterator[Known]:
        """The records that the last crawl of these start requests had, and this one lacks."""
        where, values = "FROM records WHERE starts = ? AND run < ?", [starts, self.run]
        with self._errors():
            yield from map(
                _known, self._database.execute(f"SELECT wrapper, record, source, run {where}", values)
            )
            self._database.execute(f"DELETE {where}", values)

    def commit(self, starts: str) -> None:
        with self._errors():
            self._database.execute("UPDATE records SET starts = ? WHERE run = ?", [starts, self.run])
            self._database.commit()

    def close(self) -> None:
        self._database.close()

    def wrappers_of(self, crawl: str) -> dict[str, bytes]:
        return dict(self._database.execute("SELECT name, file FROM wrappers WHERE crawl = ?", [crawl]))

    def keep_wrappers(self, crawl: str, files: dict[str, bytes]) -> None:
        with self._errors():
            self._database.execute("DELETE FROM wrappers WHERE crawl = ?", [crawl])
            self._database.executemany(
                "INSERT INTO wrappers VALUES (?, ?, ?)", [(crawl, *one) for one in files.items()]
            )
            self._database.commit()

    def _sizes(self, since: int) -> dict[tuple[str, str], int]:
        query = "SELECT starts, list, count(*) FROM records WHERE run >= ? GROUP BY starts, list"
        return {(starts, name): size for starts, name, size in self._database.execute(query, [since])}

    def _one(self, query: str) -> Any:
        return self._database.execute(query).fetchone()[0]

    @contextmanager
    def _errors(self) -> Iterator[None]:
        try:
            yield
        except (sqlite3.Error, OSError) as error:
            why = "another crawl is using it" if "locked" in str(error) else error
            raise StoredFileError(f"Cannot keep the changes in {self.path}: {why}.") from None


def _known(row: tuple[str, str, str, int]) -> Known:
    return Known(row[0], json.loads(row[1]), json.loads(row[2]), row[3])
