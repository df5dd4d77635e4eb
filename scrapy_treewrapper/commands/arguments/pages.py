"""The pages that a command line names: files, folders and URLs."""

from __future__ import annotations

import argparse
import os
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, TypeAlias

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.http import TextResponse
from scrapy.settings import Settings

from ...crawling.fetching.pagefiles import is_url, page_files, read_page, save_response
from ...crawling.fetching.running import given_on_command_line
from ...documents.inputs import as_page
from ...documents.page import Page
from ...errors import PageError, TreeWrapperError
from ...labels.entry import SAVED_PAGES, LabelEntry
from ..reports.terminal import counted, progress, report, show_crawl_status, show_status

if TYPE_CHECKING:
    from ...crawling.fetching.download import Follower

Responses: TypeAlias = dict[str, TextResponse | PageError]

#: Of more pages with no labels than this, some from all over are read.
MAX_EVIDENCE = 100


class PageReader:
    """Yields `(name, page)`, one page at a time, so that a large folder costs no more memory than one page.

    A page that cannot be read is reported and counted in `failures`, and the others go on.
    """

    def __init__(self, names: Sequence[str], responses: Responses, doing: str) -> None:
        self._names, self._responses, self._doing = names, responses, doing
        self.failures = 0

    def __iter__(self) -> Iterator[tuple[str, Page]]:
        for name in progress(self._names, self._doing):
            try:
                page = self.read(name)
            except TreeWrapperError as error:
                self.fail(str(error))
            else:
                yield name, page

    def read(self, name: str) -> Page:
        if not is_url(name):
            return read_page(Path(name))
        response = self._responses[name]
        if isinstance(response, PageError):
            raise response
        return as_page(response.replace())  # A copy, or the response would keep its tree for good.

    @contextmanager
    def working_on(self, name: str) -> Iterator[None]:
        """An error fails only this page."""
        try:
            yield
        except TreeWrapperError as error:
            self.fail(f"{name}: {error}")

    def fail(self, message: str) -> None:
        self.failures += 1
        report(f"error: {message}")


def page_names(arguments: Sequence[str]) -> list[str]:
    """The files and URLs that are meant, with each folder replaced by its pages."""
    names = []
    for argument in arguments:
        if is_url(argument) or not os.path.isdir(argument):
            names.append(argument)
        elif files := page_files(Path(argument)):
            names.extend(map(str, files))
        else:
            raise PageError(f"The folder {argument} holds no .html, .htm, .xhtml or .json files.")
    return names


def fetch(
    urls: Sequence[str] | Mapping[str, Request],
    settings: Settings,
    any_text: bool = False,
    follow: Follower | None = None,
) -> Responses:
    """Download `urls`. A process can do this once only, so gather every URL first."""
    if not urls:
        return {}
    # Starting the crawler is slow, and most runs read only files.
    from ...crawling.fetching.download import download

    total = len(set(urls))

    def watch(crawler: Crawler, done: int) -> None:
        show_crawl_status(crawler, f"Downloaded {done} of {counted(max(done, total), 'page')}")

    responses = download(urls, settings, any_text=any_text, watch=watch, follow=follow)
    show_status("")
    return responses


class Downloader:
    """Spends a process's one download on the first URLs asked for and those that are needed `later`."""

    def __init__(self, settings: Settings, later: Sequence[str] = (), method: str = "tree") -> None:
        self.settings = settings
        self._later = later
        self._any_text = method == "lr"  # It reads the source, so plain text will do.
        self._responses: Responses = {}

    def fetch(self, names: Sequence[str], follow: Follower | None = None) -> Responses:
        if not self._responses and any(map(is_url, names)):
            urls = [name for name in (*names, *self._later) if is_url(name)]
            self._responses = fetch(urls, self.settings, self._any_text, follow)
        return self._responses

    def reader(self, arguments: Sequence[str], doing: str = "Reading page") -> PageReader:
        names = page_names(arguments)
        return PageReader(names, self.fetch(names), doing)


def download_missing(entries: Sequence[LabelEntry], folder: Path, downloader: Downloader) -> None:
    """Save a copy of each labelled URL that has none yet."""
    missing = [entry for entry in entries if is_url(entry.page) and not os.path.exists(entry.path(folder))]
    responses = downloader.fetch([entry.page for entry in missing])
    failures = []
    for entry in missing:
        response = responses[entry.page]
        if isinstance(response, PageError):
            failures.append(f"{entry.origin}: {response}")
        else:
            report(f"Saved {entry.page} as {save_response(response, folder / SAVED_PAGES, entry.page)}.")
    if failures:
        raise PageError("\n".join(failures))


def save_page(settings: Settings, url: str, folder: Path) -> None:
    if isinstance(response := fetch([url], settings)[url], PageError):
        raise response
    save_response(response, folder, url)


def bypass_cache(settings: Settings) -> None:
    """For mending: the project's HTTP cache would serve the old design."""
    if not given_on_command_line(settings, "HTTPCACHE_ENABLED"):
        settings.set("HTTPCACHE_ENABLED", False, priority="cmdline")


def web_address(text: str) -> str:
    """An argparse type. Links would stay relative, without a word, under an address that has no scheme."""
    if not is_url(text):
        raise argparse.ArgumentTypeError(f"{text!r} does not start with http:// or https://")
    return text


def add_url_pattern_argument(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--url-pattern",
        metavar="PATTERN",
        action="append",
        help="URLs that a crawl applies the wrapper to, where * is any text; repeatable (default: learned)",
    )
