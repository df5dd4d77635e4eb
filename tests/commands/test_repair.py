"""`repair`, and `learn` when it mends the wrapper that it replaces."""

import csv
import os
import re

import pytest
from parsel import Selector

import scrapy_treewrapper as tw
from tests.support.cli import treewrapper
from tests.support.teashop import listing, new_listing, teas, write_lines

URL = "https://shop.example/list?page=1"


def numbered(records):
    return [{**record, "price": float(record["price"][1:])} for record in records]


def without_prices(html):
    return re.sub('<div class="cost">.*?</div>', "", html)


@pytest.fixture
def run(tmp_path):
    page = listing(teas(1), "/list?page=2")
    example = tw.Example(page, numbered(teas(1)), url=URL, complete=True, next_page="Next")
    tw.learn([example], url_patterns=["*/list*"]).save(tmp_path / "shop.json")

    def command(line, status=0):
        done = treewrapper(*line.split(), cwd=tmp_path)
        assert done.returncode == status, done.stderr
        assert "Traceback" not in done.stderr
        return done

    return command


def assert_whole(path):
    wrapper, page = tw.load(path), new_listing(teas(4), "/list?page=5")
    assert (wrapper.fields, wrapper.url_patterns) == (("title", "price", "tags"), ("*/list*",))
    assert wrapper.extract(page) == numbered(teas(4))
    assert wrapper.next_page(page, "https://shop.example/list?page=4") == "https://shop.example/list?page=5"


def test_it_shows_old_and_new_rules_and_values_and_page_text_stays_text(run, tmp_path):
    records = teas(2)
    records[0]["title"] = "<img src=x> Sencha"
    (tmp_path / "new.html").write_text(new_listing(records, "/list?page=3"))
    done = run("repair shop.json new.html -o new.json --report repair.html")
    assert_whole(tmp_path / "new.json")
    price = done.stdout.partition("price: moved, in 5 of 5 records")[2].partition("tags:")[0]
    assert re.search(r"old: .*new: .*cost.*3\.1 +\(nothing\) +8\.45", price, re.DOTALL)
    report = Selector((tmp_path / "repair.html").read_text("utf-8"))
    assert {"<img src=x> Sencha", "3.1", "8.45"} <= set(report.css("td::text").getall())
    assert not report.css("img, script")


def test_losing_a_field_takes_the_users_word(run, tmp_path):
    (tmp_path / "new.html").write_text(without_prices(new_listing(teas(2))))
    done = run("repair shop.json new.html -o new.json --report repair.html --may-lose tags", 1)
    assert "price: lost" in done.stdout
    assert "--may-lose price" in done.stderr
    assert sorted(os.listdir(tmp_path)) == ["new.html", "repair.html", "shop.json"]
    run("repair shop.json new.html -o new.json --may-lose price")
    assert tw.load(tmp_path / "new.json").extract(new_listing(teas(3))) == [
        t | {"price": None} for t in teas(3)
    ]
    run("repair new.json new.html -o again.json")


def test_a_block_page_is_refused(run, tmp_path):
    (tmp_path / "new.html").write_text(
        "<title>Access denied</title><h1>Please verify that you are human</h1>"
    )
    run("repair shop.json new.html -o new.json --report repair.html", 1)
    assert not (tmp_path / "new.json").exists()
    assert "refuses the visitor" in (tmp_path / "repair.html").read_text("utf-8")


@pytest.mark.parametrize("evidence", ["--feed items.csv", "--labels labels.jsonl", "--labels labels.csv"])
def test_old_values_tell_a_price_from_another_number(run, tmp_path, evidence):
    known = numbered(teas(2))
    write_lines(tmp_path / "labels.jsonl", [{"page": "gone.html", "records": known}])
    for name in ("items.csv", "labels.csv"):
        with open(tmp_path / name, "w", newline="") as file:
            rows = [["gone.html", record["title"], record["price"]] for record in known]
            csv.writer(file).writerows([["page", "title", "price"], *rows])
    amounts = iter(["$4.05", "$3.95", "$6.15", "$5.85", "$7.35"])
    page = re.sub(
        '<div class="cost">',
        lambda m: f'<div class="x">{next(amounts)}</div><div class="y">',
        new_listing(teas(2)),
    )
    (tmp_path / "new.html").write_text(page)
    run(f"repair shop.json new.html {evidence} -o new.json")
    assert tw.load(tmp_path / "new.json").extract(page) == known


def test_evidence_of_another_site_is_refused(run, tmp_path):
    write_lines(tmp_path / "items.jsonl", [{"author": "ant"}])
    assert "none of the wrapper's fields" in run("repair shop.json x.html --feed items.jsonl", 1).stderr


@pytest.fixture
def feed(tmp_path, site):
    """The first page's items as CSV, which has no types, with the columns in another order."""
    with open(tmp_path / "items.csv", "w", newline="") as file:
        rows = [
            ["|".join(t["tags"]), t["price"], t["title"], site.url("/list?page=1")] for t in numbered(teas(1))
        ]
        csv.writer(file).writerows([["tags", "price", "title", "page_url"], *rows])


@pytest.mark.parametrize(
    ("records", "repaired"),
    [
        (teas(1), []),
        ([tea | {"price": f"${20 + n}.49"} for n, tea in enumerate(teas(1))], ["price"]),
        (teas(3), ["title", "price", "tags"]),
    ],
    ids=["same values", "new prices", "other records"],
)
def test_learn_keeps_all_that_the_old_wrapper_had(run, tmp_path, site, feed, records, repaired):
    site.pages["/list?page=1"] = new_listing(records, "/list?page=2")
    done = run("learn --feed items.csv -o shop.json --save-labels kept.jsonl", 1 if repaired else 0)
    if repaired:
        (tmp_path / "shop.json.new").replace(tmp_path / "shop.json")
    assert_whole(tmp_path / "shop.json")
    assert re.findall(r"^(\w+): (?:moved|kept)", done.stderr, re.MULTILINE) == repaired
    assert "(next page): moved, on 1 of 1 page" in done.stderr
    run("check shop.json kept.jsonl")


@pytest.mark.parametrize("source", ["--feed items.csv", "labels.jsonl --refetch"])
def test_learn_drops_no_field_without_the_users_word(run, tmp_path, site, feed, source):
    write_lines(tmp_path / "labels.jsonl", [{"page": site.url("/list?page=1"), "records": teas(1)}])
    site.pages["/list?page=1"] = without_prices(new_listing(teas(1)))
    old = (tmp_path / "shop.json").read_bytes()
    assert "--may-lose price" in run(f"learn {source} -o shop.json --save-labels kept.jsonl", 1).stderr
    assert (tmp_path / "shop.json").read_bytes() == old
    assert not (tmp_path / "kept.jsonl").exists()
    done = run(f"learn {source} -o shop.json --may-lose price")
    assert 'the field "price" is lost' in done.stderr
    assert "next-page link is on none of these pages" in done.stderr
    assert tw.load(tmp_path / "shop.json").extract(new_listing(teas(3))) == [
        t | {"price": None} for t in teas(3)
    ]


def test_learn_leaves_the_old_wrapper_when_the_site_blocks_it(run, tmp_path, site, feed):
    site.pages["/list?page=1"] = "<title>Access denied</title><h1>Please verify that you are human</h1>"
    old = (tmp_path / "shop.json").read_bytes()
    run("learn --feed items.csv -o shop.json --may-lose title --may-lose price --may-lose tags", 1)
    assert (tmp_path / "shop.json").read_bytes() == old
