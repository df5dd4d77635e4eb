"""Wrappers from no labels."""

import json

import pytest
from scrapy.http import HtmlResponse

import scrapy_treewrapper as tw
from tests.support.demo import SHOP, render

TEAS = "Assam Sencha Oolong Matcha Rooibos Earl Keemun Darjeeling Bancha Genmaicha".split()
MENU = "<nav><ul>" + "".join(f'<li><a href="/m/{n}">Aisle {n}</a></li>' for n in range(15)) + "</ul></nav>"


def first_record(*pages):
    return tw.suggest(list(pages))[0].extract(pages[0], "http://shop.example/")[0]


def cards(names, pager=""):
    card = (
        '<div class="card"><h3><a href="/tea/{0}">{0} leaf tea</a></h3>'
        '<span class="cost">${1}.50</span> <time>{1} March 2024</time> <em class="badge">In stock</em></div>'
    )
    entries = "".join(card.format(name, number) for number, name in enumerate(names, 13))
    return f"<body>{MENU}<main>{entries}</main>{pager}<footer>{MENU}</footer></body>"


def test_the_main_list_wins_over_longer_menus_and_its_columns_are_named_and_typed():
    assert first_record(cards(TEAS[:5])) == {
        "title": "Assam leaf tea",
        "url": "http://shop.example/tea/Assam",
        "price": 13.5,
        "currency": "$",
        "date": "2024-03-13",
        "availability": "In stock",
    }


def test_the_next_page_is_found_and_the_wrapper_is_an_ordinary_file(tmp_path):
    pager = '<p><a href="/p/1">Previous</a> <a href="/p/{}">Next</a></p>'
    tw.suggest([cards(TEAS[:5], pager.format(3))])[0].save(tmp_path / "teas.json")
    wrapper, page = tw.load(tmp_path / "teas.json"), cards(TEAS[5:], pager.format(4))
    assert [record["title"] for record in wrapper.extract(page)] == [f"{name} leaf tea" for name in TEAS[5:]]
    assert wrapper.next_page(page, "http://shop.example/p/3") == "http://shop.example/p/4"


@pytest.mark.parametrize("is_redesigned", [False, True])
def test_no_column_repeats_or_joins_others(is_redesigned):
    record = first_record(render("/search?q=tea", is_redesigned))
    texts = [value for value in record.values() if isinstance(value, str)]
    assert ["low caffeine", "single estate"] in record.values()
    assert not [text for text in texts if "low caffeine" in text]
    assert len(texts) == len(set(texts))


def test_a_list_is_one_column_though_many_lists_start_with_the_same_entry():
    pages = [render(f"/search?q=tea&page={number}") for number in (1, 2, 3)]
    wrapper = tw.suggest(pages)[0]
    assert [name for name in wrapper.fields if "tag" in name] == ["tags"]
    assert [record["tags"] for record in wrapper.extract(pages[0])[3:5]] == [
        ["organic", "low caffeine"],
        ["organic"],
    ]


def test_a_table_is_named_by_its_headings_and_an_address_is_no_number():
    towns = enumerate(["Leeds", "Bath", "York", "Hull"], 4)
    rows = "".join(f"<tr><td>{town}</td><td>{number} High Street</td></tr>" for number, town in towns)
    page = f"<table><tr><th>Town</th><th>Street</th></tr>{rows}</table>"
    assert first_record(page) == {"town": "Leeds", "street": "4 High Street"}


def test_pages_of_one_template_give_one_record_each():
    pages = [render(f"/product/{number}") for number in range(1, 7)]
    wrapper = tw.suggest(pages)[0]
    [record] = wrapper.extract(render("/product/9"), SHOP)
    wanted = {"title": "Highland green tea", "price": 15.55, "sku": "TEA-1333", "origin": "Japan"}
    assert {name: record[name] for name in wanted} == wanted


def test_a_list_in_a_script_is_found_when_the_markup_has_none():
    teas = [{"name": f"{name} leaf tea", "origin": f"Valley of {name[::-1]}"} for name in TEAS]
    page = f'<div id="app"></div><script>window.state = {json.dumps({"teas": teas})};</script>'
    assert first_record(page) == {"title": "Assam leaf tea", "origin": "Valley of massA"}


def test_nothing_is_suggested_where_nothing_repeats():
    assert tw.suggest(["<h1>Welcome</h1><p>We open soon.</p>"]) == []


def shop(card, extra=""):
    entries = [
        card.format(
            name=f"{name} leaf tea",
            slug=name.lower(),
            now=f"{20 + 3 * n}.50",
            was=f"{31 + 3 * n}.00",
            n=n + 2,
        )
        for n, name in enumerate(TEAS)
    ]
    entries.insert(4, extra)
    return f'<body>{MENU}<main><h1>Teas</h1><ul class="grid">{"".join(entries)}</ul></main></body>'


HEADING = '<h3><a href="/tea/{slug}">{name}</a></h3>'
NEAR_MISSES = [
    '<span class="instalment">${n}.99 / month</span>',
    '<p class="note">${n}.99 a month</p>',
    '<span class="shipping">${n}.99</span>',
    "<small>+ ${n}.99 delivery</small>",
    '<span class="unit-price">${n}.99 per kg</span>',
    '<span class="was">${was}</span>',
    '<span class="price price--old">${was}</span>',
    "<del>${was}</del>",
]


@pytest.mark.parametrize("other", NEAR_MISSES)
@pytest.mark.parametrize("price", ['<b class="price">${now}</b>', "<div>${now}</div>"])
@pytest.mark.parametrize("is_first", [True, False])
def test_the_price_is_what_one_pays_now(other, price, is_first):
    amounts = f"{other} {price}" if is_first else f"{price} {other}"
    record = first_record(shop(f"<li>{HEADING}{amounts}</li>"))
    assert (record["price"], record.get("old_price")) == (20.5, 31 if "{was}" in other else None)


@pytest.mark.parametrize("other", NEAR_MISSES[:5])
def test_with_only_a_near_miss_there_is_no_price(other):
    assert "price" not in first_record(shop(f"<li>{HEADING}{other}</li>"))


@pytest.mark.parametrize(
    "card",
    [
        '<h3><a href="/tea/{slug}" title="{name}">{name:.11}...</a></h3>',
        '<img src="/{slug}.jpg" alt="{name}"><h3><a href="/tea/{slug}">{name:.11}...</a></h3>',
        '<h3><a href="/tea/{slug}">{name} | The Tea Room</a></h3>',
    ],
)
def test_the_title_is_whole_and_without_the_name_of_the_site(card):
    assert first_record(shop(f'<li>{card}<b class="price">${{now}}</b></li>'))["title"] == "Assam leaf tea"


def test_each_standard_name_goes_to_its_fact_and_no_class_names_a_column():
    card = (
        f'<li><img src="/{{slug}}.jpg">{HEADING}<span class="brand">House {{slug}}</span> <i>SKU: TK-10{{n}}</i>'
        '<span class="stars">4.{n} out of 5</span> <b class="price">€{now}</b> <em class="hide">Lot {slug}{n}</em></li>'
    )
    assert first_record(shop(card)) == {
        "title": "Assam leaf tea",
        "url": "http://shop.example/tea/assam",
        "price": 20.5,
        "currency": "€",
        "image": "http://shop.example/assam.jpg",
        "brand": "House assam",
        "sku": "TK-102",
        "rating": 4.2,
        "lot": "assam2",
    }


@pytest.mark.parametrize(
    "intruder",
    [
        '<li class="sponsored"><h3><a href="http://ads.example/1">Learn Spanish fast</a></h3></li>',
        '<li><p>Upload your CV</p><a class="button" href="/cv">Upload</a></li>',
    ],
)
def test_what_only_stands_in_the_list_is_no_record(intruder):
    page = shop(
        f'<li>{HEADING}<b class="price">${{now}}</b><p class="origin">Valley of {{slug}}</p></li>', intruder
    )
    assert [record["title"] for record in tw.suggest([page])[0].extract(page)] == [
        f"{t} leaf tea" for t in TEAS
    ]


def test_filter_options_and_help_boxes_are_not_the_main_list():
    options = "".join(
        f'<li><label><input type="checkbox"> Maker {n} ({n % 9})</label></li>' for n in range(500)
    )
    boxes = "".join(
        f"<section><h2>Help {n}</h2><p>{f'Advice number {n} on tea. ' * 20}</p></section>" for n in range(3)
    )
    page = shop(f'<li>{HEADING}<b class="price">${{now}}</b></li>').replace(
        "<main>", f"<ul>{options}</ul>{boxes}<main>"
    )
    assert first_record(page)["title"] == "Assam leaf tea"


def test_a_wide_table_keeps_every_column():
    names = [f"Week {letter}" for letter in "abcdefghijklmnopqrstuvwxyz"]
    heads = "".join(f"<th>{name}</th>" for name in ["Garden", "Unit", *names])
    rows = "".join(
        f"<tr><td>{tea} garden</td><td>kg</td>{''.join(f'<td>{(row + 3) * n % 97}</td>' for n in range(1, 27))}</tr>"
        for row, tea in enumerate(TEAS)
    )
    record = first_record(f"<table><tr>{heads}</tr>{rows}</table>")
    weeks = {name.lower().replace(" ", "_"): 3 * number for number, name in enumerate(names, 1)}
    assert record == {"garden": "Assam garden", "unit": "kg", **weeks}


def test_an_address_in_json_is_made_absolute():
    teas = [
        {"name": f"{name} leaf tea", "url": f"tea/{name}", "price": 4.5 + n} for n, name in enumerate(TEAS)
    ]
    page = f'<div id="app"></div><script>window.state = {json.dumps({"teas": teas})};</script>'
    assert first_record(page) == {
        "title": "Assam leaf tea",
        "url": "http://shop.example/tea/Assam",
        "price": 4.5,
    }


def test_one_article_has_no_main_list():
    text = "".join(f"<p>{f'Part {n} of a long story about tea. ' * 9}</p>" for n in range(4))
    more = "".join(f'<li><a href="/story/{n}">Another story about {TEAS[n]}</a></li>' for n in range(3))
    head = '<title>How tea came to the hills of Assam</title><meta property="og:type" content="article">'
    assert tw.suggest([f"{head}<h1>How tea came to the hills of Assam</h1>{text}<ul>{more}</ul>"]) == []


def test_the_fields_of_one_site_are_carried_to_another():
    first = shop(f'<li>{HEADING}<b class="price">${{now}}</b> <i class="code">TK-10{{n}}</i></li>')
    labels = [
        {
            "name": f"{TEAS[n]} leaf tea",
            "link": f"/tea/{TEAS[n].lower()}",
            "cost": 20.5 + 3 * n,
            "isbn": f"TK-10{n + 2}",
        }
        for n in range(3)
    ]
    wrapper = tw.learn([tw.Example(first, labels, url="http://shop.example/teas")])
    card = '<li><a href="/p/{n}"><img src="/{n}.jpg"><h2>Tin of {name}</h2></a><del>€{was}</del> <span>€{now}</span></li>'
    page = HtmlResponse("http://other.example/find?k=tea", body=shop(card), encoding="utf-8")
    with pytest.warns(UserWarning, match='"isbn" has no sure place'):
        (other,) = tw.suggest([page], like=wrapper)
    assert other.extract(page)[0] == {
        "name": "Tin of Assam leaf tea",
        "link": "http://other.example/p/2",
        "cost": 20.5,
        "isbn": None,
    }
    assert (other.applies_to(page.url), other.applies_to("http://shop.example/teas")) == (True, False)
    assert tw.suggest(["<h1>Welcome</h1><p>We open soon.</p>"], like=wrapper) == []


def first_with(part):
    """The first record of a list whose cards each have a title and `part`, filled with the card's number."""
    card = '<div class="card"><h3><a href="/tea/{0}">{0} leaf tea</a></h3>{1}</div>'
    entries = (card.format(name, part.format(n=number, name=name)) for number, name in enumerate(TEAS, 13))
    return first_record(f"<body>{MENU}<main>{''.join(entries)}</main></body>")


@pytest.mark.parametrize(
    ("part", "name", "value"),
    [
        ('<div class="price price-highlight"><span>$</span><strong>{n}.50</strong></div>', "price", 13.5),
        ("<p><b>Višina:</b> {n}0 m</p>", "višina", "130 m"),
        ("<p><b>Format:</b> Loose leaf</p>", "format", "Loose leaf"),
        ("<p><b>Batch:</b> CVE-20{n}-99{n}</p>", "batch", "CVE-2013-9913"),
        ("<p><b>Altitude:</b> {n}00 - {n}99</p>", "altitude", "1300 - 1399"),
    ],
)
def test_a_fact_is_one_column_under_its_own_name(part, name, value):
    assert first_with(part)[name] == value


def test_a_class_about_looks_names_no_column():
    assert "size" not in first_with('<span class="size-small">{n} big bags</span>')
    assert "size" in first_with('<span class="pack-size">{n} big bags</span>')


def test_a_template_in_a_script_gives_a_page_no_column():
    def product(name, number):
        blueprint = (
            f'<div class="product-image"><img class="main-image" src="<%= items[{number}].image %>"></div>'
        )
        return f"""<html><head><title>{name}</title></head><body><main><h1>{name}</h1>
        <span class="price">${number}.50</span><p>{name} is picked by hand, and dried for {number} days.</p></main>
        <script type="text/template">{{}} {blueprint}</script></body></html>"""

    pages = [
        product(name, number) for number, name in enumerate(("Assam tea", "Sencha tea", "Oolong tea"), 3)
    ]
    (record,) = tw.suggest(pages)[0].extract(pages[0])
    assert record["price"] == 3.5
    assert "items[" not in str(record)


def test_a_few_reduced_prices_are_in_the_column_too():
    prices = [f'<span class="amount">${number}.50</span>' for number in range(10, 20)]
    prices[2] = "<del>$37.00</del> <ins>$17.00</ins>"
    card = '<li><h3><a href="/tea/{0}">{0} leaf tea</a></h3><div class="price">{1}</div></li>'
    page = f"<main><ul>{''.join(map(card.format, TEAS, prices))}</ul></main>"
    assert [record["price"] for record in tw.suggest([page])[0].extract(page)][1:4] == [11.5, 17, 13.5]


@pytest.mark.parametrize("related", ['<section class="related">', "<div>"])
def test_the_price_of_a_page_is_not_that_of_a_related_product(related):
    def product(number):
        card = '<div class="tile"><a href="/tea/{0}">{0}</a><p class="price"><span>${1}.00</span></p></div>'
        others = "".join(card.format(TEAS[number + n], 11 + 3 * number + n) for n in (1, 2))
        return (
            f"<title>{TEAS[number]} tea</title><main><h1>{TEAS[number]} tea</h1>"
            f'<div><p class="price"><span>${number + 9}.50</span></p></div>'
            f"<dl><dt>Code</dt><dd>H-70{number}</dd><dt>Weight</dt><dd>{number + 1} kg</dd></dl>"
            f"{related}<h3>You may like</h3>{others}</main>"
        )

    assert first_record(*map(product, range(3)))["price"] == 9.5


@pytest.mark.parametrize(("fact", "name"), [("Ships in {} days", "date"), ("£{}1,000 a year", "price")])
def test_a_near_miss_gets_no_standard_name(fact, name):
    card = '<li><h3><a href="/tea/{0}">{0} leaf tea</a></h3><p>{1}</p></li>'
    entries = (card.format(tea, fact.format(number)) for number, tea in enumerate(TEAS, 2))
    record = first_record(f"<main><ul>{''.join(entries)}</ul></main>")
    assert "title" in record and name not in record


def test_rows_of_headings_lend_a_short_table_no_columns():
    def table(teas):
        row = '<tr><td>{1}:30</td><td><a href="/t/{0}">{0} tasting</a></td><td>Hall {0}</td></tr>'
        rows = "".join(row.format(tea, hour) for hour, tea in enumerate(teas, 12))
        return f"<h1>What is on</h1><table><tr><th>Time</th><th>Event</th><th>Venue</th></tr>{rows}</table>"

    pages = [table(TEAS[:5]), table(TEAS[5:])]
    record = first_record(*pages)
    assert (record["time"], record["venue"]) == ("12:30", "Hall Assam") and all(record.values())


@pytest.mark.parametrize(
    ("day", "event"),
    [
        ('<tr class="day"><td colspan="3">{}</td></tr>', "<tr><td>{}</td><td>{}</td><td>{}</td></tr>"),
        ("<h2>{}</h2>", '<div class="event"><time>{}</time> {} <span>{}</span></div>'),
    ],
)
def test_a_day_that_heads_several_events_is_no_record(day, event):
    def programme(teas, first_day):
        parts = [
            event.format(f"1{n}:30", f'<a href="/e/{tea}">{tea} tasting</a>', f"{n + 4},50 €")
            for n, tea in enumerate(teas)
        ]
        for number, place in enumerate((5, 2, 0)):
            parts.insert(place, day.format(f"{first_day - number} March 2024"))
        return "<h1>What is on</h1>" + ("<table>{}</table>" if "tr" in day else "<div>{}</div>").format(
            "".join(parts)
        )

    pages = [programme(TEAS[:6], 16), programme(TEAS[4:], 19)]
    titles = [record["title"] for record in tw.suggest(pages)[0].extract(pages[0])]
    assert titles == [f"{tea} tasting" for tea in TEAS[:6]]
