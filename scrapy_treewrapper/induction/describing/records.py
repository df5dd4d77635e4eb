"""Finds the paths that select the records of a list, and their rivals."""

from __future__ import annotations

import math
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass, field

from ...wrappers.paths import Path, Step, Test
from .. import prices
from ..study import Study
from .conditions import AT, HOST, Condition, Conditions, Demand
from .features import innermost, wording_of
from .judges import Judge, Verdict
from .pool import Pool
from .pricing import Data, FieldPricer
from .search import Described, Search

_MAX_PATHS = 4
_SEEDS = 3
_MAX_READ = 1500


@dataclass
class Roster:
    """What is known of the elements that could be records."""

    labelled: set[int]
    #: Unlabelled, and most likely records.
    kin: set[int] = field(default_factory=set)
    #: May or may not be.
    open: set[int] = field(default_factory=set)
    #: Built like the records, but in another part of the page, and so most likely not wanted.
    far: set[int] = field(default_factory=set)
    #: Passed over by a sample, and unlike all that it has.
    skipped: set[int] = field(default_factory=set)
    rejected: set[int] = field(default_factory=set)
    #: The scopes in which all that is not labelled is wrong.
    complete: set[int] = field(default_factory=set)
    #: Says which of some nodes would give a record. Without it, all with text are taken to.
    give: Callable[[list[int]], Iterable[int]] | None = None
    period: int = 0


class _RecordJudge(Judge):
    def __init__(self, pool: Pool, roster: Roster, labelled: Collection[int], kin: Collection[int]) -> None:
        self.roster = roster
        self.needed, self.kin = len(labelled), pool.bits_of(kin)
        self.labelled = pool.bits_of(labelled)
        known = pool.bits_of([*roster.labelled, *roster.kin, *roster.open])
        self.skipped = pool.bits_of(roster.skipped)
        self.wrong = (pool.in_scopes(roster.complete) & ~known) | pool.bits_of(roster.rejected)
        self.strangers = pool.everything & ~known & ~self.wrong & ~self.skipped
        has_text = self.labelled & pool.with_text and not roster.period
        super().__init__(
            pool,
            self.labelled | self.kin,
            pool.with_text | self.wrong & ~pool.in_scopes(roster.complete) if has_text else pool.everything,
        )
        self.unexamined = self.giving & ~known if roster.give else 0
        self.reads_left = _MAX_READ

    def _examine(self, nodes: list[int]) -> None:
        nodes = nodes[: max(self.reads_left, 0)]
        self.reads_left -= len(nodes)
        if self.roster.give is not None:
            self.giving &= ~(self._bits(nodes) & ~self._bits(self.roster.give(nodes)))

    def strays(self, bits: int) -> int:
        bits &= self.giving
        return bits & (self.wrong | self.skipped) or bits & self.strangers

    def _weigh(self, bits: int) -> Verdict:
        harmful, among = bits & self.giving, self.expected
        missed = prices.LABEL_MISSED.of(self.needed - (bits & self.labelled).bit_count(), self.needed)
        on_labels = missed + prices.LABEL_WRONG.of((harmful & self.wrong).bit_count(), among)
        floor = missed + prices.SLOT_MISSED.of((self.kin & ~bits).bit_count(), among)
        unwanted = self.wrong | self.skipped | self.strangers
        loss = (
            on_labels
            + floor
            - missed
            + prices.SKIPPED_TAKEN.of((harmful & self.skipped).bit_count(), among)
            + prices.STRANGER_TAKEN.of((harmful & self.strangers).bit_count(), among)
            + prices.EMPTY_TAKEN.of((bits & ~self.giving & unwanted).bit_count(), among)
        )
        return Verdict(loss, floor, self._impurity((harmful & unwanted).bit_count()), on_labels)


@dataclass
class RecordPaths:
    paths: tuple[Path, ...]
    score: float
    #: The part of the score that is for unwanted matches, or for the exclusions that avoid them.
    has_exclusions: bool
    rivals: Callable[[], tuple[Path, ...]]


def record_paths(study: Study, roster: Roster, data: Data, name: str = "") -> RecordPaths | None:
    """One path for most labelled records, and further ones for the rest."""
    labelled, kin = sorted(roster.labelled), set(roster.kin)
    chosen: list[tuple[Described, Search]] = []
    while labelled and len(chosen) < _MAX_PATHS:
        pools = [study.pool_of(node) for node in labelled]
        pool = max(dict.fromkeys(pools), key=pools.count)
        search = _search(
            study, pool, roster, [node for node in labelled if node in pool], kin, FieldPricer(name, data)
        )
        if (found := search.best()) is None:
            break
        taken = set(pool.nodes_in(found.bits))
        if taken.isdisjoint(labelled):
            break
        chosen.append((found, search))
        labelled, kin = [node for node in labelled if node not in taken], kin - taken
    if not chosen:
        return None
    first, search = chosen[0]
    score = sum(found.score - found.verdict.floor for found, _ in chosen) + prices.LABEL_MISSED.of(
        len(labelled), len(roster.labelled)
    )
    score += prices.SLOT_MISSED.of(len(kin), len(roster.kin) + len(roster.labelled))
    has_exclusions = (
        any(demand.negated for demand in first.demands)
        or first.verdict.loss - first.verdict.floor >= prices.STRANGER_TAKEN.first
    )
    return RecordPaths(
        tuple(found.path for found, _ in chosen), score, has_exclusions, lambda: _rivals(chosen)
    )


def _search(
    study: Study, pool: Pool, roster: Roster, labelled: list[int], kin: Collection[int], pricer: FieldPricer
) -> Search:
    forest = study.forest
    by_kind = {
        (forest.kind(node), forest.kind(max(forest.parents[node], 0))): node for node in reversed(labelled)
    }
    seeds = sorted(by_kind.values())[:_SEEDS]
    conditions = Conditions(study.features, pool, pricer, study.in_record, for_records=True)
    offered = [
        c for c in conditions.of(seeds, by_contents=True) if _suits_records(c) and not _is_own_number(c)
    ]
    if pool.key.tag == "br":
        offered.append(
            conditions.condition(Demand(AT, 0, Step("br", (Test("blank-line"),))), prices.BLANK_LINE)
        )
    if roster.period:
        first = min(forest.positions(pool.key.tag)[node][0] for node in labelled)
        test = Test("every", str(first), number=roster.period)
        offered.append(conditions.condition(Demand(AT, 0, Step(pool.key.tag, (test,))), prices.EVERY_NTH))
    return Search(
        conditions,
        _RecordJudge(pool, roster, labelled, kin),
        offered,
        study.matches,
    )


def _is_own_number(condition: Condition) -> bool:
    """Whether it names one record by a number in its class or id."""
    test, is_own = condition.demand.test, not condition.demand.level
    return (
        is_own
        and test is not None
        and any(map(str.isdigit, wording_of(test)))
        and condition.bits.bit_count() == 1
    )


def _suits_records(condition: Condition) -> bool:
    """A record is not the scope itself, and is not known by its place or its neighbour among the others."""
    demand = condition.demand
    if demand.level or demand.place == HOST:
        return True
    is_placed = (
        demand.test is not None
        and demand.test.kind in ("position", "form")
        and demand.step.tag not in ("td", "th")
    )
    is_chained = demand.after is not None and demand.after.tag == demand.step.tag
    return demand.place == AT and not is_placed and not is_chained


def _rivals(chosen: Sequence[tuple[Described, Search]]) -> tuple[Path, ...]:
    """Paths that each do without one of the things that the chosen one leans on."""
    first, search = chosen[0]
    paths: dict[Path, float] = {}
    for demand in first.demands:
        if demand.negated:
            continue
        leaned_on = innermost(demand.test) if demand.test else None

        def is_allowed(other: Demand, demand: Demand = demand, leaned_on: Test | None = leaned_on) -> bool:
            if demand.level:  # In another part of the page.
                return not other.level or other.negated
            return (
                other.test is None or other.negated or (other.level > 0 or innermost(other.test) != leaned_on)
            )

        found = search.best(0.0, math.inf, is_allowed)
        if (
            found
            and found.verdict.on_labels <= first.verdict.on_labels
            and found.score < first.score + 3 * prices.RIVAL_MARGIN
        ):
            paths.setdefault(found.path, found.score)
    return tuple(
        path for path in sorted(paths, key=paths.__getitem__) if all(path != one.path for one, _ in chosen)
    )[:2]
