"""Dates in the spellings that pages use, and the options that examples settle."""

from datetime import date, datetime, timezone

import pytest
from hypothesis import given
from hypothesis import strategies as st

from scrapy_treewrapper.documents.exchange import Exchange
from scrapy_treewrapper.documents.inputs import page_of_text
from scrapy_treewrapper.values.dates import Date


def page(language=""):
    headers = {"Date": "Tue, 12 Mar 2024 15:00:00 GMT", "Content-Language": language}
    return page_of_text("<p>", "", Exchange(headers))


@pytest.mark.parametrize("declared", [True, False])
@pytest.mark.parametrize(
    ("language", "text"),
    [
        *(
            ("en", text)
            for text in (
                *(
                    "2024-03-04",
                    "2024/3/4",
                    "2024.03.04",
                    "2024-03-04T23:30:00-08:00",
                    "20240304",
                    "2024-Mar-04",
                ),
                *("4 March 2024", "March 4, 2024", "Mar. 4th, 2024", "the 4th of March 2024", "MARCH 4 2024"),
                *("04-Mar-24", "4 Mar '24", "04MAR2024", "Mar 4", "4 March", "March 4,2024", "4 Mar 24"),
                *("Posted by Ann (3 replies) on Monday, 4 March 2024, in News", "/blog/2024/03/04/tea"),
                *(
                    "Mon Mar 4 10:30:00 +0000 2024",
                    "March 4-6, 2024",
                    "4 March - 7 April 2024",
                    "4-6 March 2024",
                ),
                *(
                    "1709553600",
                    "1709553600000",
                    "/Date(1709553600000)/",
                    "8 days ago",
                    "8d",
                    "No. 12 March 4, 2024",
                    "Posted 8d ago",
                ),
                *("about 8 days ago", "eight days ago", "5 stars, March 4, 2024", "1 week, 1 day ago"),
            )
        ),
        *(("de", text) for text in ("4. März 2024", "Montag, 04. Mär. 2024", "vor 8 Tagen", "4. Mrz 2024")),
        *(("fr", text) for text in ("le 4 mars 2024", "il y a 8 jours", "Publié il y a environ 8 jours")),
        *(
            ("es", text)
            for text in ("4 de marzo de 2024", "lun., 4 mar. 2024", "hace 8 días", "marzo 4, 2024")
        ),
        *(("pt", text) for text in ("4 de março de 2024", "há 8 dias", "8 dias atrás")),
        *(("it", text) for text in ("4 marzo 2024", "8 giorni fa")),
        *(("nl", text) for text in ("4 mrt. 2024", "8 dagen geleden")),
        *(("pl", text) for text in ("4 marca 2024 r.", "8 dni temu")),
        *(("ru", text) for text in ("4 марта 2024 г.", "8 дней назад", "4 мар. 2024")),
        *(("tr", text) for text in ("4 Mart 2024", "8 gün önce")),
        *(("sv", text) for text in ("den 4 mars 2024", "för 8 dagar sedan")),
        *(("ja", text) for text in ("2024年3月4日", "２０２４年３月４日", "8日前", "投稿：8日前", "3月4日")),
        *(("zh", text) for text in ("2024 年 3 月 4 日", "8天前", "发表于8天前")),
        *(("ko", text) for text in ("2024년 3월 4일", "2024. 3. 4.", "8일 전")),
        *(("id", text) for text in ("4 Maret 2024", "8 hari yang lalu")),
        *(("vi", text) for text in ("ngày 4 tháng 3 năm 2024", "8 ngày trước")),
        *(("th", text) for text in ("4 มีนาคม 2567", "4 มี.ค. 2567")),
        ("cs", "4. března 2024"),
        ("fi", "4. maaliskuuta 2024"),
        ("hu", "2024. március 4."),
        ("el", "4 Μαρτίου 2024"),
        ("ar", "٤ مارس ٢٠٢٤"),
        ("he", "4 במרץ 2024"),
        ("hi", "4 मार्च 2024"),
        ("no", "4. mars 2024"),
    ],
)
def test_spellings_of_one_day(language, text, declared):
    context = page(language if declared else "")
    assert Date().read(text, context) == "2024-03-04"
    assert "2024-03-04" in [found.value for found in Date.occurrences(text, context)]


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("2024-03-04T22:05:09.120Z", "2024-03-04T22:05:09+00:00"),
        ("2024-03-04T22:05-08:00", "2024-03-04T22:05:00-08:00"),
        ("Mon, 04 Mar 2024 22:05:09 -0500", "2024-03-04T22:05:09-05:00"),
        ("March 4, 2024 at 10:05 p.m. EST", "2024-03-04T22:05:00-05:00"),
        ("Mar 4, 2024, 12:05 AM", "2024-03-04T00:05:00"),
        ("4 March 2024 10pm", "2024-03-04T22:00:00"),
        ("4 March 2024 22:05 GMT+2", "2024-03-04T22:05:00+02:00"),
        ("4 March 2024, 10:00-12:00", "2024-03-04T10:00:00"),
        ("22:05, 4 March 2024 (UTC)", "2024-03-04T22:05:00"),
        ("10:05 PM · Mar 4, 2024", "2024-03-04T22:05:00"),
        ("4. März 2024 um 22.05 Uhr", "2024-03-04T22:05:00"),
        ("um 9:05 am 4. März 2024", "2024-03-04T09:05:00"),
        ("4 mars 2024 à 22h05", "2024-03-04T22:05:00"),
        ("4 de marzo de 2024 a las 22:05", "2024-03-04T22:05:00"),
        ("2024年3月4日(月) 午後10時05分", "2024-03-04T22:05:00"),
        ("2024. 3. 4. 오후 10:05", "2024-03-04T22:05:00"),
        ("23/01/2024 - 22:05", "2024-01-23T22:05:00"),
        ("Yesterday at 10:05 PM", "2024-03-11T22:05:00"),
        ("an hour ago", "2024-03-12T14:00:00+00:00"),
        ("2 hours 30 minutes ago", "2024-03-12T12:30:00+00:00"),
        ("just now", "2024-03-12T15:00:00+00:00"),
        ("4 March 2024", "2024-03-04"),
        ("4 March 2024 10:30:00 -05:00", "2024-03-04T10:30:00-05:00"),
        ("4 March 2024 10:30 CST", "2024-03-04T10:30:00-06:00"),
        ("4 July 2024 10:30 ET", "2024-07-04T10:30:00-04:00"),
        ("4 March 2024 10:30 AEDT", "2024-03-04T10:30:00+11:00"),
        ("4 March 2024 10:30 IST", None),
        ("4 Μαρτίου 2024 10:30 μ.μ.", "2024-03-04T22:30:00"),
        ("4 March 2024, 7:30 in the evening", "2024-03-04T19:30:00"),
        ("March 4, 2024 7:00 - 9:00 PM", "2024-03-04T19:00:00"),
        ("March 4, 2024 11 - 1 PM", "2024-03-04T11:00:00"),
        ("24 hours ago", "2024-03-11T15:00:00+00:00"),
        ("yesterday", "2024-03-11"),
    ],
)
def test_times(text, value):
    assert Date(with_time=True, time_offset="page").read(text, page()) == value


@pytest.mark.parametrize(
    "text",
    [
        *("Not posted", "Buy now", "5 out of 10", "3 may be left", "Set 4", "v1.2.3", "10.0.12.11", "12345"),
        *("$12.50", "555-12-3456", "3 days", "March 2024", "Made in China", "Sold in 3 sizes", "", "4 in 1"),
    ],
)
def test_what_is_no_date(text):
    context = page()
    assert Date().read(text, context) is None
    assert not list(Date.occurrences(text, context))


@pytest.mark.parametrize(
    "text", ["23. Oktober 2024", "23 października 2024", "23 Ekim 2024", "2024. gada 23. okt."]
)
def test_month_names_with_a_k(text):
    assert Date().read(text, page()) == "2024-10-23"


def test_a_month_name_that_languages_disagree_on_needs_the_language():
    assert [Date().read("4 listopada 2024", page(language)) for language in ("pl", "hr", "")] == [
        *("2024-11-04", "2024-10-04", None)
    ]


def test_the_order_comes_from_the_labels_or_the_other_values():
    assert Date.fitted([("2024-03-04", "Posted 04/03/2024")], [], page()).order == "dmy"
    assert Date.fitted([("2024-03-04", "03/04/24")], [], page()).order == "mdy"
    assert Date.fitted([("2024-03-04", "24.03.04")], [], page()).order == "ymd"
    assert Date.fitted([("2024-03-03", "03/03/2024")], ["01/02/2024", "01/23/2024"], page()).order == "mdy"
    assert not Date.fitted([("2024-03-04", "4 March 2024")], ["2024-01-02"], page()).is_open


def test_an_open_order_is_never_guessed():
    context = page("de")
    fitted = Date.fitted([("2024-03-03", "03.03.2024")], ["01.02.2024"], context)
    assert fitted.is_open
    assert [fitted.read(text, context) for text in ("05.05.2024", "23.01.2024")] == [
        "2024-05-05",
        "2024-01-23",
    ]
    assert fitted.read("01.02.2024", context) is None
    assert fitted.read_or_doubt("01.02.2024", context).kind == "ambiguous_date"
    assert Date.fitted([], ["01/02/2024"], page("en-US")).is_open
    assert Date.fitted([], ["01/02/2024"], page("en-GB")).read("01/02/2024", context) == "2024-02-01"


@pytest.mark.parametrize("text", ["31/02/2024", "01/23/2024", "2023-02-29", "31 April 2024"])
def test_an_impossible_date_is_reported(text):
    context = page()
    assert Date("dmy").read(text, context) is None
    assert Date("dmy").read_or_doubt(text, context).kind == "impossible_date"


@pytest.mark.parametrize(
    ("label", "later"),
    [
        ("2024-03-04", "2024-07-01"),
        ("2024-03-04T10:30", "2024-07-01T00:15"),
        ("2024-03-04 10:30:00", "2024-07-01 00:15:09"),
        ("2024-03-04T10:30:00+01:00", "2024-07-01T00:15:09+02:00"),
        ("2024-03-04T09:30:00+00:00", "2024-06-30T22:15:09+00:00"),
        ("2024-03-04T09:30:00.000Z", "2024-06-30T22:15:09.000Z"),
    ],
)
def test_values_take_the_form_of_their_labels(label, later):
    text = "2024-03-04T10:30:00+01:00"
    assert label in [found.value for found in Date.occurrences(text, page())]
    assert Date.fitted([(label, text)], [], page()).read("2024-07-01T00:15:09+02:00", page()) == later


def test_a_missing_year_lies_on_the_side_of_the_labels():
    assert Date.fitted([("2024-03-01", "1 March")], [], page()).read("20 June", page()) == "2023-06-20"
    assert Date.fitted([("2024-04-01", "1 April")], [], page()).read("20 January", page()) == "2025-01-20"
    assert Date().read("30 December - 2 January 2021", page()) == "2020-12-30"


def test_without_a_date_header_time_counts_from_now():
    before = datetime.now(timezone.utc).date().isoformat()
    assert (
        before
        <= Date().read("today", page_of_text("<p>", ""))
        <= datetime.now(timezone.utc).date().isoformat()
    )


@given(
    st.dates(date(1900, 1, 1), date(2100, 1, 1)),
    st.sampled_from(["%d/%m/%Y", "%d %b %Y", "%B %d, %Y", "%Y%m%d"]),
)
def test_a_written_date_is_read_back(day, spelling):
    if day.year < 2100:
        assert Date("dmy").read(day.strftime(spelling), page()) == day.isoformat()


@given(
    st.lists(
        st.sampled_from([*"0129 -/.:,T+Z²٣年月", "2024", "31", "May", "ago", "years", "pm", "in", "10:30"])
    )
)
def test_no_text_raises_and_what_is_read_occurs(pieces):
    text, context = " ".join("".join(pieces).split()), page()
    value = Date().read(text, context)
    assert value is None or value in [found.value for found in Date.occurrences(text, context)]


@pytest.mark.parametrize(
    ("language", "text", "value"),
    [
        *(("en", text, "2019-03-04") for text in ("2019, March 4", "4 Mar 19 (edited)", "4 Mar 19 by Ann")),
        *(("en", text, None) for text in ("4 Mar 19 replies", "March 4 of the year 2019", "a few days ago")),
        *(
            ("en", text, None)
            for text in ("last year", "9999 years ago", "Ready in an instant", "2 hrs 15 mins")
        ),
        *(
            ("ja", "令和2年3月4日", "2020-03-04"),
            ("ja", "令和元年5月1日", "2019-05-01"),
            ("zh", "民國113年3月4日", "2024-03-04"),
        ),
        *(
            ("zh", "113年3月4日", None),
            ("fr", "avant-hier", "2024-03-10"),
            ("es", "pasado mañana", "2024-03-14"),
        ),
        *(("en", "twenty-one days ago", "2024-02-20"), ("en", "the day before yesterday", "2024-03-10")),
        *(("en", "Posted 2 days ago in News", "2024-03-10"), ("en", "Rated 5, yesterday", "2024-03-11")),
        *(
            ("en", "Episode 5 - 14 July 2025", "2025-07-14"),
            ("de", "vor 2 Jahren und 3 Monaten", "2021-12-12"),
        ),
    ],
)
def test_all_of_a_date_is_read_or_none(language, text, value):
    assert Date().read(text, page(language)) == value


@pytest.mark.parametrize(
    "text",
    [
        "12 – 14 July 2025",
        "July 12-14, 2025",
        "12.–14.07.2025",
        "from 12th to 14th July 2025",
        "12 July - 14 July 2025",
    ],
)
def test_both_ends_of_a_range(text):
    assert [Date(upper=upper).read(text, page()) for upper in (False, True)] == ["2025-07-12", "2025-07-14"]


def test_times_without_an_offset_are_all_in_that_of_the_labels():
    fitted = Date.fitted([("2024-03-04T10:30", "2024-03-04T10:30+01:00")], [], page())
    later = ("2024-03-05T10:30-05:00", "2024-07-05T10:30+02:00")
    assert [fitted.read(text, page()) for text in later] == ["2024-03-05T16:30", "2024-07-05T10:30"]


@pytest.mark.parametrize(
    ("language", "text", "moment"),
    [
        ("en", "March 4 & 5, 2019", "2019-03-04"),
        ("en", "4th March ‘19", "2019-03-04"),
        ("ko", "24.03.05", "2024-03-05"),
        ("th", "5 มี.ค. 62 19:30", "2019-03-05T19:30"),
        ("en", "March 5, 2019 7:30p", "2019-03-05T19:30"),
        ("en", "March 5, 2019 7:30 & 9:30 PM", "2019-03-05T19:30"),
        ("en-CA", "25/03/24", "2024-03-25"),
        ("en", "Mar 4 ‘80s Night", "2024-03-04"),
        ("en", "Mar 4 · 5 min read · 2019 views", "2024-03-04"),
        ("en", "2019-03-05 7:00 PM Pacific Coliseum", "2019-03-05T19:00"),
        ("en", "2019-03-05 10:30 Eastern Time", "2019-03-05T15:30Z"),
        ("en", "2019-03-05 10:30 Europe/Paris", "2019-03-05T09:30Z"),
        ("id", "2019-03-05 10:30 WIB", "2019-03-05T03:30Z"),
        ("en", "March 4/5, 2019", None),
        ("en", "March 5, 201910:30 AM", None),
        ("fa", "۱۳۹۷/۱۲/۱۴", None),
        ("en", "2019-03-05 10:30 Europe/Atlantis", None),
    ],
)
def test_what_stands_beside_a_date_is_read_or_doubted(language, text, moment):
    read = Date(with_time=True, time_precision="minutes", time_offset="Z").read_or_doubt(text, page(language))
    assert (read == moment) if moment else (read.kind == "unclear_date")
