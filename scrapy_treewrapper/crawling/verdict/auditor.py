"""Keeps a crawl's account as Scrapy works, carries it from run to run of a job, and gives the verdict."""

from __future__ import annotations

import logging
import pickle
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from typing import Any
from weakref import WeakKeyDictionary, proxy
from zlib import crc32

from scrapy import Request, signals
from scrapy.core.scheduler import Scheduler
from scrapy.crawler import Crawler
from scrapy.extensions.feedexport import FeedExporter
from scrapy.utils.misc import load_object
from scrapy.utils.request import request_from_dict

from ..exporters.modes import OVERWRITE, mode_of
from ..following.links import ENTRY, SESSION, once_more
from ..notices import logger
from .account import Account, Gap, Verdict
from .claims import claim_outputs, local_file
from .job import CLOSED, FEED_FAILED, FINISHED, RUNNING, Job

_AUDITORS: WeakKeyDictionary[Crawler, Auditor] = WeakKeyDictionary()
_LIMITS = ("closespider_itemcount", "closespider_pagecount", "closespider_timeout")
_EARLY_ENDS = {
    "shutdown": "It was interrupted.",
    "treewrapper_failures": "It was closed, because too many pages failed.",
    "treewrapper_feed_failed": "It was closed, because a feed could not be written.",
}
#: By the end of a stat's name: losses that are counted and logged where they happen.
_LOSSES = {
    "failed_feeds": "A feed could not be written",
    "unexported_items": "Items could not be written to a feed",
    "unmerged_records": "Records could not be merged into the spider's items",
    "lost_records": "A callback that was to pass records on raised an error",
    "lost_items": "A pipeline raised an error, and its item was lost",
    "errors": "Records or pages could not be processed",
}
_RETRIES = "treewrapper_retries"


class Auditor:
    def __init__(self, crawler: Crawler) -> None:
        self._crawler: Crawler = proxy(crawler)  # Or the table of auditors would keep it for ever.
        settings, spider = crawler.settings, crawler.spider
        self._feeds = settings.getdict("FEEDS")
        # `scrapy shell` has no spider, and writes nothing.
        self._is_on = bool(settings.get("TREEWRAPPER_WRAPPERS")) and spider is not None
        #: The `crawl` command claims its outputs earlier, and prints the verdict itself.
        self.is_commanded = getattr(spider, "is_treewrapper_command", False)
        jobdir = settings.get("JOBDIR") if self._is_on else None
        if spider is not None and self._is_on and not self.is_commanded:
            claims = claim_outputs(self._feeds, jobdir, spider.name)
            crawler.signals.connect(claims.close, signals.engine_stopped, weak=False)
        self._job = Job(jobdir) if jobdir else None
        self._has_begun = False
        self.account = self._job.account if self._job else Account()
        self._read_before = len(self.account.read)
        self.is_resumed = bool(self._job and self._job.is_resumed)
        self.verdict: Verdict | None = None
        # With a queue such as Redis, a request is ours to account for only while this process holds it.
        self.shares_queue = Scheduler not in load_object(settings["SCHEDULER"]).__mro__
        self._closings_awaited = 1
        self._starts = 0
        crawler.signals.connect(self._opened, signals.spider_opened)
        crawler.signals.connect(self._scheduled, signals.request_scheduled)
        crawler.signals.connect(self._item_lost, signals.item_error)
        crawler.signals.connect(self._closed, signals.spider_closed)
        crawler.signals.connect(self._closed, signals.feed_exporter_closed)

    @classmethod
    def of(cls, crawler: Crawler) -> Auditor:
        if crawler not in _AUDITORS:
            _AUDITORS[crawler] = cls(crawler)
        return _AUDITORS[crawler]

    def key_of(self, request: Request) -> str:
        session: str = request.meta.get(SESSION, "")
        return self._crawler.request_fingerprinter.fingerprint(request).hex()[:16] + session

    def note_start(self, name: str) -> None:
        self._starts = (self._starts + crc32(name.encode(errors="replace"))) % 2**64

    @property
    def starts(self) -> str:
        """Equal for two crawls with the same start requests and searches."""
        return f"{self._starts:x}"

    @property
    def has_lost_items(self) -> bool:
        return any(_losses_in(self._crawler.stats.get_stats()))

    def expect(self, request: Request, key: str, list_key: str = "") -> None:
        """The request leaves a gap until its page is read."""
        self.begin()
        request.meta[ENTRY] = key
        why = (
            f"{request.url[:200]} was asked for, but never came. A component of the project may have dropped "
            "the request: see the log at the level DEBUG."
        )
        self.account.gaps[key] = Gap(why, list_key, is_awaited=True)

    def note_download(self, request: Request) -> None:
        """A second Ctrl-C drops the downloads under way, which are in no queue any more."""
        if ENTRY in request.meta:
            self.retry_when_resumed(request.meta[ENTRY], request)
            if self.shares_queue:
                self.expect(request, request.meta[ENTRY])

    def note_end_of_download(self, request: Request) -> None:
        if self._job:
            getattr(self._crawler.spider, "state", {}).get(_RETRIES, {}).pop(request.meta.get(ENTRY), None)

    def begin(self) -> None:
        """From now on, a kill would cost records. A job that no wrapper has a part in is never marked."""
        if self._job is None or self._has_begun or self._crawler.spider is None:
            return
        self._has_begun = True
        earlier = self._job.feeds or []
        for uri, options in self._feeds.items():
            path = local_file(uri, self._crawler.spider.name)
            if path and str(path) in earlier and mode_of(options, self._crawler.settings) == OVERWRITE:
                why = f"{path} held the job's earlier records, and was overwritten. Resume with -o, not -O."
                self.account.gaps[f"overwritten {path}"] = Gap(why)
            elif path and str(path) not in earlier:
                earlier = [*earlier, str(path)]
        self._job.feeds = earlier
        self._job.save(RUNNING)

    def retry_when_resumed(self, key: str, request: Request) -> None:
        """For a page that gave no records, so that asking again repeats none."""
        spider = self._crawler.spider
        if self._job and (state := getattr(spider, "state", None)) is not None:
            again = once_more(request)
            again.meta[ENTRY] = key
            with suppress(AttributeError, TypeError, ValueError, pickle.PicklingError):  # Its gap stays.
                state.setdefault(_RETRIES, {})[key] = pickle.dumps(again.to_dict(spider=spider), protocol=4)

    def take_retries(self) -> dict[str, Request]:
        spider = self._crawler.spider
        stored: dict[str, bytes] = getattr(spider, "state", {}).pop(_RETRIES, {})
        return {key: request_from_dict(pickle.loads(data), spider=spider) for key, data in stored.items()}

    def _opened(self) -> None:
        self._closings_awaited += self._crawler.get_extension(FeedExporter) is not None
        if not self.account.is_blank:
            self.begin()

    def _scheduled(self, request: Request) -> None:
        self.note_end_of_download(request)  # It may be a retry or a redirect.
        if self.shares_queue and ENTRY in request.meta:
            self.account.close(request.meta[ENTRY])

    def _item_lost(self) -> None:
        if self._is_on:
            self._crawler.stats.inc_value("treewrapper/lost_items")

    def _closed(self) -> None:
        """A feed can still fail as it is closed, so the verdict waits for that too."""
        self._closings_awaited -= 1
        if self._closings_awaited or not self._is_on or (self.account.is_blank and not self.is_commanded):
            return
        stats = self._crawler.stats
        self.account.gaps.update(_losses_in(stats.get_stats()))
        reason = stats.get_value("finish_reason")
        verdict = self.account.verdict(self._early_end(reason), reason in _LIMITS)
        self.verdict = verdict = self._of_the_job(self._job, verdict, reason) if self._job else verdict
        stats.set_value("treewrapper/verdict", "whole" if verdict.is_whole else "incomplete")
        for ending, lists in verdict.endings.items():
            stats.set_value(f"treewrapper/lists/{ending}", lists)
        if not self.is_commanded:
            line = " ".join([verdict.headline(), *verdict.first_faults(), *verdict.remarks])
            level = logging.INFO if verdict.is_whole else logging.WARNING
            logger.log(level, "%s", line, extra={"spider": self._crawler.spider})

    def _of_the_job(self, job: Job, verdict: Verdict, reason: str) -> Verdict:
        self.begin()
        is_finished = verdict.is_whole and reason == "finished"
        job.save(FEED_FAILED if "failed_feeds" in self.account.gaps else FINISHED if is_finished else CLOSED)
        anew = f"delete {self._crawler.settings['JOBDIR']} and the job's feed."
        if job.was_finished and len(self.account.read) == self._read_before:
            return replace(
                verdict, faults=[f"The job had finished, so nothing was read. To crawl anew, {anew}"]
            )
        if not verdict.is_whole and reason == "finished":
            advice = f"Running it again asks for the pages that gave nothing. To mend anything else, {anew}"
            return replace(verdict, remarks=[*verdict.remarks, advice])
        return verdict

    def _early_end(self, reason: str) -> str | None:
        if reason == "finished":
            return None
        if reason in _LIMITS:
            said = f"It was closed at the limit of {reason.upper()}."
        else:
            said = _EARLY_ENDS.get(reason, f'It was closed early, with the reason "{reason}".')
        can_resume = self._job and "failed_feeds" not in self.account.gaps
        return f"{said} Run it again to resume it." if can_resume else said


def _losses_in(stats: dict[str, Any]) -> Iterator[tuple[str, Gap]]:
    for stat, number in stats.items():
        parts = stat.split("/")
        if stat.startswith("feedexport/failed_count"):
            parts = ["treewrapper", "failed_feeds"]
        is_of_a_helper = parts[1:2] in (["classifier"], ["focus"])  # Their errors cost no record.
        if parts[0] == "treewrapper" and len(parts) <= 3 and parts[-1] in _LOSSES and not is_of_a_helper:
            yield "/".join(parts[1:]), Gap(f"{_LOSSES[parts[-1]]} ({stat}: {number}). The log says why.")
