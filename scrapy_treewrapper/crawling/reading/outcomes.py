"""What a wrapper makes of a response, and which of its problems mean that the page has failed."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, replace

from scrapy.http import TextResponse

from ...documents.inputs import as_page
from ...documents.page import Page
from ...health.problems import FIELD_MISSING
from ...paging.fragments import framed
from ...paging.pager import Onward
from ...wrappers import Problem, Wrapper
from ...wrappers.base import Match
from ...wrappers.checking.trust import Trusts
from ...wrappers.next_link import NEXT_LINK_MISSED
from ..fetching.cut_short import why_cut_short, without_broken_end
from ..following.links import address_of
from ..following.progress import PROGRESS

CUT_SHORT = "cut_short"
BAD_NEXT_LINK = "bad_next_link"
ERROR = "error"
#: The kinds that a redesign causes.
_MISFITS = frozenset({"foreign_template", "no_records", FIELD_MISSING, "field_changed", NEXT_LINK_MISSED})
#: Any other kind is a doubt: the wrapper still fits the page, but some of its values may be wrong. A rival
#: can be the one that errs, and on every page, so no number of doubts may close a crawl.
_FAILURES = _MISFITS | {"block_page", "broken_json", "broken_xml", CUT_SHORT, BAD_NEXT_LINK, ERROR}


def is_failure(problem: Problem) -> bool:
    return problem.kind in _FAILURES


def is_another_page(problems: Iterable[Problem]) -> bool:
    """Whatever the rules match on such a page is no record, but a menu or the like."""
    return any(problem.kind in ("foreign_template", "block_page") for problem in problems)


def looks_redesigned(problems: Iterable[Problem]) -> bool:
    """Whether the wrapper no longer fits, and a bad download does not explain that."""
    kinds = {problem.kind for problem in problems}
    return bool(kinds & _MISFITS) and not kinds & {CUT_SHORT, "broken_json"}


@dataclass
class Outcome:
    """It keeps the page's tree alive."""

    page: Page
    matches: list[Match]
    next_page: Onward | None
    problems: list[Problem]
    is_repaired: bool = False


def outcome_of(wrapper: Wrapper, response: TextResponse, for_a_join: bool, trusts: Trusts) -> Outcome:
    """The next page of a joined page is not followed, so it is not looked for."""
    cut = why_cut_short(response)
    page = as_page(without_broken_end(response) if cut else response)
    if response.request is not None and not for_a_join:
        page = framed(page, response.meta.get(PROGRESS, {}).get("frame", []))
    matches = wrapper.matches(page)
    problems = wrapper.problems(page, matches, trusts)
    if is_another_page(problems):
        matches, problems = [], [replace(problem, records=()) for problem in problems]
    next_page = None if for_a_join else wrapper.onward_from(page, matches)
    if not for_a_join and not next_page:
        problems += wrapper.pager_problems(page, matches)
    if cut:
        problems = [cut_short(cut), *problems]
    if next_page and next_page.call and address_of(next_page.call.url, response.url) is None:
        problems = [*problems, _bad_next_link(next_page.call.url)]
    return Outcome(page, matches, next_page, problems)


def cut_short(reason: str) -> Problem:
    return Problem(
        CUT_SHORT,
        f"The page was cut short: {reason}. Its last record may lack values, and later records and pages "
        "may be missing. Fetch it again.",
    )


def _bad_next_link(link: str) -> Problem:
    return Problem(
        BAD_NEXT_LINK, f"The list ends here, because its next link is no web address: {link[:200]!r}."
    )
