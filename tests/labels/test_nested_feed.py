"""From a feed with inner records, booleans and dates to the labels that a learner is given."""

import json
from types import SimpleNamespace

import pytest
from scrapy.settings import Settings

from scrapy_treewrapper import Example
from scrapy_treewrapper.commands.learn.known_values import examples_from_feed
from scrapy_treewrapper.labels.changes import survivors, without_unreadable_booleans

TEAS = [
    {"title": "Morning Assam", "new": True, "seller": {"name": "Acme"}, "reviews": [{"by": "ant", "stars": 5}]},
    {"title": "Evening Sencha", "new": False, "seller": {"name": "Bolt"}, "reviews": [{"by": "bee", "stars": 4}]},
]  # fmt: skip
PAGE = "".join(
    f"<div><h2>{tea['title']}</h2><b>{tea['seller']['name']}</b><p>{review['by']} <i>{review['stars']}</i></div>"
    for tea in TEAS
    for review in tea["reviews"]
)
XML = "<items>{}</items>".format(
    "".join(
        f"<item><title>{tea['title']}</title><new>{tea['new']}</new>"
        f"<seller><name>{tea['seller']['name']}</name></seller>"
        f"<reviews><value><by>{review['by']}</by><stars>{review['stars']}</stars></value></reviews></item>"
        for tea in TEAS
        for review in tea["reviews"]
    )
)


def records_from(folder, feed, page=PAGE, name="1.html", **options):
    (folder / "pages").mkdir(exist_ok=True)
    (folder / "pages" / name).write_text(page)
    (folder / "items").write_text(feed if isinstance(feed, str) else json.dumps(feed))
    usual = dict.fromkeys(("field", "url_field", "url_pattern", "refetch"))
    usual |= {"feed": folder / "items", "pages": [str(folder / "pages")], "output": folder / "w.json"}
    options = SimpleNamespace(**usual | {"method": "tree", "max_pages": 5} | options)
    [example] = examples_from_feed(options, SimpleNamespace(settings=Settings()))
    return example.records


def test_inner_records_stay_nested_and_keyword_vectors_go(tmp_path):
    vector = {"keywords": [{"word": "assam", "relevance": 0.5}]}
    assert records_from(tmp_path, [tea | vector for tea in TEAS]) == TEAS


def test_xml_has_booleans_only_as_text(tmp_path):
    first, second = records_from(tmp_path, XML)
    assert (first["new"], second["new"], first["reviews"]) == (True, False, [{"by": "ant", "stars": "5"}])


@pytest.mark.parametrize(("field", "name"), [(None, "seller.name"), (["title", "seller"], "seller")])
def test_an_object_alone_is_flat_unless_it_is_asked_for(tmp_path, field, name):
    items = [{"title": tea["title"], "seller": tea["seller"]} for tea in TEAS]
    assert list(records_from(tmp_path, items, field=field)[0]) == ["title", name]


@pytest.mark.parametrize(("name", "page"), [("1.html", "<script>state = %s</script>"), ("1.json", "%s")])
def test_items_are_matched_to_a_page_by_its_json(tmp_path, name, page):
    items = [{"title": "Thé vert de Chine"}, {"title": "Thé noir de Ceylan"}]
    assert records_from(tmp_path, items, page % json.dumps(items), name) == items


def stating(records):
    return lambda _: SimpleNamespace(fields=tuple(records[0]), html_fields=(), extract=lambda _: records)


def test_an_inner_value_that_is_gone_takes_nothing_else_with_it():
    known = [TEAS[0] | {"reviews": [{"by": "ant", "stars": 5, "id": "r-77"}, {"by": "gone"}]}, TEAS[1]]
    result = survivors([Example(PAGE, known)], stating(TEAS), pages_are_newer=True)
    assert result.examples[0].records == TEAS
    assert [(change.field, change.old) for change in result.changes] == [("reviews.by", ["gone"])]
    assert result.lost_fields == ["reviews.id"]


def test_only_booleans_that_vary_and_can_be_read_are_kept():
    known = [tea | {"seen": True, "cheap": not tea["new"]} for tea in TEAS]
    result = without_unreadable_booleans([Example(PAGE, known)], stating(TEAS))
    assert (result.examples[0].records, result.lost_fields) == (TEAS, ["seen", "cheap"])
