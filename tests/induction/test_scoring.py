import pytest
from hypothesis import given
from hypothesis import strategies as st

from scrapy_treewrapper import Example, learn
from scrapy_treewrapper.examples.left_out import MAX_ROUNDS, rounds
from scrapy_treewrapper.examples.scoring import NEXT_PAGE, Tally, score
from tests.support.teashop import listing, tea, teas

URL = "https://shop.example/list"
TEAS = teas(1)


@pytest.fixture(scope="module")
def wrapper():
    return learn([Example(listing(TEAS, "/two"), TEAS, url=URL, complete=True, next_page="Next")])


def scored(wrapper, records, shown=TEAS, **keys):
    return score(wrapper, [Example(listing(shown, "/two"), records, url=URL, **keys)])


def misses(result):
    return [(miss.field, miss.wanted, miss.found) for miss in result.misses]


def test_a_sample_counts_the_rest_as_unlabelled(wrapper):
    result = scored(wrapper, [{"title": TEAS[3]["title"]}, TEAS[1]])
    assert result.fields["title"] == Tally(right=2, unlabelled=3)
    assert result.fields["price"] == Tally(right=1, unlabelled=4)
    assert result.records == Tally(right=2, unlabelled=3)
    assert result.also_found["title"] == [TEAS[n]["title"] for n in (0, 2, 4)]
    assert not result.misses


def test_a_complete_page_counts_the_rest_as_wrong(wrapper):
    result = scored(wrapper, TEAS[:4], complete=True)
    assert result.fields["title"] == result.records == Tally(right=4, wrong=1)
    assert result.fields["title"].f1 == pytest.approx(8 / 9)
    assert result.fields_under(0.9) == ["title", "price", "tags"]


def test_a_miss_is_shown_beside_its_own_record(wrapper):
    result = scored(wrapper, [TEAS[0], {**TEAS[2], "price": "$0.01"}])
    assert misses(result) == [("price", ["$0.01"], [TEAS[2]["price"]])]
    assert result.misses[0].place == f"{URL}, record 2"
    assert result.records == Tally(right=1, missed=1, wrong=1, unlabelled=3)


def test_a_value_in_the_wrong_record_is_not_right(wrapper):
    swapped = [{**TEAS[0], "price": TEAS[1]["price"]}, {**TEAS[1], "price": TEAS[0]["price"]}, *TEAS[2:]]
    assert scored(wrapper, swapped, complete=True).fields["price"] == Tally(right=3, missed=2, wrong=2)


def test_null_says_that_a_field_is_absent(wrapper):
    result = scored(wrapper, [{"title": TEAS[0]["title"], "price": None, "tags": []}])
    assert misses(result) == [("price", [], [TEAS[0]["price"]]), ("tags", [], TEAS[0]["tags"])]


def test_part_of_a_list_is_enough_unless_the_page_is_complete(wrapper):
    records = [*TEAS[:2], {**TEAS[2], "tags": TEAS[2]["tags"][:1]}, *TEAS[3:]]
    assert not scored(wrapper, records).misses
    assert scored(wrapper, records, complete=True).fields["tags"].wrong == 2


def test_counter_examples(wrapper):
    result = scored(
        wrapper,
        TEAS[:1],
        rejected_records=[{"title": TEAS[4]["title"]}, {"title": "Not there"}],
        rejected_values={"price": [TEAS[2]["price"]]},
    )
    assert result.fields["title"] == Tally(right=1, wrong=1, unlabelled=3)
    assert result.fields["price"] == Tally(right=1, wrong=2, unlabelled=2)
    assert result.records == Tally(right=1, wrong=2, unlabelled=2)


@pytest.mark.parametrize(
    ("label", "f1"), [("Next", 1), ("/two", 1), ("https://shop.example/two", 1), ("Home", 0)]
)
def test_next_page(wrapper, label, f1):
    assert scored(wrapper, TEAS, next_page=label).fields[NEXT_PAGE].f1 == f1


def test_labels_as_copied_from_a_browser(wrapper):
    shown = [tea(0, title='Earl\'s "best" tea'), *TEAS[1:]]
    assert not scored(wrapper, [{"title": " EARL’S\u00a0“BEST” TEA "}], shown).misses


def test_links_numbers_and_inner_html():
    page = "".join(
        f'<div><a href="/t/{n}">Tea</a><i>${n}.50</i><p>Very <b>good</b> {n}</p></div>' for n in (1, 2)
    )
    records = [{"link": f"/t/{n}", "price": n + 0.5, "text": f"Very good {n}"} for n in (1, 2)]
    examples = [Example(page, records, url=URL, complete=True)]
    wrapper = learn(examples, html_fields=["text"])
    assert score(wrapper, examples).values == Tally(right=6)
    from_csv = Example(page, [{"price": "1.5"}, {"price": "$2.50"}, {"price": "$3.50"}])
    assert score(wrapper, [from_csv]).fields["price"] == Tally(right=2, missed=1)


def test_thousands_of_records_with_equal_values(wrapper):
    shown = [tea(n, price="$1.00") for n in range(3000)]
    records = [{**record, "price": "$2.00"} if n % 2 else record for n, record in enumerate(shown)][::-1]
    result = scored(wrapper, records, shown, complete=True)
    assert result.fields["title"] == Tally(right=3000)
    assert result.fields["price"] == Tally(right=1500, missed=1500, wrong=1500)


@given(st.lists(st.integers(0, 7), max_size=6), st.lists(st.integers(0, 7), min_size=2, max_size=6))
def test_every_label_and_value_is_counted_once(wrapper, labelled, shown):
    result = scored(wrapper, [tea(n) for n in labelled], [tea(n) for n in shown], complete=True)
    titles = result.fields["title"]
    assert (titles.right + titles.missed, titles.right + titles.wrong) == (len(labelled), len(shown))
    assert titles.right == sum(min(labelled.count(n), shown.count(n)) for n in set(shown))


def test_the_only_page_that_shows_a_list_is_never_left_out():
    examples = [Example(listing(TEAS), TEAS[:2]), Example(listing(TEAS), TEAS[:1])]
    assert rounds(examples, 0.1) == [examples[1:]]


def test_leaving_out_is_bounded():
    examples = [Example("<p>a</p>", [{"t": "a"}]) for _ in range(40)]
    assert rounds(examples[:1], 0.1) == []
    assert rounds(examples[:3], 0.1) == [[example] for example in examples[:3]]
    assert [len(group) for group in rounds(examples, 0.1)] == [8] * MAX_ROUNDS
    assert rounds(examples[:3], 60) == [examples[:1]]
