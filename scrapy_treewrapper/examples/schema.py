"""The fields that a set of examples speaks of."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from ..errors import LabelError
from .example import Example, labels_in

MAX_FIELDS = 200


@dataclass(frozen=True)
class Schema:
    fields: tuple[str, ...]
    list_fields: frozenset[str] = frozenset()
    number_fields: frozenset[str] = frozenset()

    @classmethod
    def of(cls, examples: Sequence[Example]) -> Schema:
        names: list[str] = []
        lists = set()
        as_text: dict[str, str] = {}
        as_number: dict[str, str] = {}
        for example in examples:
            for number, record in enumerate(example.records):
                _merge_order(names, list(record), example.origin)
                for name, value in record.items():
                    if isinstance(value, list):
                        lists.add(name)
                    for label in labels_in(value):
                        seen = as_text if isinstance(label, str) else as_number
                        seen.setdefault(name, f"{example._origin_of(number)} has {label!r}")
        if not as_text and not as_number:
            raise LabelError('The labels hold no values. Give a record, such as {"title": "Green tea"}.')
        for name in names:
            if name in as_text and name in as_number:
                raise LabelError(
                    f'The labels of field "{name}" contradict each other: {as_number[name]}, a number, '
                    f"but {as_text[name]}, a text. Write all of them with quotes, or all without."
                )
            if name not in as_text and name not in as_number:
                raise LabelError(
                    f'Field "{name}" has no value in any record. Label one, or remove the field.'
                )
        return cls(tuple(names), frozenset(lists), frozenset(as_number))


def _merge_order(names: list[str], more: list[str], origin: str) -> None:
    """Add new names where their record has them, since a record may leave fields out."""
    if len(more) > MAX_FIELDS or len(names) + sum(name not in names for name in more) > MAX_FIELDS:
        raise LabelError(
            f"{origin}: past the limit of {MAX_FIELDS} fields. Split them over several wrappers."
        )
    for position, name in enumerate(more):
        if name not in names:
            later = [names.index(other) for other in more[position:] if other in names]
            names.insert(min(later, default=len(names)), name)
