"""Finds the elements that are built like some records, and says how near to them they stand."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Sequence
from typing import NamedTuple, TypeAlias

from ..documents.text import HIGHLIGHTS
from ..sampling import spread
from .families import names_of
from .forest import NONE, Forest
from .names import Quality, quality_of
from .slots import Template

Build: TypeAlias = frozenset[tuple[str, str]]

_LOOKED_AT = 150
_MODELS = 12
#: How much of a record's build an element must have: beside the records, and elsewhere.
_ALIKE_BESIDE = 0.4
_ALIKE_ELSEWHERE = 0.55


class Kin(NamedTuple):
    #: In the slot of the records, or named like them and in their list.
    near: list[int]
    #: Built and named like the records, but in another part of the page.
    far: list[int]
    #: Named like the records and in their list, but built otherwise.
    odd: list[int]


def build_of(forest: Forest, node: int) -> Build:
    """The tags inside an element, each with its parent's, and the classes there."""
    tags, parents, parts = forest.tags, forest.parents, set()
    for inner in range(node + 1, min(forest.ends[node], node + _LOOKED_AT)):
        tag, names = forest.kind(inner)
        if names or tag not in HIGHLIGHTS or forest.text.length(inner) == forest.text.length(parents[inner]):
            parts.add((tags[parents[inner]], tag))
            parts.update((tag, name) for name in sorted(names)[:3])
    return frozenset(parts)


class Likeness:
    """How much an element is built like the nearest of some models. Extra parts count less than missing
    ones."""

    def __init__(self, forest: Forest, models: Sequence[int]) -> None:
        self.forest = forest
        self.models = list(dict.fromkeys(build_of(forest, node) for node in spread(models, _MODELS)))
        self._known: dict[int, float] = {}

    def of(self, node: int) -> float:
        if node not in self._known:
            build = build_of(self.forest, node)
            self._known[node] = max(
                (len(build & model) + 1) / (len(model) + 1 + len(build - model) / 3) for model in self.models
            )
        return self._known[node]


def kin_of(template: Template, records: Collection[int]) -> Kin:
    forest = template.forest
    likeness = Likeness(forest, sorted(records))
    names = _Names(forest, records)
    parents = like_parents(template, {forest.parents[node] for node in records} - {NONE})
    candidates = [
        node
        for tag in {forest.tags[node] for node in records}
        for node in forest.with_tag(tag)
        if node not in records and (forest.parents[node] in parents or names.tell(node))
    ]
    has_text = any(forest.text.length(node) for node in records)
    beside = {
        node
        for node in candidates
        if forest.parents[node] in parents
        and names.agree(node)
        and (forest.text.length(node) or not has_text)
        and (likeness.of(node) >= _ALIKE_BESIDE or names.are_all(node))
    }
    named = [node for node in candidates if node not in beside and names.tell(node)]
    alike = [node for node in named if likeness.of(node) >= _ALIKE_ELSEWHERE]
    # Where a page is built otherwise around its list, its largest group of like elements is that list.
    having = {forest.scope_of(node) for node in (*records, *beside)}
    sizes = Counter(forest.parents[node] for node in alike if forest.scope_of(node) not in having)
    largest = {forest.scope_of(parent): parent for parent, _ in reversed(sizes.most_common())}
    beside.update(node for node in named if largest.get(forest.scope_of(node)) == forest.parents[node])
    lists = _lists(forest, [*records, *beside])
    in_list = {n for n in named if (scope := forest.scope_of(n)) in lists and forest.holds(lists[scope], n)}
    near = beside | in_list.intersection(alike)
    outer = {*records, *beside}
    odd = [node for node in sorted(in_list - near) if outer.isdisjoint(forest.ancestors(node, 20))]
    return Kin(sorted(near), sorted(set(alike) - near), odd)


def like_parents(template: Template, parents: Collection[int]) -> set[int]:
    """The elements that hold the rest of a list, and the list on other pages."""
    forest, found = template.forest, set(parents)
    for parent in list({forest.kind(node): node for node in sorted(parents)}.values())[:_MODELS]:
        # A list can come in sections or in rows, but the cells of a layout table each hold something else.
        line = [parent, *forest.ancestors(parent, 3)]
        entries = {
            n for n in line if forest.tags[n] != "td" and (names_of(forest, n) or forest.tags[n] != "div")
        }
        found.update(template.slot_of(parent, entries).members)
        found.update(template.slot_of(parent).members)
        if name := forest.elements[parent].get("id"):
            found.update(
                n for n in forest.with_tag(forest.tags[parent]) if forest.elements[n].get("id") == name
            )
    return found


def _lists(forest: Forest, records: Sequence[int]) -> dict[int, int]:
    """For each scope, the element that holds its records."""
    by_scope: dict[int, list[int]] = {}
    for node in records:
        by_scope.setdefault(forest.scope_of(node), []).append(max(forest.parents[node], 0))
    return {scope: forest.common_ancestor(parents) for scope, parents in by_scope.items()}


class _Names:
    """The classes, and other names, of some records."""

    def __init__(self, forest: Forest, records: Collection[int]) -> None:
        self.forest = forest
        self.sets = {names_of(forest, node) for node in records}
        counts = Counter(name for node in records for name in names_of(forest, node))
        self.common = {name for name, count in counts.items() if count == len(records)}
        self.telling = {name for name in self.common if quality_of(name) is not Quality.STYLING}

    def tell(self, node: int) -> bool:
        return 0 < len(self.telling) <= 2 * len(self.telling & names_of(self.forest, node))

    def are_all(self, node: int) -> bool:
        return bool(self.telling) and names_of(self.forest, node) in self.sets

    def agree(self, node: int) -> bool:
        own = names_of(self.forest, node)
        if not self.common:
            return own in self.sets or not any(self.sets) or any(own & names for names in self.sets)
        return 2 * len(own & self.common) >= len(self.common)
