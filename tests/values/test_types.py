"""Choosing a type for labels, storing its options, and booleans."""

import json

import pytest

from scrapy_treewrapper.documents.inputs import as_page
from scrapy_treewrapper.errors import StoredFileError
from scrapy_treewrapper.storage.checked_json import Section
from scrapy_treewrapper.values import TYPE_KEYS, type_from_json, types_for
from scrapy_treewrapper.values.booleans import Boolean
from scrapy_treewrapper.values.currencies import Currency
from scrapy_treewrapper.values.dates import Date
from scrapy_treewrapper.values.links import Link
from scrapy_treewrapper.values.numbers import Number
from scrapy_treewrapper.values.texts import Text, value_key

PAGE = as_page("<p>")


@pytest.mark.parametrize(
    ("labels", "types"),
    [
        ([1, 2.5], [Number]),
        ([True, False], [Boolean]),
        (["2024-03-04", "2024-03-04T10:30Z"], [Date, Text]),
        (["2024-13-04"], [Text]),
        (["€", "USD", "R$"], [Currency, Text]),
        (["€", "tea"], [Text]),
        ([], [Text]),
    ],
)
def test_the_types_that_labels_allow(labels, types):
    assert types_for(labels) == types


@pytest.mark.parametrize(
    "kind",
    [
        *(Text(), Link(), Currency(), Number(), Number(",", True, True), Boolean(("add",), ("gone",))),
        *(Date(), Date("mdy", True, "minutes", "Z", " ", "future")),
    ],
    ids=lambda kind: kind.describe(),
)
def test_a_type_is_stored_and_read_back(kind):
    stored = json.loads(json.dumps({"type": kind.name, **kind.options()}))
    assert type_from_json(Section(stored, "rule", TYPE_KEYS)) == kind


@pytest.mark.parametrize(
    ("rule", "message"),
    [
        ({"type": "time"}, '"type" cannot be "time"'),
        ({"type": "date", "order": "day"}, '"order" cannot be "day"'),
        ({"type": "number", "order": "dmy"}, '"order" needs "type": "date"'),
    ],
)
def test_a_wrong_option_is_named(rule, message):
    with pytest.raises(StoredFileError, match=message):
        type_from_json(Section(rule, "rule", TYPE_KEYS))


def test_true_is_not_one():
    assert len({value_key(value) for value in (True, 1, 1.0, False, 0)}) == 4


def test_conventional_words():
    texts = ("TRUE", "Yes", "https://schema.org/InStock", "no", "http://schema.org/OutOfStock", "maybe", "2")
    assert [Boolean().read(text, PAGE) for text in texts] == [True, True, True, False, False, None, None]
    whole = [found.value for text in texts for found in Boolean.occurrences(text, PAGE) if found.stop]
    assert whole == [True, True, True, False, False]


def test_learned_words_ignore_case_and_counts_but_not_zero():
    stock = Boolean.fitted([(True, "Only 3 left!"), (False, "Gone")], [], PAGE)
    texts = ("only 12 left", "GONE", "Only 0 left", "Not gone")
    assert [stock.read(text, PAGE) for text in texts] == [True, False, None, None]


def test_a_field_can_mean_the_opposite_of_its_words():
    sold_out = Boolean.fitted([(True, "OutOfStock")], [], PAGE)
    assert sold_out.read("InStock", PAGE) is False
