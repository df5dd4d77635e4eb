from datetime import date

import pytest

from scrapy_treewrapper import Example
from scrapy_treewrapper.errors import LabelError
from scrapy_treewrapper.examples.example import MAX_NESTING, labels_in, records_in
from scrapy_treewrapper.examples.schema import Schema


def schema_of(*records):
    return Schema.of([Example("<p>", list(records))])


def test_false_and_zero_are_values_and_an_empty_record_is_none():
    given = {"new": False, "stock": 0, "seller": {}, "reviews": [{}, None], "day": date(2024, 3, 4)}
    (record,) = Example("<p>", [given]).records
    assert record == {"new": False, "stock": 0, "seller": None, "reviews": [], "day": "2024-03-04"}
    assert (labels_in(False), labels_in(0), labels_in({"a": 1})) == ([False], [0], [])
    assert (records_in({"a": 1}), records_in([{"a": 1}]), records_in("a")) == ([{"a": 1}], [{"a": 1}], [])


def test_the_schema_goes_into_inner_records():
    schema = schema_of(
        {"title": "A", "new": False, "reviews": [], "seller": {"rating": 0}},
        {"reviews": [{"by": "ant", "replies": [{"staff": True}]}], "seller": None},
    )
    assert (schema.boolean_fields, schema.number_fields, schema.list_fields) == ({"new"}, set(), {"reviews"})
    assert schema.inner["seller"] == Schema(("rating",), number_fields=frozenset({"rating"}))
    assert list(schema.dotted_fields()) == [
        "title",
        "new",
        "reviews.by",
        "reviews.replies.staff",
        "seller.rating",
    ]


@pytest.mark.parametrize(
    ("one", "other", "message"),
    [
        ("Acme", {"name": "Acme"}, "record 2 has a record, but .* has 'Acme', a text"),
        (1, True, "has True, a boolean, but .* has 1, a number"),
        ([{"stars": 5}], [{"stars": "5"}], 'field "x.stars" contradict'),
        ({"name": None}, None, 'Field "x.name" has no value'),
        ([{"a": [["b"]]}], None, 'record 1, field "x.a": a value must be'),
    ],
)
def test_labels_that_cannot_be_one_field_are_refused(one, other, message):
    with pytest.raises(LabelError, match=message):
        schema_of({"x": one}, {"x": other})


def test_nesting_has_a_limit():
    record = {"text": "deep"}
    for _ in range(MAX_NESTING):
        record = {"replies": [record]}
    assert next(schema_of(record).dotted_fields()) == "replies." * MAX_NESTING + "text"
    with pytest.raises(LabelError, match=f"limit of {MAX_NESTING} levels"):
        schema_of({"replies": [record]})


def test_inner_rejected_values_have_dotted_names():
    rejected = {"reviews": {"title": ["Ad"]}, "reviews.title": "Spam"}
    assert Example("<p>", [], rejected_values=rejected).rejected_values == {"reviews.title": ["Ad", "Spam"]}
