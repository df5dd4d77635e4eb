"""Raises the priority of links from relevant pages, and of links whose own text is relevant."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import AsyncIterator
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.exceptions import NotConfigured
from scrapy.http import Response
from w3lib.url import canonicalize_url

from ...documents.inputs import as_page
from ...documents.page import Page
from ...relevance.documents import host_and_path, link_text
from ...relevance.features import with_stems
from ...relevance.words import looks_japanese, split_words
from ...values.links import joined
from ..component import Component
from ..fetching.responses import is_html, is_successful
from ..items.judge import PageJudge
from ..settings.options import flag

#: Scrapy keeps a queue for each priority, on disk a folder, so the steps are few.
MAX_BOOST = 20
# A link's text speaks of the page that it leads to; the page around it only of the neighbourhood.
_ANCHOR_WEIGHT = 0.6
_MAX_ANCHORS = 10


@dataclass
class _LinkingPage:
    score: float
    #: The texts of its links, by canonical address.
    anchors: dict[str, list[str]]


class FocusMiddleware(Component):
    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        if not flag(crawler.settings, "TREEWRAPPER_FOCUS", False):
            raise NotConfigured
        self._judge = PageJudge.of(crawler)
        self._judge.require_topic("TREEWRAPPER_FOCUS")

    async def process_spider_output(
        self, response: Response | None, result: AsyncIterator[Any]
    ) -> AsyncIterator[Any]:
        source = None
        async for entry in result:
            if isinstance(entry, Request) and response is not None:
                try:
                    source = source or self._source(response)  # The page is judged once, at its first link.
                    self._boost(entry, source)
                except Exception as error:  # The request still goes out, at its own priority.
                    self._notices.failure("focus/errors", f"judge the links of {response.url}", error)
                    source = _LinkingPage(0, {})
            yield entry

    def _source(self, response: Response) -> _LinkingPage:
        if not (is_successful(response) and is_html(response)):
            return _LinkingPage(0, {})
        page, judge = as_page(response), self._judge
        vector = dict(judge.vectorizer.of_page(page)) if judge.topic else {}
        return _LinkingPage(judge.score(vector, judge.classify(response)), _anchors(page))

    def _boost(self, request: Request, source: _LinkingPage) -> None:
        anchors = source.anchors.get(canonicalize_url(request.url), [])[:_MAX_ANCHORS]
        text = " ".join([*anchors, host_and_path(request.url)[1]])
        words = dict.fromkeys(split_words(text, looks_japanese(text)), 1.0)
        classifier = self._judge.classifier if self._judge.wanted_classes else None
        anchor = self._judge.score(
            words, classifier.probabilities_of(with_stems(words)) if classifier else {}
        )
        if boost := round(MAX_BOOST * (_ANCHOR_WEIGHT * anchor + (1 - _ANCHOR_WEIGHT) * source.score)):
            request.priority += boost
            self._notices.count("focus/boosted_requests")


def _anchors(page: Page) -> dict[str, list[str]]:
    anchors = defaultdict(list)
    for root in page.roots():
        for link in root.iter("a"):
            if href := link.get("href", "").strip():
                alternatives = (image.get("alt", "") for image in link.iterchildren("img"))
                text = " ".join([link_text(link), link.get("title", ""), *alternatives])
                with suppress(ValueError):
                    anchors[canonicalize_url(joined(page.base_url, href))].append(text)
    return anchors
