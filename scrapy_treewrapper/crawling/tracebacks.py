"""Bad input needs no traceback, but Scrapy gives one for any error that a component raises."""

from __future__ import annotations

import logging
import sys
import traceback
import warnings
from functools import cache
from types import TracebackType
from typing import Any

from twisted.logger import globalLogBeginner

from ..errors import TreeWrapperError
from .exporters.failures import FeedError


@cache
def hide_tracebacks_of_bad_input() -> None:
    # Scrapy leaves it to the reactor to log why a crawl did not start.
    for name in ("asyncio", "twisted"):
        logging.getLogger(name).addFilter(_as_one_line)
    logging.getLogger("scrapy.extensions.feedexport").addFilter(_is_news)
    # A program that runs Scrapy itself gets the exception, and its hooks are not ours to change.
    if any(frame.f_globals.get("__name__") == "scrapy.cmdline" for frame, _ in traceback.walk_stack(None)):
        _take_over_uncaught_errors()
        _take_over_twisteds_echo()


def leave_failed_downloads_to_the_verdict() -> None:
    """It has one line for each. Scrapy would add its own for the retries, and a traceback for robots.txt."""
    for name in ("retry", "robotstxt"):
        logging.getLogger(f"scrapy.downloadermiddlewares.{name}").addFilter(lambda record: False)


def _as_one_line(record: logging.LogRecord) -> bool:
    if record.exc_info and isinstance(error := record.exc_info[1], TreeWrapperError):
        record.name, record.msg, record.args = "scrapy_treewrapper", "Cannot crawl: %s", (error,)
        record.exc_info = None
    return True


def _is_news(record: logging.LogRecord) -> bool:
    return not (record.exc_info and isinstance(record.exc_info[1], FeedError))


def _take_over_uncaught_errors() -> None:
    """`scrapy shell` builds its engine itself, so there the error ends the program."""
    usual_hook = sys.excepthook

    def hook(kind: type[BaseException], error: BaseException, trace: TracebackType | None) -> None:
        if isinstance(error, TreeWrapperError):
            print(f"Cannot crawl: {error}", file=sys.stderr)
        else:
            usual_hook(kind, error, trace)

    sys.excepthook = hook


def _take_over_twisteds_echo() -> None:
    """Until it is given an observer, Twisted prints each unhandled failure, besides passing it to the log."""

    def echo(event: dict[str, Any]) -> None:
        failure = event.get("log_failure")
        if failure is not None and not failure.check(TreeWrapperError):
            failure.printTraceback(sys.stderr)

    observer: Any = echo
    show_warning = warnings.showwarning
    globalLogBeginner.beginLoggingTo([observer], discardBuffer=True, redirectStandardIO=False)
    warnings.showwarning = show_warning
