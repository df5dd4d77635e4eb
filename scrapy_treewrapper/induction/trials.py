"""Runs rules as extraction will, and compares what they give with the labels."""

from __future__ import annotations

from ..wrappers.fields import Field, Rule
from ..wrappers.reading import Value
from .field_labels import FieldLabels
from .forest import Forest
from .spots import Wanted


def mistakes_of(forest: Forest, labels: FieldLabels, rule: Rule) -> int:
    left, extra = compare(labels, values_in(forest, Field(labels.name, (rule,), labels.is_list)))
    return sum(map(len, left)) + extra


def values_in(forest: Forest, field: Field) -> list[list[Value]]:
    found = (field.find(forest.root_elements(scope), url) for scope, url in enumerate(forest.base_urls))
    return [[value for _, value in values] for values in found]


def compare(labels: FieldLabels, found: list[list[Value]]) -> tuple[list[list[Wanted]], int]:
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
