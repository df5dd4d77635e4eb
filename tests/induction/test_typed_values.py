"""The labels say which type a field has, and how the site spells it."""

import pytest
from scrapy.http import HtmlResponse

import scrapy_treewrapper as tw
from scrapy_treewrapper.induction import induce
from tests.support.learning import URL, cards, document, learned, slot_example, slot_values

pytestmark = pytest.mark.filterwarnings("error::UserWarning")


def read(markup, texts, labels, others):
    """What a wrapper that was taught `labels` for the first of `texts` reads from `others`."""
    return slot_values(learned(slot_example(map(markup.format, texts), labels)), map(markup.format, others))


@pytest.mark.parametrize(
    ("texts", "others"),
    [
        (["4 March 2024", "17 May 2023"], ["1 December 2022", "9 Feb 2021"]),
        (
            ["Added on Mar 4th, 2024 by ant", "Added on May 17th, 2023 by bee"],
            ["Added on Dec 1st, 2022 by cod", "Added on Feb 9th, 2021 by doe"],
        ),
        (["4. März 2024", "17. Mai 2023"], ["1. Dezember 2022", "9. Februar 2021"]),
        (["04/03/2024", "17/05/2023"], ["01/12/2022", "09/02/2021"]),
        (["03/04/2024", "05/17/2023"], ["12/01/2022", "02/09/2021"]),
        (["2024年3月4日", "2023年5月17日"], ["2022年12月1日", "2021年2月9日"]),
    ],
)
def test_dates_as_the_page_spells_them(texts, others):
    assert read("<p>{}</p>", texts, ["2024-03-04", "2023-05-17"], others) == ["2022-12-01", "2021-02-09"]


def test_a_time_comes_out_as_it_was_labelled():
    texts, labels = (
        ["4 March 2024, 2:30 pm", "17 May 2023, 9:05 am"],
        ["2024-03-04T14:30:00", "2023-05-17T09:05:00"],
    )
    assert read("<p>{}</p>", texts, labels, ["1 June 2022, 12:10 am"]) == ["2022-06-01T00:10:00"]


@pytest.mark.parametrize(
    ("unlabelled", "expected"), [("25/06/2024", "2024-02-01"), ("06/25/2024", "2024-01-02")]
)
def test_an_unlabelled_date_settles_the_order_of_day_and_month(unlabelled, expected):
    texts = ["03/03/2024", "05/05/2024", unlabelled]
    assert read("<p>{}</p>", texts, ["2024-03-03", "2024-05-05"], ["01/02/2024"]) == [expected]


def test_an_open_order_of_day_and_month_is_a_doubt_and_no_guess():
    labelled = slot_example(
        ["<p>03/03/2024</p>", "<p>05/05/2024</p>", "<p>06/07/2024</p>"], ["2024-03-03", "2024-05-05"]
    )
    outcome, other = induce([labelled]), ["<p>01/02/2024</p>", "<p>08/08/2024</p>"]
    assert slot_values(outcome.wrapper, other) == [None, "2024-08-08"]
    assert [warning for warning in outcome.warnings if "the day or the month" in warning]
    assert [problem.kind for problem in outcome.wrapper.diagnose(document(cards(other)))] == [
        "ambiguous_date"
    ]
    assert [question.field for question in tw.questions([labelled], [document(cards(other))])] == ["value"]


def test_an_impossible_date_is_empty_and_reported():
    wrapper = learned(
        slot_example(["<p>4 March 2024</p>", "<p>17 May 2023</p>"], ["2024-03-04", "2023-05-17"])
    )
    other = ["<p>2 June 2024</p>", "<p>31 February 2024</p>", "<p>3 July 2024</p>"]
    assert slot_values(wrapper, other) == ["2024-06-02", None, "2024-07-03"]
    assert [problem.kind for problem in wrapper.diagnose(document(cards(other)))] == ["impossible_date"]


def test_days_ago_count_from_the_date_of_the_response():
    wrapper = learned(
        slot_example(["<p>4 March 2024</p>", "<p>17 May 2023</p>"], ["2024-03-04", "2023-05-17"])
    )
    body = document(cards(["<p>3 days ago</p>", "<p>yesterday</p>"]))
    page = HtmlResponse(URL, body=body, encoding="utf-8", headers={"Date": "Sun, 02 Jun 2024 12:00:00 GMT"})
    assert [record["value"] for record in wrapper.extract(page)] == ["2024-05-30", "2024-06-01"]


@pytest.mark.parametrize(
    ("yes", "no"),
    [
        ("<p>In stock</p>", "<p>Sold out</p>"),
        ("<p>Yes</p>", "<p>No</p>"),
        ("<p>Ready</p>", "<p>Gone</p>"),
        ('<span class="badge">New</span>', ""),
        ("", '<span class="badge">Sold out</span>'),
        ('<i class="icon tick"></i>', '<i class="icon cross"></i>'),
        ("<button>Buy</button>", "<button disabled>Buy</button>"),
    ],
)
def test_booleans_from_a_word_or_a_mark(yes, no):
    assert read("{}", [yes, no, no, yes], [True, False], [no, yes, yes, no]) == [False, True, True, False]


@pytest.mark.parametrize(("unlit", "none_lit"), [("", None), ('<i class="star"></i>', 0)])
def test_a_count_of_icons(unlit, none_lit):
    def stars(*counts):
        return ['<i class="star lit"></i>' * count + unlit * (5 - count) for count in counts]

    assert read('<p class="rating">{}</p>', stars(3, 5, 2), [3, 5], [*stars(1, 4, 0), ""]) == [
        1,
        4,
        none_lit,
        None,
    ]


def test_a_price_needs_its_currency():
    others = ["$7.25", "Back in 3 weeks", "Save 20%", "Save 20%: $1,299.00"]
    assert read("<p>{}</p>", ["$4.50", "$6.25", "$9.00"], [4.5, 6.25], others) == [7.25, None, None, 1299]


@pytest.mark.parametrize(
    ("texts", "labels", "others", "expected"),
    [
        (["$23<sup>95</sup>", "$4<sup>50</sup>"], [23.95, 4.5], ["$1,200<sup>05</sup>"], [1200.05]),
        (["12€34", "5€60"], [12.34, 5.6], ["199€99", "7€"], [199.99, 7]),
        (["1,200", "(3,150)"], [1200, -3150], ["(42)", "7,000"], [-42, 7000]),
        (["R$ 7,50", "R$ 1.200,00"], [7.5, 1200], ["-R$ 5,00"], [-5]),
        (["９８０円", "１，２８０円"], [980, 1280], ["１２，０００円"], [12000]),
        (["3.125 kg", "0.750 kg"], [3.125, 0.75], ["1,249.500 kg", "2.000 kg"], [1249.5, 2]),
        (["3.125 €", "750 €"], [3125, 750], ["2.000 €", "1.249,50 €"], [2000, 1249.5]),
    ],
)
def test_numbers_as_the_examples_showed_them(texts, labels, others, expected):
    assert read("<p>{}</p>", texts, labels, others) == expected
