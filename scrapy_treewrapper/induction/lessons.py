"""What the labels say about one scope, be it a page or a record."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import NamedTuple

from ..documents.page import Element
from ..examples.example import Example, Label, LabelledRecord, dotted_labels, records_in, rejections_in
from ..examples.places import Place

PlaceKey = tuple[int | str, ...]


@dataclass(eq=False)
class Taught:
    """One labelled record."""

    origin: str
    labels: LabelledRecord
    #: By the field's name, and for a nested field also its index and name.
    places: dict[PlaceKey, list[Place]] = field(default_factory=dict)


class Rejection(NamedTuple):
    #: The dotted field that it is about; for a record, the prefix of its fields.
    name: str
    labels: LabelledRecord
    element: Element | None = None


class RejectedValue(NamedTuple):
    name: str
    label: Label
    element: Element | None = None


@dataclass(frozen=True)
class Lesson:
    records: tuple[Taught, ...] = ()
    complete: bool = False
    rejections: tuple[Rejection, ...] = ()
    rejected_values: tuple[RejectedValue, ...] = ()

    @classmethod
    def of(cls, example: Example) -> Lesson:
        places = example.places
        return cls(
            _taught(
                example.records, [example.origin_of(n) for n in range(len(example.records))], places.labels
            ),
            example.complete,
            tuple(
                Rejection(prefix, labels, places.rejected_records.get(number))
                for number, rejected in enumerate(example.rejected_records)
                for prefix, labels in rejections_in(rejected)
            ),
            tuple(
                RejectedValue(name, label, places.rejected_values.get((name, number)))
                for name, labels in example.rejected_values.items()
                for number, label in enumerate(labels)
            ),
        )

    def for_record(self, record: Taught | None) -> Lesson:
        """What holds inside one of the scope's records."""
        records = () if record is None else (record,)
        return Lesson(records, self.complete and bool(records), self.rejections, self.rejected_values)

    def inner(self, name: str) -> Lesson:
        """From a record's lesson, that for the records in one of its fields."""
        prefix = f"{name}."
        rejections = tuple(
            r._replace(name=r.name[len(prefix) :]) for r in self.rejections if r.name.startswith(prefix)
        )
        values = tuple(
            v._replace(name=v.name[len(prefix) :]) for v in self.rejected_values if v.name.startswith(prefix)
        )
        if not self.records:
            return Lesson((), self.complete, rejections, values)
        (outer,) = self.records
        labels = records_in(outer.labels.get(name))
        origins = [f'{outer.origin}, "{name}" {number}' for number in range(1, len(labels) + 1)]
        places = {key[1:]: found for key, found in outer.places.items() if key[0] == name}
        is_complete = self.complete or (name in outer.labels and not labels)
        return Lesson(_taught(labels, origins, places), is_complete, rejections, values)


def _taught(
    records: list[LabelledRecord], origins: list[str], places: dict[PlaceKey, list[Place]]
) -> tuple[Taught, ...]:
    taught = [Taught(*pair) for pair in zip(origins, records, strict=True)]
    for (number, *key), found in places.items():
        if isinstance(number, int) and number < len(taught):
            taught[number].places[tuple(key)] = found
    return tuple(record for record in taught if any(True for _ in dotted_labels(record.labels)))
