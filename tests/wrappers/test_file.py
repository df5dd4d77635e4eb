"""Wrapper files: what was stored keeps working, and what was edited wrongly is named."""

import json
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import scrapy_treewrapper as tw
from scrapy_treewrapper.documents.inputs import as_page
from scrapy_treewrapper.wrappers import loads
from scrapy_treewrapper.wrappers.notation import read_path, write_path
from scrapy_treewrapper.wrappers.selecting import compiled
from tests.support.learning import URL, document, extract, response

FORMATS = Path(__file__).parents[1] / "fixtures" / "formats"
STORED = (FORMATS / "wrapper-1-tree.json").read_text("utf-8")
PAGE = """<h2>Black</h2><ul id="teas">
<li class="tea"><h3><a href="/tea/1">Assam</a></h3><b>Price:</b> 1.250 kr<p>Tags: loose, malty.</p><p>Estate<br>India</p></li>
<li class="tea"><h3>Keemun <small>new</small></h3></li><li class="tea"><h3>Buy now</h3><i class="paid"></i></li>
</ul><span class="current">1</span><a href="?p=2">2</a>"""


def test_version_1_of_a_tree_wrapper(tmp_path):
    wrapper = tw.load(FORMATS / "wrapper-1-tree.json")
    assert extract(wrapper, PAGE) == [
        {
            "shelf": "Black",
            "name": "Assam",
            "link": "https://shop.example/tea/1",
            "price": 1250,
            "tags": ["loose", "malty"],
            "origin": "India",
        },
        {"shelf": "Black", "name": "Keemun"},
    ]
    assert wrapper.next_page(response(document(PAGE))) == f"{URL}?p=2"
    assert wrapper.applies_to(URL) and not wrapper.applies_to("https://shop.example/help")
    assert wrapper.diagnose(PAGE) == wrapper.diagnose('<p class="sorry-note"></p>') == []
    wrapper.save(tmp_path / "again.json")
    again = tw.load(tmp_path / "again.json")
    assert json.loads((tmp_path / "again.json").read_text("utf-8"))["version"] == 3
    assert (extract(again, PAGE), again.diagnose(PAGE)) == (extract(wrapper, PAGE), [])


def test_version_1_of_a_classic_wrapper():
    records = extract(tw.load(FORMATS / "wrapper-1-tree-classic.json"), PAGE)
    assert records == [{"name": "Assam", "note": "Estate"}, {"name": "Keemun new"}, {"name": "Buy now"}]


def test_rules_in_words():
    words = loads(STORED.encode(), "stored").describe()
    assert "name: the text of `h3 > a`\n    or else the text of `h3`, without `> small`" in words
    assert "origin: line 1 from the end of `> p:nth-last-of-type(1)`" in words


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"version": 1', '"version": 4', "newer version"),
        ('"version": 1', '"version": "1"', "whole number"),
        ("treewrapper-wrapper", "treewrapper-rules", "not a wrapper file"),
        ('"method": "tree",', '"method": "tree"', "line 5, column 3: not valid JSON"),
        ('"method": "tree"', '"method": "tree", "method": "lr"', "appears twice"),
        ('"shared"', '"shard"', 'field "shelf": "shard" is not known. Did you mean "shared"'),
        ('"h3 > a"', '"h3 >"', 'field "name", rule 1: "path" .*expected a tag'),
        ('"h3 > a"', '"//h3/a"', "is not a path"),
        ('"h3 > a"', '"h3:hover"', '":hover" cannot be used here'),
        ('"h3 > a"', f'"{"p " * 65}"', "limit of 64 steps"),
        ('"h3 > a"', '"h3 a:nth-of-type(5000)"', "must be the first test of a step"),
        ('"h3 > a"', '"h3 > a:not(:nth-of-type(2n+1))"', "must be the first test of a step"),
        ('"h3 > a"', "\"*:column('Price')\"", "for td and th only"),
        ('"> small"', ", ".join(['"' + "p " * 60 + '"'] * 200), "limit of 10,000 steps and tests"),
        ('"pick": -1', '"pick": "last"', '"pick" must be a whole number'),
        ('"text after"', '"after"', '"read" cannot be "after"'),
        ('"after": ":"', '"regex": "(a+)+"', '"regex" is not known'),
        ('"required": ["name"]', '"required": ["title"]', 'names "title", which is not in "fields"'),
        ('"each": "element"', '"each": "page"', '"paths" has no use'),
        ('"filled": 6', '"filled": -6', "Expected `int` >= 0.*filled"),
    ],
)
def test_a_wrong_edit_is_named(old, new, message):
    with pytest.raises(tw.TreeWrapperError, match=f"teas.json.*{message}"):
        loads(STORED.replace(old, new, 1).encode(), "teas.json")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_saved_by_a_windows_editor(encoding):
    assert loads(STORED.replace("\n", "\r\n").encode(encoding), "teas.json").fields[0] == "shelf"


@pytest.mark.parametrize(
    "data", [b"", b"\xff\xfe\x00", b"[" * 100_000, b"null", b" " * 5_000_000], ids=lambda data: str(len(data))
)
def test_what_is_no_wrapper_at_all(data):
    with pytest.raises(tw.TreeWrapperError, match=r"teas\.json"):
        loads(data, "teas.json")


def places(value, path=()):
    yield path
    for key, inner in (
        value.items() if isinstance(value, dict) else enumerate(value) if isinstance(value, list) else ()
    ):
        yield from places(inner, (*path, key))


JSON = st.recursive(
    st.none()
    | st.booleans()
    | st.integers()
    | st.text(max_size=6)
    | st.sampled_from(
        ["run", "between", "order", "column", "page", "html", ".", "* + *", "@x:y", "last number"]
    ),
    lambda inner: (
        st.lists(inner, max_size=2)
        | st.dictionaries(st.sampled_from(["path", "rules", "take"]), inner, max_size=2)
    ),
    max_leaves=4,
)


@given(st.sampled_from(list(places(json.loads(STORED)))[1:]), JSON)
def test_any_edit_gives_a_working_wrapper_or_an_error(place, value):
    content = holder = json.loads(STORED)
    for key in place[:-1]:
        holder = holder[key]
    holder[place[-1]] = value
    try:
        wrapper = loads(json.dumps(content).encode(), "teas.json")
    except tw.TreeWrapperError as error:
        assert str(error).startswith("teas.json")
    else:
        assert all(tuple(record) == wrapper.fields for record in wrapper.extract(PAGE))
        assert all(problem.message for problem in wrapper.diagnose(PAGE))
        compile(wrapper.describe_xpath(), "shown", "exec")


PIECES = [
    "a",
    "p",
    "*",
    ".x",
    "#y",
    " ",
    ">",
    "+",
    "~",
    "[a]",
    "[a='b']",
    "[a*=b]",
    ":not(",
    ":has(",
    ":inside(",
    ")",
    ":text(",
    "'",
    '"\'"',
    "\\",
    ":nth-of-type(2)",
    ":blank-line",
    "é",
    "1",
    ",",
]


@given(st.lists(st.sampled_from(PIECES), max_size=8).map("".join))
def test_any_path_is_refused_or_runs_and_is_written_back(text):
    try:
        path = read_path(text)
    except ValueError as error:
        assert str(error)
    else:
        assert read_path(write_path(path)) == path
        assert isinstance(compiled(path).all((page := as_page(document(PAGE))).root, page), list)


def learned_and_edited(edit):
    teas = [{"name": name, "price": f"${len(name)}"} for name in ("Assam", "Bancha", "Rooibos", "Mate")]
    body = "".join(f'<li><h3>{one["name"]}</h3><b class="price">{one["price"]}</b></li>' for one in teas)
    page = response(document(f"<ul>{body}</ul>"))
    content = tw.learn([tw.Example(page, teas)]).as_file()
    assert content["fields"]["price"]["stand_ins"]
    edit(content["fields"]["price"])
    wrapper = loads(json.dumps(content).encode(), "teas.json")
    return [record["price"] for record in wrapper.extract(page)], wrapper.diagnose(page)


def test_a_field_whose_rules_were_deleted_is_empty_and_no_fault():
    assert learned_and_edited(lambda field: field["rules"].clear()) == ([None] * 4, [])


def test_no_stand_in_gives_a_value_that_the_rules_skip():
    prices, _ = learned_and_edited(lambda field: field["rules"][0].update({"except": ["$6"]}))
    assert prices == ["$5", None, "$7", "$4"]
