"""Spares Python's garbage collector the modules and wrappers that last as long as a crawl."""

from __future__ import annotations

import gc

from scrapy import signals
from scrapy.crawler import Crawler

from .component import Component

#: Python 3.12 starts with a few hundred frozen objects of its own.
_FROZEN_BY_PYTHON = 2000


class Freezer(Component):
    """Each full collection would pass over them all, which is a tenth of a crawl's time."""

    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        self._has_frozen = False
        crawler.signals.connect(self._freeze, signals.spider_opened)
        crawler.signals.connect(self._thaw, signals.engine_stopped)

    def _freeze(self) -> None:
        # Otherwise the program, or another crawl in it, has done this and decides when it ends.
        self._has_frozen = gc.get_freeze_count() < _FROZEN_BY_PYTHON
        if self._has_frozen:
            gc.freeze()

    def _thaw(self) -> None:
        if self._has_frozen:
            gc.unfreeze()
