"""Each kind of search site in the demo shop gives all its records, with no labels and no code."""

import json
import os
import re
import subprocess
import sys
from contextlib import suppress

import pytest
import scrapy

import scrapy_treewrapper as tw
from example_project.demo_site import serving
from example_project.demo_site.catalogue import PRODUCTS, search
from example_project.demo_site.sessions import MEMBER
from tests.support.cli import treewrapper
from tests.support.crawl import crawl

GRAPHQL = {
    "query": "query Find($words: String, $after: String) { search(words: $words, after: $after) { edges } }",
    "variables": {"words": "{query}"},
}


@pytest.fixture(scope="module")
def shop():
    with serving() as address:
        yield address


@pytest.fixture
def run(tmp_path):
    def run(*arguments, status=0):
        done = treewrapper(*arguments, cwd=tmp_path)
        assert done.returncode == status, done.stderr
        done.records = [json.loads(line) for line in done.stdout.splitlines() if line.startswith("{")]
        return done

    return run


def titles_for(query):
    return [product.title for product in search(query)]


def titles_in(records, query=None):
    return [record["title"] for record in records if query in (None, record.get("query"))]


@pytest.mark.parametrize(
    "path",
    [
        *(
            f"/paged/{kind}"
            for kind in ("button", "onclick", "number", "endless", "load-more", "load-more-json")
        ),
        *(f"/api/{kind}" for kind in ("offset", "page", "cursor", "link")),
    ],
)
def test_a_pager_is_followed_and_its_wrapper_serves_a_spider(shop, run, tmp_path, path):
    done = run("crawl", f"{shop}{path}?q=tea", "--save-wrapper", "shop.json")
    assert titles_in(done.records) == titles_for("tea")
    assert "with 6 new records" in done.stderr
    assert done.records[-1]["url"] == shop + search("tea")[-1].link

    result = crawl(urls=[f"{shop}{path}?q=green"], wrappers=[tmp_path / "shop.json"], JOBDIR=tmp_path / "job")
    assert result.column("title") == titles_for("green")
    assert result.stats["treewrapper/verdict"] == "whole", result.verdict
    assert "scheduler/unserializable" not in result.stats


@pytest.mark.parametrize("path", ["/", "/forms/token", "/forms/session", "/forms/postback"])
def test_a_search_form_is_submitted(shop, run, tmp_path, path):
    queries = ["tea", "green tea", "no such thing"]
    done = run("crawl", shop + path, *(f"--query={one}" for one in queries), "--save-wrapper", "shop.json")
    for query in queries:
        assert titles_in(done.records, query) == titles_for(query)

    class Searching(scrapy.Spider):
        name = "searching"

        def parse(self, response):
            yield tw.search_request(response, "tea", callback=self.results)

        def results(self, response):
            pass

    result = crawl(Searching, [shop + path], wrappers=[tmp_path / "shop.json"])
    assert titles_in(result.items, "tea") == titles_in(result.items) == titles_for("tea")
    assert result.stats["treewrapper/verdict"] == "whole", result.verdict


def test_a_cursor_in_the_body_of_a_copied_request(shop, run, tmp_path):
    command = (
        f"curl '{shop}/api/graphql' -H 'content-type: application/json' --data-raw '{json.dumps(GRAPHQL)}'"
    )
    (tmp_path / "request.txt").write_text(command)
    done = run("crawl", "--curl", "request.txt", "--query", "tea", "--query", "green")
    assert [titles_in(done.records, one) for one in ("tea", "green")] == [
        titles_for("tea"),
        titles_for("green"),
    ]


def test_a_login_and_its_end(shop, run, tmp_path):
    request = tmp_path / "request.txt"
    request.write_text(f"curl '{shop}/members?q=tea' \\\n  -b 'theme=dark; member={MEMBER}'")
    done = run("crawl", "--curl", request, "--save-wrapper", "shop.json", "-L", "DEBUG", "-s", "JOBDIR=job")
    assert titles_in(done.records) == titles_for("tea")
    assert len(run("extract", "shop.json", "--curl", request).records) == 6
    run("suggest", "--curl", request, "--save-labels", "labels.jsonl")
    first, second = titles_for("tea")[:2]
    run("learn", "--curl", request, f"title={first}", f"title={second}", "-o", "learned.json")
    written = [file.read_bytes() for file in tmp_path.rglob("*") if file.is_file() and file != request]
    assert not any(MEMBER.encode() in data for data in [*written, done.stderr.encode()])

    request.write_text(request.read_text().replace(MEMBER, "demo-00000000"))
    for arguments in (["crawl", "shop.json"], ["suggest"]):
        said = run(*arguments, "--curl", request, status=1).stderr
        assert "expired" in said
        assert "repair" not in said


def test_a_sitemap_gives_the_pages_of_its_main_template(shop, run):
    done = run("crawl", f"{shop}/sitemap.xml", "--save-wrapper", "shop.json")
    assert {one["url"]: one["title"] for one in done.records} == {shop + p.link: p.title for p in PRODUCTS}
    assert len(run("crawl", "shop.json", f"{shop}/products.xml.gz", "--max-pages", "7").records) == 7


def test_linked_pages_add_their_fields(shop, run):
    done = run("crawl", f"{shop}/search?q=tea", "--follow", "url", "--save-wrapper", "shop.json")
    weights = {record["title"]: record["weight"] for record in done.records}
    assert weights == {product.title: product.grams for product in search("tea")}
    assert "detail_title" not in done.records[0]
    assert "--follow shop.url=shop_url.json" in done.stderr
    again = run("crawl", "shop.json", f"{shop}/search?q=green", "--follow", "url")
    assert {record["title"] for record in again.records if record["weight"]} == set(titles_for("green"))


def test_what_needs_javascript_says_so(shop, run):
    done = run("crawl", f"{shop}/paged/script?q=tea", status=1)
    assert titles_in(done.records) == titles_for("tea")[:6]
    assert 'offers more with "load more", but that needs JavaScript' in done.stderr


@pytest.mark.parametrize(
    ("path", "label"),
    [
        ("/paged/button", "Next"),
        ("/paged/load-more", "Load more"),
        ("/paged/number", "Next"),
        ("/paged/number", "?p=2"),
        ("/paged/endless", None),
    ],
)
def test_learn_proves_the_way_on(shop, run, path, label):
    url, pairs = f"{shop}{path}?q=tea", [f"title={title}" for title in titles_for("tea")[:3]]
    done = run("learn", url, *pairs, *(["--next-page", label] if label else []), "-o", "shop.json")
    assert "with 6 new records" in done.stderr
    assert "warning" not in done.stderr
    assert titles_in(run("crawl", "shop.json", url).records) == titles_for("tea")


@pytest.mark.parametrize("path", ["/paged/load-more", "/api/cursor"])
def test_a_paused_job_goes_on(shop, run, path):
    job = ["crawl", f"{shop}{path}?q=tea", "-s", "JOBDIR=job"]
    paused = run(*job, "-s", "CLOSESPIDER_ITEMCOUNT=7", "-s", "DOWNLOAD_DELAY=0.3").records
    assert len(paused) < len(titles_for("tea"))
    assert titles_in(paused + run(*job).records) == titles_for("tea")


def test_a_terminal_shows_the_progress(shop, tmp_path):
    screen, terminal = os.openpty()
    command = [sys.executable, "-m", "scrapy", "treewrapper", "crawl", f"{shop}/paged/endless?q=tea"]
    with subprocess.Popen(
        [*command, "-s", "DOWNLOAD_DELAY=0.3", "-O", "a.csv"], stderr=terminal, cwd=tmp_path
    ):
        os.close(terminal)
        shown = b""
        with suppress(OSError):  # That is how a terminal ends.
            while more := os.read(screen, 4096):
                shown += more
    os.close(screen)
    assert re.search(rf"\d pages?, \d+ of {len(titles_for('tea'))} records", shown.decode())
