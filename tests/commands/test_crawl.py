import csv
import json
import signal
import subprocess
import sys
import time

import pytest

from tests.support.bookshop import isbn, list_page, save_wrapper, stock, titles
from tests.support.cli import treewrapper
from tests.support.server import Reply


@pytest.fixture
def run(tmp_path):
    save_wrapper(tmp_path, "paged")
    save_wrapper(tmp_path, "detail")
    return lambda *arguments: treewrapper("crawl", "paged.json", *arguments, cwd=tmp_path)


def records(text):
    return [json.loads(line) for line in text.splitlines()]


def test_it_follows_the_list_and_prints_the_records(site, run):
    done = run(stock(site), "-s", "TREEWRAPPER_KEYWORDS=2")
    assert [record["title"] for record in records(done.stdout)] == titles(9)
    assert len(records(done.stdout)[0]["keywords"]) == 2
    assert (done.returncode, done.stderr) == (0, "9 records from 3 pages.\n")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le"])
def test_queries_links_and_a_page_limit(site, run, tmp_path, encoding):
    stock(site)
    site.pages["/find?q=caf%C3%A9+%26+tea"] = list_page(1, "/list/2")
    site.pages["/find?q=maps"] = list_page(3)
    (tmp_path / "queries.txt").write_bytes("\ufeffcafé & tea \r\n\r\nmaps\r\n".encode(encoding))
    options = [
        "--queries",
        "queries.txt",
        "--query",
        "maps",
        "--follow",
        "link=detail.json",
        "--max-pages",
        2,
    ]

    done = run(site.url("/find?q={query}"), *options, "-O", "books.csv")

    with open(tmp_path / "books.csv", encoding="utf-8", newline="") as file:
        rows = sorted((row["isbn"], row["query"]) for row in csv.DictReader(file))
    assert rows == [(isbn(number), "café & tea" if number <= 6 else "maps") for number in range(1, 10)]
    assert done.returncode == 0
    assert "limit of 2 pages" in done.stderr


def test_rows_gives_each_entry_of_a_list_a_row(site, run, tmp_path):
    assert run(stock(site, 1), "--rows", "tags", "-O", "books.csv").returncode == 0
    with open(tmp_path / "books.csv", encoding="utf-8", newline="") as file:
        rows = [(row["price"], row["tags"]) for row in csv.DictReader(file)]
    assert rows == [
        *(("11.5", tag) for tag in ("maps", "science")),
        *(("12.5", tag) for tag in ("maps", "science", "signed")),
        ("13.5", ""),
    ]


def test_robots_txt_is_obeyed_and_pages_that_fail_are_named(site, run):
    stock(site)
    site.pages["/robots.txt"] = Reply("User-agent: *\nDisallow: /private", content_type="text/plain")
    site.pages["/data"] = Reply("{}", content_type="application/json")
    paths = ["/list/3", "/missing", "/data", *(f"/private/{number}" for number in range(4))]
    done = run(*map(site.url, paths))
    assert (done.returncode, len(records(done.stdout))) == (1, 3)
    assert done.stderr.count("robots.txt forbids") == 4
    assert "status 404" in done.stderr
    assert "not an HTML page" in done.stderr


def test_a_list_that_could_not_be_read_to_its_end_fails(site, run):
    site.pages["/link"] = list_page(1, "http://[broken/2")
    site.pages["/cut"] = Reply(list_page(1, "/list/2").partition("3.50")[0], headers={"Content-Length": None})
    for path, said in ("/link", "its next link is no web address"), ("/cut", "was cut short"):
        done = run(site.url(path))
        assert (done.returncode, len(records(done.stdout))) == (1, 3)
        assert said in done.stderr


def test_a_crawl_that_finds_only_broken_pages_fails(site, run):
    site.pages["/"] = "<title>Access denied</title><h1>Are you a robot?</h1>"
    done = run(site.url())
    assert done.returncode == 1
    assert "0 records from 1 page; 1 looked broken." in done.stderr


def test_in_a_project_its_settings_apply_but_not_its_feeds_or_wrappers(site, run, tmp_path):
    (tmp_path / "scrapy.cfg").write_text("[settings]\ndefault = settings\n")
    (tmp_path / "settings.py").write_text(
        'ADDONS = {"scrapy_treewrapper.Addon": 500}\nFEEDS = {"project.json": {"format": "json"}}\n'
        'TREEWRAPPER_WRAPPERS = ["absent/"]\nTREEWRAPPER_OUTPUT = "merge"\nTREEWRAPPER_RANK_FIELD = "rank"\n'
    )
    done = run(stock(site, 1))
    assert [record["rank"] for record in records(done.stdout)] == [1, 2, 3]
    assert not (tmp_path / "project.json").exists()


@pytest.mark.parametrize(
    ("arguments", "status", "said"),
    [
        (["--form", "#finder"], 2, "go with --query"),
        (["--follow", "lnk=detail.json"], 1, 'Did you mean "paged.link"?'),
        (["-O", "feed.xls"], 2, "Unrecognized output format"),
        (["-o", "detail.json"], 1, "would make it invalid"),
        (["-O", "paged.json/feed.csv"], 1, "Cannot write the feed"),
        (["-O", "paged.json"], 1, "is a wrapper"),
        (["--rows", "tags"], 2, "--rows shapes a CSV feed"),
        (["--rows", "tag", "-O", "feed.csv"], 2, 'Did you mean "tags"?'),
    ],
)
def test_wrong_use_is_refused_before_any_request(site, run, arguments, status, said):
    done = run(stock(site), *arguments)
    assert (done.returncode, site.requested) == (status, [])
    assert said in done.stderr
    assert "Traceback" not in done.stderr


def test_the_crawl_ends_quietly_when_its_reader_has_gone(site, run, tmp_path):
    command = [sys.executable, "-m", "scrapy", "treewrapper", "crawl", "paged.json", stock(site, 500)]
    with subprocess.Popen(command, cwd=tmp_path, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        assert json.loads(process.stdout.readline())["title"] == titles(1)[0]
        process.stdout.close()
        assert process.stderr.read() == b""
    assert process.returncode == 0
    assert len(site.requested) < 500


def test_ctrl_c_leaves_a_valid_feed_and_jobdir_resumes_it(site, run, tmp_path):
    options = [stock(site, 12), "--follow", "link=detail.json", "-s", "JOBDIR=job"]
    command = [sys.executable, "-m", "scrapy", "treewrapper", "crawl", "paged.json", *options]
    slowly = ["-s", "DOWNLOAD_DELAY=0.05", "-s", "CONCURRENT_REQUESTS=1"]
    with subprocess.Popen([*command, *slowly, "-O", "first.json"], cwd=tmp_path) as process:
        while len(site.requested) < 8 and process.poll() is None:
            time.sleep(0.01)
        process.send_signal(signal.SIGINT)
    first = json.loads((tmp_path / "first.json").read_text())

    rest = records(run(*options).stdout)

    assert process.returncode == 130
    assert first
    assert rest
    assert sorted(record["isbn"] for record in first + rest) == [isbn(number) for number in range(1, 37)]


@pytest.mark.parametrize("option", ["-o", "-O"])
def test_standard_output_can_take_another_format(site, run, option):
    done = run(stock(site), option, "-:csv")
    assert [row["title"] for row in csv.DictReader(done.stdout.splitlines())] == titles(9)
