"""What the feeds with typed columns share. Only the last item shows all columns, so items wait in a file."""

from __future__ import annotations

import json
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from datetime import date, datetime
from tempfile import TemporaryFile
from typing import IO, Any

from itemadapter import ItemAdapter
from scrapy.crawler import Crawler
from scrapy.exporters import BaseItemExporter

from ...values.dates import Date, is_iso_date
from ...wrappers.model import ABSENT, PRESENT, Field
from ...wrappers.tree import TreeWrapper
from ..reading.catalogue import load_wrappers
from ..settings.options import text_list
from .failures import Supervised
from .values import Encoder, needs_no_serializing, plain

TEXT, INTEGER, FLOAT, BOOLEAN = "text", "integer", "float", "boolean"
DATE, TIME, RECORD = "date", "time", "record"
Record = dict[str, Any]

#: A float holds no more digits, and neither does a spreadsheet.
_LARGEST = 10**15


@dataclass
class TypedColumn:
    """What a field has held. It is text unless all its values agree on something else."""

    #: The type that a wrapper gives it, if one does.
    declared: str = ""
    is_list: bool = False
    kinds: set[str] = field(default_factory=set)
    inner: dict[str, TypedColumn] = field(default_factory=dict)

    @property
    def kind(self) -> str:
        if self.kinds == {INTEGER, FLOAT} or (self.declared == FLOAT and self.kinds == {INTEGER}):
            return FLOAT
        if self.kinds == {DATE, TIME}:
            return TIME
        return TEXT if len(self.kinds) > 1 else next(iter(self.kinds), self.declared or TEXT)

    def note(self, value: Any) -> None:
        self.is_list |= isinstance(value, list)
        for one in value if isinstance(value, list) else [value]:
            if one is not None:
                self.kinds.add(self._kind_of(one))
            if isinstance(one, dict):
                for name, member in one.items():
                    self.inner.setdefault(name, TypedColumn()).note(member)

    def typed(self, value: Any) -> Any:
        if value is None:
            return None
        if self.is_list:
            return [self._typed(one) for one in (value if isinstance(value, list) else [value])]
        return self._typed(value)

    def _typed(self, value: Any) -> Any:
        kind = self.kind
        if value is None or kind in (INTEGER, FLOAT, BOOLEAN):
            return value
        if kind == RECORD:
            return {name: column.typed(value.get(name)) for name, column in self.inner.items()}
        if kind == TEXT:
            return as_text(value)
        return date.fromisoformat(value) if kind == DATE else datetime.fromisoformat(value)

    def _kind_of(self, value: Any) -> str:
        if isinstance(value, dict):
            return RECORD if value else TEXT
        if isinstance(value, bool | float):
            return BOOLEAN if isinstance(value, bool) else FLOAT
        if isinstance(value, int):
            return INTEGER if abs(value) < _LARGEST else TEXT
        # A time with an offset stays text, since none of these formats keeps one.
        if (
            self.declared in (DATE, TIME)
            and isinstance(value, str)
            and is_iso_date(value)
            and not value[10:].strip("T :.0123456789")
        ):
            return DATE if len(value) == 10 else TIME if value[11:13] < "24" else TEXT
        return TEXT


def as_text(value: Any) -> str:
    text = value if isinstance(value, str) else json.dumps(value, ensure_ascii=False, default=str)
    return text.encode(errors="replace").decode()


class TypedExporter(Supervised, BaseItemExporter):
    def __init__(
        self, file: IO[bytes], *, declared: Mapping[str, Field] | None = None, **options: Any
    ) -> None:
        super().__init__(dont_fail=True, **options)
        self.file = file
        self._declared = declared or {}
        self._all = TypedColumn()
        self._waiting = TemporaryFile("w+", encoding="ascii")  # noqa: SIM115
        self._encoder = Encoder()

    @classmethod
    def from_crawler(cls, crawler: Crawler, file: IO[bytes], **options: Any) -> BaseItemExporter:
        wrappers = load_wrappers(text_list(crawler.settings, "TREEWRAPPER_WRAPPERS")).values()
        groups = (wrapper.group for wrapper in wrappers if isinstance(wrapper, TreeWrapper))
        declared = {one.name: one for group in groups for one in group.fields}
        return super().from_crawler(crawler, file, declared=declared, **options)

    def _serialized(self, adapter: ItemAdapter, name: str) -> Any:
        field, value = adapter.get_field_meta(name), adapter[name]
        is_final = not field and needs_no_serializing(value, self)
        return value if is_final else self.serialize_field(field, name, value)

    def export_item(self, item: Any) -> None:
        adapter, chosen = ItemAdapter(item), self.fields_to_export
        titles = chosen if isinstance(chosen, Mapping) else {name: name for name in chosen or adapter}
        values = {
            title: plain(self._serialized(adapter, name)) if name in adapter else None
            for name, title in titles.items()
        }
        line = self._encoder.encode(values)
        for name, title in titles.items():
            if str(title) not in self._all.inner:
                self._all.inner[str(title)] = _column_for(self._declared.get(name))
        self._all.note(json.loads(line))
        self._waiting.write(line + "\n")

    def finish_exporting(self) -> None:
        if self._waiting.closed:
            return
        with self._waiting:
            columns = self._all.inner or {name: _column_for(one) for name, one in self._declared.items()}
            self._waiting.seek(0)
            records = map(json.loads, self._waiting)
            self.write(
                columns,
                ({name: one.typed(record.get(name)) for name, one in columns.items()} for record in records),
            )

    def write(self, columns: dict[str, TypedColumn], records: Iterator[Record]) -> None:
        raise NotImplementedError

    def refuse_to_append(self) -> None:
        if self.file.seekable() and self.file.tell():
            raise ValueError("nothing can be added to such a file. Use -O, or set the feed to overwrite it")


def _column_for(declared: Field | None) -> TypedColumn:
    if declared is None:
        return TypedColumn()
    if declared.group is not None:
        return TypedColumn(
            RECORD, declared.is_list, inner={one.name: _column_for(one) for one in declared.group.fields}
        )
    if declared.tally or not declared.rules:
        return TypedColumn(
            BOOLEAN if declared.tally in (PRESENT, ABSENT) else INTEGER if declared.tally else TEXT
        )
    kind = declared.rules[0].reading.type
    if isinstance(kind, Date):
        return TypedColumn(TIME if kind.with_time else DATE, declared.is_list)
    is_price = getattr(kind, "currency", False)
    return TypedColumn(
        {"number": FLOAT if is_price else INTEGER, "boolean": BOOLEAN}.get(kind.name, TEXT), declared.is_list
    )
