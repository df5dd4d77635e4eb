import pytest
from hypothesis import given
from hypothesis import strategies as st

from scrapy_treewrapper.documents.inputs import as_page
from scrapy_treewrapper.relevance.documents import Document
from scrapy_treewrapper.relevance.options import METHODS, KeywordOptions
from scrapy_treewrapper.relevance.vectors import Vectorizer
from scrapy_treewrapper.wrappers.base import Match


def vectors(items, records=None, method="fuzzy"):
    page = as_page("<title>Shop</title><ul>" + "between".join(f"<li>{item}</li>" for item in items))
    elements = list(page.root.iter("li"))
    matches = [Match(record, [li]) for record, li in zip(records or [{}] * len(items), elements, strict=True)]
    found = Vectorizer(KeywordOptions.checked(method)).of_records(page, matches)
    return [[word for word, _ in vector] for vector in found]


@pytest.mark.parametrize("method", METHODS)
def test_each_record_has_its_own_words(method):
    assert vectors(["kettle", "", "the", "saddle"], method=method) == [["kettle"], [], [], ["saddle"]]


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize(
    ("item", "record"),
    [
        ("copper <span>kettle</span>", {"Title": "kettle"}),
        ("copper <span>kettle</span>", {"product_name": "kettle", "author_name": "copper"}),
        ("copper <img alt=kettle>", {"title": "kettle"}),
        ("copper <h3>kettle</h3>", {}),
        ("copper <mark>kettle</mark>", {}),
        ("copper <span>kettle</span>", {"title": "kettle", "tags": ["copper"]}),
    ],
)
def test_titles_and_highlights_come_first(item, record, method):
    assert vectors([item], [record], method) == [["kettle", "copper"]]


def test_the_template_is_left_out():
    names = "kettle", "saddle", "trowel"
    assert vectors([f"<p>Basket</p><p>{name}</p>" for name in names]) == [[name] for name in names]
    items = [f"<p>{name} In stock</p>" for name in names]
    assert vectors(items, [{"what": name} for name in names]) == [[name] for name in names]


def test_a_run_of_siblings_includes_the_text_between_them():
    page = as_page("<div>before<b>kettle</b> copper <i>lid</i> after</div>")
    [vector] = Vectorizer(KeywordOptions.checked()).of_records(
        page, [Match({}, list(page.root.iter("b", "i")))]
    )
    assert set(dict(vector)) == {"kettle", "copper", "lid"}


def test_records_without_elements():
    page, vectorizer = as_page("<p>shop</p>"), Vectorizer(KeywordOptions.checked())
    matches = [Match({"text": "kettle", "link": "https://a.example/lid", "price": 3}), Match({"text": None})]
    assert [list(dict(vector)) for vector in vectorizer.of_records(page, matches)] == [["kettle"], []]
    assert vectorizer.of_records(page, matches[:1]) == [vectorizer.of_page(page)]
    assert vectorizer.of_records(page, []) == []


def test_nested_records_give_their_texts_and_nothing_else():
    record = {
        "name": "kettle",
        "in_stock": True,
        "maker": {"name": "acme", "site": "https://a.example/lid", "since": "2024-03-04T10:00"},
        "reviews": [{"author": "wren", "replies": [{"text": "agreed", "stars": 5}]}, None],
    }
    vector, _ = Vectorizer(KeywordOptions.checked()).of_records(
        as_page(""), [Match(record), Match({"maker": None})]
    )
    assert list(dict(vector)) == ["kettle", "acme", "wren", "agreed"]


@pytest.mark.parametrize("method", METHODS)
def test_json_gives_the_words_of_its_values(method):
    page = as_page('[{"name": "kettle", "skin": "dark", "sold": true, "link": "https://a.example/lid"}]')
    vectorizer = Vectorizer(KeywordOptions.checked(method))
    assert set(dict(vectorizer.of_page(page))) == {"kettle", "dark"}
    for elements in ([page.root[0]], ()):
        [vector] = vectorizer.of_records(page, [Match({"name": "kettle"}, elements)])
        assert list(dict(vector)) == ["kettle"]


def test_nested_tags_count_without_their_addresses():
    tags = [{"name": "copper", "link": "https://a.example/lid"}]
    assert vectors(["kettle copper"], [{"tags": tags}]) == [["copper", "kettle"]]


@given(st.lists(st.text("abAB İß²é\u0301ﬁΣ1.\n", max_size=20), min_size=2, max_size=2))
def test_a_record_has_the_same_vector_alone_as_among_others(texts):
    vectorizer = Vectorizer(KeywordOptions.checked(language="en"))
    documents = [Document([text], title=text[:5], emphasised=text[5:]) for text in texts]
    assert vectorizer.of_documents(documents) == [vectorizer.of_documents([each])[0] for each in documents]


def test_thousands_of_records_stay_in_order():
    assert vectors([f"w{number}" for number in range(4500)]) == [[f"w{number}"] for number in range(4500)]
