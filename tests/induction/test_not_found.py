from datetime import date, timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from scrapy_treewrapper.documents.inputs import as_page
from scrapy_treewrapper.errors import LabelError
from scrapy_treewrapper.examples.not_found import not_found_error


def message(html, label):
    return str(not_found_error(as_page(html), label, 'labels.csv, line 3, field "x"'))


def test_names_the_place_and_the_nearest_text():
    text = message("<h1>Shop</h1><p>Black tea</p><p>Green <b>tea</b>, loose</p>", "Gren tea, loose")
    assert text.startswith('labels.csv, line 3, field "x": "Gren tea, loose" is not on the page.')
    assert 'nearest text on the page is "Green tea, loose"' in text


def test_nearest_text_may_be_a_link_or_inside_a_long_text():
    assert '"/tea/green-12"' in message('<a href="/tea/green-12">Buy</a>', "/tea/green-13")
    text = message(f"<p>{'Some words. ' * 500}Picked in Shizuoka. {'More. ' * 500}</p>", "Picked in Shizouka")
    assert "Picked in Shizuoka" in text
    assert len(text) < 400
    assert "tea.dev" in message("<p>Notes on brewing, at some length (tea.dev)</p><p>Other</p>", "teaqxdev")


@pytest.mark.parametrize(
    ("html", "label", "cause"),
    [
        (
            '<p>Shop</p><script>x = {"name": "Green tea"}</script>',
            "Green tea",
            "A script has those characters",
        ),
        (r'<script>x = "Th\u00e9 \"vert\" 1\/2"</script>', 'Thé "vert" 1/2', "A script has those characters"),
        ('<p>Shop</p><script>{"price": 12.5}</script>', 12.5, "A script has those characters"),
        ("<p>Shop</p><!-- Green tea -->", "Green tea", "An HTML comment has"),
        ("<h1>Green tea</h1><p>Loose leaf</p>", "Green tea Loose", "across separate elements"),
        ("<p>Tea &amp; <b>cake</b></p>", "Tea &amp; <b>cake</b>", "copied from the page's source"),
        ('<div id="app"></div><script src="app.js"></script>', "Green tea", "need JavaScript"),
        ("<p>Nothing here</p>", "zzz qqq", "right page"),
        ("<p>=SUM</p>", "#NAME?", "formula"),
    ],
)
def test_causes(html, label, cause):
    assert cause in message(html, label)


def test_a_script_is_not_blamed_for_a_value_that_is_also_shown():
    assert "script" not in message("<p>Sencha</p><script>'Sench'</script>", "Sench")


@pytest.mark.parametrize(
    ("on_page", "in_cell", "cause"),
    [
        ("2024-03-05", "3/5/2024", "date"),
        ("2024-03-05", "05.03.24", "date"),
        ("March 5, 2024", "5-Mar-24", "date"),
        ("5th March 2024", "2024-03-05 00:00:00", "date"),
        ("2024-03-05", "45356", "date"),
        ("3/4", "4-Mar", "date"),
        ("3-4", f"03/04/{date.today().year}", "date"),
        ("3-4", f"03/04/{(date.today() - timedelta(days=300)).year}", "date"),
        ("March 2024", "Mar-24", "date"),
        ("3:45", "03:45:00", "time"),
        ("00742", "742", "leading zeros"),
        ("+4930123456", "4930123456", "plus sign"),
        ("12.50", "12.5", "trailing zeros"),
        ("1,299", "1299", "thousands separators"),
        ("9780141036144", "9.78014E+12", "scientific notation"),
        ("9780141036144", "9,78E+12", "scientific notation"),
        ("1234567890123456789", "1234567890123450000", "first 15 digits"),
    ],
)
def test_what_a_spreadsheet_did(on_page, in_cell, cause):
    text = message(f"<p>Item 7 of 1999-01-02</p><p>Noted: {on_page}</p>", in_cell)
    assert f'The page has "{on_page}": a spreadsheet' in text
    assert cause in text


@pytest.mark.parametrize("label", ["3/6/2024", "743", "12.6"])
def test_another_value_is_not_blamed_on_a_spreadsheet(label):
    assert "spreadsheet" not in message("<p>2024-03-05</p><p>00742</p><p>12.50</p><p>3-6</p>", label)


@given(
    st.text("<>/pb!-0159.,:E+ Mar²٣", max_size=40), st.text("<>0159.,:/E+ Mar²٣", max_size=12) | st.integers()
)
def test_any_label_on_any_page(html, label):
    assert isinstance(not_found_error(as_page(html), label, "here"), LabelError)
