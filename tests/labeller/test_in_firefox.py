"""The main path in Firefox, whose frames, selections and focus differ from Chromium's."""

from selenium.webdriver import Keys

import scrapy_treewrapper as tw
from tests.labeller.desk import ADVERT, TEAS, shop
from tests.support.browser import Tab, firefox

WALL = '<div style="position: fixed; inset: 0; background: #000a"><p>We use cookies</p></div>'


def test_the_main_path(serve, tmp_path):
    with firefox() as browser:
        tab = Tab(browser, serve(WALL + shop(more=ADVERT.format("Buy", "$9.50")), shop(["Puer", "Chai"])).url)
        tab.press_button("Untick all")
        tab.press(tab.column("Assam tea").find_element("css selector", "span input"))
        tab.type("a", holding=Keys.CONTROL)
        tab.type("name" + Keys.ENTER)
        tab.press_button("Use this column")
        tab.label("$1.50", "price")
        tab.select("11")
        tab.type("votes" + Keys.ENTER)
        tab.press_button("123", nth=1)
        tab.type(Keys.ESCAPE)
        tab.type("t" + Keys.END + Keys.DELETE)
        assert [row[0] for row in tab.records()] == [f"{tea} tea" for tea in TEAS]
        tab.click("Onward")
        tab.press_button("This leads to the next page")
        tab.type("]")
        assert tab.records() == [["Puer tea", "1.5", "11"], ["Chai tea", "2.5", "22"]]
        tab.find(".field input")[0].send_keys(Keys.END, "_en")
        tab.type("s", holding=Keys.CONTROL)
        assert tab.texts("#saved-title")[0].startswith("Saved")

    wrapper = tw.load(tmp_path / "wrapper.json")
    assert wrapper.extract(shop())[3] == {"name_en": "Matcha tea", "price": 4.5, "votes": "44"}
    assert wrapper.next_page(shop()) == "/search?page=9"
