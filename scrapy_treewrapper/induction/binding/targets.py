"""What the labels ask of one field, scope by scope."""

from __future__ import annotations

import unicodedata
from collections.abc import Collection, Hashable, Iterable, Sequence
from dataclasses import dataclass, field, replace

from ...documents.text import ELLIPSES
from ...examples.example import labels_in
from ...health.shapes import form_of, shape_of
from ...template.forest import NONE
from ...values.base import Value
from ...values.texts import label_keys, value_key
from ..lessons import Lesson
from .spots import Finder, Wanted


class Sort:
    """The sort of value that a field holds, as far as a few of them show it."""

    def __init__(self, values: Iterable[Value]) -> None:
        values = list(values)
        self.shapes = {shape_of(value) for value in values}
        if self.shapes & {"number", "figure"}:
            self.shapes |= {"number", "figure"}
        lengths = [len(str(value)) for value in values] or [0]
        self.shortest, self.longest = min(lengths) / 8, 6 * max(lengths) + 30
        self.forms = (
            {form_of(str(value)) for value in values} if self.shapes == {"number", "figure"} else set()
        )
        self.has_currency = bool(self.forms) and all(map(_has_currency_sign, values))
        self.has_ellipsis = any(str(value).endswith(ELLIPSES) for value in values)
        # A few links show neither how long the others are, nor whether they are written in full.
        self.is_link = "link" in self.shapes or any(
            "/" in str(v) and " " not in str(v) and len(str(v)) > 12 for v in values
        )

    def is_shortened(self, value: Value) -> bool:
        return isinstance(value, str) and value.endswith(ELLIPSES) and not self.has_ellipsis

    def has(self, value: Value, may_be_short: bool = False) -> bool:
        if not isinstance(value, str):
            return True
        shape = shape_of(value)
        if shape == "link":
            return self.is_link
        if self.has_currency and not any(map(str.isalpha, value)) and not _has_currency_sign(value):
            return False
        is_wordy = shape == "figure" and "words" in self.shapes and any(map(str.isalpha, value))
        shortest = 0 if may_be_short else self.shortest
        return (shape in self.shapes or is_wordy) and shortest <= len(value) <= self.longest


def _has_currency_sign(value: Value) -> bool:
    return any(unicodedata.category(character) == "Sc" for character in str(value))


@dataclass
class Target:
    name: str
    is_list: bool
    #: It is learned as a list only to find the single values of all records at once.
    is_across: bool = False
    wanted: dict[int, list[Wanted]] = field(default_factory=dict)
    #: The scopes whose labels are all of the field's values there. With no labels, the field is absent.
    strict: set[int] = field(default_factory=set)
    #: Labelled records that do not speak of the field.
    omitted: set[int] = field(default_factory=set)
    #: Labelled scopes that an earlier rule already serves, and that this one must not spoil.
    served: set[int] = field(default_factory=set)
    #: Scopes in which this rule would never be asked.
    ignored: set[int] = field(default_factory=set)
    rejected_keys: set[Hashable] = field(default_factory=set)
    rejected_nodes: set[int] = field(default_factory=set)
    #: The nodes that other fields read in the same way.
    taken: set[tuple[int, str]] = field(default_factory=set)
    #: The nodes that earlier rules of this list read, and that a further rule so cannot spoil.
    read_before: Collection[int] = ()

    @classmethod
    def of(cls, name: str, is_list: bool, finder: Finder, lessons: Sequence[Lesson]) -> Target:
        target = cls(name, is_list)
        for scope, lesson in enumerate(lessons):
            for record in lesson.records:
                if labels := labels_in(record.labels.get(name)):
                    places = record.places.get((name,), ())
                    target.wanted.setdefault(scope, []).extend(
                        finder.find(label, scope, places) for label in labels
                    )
                if lesson.complete or (name in record.labels and not (is_list and labels)):
                    target.strict.add(scope)
                elif name not in record.labels:
                    target.omitted.add(scope)
            if lesson.complete and not lesson.records:
                target.strict.add(scope)
            for rejected in (value for value in lesson.rejected_values if value.name == name):
                target.rejected_keys.update(
                    label_keys(rejected.label, finder.forest.regions[scope].page.base_url)
                )
                if rejected.element is not None:
                    target.rejected_nodes.add(finder.forest.numbers_in(scope).get(rejected.element, NONE))
        # A value that is right in one place is rejected only where it was clicked.
        target.rejected_keys -= {key for ones in target.wanted.values() for one in ones for key in one.keys}
        return target

    @property
    def open(self) -> list[int]:
        return [scope for scope in self.wanted if scope not in self.served and scope not in self.ignored]

    @property
    def is_ever_absent(self) -> bool:
        """Whether a labelled record goes without the field."""
        return bool(self.omitted or self.strict - self.wanted.keys())

    def sort(self) -> Sort:
        return Sort(one.label for ones in self.wanted.values() for one in ones[:20])

    def is_rejected(self, value: Value) -> bool:
        return bool(self.rejected_keys) and value_key(value) in self.rejected_keys

    def after(self, served: Iterable[int] = (), ignored: Iterable[int] = ()) -> Target:
        return replace(self, served=set(served), ignored=set(ignored))
