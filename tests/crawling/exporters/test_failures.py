import csv
import gzip
import json
import os
import resource
import signal
import subprocess
import sys
import threading
from xml.etree import ElementTree

import pytest
import scrapy

from tests.support.bookshop import save_wrapper, stock, titles
from tests.support.cli import treewrapper
from tests.support.crawl import Plain, crawl
from tests.support.feeds import table

GZIP = {"postprocessing": ["scrapy.extensions.postprocessing.GzipPlugin"]}


@pytest.fixture
def run(tmp_path):
    save_wrapper(tmp_path, "paged")

    def run(*arguments, most_bytes=resource.RLIM_INFINITY):
        def limit():
            resource.setrlimit(resource.RLIMIT_FSIZE, (most_bytes, most_bytes))

        environment = {**os.environ, "PYTHONDONTWRITEBYTECODE": "1"}
        return treewrapper("crawl", "paged.json", *arguments, cwd=tmp_path, preexec_fn=limit, env=environment)

    return run


def assert_one_message(done, said):
    assert done.returncode == 1
    assert len(done.stderr.splitlines()) == 1, done.stderr
    assert said in done.stderr


@pytest.mark.parametrize("kind", ["json", "jsonl", "xml", "csv", "pickle", "marshal"])
def test_a_feed_that_cannot_grow_stops_the_crawl(site, run, kind):
    done = run(stock(site, 200), "-O", f"feed.{kind}", most_bytes=3000)
    assert_one_message(done, f"Cannot write the feed feed.{kind}: File too large.")
    assert len(site.requested) < 200


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs /dev/full")
@pytest.mark.parametrize("kind", ["json", "csv"])
def test_a_failure_that_shows_only_at_the_end_is_one_too(site, run, kind):
    assert_one_message(run(stock(site, 1), "-o", f"/dev/full:{kind}"), "No space left on device")


def test_a_table_that_waits_in_a_temporary_file_fails_in_the_same_way(site, run):
    assert_one_message(run(stock(site, 200), "--output=-:csv", most_bytes=3000), "File too large")


def test_an_encoding_that_does_not_exist_is_named(site, run):
    for kind in ("csv", "json"):
        assert_one_message(
            run(stock(site), "-O", f"feed.{kind}", "-s", "FEED_EXPORT_ENCODING=utf-9"), "utf-9"
        )


def test_a_full_disk_leaves_whole_records(site, run, tmp_path):
    assert run(stock(site, 200), "-o", "feed.jsonl", most_bytes=20_000).returncode == 1
    records = list(map(json.loads, (tmp_path / "feed.jsonl").read_bytes().splitlines()))
    assert records
    assert [record["title"] for record in records] == titles(len(records))


def test_old_rows_survive_when_there_is_no_room_for_new_columns(site, run, tmp_path):
    old = b"title\r\n" + b"old\r\n" * 5000
    (tmp_path / "feed.csv").write_bytes(old)
    done = run(stock(site, 1), "-o", "feed.csv", most_bytes=len(old) + 2000)
    assert_one_message(done, "Its rows are kept, but its header lacks the last columns: link, price, tags")
    data = (tmp_path / "feed.csv").read_bytes()
    assert data.startswith(old)
    assert [row[0] for row in table(data[len(old) :])] == titles(3)
    assert sorted(os.listdir(tmp_path)) == ["feed.csv", "paged.json"]


def test_a_spider_of_the_users_stops_too(site, tmp_path):
    wrapper = save_wrapper(tmp_path, "paged")
    result = crawl(urls=[stock(site, 200)], wrappers=[wrapper], FEEDS={f"{wrapper}/feed": {"format": "csv"}})
    assert len(result.errors) == 1
    assert result.stats["finish_reason"] == "treewrapper_feed_failed"
    assert result.stats["feedexport/failed_count/FileFeedStorage"] == 1


def test_an_item_that_cannot_be_written_is_counted_and_spoils_no_feed(site, tmp_path):
    class Priced(scrapy.Item):
        price = scrapy.Field(serializer=float)
        keywords = scrapy.Field()

    class Own(Plain):
        def parse(self, response):
            return [Priced(price=price) for price in ("1", "free", "3")]

    feeds = {tmp_path / f"feed.{kind}": {"format": kind} for kind in ("json", "xml", "csv")}
    result = crawl(Own, [stock(site)], FEEDS=feeds, FEED_EXPORT_FIELDS=["price"])
    assert result.stats["treewrapper/unexported_items"] == 3
    assert json.loads((tmp_path / "feed.json").read_text()) == [{"price": 1}, {"price": 3}]
    assert [price.text for price in ElementTree.parse(tmp_path / "feed.xml").iter("price")] == ["1.0", "3.0"]
    assert table((tmp_path / "feed.csv").read_bytes()) == [["price"], ["1.0"], ["3.0"]]


def test_a_late_column_keeps_the_users_quoting_in_a_compressed_feed(site, tmp_path):
    class Own(Plain):
        def parse(self, response):
            return [{"count": 5, "new": True}, {"count": 6, "posts": [{"by": "ant"}, {"by": "bee"}]}]

    options = {"format": "csv", "item_export_kwargs": {"quoting": csv.QUOTE_NONNUMERIC}}
    feeds = {tmp_path / "feed.csv": options, tmp_path / "feed.gz": options | GZIP}
    assert crawl(Own, [stock(site)], FEEDS=feeds, keywords=0, csv_rows="posts").errors == []
    expected = b'"count","new","posts.by"\r\n5,True,""\r\n6,"","ant"\r\n6,"","bee"\r\n'
    assert (tmp_path / "feed.csv").read_bytes() == expected
    assert gzip.decompress((tmp_path / "feed.gz").read_bytes()) == expected


@pytest.mark.parametrize("command", ["treewrapper crawl paged.json {url}", "runspider spider.py"])
def test_a_second_ctrl_c_leaves_well_formed_feeds(site, tmp_path, command):
    first, is_waiting, may_answer = stock(site), threading.Event(), threading.Event()
    site.pages["/list/3"] = lambda request: is_waiting.set() or (may_answer.wait(60) and "")
    save_wrapper(tmp_path, "paged")
    (tmp_path / "spider.py").write_text(
        f"import scrapy\nclass Own(scrapy.Spider):\n    name = 'own'\n    start_urls = [{first!r}]"
    )
    feeds = {f"feed.{kind}": {"format": kind} for kind in ("json", "xml")} | {
        "feed.gz": {"format": "csv"} | GZIP
    }
    settings = {
        "FEEDS": json.dumps(feeds),
        "ADDONS": '{"scrapy_treewrapper.Addon": 500}',
        "TREEWRAPPER_WRAPPERS": "paged.json",
        "LOG_LEVEL": "INFO",
        "TELNETCONSOLE_ENABLED": 0,
        "REMOTE_CONTROL_ENABLED": 0,
    }
    (tmp_path / "scrapy.cfg").write_text("[settings]\ndefault = settings\n")
    (tmp_path / "settings.py").write_text(f"ADDONS = {settings.pop('ADDONS')}")
    options = [f"-s{name}={value}" for name, value in settings.items()]
    arguments = [sys.executable, "-m", "scrapy", *command.format(url=first).split(), *options]
    with subprocess.Popen(arguments, cwd=tmp_path, stderr=subprocess.PIPE, text=True) as process:
        assert is_waiting.wait(60)
        process.send_signal(signal.SIGINT)
        next(line for line in process.stderr if "Closing spider" in line)
        process.send_signal(signal.SIGINT)
        log = process.stderr.read()
    may_answer.set()

    assert "Received SIGINT twice" in log
    assert "Traceback" not in log
    assert [item["title"] for item in json.loads((tmp_path / "feed.json").read_text())] == titles(6)
    assert len(ElementTree.parse(tmp_path / "feed.xml").getroot()) == 6
    assert len(table(gzip.decompress((tmp_path / "feed.gz").read_bytes()))) == 7
