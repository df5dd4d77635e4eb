import os
from unittest.mock import patch

from hypothesis import given
from hypothesis import strategies as st
from wcwidth import wcswidth

from scrapy_treewrapper.commands.reports.scores import aligned
from scrapy_treewrapper.commands.reports.tables import table_lines


def lines(heads, rows, width):
    with patch.dict(os.environ, COLUMNS=str(width)):
        return table_lines(heads, rows)


@given(st.lists(st.text("ab 茶\n\x1b\u0301", max_size=90), min_size=1, max_size=12), st.integers(40, 160))
def test_a_table_fits_and_shows_every_name_whole(cells, width):
    heads = [f"a_rather_long_column_name_{n:02}" for n in range(len(cells))]
    shown = lines(heads, [cells], width)
    assert all(wcswidth(line) < width and line.isprintable() for line in shown)
    assert all(head in " ".join(shown) for head in heads)


def test_a_text_keeps_its_start_and_an_address_its_end():
    row = ["Sencha " * 20, f"https://shop.example/{'tea/' * 20}17"]
    *_, line = lines(["title", "url"], [row], 60)
    assert line.startswith("  Sencha Sencha")
    assert line.endswith("tea/17")


def test_columns_line_up_under_wide_characters():
    assert aligned([["価格", "1"], ["title", "007"]], numbers=True) == ["価格     1", "title  007"]
