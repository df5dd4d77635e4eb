"""Rejections, corrections and doubts, with the real learner."""

import pytest

from scrapy_treewrapper.errors import LabelError
from tests.labeller.desk import ADVERT, TITLES, labels, shop


def test_a_rejected_advert_stays_away(desk):
    desk = desk(shop(more=ADVERT.format("Buy", "$9.50"))).with_titles().label("$1.50", "price")
    assert desk.do("reject_record", row=4).column("title") == TITLES
    assert desk.do("set_number", field="price", on=True).column("title") == TITLES
    assert desk.do("remove_field", field="title").label("$2.50", "price").column("price") == [
        1.5,
        2.5,
        3.5,
        4.5,
    ]


def test_a_heading_above_the_list_fills_every_record(desk):
    desk = desk(shop(), shop(["Puer", "Chai"]).replace("Shop", "Sale")).with_titles().label("Shop", "section")
    assert desk.column("section") == ["Shop"] * 4
    assert desk.label("Matcha", "title").label("$3.50", "price").column("section") == ["Shop"] * 4
    assert desk.on(1).column("section") == ["Sale"] * 2


def test_a_click_corrects_a_value_that_was_kept_from_the_table(desk, tmp_path):
    desk = desk(shop()).with_titles().label("$1.50", "price").do("accept_record", row=2)
    desk.label("33 votes", "price")
    assert labels(tmp_path)[0]["records"][2] == {"title": "Oolong tea", "price": "33 votes so far"}


@pytest.fixture
def priceless(desk):
    """The second page has no prices."""
    second = (
        shop(["Puer", "Chai", "Mate"]).replace('<span class="price">', "<!--").replace(".50</span>", "-->")
    )
    return desk(shop(), second).with_titles().label("$1.50", "price").on(1)


def test_amber_stays_while_a_field_is_empty_in_every_record(priceless):
    assert priceless.amber == [1]
    priceless.label("Puer", "title").do("accept_record", row=1)
    assert priceless.amber == [1]
    saved = priceless.save()
    assert [doubt["page"] for doubt in saved["doubts"]] == [1]
    assert '"price" is empty in all 3 records' in saved["doubts"][0]["message"]
    assert '"price" is empty in 3 of the 7 records.' in saved["gaps"]


@pytest.mark.parametrize("how", ["confirm", "set_optional", "accept_page"])
def test_amber_goes_when_the_user_confirms(priceless, how):
    [doubt] = priceless.found["doubts"]
    details = {"confirm": {"key": doubt["key"]}, "set_optional": {"field": "price", "on": True}}
    priceless.do(how, **details.get(how, {})).do("rename_field", field="price", name="cost")
    assert priceless.amber == priceless.save()["doubts"] == []


def test_confirming_a_page_never_drops_its_examples(desk, tmp_path):
    desk = desk(shop()).with_titles().do("pick", field="title", value="Rooibos", node=2)
    before = labels(tmp_path)
    with pytest.raises(LabelError, match="lacks some of your examples"):
        desk.do("accept_page")
    assert labels(tmp_path) == before


def test_a_new_field_is_not_yet_absent_from_a_confirmed_page(desk, tmp_path):
    desk = desk(shop(), shop(["Puer", "Chai"])).with_titles().on(1).do("accept_page")
    desk.on(0).label("$1.50", "price")
    assert not any(entry.get("complete") for entry in labels(tmp_path))


def test_rejecting_a_fields_only_value_keeps_the_field(desk):
    desk = desk(shop()).with_titles().label("$1.50", "price").do("reject_value", row=0, position=1)
    assert [(f["name"], f["has_examples"]) for f in desk.ask("state")["fields"]] == [
        ("title", True),
        ("price", False),
    ]
    assert desk.save()["notes"] == ['"price" has no example, so it is left out.']


@pytest.mark.parametrize("href", ["#", "#more", "javascript:next()", " JavaScript:void(0)", "/search?page=1"])
def test_a_next_link_that_leads_nowhere_is_refused(desk, href):
    desk = desk(shop().replace("/search?page=9", href))
    [link] = (choice["value"] for choice in desk.choices("Onward") if choice["kind"] == "link")
    with pytest.raises(LabelError, match="cannot follow this link"):
        desk.do("set_next_page", link=link)


def test_closing_a_page_can_be_undone_and_keeps_labels(desk):
    desk = desk(shop(), "<p>Try later</p>").with_titles()
    with pytest.raises(LabelError, match="has labels"):
        desk.do("close_page")
    assert (desk.on(1).do("close_page").amber, desk.ask("state")["page"]) == ([], 0)
    assert (desk.ask("undo")["page"], desk.amber) == (1, [1])


def test_a_notice_that_every_page_has_does_not_excuse_a_page_without_records(desk):
    notice = "<footer>No results? Ask us.</footer>"
    desk = desk(shop() + notice, shop([]) + notice, shop([], "<p>We found no products.</p>") + notice)
    assert desk.with_titles().amber == [1]
