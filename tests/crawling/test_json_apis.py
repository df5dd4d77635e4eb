import json

import pytest

import scrapy_treewrapper as tw
from scrapy_treewrapper.crawling.fetching.pagefiles import page_files, read_page
from scrapy_treewrapper.documents.json_trees import MAX_JSON_DEPTH
from tests.support.bookshop import list_page, save_wrapper, title, titles
from tests.support.cli import treewrapper
from tests.support.crawl import crawl
from tests.support.server import Reply

CURSORS = ["", "b7Qx", "k2/+Zr==", "m9Lw"]
#: For each way to page: the addresses of the pages, and what a page says about the next one.
PAGING = {
    "address": (
        ["/api", "/api/b7", "/api/k2", "/api/m9"],
        lambda page, paths: {"next": paths[page] if page < 4 else None},
    ),
    "cursor": (
        ["/api", "/api?after=b7Qx", "/api?after=k2%2F%2BZr%3D%3D", "/api?after=m9Lw"],
        lambda page, paths: {"cursor": CURSORS[page] if page < 4 else None},
    ),
    "number": (["/api", *(f"/api?page={page}" for page in range(2, 6))], lambda page, paths: {}),
    "offset": ([f"/api?offset={offset}" for offset in range(0, 15, 3)], lambda page, paths: {}),
}


def books(page):
    return [{"title": title(n), "price": n + 10.5} for n in range(page * 3 - 2, page * 3 + 1) if n <= 12]


def serve_api(site, folder, paging="number", content_type="application/json; charset=utf-8"):
    """Twelve books on four pages. Returns the first address, and the file of a wrapper learned there."""
    paths, onward = PAGING[paging]
    for page, path in enumerate(paths, 1):
        answer = {"status": "ok", "total": 12, "books": books(page), **onward(page, paths)}
        site.pages[path] = Reply(json.dumps(answer), content_type=content_type)
    start = site.url(paths[0])
    example = tw.Example(site.pages[paths[0]].body, books(1)[:2], url=start, next_page=site.url(paths[1]))
    tw.learn([example], url_patterns=["*/api*"]).save(folder / "api.json")
    return start, folder / "api.json"


@pytest.mark.parametrize("paging", PAGING)
def test_an_api_is_read_to_its_end(site, tmp_path, paging):
    start, wrapper = serve_api(site, tmp_path, paging)
    result = crawl(urls=[start], wrappers=[wrapper])
    assert result.column("title") == titles(12)
    assert site.requested == PAGING[paging][0]
    assert result.errors == result.warnings == []
    assert "glaciers" in [entry["word"] for entry in result.items[0]["keywords"]]


@pytest.mark.parametrize("content_type", ["application/vnd.api+json", "text/plain", "text/html", None])
def test_whatever_type_it_declares(site, tmp_path, content_type):
    start, wrapper = serve_api(site, tmp_path, content_type=content_type)
    assert crawl(urls=[start], wrappers=[wrapper]).column("title") == titles(12)


def test_the_command(site, tmp_path):
    start, wrapper = serve_api(site, tmp_path, "cursor")
    done = treewrapper("crawl", wrapper, start, cwd=tmp_path)
    assert (done.returncode, len(done.stdout.splitlines())) == (0, 12)

    done = treewrapper("crawl", save_wrapper(tmp_path, "books"), start, cwd=tmp_path)
    assert "JSON needs a wrapper that was learned from JSON" in done.stderr
    assert "--method lr" not in done.stderr


def test_bad_responses_are_reported_and_saved_and_stop_nothing(site, tmp_path):
    start, wrapper = serve_api(site, tmp_path)
    deep = '{"books": ' + "[" * (MAX_JSON_DEPTH + 1) + "]" * (MAX_JSON_DEPTH + 1) + "}"
    bad = {"/api/deep": deep, "/api/broken": '{"books": [{"title": "Atlas'}
    site.pages |= {path: Reply(body, content_type="application/json") for path, body in bad.items()}
    result = crawl(urls=[*map(site.url, bad), start], wrappers=[wrapper], failed_pages_dir=tmp_path / "bad")

    assert result.column("title") == titles(12)
    assert result.stats["finish_reason"] == "finished"
    assert result.stats["treewrapper/api/failed_pages"] == 2
    assert result.stats["treewrapper/api/problems/broken_json"] == 1
    (error,) = result.errors
    assert "/api/deep" in error
    assert "Traceback" not in error
    saved = list(map(read_page, page_files(tmp_path / "bad")))
    assert sorted(page.source for page in saved if page.is_json) == sorted(bad.values())


def test_a_link_may_lead_to_json(site, tmp_path):
    def stock_of(number):
        return json.dumps({"book": {"copies": number * 7, "shelf": f"Row {number}"}})

    examples = [tw.Example(stock_of(number), [{"copies": number * 7}]) for number in (1, 2)]
    tw.learn(examples).save(tmp_path / "stock.json")
    site.pages = {f"/book/{n}": Reply(stock_of(n), content_type="application/json") for n in (1, 2, 3)}
    site.pages["/list/1"] = list_page(1)
    save_wrapper(tmp_path, "books")
    result = crawl(urls=[site.url("/list/1")], wrappers=[tmp_path], follow={"books.link": "stock"})
    assert sorted(result.column("copies")) == [7, 14, 21]


def test_patterns_that_match_no_response_are_told(site, tmp_path):
    _, wrapper = serve_api(site, tmp_path)
    site.pages["/v2"] = site.pages["/api"]
    (warning,) = crawl(urls=[site.url("/v2")], wrappers=[wrapper]).warnings
    assert "No wrapper applied to any page" in warning
