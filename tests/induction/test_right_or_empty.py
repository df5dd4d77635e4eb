"""A later page writes its values otherwise than the labelled one. Each is right, or empty with a doubt."""

import os
import random
from datetime import datetime, timezone

import pytest

import scrapy_treewrapper as tw
from scrapy_treewrapper.crawling.fetching.pagefiles import read_page
from scrapy_treewrapper.documents.inputs import as_page
from scrapy_treewrapper.values.pictures import picture_address

URL = "https://shop.example/list/"
NAMES = ["Kettle", "Whisk", "Ladle", "Grater", "Sieve"]


def page(*values):
    rows = (
        f'<li><h3>{name}</h3><p class="fact">{one}</p></li>' for name, one in zip(NAMES, values, strict=False)
    )
    return f"<ul>{''.join(rows)}</ul>"


def learned(labels, *values, markup=page, **options):
    records = [{"name": name, "fact": label} for name, label in zip(NAMES, labels, strict=False)]
    return tw.learn([tw.Example(markup(*values), records, url=URL)], **options)


def facts(wrapper, *values, markup=page):
    return [record["fact"] for record in wrapper.extract(markup(*values), URL)]


@pytest.mark.parametrize(
    ("later", "value"),
    [
        ("$12<sup>99</sup>", 12.99),
        ("<span>$12</span><span>99</span>", 12.99),
        ('$273<sup><a href="#n">14</a></sup>', 273),
        ('$273<a href="#n"><sup>14</sup></a>', 273),
        ("$273<sup>[4]</sup>", 273),
        ("<b>$12</b> <i>20</i>", 12),
        ("$7.<sub>25</sub>", 7.25),
        ("$0.0<sub>4</sub>12", None),
    ],
)
def test_raised_digits(later, value):
    assert facts(learned([4.5, 20], "$4.50", "$20"), later) == [value]


def test_an_unclear_value_is_empty_and_named_and_nothing_takes_its_place():
    wrapper = learned([4.5, 20], "$4.50", "$20", "$7")
    later = ("$3", '$10 - $20</p><p class="fact">$99', "$5<sup>3</sup>")
    assert facts(wrapper, *later) == [3, None, None]
    (problem,) = wrapper.diagnose(page(*later))
    assert (problem.kind, problem.field, problem.records) == ("unclear_number", "fact", (1, 2))
    assert "'$10 - $20' is a range" in problem.message


def test_a_unit_that_another_field_holds_is_not_converted():
    def markup(*rows):
        return "".join(f"<li><b>{name}</b> <span>{amount}</span></li>" for name, amount in rows)

    records = [{"name": "Flour", "count": 500, "unit": "g"}, {"name": "Salt", "count": 5, "unit": "g"}]
    wrapper = tw.learn([tw.Example(markup(("Flour", "500 g"), ("Salt", "5 g")), records)])
    assert wrapper.extract(markup(("Rice", "2 kg"))) == [{"name": "Rice", "count": 2, "unit": "kg"}]


@pytest.mark.parametrize(
    ("labels", "shown"),
    [
        ([True, False], ["Sold out", "In stock", "In stock"]),
        ([True, True], ["Sold out", "Sold out", "In stock"]),
        ([False, True], ["Only 2 left", "Sold out", "In stock"]),
        ([True, None], ["Sold out", "", "In stock"]),
    ],
)
def test_sold_out_as_true_makes_in_stock_false(labels, shown):
    assert facts(learned(labels, *shown), "In stock", "Sold out", "In stock") == [False, True, False]


def test_a_ticked_box():
    on, off = '<input type="checkbox" checked> Gift', '<input type="checkbox"> Gift'
    assert facts(learned([True, False], on, off, on), off, on) == [False, True]


@pytest.mark.parametrize("placeholder", ["/ph.gif", "/img/no-image.png", "/i/a81f.png"])
def test_a_lazy_picture(placeholder):
    wrapper = learned(["/p/1.jpg", "/p/2.jpg"], '<img src="/p/1.jpg">', '<img src="/p/2.jpg">')
    later = ['<img src="/p/3.jpg">', *(f'<img src="{placeholder}" data-src="/p/{n}.jpg">' for n in (4, 5))]
    assert facts(wrapper, *later) == [f"https://shop.example/p/{n}.jpg" for n in (3, 4, 5)]


@pytest.mark.parametrize(
    ("later", "value"),
    [
        ("<ruby>鉄<rp>(</rp><rt>てつ</rt><rp>)</rp></ruby>の鍋", "鉄の鍋"),
        ('Hot <img alt="🔥" src="/e.png"> deal', "Hot 🔥 deal"),
        ('Good <img alt="★★★" src="/stars.png">', "Good"),
        ('Ask <a class="__cf_email__">[email&#160;protected]</a>', "Ask [email protected]"),
    ],
)
def test_text_as_a_visitor_reads_it(later, value):
    wrapper = learned(["Made of steel", "Light"], "Made of steel", "Light")
    assert facts(wrapper, later) == [value]
    assert ("masked_text" in [one.kind for one in wrapper.diagnose(page(later))]) == ("email" in value)


@pytest.mark.parametrize(("label", "shown"), [("Cafe\u0301", "Café"), ("Café", "Cafe\u0301")])
def test_accents_match_however_they_are_composed(label, shown):
    assert facts(learned([label, "Bar"], f"At: {shown}", "At: Bar"), "At: Inn") == ["Inn"]


def test_a_time_takes_the_day_above_it():
    def markup(*days):
        rows = "<li><b>{}</b> <i>{}</i></li>".format
        return "".join(
            f"<h2>{day}</h2><ul>{''.join(rows(*one) for one in shows)}</ul>" for day, *shows in days
        )

    labelled = markup(
        ("Fri 1 March 2024", ("9:30", "Yoga"), ("18:00", "Judo")), ("Sat 2 March 2024", ("8:00", "Run"))
    )
    records = [{"name": "Yoga", "at": "2024-03-01T09:30"}, {"name": "Judo", "at": "2024-03-01T18:00"}]
    later = markup(
        ("Mon 6 May 2024", ("7:15", "Swim")), ("Tue 7 May 2024", ("6:00", "Row"), ("20:00", "Box"))
    )
    found = tw.learn([tw.Example(labelled, records)]).extract(later)
    assert [one["at"] for one in found] == ["2024-05-06T07:15", "2024-05-07T06:00", "2024-05-07T20:00"]


def test_days_ago_count_from_when_a_file_was_saved(tmp_path):
    (file := tmp_path / "saved.html").write_text(page("2 days ago"))
    os.utime(file, (0, datetime(2023, 6, 10, 12, tzinfo=timezone.utc).timestamp()))
    wrapper = learned(["2020-03-04", "2020-04-05"], "4 March 2020", "5 April 2020")
    assert wrapper.extract(read_page(file))[0]["fact"] == "2023-06-08"


def test_links_within_html_are_absolute():
    shown = ["<b>Steel</b> and oak", "Light <i>wire</i>"]
    wrapper = learned(["Steel and oak", "Light wire"], *shown, html_fields=["fact"])
    assert facts(wrapper, '<a href="care">Care</a><img srcset="/a.png 1x, /b.png 2x">') == [
        '<a href="https://shop.example/list/care">Care</a>'
        '<img srcset="https://shop.example/a.png 1x, https://shop.example/b.png 2x">'
    ]


@pytest.mark.parametrize("tag", ["li", "article", "div"])
def test_an_unclosed_div_does_not_give_a_record_the_next_ones_value(tag):
    def markup(*values):
        rows = (
            f'<{tag} class="ware"><h3>{name}</h3>{one}</{tag}>'
            for name, one in zip(NAMES, values, strict=False)
        )
        return f"<ul>{''.join(rows)}</ul>"

    priced = '<div class="note">New</div><b class="price">${}</b>'.format
    wrapper = learned([4, 20], priced(4), priced(20), priced(7), markup=markup)
    assert facts(wrapper, '<div class="note">Gone', priced(5), priced(6), markup=markup) == [None, 5, 6]


def test_definitions_without_end_tags_are_values_of_their_own():
    def book(title, *authors):
        return (
            f"<h1>{title}</h1><dl><dt>Author{''.join(f'<dd>{one}' for one in authors)}<dt>Year<dd>1999</dl>"
        )

    wrapper = tw.learn([tw.Example(book("Tea", "Ann Lee"), [{"title": "Tea", "authors": ["Ann Lee"]}])])
    authors = ["Bo Li", "Cy Ng", "Di Ho"]
    assert wrapper.extract(book("Rice", *authors)) == [{"title": "Rice", "authors": authors}]


def test_tags_that_a_browser_closes_are_no_nesting():
    wrapper = learned([4, 20], "$4", "$20")
    later = "<ul>" + '<li><h3>Pan</h3><p class="fact">$3</p><div></li>' * 1500 + "</ul>"
    assert wrapper.extract(later) == [{"name": "Pan", "fact": 3}] * 1500


@pytest.mark.parametrize(
    "later",
    [
        "<thead><th>Price</th><th>Name</th><th>Stock</th></thead><tr><td>3</td><td>Pan</td><td>9</td></tr>",
        '<tr><th>Name</th><th>Stock</th><th>Price</th></tr><tr><td>Pan</td><td style="display: none">77</td>'
        "<td>9</td><td>3</td></tr>",
    ],
)
def test_columns_are_those_that_a_browser_draws(later):
    rows = "<tr><td>Kettle</td><td>4</td><td>11</td></tr><tr><td>Whisk</td><td>20</td><td>12</td></tr>"
    labelled = f"<table><tr><th>Name</th><th>Price</th><th>Stock</th></tr>{rows}</table>"
    wrapper = tw.learn(
        [tw.Example(labelled, [{"name": "Kettle", "price": 4}, {"name": "Whisk", "price": 20}])]
    )
    assert wrapper.extract(f"<table>{later}</table>") == [{"name": "Pan", "price": 3}]


def test_a_picture_that_is_shown_twice_is_no_placeholder():
    image = '<img src="/{0}.jpg" srcset="/{0}.jpg 1x, /{0}-large.jpg 3x" data-index="1">'.format
    waiting = '<img src="/wait.png" data-src="/{}.jpg">'.format
    shown = as_page(image("pot") + image("pot") + waiting("cup") + waiting("lid"))
    addresses = [picture_address(one, shown) for one in shown.root.iter("img")]
    assert addresses == ["/pot.jpg", "/pot.jpg", "/cup.jpg", "/lid.jpg"]


@pytest.mark.parametrize("link", ["", "<a href='/more'>More</a>"])
def test_the_innermost_of_records_in_unclosed_tags_is_one_too(link):
    records = [{"name": f"Tea t{n}", "price": f"${n}.50"} for n in range(10)]
    page = "".join(f"<div class='card'><h2>{one['name']}</h2><b>{one['price']}</b>{link}" for one in records)
    assert tw.learn([tw.Example(page, records[:3])]).extract(page) == records


@pytest.mark.parametrize("lacking", [2, 5, None])
def test_records_of_two_rows_stay_whole_where_each_has_a_class_of_its_own(lacking):
    def page_and_records(gap):
        records = [
            {"name": f"Tea t{n}", "code": f"C-{n}00", "maker": None if n == gap else f"Maker m{n}"}
            for n in range(12)
        ]
        rows = (
            f"<tr class='item {''.join(random.Random(n).choices('bcdfghklm', k=7))}'><td>{one['name']}</td></tr>"
            f"<tr><td><span class='code'>{one['code']}</span> "
            + (f"<div class='maker'>{one['maker']}</div>" if one["maker"] else "")
            + "</td></tr>"
            for n, one in enumerate(records)
        )
        return f"<table>{''.join(rows)}</table>", records

    page, records = page_and_records(lacking)
    later, wanted = page_and_records(7)
    assert tw.learn([tw.Example(page, records[:3])]).extract(later) == wanted


def test_a_record_that_lacks_its_second_row_shifts_no_later_one():
    records = [{"name": f"Tea t{n}", "note": None if n == 5 else f"Note n{n}"} for n in range(12)]
    page = "".join(
        f"<p class='name'>{one['name']}</p>" + (f"<p class='note'>{one['note']}</p>" if one["note"] else "")
        for one in records
    )
    assert tw.learn([tw.Example(page, records[:3])]).extract(page) == records


def doubts(wrapper, *values, markup=page):
    return [(problem.kind, *problem.records) for problem in wrapper.diagnose(markup(*values), URL)]


PRICES = [30, 12.5], "$30.00", "$12.50", "$8.00"
EUROS = [30, 12.5], "30,00 €", "12,50 €", "8,00 €"
CHANGES = [0.3, 3.4], "0.3%", "3.4%", "1.0%"
POSTED = ["2025-03-28", "2025-03-26"], "Posted 28/03/2025", "Posted 26/03/2025", "Posted 20/03/2025"


@pytest.mark.parametrize(
    ("training", "later", "value"),
    [
        (PRICES, "Was $61.00 Now $41.00", None),
        (PRICES, "$61.00 $41.00", None),
        (PRICES, "$5 off! $58.00", None),
        (PRICES, "2 for $50.00 or $33.00 each", None),
        (PRICES, "<i>Save $20.00</i> <del>$61.00</del> <ins>$41.00</ins>", None),
        (PRICES, "▼ $41.00", None),
        (EUROS, "statt 61,00 € nur 41,00 €", None),
        (EUROS, "41,00 € (8,20 € / kg)", 41),
        (PRICES, "$41.00 Members $37.00", 41),
        (PRICES, "$41.00 $8.20/kg", 41),
        (PRICES, "Our special price is $41.00", 41),
        (PRICES, "<del>$61.00</del> $41.00", 41),
        (CHANGES, "No data since 2021", None),
        (CHANGES, "&lt;0.1%", None),
        (CHANGES, "about 2%", 2),
        (CHANGES, "▼ 1.5%", -1.5),
        (CHANGES, "▲ 1.5%", 1.5),
        (POSTED, "Closes 30/04/2025 · Posted 19/01/2025", None),
        (POSTED, "Posted 19/01/2025, 14 applicants", "2025-01-19"),
    ],
)
def test_a_value_that_no_longer_stands_alone(training, later, value):
    wrapper, usual = learned(*training), training[1]
    assert facts(wrapper, usual, later)[1] == value
    assert [number for _, number in doubts(wrapper, usual, later)] == ([1] if value is None else [])


def test_a_label_shows_which_of_several_amounts_is_meant():
    wrapper = learned([30, 12.5], "$30.00 or $3.00 a month", "$12.50", "$8.00")
    assert facts(wrapper, "$9.00", "$41.00 or $4.10 a month") == [9, 41]


def test_a_fall_can_be_labelled_with_its_sign_or_without():
    falls = "▼ 4.3%", "▲ 2.0%", "▼ 1.0%"
    assert facts(learned([-4.3, 2], *falls), "▼ 7.5%") == [-7.5]
    assert facts(learned([4.3, 2], *falls), "▼ 7.5%") == [7.5]


@pytest.mark.parametrize("usual", ['<span class="amount">{}</span>', "<b><bdi>{}</bdi></b>"])
@pytest.mark.parametrize("suggests", [False, True])
def test_the_first_sale_comes_on_a_later_page(usual, suggests):
    def shop(*prices):
        return page(*prices).replace('p class="fact"', 'p class="price"')

    prices = [usual.format(f"${number}.50") for number in (30, 12, 8, 44, 19)]
    wrapper = tw.suggest([shop(*prices)])[0] if suggests else learned([30.5, 12.5], *prices, markup=shop)
    records = wrapper.extract(shop(prices[0], "<del>$61.00</del> <ins>$41.00</ins>", "Sold out"))
    assert [record["price" if suggests else "fact"] for record in records] == [30.5, 41, None]


def test_a_second_element_of_another_class_is_a_doubt():
    times = [f"<time>{day} March 2025</time>" for day in (28, 26, 20)]
    wrapper = learned(["2025-03-28", "2025-03-26"], *times)
    later = '<time class="updated">9 April 2025</time> <time>16 March 2025</time>'
    assert [number for _, number in doubts(wrapper, times[0], later)] == [1]


def test_a_value_that_is_known_by_its_position_is_checked_from_the_other_end():
    def entries(*texts):
        return "".join(f"<span>{text}</span>" for text in texts)

    usual = [entries("Glasgow", "Full time"), entries("Bristol", "Contract"), entries("York", "Part time")]
    wrapper = learned(["Full time", "Contract"], *usual)
    later = (*usual, entries("Urgently hiring", "Leeds", "Contract"))
    assert facts(wrapper, *later)[3] == "Contract" or [n for _, n in doubts(wrapper, *later)] == [3]


@pytest.mark.parametrize("dead", ["#", " javascript:void(0) ", "javascript:;"])
def test_a_link_that_leads_nowhere_is_no_address(dead):
    link = '<a href="{}">View</a>'.format
    wrapper = learned(["/p/1", "/p/2"], link("/p/1"), link("/p/2"))
    assert facts(wrapper, link(dead), link("/p/3#size")) == [None, "https://shop.example/p/3#size"]


def test_other_words_for_stock():
    wrapper = learned([True, False], "In stock", "Out of stock")
    assert facts(wrapper, "Not in stock", "Only 2 left in stock", "Unavailable") == [False, True, False]
    assert facts(learned([True, False], "In stock", "Low stock"), "Sold out", "Low stock") == [False, False]


def test_a_feeds_entities_and_its_base():
    def feed(*titles, base=""):
        entries = (
            f'<entry><title type="html">{one}</title><link href="p/{n}"/></entry>'
            for n, one in enumerate(titles)
        )
        return f'<?xml version="1.0"?><feed {base}>{"".join(entries)}</feed>'

    records = [{"title": "Tea", "url": f"{URL}p/0"}, {"title": "Rice", "url": f"{URL}p/1"}]
    wrapper = tw.learn([tw.Example(feed("Tea", "Rice"), records, url=URL)])
    later = feed(
        "<![CDATA[It&#8217;s]]>", "It&amp;#8217;s", "It&#146;s", base='xml:base="https://other.example/"'
    )
    wanted = [{"title": "It’s", "url": f"https://other.example/p/{n}"} for n in range(3)]
    assert wrapper.extract(later, URL) == wanted


def test_a_feed_with_an_undeclared_prefix():
    items = "".join(f"<item><title>{title}</title></item>" for title in ("Tea", "Rice &amp;amp; beans"))
    feed, records = (
        f'<?xml version="1.0"?><rdf:RDF>{items}</rdf:RDF>',
        [{"title": "Tea"}, {"title": "Rice & beans"}],
    )
    assert tw.learn([tw.Example(feed, records)]).extract(feed) == records


def test_a_rule_does_not_lead_through_an_unclear_text_to_its_label():
    values = [f"<b>{days}-{days + 2}</b><b>{count}</b>" for days, count in [(3, 41), (5, 17), (4, 92)]]
    assert facts(learned([41, 17, 92], *values), *values) == [41, 17, 92]
