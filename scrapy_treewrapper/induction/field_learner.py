"""Learns one field: a rule for most labels, then one for each variant of the template that is left."""

from __future__ import annotations

import math
from dataclasses import replace
from typing import NamedTuple

from ..wrappers.fields import Field, Rule
from ..wrappers.paths import CHILD, INSIDE, Step
from ..wrappers.reading import Reading, Value
from .features import Features
from .field_judge import FieldJudge
from .field_labels import FieldLabels
from .forest import Forest
from .readings import Candidate, candidates
from .sampling import spread
from .search import Search
from .spots import Wanted

MAX_RULES = 6
_SEED_SCOPES = 8
_READINGS = 14
_STRAINED = 7.0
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
        found = _values(forest, grown)
        left, extra = _compare(labels, found)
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
            field = replace(field, rules=(_with_commas(forest, labels, field.rules[0]),))
        elif not labels.is_list:
            rules = (*_with_holder(forest, labels, field.rules[0]), *_spare_rule(features, labels, nodes))
            field = replace(field, rules=rules)
    if labels.as_html:
        field = replace(field, rules=tuple(Rule(rule.path, Reading("html")) for rule in field.rules))
    return LearnedField(field, cost, vagueness)


def _with_holder(forest: Forest, labels: FieldLabels, rule: Rule) -> tuple[Rule, ...]:
    """A link that fills its heading or its cell, and then that holder.

    Other records put a badge beside the link, or show the value without one.
    """
    if rule.reading != Reading() or not rule.path or labels.as_html:
        return (rule,)
    *outer, last = rule.path
    if last.tag != "a" and not labels.is_page_wide:
        pair = Rule((*rule.path, Step("a", axis=CHILD))), rule
    elif last.tag == "a" and not last.tests and last.axis in (CHILD, INSIDE) and outer:
        pair = rule, Rule(tuple(outer))
    else:
        return (rule,)
    return pair if not any(_mistakes(forest, labels, one) for one in pair) else (rule,)


def _with_commas(forest: Forest, labels: FieldLabels, rule: Rule) -> Rule:
    """Where a list's one value fills a text that does not repeat, further values will follow commas."""
    is_item = rule.reading.source == "text" and rule.path and rule.path[-1].tag in ("a", "li")
    if is_item or rule.reading.type != "text" or rule.reading.source.startswith("@") or labels.as_html:
        return rule
    split = Rule(rule.path, rule.reading._replace(split=(", ",)))
    return rule if _mistakes(forest, labels, split) else split


def _mistakes(forest: Forest, labels: FieldLabels, rule: Rule) -> int:
    left, extra = _compare(labels, _values(forest, Field(labels.name, (rule,), labels.is_list)))
    return sum(map(len, left)) + extra


def _values(forest: Forest, field: Field) -> list[list[Value]]:
    found = (field.find(forest.root_elements(scope), url) for scope, url in enumerate(forest.base_urls))
    return [[value for _, value in values] for values in found]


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
    if best is None or best.vagueness > _SPARE_VAGUENESS:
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
    for candidate in _shortlist(candidates(features.finder, seeds, labels.as_html)):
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
