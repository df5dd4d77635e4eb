"""The nodes that a path could end on, as the bits of an integer. To combine tests is then one `&`."""

from __future__ import annotations

from collections.abc import Iterable
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ...template.forest import NONE, Forest, Mask, Nodes
from ...wrappers.paths import Step


class PoolKey(NamedTuple):
    tag: str
    #: For nodes of embedded trees: their host's tag, and the step into them.
    host: str = ""
    opening: Step | None = None

    @classmethod
    def of(cls, forest: Forest, node: int) -> PoolKey:
        if not forest.openings or (embedded_root := forest.embedded_root_of(node)) == NONE:
            return cls(forest.tags[node])
        return cls(
            forest.tags[node], forest.tags[forest.parents[embedded_root]], forest.openings[embedded_root]
        )


class Pool:
    """Each scope's bits are followed by a spare one, so that one subtraction finds the first of each."""

    def __init__(self, forest: Forest, key: PoolKey) -> None:
        self.forest = forest
        self.key = key
        nodes = np.asarray(forest.with_tag(key.tag), dtype=np.intp)
        if forest.openings:
            embedded_trees = (
                [d for d in forest.openings if PoolKey.of(forest, d)[1:] == key[1:]]
                if key.opening
                else [NONE]
            )
            nodes = nodes[np.isin(forest.embedded_root[nodes], embedded_trees)]
        self.nodes: Nodes = nodes
        firsts = np.array([scope.start for scope in forest.ranges], dtype=np.intp)
        self.scopes: Nodes = np.searchsorted(firsts, nodes, side="right") - 1
        self._places: Nodes = np.arange(len(nodes)) + self.scopes
        self._size = len(nodes) + len(firsts)
        spare = np.searchsorted(self.scopes, np.arange(len(firsts)), side="right") + np.arange(len(firsts))
        self._spare = self._packed(spare)
        self._lowest = (self._spare << 1 | 1) & ~(1 << self._size)
        self.everything = self._packed(self._places)
        self._levels = [nodes]
        #: The bits of each condition that was asked for.
        self.known: dict[object, int] = {}

    def _packed(self, places: Nodes) -> int:
        flags = np.zeros(self._size, dtype=bool)
        flags[places] = True
        return int.from_bytes(np.packbits(flags, bitorder="little").tobytes(), "little")

    def where(self, flags: Mask) -> int:
        """`flags` has an entry for each node of the pool."""
        return self._packed(self._places[flags])

    def bits_of(self, nodes: Iterable[int]) -> int:
        places = self._place_of
        return self._packed(np.array([places[node] for node in nodes if node in places], dtype=np.intp))

    def in_scopes(self, scopes: Iterable[int]) -> int:
        chosen = np.zeros(len(self.forest.ranges), dtype=bool)
        chosen[list(scopes)] = True
        return self.where(chosen[self.scopes])

    def nodes_in(self, bits: int) -> list[int]:
        packed = np.frombuffer(bits.to_bytes(self._size // 8 + 1, "little"), dtype=np.uint8)
        found: list[int] = self.nodes[np.unpackbits(packed, bitorder="little")[self._places] == 1].tolist()
        return found

    def firsts(self, bits: int) -> int:
        """The first of `bits` in each scope."""
        return bits & ~((bits | self._spare) - self._lowest)

    def up(self, level: int) -> Nodes:
        """Each node's ancestor so many levels up."""
        while len(self._levels) <= level:
            self._levels.append(self.forest.parent[self._levels[-1]])
        return self._levels[level]

    def among(self, nodes: Nodes, others: Nodes) -> int:
        """Where `nodes`, one for each node of the pool, is one of the sorted `others`."""
        if not len(others):
            return 0
        return self.where(others.take(others.searchsorted(nodes), mode="clip") == nodes)

    def inside(self, outer: Nodes) -> int:
        """The nodes that stand within any of the sorted `outer`."""
        if not len(outer):
            return 0
        before = outer.searchsorted(self.nodes) - 1
        return self.where(
            (before >= 0) & (np.maximum.accumulate(self.forest.end[outer])[before] > self.nodes)
        )

    @cached_property
    def with_text(self) -> int:
        text = self.forest.text
        return self.where(np.array([text.stops[n] > text.starts[n] for n in self.nodes.tolist()], dtype=bool))

    @cached_property
    def _place_of(self) -> dict[int, int]:
        return dict(zip(self.nodes.tolist(), self._places.tolist(), strict=True))

    def __contains__(self, node: int) -> bool:
        return node in self._place_of
