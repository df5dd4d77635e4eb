"""Downloads single pages as the project's crawls would, leaving the project's outputs and state alone."""

from __future__ import annotations

from collections.abc import AsyncIterator, Callable, Iterable, Iterator
from contextlib import suppress
from typing import Any, TypeAlias

from scrapy import Request, Spider
from scrapy.crawler import Crawler
from scrapy.http import Response, TextResponse
from scrapy.settings import BaseSettings, Settings, default_settings

from .crawling.links import OURS
from .cut_short import why_cut_short
from .documents.page import MAX_PAGE_BYTES
from .errors import PageError
from .middlewares.downloads import BOUNDS_PRIORITY, SENT_BODY_PRIORITY, BoundsMiddleware, SentBodyMiddleware
from .pagefiles import is_url
from .responses import (
    BROKE_OFF,
    is_html,
    is_json,
    is_successful,
    why_it_failed,
    why_not_a_page,
    why_status_fails,
)
from .running import given_on_command_line, run_spider, was_interrupted

Follower: TypeAlias = Callable[[TextResponse], str | None]

_ABOVE_ALL = 100
# These write somewhere, or share a queue with the project's crawls.
_BACK_TO_DEFAULT = (
    "FEEDS",
    "ITEM_PIPELINES",
    "SPIDER_MIDDLEWARES",
    "EXTENSIONS",
    "JOBDIR",
    "SCHEDULER",
    "DUPEFILTER_CLASS",
    "STATS_CLASS",
)


def download(
    urls: Iterable[str],
    settings: BaseSettings,
    *,
    any_text: bool = False,
    watch: Callable[[Crawler, int], None] = lambda crawler, done: None,
    follow: Follower | None = None,
) -> dict[str, TextResponse | PageError]:
    """The page at each URL, or why there is none. It blocks, and a process can call it once.

    A page is HTML or JSON. `any_text` also accepts plain text, which an LR-Wrapper can read. `watch` is told
    again and again how many URLs are done. `follow` may name one more URL for each of their pages.
    """
    results: dict[str, TextResponse | PageError] = {}
    requests = {}
    for url in (wanted := list(dict.fromkeys(urls))):
        try:
            requests[url] = checked_request(url)
        except PageError as error:
            results[url] = error
    if requests:
        crawler = run_spider(
            _Downloader,
            _for_downloading(settings),
            lambda crawler: watch(crawler, len(results)),
            requests=requests,
            results=results,
            any_text=any_text,
            follow=follow,
        )
        if was_interrupted(crawler):
            raise KeyboardInterrupt
    dropped = "a component of the project dropped the request. Add -L DEBUG to see which."
    return {url: _error(url, dropped) for url in wanted} | results


def checked_request(url: str) -> Request:
    if not is_url(url):
        raise _error(url, "an address must start with http:// or https://.")
    try:
        return Request(url, dont_filter=True, meta={OURS: True})
    except ValueError as error:
        raise _error(url, f"it is not a valid address ({error}).") from None


def _error(url: str, reason: str) -> PageError:
    return PageError(f"Cannot download {url}: {reason}")


class _Downloader(Spider):
    name = "treewrapper"
    any_text: bool
    follow: Follower | None
    requests: dict[str, Request]
    results: dict[str, TextResponse | PageError]

    async def start(self) -> AsyncIterator[Request]:
        for url, request in self.requests.items():
            yield self._prepared(request, url)

    def _prepared(self, request: Request, url: str) -> Request:
        return request.replace(callback=self.keep, errback=self.explain, cb_kwargs={"url": url})

    def keep(self, response: Response, url: str) -> Iterator[Request]:
        if not is_successful(response):  # The project lets this status through.
            self.results[url] = _error(url, why_status_fails(response.status))
        elif self.settings.getbool("DOWNLOAD_FAIL_ON_DATALOSS") and why_cut_short(response):
            self.results[url] = _error(url, BROKE_OFF)
        elif isinstance(response, TextResponse) and (self.any_text or is_html(response) or is_json(response)):
            self.results[url] = response
            onward = self.follow(response) if self.follow and url in self.requests else None
            if onward and onward not in self.requests:
                with suppress(PageError):  # A link that is no address.
                    yield self._prepared(checked_request(onward), onward)
        else:
            self.results[url] = PageError(f"{url} {why_not_a_page(response)}")

    def explain(self, failure: Any) -> None:
        url = failure.request.cb_kwargs["url"]
        self.results[url] = _error(url, why_it_failed(failure))


class _DownloadOnly:
    """An add-on that runs last, so that it also undoes what other add-ons have enabled."""

    def update_settings(self, settings: Settings) -> None:
        for name in _BACK_TO_DEFAULT:
            settings.set(name, getattr(default_settings, name, None), _ABOVE_ALL)
        settings["EXTENSIONS"].update(
            {
                "scrapy.extensions.feedexport.FeedExporter": None,
                "scrapy.extensions.closespider.CloseSpider": None,
            }
        )
        for middleware, priority in (
            (BoundsMiddleware, BOUNDS_PRIORITY),
            (SentBodyMiddleware, SENT_BODY_PRIORITY),
        ):
            settings.setdefault_in_component_priority_dict("DOWNLOADER_MIDDLEWARES", middleware, priority)
        limit = min(settings.getint("DOWNLOAD_MAXSIZE") or MAX_PAGE_BYTES, MAX_PAGE_BYTES)
        settings.set("DOWNLOAD_MAXSIZE", limit, _ABOVE_ALL)


def _for_downloading(project: BaseSettings) -> Settings:
    settings = Settings()
    settings.update(project.copy())
    # Without its settings our own add-on is idle: it needs no wrappers and saves no samples.
    for name in [name for name in settings if str(name).startswith("TREEWRAPPER_")]:
        del settings[name]
    settings.set("ADDONS", {**settings.getdict("ADDONS"), _DownloadOnly: 10**9}, _ABOVE_ALL)
    if not given_on_command_line(settings, "LOG_FILE"):
        settings.set("LOG_FILE", None, _ABOVE_ALL)
    if not given_on_command_line(settings, "LOG_LEVEL"):
        settings.set("LOG_LEVEL", "CRITICAL", _ABOVE_ALL)
    return settings
