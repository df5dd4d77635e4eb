"""The doubts in the report of `learn`, and `learn --ask`."""

import json

import pytest

import scrapy_treewrapper as tw
from scrapy_treewrapper.induction import induce
from scrapy_treewrapper.induction.reviewing.doubts import Question
from scrapy_treewrapper.labels.answers import Answer
from scrapy_treewrapper.labels.files import is_as_saved
from tests.support.cli import treewrapper
from tests.support.teashop import tea, write_lines


def priced(number):
    return {"title": tea(number)["title"], "price": float(tea(number)["price"][1:])}


def row(number, kind="tea"):
    record = tea(number)
    return f'<li class="{kind}"><h2>{record["title"]}</h2><span class="price">{record["price"]}</span></li>'


def page(*rows):
    return f'<h1>Teas</h1><ul class="results">{"".join(rows)}</ul>'


#: Its third tea shows a price in another way, and the labels do not say whether that counts.
SALE = page(
    row(0), row(1), row(2).replace('"price">$5.24', '"offer">$5.24</span><span class="was">$77.50'), row(3)
)
PROMOTED = page(row(10), row(11), row(12, kind="promo"), row(13))


@pytest.fixture
def learn(tmp_path):
    def run(labelled, *options, answers=""):
        (tmp_path / "1.html").write_text(labelled)
        (tmp_path / "2.html").write_text(PROMOTED)
        write_lines(tmp_path / "labels.jsonl", [{"page": "1.html", "records": [priced(0), priced(1)]}])
        done = treewrapper("learn", "labels.jsonl", *options, "-o", "w.json", cwd=tmp_path, input=answers)
        assert (done.returncode, done.stdout) == (0, ""), done.stderr
        return tw.load(tmp_path / "w.json"), done.stderr

    return run


def test_the_report_shows_a_doubt_with_its_values_and_its_place(learn):
    doubts = learn(SALE)[1].partition("Still in doubt:")[2]
    assert "1.html, record 3" in doubts
    assert "nothing or 5.24" in doubts
    assert "--ask" in doubts


@pytest.mark.parametrize(
    ("answers", "price"),
    [
        ("t\n77.5\n", 77.5),
        ("1\n", 5.24),
        ("9\nt\ncheap\nt\n1234\nT\n$5.24\n", 5.24),
        ("none\n", None),
        ("e\n\n5.24\n", 5.24),
    ],
)
def test_an_answer_is_learned_from_and_kept_as_a_label(learn, tmp_path, answers, price):
    wrapper, report = learn(SALE, "--ask", "--save-labels", "kept.jsonl", answers=answers)
    assert wrapper.extract(SALE) == [priced(0), priced(1), priced(2) | {"price": price}, priced(3)]
    assert "Nothing else is in doubt" in report
    assert tw.read_labels(tmp_path / "kept.jsonl")[0].records[2] == priced(2) | {"price": price}
    assert treewrapper("check", "w.json", "kept.jsonl", cwd=tmp_path).returncode == 0
    assert not is_as_saved(tmp_path / "kept.jsonl")  # So the next run does not write over the answer.


@pytest.mark.parametrize("answers", ["", "stop\n1\n", "skip\n1\n", "t\n"])
def test_with_no_answer_the_wrapper_is_written_and_the_doubt_stays(learn, answers):
    wrapper, report = learn(SALE, "--ask", answers=answers)
    assert len(wrapper.extract(SALE)) == 4
    assert report.count("Question ") == 1
    assert "Learned from 2 records" in report
    assert "Still in doubt" in report


@pytest.mark.parametrize(("answer", "numbers"), [("not a record", [10, 11, 13]), ("y", [10, 11, 12, 13])])
def test_the_printed_lines_keep_an_answer_about_an_unlabelled_page(learn, tmp_path, answer, numbers):
    plain = page(*map(row, range(4)))
    wrapper, report = learn(plain, "--unlabelled", "2.html", "--ask", answers=answer)
    assert wrapper.extract(PROMOTED) == list(map(priced, numbers))
    [line] = [line for line in report.splitlines() if line.startswith('{"page"')]
    with open(tmp_path / "labels.jsonl", "a") as labels:
        labels.write(line)
    assert json.loads(line)["page"] == "2.html"
    assert tw.learn(tw.read_labels(tmp_path / "labels.jsonl")).extract(PROMOTED) == wrapper.extract(PROMOTED)


def test_a_page_can_be_said_to_have_no_records(learn, tmp_path):
    (tmp_path / "3.html").write_text("<h1>Teas</h1><p class='sorry-note'>Ask again in spring.</p>")
    wrapper, report = learn(page(*map(row, range(4))), "--unlabelled", "3.html", "--ask", answers="none\n")
    assert "this page has no records" in report
    assert wrapper.diagnose((tmp_path / "3.html").read_text()) == []


def test_an_answer_about_an_inner_record_leaves_the_outer_one_alone():
    reviews = [{"by": by, "stars": stars} for stars, by in enumerate(["ant", "bee", "cat"], 2)]
    items = "".join(f"<li><i>{one['by']}</i> <em>{one['stars']}</em></li>" for one in reviews)
    learned = induce(
        [tw.Example(f"<h1>Assam</h1><ul>{items}</ul>", [{"title": "Assam", "reviews": reviews[:2]}])]
    )
    elements = learned.read[0][1][0].inner["reviews"][2].elements
    record = {"title": "Assam", "reviews": reviews[2:]}

    rejected = Answer(Question(0, record, None, (), "", elements), learned, "1.html").rejected()
    assert rejected.rejected_records == [{"reviews": reviews[2:]}]

    answer = Answer(Question(0, record, "reviews.stars", (4,), "", elements), learned, "1.html")
    answer.type_in(answer.field, "5")
    assert answer.confirmed().records == [{"title": "Assam", "reviews": [{"by": "cat", "stars": 5}]}]
