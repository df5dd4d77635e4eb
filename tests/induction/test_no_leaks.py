"""A wrapper that is learned from a signed-in page can be committed and shared."""

import json
import re
import warnings

import pytest
from hypothesis import given
from hypothesis import strategies as st

import scrapy_treewrapper as tw
from scrapy_treewrapper.health.shapes import form_of
from scrapy_treewrapper.privacy.hashes import HashedText, outline_of
from scrapy_treewrapper.wrappers import loads
from tests.support.learning import response
from tests.wrappers.written import FORMATS

KEY = "sk_live_9fQ2xLm8Zp4Rt7Vb1Nc6"
SID = "a81f09c4"
URL = f"https://ada:hunter2@shop.example/orders?sid={SID}"
PRIVATE = ("ada@", "example.org", "Lovelace", "9fQ2", SID, "hunter2", "Marylebone")
ORDERS = [
    ("Walnut desk", "120.00"),
    ("Reading lamp", "35.50"),
    ("Pregnancy pillow", "49.90"),
    ("Insulin cooler", "18.20"),
    ("Divorce handbook", "22.75"),
    ("Hearing aid case", "9.10"),
]
HEADERS = [
    f"<div><p>Signed in as ada@example.org</p><p>Ada Lovelace</p><p>API key {KEY}</p></div>",
    f"<header><b>ada@example.org</b><a href='/me?sid={SID}' title='Ada Lovelace'>Ada Lovelace</a></header>",
    f"<header class='site-header'><span>Deliver to Marylebone</span><b>{KEY}</b><b>Ada Lovelace</b></header>",
]


def page(header, body):
    return (
        f"<html><body data-user='ada@example.org' data-key='{KEY}'>{header}{body}"
        "<p>Open on weekdays</p><p>Returns are free</p><p>Prices include tax</p></body></html>"
    )


def listing(header, orders, tag="li"):
    rows = "".join(
        f"<{tag}><a href='/order/{price[:2]}?sid={SID}'>{name}</a> <i>${price}</i></{tag}>"
        for name, price in orders
    )
    return page(header, f"<ul>{rows}</ul><a href='/orders?sid={SID}&amp;page=2'>Next</a>")


def detail(header, name, price):
    return page(header, f"<p>{name}</p><p>Billed to ada@example.org: {price}</p>")


def assert_no_leak(wrapper, tmp_path, unlabelled):
    wrapper.save(tmp_path / "wrapper.json")
    stored = (tmp_path / "wrapper.json").read_text()
    words = [word for name, price in unlabelled for word in (name.split()[0], price.rstrip("0"))]
    assert [word for word in (*PRIVATE, *words) if word in stored] == [], stored
    return tw.load(tmp_path / "wrapper.json")


@pytest.fixture(autouse=True)
def _no_advice():
    warnings.simplefilter("ignore", UserWarning)


@pytest.mark.parametrize("header", HEADERS)
@pytest.mark.parametrize("method", ["tree", "tree-classic", "lr"])
def test_a_list(tmp_path, header, method):
    labels = [{"link": f"/order/{p[:2]}?sid={SID}", "name": n, "price": f"${p}"} for n, p in ORDERS[:2]]
    examples = [
        tw.Example(listing(header, ORDERS[:4]), labels, url=URL, next_page="Next"),
        tw.Example(page(header, "<p>Ada Lovelace has bought nothing</p>"), [], url=URL, complete=True),
    ]
    wrapper = tw.learn(examples, method, unlabelled=[listing(header, ORDERS[3:])])
    stored = assert_no_leak(wrapper, tmp_path, ORDERS[2:])
    assert [record["name"] for record in stored.extract(listing(header, ORDERS))] == [n for n, _ in ORDERS]
    assert stored.diagnose(examples[1].page) == []


@pytest.mark.parametrize("header", HEADERS)
@pytest.mark.parametrize("method", ["tree", "tree-classic", "lr"])
@pytest.mark.parametrize("labelled", [1, 2])
def test_pages_of_one_record(tmp_path, header, method, labelled):
    fields = ["name"] if method == "tree-classic" else ["name", "price"]
    examples = [
        tw.Example(detail(header, *order), [dict(zip(fields, order, strict=False))], url=URL)
        for order in ORDERS[:labelled]
    ]
    wrapper = tw.learn(examples, method, unlabelled=[detail(header, *order) for order in ORDERS[2:4]])
    assert_no_leak(wrapper, tmp_path, ORDERS[2:])


@pytest.mark.parametrize("header", HEADERS)
def test_a_suggestion_and_its_repair(tmp_path, header):
    def pages(tag):
        return [response(listing(header, orders, tag), URL) for orders in (ORDERS[:4], ORDERS[2:])]

    stored = assert_no_leak(tw.suggest(pages("li"))[0], tmp_path, ORDERS)
    repaired = assert_no_leak(tw.repair(stored, pages("section")), tmp_path, ORDERS)
    assert repaired.extract(pages("section")[0]) == stored.extract(pages("li")[0])


def test_hashed_marks_tell_the_template_from_another(tmp_path):
    examples = [tw.Example(detail(HEADERS[0], *order), [{"name": order[0]}]) for order in ORDERS[:2]]
    stored = assert_no_leak(tw.learn(examples), tmp_path, ORDERS[2:])
    assert stored.diagnose(detail(HEADERS[0], *ORDERS[2])) == []
    assert [problem.kind for problem in stored.diagnose("<div></div><p>Walnut desk</p>")] == [
        "foreign_template"
    ]


def test_a_repair_takes_no_text_along_from_an_older_file(tmp_path):
    examples = [tw.Example(listing(HEADERS[0], ORDERS), [{"name": name} for name, _ in ORDERS[:2]])]
    tw.learn(examples).save(tmp_path / "old.json")
    redesigned = listing(HEADERS[0], ORDERS, "section").replace("<a ", "<q ").replace("</a>", "</q>")
    old = json.loads((tmp_path / "old.json").read_text()) | {"version": 2}
    seen = {"filled": 6, "distinct": 6, "shapes": ["words"], "longest": 16, "samples": ["Insulin cooler"]}
    old["profile"] = {
        "pages": 1,
        "records": 6,
        "fields": {"name": seen},
        "empty_marks": ["Hello Ada Lovelace"],
    }
    repaired = tw.repair(loads(json.dumps(old).encode(), "old.json"), [redesigned])
    assert_no_leak(repaired, tmp_path, ORDERS)


def test_version_3_of_the_file(tmp_path):
    wrapper = tw.load(FORMATS / "wrapper-3-tree.json")
    assert wrapper.extract(listing("", ORDERS[:1])) == [{"name": "Walnut desk", "price": 120}]
    assert wrapper.diagnose(listing("", ORDERS)) == wrapper.diagnose("<p>You have bought nothing</p>") == []
    assert [problem.kind for problem in wrapper.diagnose("<li><a>Desk</a></li>")] == ["foreign_template"]
    assert tw.repair(wrapper, [listing("", ORDERS, "section")]).extract(listing("", ORDERS[:1], "section"))
    wrapper.save(tmp_path / "again.json")
    assert (tmp_path / "again.json").read_text() == (FORMATS / "wrapper-3-tree.json").read_text()


@given(st.text(), st.text(min_size=1), st.text())
def test_a_hashed_text_is_found_wherever_it_stands(before, text, after):
    assert HashedText.of(text, before).is_in(before + text + after)


@given(st.text("aZé茶09 ,.-$"))
def test_an_outline_has_the_form_of_its_text_and_none_of_its_letters(text):
    assert form_of(outline_of(text)) == form_of(text)
    assert set(re.findall(r"\w", outline_of(text))) <= set("Xx9")
