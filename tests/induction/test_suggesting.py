"""Wrappers from no labels."""

import json

import pytest

import scrapy_treewrapper as tw
from tests.support.demo import SHOP, render

TEAS = "Assam Sencha Oolong Matcha Rooibos Earl Keemun Darjeeling Bancha Genmaicha".split()
MENU = "<nav><ul>" + "".join(f'<li><a href="/m/{n}">Aisle {n}</a></li>' for n in range(15)) + "</ul></nav>"


def first_record(*pages):
    return tw.suggest(list(pages))[0].extract(pages[0], "http://shop.example/")[0]


def cards(names, pager=""):
    card = (
        '<div class="card"><h3><a href="/tea/{0}">{0} leaf tea</a></h3>'
        '<span class="cost">${1}.50</span> <time>{1} March 2024</time> <em class="badge">In stock</em></div>'
    )
    entries = "".join(card.format(name, number) for number, name in enumerate(names, 13))
    return f"<body>{MENU}<main>{entries}</main>{pager}<footer>{MENU}</footer></body>"


def test_the_main_list_wins_over_longer_menus_and_its_columns_are_named_and_typed():
    assert first_record(cards(TEAS[:5])) == {
        "title": "Assam leaf tea",
        "url": "http://shop.example/tea/Assam",
        "price": 13.5,
        "date": "2024-03-13",
        "price_text": "$13.50",
        "date_text": "13 March 2024",
    }


def test_the_next_page_is_found_and_the_wrapper_is_an_ordinary_file(tmp_path):
    pager = '<p><a href="/p/1">Previous</a> <a href="/p/{}">Next</a></p>'
    tw.suggest([cards(TEAS[:5], pager.format(3))])[0].save(tmp_path / "teas.json")
    wrapper, page = tw.load(tmp_path / "teas.json"), cards(TEAS[5:], pager.format(4))
    assert [record["title"] for record in wrapper.extract(page)] == [f"{name} leaf tea" for name in TEAS[5:]]
    assert wrapper.next_page(page, "http://shop.example/p/3") == "http://shop.example/p/4"


@pytest.mark.parametrize("is_redesigned", [False, True])
def test_no_column_repeats_or_joins_others(is_redesigned):
    record = first_record(render("/search?q=tea", is_redesigned))
    texts = [value for value in record.values() if isinstance(value, str)]
    assert ["low caffeine", "single estate"] in record.values()
    assert not [text for text in texts if "low caffeine" in text]
    assert len(texts) == len(set(texts))


def test_a_list_is_one_column_though_many_lists_start_with_the_same_entry():
    pages = [render(f"/search?q=tea&page={number}") for number in (1, 2, 3)]
    wrapper = tw.suggest(pages)[0]
    assert [name for name in wrapper.fields if "tag" in name] == ["tags"]
    assert [record["tags"] for record in wrapper.extract(pages[0])[3:5]] == [
        ["organic", "low caffeine"],
        ["organic"],
    ]


def test_a_table_is_named_by_its_headings_and_an_address_is_no_number():
    towns = enumerate(["Leeds", "Bath", "York", "Hull"], 4)
    rows = "".join(f"<tr><td>{town}</td><td>{number} High Street</td></tr>" for number, town in towns)
    page = f"<table><tr><th>Town</th><th>Street</th></tr>{rows}</table>"
    assert first_record(page) == {"town": "Leeds", "street": "4 High Street"}


def test_pages_of_one_template_give_one_record_each():
    pages = [render(f"/product/{number}") for number in range(1, 7)]
    wrapper = tw.suggest(pages)[0]
    [record] = wrapper.extract(render("/product/9"), SHOP)
    wanted = {"title": "Highland green tea", "price": 15.55, "code": "TEA-1333", "origin": "Japan"}
    assert {name: record[name] for name in wanted} == wanted


def test_a_list_in_a_script_is_found_when_the_markup_has_none():
    teas = [{"name": f"{name} leaf tea", "origin": f"Valley of {name[::-1]}"} for name in TEAS]
    page = f'<div id="app"></div><script>window.state = {json.dumps({"teas": teas})};</script>'
    assert first_record(page) == {"title": "Assam leaf tea", "origin": "Valley of massA"}


def test_nothing_is_suggested_where_nothing_repeats():
    assert tw.suggest(["<h1>Welcome</h1><p>We open soon.</p>"]) == []
