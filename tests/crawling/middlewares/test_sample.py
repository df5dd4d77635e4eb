import gzip

from scrapy_treewrapper.crawling.fetching.pagefiles import page_files, read_page
from tests.support.bookshop import detail_page, list_page
from tests.support.crawl import Plain, crawl
from tests.support.server import Reply


class Idle(Plain):
    def parse(self, response):
        pass


def sampled(folder):
    return {page.url: page for page in map(read_page, page_files(folder))}


def test_the_sample_is_bounded_and_has_room_for_rare_pages(site, tmp_path):
    site.pages = {f"/book/{number}": detail_page(number) for number in range(60)}
    site.pages |= {
        "/list?page=1": list_page(1),
        "/list?page=2": list_page(2),
        "/book/gone": "<p>Sold out</p>",
    }

    result = crawl(Idle, map(site.url, site.pages), sample_dir=tmp_path, sample_size=6)

    assert sampled(tmp_path).keys() >= set(map(site.url, ["/list?page=1", "/list?page=2", "/book/gone"]))
    assert len(sampled(tmp_path)) == result.stats["treewrapper/sampled_pages"] == 6
    assert len(list(tmp_path.iterdir())) == 12


def test_only_final_pages_are_saved_with_their_url_and_encoding(site, tmp_path):
    body = gzip.compress("<p>Чай</p>".encode("koi8-r"))
    site.pages = {
        "/old": Reply(status=301, headers={"Location": "/new"}),
        "/new": Reply(body, content_type="text/html; charset=koi8-r", headers={"Content-Encoding": "gzip"}),
        "/data": Reply("{}", content_type="application/json"),
        "/notes": Reply("Closed on Sundays", content_type="text/plain"),
        "/robots.txt": "<p>This site answers every address with a page.</p>",
    }
    crawl(
        Idle, map(site.url, ["/old", "/data", "/notes", "/missing"]), sample_dir=tmp_path, ROBOTSTXT_OBEY=True
    )
    assert {url: page.source for url, page in sampled(tmp_path).items()} == {
        site.url("/new"): "<p>Чай</p>",
        site.url("/data"): "{}",
    }


def test_pages_of_an_earlier_crawl_are_kept_and_count(site, tmp_path):
    site.pages = {f"/book/{number}": detail_page(number) for number in range(9)}
    crawl(Idle, [site.url("/book/0")], sample_dir=tmp_path)
    site.pages["/book/0"] = "<p>Changed</p>"
    crawl(Idle, map(site.url, site.pages), sample_dir=tmp_path, sample_size=3)
    assert len(sampled(tmp_path)) == 3
    assert sampled(tmp_path)[site.url("/book/0")].source == detail_page(0)


def test_a_folder_that_cannot_be_written_does_not_stop_the_crawl(site, tmp_path):
    (tmp_path / "file").touch()
    site.pages = {"/a": "<p>a</p>", "/b": "<p>b</p>"}
    result = crawl(Idle, map(site.url, site.pages), sample_dir=tmp_path / "file")
    assert result.stats["response_received_count"] == 2
    assert len(result.errors) == 1
