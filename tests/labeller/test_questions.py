"""The learner's questions are put as choices, and an answer is a label."""

import pytest
from selenium.webdriver import Keys

from tests.labeller.desk import ADVERT, TITLES, labels, shop
from tests.support.browser import Tab

PRICE = '<p><b>{}:</b> <span class="{}">{}</span></p>'


def page(**prices):
    cards = (
        f"<li><h2>{tea} tea</h2>{PRICE.format('Price', 'price', price)}</li>" for tea, price in prices.items()
    )
    return f"<ul>{''.join(cards)}</ul>"


USUAL = page(Assam="$1.50", Sencha="$5.50", Oolong="$6.50", Matcha="$7.50")
#: Here the class and the caption, which always went together, point at different prices.
SALE = page(Puer="$9.50", Chai="$2.50", Mate="$3.50").replace(
    PRICE.format("Price", "price", "$2.50"),
    PRICE.format("Was", "price", "$2.50") + PRICE.format("Price", "sale", "$1.95"),
)


def test_a_question_is_a_choice_between_highlighted_values(browser, serve, tmp_path):
    tab = Tab(browser, serve(USUAL, SALE).url)
    tab.label("Assam", "title")
    tab.label("Sencha")
    tab.label("$1.50", "price")
    tab.press_button("Save wrapper")
    assert tab.texts("#saved-title")[0].endswith("with 1 open doubt")
    assert "$1.95" in tab.texts("#open-doubts")[0]
    assert tab.find("#saved .good") == []
    tab.press_button("Page 2")
    assert tab.texts(".answer .clip") == ["Nothing", "$2.50", "$1.95"]
    rivals = "return [...page.querySelector('tw-overlay').shadowRoot.querySelectorAll('.rival')].map(e => e.textContent)"
    assert tab.in_page(rivals) == ["B", "C"]
    tab.type("q" + Keys.TAB + Keys.TAB + Keys.ENTER)
    assert labels(tmp_path)[1]["records"] == [{"title": "Chai tea", "price": "$1.95"}]
    assert tab.records()[1] == ["Chai tea", "$1.95"]
    assert tab.texts("#pages .doubt") == []
    tab.press_button("Save wrapper")
    assert len(tab.find("#saved .good")) == 2


@pytest.mark.parametrize(("choice", "price"), [(0, None), (1, "$2.50"), (2, "$1.95")])
def test_each_answer_ends_the_question(desk, tmp_path, choice, price):
    desk = desk(USUAL, SALE).with_titles().label("$1.50", "price").on(1)
    [question] = desk.found["questions"]
    desk.do("answer", key=question["key"], choice=choice)
    assert labels(tmp_path)[1]["records"] == [{"title": "Chai tea", "price": price}]
    assert (desk.column("price")[1], desk.found["questions"]) == (price, [])


@pytest.mark.parametrize(("choice", "more"), [(0, ["Buy tea"]), (1, [])])
def test_is_this_a_record(desk, choice, more):
    desk = desk(shop(more=ADVERT.format("Buy", "$9.50"))).with_titles()
    [question] = desk.found["questions"]
    assert (question["field"], desk.amber) == (None, [0])
    desk.do("answer", key=question["key"], choice=choice)
    assert (desk.column("title"), desk.amber) == (TITLES + more, [])
