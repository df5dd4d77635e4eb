"""Learns one field: a rule for most labels, then one for each variant of the template that is left."""

from __future__ import annotations

import math
from dataclasses import replace
from typing import NamedTuple

from ..sampling import spread
from ..wrappers.fields import Field, Rule
from ..wrappers.reading import Reading
from .features import Features
from .field_judge import FieldJudge
from .field_labels import FieldLabels
from .foresight import with_commas, with_holder, with_item_test, within_its_box
from .readings import Candidate, candidates
from .search import Scored, best_path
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
    mistakes, chosen = sum(map(len, todo)), list[Scored]()
    while len(chosen) < MAX_RULES and any(todo) and (best := _best_rule(features, labels, todo, math.inf)):
        rule, scored = best
        grown = replace(field, rules=(*field.rules, rule))
        found = values_in(forest, grown)
        todo, extra = compare(labels, found)
        # With enough tests, a rule can be made for any stray label. It would only ever be right by chance.
        if chosen and (scored.score - scored.loss > _STRAINED or sum(map(len, todo)) + extra >= mistakes):
            break
        field, mistakes = grown, sum(map(len, todo)) + extra
        chosen.append(scored)
        if labels.is_list:
            labels.read.update(scored.nodes.tolist())
        else:
            labels.settled.update(scope for scope, values in enumerate(found) if values)
            todo = [[] if scope in labels.settled else wanted for scope, wanted in enumerate(todo)]
    if not chosen:
        return None
    rules = field.rules
    if not mistakes and len(rules) == 1:
        rules = _with_foresight(features, labels, rules[0], chosen[0].nodes.tolist())
    if labels.as_html:
        rules = tuple(Rule(rule.path, Reading("html")) for rule in rules)
    return LearnedField(replace(field, rules=rules), sum(s.score for s in chosen), chosen[0].vagueness)


def _with_foresight(
    features: Features, labels: FieldLabels, rule: Rule, nodes: list[int]
) -> tuple[Rule, ...]:
    if labels.is_list:
        rule = with_item_test(features, labels, rule, nodes)
        is_unshown = labels.is_lone_list and not labels.is_scattered
        return (with_commas(features.forest, labels, rule) if is_unshown else rule,)
    return (
        *within_its_box(features, labels, rule, nodes[0]),
        *with_holder(features.forest, labels, rule),
        *_spare_rule(features, labels, nodes),
    )


def _spare_rule(features: Features, labels: FieldLabels, nodes: list[int]) -> tuple[Rule, ...]:
    """Another place of the page that has the same values, for pages where the first finds nothing.

    It must be as sure as a good first rule, since a missing value is better than a wrong one.
    """
    forest, todo = features.forest, [list(wanted or ()) for wanted in labels.wanted]
    if (
        not labels.is_page_wide
        or [] in labels.wanted
        or len({one.label for ones in todo for one in ones}) < 2
    ):
        return ()
    used = {n for node in nodes for n in (*forest.ancestors(node), *range(node, forest.ends[node]))}
    best = _best_rule(features, replace(labels, read=used, settled=set()), todo, _SPARE_LIMIT)
    if best is None or best[1].vagueness > _SPARE_VAGUENESS:
        return ()
    rule = best[0]
    return (rule,) if rule.reading.source != "text after" and any(step.tests for step in rule.path) else ()


def _best_rule(
    features: Features, labels: FieldLabels, todo: list[list[Wanted]], limit: float
) -> tuple[Rule, Scored] | None:
    seeds = spread([wanted for wanted in todo if wanted], _SEED_SCOPES)
    best = None
    for candidate in _shortlist(candidates(features.finder, seeds, labels)):
        if best is not None and features.is_exhausted:
            break
        if candidate.cost + (4.5 if candidate.support < 0.99 else 0.3) >= limit:
            continue
        judge = FieldJudge(features.finder, labels, todo, candidate.reading, candidate.tags)
        within_record = not labels.is_page_wide
        scored = best_path(
            features, judge, candidate.tags, cost=candidate.cost, limit=limit, within_record=within_record
        )
        if scored and judge.good[scored.nodes].any():
            best, limit = (Rule(scored.path, candidate.reading), scored), scored.score
    return best


def _shortlist(ranked: list[Candidate]) -> list[Candidate]:
    """The best few, but not all of them cuts of one text."""
    chosen: list[Candidate] = []
    for candidate in ranked:
        alike = [c for c in chosen if (c.reading[:3], c.tags) == (candidate.reading[:3], candidate.tags)]
        if len(alike) < _CUTS_PER_SOURCE and len(chosen) < _READINGS:
            chosen.append(candidate)
    return chosen
