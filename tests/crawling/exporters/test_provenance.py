"""The project's own values are written as Scrapy writes them, and ours in our form, wherever they end up."""

import copy
import gzip
import io

import pytest
import scrapy
from hypothesis import given
from hypothesis import strategies as st
from lxml import etree
from scrapy.exporters import CsvItemExporter

import scrapy_treewrapper as tw
from scrapy_treewrapper.crawling.exporters import provenance
from scrapy_treewrapper.crawling.exporters.csv import CsvExporter
from scrapy_treewrapper.crawling.exporters.provenance import Provenance
from tests.support.crawl import Plain, crawl
from tests.support.feeds import export, table

FORMATS = ("json", "jsonlines", "jsonl", "jl", "xml", "csv", "pickle", "marshal")
GZIP = {"postprocessing": ["scrapy.extensions.postprocessing.GzipPlugin"], "gzip_mtime": 0}
OWN = {"phone": "+44 20 7946 0000", "sizes": ["a", "b"], "fax": None}
AS_SCRAPY_WRITES_IT = {"phone": "+44 20 7946 0000", "sizes": "a,b", "fax": ""}
FORMULA = '=HYPERLINK("x")'


def shop(*products):
    entries = (
        f"<li><h3>{title}</h3><p>{''.join(f'<i>{tag}</i>' for tag in tags)}</p></li>"
        for title, tags in products
    )
    return f"<html><body><ul>{''.join(entries)}</ul></body></html>"


@pytest.fixture
def wrapper(site, tmp_path):
    products = [("Green tea", ["loose", "leaf"]), ("Black tea", ["bag", "strong", "dark"])]
    labels = [{"title": title, "tags": tags} for title, tags in products]
    tw.learn([tw.Example(shop(*products), labels, url=site.url("/shop"))]).save(tmp_path / "shop.json")
    site.pages["/shop"] = shop((FORMULA, ["red", "hot"]), ("Mate", ["wild", "green"]))
    site.pages["/about/us"] = "<p>We sell tea and teapots.</p>"
    return str(tmp_path / "shop.json")


def rows_of(data):
    header, *rows = table(data)
    return [dict(zip(header, row, strict=True)) for row in rows]


class Awkward(Plain):
    def parse(self, response):
        yield OWN | {"=title": "=1+1", "list price": float("nan"), "more": {"a": [1]}, "raw": "é\x0b"}
        yield {"late": 1, "phone": "-1+A1", "sizes": [1, 2], "fax": False}
        yield {"phone": b"-1+A1"}  # JSON cannot hold it.


CHOSEN = {"fields": {"phone": "Phone", "more.a": "A", "fax": "Fax"}, "encoding": "utf-16", "indent": 2}


@pytest.mark.parametrize(("options", "has_wrapper"), [({}, False), ({}, True), (GZIP, True), (CHOSEN, True)])
def test_with_no_value_of_ours_the_feeds_are_scrapys_to_the_byte(
    site, tmp_path, wrapper, options, has_wrapper
):
    def written(folder, **settings):
        feeds = {tmp_path / folder / f"feed.{kind}": {"format": kind} | options for kind in FORMATS}
        for _ in ("write", "append"):
            crawl(Awkward, [site.url("/about/us")], FEEDS=feeds, **settings)
        return {path.name: path.read_bytes() for path in feeds}

    ours = written("ours", keywords=0, wrappers=[wrapper] if has_wrapper else [])
    assert ours == written("scrapys", ADDONS={})
    assert all(ours.values())


def test_a_vector_leaves_the_rest_of_its_item_alone(site, tmp_path, wrapper):
    class Contact(scrapy.Item):
        phone, sizes, fax, keywords = (scrapy.Field() for _ in range(4))

    class Own(Plain):
        def parse(self, response):
            yield Contact(OWN)

    feeds = {tmp_path / f"feed.{kind}": {"format": kind} for kind in ("csv", "xml")}
    crawl(Own, [site.url("/about/us")], FEEDS=feeds)

    [row] = rows_of((tmp_path / "feed.csv").read_bytes())
    assert {entry.partition(":")[0] for entry in row.pop("keywords").split("|")} == {"sell", "tea", "teapots"}
    assert row == AS_SCRAPY_WRITES_IT
    assert etree.parse(tmp_path / "feed.xml").xpath("//fax/text()") == ["None"]


class Merging(Plain):
    def parse(self, response):
        return [dict(OWN), dict(OWN)]


class Copying(Plain):
    def parse(self, response):
        for record in response.meta["treewrapper_records"]:
            yield OWN | {"title": record["title"], "tags": list(record["tags"])}


class Renaming:
    def process_item(self, item):
        item = copy.deepcopy(item)
        item["name"], item["labels"] = item.pop("title").upper() + "!", item.pop("tags")
        return item


@pytest.mark.parametrize(("spider", "output"), [(Merging, "merge"), (Copying, "callback")])
@pytest.mark.parametrize("is_renamed", [False, True])
def test_one_item_holds_values_of_both_kinds(site, tmp_path, wrapper, spider, output, is_renamed):
    crawl(
        spider,
        [site.url("/shop")],
        wrappers=[wrapper],
        output=output,
        keywords=0,
        ITEM_PIPELINES={Renaming: 100} if is_renamed else {},
        FEEDS={tmp_path / "feed.csv": {"format": "csv"}},
    )
    ours = [{"title": f"'{FORMULA}", "tags": "red|hot"}, {"title": "Mate", "tags": "wild|green"}]
    if is_renamed:
        ours = [{"name": row["title"].upper() + "!", "labels": row["tags"]} for row in ours]
    assert rows_of((tmp_path / "feed.csv").read_bytes()) == [AS_SCRAPY_WRITES_IT | row for row in ours]


def test_records_that_come_after_the_projects_items_get_their_columns(site, tmp_path, wrapper):
    class Own(Plain):
        async def start(self):
            yield dict(OWN)
            yield scrapy.Request(site.url("/shop"))

    feeds = {tmp_path / f"feed.{kind}": {"format": kind} for kind in ("csv", "xml")}
    feeds[tmp_path / "feed.gz"] = {"format": "csv"} | GZIP
    assert crawl(Own, wrappers=[wrapper], keywords=0, FEEDS=feeds).errors == []

    data = (tmp_path / "feed.csv").read_bytes()
    assert table(data) == [
        ["phone", "sizes", "fax", "title", "tags"],
        ["+44 20 7946 0000", "a,b", "", "", ""],
        ["", "", "", f"'{FORMULA}", "red|hot"],
        ["", "", "", "Mate", "wild|green"],
    ]
    assert gzip.decompress((tmp_path / "feed.gz").read_bytes()) == data
    assert len(etree.parse(tmp_path / "feed.xml").getroot()) == 3


def test_a_value_that_comes_after_a_pipe_has_its_header_is_kept_and_named(caplog):
    noted, file = Provenance(), io.BytesIO()
    exporter = CsvExporter(file, provenance=noted)
    exporter.export_item({"a": "+b"})
    noted.note({"c": "+d"})
    exporter.export_item({"c": "+d", "a": "+b"})
    exporter.finish_exporting()
    assert file.getvalue() == b"a\r\n+b\r\n+b,'+d\r\n"
    assert "last columns appeared: c." in caplog.text


VALUES = st.recursive(
    st.none() | st.text("=+a ,|é", max_size=4) | st.integers() | st.floats() | st.just(b"=b"),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.sampled_from("xy"), inner),
    max_leaves=4,
)


@given(st.lists(st.fixed_dictionaries({"=a": VALUES, "b": VALUES}), min_size=1, max_size=3))
def test_own_cells_are_scrapys_in_a_crawl_that_has_records(items):
    noted, file = Provenance(), io.BytesIO()
    noted.note({"title": "@tea", "tags": ["loose", "leaf"]})
    exporter = CsvExporter(file, provenance=noted)
    for item in items:
        exporter.export_item(item)
    assert file.getvalue() == export(CsvItemExporter, items)


def test_a_record_inside_a_field_of_the_projects_is_ours():
    noted = Provenance()
    noted.note({"title": "Tea", "price": 3})
    assert noted.is_ours("results", [{"title": "Tea", "price": 3}])
    assert not noted.is_ours("seller", {"title": "Acme"})


def test_only_the_latest_values_are_remembered(monkeypatch):
    monkeypatch.setattr(provenance, "_MOST_TRACES", 10)
    noted = Provenance()
    for number in range(100, 200):
        noted.note({"title": f"={number}"})
    assert (noted.is_ours("early", "=100"), noted.is_ours("late", "=199")) == (False, True)
