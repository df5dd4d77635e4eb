"""How surely each node of a forest only frames the content, or is hidden."""

from __future__ import annotations

from ..documents.boilerplate import FRAME_ROLES, FRAME_TAGS, names_a_frame
from .forest import NONE, Forest

_WITHOUT_CONTENT = FRAME_TAGS | {"select", "head", "template", "noscript", "svg", "button"}
#: What is left of a node's weight. A name is less sure than a tag.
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
        tag, size = forest.tags[node], forest.ends[node] - node
        # A name such as `has-sidebar` on what holds the whole page says nothing about its parts.
        if 3 * size > 2 * len(forest.ranges[forest.scope_of(node)]) and tag not in ("nav", "footer"):
            return 1.0
        if tag in _WITHOUT_CONTENT or element.get("role") in FRAME_ROLES:
            return _BY_TAG
        style = element.get("style", "").replace(" ", "")
        is_hidden = element.get("hidden") is not None or "display:none" in style
        is_named_so = names_a_frame(element.get("class", "")) or names_a_frame(element.get("id", ""))
        return _BY_NAME if is_hidden or is_named_so else 1.0
