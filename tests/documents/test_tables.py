"""Tables as grids."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from scrapy_treewrapper.documents import tables
from scrapy_treewrapper.documents.inputs import as_page


def grid_of(html):
    page = as_page(f"<table>{html}</table>")
    table = page.root.find(".//table")
    return page.grid(table), list(table.iter("tr"))


def drawn(html, width=3):
    grid, rows = grid_of(html)
    return ["".join(getattr(grid.cell(row, column), "text", "-") for column in range(width)) for row in rows]


@pytest.mark.parametrize(
    ("html", "lines"),
    [
        ("<tr><td>a<!-- --><th>b<tr><td>c", ["ab-", "c--"]),
        ("<tr><td rowspan=2>a<td colspan=2>b<tr><td>c<td>d", ["abb", "acd"]),
        ("<tr><td>a<td>b<td rowspan=9>c<tr><td>d", ["abc", "d-c"]),
        ("<tbody><tr><td rowspan=0>a<td>b<tr><td>c</tbody><tbody><tr><td>d", ["ab-", "ac-", "d--"]),
        ("<tr><td colspan=0>a<td colspan='2;' rowspan=x>b<tr><td colspan=-1>c", ["abb", "c--"]),
        ("<tr><td>a<table><tr><td colspan=2>b</table><td>c", ["ac-", "---"]),
        ("<template><tr><td>a</td></tr></template><form><tr><td>b</td></tr></form>", ["---", "b--"]),
    ],
)
def test_cells_cover_what_they_span(html, lines):
    assert drawn(html) == lines


def test_stacked_headings():
    grid, rows = grid_of(
        "<tr><th colspan=5>Polls<tr><th rowspan=2>Poll:<th colspan=2>Share<th colspan=2>Count"
        "<tr><th>Yes<th>No<th>Yes<th>Void<tr><th>May<td>1<td>2<td>3<td>4"
    )
    assert grid.headings == [
        ("Poll:",),
        ("Share", "Yes"),
        ("Share", "No"),
        ("Count", "Yes"),
        ("Count", "Void"),
    ]
    assert grid.heading_rows == set(rows[1:3])
    names = ("POLL", "no", "Share / Yes", "count / yes", "Count", "Yes", "Polls")
    assert [grid.column_named(name) for name in names] == [0, 2, 1, 3, 3, None, None]
    assert [grid.name_of(column) for column in range(6)] == [
        "Poll:",
        "Share / Yes",
        "No",
        "Count / Yes",
        "Void",
        "",
    ]


@pytest.mark.parametrize(
    "html",
    [
        "<thead><tr><td><td>A<td>B</thead><tr><th>x<th>y<th>z",
        "<tr><td><th>A<th>B<span class=sr-only>, sorted</span><tr><th>x<td>1<td>2",
        "<tr><td><td>A<td>B<tr><th>x<th>y<th>z",
    ],
)
def test_which_rows_are_headings(html):
    grid, rows = grid_of(html)
    assert (grid.headings, grid.heading_rows, grid.has_spans) == ([(), ("A",), ("B",)], {rows[0]}, False)


def test_spans_past_the_limit_are_reported(monkeypatch):
    monkeypatch.setattr(tables, "MAX_SLOTS", 2500)
    page = as_page("<table>" + "<tr><td colspan=99999999>a" * 4)
    grid = page.grid(page.root.find(".//table"))
    assert [len(grid.cells(row)) for row in page.root.iter("tr")] == [1, 1, 0, 0]
    assert [kind for kind, _ in page.faults] == ["table_too_large"]


@given(
    st.lists(
        st.lists(st.tuples(st.integers(1, 3), st.integers(1, 3)), min_size=1, max_size=4),
        min_size=1,
        max_size=4,
    )
)
def test_every_cell_stands_in_its_own_row_in_order(spans):
    grid, rows = grid_of(
        "".join("<tr>" + "".join(f"<td rowspan={r} colspan={c}>x" for r, c in row) for row in spans)
    )
    for row in rows:
        assert [cell for cell in grid.cells(row) if cell.getparent() is row] == list(row)
        assert all(grid.cell(row, grid.column_of(cell)) is cell for cell in row)
