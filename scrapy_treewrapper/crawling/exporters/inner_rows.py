"""Flattens a nested record into one row for each of its inner records."""

from __future__ import annotations

from typing import Any

Record = dict[str, Any]


def value_at(record: Any, path: str) -> Any:
    """The value that a path such as `seller.name` leads to, or None. A name may hold dots of its own."""
    while isinstance(record, dict):
        name, path = _first_step(record, path)
        record = record.get(name)
        if not path:
            return record
    return None


class InnerRows:
    """`path` names a list, such as `reviews`, or a list within a list, such as `colours.sizes`."""

    def __init__(self, path: str) -> None:
        self.path = path
        self._is_found = False
        self._seen: set[str] = set()

    @property
    def other_names(self) -> list[str]:
        """If no record had the list, the fields that stood in its place."""
        return [] if self._is_found else sorted(self._seen)

    def rows_of(self, record: Record) -> list[Record]:
        """Copies of `record`, each with one entry in place of the list. An empty list still gives a row."""
        return self._rows(record, self.path)

    def spread(self, row: Record) -> Record:
        """A row with its inner record's fields as columns, such as `reviews.author`."""
        return _spread(row, self.path)

    def _rows(self, record: Record, path: str) -> list[Record]:
        name, rest = _first_step(record, path)
        if name not in record:
            if not self._is_found:
                self._seen.update(self.path.removesuffix(path) + other for other in record)
            return [record]
        self._is_found |= not rest
        entries = record[name] if isinstance(record[name], list) else [record[name]]
        return [
            {**record, name: row}
            for entry in entries or [None]
            for row in (self._rows(entry, rest) if rest and isinstance(entry, dict) else [entry])
        ]


def _spread(row: Record, path: str) -> Record:
    inner, rest = _first_step(row, path)
    columns = {}
    for name, value in row.items():
        if name != inner:
            columns[name] = value
        elif isinstance(value, dict):
            fields = _spread(value, rest) if rest else value
            columns.update({f"{name}.{field}": cell for field, cell in fields.items()})
        elif value is not None:
            columns[name] = value
    return columns


def _first_step(record: Record, path: str) -> tuple[str, str]:
    name, _, rest = path.partition(".")
    return (path, "") if path in record else (name, rest)
