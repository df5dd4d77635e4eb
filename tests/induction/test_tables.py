"""A table is read as the grid that a visitor sees."""

import pytest

from scrapy_treewrapper.documents.inputs import as_page
from scrapy_treewrapper.wrappers.notation import read_path
from scrapy_treewrapper.wrappers.selecting import compiled
from tests.support.learning import example, extract, learned

pytestmark = pytest.mark.filterwarnings("error::UserWarning")


def row(*cells, tag="td"):
    """A cell is a text, or a text with its attributes."""
    pairs = (cell if isinstance(cell, tuple) else (cell, "") for cell in cells)
    return "<tr>" + "".join(f"<{tag} {attributes}>{text}</{tag}>" for text, attributes in pairs) + "</tr>"


def table(headings, *rows):
    head = "".join(row(*cells, tag="th") for cells in headings)
    return f"<table><thead>{head}</thead><tbody>{''.join(row(*cells) for cells in rows)}</tbody></table>"


def records(*rows, names=("country", "tea", "price")):
    return [{name: cell for name, cell in zip(names, cells, strict=True) if cell} for cells in rows]


HEADINGS = [("Country", "Tea", "Price")]
ROWS = [("India", "Assam", "$4.50"), ("Japan", "Sencha", "$6.25"), ("China", "Keemun", "$7.00")]
SPANNING = table(
    HEADINGS,
    [("Kenya", "rowspan=3"), "Milima", "$3.10"],
    ["Marinyn", ("$2.20", "rowspan=2")],
    ["Kosabei"],
    ["Nepal", "Ilam", "$8.80"],
)
SPANNED = records(
    ("Kenya", "Milima", "$3.10"),
    ("Kenya", "Marinyn", "$2.20"),
    ("Kenya", "Kosabei", "$2.20"),
    ("Nepal", "Ilam", "$8.80"),
)


@pytest.fixture(scope="module")
def plain():
    return learned(example(table(HEADINGS, *ROWS), *records(*ROWS[:2])))


def test_labels_in_a_cell_that_spans_rows():
    page = table(HEADINGS, [("India", "rowspan=2"), "Assam", "$4.50"], ["Nilgiri", "$5.75"], *ROWS[1:])
    wrapper = learned(example(page, *records(ROWS[0], ("India", "Nilgiri", "$5.75"), ROWS[1])))
    assert extract(wrapper, SPANNING) == SPANNED


def test_cells_that_span_rows_only_on_other_pages(plain):
    assert extract(plain, SPANNING) == SPANNED


def test_a_cell_that_spans_columns_does_not_shift_the_rest():
    headings = [("Tea", "Harvest", "Grade", "Price")]
    page = table(
        headings,
        ["Assam", "June", "Broken", "$4.50"],
        ["Sencha", "April", "Fine", "$6.25"],
        ["Keemun", "May", "Whole", "$7.00"],
    )
    wrapper = learned(example(page, {"tea": "Assam", "price": "$4.50"}, {"tea": "Sencha", "price": "$6.25"}))
    other = table(
        headings, ["Ilam", ("Not known", "colspan=2"), "$8.80"], ["Milima", "July", "Dust", "$3.10"]
    )
    assert extract(wrapper, other) == [{"tea": "Ilam", "price": "$8.80"}, {"tea": "Milima", "price": "$3.10"}]


@pytest.mark.parametrize(
    "headings", [("Price", "Stock", "Tea", "Country"), ("PRICE:", "STOCK:", "TEA:", "COUNTRY:")]
)
def test_columns_that_are_reordered_added_or_recased(plain, headings):
    other = table([headings], ["$3.10", "12", "Milima", "Kenya"], ["$8.80", "7", "Ilam", "Nepal"])
    assert extract(plain, other) == [SPANNED[0], SPANNED[3]]


def test_a_column_that_is_gone_stays_empty(plain):
    other = table([("Country", "Tea", "Postage")], ["Kenya", "Milima", "$1.00"], ["Nepal", "Ilam", "$2.00"])
    assert extract(plain, other) == records(("Kenya", "Milima", None), ("Nepal", "Ilam", None))


def test_stacked_headings_tell_equal_ones_apart():
    def prices(groups, *rows):
        return table(
            [[("Tea", "rowspan=2"), *((group, "colspan=2") for group in groups)], ["Low", "High"] * 2], *rows
        )

    names = ("tea", "retail_low", "trade_high")
    page = prices(
        ["Retail", "Trade"], ["Assam", 41, 52, 23, 34], ["Sencha", 65, 76, 47, 58], ["Keemun", 79, 80, 61, 62]
    )
    wrapper = learned(example(page, *records(("Assam", 41, 34), ("Sencha", 65, 58), names=names)))
    other = prices(["Trade", "Retail"], ["Ilam", 11, 12, 13, 14], ["Milima", 21, 22, 23, 24])
    assert extract(wrapper, other) == records(("Ilam", 13, 12), ("Milima", 23, 22), names=names)


def test_captions_whose_case_colon_and_order_change():
    def facts(*pairs):
        return (
            "<table>"
            + "".join(f"<tr><th>{caption}</th><td>{text}</td></tr>" for caption, text in pairs)
            + "</table>"
        )

    wrapper = learned(
        *(example(facts(*zip(HEADINGS[0], cells, strict=True)), *records(cells)) for cells in ROWS[:2])
    )
    other = facts(("TEA:", "Ilam"), ("Packed in:", "Leeds"), ("price :", "$8.80"), ("Country:", "Nepal"))
    assert extract(wrapper, other) == [SPANNED[3]]


@pytest.mark.parametrize("heading", ["Name", "İsim", "ΑΣΘΕΝΗΣ", "A", "N° 1"])
def test_a_repeated_heading_is_no_value_in_any_script(heading):
    head = f"<tr><th>{heading}</th><th>Town</th></tr>"
    page = as_page(f"<table>{head}<tr><td>Ant</td><td>Hill</td></tr>{head.replace('th>', 'td>')}</table>")
    cells = compiled(read_path(f"td:column('{heading}')")).all(page.root, page)
    assert [cell.text for cell in cells] == ["Ant"]
