"""Chooses, orders and names the columns that a person would want."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Sequence

from ...template.families import CAPTION_TAGS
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
    heading_of,
    name_of,
    role_of,
    typed,
)
from .overlaps import is_within, without_echoes, without_sums

#: The first column of each of these roles gets the role's name, and they come first in this order.
_LEADING = (TITLE, URL, PRICE, IMAGE, DATE, DESCRIPTION)
_TITLE_WORDS = frozenset(("title", "name", "heading", "headline"))
_LONGEST_TITLE = 250
_CONSIDERED = 400

# Each multiplies a column's worth, which starts as the share of scopes that have it.
_ROLES = {PRICE: 2.0, DATE: 1.5, DESCRIPTION: 1.1, COUNT: 1.0, URL: 0.35, IMAGE: 0.45, "": 1.0}
_MARKED = 3.0
_CAPTIONED = 1.5
#: For each better column of the same role, other than plain text.
_ONE_MORE = 0.8
_NAMED = 1.4
_PART = 0.6
_ATTRIBUTE = 0.5
_LIST = 0.8
_IN_RECORDS = 0.15
_EMBEDDED = 0.6
_LONG = 0.5
_COMPOSITE = 0.35
_CONSTANT = 0.5
#: So few pages can agree by chance in what a caption marks as a value.
_FEW_PAGES = 3
#: A page's value loses half of its worth at so many elements from the page's heading.
_FAR = 400
_LEAST_WORTH = 0.03


def chosen_columns(findings: Sequence[Finding], survey: Survey, most: int) -> dict[str, Finding]:
    """By name, the most useful first. Constant columns, and those that repeat another, are left out."""
    chooser = _Chooser(survey, [f for f in findings if not _is_constant(f) or _may_vary(f, survey)])
    ranked = without_sums(chooser.ranked(), survey.forest)
    leading = chooser.leading(ranked)
    ranked = without_echoes(ranked, leading, survey.forest)
    columns: dict[str, Finding] = {}
    texts: dict[str, Finding] = {}
    for finding in dict.fromkeys([*leading, *ranked]):
        if len(columns) + len(texts) >= most:
            break
        role = chooser.roles[finding]
        is_headed = not chooser.is_page and role not in (URL, IMAGE) and heading_of(finding, survey)
        name = (not is_headed and leading.get(finding)) or name_of(finding, role, survey)
        name = _unused(name, {**columns, **texts})
        column = typed(finding, role, survey) or finding
        # A page of one record has too many columns to show each twice.
        if (
            chooser.is_page
            and finding not in leading
            and list(map(str, column.firsts)) != list(map(str, finding.firsts))
        ):
            column = finding
        if any(
            is_within(column, other)
            for other in columns.values()
            if other.reading.type == column.reading.type
        ):
            continue
        columns[name] = column
        # The page's own spelling has what the number or the date leaves out, such as a currency or an hour.
        if list(map(str, column.firsts)) != list(map(str, finding.firsts)):
            texts[f"{name}_text"] = finding
    return dict(list((columns | texts).items())[:most])


def _is_constant(finding: Finding) -> bool:
    return len(finding.values) > 1 and finding.variety * len(finding.values) < 1.5


def _may_vary(finding: Finding, survey: Survey) -> bool:
    forest = survey.forest
    if (
        len(forest.ranges) > _FEW_PAGES
        or finding.reading.type.name != "text"
        or forest.tags[finding.seed] == JSON
        or str(finding.firsts[0]).endswith(":")
    ):
        return False
    return bool(caption := caption_of(finding, survey)) and _is_marked(finding, caption, survey)


def _is_marked(finding: Finding, caption: str, survey: Survey) -> bool:
    """Whether the words before a value are set apart as a caption."""
    forest = survey.forest
    line = [
        n
        for n in (finding.seed, *forest.ancestors(finding.seed, 2))
        if forest.text.starts[n] == forest.text.starts[finding.seed]
    ]
    before = {forest.tags[forest.previous[node]] for node in line if forest.previous[node] >= 0}
    is_paired = not before.isdisjoint(CAPTION_TAGS) or (
        "td" in before and len(forest.children(forest.parents[line[-1]])) <= 3
    )
    return is_paired or finding.reading.source == "text after" or caption.rstrip().endswith((":", "："))


def _unused(name: str, taken: dict[str, Finding]) -> str:
    names = (f"{name}_{number}" for number in range(2, len(taken) + 3))
    return name if name not in taken else next(other for other in names if other not in taken)


class _Chooser:
    def __init__(self, survey: Survey, findings: Sequence[Finding]) -> None:
        self.survey, self.forest = survey, survey.forest
        self.is_page = not survey.study.in_record
        self.furniture = survey.furniture
        self.headings = {
            self.forest.scope_of(node): node
            for node in reversed(self.forest.with_tag("h1"))
            if self.forest.text.length(node)
        }
        self.findings = sorted(findings, key=lambda finding: -self._rough_worth(finding))[:_CONSIDERED]
        self.roles = {finding: role_of(finding, survey) for finding in self.findings}

    def _rough_worth(self, finding: Finding) -> float:
        forest, seed = self.forest, finding.seed
        worth = len(finding.values) / len(forest.ranges) * (0.6 + 0.4 * finding.variety)
        worth *= _CONSTANT ** _is_constant(finding) * _COMPOSITE ** (
            finding.is_composite and forest.tags[seed] not in (*HEADINGS, "p", "td", "dd")
        )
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
        caption = caption_of(finding, self.survey) if element.tag != JSON and not finding.is_composite else ""
        captioned = (
            _MARKED if caption and _is_marked(finding, caption, self.survey) else _CAPTIONED if caption else 1
        )
        is_named = next(class_words(element), None) is not None
        return self._rough_worth(finding) * _ROLES[self.roles[finding]] * captioned * _NAMED**is_named

    def ranked(self) -> list[Finding]:
        worths = {finding: self._worth(finding) for finding in self.findings}
        seen = Counter[str]()
        for finding in sorted(self.findings, key=lambda finding: -worths[finding]):
            if role := self.roles[finding]:
                worths[finding] *= _ONE_MORE ** (seen[role] / (1 if self.is_page else 3))
                seen[role] += 1
        kept: list[Finding] = []
        for finding in sorted(self.findings, key=lambda finding: (-round(worths[finding], 3), finding.seed)):
            is_shown = finding.reading.source == "text" and self.forest.door_of(finding.seed) < 0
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
            elif twin is not None and len(finding.values) + is_shown * (
                self.forest.door_of(kept[twin].seed) >= 0
            ) > len(kept[twin].values):
                kept[twin] = finding
        return kept

    def leading(self, ranked: Sequence[Finding]) -> dict[Finding, str]:
        single = [finding for finding in ranked if not finding.is_list and not finding.reading.hidden]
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
            prose = [
                f
                for f in single
                if self.roles[f] == DESCRIPTION
                and f.whole is None
                and not self.forest.holds(f.seed, title.seed)
            ]
            by_role.pop(DESCRIPTION, None)
            by_role |= (
                {
                    DESCRIPTION: max(
                        prose[:3], key=lambda f: len(f.values) * f.variety * (not f.is_composite) + 1e-9
                    )
                }
                if prose
                else {}
            )
        return {
            by_role[role]: role for role in _LEADING if role in by_role and not (self.is_page and role == URL)
        }

    def _titleness(self, finding: Finding) -> float:
        forest = self.forest
        line = [finding.seed, *forest.ancestors(finding.seed, 3)]
        tags = {forest.tags[n] for n in line if forest.text.length(n) <= 2 * forest.text.length(finding.seed)}
        words = {word for words in class_words(forest.elements[finding.seed]) for word in words}
        is_heading = (
            "h1" in tags or ("h2" in tags and not self.headings)
            if self.is_page
            else not tags.isdisjoint(HEADINGS)
        )
        signs = (
            (2 + 2 * self.is_page) * is_heading
            + ("a" in tags and not self.is_page)
            + bool(words & _TITLE_WORDS)
            - (finding.whole is not None)
            + ("title" in tags) / 2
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
