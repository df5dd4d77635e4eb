"""Finds what became of each part of an example, by following its texts and attribute values."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise
from operator import attrgetter
from typing import NamedTuple, TypeAlias

from ..documents.text import collapse
from .terms import TEXT, TOP, Term, is_element, is_layout, preorder, walk

#: The `id` of a node, and one of its attributes or None for the node itself.
Place: TypeAlias = tuple[int, str | None]
Block: TypeAlias = tuple[list[Term], list[Term]]


class Value(NamedTuple):
    """A text, an attribute's value, or an element that is only a tag. Classes are structure, not values."""

    place: Place
    text: str
    is_tag: bool
    holder: str
    path: int

    @property
    def is_caption(self) -> bool:
        return self.place[1] is None and (self.holder in ("dt", "th", "label") or self.text.endswith(":"))


class _ValueRange(NamedTuple):
    """The values in a subtree that both sides have, numbered in their old order."""

    first: int
    last: int
    total: int


class Alignment:
    def __init__(self, before: Term, after: Term) -> None:
        paths: dict[tuple[int, str], int] = {}
        old, new = _values(before, paths), _values(after, paths)
        self.destinations = _destinations(old, new)
        kept = [value.place for value in old if value.place in self.destinations]
        numbers = {place: number for number, place in enumerate(kept)}
        numbers |= {self.destinations[place]: number for number, place in enumerate(kept)}
        self.old_values = [value for value in old if not value.is_tag]
        self.lost_values = [value for value in self.old_values if value.place not in numbers]
        self.new_values = [value for value in new if value.place not in numbers and not value.is_tag]
        self._lost_captions = {value.place[0] for value in self.lost_values if value.is_caption}
        self._previous: dict[int, Term] = {}
        self._following: dict[int, Term] = {}
        for parent in preorder(before, after):
            for left, right in pairwise(content(parent)):
                self._following[id(left)], self._previous[id(right)] = right, left
        self._spans: dict[int, _ValueRange | None] = {}
        self._content_spans: dict[int, _ValueRange | None] = {}
        old_nests, new_nests = self._measure(before, numbers), self._measure(after, numbers)
        self._counterparts: dict[int, Term] = {}
        for span, nest in old_nests.items():
            self._pair_nested(nest, new_nests.get(span, []))

    def counterpart(self, node: Term) -> Term | None:
        """The new node that holds just the values of this old one."""
        return self._counterparts.get(id(node))

    def previous(self, node: Term) -> Term | None:
        return self._previous.get(id(node))

    def following(self, node: Term) -> Term | None:
        return self._following.get(id(node))

    def is_lost_caption(self, node: Term) -> bool:
        """Whether this is a dropped text that tells what its neighbour is, as "Author:" does."""
        return id(node) in self._lost_captions

    def holds_lost_caption(self, node: Term) -> bool:
        return not self.holds_values([node]) and any(map(self.is_lost_caption, preorder(node)))

    def keeps_content(self, old: Term, new: Term) -> bool:
        """Whether what is inside `old` went inside `new`, and can be translated by rules of its own."""
        before, after = content(old), content(new)
        if self._content_spans[id(old)] != self._content_spans[id(new)] or (after and not before):
            return False
        return is_one_text(after) or not is_one_text(before)

    def holds_values(self, nodes: Sequence[Term]) -> bool:
        return any(self._spans.get(id(node)) for node in nodes)

    def blocks(self, before: Sequence[Term], after: Sequence[Term]) -> Iterator[Block]:
        """Cut two rows of siblings, which hold the same values, into the shortest runs that still do."""
        ends = {span.last: at for at, node in enumerate(before) if (span := self._spans.get(id(node)))}
        old_start = new_start = seen = 0
        first = min((span.first for node in before if (span := self._spans.get(id(node)))), default=0)
        furthest = -1
        cuts: list[Block] = []
        for at, node in enumerate(after):
            if span := self._spans.get(id(node)):
                seen, furthest = seen + span.total, max(furthest, span.last)
                if furthest == first + seen - 1 and furthest in ends:
                    cuts += self._split_lead(
                        before[old_start : ends[furthest] + 1], after[new_start : at + 1]
                    )
                    old_start, new_start = ends[furthest] + 1, at + 1
        cuts.append((list(before[old_start:]), list(after[new_start:])))
        return _anchored(cuts)

    def _split_lead(self, before: Sequence[Term], after: Sequence[Term]) -> list[Block]:
        """Set the deleted and inserted nodes at the start of a block apart from it."""
        old, new = (
            next(at for at, node in enumerate(row) if self._spans.get(id(node))) for row in (before, after)
        )
        lead = [node for node in before[:old] if not is_layout(node)]
        if lead and self.holds_lost_caption(lead[-1]):  # It says what the next node is, so it stays with it.
            old = next(at for at, node in enumerate(before) if node is lead[-1])
        return [(list(before[:old]), list(after[:new])), (list(before[old:]), list(after[new:]))]

    def _measure(self, tree: Term, numbers: dict[Place, int]) -> dict[_ValueRange, list[Term]]:
        """Note each node's span. Returns the nodes that have each span, innermost first."""
        nests = defaultdict(list)
        for node, entering in walk(tree):
            if entering:
                continue
            inside = _joined([self._spans[id(child)] for child in node.children])
            own = (numbers.get((id(node), name)) for name in (None, *dict(node.attributes)))
            span = _joined(
                [inside, *(_ValueRange(number, number, 1) for number in own if number is not None)]
            )
            self._content_spans[id(node)], self._spans[id(node)] = inside, span
            if span and is_element(node):
                nests[span].append(node)
        return nests

    def _pair_nested(self, old: list[Term], new: list[Term]) -> None:
        """Of elements nested around the same values, pair those with equal tags, then the others in turn."""
        labels = [node.label for node in new]
        old_start = new_start = 0
        for at, node in enumerate(old):
            if node.label in labels[new_start:]:
                same = labels.index(node.label, new_start)
                self._counterparts.update(zip(map(id, old[old_start:at]), new[new_start:same], strict=False))
                self._counterparts[id(node)] = new[same]
                old_start, new_start = at + 1, same + 1
        self._counterparts.update(zip(map(id, old[old_start:]), new[new_start:], strict=False))


def content(parent: Term) -> list[Term]:
    return [node for node in parent.children if not is_layout(node)]


def is_one_text(nodes: Sequence[Term]) -> bool:
    return len(nodes) == 1 and nodes[0].label == TEXT


def _joined(parts: list[_ValueRange | None]) -> _ValueRange | None:
    spans = [span for span in parts if span]
    if len(spans) < 2:
        return spans[0] if spans else None
    return _ValueRange(min(s.first for s in spans), max(s.last for s in spans), sum(s.total for s in spans))


def _anchored(cuts: list[Block]) -> Iterator[Block]:
    """Blocks without their old layout. An insertion has nothing to match, so it joins its neighbour."""
    blocks: list[Block] = []
    waiting: list[Term] = []
    for before, after in cuts:
        before = [node for node in before if not is_layout(node)]
        is_insertion = not all(map(is_layout, after))
        if before:
            blocks.append((before, waiting + after))
            waiting = []
        elif is_insertion and blocks:
            blocks[-1][1].extend(after)
        elif is_insertion:
            waiting = after
    for before, after in blocks:
        filled = [at for at, node in enumerate(after) if not is_layout(node)]
        if filled:
            yield before, after[filled[0] : filled[-1] + 1]
        else:
            yield from (([node], []) for node in before)


def _values(tree: Term, paths: dict[tuple[int, str], int]) -> list[Value]:
    """`paths` numbers each path of tags from the root, alike for the two sides."""
    values = []
    parents = [(TOP, -1)]
    for node, entering in walk(tree):
        if not entering:
            parents.pop()
            continue
        holder, path = parents[-1][0], paths.setdefault((parents[-1][1], node.label), len(paths))
        parents.append((node.label, path))
        attributes = [(name, value) for name, value in node.attributes if name != "class"]
        values += [
            Value((id(node), name), collapse(value), False, f"@{name}", path) for name, value in attributes
        ]
        if node.label == TEXT and not is_layout(node):
            values.append(Value((id(node), None), collapse(node.text), False, holder, path))
        elif is_element(node) and not attributes and not content(node):
            values.append(Value((id(node), None), node.label, True, holder, path))
    return values


def _destinations(old: list[Value], new: list[Value]) -> dict[Place, Place]:
    """Equal values are paired in order: first those that kept their path, then their tag, then the rest."""
    destinations: dict[Place, Place] = {}
    for sameness in (("text", "is_tag", "holder", "path"), ("text", "is_tag", "holder"), ("text", "is_tag")):
        taken = set(destinations.values())
        groups: defaultdict[object, tuple[list[Place], list[Place]]] = defaultdict(lambda: ([], []))
        for side, values in enumerate((old, new)):
            for value in values:
                if value.place not in destinations and value.place not in taken:
                    groups[attrgetter(*sameness)(value)][side].append(value.place)
        for sources, targets in groups.values():
            destinations.update(zip(sources, targets, strict=False))
    return destinations
