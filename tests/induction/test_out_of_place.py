"""A later record holds something else where the labelled ones held their value."""

import json

import pytest

from .test_right_or_empty import NAMES, URL, facts, learned, page

PRICES = ([4.5, 20, 7], "$4.50", "$20", "$7")
COUNTS = ([12, 30, 7], "12 reviews", "30 reviews", "7 reviews")
DATES = (["2024-03-04", "2023-05-17"], "March 4, 2024", "May 17, 2023")
TIMES = (["2024-03-04T10:30", "2023-05-17T18:45"], "2024-03-04 10:30", "2023-05-17 18:45")
STOCK = ([True, False, True], "In stock", "Out of stock", "In stock")
TEXTS = (["Boils water", "Beats eggs"], "Boils water", "Beats eggs")
PICTURES = (["/i/kettle.jpg", "/i/whisk.jpg"], '<img src="/i/kettle.jpg">', '<img src="/i/whisk.jpg">')
BADGE = '<span class="badge"{}>Sale</span>'


def doubts(wrapper, *values, markup=page):
    return [(one.kind, one.field, one.records) for one in wrapper.diagnose(markup(*values), URL)]


def boxes(*values):
    return page(*values).replace("<p ", "<div ").replace("</p>", "</div>")


def api(*values):
    return json.dumps({"items": [{"name": n, "fact": one} for n, one in zip(NAMES, values, strict=False)]})


@pytest.mark.parametrize(
    ("taught", "later", "value"),
    [
        (PRICES, "Free", 0),
        (PRICES, "Gratis!", 0),
        (PRICES, "Phone 15 for $5", 5),
        (PRICES, "1 × $5", 5),
        (([4.5, 3], "4.5 rating", "3 rating"), "No rating yet", None),
        (DATES, "Won 3-1 on March 5, 2019", "2019-03-05"),
        (TIMES, "March 5, 2019, Noon to 2 pm", "2019-03-05T12:00"),
        (TIMES, "5 mars 2019 à 19 h 30", "2019-03-05T19:30"),
        (COUNTS, "No reviews yet", 0),
        (COUNTS, "One review", 1),
        (([20, 45], "20 min", "45 min"), "1 hour and a half", 90),
        (TIMES, "March 5, 2019 at noon", "2019-03-05T12:00"),
        (TIMES, "March 5, 2019 1930 hrs", "2019-03-05T19:30"),
        (TIMES, "5 mars 2019 à 19h", "2019-03-05T19:00"),
        (TIMES, "7:30 pm March 5, 2019 High Noon", "2019-03-05T19:30"),
        (TIMES, "March 5, 2019 2h", "2019-03-05"),
        (STOCK, "<s>In stock</s> Sold out", False),
        (TEXTS, "Good <svg><title>A leaf</title></svg>tea", "Good tea"),
        (TEXTS, '<i class="material-icons">check</i> Good tea', "Good tea"),
        (TEXTS, "Good <video>Cannot play</video><iframe>No frames</iframe>tea", "Good tea"),
        (TEXTS, "Good <dialog>Close</dialog><dialog open>tea</dialog>", "Good tea"),
    ],
)
def test_what_can_be_read(taught, later, value):
    assert facts(learned(*taught, markup=boxes), later, markup=boxes) == [value]


@pytest.mark.parametrize(
    ("taught", "later", "kind"),
    [
        (PRICES, "2 for $5", "unclear_number"),
        (PRICES, "12x de $9.90", "unclear_number"),
        (PRICES, "4 payments of $12.50", "unclear_number"),
        (PRICES, "$5 for 2", "unclear_number"),
        (PRICES, "Save $5", "unclear_number"),
        (PRICES, "Back in 3 weeks", "unclear_value"),
        (DATES, "in 3 – 5 days", "unclear_date"),
        (DATES, "over a year ago", "unclear_date"),
        (DATES, "30+ days ago", "unclear_value"),
        (DATES, "Ships in 3-5 days", "unclear_date"),
        (DATES, "<b>Mar</b><b>5</b><b>2019</b>", "unclear_value"),
        (STOCK, "<s>In stock</s>", "unclear_value"),
    ],
)
def test_what_cannot_is_empty_and_named(taught, later, kind):
    wrapper = learned(*taught)
    assert facts(wrapper, taught[1], later) == [taught[0][0], None]
    assert doubts(wrapper, taught[1], later) == [(kind, "fact", (1,))]


def test_a_sign_for_nothing_is_no_doubt():
    assert doubts(learned(*PRICES), "$3", "N/A", "Sold out", "") == []


def test_a_field_that_no_record_can_read_has_gone():
    assert doubts(learned(*PRICES), *["Loading"] * 4) == [("field_missing", "fact", (0, 1, 2, 3))]


@pytest.mark.parametrize("label", [0, None])
@pytest.mark.parametrize(("taught", "words"), [(PRICES, "Free"), (COUNTS, "No reviews")])
def test_a_label_settles_words(taught, words, label):
    wrapper = learned([*taught[0], label], *taught[1:], words)
    assert facts(wrapper, words, taught[1]) == [label, taught[0][0]]
    assert doubts(wrapper, words, taught[1]) == []


@pytest.mark.parametrize("hiding", [" hidden", ' style="display: none"'])
@pytest.mark.parametrize("is_taught", [True, False])
def test_a_hidden_badge_is_none(hiding, is_taught):
    shown, hidden = BADGE.format(""), BADGE.format(hiding)
    wrapper = learned([True, False, True], shown, hidden if is_taught else "", shown)
    assert facts(wrapper, hidden, shown, "") == [False, True, False]


def test_a_hidden_price_gives_way_to_a_shown_one_and_to_nothing_else():
    def markup(*values):
        return "".join(f"<li><h3>{name}</h3>{one}</li>" for name, one in zip(NAMES, values, strict=False))

    price = '<span class="price">${}</span>'.format
    hidden = f"<div hidden>{price(50)}</div>"
    wrapper = learned([4, 20], price(4), price(20), markup=markup)
    assert facts(wrapper, hidden + price(9), hidden, markup=markup) == [9, 50]
    exact = learned([50, 50], hidden + price(9), hidden + price(8), markup=markup)
    assert facts(exact, hidden + price(7), markup=markup) == [50]


@pytest.mark.parametrize("mark", ["hidden", 'v-for="one in all"'])
def test_a_row_for_scripts_to_copy_is_no_record(mark):
    blank = f'<li {mark}><h3>{{{{ name }}}}</h3><p class="fact">$0</p></li>'
    folded = '<li hidden><h3>Pan</h3><p class="fact">$8</p></li>'
    later = page("$3").replace("<ul>", f"<ul>{blank}").replace("</ul>", f"{folded}</ul>")
    assert learned(*PRICES).extract(later) == [{"name": "Kettle", "fact": 3}, {"name": "Pan", "fact": 8}]


def test_a_blank_that_stays_is_named():
    assert doubts(learned(*TEXTS), "Cuts bread", "{{ item.use }}") == [("masked_text", "fact", (1,))]


@pytest.mark.parametrize(
    ("later", "address"),
    [
        ('<img src="/a/t.png" data-lazy="/i/w.jpg">', "/i/w.jpg"),
        ('<img src="/a/t.png" srcset="/i/w.jpg 2x">', "/i/w.jpg"),
        ('<img src="/i/w-blur.jpg" data-src="/i/w.jpg">', "/i/w.jpg"),
        ('<img src="/a/t.png" class="lazy"><noscript><img src="/i/w.jpg"></noscript>', "/i/w.jpg"),
        ('<img data-src="/i/w_{width}x.jpg" data-widths="[180, 1080, 720]">', "/i/w_1080x.jpg"),
        ('<img src="/small/w.jpg" data-original="/large/w.jpg">', "/small/w.jpg"),
        ('<img src="/i/s.jpg" srcset="/i/l.jpg 2x">', "/i/s.jpg"),
        ('<img src="/t/81723.jpg" data-src="/z/99104.jpg">', "/t/81723.jpg"),
        ('<img src="/i/pan.jpg" data-fallback="/a/t.png">', "/i/pan.jpg"),
        ('<img src="/i/no-image.png" data-src="/i/w.jpg">', "/i/w.jpg"),
        ('<img src="/a/t.png?v=3" data-src="/i/w.jpg">', "/i/w.jpg"),
        ('<img src="/i/pan.jpg" data-lazy="loaded" data-src="/a/loading.png">', "/i/pan.jpg"),
        ('<img src="/i/pan.jpg" srcset="/_next/image?url=%2Fi%2Fpan.jpg&w=640 2x">', "/i/pan.jpg"),
        ('<img src="/i/no-image.png">', None),
        ('<img src="/i/woocommerce-placeholder-300x300.png">', None),
        ('<img src="/i/casino-photo.jpg">', "/i/casino-photo.jpg"),
        ('<img src="/i/front.jpg" data-src="/hover/back.jpg">', "/i/front.jpg"),
        ('<img src="/i/placeholder-cards.jpg">', "/i/placeholder-cards.jpg"),
        ('<img src="/i/t.gif" srcset="/i/t.gif" data-src="/i/w.jpg">', "/i/w.jpg"),
        ('<img src="/flags/ph.svg">', "/flags/ph.svg"),
        ('<img src="{{ image }}">', None),
    ],
)
def test_a_lone_placeholder(later, address):
    assert facts(learned(*PICTURES), PICTURES[1], later)[1] == (address and f"https://shop.example{address}")


@pytest.mark.parametrize(
    ("labels", "later"),
    [
        ([20, 4], [10, 20]),
        ([20, 4], {"cents": 2200}),
        (["Boils water", "Beats eggs"], {"en": "A", "de": "B"}),
    ],
)
def test_json_of_another_shape(labels, later):
    wrapper = learned(labels, *labels, markup=api)
    assert facts(wrapper, labels[0], later, markup=api) == [labels[0], None]
    assert doubts(wrapper, labels[0], later, markup=api) == [("unclear_value", "fact", (1,))]


def test_false_in_place_of_a_text():
    assert facts(learned(*TEXTS, markup=api), False, "It is false", markup=api) == [None, "It is false"]
    assert facts(learned(["true", "false"], "true", "false", markup=api), "false", markup=api) == ["false"]


def test_a_wrapper_without_doubts_has_none_of_these():
    wrapper = learned(*PRICES)
    quiet = wrapper.with_setting(wrapper.setting._replace(has_doubts=False))
    assert doubts(quiet, "$3", "Back in 3 weeks") == []


@pytest.mark.parametrize("label", [None, "https://shop.example/i/no-image.png"])
def test_a_label_settles_a_filler(label):
    filler, lazy = '<img src="/i/no-image.png">', '<img src="/i/blank.gif" data-src="/i/pan.jpg">'
    wrapper = learned([*PICTURES[0], label], *PICTURES[1:], filler)
    assert facts(wrapper, filler, lazy) == [label, "https://shop.example/i/pan.jpg"]


def test_marks_in_a_folded_panel_count():
    folded = "<span hidden>More: {}</span>".format
    badge, star = BADGE.format(""), '<i class="star"></i>'
    assert facts(learned([True, False], badge, ""), folded(badge)) == [True]
    assert facts(learned([2, 3, 1], star * 2, folded(star * 3), star), folded(star * 4)) == [4]


def test_an_icon_between_two_numbers_keeps_them_apart():
    icon = '<i class="material-icons">visibility</i>'
    assert facts(learned([12, 30], "12", "30"), f"{icon}66{icon}4") == [66]


def test_a_label_settles_a_rough_date():
    year_ago = facts(learned(*DATES), "a year ago")
    wrapper = learned([*DATES[0], *year_ago], *DATES[1:], "over a year ago")
    assert facts(wrapper, "over a year ago") == year_ago != [None]


@pytest.mark.parametrize(
    ("labels", "sent", "later", "values"),
    [
        (["Boils", "Beats"], ["<p>Boils</p>", "<p>Beats</p>"], ["<p>Cuts <b>it</b></p>"], ["Cuts it"]),
        (["Tea &amp; cake", "Tea"], ["Tea &amp; cake", "Tea"], ["a &lt; b"], ["a &lt; b"]),
    ],
)
def test_a_string_of_markup_is_read_as_its_labels_show(labels, sent, later, values):
    assert facts(learned(labels, *sent, markup=api), *later, markup=api) == values
