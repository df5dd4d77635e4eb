"""Whether two elements are the same part of a template, as two records of one list are."""

from __future__ import annotations

from functools import cached_property

from .forest import NONE, Forest
from .names import Quality, quality_of

_MAX_PARTS = 300
_FORMATTING = frozenset(("font", "center", "b", "i", "u", "small", "nobr"))
_LASTING = (Quality.MEANINGFUL, Quality.HASHED)


class Likeness:
    def __init__(self, forest: Forest) -> None:
        self.forest = forest
        self._parts: dict[int, frozenset[str]] = {}
        self._names: dict[int, frozenset[str]] = {}

    def of_content(self, one: int, other: int) -> float:
        """From 0 to 1: how many kinds of element the two have in common."""
        a, b = self._parts_of(one), self._parts_of(other)
        return 2 * len(a & b) / (len(a) + len(b))

    def of_name(self, one: int, other: int) -> bool:
        """Whether nothing in their tags and names sets the two apart."""
        a, b = self.names(one), self.names(other)
        return self.forest.tags[one] == self.forest.tags[other] and bool(a & b or not a or not b)

    def is_nested_twin(self, outer: int, inner: int) -> bool:
        """Whether `inner` is a record of the same kind as `outer`, which has values of its own."""
        forest = self.forest
        if outer == inner or not self.of_name(outer, inner) or not self.names(outer) & self.names(inner):
            return False
        own = {forest.tags[child] for child in forest.children(outer) if not forest.holds(child, inner)}
        return bool(own & {forest.tags[child] for child in forest.children(inner)})

    def of_place(self, one: int, other: int) -> bool:
        """Whether the two stand in one list, or in lists of one kind."""
        while one != other and NONE not in (one, other):
            if not self.of_name(one, other):
                return False
            one, other = self._holders[one], self._holders[other]
        return one == other

    @cached_property
    def _holders(self) -> list[int]:
        """Each node's parent, past formatting: a tag that is never closed nests each record one deeper."""
        holders: list[int] = []
        for parent in self.forest.parents:
            holders.append(
                holders[parent] if parent != NONE and self.forest.tags[parent] in _FORMATTING else parent
            )
        return holders

    def names(self, node: int) -> frozenset[str]:
        if node not in self._names:
            element = self.forest.elements[node]
            classes = [name for name in element.get("class", "").split() if quality_of(name) in _LASTING]
            is_named = not classes and quality_of(element.get("id") or "0") is Quality.MEANINGFUL
            self._names[node] = frozenset([element.get("id", "")] if is_named and len(element) else classes)
        return self._names[node]

    def _parts_of(self, node: int) -> frozenset[str]:
        if node not in self._parts:
            forest, parts = self.forest, {""}
            for inner in range(node + 1, min(forest.ends[node], node + _MAX_PARTS)):
                tag = forest.tags[inner]
                parts.add(f"{forest.tags[forest.parents[inner]]}>{tag}")
                parts.update(f"{tag}.{name}" for name in self.names(inner))
            self._parts[node] = frozenset(parts)
        return self._parts[node]
