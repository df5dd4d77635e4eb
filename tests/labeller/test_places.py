"""A click is a place, and not only a value."""

import pytest

import scrapy_treewrapper as tw
from scrapy_treewrapper.examples.scoring import score
from tests.labeller.desk import ADVERT, TEAS, TITLES, shop


def checked(folder):
    return score(tw.load(folder / "wrapper.json"), tw.read_labels(folder / "labels.jsonl")).misses


def test_a_sponsored_copy_is_rejected_and_the_product_stays(desk, tmp_path):
    desk = desk(shop(more=ADVERT.format("Oolong", "$3.50"))).with_titles().label("$1.50", "price")
    assert desk.do("reject_record", row=4).column("title") == TITLES
    assert desk.save()["notes"] == checked(tmp_path) == []


def test_the_clicked_element_is_learned_and_not_its_parent(desk):
    def card(name, old, now):
        return f'<li><h2>{name}</h2><p class="price">{old}<span class="now">${now}</span></p></li>'

    html = card("Assam", "", 7) + card("Sencha", "", 2) + card("Puer", '<span class="was">$9</span> ', 3)
    desk = (
        desk(f"<ul>{html}</ul>").with_titles().label("$7", "price").do("set_number", field="price", on=True)
    )
    assert desk.column("price") == [7, 2, 3]


@pytest.mark.parametrize("is_number", [False, True])
def test_the_occurrence_that_was_dragged_over_is_learned(desk, tmp_path, is_number):
    facts = zip(TEAS, (2, 3, 5, 4), (2, 7, 1, 9), strict=True)
    html = "".join(f"<li><h2>{tea}</h2><p>{a} colours, ships in {b} days</p></li>" for tea, a, b in facts)
    desk = desk(f"<ul>{html}</ul>").with_titles().label("2 colours", "days", selected="2", start=16)
    desk.do("set_number", field="days", on=is_number)
    assert list(map(int, desk.column("days"))) == [2, 7, 1, 9]
    relearned = tw.learn(tw.read_labels(tmp_path / "labels.jsonl"))
    assert relearned.extract(f"<ul>{html}</ul>") == desk.records
