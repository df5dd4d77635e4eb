"""Print pages, or the items of a feed, as JSON Lines with the best match for a topic first.

Without --topic, each item of a feed is matched with its own query, and each query's items stay together.
A page that cannot be read does not stop the others, and makes the exit status 1.
"""

from __future__ import annotations

import argparse
from collections import defaultdict
from typing import Any

from scrapy.exceptions import UsageError
from scrapy.settings import Settings

from ..crawling.exporters.values import plain
from ..crawling.settings.relevance import topic_fields
from ..errors import TreeWrapperError
from ..labels.feed import MAX_FEED_BYTES
from ..labels.json_objects import json_objects, looks_like_json
from ..labels.text import read_text
from ..relevance.items import item_vector
from ..relevance.options import text_list
from ..relevance.topics import Topic, topic_of_query
from ..relevance.vectors import Vectorizer
from .arguments.curl import address_in_curl
from .arguments.pages import Downloader
from .arguments.relevance import add_relevance_arguments, chosen_options
from .reports.terminal import print_json, progress, report

EXAMPLE = """
scrapy treewrapper rank pages/ --topic "roast chicken"
scrapy treewrapper rank --feed results.jsonl --top 3
"""

_Line = dict[str, Any]


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("pages", metavar="PAGE", nargs="*", help="an HTML file, a folder of them, or a URL")
    add("--feed", metavar="FILE", help="rank the items of a JSON or JSON Lines feed, in place of pages")
    add("--topic", metavar="TERMS", help="words or phrases, with commas between")
    add("--top", type=int, metavar="N", help="print only the best N, of each query if there are several")
    add_relevance_arguments(parser)


def run(options: argparse.Namespace, settings: Settings) -> int:
    if options.curl and not options.pages and not options.feed:
        options.pages = address_in_curl(settings)
    if bool(options.pages) == bool(options.feed):
        raise UsageError("give either pages or --feed")
    if options.top is not None and options.top < 1:
        raise UsageError("--top must be 1 or more")
    vectorizer = Vectorizer(chosen_options(options, settings), top=None)
    topic = None
    if options.topic is not None:
        topic = Topic(text_list(options.topic, "--topic"), vectorizer.options)
        for term in topic.doubtful_terms:
            report(f'warning: "{term}" is a stop word, which vectors leave out. Add other words.')
    fields = topic_fields(settings)
    field, failures = fields.match or "topic_match", 0
    if options.feed:
        query_field = fields.query or "query"
        unread = fields._replace(query=query_field).unread
        groups = _by_query(_items(options.feed), None if topic else query_field, options.feed)
        for query, items in groups.items():
            wanted = topic or topic_of_query(query, vectorizer.options)
            for item in progress(items, "Ranking item"):
                values = (value for name, value in item.items() if name not in unread)
                item[field] = wanted.match(item_vector(values, vectorizer)) if wanted else None
    elif topic is None:
        raise UsageError("pages need a --topic")
    else:
        reader, groups = Downloader(settings).reader(options.pages), {"": []}
        for name, page in reader:
            with reader.working_on(name):
                groups[""].append({"page": name, field: topic.match(dict(vectorizer.of_page(page)))})
        failures = reader.failures
    for lines in groups.values():
        for line in sorted(lines, key=lambda line: -(line[field] or 0))[: options.top]:
            print_json(line)
    return int(failures > 0)


def _items(path: str) -> list[_Line]:
    text = read_text(path, "feed", MAX_FEED_BYTES)
    if text.strip() and not looks_like_json(text):
        raise TreeWrapperError(f"{path} is not JSON or JSON Lines. Crawl with -O items.jsonl to rank later.")
    try:
        return [plain(item) for item in json_objects(text, path)]  # Scrapy's own exporter writes NaN.
    except RecursionError:
        raise TreeWrapperError(f"{path} is nested too deeply to be a feed.") from None


def _by_query(items: list[_Line], field: str | None, path: str) -> dict[str, list[_Line]]:
    groups = defaultdict(list)
    for item in items:
        query = item.get(field) if field else None
        groups[query if isinstance(query, str) else ""].append(item)
    if field and list(groups) == [""]:
        raise TreeWrapperError(
            f'No item of {path} has a "{field}". Give --topic, or name the field that holds the query '
            "with -s TREEWRAPPER_TOPIC_QUERY_FIELD=NAME."
        )
    return groups
