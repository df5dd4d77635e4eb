"""Which of a wrapper's records and values the counter-examples of a page rule out.

A rejection without a place hits whatever has its values. One with a place hits only the record that holds
its element, so a sponsored copy can be rejected while the real product stays.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence

from ..documents.page import Element
from ..values.base import Value
from ..wrappers.base import Match, Wrapper
from .example import Example, Label, LabelledRecord, rejections_in
from .pairing import Extracted


class Rejections:
    def __init__(self, wrapper: Wrapper, example: Example) -> None:
        places = example._places
        has_places = places.rejected_records or places.rejected_values
        matches = wrapper._matches(example.page) if has_places else []
        self.records = [match.record for match in matches] if has_places else wrapper.extract(example.page)
        self._positions = {element: n for n, match in enumerate(matches) for element in match.elements}
        #: The positions of the records that are rejected by their place, whatever their values.
        self.pointed_at: set[int] = set()
        # By a prefix or a field's name, and by the one outermost record that they can hit; None for any.
        self._records: dict[tuple[str, int | None], list[LabelledRecord]] = defaultdict(list)
        self._values: dict[tuple[str, int | None], list[Label]] = defaultdict(list)
        for number, rejected in enumerate(example.rejected_records):
            self._add_record(rejected, places.rejected_records.get(number))
        for name, labels in example.rejected_values.items():
            for number, label in enumerate(labels):
                for position in self._reading(places.rejected_values.get((name, number)), name, matches):
                    self._values[name, position].append(label)

    def described_in(self, extracted: Extracted, outermost: int | None) -> set[int]:
        """The positions in `extracted` that are rejected for their values."""
        rejected = (
            one for key in {None, outermost} for one in self._records.get((extracted.prefix, key), ())
        )
        return {position for record in rejected for position in extracted.described_by(record)}

    def among(
        self, values: list[Value], name: str, extracted: Extracted, outermost: int | None
    ) -> list[Value]:
        """Those of a field's `values` that are rejected."""
        if not values:
            return []
        rejected = [label for key in {None, outermost} for label in self._values.get((name, key), ())]
        if not rejected:
            return []
        distinct = list(dict.fromkeys(values))
        allowed = set(extracted.differences(name, rejected, distinct)[1])
        return [value for value in values if value not in allowed]

    def _add_record(self, rejected: LabelledRecord, element: Element | None) -> None:
        for prefix, record in rejections_in(rejected):
            if element is None or not self._positions:  # A page's only record has no elements of its own.
                self._records[prefix, None].append(record)
            elif (position := self._holding(element)) is None:
                continue
            elif prefix:
                self._records[prefix, position].append(record)
            else:
                self.pointed_at.add(position)

    def _reading(self, element: Element | None, name: str, matches: Sequence[Match]) -> list[int | None]:
        """The records in which a value that was rejected at `element` is wrong."""
        if element is None:
            return [None]
        if (position := self._holding(element)) is not None:
            return [position]
        # It is outside the records, as a heading is, or the wrapper does not tell their elements.
        related = {*element.iter("*"), *element.iterancestors()}
        return [
            position
            for position, match in enumerate(matches)
            if related.intersection(match.sources.get(name, ()))
            or not (match.elements or match.sources.get(name))
        ]

    def _holding(self, element: Element) -> int | None:
        """The record that holds `element`, or else the only one that it holds."""
        for node in (element, *element.iterancestors()):
            if node in self._positions:
                return self._positions[node]
        held = {self._positions[node] for node in element.iter("*") if node in self._positions}
        return held.pop() if len(held) == 1 else None
