"""How much an element is built like some records, and where the rest of their list may stand."""

from __future__ import annotations

from collections.abc import Collection, Iterable
from functools import lru_cache
from typing import TypeAlias

from ..documents.text import HIGHLIGHTS
from .families import names_of
from .forest import Forest, Kind
from .slots import Template

Build: TypeAlias = frozenset[tuple[str, str]]

_LOOKED_AT = 150
_MODELS = 12
_TWINS = 0.8


def build_of(forest: Forest, node: int, end: int | None = None) -> Build:
    """The tags inside an element, each with its parent's, and the classes there. `end` cuts it short."""
    tags, parents, parts = forest.tags, forest.parents, set[tuple[str, str]]()
    for inner in range(node + 1, min(end or forest.ends[node], node + _LOOKED_AT)):
        tag, names = kind = forest.kind(inner)
        if names or tag not in HIGHLIGHTS or forest.text.length(inner) == forest.text.length(parents[inner]):
            parts.update(_parts_of(tags[parents[inner]], kind))
    return frozenset(parts)


@lru_cache(maxsize=4096)
def _parts_of(parent_tag: str, kind: Kind) -> Build:
    tag, names = kind
    return frozenset([(parent_tag, tag), *((tag, name) for name in sorted(names)[:3])])


def likeness_to(models: Iterable[Build], build: Build) -> float:
    """How much a build is like the nearest of some models. Extra parts count less than missing ones."""
    return max((len(build & model) + 1) / (len(model) + 1 + len(build - model) / 3) for model in models)


def built_like(forest: Forest, model: int, node: int) -> float:
    return likeness_to([build_of(forest, model)], build_of(forest, node))


def are_twins(forest: Forest, model: int, node: int) -> bool:
    return forest.tags[model] == forest.tags[node] and built_like(forest, model, node) > _TWINS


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
