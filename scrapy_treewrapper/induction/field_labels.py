"""What the labels say about one field."""

from __future__ import annotations

from dataclasses import dataclass, field
from functools import cached_property

from ..health.shapes import shape_of
from ..values.texts import folded
from .names import words_of
from .spots import Wanted


@dataclass
class FieldLabels:
    """What is known of one field in each scope of a forest."""

    name: str
    is_list: bool
    #: A scope's labels: empty where the field is absent, None where it is not labelled.
    wanted: list[list[Wanted] | None]
    #: Values that a scope must not give.
    rejected: list[list[Wanted]]
    #: Scopes in which a list's labels may be only some of its values.
    partial: list[bool]
    #: The folded labels of all fields, which are not the template's words.
    values: frozenset[str] = frozenset()
    as_html: bool = False
    #: The labels are a sample from all over the page, not the start of one list.
    is_scattered: bool = False
    #: The scopes are whole pages, not records.
    is_page_wide: bool = False
    #: Elements that earlier rules have read, and scopes that they have settled.
    read: set[int] = field(default_factory=set)
    settled: set[int] = field(default_factory=set)

    @cached_property
    def shapes(self) -> set[str]:
        return {shape_of(one.label) for wanted in self.wanted for one in wanted or ()}

    @cached_property
    def own_values(self) -> list[str]:
        labels = (folded(str(one.label)) for wanted in self.wanted for one in wanted or ())
        return [label for label in dict.fromkeys(labels) if len(label) > 1][:50]

    @cached_property
    def is_lone_list(self) -> bool:
        """A list of which no example shows how two values stand together."""
        return self.is_list and all(len(wanted or ()) <= 1 for wanted in self.wanted)

    @cached_property
    def proper_words(self) -> set[str]:
        """The words of the labels that are names, such as a town's or a firm's."""
        labels = (str(one.label) for wanted in self.wanted for one in wanted or ())
        return {word for label in labels if label.istitle() for word in label.split()}

    def share_of_name(self, text: str) -> float:
        """How much of the field's name is in `text`. People name a field much as the page does."""
        own = {word.rstrip("s") for word in words_of(self.name) if len(word) > 2}
        return len(own.intersection(word.rstrip("s") for word in words_of(text))) / len(own) if own else 0.0
