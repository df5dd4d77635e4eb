"""Learns one field: a rule for most labels, then one for each variant of the template that is left."""

from __future__ import annotations

import math
from dataclasses import replace
from typing import NamedTuple

from ..wrappers.fields import Field, Rule
from ..wrappers.paths import Step
from ..wrappers.reading import Reading
from .features import Features
from .field_judge import FieldJudge
from .field_labels import FieldLabels
from .foresight import with_commas, with_holder, within_its_box
from .readings import Candidate, candidates
from .sampling import spread
from .search import Search
from .spots import Wanted
from .trials import compare, values_in

MAX_RULES = 6
_SEED_SCOPES = 8
_READINGS = 14
_STRAINED = 6.0
_SPARE_LIMIT = 1.7
_SPARE_VAGUENESS = 0.65
_CUTS_PER_SOURCE = 3


class LearnedField(NamedTuple):
    field: Field
    cost: float
    #: That of the first rule.
    vagueness: float


def learn_field(features: Features, labels: FieldLabels) -> LearnedField | None:
    forest = features.forest
    labels = replace(labels, read=set(), settled=set())
    field = Field(labels.name, (), labels.is_list)
    todo = [list(wanted or ()) for wanted in labels.wanted]
    cost, vagueness, mistakes = 0.0, 0.0, sum(map(len, todo))
    while len(field.rules) < MAX_RULES and any(todo):
        best = _best_rule(features, labels, todo, math.inf)
        # With enough tests, a rule can be made for any stray label. It would only ever be right by chance.
        if best is None or (field.rules and best.cost - best.loss > _STRAINED):
            break
        grown = replace(field, rules=(*field.rules, best.rule))
        found = values_in(forest, grown)
        left, extra = compare(labels, found)
        if field.rules and sum(map(len, left)) + extra >= mistakes:
            break
        nodes = best.nodes
        vagueness = vagueness if field.rules else best.vagueness
        field, todo, cost, mistakes = grown, left, cost + best.cost, sum(map(len, left)) + extra
        if labels.is_list:
            labels.read.update(best.nodes)
        else:
            labels.settled.update(scope for scope, values in enumerate(found) if values)
            todo = [[] if scope in labels.settled else wanted for scope, wanted in enumerate(todo)]
    if not field.rules:
        return None
    if not mistakes and len(field.rules) == 1:
        if labels.is_lone_list and not labels.is_scattered:
            field = replace(field, rules=(with_commas(forest, labels, field.rules[0]),))
        elif not labels.is_list:
            rules = (
                *within_its_box(features, labels, field.rules[0], nodes[0]),
                *with_holder(forest, labels, field.rules[0]),
                *_spare_rule(features, labels, nodes),
            )
            field = replace(field, rules=rules)
    if labels.as_html:
        field = replace(field, rules=tuple(Rule(rule.path, Reading("html")) for rule in field.rules))
    return LearnedField(field, cost, vagueness)


def _spare_rule(features: Features, labels: FieldLabels, nodes: list[int]) -> tuple[Rule, ...]:
    """A second, independent way to the same values, for pages where the first finds nothing.

    It must be as sure as a good first rule, since a missing value is better than a wrong one.
    """
    todo = [list(wanted or ()) for wanted in labels.wanted]
    if (
        [] in labels.wanted
        or len({one.label for wanted in todo for one in wanted}) < 2
        or not labels.is_page_wide
    ):
        return ()
    forest = features.forest
    used = {n for node in nodes for n in (*forest.ancestors(node), *range(node, forest.ends[node]))}
    best = _best_rule(features, replace(labels, read=used, settled=set()), todo, _SPARE_LIMIT)
    if best is None or best.vagueness > _SPARE_VAGUENESS or best.rule.reading.source == "text after":
        return ()
    return (best.rule,) if any(step.tests for step in best.rule.path) else ()


class _Best(NamedTuple):
    rule: Rule
    cost: float
    loss: float
    vagueness: float
    nodes: list[int]


def _best_rule(
    features: Features, labels: FieldLabels, todo: list[list[Wanted]], limit: float
) -> _Best | None:
    seeds = spread([wanted for wanted in todo if wanted], _SEED_SCOPES)
    best = None
    for candidate in _shortlist(candidates(features.finder, seeds, labels)):
        if best is not None and features.is_exhausted:
            break
        if candidate.cost + (4.5 if candidate.support < 0.99 else 0.3) >= limit:
            continue
        judge = FieldJudge(features.finder, labels, todo, candidate.reading, candidate.tags)
        starts = [(Step(tag), candidate.cost) for tag in candidate.tags]
        for scored in Search(features, judge, within_record=not labels.is_page_wide).best(
            starts, limit, most=1
        ):
            if scored.score < limit and judge.good[scored.nodes].any():
                limit = scored.score
                rule = Rule(scored.path, candidate.reading)
                best = _Best(
                    rule,
                    scored.score,
                    judge.verdict(scored.nodes).loss,
                    scored.vagueness,
                    scored.nodes.tolist(),
                )
    return best


def _shortlist(ranked: list[Candidate]) -> list[Candidate]:
    """The best few, but not all of them cuts of one text."""
    chosen: list[Candidate] = []
    for candidate in ranked:
        alike = [c for c in chosen if (c.reading[:3], c.tags) == (candidate.reading[:3], candidate.tags)]
        if len(alike) < _CUTS_PER_SOURCE and len(chosen) < _READINGS:
            chosen.append(candidate)
    return chosen
