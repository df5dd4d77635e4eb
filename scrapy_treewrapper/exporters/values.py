"""Turns whatever an item holds into values that every format can write."""

from __future__ import annotations

import math
from collections.abc import Mapping
from typing import Any

from itemadapter import ItemAdapter, is_item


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
