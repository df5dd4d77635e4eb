"""Doubts, and the field that lists each record's problems."""

from dataclasses import dataclass

import pytest

from example_project.demo_site.pages import render
from scrapy_treewrapper.crawling.fetching.pagefiles import page_files
from scrapy_treewrapper.crawling.settings.options import SettingError
from tests.support.bookshop import detail_page, list_page, save_wrapper, stock, title
from tests.support.cli import treewrapper
from tests.support.crawl import Plain, code_in, crawl, settings_in
from tests.support.demo import learned
from tests.support.server import Reply

BLOCKED = "<html><head><title>Access denied</title></head><body><h1>Are you a robot?</h1></body></html>"
DEPOSIT = '<span class="price">$1.00</span>'


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    path = tmp_path_factory.mktemp("wrappers") / "results.json"
    learned("results", url_patterns=["*/search?*"]).save(path)
    return path


def serve_doubts(site):
    """Six pages of six results. The first price of each has a deposit before it, in the same markup."""
    for path in ["/search?q=tea", *(f"/search?q=tea&page={page}" for page in range(2, 7))]:
        site.pages[path] = render(path).replace('<span class="price">', f'{DEPOSIT}<span class="price">', 1)
    return site.url("/search?q=tea")


def kinds(item):
    return [(problem["kind"], problem["field"]) for problem in item["problems"]]


def garbled(page, number):
    return page.replace(title(number), f"CafÃ© {number}")


def test_only_the_doubtful_records_are_marked(site, results):
    result = crawl(urls=[serve_doubts(site)], wrappers=[results], problems_field="problems")
    assert list(map(kinds, result.items)) == [[("value_disputed", "price")], [], [], [], [], []] * 6
    assert "gives 10.95" in result.items[0]["problems"][0]["message"]


def test_the_manuals_pipeline_holds_them_back(site, results):
    code = {}
    exec(code_in("monitoring", "class HoldBack"), code)
    settings = settings_in("monitoring", "TREEWRAPPER_PROBLEMS_FIELD")
    result = crawl(
        urls=[serve_doubts(site)], wrappers=[results], ITEM_PIPELINES={code["HoldBack"]: 100}, **settings
    )
    assert len(result.items) == 30
    assert 1 not in result.column("price")


def test_doubts_are_told_but_are_no_failures(site, results, tmp_path):
    result = crawl(
        urls=[serve_doubts(site)], wrappers=[results], close_on_failures=1, failed_pages_dir=tmp_path
    )
    assert (result.stats["finish_reason"], len(result.items)) == ("finished", 36)
    assert "treewrapper/results/failed_pages" not in result.stats
    assert [result.stats[f"treewrapper/results/doubtful_{what}"] for what in ("pages", "records")] == [6, 6]
    assert ["has a doubt" in warning for warning in result.warnings] == [True]
    assert len(page_files(tmp_path)) == 1
    assert "problems" not in result.items[0]


def test_doubts_leave_the_exit_status_alone(site, results, tmp_path):
    done = treewrapper(
        "crawl", results, serve_doubts(site), "-s", "TREEWRAPPER_CLOSE_ON_FAILURES=1", cwd=tmp_path
    )
    assert (done.returncode, len(done.stdout.splitlines())) == (0, 36)


def test_a_problem_of_the_page_marks_all_its_records(site, tmp_path):
    site.pages["/list/1"] = Reply(list_page(1).partition("3.50")[0], headers={"Content-Length": None})
    result = crawl(
        urls=[site.url("/list/1")], wrappers=[save_wrapper(tmp_path, "books")], problems_field="problems"
    )
    assert [("cut_short", None) in kinds(item) for item in result.items] == [True] * 3


@pytest.mark.parametrize("resumable", [False, True])
def test_a_joined_record_has_the_problems_of_both_pages(site, tmp_path, resumable):
    start = stock(site, 2)
    site.pages["/list/1"] = garbled(list_page(1, "/list/2", links={3: "mailto:shop"}), 1)
    site.pages |= {"/book/1": garbled(detail_page(1), 1), "/book/4": BLOCKED}
    del site.pages["/book/5"]
    result = crawl(
        urls=[start],
        wrappers=[save_wrapper(tmp_path, "paged"), save_wrapper(tmp_path, "detail")],
        follow={"paged.link": "detail"},
        problems_field="problems",
        rank_field="rank",
        JOBDIR=str(tmp_path / "job") if resumable else None,
    )
    assert {item["rank"]: kinds(item) for item in result.items} == {
        1: [("garbled_text", "title"), ("garbled_text", "detail_title")],
        2: [],
        3: [("failed_link", None)],
        4: [("block_page", None)],
        5: [("failed_link", None)],
        6: [],
    }


def test_merged_items_are_marked_also_when_there_was_nothing_to_merge(site, tmp_path):
    @dataclass
    class Book:
        url: str
        title: str | None = None
        isbn: str | None = None
        problems: list | None = None

    class Own(Plain):
        def parse(self, response):
            yield Book(response.url)

    site.pages = {"/book/1": detail_page(1), "/book/2": garbled(detail_page(2), 2), "/book/3": BLOCKED}
    settings = {"output": "merge", "problems_field": "problems", "keywords": 0}
    result = crawl(Own, map(site.url, site.pages), wrappers=[save_wrapper(tmp_path, "detail")], **settings)
    assert {item["url"][-1]: kinds(item) for item in result.items} == {
        "1": [],
        "2": [("garbled_text", "title")],
        "3": [("block_page", None)],
    }


def test_the_words_of_a_problem_are_not_the_items_topic(site, results):
    settings = {"problems_field": "problems", "topic": ["empty", "record"]}
    result = crawl(urls=[serve_doubts(site)], wrappers=[results], **settings)
    assert set(result.column("topic_score")) == {0}


@pytest.mark.parametrize("name", ["title", "keywords"])
def test_the_field_needs_a_name_of_its_own(results, name):
    error = crawl(wrappers=[results], problems_field=name).start_error
    assert isinstance(error, SettingError)
    assert "TREEWRAPPER_PROBLEMS_FIELD" in str(error)
