"""Problems with single records and values, which name their field and their records."""

import pytest
from parsel import Selector

from scrapy_treewrapper.documents import parser
from tests.wrappers.written import written

SEEN = {"filled": 8, "distinct": 8, "shapes": ["words"], "longest": 12}
WRAPPER = written(
    {
        "name": {"rules": [{"path": "h3"}], "rivals": [{"path": "a", "read": "@title"}]},
        "price": {
            "rules": [{"path": "b.price"}],
            "stand_ins": [{"path": "em"}],
            "rivals": [{"path": "b:after-text('Now')"}],
            "lookouts": [{"path": "span"}],
        },
        "origin": "i",
        "notes": {
            "list": True,
            "records": {"each": "element", "paths": ["p.note"], "rivals": ["p"]},
            "fields": {"by": {"rules": [{"path": "cite"}], "rivals": [{"path": "u"}]}},
        },
    },
    "element",
    "li.tea",
    records={"rivals": ["ul > li"]},
    profile={
        "pages": 1,
        "records": 8,
        "fields": {
            "name": SEEN,
            "price": SEEN | {"shapes": ["number"], "forms": ["$9"], "once": True},
            "origin": SEEN,
        },
        "accepted": ["promo"],
    },
)
PRICE = 'Now<b class="price">$4</b>'
ROW = f'<li class="tea"><h3>NAME</h3><a title="NAME"></a>{PRICE}<i>India</i><div><p class="note"><cite>ant</cite></p></div></li>'


def listing(old="", new=""):
    """Four teas, of which the second and the fourth are changed."""
    rows = [ROW, ROW.replace(old, new)] * 2
    names = ["Assam", "Keemun", "Sencha", "Oolong"]
    return f"<ul>{''.join(row.replace('NAME', name) for row, name in zip(rows, names, strict=True))}</ul>"


def problems(page):
    return [(problem.kind, problem.field, problem.records) for problem in WRAPPER.diagnose(page)]


@pytest.mark.parametrize(
    ("old", "new", "kind", "field"),
    [
        ("<h3>NAME", "<h3>Bestseller", "value_disputed", "name"),
        (PRICE, f'<b class="price">$9</b>{PRICE}', "value_disputed", "price"),
        (PRICE, f'{PRICE}<b class="price">$9</b>', "value_disputed", "price"),
        ('"price"', '"cost"', "value_missed", "price"),
        (PRICE, "<span>$4</span>", "value_missed", "price"),
        (PRICE, "<em>4 left</em>", "value_unusual", "price"),
        ("$4", "Ask", "value_unusual", "price"),
        ('"tea"', '"tea is-sponsored"', "record_doubtful", None),
        (f"{PRICE}<i>India</i>", "", "record_doubtful", None),
        ("</cite>", "</cite><u>bee</u>", "value_disputed", "notes.by"),
        ("</p>", "</p><p><cite>bee</cite></p>", "record_missed", "notes"),
        ("India", "PerÃº", "garbled_text", "origin"),
        ("India", "Ð˜Ð½Ð´Ð¸Ñ", "garbled_text", "origin"),
        ("India", "Lankaâ€™s", "garbled_text", "origin"),
    ],
)
def test_a_problem_names_its_field_and_records(old, new, kind, field):
    assert problems(listing(old, new)) == [(kind, field, (1, 3))]


def test_a_record_that_only_a_rival_path_finds():
    (problem,) = WRAPPER.diagnose(listing('"tea"', '"featured"'))
    assert (problem.kind, problem.field, problem.records) == ("record_missed", None, ())
    assert "missing 2 records, such as the one with 'Keemun'" in problem.message


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("", ""),
        ('title="NAME"', 'title="NAME, loose"'),
        ('title="NAME"', 'title="https://shop.example/1"'),
        (PRICE, f"{PRICE}<span>$9</span>"),
        (PRICE, "<em>$4</em>"),
        (PRICE, ""),
        ('"tea"', '"tea promo"'),
        ("</li>", "</li><li><h3>Next page</h3></li>"),
        ("India", "SÃO TOMÉ"),
    ],
)
def test_what_is_no_problem(old, new):
    assert problems(listing(old, new)) == []


def test_an_old_parser_is_named_where_it_left_entities(monkeypatch):
    monkeypatch.setattr(parser, "READS_HTML5", False)
    assert problems(Selector(listing("India", "&amp;check;"))) == [("old_parser", None, ())]
    assert problems(listing("India", "&check; India")) == []


@pytest.mark.parametrize(
    ("path", "markup"),
    [
        ("b", "<p><b>$4</b><b>{}</b></p>"),
        ("b.price", "<p><b class=price>$4</b></p><p><b class=price>{}</b></p>"),
        ("p.offer > b", "<p class=offer><b>$4</b></p><p class=offer><b>{}</b></p>"),
        ("p > b:nth-of-type(1)", "<p><b>$4</b></p><p><b>{}</b></p>"),
        ("dt:caption('Price') + dd", "<dl><dt>Price<dd>$4<dt>Price<dd>{}</dl>"),
        ("dt:nth-of-type(1) ~ dd", "<dl><dt>Price<dd>$4</dd><dd>{}</dl>"),
        ("th:caption('Price') + td", "<table><tr><th>Price<td>$4<tr><th>Price<td>{}</table>"),
    ],
)
@pytest.mark.parametrize("layout", [("page",), ("element", "li")])
def test_a_value_or_its_holder_that_comes_twice(path, markup, layout):
    profile = {"pages": 8, "records": 8, "fields": {"price": SEEN | {"shapes": ["number"], "once": True}}}
    wrapper = written({"price": path}, *layout, profile=profile)
    twice, repeated = (wrapper.diagnose(f"<li>{markup.format(price)}</li>") for price in ("$9", "$4"))
    assert [(problem.kind, problem.field) for problem in twice] == [("value_disputed", "price")]
    assert repeated == []
