"""The downloader middleware that saves a bounded, varied sample of a crawl's pages, ready to label."""

from __future__ import annotations

import hashlib
import re
from collections import defaultdict
from collections.abc import Callable, Hashable
from pathlib import Path
from typing import NamedTuple
from urllib.parse import parse_qs, urlsplit

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.exceptions import NotConfigured
from scrapy.http import Response, TextResponse
from scrapy.http.request import NO_CALLBACK

from ...documents.inputs import MAX_PAGE_BYTES
from ...errors import StoredFileError
from ..component import Component
from ..fetching.pagefiles import note_path, page_files, save_response, saved_path
from ..fetching.responses import is_page, is_successful
from ..settings.options import text, whole_number


class _SampledPage(NamedTuple):
    #: A hash of the address. Keeping the lowest draws evenly from the whole crawl, with few writes.
    lot: bytes
    kind: Hashable
    size_class: int
    path: Path


class SampleMiddleware(Component):
    """When the sample is full, the commonest kind of page gives way, so that rare templates get in."""

    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        folder = text(crawler.settings, "TREEWRAPPER_SAMPLE_DIR")
        if folder is None:
            raise NotConfigured
        self._folder = Path(folder).expanduser()
        size = whole_number(crawler.settings, "TREEWRAPPER_SAMPLE_SIZE", 50)
        # Pages of an earlier crawl may have been labelled since, so they stay as they are.
        self._earlier = set(page_files(self._folder)) if self._folder.is_dir() else set()
        self._room = size - len(self._earlier)
        self._kept: list[_SampledPage] = []
        if self._earlier and self._room <= 0:
            self._notices.warn_once(
                "full",
                f"No pages will be saved: {folder} already holds {len(self._earlier)}. "
                "Name another folder, or raise TREEWRAPPER_SAMPLE_SIZE.",
            )

    def process_response(self, request: Request, response: Response) -> Response:
        may_be_page = request.callback is not NO_CALLBACK and 0 < len(response.body) <= MAX_PAGE_BYTES
        if self._room > 0 and may_be_page and is_successful(response) and is_page(response):
            try:
                self._consider(response)
            except (StoredFileError, OSError) as error:
                self._room = 0
                self._notices.failure("errors", "save sample pages", StoredFileError(error))
        return response

    def _consider(self, response: TextResponse) -> None:
        path = saved_path(self._folder, response.url)
        if path in self._earlier or any(kept.path == path for kept in self._kept):
            return
        lot = hashlib.sha256(response.url.encode()).digest()
        candidate = _SampledPage(lot, _kind_of(response.url), len(response.body).bit_length(), path)
        self._kept.append(candidate)
        if len(self._kept) > self._room:
            crowded = _largest_group(self._kept, lambda kept: kept.kind)
            leaving = max(_largest_group(crowded, lambda kept: kept.size_class), key=lambda kept: kept.lot)
            self._kept.remove(leaving)
            if leaving is candidate:
                return
            leaving.path.unlink(missing_ok=True)
            note_path(leaving.path).unlink(missing_ok=True)
            self._notices.count("sampled_pages", -1)
        save_response(response, self._folder)
        self._notices.count("sampled_pages")


def _kind_of(url: str) -> Hashable:
    """What the addresses of one template tend to share: host, first folder, depth and parameter names."""
    parts = urlsplit(url)
    steps = parts.path.strip("/").split("/")
    section = re.sub(r"\d+", "0", steps[0]) if len(steps) > 1 or parts.query else bool(steps[0])
    return parts.netloc, section, len(steps), frozenset(parse_qs(parts.query, keep_blank_values=True))


def _largest_group(
    candidates: list[_SampledPage], key: Callable[[_SampledPage], Hashable]
) -> list[_SampledPage]:
    groups = defaultdict(list)
    for candidate in candidates:
        groups[key(candidate)].append(candidate)
    return max(groups.values(), key=lambda group: (len(group), max(member.lot for member in group)))
