import pytest

from scrapy_treewrapper.crawling.changes.keys import is_same


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("https://a.test/p?id=1&utm_campaign=x", "https://a.test/p?gclid=9&id=1"),
        ("https://a.test/p;jsessionid=1", "https://a.test/p;jsessionid=2"),
        ("Posted yesterday by Ann", "Posted 2 days ago by Ann"),
        ([{"at": "3 hours ago", "n": 1}], [{"at": "1 day ago", "n": 1.0}]),
    ],
)
def test_what_moves_by_itself_is_no_change(old, new):
    assert is_same(old, new, [])


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("https://a.test/p?id=1", "https://a.test/p?id=2"),
        ("https://a.test/p?q=caf%E9", "https://a.test/p?q=caf%E8"),
        ("https://a.test/#/1", "https://a.test/#/2"),
        ("Posted yesterday by Ann", "Posted 2 days ago by Bo"),
        ("2026-01-01", "2026-01-02"),
        (["a"], ["a", "b"]),
        (None, 0),
    ],
)
def test_anything_else_is_one(old, new):
    assert not is_same(old, new, [])
