"""Pages with many records, in the shapes that sites give them."""

import pytest

import scrapy_treewrapper as tw
from tests.support.learning import example, extract


def card(name="", price="", extra="", classes="card"):
    name = name and f"<h3>{name}</h3>"
    price = price and f'<span class="price">{price}</span>'
    return f'<div class="{classes}">{name}{price}{extra}</div>'


KETTLE, WHISK = {"name": "Kettle", "price": "$20"}, {"name": "Whisk", "price": "$4"}
PAN, POT = {"name": "Pan", "price": "$7"}, {"name": "Pot", "price": "$9"}


def learned_from_cards(**options):
    return tw.learn([example(card(**KETTLE) + card(**WHISK) + card("Sieve", "$6"), KETTLE, WHISK)], **options)


def test_a_missing_first_field_does_not_merge_records():
    found = extract(learned_from_cards(), card("Pan") + card(price="$9") + card(**POT))
    assert found == [{"name": "Pan"}, {"price": "$9"}, POT]


def test_every_record_has_every_field_in_the_labelled_order():
    wrapper = learned_from_cards()
    assert [list(record.items()) for record in wrapper.extract(card(price="$9"))] == [
        [("name", None), ("price", "$9")]
    ]


def test_a_missing_value_is_not_taken_from_a_neighbouring_element():
    assert extract(learned_from_cards(), card("Pan", extra='<span class="stock">3 left</span>')) == [
        {"name": "Pan"}
    ]


def test_equal_records_are_all_kept():
    wrapper = tw.learn([example(card(**KETTLE) * 2 + card(**WHISK), KETTLE, KETTLE, WHISK, complete=True)])
    assert extract(wrapper, card(**PAN) * 3) == [PAN] * 3


@pytest.mark.parametrize("body", ["", "<h3>Not found</h3>", "<ul><li><h3>Pan</h3><span>$1</span></li></ul>"])
def test_another_template_gives_nothing(body):
    assert extract(learned_from_cards(), body) == []


def test_values_that_also_stand_in_a_sidebar():
    sidebar = "<aside><ul><li><b>Whisk</b> <i>$4</i></li><li><b>Kettle</b></li></ul></aside>"
    wrapper = tw.learn([example(sidebar + card(**KETTLE) + card(**WHISK), KETTLE, WHISK)])
    assert extract(wrapper, sidebar + card(**PAN)) == [PAN]


def test_zebra_classes_do_not_halve_the_list():
    def rows(*records):
        return "".join(card(**r, classes=("row odd", "row even")[n % 2]) for n, r in enumerate(records))

    wrapper = tw.learn([example(rows(KETTLE, PAN, WHISK, POT), KETTLE, WHISK)])
    assert extract(wrapper, rows(PAN, POT, KETTLE)) == [PAN, POT, KETTLE]


@pytest.mark.parametrize(
    "template",
    [
        '<li class="css-{0}"><h3 class="css-a{0}">{name}</h3><span class="sc-{0}">{price}</span></li>',
        '<div class="Tile_box__{0}"><p class="Tile_name__{0}">{name}</p><p class="Tile_cost__{0}">{price}</p></div>',
        '<div class="x{0}"><h2 class="y{0}">{name}</h2><p class="z{0}">{price}</p></div>',
    ],
)
def test_hashed_classes_that_change_with_a_release(template):
    def page(hashed, *records):
        return (
            "<div>Sale</div><div>"
            + "".join(template.format(hashed, **record) for record in records)
            + "</div>"
        )

    wrapper = tw.learn([example(page("1q8xk2", KETTLE, WHISK), KETTLE, WHISK)])
    assert extract(wrapper, page("9zz4m7", PAN, POT)) == [PAN, POT]


@pytest.mark.parametrize(
    "advert",
    [
        card("Buy now", "$1", classes="card sponsored"),
        card("Buy now", "$1", extra='<em class="paid">Ad</em>'),
        card("Buy now", "$1").replace("<div", '<div data-campaign="7"'),
        f'<aside class="offers">{card("Buy now", "$1")}</aside>',
    ],
)
@pytest.mark.parametrize("how", [{"complete": True}, {"rejected_records": [{"name": "Buy now"}]}])
def test_adverts_among_results(advert, how):
    wrapper = tw.learn([example(advert + card(**KETTLE) + card(**WHISK), KETTLE, WHISK, **how)])
    advert = advert.replace("Buy now", "Last chance")
    assert extract(wrapper, card(**PAN) + advert + card(**POT, classes="card new")) == [PAN, POT]


def test_an_advert_that_the_sample_skips():
    advert = card("Buy now", "$1", classes="card ad")
    wrapper = tw.learn(
        [example(card(**KETTLE) + advert + card(**WHISK) + advert + card(**PAN), KETTLE, WHISK)]
    )
    assert extract(wrapper, advert + card(**POT)) == [POT]


def test_a_rejected_value_changes_the_rule_and_keeps_the_record():
    def page(*records):
        return "".join(card(r["name"], extra=r["note"]) for r in records)

    notes = ["<i>In stock</i>", "<i>Sold out</i>", '<i class="hint">Compare</i>']
    body = page(
        *({"name": name, "note": note} for name, note in zip(("Pan", "Pot", "Lid"), notes, strict=True))
    )
    labels = [{"name": "Pan", "stock": "In stock"}, {"name": "Pot", "stock": "Sold out"}]
    wrapper = tw.learn([example(body, *labels, rejected_values={"stock": ["Compare"]})])
    assert extract(wrapper, body) == [*labels, {"name": "Lid"}]


def test_variants_of_a_record_and_of_a_field():
    def page(a, b, c):
        return (
            card(**a)
            + f'<div class="card"><h3>{b["name"]}</h3><del class="price">$99</del><b class="sale">{b["price"]}</b></div>'
            + f'<article class="hero"><h2>{c["name"]}</h2><span class="price">{c["price"]}</span></article>'
        )

    wrapper = tw.learn([example(page(KETTLE, WHISK, PAN), KETTLE, WHISK, PAN, complete=True)])
    assert extract(wrapper, page(POT, PAN, WHISK) + card(**KETTLE)) == [POT, PAN, WHISK, KETTLE]


def test_grid_cells():
    def grid(*rows):
        cells = ("".join(f"<td><b>{r['name']}</b><br>{r['price']}</td>" for r in row) for row in rows)
        return "<table>" + "".join(f"<tr>{row}<td></td></tr>" for row in cells) + "</table>"

    wrapper = tw.learn([example(grid([KETTLE, WHISK], [PAN, POT]), KETTLE, WHISK)])
    assert extract(wrapper, grid([POT, PAN, KETTLE], [WHISK])) == [POT, PAN, KETTLE, WHISK]


def test_one_column_of_a_table():
    body = "<table><tr><td>Kettle</td><td>Steel</td></tr><tr><td>Whisk</td><td>Wire</td></tr><tr><td>Pan</td><td>Iron</td></tr></table>"
    wrapper = tw.learn([example(body, {"name": "Kettle"}, {"name": "Whisk"})])
    assert extract(wrapper, body) == [{"name": name} for name in ("Kettle", "Whisk", "Pan")]


@pytest.mark.parametrize("heading", ["th", "td"])
def test_columns_are_known_by_their_headings(heading):
    def table(columns, *records):
        head = "".join(f"<{heading}>{column.title()}</{heading}>" for column in columns)
        rows = ("".join(f"<td>{r.get(column, 'n/a')}</td>" for column in columns) for r in records)
        return f"<table><tr>{head}</tr>" + "".join(f"<tr>{row}</tr>" for row in rows) + "</table>"

    wrapper = tw.learn([example(table(["name", "price"], KETTLE, WHISK, PAN), KETTLE, WHISK)])
    assert extract(wrapper, table(["name", "stock", "price"], PAN, POT)) == [PAN, POT]


@pytest.mark.parametrize(
    ("record", "without_price"),
    [
        ("<dt>{name}</dt><dd>{price}</dd>", "<dt>{name}</dt>"),
        ("<h3>{name}</h3><p>{price}</p>", "<h3>{name}</h3>"),
        ("<b>{name}</b> {price}<br>", "<b>{name}</b><br>"),
        ("{price} <a href='#'>{name}</a><br>", "<a href='#'>{name}</a><br>"),
        ("{name}<br>{price}<hr>", "{name}<hr>"),
        ("{name}<br>{price}<br><br>", "{name}<br><br>"),
        ("<span class='price'>{price}</span><h3>{name}</h3>", "<h3>{name}</h3>"),
    ],
)
def test_records_without_an_element_of_their_own(record, without_price):
    def page(*records):
        parts = ((record if "price" in r else without_price).format(**r) for r in records)
        return f'<p>Our shop</p><div id="stock">{"".join(parts)}</div>'

    labels = [KETTLE, WHISK, {"name": "Lid"}, PAN]
    wrapper = tw.learn([example(page(*labels), *labels, complete=True)])
    records = [POT, {"name": "Tray"}, {"name": "Cup"}, KETTLE]
    assert extract(wrapper, page(*records)) == records


def test_a_run_whose_first_element_is_missing():
    def page(*records):
        parts = ("".join(f'<p class="{name}">{value}</p>' for name, value in r.items()) for r in records)
        return f"<div>{''.join(parts)}</div>"

    wrapper = tw.learn([example(page(KETTLE, WHISK, PAN), KETTLE, WHISK)])
    assert extract(wrapper, page(PAN, {"price": "$2"}, POT)) == [PAN, {"price": "$2"}, POT]


def test_records_that_are_columns():
    def table(*records):
        rows = (
            f'<tr class="{f}">' + "".join(f"<td>{r[f]}</td>" for r in records) + "</tr>"
            for f in ("name", "price")
        )
        return f"<table>{''.join(rows)}</table>"

    wrapper = tw.learn([example(table(KETTLE, WHISK, PAN), KETTLE, WHISK)])
    assert extract(wrapper, table(POT, PAN, KETTLE, WHISK)) == [POT, PAN, KETTLE, WHISK]


def test_a_heading_serves_the_records_under_it():
    def page(**groups):
        return "".join(
            f"<h2>{name}</h2><div>{''.join(card(**r) for r in rs)}</div>" for name, rs in groups.items()
        )

    labels = [{**KETTLE, "shelf": "Kitchen"}, {**WHISK, "shelf": "Kitchen"}]
    wrapper = tw.learn([example(page(Kitchen=[KETTLE, WHISK], Garden=[PAN]), *labels)])
    found = extract(wrapper, page(Attic=[POT], Cellar=[PAN, WHISK]))
    assert [record["shelf"] for record in found] == ["Attic", "Cellar", "Cellar"]


def test_nested_records():
    def comment(user, text, replies=""):
        return f'<li class="comment"><b class="user">{user}</b><p>{text}</p><ul>{replies}</ul></li>'

    labels = [
        {"user": "fern", "text": "First"},
        {"user": "moss", "text": "Reply"},
        {"user": "reed", "text": "Last"},
    ]
    body = comment("fern", "First", comment("moss", "Reply")) + comment("reed", "Last")
    wrapper = tw.learn([example(f"<ul>{body}</ul>", *labels, complete=True)])
    found = extract(
        wrapper, "<ul>" + comment("a", "One", comment("b", "Two", comment("c", "Three"))) + "</ul>"
    )
    assert [record["user"] for record in found] == ["a", "b", "c"]


def test_sparse_labels_as_the_first_clicks_give_them():
    wrapper = tw.learn([example(card(**KETTLE) + card(**WHISK) + card(**PAN), KETTLE, {"name": "Whisk"})])
    assert extract(wrapper, card(**POT) + card(**PAN)) == [POT, PAN]


def test_records_labelled_out_of_order_and_in_separate_entries():
    body = card(**KETTLE) + card(**WHISK) + card(**PAN)
    assert extract(tw.learn([example(body, PAN), example(body, KETTLE)]), body) == [KETTLE, WHISK, PAN]


def test_markup_after_the_end_of_the_document():
    assert extract(learned_from_cards(), card(**PAN) + "</body></html>" + card(**POT)) == [PAN, POT]


def test_three_records_of_a_long_page():
    records = [{"name": f"Item {number}", "price": f"${number % 50}"} for number in range(2000)]
    body = "".join(card(**record) for record in records)
    assert extract(tw.learn([example(body, *records[:3])]), body) == records


def test_more_labelled_records_than_are_studied():
    records = [{"name": f"Item {number}", "price": f"${number % 50}"} for number in range(600)]
    body = card("Buy now", "$1", classes="card promoted") + "".join(card(**record) for record in records)
    assert extract(tw.learn([example(body, *records, complete=True)]), body) == records


def test_a_variant_among_the_records_that_are_not_studied():
    records = [{"name": f"Item {number}", "price": f"${number}"} for number in range(600)]
    body = "".join(card(**record) for record in records).replace('class="price">$333', 'class="sale">$333')
    body = body.replace('<span class="sale">$333</span>', "<p><b>$333</b></p>")
    assert extract(tw.learn([example(body, *records, complete=True)]), body) == records


def test_replies_are_records_although_the_sample_has_none():
    def comment(user, text, replies=""):
        return f'<div class="comment"><b>{user}</b><p>{text}</p><div class="replies">{replies}</div></div>'

    body = comment("fern", "First") + comment("moss", "Second", comment("reed", "Reply"))
    wrapper = tw.learn([example(body, {"user": "fern", "text": "First"}, {"user": "moss", "text": "Second"})])
    assert [record["user"] for record in extract(wrapper, body)] == ["fern", "moss", "reed"]


def test_rows_that_span_the_table_are_not_records():
    def table(*rows):
        cells = (
            f"<td>{r['name']}</td><td>{r['price']}</td>"
            if isinstance(r, dict)
            else f'<td colspan="2">{r}</td>'
            for r in rows
        )
        return (
            "<table><tr><th>Name</th><th>Price</th></tr>"
            + "".join(f"<tr>{row}</tr>" for row in cells)
            + "</table>"
        )

    wrapper = tw.learn([example(table(KETTLE, WHISK), KETTLE, WHISK)])
    assert extract(wrapper, table("Pans", PAN, "Pots", POT)) == [PAN, POT]
    assert extract(wrapper, table("Nothing found")) == []


def test_a_grid_of_cells_that_nothing_tells_apart():
    def grid(*records):
        cells = (cell for record in records for cell in record.values())
        return (
            '<div class="stock">'
            + "".join(f"<div>{cell}</div>" for cell in ("Name", "Price", *cells))
            + "</div>"
        )

    wrapper = tw.learn([example(grid(KETTLE, WHISK, PAN), KETTLE, WHISK)])
    assert extract(wrapper, grid(POT, PAN, WHISK)) == [POT, PAN, WHISK]


def test_records_that_are_bare_lines():
    def page(*records):
        return (
            '<p class="stock">'
            + "".join("{name}, {price}<br>".format(**record) for record in records)
            + "</p>"
        )

    wrapper = tw.learn([example(page(KETTLE, WHISK, PAN), KETTLE, WHISK)])
    assert extract(wrapper, page(POT, PAN, WHISK)) == [POT, PAN, WHISK]


def test_suggestions_beside_the_results_are_not_results():
    wrapper = tw.learn([example(f'<div id="results">{card(**KETTLE)}{card(**WHISK)}</div>', KETTLE, WHISK)])
    assert extract(wrapper, f'<div id="results">{card(**PAN)}</div><aside>{card(**POT)}</aside>') == [PAN]


def test_a_list_does_not_swallow_the_other_fields():
    def row(name, *tags):
        return f"<tr><td>{name}</td><td>{' '.join(f'<em>{tag}</em>' for tag in tags)}</td></tr>"

    labels = [{"name": f"Blend {n}", "tags": ["loose", "green"][: 1 + n % 2]} for n in range(8)]
    body = "<table>" + "".join(row(record["name"], *record["tags"]) for record in labels) + "</table>"
    assert extract(tw.learn([example(body, *labels[:7])]), body) == labels


def test_a_record_that_a_complete_page_omits_is_reported_and_not_learned_by_heart():
    body = card(**KETTLE) + card(**WHISK) + card(**PAN) + card(**POT)
    with pytest.warns(UserWarning, match="the wrapper gives 'Pan'"):
        wrapper = tw.learn([example(body, KETTLE, WHISK, POT, complete=True)])
    assert extract(wrapper, body) == [KETTLE, WHISK, PAN, POT]


def test_a_run_in_which_few_records_use_the_second_element():
    def page(*records):
        rows = (
            f'<div class="name"><a>{r["name"]}</a></div><div class="votes">{r.get("votes", "")}</div>'
            for r in records
        )
        return f"<section>{''.join(rows)}</section>"

    labels = [{"name": "Pan, 1.5 l"}, {"name": "Pot", "votes": "1"}, {"name": "Lid 1"}]
    wrapper = tw.learn([example(page(*labels, {"name": "Jug"}), *labels)])
    records = [{"name": "Cup", "votes": "7"}, {"name": "Mug"}]
    assert extract(wrapper, page(*records)) == records


def test_a_rule_does_not_lean_on_the_words_that_were_searched_for():
    def results(query, *names):
        rows = (f"<p><a href='/{name}'>{name}</a> <small>A <b>{query}</b> shop</small></p>" for name in names)
        return f"<form><input name=q value='{query}'></form><p><a href='/help'>Help</a></p>{''.join(rows)}"

    wrapper = tw.learn([example(results("kettle", "Ash", "Elm", "Oak", "Yew"), {"n": "Ash"}, {"n": "Elm"})])
    assert extract(wrapper, results("whisk", "Fir", "Box")) == [{"n": "Fir"}, {"n": "Box"}]


def test_records_are_found_when_their_counted_ids_change():
    def rows(stem, *names):
        items = (f"<li class=item id='{stem}-{n}'><h3>{name}</h3></li>" for n, name in enumerate(names, 11))
        return f"<ul class=menu><li class=item><h3>Home</h3></li></ul><ul class=hits>{''.join(items)}</ul>"

    wrapper = tw.learn([example(rows("river-hit", "Ash", "Elm", "Oak"), {"n": "Ash"}, {"n": "Elm"})])
    assert extract(wrapper, rows("lake-row", "Fir", "Box")) == [{"n": "Fir"}, {"n": "Box"}]


def test_a_variant_class_of_the_labelled_records_is_not_asked_of_all():
    def page(variant, *records):
        card = '<li class="{}"><h2>{name}</h2><b>{price}</b></li>'
        return f"<ul>{''.join(card.format(f'tile--{variant} tile', **one) for one in records)}</ul>"

    wrapper = tw.learn([example(page("compact", KETTLE, WHISK, PAN), KETTLE, WHISK)])
    assert "tile--compact" not in wrapper.describe().splitlines()[0]
    assert extract(wrapper, page("roomy", POT, PAN)) == [POT, PAN]


def test_a_list_whose_entries_end_in_and_but_for_the_last_is_read_whole():
    def book(title, *authors):
        spans = [f"<span>{name} and</span>" for name in authors[:-1]] + [f"<span>{authors[-1]}</span>"]
        return f'<li><h2>{title}</h2><div class="credits"><span>by</span> {" ".join(spans)}</div></li>'

    books = {
        "Teas": ["Ash Press"],
        "Pots": ["Elm House", "Oak Books"],
        "Cups": ["Fir Co", "Yew Ltd", "Bay Inc"],
    }
    records = [{"title": title, "authors": authors} for title, authors in books.items()]
    body = f"<ul>{''.join(book(title, *authors) for title, authors in books.items())}</ul>"
    wrapper = tw.learn([example(body, *records, complete=True)])
    later = f"<ul>{book('Lids', 'Ivy Group', 'Box Works')}{book('Tins', 'Rye Guild')}</ul>"
    assert [one["authors"] for one in extract(wrapper, later)] == [["Ivy Group", "Box Works"], ["Rye Guild"]]
