"""A beam search for the conditions that match what a judge wants, at the lowest price."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from typing import NamedTuple

from ...wrappers.paths import WORD_TESTS, Path, Test
from ..costs import RISK_IN_PAGE, RISK_IN_RECORD, RISK_OF_RECORDS
from .conditions import Condition, Conditions, Constraint, go_together, path_of
from .element_tests import tag_factor
from .graded import innermost
from .judges import Judge, Losses

_BEAM = 5
_MAX_CONDITIONS = 5
_MAX_STRAYS = 6
#: Exclusions are tried where a path has at most about this many strays for each node that is wanted.
_STRAYS_EACH = 4
_VERIFIED = 4
_OF_EACH = 2
_MARGIN = 1.0
#: The least factor of a second test on one element, or of a second caption. The first has said most.
_SECOND_TEST = 0.75


class Described(NamedTuple):
    cost: float
    verdict: Losses
    path: Path
    constraints: tuple[Constraint, ...]
    bits: int
    risk: float

    @property
    def score(self) -> float:
        return round(self.cost + self.risk + self.verdict.loss, 6)


def tests_of(constraints: Sequence[Constraint]) -> set[object]:
    """What some conditions lean on. The exclusions do not count, since the labels ask for them."""
    tests = (innermost(one.test) if one.test else one for one in constraints if not one.negated)
    return {test.texts or test if isinstance(test, Test) else test for test in tests}


class _Sketch(NamedTuple):
    cost: float
    risk: float
    bits: int
    constraints: tuple[Constraint, ...]
    verdict: Losses

    @property
    def score(self) -> float:
        return round(self.cost + self.risk + self.verdict.loss, 6)

    @property
    def promise(self) -> float:
        return self.cost + self.verdict.floor + self.verdict.impurity + self.risk / 2


class Search:
    """`matches` applies a path as extraction does. It has the last word on what a path matches."""

    def __init__(
        self,
        conditions: Conditions,
        judge: Judge,
        offered: Sequence[Condition],
        matches: Callable[[Path], list[int]],
    ) -> None:
        self.conditions = conditions
        self.judge = judge
        self.matches = matches
        self.offered = _useful(offered, judge)
        self._strays: set[object] = set()
        pool = conditions.pool
        factor = tag_factor(pool.key.tag)
        # A page has many more elements than a record, so there a tag tells less.
        in_page = (RISK_OF_RECORDS if conditions.for_records else RISK_IN_PAGE) * min(1.0, 1.7 * factor)
        self.risk = RISK_IN_RECORD * factor if conditions.in_record else in_page

    def best(
        self, cost: float = 0.0, limit: float = math.inf, allowed: Callable[[Constraint], bool] | None = None
    ) -> Described | None:
        """The best path that, starting from `cost`, scores under `limit`."""
        best = None
        for sketch in sorted(self._explore(cost, limit, 0.0, allowed), key=lambda one: one.score)[:_VERIFIED]:
            if sketch.score < limit and (found := self.verified(self._described(sketch))).score < limit:
                best, limit = found, found.score
        return best

    def several(self, cost: float = 0.0, limit: float = math.inf) -> list[Described]:
        """The best path first, and others that are plainer, select otherwise or lean on other tests.

        They are not verified.
        """
        sketches = sorted(self._explore(cost, limit, _MARGIN), key=lambda one: one.score)
        if not sketches or sketches[0].score >= limit + _MARGIN:
            return []
        best = sketches[0]
        fitting = [one for one in sketches if one.verdict.on_labels <= best.verdict.on_labels]
        plain = sorted(fitting, key=lambda one: one.score - 0.8 * one.risk)
        by_result: dict[int, _Sketch] = {}
        for sketch in plain:
            by_result.setdefault(sketch.bits & self.judge.giving, sketch)
        apart, used = list[_Sketch](), tests_of(best.constraints)
        for sketch in fitting:
            if len(apart) < _OF_EACH and used.isdisjoint(tests := tests_of(sketch.constraints)):
                apart.append(sketch)
                used |= tests
        chosen = (*fitting[:_OF_EACH], *plain[:_OF_EACH], *list(by_result.values())[: 2 * _OF_EACH], *apart)
        return [self._described(sketch) for sketch in {one.constraints: one for one in chosen}.values()]

    def verified(self, found: Described) -> Described:
        bits = self.conditions.pool.bits_of(self.matches(found.path))
        return found if bits == found.bits else found._replace(bits=bits, verdict=self.judge.verdict(bits))

    def _described(self, sketch: _Sketch) -> Described:
        path = path_of(
            self.conditions.pool, sketch.constraints, sketch.bits & self.judge.wanted or sketch.bits
        )
        return Described(sketch.cost, sketch.verdict, path, sketch.constraints, sketch.bits, sketch.risk)

    def _explore(
        self, cost: float, limit: float, margin: float, allowed: Callable[[Constraint], bool] | None = None
    ) -> list[_Sketch]:
        """Every sketch that was tried. A single condition is tried even if it costs `margin` too much."""
        pool, verdict_of = self.conditions.pool, self.judge.verdict
        beam = [_Sketch(cost, self.risk, pool.everything, (), verdict_of(pool.everything))]
        tried = list(beam)
        bound = min(limit, beam[0].score)
        seen: set[frozenset[Constraint]] = set()
        for depth in range(_MAX_CONDITIONS):
            # An exclusion is a last resort, so none is looked for once a path has no strays.
            if not depth or self.judge.strays(min(tried, key=lambda one: one.score).bits):
                self._offer_against(beam[:2])
            offered = self.offered if allowed is None else [c for c in self.offered if allowed(c.constraint)]
            grown: dict[tuple[int, int], _Sketch] = {}
            for sketch in beam:
                slack = 0.0 if sketch.constraints else margin
                named = {
                    one[:2]
                    for one in sketch.constraints
                    if one.step.tests and one.step.tests[0].kind != "position"
                }
                has_words = any(map(_is_worded, sketch.constraints))
                for more_cost, factor, more_bits, constraint in offered:
                    total = sketch.cost + more_cost
                    if total + sketch.verdict.floor >= bound + slack:
                        break
                    is_second = factor < _SECOND_TEST and (
                        (constraint.after is None and constraint[:2] in named)
                        or (has_words and _is_worded(constraint))
                    )
                    bits, risk = (
                        sketch.bits & more_bits,
                        sketch.risk * (_SECOND_TEST if is_second else factor),
                    )
                    if not bits or (bits == sketch.bits and sketch.risk - risk <= more_cost):
                        continue
                    verdict = verdict_of(bits)
                    if total + verdict.floor >= bound + margin or not go_together(
                        sketch.constraints, constraint
                    ):
                        continue
                    constraints = (*sketch.constraints, constraint)
                    if constraint in sketch.constraints or (key := frozenset(constraints)) in seen:
                        continue
                    seen.add(key)
                    new = _Sketch(total, risk, bits, constraints, verdict)
                    tried.append(new)
                    bound = min(bound, new.score)
                    state = bits, constraint.depth
                    if state not in grown or new.promise < grown[state].promise:
                        grown[state] = new
            hopeful = (sketch for sketch in grown.values() if sketch.cost + sketch.verdict.floor < bound)
            beam = sorted(hopeful, key=lambda sketch: sketch.promise)[:_BEAM]
            if not beam:
                break
        return tried

    def _offer_against(self, sketches: Sequence[_Sketch]) -> None:
        """Negations are suggested by what the best sketches still match wrongly."""
        forest, more = self.conditions.forest, []
        for sketch in sketches:
            strays = self.judge.strays(sketch.bits)
            if 0 < strays.bit_count() <= _STRAYS_EACH * (self.judge.expected + 2):
                for stray in self.conditions.pool.nodes_in(strays)[:20]:
                    kind = (
                        forest.kind(stray),
                        forest.kind(max(forest.parents[stray], 0)),
                        forest.ends[stray] - stray,
                    )
                    if kind not in self._strays and len(self._strays) < _MAX_STRAYS:
                        self._strays.add(kind)
                        more += self.conditions.against(stray)
        if more:
            self.offered = sorted(
                dict.fromkeys([*self.offered, *_useful(more, self.judge)]), key=lambda c: c.cost
            )


def _is_worded(constraint: Constraint) -> bool:
    return constraint.test is not None and innermost(constraint.test).kind in WORD_TESTS


def _useful(conditions: Sequence[Condition], judge: Judge) -> list[Condition]:
    """The cheapest first, without those that keep nothing of what is wanted."""
    return sorted((c for c in conditions if c.bits & judge.wanted), key=lambda condition: condition.cost)
