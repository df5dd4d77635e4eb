"""Crawls past one process: JOBDIR, scrapy-redis with a real Redis, and an egg on a real scrapyd."""

import json
import os
import re
import shutil
import socket
import subprocess
import sys
import threading
import time
from contextlib import contextmanager
from pathlib import Path

import pytest
import redis
import requests
import scrapy
from scrapy_redis.spiders import RedisSpider

import scrapy_treewrapper as tw
from example_project import demo_site
from example_project.demo_site.catalogue import search
from tests.support.bookshop import isbn, list_page, save_wrapper, stock
from tests.support.cli import treewrapper
from tests.support.crawl import Plain, code_in, crawl, settings_in, start_crawl
from tests.support.server import Reply


@pytest.fixture
def joining(tmp_path):
    wrappers = [save_wrapper(tmp_path, "paged"), save_wrapper(tmp_path, "detail")]
    return {"wrappers": wrappers, "follow": {"paged.link": "detail"}, "rank_field": "rank"}


class Resumable(Plain):
    async def start(self):
        for url in self.start_urls:
            yield scrapy.Request(url)


def by_title(items):
    return sorted(items, key=lambda item: item["title"])


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def wait_until(condition):
    deadline = time.monotonic() + 90
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


@contextmanager
def serving(command, port, cwd):
    def is_listening():
        assert process.poll() is None
        with socket.socket() as client:
            return client.connect_ex(("127.0.0.1", port)) == 0

    with subprocess.Popen(command, cwd=cwd) as process:
        try:
            wait_until(is_listening)
            yield
        finally:
            process.terminate()


@pytest.fixture
def redis_url(tmp_path):
    if not shutil.which("redis-server"):
        (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)("redis-server is not installed")
    port = free_port()
    with serving(["redis-server", "--bind", "127.0.0.1", "--port", str(port), "--save", ""], port, tmp_path):
        yield f"redis://127.0.0.1:{port}"


def test_a_paused_job_loses_and_repeats_no_record(site, joining, tmp_path):
    urls = [stock(site, 10)]
    del site.pages["/book/29"]
    job = {"JOBDIR": str(tmp_path / "job"), "CONCURRENT_REQUESTS": 1, **joining}

    runs = [crawl(Resumable, urls, CLOSESPIDER_PAGECOUNT=pages, **job) for pages in (2, 7, 11, 0)]

    assert all("scheduler/unserializable" not in run.stats for run in runs)
    assert all(run.items for run in runs[1:])
    assert by_title(item for run in runs for item in run.items) == by_title(
        crawl(Resumable, urls, **joining).items
    )
    assert sum(len(run.items) for run in runs) == 30


@pytest.mark.filterwarnings("ignore:Passing a 'spider' argument to StatsCollector")  # scrapy-redis does.
def test_two_workers_that_share_redis_give_the_records_of_one(site, joining, redis_url):
    urls = [stock(site, 16), site.url("/list/9")]
    site.pages["/list/8"] = list_page(8)
    del site.pages["/book/29"]
    alone = crawl(Resumable, urls, **joining)
    site.requested.clear()
    # Neither start page is sent before both are asked for, so that no worker can take all the work.
    both = threading.Barrier(2, timeout=30)
    for path in ("/list/1", "/list/9"):
        site.pages[path] = lambda _, page=site.pages[path]: (both.wait(), page)[1]
    redis.Redis.from_url(redis_url).rpush("books:start_urls", *(json.dumps({"url": url}) for url in urls))

    class Worker(RedisSpider):
        name = "books"
        redis_batch_size = 1

        async def start(self):
            self.server.incr("workers")
            wait_until(lambda: int(self.server.get("workers")) == 2)
            for request in self.next_requests():
                yield request

    shared = {
        **settings_in("deployment", "REDIS_URL"),
        "REDIS_URL": redis_url,
        "MAX_IDLE_TIME_BEFORE_CLOSE": 1,
        "CONCURRENT_REQUESTS": 1,
        "DOWNLOAD_DELAY": 0.02,
    }
    first, second = (outcome() for outcome in [start_crawl(Worker, **shared, **joining) for _ in range(2)])

    assert first.errors == second.errors == []
    assert first.verdict == second.verdict == "The crawl is whole."
    assert first.items
    assert second.items
    assert by_title(first.items + second.items) == by_title(alone.items)
    assert len(site.requested) == len(set(site.requested)) == 64


EGG = {
    "setup.py": code_in("deployment", "setup("),
    "shop/__init__.py": "",
    "shop/settings.py": code_in("deployment", "pkg://")
    + """
SPIDER_MODULES = ["shop.spiders"]
TELNETCONSOLE_ENABLED = REMOTE_CONTROL_ENABLED = False
TREEWRAPPER_FOLLOW = {"paged.link": "detail"}
""",
    "shop/spiders.py": """
import scrapy

class Books(scrapy.Spider):
    name = "books"

    async def start(self):
        yield scrapy.Request(self.url)
""",
}


def test_wrappers_load_from_an_egg_on_scrapyd(site, tmp_path):
    project, daemon, port = tmp_path / "project", tmp_path / "daemon", free_port()
    for name in ("paged", "detail"):
        save_wrapper(project / "shop" / "wrappers", name)
    for name, text in EGG.items():
        (project / name).write_text(text)
    subprocess.run(
        [sys.executable, "setup.py", "-q", "bdist_egg"], cwd=project, check=True, capture_output=True
    )
    daemon.mkdir()
    (daemon / "scrapyd.conf").write_text(
        f"[scrapyd]\nbind_address = 127.0.0.1\nhttp_port = {port}\npoll_interval = 0.1\nitems_dir = items\n"
    )
    api = requests.Session()
    api.trust_env = False

    def call(method, name, **options):
        return api.request(method, f"http://127.0.0.1:{port}/{name}.json", **options).json()

    with serving([sys.executable, "-m", "scrapyd", "--pidfile="], port, daemon):
        egg = next((project / "dist").glob("*.egg")).read_bytes()
        assert (
            call("POST", "addversion", data={"project": "shop", "version": "1"}, files={"egg": egg})[
                "spiders"
            ]
            == 1
        )
        call("POST", "schedule", data={"project": "shop", "spider": "books", "url": stock(site, 2)})
        wait_until(lambda: call("GET", "daemonstatus")["finished"])

    lines = next((daemon / "items").rglob("*.jl")).read_text().splitlines()
    assert sorted(json.loads(line)["isbn"] for line in lines) == [isbn(number) for number in range(1, 7)]


def test_a_spider_with_start_urls_gives_each_record_once_when_it_is_resumed(site, joining, tmp_path):
    urls, job = [stock(site, 4)], {"JOBDIR": str(tmp_path / "job"), **joining}
    third, site.pages["/list/3"] = site.pages["/list/3"], Reply(status=503)
    first = crawl(Plain, urls, **job)
    site.pages["/list/3"] = third
    second = crawl(Plain, urls, **job)
    assert [run.stats["treewrapper/verdict"] for run in (first, second)] == ["incomplete", "whole"]
    assert sorted(first.column("rank") + second.column("rank")) == list(range(1, 13))


def test_a_job_file_of_version_1_opens(site, joining, tmp_path):
    (tmp_path / "job").mkdir()
    shutil.copy(Path(__file__).parent / "fixtures/formats/job-1.json", tmp_path / "job/treewrapper.json")
    result = crawl(Plain, [stock(site)], JOBDIR=str(tmp_path / "job"), **joining)
    assert "The list at https://shop.example/list/1 was read to page 2, record 6." in result.verdict


@pytest.mark.filterwarnings("ignore:Passing a 'spider' argument to StatsCollector")
def test_redis_keeps_the_joins_of_equal_rows_apart(site, joining, redis_url):
    stock(site)
    head, book, rest = re.split(r"(<div class='book'>.*?</div>)", list_page(1), maxsplit=1)
    site.pages["/list/1"] = head + book * 40 + rest
    options = {
        **settings_in("deployment", "REDIS_URL"),
        **joining,
        "REDIS_URL": redis_url,
        "rank_field": None,
    }
    result = crawl(Resumable, [site.url("/list/1")], **options, CONCURRENT_REQUESTS=1)
    assert result.column("isbn").count(isbn(1)) == 40


@pytest.mark.filterwarnings("ignore:Passing a 'spider' argument to StatsCollector")
@pytest.mark.parametrize("path", ["/forms/token", "/forms/postback", "/paged/load-more-json"])
def test_requests_that_are_no_links_pass_through_redis(redis_url, tmp_path, path):
    class Searching(Resumable):
        def parse(self, response):
            yield tw.search_request(response, "tea", callback=self.results)

        def results(self, response):
            pass

    is_form = "forms" in path
    with demo_site.serving() as shop:
        url, file = shop + path + ("" if is_form else "?q=tea"), tmp_path / "shop.json"
        treewrapper("crawl", url, *(["--query=tea"] if is_form else []), "--save-wrapper", file, cwd=tmp_path)
        options = {**settings_in("deployment", "REDIS_URL"), "REDIS_URL": redis_url}
        result = crawl(Searching if is_form else Resumable, [url], wrappers=[file], **options)
    assert result.column("title") == [product.title for product in search("tea")]
    assert result.verdict == "The crawl is whole."
