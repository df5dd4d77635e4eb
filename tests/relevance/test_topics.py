import pytest
from hypothesis import given
from hypothesis import strategies as st

import scrapy_treewrapper as tw
from scrapy_treewrapper.relevance.items import item_vector
from scrapy_treewrapper.relevance.options import KeywordOptions
from scrapy_treewrapper.relevance.topics import Topic
from scrapy_treewrapper.relevance.vectors import Vectorizer

VECTOR = {
    "stars": 0.5,
    "galaxies": 0.4,
    "bank": 0.8,
    "england": 0.3,
    "start": 0.9,
    "boxes": 0.2,
    "機械学習": 0.6,
}


@pytest.mark.parametrize(
    ("terms", "score"),
    [
        (["Star"], 0.5),
        (["star", "STAR "], 0.5),
        (["galaxy"], 0.4),
        (["box"], 0.2),
        (["sta*"], 0.9),
        (["star", "galaxy"], 0.7),
        (["Bank of England"], 0.3),
        (["bank holiday"], 0),
        (["学習"], 0.6),
    ],
)
def test_scores(terms, score):
    assert Topic(terms, KeywordOptions.checked()).score(VECTOR) == pytest.approx(score)


def recipe(title, text):
    return f"<title>{title}</title><meta name=keywords content='{title}'><h1>{title}</h1><p>{text}</p>"


def test_pages_that_tie_at_high_relevance_are_ranked_by_what_else_they_are_about():
    pages = [
        recipe("Leek soup", "Add chicken stock to the leeks."),
        recipe("Chicken with rice and beans", "chicken rice beans " * 5),
        recipe("Lemon tart", "Zest a lemon."),
        recipe("Roast chicken", "chicken " * 5 + "roast salt"),
    ]
    assert all(dict(tw.keywords(pages[number], None))["chicken"] > 0.85 for number in (1, 3))
    ranked = tw.rank(iter(pages), "chicken")
    assert [number for number, _ in ranked] == [3, 1, 0, 2]
    assert ranked[0][1] > ranked[1][1] > ranked[2][1] > ranked[3][1] == 0


def test_all_words_of_a_phrase_go_before_one_and_a_word_before_its_plural():
    pages = ["<p>lemons rice</p>", "<p>lemon rice</p>", "<p>tart lemon</p>", ""]
    assert [number for number, _ in tw.rank(pages, ["lemon tart"])] == [2, 1, 0, 3]


def test_a_mention_on_a_short_page_comes_after_a_page_on_the_word_and_its_plural():
    pages = [
        "<h1>Oolong</h1><p>Under a comet</p>",
        "<h1>Comets</h1><p>A comet is ice and dust, with a tail</p>",
    ]
    assert tw.rank(pages, "comet")[0][0] == 1


@given(st.dictionaries(st.sampled_from(["tea", "teas", "pot", *"abcdefghijkl"]), st.floats(0, 1)))
def test_a_match_stays_in_range(vector):
    assert 0 <= Topic(["tea pot", "te*"], KeywordOptions.checked()).match(vector) <= 1


@pytest.mark.parametrize(
    ("pages", "topic", "message"),
    [("<p>tea</p>", "tea", "list of pages"), ([], "", "topic is empty"), ([], 5, "must be text")],
)
def test_bad_arguments_of_rank(pages, topic, message):
    with pytest.raises(tw.TreeWrapperError, match=message):
        tw.rank(pages, topic)


def test_an_item_that_holds_itself_or_is_deep_has_a_vector():
    deep = ["kettle"]
    for _ in range(5000):
        deep = [{"inner": deep}]
    deep.append(deep)
    assert list(item_vector([deep], Vectorizer(KeywordOptions.checked()))) == ["kettle"]
