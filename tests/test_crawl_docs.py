"""Runs the examples in the pages on crawling, against the example project's shop."""

import doctest
import json
import re
import shlex

import pytest
import scrapy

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


def run_example(demo, monkeypatch, page, spider_name, *setting_names):
    address, folder = demo
    monkeypatch.chdir(folder)
    namespace = {"__name__": __name__}
    exec(compile(code_in(page, f"class {spider_name}(").replace(SHOP, address), page, "exec"), namespace)
    spider = namespace[spider_name]
    assert issubclass(spider, scrapy.Spider)
    settings = settings_in("spiders", "TREEWRAPPER_WRAPPERS")
    for other_page, name in setting_names:
        settings |= settings_in(other_page, name)
    result = crawl(spider, spider.start_urls, **settings)
    assert result.errors == result.warnings == []
    assert result.verdict == "The crawl is whole."
    return result


def test_the_spiders(demo, monkeypatch):
    assert len(run_example(demo, monkeypatch, "monitoring", "Watched").items) == 36
    (merged,) = run_example(demo, monkeypatch, "spiders", "Products").items
    assert (merged["name"], merged["code"]) == ("Jasmine green tea", "TEA-1037")
    assert 10 < max(run_example(demo, monkeypatch, "spiders", "Bargains").column("price")) < 15


def test_the_item_class(demo, monkeypatch):
    assert run_example(demo, monkeypatch, "spiders", "Typed").item_classes == ["Product"]


def test_a_row_for_each_inner_record(site, tmp_path):
    section = (DOCS / "feeds.md").read_text("utf-8").partition("### A row for each")[2]
    records, rows = (re.search(rf"```{kind}\n(.*?)```", section, re.DOTALL)[1] for kind in ("json", "csv"))
    own = type("Own", (Plain,), {"parse": lambda *_: map(json.loads, records.splitlines())})
    site.pages["/"] = "<p>Tea</p>"
    settings = settings_in("feeds", "TREEWRAPPER_CSV_ROWS")
    crawl(own, [site.url()], FEEDS={tmp_path / "feed.csv": {"format": "csv"}}, **settings)
    assert (tmp_path / "feed.csv").read_text() == rows


def test_the_settings(demo, monkeypatch):
    snippets = [
        ("crawling", "TREEWRAPPER_FOLLOW"),
        ("feeds", "TREEWRAPPER_URL_FIELD"),
        ("monitoring", "TREEWRAPPER_FAILED_PAGES_DIR"),
        ("monitoring", "TREEWRAPPER_SAMPLE_DIR"),
    ]
    result = run_example(demo, monkeypatch, "spiders", "Tea", *snippets)
    assert sorted(result.column("rank")) == list(range(1, 37))
    assert all(item["code"] and item["source_url"] for item in result.items)
    assert len(page_files(demo[1] / "sample")) == 42


def test_the_commands(demo):
    address, folder = demo
    for page in ("crawling", "deployment"):
        for command in re.findall(
            r"```sh\nscrapy (.*?)```", (DOCS / f"{page}.md").read_text("utf-8"), re.DOTALL
        ):
            done = run_scrapy(*shlex.split(command.replace("\\\n", "").replace(SHOP, address)), cwd=folder)
            assert done.returncode == 0, done.stderr
    lengths = [len((folder / name).read_bytes().splitlines()) for name in ("tea.csv", "tea.jsonl")]
    assert lengths == [37, 36]
    products = [json.loads(line) for line in (folder / "products.jsonl").read_bytes().splitlines()]
    assert {(item["query"], item["code"][:3]) for item in products} == {
        ("green tea", "TEA"),
        ("telescope", "AST"),
    }


def test_splitting_a_csv_cell():
    outcome = doctest.testfile(str(DOCS / "feeds.md"), module_relative=False, encoding="utf-8")
    assert (outcome.failed, outcome.attempted) == (0, 4)


def test_every_setting_is_listed():
    listed = re.findall(r"^\| `(TREEWRAPPER_\w+)`", (DOCS / "settings.md").read_text("utf-8"), re.MULTILINE)
    assert sorted(listed) == sorted(KNOWN)


def test_the_recipes_for_sites(demo, monkeypatch, tmp_path):
    text = (DOCS / "sites.md").read_text("utf-8").replace("http://127.0.0.1:8765", demo[0])
    for command in re.findall(r"```sh\n(.*?)```", text, re.DOTALL):
        _, *arguments = shlex.split(command)
        done = run_scrapy(*arguments, cwd=tmp_path)
        assert done.returncode == 0, done.stderr
        assert "Jasmine green tea" in (tmp_path / arguments[-1]).read_text("utf-8")
    assert len(run_example(demo, monkeypatch, "sites", "Searching").items) == 36
