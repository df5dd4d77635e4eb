"""Records for pages that have no structure around them: made from each field's values across the page."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from itertools import chain, groupby, repeat
from operator import itemgetter
from typing import TypeAlias, TypeVar

from ..documents.page import Element
from ..documents.text import collapse
from ..values.base import Value
from .model import Field
from .reading import picked

T = TypeVar("T")
Found: TypeAlias = tuple[Element, Value]
Findings: TypeAlias = dict[str, list[Found]]


def tuples(values: Iterable[tuple[int, T]], multivalued: Sequence[bool]) -> list[list[list[T]]]:
    """The paper's grouping of (field number, value) pairs in page order, with a list for each field.

    A tuple is the longest run whose field numbers never fall. A field that holds one value also starts a
    new tuple when it repeats.
    """
    grouped: list[list[list[T]]] = []
    last = len(multivalued)
    for number, value in values:
        if number < last or (number == last and not multivalued[number]):
            grouped.append([[] for _ in multivalued])
        grouped[-1][number].append(value)
        last = number
    return grouped


def by_order(
    fields: Sequence[Field], columns: Sequence[list[Found]], roots: Sequence[Element]
) -> list[Findings]:
    places = {node: place for place, node in enumerate(node for root in roots for node in root.iter())}
    placed = []
    for number, field in enumerate(fields):
        reading = field.rules[0].reading
        for element, group in groupby(columns[number], key=itemgetter(0)):
            own = (
                _text_places(element, places, reading.pick)
                if reading.source == "text nodes" and element in places
                else []
            )
            ticks = chain(own, repeat(places.get(element, len(places))))
            placed += [(tick, number, found) for found, tick in zip(group, ticks, strict=False)]
    placed.sort(key=lambda entry: entry[:2])
    grouped = tuples((entry[1:] for entry in placed), [field.is_list for field in fields])
    return [{field.name: found for field, found in zip(fields, group, strict=True)} for group in grouped]


def by_column(fields: Sequence[Field], columns: Sequence[list[Found]]) -> list[Findings]:
    """Pair values by their count. A field with another count is left empty, since it cannot be paired."""
    count = max(map(len, columns))
    return [
        {
            field.name: [found[number]] if len(found) == count else []
            for field, found in zip(fields, columns, strict=True)
        }
        for number in range(count)
    ]


def _text_places(element: Element, places: dict[Element, int], pick: int) -> list[int]:
    """Where the picked text nodes of `element` stand: each at the last element that starts before it."""
    found = [places[element]] if collapse(element.text) else []
    for child in element:
        last = child
        while len(last):
            last = last[-1]
        if collapse(child.tail):
            found.append(places[last])
    return found[picked(pick)]
