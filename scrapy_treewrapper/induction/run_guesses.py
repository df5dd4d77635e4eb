"""Guesses how siblings divide into records where no element holds one record."""

from __future__ import annotations

from bisect import bisect_right
from collections import Counter
from collections.abc import Collection, Iterator
from itertools import permutations
from typing import NamedTuple

from ..wrappers.layouts import BETWEEN, RUN, Run, split_children
from ..wrappers.paths import Step, Test
from .alignment import Core, own_labels
from .features import tag_vagueness
from .forest import Forest
from .spots import Wanted
from .training import Labelled, Training

_NEAR = 8


class RunGuess(NamedTuple):
    kind: str
    #: What opens or separates the records.
    steps: tuple[Step, ...]
    cost: float
    #: Each labelled record's run, and the other runs under the same parents, with their pages.
    placed: dict[Labelled, Run]
    others: list[tuple[int, Run]]
    parents: list[int]


def run_guesses(
    training: Training, cores: dict[Labelled, Core], shared: Collection[str]
) -> Iterator[RunGuess]:
    """Divisions of siblings that keep each record whole and apart, the likeliest first."""
    divider = _Divider(training, cores, _parents(training.forest, list(cores.values())), shared)
    steps = divider.candidate_steps()
    guesses = [divider.divide(RUN, (step,), cost) for step, cost in steps.items()]
    guesses += [
        divider.divide(BETWEEN, (step,), min(cost, 0.8) + 0.1)
        for step, cost in steps.items()
        if divider.is_separator(step)
    ]
    if max((len(guess.placed) for guess in guesses), default=0) < len(divider.records):
        simplest = sorted(steps, key=steps.__getitem__)[:8]
        guesses += [
            divider.divide(RUN, pair, 2 + sum(steps[s] for s in pair)) for pair in permutations(simplest, 2)
        ]
    guesses = [guess for guess in guesses if not divider.joins_records(guess)]
    most = max((len(guess.placed) for guess in guesses), default=0)
    ranked = sorted(
        (guess for guess in guesses if len(guess.placed) == most > 0), key=lambda guess: guess.cost
    )
    distinct: dict[object, RunGuess] = {}
    for guess in ranked:
        distinct.setdefault((guess.kind, tuple(tuple(run.members) for run in guess.placed.values())), guess)
    yield from [guess for guess in distinct.values() if guess.cost < ranked[0].cost + 2][:3]


def _parents(forest: Forest, cores: list[Core]) -> list[int]:
    """The elements whose children are divided: those that hold several records, and others of their kind."""
    lines = [[core.node, *forest.ancestors(core.node)] for core in cores]
    held = Counter(node for line in lines for node in line)
    nearest = [next((node for node in line if held[node] > 1), line[0]) for line in lines]
    usual = Counter(map(forest.lineage, nearest)).most_common(1)[0][0]
    parents = set()
    for line, node in zip(lines, nearest, strict=True):
        is_usual = len(line) >= len(usual) and forest.lineage(line[-len(usual)]) == usual
        parents.add(line[-len(usual)] if is_usual else node)
    return sorted(parents)


def _irregularity(placed: list[Run], others: list[Run]) -> float:
    """The share of all runs that look like a part of a record, or like several."""
    if not placed:
        return 0.0
    models = [Counter(member.tag for member in run.elements) for run in placed[:5]]
    odd = 0.0
    for run in others[:200]:
        tags = Counter(member.tag for member in run.elements)
        odd += 1 - max(2 * (tags & model).total() / (tags.total() + model.total()) for model in models)
    return odd / (len(placed) + len(others[:200]))


class _Divider:
    def __init__(
        self, training: Training, cores: dict[Labelled, Core], parents: list[int], shared: Collection[str]
    ) -> None:
        self.training, self.forest, self.cores, self.parents = training, training.forest, cores, parents
        self.children = {parent: self.forest.children(parent) for parent in parents}
        self.numbers = {self.forest.elements[n]: n for children in self.children.values() for n in children}
        self.records: dict[Labelled, int] = {}
        for record, core in cores.items():
            if holders := [parent for parent in parents if self.forest.holds(parent, core.pivot.node)]:
                self.records[record] = max(holders)
        self.labels = {record: own_labels(record, shared) for record in self.records}
        self.likeness = training.likeness
        self._ticks: dict[int, list[int]] = {}

    def candidate_steps(self) -> dict[Step, float]:
        features, steps = self.training.features, dict[Step, float]()
        for record, parent in list(self.records.items())[:3]:
            children = self.children[parent]
            at = bisect_right(children, self.cores[record].pivot.tick)
            for child in children[max(0, at - _NEAR) : at + _NEAR]:
                tag = self.forest.tags[child]
                steps[Step(tag)] = 0.5 * tag_vagueness(tag)
                for feature in [*features.of(child), *features.contents(child, most=12)]:
                    if (
                        feature.test.kind not in ("position", "after-text")
                        and feature.cost < 2.5
                        and not self.training.names_a_value(feature.test)
                    ):
                        steps[Step(tag, (feature.test,))] = feature.cost + 0.5 * min(
                            feature.vagueness, tag_vagueness(tag)
                        )
                if tag == "br":  # An empty line: a break with no text since the one before.
                    steps[Step(tag, (Test("blank-line"),))] = 1.6
        return steps | self._periodic_steps()

    def _periodic_steps(self) -> dict[Step, float]:
        """Where siblings cannot be told apart, every record may have the same number of them."""
        parent = next(iter(self.records.values()), None)
        children = self.children.get(parent, []) if parent is not None else []
        builds = {tuple(self.forest.tags[child : self.forest.ends[child]][:3]) for child in children[:200]}
        if (
            len({build[0] for build in builds}) != 1
            or len(builds) > 2
            or any(len(build) > 2 for build in builds)
        ):
            return {}
        places = sorted(
            bisect_right(children, self.cores[record].pivot.tick)
            for record in self.records
            if self.records[record] == parent
        )
        steps = {}
        for period in range(2, min(12, len(children))):
            # A first run without labels is a header; after several, the labels are just not the first.
            last_start = places[0] if places[0] <= 2 * period else (places[0] - 1) % period + 1
            for start in range(max(1, last_start - period + 1), last_start + 1):
                test = Test("every", str(start), number=period)
                steps[Step(self.forest.tags[children[0]], (test,))] = 2.5 + 0.01 * start
        return steps

    def is_separator(self, step: Step) -> bool:
        mask, text = self.forest.mask(step), self.training.finder.text
        found = [child for children in self.children.values() for child in children if mask[child]]
        has_image = any(
            self.forest.tags[n] == "img" for child in found for n in range(child, self.forest.ends[child])
        )
        return bool(found) and not has_image and not any(map(text.length, found))

    def joins_records(self, guess: RunGuess) -> bool:
        """Whether a run holds two elements like one that is a whole record: a label then is a neighbour's."""
        runs = [[self.numbers[element] for element in run.elements] for run in guess.placed.values()]
        whole = next(
            (run[0] for run in runs if len(run) == 1 and self.forest.ends[run[0]] > run[0] + 1), None
        )
        return whole is not None and any(
            sum(
                self.likeness.of_name(whole, n) and self.likeness.of_content(whole, n) > 0.7 for n in run[:20]
            )
            > 1
            for run in runs
        )

    def divide(self, kind: str, steps: tuple[Step, ...], cost: float) -> RunGuess:
        placed: dict[Labelled, Run] = {}
        others: list[tuple[int, Run]] = []
        for parent, children in self.children.items():
            ranks = {}
            for rank, step in reversed(list(enumerate(steps))):
                mask = self.forest.mask(step)
                ranks.update({self.forest.elements[child]: rank for child in children if mask[child]})
            runs = list(split_children(self.forest.elements[parent], ranks, kind))
            if kind == BETWEEN:
                starts = [parent, *(child for child in children if self.forest.elements[child] in ranks)]
            else:
                starts = [self.numbers[run.members[0]] for run in runs]
            taken = dict(self._place(parent, [*starts, self.forest.ends[parent]]))
            placed.update((record, runs[number]) for number, record in taken.items())
            page = int(self.forest.scope_of[parent])
            others += [
                (page, run) for number, run in enumerate(runs) if number not in taken and not run.is_empty
            ]
        cost += 0.1 * min((len(run.elements) for run in placed.values()), default=0)
        cost += 8 * _irregularity(list(placed.values()), [run for _, run in others if run.elements])
        return RunGuess(kind, steps, cost, placed, others, self.parents)

    def _place(self, parent: int, edges: list[int]) -> Iterator[tuple[int, Labelled]]:
        taken = set()
        for record in (record for record, holder in self.records.items() if holder == parent):
            labels = self.labels[record]
            rarest = min(labels, key=lambda one: len(one.spots))
            for tick in [self.cores[record].pivot.tick, *self._ticks_of(rarest)[:200]]:
                number = bisect_right(edges, tick) - 1
                is_free = 0 <= number < len(edges) - 1 and number not in taken
                if is_free and all(self._occurs(one, edges[number], edges[number + 1]) for one in labels):
                    taken.add(number)
                    yield number, record
                    break

    def _occurs(self, one: Wanted, start: int, stop: int) -> bool:
        ticks = self._ticks_of(one)
        return bisect_right(ticks, start - 1) < bisect_right(ticks, stop - 1)

    def _ticks_of(self, one: Wanted) -> list[int]:
        if id(one) not in self._ticks:
            self._ticks[id(one)] = sorted(spot.tick for spot in one.spots)
        return self._ticks[id(one)]
