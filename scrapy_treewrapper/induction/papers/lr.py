"""Learns an LR-Wrapper. The right delimiters are chosen first, then the left ones; the first field's is last,
because it alone must also skip what lies between and around the records."""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from itertools import product

from ...examples.example import Example, Label, LabelledValue, labels_in
from ...examples.not_found import not_found_error
from ...examples.schema import Schema
from ...values.links import absolute
from ...values.texts import value_key
from ...wrappers.lr import DECODERS, LRField, LRWrapper
from .lr_checking import find_flaw
from .lr_delimiters import Spot, left_delimiters, right_delimiters
from .lr_placing import NoFitError, PlacedRecord, Placer, Placing
from .lr_source import PageSource

#: Delimiters come from this many records of a page at most, and are then checked against all.
_RECORDS_PLACED = 60
_MOST_FIRST_DELIMITERS = 60


def learn_lr(examples: Sequence[Example], schema: Schema) -> LRWrapper:
    return _Learner(examples, schema).learn()


def list_like_pages(wrapper: LRWrapper, examples: Sequence[Example]) -> list[str]:
    """A warning if one record was labelled on each page, but the delimiters would find more."""
    if wrapper.many:
        return []
    repeating = LRWrapper(wrapper.fields, wrapper.delimited, many=True)
    for example in examples:
        if not example.complete and (found := len(repeating.extract(example.page))) > 2:
            return [
                f"{example.origin} looks like a list of {found} records, but one record was labelled, so the "
                "wrapper gives one for each page. To get them all, label a second record."
            ]
    return []


class _Learner:
    def __init__(self, examples: Sequence[Example], schema: Schema) -> None:
        self._schema = schema
        self._pages = [(example, PageSource(example.page)) for example in examples]
        self._many = any(len(example.records) > 1 for example in examples)
        self._labelled = {source: _rows(example, source, schema) for example, source in self._pages}
        rows = [
            row for rows in self._labelled.values() for row in rows[:: -(-len(rows) // _RECORDS_PLACED) or 1]
        ]
        fullest = max(rows, key=lambda row: len(row.labels))
        for name in schema.fields:
            if name not in fullest.labels:
                raise NoFitError(name, "no record is labelled with both this field and all the others")
        self._rows = [fullest, *(row for row in rows if row is not fullest)]
        for row in self._rows:
            for name, label in row.labels.items():
                if not row.places(name):
                    raise not_found_error(row.source.page, label, f'{row.origin}, field "{name}"')

    def learn(self) -> LRWrapper:
        errors = []
        for placings in Placer(self._rows).placings():
            try:
                return self._fit(placings)
            except NoFitError as error:
                errors.append(error)
        raise errors[0]

    def _fit(self, placings: Sequence[Placing | str]) -> LRWrapper:
        placed = []
        for row, placing in zip(self._rows, placings, strict=True):
            if isinstance(placing, str):
                raise NoFitError(placing, f"in {row.origin} it is not in the same order among the fields")
            placed.append((row, placing))
        fields: list[LRField] = []
        for name in placed[0][1]:
            having = [(row, placing) for row, placing in placed if name in placing]
            spots = [(row.source, placing[name]) for row, placing in having]
            field = self._readable(name, spots, [row.labels[name] for row, _ in having])
            field = _with_right(field, spots)
            if fields:
                before = [placing.get(fields[-1].name) for _, placing in having]
                starts = [
                    s and fields[-1].find_end(spot[0].text, s.start)
                    for s, spot in zip(before, spots, strict=True)
                ]
                field = _with_left(field, spots, starts)
            fields.append(field)
        first = fields[0].name
        return self._with_first_left(
            fields, [(row.source, placing[first]) for row, placing in placed if first in placing]
        )

    def _readable(self, name: str, spots: Sequence[Spot], labels: Sequence[Label]) -> LRField:
        """The field, with a way of reading that turns each place into its label."""
        source, span = spots[0]
        likely = source.likely_writing(span)
        is_number = name in self._schema.number_fields
        is_link = all(source.is_address(span) for source, span in spots)
        kind = "number" if is_number else "link" if is_link else "text"
        marks = ((".", ",") if likely == "script" else ("", ".", ",")) if is_number else ("",)
        for written_as, mark in product(dict.fromkeys([likely, *DECODERS]), marks):
            field = LRField(name, "", "", written_as, kind, mark, name in self._schema.list_fields)
            if all(
                _key_of(field, field.read(source.text[span.start : span.end], source.page.base_url), source)
                == _key_of(field, label, source)
                for (source, span), label in zip(spots, labels, strict=True)
            ):
                return field
        raise NoFitError(name, "its values are not all written in the same way")

    def _with_first_left(self, fields: list[LRField], spots: Sequence[Spot]) -> LRWrapper:
        def wrapper(left: str, bounded: bool = False) -> LRWrapper:
            chosen = [fields[0]._replace(left=left), *fields[1:]]
            return LRWrapper(self._schema.fields, chosen, many=self._many, bounded=bounded)

        lefts = left_delimiters(spots)
        if len(lefts) > _MOST_FIRST_DELIMITERS:  # The longest is the likeliest to tell records from the rest.
            lefts = [*lefts[:_MOST_FIRST_DELIMITERS], max(lefts, key=len)]
        error = NoFitError(fields[0].name, "its values have nothing in common on their left")
        # Labels are mostly a page's first records, so a wrapper that finds nothing before them is best.
        for as_first in (True, False):
            for left in lefts:
                if not (flaw := self._flaw(best := wrapper(left), as_first)):
                    # Unless it is bounded, a record that lacks a field would take the next record's.
                    bounded = (wrapper(other, bounded=True) for other in (left, *lefts) if self._many)
                    return next((one for one in bounded if self._gives_the_same(best, one)), best)
                if not as_first and left == lefts[0]:
                    error = flaw
        raise error

    def _gives_the_same(self, one: LRWrapper, other: LRWrapper) -> bool:
        return all(
            list(one.records_in(source.text, "")) == list(other.records_in(source.text, ""))
            for _, source in self._pages
        )

    def _flaw(self, wrapper: LRWrapper, as_first: bool) -> NoFitError | None:
        flaws = (
            find_flaw(wrapper, example, source, self._labelled[source], as_first)
            for example, source in self._pages
        )
        return next(filter(None, flaws), None)


def _key_of(field: LRField, value: LabelledValue, source: PageSource) -> Hashable:
    for label in labels_in(value):
        return value_key(absolute(source.page.base_url, str(label)) if field.type == "link" else label)
    return None


def _rows(example: Example, source: PageSource, schema: Schema) -> list[PlacedRecord]:
    rows = []
    for number, record in enumerate(example.records):
        origin = example.origin_of(number)
        labels = {
            name: labels_in(record.get(name)) for name in schema.fields if example.complete or name in record
        }
        for name, values in labels.items():
            if len(values) != 1:
                has = f"{len(values)} values" if values else "no value"
                raise NoFitError(
                    name, f"{origin} has {has}, and an LR-Wrapper reads exactly one in each record"
                )
        if labels:
            rows.append(PlacedRecord(source, {name: values[0] for name, values in labels.items()}, origin))
    return rows


def _with_right(field: LRField, spots: Sequence[Spot]) -> LRField:
    for right in right_delimiters(spots):
        candidate = field._replace(right=right)
        if all(_closes(candidate, spot, spot[1].start) for spot in spots):
            return candidate
    raise NoFitError(field.name, "no text follows each of its values without also standing inside one")


def _with_left(field: LRField, spots: Sequence[Spot], starts: Sequence[int | None]) -> LRField:
    """`starts` says where the search for each value begins, if the field before it is labelled."""

    def opens(left: str, spot: Spot, start: int) -> bool:
        source, span = spot
        at = source.text.find(left, start, span.start)
        return (
            at >= 0 and at + len(left) >= source.window(span).start and _closes(field, spot, at + len(left))
        )

    for left in left_delimiters(spots):
        if all(start is None or opens(left, spot, start) for spot, start in zip(spots, starts, strict=True)):
            return field._replace(left=left)
    raise NoFitError(field.name, "no text stands before each of its values without also standing earlier")


def _closes(field: LRField, spot: Spot, start: int) -> bool:
    source, span = spot
    last = source.window(span).end
    nearby = source.text[start : last + len(field.right)]
    return span.end <= start + field.find_end(nearby, 0) <= last
