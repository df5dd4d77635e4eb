"""What `crawl` says about its crawl: while it runs, and when it is over."""

from __future__ import annotations

import sys
from collections.abc import Sequence
from typing import Any

from scrapy.crawler import Crawler

from ...crawling.changes.tracker import KINDS
from ...crawling.reading.catalogue import name_of
from ...crawling.verdict.auditor import Auditor
from ...privacy.masking import masked
from ..reports.terminal import counted, report, show_crawl_status


def show_progress(crawler: Crawler) -> None:
    if not sys.stderr.isatty():
        return
    listed = sum(map(len, getattr(crawler.spider, "listed", {}).values()))
    lists = Auditor.of(crawler).account.lists.values()
    total = sum(max(one.total, one.records) for one in lists) if any(one.total for one in lists) else 0
    pages, records = _total(crawler, "pages"), records_of(crawler)
    show_crawl_status(crawler, f"{_share(pages, listed, 'page')}, {_share(records, total, 'record')}")


def crawl_facts(crawler: Crawler, left_out: Sequence[str]) -> dict[str, Any]:
    """`left_out` are the sites that have no wrapper."""
    verdict = Auditor.of(crawler).verdict
    faults, remarks = (verdict.faults, verdict.remarks) if verdict else ([], [])
    faults = faults + [f"No records were found at {site}." for site in left_out]
    facts = {
        "verdict": "whole" if verdict and not faults else "incomplete",
        "faults": list(map(masked, faults)),
        "remarks": list(map(masked, remarks)),
        "records": records_of(crawler),
        "pages": _total(crawler, "pages"),
    }
    return facts | ({"changes": _changes(crawler)} if crawler.settings.get("TREEWRAPPER_CHANGES") else {})


def report_outcome(crawler: Crawler, left_out: Sequence[str]) -> None:
    has_feed_failed = crawler.stats.get_value("treewrapper/failed_feeds")
    if not has_feed_failed:  # The count would read as if they had been kept.
        report(_summary(crawler))
    is_log_shown = crawler.settings.getbool("LOG_ENABLED") and not crawler.settings.get("LOG_FILE")
    if verdict := Auditor.of(crawler).verdict:
        if not verdict.is_whole and not (has_feed_failed and is_log_shown):  # The log has said why.
            report("\n  ".join([f"error: {verdict.headline()}", *verdict.first_faults()]))
        for remark in verdict.remarks:
            report(remark)
    if left_out:
        report(f"error: no records were found at {', '.join(sorted(left_out))}, so the crawl is not whole.")


def records_of(crawler: Crawler) -> int:
    return int(crawler.stats.get_value("item_scraped_count", 0))


def _summary(crawler: Crawler) -> str:
    summary = f"{counted(records_of(crawler), 'record')} from {counted(_total(crawler, 'pages'), 'page')}"
    if crawler.settings.get("TREEWRAPPER_CHANGES"):
        summary += f" ({', '.join(f'{count} {kind}' for kind, count in _changes(crawler).items())})"
    if Auditor.of(crawler).is_resumed:
        summary += " in this run of the job"
    if broken := _total(crawler, "failed_pages"):
        summary += f"; {broken} looked broken"
    if missed := crawler.stats.get_value("treewrapper/unread_pages", 0) + _total(crawler, "failed_links"):
        summary += f"; {missed} more could not be read"
    return f"{summary}."


def _changes(crawler: Crawler) -> dict[str, int]:
    return {kind: crawler.stats.get_value(f"treewrapper/changes/{kind}", 0) for kind in KINDS}


def _total(crawler: Crawler, stat: str) -> int:
    names = set(map(name_of, crawler.settings["TREEWRAPPER_WRAPPERS"]))
    return sum(crawler.stats.get_value(f"treewrapper/{name}/{stat}", 0) for name in names)


def _share(done: int, total: int, noun: str) -> str:
    return f"{done} of {counted(total, noun)}" if total >= max(done, 1) else counted(done, noun)
