"""Numbers and currencies as pages write them."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from scrapy_treewrapper.documents.inputs import as_page
from scrapy_treewrapper.values.currencies import Currency
from scrapy_treewrapper.values.numbers import Number

PAGE = as_page("<p>")


@pytest.mark.parametrize(
    ("text", "value"),
    [
        *[("12€34", 12.34), ("1 299€00", 1299.0), ("-₹500", -500), ("-R$ 5,00", -5.0), ("R$ -5,00", -5.0)],
        *[("-KWD 2.25", -2.25), ("−12 °C", -12), ("１，２８０円", 1280), ("1,249.500", 1249.5), ("٣٫٥", 3.5)],
        *[("1.249,50 €", 1249.5), ("1'249.50", 1249.5), ("1,23,456", 123456), ("1.2k", 1200), (".5", 0.5)],
        *[("a - 5", 5), ("Model X-5", 5), ("0.125", 0.125), ("1.2.3", None)],
        *[("12345678901234567890123456789012345", 12345678901234567890123456789012345), ("none", None)],
        ("id 123456789012345678901234567891", 123456789012345678901234567891),
    ],
)
def test_the_first_number(text, value):
    read = Number().read(text, PAGE)
    assert (read, type(read)) == (value, type(value))


@pytest.mark.parametrize(
    ("text", "value"),
    [
        *[("Back in 3 weeks", None), ("Save 20%", None), ("Save 20% $38.76", 38.76), ("38.76", 38.76)],
        *[
            ("3 colours from $22", 22),
            ("2 for 15 zł", None),
            ("2 left 15 zł", 15),
            ("Pack of 3 $22", 22),
            ("Size 4 Rs. 1,200", 1200),
        ],
        *[
            ("10 € 12 €", None),
            ("10 - 20 €", None),
            ("ab 10–20 €", None),
            ("Size 4 - 20 €", 20),
            ("2 x 149,- kr", 149),
            ("税込1,280円です", 1280),
            ("2 left, RM45", 45),
            ("4 cars", None),
        ],
        *[("Top 3 USD 22", 22), ("6 ft", None), ("2 x 990 Ft", 990), ("Colours 4", None), ("-5", -5)],
    ],
)
def test_a_price_has_its_currency_beside_it(text, value):
    price = Number.fitted([(20.0, "$20.00"), (4.5, "from $4.50")], [], PAGE)
    assert price.read(text, PAGE) == value


def test_a_word_that_varies_in_its_column_is_not_asked_for():
    assert Number.fitted([(4, "4 servings")], ["12 biscuits"], PAGE).read("2 loaves", PAGE) == 2


@pytest.mark.parametrize(
    ("language", "text"), [("en", "99p"), ("sv", "450 tkr"), ("fr", "de 10 à 20 €"), ("ja", "▲500円")]
)
def test_a_price_that_cannot_be_read_is_told_of(language, text):
    price = Number.fitted([(20, "20 €")], [], PAGE)
    assert price.read_or_doubt(text, on(language)).kind == "unclear_number"


def test_a_count_beside_a_price_is_no_price():
    assert not Number.fitted([(3, "3 for $10")], [], PAGE).currency


def test_brackets_are_negative_when_a_label_shows_it():
    number = Number.fitted([(8400, "8,400"), (-3150, "(3,150)")], [], PAGE)
    texts = ("(475)", "($1,200.50)", "$(12)", "(12 €)", "(4.5%)", "12 (3)", "(3 left)")
    assert [number.read(text, PAGE) for text in texts] == [-475, -1200.5, -12, -12, -4.5, 12, 3]
    assert Number.fitted([(12, "(12)")], [], PAGE).read("(7)", PAGE) == 7


@pytest.mark.parametrize(
    ("labelled", "others", "value"),
    [
        ([(12.5, "12.500")], [], 3.125),
        ([(4.5, "4.5")], [], 3.125),
        ([(4, "4")], ["2.75"], 3.125),
        ([(4, "4")], ["1,204,000"], 3.125),
        ([(1204, "1,204")], [], 3.125),
        ([(1204, "1.204")], ["2.5"], 3125),
        ([(4.5, "4,5")], [], 3125),
        ([(4, "4")], [], None),
    ],
)
def test_the_decimal_mark_is_learned(labelled, others, value):
    assert Number.fitted(labelled, others, PAGE).read("3.125", PAGE) == value


def test_json_has_a_decimal_point():
    assert Number.fitted([(4, "4")], [], as_page('{"a": 4}')).decimal_mark == "."


def test_occurrences_give_every_reading_with_its_place():
    text = "(3,150) of 2k"
    found = {(each.value, text[each.start : each.stop]) for each in Number.occurrences(text, PAGE)}
    assert found == {
        (-3150, "(3,150)"),
        (3150, "3,150"),
        (-3.15, "(3,150)"),
        (3.15, "3,150"),
        (2000, "2k"),
        (2, "2"),
    }


@given(
    st.text("0123456789 .,-()$€kR%１，²/½–hBe万¢", max_size=14),
    st.builds(Number, st.sampled_from(["", ".", ","]), st.booleans(), st.booleans()),
)
def test_what_any_options_read_occurs(text, number):
    value = number.read(text, PAGE)
    assert value is None or value in [found.value for found in Number.occurrences(text, PAGE)]


@pytest.mark.parametrize(
    ("text", "currency"),
    [
        *[
            ("€49.10", "€"),
            ("49,10 €", "€"),
            ("12€34", "€"),
            ("from US$ 5", "US$"),
            ("NOW $5", "$"),
            ("EUR", "EUR"),
        ],
        *[("-R$ 5,00", "R$"), ("2 for CHF 9", "CHF"), ("1,280円", "円"), ("99 zł", "zł"), ("3 weeks", None)],
        *[("Rs. 500", "Rs."), ("ONLY $5", "$"), ("价格￥12", "￥"), ("500 руб.", "руб.")],
    ],
)
def test_the_currency_beside_an_amount(text, currency):
    assert Currency().read(text, PAGE) == currency


def on(language):
    return as_page(f'<html lang="{language}"><p>')


@pytest.mark.parametrize(
    ("language", "text", "value"),
    [
        *(
            ("", *row)
            for row in [("–3.2%", -3.2), ("($5.00)", -5), ("$3.4B", 3.4e9), ("$1.2 million", 1.2e6)]
        ),
        *(("", *row) for row in [("1.2万", 12000), ("1万2000円", 12000), ("1.2E-5", 1.2e-5), ("£2m", 2e6)]),
        *(
            ("", *row)
            for row in [("$25 250 ml", 25), ("99¢", 0.99), ("1/2", 0.5), ("2 1/4", 2.25), ("¾", 0.75)]
        ),
        *(("", *row) for row in [("1½ cups", 1.5), ("4/5", 4), ("4.5 - 120 reviews", 4.5), ("Flat 12B", 12)]),
        *(
            ("", *row)
            for row in [("5 m", 5), ("3,4 Mio. €", 3.4e6), ("2.5 lakh", 250000), ("1 lb (454 g)", 1)]
        ),
        *(("en", *row) for row in [("3.125 kg", 3.125), ("1,250 kg", 1250), ("Rp 25.000", 25000)]),
        *(("de", *row) for row in [("1,250 kg", 1.25), ("3.125 kg", 3125), ("1,250 views", 1250)]),
        ("fr", "2 milliards", 2e9),
        ("es", "15 mil", 15000),
        ("", "1,250 Mio. €", 1.25e6),
        ("de", "$1.250M", 1.25e6),
        *(
            ("en", *row)
            for row in [("$120.00 CR", 120), ("2,700 K", 2700), ("1.2M 34K", 1.2e6), ("$45 M/L", 45)]
        ),
        ("ja", "3,980万円", 39_800_000),
        ("", "1億2,000万円", 120_000_000),
        ("en", "$1,250 million", 1.25e9),
        ("de", "1,250 Mio. €", 1.25e6),
        ("de", "450 Tsd. €", 450_000),
        ("tr", "1 milyon 250 bin TL", 1_250_000),
        *(
            ("", *row)
            for row in [
                ("₹2.3 Cr", 23e6),
                ("₹45 L", 45e5),
                ("12€⁹⁹", 12.99),
                ("− $5.00", -5),
                ("%-3.2", -3.2),
            ]
        ),
    ],
)
def test_all_that_changes_a_number_is_read(language, text, value):
    assert Number().read(text, on(language)) == value
    assert value in [found.value for found in Number.occurrences(text, on(language))]


@pytest.mark.parametrize(
    "text",
    [
        "$10 - $20",
        "3-5",
        "10 to 20 kg",
        "5 €-10 €",
        "(3,150)",
        "3.125",
        "2 hrs 15 mins",
        "PT1H5M",
        "12:30",
        "10³",
        *("$1.5 Mil", "$3 MM", "1.2 K", "450 T€", "1.2b views", "5 × 10³", "$0.0₄12"),
        *("- 3.2%", "$5.00-", "-/5", "-,99 €", "$ 12 . 99", "od 10 do 20 zł", "between 10 and 20"),
    ],
)
def test_what_is_not_accounted_for_is_unclear(text):
    assert Number().read(text, PAGE) is None
    assert Number().read_or_doubt(text, PAGE).kind == "unclear_number"


@pytest.mark.parametrize(
    ("label", "shown", "later"),
    [
        (10, "10 mins", {"2 hrs 15 mins": 135, "1 hr": 60, "1h30": 90, "45": 45, "PT1H5M": 65, "3 kg": None}),
        (75, "1 hour 15 minutes", {"20 min": 20, "1 day": 1440}),
        (90, "PT1H30M", {"PT20M": 20}),
        (2, "2 hrs 15 mins", {"3 hrs 5 mins": 3}),
        (500, "500 g", {"1.2 kg": 1200, "1 lb 2 oz": 510.291416}),
        (10, "$10 - $20", {"$5 - $8": 5, "$7": 7, "$1-2 million": 1e6}),
        (20, "$10 - $20", {"$5 - $8": 8, "$7": 7}),
        (3.4, "$3.4B", {"$800M": 0.8, "$950": None}),
        (99, "99¢", {"$1.20": 120}),
        (49.1, "4910", {"95": 0.95}),
        (3, "3/4", {"1/4": 1}),
        (4, "4/4", {"3/4": 3}),
        (15, "–15%", {"–20%": 20}),
        (
            56,
            "56 reviews",
            {"4.5 (120 reviews)": 120, "3 questions | 1 review": 1, "Be the 1st": None, "7": 7},
        ),
        (4, "4 people", {"1 person": 1, "6 Serves generously": 6, "12 biscuits": None}),
        (2.5, "2.5 kg", {"500 g": 0.5, "2 tonnes": None, "2 x 500 g": None}),
        (900, "900 sq ft", {"1,200 sqft": 1200, "2.5 acres": None, "85 m²": None}),
        (56, "$56/month", {"$60 per month": 60, "$60/mo": 60, "$60 with fees": 60, "$240/year": None}),
        (4.5, "4.5 out of 5", {"3.5 stars": 3.5}),
        (13, "No. 13 - green tea", {"No. 14 - rice": 14}),
        (4, "4th floor", {"2nd floor": 2}),
        (12, "12 in stock", {"Only 3 left in stock": 3}),
        (12, "12 reviews", {"120 customer reviews, 3 reviews with photos": 120}),
        (2, "2 osoby", {"5 osób": 5}),
        (12, "12件のレビュー", {"5件": 5}),
        (3.5, "$3.50/lb", {"$3.20 ($1.20/lb)": 3.2}),
        (2.5, "+2.5%", {"-1.20 (-3.2%)": -3.2}),
        (20, "$20 each", {"$25 used": 25, "$5 off": None, "Free over $50": None, "$1,299\u200b.99": 1299.99}),
        (20, "20 kr", {"299,-": 299, "299:-": 299, "12:90 kr": None}),
    ],
)
def test_a_label_shows_how_its_field_is_meant(label, shown, later):
    number = Number.fitted([(label, shown)], [], PAGE)
    assert {text: number.read(text, PAGE) for text in [shown, *later]} == {shown: label, **later}


def test_units_are_read_in_the_language_of_the_page():
    page = on("de")
    assert Number.fitted([(20, "20 Min.")], [], page).read("1 Std. 5 Min.", page) == 65
