"""Turns whatever an item holds into values that every format can write."""

from __future__ import annotations

import math
from collections.abc import Collection, Mapping
from enum import Enum
from typing import Any

from itemadapter import ItemAdapter, is_item
from scrapy.exporters import BaseItemExporter
from scrapy.utils.serialize import ScrapyJSONEncoder

_SCALARS = frozenset((str, int, float, bool, type(None)))


class Encoder(ScrapyJSONEncoder):
    def default(self, o: Any) -> Any:
        try:
            return super().default(o)
        except TypeError:  # Item classes make values of their own, such as pydantic's addresses.
            converted = o.value if isinstance(o, Enum) else plain(o)
            return str(o) if converted is o else converted


def needs_no_serializing(value: Any, exporter: BaseItemExporter) -> bool:
    """Whether it holds no item, whose fields may have serializers. Scrapy's search for those is slow."""
    is_overridden = (
        getattr(exporter.serialize_field, "__func__", None) is not BaseItemExporter.serialize_field
    )
    return not is_overridden and _is_built_in(value)


def _is_built_in(value: Any) -> bool:
    if type(value) not in (dict, list):
        return type(value) in _SCALARS
    entries = value.values() if type(value) is dict else value
    return _SCALARS.issuperset(map(type, entries)) or all(map(_is_built_in, entries))


def plain(value: Any) -> Any:
    """`value` with nested items as dicts, collections as lists, numpy's types as Python's and NaN as None."""
    if value is None or isinstance(value, str | int):
        return value
    if isinstance(value, float):
        return float(value) if math.isfinite(value) else None
    if isinstance(value, bytes):
        return value.decode(errors="replace")
    if isinstance(value, Mapping):
        return {str(key): plain(entry) for key, entry in value.items()}
    if isinstance(value, list | tuple | set | frozenset):
        return [plain(entry) for entry in value]
    if is_item(value):
        return plain(ItemAdapter(value))
    if type(value).__module__ == "numpy" and type(converted := value.tolist()) is not type(value):
        return plain(converted)
    return value


def flattened(record: Mapping[str, Any], keep: Collection[str] = (), prefix: str = "") -> dict[str, Any]:
    """A record whose objects are fields such as `seller.name`, but for those to `keep`."""
    flat: dict[str, Any] = {}
    for name, value in record.items():
        if isinstance(value, dict) and prefix + name not in keep:
            flat |= flattened(value, keep, f"{prefix}{name}.")
        else:
            flat[prefix + name] = value
    return flat
