"""Finding records with no labels, for `suggest` and for a `crawl` that has no wrapper."""

from __future__ import annotations

import argparse
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass

from scrapy.http import TextResponse
from scrapy.settings import Settings

from .. import suggest
from ..documents.page import Page, as_page
from ..errors import PageError, TreeWrapperError
from ..health.notices import why_shut
from ..labels.old_fields import value_fields
from ..pagefiles import is_url
from ..sampling import spread
from ..wrappers.base import Record
from ..wrappers.renaming import keeping, renamed
from ..wrappers.tree import TreeWrapper
from ._columns import parts, renamings
from ._pages import MAX_EVIDENCE, Downloader
from ._tables import cell, table_lines
from ._terminal import counted, report, show_status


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
        return cls(wrapper, records, len(pages), any(map(wrapper.next_page, pages)))

    @property
    def columns(self) -> list[str]:
        return list(value_fields(self.wrapper))

    def summary(self) -> str:
        link = ", and the link to the next page" * self.goes_on
        return f"{counted(len(self.records), 'record')} on {counted(self.pages, 'page')}{link}"

    def table(self, rows: int) -> list[str]:
        cells = [[cell(record, name) for name in self.columns] for record in self.records[:rows]]
        more = len(self.records) - len(cells)
        return table_lines(self.columns, cells) + [f"  ... and {more} more."] * bool(more)


def read_evidence(names: Sequence[str], settings: Settings) -> dict[str, Page]:
    """The pages, by name. One URL brings its next page along: two pages show what varies."""
    names, downloader = spread(names, MAX_EVIDENCE), Downloader(settings)
    if len(names) > 1 or not is_url(names[0]):
        pages = dict(downloader.reader(names))
    else:
        onward = downloader.next_page(names[0], _next_page)
        pages = {names[0]: downloader.reader(names).read(names[0]), **onward}
    if not pages:
        raise PageError("No page could be read.")
    return pages


def _next_page(response: TextResponse) -> str | None:
    with suppress(TreeWrapperError):  # It is met again, and reported, once the download is over.
        page = as_page(response)
        return next((wrapper.next_page(page) for wrapper in suggest([page])), None)
    return None


def suggestions(pages: Sequence[Page]) -> list[Suggestion]:
    """Best first. There is at least one."""
    show_status("Looking for records")
    found = [Suggestion.of(one, pages) for one in suggest(pages) if isinstance(one, TreeWrapper)]
    show_status("")
    if not found and (reason := why_shut(pages[0])):
        raise TreeWrapperError(
            f"{pages[0].url or 'The page'} has no records: it {reason}. Open it in your browser, save the "
            "page with the records, and give the file to `suggest`."
        )
    if not found:
        advice = "For pages with one record each, give two or more. " * (len(pages) == 1)
        raise TreeWrapperError(
            f"No records were found on the {counted(len(pages), 'page')}. {advice}If a browser shows a list "
            "here, the site may need JavaScript or block crawlers: save the page from the browser, and give "
            "the file to `suggest`. Or show a few values with `learn` or `label`."
        )
    return found


def chosen(found: Sequence[Suggestion], pages: Sequence[Page], options: argparse.Namespace) -> Suggestion:
    """The list and the columns that the options ask for."""
    number = 1 if options.list is None else options.list
    if not 1 <= number <= len(found):
        raise TreeWrapperError(f"--list: there is no list {number}, only {counted(len(found), 'list')}.")
    return with_columns(found[number - 1], pages, options.keep, options.rename)


def with_columns(
    suggestion: Suggestion, pages: Sequence[Page], keep: Sequence[str] = (), rename: Sequence[str] = ()
) -> Suggestion:
    """`keep` and `rename` are as the user typed them. A column to keep may go by either of its names."""
    wrapper, names = suggestion.wrapper, renamings(rename)
    old_names = {new: old for old, new in names.items() if new not in suggestion.columns}
    if kept := [old_names.get(name, name) for name in parts(keep)]:
        wrapper = keeping(wrapper, kept)
    result = Suggestion.of(renamed(wrapper, names), pages)
    if len(result.records) != len(suggestion.records):
        report(
            f"warning: with these columns there are {counted(len(result.records), 'record')}, not "
            f"{len(suggestion.records)}. Keep the columns that tell a record from what stands beside it."
        )
    return result
