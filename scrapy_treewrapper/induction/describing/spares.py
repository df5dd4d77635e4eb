"""The runners-up that a field keeps: a fallback, stand-ins that can fill a gap by vote, and rivals."""

from __future__ import annotations

import math
from collections.abc import Sequence
from itertools import pairwise

from ...wrappers.model import Rule
from ...wrappers.paths import NEXT, WORD_TESTS, Path, tests_in
from ...wrappers.reading import BESIDE, SEVERAL_TEXTS, Reading
from .candidates import Option
from .search import tests_of

#: A page has more places that show a value than a record has, and its rules are applied only once.
_IN_RECORD, _IN_PAGE = 2, 5
_FOR_ONE_PLACE = 2
_LEAST_WEIGHT = 0.03
_MOST_READ = 60
#: A rule with less risk than this is sure of what it finds.
_SURE_RISK = 0.65
#: Names have at least this many bytes on average.
_NAME = 14


def fallback_of(options: Sequence[Option]) -> Option | None:
    """What names a record, as its title or its link does, is hardly ever absent. So where the best rule finds
    nothing, a sure one that never differed from it needs no vote, and can make a record."""
    best = options[0]
    judge, values = best.judge, [str(found[0]) for found in best.given.values()]
    is_name = len(set(values)) >= 0.8 * len(values) and len(
        "".join(values).encode(errors="replace")
    ) >= _NAME * len(values)
    if not (judge.in_record and values and is_name) or judge.target.is_list or judge.target.is_ever_absent:
        return None
    sure = (
        option
        for option in options[1:]
        if len(option.given) >= 0.9 * len(judge.sample)
        and option.rule.reading == best.rule.reading
        and (
            option.given == best.given
            or tests_of(option.found.constraints) < tests_of(best.found.constraints)
        )
        and _adds_to(option, best)
        and can_take_over(option, best)
    )
    return min(sure, key=lambda option: option.found.cost, default=None)


def can_take_over(option: Option, best: Option) -> bool:
    """Whether it is sure of what it finds, and agrees with the best rule wherever that finds something."""
    return (
        option.found.risk < _SURE_RISK
        and option.found.verdict.on_labels <= best.found.verdict.on_labels
        and option.given.items() >= best.given.items()
        and _knows_its_value(option, best)
        and option.is_verified()
    )


def spares_of(options: Sequence[Option], own: Sequence[Option]) -> tuple[tuple[Rule, ...], tuple[Rule, ...]]:
    """The stand-ins and the rivals. `options` are ranked, and `own` are the field's rules."""
    best, kept = options[0], list[Option]()
    stand_ins, rivals = list[Rule](), list[Rule]()
    for option in options[1:]:
        weight = round(math.exp(option.merit - best.merit), 2)
        if weight < _LEAST_WEIGHT or len(kept) == (_IN_RECORD if best.judge.in_record else _IN_PAGE):
            break
        beside = [one for one in kept if one.place == option.place]
        if (
            len(beside) < _FOR_ONE_PLACE
            and option.rule not in (one.rule for one in (*own, *kept))
            and all(_adds_to(option, one) for one in (*own, *beside) if one.place == option.place)
            and _is_a_second_opinion(option, best)
            and option.is_verified()
        ):
            kept.append(option)
            reading = option.rule.reading._replace(excepted=best.rule.reading.excepted)
            # Where it differs on the records at hand, those have decided against it.
            is_refuted = best.judge.in_record and option.given != best.given
            is_refuted |= best.judge.target.is_list and option.found.verdict.loss > best.found.verdict.loss
            (stand_ins if _knows_its_value(option, best) and not is_refuted else rivals).append(
                Rule(option.rule.path, reading, weight)
            )
    return tuple(stand_ins), tuple(rivals)


def _adds_to(option: Option, other: Option) -> bool:
    """Whether it could still work where the other fails, or is known to give what that does not."""
    tests, known = tests_of(option.found.constraints), tests_of(other.found.constraints)
    is_looser = tests < known or (tests.isdisjoint(known) and not _is_narrower(option, other))
    # It keeps to the value when the other's element gains more text.
    is_inner = other.judge.column.seed < option.judge.column.seed and other.rule.reading == Reading()
    return is_looser or is_inner or not option.given.items() <= other.given.items()


def _is_narrower(option: Option, other: Option) -> bool:
    """Whether it asks for all that the other does, as `h2 > a` does beside `h2 a`."""
    steps, others = ([step[:2] for step in one.found.path] for one in (option, other))
    return (
        option.rule.reading == other.rule.reading
        and steps[-1:] == others[-1:]
        and all(step in steps for step in others)
    )


def _is_a_second_opinion(option: Option, best: Option) -> bool:
    """Not if it only carves the same text out of something wider, or needs the user's rejections by heart."""
    reading, own = option.rule.reading, best.rule.reading
    seed, own_seed = option.judge.column.seed, best.judge.column.seed
    if seed == own_seed and own.source == "picture" and reading.source == "@src":
        return False  # It would only add the placeholders.
    if option.place == best.place or option.judge.forest.holds(seed, own_seed):
        is_in_parts = reading.pick or (option.judge.target.is_list and reading.source in SEVERAL_TEXTS)
        is_carved = reading.source[0] != "@" and reading.raw != own.raw and (reading.without or is_in_parts)
        if is_carved or (reading.cuts and not own.cuts):
            return False
    return set(reading.excepted) <= set(own.excepted)


def _knows_its_value(option: Option, best: Option) -> bool:
    """Whether it knows its value by something that a neighbour would not have when the value is gone."""
    judge, path, reading = option.judge, option.found.path, option.judge.column.reading
    words, own_words = _words_in(path), _words_in(best.found.path)
    if _is_by_place(path) or reading.pick or (reading.source in BESIDE and not words):
        return False
    if words and own_words and words.isdisjoint(own_words):
        return False
    matches = judge.pool.nodes_in(option.found.bits & judge.giving & judge.in_open)[:_MOST_READ]
    read = zip(map(judge.forest.scope_of, matches), judge.values.of(matches, reading), strict=True)
    found = {(scope, value) for scope, values in read for value in values}
    return judge.target.is_list or len(found) == len({scope for scope, _ in found})


def _words_in(path: Path) -> set[str]:
    return {text for test in tests_in(path) if test.kind in WORD_TESTS for text in test.texts}


def _is_by_place(path: Path) -> bool:
    """Whether it counts, follows an element that is no caption, or goes by looks such as a currency sign."""
    for test in tests_in(path):
        is_by_sign = test.kind == "starts" and not test.texts[0][0].isalpha()
        if is_by_sign or test.kind in ("position", "form") or (test.kind == "column" and test.number):
            return True
    pairs = ((before, step) for before, step in pairwise(path) if step.axis == NEXT)
    return any(
        not before.tests or (before.tag == step.tag and before.tests[0].step) for before, step in pairs
    )
