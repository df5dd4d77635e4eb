import itertools
import json
import math
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.svm import LinearSVC

import scrapy_treewrapper as tw
from scrapy_treewrapper.relevance.classifier import CLASSIFIERS
from scrapy_treewrapper.relevance.models import BY_SUBJECT, Gaussian, Linear, PageFeatures, Weighting
from scrapy_treewrapper.relevance.options import METHODS
from tests.support.topics import TOPICS, labelled_pages, page_on

FORMATS = Path(__file__).parents[1] / "fixtures" / "formats"


def row(values):
    return PageFeatures(np.array(list(values), dtype=int), np.array(list(values.values()), dtype=float))


@pytest.mark.parametrize("classifier", CLASSIFIERS)
@pytest.mark.parametrize("method", METHODS)
def test_new_pages_get_their_class_also_after_saving(method, classifier, tmp_path):
    model = tw.train_classifier(iter(labelled_pages()), method, classifier)
    model.save(tmp_path / "model.json")
    loaded = tw.load_classifier(tmp_path / "model.json")
    assert loaded.classes == ("cycling", "stars", "tea")
    for topic in TOPICS:
        page = page_on(topic, 99)
        assert loaded.classify(page) == topic
        assert loaded.probabilities(page) == model.probabilities(page)
        assert sum(loaded.probabilities(page).values()) == pytest.approx(1)
        assert loaded.probabilities(page)[topic] > (0.8 if classifier == "linear" else 0.5)
    assert max(loaded.probabilities("").values()) < 0.6


def test_the_gaussian_classifier_worked_out_on_paper():
    rows = [row({0: 1, 1: 0.1}), row({0: 0.6, 1: 0.9}), row({0: 0.2, 2: 1})]
    model = Gaussian.fit(rows, np.array([0, 0, 1]), 2, 3)
    # Word 1 varies too much to describe class 0, and a single occurrence gets the least deviation.
    assert model.table.tolist() == [[0.8, 0.2, 0.2, 0.1], [0, 0, 0, 0], [0, 1, 0, 0.1]]
    root = math.sqrt(2 * math.pi)
    first = math.log(1 + 0.6 * math.exp(-0.5) / (root * 0.2))
    second = math.log(1 + 0.6 * math.exp(-8) / (root * 0.1)) + math.log(1 + 1 / (root * 0.1))
    expected = [first / (first + second), second / (first + second)]
    assert model.scores(row({0: 0.6, 1: 0.5, 2: 1})) == pytest.approx(expected)


def test_the_linear_classifier_against_scikit_learn():
    random = np.random.RandomState(0)
    labels = np.arange(90) % 3
    values = random.rand(90, 12) + 0.5 * (np.arange(12) % 3 == labels[:, None])
    rows = [row(dict(enumerate(line))) for line in values]
    model = Linear.fit(rows, labels, 3, np.zeros(12, dtype=int), Weighting({"word": 1}, power=0.5))
    inputs = np.sqrt(values) / np.linalg.norm(np.sqrt(values), axis=1, keepdims=True)
    expected = LinearSVC(C=2, intercept_scaling=0.2, dual=False).fit(inputs, labels).decision_function(inputs)
    assert np.array([model.scores(each) for each in rows]) == pytest.approx(expected, abs=0.1)


def test_the_layout_is_used_when_words_do_not_tell_the_classes_apart():
    layouts = {
        "shop": "<meta property=og:type content=product><form></form>",
        "forum": "<blockquote></blockquote>",
    }
    pairs = [(page_on("tea", n, extra), name) for name, extra in layouts.items() for n in range(10)]
    model = tw.train_classifier(pairs)
    assert [model.classify(page_on("tea", 50, extra)) for extra in layouts.values()] == list(layouts)


def test_many_classes_of_few_pages_are_told_by_word_forms_that_one_page_had():
    subjects = ["".join(letters) for letters in itertools.product(["bar", "kol", "mun"], "aeiou", "dt")]
    sites = ["<form></form>harbour", "<table></table>meadow", "<ul></ul>quarry"]
    pairs = [
        (f"<p>{subject}{ending} {subject}{ending} village</p>{sites[(number + place) % 3]}", subject)
        for number, subject in enumerate(subjects)
        for place, ending in enumerate(["ing", "ers"])
    ]
    model = tw.train_classifier(pairs)
    assert [model.classify(f"<p>{subject}ed village</p>{sites[0]}") for subject in subjects] == subjects


def test_a_word_of_one_class_counts_for_more_than_one_of_all():
    rows = [row({0: 1, 1: 1}), row({0: 1}), row({1: 1}), row({2: 1})]
    model = Linear.fit(rows, np.array([0, 0, 1, 1]), 2, np.zeros(3, dtype=int), BY_SUBJECT)
    twice_in_one, once_in_each, once = model.table[:, 0]
    assert twice_in_one > once > once_in_each == 0


def test_the_file_is_deterministic_and_keeps_the_options(tmp_path):
    for name in "ab":
        tw.train_classifier(labelled_pages(), language="en", stop_words=["kettle"]).save(tmp_path / name)
    tw.load_classifier(tmp_path / "a").save(tmp_path / "c")
    assert (tmp_path / "a").read_bytes() == (tmp_path / "b").read_bytes() == (tmp_path / "c").read_bytes()
    content = json.loads((tmp_path / "c").read_bytes())
    assert content["relevance"]["stop_words"] == ["kettle"]
    assert "teapot" in content["features"]
    assert "kettle" not in content["features"]


@pytest.mark.parametrize("classifier", CLASSIFIERS)
def test_one_page_of_each_numbered_class_is_enough(classifier):
    model = tw.train_classifier([(page_on("tea"), np.int64(0)), (page_on("stars"), 7)], classifier=classifier)
    assert [model.classify(page_on(topic, 5)) for topic in ("tea", "stars")] == [0, 7]
    assert type(model.classes[0]) is int


@pytest.mark.parametrize(
    ("pairs", "options", "message"),
    [
        ([], {}, "there are no pages"),
        ([("<p>tea</p>", "a")] * 2, {}, 'every page is "a"'),
        ([("", "a"), ("", "b")], {"classifier": "gaussian"}, "hold no words"),
        ([("", "a"), ("", "b")], {}, "hold no words"),
        ([("<p>tea</p>", None)], {}, "class of page 1 is None"),
        (["<p>tea</p>"], {}, r"\(page, class\) pairs"),
        ([("<p>tea</p>", n) for n in range(101)], {}, "100 classes"),
        ([], {"classifier": "forest"}, "linear, gaussian"),
    ],
)
def test_bad_training_data(pairs, options, message):
    with pytest.raises(tw.TreeWrapperError, match=message):
        tw.train_classifier(pairs, **options)


@pytest.mark.parametrize("name", ["1-linear", "1-gaussian", "2-linear"])
def test_each_version_opens(name):
    model = tw.load_classifier(FORMATS / f"classifier-{name}.json")
    assert [model.classify(f"<p>{text}</p>") for text in ("a kettle", "a comet")] == ["tea", "stars"]


def test_version_1_keeps_its_probabilities_also_when_saved_again(tmp_path):
    tw.load_classifier(FORMATS / "classifier-1-linear.json").save(tmp_path / "again.json")
    for path in (FORMATS / "classifier-1-linear.json", tmp_path / "again.json"):
        found = tw.load_classifier(path).probabilities("<h1>Kettle</h1><p>A kettle, a comet, a kettle</p>")
        assert found["tea"] == pytest.approx(0.6435091039, abs=1e-9)


def test_truncated_and_newer_files(tmp_path):
    text = (FORMATS / "classifier-1-linear.json").read_text("utf-8")
    for changed, message in ((text[:500], "not valid JSON"), (text.replace('sion": 1', 'sion": 3'), "newer")):
        (tmp_path / "model.json").write_text(changed, "utf-8")
        with pytest.raises(tw.TreeWrapperError, match=message):
            tw.load_classifier(tmp_path / "model.json")


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("name", ["1-linear", "1-gaussian", "2-linear"])
@settings(max_examples=200)
@given(data=st.data())
def test_any_edit_gives_a_class_or_a_message(name, damaged, tmp_path_factory, data):
    path = tmp_path_factory.getbasetemp() / "model.json"
    path.write_text(json.dumps(damaged(json.loads((FORMATS / f"classifier-{name}.json").read_bytes()), data)))
    try:
        model = tw.load_classifier(path)
    except tw.TreeWrapperError as error:
        assert "model.json" in str(error)
    else:
        assert sum(model.probabilities("<p>kettle comet</p>").values()) == pytest.approx(1)
