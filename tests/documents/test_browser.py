"""Trees are those of an HTML5 parser, where end tags are left out as the standard allows."""

import pytest
from hypothesis import given
from hypothesis import strategies as st
from lxml import etree
from scrapy.http import HtmlResponse
from selectolax.lexbor import LexborHTMLParser

from scrapy_treewrapper.documents.inputs import as_page
from scrapy_treewrapper.documents.text import text_of


def body_of(page):
    return etree.tostring(as_page(page).root.find("body"), method="html", encoding="unicode")


def some(*parts):
    return st.lists(st.one_of(*parts), max_size=5).map("".join)


def opened(tags, content):
    """With or without its end tag."""
    shapes = st.sampled_from(["<{0}>{1}", "<{0}>{1}</{0}>"])
    return st.builds(str.format, shapes, st.sampled_from(tags), content)


WORDS = some(st.sampled_from(["tea ", "pot", "<b>lid</b>"]))
BLOCKS = st.builds("<{0}>{1}</{0}>".format, st.sampled_from(["section", "figure", "nav", "footer"]), WORDS)
FLOW = some(WORDS, BLOCKS, opened(["p"], WORDS))
LISTS = some(opened(["dt"], WORDS), opened(["dd"], FLOW)).map("<dl>{}</dl>".format)


@given(some(FLOW, LISTS))
def test_optional_end_tags(markup):
    page = f"<body><div>{markup}</div></body>"
    assert body_of(page) == LexborHTMLParser(page).body.html


def test_a_spiders_own_tree_is_left_alone():
    response = HtmlResponse("https://shop.example/", body=b"<html><dl><dd>a<dd>b</dl>")
    before = response.selector.get()
    assert body_of(response) == "<body><dl><dd>a</dd><dd>b</dd></dl></body>"
    assert response.selector.get() == before


@pytest.mark.parametrize(
    "markup",
    [
        "<p>a<nav>b</nav>\x0b</p>c\x0c",
        'a\x0b<template id="B:0"></template>\x0c<!--/$--> c\x0b<div hidden id="S:0">b\x0c</div>\x0b'
        '<script>$RC("B:0","S:0")</script>',
    ],
)
def test_moved_text_may_hold_control_characters(markup):
    assert text_of(as_page(f"<body>{markup}").root) == "a b c"


@pytest.mark.parametrize(
    "markup",
    ["a</br>b</BR>c", "<table><tbody><tr><td>1</td></tr><td>2</td></tr>\n<th>3</th></tr></tbody></table>"],
)
def test_an_end_tag_that_has_no_start(markup):
    assert body_of(f"<body>{markup}") == LexborHTMLParser(f"<body>{markup}").body.html


SOUND = '<div><a class="card"><h3>Tea</h3>$4</a></div>'


@pytest.mark.parametrize(
    "faulty",
    [
        SOUND.replace("</h3>", "</h2>"),
        SOUND.replace("Tea", "<p>Tea</p>"),
        SOUND.replace("$4", "<table><tbody><tr><td>Size</td></tr></tbody></table>$4"),
        SOUND.replace("$4", "</body></html>$4"),
    ],
)
def test_one_faulty_record_among_sound_ones(faulty):
    page = f"<body>{SOUND}{faulty}{SOUND}<script>'{faulty}</br>'</script></body></html>"
    assert body_of(page) == LexborHTMLParser(page).body.html


def test_a_fault_of_the_template_keeps_the_tree_that_stored_wrappers_know():
    footer = "<nav><h3>Help</h3></nav>" * 3
    page = f"<body><div><h3><p>Tea</p></h3></div>{footer}"
    assert body_of(page) == f"<body><div><h3></h3><p>Tea</p></div>{footer}</body>"


def test_a_stray_end_of_a_paragraph_parts_words():
    assert text_of(as_page("<div>Green</p>tea</div>").root) == "Green tea"


TAGS = "<h3> </h3> </h2> <a> </a> <p> </p> <table> </tr> <td> </br> </body> <script> </script> <!-- --> tea"


@given(st.lists(st.sampled_from(TAGS.split()), max_size=20).map("".join))
def test_mending_leaves_no_trace(markup):
    assert "shield" not in etree.tostring(as_page(f"<body>{SOUND * 2}{markup}").root, encoding="unicode")
