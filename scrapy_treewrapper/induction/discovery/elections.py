"""A choice among columns by a fitted model, in which "none of them" is an option too."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Hashable
from typing import NamedTuple

from ... import judgement
from ...judgement import Features
from .findings import FoundColumn


class Election(NamedTuple):
    model: str
    columns: list[FoundColumn]
    #: For each column, and last for none.
    features: list[Features]

    def chances(self) -> dict[Hashable, float]:
        """By a column's values, since it matters little which of several equal ones is taken."""
        chances: dict[Hashable, float] = defaultdict(float)
        for column, chance in zip(self.columns, judgement.chances(self.model, self.features), strict=False):
            chances[column.key] += chance
        return dict(chances)

    def winner(self, unsure: float = 1.0) -> FoundColumn | None:
        """None if that option has at least the chance `unsure`."""
        chances = self.chances()
        if 1 - sum(chances.values()) >= unsure:
            return None
        scores = (judgement.score(self.model, features) for features in self.features)
        return max(zip(self.columns, scores, strict=False), key=lambda one: (chances[one[0].key], one[1]))[0]

    def among(self, may_stand: Callable[[FoundColumn], bool]) -> Election:
        kept = [one for one in zip(self.columns, self.features, strict=False) if may_stand(one[0])]
        return Election(self.model, [one[0] for one in kept], [*(one[1] for one in kept), self.features[-1]])
