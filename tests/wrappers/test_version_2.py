"""The second version of the file: every key that it added, stored, read and wrongly edited."""

import copy
import json
import multiprocessing
import pickle

import pytest

import scrapy_treewrapper as tw
from scrapy_treewrapper.wrappers import loads
from tests.support.learning import URL, document, extract, response
from tests.wrappers.written import FORMATS, written

STORED = (FORMATS / "wrapper-2-tree.json").read_text("utf-8")
PAGE = """<script type="application/ld+json">{"@graph": [{"@type": "Store", "name": "Tea House"}]}</script>
<ul id="teas"><li class="tea"><h3>Assam<span hidden> (id 7)</span></h3>
<p class="price">Save 20% <del>$40</del> $23<sup>95</sup></p><table><tr><td>Margin</td><td>(3,150)</td></tr></table>
<dl><dt>PICKED</dt><dd>04/03/2024</dd></dl><time datetime="2024-03-04T10:30:15+01:00"></time>
<p class="stock">Ready!</p><i class="star"></i><i class="star"></i><b class="leaf"></b>
<img src="/blank.gif" data-src="/assam.jpg" srcset="/s.jpg 100w, /l.jpg 900w">
<div class="story"><p>Malty.</p><blockquote>Superb</blockquote><p>Dark.</p></div>
<div><h5>Brewing</h5><p>Boil.</p><p>Wait.</p><h5>Storing:</h5><p>Dry.</p><p>Cool.</p></div>
<a class="tag">loose</a><a class="tag">More</a><button data-item='{"sku": "A-1"}'></button>
<div class="later"><!-- <span class="estate">Mangalam</span> --></div><a class="maker">Acme</a>
<div class="review"><cite>ant</cite><u>bee</u><q>Yes</q><u>cat</u></div><div class="review"><cite>dog</cite></div></li>
<li class="tea"><h3>Rooibos</h3><p class="price">$5</p><b class="decaf"></b></li></ul>
<a class="older" href="?p=4">Newer</a><a class="older" href="?p=2">Older</a>"""
ASSAM = {
    "name": "Assam",
    "price": 23.95,
    "currency": "$",
    "old_price": 40,
    "margin": -3150,
    "picked": "2024-03-04",
    "listed": "2024-03-04 09:30Z",
    "in_stock": True,
    "stars": 2,
    "organic": True,
    "caffeine": True,
    "picture": "https://shop.example/assam.jpg",
    "poster": "https://shop.example/l.jpg",
    "story": "Malty.\n\nDark.",
    "brewing": "Boil. Wait.",
    "storing": "Dry.\n\nCool.",
    "tags": ["loose"],
    "sku": "A-1",
    "estate": "Mangalam",
    "shop": "Tea House",
    "maker": {"name": "Acme"},
    "reviews": [
        {"author": "ant", "replies": [{"author": "bee", "text": "Yes"}, {"author": "cat", "text": None}]},
        {"author": "dog", "replies": []},
    ],
}
ROOIBOS = {
    **dict.fromkeys(ASSAM),
    "name": "Rooibos",
    "price": 5,
    "currency": "$",
    "shop": "Tea House",
    "tags": [],
    "reviews": [],
    "stars": 0,
    "organic": False,
    "caffeine": False,
}
API = "https://shop.example/api"


@pytest.fixture
def teas():
    return tw.load(FORMATS / "wrapper-2-tree.json")


def test_every_key_gives_its_value(teas):
    page = response(document(PAGE), f"{URL}?p=3")
    assert teas.extract(page) == [ASSAM, ROOIBOS]
    assert teas.next_page(page) == f"{URL}?p=2"
    assert teas.diagnose(page) == []


@pytest.mark.parametrize("name", ["wrapper-2-tree.json", "wrapper-2-api.json"])
def test_saving_loses_nothing(name, tmp_path):
    old = tw.load(FORMATS / name)
    old.save(tmp_path / name)
    new = tw.load(tmp_path / name)
    assert (new.group, new.setting) == (old.group, old.setting._replace(profile=new.setting.profile))
    assert new.setting.profile == (old.setting.profile and old.setting.profile.concealed())


def test_every_field_is_told_in_words(teas):
    words = teas.describe()
    assert [name for name in (*ASSAM, "replies") if name not in words] == []


def test_stand_ins_serve_only_where_the_rules_find_nothing(teas):
    moved = '<article class="tea"><h3>Keemun</h3><h4>New</h4><p class="price">$3</p></article>'
    assert [record["name"] for record in extract(teas, moved)] == ["Keemun"]
    assert [record["name"] for record in extract(teas, PAGE + moved)] == ["Assam", "Rooibos"]
    wrapper = written(
        {"name": {"rules": [{"path": "h3"}], "stand_ins": [{"path": "h4"}]}, "size": "b"}, "element", "li"
    )
    body = "<li><h4>New</h4><h3>Assam</h3></li><li><h4>Keemun</h4><b>50 g</b></li><li><h4>Advert</h4></li>"
    assert extract(wrapper, body) == [{"name": "Assam"}, {"name": "Keemun", "size": "50 g"}]


@pytest.mark.parametrize(
    ("query", "body", "expected"),
    [
        ("", '{"teas": [{"name": "Assam"}]}', f"{API}?page=2"),
        ("?q=x&page=7", '{"teas": [{"name": "Assam"}]}', f"{API}?q=x&page=8"),
        ("?page=8", '{"teas": []}', None),
        ("?page=last", '{"teas": [{"name": "Assam"}]}', None),
    ],
)
def test_an_api_that_counts_its_pages(query, body, expected):
    assert tw.load(FORMATS / "wrapper-2-api.json").next_page(body, url=API + query) == expected


@pytest.mark.parametrize(("cursor", "expected"), [("b&c", f"{API}?after=b%26c"), ("a", None), (None, None)])
def test_an_api_with_a_cursor(cursor, expected):
    link = {"rules": [{"path": "> .cursor"}], "parameter": "after"}
    wrapper = written({"name": ".name"}, pages="json", next_page=link)
    assert (
        wrapper.next_page(json.dumps({"name": "Assam", "cursor": cursor}), url=f"{API}?after=a") == expected
    )


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"gives": "count"', '"gives": "sum"', 'field "stars": "gives" cannot be "sum"'),
        ('"gives": "count"', '"gives": "count", "list": true', '"gives" cannot go with "list"'),
        ('"lookouts"', '"lookout"', 'Did you mean "lookouts"'),
        ('{"path": "h4"}', ", ".join(['{"path": "h4"}'] * 6), '"stand_ins" is past the limit of 5'),
        ('"ul#teas > li"', ", ".join(['"li"'] * 6), '"rivals" is past the limit of 5'),
        ('{"path": "h4"}', '{"path": "h4 >"}', 'field "name", stand_in 1: "path"'),
        ("::comment", "::script", 'expected "json", "comment" or "html"'),
        ("::comment", "::comment *::json *::json", "limit of 2 steps"),
        ("(data-item)", "()", "the name of an attribute"),
        (":column(2)", ":column(0)", "a text in quotes"),
        (":caption('Picked:')", ":caption(Picked)", "a text in quotes"),
        ("span:form('$9')", "p:has(span:form('$9'))", '":form" cannot be used here'),
        ('"hidden": true', '"hidden": "yes"', '"hidden" must be true or false'),
        ('["more"]', "[null]", '"except" must be a list of texts or numbers'),
        ('"type": "currency"', '"type": "money"', '"type" cannot be "money"'),
        ('"type": "currency"', '"order": "dmy"', '"order" needs "type": "date"'),
        ('"read": "picture"', '"read": "picture", "without": ["b"]', '"without" works only'),
        ('{"path": "q"}', '{"pth": "q"}', 'field "reviews", field "replies", field "text", rule 1'),
        (
            '"list": true,\n      "records"',
            '"shared": true, "records"',
            'field "reviews": "shared" is not known',
        ),
        ('"each": "run", "paths": ["u"]', '"each": "run"', 'field "replies", "records": "paths" is needed'),
        ('"counts_down": true', '"step": 1', '"step" needs a "parameter"'),
        ('"method": "tree",', '"pages": "pdf",', '"pages" cannot be "pdf"'),
    ],
)
def test_a_wrong_edit_is_named(old, new, message):
    assert old in STORED
    with pytest.raises(tw.TreeWrapperError, match=f"teas.json.*{message}"):
        loads(STORED.replace(old, new, 1).encode(), "teas.json")


@pytest.mark.parametrize("encoding", [None, "utf-8", "utf-16", "windows-1252"])
def test_a_page_as_text_or_bytes_with_its_address(teas, encoding):
    page = f'<meta charset="{encoding}">' + PAGE.replace("Assam", "Maté")
    page, url = page.encode(encoding) if encoding else page, f"{URL}?p=3"
    assert teas.extract(page, url=url) == [ASSAM | {"name": "Maté"}, ROOIBOS]
    assert teas.next_page(page, url=url) == f"{URL}?p=2"
    assert teas.diagnose(page, url=url) == []


def test_an_address_replaces_that_of_a_response(teas):
    record, _ = teas.extract(response(PAGE), url="https://mirror.example/")
    assert record["picture"] == "https://mirror.example/assam.jpg"


@pytest.mark.parametrize("path", sorted(FORMATS.glob("wrapper-*")), ids=lambda path: path.name)
@pytest.mark.parametrize("duplicate", [copy.deepcopy, lambda wrapper: pickle.loads(pickle.dumps(wrapper))])
def test_a_used_wrapper_can_be_copied(path, duplicate):
    wrapper = tw.load(path)
    records, problems = wrapper.extract(PAGE), wrapper.diagnose(PAGE)
    twin = duplicate(wrapper)
    assert (twin.extract(PAGE), twin.diagnose(PAGE), twin.to_json()) == (
        records,
        problems,
        wrapper.to_json(),
    )


def test_a_used_wrapper_serves_a_pool_of_processes(teas):
    pages = [PAGE, PAGE.replace("Assam", "Keemun")]
    expected = [teas.extract(page) for page in pages]
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        assert pool.map(teas.extract, pages) == expected
