"""Runs a real crawl in a child process, since a Twisted reactor starts only once."""

import logging
import multiprocessing
import re
from dataclasses import dataclass, field
from pathlib import Path

import scrapy
from itemadapter import ItemAdapter
from scrapy.crawler import AsyncCrawlerProcess

DOCS = Path(__file__).parents[2] / "docs"
QUIET = {"TELNETCONSOLE_ENABLED": False, "REMOTE_CONTROL_ENABLED": False, "LOG_ENABLED": False}


@dataclass
class Result:
    items: list = field(default_factory=list)
    item_classes: list = field(default_factory=list)
    warnings: list = field(default_factory=list)
    errors: list = field(default_factory=list)
    #: The closing line, which is in neither of those.
    verdict: str = ""
    stats: dict = field(default_factory=dict)
    #: What the spider put in its attribute `noted`.
    noted: list = field(default_factory=list)
    start_error: BaseException | None = None

    def column(self, name):
        return [item.get(name) for item in self.items]


class Plain(scrapy.Spider):
    name = "plain"


def code_in(page, containing):
    """The first Python example of a page of the docs that holds this text."""
    blocks = re.findall(r"```python\n(.*?)```", (DOCS / f"{page}.md").read_text("utf-8"), re.DOTALL)
    return next(block for block in blocks if containing in block)


def settings_in(page, containing):
    settings = {}
    exec(code_in(page, containing), {}, settings)
    return settings


def start_child(function):
    """Run `function` in a forked process, so that it may be a closure. Returns a function that awaits it."""
    context = multiprocessing.get_context("fork")
    receiver, sender = context.Pipe(duplex=False)
    child = context.Process(target=lambda: sender.send(function()), daemon=True)
    child.start()
    sender.close()

    def outcome():
        try:
            assert receiver.poll(120), "the child process did not finish"
            return receiver.recv()
        finally:
            child.kill()
            child.join()

    return outcome


def start_crawl(spider=Plain, urls=(), **settings):
    """Start a crawl with the add-on. Lower-case settings stand for the TREEWRAPPER_ ones."""
    named = {name if name.isupper() else f"TREEWRAPPER_{name.upper()}": v for name, v in settings.items()}
    defaults = {"ADDONS": {"scrapy_treewrapper.Addon": 500}, "RETRY_ENABLED": False, **QUIET}
    return start_child(lambda: crawl_here(spider, list(urls), defaults | named))


def crawl(spider=Plain, urls=(), **settings):
    return start_crawl(spider, urls, **settings)()


def crawl_here(spider, urls, settings):
    result = Result()

    class Collector(logging.Handler):
        def emit(self, record):
            if record.getMessage().startswith("The crawl is "):
                result.verdict = self.format(record)
                return
            messages = result.errors if record.levelno >= logging.ERROR else result.warnings
            if record.levelno >= logging.WARNING:
                messages.append(self.format(record))

    def collect(item):
        result.items.append(ItemAdapter(item).asdict())
        result.item_classes.append(type(item).__name__)

    process = AsyncCrawlerProcess(settings)
    logging.root.handlers = [Collector(logging.INFO)]
    crawler = process.create_crawler(spider)
    crawler.signals.connect(collect, scrapy.signals.item_scraped)
    task = process.crawl(crawler, start_urls=urls, noted=result.noted)
    process.start()
    result.start_error = task.exception()
    if result.start_error is None:
        result.stats = dict(crawler.stats.get_stats())
    return result
