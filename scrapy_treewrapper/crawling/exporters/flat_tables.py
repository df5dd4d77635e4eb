"""Records as flat tables. Inner records get tables of their own, whose rows name the row that holds them."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from .typed import INTEGER, RECORD, Record, TypedColumn
from .values import flattened

ROW, PARENT = "_row", "_parent"


@dataclass
class FlatTable:
    name: str
    columns: dict[str, TypedColumn] = field(default_factory=dict)
    inner: dict[str, FlatTable] = field(default_factory=dict)
    #: The number of its last row.
    size: int = 0

    @classmethod
    def of(cls, name: str, columns: dict[str, TypedColumn], prefix: str = "") -> FlatTable:
        table = cls(name, {PARENT: TypedColumn(INTEGER)} if prefix else {})
        for title, column in _spread(columns):
            if column.kind == RECORD and not is_vector(column):
                table.inner[title] = cls.of(prefix + title, column.inner, f"{prefix}{title}.")
            else:
                table.columns[title] = column
        if table.inner:
            table.columns = {ROW: TypedColumn(INTEGER)} | table.columns
        return table

    def with_inner(self) -> list[FlatTable]:
        return [self, *(one for table in self.inner.values() for one in table.with_inner())]

    def rows_of(self, record: Record, parent: int = 0) -> Iterator[tuple[FlatTable, list[Any]]]:
        self.size += 1
        values: Record = {ROW: self.size, PARENT: parent, **flattened(record)}
        yield self, [values.get(title) for title in self.columns]
        for title, table in self.inner.items():
            for inner in values.get(title) or ():
                yield from table.rows_of(inner or {}, self.size)


def is_vector(column: TypedColumn) -> bool:
    return column.is_list and column.inner.keys() == {"word", "relevance"}


def distinct(names: list[str], longest: int = 1000) -> list[str]:
    """Sheets, tables and their columns ignore letter case."""
    taken: dict[str, str] = {}
    for name in names:
        own, number = name[:longest], 1
        while own.lower() in taken:
            number += 1
            own = f"{name[: longest - 6]} ({number})"
        taken[own.lower()] = own
    return list(taken.values())


def _spread(columns: dict[str, TypedColumn], prefix: str = "") -> Iterator[tuple[str, TypedColumn]]:
    """The fields of a single inner record stand beside its holder's, as `seller.name`."""
    for name, column in columns.items():
        if column.kind == RECORD and not column.is_list:
            yield from _spread(column.inner, f"{prefix}{name}.")
        else:
            yield prefix + name, column
