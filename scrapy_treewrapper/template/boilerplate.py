"""The parts of a page that frame its content: menus, footers, filters, adverts and what is hidden."""

from __future__ import annotations

from functools import lru_cache

from ..health.intruders import intruder_words, words_of
from .forest import NONE, Forest

_TAGS = frozenset("nav footer aside select head template noscript dialog svg button".split())
_ROLES = frozenset("navigation banner contentinfo complementary menu menubar dialog listbox".split())
_WORDS = frozenset(
    "nav navbar navigation menu submenu dropdown footer sidebar filter filters facet facets refinements "
    "pagination pager modal popup overlay cookie related recommendations recommended similar carousel "
    "suggestions "
    "share social".split()
)
#: What is left of the weight of something in the furniture. A name is less sure than a tag.
_BY_TAG = 0.1
_BY_NAME = 0.3


class Boilerplate:
    def __init__(self, forest: Forest) -> None:
        self.forest = forest
        self._weights: dict[int, float] = {NONE: 1.0}

    def weight_of(self, node: int) -> float:
        """1 for content, and less the surer it is that the node only frames it."""
        unknown = []
        while node not in self._weights:
            unknown.append(node)
            node = self.forest.parents[node]
        weight = self._weights[node]
        for inner in reversed(unknown):
            weight = self._weights[inner] = min(weight, self._own_weight(inner))
        return weight

    def _own_weight(self, node: int) -> float:
        forest, element = self.forest, self.forest.elements[node]
        # A name such as `has-sidebar` on what holds the whole page says nothing about its parts.
        if 3 * (forest.ends[node] - node) > 2 * len(forest.ranges[forest.scope_of(node)]) and forest.tags[
            node
        ] not in ("nav", "footer"):
            return 1.0
        if forest.tags[node] in _TAGS or element.get("role") in _ROLES:
            return _BY_TAG
        is_hidden = element.get("hidden") is not None or "display:none" in element.get("style", "").replace(
            " ", ""
        )
        return (
            _BY_NAME
            if is_hidden or _is_named_so(f"{element.get('class', '')} {element.get('id', '')}")
            else 1.0
        )


@lru_cache(maxsize=8192)
def _is_named_so(names: str) -> bool:
    return not _WORDS.isdisjoint(words_of(names)) or bool(intruder_words(names) - {"total", "totals"})
