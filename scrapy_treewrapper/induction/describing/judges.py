"""Judges say what a set of matches loses against the labels, and against the template."""

from __future__ import annotations

import math
from abc import ABC, abstractmethod
from collections.abc import Iterable
from typing import NamedTuple

from .pool import Pool


class Losses(NamedTuple):
    loss: float
    #: The part of the loss that no further condition can mend, as it is for what is not matched.
    floor: float
    #: A guess at what it takes to be rid of the unwanted matches.
    impurity: float
    #: The part of the loss that is against labels.
    on_labels: float = 0.0


class Judge(ABC):
    """Reading a node is dear, so nodes are examined only once a path has narrowed them down to a few."""

    def __init__(self, pool: Pool, wanted: int, may_give: int) -> None:
        self.pool = pool
        self.wanted = wanted
        self.expected = max(wanted.bit_count(), 1)
        #: The nodes that give a value, or may. Only they can do harm.
        self.giving = may_give
        self.unexamined = may_give
        self._verdicts: dict[int, Losses] = {}

    def verdict(self, bits: int) -> Losses:
        if (verdict := self._verdicts.get(bits)) is None:
            unexamined = bits & self.unexamined
            if unexamined and unexamined.bit_count() <= 3 * self.expected + len(self.pool.forest.ranges) + 10:
                self.unexamined &= ~unexamined
                self._examine(self.pool.nodes_in(unexamined))
            verdict = self._verdicts[bits] = self._weigh(bits)
        return verdict

    def _bits(self, nodes: Iterable[int]) -> int:
        return self.pool.bits_of(nodes) if (nodes := list(nodes)) else 0

    def _impurity(self, unwanted: int) -> float:
        return 0.8 * math.log2(1 + unwanted / self.expected) + 0.4 if unwanted else 0.0

    @abstractmethod
    def strays(self, bits: int) -> int:
        """Those of the matches that it would most like to be rid of."""

    @abstractmethod
    def _examine(self, nodes: list[int]) -> None: ...

    @abstractmethod
    def _weigh(self, bits: int) -> Losses: ...
