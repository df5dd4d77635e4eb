"""Crawl with no spider code: apply a wrapper to each start page, and follow its next-page link.

With no wrapper, it finds the records by itself, as `suggest` does.
It exits with 0 if the crawl is whole, and otherwise with 1, saying what is missing.
With no -o or -O, the records go to standard output as JSON Lines. robots.txt is obeyed.
Inside a project, its settings, middlewares and pipelines apply.
"""

from __future__ import annotations

import argparse
from contextlib import ExitStack
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, TypeAlias
from urllib.parse import quote, quote_plus

from scrapy.crawler import Crawler
from scrapy.exceptions import UsageError
from scrapy.settings import SETTINGS_PRIORITIES, Settings
from scrapy.utils.misc import load_object

from ..addon import Addon
from ..crawling.auditor import Auditor
from ..crawling.catalogue import CHOICE, name_of
from ..crawling.claims import claim_outputs, local_file
from ..crawling.links import CONSTANTS
from ..download import checked_request
from ..errors import TreeWrapperError
from ..exporters.provenance import JSON_FORMATS
from ..locations import read_stored
from ..pagefiles import is_url
from ..running import given_on_command_line, run_spider, was_interrupted
from ..settings import keywords_field, suggestion
from ..tracebacks import leave_failed_downloads_to_the_verdict
from ..wrappers import Wrapper, load, loads
from ..wrappers.base import WRAPPER_FILE
from ._columns import add_column_arguments, has_chosen, parts, renamings
from ._crawl_feeds import Drafts, named_feeds
from ._crawl_spider import READER_GONE, StandardOutput, WrapperSpider, show_progress
from ._outputs import check_output, save
from ._terminal import counted, report

EXAMPLE = """
scrapy treewrapper crawl "https://shop.example/search?q=tea" -O tea.csv
scrapy treewrapper crawl results.json "https://shop.example/search?q=tea" -O tea.csv
scrapy treewrapper crawl results.json "https://shop.example/search?q={query}" \\
    --query "green tea" --query coffee --follow link=product.json -O products.jsonl
"""
#: The address of each start page, with the query that was put into it.
Starts: TypeAlias = dict[str, str | None]

PLACEHOLDER = "{query}"
# These describe the project's own wrappers and spiders, not the ones that are named here.
_FROM_COMMAND_LINE_ONLY = (
    "TREEWRAPPER_OUTPUT",
    "TREEWRAPPER_ITEM_CLASS",
    "TREEWRAPPER_ITEM_LOADER",
    "TREEWRAPPER_MERGE_INTO",
    "TREEWRAPPER_FOLLOW",
)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.usage = "%(prog)s [WRAPPER] URL... [options]"
    add = parser.add_argument
    add(
        "wrapper",
        metavar="WRAPPER",
        nargs="?",
        help="the wrapper file for the start pages and their next pages",
    )
    add("urls", metavar="URL", nargs="*", help=f"a start page, or a template that holds {PLACEHOLDER}")
    add("-o", "--output", metavar="FILE", action="append", help="append records to FILE, or to FILE:FORMAT")
    add(
        "-O",
        "--overwrite-output",
        metavar="FILE",
        action="append",
        help="as -o, but a whole crawl replaces FILE",
    )
    add(
        "--query", action="append", default=[], help=f"text to put in place of {PLACEHOLDER}; may be repeated"
    )
    add("--queries", metavar="FILE", help="a UTF-8 text file with one query on each line")
    add("--score", action="store_true", help="give each record a topic_score and topic_match for its query")
    add(
        "--follow",
        metavar="FIELD=WRAPPER",
        action="append",
        default=[],
        help="follow the link in FIELD, and add what WRAPPER finds there; may be repeated",
    )
    add("--max-pages", metavar="N", type=int, help="pages from each start URL (default 1000; 0 is no limit)")
    add("--rows", metavar="FIELD", help="in CSV, give each inner record of FIELD a row of its own")
    group = parser.add_argument_group("with no wrapper")
    group.add_argument("--save-wrapper", metavar="FILE", help="keep the wrapper that is found in this file")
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
        return _crawl_with_no_wrapper(options, settings)
    if not options.urls:
        raise UsageError("give the URL of a start page, with its http:// or https://")
    if options.save_wrapper or has_chosen(options):
        raise UsageError("--save-wrapper, --list, --keep and --rename go with a crawl that has no wrapper")
    wrapper = loads(*read_stored(options.wrapper, WRAPPER_FILE))
    starts, settings = _starts(options), _crawl_settings(options, settings)
    with _claimed(settings):
        return _crawl(wrapper, starts, options, settings, Drafts(settings))


def _claimed(settings: Settings) -> ExitStack:
    return claim_outputs(settings.getdict("FEEDS"), settings.get("JOBDIR"), WrapperSpider.name)


def _crawl_with_no_wrapper(options: argparse.Namespace, project: Settings) -> int:
    from ._crawl_suggestion import keeping_advice, suggested_wrapper  # Other crawls need no learner.

    starts = _starts(options)
    renamings(options.rename)
    with TemporaryDirectory() as folder:
        # A job keeps its wrapper, so that its columns stay the same when it is resumed.
        options.wrapper = options.save_wrapper or str(Path(project.get("JOBDIR") or folder, "suggested.json"))
        check_output(options.wrapper, [follow.partition("=")[2] for follow in options.follow])
        settings = _crawl_settings(options, project)  # Any slip is found before the site is asked for a page.
        with _claimed(settings):
            drafts = Drafts(settings)
            if drafts.is_resumed and Path(options.wrapper).exists():
                wrapper = load(options.wrapper)
            else:
                wrapper = suggested_wrapper(list(starts), options, project)
                save(wrapper.save, options.wrapper)
            status = _crawl(wrapper, starts, options, settings, drafts)
    report(keeping_advice(next(iter(starts)), options))
    return status


def _crawl(
    wrapper: Wrapper, starts: Starts, options: argparse.Namespace, settings: Settings, drafts: Drafts
) -> int:
    if (
        options.rows
        and not options.follow
        and not {options.rows, options.rows.partition(".")[0]} & {*wrapper.fields}
    ):
        raise UsageError(
            f'--rows: the wrapper has no field "{options.rows}". {suggestion(options.rows, wrapper.fields)}'
        )
    requests = []
    shows_query = not options.keep or options.score or _query_field(wrapper) in parts(options.keep)
    for url, query in starts.items():
        constants = {_query_field(wrapper): query} if query is not None and shows_query else {}
        requests.append(checked_request(url))
        requests[-1].meta.update({CHOICE: name_of(options.wrapper), CONSTANTS: constants})
    if options.score:
        settings.set("TREEWRAPPER_TOPIC_QUERY_FIELD", _query_field(wrapper), priority="cmdline")
    del settings["FEEDS"]  # Or the new ones would be added to these.
    settings.set("FEEDS", drafts.feeds, priority="cmdline")
    if not settings.get("LOG_FILE") and settings["LOG_LEVEL"] == "WARNING":
        leave_failed_downloads_to_the_verdict()
    return _conclude(run_spider(WrapperSpider, settings, show_progress, starts=requests), drafts)


def _starts(options: argparse.Namespace) -> Starts:
    queries = options.query + (_read_queries(options.queries) if options.queries else [])
    is_template = [PLACEHOLDER in url for url in options.urls]
    if queries and not all(is_template):
        raise UsageError(f"with queries, each URL must hold {PLACEHOLDER}, as in /search?q={PLACEHOLDER}")
    if not queries and any(is_template):
        raise UsageError(f"a URL holds {PLACEHOLDER}, so give --query or --queries")
    if options.score and not queries:
        raise UsageError("--score matches records with their queries, so give --query or --queries")
    return {
        checked_request(template if query is None else _filled(template, query)).url: query
        for template in options.urls
        for query in queries or [None]
    }


def _query_field(wrapper: Wrapper) -> str:
    name = "query"
    while name in wrapper.fields:
        name = f"search_{name}"
    return name


def _filled(template: str, query: str) -> str:
    path, mark, parameters = template.partition("?")
    return (
        path.replace(PLACEHOLDER, quote(query, safe=""))
        + mark
        + parameters.replace(PLACEHOLDER, quote_plus(query))
    )


def _read_queries(path: str) -> list[str]:
    try:
        text = Path(path).read_text(encoding="utf-8-sig")
    except OSError as error:
        raise TreeWrapperError(f"Cannot read the queries in {path}: {error.strerror}.") from None
    except UnicodeError:
        text = "\x00"
    if "\x00" in text:
        raise TreeWrapperError(f"{path} is not UTF-8 text. Save it as UTF-8, with one query on each line.")
    if queries := [" ".join(line.split()) for line in text.splitlines() if line.strip()]:
        return queries
    raise TreeWrapperError(f"{path} holds no queries. Put one on each line.")


def _crawl_settings(options: argparse.Namespace, project: Settings) -> Settings:
    settings = project.copy()
    for name in _FROM_COMMAND_LINE_ONLY:
        if name in settings and not given_on_command_line(settings, name):
            del settings[name]
    follow = _links_to_follow(options)
    chosen: dict[str, Any] = {"TREEWRAPPER_WRAPPERS": [options.wrapper, *follow.values()]}
    if follow:
        chosen["TREEWRAPPER_FOLLOW"] = {key: name_of(path) for key, path in follow.items()}
    wants_vectors = keywords_field(settings) in parts(options.keep)
    if options.keep and not wants_vectors and not given_on_command_line(settings, "TREEWRAPPER_KEYWORDS"):
        chosen["TREEWRAPPER_KEYWORDS"] = 0
    if options.max_pages is not None:
        chosen["TREEWRAPPER_MAX_PAGES"] = options.max_pages
    if options.output or options.overwrite_output or not given_on_command_line(settings, "FEEDS"):
        chosen["FEEDS"] = named_feeds(options, settings)
        for wrapper in chosen["TREEWRAPPER_WRAPPERS"]:
            if any(local_file(uri, WrapperSpider.name) == Path(wrapper).resolve() for uri in chosen["FEEDS"]):
                raise TreeWrapperError(f"{wrapper} is a wrapper of this crawl. Give the feed another name.")
    if options.rows:
        feeds = chosen.get("FEEDS") or settings.getdict("FEEDS")
        if all(feed.get("format") in (*JSON_FORMATS, "xml") for feed in feeds.values()):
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


def _links_to_follow(options: argparse.Namespace) -> dict[str, str]:
    """The wrapper file for each WRAPPER.FIELD. A field may also be one of a wrapper followed earlier."""
    follow: dict[str, str] = {}
    for argument in options.follow:
        field, _, path = argument.partition("=")
        if not field or not path or Path(path).is_dir():
            raise UsageError(f"--follow takes FIELD=WRAPPER, such as link=product.json, not {argument}")
        is_qualified = any(
            field.startswith(f"{name_of(earlier)}.") for earlier in [options.wrapper, *follow.values()]
        )
        follow[field if is_qualified else f"{name_of(options.wrapper)}.{field}"] = path
    return follow


def _conclude(crawler: Crawler, drafts: Drafts) -> int:
    """Report on the crawl, and return the exit status."""
    verdict, stats = Auditor.of(crawler).verdict, crawler.stats
    if stats.get_value("finish_reason") == READER_GONE:
        drafts.leave_beside(has_records=True)
        return 0
    has_feed_failed = stats.get_value("treewrapper/failed_feeds")
    if not has_feed_failed:  # The count would read as if they had been kept.
        report(_summary(crawler))
    is_log_shown = crawler.settings.getbool("LOG_ENABLED") and not crawler.settings.get("LOG_FILE")
    if verdict and not verdict.is_whole and not (has_feed_failed and is_log_shown):  # The log has said why.
        report("\n  ".join([f"error: {verdict.headline()}", *verdict.first_faults()]))
    for remark in verdict.remarks if verdict else ():
        report(remark)
    if verdict and verdict.is_whole:
        drafts.put_in_place()
        return 0
    drafts.leave_beside(has_records=bool(stats.get_value("item_scraped_count")))
    if was_interrupted(crawler):
        raise KeyboardInterrupt
    return 1


def _summary(crawler: Crawler) -> str:
    stats = crawler.stats.get_stats()
    names = set(map(name_of, crawler.settings["TREEWRAPPER_WRAPPERS"]))

    def total(stat: str) -> int:
        return sum(stats.get(f"treewrapper/{name}/{stat}", 0) for name in names)

    summary = (
        f"{counted(stats.get('item_scraped_count', 0), 'record')} from {counted(total('pages'), 'page')}"
    )
    if Auditor.of(crawler).is_resumed:
        summary += " in this run of the job"
    if broken := total("failed_pages"):
        summary += f"; {broken} looked broken"
    if missed := stats.get("treewrapper/unread_pages", 0) + total("failed_links"):
        summary += f"; {missed} more could not be read"
    return f"{summary}."
