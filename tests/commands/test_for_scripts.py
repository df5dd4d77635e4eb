"""`tw.crawl`, and the reports in JSON."""

import asyncio
import json

import pytest

import scrapy_treewrapper as tw
from tests.support.bookshop import list_page, save_wrapper, stock, titles
from tests.support.cli import treewrapper
from tests.support.server import Reply


def test_crawl_works_again_and_within_a_running_loop(site, tmp_path):
    start, wrapper = stock(site), tw.load(save_wrapper(tmp_path, "paged"))

    async def as_in_a_notebook():
        return tw.crawl(start, keep=["name"], rename={"title": "name"}), tw.crawl(
            [start], wrapper, max_pages=2
        )

    found, given = asyncio.run(as_in_a_notebook())
    assert (found.is_whole, found.pages, found.records) == (True, 3, [{"name": one} for one in titles(9)])
    assert [record["title"] for record in given.records] == titles(6)


def test_an_incomplete_crawl_warns_and_keeps_its_records(site, tmp_path):
    start = stock(site)
    site.pages["/list/3"] = Reply(status=503)
    with pytest.warns(UserWarning, match="incomplete.*503"):
        result = tw.crawl(start, save_wrapper(tmp_path, "paged"), settings={"RETRY_ENABLED": False})
    assert (result.verdict, len(result.records)) == ("incomplete", 6)


@pytest.mark.parametrize(
    ("options", "message"), [({"wrapper": "absent.json"}, "absent.json"), ({"max_pgaes": 1}, "max-pgaes")]
)
def test_a_crawl_that_cannot_start_raises(site, options, message):
    with pytest.raises(tw.TreeWrapperError, match=message):
        tw.crawl(stock(site), **options)


def test_each_command_reports_one_line_of_json(site, tmp_path):
    def report(*arguments):
        done = treewrapper(*arguments, "--json", cwd=tmp_path)
        facts = json.loads(done.stdout)
        assert (facts["status"], done.stdout.count("\n")) == (done.returncode, 1)
        return facts

    start = stock(site)
    suggested = report("suggest", start, "-o", "found.json", "--save-labels", "labels.jsonl")
    assert [record["title"] for record in suggested["records"]][:3] == titles(3)
    assert suggested["next_page"]["url"] == site.url("/list/2")
    learned = report("learn", "labels.jsonl", "-o", "books.json")
    assert (learned["error"], learned["fit"]["values"]["f1"], "title" in learned["fields"]) == (None, 1, True)
    assert report("check", "books.json", "labels.jsonl")["misses"] == []
    crawled = report("crawl", "found.json", start, "-O", "books.csv")
    assert (crawled["verdict"], crawled["records"], crawled["faults"]) == ("whole", 9, [])
    site.pages["/list/1"] = list_page(1).replace("'price'", "'cost'").replace("span", "b")
    repaired = report("repair", "books.json", start, "-o", "mended.json")
    assert [record["price"] for record in repaired["records"]] == [11.5, 12.5, 13.5]
    failed = report("check", "absent.json", "labels.jsonl")
    assert (failed["status"], "absent.json" in failed["error"]) == (1, True)
