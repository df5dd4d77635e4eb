"""A field of a Tree-Wrapper: rules that find its values in one record."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, TypeAlias

from ..documents.page import Element
from .paths import Path, Select, SelectFirsts, compiled, compiled_for_firsts
from .reading import Read, Reading, Value, reader

Found: TypeAlias = tuple[Element, Value]


class Rule(NamedTuple):
    path: Path
    reading: Reading = Reading()


@dataclass(frozen=True)
class Field:
    """A single value comes from the first rule that finds one. A list has the values of all rules."""

    name: str
    rules: tuple[Rule, ...]
    is_list: bool = False
    #: The value stands outside the record, as a heading over several records does.
    is_shared: bool = False

    @cached_property
    def compiled_rules(self) -> list[tuple[Select, Read]]:
        return [(compiled(rule.path), reader(rule.reading)) for rule in self.rules]

    def find(self, scopes: Sequence[Element], base_url: str) -> list[Found]:
        """The field's values in a record or a page, each with its element."""
        if self.is_list:
            return self.find_all(scopes, base_url)
        for select, read in self.compiled_rules:
            for scope in scopes:
                for element in select(scope):
                    if values := read(element, base_url):
                        return [(element, values[0])]
        return []

    @cached_property
    def select_firsts(self) -> SelectFirsts | None:
        return None if self.is_list else compiled_for_firsts(self.rules[0].path)

    def find_in_each(self, scopes: list[Element], firsts: list[Element], base_url: str) -> list[list[Found]]:
        """`find` for each of a few disjoint scopes. What `select_firsts` gave mostly has the values."""
        if len(firsts) != len(scopes):
            return [self.find((scope,), base_url) for scope in scopes]
        read = self.compiled_rules[0][1]
        return [
            [(first, values[0])] if (values := read(first, base_url)) else self.find((scope,), base_url)
            for scope, first in zip(scopes, firsts, strict=True)
        ]

    def find_all(self, scopes: Sequence[Element], base_url: str) -> list[Found]:
        values: dict[Element, list[Value]] = {}
        fruitful_rules = 0
        for select, read in self.compiled_rules:
            count = len(values)
            for scope in scopes:
                for element in select(scope):
                    if element not in values and (read_values := read(element, base_url)):
                        values[element] = read_values
            fruitful_rules += len(values) > count
        elements = in_page_order(values, scopes) if fruitful_rules > 1 else values
        return [(element, value) for element in elements for value in values[element]]


def in_page_order(elements: Iterable[Element], scopes: Sequence[Element]) -> list[Element]:
    wanted = set(elements)
    tags = {element.tag for element in wanted}
    return [element for scope in scopes for element in scope.iter(*tags) if element in wanted] if tags else []
