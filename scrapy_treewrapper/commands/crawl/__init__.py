"""Crawl with no spider code: apply a wrapper to each start page, and follow its next-page link.

With no wrapper, it finds the records by itself, as `suggest` does, on each site anew.
It exits with 0 if the crawl is whole, and otherwise with 1, saying what is missing.
With no -o or -O, the records go to standard output as JSON Lines. robots.txt is obeyed.
Inside a project, its settings, middlewares and pipelines apply.
"""

from __future__ import annotations

import argparse
from collections.abc import Collection, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from scrapy.crawler import Crawler
from scrapy.exceptions import UsageError
from scrapy.settings import SETTINGS_PRIORITIES, Settings
from scrapy.utils.misc import load_object

from ...crawling.addon import Addon
from ...crawling.exporters.formats import EXPORTERS
from ...crawling.fetching.pagefiles import is_url
from ...crawling.fetching.running import given_on_command_line, run_spider, was_interrupted
from ...crawling.middlewares.extract import ExtractMiddleware
from ...crawling.reading.catalogue import name_of
from ...crawling.settings.options import keywords_field
from ...crawling.tracebacks import leave_failed_downloads_to_the_verdict
from ...crawling.verdict.auditor import Auditor
from ...crawling.verdict.claims import claim_outputs, local_file
from ...errors import TreeWrapperError, did_you_mean
from ..arguments.columns import add_column_arguments, column_choices, has_chosen, parts
from ..arguments.curl import address_in_curl
from ..arguments.starts import add_query_arguments, starts_of
from ..reports.terminal import report
from .feeds import Drafts, named_feeds
from .plan import Plan
from .reporting import crawl_facts, records_of, report_outcome, show_progress
from .sites import SITE_FIELD, by_site
from .spider import READER_GONE, Planned, StandardOutput, WrapperSpider

EXAMPLE = """
scrapy treewrapper crawl "https://shop.example/search?q=tea" -O tea.csv
scrapy treewrapper crawl "https://shop.example/search?q=tea" "https://other.example/find?k=tea" -O tea.csv
scrapy treewrapper crawl https://shop.example/ --query tea --follow url -O tea.csv
scrapy treewrapper crawl https://shop.example/sitemap.xml -O products.csv
scrapy treewrapper crawl --curl request.txt -O orders.csv
scrapy treewrapper crawl results.json "https://shop.example/search?q=tea" -O tea.csv
scrapy treewrapper crawl results.json "https://shop.example/search?q={query}" \\
    --query "green tea" --query coffee --follow link=product.json -O products.jsonl
"""
# These describe the project's own wrappers and spiders, not the ones that are named here.
_FROM_COMMAND_LINE_ONLY = (
    "TREEWRAPPER_OUTPUT",
    "TREEWRAPPER_ITEM_CLASS",
    "TREEWRAPPER_ITEM_LOADER",
    "TREEWRAPPER_MERGE_INTO",
    "TREEWRAPPER_FOLLOW",
    "TREEWRAPPER_CHANGES",
    "TREEWRAPPER_CHANGES_KEY",
)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.usage = "%(prog)s [WRAPPER] URL... [options]"
    add = parser.add_argument
    add(
        "wrapper",
        metavar="WRAPPER",
        nargs="?",
        help="the wrapper file for the start pages, or a folder of them, chosen by their URL patterns",
    )
    add("urls", metavar="URL", nargs="*", help="a start page, a sitemap, or an address that holds {query}")
    add("-o", "--output", metavar="FILE", action="append", help="append records to FILE, or to FILE:FORMAT")
    add(
        "-O",
        "--overwrite-output",
        metavar="FILE",
        action="append",
        help="as -o, but a whole crawl replaces FILE",
    )
    add_query_arguments(parser)
    add("--score", action="store_true", help="give each record a topic_score and topic_match for its query")
    add(
        "--follow",
        metavar="FIELD[=WRAPPER]",
        action="append",
        default=[],
        help="follow the link in FIELD, and add the fields of its page, by WRAPPER or with no labels; "
        "may be repeated",
    )
    add("--max-pages", metavar="N", type=int, help="pages from each start URL (default 1000; 0 is no limit)")
    add(
        "--changes",
        metavar="FILE",
        help="give only what is new, changed or removed since the run that FILE holds",
    )
    add(
        "--key",
        metavar="FIELDS",
        help="with --changes: the fields that tell records apart; by default a link or id",
    )
    add("--rows", metavar="FIELD", help="in CSV, give each inner record of FIELD a row of its own")
    group = parser.add_argument_group("with no wrapper")
    group.add_argument(
        "--save-wrapper",
        metavar="PATH",
        help="keep the wrapper in this file, or those of several sites in this folder",
    )
    add_column_arguments(group)


def run(options: argparse.Namespace, settings: Settings) -> int:
    if options.max_pages is not None and options.max_pages < 0:
        raise UsageError("--max-pages must be 0 or more")
    if options.wrapper and is_url(options.wrapper):
        options.wrapper, options.urls = None, [options.wrapper, *options.urls]
        if not all(map(is_url, options.urls)):
            raise UsageError(
                "the wrapper file comes first, and then the URLs, each with its http:// or https://"
            )
    if not (urls := options.urls or address_in_curl(settings)):
        raise UsageError("give the URL of a start page, with its http:// or https://")
    if options.wrapper and (options.save_wrapper or has_chosen(options)):
        raise UsageError(
            "--save-wrapper, --list, --like, --keep and --rename go with a crawl that has no wrapper"
        )
    if options.key and not options.changes:
        raise UsageError("--key goes with --changes")
    if options.json and not (options.output or options.overwrite_output):
        raise UsageError("--json takes standard output, so give the records a feed with -o or -O")
    starts = starts_of(urls, options, settings)
    column_choices(options)
    with TemporaryDirectory() as folder:
        # A job keeps the wrappers that it finds, so that its columns stay the same when it is resumed.
        plan = Plan(starts, options, settings.get("JOBDIR") or folder)
        # Any slip is found before a site is asked for a page.
        tentative = _crawl_settings(options, settings, plan)
        with claim_outputs(tentative.getdict("FEEDS"), tentative.get("JOBDIR"), WrapperSpider.name):
            drafts = Drafts(tentative)
            plan.find_missing(settings, drafts.is_resumed)
            status = _crawl(plan, options, _crawl_settings(options, settings, plan), drafts)
            plan.remember(is_working=not status)
    for line in plan.advice(is_working=not status):
        report(line)
    return status


def _crawl(plan: Plan, options: argparse.Namespace, settings: Settings, drafts: Drafts) -> int:
    fields = {name for wrapper in plan.used.values() for name in wrapper.fields}
    if options.rows and not options.follow and not {options.rows, options.rows.partition(".")[0]} & fields:
        raise UsageError(
            f'--rows: the wrapper has no field "{options.rows}". {did_you_mean(options.rows, fields)}'
        )
    query_field, site_field = _unused("query", "search", fields), _unused(SITE_FIELD, "source", fields)
    kept = parts(options.keep)
    shows_query = not kept or options.score or query_field in kept
    is_mixed = len(by_site(plan.starts)) > 1 and options.wrapper not in plan.used
    shows_site = site_field in kept if kept else is_mixed
    planned = {}
    for start, files in zip(plan.starts, plan.files, strict=True):
        constants = {site_field: start.site} if shows_site else {}
        if shows_query and start.query is not None:
            constants[query_field] = start.query
        if wrappers := {name_of(file): plan.used[file] for file in files}:
            planned[start.key] = Planned(start, wrappers, constants, shows_url=not kept or "url" in kept)
    if options.score:
        settings.set("TREEWRAPPER_TOPIC_QUERY_FIELD", query_field, priority="cmdline")
    if sum(bool(start.form and not start.form.session) for start in plan.starts) > 1:
        # They share a session, which may hold the words.
        settings.set("CONCURRENT_REQUESTS", 1, priority="cmdline")
    del settings["FEEDS"]  # Or the new ones would be added to these.
    settings.set("FEEDS", drafts.feeds, priority="cmdline")
    if not settings.get("LOG_FILE") and settings["LOG_LEVEL"] == "WARNING":
        leave_failed_downloads_to_the_verdict()
    crawler = run_spider(WrapperSpider, settings, show_progress, plan=planned)
    left_out = list(by_site(one for one in plan.starts if one.key not in planned))
    options.facts |= crawl_facts(crawler, left_out)
    status = _conclude(crawler, drafts, left_out)
    if (extractor := crawler.get_spider_middleware(ExtractMiddleware)) and extractor.tracker:
        is_read = crawler.stats.get_value("finish_reason") != READER_GONE
        extractor.tracker.finish(is_delivered=is_read and (not status or drafts.are_in_place))
    return status


def _unused(name: str, prefix: str, fields: Collection[str]) -> str:
    while name in fields:
        name = f"{prefix}_{name}"
    return name


def _crawl_settings(options: argparse.Namespace, project: Settings, plan: Plan) -> Settings:
    settings = project.copy()
    for name in _FROM_COMMAND_LINE_ONLY:
        if name in settings and not given_on_command_line(settings, name):
            del settings[name]
    follow = plan.links_to_follow()
    chosen: dict[str, Any] = {
        "TREEWRAPPER_WRAPPERS": list(dict.fromkeys([*plan.start_files, *follow.values()]))
    }
    if follow:
        chosen["TREEWRAPPER_FOLLOW"] = {key: name_of(path) for key, path in follow.items()}
    wants_vectors = keywords_field(settings) in parts(options.keep)
    if options.keep and not wants_vectors and not given_on_command_line(settings, "TREEWRAPPER_KEYWORDS"):
        chosen["TREEWRAPPER_KEYWORDS"] = 0
    if options.changes:
        if _is_a_feed(options.changes, named_feeds(options, settings)):
            raise UsageError("the file of --changes is the crawl's memory, so give the feed another name")
        chosen |= {"TREEWRAPPER_CHANGES": options.changes, "TREEWRAPPER_CHANGES_KEY": options.key}
    if options.max_pages is not None:
        chosen["TREEWRAPPER_MAX_PAGES"] = options.max_pages
    if options.output or options.overwrite_output or not given_on_command_line(settings, "FEEDS"):
        chosen["FEEDS"] = named_feeds(options, settings)
        for wrapper in chosen["TREEWRAPPER_WRAPPERS"]:
            if _is_a_feed(wrapper, chosen["FEEDS"]):
                raise TreeWrapperError(f"{wrapper} is a wrapper of this crawl. Give the feed another name.")
    if options.rows:
        feeds = chosen.get("FEEDS") or settings.getdict("FEEDS")
        if all(feed.get("format") in EXPORTERS.keys() - {"csv"} for feed in feeds.values()):
            raise UsageError("--rows shapes a CSV feed, so give one, as in -O records.csv")
        chosen["TREEWRAPPER_CSV_ROWS"] = options.rows
    settings["FEED_STORAGES"].setdefault("stdout", StandardOutput)
    if Addon not in map(load_object, settings.getdict("ADDONS")):
        settings["ADDONS"][Addon] = 500
    if not given_on_command_line(settings, "LOG_LEVEL"):
        chosen["LOG_LEVEL"] = "WARNING"
    settings.setdict(chosen, priority="cmdline")
    # Only where the project has made no choice.
    defaults = {
        "ROBOTSTXT_OBEY": True,
        "FEED_EXPORT_ENCODING": "utf-8",
        "LOG_FORMAT": "%(levelname)s: %(message)s",
    }
    settings.setdict(defaults, priority=SETTINGS_PRIORITIES["command"])
    return settings


def _is_a_feed(path: str, feeds: Collection[str]) -> bool:
    return any(local_file(uri, WrapperSpider.name) == Path(path).resolve() for uri in feeds)


def _conclude(crawler: Crawler, drafts: Drafts, left_out: Sequence[str]) -> int:
    """Report on the crawl, and return the exit status. `left_out` are the sites that have no wrapper."""
    if crawler.stats.get_value("finish_reason") == READER_GONE:
        drafts.leave_beside(has_records=True)
        return 0
    report_outcome(crawler, left_out)
    if (verdict := Auditor.of(crawler).verdict) and verdict.is_whole and not left_out:
        drafts.put_in_place()
        return 0
    drafts.leave_beside(has_records=records_of(crawler) > 0)
    if was_interrupted(crawler):
        raise KeyboardInterrupt
    return 1
