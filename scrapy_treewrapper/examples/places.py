"""Where on its page a label was pointed out. A place is a hint: the label's value still decides."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import NamedTuple

from ..documents.page import Element, Page


class Place(NamedTuple):
    element: Element
    #: Empty for the element's text.
    attribute: str = ""
    #: Which occurrence of the label in that text is meant, counted from 0.
    occurrence: int = 0


@dataclass
class Places:
    #: By the record's index and the field's name. A nested field adds its own index and name to those:
    #: `(0, "reviews", 1, "title")`. One record in a record has the index 0.
    labels: dict[tuple[int | str, ...], list[Place]] = field(default_factory=dict)
    #: By the index in `rejected_records`: an element of that record. Equal records elsewhere are wanted.
    rejected_records: dict[int, Element] = field(default_factory=dict)
    #: By the field's name and the index in its `rejected_values`.
    rejected_values: dict[tuple[str, int], Element] = field(default_factory=dict)

    def on(self, page: Page) -> Places:
        """The same places in `page`, which may be another parse of the same source."""
        return Places(
            {
                key: [place._replace(element=_twin(place.element, page)) for place in places]
                for key, places in self.labels.items()
            },
            {key: _twin(element, page) for key, element in self.rejected_records.items()},
            {key: _twin(element, page) for key, element in self.rejected_values.items()},
        )


def _twin(element: Element, page: Page) -> Element:
    *line, top = [element, *element.iterancestors()]
    if page.root.getparent() is not None or top in page.roots():
        return element
    twin = page.roots()[sum(1 for _ in top.itersiblings("*", preceding=True))]
    for child in reversed(line):
        twin, top = twin[top.index(child)], child
    return twin
