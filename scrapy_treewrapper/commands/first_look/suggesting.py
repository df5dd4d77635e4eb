"""Finding records with no labels, for `suggest` and for a `crawl` that has no wrapper."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from scrapy.settings import Settings

from ...crawling.fetching.pagefiles import is_url
from ...crawling.sessions.curl import call_to
from ...documents.page import Page
from ...errors import PageError, TreeWrapperError
from ...health.notices import why_shut
from ...induction.discovery.suggestion import suggested
from ...induction.suggesting import carried_over
from ...judgement.sampling import spread
from ...labels.old_fields import value_fields
from ...wrappers import load
from ...wrappers.base import Record
from ...wrappers.renaming import keeping, renamed
from ...wrappers.tree import TreeWrapper
from ..arguments.columns import ColumnChoices
from ..arguments.pages import MAX_EVIDENCE, Downloader
from ..arguments.starts import Start
from ..reports.tables import cell, table_lines
from ..reports.terminal import counted, report, show_status
from .downloads import FirstLook, SiteSeen
from .next_page import with_proof


@dataclass(frozen=True)
class Suggestion:
    """A wrapper, with what it finds on the pages at hand."""

    wrapper: TreeWrapper
    records: list[Record]
    pages: int
    #: Whether any of the pages leads to a next one.
    goes_on: bool

    @classmethod
    def of(cls, wrapper: TreeWrapper, pages: Sequence[Page]) -> Suggestion:
        records = [record for page in pages for record in wrapper.extract(page)]
        return cls(wrapper, records, len(pages), any(map(wrapper.onward, pages)))

    @property
    def columns(self) -> list[str]:
        return list(value_fields(self.wrapper))

    def summary(self) -> str:
        link = ", and the link to the next page" if self.goes_on else ""
        return f"{counted(len(self.records), 'record')} on {counted(self.pages, 'page')}{link}"

    def table(self, rows: int) -> list[str]:
        cells = [[cell(record, name) for name in self.columns] for record in self.records[:rows]]
        more = len(self.records) - len(cells)
        return table_lines(self.columns, cells) + ([f"  ... and {more} more."] if more else [])


def read_evidence(names: Sequence[str], settings: Settings, list_number: int) -> SiteSeen:
    """One URL brings its next page along: two pages show what varies. A sitemap brings some of its own."""
    if len(names) == 1 and is_url(names[0]):
        start = Start(call_to(names[0], settings))
        look = FirstLook(list_number=list_number).at({"": [start]}, settings)[""]
    else:
        look = SiteSeen(dict(Downloader(settings).reader(spread(names, MAX_EVIDENCE))))
    return checked(look)


def checked(look: SiteSeen) -> SiteSeen:
    if not look.pages and len(look.errors) == 1:
        raise look.errors[0]
    for error in look.errors:
        report(f"error: {error}")
    if not look.pages:
        raise PageError("No page could be read.")
    return look


def as_seen(suggestion: Suggestion, look: SiteSeen) -> Suggestion:
    """With what only the downloads have shown: the way to the next page, and a sitemap's addresses."""
    wrapper = (
        with_proof(suggestion.wrapper, look.proof) if suggestion.wrapper.has_next_page else suggestion.wrapper
    )
    if look.url_patterns:
        wrapper = wrapper.with_setting(wrapper.setting._replace(urls=tuple(look.url_patterns)))
    assert isinstance(wrapper, TreeWrapper)
    return Suggestion.of(wrapper, list(look.pages.values()))


def suggestions(pages: Sequence[Page], choices: ColumnChoices) -> list[Suggestion]:
    """Best first. There is at least one."""
    show_status("Looking for records")
    if choices.like:
        wrappers, warnings = carried_over(load(choices.like), pages)
    else:
        wrappers, warnings = list(suggested(pages, may_be_unlikely=choices.list_number is not None)), []
    found = [Suggestion.of(one, pages) for one in wrappers if isinstance(one, TreeWrapper)]
    show_status("")
    for warning in warnings:
        report(f"warning: {warning}")
    if not found and (reason := why_shut(pages[0])):
        raise TreeWrapperError(
            f"{pages[0].url or 'The page'} has no records: it {reason}. Open it in your browser, save the "
            "page with the records, and give the file to `suggest`."
        )
    if not found and choices.like:
        raise TreeWrapperError(
            f"No field of {choices.like} has a sure place on the {counted(len(pages), 'page')}. Check that "
            "they are pages of the same kind, or leave --like out to see what they have."
        )
    if not found:
        advice = "For pages with one record each, give two or more. " if len(pages) == 1 else ""
        if choices.list_number is None and any(suggested(pages, may_be_unlikely=True)):
            advice += "No list here is likely to be the main one; --list 1 takes the likeliest. "
        raise TreeWrapperError(
            f"No records were found on the {counted(len(pages), 'page')}. {advice}If a browser shows a list "
            "here, the site may need JavaScript or block crawlers: save the page from the browser, and give "
            "the file to `suggest`. Or show a few values with `learn` or `label`."
        )
    return found


def chosen(found: Sequence[Suggestion], pages: Sequence[Page], choices: ColumnChoices) -> Suggestion:
    """The list and the columns that the options ask for."""
    number = choices.list_number or 1
    if number > len(found):
        raise TreeWrapperError(f"--list: there is no list {number}, only {counted(len(found), 'list')}.")
    return with_columns(found[number - 1], pages, choices.keep, choices.rename)


def with_columns(
    suggestion: Suggestion, pages: Sequence[Page], keep: Sequence[str], names: Mapping[str, str]
) -> Suggestion:
    """A column to keep may go by its suggested name, or by its new one in `names`."""
    wrapper = suggestion.wrapper
    old_names = {new: old for old, new in names.items() if new not in suggestion.columns}
    if kept := [old_names.get(name, name) for name in keep]:
        wrapper = keeping(wrapper, kept)
    result = Suggestion.of(renamed(wrapper, names), pages)
    if len(result.records) != len(suggestion.records):
        report(
            f"warning: with these columns there are {counted(len(result.records), 'record')}, not "
            f"{len(suggestion.records)}. Keep the columns that tell a record from what stands beside it."
        )
    return result
