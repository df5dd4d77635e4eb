"""What the learners of lists are given, and what every learner proposes."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from ..wrappers.fields import Field
from ..wrappers.layouts import Layout
from .alignment import Core
from .field_learner import LearnedField
from .training import Labelled, Training

#: How many unlabelled records are looked at, to see which rules hold beyond the labelled ones.
UNLABELLED_SCOPES = 40


class Draft(NamedTuple):
    layout: Layout
    fields: list[Field]
    cost: float

    @classmethod
    def of(cls, layout: Layout, fields: Sequence[LearnedField], layout_cost: float) -> Draft:
        return cls(layout, [one.field for one in fields], layout_cost + sum(one.cost for one in fields))


@dataclass
class ListTask:
    training: Training
    cores: dict[Labelled, Core]
    #: The fields that stand within a record.
    names: list[str]

    @property
    def usual(self) -> tuple[str, ...]:
        return tuple(name for name in self.training.usual_fields if name in self.names)
