"""How a learner does on pages that it has not seen: examples are left out in turn, and scored."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import TypeAlias

from ..errors import LabelError
from ..judgement.sampling import spread
from ..wrappers.base import Wrapper
from .example import Example
from .scoring import Score, score

Learner: TypeAlias = Callable[[Sequence[Example]], Wrapper]

MAX_ROUNDS = 5
#: Pages that one round learns from, so that a large label file costs no more than a small one.
MAX_TRAINING_PAGES = 12
#: What all rounds together may cost, going by the time that learning from every example took.
SECONDS = 15.0


@dataclass
class LeftOut:
    score: Score = field(default_factory=Score)
    #: The origins of the examples without which nothing could be learned.
    unlearnable: list[str] = field(default_factory=list)


def rounds(examples: Sequence[Example], learning_seconds: float) -> list[list[Example]]:
    """The examples to leave out in each round: one at a time, or in groups when there are many."""
    labelled = [example for example in examples if example.records]
    if len(labelled) < 2:
        return []
    lists = [example for example in labelled if len(example.records) > 1]
    if len(lists) == 1:  # Without it, the others would say that each page has one record.
        labelled.remove(lists[0])
    groups = [labelled[start::MAX_ROUNDS] for start in range(min(MAX_ROUNDS, len(labelled)))]
    one_round = learning_seconds * min(1, MAX_TRAINING_PAGES / len(examples))
    return groups[: max(1, int(SECONDS / max(one_round, 0.001)))]


def leave_out(group: list[Example], examples: Sequence[Example], learn: Learner, result: LeftOut) -> None:
    """Learn without `group`, and add its score to `result`."""
    rest = [example for example in examples if example not in group]
    try:
        wrapper = learn(_training_pages(rest))
    except LabelError:
        result.unlearnable += [example.origin for example in group]
    else:
        result.score.add(score(wrapper, group))


def _training_pages(examples: list[Example]) -> list[Example]:
    chosen = spread(examples, MAX_TRAINING_PAGES)
    fullest = max(examples, key=lambda example: len(example.records))
    return chosen if fullest in chosen else [fullest, *chosen[1:]]
