import pytest

import scrapy_treewrapper as tw


def words_of(page):
    return [word for word, _ in tw.keywords(page)]


@pytest.mark.parametrize(
    ("topic", "wrong", "right"),
    [
        ("iphone 15", "iPhone 13 case", "iPhone 15 Pro"),
        ("rtx 4090", "RTX 3060", "Gaming RTX 4090 card"),
        ("ps5", "PS4 console", "PS5 console"),
        ("4k monitor", "Monitor", "4K monitor stand"),
    ],
)
def test_numbers_and_model_names_count_in_ranking(topic, wrong, right):
    pages = [f"<title>{name}</title><h1>{name}</h1><p>Buy the {name} for 99.</p>" for name in (wrong, right)]
    (first, most), (_, least) = tw.rank(pages, topic)
    assert (first, most > least) == (1, True)


def test_a_number_is_a_keyword_only_if_it_names_the_page():
    words = " ".join(
        words_of("<title>Pixel 9</title><h1>Pixel 9</h1><p>Only 799, or 12 times 70.</p>")
    ).split()
    assert [word for word in words if word.isdigit()] == ["9"]


def test_words_that_the_page_keeps_together_are_a_phrase():
    page = (
        "<title>Bagels in New York</title><p>New York has bagels. Bakers came to New York early, and bagels "
        "made New York famous.</p>"
    )
    words = words_of(page)
    assert {"new york", "bagels"} <= set(words)
    assert not {"new", "york"} & set(words)
    assert tw.rank(["<p>Bagels of Leeds</p>", page], "new york")[0][0] == 1
