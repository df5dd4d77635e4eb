import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import scrapy_treewrapper as tw
from scrapy_treewrapper.documents.inputs import as_page
from scrapy_treewrapper.examples.places import Place
from scrapy_treewrapper.examples.scoring import score
from scrapy_treewrapper.examples.stored_places import place_from_json, place_to_json
from scrapy_treewrapper.labels.entry import LabelEntry, with_records
from scrapy_treewrapper.labels.files import read_entries, write_entries


def card(name, price, kind="tea"):
    return f'<li class="{kind}"><a href="/{name}">{name}</a><b>{price}</b><p>{name} is good</p></li>'


CARDS = [card("Sencha", "$4"), card("Assam", "$3"), card("Sencha", "$4"), card("Oolong", "$5")]
PAGE = f"<ul>{''.join(CARDS)}</ul>"
LI = "/html/body/ul/li"


def read(folder, *entries, page=PAGE):
    (folder / "1.html").write_text(page)
    lines = (json.dumps({"page": "1.html", "url": "https://shop.example/", **entry}) for entry in entries)
    (folder / "labels.jsonl").write_text("\n".join(lines))
    (example,) = tw.read_labels(folder / "labels.jsonl")
    return example


def test_every_element_has_a_path_that_leads_back_to_it():
    page = as_page('<p>a<!-- b --><fb:like x:y="1"></fb:like><i.j></i.j></p><p></p></html><p>after</p>')
    for element in (element for root in page.roots() for element in root.iter("*")):
        for place in (Place(element), *(Place(element, name, 1) for name in element.attrib)):
            assert place_from_json(place_to_json(place, page), page) == place
    assert place_to_json(Place(as_page("<p>").root), page) is None


@settings(derandomize=True, max_examples=100, deadline=None)
@given(st.text("/[]@#12 mlbodyu") | st.integers() | st.lists(st.none()))
def test_what_is_no_path_is_no_place(content):
    assert place_from_json(content, as_page("<p>")) is None


def test_places_are_read_and_written(tmp_path):
    entry = {
        "records": [{"name": "Assam"}, {"link": "https://shop.example/Sencha", "notes": [{"word": "good"}]}],
        "rejected_records": [{"name": "Other"}, {"name": "Sencha"}],
        "rejected_values": {"price": ["$5"]},
        "places": {
            "records": [{}, {"link": f"{LI}[3]/a/@href", "notes": [{"word": f"{LI}[3]/p #2"}]}],
            "rejected_records": [None, LI],
            "rejected_values": {"price": [f"{LI}[4]/b"]},
        },
    }
    example = read(tmp_path, entry)
    cards = example.page.root.findall(".//li")
    assert example.places.labels == {
        (1, "link"): [Place(cards[2][0], "href")],
        (1, "notes", 0, "word"): [Place(cards[2][2], "", 1)],
    }
    assert example.places.rejected_records == {1: cards[0]}
    assert example.places.rejected_values == {("price", 0): cards[3][1]}
    write_entries(tmp_path / "again.jsonl", [LabelEntry.of_example(example, "1.html")])
    assert read_entries(tmp_path / "again.jsonl")[0].places == entry["places"]
    assert set(with_records(example, {1: example.records[1]}).places.labels) == {
        (0, "link"),
        (0, "notes", 0, "word"),
    }


@pytest.mark.parametrize("path", [f"{LI}[4]/a", f"{LI}[9]", f"{LI}[2]/a/@title", "//li[evil()]", 7, [[]], {}])
def test_a_hint_that_does_not_fit_is_ignored(tmp_path, path):
    places = {"records": [{"name": path, "gone": LI}], "rejected_records": [path], "rejected_values": path}
    entry = {"records": [{"name": "Assam"}], "rejected_records": [{"name": "Sencha"}], "places": places}
    found = read(tmp_path, entry).places
    assert (found.labels, found.rejected_records) == ({}, {})


def test_an_answer_in_a_later_line_joins_its_record(tmp_path):
    first = {"records": [{"name": "Assam"}, {"name": "Oolong"}], "rejected_records": [{"name": "Other"}]}
    answer = {
        "records": [{"name": "Oolong", "was": None}],
        "rejected_records": [{"name": "Sencha"}],
        "places": {"records": [{"name": f"{LI}[4]/a"}], "rejected_records": [LI]},
    }
    example = read(tmp_path, first, answer)
    assert example.records == [{"name": "Assam"}, {"name": "Oolong", "was": None}]
    assert (list(example.places.labels), list(example.places.rejected_records)) == ([(1, "name")], [1])


def test_a_rejection_with_a_place_hits_only_its_own_record(tmp_path):
    teas = [{"name": "Assam", "price": "$3"}, {"name": "Oolong", "price": "$5"}]
    with_adverts = card("Sencha", "$4", "advert") + "".join(CARDS[1:])
    page = f"<ul>{with_adverts}</ul>"
    everything = tw.learn([tw.Example(page, [{"name": "Sencha", "price": "$4"}] * 2 + teas, complete=True)])
    only_teas = tw.learn(
        [tw.Example(page.replace("Sencha", "Ad", 3), teas, rejected_records=[{"name": "Ad"}])]
    )
    assert (len(everything.extract(page)), len(only_teas.extract(page))) == (4, 3)
    for labelled in (teas, [*teas, {"name": "Sencha"}]):
        entry = {"records": labelled, "rejected_records": [{"name": "Sencha", "price": 4.5}]}
        example = read(tmp_path, entry | {"places": {"rejected_records": [LI]}}, page=page)
        assert score(only_teas, [example]).misses == []
        assert score(everything, [example]).records.wrong == 1
    entry = {"records": teas, "rejected_values": {"price": ["$4"]}}
    example = read(tmp_path, entry | {"places": {"rejected_values": {"price": [f"{LI}/b"]}}}, page=page)
    assert (score(only_teas, [example]).values.wrong, score(everything, [example]).values.wrong) == (0, 1)


def test_a_path_goes_on_into_json_and_comments():
    source = """<p data-x='{"a": [1, {"b": "deep"}]}'><!-- <b>x</b><b>hidden</b> --></p>"""
    page, again = as_page(source), as_page(source)
    host = page.root.find(".//p")
    for root, text in ((page.json_in(host, "data-x"), "deep"), (page.markup_in(host), "hidden")):
        (element,) = (one for one in root.iter("*") if one.text == text)
        path = place_to_json(Place(element), page)
        assert place_from_json(path, page) == Place(element)
        assert place_from_json(path, again).element.text == text
