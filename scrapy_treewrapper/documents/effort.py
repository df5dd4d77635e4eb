"""A limit on the processor time that a wrapper may spend on one page, whatever its rules ask for."""

from __future__ import annotations

import gc
from collections.abc import Callable
from functools import wraps
from time import monotonic, thread_time
from typing import ParamSpec, TypeVar

from ..errors import PageError
from .page import Page

P = ParamSpec("P")
T = TypeVar("T")

MAX_SECONDS = 1.0
MAX_SECONDS_PER_MEGABYTE = 20.0

#: The processor's clock is dear to read, so it is read only this often, and never on an ordinary page.
_INTERVAL = 0.02
#: One pause, for an import or to collect garbage, counts as at most this share of the limit.
_LONGEST_PAUSE = 0.25


class Effort:
    """The limit holds inside `with Effort(page):`. Each loop whose length a wrapper decides calls
    `page.check_effort`, which does nothing at other times."""

    def __init__(self, page: Page) -> None:
        self._page = page
        self._next_look = monotonic() + _INTERVAL
        self._limit = self._spent = self._clock = 0.0

    def __enter__(self) -> None:
        self._outer_check, self._page.check_effort = self._page.check_effort, self.check

    def __exit__(self, *_: object) -> None:
        self._page.check_effort = self._outer_check

    def check(self) -> None:
        if monotonic() < self._next_look:
            return
        if self._limit:
            self._spent += min(thread_time() - self._clock, _LONGEST_PAUSE * self._limit)
        else:
            self._limit = MAX_SECONDS + MAX_SECONDS_PER_MEGABYTE * len(self._page.source) / 2**20
        if self._spent > self._limit:
            raise PageError(
                f"The wrapper is past the limit of {self._limit:.1f} seconds of work for "
                f"{self._page.url or 'a page of this size'}. Give it fewer rules, or narrower paths."
            )
        self._clock, self._next_look = thread_time(), monotonic() + _INTERVAL


def collector_paused(work: Callable[P, T]) -> Callable[P, T]:
    """For work that builds many objects and keeps them. Python's garbage collector would pass over them
    again and again, which doubles the time on a large page."""

    @wraps(work)
    def paused(*arguments: P.args, **options: P.kwargs) -> T:
        was_running = gc.isenabled()
        gc.disable()
        try:
            return work(*arguments, **options)
        finally:
            if was_running:
                gc.enable()

    return paused
