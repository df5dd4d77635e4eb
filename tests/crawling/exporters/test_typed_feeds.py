"""Excel, SQLite and Parquet, read back by other libraries."""

import json
import sqlite3
from contextlib import closing
from datetime import date, datetime

import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pyarrow import parquet

import scrapy_treewrapper as tw
from scrapy_treewrapper.crawling.exporters import parquet as parquet_feeds
from scrapy_treewrapper.crawling.exporters import xlsx
from scrapy_treewrapper.crawling.exporters.sqlite import SqliteExporter
from tests.support.cli import treewrapper
from tests.support.crawl import crawl

EXPORTERS = {"xlsx": xlsx.XlsxExporter, "sqlite": SqliteExporter, "parquet": parquet_feeds.ParquetExporter}
PARTS = [("=1+2 bolt", "007", 4, "3 March 2026"), ("Wing nut", "0810", 12, "19 April 2026")]
PARTS += [("Washer", "0021", 1, "25 May 2026")]


def written(folder, kind, items):
    path = folder / f"feed.{kind}"
    with path.open("wb") as file:
        exporter = EXPORTERS[kind](file)
        exporter.start_exporting()
        for item in items:
            exporter.export_item(item)
        exporter.finish_exporting()
    return path


def tables_in(path):
    if path.suffix == ".parquet":
        return {"records": parquet.read_table(path).to_pylist()}
    if path.suffix == ".xlsx":
        sheets = {sheet.title: list(sheet.values) for sheet in openpyxl.load_workbook(path, data_only=True)}
        return {
            name: [dict(zip(rows[0], row, strict=True)) for row in rows[1:]] for name, rows in sheets.items()
        }
    with closing(sqlite3.connect(path)) as database:
        database.row_factory = sqlite3.Row
        names = [row[0] for row in database.execute("SELECT name FROM sqlite_master")]
        return {name: list(map(dict, database.execute(f'SELECT * FROM "{name}"'))) for name in names}


@pytest.fixture
def start(site, tmp_path):
    site.pages["/parts"] = page = "<ul>{}</ul>".format(
        "".join(f"<li><h2>{a}</h2><code>{b}</code><b>${c}.00</b><i>{d}</i></li>" for a, b, c, d in PARTS)
    )
    days = date(2026, 3, 3), date(2026, 4, 19), date(2026, 5, 25)
    records = [
        {"name": name, "code": code, "price": float(price), "added": day}
        for (name, code, price, _), day in zip(PARTS, days, strict=True)
    ]
    tw.learn([tw.Example(page, records)], url_patterns=["*/parts"]).save(tmp_path / "parts.json")
    return site.url("/parts")


def test_the_command_writes_typed_columns_and_text_stays_text(start, tmp_path):
    feeds = [word for kind in EXPORTERS for word in ("-O", f"parts.{kind}")]
    done = treewrapper("crawl", "parts.json", start, *feeds, cwd=tmp_path)
    assert done.returncode == 0, done.stderr
    days = {"xlsx": datetime(2026, 3, 3), "sqlite": "2026-03-03", "parquet": date(2026, 3, 3)}
    for kind, day in days.items():
        first, *others = tables_in(tmp_path / f"parts.{kind}")["records"]
        assert "bolt" in str(first.pop("keywords"))
        assert (first, len(others)) == ({"name": "=1+2 bolt", "code": "007", "price": 4, "added": day}, 2)


def test_a_spider_adds_to_a_database_and_never_spoils_a_workbook(start, tmp_path):
    def run(kind):
        feeds = {str(tmp_path / f"parts.{kind}"): {"format": kind}}
        return crawl(urls=[start], wrappers=[str(tmp_path / "parts.json")], FEEDS=feeds)

    assert run("sqlite").errors == run("sqlite").errors == run("xlsx").errors == []
    assert len(tables_in(tmp_path / "parts.sqlite")["records"]) == 6
    assert "nothing can be added" in run("xlsx").errors[0]
    assert len(tables_in(tmp_path / "parts.xlsx")["records"]) == 3
    done = treewrapper("crawl", "parts.json", start, "-o", "parts.xlsx", cwd=tmp_path)
    assert (done.returncode, "-O" in done.stderr, "Traceback" in done.stderr) == (1, True, False)


@pytest.mark.parametrize("kind", ["xlsx", "sqlite"])
def test_inner_records_get_a_table_that_names_their_holders(tmp_path, kind):
    items = [
        {"name": "a", "reviews": [], "seller": {"town": "Bath"}},
        {"name": "b", "reviews": [{"stars": 5}, {"stars": 3}], "late": 1},
    ]
    assert tables_in(written(tmp_path, kind, items)) == {
        "records": [
            {"_row": 1, "name": "a", "seller.town": "Bath", "late": None},
            {"_row": 2, "name": "b", "seller.town": None, "late": 1},
        ],
        "reviews": [{"_parent": 2, "stars": 5}, {"_parent": 2, "stars": 3}],
    }


def test_parquet_keeps_the_shape(tmp_path):
    items = [{"tags": ["x"], "reviews": [{"stars": 5, "by": None}, {"stars": None, "by": "ant"}]}]
    assert tables_in(written(tmp_path, "parquet", items)) == {"records": items}


@pytest.mark.parametrize("kind", EXPORTERS)
def test_a_column_of_mixed_values_or_huge_numbers_is_text(tmp_path, kind):
    items = [{"size": 4, "id": 12345678901234567890}, {"size": "XL", "id": 1}]
    assert tables_in(written(tmp_path, kind, items))["records"] == [
        {"size": "4", "id": "12345678901234567890"},
        {"size": "XL", "id": "1"},
    ]


def test_what_is_past_the_limits_of_excel_goes_on(tmp_path, monkeypatch):
    monkeypatch.setattr(xlsx, "MAX_ROWS", 4)
    texts = ["ab" * 20_000, "<r>x</r>", "https://a.test/", "{=SUM(A1)}"]
    sheets = tables_in(written(tmp_path, "xlsx", [{"n": n, "text": text} for n, text in enumerate(texts)]))
    rows = [row for sheet in sheets.values() for row in sheet]
    assert (list(sheets), [row["n"] for row in rows]) == (["records", "records (2)"], [0, None, 1, 2, 3])
    assert "".join(row["text"] for row in rows) == "".join(texts)


def test_without_pyarrow_one_line_says_what_to_install(monkeypatch, tmp_path):
    monkeypatch.setattr(parquet_feeds, "find_spec", lambda name: None)
    with pytest.raises(tw.TreeWrapperError, match=r"scrapy-treewrapper\[parquet\]"):
        written(tmp_path, "parquet", [])


NAMES = st.sampled_from(["a", "A", "b c", '"', "_row", "a.b", "b"])
VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=4),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(NAMES, inner, max_size=3),
    max_leaves=6,
)


@pytest.mark.parametrize("kind", EXPORTERS)
@settings(max_examples=60)
@given(items=st.lists(st.dictionaries(NAMES, VALUES, max_size=4), min_size=1, max_size=4))
def test_any_items_give_a_file_with_a_row_for_each(tmp_path_factory, kind, items):
    numbered = [{"n": n, **item} for n, item in enumerate(json.loads(json.dumps(items)))]
    rows = tables_in(written(tmp_path_factory.mktemp(kind), kind, numbered))["records"]
    assert [row["n"] for row in rows] == list(range(len(items)))
