"""What a search for a path asks of the task that it serves."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import NamedTuple, Protocol

from .features import Feature
from .forest import Mask, Nodes


class Verdict(NamedTuple):
    #: What the matches get wrong, in the units of a path's cost.
    loss: float
    #: The part of that which no further test can mend.
    floor: float
    #: How far the matches are from being only the wanted ones.
    impurity: float


class Judge(Protocol):
    good: Mask
    bad: Mask
    #: What an element holds is worth testing even where it keeps no wrong element out.
    is_known_by_contents: bool
    #: Several elements stand side by side, so a step that reaches only one is a poor last step.
    wants_several: bool

    def verdict(self, nodes: Nodes) -> Verdict: ...

    def price(self, feature: Feature, on_target: bool) -> Sequence[Feature]:
        """The feature as it counts for this task: repriced, with variants, or not at all."""


def missing_loss(missed: float, total: float) -> float:
    """What a miss costs: about as much as one more rule, which could mend it."""
    return 4.5 + math.log2(missed) + 4 * missed / total if missed > 0 else 0.0


def wrong_loss(wrong: float, total: float) -> float:
    """A wrong value is worse than none. Among many labels, though, one may itself be a mistake."""
    return 3.5 + 2.5 * math.log2(wrong) + 25 * wrong / max(total, 1) if wrong > 0 else 0.0
