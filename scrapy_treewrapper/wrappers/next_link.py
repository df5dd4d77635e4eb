"""The way to a list's next page."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from ..documents.effort import Effort
from ..documents.exchange import Call
from ..documents.page import Element, Page
from ..health.problems import Problem
from ..paging.addresses import is_start_of, page_step
from ..paging.continuing import continued, facts_of
from ..paging.pager import Onward, Pager
from ..paging.parameters import parameters_of, with_parameter
from ..storage.checked_json import Section
from .extraction import Extraction
from .model import Field
from .tree_file import field_from_json, field_to_json

NEXT_LINK_MISSED = "next_link_missed"

_OPTIONS = ("counts_down", "parameter", "step", "start", "while_offered", "button", "by_pager")
_NO_RULES = Field("next_page")
_NUMBER = re.compile(r"\d{1,15}")


@dataclass(frozen=True)
class NextLink:
    field: Field = _NO_RULES
    #: Later pages have lower numbers in their addresses, as in an archive.
    counts_down: bool = False
    #: For an API: the parameter of the request that takes what `field` reads, such as a cursor.
    parameter: str = ""
    #: In place of a field: what is added to the parameter, and its value where an address lacks it.
    step: int = 0
    start: int = 0
    #: Counting goes on only while the page has a control that offers more.
    while_offered: bool = False
    #: What the control says that a label named, if that is no link.
    button: str = ""
    #: Where all else finds nothing, what the page itself offers is taken: its pager, or an API's cursor.
    by_pager: bool = False

    @property
    def needs_records(self) -> bool:
        return bool(self.step or self.button or self.by_pager)

    def find(self, page: Page, records: Sequence[Element], size: int) -> Onward | None:
        """`records` are the elements of the page's list, which has `size` entries."""
        pager = Pager(page, records)
        if self.step:
            return self._counted(page, pager) if size else None
        if call := self._by_rule(page):
            return Onward(call)
        if self.button and (onward := pager.by_wording(self.button)):
            return onward
        if not self.by_pager:
            return None
        if pager.onward and pager.onward.call:
            return pager.onward
        call = continued(page, size, self.parameter)
        return Onward(call, is_guess=True) if call else None

    def why_missed(self, page: Page, records: Sequence[Element]) -> Problem | None:
        """For a page where `find` found nothing: whether that is because the pager has changed."""
        onward = None if self.parameter or self.by_pager else Pager(page, records).onward
        if onward is None or onward.call is None:
            return None
        return Problem(
            NEXT_LINK_MISSED,
            f"The rule for the next page finds nothing, but the page links to {str(onward.call)[:200]}. "
            "Repair the wrapper from this page.",
        )

    def _counted(self, page: Page, pager: Pager) -> Onward | None:
        here = parameters_of(page.call).get(self.parameter) or str(self.start)
        facts = facts_of(page)
        if not (page.url and _NUMBER.fullmatch(here)) or (facts and facts.says_more() is False):
            return None
        if self.while_offered and pager.onward is None:
            return None
        call = with_parameter(page.call, self.parameter, int(here) + self.step)
        return Onward(call, is_guess=not self.while_offered or bool(pager.onward and pager.onward.is_idle))

    def _by_rule(self, page: Page) -> Call | None:
        if not self.field.rules:
            return None
        with Effort(page):
            found = Extraction(page).all_values(self.field.rules, page.roots())
        values = [str(value) for _, value in found]
        if not self.parameter:
            return Call(link) if (link := self._onward(page, values)) else None
        call = with_parameter(page.call, self.parameter, values[0]) if values and page.url else None
        return call if call != page.call else None

    def _onward(self, page: Page, links: list[str]) -> str | None:
        """A first page has no link back, so a rule may match that too on later ones. Addresses tell which."""
        # A pager's last page often keeps a dead link in the place of the next one.
        links = [link for link in links if link.partition("#")[0] not in ("", page.url)]
        steps = {
            link: page_step(page.url, link) for link in links if not link.lower().startswith("javascript:")
        }
        onward = {link: abs(step) for link, step in steps.items() if step and (step < 0) == self.counts_down}
        if onward:
            return min(onward, key=onward.__getitem__)
        return next(
            (link for link, step in steps.items() if not step and not is_start_of(page.url, link)), None
        )

    def to_json(self) -> dict[str, Any]:
        options = {key: value for key in _OPTIONS if (value := getattr(self, key))}
        return (field_to_json(self.field) if self.field.rules else {}) | options

    @classmethod
    def from_json(cls, content: object, place: str) -> NextLink:
        section = Section(content, place, ("rules", *_OPTIONS))
        parameter, step = section.get("parameter", ""), section.get("step", 0)
        if step and not parameter:
            section.fail("step", 'needs a "parameter" to count with, such as "page".')
        rules = {"rules": section.content.get("rules", [])}
        button, by_pager = section.get("button", ""), section.get("by_pager", False)
        needs_no_rule = step or ((button or by_pager) and not rules["rules"])
        return cls(
            _NO_RULES if needs_no_rule else field_from_json("next_page", rules, place),
            section.get("counts_down", False),
            parameter,
            step,
            section.count("start"),
            section.get("while_offered", False),
            button,
            by_pager,
        )
