"""Labels with the place where they were clicked, as the labeller writes them."""

import json

import pytest

import scrapy_treewrapper as tw
from scrapy_treewrapper.examples.places import Place
from tests.support.learning import TITLES, URL, cards, document, extract, learned, slot_values

pytestmark = pytest.mark.filterwarnings("error::UserWarning")


@pytest.fixture
def from_file(tmp_path):
    def learn(body, **entry):
        (tmp_path / "page.html").write_text(document(body), "utf-8")
        (tmp_path / "labels.jsonl").write_text(
            json.dumps({"page": "page.html", "url": URL, **entry}), "utf-8"
        )
        return learned(*tw.read_labels(tmp_path / "labels.jsonl"))

    return learn


@pytest.fixture
def clicked(from_file):
    def learn(parts, place, first, **second):
        """Two titles are labelled, and the first record's value is clicked."""
        records = [
            {"title": TITLES[0], "value": first},
            {"title": TITLES[1], **second},
        ]
        return from_file(
            cards(parts), records=records, places={"records": [{"value": f"/html/body/ul/li[1]/{place}"}, {}]}
        )

    return learn


def test_one_click_on_a_badge_means_that_it_is_there(clicked):
    badge = '<span class="badge">New</span>'
    assert slot_values(clicked([badge, "", badge, ""], "span", True), ["", badge, ""]) == [False, True, False]


def test_a_word_for_true_and_a_word_for_false(clicked):
    ready, gone = "<i>Ready</i>", "<i>Gone</i>"
    wrapper = clicked([ready, gone, gone, ready], "i", True, value=False)
    assert slot_values(wrapper, [gone, gone, ready]) == [False, False, True]


@pytest.mark.parametrize("place", ["img", "img/@data-src"])
def test_a_lazy_picture_among_eager_ones(clicked, place):
    lazy, eager = (
        '<img class="lazy" src="/blank.gif" data-src="/{}.jpg">'.format,
        '<img src="/{}.jpg">'.format,
    )
    wrapper = clicked([lazy(0), lazy(1), eager(2), eager(3)], place, "/0.jpg")
    assert slot_values(wrapper, [eager("a"), lazy("b")]) == [
        "https://shop.example/a.jpg",
        "https://shop.example/b.jpg",
    ]


def test_the_number_one_is_not_a_count_of_elements(clicked):
    price, was = '<p class="price">{}<span class="now">${}</span></p>'.format, '<span class="was">$9</span> '
    wrapper = clicked([price("", 1), price("", 2), price(was, 3)], "p/span", 1)
    assert slot_values(wrapper, [price(was, 7), price("", 5)]) == [7, 5]


@pytest.mark.parametrize(("place", "expected"), [("p #1", [6, 8]), ("p #2", [3, 12])])
def test_the_click_says_which_of_two_equal_numbers_is_meant(clicked, place, expected):
    line = "<p>{} colours, ships in {} days</p>".format
    wrapper = clicked([line(2, 2), line(3, 7), line(5, 1), line(4, 9)], place, 2)
    assert slot_values(wrapper, [line(6, 3), line(8, 12)]) == expected


@pytest.mark.parametrize("advert", ["Buy", "Assam"])
def test_a_rejected_last_item_is_not_swallowed_by_the_one_before(from_file, advert):
    def results(titles, advert):
        item = '<li class="result{0}"><h2><a href="/{1}">{1} <b>tea</b></a></h2></li>'.format
        return f"<h1>Shop</h1><ul>{''.join(item('', title) for title in titles)}{item(' paid', advert)}</ul>"

    wrapper = from_file(
        results(TITLES[:4], advert),
        records=[{"title": "Assam tea"}, {"title": "Sencha tea"}],
        rejected_records=[{"title": f"{advert} tea"}],
        places={"rejected_records": ["/html/body/ul/li[5]"]},
    )
    assert extract(wrapper, results(["Mate", "Chai"], "Cheap")) == [
        {"title": "Mate tea"},
        {"title": "Chai tea"},
    ]


def test_a_number_is_found_after_the_caption_that_was_pointed_at():
    page = "<h1>Brewing</h1><div><b>Episodes:</b> {} </div><div><b>Year:</b> 2019</div>".format
    example = tw.Example(page(26), [{"episodes": 26}])
    example.places.labels[0, "episodes"] = [Place(example.page.root.find(".//b"))]
    assert tw.learn([example]).extract(page(12)) == [{"episodes": 12}]


def test_an_address_is_found_in_a_text_that_leaves_out_its_scheme():
    page = '<h1>Tea</h1><meta property="og:image" content="//pictures.example/{}.jpg"><script>a = {{"b": "//pictures.example/large/{}.jpg"}}</script>'.format
    url = "https://shop.example/tea"
    wrapper = tw.learn([tw.Example(page(1, 1), [{"image": "https://pictures.example/large/1.jpg"}], url=url)])
    assert wrapper.extract(page(2, 2), url) == [{"image": "https://pictures.example/large/2.jpg"}]
