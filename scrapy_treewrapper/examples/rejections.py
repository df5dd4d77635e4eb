"""Which of a wrapper's records and values the counter-examples of a page rule out.

A rejection without a place hits whatever has its values. One with a place hits only the record that holds
its element, so a sponsored copy can be rejected while the real product stays.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from typing import TypeAlias

from ..documents.page import Element
from ..values.base import Value
from ..wrappers.base import Match, Wrapper
from .example import Example, Label, LabelledRecord, rejections_in
from .pairing import Extracted

#: The position of an extracted record in its list, after those of the records that hold it.
Positions: TypeAlias = tuple[int, ...]


class Rejections:
    """Each level of records has a prefix: "" for the page's own, and such as `reviews.` for inner ones."""

    def __init__(self, wrapper: Wrapper, example: Example) -> None:
        places = example.places
        has_places = places.rejected_records or places.rejected_values
        matches = wrapper.matches(example.page) if has_places else []
        self.records = [match.record for match in matches] if has_places else wrapper.extract(example.page)
        self._matches: dict[str, dict[Positions, Match]] = defaultdict(dict)
        self._holders: dict[str, dict[Element, Positions]] = defaultdict(dict)
        self._index(matches, "", ())
        self._pointed_at: dict[tuple[str, Positions], set[int]] = defaultdict(set)
        self._described: dict[str, list[LabelledRecord]] = defaultdict(list)
        #: By a field's dotted name, and the one record in which they are wrong; None for all records.
        self._values: dict[tuple[str, Positions | None], list[Label]] = defaultdict(list)
        for number, rejected in enumerate(example.rejected_records):
            self._add_record(rejected, places.rejected_records.get(number))
        for name, labels in example.rejected_values.items():
            for number, label in enumerate(labels):
                element = places.rejected_values.get((name, number))
                for positions in [None] if element is None else self._reading(element, name):
                    self._values[name, positions].append(label)

    def pointed_at(self, prefix: str, outer: Positions) -> set[int]:
        """The positions, in the list of the record at `outer`, that are rejected whatever their values."""
        return self._pointed_at.get((prefix, outer), set())

    def described_in(self, extracted: Extracted) -> set[int]:
        """The positions in `extracted` that are rejected for their values."""
        rejected = self._described.get(extracted.prefix, ())
        return {position for record in rejected for position in extracted.described_by(record)}

    def among(self, values: list[Value], name: str, extracted: Extracted, record: Positions) -> list[Value]:
        """Those of a field's `values` that are rejected."""
        rejected = [label for key in (None, record) if values for label in self._values.get((name, key), ())]
        if not rejected:
            return []
        allowed = set(extracted.differences(name, rejected, list(dict.fromkeys(values)))[1])
        return [value for value in values if value not in allowed]

    def _index(self, matches: Sequence[Match], prefix: str, outer: Positions) -> None:
        for position, match in enumerate(matches):
            positions = (*outer, position)
            self._matches[prefix][positions] = match
            self._holders[prefix].update(dict.fromkeys(match.elements, positions))
            for name, inner in match.inner.items():
                self._index(inner, f"{prefix}{name}.", positions)

    def _add_record(self, rejected: LabelledRecord, element: Element | None) -> None:
        for prefix, record in rejections_in(rejected):
            if element is None or not self._holders[prefix]:  # A lone record has no elements of its own.
                self._described[prefix].append(record)
            elif positions := self._holding(element, prefix):
                self._pointed_at[prefix, positions[:-1]].add(positions[-1])

    def _reading(self, element: Element, name: str) -> list[Positions | None]:
        """The records in which a value that was rejected at `element` is wrong."""
        prefix = max((known for known in self._matches if name.startswith(known)), key=len, default="")
        if positions := self._holding(element, prefix):
            return [positions]
        # It is outside the records, as a heading is, or the wrapper does not tell their elements.
        related = {*element.iter("*"), *element.iterancestors()}
        return [
            positions
            for positions, match in self._matches[prefix].items()
            if related.intersection(sources := match.sources.get(name.removeprefix(prefix), ()))
            or not (match.elements or sources)
        ]

    def _holding(self, element: Element, prefix: str) -> Positions | None:
        """The record that holds `element`, or else the only one that it holds."""
        holders = self._holders[prefix]
        for node in (element, *element.iterancestors()):
            if node in holders:
                return holders[node]
        held = {holders[node] for node in element.iter("*") if node in holders}
        return held.pop() if len(held) == 1 else None
