"""The unlabelled elements that stand in a list just as its labelled ones do, and so may belong to it."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from .field_labels import FieldLabels
from .forest import NONE, Forest, Mask
from .spots import Finder


def find_twins(finder: Finder, labels: FieldLabels, labelled: Mask) -> Mask:
    forest = finder.forest

    def kinds(node: int, top: int) -> tuple[tuple[str, str], ...]:
        """The tags from `node` up to `top`, the nearest with their classes."""
        line = [n for n in (node, *forest.ancestors(node)) if n > top]
        classed = line[: 2 if labels.is_scattered else 1]
        return tuple((forest.tags[n], forest.elements[n].get("class", "") * (n in classed)) for n in line)

    groups: dict[tuple[int, object], list[int]] = {}
    for node in np.flatnonzero(labelled).tolist():
        if labels.partial[scope := int(forest.scope_of[node])]:
            groups.setdefault((scope, kinds(node, NONE)), []).append(node)
    twins: list[int] = []
    for (scope, _), members in groups.items():
        top = _list_around(forest, members, forest.ranges[scope].start, labels.is_scattered)
        tag, kind = forest.tags[members[0]], kinds(members[0], top)
        alike = [n for n in range(top, forest.ends[top]) if forest.tags[n] == tag and kinds(n, top) == kind]
        if labels.is_scattered:
            twins += alike
            continue
        for stretch in _between_captions(finder, alike):
            if labelled[stretch].any():
                twins += [n for n in stretch if labelled[n] or finder.text.of(n) not in labels.values]
    return forest.mask_of(twins)


def _list_around(forest: Forest, members: list[int], root: int, is_scattered: bool) -> int:
    top = forest.common_ancestor([max(forest.parents[node], root) for node in members])
    is_one_bare_row = len(members) > 1 and forest.tags[top] == "tr" and not forest.elements[top].get("class")
    if is_scattered and not is_one_bare_row:
        return root
    return max(forest.parents[top], root) if forest.tags[top] == "li" and len(members) == 1 else top


def _between_captions(finder: Finder, nodes: list[int]) -> Iterator[list[int]]:
    """`nodes` in stretches that no caption interrupts, since a caption starts another list."""
    text, stretch = finder.text, list[int]()
    for node in nodes:
        if stretch and text.text[text.stops[stretch[-1]] : text.starts[node]].endswith((":", "：")):
            yield stretch
            stretch = []
        stretch.append(node)
    yield stretch
