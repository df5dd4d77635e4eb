"""JSON in responses, scripts and attributes, as trees."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st
from parsel import Selector
from scrapy.http import TextResponse

from scrapy_treewrapper.crawling.fetching.pagefiles import page_files, read_page, save_response
from scrapy_treewrapper.documents import json_trees
from scrapy_treewrapper.documents.inputs import as_page
from scrapy_treewrapper.documents.literals import literals_in
from scrapy_treewrapper.documents.text import text_of
from scrapy_treewrapper.errors import PageError

URL = "https://shop.example/api"


def leaves(root):
    """Such as "ads.*.id=1 ads.*.id=2"."""
    return " ".join(
        ".".join(node.get("class", "*") for node in [*reversed(list(leaf.iterancestors())), leaf][1:])
        + f"={leaf.text or ''}"
        for leaf in root.iter()
        if not len(leaf)
    )


def in_script(text, kind=""):
    page = as_page(f'<script type="{kind}">{text}</script>')
    tree = page.json_in(page.root.find(".//script"))
    return tree if tree is None else leaves(tree), [kind for kind, _ in page.faults]


def declared(body):
    return TextResponse(URL, body=body, encoding="utf-8", headers={"Content-Type": "application/json"})


@pytest.mark.parametrize(
    "page",
    [
        *(
            '{"a": [1]}',
            b'\xef\xbb\xbf {"a": [1]}',
            ')]}\',\n{"a": [1]}',
            'cb_17({"a": [1]});',
            '{"a": [1,],}',
        ),
        *(declared('{"a": [1]}'), TextResponse(URL, body=b'{"a": [1]}'), Selector('{"a": [1]}', type="json")),
    ],
    ids=range(8),
)
def test_a_json_page_in_any_form(page):
    page = as_page(page)
    assert (page.is_json, leaves(page.root), page.faults) == (True, "a.*=1", [])


@pytest.mark.parametrize("text", ["[1] <b>A note</b>", "{{ name }}", "[edit]", "5"])
def test_text_with_brackets_is_html(text):
    assert not as_page(text).is_json


def test_scalars_keys_and_types():
    root = as_page(
        '{"@type": ["A\\"", "B"], "a b": "<i>&amp;\\u0001\\ud83d\\ude00", "": null, "n": [19.90, 1e3, 15e-8, true],'
        f' "big": {"9" * 5000}, "held": "{{\\"x\\": 1}}"}}'
    ).root
    assert root.get("type") == 'A"'
    assert leaves(root).endswith(
        f"a_b=<i>&amp; 😀 _= n.*=19.90 n.*=1000 n.*=0.00000015 n.*=true big={'9' * 5000} held.x=1"
    )
    assert text_of(root[3]) == "19.90 1000 0.00000015 true"


def test_the_source_needs_no_tree_and_the_old_view_is_html():
    page = as_page(declared('{"html": "<b>Tea</b>"}'))
    assert (page.source, page.base_url, page.language) == ('{"html": "<b>Tea</b>"}', URL, "")
    assert "root" not in vars(page)
    assert page.read_as("html").root.findtext(".//b") == "Tea"


@pytest.mark.parametrize("body", ['{"a": [1', "<h1>Busy</h1>", ""])
def test_a_broken_response_is_empty_and_reported(body):
    page = as_page(declared(body))
    assert (len(page.root), [kind for kind, _ in page.faults]) == (0, ["broken_json"])


def test_a_folder_of_json_pages(tmp_path):
    (tmp_path / "1.json").write_text("[]")
    assert page_files(tmp_path) == [tmp_path / "1.json"]
    (tmp_path / "1.html").write_text("<p>")
    assert page_files(tmp_path) == [tmp_path / "1.html"]


def test_json_files_and_saved_responses(tmp_path):
    (tmp_path / "page.json").write_text('{"a": "é"}', "utf-8")
    for path in (tmp_path / "page.json", save_response(declared('{"a": "é"}'), tmp_path)):
        assert leaves(read_page(path).root) == "a=é"


@pytest.mark.parametrize("depth", [250, 100_000])
def test_the_depth_limit(depth):
    deep = '{"a":' * depth + "1" + "}" * depth
    with pytest.raises(PageError, match="limit of 200 levels"):
        _ = as_page(deep).root
    for script in (deep, f"x = {deep}", f"x = {deep}".replace('"', "")):
        assert in_script(script) == (None, ["broken_json"])


@pytest.mark.parametrize("limit", ["MAX_JSON_CHARACTERS", "MAX_JSON_VALUES"])
def test_the_size_limits(limit, monkeypatch):
    monkeypatch.setattr(json_trees, limit, 50)
    text = json.dumps([*range(60)])
    with pytest.raises(PageError, match="past the limit"):
        _ = as_page(text).root
    assert in_script(text) == (None, ["broken_json"])


@pytest.mark.parametrize(
    "text",
    [
        '{"name": "A B"}',
        '[{"name": "A B"}]',
        '{"name": "A B"}\n}',
        '<!-- {"name": "A B",} -->',
        '{"@context": "x", "@graph": [{"name": "A B"}]}',
        '[{"@graph": {"name": "A B"}}];',
        '//<![CDATA[\n{"name": "A B"}\n//]]>',
        '/* <![CDATA[ */ [{"name": "A B",}] /* ]]> */',
        '<!-- {"name": "A B"} -->',
        '{"name": "A\nB"}',
        '{"name": "A\nB",}',
    ],
)
def test_json_ld_has_one_shape(text):
    found, faults = in_script(text, "application/ld+json")
    assert (found.replace("\n", " "), faults) == ("*.name=A B", [])


def test_broken_json_is_reported_only_where_json_is_declared():
    assert in_script('{"name": "a "b" c"}', "application/ld+json") == (None, ["broken_json"])
    assert in_script(" ", "application/json") == (None, [])
    assert in_script("x = {a: [1") == (None, [])


@pytest.mark.parametrize(
    ("script", "found"),
    [
        ('{"a": 1}', "a=1"),
        ('window.state = {"a": 1};', "state.a=1"),
        ("window['state']={a:1}", "state.a=1"),
        ("var a = [1], b = window.b || {c: 2}", "a.*=1 b.c=2"),
        ('app.state = JSON.parse("{\\"a\\": \\"\\\\u00e9\\"}")', "state.a=é"),
        ("s = JSON.parse(decodeURIComponent('%7B%22a%22%3A1%7D'))", "s.a=1"),
        ("layer.push({a: 1}); layer.push({a: 2})", "push.a=1 push.a=2"),
        ("start(find('#app'), {a: 1}, [2])", "start.a=1 start.*=2"),
        ("$(function () { if (x) { var d = {a: 1} } })", "d.a=1"),
        (
            "x = {a: undefined, b: !0, c: !1, d: void 0, e: 'undefined', f: other,}",
            "x.a= x.b=true x.c=false x.d= x.e=undefined x.f=",
        ),
        (
            "x = {a: 'it\\'s \\x41', b: `t`, c: `${t}`, 5: .5, d: -0x10, e: 'a' + \"b\"}",
            "x.a=it's A x.b=t x.c= x.5=0.5 x.d=-16 x.e=ab",
        ),
        ("x = {f: function (a, b) { return {z: '}'} }, g() {}, ...h, r: /[,'}]/g, a: 1}", "x.f= x.r= x.a=1"),
        (
            "x = {a: c ? 1 : 2, b: 1 + 2, d: new Date('2024-03-04'), e: '\\u{1F600}'}",
            "x.a= x.b= x.d=2024-03-04 x.e=😀",
        ),
        ("// x = {a: 1}\n/* it's */ s = 'y = {a: 2}' + t; r = /'/; z = {/* c */ a: 3}", "z.a=3"),
        ("var sku = 'A1', price = -4.50, sale = true, sum = 1 + n;", "sku=A1 price=-4.50 sale=true"),
        ("if (a == [1]) { run(b[0]) }", None),
    ],
)
def test_literals_in_scripts(script, found):
    assert in_script(script) == (found, [])


def test_json_in_attributes_and_other_elements_is_cached():
    page = as_page("""<p data-a='{"id": 1}' onclick="add({id: 2})" title="[new] a=1">[3]</p>""")
    element = page.root.find(".//p")
    assert [leaves(page.json_in(element, name)) for name in ("data-a", "onclick", "")] == [
        "id=1",
        "add.id=2",
        "*=3",
    ]
    assert page.json_in(element, "title") is None
    assert page.json_in(element) is page.json_in(element)


WORDS = st.text(st.characters(exclude_categories=["Cc", "Cs", "Cn"], exclude_characters="<[{"), max_size=5)
VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | WORDS,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(WORDS, inner, max_size=3),
    max_leaves=8,
)


@given(VALUES)
def test_a_literal_gives_the_tree_of_its_json(value):
    expected = leaves(as_page(json.dumps({"x": {"a": value, "b": 1}})).root)
    assert in_script(f"x = {{a: {json.dumps(value)}, b: 1}}") == (expected, [])


@given(
    st.lists(
        st.sampled_from([*"{}[]():,;='\"`/\\ \n-.1a!$", "1e", "0x", "\\u{", "JSON.parse(", "new Date(", "x="])
    )
)
def test_no_script_raises(pieces):
    assert in_script("".join(pieces))[1] == []
    assert in_script("".join(pieces), "application/json")[1] in ([], ["broken_json"])


def test_json_inside_a_literal_may_hold_half_an_emoji():
    script = r'var product = {sku: "X9", offer: {"price": 3.50, "note": "Great \ud83d"}};'
    assert literals_in(script) == [
        ("product", {"sku": "X9", "offer": {"price": "3.50", "note": "Great \ufffd"}})
    ]
