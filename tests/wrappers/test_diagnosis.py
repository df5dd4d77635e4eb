import json
import re

import pytest

import scrapy_treewrapper as tw
from scrapy_treewrapper.health.problems import Dispute, worth_telling
from scrapy_treewrapper.wrappers import loads
from tests.support.learning import example

FRAME = (
    '<header class="shop-header"><nav class="main-menu"></nav><form id="search-form"></form></header>'
    '<main class="page-content">{}</main><footer class="shop-footer"><p class="legal-notice"></p></footer>'
)
TEAS = [{"name": f"{name} tea", "price": f"${n}.50", "link": f"/{name}"} for n, name in enumerate("ABCDEFGH")]


def listing(records=TEAS):
    rows = (
        f'<li class="tea"><a href="{r["link"]}">{r["name"]}</a><b class="price">{r["price"]}</b></li>'
        for r in records
    )
    return FRAME.format(f"<ul>{''.join(rows)}</ul>")


def without_prices(page):
    return re.sub("<b .*?</b>", "", page)


def detail(name, price, tags=("loose", "green")):
    price = f'<b class="price">{price}</b>' if price else ""
    return FRAME.format(
        f'<article class="tea"><h1>{name}</h1>{price}<ul class="tags">{"".join(f"<li>{t}</li>" for t in tags)}</ul></article>'
    )


@pytest.fixture(scope="module")
def results():
    return tw.learn([example(listing(), *TEAS[:3])])


@pytest.fixture(scope="module")
def product():
    return tw.learn(
        [
            example(
                detail(r["name"], r["price"]),
                {"name": r["name"], "price": r["price"], "tags": ["loose", "green"]},
            )
            for r in TEAS[:3]
        ]
    )


def problems(wrapper, page):
    return [(problem.kind, problem.field) for problem in wrapper.diagnose(page)]


@pytest.mark.parametrize(
    ("page", "expected"),
    [
        (listing(TEAS[::-1]), []),
        (listing(TEAS[:1]), []),
        (listing().replace('<b class="price">$1.50</b>', ""), []),
        (FRAME.format("<p>No results for “cocoa”.</p>"), []),
        (FRAME.format("<p>Leider keine Treffer.</p>"), []),
        (without_prices(listing()), [("field_missing", "price")]),
        (without_prices(listing(TEAS[:3])), [("field_missing", "price")]),
        (listing([{**tea, "price": "Add to basket"} for tea in TEAS]), [("field_changed", "price")]),
        (listing([{**tea, "name": "Read more"} for tea in TEAS]), [("field_changed", "name")]),
        (listing([{**tea, "name": tea["name"] * 40} for tea in TEAS]), [("field_changed", "name")]),
        (listing([{**tea, "price": "$1.00"} for tea in TEAS]), []),
        (listing().replace("A tea", "Mat\ufffd"), [("garbled_text", "name")]),
        (FRAME.format('<div id="app"></div>'), [("no_records", None)]),
        (FRAME.format("<p hidden>No results</p><p>1,250 results</p><table></table>"), [("no_records", None)]),
        (FRAME.format("<a>Your basket (0 items)</a><div id='app'></div>"), [("no_records", None)]),
        (FRAME.format("<p>You have no items in your shopping cart.</p>"), [("no_records", None)]),
        (FRAME.format("<p>Can't find what you are looking for? Ask us.</p>"), [("no_records", None)]),
        (FRAME.format("<p style='display: none'>No results</p><div id='app'></div>"), [("no_records", None)]),
        (FRAME.format("<p>It seems we can't find what you are looking for.</p>"), []),
        (FRAME.format("<p>There are no products in this category.</p>"), []),
        (FRAME.format("<a>Your basket (0 items)</a><p>No results for bag</p>"), []),
        ("<h1>Access denied</h1>", [("block_page", None)]),
        (FRAME.format("<p>Please solve the CAPTCHA.</p>"), [("block_page", None)]),
        ("<h1>Garden tools</h1><p>No results.</p>", [("foreign_template", None)]),
        (
            '<li class="tea"><a href="/x">Other tea</a><b class="price">$2.00</b></li>',
            [("foreign_template", None)],
        ),
        ("", [("foreign_template", None)]),
    ],
)
def test_a_list(results, page, expected):
    assert problems(results, page) == expected


@pytest.mark.parametrize(
    ("page", "expected"),
    [
        (detail("Z tea", "$12.00"), []),
        (detail("1984", "Free", tags=()), []),
        (detail("Z tea", None), []),
        (detail("Z tea", None, tags=()), [("field_missing", "price"), ("field_missing", "tags")]),
        (detail("Z tea", "Log in to see our prices"), [("field_changed", "price")]),
        (FRAME.format("<h1>No such product found</h1>"), [("no_records", None)]),
    ],
)
def test_a_single_record(product, page, expected):
    assert problems(product, page) == expected


def test_a_class_that_is_renamed_costs_no_value(results):
    page = listing().replace('"price"', '"cost"')
    assert [record["price"] for record in results.extract(page)] == [tea["price"] for tea in TEAS]


def test_problems_are_told_in_words(results):
    (problem,) = results.diagnose(without_prices(listing()))
    assert str(problem) == 'Field "price" is missing from all 8 records; 8 of 8 had it in training.'


def test_a_page_labelled_as_empty_teaches_what_empty_looks_like(results):
    empty = FRAME.format('<p class="sorry-note">Ei tuloksia haulle {}</p>')
    assert problems(results, empty.format("kaakao")) == [("no_records", None)]
    taught = tw.learn([example(listing(), *TEAS[:3]), example(empty.format("kahvi"), complete=True)])
    assert problems(taught, empty.format("kaakao")) == []


@pytest.mark.parametrize(
    ("chances", "told"),
    [([0.2, 0.1], []), ([0.2, 0.4, 0.3], [0.4]), ([0.6, 0.3, 0.7], [0.6, 0.7]), ([0.05] * 100, []), ([], [])],
)
def test_small_doubts_add_up_but_not_without_end(chances, told):
    disputes = [Dispute("value_unusual", f"f{n}", 0, chance, {}, ()) for n, chance in enumerate(chances)]
    assert [dispute.chance for dispute in worth_telling(disputes, 0.5)] == told


def test_small_doubts_about_one_field_count_once():
    assert worth_telling([Dispute("value_unusual", "name", n, 0.4, {}, ()) for n in range(9)], 0.5) == []


def test_a_notice_that_stood_beside_the_records_does_not_excuse_a_page_without_them(tmp_path):
    idle = "<aside>No matches among the brands you follow.</aside>"
    tw.learn([example(idle + listing(), *TEAS[:3])]).save(tmp_path / "teas.json")
    wrapper = tw.load(tmp_path / "teas.json")
    assert "brands" not in (tmp_path / "teas.json").read_text()
    assert problems(wrapper, idle + FRAME.format("<div id='app'></div>")) == [("no_records", None)]
    assert problems(wrapper, idle + FRAME.format("<p>No matches for cocoa.</p>")) == []


def test_a_page_is_not_believed_to_be_empty_where_a_spare_rule_finds_records():
    content = tw.learn([example(listing(), *TEAS[:3])]).as_file()
    content["records"] = {**content["records"], "paths": ["ul > li.tea"], "rivals": ["li.tea"]}
    wrapper = loads(json.dumps(content).encode(), "teas.json")
    page = "<p>No results in the shop near you.</p>" + listing().replace("ul>", "ol>")
    assert wrapper.extract(page) == []
    assert problems(wrapper, page) == [("record_missed", None)]


@pytest.mark.parametrize(
    ("field", "cell", "doubt"),
    [
        ("grower", "<span class='user'>A guest</span>", [("value_missed", "grower")]),
        ("link", "<b><a class='user' href='/u/x'>Grower X</a></b>", [("value_missed", "link")]),
        ("link", "<span class='user'>A guest</span>", []),
        ("grower", "", []),
    ],
)
def test_a_link_that_is_set_in_bold_or_is_none_does_not_go_missing_unsaid(field, cell, doubt):
    def page(cells):
        rows = (
            f"<li><h2>{tea['name']}</h2><p>by {one}</p></li>" for tea, one in zip(TEAS, cells, strict=True)
        )
        return FRAME.format(f"<ul>{''.join(rows)}</ul>")

    cells = [f"<a class='user' href='/u/{n}'>Grower {n}</a>" for n in "ABCDEFGH"]
    labels = [{"name": f"{n} tea", field: f"Grower {n}" if field == "grower" else f"/u/{n}"} for n in "ABC"]
    content = tw.learn([example(page(cells), *labels)]).as_file()
    reading = {"read": "@href", "type": "link"} if field == "link" else {}
    content["fields"][field] = {"rules": [{"path": "p > a", **reading}]}
    wrapper = loads(json.dumps(content).encode(), "teas.json")
    assert problems(wrapper, page([*cells[:7], cell])) == doubt


def test_a_value_whose_holder_comes_twice_is_doubted():
    def page(name, *growers):
        held = "".join(f"<li><b class='grower'>{one} Estate</b></li>" for one in growers)
        return FRAME.format(f"<h1>{name}</h1><ul>{held}</ul>")

    wrapper = tw.learn(
        [example(page(f"{n} tea", n), {"name": f"{n} tea", "grower": f"{n} Estate"}) for n in "ABC"]
    )
    assert problems(wrapper, page("D tea", "D")) == []
    assert problems(wrapper, page("D tea", "D", "E")) == [("value_disputed", "grower")]
