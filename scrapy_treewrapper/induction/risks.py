"""Of several elements that hold a label, which is likely to hold the value on other pages too."""

from __future__ import annotations

from ..wrappers.reading import Reading
from .field_labels import FieldLabels
from .names import is_highlight
from .spots import Finder, Wanted


class Risks:
    def __init__(self, finder: Finder, labels: FieldLabels, reading: Reading) -> None:
        self.forest, self.text, self.labels, self.reading = finder.forest, finder.text, labels, reading
        self._mentions: dict[Wanted, tuple[list[int], float]] = {}

    def of(self, node: int, wanted: Wanted) -> float:
        """What it costs to read the value from `node`, in the units of a path's cost."""
        return self._of_nesting(node) + self._of_place(node, wanted) + self._of_cutting(wanted)

    def _of_cutting(self, wanted: Wanted) -> float:
        """A value that a page shows by itself is, within a longer text, only being mentioned."""
        is_part = self.labels.is_page_wide and self.reading.cuts and len(str(wanted.label)) >= 5
        return 1.2 if is_part and any(s.is_whole and not s.attribute for s in wanted.spots[:200]) else 0.0

    def _of_nesting(self, node: int) -> float:
        """Of nested elements with the same text, the innermost is safest, unless it is a highlight."""
        forest, length = self.forest, self.text.length
        if self.reading[:4] != Reading()[:4]:
            return 0.0
        parent = forest.parents[node]
        if is_highlight(forest.elements[node]) and parent >= 0 and length(parent) == length(node):
            return 0.4 if forest.tags[node] in ("b", "strong", "i") else 1.5
        inner = [n for n in range(node + 1, min(forest.ends[node], node + 30)) if length(n) == length(node)]
        tags = {forest.tags[n] for n in inner if not is_highlight(forest.elements[n])}
        # Around a list's one value, an element would run a longer list's values together.
        return 2.0 if self.labels.is_lone_list and tags & {"a", "li"} else 0.15 * bool(tags)

    def _of_place(self, node: int, wanted: Wanted) -> float:
        """A page states a value in its own place first. Later mentions are in boxes that come and go."""
        if (
            self.labels.is_scattered
            or self.reading.type == "link"
            or self._is_heading(node)
            or self._is_named(node)
        ):
            return 0.0
        if wanted not in self._mentions:
            self._mentions[wanted] = self._mentions_of(wanted)
        ticks, better_place = self._mentions[wanted]
        return 0.25 * sum(tick < node for tick in ticks) + better_place

    def _mentions_of(self, wanted: Wanted) -> tuple[list[int], float]:
        """Where the label first stands, and what it costs to pass over a heading or a caption that has it."""
        spots = [s for s in wanted.spots[:200] if not s.attribute and self.forest.tags[s.node] != "title"]
        if len(str(wanted.label)) < 5:  # So short a value is elsewhere on the page by chance.
            return [], 1.5 * (len(self.labels.own_values) < 3 and any(self._is_named(s.node) for s in spots))
        whole = [spot for spot in spots if spot.is_whole][:30]
        return [spot.tick for spot in whole[:2]], 0.5 * any(self._is_heading(spot.node) for spot in whole)

    def _is_heading(self, node: int) -> bool:
        return any(self.forest.tags[n] == "h1" for n in (node, *self.forest.ancestors(node, 2)))

    def _is_named(self, node: int) -> bool:
        """Whether the element's names, its caption or its own first words speak of the field."""
        element, before = self.forest.elements[node], self.forest.elements[node].getprevious()
        said = [element.get(name, "") for name in ("class", "id", "itemprop")]
        said += [(part.text or "")[:40] for part in (element, before) if part is not None]
        return self.labels.share_of_name(" ".join(said)) > 0
