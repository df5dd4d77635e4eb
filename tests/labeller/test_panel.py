"""The panel does what was asked and no more, at any speed, and can be read."""

import pytest
from selenium.webdriver import ActionChains, Keys

import scrapy_treewrapper as tw
from tests.labeller.desk import ADVERT, TEAS, Desk, labels, shop
from tests.support.browser import Tab

ADVERTS = "".join(ADVERT.replace("paid", kind).format(kind, "$9.50") for kind in ("paid", "more"))


@pytest.fixture
def opened(browser, serve):
    def tab(*pages, fields=(("$1.50", "price"), ("11 votes", "votes"))):
        server = serve(*pages)
        labelling = Desk(server.api._workspace).with_titles()
        for target, name in fields:
            labelling.label(target, name)
        return Tab(browser, server.url)

    return tab


def names(tab):
    return [field.get_property("value") for field in tab.find(".field input")]


def test_a_double_click_removes_one_thing(opened, tmp_path):
    tab = opened(shop(more=ADVERTS), fields=(("$1.50", "aaaaa"), ("11 votes", "bbbbb")))
    tab.press(tab.button("Remove the field aaaaa"), times=2)
    assert names(tab) == ["title", "bbbbb"]
    tab.press(tab.button("Reject record 5"), times=2)
    assert labels(tmp_path)[0]["rejected_records"] == [{"title": "paid tea"}]


@pytest.mark.parametrize("button", ["Remove the field price", "Remove this price", "Reject record 4"])
def test_enter_after_a_removal_removes_nothing(opened, tmp_path, button):
    tab = opened(shop(more=ADVERTS))
    tab.press_button(button)
    before = labels(tmp_path)
    tab.type(Keys.ENTER + Keys.SPACE)
    assert labels(tmp_path) == before


def test_a_name_being_typed_is_saved(opened, tmp_path):
    tab = opened(shop())
    tab.find(".field input")[1].send_keys(Keys.END, "_usd")
    tab.type("s", holding=Keys.CONTROL)
    assert tw.load(tmp_path / "wrapper.json").fields == ("title", "price_usd", "votes")
    tab.type(Keys.ESCAPE)
    tab.click("As-leaf")
    tab.type("tag")
    tab.type("s", holding=Keys.CONTROL)
    assert tw.load(tmp_path / "wrapper.json").fields[-1] == "tag"


@pytest.mark.parametrize("button", ["123", "Keep record 3 as an example"])
def test_the_click_that_ends_a_renaming_counts(opened, tmp_path, button):
    tab = opened(shop())
    tab.find(".field input")[1].send_keys(Keys.END, Keys.BACKSPACE, "y")
    slowly = ActionChains(tab.browser, duration=0).click_and_hold(tab.button(button, nth=button == "123"))
    slowly.pause(0.5).release().perform()
    tab.wait()
    prices = [record.get("pricy") for record in labels(tmp_path)[0]["records"]]
    assert prices == ([1.5, None] if button == "123" else ["$1.50", None, "$3.50"])


def test_escape_cancels_a_renaming(opened):
    tab = opened(shop())
    tab.find(".field input")[0].send_keys("x", Keys.ESCAPE, Keys.TAB)
    tab.wait()
    assert names(tab) == tab.texts("#records th[scope]") == ["title", "price", "votes"]


def test_a_name_typed_before_the_server_answers_is_kept(opened, tmp_path):
    tab = opened(shop(), shop(["Puer"]))
    tab.run("""const send = fetch, late = new Promise(go => addEventListener('submit', go, true));
        window.fetch = (route, options) => (route === 'choices' ? late : Promise.resolve()).then(() => send(route, options))""")
    tab.wait = lambda: None
    tab.label("As-leaf", "d]")
    Tab.wait(tab)
    assert labels(tmp_path)[0]["records"][0]["d]"] == "As-leaf"


def test_the_table_is_worked_with_a_few_keys(opened, tmp_path):
    tab = opened(shop(more=ADVERTS))
    tab.type("t" + Keys.DOWN * 2 + "k")
    tab.type(Keys.DOWN * 2 + Keys.DELETE)
    tab.type(Keys.HOME + Keys.RIGHT * 3 + Keys.DELETE)
    [entry] = labels(tmp_path)
    assert entry["records"][2]["title"] == "Oolong tea"
    assert entry["rejected_records"] == [{"title": "paid tea"}]
    assert entry["rejected_values"] == {"votes": ["11 votes so far"]}


def test_values_can_be_read_in_a_small_window_and_the_panel_resized(opened, browser):
    long = (
        shop().replace("<b>tea</b>", "<b>tea</b> from the high gardens, in a tin").replace(".50", "15,000.50")
    )
    browser.set_window_size(1280, 800)
    try:
        tab = opened(
            long, fields=(("$115", "price"), ("11 votes", "votes"), ("As-leaf", "kind"), ("As-tin", "pack"))
        )
        cut = """return [...document.querySelectorAll('#records .clip')]
            .filter(e => e.scrollWidth > e.clientWidth || e.scrollHeight > e.clientHeight).map(e => e.textContent)"""
        assert (len(tab.records()), tab.run(cut)) == (len(TEAS), [])
        [panel], [bar] = tab.find("#panel"), tab.find("#splitter")
        width = panel.rect["width"]
        ActionChains(browser, duration=0).drag_and_drop_by_offset(bar, -200, 0).perform()
        bar.send_keys(Keys.RIGHT)
        assert panel.rect["width"] == pytest.approx(width + 160, abs=8)
    finally:
        browser.set_window_size(1400, 950)


@pytest.mark.parametrize(("ending", "shown"), [("#9", "2"), ("#0", "1"), ("#-3", "1"), ("#x", "1")])
def test_any_page_number_in_the_address_opens_a_page(browser, serve, ending, shown):
    tab = Tab(browser, serve("<p>One</p>", "<p>Two</p>").url + ending)
    assert tab.texts("#pages [aria-current]") == [shown]
