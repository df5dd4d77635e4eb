import csv
import datetime
import enum
import gzip
import json
from xml.etree import ElementTree

import numpy as np
import pydantic
import pytest
import scrapy
from hypothesis import example, given
from hypothesis import strategies as st
from lxml import etree

from scrapy_treewrapper.crawling.exporters.csv import CsvExporter
from scrapy_treewrapper.crawling.exporters.json import JsonExporter, JsonLinesExporter
from scrapy_treewrapper.crawling.exporters.provenance import Provenance
from scrapy_treewrapper.crawling.exporters.xml import XmlExporter
from tests.support.bookshop import isbn, save_wrapper, stock
from tests.support.crawl import Plain, crawl
from tests.support.feeds import export, table

ANY_TEXT = st.text(st.characters(exclude_categories=()) | st.sampled_from("\x00\r\n\"|,'=-<&: "), max_size=8)
VALUES = st.recursive(
    st.none() | ANY_TEXT | st.integers() | st.floats(),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(ANY_TEXT, inner, max_size=3),
    max_leaves=5,
)
ITEMS = st.lists(st.dictionaries(ANY_TEXT, VALUES, min_size=1, max_size=4), min_size=1, max_size=4)
ENCODINGS = st.sampled_from(["utf-8", "iso-8859-1", None])


@given(ITEMS, ENCODINGS)
@example([{"0": None}, {"": None}], "utf-8")
def test_any_items_make_valid_and_whole_feeds(items, encoding):
    def text(exporter_class):
        return export(exporter_class, items, encoding=encoding).decode(encoding or "utf-8")

    assert len(json.loads(text(JsonExporter))) == len(items)
    assert len([json.loads(line) for line in text(JsonLinesExporter).split("\n")[:-1]]) == len(items)
    for parser in (etree, ElementTree):
        root = parser.fromstring(export(XmlExporter, items, encoding=encoding))
        assert [len(element) for element in root] == [len(item) for item in items]
    rows = table(text(CsvExporter).encode())
    assert [len(row) for row in rows] == [len({name for item in items for name in item})] * (len(items) + 1)
    assert not [cell for row in rows for cell in row if cell.lstrip().startswith(("=", "@"))]


@given(st.lists(st.text(st.sampled_from('ab |",\n\\é'), max_size=5), min_size=1, max_size=4))
def test_a_list_in_csv_splits_into_what_it_was(entries):
    cell = table(export(CsvExporter, [{"list": entries}]))[1][0]
    assert next(csv.reader([cell], delimiter="|")) == entries


def test_csv_cells_are_readable():
    item = {
        "tags": ["leaf", "loose"],
        "none": [],
        "keywords": [{"word": "tea", "relevance": 0.83}, {"word": "green", "relevance": 0.5}],
        "nested": {"size": None},
    }
    assert table(export(CsvExporter, [item]))[1] == ["leaf|loose", "", "tea:0.83|green:0.5", '{"size": null}']


@pytest.mark.parametrize("value", ["=1+1", "+A1", "-1+A1", "@SUM(A1)", "\t=1", " =1", "＝1", "'=1", "- item"])
def test_text_never_becomes_a_formula(value):
    assert table(export(CsvExporter, [{value: value, "list": [value]}])) == [
        [f"'{value}", "list"],
        [f"'{value}"] * 2,
    ]


@pytest.mark.parametrize(
    "value", [-5, -1.5, "-5", "-1,299.50", "+3", "-12%", "-1e-3", "-$4.50", "a=b", "'quoted'"]
)
def test_numbers_and_harmless_text_stay_as_they_are(value):
    assert table(export(CsvExporter, [{"a": value}]))[1] == [str(value)]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_late_columns_and_appended_runs_make_one_table(tmp_path, encoding):
    long = "x" * 200_000
    for items in ([{"a": "é"}, {"b": long}], [{"b": 3}], [{"c": 4, "a": 5}]):
        with open(tmp_path / "feed.csv", "ab") as file:
            export(CsvExporter, items, file, encoding=encoding, delimiter=";")
    text = (tmp_path / "feed.csv").read_bytes().decode(encoding)
    assert text == f"a;b;c\r\né;;\r\n;{long};\r\n;3;\r\n5;;4\r\n"


def test_rows_reach_a_local_file_before_the_crawl_ends(tmp_path):
    with open(tmp_path / "feed.csv", "wb") as file:
        exporter = CsvExporter(file, provenance=Provenance(), expects_ours=True)
        exporter.export_item({"a": 1})
        file.flush()
        assert (tmp_path / "feed.csv").read_bytes() == b"a\r\n1\r\n"
        exporter.finish_exporting()


def test_the_users_csv_options_win():
    class Priced(scrapy.Item):
        price = scrapy.Field(serializer=lambda value: f"{value} EUR")
        tags = scrapy.Field()
        other = scrapy.Field()

    items = [Priced(price=3, tags=["a", "b"], other=1)]
    options = {
        "fields_to_export": {"tags": "Tags", "price": "Price"},
        "join_multivalued": "/",
        "delimiter": "\t",
    }
    assert export(CsvExporter, items, **options) == b"Tags\tPrice\r\na/b\t3 EUR\r\n"
    assert export(CsvExporter, items, fields_to_export=["other"], include_headers_line=False) == b"1\r\n"
    assert export(CsvExporter, []) == b""


def test_xml_keeps_odd_names_in_an_attribute():
    item = {"list price": None, "c++": "a\x0bb", "2nd": [1], "größe": "<b>"}
    fields = etree.fromstring(export(XmlExporter, [item]))[0]
    assert [(field.tag, field.get("name"), "".join(field.itertext())) for field in fields] == [
        ("list_price", "list price", ""),
        ("c__", "c++", "a\ufffdb"),
        ("_2nd", "2nd", "1"),
        ("größe", None, "<b>"),
    ]


def test_json_takes_numpy_values_and_nan():
    item = {"a": np.float32(0.5), "b": np.arange(2), "c": float("nan")}
    assert json.loads(export(JsonLinesExporter, [item])) == {"a": 0.5, "b": [0, 1], "c": None}


THREAD = {
    "title": "Tea",
    "open": False,
    "since": "2024-03-04",
    "owner": {"name": "ant", "badge": None},
    "editor": None,
    "posts": [{"by": "bee", "replies": [{"by": "cat", "liked": True}]}, {"by": "dog", "replies": []}],
}


def test_nested_records_keep_their_shape_in_every_format():
    assert json.loads(export(JsonExporter, [THREAD])) == [THREAD]
    item = etree.fromstring(export(XmlExporter, [THREAD]))[0]
    assert item.xpath("posts/value/by/text()") == ["bee", "dog"]
    assert item.xpath("posts/value[1]/replies/value/liked/text() | owner/*/text()") == ["ant", "True"]
    row = dict(zip(*table(export(CsvExporter, [THREAD])), strict=True))
    assert (row["open"], row["since"], row["editor"]) == ("False", "2024-03-04", "")
    assert json.loads(row["owner"]) == THREAD["owner"]
    assert list(map(json.loads, next(csv.reader([row["posts"]], delimiter="|")))) == THREAD["posts"]


def test_inner_items_and_the_values_that_their_classes_make_are_written():
    class Size(enum.Enum):
        LARGE = "large"

    class Offer(pydantic.BaseModel):
        link: pydantic.HttpUrl
        until: datetime.date
        size: Size

    item = {"offers": [Offer(link="https://shop.example/1", until="2024-03-04", size="large")]}
    offer = {"link": "https://shop.example/1", "until": "2024-03-04", "size": "large"}
    assert json.loads(export(JsonLinesExporter, [item])) == {"offers": [offer]}
    offer["size"] = "Size.LARGE"  # As Scrapy writes it.
    assert table(export(CsvExporter, [item], rows="offers"))[1] == list(offer.values())
    assert etree.fromstring(export(XmlExporter, [item])).xpath("//offers/value/*/text()") == [*offer.values()]


def test_two_wrappers_and_a_spider_share_the_feeds_of_a_crawl(site, tmp_path):
    class Own(Plain):
        def parse(self, response):
            yield {"page title": response.css("title::text").get()}

    wrappers = [save_wrapper(tmp_path, name) for name in ("books", "detail")]
    feeds = {tmp_path / f"feed.{kind}": {"format": kind} for kind in ("json", "jsonl", "xml", "csv")}
    feeds[tmp_path / "feed.gz"] = {
        "format": "csv",
        "postprocessing": ["scrapy.extensions.postprocessing.GzipPlugin"],
    }

    result = crawl(Own, [stock(site), site.url("/book/1")], wrappers=wrappers, FEEDS=feeds)

    assert len(result.items) == 6
    assert result.errors == []
    assert json.loads((tmp_path / "feed.json").read_text()) == result.items
    assert list(map(json.loads, (tmp_path / "feed.jsonl").read_text().splitlines())) == result.items
    assert len(etree.parse(tmp_path / "feed.xml").xpath("/items/item[keywords/value/word]")) == 4
    header, *rows = table((tmp_path / "feed.csv").read_bytes())
    assert set(header) == {"title", "link", "price", "tags", "isbn", "page title", "keywords"}
    assert {row[header.index("isbn")] for row in rows} == {"", isbn(1)}
    assert table(gzip.decompress((tmp_path / "feed.gz").read_bytes())) == [header, *rows]


@pytest.mark.parametrize("base", [JsonExporter, JsonLinesExporter])
def test_json_keeps_to_chosen_fields_and_to_a_subclass_that_serializes(base):
    class Shouting(base):
        def serialize_field(self, field, name, value):
            return value.upper()

    items = [{"name": "tea", "maker": "ann"}]
    assert b'{"name": "TEA", "maker": "ANN"}' in export(Shouting, items)
    assert b'{"maker": "ann"}' in export(base, items, fields_to_export=["maker"])
