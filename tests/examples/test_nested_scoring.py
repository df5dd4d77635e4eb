"""Scoring needs only a wrapper's records, so these tests state them."""

from types import SimpleNamespace

import pytest

from scrapy_treewrapper import Example
from scrapy_treewrapper.examples.scoring import Cause, Tally, score
from scrapy_treewrapper.wrappers.base import Match

REVIEWS = [{"by": "ant", "stars": 5}, {"by": "bee", "stars": 0}, {"by": "Ad", "stars": None}]
FOUND = [
    {"title": "Assam", "reviews": REVIEWS, "seller": {"name": "Acme"}, "new": False},
    {"title": "Sencha", "reviews": [], "seller": None, "new": True},
]


def scored(records, found=FOUND, **options):
    wrapper = SimpleNamespace(fields=tuple(found[0]), html_fields=(), extract=lambda _: found)
    return score(wrapper, [Example("<p>", records, origin="a", **options)])


def causes(result):
    return [(miss.field, miss.cause) for miss in result.misses]


def test_inner_records_are_a_sample():
    result = scored([{"title": "Assam", "reviews": [REVIEWS[1]], "new": False}])
    assert list(result.fields) == ["title", "reviews.by", "reviews.stars", "seller.name", "new"]
    assert result.fields["reviews.by"] == Tally(right=1, unlabelled=2)
    assert result.records == Tally(right=1, unlabelled=1)


def test_a_complete_page_lists_every_inner_record():
    assert scored(FOUND, complete=True).values == Tally(right=10)
    result = scored([FOUND[0] | {"reviews": REVIEWS[:2]}, FOUND[1]], complete=True)
    assert causes(result) == [("reviews.by", Cause.EXTRA_RECORD)]
    assert result.misses[0].place == 'a, record 1, extracted record 3 of "reviews"'
    assert result.misses[0].context == {"title": "Assam", "reviews.by": "Ad"}
    assert result.records == Tally(right=1, missed=1, wrong=1)


@pytest.mark.parametrize(
    ("labelled", "options", "expected"),
    [
        ({"reviews": [{"by": "ant", "stars": 4}]}, {}, [("reviews.stars", Cause.OTHER_VALUE)]),
        ({"reviews": [{"by": "cow"}]}, {}, [("reviews.by", Cause.NO_RECORD)]),
        ({"reviews": [{"by": "Ad", "stars": 1}]}, {}, [("reviews.stars", Cause.NO_VALUE)]),
        ({"reviews": [{"by": "bee", "stars": None}]}, {}, [("reviews.stars", Cause.ABSENT)]),
        ({"reviews": [{"by": "bee", "day": "x"}]}, {}, [("reviews.day", Cause.NO_FIELD)]),
        ({"seller": {"name": "Other"}}, {}, [("seller.name", Cause.OTHER_VALUE)]),
        ({"seller": None}, {}, [("seller.name", Cause.ABSENT_RECORD)]),
        ({"new": True}, {}, [("new", Cause.OTHER_VALUE)]),
        ({"new": 0}, {}, [("new", Cause.OTHER_VALUE)]),
        ({"new": "FALSE"}, {}, []),
        ({}, {"rejected_records": [{"reviews": [{"by": "Ad"}]}]}, [("reviews.by", Cause.REJECTED_RECORD)]),
        ({}, {"rejected_values": {"reviews.stars": [0]}}, [("reviews.stars", Cause.REJECTED_VALUE)]),
    ],
)
def test_each_miss_has_its_cause(labelled, options, expected):
    result = scored([{"title": "Assam", **labelled}], **options)
    assert causes(result) == expected
    assert (
        sum(miss.missed + miss.wrong for miss in result.misses) == result.values.missed + result.values.wrong
    )


def test_records_are_told_apart_by_their_inner_ones():
    found = [{"posts": [{"text": f"{n}a"}, {"text": f"{n}b"}]} for n in range(50)]
    assert scored([{"posts": [{"text": "41b"}]}, {"posts": [{"text": "7a"}]}], found).misses == []


@pytest.mark.parametrize(
    ("label", "is_right"),
    [("2024-03-04T10:30Z", True), ("2024-03-04T10:30:00+00:00", True), ("2024-03-04", False)],
)
def test_a_time_is_the_same_in_any_iso_spelling(label, is_right):
    assert (scored([{"at": label}], [{"at": "2024-03-04T10:30:00Z"}]).misses == []) == is_right


@pytest.mark.parametrize(("first", "wrong"), [(0, 1), (1, 0)])
def test_an_inner_rejection_with_a_place_spares_an_equal_record(first, wrong):
    page = "<p>ant</p><p>ant</p><p>bee</p>"
    by_record = Example(page, [], rejected_records=[{"reviews": [{"by": "ant"}]}])
    by_value = Example(by_record.page, [], rejected_values={"reviews.by": ["ant"]})
    reviews = by_record.page.root.findall(".//p")
    by_record.places.rejected_records[0] = by_value.places.rejected_values["reviews.by", 0] = reviews[0]
    inner = [Match({"by": review.text}, [review]) for review in reviews[first:]]
    match = Match({"reviews": [one.record for one in inner]})
    match.inner = {"reviews": inner}
    wrapper = SimpleNamespace(fields=("reviews",), html_fields=(), matches=lambda _: [match])
    assert [score(wrapper, [example]).values.wrong for example in (by_record, by_value)] == [wrong, wrong]
