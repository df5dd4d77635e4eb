"""What paths match, and that the quick ways to a match agree with the plain one."""

import gc

import lxml.html
import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from parsel import Selector

from scrapy_treewrapper.documents.inputs import as_page
from scrapy_treewrapper.wrappers.notation import read_path
from scrapy_treewrapper.wrappers.runs import matches_in_place
from scrapy_treewrapper.wrappers.scopes import split_children
from scrapy_treewrapper.wrappers.selecting import compiled
from scrapy_treewrapper.wrappers.xpath import to_xpath
from tests.support.learning import document, extract, response
from tests.wrappers.written import written

TABLE = """<table><tr><th>Tea</th><th>Price:</th></tr><tr><td rowspan="2">Assam</td><td>4</td></tr>
<tr><td>5</td></tr><tr><td colspan="2">All prices in euros</td></tr></table>"""


@pytest.mark.parametrize(
    ("path", "body", "expected"),
    [
        ("b:caption('Size:') + i", "<b>SIZE</b><i>1</i><b>Sizes</b><i>2</i>", ["1"]),
        ("b:caption('Size:') + i", "<b>size</b><i>1</i><b> Size: </b><i>2</i>", ["2"]),
        ("b:caption('Size', 'Sizes') + i", "<b>Size Sizes</b><i>1</i><b><u></u>Sizes</b><i>2</i>", ["2"]),
        ("b:caption('Size') + i", "<b><u><img></u> Size</b><i>1</i><b><!--Size--></b><i>2</i>", ["1"]),
        ("ul > li > b", "<ul><li><b>1</b><ul><li><b>2</b></ul><li><b>3</b></ul>", ["1", "2", "3"]),
        ("b:text('Size:') + i", "<b>size</b><i>1</i>", []),
        ("b:form('a 9, 9')", "<b>$4</b><b>Mar 4, 2024</b>", ["Mar 4, 2024"]),
        ("b:not(:form('$9'))", "<b>$4.50</b><b>Free</b>", ["Free"]),
        ("td:column('price')", TABLE, ["4", "5"]),
        ("tr > td:column(2)", TABLE.replace(' colspan="2"', ""), ["4", "5"]),
        ("td:not(:column(2))", "<table><tr><td>a</td><td>b</td><td>c</td></tr></table>", ["a", "c"]),
        ("script::json .id", "<script>var state = {ads: [{id: 1}, {id: 2}]};</script>", ["1", "2"]),
        ("p::json(data-x) > .a\\.b", '<p data-x=\'{"a.b": "dot"}\'></p>', ["dot"]),
        ("p::comment b", "<p><!-- <b>in</b> --><b>out</b></p>", ["in"]),
        ("p::comment script::json .id", "<p><!-- <script>x = {id: 3}</script> --></p>", ["3"]),
        ("b#x", "<a name='x'></a><i id='x'>0</i><b id='x'>1</b><b id='x'>2</b>", ["1", "2"]),
        ("b#x", "<b id='x'>1</b><b id='y'>0</b><b id='y'>0</b>", ["1"]),
        ("b#x", "<i id='y'></i>" * 150 + "<b id='x'>1</b><b id='x'>2</b>", ["1", "2"]),
        ("b#x", "<i id='y'></i>" * 150 + "<b>1</b>", []),
        ("div:caption('Tea') + p", "<div><div></div><div>Tea</div><p>1</p></div><p>2</p>", ["1"]),
        ("div:caption('Tea') + p", "<div><div><b>Tea</b></div><p>1</p></div><p>2</p>", ["1"]),
        ("div:caption('Tea') + p", "<div><div><b>Pot</b></div><div><b>Tea</b></div><p>1</p></div>", ["1"]),
        ("b#x", "<b>0</b></body></html><b id='x'>1</b>", ["1"]),
        ("b#x", "<a name='x'></a><b>0</b>", []),
        (
            "b:nth-of-type(2).x",
            "<p><b class='x'>0</b><!-- --><i></i><b class='x'>1</b><b class='x'>2</b>",
            ["1"],
        ),
        ("p#x > b", "<p id='x'></p><p id='x'><b>2</b></p>", ["2"]),
        ("b.x", "<b class='xy'>0</b><b class='x'></b><b class='y\tx'>1</b>", ["1"]),
        ("b", "<template><b>0</b></template><s><b>$9</b></s><p style='color:red'><b>1</b></p>", ["1"]),
        ("b", "<p style='text-decoration: line-through'><b>$9</b></p><s><b>one</b></s>", ["one"]),
        ("b", "<b>1</b></body></html><b>2</b>", ["1", "2"]),
        ("b" + ":not(.x)" * 20 + ":has(i)", "<b>0</b><b class='x'><i>1</i></b><b><i>2</i></b>", ["2"]),
    ],
)
def test_what_a_path_matches(path, body, expected):
    wrapper = written({"all": {"list": True, "rules": [{"path": path}]}, "first": path})
    assert extract(wrapper, body) == ([{"all": expected, "first": expected[0]}] if expected else [])


def test_a_cell_that_spans_rows_serves_each_of_them():
    wrapper = written({"tea": "> td:column('Tea')", "price": "> td:column('Price')"}, "element", "tr")
    assert extract(wrapper, TABLE) == [{"tea": "Assam", "price": "4"}, {"tea": "Assam", "price": "5"}]


@pytest.mark.parametrize("count", [1, 30])
def test_what_is_unseen_is_skipped_in_short_and_long_lists(count):
    body = "<li><del><b>$9</b></del><noscript><b>$8</b></noscript><b>$7</b></li>" * count
    assert extract(written({"price": "b"}, "element", "li"), body) == [{"price": "$7"}] * count


def test_an_element_that_the_spider_removed_is_not_found_by_its_id():
    page = response(document("<div><b id='x'>old</b></div><b id='x'>new</b>"))
    removed = page.css("div")
    removed.drop()
    assert written({"value": "b#x"}).extract(page) == [{"value": "new"}]


@pytest.mark.parametrize("job", ["extract", "diagnose"])
@pytest.mark.parametrize("layout", [("element", "li"), ("run", "li"), ("page",)])
def test_a_spider_finds_no_plain_element_in_a_page_that_was_read(job, layout):
    page = response(document("<form><ul>" + "<li class='x'><b>Tea:</b><i>1</i></li>" * 5 + "</ul></form>"))
    gc.disable()
    try:
        getattr(written({"tea": "b:caption('Tea:') + i", "all": "li.x"}, *layout), job)(page)
        assert all(isinstance(element, lxml.html.HtmlElement) for element in page.selector.root.iter())
    finally:
        gc.enable()
    assert page.css("form")[0].root.method == "GET"


def test_a_shared_tree_keeps_the_classes_of_its_elements():
    tags = [*lxml.html.defs.tags - {"plaintext", "frameset"}, "my-tag"]
    html = document("<!-- note -->" + "".join(f"<{tag}></{tag}>" for tag in sorted(tags)))
    page = response(html)
    written({"title": "title"}).extract(page)
    assert list(map(type, page.selector.root.iter())) == list(map(type, Selector(html).root.iter()))


TAGS = st.sampled_from("ibu")
MARKUP = st.recursive(
    st.sampled_from(["x", "y", "<br>", "<!---->"]),
    lambda inner: st.builds(
        "<{0}{1}>{2}</{0}>".format,
        TAGS,
        st.sampled_from(["", " class=k"]),
        st.lists(inner, max_size=3).map("".join),
    ),
    max_leaves=5,
)
TESTS = ["", "", "", ".k", ":text('x')", ":has(i)", ":after-text('x')", ":nth-of-type(1)", ":inside(div)"]
TESTS += [":nth-of-type(2)", ":nth-last-of-type(1)"]
STEPS = st.builds("{}{}".format, st.sampled_from("ibu"), st.sampled_from(TESTS))
PATHS = st.builds(
    lambda start, first, rest: start + first + "".join(axis + step for axis, step in rest),
    st.sampled_from(["", "> "]),
    STEPS,
    st.lists(st.tuples(st.sampled_from([" ", " > ", " + ", " ~ "]), STEPS), max_size=2),
)


@given(
    st.lists(MARKUP, min_size=8, max_size=20),
    st.lists(PATHS, min_size=8, max_size=8),
    st.sampled_from(["run", "between"]),
)
def test_a_path_matches_the_same_in_a_run_as_in_its_copy(pieces, paths, kind):
    page = as_page(f"<div>{''.join(pieces)}</div>")
    parent = page.root.find(".//div")
    runs = list(split_children(parent, dict.fromkeys(parent[::3], 0), kind))
    for path in map(read_path, paths):
        for run, matches in zip(runs, matches_in_place(path, False, runs, page), strict=True):
            if matches is not None:
                assert set(matches) == set(map(run.original, compiled(path).all(run.copy, page)))


OF_CELLS = st.sampled_from(
    [
        *(".k", "#k", "[title]", "[title='a b']", "[title^='a']", "[title*='b']", ":nth-of-type(2)"),
        *(":nth-last-of-type(1)", ":text('4')", ":caption('Price')", ":starts('A')", ":after-text('4')"),
        *(":column(2)", ":column('Price')", ":form('9')", ":has(td:column(1))", ":inside(table)"),
    ]
)


@given(st.lists(st.tuples(OF_CELLS, st.booleans()), min_size=1, max_size=3), st.sampled_from(["", "tr > "]))
def test_any_tests_and_their_negations_compile_together(tests, start):
    page = as_page(TABLE)
    path = start + "td" + "".join(f":not({test})" if is_negated else test for test, is_negated in tests)
    assert set(compiled(read_path(path)).all(page.root, page)) <= set(page.root.iter("td"))


@example(["<b></b><u></u><u></u><i></i>"], ["b + u ~ i", "b ~ u ~ i"])
@example(["<b></b><i></i>" * 3], ["div > b:nth-of-type(2n+1) ~ i"])
@given(st.lists(MARKUP, min_size=4, max_size=12), st.lists(PATHS, min_size=8, max_size=8))
def test_a_path_matches_what_its_xpath_does(pieces, paths):
    page = as_page(f"<div>{''.join(pieces)}</div>")
    for path in map(read_path, paths):
        for start in (page.root, page.root.find(".//div")):
            expected, selection = start.xpath(to_xpath(path)), compiled(path)
            found, [first] = selection.all(start, page), selection.firsts([start], page)
            assert sorted(map(id, found)) == sorted(map(id, expected))
            assert bool(first) == bool(expected) and set(first) <= set(expected)
            if all(step.axis in " >" for step in path):
                assert found == expected
