"""An answer to one of the learner's questions, as an ordinary example."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from copy import deepcopy

from ..documents.page import Element, Page
from ..errors import LabelError
from ..examples.example import Example, Label, LabelledRecord, LabelledValue, records_in
from ..examples.schema import Schema
from ..induction import Learned
from ..induction.reviewing.doubts import Question
from ..values.numbers import to_number
from ..wrappers.base import Match
from .cell_types import NO, YES
from .extracted import as_labels


class Answer:
    """What a question is about: a record of the page, or one inside it. Its values can be corrected."""

    def __init__(self, question: Question, learned: Learned, origin: str) -> None:
        self._page: Page = learned.read[question.page][0]
        self._origin = origin
        self._elements = question.elements
        self._html_fields: Collection[str] = learned.wrapper.html_fields
        self._whole = as_labels(deepcopy(question.record), self._html_fields)
        self._path = (
            _path_to_field(question.field, question.record)
            if question.field
            else _path_to_elements(self._elements, question.record, learned.read[question.page][1])
        )
        self.record, self._schema = self._whole, Schema.of(learned.examples)
        for name in self._path:
            inner: LabelledRecord = next(iter(records_in(self.record.get(name))), {})
            self.record[name] = [inner] if name in self._schema.list_fields else inner
            self.record, self._schema = inner, self._schema.inner[name]
        self._prefix = "".join(f"{name}." for name in self._path)
        #: The field that is asked about, by its name in `record`.
        self.field = question.field and question.field.removeprefix(self._prefix)

    @property
    def fields(self) -> list[str]:
        """Those that a value can be typed for."""
        return [name for name in self._schema.fields if name not in self._schema.inner]

    def is_list(self, name: str) -> bool:
        return name in self._schema.list_fields

    def choose(self, name: str, value: LabelledValue) -> None:
        """None says that the record has no such value."""
        labels = as_labels({name: value}, self._html_fields, self._prefix)
        self.record[name] = labels.get(name, [] if self.is_list(name) else None)

    def type_in(self, name: str, text: str) -> None:
        parts = text.split("|") if self.is_list(name) else [text]
        labels = [self._label(name, part.strip()) for part in parts if part.strip()]
        self.record[name] = labels if self.is_list(name) else labels[0]

    def _label(self, name: str, text: str) -> Label:
        if name in self._schema.boolean_fields:
            if text.casefold() not in (*YES, *NO):
                raise LabelError(f'"{name}" is true or false, and "{text}" is neither.')
            return text.casefold() in YES
        if name not in self._schema.number_fields:
            return text
        if (number := to_number(text)) is None:
            raise LabelError(f'"{name}" is a number, and "{text}" is not one.')
        return number

    def confirmed(self) -> Example:
        if not as_labels(self.record, ()):
            raise LabelError("A record needs at least one value.")
        return Example(self._page, [self._whole], origin=self._origin, record_origins=[self._origin])

    def rejected(self) -> Example:
        record = self.record
        for name in reversed(self._path):  # With no values of their own, the outer records only lead to it.
            record = {name: [record]}
        example = Example(self._page, [], rejected_records=[record], origin=self._origin)
        if self._elements:  # An advert may repeat a wanted record word for word.
            example.places.rejected_records[0] = self._elements[0]
        return example

    def empty_page(self) -> Example:
        return Example(self._page, [], complete=True, origin=self._origin)


def _path_to_field(field: str, record: LabelledRecord) -> list[str]:
    if field not in record:
        for name, value in record.items():
            if field.startswith(f"{name}.") and (inner := records_in(value)):
                return [name, *_path_to_field(field.removeprefix(f"{name}."), inner[0])]
    return []


def _path_to_elements(
    elements: Sequence[Element], record: LabelledRecord, matches: Sequence[Match]
) -> list[str]:
    """A question about an inner record shows it as the only one of the record that holds it."""
    inner = [(name, one) for name, value in record.items() for one in records_in(value)]
    if not elements or len(inner) != 1 or any(list(match.elements) == list(elements) for match in matches):
        return []
    [(name, one)] = inner
    around = {elements[0], *elements[0].iterancestors()}
    for match in matches:
        if not match.elements or around.intersection(match.elements):
            return [name, *_path_to_elements(elements, one, match.inner.get(name, ()))]
    return []
