"""Runs the examples in the pages on crawling, against the example project's shop."""

import json
import re
import shlex

import pytest

from example_project.demo_site import serving
from scrapy_treewrapper.crawling.fetching.pagefiles import page_files
from scrapy_treewrapper.crawling.settings.options import KNOWN
from tests.support.cli import scrapy as run_scrapy
from tests.support.crawl import DOCS, Plain, code_in, crawl, settings_in
from tests.support.demo import learned

SHOP = "https://shop.example"


@pytest.fixture(scope="module")
def demo(tmp_path_factory):
    """The shop's address, and a folder that holds its wrappers."""
    folder = tmp_path_factory.mktemp("demo")
    learned("results", url_patterns=["*/search?*"]).save(folder / "wrappers" / "results.json")
    product = learned("product", url_patterns=["*/product/*"], html_fields=["description"])
    product.save(folder / "wrappers" / "product.json")
    with serving() as address:
        yield address, folder


def run_spider(demo, monkeypatch, spider, **settings):
    monkeypatch.chdir(demo[1])
    settings |= settings_in("spiders", "TREEWRAPPER_WRAPPERS")
    result = crawl(spider, [f"{demo[0]}/search?q=tea"], **settings)
    assert result.errors == result.warnings == []
    assert result.verdict == "The crawl is whole."
    return result


def test_the_spider(demo, monkeypatch):
    namespace = {"__name__": __name__}
    exec(code_in("spiders", "class Bargains("), namespace)
    assert 10 < max(run_spider(demo, monkeypatch, namespace["Bargains"]).column("price")) < 15


def test_the_settings(demo, monkeypatch):
    result = run_spider(
        demo,
        monkeypatch,
        Plain,
        **settings_in("crawling", "TREEWRAPPER_FOLLOW"),
        **settings_in("monitoring", "TREEWRAPPER_FAILED_PAGES_DIR"),
        TREEWRAPPER_URL_FIELD="source_url",
        TREEWRAPPER_RANK_FIELD="rank",
        TREEWRAPPER_SAMPLE_DIR="sample",
    )
    assert sorted(result.column("rank")) == list(range(1, 37))
    assert all(item["code"] and item["source_url"] for item in result.items)
    assert len(page_files(demo[1] / "sample")) == 42


def test_a_row_for_each_inner_record(site, tmp_path):
    records = [
        {"name": "Sencha", "reviews": [{"author": "ant", "stars": 5}, {"author": "bee", "stars": 3}]},
        {"name": "Mate", "reviews": []},
    ]
    own = type("Own", (Plain,), {"parse": lambda *_: records})
    site.pages["/"] = "<p>Tea</p>"
    crawl(own, [site.url()], FEEDS={tmp_path / "feed.csv": {"format": "csv"}}, TREEWRAPPER_CSV_ROWS="reviews")
    rows = ["name,reviews.author,reviews.stars", "Sencha,ant,5", "Sencha,bee,3", "Mate,,"]
    assert (tmp_path / "feed.csv").read_text().splitlines() == rows


def test_the_commands(demo):
    address, folder = demo
    for page in ("crawling", "deployment"):
        for command in re.findall(
            r"```sh\nscrapy (.*?)```", (DOCS / f"{page}.md").read_text("utf-8"), re.DOTALL
        ):
            done = run_scrapy(*shlex.split(command.replace("\\\n", "").replace(SHOP, address)), cwd=folder)
            assert done.returncode == 0, done.stderr
    assert len((folder / "tea.jsonl").read_bytes().splitlines()) == 36
    products = [json.loads(line) for line in (folder / "products.jsonl").read_bytes().splitlines()]
    assert {(item["query"], item["code"][:3]) for item in products} == {
        ("green tea", "TEA"),
        ("telescope", "AST"),
    }


def test_every_setting_is_listed():
    listed = re.findall(r"^\| `(TREEWRAPPER_\w+)`", (DOCS / "settings.md").read_text("utf-8"), re.MULTILINE)
    assert sorted(listed) == sorted(KNOWN)


def test_the_recipes_for_sites(demo, tmp_path):
    text = (DOCS / "sites.md").read_text("utf-8").replace("http://127.0.0.1:8765", demo[0])
    for command in re.findall(r"```sh\n(.*?)```", text, re.DOTALL):
        _, *arguments = shlex.split(command)
        done = run_scrapy(*arguments, cwd=tmp_path)
        assert done.returncode == 0, done.stderr
        assert "Jasmine green tea" in (tmp_path / arguments[-1]).read_text("utf-8")
