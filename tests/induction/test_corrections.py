"""A rejection removes what was meant, on other pages too, and memorises no data."""

import json

import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

import scrapy_treewrapper as tw
from benchmarks.generated import LIST_LAYOUTS, Site
from scrapy_treewrapper.induction import induce
from tests.support.learning import document, example, extract, learned, response, stored

POTS = ("Amber Jug", "Birch Tray", "Dusky Teapot", "Ember Cup", "Flint Bowl", "Grey Kettle")
OTHER_POTS = ("Hazel Mug", "Ivory Whisk", "Jade Caddy", "Kelp Scoop")


def cards(titles, parts):
    items = (
        f'<li class="pot"><h3>{title}</h3>{part}</li>' for title, part in zip(titles, parts, strict=True)
    )
    return f"<ul>{''.join(items)}</ul>"


@pytest.mark.parametrize("markup", ["<span>{}</span>", '<span class="note">{}</span>'])
def test_a_rejected_value_does_not_memorise_its_record(markup):
    page = cards(POTS, map(markup.format, ("Arden", "Brook", "Sold out", "Corin", "Arden", "Delft")))
    records = {"title": POTS[0], "brand": "Arden"}, {"title": POTS[1], "brand": "Brook"}
    wrapper = learned(example(page, *records, rejected_values={"brand": ["Sold out"]}))
    other = cards(["Hazel Mug", "Dusky Teapot"], map(markup.format, ("Sold out", "Elgin")))
    assert extract(wrapper, other) == [{"title": "Hazel Mug"}, {"title": "Dusky Teapot", "brand": "Elgin"}]
    assert "Dusky" not in stored(wrapper)


def test_a_null_that_no_markup_explains_is_reported_and_not_memorised():
    brands = ("Arden", "Brook", "Sold out", "Corin", "Arden", "Delft")
    records = [
        {"title": t, "brand": None if b == "Sold out" else b} for t, b in zip(POTS[:3], brands, strict=False)
    ]
    with pytest.warns(UserWarning, match="record 3, field .brand.: the labels have nothing.*Sold out"):
        wrapper = learned(example(cards(POTS, map("<span>{}</span>".format, brands)), *records))
    other = cards(["Hazel Mug", "Dusky Teapot"], ["<span>Arden</span>", "<span>Elgin</span>"])
    assert [record["brand"] for record in extract(wrapper, other)] == ["Arden", "Elgin"]


def links(tags):
    return '<p class="tags">' + " ".join(f'<a href="/t/{len(tag)}">{tag}</a>' for tag in tags) + "</p>"


def items(tags):
    return '<ul class="tags">' + "".join(f"<li>{tag}</li>" for tag in tags) + "</ul>"


def one_text(tags):
    return f'<p class="tags">{", ".join(tags)}</p>'


@pytest.mark.parametrize("markup", [links, items, one_text])
@pytest.mark.parametrize("unwanted", ["organic", "Show more"])
def test_a_rejected_member_of_a_list_leaves_the_others(markup, unwanted):
    tags = [
        ["clay", "red"],
        ["wood", "oiled", "flat"],
        ["iron", unwanted],
        ["glass"],
        ["stone", "raw", unwanted],
        ["tin"],
    ]
    records = {"title": POTS[0], "tags": tags[0]}, {"title": POTS[1], "tags": tags[1]}
    wrapper = learned(example(cards(POTS, map(markup, tags)), *records, rejected_values={"tags": [unwanted]}))
    other = [[unwanted, "blue"], ["bamboo", "hand made"], ["green", "small", unwanted], [unwanted]]
    assert [
        record["tags"] for record in wrapper.extract(document(cards(OTHER_POTS, map(markup, other))))
    ] == [
        ["blue"],
        ["bamboo", "hand made"],
        ["green", "small"],
        [],
    ]


def result(title, kind="", extra=""):
    return f'<li class="result{kind}"><h3><a href="/p/{len(title)}">{title}</a></h3><b>${len(title)}.50</b>{extra}</li>'


def results(*rows):
    return f"<h1>Results</h1><ol>{''.join(rows)}</ol>"


def record(title):
    return {"title": title, "price": f"${len(title)}.50"}


def without_adverts(page, title):
    return [example(page, *map(record, POTS[:2]), rejected_records=[{"title": title}])]


@pytest.mark.parametrize("adverts", [["Ad: Cheap flights"], ["Ad: Cheap flights", "Ad: Win a car"]])
def test_adverts_that_only_their_titles_give_away(adverts):
    page = results(*map(result, [*POTS[:3], adverts[0], *POTS[3:], *adverts[1:]]))
    wrapper = learned(*without_adverts(page, adverts[0]))
    other = results(*map(result, ["Ad: Quick loans", "Hazel Mug", "Adder Vase", "Ad: Boots", "Jade Caddy"]))
    assert extract(wrapper, other) == [record("Hazel Mug"), record("Adder Vase"), record("Jade Caddy")]


def test_a_colon_in_a_title_does_not_make_it_an_advert():
    page = results(*map(result, [*POTS[:3], "Ad: Cheap flights", *POTS[3:]]))
    wrapper = learned(*without_adverts(page, "Ad: Cheap flights"))
    other = results(*map(result, ["Ad: 3 nights, 20% off", "Tea: A History", "Hazel Mug"]))
    assert extract(wrapper, other) == [record("Tea: A History"), record("Hazel Mug")]


@pytest.mark.parametrize("serial", [" post-10{}", '" id="r10{}', " css-{0}x7k{0}q"])
def test_a_rejected_record_is_not_known_by_its_serial_number(serial):
    def numbered(titles):
        return results(*(result(title, serial.format(number)) for number, title in enumerate(titles)))

    with pytest.warns(UserWarning, match="the labels have nothing"):
        wrapper = learned(
            *without_adverts(numbered([*POTS[:3], "Cheap flights", *POTS[3:]]), "Cheap flights")
        )
    other = numbered(OTHER_POTS).replace("<b>$9.50</b>", "")
    assert extract(wrapper, other) == [{"title": "Hazel Mug"}, *map(record, OTHER_POTS[1:])]


def test_adverts_are_known_by_their_own_class_and_not_by_a_part_that_results_have_too():
    badge = '<span class="badge">Free delivery</span>'
    rows = [result(title, extra=badge * (number > 3)) for number, title in enumerate(POTS)]
    rows.insert(2, result("Cheap flights", " paid", badge))
    wrapper = learned(*without_adverts(results(*rows), "Cheap flights"))
    other = results(result("Quick loans", " paid"), result("Hazel Mug", extra=badge), result("Jade Caddy"))
    assert extract(wrapper, other) == [record("Hazel Mug"), record("Jade Caddy")]


def test_learning_says_what_else_an_exclusion_removes():
    rows = [
        *map(result, POTS[:3]),
        result("Cheap flights", " paid"),
        *map(result, POTS[3:]),
        result("Win a car", " paid"),
    ]
    outcome = induce(without_adverts(results(*rows), "Cheap flights"))
    assert extract(outcome.wrapper, results(*rows)) == [*map(record, POTS)]
    assert [warning for warning in outcome.warnings if "Win a car" in warning]


def test_a_generated_class_of_its_own_does_not_exclude_a_record_that_the_sample_passes_over():
    page = results(*(result(title, f" css-{number}x7k{number}q") for number, title in enumerate(POTS)))
    wrapper = learned(example(page, *map(record, (POTS[0], POTS[1], POTS[3]))))
    assert extract(wrapper, page) == [*map(record, POTS)]


def right_records(site, labelled):
    first = site.page(0)
    wrapper = tw.learn([tw.Example(first.html, [first.records[n] for n in sorted(labelled)], url=first.url)])
    return {
        json.dumps(found)
        for page in map(site.page, range(3))
        for found in wrapper.extract(response(page.html, page.url))
        if found in page.records
    }


@settings(max_examples=15, phases=[Phase.generate])
@given(
    st.integers(0, 10_000),
    st.sampled_from(LIST_LAYOUTS),
    st.lists(st.integers(1, 9), min_size=2, max_size=4, unique=True),
)
def test_one_more_right_label_never_loses_a_right_record(seed, layout, numbers):
    site = Site(seed, layout)
    assert right_records(site, [0, *numbers[:-1]]) <= right_records(site, [0, *numbers])
