"""A learned wrapper notices errors whose results look right, and names the field and the records."""

import pytest

from tests.support.learning import document, example, learned

TEAS = ["Assam Gold", "Sencha Fuji", "Thé à la menthe", "Oolong Jade", "Keemun Hao Ya", "Grüner Mate"]
OTHERS = ["Ceylon Uva", "Crème brûlée", "Nilgiri Frost", "Yunnan Red", "Darjeeling First"]


def item(title):
    return (
        f'<li class="tea"><h2><a href="/tea/{len(title)}">{title}</a></h2>'
        f'<span class="price">${len(title)}.50</span> <span class="postage">${len(title) % 4}.95</span></li>'
    )


def listing(items):
    return f'<h1>Teas</h1><ul class="teas">{"".join(items)}</ul>'


@pytest.fixture(scope="module")
def wrapper():
    return learned(
        example(listing(map(item, TEAS)), *({"title": t, "price": f"${len(t)}.50"} for t in TEAS[:3]))
    )


def problems(wrapper, changes):
    """On a page where each of the numbered items is changed."""
    items = [changes.get(number, str)(item(title)) for number, title in enumerate(OTHERS)]
    return [(p.kind, p.field, p.records) for p in wrapper.diagnose(document(listing(items)))]


def test_a_sound_page_has_no_problems(wrapper):
    assert problems(wrapper, {}) == []


def test_a_neighbours_value_of_the_right_shape():
    def table(*rows):
        headings = "<tr><th>Tea</th><th>Price</th><th>Postage</th></tr>"
        return f"<table>{headings}{''.join('<tr>' + ''.join(row) + '</tr>' for row in rows)}</table>"

    rows = [
        (f"<td>{title}</td>", f'<td class="price">${n}.50</td>', f"<td>${n}.95</td>")
        for n, title in enumerate(TEAS, 1)
    ]
    wrapper = learned(example(table(*rows), *({"title": TEAS[n], "price": f"${n + 1}.50"} for n in range(3))))
    title, price, postage = rows[4]
    (problem,) = wrapper.diagnose(document(table(rows[0], (title, postage, price), rows[3])))
    assert (problem.kind, problem.field, problem.records) == ("value_disputed", "price", (1,))
    assert "$5.95" in problem.message and "$5.50" in problem.message


def test_a_second_value_before_the_right_one(wrapper):
    def with_deposit(html):
        return html.replace("</h2>", '</h2><span class="price">$1.00</span> ')

    assert problems(wrapper, {3: with_deposit}) == [("value_disputed", "price", (3,))]


def test_a_value_that_the_rule_no_longer_finds(wrapper):
    assert problems(wrapper, {1: lambda html: html.replace("price", "sale")}) == [
        ("value_missed", "price", (1,))
    ]


def test_an_extra_row_that_the_site_marks(wrapper):
    extra = item("Cheap flights").replace('"tea"', '"tea sponsored"')
    assert problems(wrapper, {1: lambda html: html + extra}) == [("record_doubtful", None, (2,))]


def test_an_extra_row_that_lacks_most_of_what_records_have():
    records = [{"title": t, "link": f"/tea/{len(t)}", "price": f"${len(t)}.50"} for t in TEAS[:3]]
    wrapper = learned(example(listing(map(item, TEAS)), *records))
    extra = '<li class="tea"><h2>Sign up for our letter</h2><form><button>Send</button></form></li>'
    page = document(listing([item(OTHERS[0]), extra, *map(item, OTHERS[1:])]))
    assert [(p.kind, p.records) for p in wrapper.diagnose(page)] == [("record_doubtful", (1,))]


def test_the_loss_of_some_records_whose_class_changed(wrapper):
    def redesigned(html):
        return html.replace('"tea"', '"offer"')

    assert problems(wrapper, {0: redesigned, 3: redesigned}) == [("record_missed", None, ())]


def test_mojibake(wrapper):
    assert problems(wrapper, {1: lambda html: html.encode().decode("cp1252")}) == [
        ("garbled_text", "title", (1,))
    ]
