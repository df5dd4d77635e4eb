"""Inner records, dates, yes and no, counts, pictures and JSON, from the click to the wrapper."""

import json

import pytest
from selenium.webdriver import Keys

import scrapy_treewrapper as tw
from scrapy_treewrapper.errors import LabelError
from tests.labeller.desk import TEAS, labels
from tests.support.browser import Tab


def cards(*parts):
    items = "".join(f"<li><h2>{tea}</h2>{part}</li>" for tea, part in zip(TEAS, parts, strict=True))
    return f"<ul>{items}</ul>"


def reviews(*authors):
    boxes = (
        f'<div class="review {"paid" * (a == "Shop")}"><b>{a}</b><p>{a} likes it</p></div>' for a in authors
    )
    return f"<section>{''.join(boxes)}</section>"


REVIEWED = cards(reviews("Ann", "Bo"), reviews("Cy"), reviews(), reviews("Di", "Shop", "Ed"))


def test_inner_records_are_labelled_shown_and_rejected(browser, serve, tmp_path):
    tab = Tab(browser, serve(REVIEWED).url)
    tab.label("Assam", "title")
    tab.label("Sencha")
    for target, name in (("Ann", "author"), ("Ann likes it", "text")):
        tab.click(target)
        tab.type(name)
        tab.press_button("In an inner list…")
        tab.type("reviews" + Keys.ENTER)
    tab.label("Bo")
    assert tab.records()[1:3] == [["Sencha", "Cy|Cy likes it"], ["Oolong", ""]]
    tab.press_button("Reject this record of reviews", nth=4)
    tab.find(".field input")[1].send_keys(Keys.HOME, "all_")
    tab.type("s", holding=Keys.CONTROL)
    assert tw.load(tmp_path / "wrapper.json").extract(REVIEWED)[3] == {
        "title": "Matcha",
        "all_reviews": [{"author": name, "text": f"{name} likes it"} for name in ("Di", "Ed")],
    }


def test_a_badge_is_yes_or_no_and_the_table_switches_it(browser, serve, tmp_path):
    badge = '<span class="badge">{}</span>'
    tab = Tab(browser, serve(cards(badge.format("New"), "", badge.format("New"), badge.format("Sale"))).url)
    tab.label("Assam", "title")
    tab.label("Sencha")
    tab.label("New", "is_new", take="Yes")
    before = [row[1] for row in tab.records()]
    assert before[:3] == ["yes", "no", "yes"]
    tab.press(tab.find(".flip")[3])
    assert labels(tmp_path)[0]["records"][-1] == {"title": "Matcha", "is_new": before[3] == "no"}
    assert tab.records()[3][1] != before[3]


def test_another_word_in_the_same_place_is_offered_as_no(desk):
    desk = desk(cards(*(f"<i>{word}</i>" for word in ("Ready", "Gone", "Gone", "Ready")))).with_titles()
    desk.label("Ready", "ready", take="Yes")
    assert [choice["title"] for choice in desk.choices("Gone") if choice["field"]] == ["No"]
    assert desk.label("Gone", "ready", take="No").column("ready") == [True, False, False, True]
    with pytest.raises(LabelError, match="Choose Yes or No"):
        desk.label("Gone", "ready", nth=1)


def test_yes_on_a_badge_is_no_for_the_other_badges(desk):
    badges = (f'<span class="badge">{word}</span>' for word in ("Remote", "New", "Remote", "Urgent"))
    desk = desk(cards(*badges)).with_titles().label("Remote", "home", take="Yes")
    assert desk.column("home") == [True, False, True, False]


def dated(desk, *dates):
    desk = desk(cards(*(f"<p>Picked {date}</p>" for date in dates))).with_titles()
    return desk.label("Picked", "picked").do("set_date", field="picked", on=True)


def test_a_date_comes_out_in_iso_form_and_goes_back(desk):
    desk = dated(desk, "4 March 2024", "5 May 2024", "1 June 2023", "30 July 2022")
    assert desk.column("picked") == ["2024-03-04", "2024-05-05", "2023-06-01", "2022-07-30"]
    desk.do("accept_record", row=2).do("set_date", field="picked", on=False)
    assert desk.column("picked")[2:] == ["Picked 1 June 2023", "Picked 30 July 2022"]


def test_the_other_dates_show_whether_the_day_is_first(desk):
    desk = dated(desk, "04/03/2024", "05/06/2024", "25/12/2023", "01/02/2022")
    assert (desk.column("picked")[0], desk.amber) == ("2024-03-04", [])


def test_a_guessed_order_of_day_and_month_is_a_doubt(desk):
    desk = dated(desk, "04/03/2024", "05/06/2024", "02/12/2023", "01/02/2022")
    assert (desk.column("picked")[0], desk.amber) == ("2024-04-03", [0])
    desk.do("set_day_first", field="picked", on=True)
    assert (desk.column("picked")[:2], desk.amber) == (["2024-03-04", "2024-06-05"], [])


def test_a_guessed_order_gives_way_to_a_page_that_is_added(desk):
    def picked(*dates):
        return cards(*(f"<p>Picked {date}</p>" for date in dates))

    desk = desk(picked("04/03/2024", "05/06/2024", "02/12/2023", "01/02/2022"), picked(*["25/12/2023"] * 4))
    desk.with_titles().on(1).do("close_page").on(0)
    desk.label("Picked", "picked").do("set_date", field="picked", on=True)
    assert desk.column("picked")[0] == "2024-04-03"
    desk.api.add_page("2.html")
    assert (desk.column("picked")[0], desk.on(1).column("picked")[0]) == ("2024-03-04", "2023-12-25")


def test_stars_are_counted(desk):
    rows = (
        "<p>" + '<i class="star on"></i>' * n + '<i class="star"></i>' * (5 - n) + "</p>"
        for n in (3, 5, 1, 4)
    )
    assert desk(cards(*rows)).with_titles().label("//i", "stars").column("stars") == [3, 5, 1, 4]


@pytest.mark.parametrize("is_lazy_first", [False, True])
def test_pictures_are_read_whether_they_are_lazy_or_not(desk, is_lazy_first):
    eager, lazy = '<img src="/{}.jpg">', '<img class="lazy" src="/blank.gif" data-src="/{}.jpg">'
    forms = (lazy, lazy, eager, eager) if is_lazy_first else (eager, eager, lazy, lazy)
    desk = desk(cards(*(form.format(n) for n, form in enumerate(forms)))).with_titles()
    assert desk.label("//img", "picture").column("picture") == [
        f"http://shop.example/{n}.jpg" for n in range(4)
    ]


def product(name, sku):
    data = json.dumps({"@type": "Product", "name": name, "sku": sku, "offers": {"inStock": name == "Assam"}})
    head = (
        f'<meta property="og:image" content="/{sku}.jpg"><script type="application/ld+json">{data}</script>'
    )
    return f"{head}<script>broken({{</script><h1>{name}</h1>"


def test_a_relative_picture_in_the_head_comes_out_absolute(desk):
    desk = desk(product("Assam", "A-1"), product("Puer", "P-7")).label("//meta", "picture")
    assert desk.on(1).records == [{"picture": "http://shop.example/P-7.jpg"}]


def test_values_in_embedded_json_are_clicked_in_their_own_view(browser, serve):
    tab = Tab(browser, serve(product("Assam", "A-1"), product("Puer", "P-7")).url)
    tab.label("Assam", "name")
    tab.look("data")
    tab.label("A-1", "sku")
    tab.label("true", "in_stock")
    tab.type("]")
    assert tab.records() == [["Puer", "P-7", "no"]]


def test_a_page_that_is_json_is_labelled_like_any_other(browser, serve):
    tab = Tab(
        browser,
        serve(json.dumps({"items": [{"name": tea, "cost": n + 0.5} for n, tea in enumerate(TEAS)]})).url,
    )
    tab.label("Assam", "name")
    tab.label("0.5", "cost")
    tab.label("Sencha")
    assert tab.records() == [[tea, f"{n}.5"] for n, tea in enumerate(TEAS)]
