"""Which clicks belong to one record.

A record is a stretch of the page, so the question is where to cut the clicks once they are in page order.
Elements that look like a clicked one stand in for the values that were not clicked. They tell a second
title, which starts a new record, from a second tag, which joins the first.
"""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Mapping, Sequence
from itertools import groupby, pairwise
from typing import TypeAlias

from ..documents.page import Element
from .marks import Field, Group, Pick
from .sheet import Sheet

_Shape: TypeAlias = tuple[int, frozenset[str], int]


class Layout:
    """Where a page's fields seem to be, going by the picks on it."""

    def __init__(self, sheet: Sheet, picks: Iterable[Pick], fields: Mapping[str, Field]) -> None:
        self._sheet, self._fields = sheet, fields
        self._picks = sorted((pick for pick in picks if pick.node is not None), key=_node)
        # Fields that are read from one element, such as a title and its link, are one kind of thing.
        self._kinds = {pick.field: pick.field for pick in self._picks}
        for first, second in pairwise(self._picks):
            if first.node == second.node:
                old, new = self._kinds[second.field], self._kinds[first.field]
                self._kinds = {name: new if kind == old else kind for name, kind in self._kinds.items()}
        shapes = _shapes(sheet, {sheet.elements[_node(pick)].tag for pick in self._picks})
        kinds_of: dict[_Shape, set[str]] = {}
        for pick in self._picks:
            kinds_of.setdefault(shapes[_node(pick)], set()).add(self._kinds[pick.field])
        self._kind_at = {
            node: min(kinds_of[shape]) for node, shape in shapes.items() if len(kinds_of.get(shape, ())) == 1
        }
        self._kind_at.update((_node(pick), self._kinds[pick.field]) for pick in self._picks)
        self._nodes = sorted(self._kind_at)

    def picks_like(self, node: int) -> list[Pick]:
        """The picks that were made from elements like this one."""
        return [pick for pick in self._picks if self._kinds[pick.field] == self._kind_at.get(node)]

    def groups(self, is_list_page: bool) -> tuple[Group, ...]:
        """The picks as records. Unless it `is_list_page`, only a repeated field shows that it has several."""
        groups: list[list[Pick]] = []
        for pick in self._picks:
            if not groups or self._is_taken(pick, groups[-1]) or self._are_apart(groups[-1][-1], pick):
                groups.append([])
            groups[-1].append(pick)
        repeats = sum(len({pick.field for pick in group}) for group in groups) > len(self._kinds)
        if groups and not (repeats or is_list_page):
            return (tuple(self._picks),)
        return tuple(map(tuple, groups))

    def _is_taken(self, pick: Pick, group: list[Pick]) -> bool:
        is_single = self._fields[pick.field].is_list is False
        return is_single and any(other.field == pick.field for other in group)

    def _are_apart(self, first: Pick, second: Pick) -> bool:
        parent, left, right = self._fork(first, second)
        if parent is None or left is None or right is None:
            return False
        if len(set(self._kinds.values())) == 1:
            return not self._fields[second.field].is_list
        on_left, on_right = set(self._kinds_in(left)), set(self._kinds_in(right))
        if on_left & on_right and len(on_left | on_right) > 1:  # Two elements that each hold a record.
            return True
        # Records with no element of their own: the fields come round again, and the first starts a record.
        turns = [kind for kind, _ in groupby(self._kinds_in(parent))]
        if turns.count(turns[0]) == 1:
            return False
        start, end = (bisect_right(self._nodes, _node(pick)) for pick in (first, second))
        between = [self._kind_at[node] for node in self._nodes[start - 1 : end]]
        may_repeat = self._fields[turns[0]].is_list
        return any(kind == turns[0] and not (may_repeat and last == kind) for last, kind in pairwise(between))

    def _fork(self, first: Pick, second: Pick) -> tuple[Element | None, Element | None, Element | None]:
        """The nearest element that holds both picks, and its children that hold each."""
        elements = (self._sheet.elements[_node(pick)] for pick in (first, second))
        left, right = ([*reversed(list(e.iterancestors())), e, None] for e in elements)
        for depth, (one, other) in enumerate(zip(left, right, strict=False)):
            if one is not other or one is None:
                return left[depth - 1], one, other
        raise AssertionError("Both paths end in None.")

    def _nodes_in(self, element: Element) -> Sequence[int]:
        numbers = self._sheet.numbers
        after = (e for above in (element, *element.iterancestors()) for e in above.itersiblings("*"))
        following = next(after, None)
        end = len(numbers) if following is None else numbers[following]
        return self._nodes[bisect_left(self._nodes, numbers[element]) : bisect_left(self._nodes, end)]

    def _kinds_in(self, element: Element) -> list[str]:
        return [self._kind_at[node] for node in self._nodes_in(element)]


def placed(pick: Pick, groups: Sequence[Group], proposed: Sequence[Group]) -> tuple[Group, ...]:
    """Settled `groups` with one more pick. It joins the nearest of its companions in `proposed`."""
    companions = [other for group in proposed if pick in group for other in group if other != pick]
    nearest = min(companions, key=lambda other: abs(_node(other) - _node(pick)), default=None)
    for index, group in enumerate(groups):
        if nearest in group:
            joined = in_page_order([*(p for p in group if p != Pick(pick.field, None)), pick])
            return (*groups[:index], joined, *groups[index + 1 :])
    return inserted((pick,), groups)


def inserted(new: Group, groups: Sequence[Group]) -> tuple[Group, ...]:
    """`groups` with one more, before the first that comes later in the page."""
    start = max(map(_node, new))
    index = next((i for i, group in enumerate(groups) if max(map(_node, group)) > start), len(groups))
    return (*groups[:index], new, *groups[index:])


def in_page_order(picks: Iterable[Pick]) -> Group:
    return tuple(sorted(picks, key=_node))


def _node(pick: Pick) -> int:
    return -1 if pick.node is None else pick.node


def _shapes(sheet: Sheet, tags: set[str]) -> dict[int, _Shape]:
    """For the elements with these tags, what look-alikes share: path, nearest classes and table column."""
    paths: dict[tuple[int, str], int] = {}
    shapes: dict[Element | None, _Shape] = {None: (-1, frozenset(), 0)}
    cells: dict[Element | None, int] = {}
    for element in sheet.elements:
        parent = element.getparent()
        path, classes, column = shapes[parent]
        if element.tag in ("td", "th"):
            column = cells[parent] = cells.get(parent, 0) + 1
        # The first class says what a thing is; later ones tend to be its state. Digits mark one instance.
        own = [name for name in element.get("class", "").split() if not any(map(str.isdigit, name))]
        if own or element.tag in ("tr", "li"):
            classes = frozenset(own[:1] if element.tag not in ("tr", "li") else ())
        shapes[element] = (paths.setdefault((path, element.tag), len(paths)), classes, column)
    return {node: shapes[element] for node, element in enumerate(sheet.elements) if element.tag in tags}
