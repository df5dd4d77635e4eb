"""Learns the paths that select a page's records and nothing else that would give values."""

from __future__ import annotations

import math
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from ..wrappers.paths import Path
from .captions import CAPTION_KINDS
from .features import VAGUE, Feature, innermost
from .forest import Mask, Nodes
from .judging import Verdict, missing_loss, wrong_loss
from .search import best_path
from .training import Training

_MAX_PATHS = 4


@dataclass
class RecordEvidence:
    """What the labels say, or suggest, about each element that a record's path could match."""

    labelled: list[int]
    #: Unlabelled, and just like the labelled ones.
    likely: set[int] = field(default_factory=set)
    #: Unlabelled, on a page where that says nothing, and unlike the labelled ones.
    unlikely: set[int] = field(default_factory=set)
    wrong: set[int] = field(default_factory=set)
    #: Fields that a match must also have make up for a vague path.
    most_vague: float = VAGUE
    #: The fields that an element would give as a record.
    fields_of: Callable[[int], Collection[str]] = lambda _: ()


class RecordPaths(NamedTuple):
    paths: tuple[Path, ...]
    required: tuple[str, ...]
    cost: float
    vagueness: float


def learn_record_paths(
    training: Training, evidence: RecordEvidence, tags: Collection[str], usual: Sequence[str]
) -> RecordPaths:
    best = _cover(training, evidence, tags, ())
    suspects = sorted(evidence.wrong | evidence.unlikely)
    lacking = {name: sum(name not in evidence.fields_of(node) for node in suspects) for name in usual}
    for name in sorted(usual, key=lambda name: -lacking[name])[:2]:
        if lacking[name] and best.cost > 2.5:
            best = min(best, _cover(training, evidence, tags, (name,)), key=lambda paths: paths.cost)
    return best


def _cover(
    training: Training, evidence: RecordEvidence, tags: Collection[str], required: tuple[str, ...]
) -> RecordPaths:
    todo, paths = set(evidence.labelled), list[Path]()
    cost, vagueness = 1.2 * len(required), 0.0
    likely = set(evidence.likely)
    while todo and len(paths) < _MAX_PATHS:
        judge = _RecordJudge(training, evidence, todo, likely, required)
        found = best_path(training.features, judge, tags, most_vague=evidence.most_vague)
        matched = set(found.nodes.tolist()) if found else set()
        if not found or not matched & todo or (paths and len(matched & evidence.wrong) > len(matched & todo)):
            break
        todo -= matched
        likely -= matched
        paths.append(found.path)
        cost, vagueness = cost + found.score, max(vagueness, found.vagueness)
    return RecordPaths(tuple(paths), required, cost if paths else math.inf, vagueness)


class _RecordJudge:
    is_known_by_contents = False
    wants_several = True

    def __init__(
        self,
        training: Training,
        evidence: RecordEvidence,
        todo: set[int],
        likely: set[int],
        required: tuple[str, ...],
    ) -> None:
        def giving(nodes: Collection[int]) -> Mask:
            return training.forest.mask_of(
                [n for n in nodes if all(name in evidence.fields_of(n) for name in required)]
            )

        self._training = training
        self._total = len(evidence.labelled)
        self._need, self._likely_count = len(todo), len(likely)
        self._todo = training.forest.mask_of(sorted(todo))
        self._likely, self._unlikely, self._wrong = (
            giving(likely),
            giving(evidence.unlikely),
            giving(evidence.wrong),
        )
        self._known = training.forest.mask_of([*evidence.labelled, *evidence.likely])
        self.good, self.bad = self._todo, self._wrong | self._unlikely

    def verdict(self, nodes: Nodes) -> Verdict:
        def count(mask: Mask) -> int:
            return int(np.count_nonzero(mask[nodes]))

        floor = missing_loss(self._need - count(self._todo), self._total)
        if self._likely_count > count(self._likely):
            floor += 2.5 + 6 * (1 - count(self._likely) / self._likely_count)
        loss = floor + wrong_loss(count(self._wrong), self._total)
        if unlikely := count(self._unlikely):
            loss += 1.2 + 0.4 * math.log2(unlikely)
        # Matches that give nothing today may give something on another page.
        idle = (len(nodes) - count(self._known)) / max(1, count(self._known))
        return Verdict(loss + 0.5 * math.log2(1 + idle), floor, 0.8 * math.log2(1 + idle))

    def price(self, feature: Feature, on_target: bool) -> Sequence[Feature]:
        test = innermost(feature.test)
        if on_target and feature.test.kind == "has" and test is feature.test and feature.vagueness < 2.2:
            return (Feature(test, 0.8, 1.4),)  # What has a heading of its own is a record on any site.
        if self._training.names_a_value(test):
            return ()
        if test.kind in CAPTION_KINDS:
            return (
                ()
                if on_target and test is feature.test
                else (Feature(feature.test, feature.cost + 1.0, 1.5),)
            )  # A list's heading changes with the query.
        if test.kind != "position":
            return (feature,)
        # Of a list's own positions only the first has a meaning, that of a header.
        return (
            () if on_target and test.number != 1 else (feature._replace(cost=feature.cost + 1.2 + on_target),)
        )
