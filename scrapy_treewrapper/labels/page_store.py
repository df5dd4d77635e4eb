"""The pages that a crawl left on disk, saved or in the HTTP cache, found by their URL."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from w3lib.url import canonicalize_url

from ..crawling.fetching.pagefiles import PAGE_SUFFIXES, file_names, is_saved_page, read_page, saved_url
from ..documents.page import Page
from ..errors import PageError, TreeWrapperError
from .http_cache import CachedResponse, is_cache_entry

_MAX_REDIRECTS = 20


@dataclass(frozen=True)
class StoredPage:
    #: Empty for a file that was saved without its address.
    url: str
    name: str
    read: Callable[[], Page] = field(compare=False)


class PageStore:
    """Reads only the addresses at first. Error responses and damaged entries are passed over."""

    def __init__(self, folders: Sequence[str]) -> None:
        self.pages: list[StoredPage] = []
        self._redirects: dict[str, str] = {}
        for folder in folders:
            self._add_folder(Path(folder))
        # A cache's own order is that of its hashes; this one puts a site's sections together.
        self.pages.sort(key=lambda page: (page.url, page.name))
        self._by_url = {_canonical(page.url): page for page in self.pages if page.url}
        self._by_file_name = {Path(page.name).stem: page for page in self.pages}

    def find(self, url: str) -> StoredPage | None:
        """The page that a request for `url` ended on."""
        key = _canonical(url)
        for _ in range(_MAX_REDIRECTS):
            if key in self._by_url or key not in self._redirects:
                break
            key = self._redirects[key]
        named = (self._by_file_name.get(Path(name).stem) for name in file_names(url))
        return self._by_url.get(key) or next(filter(None, named), None)

    def _add_folder(self, top: Path) -> None:
        if not os.path.exists(top):
            raise PageError(f"There is no folder {top}. Give saved pages, or HTTPCACHE_DIR (in .scrapy/).")
        known = len(self.pages)
        walk = os.walk(top) if top.is_dir() else [(str(top.parent), [], [top.name])]
        json_files: list[Path] = []
        for folder, _, names in walk:
            if is_cache_entry(names):
                with suppress(TreeWrapperError):
                    self._add_cached(CachedResponse.read(Path(folder)))
            self._add_files(Path(folder, name) for name in names if name.lower().endswith(PAGE_SUFFIXES))
            json_files += (Path(folder, name) for name in names if name.lower().endswith(".json"))
        # Beside other pages, a JSON file that no crawl saved is more likely a wrapper or the feed.
        self._add_files(json_files if len(self.pages) == known else filter(is_saved_page, json_files))
        if len(self.pages) == known:
            raise PageError(
                f"{top} holds no saved pages (.html or .json) and no successful responses of an HTTP cache. "
                "Only the default cache storage is read: a DBM cache holds pickles, which are not safe to "
                "open."
            )

    def _add_files(self, paths: Iterable[Path]) -> None:
        for path in paths:
            with suppress(TreeWrapperError):
                self.pages.append(StoredPage(saved_url(path), str(path), partial(read_page, path)))

    def _add_cached(self, cached: CachedResponse) -> None:
        if 200 <= cached.status < 300:
            self.pages.append(StoredPage(cached.url, str(cached.folder), cached.page))
        elif target := cached.redirect_target():
            self._redirects[_canonical(cached.url)] = _canonical(target)


def _canonical(url: str) -> str:
    try:
        return canonicalize_url(url)
    except ValueError:
        return url
