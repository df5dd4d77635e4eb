"""The fields that a set of examples speaks of."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from ..errors import LabelError
from .example import Example, Label, LabelledRecord, labels_in, records_in

#: For one record, not counting the fields of those inside it.
MAX_FIELDS = 200

_TEXT, _NUMBER, _BOOLEAN, _RECORD = "a text", "a number", "a boolean", "a record"


@dataclass(frozen=True)
class Schema:
    fields: tuple[str, ...]
    #: Lists of values, and lists of records.
    list_fields: frozenset[str] = frozenset()
    number_fields: frozenset[str] = frozenset()
    boolean_fields: frozenset[str] = frozenset()
    #: The fields that hold a record or a list of records.
    inner: dict[str, Schema] = field(default_factory=dict, hash=False)

    @classmethod
    def of(cls, examples: Sequence[Example]) -> Schema:
        records = [
            (example.origin_of(number), record)
            for example in examples
            for number, record in enumerate(example.records)
        ]
        if not any(labels_in(v) or records_in(v) for _, record in records for v in record.values()):
            raise LabelError('The labels hold no values. Give a record, such as {"title": "Green tea"}.')
        return _schema_of(records, "")

    def dotted_fields(self) -> Iterator[str]:
        """The fields that hold values, at every level, by names such as `reviews.title`."""
        for name in self.fields:
            if name in self.inner:
                yield from (f"{name}.{inner}" for inner in self.inner[name].dotted_fields())
            else:
                yield name


def _schema_of(records: list[tuple[str, LabelledRecord]], prefix: str) -> Schema:
    """`records` come with where they were written."""
    names: list[str] = []
    lists = set()
    inner: dict[str, list[tuple[str, LabelledRecord]]] = {}
    kinds: dict[str, dict[str, str]] = {}  # For each field, where each kind of value first stands.
    for origin, record in records:
        if not record.keys() <= kinds.keys():
            _merge_order(names, list(record), origin)
        for name, value in record.items():
            seen = kinds.setdefault(name, {})
            if isinstance(value, list):
                lists.add(name)
            for label in labels_in(value):
                seen.setdefault(_kind_of(label), f"{origin} has {label!r}, {_kind_of(label)}")
            for nested in records_in(value):
                seen.setdefault(_RECORD, f"{origin} has {_RECORD}")
                inner.setdefault(name, []).append((origin, nested))
    for name in names:
        _check_one_kind(prefix + name, kinds[name])
    return Schema(
        tuple(names),
        frozenset(lists),
        frozenset(name for name in names if _NUMBER in kinds[name]),
        frozenset(name for name in names if _BOOLEAN in kinds[name]),
        {name: _schema_of(inner[name], f"{prefix}{name}.") for name in names if name in inner},
    )


def _kind_of(label: Label) -> str:
    return _TEXT if isinstance(label, str) else _BOOLEAN if isinstance(label, bool) else _NUMBER


def _check_one_kind(name: str, seen: dict[str, str]) -> None:
    if not seen:
        raise LabelError(f'Field "{name}" has no value in any record. Label one, or remove the field.')
    if len(seen) == 1:
        return
    one, other, *_ = (kind for kind in (_RECORD, _BOOLEAN, _NUMBER, _TEXT) if kind in seen)
    fix = {
        _RECORD: "Write all of them as records, in curly brackets, or none.",
        _BOOLEAN: "Write all of them as true or false, without quotes, or none.",
        _NUMBER: "Write all of them with quotes, or all without.",
    }[one]
    raise LabelError(
        f'The labels of field "{name}" contradict each other: {seen[one]}, but {seen[other]}. {fix}'
    )


def _merge_order(names: list[str], more: list[str], origin: str) -> None:
    """Add new names where their record has them, since a record may leave fields out."""
    if len({*names, *more}) > MAX_FIELDS:
        raise LabelError(
            f"{origin}: past the limit of {MAX_FIELDS} fields. Split them over several wrappers."
        )
    for position, name in enumerate(more):
        if name not in names:
            later = [names.index(other) for other in more[position:] if other in names]
            names.insert(min(later, default=len(names)), name)
