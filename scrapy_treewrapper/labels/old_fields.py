"""Known values, in the types and the order that the fields of an old wrapper have."""

from __future__ import annotations

from collections.abc import Mapping

from ..examples.example import Label, LabelledRecord, LabelledValue, changed, labels_in
from ..values.numbers import to_number
from ..wrappers import Wrapper
from ..wrappers.model import COUNT, COUNT_IF_ANY, Field
from ..wrappers.tree import TreeWrapper
from .cell_types import NO, YES


def value_fields(wrapper: Wrapper) -> dict[str, Field | None]:
    """The fields that hold values and not records, by dotted name. An LR-Wrapper's have no `Field`."""
    if not isinstance(wrapper, TreeWrapper):
        return dict.fromkeys(wrapper.fields)
    return {name: field for name, field in wrapper.group.all_fields() if field.group is None}


def working_fields(wrapper: Wrapper) -> list[str]:
    """Those of `value_fields` that no repair has left empty."""
    return [name for name, field in value_fields(wrapper).items() if field is None or field.rules]


def as_the_wrapper_gives(record: LabelledRecord, wrapper: Wrapper) -> LabelledRecord:
    """A CSV feed has only texts, and a pipeline may have turned a text into a number."""
    fields = value_fields(wrapper)
    names = [name for name in wrapper.fields if name in record]
    typed = changed(record, lambda name, value: _typed(value, name, fields))
    return {name: typed.get(name, record[name]) for name in (*names, *record)}


def _typed(value: LabelledValue, name: str, fields: Mapping[str, Field | None]) -> LabelledValue:
    if (field := fields.get(name)) is None or not field.rules:
        return value
    kind = field.rules[0].reading.type.name
    if field.tally:
        kind = "number" if field.tally in (COUNT, COUNT_IF_ANY) else "boolean"
    labels = [_as(kind, label) for label in labels_in(value)]
    return labels if field.is_list or len(labels) > 1 else labels[0]


def _as(kind: str, label: Label) -> Label:
    if kind == "boolean":
        word = str(label).casefold()
        return word in YES if word in YES | NO else label
    if kind == "number":
        number = to_number(label) if isinstance(label, str) else None
        return label if number is None else number
    return label if isinstance(label, bool) else str(label)
