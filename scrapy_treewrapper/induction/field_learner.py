"""Learns one field: a rule for most labels, then one for each variant of the template that is left."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple, TypeVar

from ..wrappers.fields import Field, Rule
from ..wrappers.paths import Step
from ..wrappers.reading import Value
from .features import Features
from .field_judge import FieldJudge, FieldLabels
from .readings import Candidate, candidates
from .search import Search
from .spots import Wanted

T = TypeVar("T")

MAX_RULES = 6
_SEED_SCOPES = 8
_READINGS = 14
_CUTS_PER_SOURCE = 3


class LearnedField(NamedTuple):
    field: Field
    cost: float
    #: That of the first rule.
    vagueness: float


def learn_field(features: Features, labels: FieldLabels, within_record: bool) -> LearnedField | None:
    forest = features.forest
    labels = replace(labels, read=set(), settled=set())
    field = Field(labels.name, (), labels.is_list)
    todo = [list(wanted or ()) for wanted in labels.wanted]
    cost, vagueness, mistakes = 0.0, 0.0, sum(map(len, todo))
    while len(field.rules) < MAX_RULES and any(todo):
        best = _best_rule(features, labels, todo, within_record)
        if best is None:
            break
        grown = replace(field, rules=(*field.rules, best.rule))
        found = [grown.find(forest.root_elements(scope), url) for scope, url in enumerate(forest.base_urls)]
        left, extra = _compare(labels, [[value for _, value in values] for values in found])
        if field.rules and sum(map(len, left)) + extra >= mistakes:
            break
        vagueness = vagueness if field.rules else best.vagueness
        field, todo, cost, mistakes = grown, left, cost + best.cost, sum(map(len, left)) + extra
        if labels.is_list:
            labels.read.update(best.nodes)
        else:
            labels.settled.update(scope for scope, values in enumerate(found) if values)
            todo = [[] if scope in labels.settled else wanted for scope, wanted in enumerate(todo)]
    if not field.rules:
        return None
    if labels.as_html:
        rules = (Rule(rule.path, rule.reading._replace(source="html")) for rule in field.rules)
        field = replace(field, rules=tuple(rules))
    return LearnedField(field, cost, vagueness)


class _Best(NamedTuple):
    rule: Rule
    cost: float
    vagueness: float
    nodes: list[int]


def _best_rule(
    features: Features, labels: FieldLabels, todo: list[list[Wanted]], within_record: bool
) -> _Best | None:
    seeds = spread([wanted for wanted in todo if wanted], _SEED_SCOPES)
    best, limit = None, math.inf
    for candidate in _shortlist(candidates(features.finder, seeds, labels.as_html)):
        if candidate.cost + (4.5 if candidate.support < 0.99 else 0.3) >= limit:
            continue
        judge = FieldJudge(features.finder, labels, todo, candidate.reading, candidate.tags)
        starts = [(Step(tag), candidate.cost) for tag in candidate.tags]
        for scored in Search(features, judge, within_record).best(starts, limit, most=1):
            if scored.score < limit and judge.good[scored.nodes].any():
                limit = scored.score
                rule = Rule(scored.path, candidate.reading)
                best = _Best(rule, scored.score, scored.vagueness, scored.nodes.tolist())
    return best


def _shortlist(ranked: list[Candidate]) -> list[Candidate]:
    """The best few, but not all of them cuts of one text."""
    chosen: list[Candidate] = []
    for candidate in ranked:
        alike = [c for c in chosen if (c.reading[:3], c.tags) == (candidate.reading[:3], candidate.tags)]
        if len(alike) < _CUTS_PER_SOURCE and len(chosen) < _READINGS:
            chosen.append(candidate)
    return chosen


def _compare(labels: FieldLabels, found: list[list[Value]]) -> tuple[list[list[Wanted]], int]:
    """The labels that `found` lacks in each scope, and the number of values that it should not have."""
    left, extra = [], 0
    for wanted, values, is_partial in zip(labels.wanted, found, labels.partial, strict=True):
        lacking = list(wanted or ())
        for value in values:
            hit = next((number for number, one in enumerate(lacking) if one.accepts(value)), None)
            if hit is not None:
                del lacking[hit]
            elif wanted is not None and not (labels.is_list and is_partial and wanted):
                extra += 1
        left.append(lacking)
    return left, extra


def spread(items: Sequence[T], most: int) -> list[T]:
    """At most `most` of `items`, evenly from first to last."""
    if len(items) <= most:
        return list(items)
    return [items[number * (len(items) - 1) // max(most - 1, 1)] for number in range(most)]
