"""Chooses where each labelled value stands in the source, since most occur several times.

One record is placed first, in each of its likeliest ways. That gives the order of the fields and what
surrounds each, and the other records are placed to match it.
"""

from __future__ import annotations

import heapq
import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple, TypeAlias

from ...errors import LabelError
from ...examples.example import Label
from .lr_source import PageSource, Span

#: A record's values in page order.
Placing: TypeAlias = dict[str, Span]

_CONTEXT_BEFORE, _CONTEXT_AFTER = 30, 12
_PLACES_FOR_EACH_FIELD = 8
_MOST_PLACINGS = 12
_RECORDS_COMPARED = 6
_NEIGHBOURS = 20
_MOST_ANCHORS = 200


class NoFitError(LabelError):
    def __init__(self, field: str, reason: str) -> None:
        super().__init__(
            f'No LR-Wrapper fits field "{field}": {reason}. Leave that field out, or use the method "tree".'
        )


class PlacedRecord(NamedTuple):
    """A labelled record."""

    source: PageSource
    labels: dict[str, Label]
    origin: str

    def places(self, field: str) -> list[Span]:
        return self.source.find(self.labels[field])


class Placer:
    def __init__(self, rows: Sequence[PlacedRecord]) -> None:
        """The first of `rows` must have every field."""
        self._rows = rows
        self._context = cache(_context)

    def placings(self) -> Iterator[list[Placing | str]]:
        """For each way to place the first record: each record's placing, or its field out of order."""
        for model in self._first_placings():
            taken = {(self._rows[0].source, span) for span in model.values()}
            placed: list[Placing | str] = [model]
            for row in self._rows[1:]:
                placed.append(placing := self._place_like(row, model, taken))
                if not isinstance(placing, str):
                    taken.update((row.source, span) for span in placing.values())
            yield placed

    def _first_placings(self) -> list[Placing]:
        first = self._rows[0]
        anchor = min(first.labels, key=lambda field: len(first.places(field)))
        beam: list[tuple[float, Placing]] = [(0.0, {})]
        for field in sorted(first.labels, key=lambda field: field != anchor):
            merit = cache(lambda span, field=field: self._merit(field, span))
            grown = []
            for score, placing in beam:
                places = _around(first.places(field), placing[anchor].start if placing else 0)
                free = [
                    s for s in places if all(s.end <= t.start or t.end <= s.start for t in placing.values())
                ]
                scored = [
                    (score + merit(span) - _spread(span, placing), {**placing, field: span}) for span in free
                ]
                grown += heapq.nlargest(_PLACES_FOR_EACH_FIELD, scored, key=lambda pair: pair[0])
            if not grown:
                raise NoFitError(field, f"in {first.origin} it stands only where another field's value does")
            beam = heapq.nlargest(_MOST_PLACINGS, grown, key=lambda pair: pair[0])
        return [dict(sorted(placing.items(), key=lambda item: item[1])) for _, placing in beam]

    def _merit(self, field: str, span: Span) -> float:
        """Up to 1 for the same surroundings as the field's other values, and some for standing alone."""
        first = self._rows[0]
        others = [row for row in self._rows[1:] if field in row.labels][:_RECORDS_COMPARED]
        support = min(
            (
                max(self._likeness(span, row, other) for other in row.places(field)[:_MOST_ANCHORS])
                for row in others
            ),
            default=0.0,
        )
        before, after = self._context(first.source, span)
        return support + (0.3 if before[:1] in ">\"'" else 0) + (0.3 if after[:1] in "<\"'" else 0)

    def _likeness(self, model: Span, row: PlacedRecord, span: Span) -> float:
        one, other = self._context(self._rows[0].source, model), self._context(row.source, span)
        before, after = (_shared_length(*pair) for pair in zip(one, other, strict=True))
        # The first shared characters matter most: without them there is no delimiter at all.
        return float((before / _CONTEXT_BEFORE) ** 0.5 * 0.6 + (after / _CONTEXT_AFTER) ** 0.5 * 0.4)

    def _place_like(
        self, row: PlacedRecord, model: Placing, taken: set[tuple[PageSource, Span]]
    ) -> Placing | str:
        fields = [field for field in model if field in row.labels]
        anchor = min(fields, key=lambda field: len(row.places(field)))
        position = fields.index(anchor)
        best: tuple[float, Placing | str] = (float("-inf"), anchor)
        for anchor_span in row.places(anchor)[:_MOST_ANCHORS]:
            placing = {anchor: anchor_span}
            for outwards, forwards in ((fields[position + 1 :], True), (fields[:position][::-1], False)):
                edge: Span | None = anchor_span
                for field in outwards:
                    if edge and (edge := self._nearest(row, field, model[field], edge, forwards)):
                        placing[field] = edge
            if len(placing) < len(fields):
                if isinstance(best[1], str):
                    best = (best[0], next(field for field in fields if field not in placing))
                continue
            placing = {field: placing[field] for field in fields}
            score = sum(self._likeness(model[field], row, span) for field, span in placing.items())
            score -= _spread(anchor_span, placing)
            if score > best[0] + 0.05 and taken.isdisjoint((row.source, s) for s in placing.values()):
                best = (score, placing)
        return best[1]

    def _nearest(self, row: PlacedRecord, field: str, model: Span, edge: Span, forwards: bool) -> Span | None:
        """The nearest place beyond `edge` that is about as like the model as any nearby."""
        places = row.places(field)
        at = bisect_left(places, (edge.end if forwards else edge.start, 0))
        beyond = places[at : at + _NEIGHBOURS] if forwards else places[max(0, at - _NEIGHBOURS) : at][::-1]
        likeness = {
            span: self._likeness(model, row, span) for span in beyond if forwards or span.end <= edge.start
        }
        return next((span for span, like in likeness.items() if like >= 0.75 * max(likeness.values())), None)


def _context(source: PageSource, span: Span) -> tuple[str, str]:
    """The text before a value, backwards, and that after it. Numbers in them count as alike."""
    start, end = source.undecorated(span)
    before = re.sub(r"\d+", "0", source.text[max(0, start - 2 * _CONTEXT_BEFORE) : start])
    after = re.sub(r"\d+", "0", source.text[end : end + 2 * _CONTEXT_AFTER])
    return before[::-1][:_CONTEXT_BEFORE], after[:_CONTEXT_AFTER]


def _shared_length(one: str, other: str) -> int:
    return next(
        (at for at, (a, b) in enumerate(zip(one, other, strict=False)) if a != b), min(len(one), len(other))
    )


def _around(places: list[Span], offset: int) -> list[Span]:
    at = bisect_left(places, (offset, 0))
    return places[max(0, at - _NEIGHBOURS) : at + _NEIGHBOURS]


def _spread(span: Span, placing: Placing) -> float:
    """A cost that grows with the distance from `span` to the furthest of the other values."""
    distance = max((abs(span.start - other.start) for other in placing.values()), default=0)
    return distance / (distance + 5000)
