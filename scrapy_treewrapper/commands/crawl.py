"""Crawl with no spider code: apply a wrapper to each start page, and follow its next-page link.

With no wrapper, it finds the records by itself, as `suggest` does.
With no -o or -O, the records go to standard output as JSON Lines. robots.txt is obeyed.
Inside a project, its settings, middlewares and pipelines apply.
"""

from __future__ import annotations

import argparse
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, TypeAlias
from urllib.parse import quote, quote_plus

from scrapy.crawler import Crawler
from scrapy.exceptions import UsageError
from scrapy.settings import SETTINGS_PRIORITIES, Settings
from scrapy.utils.conf import feed_process_params_from_cli
from scrapy.utils.misc import load_object

from ..addon import Addon
from ..crawling.catalogue import CHOICE, name_of
from ..crawling.monitor import CLOSE_REASON
from ..crawling.reader import BAD_NEXT_LINK, CUT_SHORT
from ..download import checked_request
from ..errors import TreeWrapperError
from ..locations import read_stored
from ..middlewares.extract import CONSTANTS
from ..pagefiles import is_url
from ..running import given_on_command_line, run_spider, was_interrupted
from ..settings import suggestion
from ..wrappers import Wrapper, loads
from ..wrappers.base import WRAPPER_FILE
from ._columns import add_column_arguments, has_chosen, renamings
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
    add("-O", "--overwrite-output", metavar="FILE", action="append", help="as -o, but replace FILE")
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
    return _crawl(wrapper, _starts(options), options, _crawl_settings(options, settings))


def _crawl_with_no_wrapper(options: argparse.Namespace, project: Settings) -> int:
    from ._crawl_suggestion import keeping_advice, suggested_wrapper  # Other crawls need no learner.

    starts = _starts(options)
    renamings(options.rename)
    with TemporaryDirectory() as folder:
        options.wrapper = options.save_wrapper or str(Path(folder, "suggested.json"))
        check_output(options.wrapper, [follow.partition("=")[2] for follow in options.follow])
        settings = _crawl_settings(options, project)  # Any slip is found before the site is asked for a page.
        wrapper = suggested_wrapper(list(starts), options, project)
        save(wrapper.save, options.wrapper)
        status = _crawl(wrapper, starts, options, settings)
    report(keeping_advice(next(iter(starts)), options))
    return status


def _crawl(wrapper: Wrapper, starts: Starts, options: argparse.Namespace, settings: Settings) -> int:
    if (
        options.rows
        and not options.follow
        and not {options.rows, options.rows.partition(".")[0]} & {*wrapper.fields}
    ):
        raise UsageError(
            f'--rows: the wrapper has no field "{options.rows}". {suggestion(options.rows, wrapper.fields)}'
        )
    requests = []
    for url, query in starts.items():
        constants = {} if query is None else {_query_field(wrapper): query}
        requests.append(checked_request(url))
        requests[-1].meta.update({CHOICE: name_of(options.wrapper), CONSTANTS: constants})
    if options.score:
        settings.set("TREEWRAPPER_TOPIC_QUERY_FIELD", _query_field(wrapper), priority="cmdline")
    crawler = run_spider(WrapperSpider, settings, show_progress, wrapper=wrapper, starts=requests)
    return _conclude(crawler)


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
    if options.max_pages is not None:
        chosen["TREEWRAPPER_MAX_PAGES"] = options.max_pages
    if options.output or options.overwrite_output or not given_on_command_line(settings, "FEEDS"):
        chosen["FEEDS"] = _feeds(options, settings)
        for wrapper in chosen["TREEWRAPPER_WRAPPERS"]:
            if any(Path(uri).resolve() == Path(wrapper).resolve() for uri in chosen["FEEDS"]):
                raise TreeWrapperError(f"{wrapper} is a wrapper of this crawl. Give the feed another name.")
    if options.rows:
        feeds = chosen.get("FEEDS") or settings.getdict("FEEDS")
        if all(feed.get("format") in ("json", "jsonlines", "jsonl", "jl", "xml") for feed in feeds.values()):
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


def _feeds(options: argparse.Namespace, settings: Settings) -> dict[str, Any]:
    """Only the feeds that are asked for here: the project's own must not be overwritten."""
    output = options.output or ([] if options.overwrite_output else ["-:jsonlines"])
    formats = Settings({"FEED_EXPORTERS": settings.getdict("FEED_EXPORTERS")})
    feeds = feed_process_params_from_cli(formats, output, overwrite_output=options.overwrite_output)
    configured = {str(uri): feed for uri, feed in settings.getdict("FEEDS").items()}
    for uri, feed in feeds.items():
        if ":" not in uri and "%" not in uri:
            _check_destination(Path(uri), feed)
        feeds[uri] = {**configured.get(uri, {}), **feed}
    return feeds


def _check_destination(path: Path, feed: dict[str, Any]) -> None:
    """Scrapy opens a feed only at the first item, when the site has been asked for pages already."""
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        if path.is_file() or path.is_dir():
            path.open("ab").close()
        elif not path.exists():
            path.touch()
            path.unlink()
    except OSError as error:
        raise TreeWrapperError(f"Cannot write the feed {path}: {error.strerror}.") from None
    if (
        feed["format"] in ("json", "xml")
        and not feed.get("overwrite")
        and path.is_file()
        and path.stat().st_size
    ):
        raise TreeWrapperError(
            f"Appending to {path} would make it invalid. Use -O to replace it, or a .jsonl file."
        )


def _conclude(crawler: Crawler) -> int:
    """Report on the crawl, and return the exit status."""
    stats = crawler.stats.get_stats()
    names = set(map(name_of, crawler.settings["TREEWRAPPER_WRAPPERS"]))

    def total(stat: str) -> int:
        return sum(stats.get(f"treewrapper/{name}/{stat}", 0) for name in names)

    if stats.get("treewrapper/failed_feeds"):  # A count of records would read as if they had been kept.
        return 1
    if stats.get("finish_reason") == READER_GONE:
        return 0
    records, pages, broken = stats.get("item_scraped_count", 0), total("pages"), total("failed_pages")
    unread = stats.get("treewrapper/unread_pages", 0)
    summary = f"{counted(records, 'record')} from {counted(pages, 'page')}"
    if broken:
        summary += f"; {broken} looked broken"
    if missed := unread + total("failed_links"):
        summary += f"; {missed} more could not be read"
    if unwritten := stats.get("treewrapper/unexported_items", 0):
        summary += f"; {counted(unwritten, 'record')} could not be written"
    report(f"{summary}.")
    if was_interrupted(crawler):
        raise KeyboardInterrupt
    lost_feed = unwritten or any(stat.startswith("feedexport/failed_count") for stat in stats)
    is_incomplete = unread or total(f"problems/{CUT_SHORT}") or total(f"problems/{BAD_NEXT_LINK}")
    gave_up = stats.get("finish_reason") == CLOSE_REASON
    return 1 if is_incomplete or gave_up or (broken and not records) or lost_feed or total("errors") else 0
