"""Which clicks belong to one record.

A record is a stretch of the page, so the question is where to cut the clicks once they are in page order.
Elements that look like a clicked one stand in for the values that were not clicked. They tell a second
title, which starts a new record, from a second tag, which joins the first.
"""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import groupby, pairwise
from typing import TypeAlias

from ..documents.page import Element
from ..documents.text import text_of
from .marks import Field, Group, Pick, holders_of
from .sheet import Sheet

_Fork: TypeAlias = tuple[Element | None, Element | None, Element | None]


class Layout:
    """Where a page's fields seem to be, going by the picks on it."""

    def __init__(
        self, sheet: Sheet, picks: Iterable[Pick], fields: Mapping[str, Field], depth: int = 0
    ) -> None:
        """With a `depth`, the records are those that stand so many levels inside the page's records."""
        self._sheet, self._fields = sheet, fields
        self._picks = sorted((pick for pick in dict.fromkeys(picks) if pick.node is not None), key=_node)
        # To the record around it, all of an inner list is one field with many values.
        self._outer = {
            pick.field: next((h for h in holders_of(pick.field)[depth:] if fields[h].is_list), pick.field)
            for pick in self._picks
        }
        # Fields that are read from one element, such as a title and its link, are one kind of thing.
        self._kinds = dict(self._outer)
        for first, second in pairwise(self._picks):
            if first.node == second.node:
                old, new = self._kinds[second.field], self._kinds[first.field]
                self._kinds = {name: new if kind == old else kind for name, kind in self._kinds.items()}
        kinds_of: dict[int, set[str]] = {}
        for pick in self._picks:
            kinds_of.setdefault(sheet.shapes[_node(pick)], set()).add(self._kinds[pick.field])
        kind_of = {shape: min(kinds) for shape, kinds in kinds_of.items() if len(kinds) == 1}
        self._kind_at = {node: kind_of[shape] for node, shape in enumerate(sheet.shapes) if shape in kind_of}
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
        counts = Counter(name for group in groups for name in {self._outer[pick.field] for pick in group})
        repeats = any(count > 1 for count in counts.values())
        if groups and not (repeats or is_list_page):
            return (tuple(self._picks),)
        return tuple(map(tuple, groups))

    def is_shared(self, heading: Pick, other: Pick) -> bool:
        """Whether `heading` stands above or below a list, and speaks for all its records like `other`'s."""
        kind, counted = self._kinds[heading.field], self._kinds[other.field]
        parent = self._fork(heading, other)[0]
        if kind == counted or parent is None or self._fields[self._outer[other.field]].is_list:
            return False
        headings, records = (
            [node for node in self._nodes_in(parent) if self._kind_at[node] == one] for one in (kind, counted)
        )
        if 2 * len(headings) > len(records):
            return False
        if headings[0] > records[-1]:  # After the last record, it might be a part of that one.
            last = self._sheet.elements[records[-1]]
            list_element = _fork(self._sheet.elements[records[-2]], last)[0]
            return len(headings) == 1 and list_element is not parent
        above = headings[: bisect_left(headings, _node(other))]
        return headings[0] < records[0] and above[-1:] == [heading.node]

    def are_in_cards(self, first: Pick, second: Pick) -> bool:
        """Whether each stands in an element of its own with more text, as titles do and tags do not."""
        _, left, right = self._fork(first, second)
        return all(
            card is not None and len(text_of(card)) > len(text_of(self._sheet.elements[_node(pick)])) + 1
            for card, pick in ((left, first), (right, second))
        )

    def _is_taken(self, pick: Pick, group: list[Pick]) -> bool:
        is_single = self._fields[self._outer[pick.field]].is_list is False
        return is_single and any(other.field == pick.field for other in group)

    def _are_apart(self, first: Pick, second: Pick) -> bool:
        parent, left, right = self._fork(first, second)
        if parent is None or left is None or right is None:
            return False
        if len(set(self._kinds.values())) == 1:
            return not self._fields[self._outer[second.field]].is_list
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

    def _fork(self, first: Pick, second: Pick) -> _Fork:
        return _fork(self._sheet.elements[_node(first)], self._sheet.elements[_node(second)])

    def _nodes_in(self, element: Element) -> Sequence[int]:
        span = self._sheet.span(element)
        return self._nodes[bisect_left(self._nodes, span.start) : bisect_left(self._nodes, span.stop)]

    def _kinds_in(self, element: Element) -> list[str]:
        return [self._kind_at[node] for node in self._nodes_in(element)]


def companion(pick: Pick, proposed: Sequence[Group]) -> Pick | None:
    """The nearest of the picks that are in one group with `pick`."""
    companions = [other for group in proposed if pick in group for other in group if other != pick]
    return min(companions, key=lambda other: abs(_node(other) - _node(pick)), default=None)


def inserted(new: Group, groups: Sequence[Group]) -> tuple[Group, ...]:
    """`groups` with one more, before the first that comes later in the page."""
    uses = Counter(node for group in (*groups, new) for node in set(map(_node, group)))

    def place(group: Group) -> int:  # What records share says nothing about their order.
        return max((node for node in map(_node, group) if uses[node] == 1), default=-1)

    index = next((i for i, group in enumerate(groups) if place(group) > place(new)), len(groups))
    return (*groups[:index], new, *groups[index:])


def with_headings(
    groups: Sequence[Group], layout: Layout, is_wanted: Callable[[Pick, Group], bool] = lambda *_: True
) -> tuple[Group, ...]:
    """`groups`, where a value that stands outside the records is in each record that it speaks for."""
    placed = [[pick for pick in group if pick.node is not None] for group in groups]
    # Only a field that is in several groups shows what a record is.
    counts = Counter(name for group in placed for name in {pick.field for pick in group})
    holders = Counter(pick for group in placed for pick in group)
    candidates = [pick for pick in holders if not pick.inner]
    result = []
    for group, own in zip(groups, placed, strict=True):
        anchor = next((p for p in own if counts[p.field] > 1 and holders[p] == 1 and not p.inner), None)
        filled = {pick.field for pick in group}
        shared = [
            pick
            for pick in (candidates if anchor else ())
            if pick.field not in filled
            and is_wanted(pick, group)
            and anchor
            and layout.is_shared(pick, anchor)
        ]
        result.append(in_page_order([*group, *shared]) if shared else group)
    # A heading that was left in a group of its own is now where it belongs.
    uses = Counter(pick for group in result for pick in group)
    return tuple(
        group
        for group, before in zip(result, groups, strict=True)
        if not all(uses[pick] > holders[pick] > 0 for pick in before)
    )


def nested(group: Iterable[Pick], sheet: Sheet, fields: Mapping[str, Field], depth: int = 0) -> list[Pick]:
    """The picks of one record, each with the numbers of the inner records that it seems to be in."""
    result: list[Pick] = []
    by_holder: dict[str, list[Pick]] = {}
    for pick in group:
        holders = holders_of(pick.field)[depth:]
        (by_holder.setdefault(holders[0], []) if holders else result).append(pick)
    for holder, picks in by_holder.items():
        records = Layout(sheet, picks, fields, depth + 1).groups(True) if fields[holder].is_list else [picks]
        for number, record in enumerate(records):
            numbered = (replace(pick, inner=(*pick.inner[:depth], number)) for pick in record)
            result += nested(numbered, sheet, fields, depth + 1)
    return result


def with_inner_numbers(pick: Pick, group: Group, sheet: Sheet, fields: Mapping[str, Field]) -> Pick:
    """`pick` in the inner records of `group` that it belongs to, or in new ones. No other pick moves."""
    inner: tuple[int, ...] = ()
    for depth, holder in enumerate(holders_of(pick.field)):
        peers = [p for p in group if holder in holders_of(p.field) and p.inner[:depth] == inner]
        layout = Layout(sheet, [*peers, pick], fields, depth + 1)
        nearest = companion(pick, layout.groups(True)) if fields[holder].is_list else next(iter(peers), None)
        inner += (nearest.inner[depth] if nearest else 1 + max((p.inner[depth] for p in peers), default=-1),)
    return replace(pick, inner=inner)


def in_page_order(picks: Iterable[Pick]) -> Group:
    return tuple(sorted(picks, key=_node))


def _node(pick: Pick) -> int:
    return -1 if pick.node is None else pick.node


def _fork(first: Element, second: Element) -> _Fork:
    """The nearest element that holds both, and its children that hold each."""
    left, right = ([None, *reversed(list(e.iterancestors())), e, None] for e in (first, second))
    for depth in range(1, len(left)):
        if left[depth] is not right[depth] or left[depth] is None:
            return left[depth - 1], left[depth], right[depth]
    raise AssertionError("Both paths end in None.")
