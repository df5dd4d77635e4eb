"""One table from several sites."""

import csv
import json

import pytest

from scrapy_treewrapper import load
from tests.support.bookshop import save_wrapper, stock, titles
from tests.support.cli import treewrapper
from tests.support.server import Reply, Site

MAPS = [
    f"Street map of {town}" for town in "Leeds Bath York Hull Derby Exeter Truro Wells Ripon Perth".split()
]


def map_page(page):
    rows = "".join(
        f'<article><a href="/map?id={n}"><img src="/{n}.jpg"></a><h3><a href="/map?id={n}">{MAPS[n]}</a></h3>'
        f'<p>Sheet {n * 7 + 3}</p><span class="now">£{n + 4}.99</span></article>'
        for n in range(5 * page - 5, 5 * page)
    )
    return f"<h1>Maps</h1><div>{rows}</div>" + '<a rel="next" href="/maps?page=2">Next</a>' * (page == 1)


@pytest.fixture
def other():
    with Site() as site:
        site.pages |= {"/maps?page=1": map_page(1), "/maps?page=2": map_page(2)}
        site.pages["/start"] = Reply(status=302, headers={"Location": "/maps?page=1"})
        yield site


def host(site):
    return site.url().split("/")[2]


def titles_by_site(records):
    found = {}
    for record in records:
        found.setdefault(record["site"], []).append(record["title"])
    return found


def test_each_site_gets_a_wrapper_and_a_folder_of_them_crawls_again(site, other, tmp_path):
    starts = stock(site), other.url("/maps?page=1")
    done = treewrapper("crawl", *starts, "-O", "all.csv", "--save-wrapper", "shops", cwd=tmp_path)
    assert done.returncode == 0, done.stderr
    with open(tmp_path / "all.csv", encoding="utf-8-sig", newline="") as feed:
        rows = list(csv.DictReader(feed))
    wanted = {host(site): titles(9), host(other): MAPS}
    assert titles_by_site(rows) == wanted
    assert set(rows[0]) == {"site", "title", "url", "price", "currency", "image", "keywords"}
    assert {row["title"]: row["price"] for row in rows}[MAPS[6]] == "10.99"
    again = treewrapper("crawl", "shops", *starts, cwd=tmp_path)
    assert (again.returncode, titles_by_site(map(json.loads, again.stdout.splitlines()))) == (0, wanted)
    stray = treewrapper("crawl", "shops", other.url("/about"), cwd=tmp_path)
    assert (stray.returncode, "No wrapper in shops applies to" in stray.stderr) == (1, True)


def test_a_site_need_not_have_every_kept_column(site, other, tmp_path):
    starts = stock(site), other.url("/start")
    done = treewrapper("crawl", *starts, "--keep", "name,image", "--rename", "title=name", cwd=tmp_path)
    assert done.returncode == 0, done.stderr
    assert {tuple(json.loads(line)) for line in done.stdout.splitlines()} == {("name",), ("name", "image")}
    slip = treewrapper("crawl", *starts, "--keep", "titel", cwd=tmp_path)
    assert (slip.returncode, 'None of the sites has a column "titel"' in slip.stderr) == (1, True)


def test_a_site_with_no_records_fails_the_crawl_and_the_others_are_kept(site, other, tmp_path):
    (tmp_path / "all.jsonl").write_text("old")
    done = treewrapper("crawl", stock(site), other.url("/gone"), "-O", "all.jsonl", cwd=tmp_path)
    assert (done.returncode, (tmp_path / "all.jsonl").read_text()) == (1, "old")
    assert f"no records were found at {host(other)}" in done.stderr
    assert len((tmp_path / "all.partial.jsonl").read_text().splitlines()) == 9


def test_several_sites_need_a_folder_for_their_wrappers(site, other, tmp_path):
    done = treewrapper("crawl", stock(site), other.url("/start"), "--save-wrapper", "one.json", cwd=tmp_path)
    assert (done.returncode, site.requested) == (2, [])
    assert "give --save-wrapper a folder" in done.stderr


def test_like_carries_the_fields_of_a_wrapper_to_another_site(other, tmp_path):
    like = save_wrapper(tmp_path, "books")
    done = treewrapper("suggest", other.url("/maps?page=1"), "--like", like, "-o", "maps.json", cwd=tmp_path)
    assert (done.returncode, 'Field "tags" has no sure place' in done.stderr) == (0, True)
    wrapper = load(tmp_path / "maps.json")
    first = {"title": MAPS[0], "link": other.url("/map?id=0"), "price": 4.99, "tags": []}
    assert (wrapper.extract(map_page(1), other.url())[0], wrapper.url_patterns) == (
        first,
        (f"{host(other)}/maps*",),
    )
    crawled = treewrapper("crawl", other.url("/start"), "--like", like, "--keep", "title", cwd=tmp_path)
    assert [json.loads(line) for line in crawled.stdout.splitlines()] == [{"title": title} for title in MAPS]
