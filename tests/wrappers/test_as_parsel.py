"""The code that `show --xpath` prints gives what the wrapper gives, with nothing of this package in reach."""

import pytest
from hypothesis import given
from hypothesis import strategies as st
from parsel import Selector

import scrapy_treewrapper as tw
from benchmarks.generated import DETAIL_LAYOUTS, LIST_LAYOUTS, Site
from tests.support.learning import URL, document
from tests.wrappers.test_file import PAGE
from tests.wrappers.written import FORMATS, written


def printed(wrapper, html, function="records", url=URL):
    code, names = wrapper.describe_xpath(), {}
    assert "treewrapper" not in code
    exec(code, names)
    found = names[function](Selector(html, type="html"), url)
    return list(found) if function == "records" else found


@pytest.mark.parametrize("layout", [*LIST_LAYOUTS, *DETAIL_LAYOUTS])
def test_learned_wrappers(layout):
    pages = list(map(Site(len(layout), layout).page, range(6)))
    wrapper = tw.learn([tw.Example(p.html, p.records, url=p.url, complete=True) for p in pages[:3]])
    for page in pages[3:]:
        assert printed(wrapper, page.html, url=page.url) == wrapper.extract(page.html, page.url) != []


def test_a_stored_wrapper_and_its_next_link():
    wrapper, html = tw.load(FORMATS / "wrapper-1-tree.json"), document(PAGE)
    assert printed(wrapper, html) == wrapper.extract(html, URL) != []
    assert printed(wrapper, html, "next_page") == wrapper.next_page(html, URL) == f"{URL}?p=2"


def test_values_that_are_grouped_by_their_order():
    wrapper = tw.load(FORMATS / "wrapper-1-tree-classic.json")
    names = [record["name"] for record in wrapper.extract(document(PAGE))]
    assert printed(wrapper, document(PAGE), "columns")["name"] == names != []


@given(
    st.from_regex(r"-?\$?[0-9]{1,4}([.,][0-9]{1,4}){0,2}k?", fullmatch=True), st.sampled_from(["", ".", ","])
)
def test_numbers(text, mark):
    wrapper = written({"number": {"path": "b", "type": "number", "decimal_mark": mark}})
    assert printed(wrapper, f"<b>{text}</b>") == wrapper.extract(f"<b>{text}</b>")


def test_what_xpath_cannot_express_is_named():
    code = tw.load(FORMATS / "wrapper-2-tree.json").describe_xpath()
    (note,) = (line for line in code.splitlines() if line.startswith("# Left out"))
    assert all(repr(name) in note for name in ("picked", "stars", "sku", "estate", "reviews"))
    with pytest.raises(tw.TreeWrapperError, match="Plain XPath cannot express this wrapper"):
        tw.load(FORMATS / "wrapper-2-api.json").describe_xpath()
