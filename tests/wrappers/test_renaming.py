import pytest

import scrapy_treewrapper as tw
from scrapy_treewrapper.wrappers.renaming import keeping, renamed, shaped_like

TEAS = [
    {"title": title, "price": price, "reviews": [{"by": by, "stars": n} for n, by in enumerate(names, 3)]}
    for title, price, names in [
        ("Assam", 4.5, ["ant", "bee"]),
        ("Sencha", 7.25, ["cat"]),
        ("Keemun", 9.75, ["doe"]),
    ]
]


def page(price="{}"):
    return "".join(
        f"<div class='tea'><h2>{tea['title']}</h2><b>{price.format(tea['price'])}</b><ul>"
        + "".join(f"<li><i>{one['by']}</i> <em>{one['stars']}</em></li>" for one in tea["reviews"])
        + "</ul></div>"
        for tea in TEAS
    )


@pytest.fixture(scope="module")
def wrapper():
    return tw.learn([tw.Example(page(), TEAS, url="https://shop.example/teas/1", complete=True)])


@pytest.fixture
def stored(tmp_path):
    def store(wrapper):
        wrapper.save(tmp_path / "w.json")
        return tw.load(tmp_path / "w.json")

    return store


def test_fields_are_kept_in_the_order_given_at_any_level(wrapper, stored):
    kept = stored(keeping(wrapper, ["reviews.by", "title"]))
    assert kept.fields == ("reviews", "title")
    assert kept.extract(page())[1] == {"reviews": [{"by": "cat"}], "title": "Sencha"}
    assert set(kept.setting.profile.fields) == {"reviews", "reviews.by", "title"}
    assert (kept.diagnose(page()), kept.url_patterns) == ([], wrapper.url_patterns)


def test_names_can_be_swapped_and_inner_fields_follow_their_list(wrapper, stored):
    names = {"title": "price", "price": "title", "reviews": "votes", "reviews.by": "voter"}
    changed = stored(renamed(wrapper, names))
    assert changed.extract(page())[1] == {
        "price": "Sencha",
        "title": 7.25,
        "votes": [{"voter": "cat", "stars": 3}],
    }
    assert changed.setting.profile.fields["votes.voter"] == wrapper.setting.profile.fields["reviews.by"]
    assert changed.diagnose(page()) == []


def test_a_renamed_field_is_still_watched(wrapper, stored):
    problems = stored(renamed(wrapper, {"price": "cost"})).diagnose(page(price=""))
    assert "cost" in [problem.field for problem in problems]


@pytest.mark.parametrize(
    ("names", "message"),
    [
        ({"price": "title"}, "Two fields"),
        ({"price": " "}, "needs a name"),
        ({"cost": "x"}, 'no field "cost"'),
    ],
)
def test_names_that_cannot_be(wrapper, names, message):
    with pytest.raises(tw.TreeWrapperError, match=message):
        renamed(wrapper, names)


def test_a_wrapper_takes_the_order_of_another_and_its_missing_fields_as_empty_ones(wrapper, stored):
    flat = stored(shaped_like(keeping(wrapper, ["price", "title"]), wrapper))
    assert list(flat.extract(page())[1].items()) == [("title", "Sencha"), ("price", 7.25), ("reviews", [])]
    inner = stored(shaped_like(keeping(wrapper, ["reviews.by", "title"]), wrapper))
    assert inner.extract(page())[1] == {
        "title": "Sencha",
        "price": None,
        "reviews": [{"by": "cat", "stars": None}],
    }
    assert flat.diagnose(page()) == inner.diagnose(page()) == []
