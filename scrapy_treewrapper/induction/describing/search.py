"""A beam search for the conditions that match what a judge wants, at the lowest price."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from functools import reduce
from itertools import combinations
from operator import and_
from typing import NamedTuple

from ...wrappers.paths import Path
from .. import prices
from .conditions import Condition, Conditions, Demand, go_together, path_of
from .features import tag_factor
from .judges import Judge, Verdict

_BEAM = 5
_MAX_CONDITIONS = 5
_MAX_STRAYS = 6
_VERIFIED = 4


class Described(NamedTuple):
    score: float
    verdict: Verdict
    path: Path
    demands: tuple[Demand, ...]
    bits: int
    risk: float


class _Sketch(NamedTuple):
    cost: float
    risk: float
    bits: int
    demands: tuple[Demand, ...]
    verdict: Verdict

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
        in_page = (prices.RISK_OF_RECORDS if conditions.for_records else prices.RISK_IN_PAGE) * min(
            1.0, factor * prices.TAG_FACTOR_IN_PAGE
        )
        self.risk = prices.RISK_IN_RECORD * factor if conditions.in_record else in_page

    def best(
        self, cost: float = 0.0, limit: float = math.inf, allowed: Callable[[Demand], bool] | None = None
    ) -> Described | None:
        """The best path that, starting from `cost`, scores under `limit`."""
        pool, verdict_of = self.conditions.pool, self.judge.verdict
        beam = [_Sketch(cost, self.risk, pool.everything, (), verdict_of(pool.everything))]
        finished = [sketch for sketch in beam if sketch.score < limit]
        bound = min(limit, beam[0].score)
        seen: set[frozenset[Demand]] = set()
        for _ in range(_MAX_CONDITIONS):
            self._offer_against(beam[:2])
            offered = self.offered if allowed is None else [c for c in self.offered if allowed(c.demand)]
            grown: dict[tuple[int, int], _Sketch] = {}
            for sketch in beam:
                named = {
                    one[:2]
                    for one in sketch.demands
                    if one.step.tests and one.step.tests[0].kind != "position"
                }
                for more_cost, factor, more_bits, demand in offered:
                    total = sketch.cost + more_cost
                    if total + sketch.verdict.floor >= bound:
                        break
                    is_second = (
                        factor < prices.SECOND_TEST_FACTOR and demand.after is None and demand[:2] in named
                    )
                    bits, risk = (
                        sketch.bits & more_bits,
                        sketch.risk * (prices.SECOND_TEST_FACTOR if is_second else factor),
                    )
                    if not bits or (bits == sketch.bits and sketch.risk - risk <= more_cost):
                        continue
                    verdict = verdict_of(bits)
                    if total + verdict.floor >= bound or not go_together(sketch.demands, demand):
                        continue
                    demands = (*sketch.demands, demand)
                    if demand in sketch.demands or (key := frozenset(demands)) in seen:
                        continue
                    seen.add(key)
                    new = _Sketch(total, risk, bits, demands, verdict)
                    if new.score < bound:
                        finished.append(new)
                        bound = new.score
                    state = bits, demand.depth
                    if state not in grown or new.promise < grown[state].promise:
                        grown[state] = new
            hopeful = (sketch for sketch in grown.values() if sketch.cost + sketch.verdict.floor < bound)
            beam = sorted(hopeful, key=lambda sketch: sketch.promise)[:_BEAM]
            if not beam:
                break
        return self._verified(finished[::-1], limit)

    def loosened(self, found: Described) -> Described | None:
        """The fewest of a path's conditions that still find its first match in each scope."""
        pool, judge = self.conditions.pool, self.judge
        own = [condition for condition in self.offered if condition.demand in found.demands]
        for count in range(len(found.demands)):
            for kept in combinations(own, count):
                bits = reduce(and_, (condition.bits for condition in kept), pool.everything)
                verdict, demands = judge.verdict(bits), tuple(condition.demand for condition in kept)
                if not pool.firsts(found.bits & judge.giving) & ~pool.firsts(bits & judge.giving):
                    return self._verified([_Sketch(found.score, self.risk, bits, demands, verdict)], math.inf)
        return None

    def _verified(self, sketches: Sequence[_Sketch], limit: float) -> Described | None:
        best = None
        for sketch in sketches[:_VERIFIED]:
            if sketch.score >= limit:
                break
            path = path_of(
                self.conditions.pool, sketch.demands, sketch.bits & self.judge.wanted or sketch.bits
            )
            bits = self.conditions.pool.bits_of(self.matches(path))
            score = (real := sketch._replace(bits=bits, verdict=self.judge.verdict(bits))).score
            if score < limit:
                best, limit = Described(score, real.verdict, path, real.demands, bits, real.risk), score
        return best

    def _offer_against(self, sketches: Sequence[_Sketch]) -> None:
        """Negations are suggested by what the best sketches still match wrongly."""
        forest, more = self.conditions.forest, []
        for sketch in sketches:
            strays = self.judge.strays(sketch.bits)
            if 0 < strays.bit_count() <= 2 * self.judge.expected + 2:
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


def _useful(conditions: Sequence[Condition], judge: Judge) -> list[Condition]:
    """The cheapest first, without those that keep nothing of what is wanted."""
    return sorted((c for c in conditions if c.bits & judge.wanted), key=lambda condition: condition.cost)
