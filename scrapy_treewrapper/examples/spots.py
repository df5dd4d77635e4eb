"""How often, and in what kinds of place, a value stands on a page."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Hashable
from functools import cached_property

from ..documents.page import Page, attributes_of
from ..values.texts import value_key


class Spots:
    """A kind of place is told by the tags of an element and of its parent."""

    def __init__(self, page: Page) -> None:
        self._page = page

    def times(self, key: Hashable) -> int:
        """In how many places of one kind a value stands; 0 if the page does not spell it so.

        A title that is in the heading and in the breadcrumbs stands once, and a brand on three cards thrice.
        """
        return max(Counter(kind for kind, _ in self._of(key)).values(), default=0)

    def are_alike(self, one: set[tuple[str, Hashable]], other: set[tuple[str, Hashable]]) -> bool:
        """Whether a field's differing values stand in places of one kind and class, as in a list."""
        spots = [{(name, spot) for name, key in side for spot in self._of(key)} for side in (one, other)]
        return bool(spots[0] & spots[1])

    def _of(self, key: Hashable) -> list[tuple[Hashable, str | None]]:
        if not isinstance(key, str):
            return []
        return self._by_text.get(key) or [
            spot for text, spots in self._by_text.items() if key in text for spot in spots
        ]

    @cached_property
    def _by_text(self) -> dict[str, list[tuple[Hashable, str | None]]]:
        spots: dict[str, list[tuple[Hashable, str | None]]] = defaultdict(list)
        for element in (element for root in self._page.roots() for element in root.iter("*")):
            parent = element.getparent()
            tags = (None if parent is None else parent.tag, element.tag)
            texts = [("", element.text), *(("", child.tail) for child in element), *attributes_of(element)]
            for attribute, text in texts:
                if text and not text.isspace():
                    spots[str(value_key(text))].append(((tags, attribute), element.get("class")))
        return spots
