import pytest

from scrapy_treewrapper import Example
from scrapy_treewrapper.errors import LabelError
from scrapy_treewrapper.examples.merging import merged
from scrapy_treewrapper.examples.places import Place

PAGE = (
    "<title>Assam</title><ul>"
    "<li><b>Assam</b><i>Acme</i><u>$3</u><p>Malty</p><p>Strong</p></li>"
    "<li><b>Sencha</b><i>Acme</i><u>$4</u></li>"
    "<li><b>Oolong</b><i>Acme</i></li></ul>"
)


def entry(*records, **options):
    return Example(PAGE, list(records), **options)


def records_of(*examples):
    (example,) = merged(examples)
    return example.records


@pytest.mark.parametrize(
    "other", [{"brand": "Acme", "title": "Sencha"}, {"brand": "Acme", "price": "$4"}, {"price": "$4"}]
)
def test_records_that_share_only_a_common_value_stay_apart(other):
    first = {"title": "Assam", "brand": "Acme"}
    assert records_of(entry(first), entry(other)) == [first, other]


def test_an_answer_adds_what_its_record_lacks():
    known = [{"title": "Assam", "brand": "Acme", "price": "$3"}, {"title": "Oolong", "brand": "Acme"}]
    answer = {"title": "Oolong", "brand": "Acme", "price": None}
    assert records_of(entry(*known), entry(answer)) == [known[0], answer]
    assert records_of(entry(known[0]), entry(answer)) == [known[0], answer]


def test_a_value_that_stands_once_tells_that_two_labels_are_of_one_record():
    parts = entry({"title": "Assam", "brand": "Acme"}), entry({"title": "Assam", "price": "$3"})
    assert records_of(*parts) == [{"title": "Assam", "brand": "Acme", "price": "$3"}]
    with pytest.raises(LabelError, match="label the same page"):
        merged([parts[1], entry({"title": "Assam", "price": "Malty"})])


def test_records_under_one_heading_stay_apart():
    records = [{"heading": "Teas", "title": title} for title in ("Sencha", "Oolong")]
    assert records_of(*(Example(f"<h1>Teas</h1>{PAGE}", [record]) for record in records)) == records


def test_inner_lists_and_their_places_are_merged():
    one = entry({"title": "Assam", "notes": [{"text": "Malty"}]})
    other = entry({"title": "Sencha"}, {"title": "Assam", "notes": [{"text": "Strong"}, {"text": "Malty"}]})
    other.places.labels[1, "notes", 0, "text"] = [Place(other.page.root.findall(".//p")[1])]
    (both,) = merged([one, other])
    assert both.records == [
        {"title": "Assam", "notes": [{"text": "Malty"}, {"text": "Strong"}]},
        {"title": "Sencha"},
    ]
    assert both.places.labels == {(0, "notes", 1, "text"): [Place(both.page.root.findall(".//p")[1])]}
    assert one.records == [{"title": "Assam", "notes": [{"text": "Malty"}]}]


def test_a_rejection_may_equal_a_label_only_if_it_has_a_place():
    wanted = entry({"title": "Assam"}, rejected_records=[{"title": "Ad"}])
    unwanted = entry(rejected_records=[{"title": "Assam"}], rejected_values={"title": ["Assam"]})
    element = unwanted.page.root.find(".//li")
    with pytest.raises(LabelError, match="rejected_values"):
        merged([wanted, unwanted])
    unwanted.places.rejected_values["title", 0] = element
    with pytest.raises(LabelError, match="rejected_records"):
        merged([wanted, unwanted])
    unwanted.places.rejected_records[0] = element
    (both,) = merged([wanted, unwanted])
    assert both.places.rejected_records == {1: wanted.page.root.find(".//li")}


def test_rejecting_an_inner_record_leaves_its_parent():
    record = {"title": "Assam", "notes": [{"text": "Malty"}]}
    assert records_of(entry(record, rejected_records=[{"notes": [{"text": "Strong"}]}])) == [record]
    with pytest.raises(LabelError, match='a record of "notes", is also among'):
        merged([entry(record, rejected_records=[{"notes": [{"text": "Malty"}]}])])
