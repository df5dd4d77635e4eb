"""Where on its page a label was pointed out. A place is a hint: the label's value still decides."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import NamedTuple

from ..documents.page import Element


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
