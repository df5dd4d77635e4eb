"""The labeller in real Chromium, worked with the pointer and the keys."""

from selenium.webdriver import Keys
from selenium.webdriver.support.select import Select

import scrapy_treewrapper as tw
from tests.labeller.desk import ADVERT, TEAS, labels, shop
from tests.support.browser import Tab


def highlights(tab, selector=".value"):
    script = "return [...page.querySelector('tw-overlay').shadowRoot.querySelectorAll(arguments[0])]"
    return tab.in_page(script + ".map(box => box.style.getPropertyValue('--colour'))", selector)


def with_two_titles(browser, server):
    tab = Tab(browser, server.url)
    tab.label("Assam", "title")
    tab.label("Sencha")
    return tab


def test_every_kind_of_value_can_be_clicked(browser, serve, tmp_path):
    tab = Tab(browser, serve(shop()).url)
    tab.label("tea", "title")  # The emphasised word stands for its title.
    tab.label("Assam", "link")  # With the text taken, the link is proposed.
    tab.label("$1.50", "price")
    tab.select("11")
    tab.type("votes" + Keys.ENTER)
    tab.label("As-leaf", "tags")
    tab.label("As-loose")
    tab.label("Sencha")
    tab.press_button("123", nth=2)
    tab.click("Onward")
    tab.press_button("This leads to the next page")

    first = {"title": "Assam tea", "link": "http://shop.example/tea/assam", "price": 1.5, "votes": "11"}
    [entry] = labels(tmp_path)
    assert entry["records"] == [{**first, "tags": ["As-leaf", "As-loose"]}, {"title": "Sencha tea"}]
    assert entry["next_page"] == "http://shop.example/search?page=9"
    last = ["Matcha tea", "…/tea/matcha", "4.5", "44", "Ma-leaf|Ma-loose|Ma-tin"]
    assert tab.records()[3] == last
    assert len(highlights(tab, ".record")) == 4
    assert len(set(highlights(tab))) == 6  # A colour for each field, and one for the next link.


def test_an_attribute_can_be_taken(browser, serve):
    tab = Tab(browser, serve("".join(f'<p data-sku="sku-{tea[:3]}">{tea}</p>' for tea in TEAS)).url)
    tab.label("Assam", "sku", take="@data-sku")
    tab.label("Sencha", take="@data-sku")
    assert tab.records() == [["sku-Ass"], ["sku-Sen"], ["sku-Ool"], ["sku-Mat"]]


def test_a_rejected_record_is_a_counter_example(browser, serve, tmp_path):
    advert = ADVERT.format("Buy", "$9.50")
    tab = with_two_titles(browser, serve(shop(more=advert)))
    assert tab.records()[-1] == ["Buy tea"]
    tab.press_button("Reject record 5")
    assert tab.records() == [[f"{tea} tea"] for tea in TEAS]
    assert labels(tmp_path)[0]["rejected_records"] == [{"title": "Buy tea"}]
    tab.press_button("Take back this rejection")
    assert len(tab.records()) == 5


def test_a_rejected_value_is_a_counter_example(browser, serve, tmp_path):
    sold = '<li class="result"><h2><a href="/p">Puer</a></h2><span class="price gone">$0.00</span></li>'
    tab = with_two_titles(browser, serve(shop(more=sold)))
    tab.label("$1.50", "price")
    assert tab.records()[-1] == ["Puer", "$0.00"]
    tab.press_button("Reject this price", nth=4)
    assert tab.records()[-2:] == [["Matcha tea", "$4.50"], ["Puer", ""]]
    assert labels(tmp_path)[0]["rejected_values"] == {"price": ["$0.00"]}


def test_the_keyboard_alone_labels_undoes_and_saves(browser, serve, tmp_path):
    tab = Tab(browser, serve("<ul>" + "".join(f"<li>{tea}</li>" for tea in TEAS)).url)
    for name in ("title", ""):
        tab.type(Keys.DOWN + Keys.ENTER)
        tab.type(name + Keys.ENTER)
    assert tab.examples() == [["Assam"], ["Sencha"]]
    tab.type("z", holding=Keys.CONTROL)
    assert labels(tmp_path)[0]["records"] == [{"title": "Assam"}]
    tab.type("y", holding=Keys.CONTROL)
    tab.type("s", holding=Keys.CONTROL)
    assert "It reproduces 2 of the 2 values" in tab.texts("#saved-body")[0]
    assert len(tw.load(tmp_path / "wrapper.json").extract((tmp_path / "1.html").read_text())) == 4


def test_the_keyboard_selects_a_part_and_cannot_change_the_value(browser, serve):
    tab = Tab(browser, serve("<p>93 points</p>").url)
    tab.type(Keys.DOWN + Keys.ENTER)
    tab.type("points")
    tab.type(Keys.TAB, holding=Keys.SHIFT)
    tab.type("x")
    tab.type(Keys.RIGHT * 2, holding=Keys.SHIFT)
    tab.type(Keys.ENTER)
    assert tab.records() == [["93"]]


def test_the_grouping_and_the_fields_can_be_corrected(browser, serve, tmp_path):
    tab = with_two_titles(browser, serve(shop()))
    tab.label("$2.50", "price")
    menu = tab.find(".mover")[2]
    menu.click()
    Select(menu).select_by_visible_text("Move to a new example")
    tab.wait()
    assert tab.examples() == [["Assam tea"], ["Sencha tea"], ["$2.50"]]
    tab.press_button("Join with the example above", nth=1)
    tab.find(".field input")[0].send_keys(Keys.END, "_en", Keys.ENTER)
    tab.wait()
    assert labels(tmp_path)[0]["records"] == [
        {"title_en": "Assam tea"},
        {"title_en": "Sencha tea", "price": "$2.50"},
    ]
    tab.press_button("Remove the field price")
    assert tab.texts("th[scope]") == ["title_en"]


def test_other_pages_are_shown_and_doubtful_ones_marked(browser, serve, tmp_path):
    tab = with_two_titles(browser, serve(shop(), shop(["Puer", "Rooibos"]), "<p>Try again later</p>"))
    assert tab.texts("#pages .doubt") == ["3"]
    tab.type("]")
    assert tab.records() == [["Puer tea"], ["Rooibos tea"]]
    tab.press_button("All correct")
    assert [entry.get("complete") for entry in labels(tmp_path)] == [None, True]
    tab.press_button("1 doubtful page")
    assert tab.records() == []
    assert tab.texts(".problem")
    tab.press_button("Rightly empty")
    assert tab.texts("#pages .doubt") == tab.texts(".problem.error") == []
    tab.press_button("Undo")
    tab.press_button("Undo")  # It returns to the page of the change.
    assert tab.texts("#pages [aria-current]") == ["2"]
    assert len(labels(tmp_path)) == 1


def test_closing_the_tab_loses_nothing(browser, serve):
    server = serve(shop())
    with_two_titles(browser, server)
    tab = Tab(browser, server.url)
    assert len(tab.records()) == 4
    tab.press_button("Undo")
    assert tab.examples() == [["Assam tea"]]


def test_clicks_reach_scrapys_tree_where_a_browser_would_build_another(browser, serve):
    rows = "".join(
        f"<tr><td><b>{tea}<p>from {tea[:2]}</b> estate</td><div class=stray>{n} kg</div></tr>"
        for n, tea in enumerate(TEAS, 1)
    )
    server = serve(f"<table><form>{rows}</form></table></html><p>After the end</p>")
    tab = Tab(browser, server.url)
    assert tab.in_page("return page.querySelectorAll('tbody').length") == 0
    tab.label("Assam", "name")
    tab.label("1 kg", "weight")
    tab.label("Sencha")
    assert tab.records() == [[tea, f"{n} kg"] for n, tea in enumerate(TEAS, 1)]
    tab.click("After the end")
    assert tab.offered() == "After the end"


def test_nothing_in_the_page_runs_or_loads(browser, serve, site):
    run, url = "top.document.title = 'ran'", site.url
    html = f"""<head><base href="{url()}"><meta http-equiv="refresh" content="0; url={url("/moved")}">
        <link rel="stylesheet" href="/a.css"><link rel="prefetch" href="/b"><script src="/c.js"></script>
        <style>@import "{url("/d.css")}"; body {{ background: url({url("/e.png")}) }}
        @font-face {{ font-family: f; src: url({url("/f.woff")}) }} p {{ font-family: f }}</style></head>
        <body onload="{run}"><script>{run}</script><img src="/g.png" name="body" onerror="{run}">
        <iframe src="/h"></iframe><object data="/i"></object><video poster="/j.png"></video>
        <svg onload="{run}"><image href="/k.png"/></svg>
        <p onclick="{run}" style="background: url({url("/l.png")})">Handler</p>
        <a href="javascript:{run}">Script link</a> <a href="/m" ping="/n" target="_top">Plain link</a>
        <form action="/o"><input name="parentNode"><button>Send</button></form>
        <h3>&lt;img src=/p onerror="{run}"&gt;</h3>"""
    server = serve(html)
    tab = Tab(browser, server.url)
    for text in ("Handler", "Script link", "Plain link", "Send"):
        tab.click(text)
        assert tab.offered() == text
        tab.type(Keys.ESCAPE)
    tab.label("<img", "<b>name</b>")
    assert tab.records() == [[f'<img src=/p onerror="{run}">']]
    assert tab.texts("th[scope]") == ["<b>name</b>"]
    assert browser.title == "Tree-Wrapper labeller"
    assert tab.in_page("return page.URL") == server.url + "frame.html"
    assert site.requested == []


def test_the_plain_look_shows_what_is_hidden(browser, serve):
    head = '<meta name="author" content="Kew Gardens"><style>.secret { display: none }</style>'
    tab = Tab(browser, serve(f'{head}<h1>Assam</h1><p class="secret">SKU-1</p>').url)
    tab.look("plain")
    tab.label("SKU-1", "sku")
    tab.label("css:[data-tw-name=author]", "author")
    assert tab.records() == [["SKU-1", "Kew Gardens"]]


def test_a_page_as_deep_as_the_parser_allows(browser, serve):
    tab = Tab(browser, serve("<div>" * 2000 + "<h1>Assam</h1>").url)
    tab.label("Assam", "title")
    assert tab.records() == [["Assam"]]
