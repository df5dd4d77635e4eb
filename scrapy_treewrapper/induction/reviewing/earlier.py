"""Keeps the rules of an earlier wrapper, wherever the labels have nothing against them."""

from __future__ import annotations

from collections.abc import Collection, Sequence

from ...examples.example import Example
from ...examples.scoring import NEXT_PAGE, Cause, score
from ...wrappers.model import Group, Layout
from ...wrappers.tree import TreeWrapper

#: These speak against the way that records are found, and not against a field's rules.
_OF_RECORDS = (Cause.NO_RECORD, Cause.REJECTED_RECORD, Cause.EXTRA_RECORD)


def unopposed_in(earlier: TreeWrapper, examples: Sequence[Example]) -> set[str]:
    """The fields that no label speaks against, and NEXT_PAGE if none speaks against the next link."""
    opposed = {miss.field for miss in score(earlier, examples).misses if miss.cause not in _OF_RECORDS}
    return {*earlier.fields, NEXT_PAGE} - opposed


def with_rules_of(earlier: TreeWrapper, learned: TreeWrapper, examples: Sequence[Example]) -> TreeWrapper:
    """With the earlier way to find the records too, if that fits the labels as well as the learned one."""

    def mixed(layout: Layout, kept: Collection[str]) -> TreeWrapper:
        fields = {field.name: field for field in (*earlier.group.fields, *learned.group.fields)}
        fields |= {field.name: field for field in earlier.group.fields if field.name in kept}
        return TreeWrapper(learned.method, Group(layout, tuple(fields.values())), learned.setting)

    def errors(wrapper: TreeWrapper) -> dict[str, int]:
        return {name: one.missed + one.wrong for name, one in score(wrapper, examples).fields.items()}

    own = errors(learned)
    unopposed = unopposed_in(earlier, examples)
    whole = mixed(earlier.group.layout, unopposed)
    if all(count <= own.get(name, 0) for name, count in errors(whole).items()):
        return whole
    moved = errors(mixed(learned.group.layout, unopposed))
    return mixed(learned.group.layout, [name for name in unopposed if moved.get(name, 0) <= own.get(name, 0)])
