import json
import re
from pathlib import Path

from scrapy_treewrapper import signals
from scrapy_treewrapper.crawling.fetching.pagefiles import page_files, read_page
from tests.support.bookshop import list_page, save_wrapper
from tests.support.crawl import Plain, crawl

BLOCKED = "<html><head><title>Access denied</title></head><body><h1>Are you a robot?</h1></body></html>"


def serve(site, pages):
    site.pages = {f"/list/{number}": page for number, page in enumerate(pages, 1)}
    return [site.url(path) for path in site.pages]


def test_broken_pages_are_counted_signalled_and_saved_with_one_warning_for_each_kind(site, tmp_path):
    class Listening(Plain):
        async def start(self):
            self.crawler.signals.connect(self.failed, signals.page_failed)
            async for request in super().start():
                yield request

        def failed(self, response, wrapper, problems):
            self.noted.append((response.url, wrapper, {problem.kind for problem in problems}))

    urls = serve(site, [list_page(1), *[BLOCKED] * 15])
    result = crawl(
        Listening, urls, wrappers=[save_wrapper(tmp_path, "books")], failed_pages_dir=tmp_path / "bad"
    )

    assert sorted(url for url, _, _ in result.noted) == sorted(urls[1:])
    _, wrapper, kinds = result.noted[0]
    assert wrapper == "books"
    assert len(result.warnings) == len(kinds)
    assert all(result.stats[f"treewrapper/books/problems/{kind}"] == 15 for kind in kinds)
    assert (
        result.stats["treewrapper/books/failed_pages"] == result.stats["treewrapper/books/empty_pages"] == 15
    )
    assert result.stats["finish_reason"] == "finished"
    saved = page_files(tmp_path / "bad" / "books")
    assert len(saved) == 10
    assert read_page(saved[0]).url in urls
    assert any(str(path) in result.warnings[0] for path in saved)


def test_a_field_that_vanishes_is_named(site, tmp_path):
    without_prices = re.sub(r"<span class='price'>.*?</span>", "", list_page(1))
    # Three records are too few to tell a lost field from chance, so each book is shown three times.
    urls = serve(site, [re.sub(r"<div class='book'>.*?</div>", r"\g<0>" * 3, without_prices)] * 2)
    result = crawl(urls=urls, wrappers=[save_wrapper(tmp_path, "books")])
    assert result.stats["treewrapper/books/fields/title"] == 18
    assert result.stats["treewrapper/books/fields/price"] == 0
    assert [
        count for name, count in result.stats.items() if "/problems/" in name and name.endswith("/price")
    ] == [2]
    assert "price" in result.warnings[0]


def test_a_field_that_was_written_by_hand_and_finds_nothing_is_named(site, tmp_path):
    path = Path(save_wrapper(tmp_path, "books"))
    content = json.loads(path.read_text())
    content["fields"] |= {"cost": {"rules": [{"path": "b.cost"}]}, "name": content["fields"]["title"]}
    path.write_text(json.dumps(content))
    result = crawl(urls=serve(site, [list_page(1)]), wrappers=[path])
    assert result.warnings == ['The wrapper "books" found the field "cost" in no record. Check its rules.']


def test_too_many_failures_close_the_spider(site, tmp_path):
    urls = serve(site, [BLOCKED] * 200)
    result = crawl(
        urls=urls, wrappers=[save_wrapper(tmp_path, "books")], close_on_failures=5, CONCURRENT_REQUESTS=2
    )
    assert result.stats["finish_reason"] == "treewrapper_failures"
    assert 5 <= len(site.requested) < 30
    assert result.errors == []


def test_failures_that_are_far_apart_do_not(site, tmp_path):
    urls = serve(site, [BLOCKED if number % 120 == 0 else list_page(1) for number in range(121)])

    class InOrder(Plain):
        def parse(self, response):
            following = urls.index(response.url) + 1
            return response.follow_all(urls[following : following + 1])

    result = crawl(
        InOrder, urls[:1], wrappers=[save_wrapper(tmp_path, "books")], close_on_failures=2, keywords=0
    )
    assert result.stats["treewrapper/books/failed_pages"] == 2
    assert result.stats["finish_reason"] == "finished"


def test_the_copy_of_an_earlier_crawl_is_not_written_over(site, tmp_path):
    options = {"wrappers": [save_wrapper(tmp_path, "books")], "failed_pages_dir": tmp_path / "failed"}
    for day in ("Monday", "Tuesday", "Tuesday"):
        site.pages["/list/1"] = f"<p>Closed on {day}</p>"
        crawl(urls=[site.url("/list/1")], **options)
    copies = sorted(file.read_text() for file in (tmp_path / "failed").rglob("*.html"))
    assert copies == ["<p>Closed on Monday</p>", "<p>Closed on Tuesday</p>"]
