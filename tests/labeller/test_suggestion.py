"""The labeller opens on a suggested table."""

import pytest
from selenium.webdriver import Keys

import scrapy_treewrapper as tw
from scrapy_treewrapper.errors import LabelError
from tests.labeller.desk import TITLES, labels, shop
from tests.support.browser import Tab

PAGES = shop(), shop(["Puer", "Chai", "Mate"])


def column_with(desk, value):
    return next(
        one["column"] for one in desk.ask("learn")["suggestion"]["columns"] if value in one["samples"]
    )


def test_ticking_renaming_and_saving_is_enough(browser, serve, tmp_path):
    tab = Tab(browser, serve(*PAGES).url)
    assert [row[0] for row in tab.records("suggested")] == TITLES
    tab.press_button("Untick all")
    tab.press(tab.column("Assam tea").find_element("css selector", "[type=checkbox]"))
    tab.press(tab.column("/tea/assam").find_element("css selector", "span input"))
    tab.type("a", holding=Keys.CONTROL)
    tab.type("address")
    tab.type("s", holding=Keys.CONTROL)
    assert tab.texts("#open-doubts li") == []
    wrapper = tw.load(tmp_path / "wrapper.json")
    assert wrapper.fields[1:] == ("address",)
    assert list(wrapper.extract(PAGES[1])[2].values()) == ["Mate tea", "/tea/mate"]
    assert tw.learn(tw.read_labels(tmp_path / "labels.jsonl")).extract(PAGES[1]) == wrapper.extract(PAGES[1])


def test_a_click_adds_to_a_suggestion_that_was_worked_on(browser, serve):
    tab = Tab(browser, serve(*PAGES).url)
    tab.press_button("Untick all")
    tab.press(tab.column("Assam tea").find_element("css selector", "[type=checkbox]"))
    tab.label("44 votes", "votes")
    assert tab.records()[1] == ["Sencha tea", "22 votes so far"]


def test_a_click_replaces_an_untouched_suggestion_and_undo_brings_it_back(browser, serve):
    tab = Tab(browser, serve(*PAGES).url)
    tab.label("Assam", "tea")
    assert (tab.records("suggested"), tab.texts("#records th[scope]")) == ([], ["tea"])
    tab.press_button("Undo")
    assert len(tab.records("suggested")) == 4
    tab.press_button("Start empty")
    assert tab.records("suggested") == tab.records() == []


def test_the_table_that_is_used_is_the_one_that_was_shown(desk):
    def values(table):
        return [[(value["field"], value["value"]) for value in row["values"]] for row in table["rows"]]

    desk = desk(*PAGES).on(1)
    shown = values(desk.ask("learn")["suggestion"])
    assert values(desk.do("accept_suggestion").found) == shown


def test_another_table_is_offered_once_it_is_found(browser, serve):
    cards = (
        f'<article><h3><a href="/blog/{n}">How to brew, part {n}</a></h3><p>On water of {n}0 degrees.</p></article>'
        for n in range(5, 9)
    )
    tab = Tab(browser, serve(shop(more=f"<section>{''.join(cards)}</section>")).url)
    first = tab.records("suggested")
    tab.press_button("Another table (1 of 2)")
    assert {first[0][0], tab.records("suggested")[0][0]} == {TITLES[0], "How to brew, part 5"}


def test_pages_with_one_record_each_get_a_suggestion(desk, tmp_path):
    page = "<nav><a href='/'>Home</a></nav><main><h1>{}</h1><p class='origin'>{}</p></main>"
    desk = desk(
        *(page.format(*facts) for facts in (("Assam", "India"), ("Sencha", "Japan"), ("Puer", "China")))
    )
    desk.do("rename_column", column=column_with(desk, "Japan"), name="land").do("accept_suggestion")
    assert [entry["records"][0]["land"] for entry in labels(tmp_path)] == ["India", "Japan", "China"]
    assert desk.on(2).column("land") == ["China"]


def test_two_columns_cannot_be_used_under_one_name(desk):
    desk = desk(*PAGES)
    for value in ("Assam tea", "http://shop.example/tea/assam"):
        desk.do("rename_column", column=column_with(desk, value), name="tea")
    with pytest.raises(LabelError, match='Two columns are called "tea"'):
        desk.do("accept_suggestion")
