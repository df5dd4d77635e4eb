"""Unlabelled pages teach the learner, and show it what to ask."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

import scrapy_treewrapper as tw
from tests.support.learning import (
    TITLES,
    cards,
    document,
    example,
    extract,
    learned,
    slot_example,
    slot_values,
    stored,
)

pytestmark = pytest.mark.filterwarnings("error::UserWarning")

price = '<span class="price">${}.50</span>'.format
PRICED = slot_example(map(price, range(4, 10)), ["$4.50", "$5.50"])


def page(parts):
    return document(cards(parts, TITLES[::-1]))


def product(title, note=None):
    return f'<h1>{title}</h1><p class="price">${len(title)}.50</p>' + (
        f'<p class="note">{note}</p>' if note else ""
    )


def test_a_field_that_three_examples_had_is_not_thereby_required():
    notes = {"Assam": "Malty", "Sencha": "Grassy", "Gyokuro": "Sweet"}
    examples = [
        example(product(t, note), {"title": t, "price": f"${len(t)}.50", "note": note})
        for t, note in notes.items()
    ]
    bare = document(product("Keemun"))
    assert learned(*examples).diagnose(bare) == []
    unlabelled = [
        document(product(*one)) for one in [("Mate",), ("Chai", "Spiced"), ("Rooibos",), ("Puer", "Earthy")]
    ]
    wrapper = learned(*examples, unlabelled=unlabelled)
    assert wrapper.extract(bare) == [{"title": "Keemun", "price": "$6.50", "note": None}]
    assert wrapper.diagnose(bare) == []


def test_unlabelled_pages_show_that_a_class_is_a_coincidence():
    def stock(kind, count):
        return f'<p class="stock {kind}">{count} left</p><p class="origin">From lot {count}7</p>'

    labelled = slot_example([stock("plenty", count) for count in (40, 55, 61)], ["40 left", "55 left"])
    unlabelled = [page([stock("few", 2), stock("plenty", 80), stock("few", 3)])]
    assert slot_values(learned(labelled, unlabelled=unlabelled), [stock("few", 4), stock("last", 1)]) == [
        "4 left",
        "1 left",
    ]


def test_a_field_that_every_record_had_does_not_take_another_fields_value_where_it_is_absent():
    note = '<span class="note">Picked by hand in garden {}</span>'.format
    records = [
        {"title": TITLES[n], "note": f"Picked by hand in garden {n}", "price": f"${n}.50"} for n in (0, 1)
    ]
    wrapper = learned(example(cards(note(n) + price(n) for n in range(6)), *records))
    assert extract(wrapper, cards([price(7), note(9) + price(8)])) == [
        {"title": TITLES[0], "price": "$7.50"},
        {"title": TITLES[1], "note": "Picked by hand in garden 9", "price": "$8.50"},
    ]


def test_a_block_page_among_the_unlabelled_teaches_nothing():
    blocked = "<html><head><title>Access denied</title></head><body><h1>Access denied</h1></body></html>"
    wrapper = learned(PRICED, unlabelled=[blocked, page(map(price, (1, 2, 3)))])
    assert slot_values(wrapper, map(price, (7, 8))) == ["$7.50", "$8.50"]
    assert [problem.kind for problem in wrapper.diagnose(blocked)] == ["block_page"]


def test_nothing_is_asked_when_nothing_is_in_doubt():
    assert tw.questions([PRICED], [page(map(price, (1, 2, 3))), page(map(price, (11, 12)))]) == []


def test_a_second_match_in_a_record_is_asked_about():
    pages = [page(map(price, (1, 2, 3))), page([price(9), f"{price(2)} {price(1)}", price(3)])]
    (question,) = tw.questions([PRICED], pages)
    assert (question.page, question.field, question.values) == (1, "value", ("$2.50", "$1.50"))
    assert question.record == {"title": TITLES[-2], "value": "$2.50"}


def test_a_question_where_rivals_disagree_is_settled_by_its_answer():
    offer = '<span class="list">${}.50</span> <span class="pay">${}.50</span>'.format
    labelled = slot_example([offer(n, n) for n in range(4, 8)], ["$4.50", "$5.50"])
    other = page([offer(1, 1), offer(9, 7), offer(3, 3)])
    (question,) = tw.questions([labelled], [other])
    assert (question.page, question.field, set(question.values)) == (0, "value", {"$9.50", "$7.50"})
    for value, expected in [("$9.50", "$20.50"), ("$7.50", "$15.50")]:
        examples = [labelled, tw.Example(other, [{**question.record, "value": value}])]
        assert slot_values(learned(*examples), [offer(20, 15), offer(2, 2)]) == [expected, "$2.50"]
        assert tw.questions(examples, [other]) == []


@pytest.mark.parametrize("is_record", [True, False])
def test_an_item_of_another_kind_is_asked_about(is_record):
    def with_pick(title):
        pick = f'<li class="pick"><h2>{title}</h2>{price(30)}</li>'
        return cards(map(price, (1, 2, 3))).replace("</li>", "</li>" + pick, 1)

    other = document(with_pick("Gift box"))
    (question,) = tw.questions([PRICED], [other])
    assert (question.field, question.record) == (None, {"title": "Gift box", "value": "$30.50"})
    answer = tw.Example(
        other, [question.record] * is_record, rejected_records=[question.record] * (not is_record)
    )
    titles = [record["title"] for record in extract(learned(PRICED, answer), with_pick("Sampler"))]
    assert titles == [TITLES[0], *["Sampler"] * is_record, *TITLES[1:3]]
    assert tw.questions([PRICED, answer], [other]) == []


def file_and_questions():
    pages = [page([price(9), f"{price(2)} {price(1)}", "<b>Ask us</b>"]), page(map(price, (1, 2, 3)))]
    return stored(tw.learn([PRICED], unlabelled=pages)) + repr(tw.questions([PRICED], pages))


def test_another_process_learns_the_same_file_and_asks_the_same():
    code = "from tests.induction.test_evidence import file_and_questions as f; print(f(), end='')"
    environment, root = {**os.environ, "PYTHONHASHSEED": "1"}, Path(__file__).parents[2]
    assert (
        subprocess.check_output([sys.executable, "-c", code], cwd=root, env=environment, text=True)
        == file_and_questions()
    )
