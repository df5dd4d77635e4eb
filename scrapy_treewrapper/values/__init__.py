"""The types of value that a field can hold. Each finds, reads and compares itself."""

from __future__ import annotations

from collections.abc import Sequence

from ..storage.checked_json import Section
from .base import Value, ValueType
from .booleans import Boolean
from .currencies import Currency, is_currency
from .dates import Date, is_iso_date
from .links import Link
from .numbers import Number
from .texts import Text

_TYPES = (Text, Link, Number, Date, Boolean, Currency)
_BY_NAME = {kind.name: kind for kind in _TYPES}

#: The keys that a type can add to a rule in a wrapper file.
TYPE_KEYS = ("type", *dict.fromkeys(key for kind in _TYPES for key in kind.keys))


def type_from_json(section: Section) -> ValueType:
    """The type that a rule in a wrapper file names, with its options."""
    kind = _BY_NAME[section.choice("type", _BY_NAME, "text")]
    for other in _TYPES:
        # Version 1 allowed a decimal mark on any rule.
        for key in set(other.keys).intersection(section.content) - {*kind.keys, "decimal_mark"}:
            section.fail(key, f'needs "type": "{other.name}".')
    return kind.from_json(section)


def types_for(labels: Sequence[Value]) -> list[type[ValueType]]:
    """The types that a field with these labels may have, the likeliest first."""
    texts = [label for label in labels if isinstance(label, str)]
    if labels and not texts:
        return [Boolean] if all(isinstance(label, bool) for label in labels) else [Number]
    if texts and len(texts) == len(labels):
        if all(map(is_iso_date, texts)):
            return [Date, Text]
        if all(map(is_currency, texts)):
            return [Currency, Text]
    return [Text]
