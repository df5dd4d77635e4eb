"""An unclosed tag puts the next record inside this one. Its values are not this one's."""

from __future__ import annotations

from itertools import islice, pairwise

from ..documents.page import Element
from .extraction import Finding
from .model import Group
from .runs import Run

_DEEPEST_SLIP = 6


def part_nested(findings: list[Finding], group: Group) -> None:
    """Two matches are two records if some field has a value of its own in each."""
    heads = [finding.scope[0] for finding in findings if not isinstance(finding.scope, Run)]
    if not _any_nested(heads):
        return
    single = [
        one.name for one in group.fields if not (one.is_list or one.tally or one.is_shared or one.group)
    ]
    for (outer, first), (inner, second) in pairwise(zip(findings, heads, strict=True)):
        if second.getparent() is first.getparent() or first not in islice(
            second.iterancestors(), _DEEPEST_SLIP
        ):
            continue
        ours, theirs = outer.values, inner.values
        if any(ours[name] and theirs[name] and ours[name][0][0] is not theirs[name][0][0] for name in single):
            for name in (one.name for one in group.fields if not (one.is_shared or one.group)):
                taken = {element for element, _ in theirs[name]}
                ours[name] = [one for one in ours[name] if one[0] not in taken]


def _any_nested(heads: list[Element]) -> bool:
    """Most lists show in one step up, or in a few, that all their records stand side by side."""
    level, known = set(heads), set(filter(len, heads))
    for _ in range(_DEEPEST_SLIP if known else 0):
        level = {element if (parent := element.getparent()) is None else parent for element in level}
        if not known.isdisjoint(level):
            return True
        if len(level) < 2:
            break
    return False
