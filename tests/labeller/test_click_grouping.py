"""Clicks are grouped into records, in whatever order they come."""

import re
from itertools import permutations

import pytest
from hypothesis import given
from hypothesis import strategies as st

from scrapy_treewrapper.documents.inputs import as_page
from scrapy_treewrapper.errors import LabelError
from scrapy_treewrapper.labeller.edits import EDITORS
from scrapy_treewrapper.labeller.examples import entries_of
from scrapy_treewrapper.labeller.marks import Marks, PageMarks
from scrapy_treewrapper.labeller.preview import Preview
from scrapy_treewrapper.labeller.sheet import Sheet

# A value's first letter is its field, and its first digit is its record.
CARD = "<li><h2>t{n}</h2><b>p{n}</b><p><i>g{n}a</i><i>g{n}b</i><i>g{n}c</i></p></li>"
RUN = "<h2>t{n}</h2><b>p{n}</b><i>g{n}a</i><i>g{n}b</i><i>g{n}c</i><hr>"
ROW = "<tr><td>t{n}</td><td>p{n}</td><td><i>g{n}a</i><i>g{n}b</i><i>g{n}c</i></td></tr>"
TWO_ROWS = "<tr><td><a>t{n}</a></td></tr><tr><td><b>p{n}</b><i>g{n}a</i><i>g{n}b</i><i>g{n}c</i></td></tr>"


def repeated(record, numbers=range(1, 7)):
    return "".join(record.format(n=n) for n in numbers)


LISTS = {
    "cards": f"<ul>{repeated(CARD)}</ul>",
    "runs of siblings": f"<div>{repeated(RUN)}</div>",
    "table rows": f"<table>{repeated(ROW)}</table>",
    "two rows each": f"<table>{repeated(TWO_ROWS)}</table>",
    "grid": f"<ul>{repeated(CARD, (1, 2, 3))}</ul><ul>{repeated(CARD, (4, 5, 6))}</ul>",
}


class Clicks:
    def __init__(self, html, *values):
        self.sheet = Sheet("page.html", as_page(re.sub(r">(\w+)<", r">\1 of tea<", html)))
        self.marks = Marks((PageMarks(),))
        self.click(*values)

    def click(self, *values, within=""):
        for value in values:
            node = [element.text for element in self.sheet.elements].index(f"{value} of tea")
            self.do("pick", value[0], value, node, within=within)
        return self

    def do(self, edit, *arguments, **options):
        unlearned = Preview([self.sheet], self.marks)  # So the page alone decides.
        editor = EDITORS[edit]([self.sheet], self.marks, 0, lambda: unlearned, list)
        self.marks = getattr(editor, edit)(*arguments, **options)
        return self

    @property
    def groups(self):
        return [" ".join(pick.value for pick in group) for group in self.marks.pages[0].groups]

    @property
    def records(self):
        return entries_of(self.marks, [self.sheet])[0].records


@pytest.mark.parametrize("layout", LISTS)
@pytest.mark.parametrize(
    "wanted",
    [
        ["t1 p1"],
        ["t1", "t2"],
        ["t1 p1", "t2"],
        ["t1 p1", "p2"],
        ["t1", "t2", "p5"],
        ["t1 g1a g1c"],
        ["t1 g1a g1b", "t4 g4b"],
        ["p1", "t2", "t5 p5"],
    ],
    ids=", ".join,
)
def test_every_order_of_clicks_gives_the_same_records(layout, wanted):
    for order in permutations(" ".join(wanted).split()):
        assert Clicks(LISTS[layout], *order).groups == wanted, order


@given(
    st.sampled_from(sorted(LISTS)),
    st.lists(st.sampled_from(repeated("t{n} p{n} g{n}a g{n}c ").split()), unique=True, max_size=10),
)
def test_after_two_titles_every_click_finds_its_record(layout, more):
    values = list(dict.fromkeys(["t2", "t4", *more]))
    groups = Clicks(LISTS[layout], *values).groups
    assert [sorted(group.split()) for group in groups] == [
        sorted(value for value in values if value[1] == record) for record in sorted({v[1] for v in values})
    ]


def test_a_record_that_lacks_its_first_field_stays_apart():
    html = f"<ul>{repeated(CARD, (1, 2))}<li><b>p3</b></li></ul>"
    assert Clicks(html, "t1", "t2", "p3").groups == ["t1", "t2", "p3"]


def test_fields_that_look_alike_are_told_apart_by_the_clicks():
    html = repeated("<p><span>t{n}</span><span>p{n}</span></p>")
    assert Clicks(html, "t1", "p1", "t3", "p3").groups == ["t1 p1", "t3 p3"]


def test_a_detail_page_is_one_record_with_a_list():
    html = "<h1>t1</h1><table><tr><th>a<td>p1<tr><th>b<td>w1</table><ul><li>g1a<li>g1b</ul>"
    clicks = Clicks(html, "g1a", "g1b", "t1", "p1", "w1")
    assert clicks.records == [{"g": ["g1a", "g1b"], "t": "t1", "p": "p1", "w": "w1"}]


def test_a_title_and_its_link_stay_together():
    clicks = Clicks(repeated("<li><a>t{n}</a></li>"), "t1")
    clicks.do("pick", "link", "/1", clicks.marks.pages[0].groups[0][0].node).click("t2")
    assert clicks.records == [{"t": "t1", "link": "/1"}, {"t": "t2"}]


def test_the_list_switch_decides_what_the_page_cannot():
    clicks = Clicks(LISTS["cards"], "g1a", "g1b")
    assert clicks.records == [{"g": "g1a"}, {"g": "g1b"}]
    assert clicks.do("set_list", "g", True).records == [{"g": ["g1a", "g1b"]}]
    assert clicks.do("set_list", "g", False).records == [{"g": "g1a"}, {"g": "g1b"}]


def test_a_correction_outlasts_later_clicks():
    clicks = Clicks(LISTS["cards"], "t1", "t2", "p2").do("move_value", 1, 1, 0)
    assert clicks.groups == ["t1 p2", "t2"]
    assert clicks.click("t5", "p5", "t3").groups == ["t1 p2", "t2", "t3", "t5 p5"]
    assert clicks.do("move_value", 3, 1, 4).groups == ["t1 p2", "t2", "t3", "t5", "p5"]
    assert clicks.do("join_records", 2).groups == ["t1 p2", "t2 t3", "t5", "p5"]
    with pytest.raises(LabelError, match='several values of "t"'):
        clicks.do("set_list", "t", False)


def test_a_field_outlasts_its_last_value():
    clicks = Clicks(LISTS["cards"], "t1", "p1", "t2").do("set_number", "p", True).do("remove_value", 0, 1)
    assert clicks.records == [{"t": "t1"}, {"t": "t2"}]
    assert clicks.click("p2").records == [{"t": "t1"}, {"t": "t2", "p": 2}]


@pytest.mark.parametrize("layout", LISTS)
@pytest.mark.parametrize("page", ["<h1>h0</h1>{}", "{}<footer>h0</footer>"], ids=["above", "below"])
def test_what_stands_outside_the_list_is_in_every_record(layout, page):
    html = page.format(LISTS[layout])
    for order in permutations(["h0", "t1", "p1", "t2", "p2"]):
        records = Clicks(html, *order, "t4").records
        assert [(record["h"], record["t"]) for record in records] == [("h0", f"t{n}") for n in (1, 2, 4)], (
            order
        )


def test_a_heading_after_two_titles_does_not_make_them_a_list():
    clicks = Clicks("<h1>h0</h1>" + LISTS["cards"], "t1", "t2", "h0")
    assert clicks.records == [{"t": "t1", "h": "h0"}, {"t": "t2", "h": "h0"}]
    assert clicks.do("remove_value", 1, 0).records == [{"t": "t1", "h": "h0"}, {"t": "t2"}]


def test_a_heading_speaks_for_its_own_section_only():
    html = f"<h3>h1</h3>{repeated(CARD, (1, 2, 3))}<h3>h4</h3>{repeated(CARD, (4, 5, 6))}"
    clicks = Clicks(html, "t1", "p1", "t2", "t5", "h1")
    assert clicks.groups == ["h1 t1 p1", "h1 t2", "t5"]
    assert clicks.click("h4", "t6").groups == ["h1 t1 p1", "h1 t2", "h4 t5", "h4 t6"]


@pytest.mark.parametrize("record", [CARD, RUN])
def test_a_badge_of_one_record_is_not_shared(record):
    html = record.replace("<b>", "<u>new</u><b>").format(n=1) + repeated(record, (2, 3, 4))
    assert Clicks(f"<div>{html}</div>", "t1", "p1", "t2", "new").groups == ["t1 new p1", "t2"]


@pytest.mark.parametrize("is_settled", [False, True])
def test_inner_records_are_grouped_within_their_record(is_settled):
    review = "<dl><dt>a{n}%s</dt><dd>w{n}%s</dd></dl>"
    html = repeated("<li><h2>t{n}</h2><div>" + "".join(review % (x, x) for x in "xyz") + "</div></li>")
    for order in permutations(["a1x", "w1x", "w1z", "a2y"]):
        clicks = Clicks(html, "t1", "t2")
        clicks.marks = clicks.marks.with_page(0, settled=is_settled)
        for value in order:
            clicks.click(value, within="reviews")
        assert clicks.records == [
            {"t": "t1", "reviews": [{"a": "a1x", "w": "w1x"}, {"w": "w1z"}]},
            {"t": "t2", "reviews": [{"a": "a2y"}]},
        ], order
