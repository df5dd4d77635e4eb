"""Downloads single pages as the project's crawls would, leaving the project's outputs and state alone."""

from __future__ import annotations

from collections.abc import AsyncIterator, Awaitable, Callable, Iterable, Mapping
from typing import Any, TypeAlias

from scrapy import Request, Spider
from scrapy.crawler import Crawler
from scrapy.http import Response, TextResponse
from scrapy.settings import BaseSettings, Settings, default_settings
from twisted.python.failure import Failure

from ...documents.inputs import MAX_PAGE_BYTES
from ...errors import PageError
from ..addon import DOWNLOAD_PARTS
from ..following.links import OURS, as_call
from ..sessions.curl import CURL_FILE, call_to
from .cut_short import why_cut_short
from .pagefiles import is_url
from .responses import (
    BROKE_OFF,
    is_page,
    is_successful,
    why_it_failed,
    why_not_a_page,
)
from .running import given_on_command_line, run_spider, was_interrupted

#: Sends a request in the session of the download. It gives any response with a good status, or raises a
#: PageError.
Send: TypeAlias = Callable[[Request], Awaitable[Response]]
#: Goes on from the response to the request of some key.
Follower: TypeAlias = Callable[[str, Response, Send], Awaitable[None]]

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
    urls: Iterable[str] | Mapping[str, Request],
    settings: BaseSettings,
    *,
    any_text: bool = False,
    watch: Callable[[Crawler, int], None] = lambda crawler, done: None,
    follow: Follower | None = None,
) -> dict[str, TextResponse | PageError]:
    """The page at each URL, or why there is none. It blocks, and a process can call it once.

    A page is HTML or JSON. `any_text` also accepts plain text, which an LR-Wrapper can read. `watch` is told
    again and again how many URLs are done. `follow` is called with each response. In place of URLs, it takes
    requests by any key.
    """
    results: dict[str, TextResponse | PageError] = {}
    requests, errors = dict[str, Request](), list[Exception]()
    for url in (wanted := list(dict.fromkeys(urls))):
        try:
            requests[url] = (
                urls[url]
                if isinstance(urls, Mapping)
                else as_call(checked_request(url), call_to(url, settings))
            )
        except PageError as error:
            results[url] = error
    if requests:
        crawler = run_spider(
            _DownloadSpider,
            _for_downloading(settings),
            lambda crawler: watch(crawler, len(results)),
            requests=requests,
            results=results,
            any_text=any_text,
            follow=follow,
            errors=errors,
        )
        if was_interrupted(crawler):
            raise KeyboardInterrupt
    if errors:
        raise errors[0]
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


class _DownloadSpider(Spider):
    name = "treewrapper"
    any_text: bool
    follow: Follower | None
    requests: dict[str, Request]
    results: dict[str, TextResponse | PageError]
    errors: list[Exception]

    async def start(self) -> AsyncIterator[Request]:
        for key, request in self.requests.items():
            yield request.replace(callback=self.keep, errback=self.explain, cb_kwargs={"key": key})

    async def keep(self, response: Response, key: str) -> None:
        try:
            self._check(response, self.requests[key].url)
        except PageError as error:
            self.results[key] = error
            return
        if isinstance(response, TextResponse) and (self.any_text or is_page(response)):
            self.results[key] = response
        else:
            self.results[key] = PageError(f"{self.requests[key].url} {why_not_a_page(response)}")
        try:
            if self.follow:
                await self.follow(key, response, self._send)
        except Exception as error:  # Scrapy would only log it, and its log is off.
            self.errors.append(error)

    async def _send(self, request: Request) -> Response:
        assert self.crawler.engine is not None
        try:
            response = await self.crawler.engine.download_async(request.replace(callback=self.keep))
        except Exception as error:
            raise _error(request.url, why_it_failed(Failure(error))) from None  # type: ignore[no-untyped-call]
        self._check(response, request.url)
        return response

    def _check(self, response: Response, url: str) -> None:
        if not is_successful(response):
            raise _error(url, why_it_failed(response))
        if self.settings.getbool("DOWNLOAD_FAIL_ON_DATALOSS") and why_cut_short(response):
            raise _error(url, BROKE_OFF)

    def explain(self, failure: Any) -> None:
        key = failure.request.cb_kwargs["key"]
        self.results[key] = _error(self.requests[key].url, why_it_failed(failure))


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
        for part in DOWNLOAD_PARTS:
            part.enable(settings)
        limit = min(settings.getint("DOWNLOAD_MAXSIZE") or MAX_PAGE_BYTES, MAX_PAGE_BYTES)
        settings.set("DOWNLOAD_MAXSIZE", limit, _ABOVE_ALL)


def _for_downloading(project: BaseSettings) -> Settings:
    settings = Settings()
    settings.update(project.copy())
    # Without its settings our own add-on is idle: it needs no wrappers and saves no samples.
    for name in [name for name in settings if str(name).startswith("TREEWRAPPER_") and name != CURL_FILE]:
        del settings[name]
    settings.set("ADDONS", {**settings.getdict("ADDONS"), _DownloadOnly: 10**9}, _ABOVE_ALL)
    if not given_on_command_line(settings, "LOG_FILE"):
        settings.set("LOG_FILE", None, _ABOVE_ALL)
    if not given_on_command_line(settings, "LOG_LEVEL"):
        settings.set("LOG_LEVEL", "CRITICAL", _ABOVE_ALL)
    return settings
