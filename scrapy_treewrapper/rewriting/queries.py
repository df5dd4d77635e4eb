"""Exact learning of a translation system from equivalence and membership queries (Theorem 4).

The teacher has accepted every rule of the hypothesis, so each counterexample is positive. In it we find a
smallest pair of subterms that the teacher accepts and the hypothesis does not derive. That pair must come
from one target rule, with pairs that the hypothesis already derives in the places of its variables. So that
rule is among the pair's generalisations with at most k variables, and we add all that the teacher accepts.
Each round thus gains a target rule: m + 1 equivalence queries in all, and O(n^2 + n^2k) others in each round.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from functools import cache
from itertools import combinations, count, islice
from typing import NamedTuple, Protocol, TypeAlias

from ..errors import LabelError
from .budget import Budget
from .systems import Derivations, TranslationSystem, as_term
from .terms import Recursion, Term, preorder, recurse
from .translation import MAX_RULES

Pair: TypeAlias = tuple[Term, Term]

STEPS_FOR_EACH_ROUND = 20_000_000


class Teacher(Protocol):
    """Knows the system to be learned. It must treat a variable in a query as a constant."""

    def accepts(self, before: Term, after: Term) -> bool:
        """The membership query: does the system derive this pair?"""

    def counterexample(self, hypothesis: TranslationSystem) -> tuple[Term | str, Term | str] | None:
        """The equivalence query: a pair that only one of the two systems derives, if there is one."""


class _Hole(NamedTuple):
    """Where a variable goes, as ranges of nodes in preorder. A dropped subterm has an empty `after`."""

    before: range
    after: range


def learn_from_teacher(teacher: Teacher, max_variables: int = 2) -> TranslationSystem:
    """Learn a system equivalent to the teacher's, whose rules have at most `max_variables` variables."""
    accepts = cache(teacher.accepts)
    rules: list[Pair] = []
    for _ in range(MAX_RULES + 1):
        hypothesis = TranslationSystem(rules)
        if (answer := teacher.counterexample(hypothesis)) is None:
            return hypothesis
        pair = as_term(answer[0]), as_term(answer[1])
        known = Derivations(rules)
        if known.derives(*pair) or not accepts(*pair):
            raise LabelError(
                f"The teacher's counterexample {pair[0]} -> {pair[1]} contradicts its other answers, so no "
                "linear translation system fits them."
            )
        budget = Budget(
            STEPS_FOR_EACH_ROUND,
            "Learning from one counterexample stopped at its budget of {steps} steps. Give smaller "
            "counterexamples, or lower max_variables.",
        )
        smallest = _smallest_unexplained(pair, known, accepts, budget)
        for rule in _accepted_generalisations(smallest, max_variables, known, accepts, budget):
            if not Derivations(rules).derives(*rule):
                rules.append(rule)
        if not Derivations(rules).derives(*smallest):
            break
        for rule in list(rules):
            if Derivations(other for other in rules if other is not rule).derives(*rule):
                rules.remove(rule)
    raise LabelError(
        f"No system of at most {MAX_RULES} rules with at most {max_variables} variables each fits the "
        "teacher's answers. Raise max_variables."
    )


def _smallest_unexplained(
    pair: Pair, known: Derivations, accepts: Callable[[Term, Term], bool], budget: Budget
) -> Pair:
    befores, afters = (dict.fromkeys(preorder(term)) for term in pair)
    budget.spend(10 * len(befores) * len(afters))
    subpairs = sorted(((before, after) for before in befores for after in afters), key=_size)
    return next(subpair for subpair in subpairs if not known.derives(*subpair) and accepts(*subpair))


def _accepted_generalisations(
    pair: Pair, max_variables: int, known: Derivations, accepts: Callable[[Term, Term], bool], budget: Budget
) -> list[Pair]:
    """Smallest first. Filling a hole again keeps a pair accepted, so only accepted sets of holes grow."""
    foreign = {node.label for node in preorder(*pair) if node.is_variable}
    names = list(islice((f"${n}" for n in count(1) if f"${n}" not in foreign), max_variables))
    holes = list(_holes(pair, known, budget))
    found = [pair]
    level: list[tuple[_Hole, ...]] = [()]
    for size in range(1, max_variables + 1):
        accepted, level = dict.fromkeys(level), []
        for chosen in accepted:
            budget.spend(len(holes))
            for hole in holes:
                grown = (*chosen, hole)
                if all(_can_follow(earlier, hole) for earlier in chosen) and all(
                    part in accepted for part in combinations(grown, size - 1)
                ):
                    budget.spend(_size(pair))
                    if accepts(*(general := _generalised(pair, dict(zip(grown, names, strict=False))))):
                        level.append(grown)
                        found.append(general)
        if size == 1:
            holes = [chosen[0] for chosen in level]
    return sorted((rule for rule in found if foreign.isdisjoint(n.label for n in preorder(*rule))), key=_size)


def _holes(pair: Pair, known: Derivations, budget: Budget) -> Iterator[_Hole]:
    budget.spend(pair[0].size * pair[1].size)
    afters = list(enumerate(preorder(pair[1])))
    for start, before in enumerate(preorder(pair[0])):
        nodes = range(start, start + before.size)
        yield _Hole(nodes, range(0))
        for at, after in afters:
            if known.derives(before, after):
                yield _Hole(nodes, range(at, at + after.size))


def _can_follow(earlier: _Hole, later: _Hole) -> bool:
    apart_after = earlier.after.stop <= later.after.start or later.after.stop <= earlier.after.start
    return earlier.before.stop <= later.before.start and apart_after


def _generalised(pair: Pair, names: Mapping[_Hole, str]) -> Pair:
    before = {hole.before.start: name for hole, name in names.items()}
    after = {hole.after.start: name for hole, name in names.items() if hole.after}
    return recurse(_with_variables(pair[0], 0, before)), recurse(_with_variables(pair[1], 0, after))


def _with_variables(term: Term, start: int, names: Mapping[int, str]) -> Recursion[Term]:
    if start in names:
        return Term(names[start])
    if not any(start < at < start + term.size for at in names):
        return term
    children = []
    for child in term.children:
        children.append((yield _with_variables(child, start + 1, names)))
        start += child.size
    return Term(term.label, children)


def _size(pair: Pair) -> int:
    return pair[0].size + pair[1].size
