"""Runs one spider to its end, for subcommands: blocking, quiet by default, with errors raised."""

from __future__ import annotations

import gc
import signal
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from scrapy import Spider, signals
from scrapy.crawler import AsyncCrawlerProcess, Crawler, CrawlerProcess
from scrapy.settings import SETTINGS_PRIORITIES, BaseSettings, Settings
from scrapy.utils.asyncio import create_looping_call

_WATCH_SECONDS = 0.2


def given_on_command_line(settings: BaseSettings, name: str) -> bool:
    return (settings.getpriority(name) or 0) >= SETTINGS_PRIORITIES["cmdline"]


def run_spider(
    spider: type[Spider], settings: Settings, watch: Callable[[Crawler], None], **arguments: Any
) -> Crawler:
    """Crawl, and return the finished crawler. A process can do this once, as Twisted cannot restart.

    `watch` is called a few times a second, to show progress.
    """
    settings = settings.copy()
    settings.setdict(
        # The project's own spiders are not needed, and may not import until its wrappers exist.
        {"SPIDER_MODULES": [], "TELNETCONSOLE_ENABLED": False, "REMOTE_CONTROL_ENABLED": False},
        priority="spider",
    )
    errors: list[BaseException | None] = []

    def start_watching() -> None:
        gc.freeze()  # The process is ours. Passing over its modules again and again costs a sixth of a crawl.
        ticker = create_looping_call(watch, crawler)
        ticker.start(_WATCH_SECONDS)
        crawler.signals.connect(ticker.stop, signals.spider_closed, weak=False)

    with _signal_handlers_restored() as handle_signals:
        if settings.getbool("TWISTED_REACTOR_ENABLED", True):
            process = CrawlerProcess(settings)
            crawler = process.create_crawler(spider)
            crawler.signals.connect(start_watching, signals.spider_opened)
            process.crawl(crawler, **arguments).addErrback(lambda failure: errors.append(failure.value))
            process.start(install_signal_handlers=handle_signals)
        else:
            reactorless = AsyncCrawlerProcess(settings)
            crawler = reactorless.create_crawler(spider)
            crawler.signals.connect(start_watching, signals.spider_opened)
            task = reactorless.crawl(crawler, **arguments)
            reactorless.start(install_signal_handlers=handle_signals)
            errors.append(KeyboardInterrupt() if task.cancelled() else task.exception())
    if error := next(filter(None, errors), None):
        raise error
    return crawler


def was_interrupted(crawler: Crawler) -> bool:
    return crawler.stats.get_value("finish_reason") in ("shutdown", None)


@contextmanager
def _signal_handlers_restored() -> Iterator[bool]:
    """Scrapy leaves its handlers behind, and Ctrl-C would then do nothing. Yields whether it may set any."""
    if threading.current_thread() is not threading.main_thread():
        yield False
        return
    handlers = {number: signal.getsignal(number) for number in (signal.SIGINT, signal.SIGTERM)}
    try:
        yield True
    finally:
        for number, handler in handlers.items():
            signal.signal(number, handler)
