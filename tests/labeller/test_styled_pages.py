"""What sites do with CSS must not keep the user from what they see."""

import pytest
from selenium.webdriver import Keys

from tests.labeller.desk import TEAS, labels
from tests.support.browser import Tab
from tests.support.server import Reply

CARD = '<li class="card">{over}<h2>{tea}</h2><p class="price">was {n}0, now {n}5</p></li>'
BASE = ".card { position: relative; width: 400px; background: #fafafa }"
FULL = "position: fixed; inset: 0; z-index: 9;"
OVER_CARD = "position: absolute; inset: 0; z-index: 9;"


def page(css="", before="", over="", head=""):
    cards = "".join(CARD.format(tea=tea, n=n, over=over.format(tea=tea)) for n, tea in enumerate(TEAS, 1))
    return f"<head><style>{BASE} {css}</style>{head}</head><body>{before}<main><ul>{cards}</ul></main></body>"


def is_seen(tab, selector):
    script = (
        "return page.querySelector(arguments[0]).checkVisibility({opacityProperty: 1, visibilityProperty: 1})"
    )
    return tab.in_page(script, selector)


PAGES = {
    "closed pop-up": page(
        f".pop {{ {FULL} opacity: 0; pointer-events: none }}", '<div class="pop"><p>Join</p></div>'
    ),
    "closed menu": page(
        ".menu { position: absolute; top: 0; width: 500px; height: 300px; opacity: 0; z-index: 9 }",
        '<nav class="menu">' + "<p>Menu entry</p>" * 4 + "</nav>",
    ),
    "closed dialog": page(f"dialog {{ {FULL} width: 500px; height: 99vh }}", "<dialog>Join</dialog>"),
    "card-wide link": page(f".all {{ {OVER_CARD} }}", over='<a class="all" href="/{tea}"> </a>'),
    "card-wide link with unseen words": page(
        f".all {{ {OVER_CARD} color: transparent; font-size: 40px }}",
        over='<a class="all" href="/">Open this</a>',
    ),
    "stretched link": page(
        f'.go::after {{ content: ""; {OVER_CARD} }}', over='<a class="go" href="/">Go</a>'
    ),
    "cookie wall": page(
        f".wall {{ {FULL} background: #000a }} body {{ overflow: hidden }}",
        '<div class="wall"><p>We use cookies</p><button>Agree</button></div>',
    ),
    "menu of details": page(
        "details ul { position: absolute; z-index: 9; width: 500px; height: 400px; background: white }",
        "<details><summary>Sort</summary><ul><li>By name</li></ul></details>",
    ),
    "preloader": page(f"#wait {{ {FULL} background: white }}", '<div id="wait"><div></div></div>'),
    "fade-in by script": page(".card { opacity: 0; transform: translateX(-2000px) }"),
    "fade-in by animation": page(
        "main { opacity: 0; animation: in 9s 9s forwards } @keyframes in { to { opacity: 1 } }"
    ),
    "hidden until loaded": page("main { display: none }"),
    "hidden from browsers without scripts": page(
        head="<noscript><style>h2, p { display: none }</style></noscript>"
    ),
    "unclickable text": page("h2, p { pointer-events: none; user-select: none }"),
}


@pytest.mark.parametrize("technique", PAGES)
def test_what_is_seen_is_what_is_clicked(browser, serve, technique):
    tab = Tab(browser, serve(PAGES[technique]).url)
    assert is_seen(tab, "h2")
    tab.click("Assam")
    assert tab.offered() == "Assam"
    tab.type(Keys.ESCAPE)
    tab.select("now 15")
    assert tab.offered() == "now 15"


def test_a_link_over_the_card_can_still_be_taken(browser, serve):
    tab = Tab(browser, serve(PAGES["card-wide link"]).url)
    tab.click("Assam")
    tab.press_button("Look under it")
    assert tab.offered() == "http://shop.example/Assam"


def test_anything_can_be_hidden_and_shown_again(browser, serve):
    css = ".bar { position: fixed; top: 0; width: 450px; height: 200px; z-index: 9; background: #fff }"
    tab = Tab(browser, serve(page(css, '<div class="bar"><p><b>Subscribe</b></p></div>')).url)
    tab.click("Subscribe")
    tab.press_button("Hide it")
    tab.click("Assam")
    assert tab.offered() == "Assam"
    tab.type(Keys.ESCAPE)
    tab.press_button("Show 1 hidden thing")
    assert is_seen(tab, ".bar")


def test_what_is_not_in_the_way_is_left_alone(browser, serve):
    css = f"main {{ {FULL} overflow: auto }} .sky {{ position: fixed; inset: 0; z-index: -1; background: #eef }}"
    tab = Tab(
        browser,
        serve(page(css, '<div class="sky"></div><details><summary>A</summary><i>B</i></details>')).url,
    )
    assert all(is_seen(tab, selector) for selector in ("main", ".sky", "details i"))


def test_cards_that_are_forms_keep_their_shape(browser, serve):
    cards = "".join(f'<form class="card"><h2>{tea}</h2><button>Buy</button></form>' for tea in TEAS)
    tab = Tab(
        browser,
        serve(f"<style>main {{ display: flex }} form.card {{ width: 99px }}</style><main>{cards}").url,
    )
    assert tab.in_page("return [...page.querySelectorAll('.card')].map(card => card.offsetWidth)") == [99] * 4


def test_external_styles_are_offered_and_load_however_they_are_linked(browser, serve, site):
    rules = {
        "a": "h2 { color: rgb(1, 0, 0) }",
        "b": "p { color: rgb(2, 0, 0) } .card { opacity: 0 }",
        "c": "* { display: none }",
    }
    site.pages = {f"/{name}.css": Reply(rule, content_type="text/css") for name, rule in rules.items()}
    head = """<link rel="preload" as="style" href="/a.css" onload="this.rel='stylesheet'">
        <link rel="stylesheet" media="print" href="/b.css" onload="this.media='all'">
        <link rel="stylesheet" media="print" href="/c.css">"""
    tab = Tab(browser, serve(page(head=head), origin=site.url("")).url)
    assert site.requested == []
    tab.press_button("Load them from the site")
    colours = "return ['h2', 'p'].map(tag => getComputedStyle(page.querySelector(tag)).color)"
    assert tab.in_page(colours) == ["rgb(1, 0, 0)", "rgb(2, 0, 0)"]
    assert is_seen(tab, "h2")


@pytest.mark.parametrize("look", ["embedded", "plain"])
def test_elements_without_text_can_be_picked(browser, serve, tmp_path, look):
    html = """<h1>Assam</h1><p><i class="star on"></i><i class="star on"></i><i class="star"></i></p>
        <div class="photo" style="background-image: url(/assam.jpg)"></div>
        <p><a href="/search?page=2"><span class="arrow"></span></a></p>"""
    tab = Tab(browser, serve(html).url)
    tab.look(look)
    tab.label("css:i", "stars")
    tab.label("css:div[data-tw-empty]", "photo")
    tab.click("css:a span")
    tab.press_button("This leads to the next page")
    [entry] = labels(tmp_path)
    assert entry["records"] == [{"stars": 2, "photo": "http://shop.example/assam.jpg"}]
    assert entry["next_page"] == "http://shop.example/search?page=2"
