"""Records for pages that have no structure around them: made from each field's values across the page."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import TypeAlias, TypeVar

from ..page import Element
from .fields import Field, Found
from .values import collapse

T = TypeVar("T")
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


def by_order(fields: Sequence[Field], roots: Sequence[Element], base_url: str) -> list[Findings]:
    places = {node: place for place, node in enumerate(node for root in roots for node in root.iter())}
    placed = []
    for number, field in enumerate(fields):
        among_children = any(rule.reading.source == "text nodes" for rule in field.rules)
        text_places: dict[Element, dict[str, list[int]]] = {}
        for element, value in field.find_all(roots, base_url):
            place = places[element]
            if among_children:
                if element not in text_places:
                    text_places[element] = _text_places(element, places)
                place = (text_places[element].get(str(value)) or [place]).pop()
            placed.append((place, number, (element, value)))
    placed.sort(key=lambda entry: entry[:2])
    grouped = tuples((entry[1:] for entry in placed), [field.is_list for field in fields])
    return [{field.name: found for field, found in zip(fields, group, strict=True)} for group in grouped]


def by_column(fields: Sequence[Field], roots: Sequence[Element], base_url: str) -> list[Findings]:
    """Pair values by their count. A field with another count is left empty, since it cannot be paired."""
    columns = {field.name: field.find_all(roots, base_url) for field in fields}
    count = max(map(len, columns.values()))
    return [
        {name: [found[number]] if len(found) == count else [] for name, found in columns.items()}
        for number in range(count)
    ]


def _text_places(element: Element, places: dict[Element, int]) -> dict[str, list[int]]:
    """Where each text node of `element` stands, last first: at the last element that starts before it."""
    found: dict[str, list[int]] = {}
    for child in reversed(element):
        last = child
        while len(last):
            last = last[-1]
        found.setdefault(collapse(child.tail), []).append(places[last])
    found.setdefault(collapse(element.text), []).append(places[element])
    return found
