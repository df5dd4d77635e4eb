import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from scrapy_treewrapper.documents.inputs import as_page
from scrapy_treewrapper.paging.counts import count_on
from scrapy_treewrapper.paging.pager import Pager

URL = "http://shop.example/find?q=tea&page=2"
THIRD = "http://shop.example/find?q=tea&page=3"


def page_with(markup, url=URL):
    entries = "".join(f"<li class='hit'><a href='/tea/{n}'>Tea {n}</a> 5 items</li>" for n in range(10))
    page = as_page(f"<html><body><ul>{entries}</ul>{markup}</body></html>", url)
    return page, page.root.xpath("//li[@class='hit']")


def link(number, text, attributes=""):
    return f"<a href='?q=tea&amp;page={number}' {attributes}>{text}</a> "


@pytest.mark.parametrize(
    "markup",
    [
        link(3, "Next"),
        link(3, "<svg></svg>", "aria-label='Go to next page'"),
        link(3, "<img alt='Nächste Seite'>"),
        link(3, "Show more"),
        link(3, "", "class='pagerNext'"),
        link(3, "›") + link(9, "»"),
        link(3, "»"),
        link(1, 1) + "<b>2</b>" + link(3, "..."),
        "<select name='page'><option>1<option selected>2<option>3</select>",
        "<select class='pager'>"
        + "".join(f"<option value='?q=tea&amp;page={n}'>Page {n}" for n in (1, 2, 3))
        + "</select>",
        link(1, 1) + "<b>2</b>" + link(3, 3) + link(4, 4) + link(9, "»"),
        link(1, 1) + link(2, 2) + link(3, 3) + link(11, "Next 10"),
        link(3, "Next") + "<div class='calendar'><a href='?month=2025-02'>Next</a></div>",
        link(3, "›") + "<a rel='next' href='/blog/how-to-brew'>How to brew</a>",
    ],
)
def test_the_next_page_is_found(markup):
    assert Pager(*page_with(markup)).onward.address == THIRD


@pytest.mark.parametrize(
    "markup",
    [
        link(1, "Previous"),
        link(1, "Next"),
        link(1, 1) + "<b>2</b>" + link(2, "»"),
        link(3, "Next", "class='disabled'"),
        "<nav class='pagination'><button disabled>Next</button></nav>",
        "<div class='carousel'><button>Next</button></div>",
        "<a href='/events/2025/02'>Next</a>",
        "<a href='?q=tea&amp;page=2&amp;month=3' rel='next'>›</a>",
        "<a href='/news/7' class='next'>Next article</a>",
        "<a href='/blog/how-to-brew'>Next »</a>",
        "<table class='calendar'><tr><td>14</td><td><a href='?q=tea&amp;page=2&amp;d=15'>15</a></td></tr></table>",
        "<aside><button>Show more</button></aside>",
    ],
)
def test_other_things_are_not_taken_for_it(markup):
    onward = Pager(*page_with(markup)).onward
    assert onward is None or onward.is_idle


@pytest.mark.parametrize(
    ("markup", "is_idle"),
    [
        ("<a href='#'>Next</a>", True),
        ("<a href='javascript:void(0)'>Next</a>", True),
        ("<a href='javascript:go(3)'>Next</a>", False),
        ("<a href='#' data-page='3'>Next</a>", False),
        ("<button>Load more</button>", False),
        ("<form method='post'><input type='submit' value='Next page'></form>", False),
        ("<b>2</b> <a href='#' onclick='go(3)'>3</a>", False),
        (link(9, "»"), False),
    ],
)
def test_a_way_on_that_is_no_link_to_the_next_page(markup, is_idle):
    onward = Pager(*page_with(markup)).onward
    assert (onward.address, onward.is_idle) == (None, is_idle)


@given(
    st.integers(2, 12).flatmap(lambda pages: st.tuples(st.just(pages), st.integers(1, pages))),
    st.sampled_from(["{}", "<li>{}</li>", "<td>[{}]</td>", "{} | "]),
    st.sampled_from(["<b>{}</b>", "{}", "<a class='active' href='#'>{}</a>", None]),
    st.sampled_from(["?page={}", "/find/{}", "/find/page-{}.html"]),
    st.booleans(),
)
def test_any_row_of_numbers_leads_one_page_on(place, cell, current, address, has_last):
    pages, here = place
    numbers = (
        current.format(n) if n == here and current else f"<a href='{address.format(n)}'>{n}</a>"
        for n in range(1, pages + 1)
    )
    last = f"<a href='{address.format(pages)}'>»</a>" if has_last else ""
    site = "http://shop.example" + ("/find" if address[0] == "?" else "")
    markup = f"<div>{' '.join(map(cell.format, numbers))}{last}</div>"
    onward = Pager(*page_with(markup, site + address.format(here))).onward
    assert (onward and onward.address) == (site + address.format(here + 1) if here < pages else None)


@pytest.mark.parametrize(
    ("markup", "expected"),
    [
        ("<p>Showing <b>11</b>–<b>20</b> of <b>1,047</b></p>", (1047, False, False, 20)),
        ("<p>Reviews 1-2 of 9</p><p>11 bis 20 von 47</p>", (47, False, False, 20)),
        ("<p>Results 11 to 20 of about 1.200</p>", (1200, False, True, 20)),
        ("<p>Page 2 of 5</p>", (5, True, False, 2)),
        ("<h1>500+ results for tea</h1>", (500, False, True, None)),
        (
            "<header>3000 products</header><p>47 teas found</p><p>20 items per page</p>",
            (47, False, False, None),
        ),
        ("<p>47 results</p><p>12 products</p>", None),
        ("<p hidden>11-20 of 47</p>", None),
    ],
)
def test_counts(markup, expected):
    count = count_on(*page_with(markup), 10)
    assert (count and (count.total, count.of_pages, count.is_rough, count.reached)) == expected


@pytest.mark.parametrize(
    ("answer", "total"),
    [({"meta": {"total_count": 47}}, 47), ({"hits": {"total": {"value": 47}}}, 47), ({"count": 2}, None)],
)
def test_counts_in_json_are_not_taken_from_records(answer, total):
    count = count_on(as_page(json.dumps({"orders": [{"total": 90}, {"total": 80}], **answer})), [], 2)
    assert (count and count.total) == total


def test_the_next_page_of_an_archived_list_keeps_its_double_slash():
    folder = "https://archive.example/web/2020/https://shop.example/teas/"
    page, records = page_with("<a href='page-3.html'>Next</a>", folder + "page-2.html")
    assert Pager(page, records).onward.address == folder + "page-3.html"
