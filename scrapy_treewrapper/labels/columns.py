"""A spreadsheet's header, and how the rows under it make records with records inside them."""

from __future__ import annotations

import re
from collections import Counter
from dataclasses import dataclass, field
from typing import Any, TypeAlias

from ..errors import LabelError
from ..examples.example import MAX_NESTING

#: A field's name, after those of the fields that hold it.
Names: TypeAlias = tuple[str, ...]

NOTE = "note"
TYPES = ("text", "number", "date", "boolean", NOTE)
_DOTTED = re.compile(r"[^.]*[^.\s](\.[^.\s][^.]*)+")
_LIST, _RECORD = "[]", "{}"


def split_type(heading: str, origin: str) -> tuple[str, str]:
    """A column's name, and the type that it asks for, as in `price:=number`; "" if it asks for none."""
    name, mark, kind = (part.strip() for part in heading.partition(":="))
    if mark and not (name and kind.lower() in TYPES):
        raise LabelError(
            f'{origin}: the column "{heading}" must be a name, := and one of {", ".join(TYPES)}, '
            'as in "price:=number".'
        )
    return name, kind.lower()


@dataclass
class _OpenRecord:
    """A record while its rows are read."""

    own: dict[str, Any]
    inner: dict[str, list[_OpenRecord]] = field(default_factory=dict)


class ColumnRoles:
    """Dotted columns nest once the sheet shows that they are meant to: by `[]` or `{}` after a name, or by
    a row that holds only inner cells. Until then `seller.name` is a plain name, as `No.1` is.
    """

    def __init__(self, headings: list[str], rows: list[tuple[str, list[str]]], origin: str) -> None:
        """Each of the `rows` is a page, and a cell for each of the `headings`."""
        self._lists: set[Names] = set()
        self._names = [self._names_in(heading, headings, origin) for heading in headings]
        is_marked = any(f"{mark}." in heading for heading in headings for mark in (_LIST, _RECORD))
        if not is_marked and not self._has_continuing_row(rows):
            self._names = [(heading,) for heading in headings]
        self._repeated = {names for names, count in Counter(self._names).items() if count > 1}
        self._last: dict[str, _OpenRecord] = {}
        nodes = [self._add(page, cells) for page, cells in rows]
        #: For each row, the record that it starts; None if it is empty or continues one.
        self.records = [self._record(node, ()) if node else None for node in nodes]
        self.fields = [".".join(names) for names in self._names]

    def _names_in(self, heading: str, headings: list[str], origin: str) -> Names:
        if not _DOTTED.fullmatch(heading):
            return (heading,)
        *outer, name = heading.split(".")
        holders = tuple(part.removesuffix(_LIST).removesuffix(_RECORD) for part in outer)
        if any(".".join(holders[: n + 1]) in headings for n in range(len(holders))):
            return (heading,)  # As "price.old" beside "price", which cannot hold it.
        if len(holders) > MAX_NESTING:
            raise LabelError(f'{origin}: "{heading}" is nested past the limit of {MAX_NESTING} levels.')
        self._lists.update(holders[: n + 1] for n, part in enumerate(outer) if part.endswith(_LIST))
        return (*holders, name)

    def _has_continuing_row(self, rows: list[tuple[str, list[str]]]) -> bool:
        with_a_parent = set()
        for page, cells in rows:
            depths = [len(names) for names, cell in zip(self._names, cells, strict=True) if cell]
            if 1 in depths:
                with_a_parent.add(page)
            elif depths and page in with_a_parent:
                return True
        return False

    def _add(self, page: str, cells: list[str]) -> _OpenRecord | None:
        if not any(cells):
            return None
        row = _OpenRecord({})
        for names, cell in zip(self._names, cells, strict=True):
            if cell:
                node = row
                for name in names[:-1]:
                    node = node.inner.setdefault(name, [_OpenRecord({})])[0]
                is_list = names in self._repeated
                node.own[names[-1]] = [*node.own.get(names[-1], ()), cell] if is_list else cell
        if page in self._last and self._continues(self._last[page], row, ()):
            return None
        self._last[page] = row
        return row

    def _continues(self, above: _OpenRecord, row: _OpenRecord, names: Names) -> bool:
        """Add `row` to the record `above`, if its own cells are empty or only say that record's again."""
        if row.own and not (row.inner and row.own.items() <= above.own.items()):
            return False
        for name, (inner,) in row.inner.items():
            key, known = (*names, name), above.inner.setdefault(name, [])
            if known and row.own and key not in self._lists and known[-1] == inner:
                continue  # It is said again with its parent.
            if not known or not self._continues(known[-1], inner, key):
                known.append(inner)
        if not row.own:
            self._lists.update((*names, name) for name, (inner,) in row.inner.items() if inner.own)
        self._lists.update((*names, name) for name in row.inner if len(above.inner[name]) > 1)
        return True

    def _record(self, node: _OpenRecord, names: Names) -> dict[str, Any]:
        record = {}
        for name in dict.fromkeys(n[len(names)] for n in self._names if n[: len(names)] == names):
            if name in node.own:
                record[name] = node.own[name]
            elif inner := [self._record(one, (*names, name)) for one in node.inner.get(name, ())]:
                record[name] = inner if (*names, name) in self._lists else inner[0]
        return record
