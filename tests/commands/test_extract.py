import json

import pytest

from scrapy_treewrapper import Example, learn, read_labels
from tests.support.cli import treewrapper
from tests.support.server import Reply
from tests.support.teashop import listing, new_listing, teas, write_listings


@pytest.fixture
def shop(tmp_path):
    (tmp_path / "pages").mkdir()
    learn(read_labels(write_listings(tmp_path / "pages"))).save(tmp_path / "shop.json")
    return tmp_path


def records(done):
    return [json.loads(line) for line in done.stdout.splitlines()]


def test_folders_and_urls_in_order(shop, site):
    site.pages["/3"] = listing(teas(3))
    done = treewrapper("extract", "shop.json", site.url("/3"), "pages", "--strict", cwd=shop)
    assert (done.returncode, done.stderr) == (0, "")
    assert records(done) == teas(3) + teas(1) + teas(2)


def test_a_bad_page_does_not_stop_the_others(shop, site):
    pages = ["none.html", site.url("/gone"), "pages/2.html"]
    done = treewrapper("extract", "shop.json", *pages, "--page-field", "from", cwd=shop)
    assert done.returncode == 1
    assert records(done) == [{**record, "from": "pages/2.html"} for record in teas(2)]
    assert "none.html" in done.stderr
    assert "404" in done.stderr


@pytest.mark.parametrize(("options", "status"), [([], 0), (["--strict"], 1)])
def test_a_broken_page_is_reported(shop, options, status):
    (shop / "new.html").write_text(new_listing(teas(1)))
    done = treewrapper("extract", "shop.json", "new.html", *options, cwd=shop)
    assert (done.returncode, done.stdout) == (status, "")
    assert done.stderr.startswith("warning: new.html: ")


def test_an_lr_wrapper_reads_plain_text_from_a_url(tmp_path, site):
    site.pages["/a"] = Reply("teas:\n[Sencha]\n[Assam]\n[Mate]\n", content_type="text/plain")
    pairs = ["name=Sencha", "name=Assam", "name=Mate"]
    treewrapper("learn", site.url("/a"), *pairs, "--method", "lr", "-o", "w.json", cwd=tmp_path)
    done = treewrapper("extract", "w.json", site.url("/a"), cwd=tmp_path)
    assert [record["name"] for record in records(done)] == ["Sencha", "Assam", "Mate"]


def test_an_address_makes_a_files_links_absolute(tmp_path):
    page = '<h1>Tea</h1><a class="buy" href="/buy/1">Buy</a>'
    (tmp_path / "a.html").write_text(page)
    learn([Example(page, [{"link": "/buy/1"}])]).save(tmp_path / "w.json")
    done = treewrapper("extract", "w.json", "a.html", "--url", "https://shop.example/tea", cwd=tmp_path)
    assert records(done) == [{"link": "https://shop.example/buy/1"}]
