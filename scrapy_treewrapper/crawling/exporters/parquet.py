"""Parquet, through pyarrow. Lists and inner records keep their shape."""

from __future__ import annotations

from collections.abc import Iterator
from importlib.util import find_spec
from itertools import islice
from typing import IO, Any

from ...errors import TreeWrapperError
from .typed import BOOLEAN, DATE, FLOAT, INTEGER, RECORD, TIME, Record, TypedColumn, TypedExporter

_BATCH = 10_000


def check_pyarrow() -> None:
    if find_spec("pyarrow") is None:
        raise TreeWrapperError('A Parquet feed needs pyarrow: pip install "scrapy-treewrapper[parquet]".')


class ParquetExporter(TypedExporter):
    def __init__(self, file: IO[bytes], **options: Any) -> None:
        check_pyarrow()
        super().__init__(file, **options)
        self.refuse_to_append()

    def write(self, columns: dict[str, TypedColumn], records: Iterator[Record]) -> None:
        import pyarrow
        from pyarrow import parquet

        schema = pyarrow.schema({name: _type_of(column, pyarrow) for name, column in columns.items()})
        with parquet.ParquetWriter(self.file, schema) as writer:
            while batch := list(islice(records, _BATCH)):
                writer.write_table(pyarrow.Table.from_pylist(batch, schema))


def _type_of(column: TypedColumn, pyarrow: Any) -> Any:
    if column.kind == RECORD:
        own = pyarrow.struct({name: _type_of(inner, pyarrow) for name, inner in column.inner.items()})
    else:
        names = {INTEGER: "int64", FLOAT: "float64", BOOLEAN: "bool", DATE: "date32", TIME: "timestamp[us]"}
        own = pyarrow.type_for_alias(names.get(column.kind, "string"))
    return pyarrow.list_(own) if column.is_list else own
