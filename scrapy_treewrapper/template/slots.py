"""Aligns the scopes of a forest. A slot is one place of their template, with its node in each of them.

Slots are opened from the top and only on demand, so a question about one field never aligns a whole page.
"""

from __future__ import annotations

from collections.abc import Container, Hashable
from functools import cached_property

from .families import Family, families_of
from .forest import NONE, Forest
from .places import places_in


class Slot:
    def __init__(
        self, forest: Forest, members: list[int], parent: Slot | None, repeats: bool = False
    ) -> None:
        self.forest = forest
        #: In page order.
        self.members = members
        self.parent = parent
        #: Its members are the entries of a list, and not one to each parent.
        self.repeats = repeats
        self._families: dict[str, dict[int, Family]] = {}
        self._slots: dict[tuple[Family, bool], dict[int, Slot]] = {}

    @cached_property
    def _children_by_tag(self) -> dict[str, list[int]]:
        children: dict[str, list[int]] = {}
        for member in self.members:
            for child in self.forest.children(member):
                children.setdefault(self.forest.tags[child], []).append(child)
        return children

    def family_of(self, child: int) -> Family:
        """The children, of all members, that are of one kind with this one and under the same caption."""
        tag = self.forest.tags[child]
        if tag not in self._families:
            families = families_of(self.forest, self._children_by_tag[tag], len(self.members))
            self._families[tag] = {node: family for family in families for node in family.nodes}
        return self._families[tag][child]

    def slot_of(self, child: int, as_list: bool = False) -> Slot:
        """With `as_list`, like siblings are entries of one slot even if each has a steady place."""
        family = self.family_of(child)
        if (family, as_list) not in self._slots:
            places = None if as_list else places_in(self.forest, family.nodes)
            by_place: dict[Hashable, list[int]] = {}
            for node in family.nodes:
                by_place.setdefault(None if places is None else places[node], []).append(node)
            slots = [Slot(self.forest, nodes, self, places is None) for nodes in by_place.values()]
            self._slots[family, as_list] = {node: slot for slot in slots for node in slot.members}
        return self._slots[family, as_list][child]

    def children(self) -> list[Slot]:
        """In the order of their first members."""
        nodes = sorted(node for nodes in self._children_by_tag.values() for node in nodes)
        return list(dict.fromkeys(map(self.slot_of, nodes)))

    @cached_property
    def by_scope(self) -> dict[int, list[int]]:
        return self.forest.by_scope(self.members)

    @property
    def is_in_list(self) -> bool:
        return len(self.members) > len(self.by_scope)


class Template:
    def __init__(self, forest: Forest) -> None:
        self.forest = forest
        self.root = Slot(forest, [node for node, parent in enumerate(forest.parents) if parent == NONE], None)

    def slot_of(self, node: int, entries: Container[int] = ()) -> Slot:
        """`entries` are those of the node and its ancestors that are known to be entries of a list."""
        slot = self.root
        for inner in reversed([node, *self.forest.ancestors(node)][:-1]):
            slot = slot.slot_of(inner, inner in entries)
        return slot
