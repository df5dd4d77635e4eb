"""Chooses, orders and names the columns that a person would want."""

from __future__ import annotations

import math
from collections.abc import Sequence

from ...template.furniture import Furniture
from ...values.texts import value_key
from ...wrappers.paths import JSON
from .findings import Finding, Survey
from .meanings import (
    COUNT,
    DATE,
    DESCRIPTION,
    HEADINGS,
    IMAGE,
    PRICE,
    TITLE,
    URL,
    caption_of,
    class_words,
    name_of,
    role_of,
    typed,
)

#: The first column of each of these roles gets the role's name, and they come first in this order.
_LEADING = (TITLE, URL, PRICE, IMAGE, DATE, DESCRIPTION)
_TITLE_WORDS = frozenset(("title", "name", "heading", "headline"))
_LONGEST_TITLE = 250
_CONSIDERED = 400

# Each multiplies a column's worth, which starts as the share of scopes that have it.
_ROLES = {PRICE: 2.0, DATE: 1.5, DESCRIPTION: 1.1, COUNT: 1.0, URL: 0.35, IMAGE: 0.45, "": 1.0}
_CAPTIONED = 2.5
_NAMED = 1.4
_PART = 0.6
_ATTRIBUTE = 0.5
_LIST = 0.8
_IN_RECORDS = 0.15
_EMBEDDED = 0.6
_LONG = 0.5
#: A page's value loses half of its worth at so many elements from the page's heading.
_FAR = 400
_LEAST_WORTH = 0.03


def chosen_columns(findings: Sequence[Finding], survey: Survey, most: int) -> dict[str, Finding]:
    """By name, the most useful first. Constant columns, and those that repeat another, are left out."""
    chooser = _Chooser(survey, [f for f in findings if f.variety * len(f.values) > 1 or len(f.values) == 1])
    ranked = chooser.ranked()
    leading = chooser.leading(ranked)
    columns: dict[str, Finding] = {}
    texts: dict[str, Finding] = {}
    for finding in dict.fromkeys([*leading, *ranked]):
        if len(columns) + len(texts) >= most:
            break
        role = chooser.roles[finding]
        name = _unused(leading.get(finding) or name_of(finding, role, survey), {**columns, **texts})
        columns[name] = typed(finding, role, survey) or finding
        # The page's own spelling has what the number or the date leaves out, such as a currency or an hour.
        if list(map(str, columns[name].firsts)) != list(map(str, finding.firsts)):
            texts[f"{name}_text"] = finding
    return dict(list((columns | texts).items())[:most])


def _unused(name: str, taken: dict[str, Finding]) -> str:
    names = (f"{name}_{number}" for number in range(2, len(taken) + 3))
    return name if name not in taken else next(other for other in names if other not in taken)


class _Chooser:
    def __init__(self, survey: Survey, findings: Sequence[Finding]) -> None:
        self.survey, self.forest = survey, survey.forest
        self.is_page = not survey.study.in_record
        self.furniture = Furniture(self.forest)
        self.headings = {
            self.forest.scope_of(node): node
            for node in reversed(self.forest.with_tag("h1"))
            if self.forest.text.length(node)
        }
        self.findings = sorted(findings, key=lambda finding: -self._rough_worth(finding))[:_CONSIDERED]
        self.roles = {finding: role_of(finding, survey) for finding in self.findings}

    def _rough_worth(self, finding: Finding) -> float:
        forest, seed = self.forest, finding.seed
        worth = math.sqrt(len(finding.values) / len(forest.ranges)) * (0.5 + finding.variety / 2)
        worth *= _PART ** (finding.whole is not None and not finding.caption) * _LIST**finding.is_list
        worth *= _ATTRIBUTE ** (finding.reading.source not in ("text", "text after", "@href", "picture"))
        if finding.depth and (outer := self._entry_around(seed)) is not None:
            worth *= _IN_RECORDS ** (
                len(forest.text.pieces_in(outer)) > 2
                or sum(map(len, finding.values.values())) > 20 * len(finding.values)
            )
        if forest.door_of(seed) >= 0:
            return worth * _EMBEDDED
        if self.is_page:
            distance = abs(seed - self.headings.get(forest.scope_of(seed), seed))
            worth *= (
                self.furniture.weight_of(seed) * _FAR / (_FAR + distance) * _LONG ** (finding.length > 300)
            )
        return worth

    def _entry_around(self, node: int) -> int | None:
        template = self.survey.study.template
        return next(
            (
                n
                for n in (node, *self.forest.ancestors(node, 8))
                if template.slot_of(n).repeats and template.slot_of(n).is_in_list
            ),
            None,
        )

    def _worth(self, finding: Finding) -> float:
        element = self.forest.elements[finding.seed]
        is_captioned = element.tag != JSON and bool(caption_of(finding, self.survey))
        is_named = next(class_words(element), None) is not None
        return (
            self._rough_worth(finding)
            * _ROLES[self.roles[finding]]
            * _CAPTIONED**is_captioned
            * _NAMED**is_named
        )

    def ranked(self) -> list[Finding]:
        worths = {finding: self._worth(finding) for finding in self.findings}
        kept: list[Finding] = []
        for finding in sorted(self.findings, key=lambda finding: (-round(worths[finding], 3), finding.seed)):
            twin = next(
                (
                    number
                    for number, other in enumerate(kept)
                    if is_within(finding, other) or is_within(other, finding)
                ),
                None,
            )
            if twin is None and worths[finding] >= _LEAST_WORTH:
                kept.append(finding)
            elif twin is not None and len(finding.values) > len(kept[twin].values):
                kept[twin] = finding
        return kept

    def leading(self, ranked: Sequence[Finding]) -> dict[Finding, str]:
        single = [finding for finding in ranked if not finding.is_list]
        by_role = {
            self.roles[finding]: finding
            for finding in reversed(single)
            if 2 * len(finding.values) >= len(self.forest.ranges)
        }
        texts = [f for f in single if self.roles[f] in ("", DESCRIPTION) and f.length <= _LONGEST_TITLE]
        if title := max(texts, key=self._titleness, default=None):
            by_role = {role: finding for role, finding in by_role.items() if finding is not title} | {
                TITLE: title
            }
            links = [f for f in single if self.roles[f] == URL]
            if links and not self.is_page:
                by_role[URL] = min(links, key=lambda link: self._distance(link, title))
            prose = [f for f in single if self.roles[f] == DESCRIPTION and f is not title and f.whole is None]
            by_role |= {DESCRIPTION: prose[0]} if prose else {}
        return {
            by_role[role]: role for role in _LEADING if role in by_role and not (self.is_page and role == URL)
        }

    def _titleness(self, finding: Finding) -> float:
        forest = self.forest
        line = [finding.seed, *forest.ancestors(finding.seed, 3)]
        tags = {forest.tags[n] for n in line if forest.text.length(n) <= 2 * forest.text.length(finding.seed)}
        words = {word for words in class_words(forest.elements[finding.seed]) for word in words}
        is_heading = "h1" in tags if self.is_page else not tags.isdisjoint(HEADINGS)
        signs = (
            2 * is_heading
            + ("a" in tags and not self.is_page)
            + bool(words & _TITLE_WORDS)
            - (finding.whole is not None)
        )
        return (
            (2 + signs)
            * len(finding.values)
            * finding.variety
            * math.pow(min(finding.length, 25), 0.3)
            * (1 - finding.seed / 1e9)
        )

    def _distance(self, link: Finding, title: Finding) -> float:
        scopes = [scope for scope in title.values if scope in link.values]
        gap = (
            abs(link.column.members[scopes[0]][0] - title.column.members[scopes[0]][0])
            if scopes
            else math.inf
        )
        return gap + 20 * (1 - len(scopes) / len(title.values)) + 20 * (1 - link.variety)


def is_within(finding: Finding, other: Finding) -> bool:
    """Whether all of one column's values are the other's too."""
    return len(finding.values) <= len(other.values) and all(
        scope in other.values
        and (
            values == other.values[scope]
            or list(map(value_key, values)) == list(map(value_key, other.values[scope]))
        )
        for scope, values in finding.values.items()
    )
