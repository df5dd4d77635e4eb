"""`suggest`, and `crawl` with no wrapper."""

import csv
import io
import json
import os
import shlex
import subprocess
import sys

import pytest

from scrapy_treewrapper import load
from tests.support.bookshop import detail_page, list_page, stock, titles
from tests.support.cli import treewrapper
from tests.support.server import Reply

TALKS = {"Reading old maps": "Leeds", "Binding at home": "Bath", "Meet the editor": "York"}


@pytest.fixture
def run(tmp_path):
    def succeed(*arguments, **options):
        done = treewrapper(*arguments, cwd=tmp_path, **options)
        assert done.returncode == 0, done.stderr
        return done

    return succeed


def test_one_url_brings_its_next_page_and_the_table_fits(site, run, tmp_path):
    done = run("suggest", stock(site), env={**os.environ, "COLUMNS": "60"})
    assert site.requested == ["/list/1", "/list/2"]
    assert done.stdout.startswith("List 1: 6 records on 2 pages")
    assert titles(1)[0] in done.stdout
    assert max(map(len, done.stdout.splitlines())) <= 60
    assert os.listdir(tmp_path) == []


def test_a_next_page_that_fails_is_only_a_warning(site, run):
    site.pages["/list/1"] = list_page(1, "/list/2")
    done = run("suggest", site.url("/list/1"))
    assert "3 records on 1 page" in done.stdout
    assert "next page is left out" in done.stderr


def test_chosen_columns_give_a_wrapper_and_labels_that_learn_and_check_accept(site, run, tmp_path):
    columns = ["--keep", "price, name", "--keep", "url", "--rename", "title=name"]
    run("suggest", stock(site), *columns, "-o", "books.json", "--save-labels", "labels.jsonl")
    run("check", "books.json", "labels.jsonl")
    run("learn", "labels.jsonl", "-o", "again.json")
    for name in ("books.json", "again.json"):
        wrapper, page = load(tmp_path / name), (list_page(3, "/list/4"), site.url("/list/3"))
        first = wrapper.extract(*page)[0]
        assert list(first.items()) == [("price", 17.5), ("name", titles(7)[6]), ("url", site.url("/book/7"))]
        assert (wrapper.next_page(*page), wrapper.diagnose(*page)) == (site.url("/list/4"), [])


@pytest.fixture
def two_lists(tmp_path):
    rows = "".join(f"<tr><td>{talk}</td><td>{town}</td></tr>" for talk, town in TALKS.items())
    table = f"<table><tr><th>Title</th><th>Town</th></tr>{rows}</table></main>"
    (tmp_path / "1.html").write_text(list_page(1).replace("</main>", table))
    return (tmp_path / "1.html").read_text()


def test_other_lists_are_offered_and_can_be_taken(run, tmp_path, two_lists):
    first, _, second = run("suggest", "1.html").stdout.partition("List 2")
    assert (titles(1)[0] in first, "Leeds" in second) == (True, True)
    run("suggest", "1.html", "--list", 2, "-o", "talks.json")
    assert [talk["town"] for talk in load(tmp_path / "talks.json").extract(two_lists)] == [
        "Leeds",
        "Bath",
        "York",
    ]


def test_on_a_terminal_it_asks_and_asks_again_after_a_slip(tmp_path, two_lists):
    ours, theirs = pytest.importorskip("pty").openpty()
    os.write(ours, b"7\n2\ntwon\ntown\ntown\ntown=city\n\x04\x04")
    command = [sys.executable, "-m", "scrapy", "treewrapper", "suggest", "1.html", "-o", "talks.json"]
    done = subprocess.run(command, cwd=tmp_path, stdin=theirs, stdout=theirs, stderr=theirs, timeout=120)
    os.close(ours)
    os.close(theirs)
    assert done.returncode == 0
    assert load(tmp_path / "talks.json").extract(two_lists)[0] == {"city": "Leeds"}


def test_pages_with_one_record_each_take_two(run, tmp_path):
    for number in (1, 2):
        (tmp_path / f"{number}.html").write_text(detail_page(number))
    alone = treewrapper("suggest", "1.html", "-o", "book.json", cwd=tmp_path)
    assert alone.returncode == 1
    assert "give two or more" in alone.stderr
    run("suggest", ".", "-o", "book.json")
    assert (
        load(tmp_path / "book.json").extract(detail_page(3))[0]["title"] == f"{titles(3)[2]}, second edition"
    )


def test_one_command_turns_an_address_into_a_csv_of_all_its_pages(site, run, tmp_path):
    done = run("crawl", stock(site, 4), "-O", "books.csv")
    with open(tmp_path / "books.csv", encoding="utf-8-sig", newline="") as feed:
        assert [row["title"] for row in csv.DictReader(feed)] == titles(12)
    assert "12 records from 4 pages" in done.stderr
    assert os.listdir(tmp_path) == ["books.csv"]
    [advice] = [line for line in done.stderr.splitlines() if "treewrapper suggest" in line]
    run(*shlex.split(advice)[2:])
    assert (tmp_path / "labels.jsonl").exists()


def test_a_crawl_takes_queries_and_columns_and_keeps_its_wrapper(site, run):
    stock(site)
    site.pages["/find?q=maps"] = list_page(2, "/list/3")
    options = [
        "--query",
        "maps",
        "--keep",
        "title,query",
        "--rename",
        "title=name",
        "--save-wrapper",
        "books.json",
    ]
    done = run("crawl", site.url("/find?q={query}"), *options, "-o", "-:csv")
    rows = [(row["name"], row["query"]) for row in csv.DictReader(io.StringIO(done.stdout))]
    assert rows == [(title, "maps") for title in titles(9)[3:]]
    again = run("crawl", "books.json", site.url("/list/1"))
    assert [json.loads(line)["name"] for line in again.stdout.splitlines()] == titles(9)


def test_the_first_look_obeys_robots_txt_and_leaves_an_old_feed(site, tmp_path):
    site.pages["/robots.txt"] = Reply("User-agent: *\nDisallow: /list", content_type="text/plain")
    (tmp_path / "books.csv").write_text("old")
    done = treewrapper("crawl", stock(site), "-O", "books.csv", cwd=tmp_path)
    assert (done.returncode, site.requested) == (1, ["/robots.txt"])
    assert "robots.txt forbids" in done.stderr
    assert (tmp_path / "books.csv").read_text() == "old"


@pytest.mark.parametrize("command", ["suggest", "crawl"])
def test_a_list_number_under_one_is_refused_before_any_download(site, tmp_path, command):
    done = treewrapper(command, stock(site), "--list", "-1", cwd=tmp_path)
    assert (done.returncode, site.requested) == (2, [])
    assert "--list must be 1 or more" in done.stderr
