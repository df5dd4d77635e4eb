"""Learning from what a real crawl left behind, and mending after a redesign."""

import gzip
import shutil

import pytest
from scrapy.http import HtmlResponse

from scrapy_treewrapper import load, read_labels
from scrapy_treewrapper.crawling.fetching.pagefiles import save_response
from scrapy_treewrapper.documents.inputs import as_page
from tests.support.bookshop import list_page, save_wrapper, stock
from tests.support.cli import scrapy, treewrapper
from tests.support.server import Reply, Site
from tests.support.teashop import detail, listing, new_detail, new_listing, tea, teas, write_lines

OLD_SPIDER = """
import scrapy

class Old(scrapy.Spider):
    name = "old"
    custom_settings = {"TELNETCONSOLE_ENABLED": False, "REMOTE_CONTROL_ENABLED": False}

    async def start(self):
        for path in ["/moved", "/list?page=2", "/list?page=3", "/missing", "/logo.png", "/tea/1", "/tea/2"]:
            yield scrapy.Request(self.site + path)

    def parse(self, response):
        for rank, row in enumerate(response.css("li.tea") if "list" in response.url else [], 1):
            yield {
                "title": row.css("h2::text").get(),
                "price": float(row.css(".price::text").get()[1:]),
                "tags": row.css(".tag::text").getall(),
                "rank": rank,
                "scraped_on": "2031-07-19",
                "in_stock": True,
            }
"""


def with_numbers(records):
    return [{**record, "price": float(record["price"][1:])} for record in records]


def learned(folder, *arguments):
    done = treewrapper("learn", *arguments, "-o", "shop.json", cwd=folder)
    assert done.returncode == 0, done.stderr
    return load(folder / "shop.json"), " ".join(done.stderr.split())


@pytest.fixture(scope="module")
def old_crawl(tmp_path_factory):
    folder = tmp_path_factory.mktemp("old")
    (folder / "old.py").write_text(OLD_SPIDER)
    with Site() as site:
        for page in (1, 2, 3):
            body = gzip.compress(listing(teas(page)).encode())
            site.pages[f"/list?page={page}"] = Reply(body, headers={"Content-Encoding": "gzip"})
        site.pages["/moved"] = Reply(status=301, headers={"Location": "/list?page=1"})
        site.pages["/logo.png"] = Reply(b"\x89PNG\0\0", content_type="image/png")
        site.pages |= {f"/tea/{n}": detail(tea(n)) for n in (1, 2)}
        feeds = [word for kind in ("json", "jsonl", "csv", "xml") for word in ("-O", f"items.{kind}")]
        for cache, is_gzipped in (("plain", 0), ("gzipped", 1)):
            settings = [
                "HTTPCACHE_ENABLED=1",
                f"HTTPCACHE_DIR={folder / cache}",
                f"HTTPCACHE_GZIP={is_gzipped}",
            ]
            options = [word for setting in settings for word in ("-s", setting)]
            done = scrapy("runspider", "old.py", "-a", f"site={site.url('')}", *options, *feeds, cwd=folder)
            assert done.returncode == 0, done.stderr
    return folder


@pytest.mark.parametrize(
    ("feed", "cache"), [("json", "plain"), ("jsonl", "gzipped"), ("csv", "plain"), ("xml", "gzipped")]
)
def test_a_feed_without_urls_and_the_http_cache(old_crawl, feed, cache):
    wrapper, report = learned(old_crawl, "--feed", f"items.{feed}", "--pages", cache)
    [first, *_] = records = wrapper.extract(listing(teas(4)))
    assert list(first) == ["title", "price", "tags"]
    assert with_numbers([{**r, "price": f"${r['price']}"} for r in records]) == with_numbers(teas(4))
    assert "Matched 15 of 15 items to 3 pages, by their values." in report
    assert 'the field "scraped_on" is left out' in report


def test_pickles_are_not_opened_and_damaged_entries_are_passed_over(old_crawl, tmp_path):
    shutil.copytree(old_crawl / "plain", tmp_path / "cache")
    for entry in (tmp_path / "cache").glob("*/*/*"):
        for name in ("pickled_meta", "response_data"):
            (entry / name).write_bytes(b"cos\nmkdir\n(Vunpickled\ntR.")
        if "page=2" in (entry / "meta").read_text():
            (entry / "response_body").write_bytes(b"not gzip")
        if "/tea/" in (entry / "meta").read_text():
            (entry / "meta").write_text("{'url'")
    _, report = learned(tmp_path, "--feed", old_crawl / "items.jsonl", "--pages", "cache")
    assert "Matched 10 of 15 items to 2 pages" in report
    assert not (tmp_path / "unpickled").exists()


def save(folder, url, html):
    save_response(HtmlResponse(url, body=html, encoding="utf-8"), folder / "saved")


def test_a_url_field_and_a_sample_of_saved_pages(tmp_path):
    items = [{**tea(n), "url": f"https://shop.example/tea/{n}"} for n in range(30)]
    write_lines(tmp_path / "items.jl", [*items, *items, {"author": "A. N. Other", "born": "1950"}])
    for n in (3, 7, 11, 20):
        save(tmp_path, f"https://shop.example/tea/{n}", detail(tea(n)))
    options = ["--pages", "saved", "--max-pages", "3", "--save-labels", "kept.jsonl"]
    wrapper, report = learned(tmp_path, "--feed", "items.jl", *options)
    assert wrapper.extract(detail(tea(41))) == [tea(41)]
    assert 'by their "url" field' in report
    assert "Skipped 1 item" in report
    assert len(read_labels(tmp_path / "kept.jsonl")) == 3


def test_an_item_scraped_again_from_an_unsaved_page_is_not_a_second_record(tmp_path):
    again = [tea(0, price="$77.77"), tea(1, price=tea(2)["price"])]
    others = [tea(n) for n in range(10, 50)]
    write_lines(tmp_path / "items.jl", [*again, *others, *teas(1), *others, *again])
    save(tmp_path, "https://shop.example/1", listing(teas(1)))
    learned(tmp_path, "--feed", "items.jl", "--pages", "saved", "--save-labels", "kept.jsonl")
    assert read_labels(tmp_path / "kept.jsonl")[0].records == teas(1)


def test_a_link_is_not_taken_for_the_items_own_page(tmp_path):
    items = [
        {"title": tea(n)["title"], "price": tea(n)["price"], "url": f"https://shop.example/tea/{n}"}
        for n in range(10)
    ]
    write_lines(tmp_path / "items.jl", items)

    def linked(page):
        html = listing(teas(page))
        for n in range(15):
            html = html.replace(
                f"<h2>{tea(n)['title']}</h2>", f'<h2><a href="/tea/{n}">{tea(n)["title"]}</a></h2>'
            )
        return html

    for page in (1, 2):
        save(tmp_path, f"https://shop.example/list?page={page}", linked(page))
    for n in range(4):
        save(tmp_path, f"https://shop.example/tea/{n}", f"<h1>{tea(n)['title']}</h1><p>No price here</p>")
    wrapper, _ = learned(tmp_path, "--feed", "items.jl", "--pages", "saved")
    assert [record["url"] for record in wrapper.extract(linked(3))] == [f"/tea/{n}" for n in range(10, 15)]


@pytest.mark.parametrize("kind", ["jsonl", "csv", "xml"])
def test_mending_from_our_own_feed(tmp_path, site, kind):
    def odd(page):
        return [
            {**record, "title": f"={record['title']}", "tags": [*record["tags"], "a|b"]}
            for record in teas(page)
        ]

    site.pages |= {f"/list?page={n}": listing(odd(n)) for n in (1, 2, 3)}
    write_lines(tmp_path / "labels.jsonl", [{"page": site.url("/list?page=1"), "records": odd(1)}])
    learned(tmp_path, "labels.jsonl")
    fields = ["-s", "TREEWRAPPER_URL_FIELD=source_url", "-s", "TREEWRAPPER_RANK_FIELD=rank"]
    urls = [site.url(path) for path in site.pages]
    assert (
        treewrapper("crawl", "shop.json", *urls, "-O", f"items.{kind}", *fields, cwd=tmp_path).returncode == 0
    )
    site.pages |= {f"/list?page={n}": new_listing(odd(n)) for n in (1, 2, 3)}
    wrapper, report = learned(tmp_path, "--feed", f"items.{kind}")
    assert wrapper.extract(new_listing(odd(4))) == odd(4)
    assert "warning" not in report


def test_mending_detail_pages_whose_old_price_is_still_shown(tmp_path, site):
    write_lines(tmp_path / "items.jl", [{**tea(n), "url": site.url(f"/tea/{n}")} for n in range(8)])
    site.pages |= {f"/tea/{n}": new_detail(tea(n)) for n in range(7)}
    site.pages["/tea/0"] = new_detail(tea(0, price="$1.99", was=tea(0)["price"]))
    site.pages["/tea/1"] = new_detail(tea(1, price="$2.99"))
    site.pages["/tea/2"] = "<h1>This tea is no longer sold</h1><p>Try our loose teas.</p>"
    wrapper, report = learned(tmp_path, "--feed", "items.jl")
    assert wrapper.extract(new_detail(tea(20, was="$99.00"))) == [tea(20)]
    assert "not learned from: 2 of price." in report
    assert f'items.jl, line 1, field "price": was "{tea(0)["price"]}"' in report
    assert f"{site.url('/tea/2')} shows none of its known records" in report
    assert "404" in report


def test_mending_a_label_file_whose_list_has_moved_on(tmp_path, site):
    site.pages |= {f"/{n}": listing(teas(n), "/more") for n in (1, 2)}
    entries = [
        {"page": site.url(f"/{n}"), "records": teas(n), "complete": True, "next_page": "Next"} for n in (1, 2)
    ]
    write_lines(tmp_path / "labels.jsonl", entries)
    learned(tmp_path, "labels.jsonl")
    copies = {path: path.read_bytes() for path in (tmp_path / "pages").iterdir()}
    # One tea is gone, one is new and has taken the old price of a third.
    site.pages["/1"] = new_listing([tea(30, price=tea(1)["price"]), tea(1, price="$0.99"), *teas(1)[2:]])
    site.pages["/2"] = new_listing(teas(2))
    wrapper, report = learned(tmp_path, "labels.jsonl", "--refetch")
    assert wrapper.extract(new_listing(teas(4))) == teas(4)
    assert "not learned from: 1 of price." in report
    assert "1 known record no longer on the pages, such as labels.jsonl, line 1, record 1" in report
    assert 'the link "Next" is gone' in report
    assert {path: path.read_bytes() for path in (tmp_path / "pages").iterdir()} == copies


def test_mending_fails_rather_than_lose_a_labelled_field(tmp_path):
    write_lines(tmp_path / "labels.jsonl", [{"page": "https://shop.example/1", "records": teas(1)}])
    save(tmp_path, "https://shop.example/1", new_listing([{**record, "price": "€1"} for record in teas(1)]))
    done = treewrapper("learn", "labels.jsonl", "--pages", "saved", "-o", "shop.json", cwd=tmp_path)
    assert done.returncode == 1
    assert 'known values of "price"' in done.stderr
    assert not (tmp_path / "shop.json").exists()
    wrapper, _ = learned(tmp_path, "labels.jsonl", "--pages", "saved", "--field", "title")
    assert wrapper.fields == ("title",)


def test_links_to_other_sites_are_not_downloaded_on_a_guess(tmp_path, site):
    with Site() as other:
        write_lines(tmp_path / "items.jl", [{"title": "Tea", "url": host.url("/")} for host in (site, other)])
        done = treewrapper("learn", "--feed", "items.jl", "-o", "shop.json", cwd=tmp_path)
    assert done.returncode == 1
    assert "--url-field" in done.stderr
    assert site.requested == other.requested == []


def test_mending_does_not_read_the_old_design_from_the_cache(site, tmp_path):
    (tmp_path / "scrapy.cfg").write_text("[settings]\ndefault = cached\n")
    (tmp_path / "cached.py").write_text("HTTPCACHE_ENABLED = True\n")
    write_lines(tmp_path / "labels.jsonl", [{"page": site.url("/list"), "records": teas(1)}])
    for design, options in [(listing, []), (new_listing, ["--refetch"])]:
        site.pages["/list"] = design(teas(1))
        done = treewrapper("learn", "labels.jsonl", *options, "-o", "shop.json", cwd=tmp_path)
        assert load(tmp_path / "shop.json").extract(design(teas(2))) == teas(2), done.stderr


def test_a_lists_wrapper_is_not_replaced_by_one_for_the_pages_that_it_links_to(site, tmp_path):
    stock(site)
    wrapper = load(save_wrapper(tmp_path, "books"))
    write_lines(tmp_path / "items.jsonl", wrapper.extract(as_page(list_page(1), site.url("/list/1"))))
    done = treewrapper("learn", "--feed", "items.jsonl", "-o", "books.json", cwd=tmp_path)
    assert done.returncode == 1
    assert "--url-field link" in done.stderr
    assert site.requested == []
    assert load(tmp_path / "books.json").fields == wrapper.fields
