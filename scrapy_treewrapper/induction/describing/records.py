"""Finds the paths that select the records of a list, and their rivals."""

from __future__ import annotations

import math
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass, field, replace

from ...judgement import Features
from ...template.names import generated_names
from ...wrappers.model import Layout
from ...wrappers.paths import WORD_TESTS, Path, Step, Test, tests_in
from ..costs import LABEL_MISSED, LABEL_WRONG, LARGE, LIKELY_ERROR, OFF_TEMPLATE, SMALL, UNUSUAL, Grade, Price
from ..study import Study
from .conditions import AT, HOST, Condition, Conditions, Constraint
from .graded import innermost, wording_of
from .judges import Judge, Losses
from .pool import Pool
from .pricing import FieldPricer, PageValues
from .search import Described, Search

_MAX_PATHS = 4
_SEEDS = 3
_MAX_READ = 1500
_BANDS = 8


@dataclass
class RecordCandidates:
    """What is known of the elements that could be records."""

    labelled: set[int]
    #: How likely each other element is to be one. Those that it lacks are none.
    chances: dict[int, float] = field(default_factory=dict)
    rejected: set[int] = field(default_factory=set)
    #: The scopes in which all that is not labelled is wrong.
    complete: set[int] = field(default_factory=set)
    #: Says which of some nodes would give a record. Without it, all with text are taken to.
    give: Callable[[list[int]], Iterable[int]] | None = None
    period: int = 0
    #: What the chances were judged by.
    features: dict[int, Features] = field(default_factory=dict)

    @property
    def likely(self) -> set[int]:
        return {node for node, chance in self.chances.items() if chance >= 0.5}


class _RecordJudge(Judge):
    def __init__(
        self, pool: Pool, candidates: RecordCandidates, labelled: Collection[int], taken: Collection[int]
    ) -> None:
        """`taken` are the nodes that earlier paths have."""
        self.candidates = candidates
        self.needed, self.labelled = len(labelled), pool.bits_of(labelled)
        known = pool.bits_of([*candidates.labelled, *candidates.chances, *taken])
        self.wrong = (pool.in_scopes(candidates.complete) & ~known) | pool.bits_of(candidates.rejected)
        bands: dict[float, list[int]] = {}
        for node, chance in candidates.chances.items():
            if node not in taken:
                bands.setdefault(round(chance * _BANDS) / _BANDS, []).append(node)
        #: The unlabelled nodes by their chance, so that a sum over any of them is a few counts of bits.
        self.bands = {chance: pool.bits_of(nodes) for chance, nodes in bands.items()}
        self.bands[0.0] = self.bands.get(0.0, 0) | pool.everything & ~known & ~self.wrong
        self.likely = sum(bits for chance, bits in self.bands.items() if chance > 0.5)
        self.unlikely = sum(bits for chance, bits in self.bands.items() if chance < 0.5)
        has_text = self.labelled & pool.with_text and not candidates.period
        super().__init__(
            pool,
            self.labelled | self.likely,
            pool.with_text | self.wrong & ~pool.in_scopes(candidates.complete)
            if has_text
            else pool.everything,
        )
        self.unexamined = self.giving & ~self.wanted if candidates.give else 0
        self.reads_left = _MAX_READ

    def _examine(self, nodes: list[int]) -> None:
        nodes = nodes[: max(self.reads_left, 0)]
        self.reads_left -= len(nodes)
        if self.candidates.give is not None:
            self.giving &= ~(self._bits(nodes) & ~self._bits(self.candidates.give(nodes)))

    def strays(self, bits: int) -> int:
        bits &= self.giving
        return bits & self.wrong or bits & self.unlikely

    def regrets(self, bits: int) -> tuple[float, float]:
        """How many more errors to expect than of the best choice: by leaving out, and by taking."""
        harmful, left, taken = bits & self.giving, 0.0, 0.0
        for chance, band in self.bands.items():
            if chance > 0.5:
                left += (2 * chance - 1) * (band & ~bits).bit_count()
            else:
                taken += (1 - 2 * chance) * (band & harmful).bit_count()
        return left, taken

    def _weigh(self, bits: int) -> Losses:
        harmful, among = bits & self.giving, self.expected
        missed = LABEL_MISSED.of(self.needed - (bits & self.labelled).bit_count(), self.needed)
        wrong = LABEL_WRONG.of((harmful & self.wrong).bit_count(), among)
        left, taken = (LIKELY_ERROR.of(count, among) for count in self.regrets(bits))
        empty = UNUSUAL.of((bits & ~self.giving & (self.wrong | self.unlikely)).bit_count(), among)
        impurity = self._impurity((harmful & (self.wrong | self.unlikely)).bit_count())
        return Losses(missed + wrong + left + taken + empty, missed + left, impurity, missed + wrong)


@dataclass
class RecordPaths:
    paths: tuple[Path, ...]
    score: float
    #: The part of the score that is for unwanted matches, or for the exclusions that avoid them.
    has_exclusions: bool
    rivals: Callable[[], tuple[Path, ...]]

    def placed_in(self, layout: Layout, study: Study) -> Layout:
        """Generated class names and counted ids change with the site. A rival without any then takes over."""
        rivals = self.rivals()
        taken = sorted({node for path in self.paths for node in study.matches(path)})
        lasting = [path for path in rivals if not _is_fleeting(path) and study.matches(path) == taken]
        stand_ins = tuple(lasting[:1]) if any(map(_is_fleeting, self.paths)) else ()
        return replace(layout, paths=self.paths, rivals=rivals, stand_ins=stand_ins)


def _is_fleeting(path: Path) -> bool:
    return bool(generated_names(path)) or any((t.kind, t.name) == ("prefix", "id") for t in tests_in(path))


def record_paths(
    study: Study, candidates: RecordCandidates, data: PageValues, name: str = ""
) -> RecordPaths | None:
    """One path for most labelled records, and further ones for the rest."""
    labelled, taken, likely = sorted(candidates.labelled), set[int](), candidates.likely
    chosen: list[tuple[Described, Search]] = []
    while labelled and len(chosen) < _MAX_PATHS:
        pools = [study.pool_of(node) for node in labelled]
        pool = max(dict.fromkeys(pools), key=pools.count)
        search = _search(
            study,
            pool,
            candidates,
            [node for node in labelled if node in pool],
            taken,
            FieldPricer(name, data),
        )
        if (found := search.best()) is None:
            break
        if set(nodes := pool.nodes_in(found.bits)).isdisjoint(labelled):
            break
        taken.update(nodes)
        chosen.append((found, search))
        labelled = [node for node in labelled if node not in taken]
    if not chosen:
        return None
    first, search = chosen[0]
    score = sum(found.score - found.verdict.floor for found, _ in chosen) + LABEL_MISSED.of(
        len(labelled), len(candidates.labelled)
    )
    score += OFF_TEMPLATE.of(len(likely - taken), len(likely) + len(candidates.labelled))
    has_exclusions = any(constraint.negated for constraint in first.constraints) or first.verdict.impurity > 0
    return RecordPaths(
        tuple(found.path for found, _ in chosen), score, has_exclusions, lambda: _rivals(chosen)
    )


def _search(
    study: Study,
    pool: Pool,
    candidates: RecordCandidates,
    labelled: list[int],
    taken: Collection[int],
    pricer: FieldPricer,
) -> Search:
    forest = study.forest
    by_kind = {
        (forest.kind(node), forest.kind(max(forest.parents[node], 0))): node for node in reversed(labelled)
    }
    seeds = sorted(by_kind.values())[:_SEEDS]
    conditions = Conditions(study.tests, pool, pricer, study.in_record, for_records=True)
    offered = [
        c
        for c in conditions.of(seeds, by_contents=True)
        if _suits_records(c) and not _is_own_number(c) and not _quotes_one(c, study)
    ]
    if pool.key.tag == "br":
        offered.append(
            conditions.condition(
                Constraint(AT, 0, Step("br", (Test("blank-line"),))), Price(SMALL, Grade.LOOKS.value.factor)
            )
        )
    if candidates.period:
        first = min(forest.positions(pool.key.tag)[node][0] for node in labelled)
        test = Test("every", str(first), number=candidates.period)
        offered.append(
            conditions.condition(
                Constraint(AT, 0, Step(pool.key.tag, (test,))), Grade.LOOKS.value.plus(SMALL)
            )
        )
    return Search(
        conditions,
        _RecordJudge(pool, candidates, labelled, taken),
        offered,
        study.matches,
    )


def _is_own_number(condition: Condition) -> bool:
    """Whether it names one record by a number in its class or id."""
    test, is_own = condition.constraint.test, not condition.constraint.level
    return (
        is_own
        and test is not None
        and any(map(str.isdigit, wording_of(test)))
        and condition.bits.bit_count() == 1
    )


def _quotes_one(condition: Condition, study: Study) -> bool:
    """Words that stand only once are no part of every record, even if unclosed tags put them into several."""
    test = condition.constraint.test
    if test is None or test.step is None or innermost(test).kind not in WORD_TESTS:
        return False
    return not condition.constraint.level and study.tests.is_lone(test.step)


def _suits_records(condition: Condition) -> bool:
    """A record is not the scope itself, and is not known by its place or its neighbour among the others."""
    constraint = condition.constraint
    if constraint.level or constraint.place == HOST:
        return True
    is_placed = (
        constraint.test is not None
        and constraint.test.kind in ("position", "form")
        and constraint.step.tag not in ("td", "th")
    )
    is_chained = constraint.after is not None and constraint.after.tag == constraint.step.tag
    return constraint.place == AT and not is_placed and not is_chained


def _rivals(chosen: Sequence[tuple[Described, Search]]) -> tuple[Path, ...]:
    """Paths that each do without one of the things that the chosen one leans on."""
    first, search = chosen[0]
    paths: dict[Path, float] = {}
    for constraint in first.constraints:
        if constraint.negated:
            continue
        leaned_on = innermost(constraint.test) if constraint.test else None

        def is_allowed(
            other: Constraint, constraint: Constraint = constraint, leaned_on: Test | None = leaned_on
        ) -> bool:
            if constraint.level:  # In another part of the page.
                return not other.level or other.negated
            return (
                other.test is None or other.negated or (other.level > 0 or innermost(other.test) != leaned_on)
            )

        found = search.best(0.0, math.inf, is_allowed)
        if (
            found
            and found.verdict.on_labels <= first.verdict.on_labels
            and found.score < first.score + 3 * LARGE
        ):
            paths.setdefault(found.path, found.score)
    return tuple(
        path for path in sorted(paths, key=paths.__getitem__) if all(path != one.path for one, _ in chosen)
    )[:2]
