"""Additions to a rule for what the examples do not show, but other pages of most sites do."""

from __future__ import annotations

from ..wrappers.fields import Rule
from ..wrappers.paths import CHILD, INSIDE, Step
from ..wrappers.reading import Reading
from .features import Features
from .field_labels import FieldLabels
from .forest import Forest
from .trials import mistakes_of


def within_its_box(features: Features, labels: FieldLabels, rule: Rule, node: int) -> tuple[Rule, ...]:
    """A rule to try first where a class or a tag alone finds the value: a promotion above may have it too."""
    forest = features.forest
    if (
        not labels.is_page_wide
        or len(rule.path) != 1
        or any(test.kind != "class" for test in rule.path[0].tests)
    ):
        return ()
    for outer in forest.ancestors(node, 6):
        tag = forest.tags[outer]
        named = [
            f for f in features.of(outer) if f.test.kind in ("class", "equals") and f.cost + f.vagueness < 1
        ]
        for step in [
            *(Step(tag, (feature.test,)) for feature in named),
            *[Step(tag)] * (tag in ("main", "article")),
        ]:
            if tag != "body" and not mistakes_of(
                forest, labels, boxed := Rule((step, *rule.path), rule.reading)
            ):
                return (boxed,)
    return ()


def with_holder(forest: Forest, labels: FieldLabels, rule: Rule) -> tuple[Rule, ...]:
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
    return pair if not any(mistakes_of(forest, labels, one) for one in pair) else (rule,)


def with_commas(forest: Forest, labels: FieldLabels, rule: Rule) -> Rule:
    """Where a list's one value fills a text that does not repeat, further values will follow commas."""
    is_item = rule.reading.source == "text" and rule.path and rule.path[-1].tag in ("a", "li")
    if is_item or rule.reading.type != "text" or rule.reading.source.startswith("@") or labels.as_html:
        return rule
    split = Rule(rule.path, rule.reading._replace(split=(", ",)))
    return rule if mistakes_of(forest, labels, split) else split


def with_item_test(features: Features, labels: FieldLabels, rule: Rule, nodes: list[int]) -> Rule:
    """A list takes every match, so its items' own class or address keeps out a note among them."""
    if not rule.path or rule.path[-1].tests or len(labels.own_values) < 2:
        return rule
    *outer, last = rule.path
    for feature in features.of(nodes[0]):
        test = feature.test
        leads_to_its_kind = (test.kind, test.name) == ("contains", "href") and labels.share_of_name(
            test.texts[0]
        )
        if leads_to_its_kind or (test.kind == "class" and feature.cost + feature.vagueness < 1):
            narrowed = Rule((*outer, last._replace(tests=(feature.test,))), rule.reading)
            if features.forest.mask(narrowed.path[-1])[nodes].all():
                return narrowed
    return rule
