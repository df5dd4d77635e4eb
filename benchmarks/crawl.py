"""A whole crawl over loopback, with the add-on and with hand-written parsel selectors.

    ./dev bench crawl speed [FOLDER]
    ./dev bench crawl memory

`speed` compares the CPU time of the crawling process, from the spider's opening to its closing.
`memory` reads that process's peak after a tenth of the pages, and after all of them.
Pages are generated, unless FOLDER holds a folder for each site with a labels.jsonl. No selectors
exist for those, so the spider to compare with only parses each page and yields records that it already has.
"""

import multiprocessing
import tempfile
import threading
import time
from concurrent.futures import ProcessPoolExecutor
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from operator import truediv
from pathlib import Path
from random import Random
from statistics import median

import scrapy
from scrapy.crawler import AsyncCrawlerProcess
from scrapy.exceptions import DropItem

import scrapy_treewrapper as tw

from .measuring import command_line, print_header, print_row, process_peak_megabytes, run
from .sites import saved_sites

LISTS = 10
RECORDS_ON_A_PAGE = {"speed": 20, "memory": 4}
SYLLABLES = ["ba", "ko", "ri", "mel", "tan", "vu", "so", "lin", "dar", "pe"]


def words(random, count):
    return " ".join("".join(random.choices(SYLLABLES, k=3)) for _ in range(count))


def records_of(number, count):
    random = Random(number)
    return [
        {
            "title": words(random, 4).capitalize(),
            "link": f"/product/{number}-{place}",
            "summary": words(random, 18),
            "price": f"${random.randrange(100, 9999) / 100:.2f}",
            "tags": words(random, place % 4).split(),
        }
        for place in range(count)
    ]


MENU = "".join(f'<li class="entry"><a href="/c/{n}">{words(Random(n), 2)}</a></li>' for n in range(60))


def generated_page(number, pages, count):
    """Page `number` of LISTS interleaved result lists, between a menu and a footer."""
    results = "".join(
        f'<li class="result"><h2><a href="{record["link"]}">{record["title"]}</a></h2>'
        f'<p class="summary">{record["summary"]}</p><div class="offer"><span class="price">{record["price"]}'
        f"</span></div><ul>{''.join(f'<li class=tag>{tag}</li>' for tag in record['tags'])}</ul></li>"
        for record in records_of(number, count)
    )
    following = f'<a class="next" href="/page/{number + LISTS}">Next</a>' if number + LISTS < pages else ""
    return (
        f'<html lang="en"><head><title>Results</title></head><body><nav><ul>{MENU}</ul></nav><main>'
        f'<ol class="results">{results}</ol>{following}</main><footer><ul>{MENU}</ul></footer></body></html>'
    )


class Measured(scrapy.Spider):
    name = "measured"

    async def start(self):
        self.began, self.peaks, self.received = time.process_time(), [], 0
        self.crawler.signals.connect(self.note_memory, scrapy.signals.response_received)
        for number in range(self.starts):
            yield scrapy.Request(f"{self.site}/page/{number}")

    def note_memory(self):
        self.received += 1
        if self.received in (self.pages // 10, self.pages):
            self.peaks.append(process_peak_megabytes())

    def parse(self, response):
        pass

    def closed(self, reason):
        self.seconds = time.process_time() - self.began


class HandWritten(Measured):
    def parse(self, response):
        for result in response.css("li.result"):
            yield {
                "title": result.css("h2 a::text").get(),
                "link": response.urljoin(result.css("h2 a::attr(href)").get()),
                "summary": result.css("p.summary::text").get(),
                "price": result.css("span.price::text").get(),
                "tags": result.css("li.tag::text").getall(),
            }
        yield from response.follow_all(css="a.next")


class ParseOnly(Measured):
    def parse(self, response):
        assert response.selector.root is not None
        yield from map(dict, self.known[int(response.url.rpartition("/")[2]) % len(self.known)])


class NoExtraction(ParseOnly):
    """What any spider pays: it parses the page, gives as many records and asks for the next page."""

    def parse(self, response):
        yield from super().parse(response)
        if (following := int(response.url.rpartition("/")[2]) + LISTS) < self.pages:
            yield response.follow(f"/page/{following}")


class DropAll:
    def process_item(self, item):
        raise DropItem("unwanted", log_level="DEBUG")


def _crawl(spider, settings, arguments):
    quiet = {"LOG_LEVEL": "ERROR", "TELNETCONSOLE_ENABLED": False, "REMOTE_CONTROL_ENABLED": False}
    process = AsyncCrawlerProcess(quiet | settings)
    crawler = process.create_crawler(spider)
    process.crawl(crawler, **arguments)
    process.start()
    assert crawler.spider.received == arguments["pages"], "the crawl did not reach every page"
    items = sum(crawler.stats.get_value(f"item_{fate}_count", 0) for fate in ("scraped", "dropped"))
    return crawler.spider.seconds, crawler.spider.peaks, items


def crawl(spider, settings, **arguments):
    """Seconds of CPU time, the two peaks in MB and the number of items, from a fresh process."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(_crawl, spider, settings, arguments).result()


def serve(page_at):
    class Handler(BaseHTTPRequestHandler):
        protocol_version = "HTTP/1.1"
        disable_nagle_algorithm = True

        def do_GET(self):
            body = page_at(int(self.path.rpartition("/")[2])).encode(errors="replace")
            self.send_response(200)
            self.send_header("Content-Type", "text/html; charset=utf-8")
            self.send_header("Content-Length", str(len(body)))
            self.end_headers()
            self.wfile.write(body)

        def log_message(self, *_):
            pass

    ThreadingHTTPServer.request_queue_size = 64
    server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    return f"http://127.0.0.1:{server.server_port}"


def with_addon(wrapper, scratch, **more):
    wrapper.save(scratch / "wrapper.json")
    settings = {"ADDONS": {"scrapy_treewrapper.Addon": 500}, "TREEWRAPPER_MAX_PAGES": 0}
    return settings | {"TREEWRAPPER_WRAPPERS": [scratch / "wrapper.json"]} | more


def generated_site(pages, count):
    examples = [
        tw.Example(
            generated_page(n, 99, count), records_of(n, count), url=f"http://shop/page/{n}", next_page="Next"
        )
        for n in (0, 1)
    ]
    arguments = {
        "site": serve(lambda number: generated_page(number, pages, count)),
        "starts": LISTS,
        "pages": pages,
    }
    return tw.learn(examples, url_patterns=["*"]), arguments


def compare(name, baseline, addon, arguments, scratch, runs):
    feed = scratch / "feed.jsonl"
    spiders = {
        baseline.__name__: (baseline, {}),
        "add-on, vectors off": (Measured, addon | {"TREEWRAPPER_KEYWORDS": 0}),
        "add-on, vectors on": (Measured, addon),
    }
    if baseline is HandWritten:
        spiders["no extraction at all"] = NoExtraction, {}
    times, feeds = {label: [] for label in spiders}, {}
    for _ in range(runs):
        for label, (spider, settings) in spiders.items():
            seconds, _, items = crawl(
                spider, settings | {"FEEDS": {feed: {"format": "jsonl", "overwrite": True}}}, **arguments
            )
            times[label].append(seconds)
            feeds[label] = sorted(feed.read_text(encoding="utf-8").splitlines())
    if baseline is HandWritten:
        assert feeds["HandWritten"] == feeds["add-on, vectors off"], "the spiders gave different records"
    print_header(f"{name}: {arguments['pages']} pages, {items} records", "For each page", "Ratio")
    for label, own in times.items():
        # A machine's speed drifts, so each crawl is set against the baseline of its own round.
        ratio = median(map(truediv, own, times[baseline.__name__]))
        print_row(label, f"{median(own) / arguments['pages'] * 1000:.1f} ms", f"{ratio:.2f}")


def speed(options, scratch):
    pages = options.pages or 500
    if options.folder is None:
        wrapper, arguments = generated_site(pages, RECORDS_ON_A_PAGE["speed"])
        arguments["known"] = [records_of(0, RECORDS_ON_A_PAGE["speed"])]
        compare("generated", HandWritten, with_addon(wrapper, scratch), arguments, scratch, options.runs)
        return
    for site in saved_sites(options.folder):
        wrapper = tw.learn([page.example() for page in site.split()[0]], url_patterns=["*"])
        sources = [page.html for page in site.pages]
        arguments = {
            "site": serve(lambda number, sources=sources: sources[number % len(sources)]),
            "starts": pages,
            "pages": pages,
            "known": [wrapper.extract(page.response()) for page in site.pages],
        }
        # These pages link to the real site, which must not be visited.
        addon = with_addon(wrapper, scratch, TREEWRAPPER_MAX_PAGES=1)
        compare(site.name, ParseOnly, addon, arguments, scratch, options.runs)


def memory(options, scratch):
    pages = options.pages or 20_000
    wrapper, arguments = generated_site(pages, RECORDS_ON_A_PAGE["memory"])
    addon = with_addon(wrapper, scratch)
    feed = {"FEEDS": {scratch / "feed.csv": {"format": "csv", "overwrite": True}}}
    print_header("Spider", f"After {pages // 10:,} pages", f"After {pages:,}", "Ratio")
    for label, spider, settings in (
        ("HandWritten, into CSV", HandWritten, feed),
        ("add-on, into CSV", Measured, addon | feed),
        ("add-on, items dropped", Measured, addon | {"ITEM_PIPELINES": {DropAll: 1}}),
    ):
        _, (early, late), items = crawl(spider, settings, **arguments)
        assert items == pages * RECORDS_ON_A_PAGE["memory"]
        print_row(label, f"{early:.0f} MB", f"{late:.0f} MB", f"{late / early:.2f}")


def main():
    parser = command_line(__doc__)
    parser.add_argument("measure", nargs="?", choices=("speed", "memory"), default="speed")
    parser.add_argument("folder", nargs="?", type=Path, help="labelled sites, for speed")
    parser.add_argument(
        "--pages", type=int, help="pages in each crawl (default: 500 for speed, 20000 for memory)"
    )
    parser.add_argument("--runs", type=int, default=11, help="crawls of each kind, for speed (default: 11)")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        (speed if options.measure == "speed" else memory)(options, Path(scratch))


if __name__ == "__main__":
    run(main)
