"""The Tree-Wrapper: a group of fields, and a layout that finds the records that they are read from."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from .. import judgement
from ..documents.effort import Effort, collector_paused
from ..documents.inputs import PageLike, read_once
from ..documents.page import Page
from ..health.problems import Dispute, Problem, worth_telling
from .as_parsel import parsel_code
from .base import NO_SETTING, Match, Record, Setting, Wrapper
from .checking.cross_check import CrossCheck
from .checking.trust import Trusts
from .extraction import Extraction, Finding, record_of
from .in_words import describe, describe_next_link
from .model import ELEMENT, PAGE, Group
from .nesting import part_nested
from .scopes import elements_of
from .tree_file import group_to_json
from .unclear import problems_of_unread, set_aside_unclear


class TreeWrapper(Wrapper):
    def __init__(self, method: str, group: Group, setting: Setting = NO_SETTING) -> None:
        fields = group.fields
        super().__init__(method, [f.name for f in fields], [f.name for f in fields if f.is_list], setting)
        self.group = group
        self.html_fields = frozenset(
            name
            for name, field in group.all_fields()
            if any(r.reading.source in ("html", "markdown") for r in field.rules)
        )

    @collector_paused
    def extract(self, page: PageLike, url: str | None = None) -> list[Record]:
        return read_once(self._records, page, url)

    def _records(self, page: Page) -> list[Record]:
        return [record_of(self.group, finding) for finding in self.findings(page)]

    @property
    def reads_lists(self) -> bool:
        return self.group.layout.kind != PAGE

    @collector_paused
    def matches(self, page: Page) -> list[Match]:
        return [match_of(self.group, finding) for finding in self.findings(page)]

    def findings(self, page: Page) -> list[Finding]:
        page = self.view(page)
        with Effort(page):
            extraction = Extraction(page, keeps_unclear=True)
            findings = extraction.findings(self.group, page.roots())
            if extraction.has_gaps:
                CrossCheck(page, self.setting.profile).fill_gaps(self.group, findings)
        if self.group.layout.kind == ELEMENT:
            part_nested(findings, self.group)
        set_aside_unclear(self.group, findings)
        return findings

    def _disputes(self, page: Page, matches: Sequence[Match], trusts: Trusts | None) -> list[Dispute]:
        return worth_telling(self.objections(page, matches, trusts=trusts), judgement.threshold())

    def _unread(self, page: Page, matches: Sequence[Match]) -> list[Problem]:
        has_gaps = any(None in match.record.values() for match in matches)
        if not (has_gaps and self.setting.has_doubts and self.setting.profile):
            return []
        findings = [match.finding for match in matches if match.finding is not None]
        with Effort(page):
            return list(problems_of_unread(self.group, findings, page, self.setting.profile))

    def objections(
        self, page: Page, matches: Sequence[Match], is_thorough: bool = False, trusts: Trusts | None = None
    ) -> list[Dispute]:
        """All that speaks against the matches, however little."""
        if not self.setting.has_doubts:
            return []
        findings = [match.finding for match in matches if match.finding is not None]
        with Effort(page):
            check = CrossCheck(page, self.setting.profile, is_thorough, trusts)
            return list(check.disputes(self.group, page.roots(), findings))

    def with_setting(self, setting: Setting) -> TreeWrapper:
        return TreeWrapper(self.method, self.group, setting)

    def _rules_to_json(self) -> dict[str, Any]:
        return group_to_json(self.group)

    def describe(self) -> str:
        link = self.setting.next_link
        return describe(self.group) + (f"\n{describe_next_link(link)}" if link else "")

    def describe_xpath(self) -> str:
        return parsel_code(self.group, self.setting.next_link, self.setting.reads_data)


def match_of(group: Group, finding: Finding) -> Match:
    elements = () if group.layout.kind == PAGE else elements_of(finding.scope)
    match = Match(record_of(group, finding), elements, {}, finding)
    if finding.inner:
        for field in group.fields:
            if field.group is not None:
                match.inner[field.name] = [match_of(field.group, one) for one in finding.inner[field.name]]
    return match
