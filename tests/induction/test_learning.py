"""What `learn` says about labels that are wrong or weak."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import scrapy_treewrapper as tw
from scrapy_treewrapper.induction import induce
from scrapy_treewrapper.induction.recognising import lookalikes
from tests.support.learning import document, example, extract

TEAS = [
    {"name": name, "price": f"${number}.50"}
    for number, name in enumerate(("Assam", "Sencha", "Keemun", "Oolong", "Nilgiri"), 1)
]


def listing(records=TEAS):
    rows = (
        f'<li class="tea"><h2>{r["name"]}</h2><s>$9{r["price"][1:]}</s><b class="price">{r["price"]}</b></li>'
        for r in records
    )
    return f"<ul>{''.join(rows)}</ul>"


def detail(record):
    return f'<h1>{record["name"]}</h1><p><span class="was">$9{record["price"][1:]}</span><span class="now">{record["price"]}</span></p>'


@pytest.mark.parametrize(
    ("examples", "message"),
    [
        ([example(listing(), TEAS[0], {"name": "$2.50", "price": "Sencha"})], 'record 1 and .*record 2 have "name" and "price" the other way round'),
        ([example(detail(TEAS[0]), TEAS[0]), example(detail(TEAS[1]), {"name": "$2.50", "price": "Sencha"})], "the other way round"),
        ([example(listing(), TEAS[0], {"name": "Sencha", "price": "$92.50"})], 'built alike, but take "price" from different places'),
        ([example(detail(TEAS[0]), TEAS[0]), example(detail(TEAS[1]), {"name": "Sencha", "price": "$92.50"})], "from different places"),
        ([example(detail(TEAS[0]), TEAS[0], origin="line 1"), example(detail(TEAS[0]), {"name": "Assam", "price": "$91.50"}, origin="line 2")], "line 1, record 1 and line 2, record 1 label the same page"),
        ([example(listing(), *TEAS[:2], complete=True), example(listing(), TEAS[2])], '"complete", but'),
        ([example(listing(), *TEAS[:2], rejected_records=[{"name": "Assam"}])], "record 1 is also among"),
        ([example(listing(), *TEAS[:2], rejected_values={"name": ["Sencha"]})], "record 2, field \"name\" has 'Sencha'"),
        ([example(listing(), TEAS[0], {"name": "Sencha", "price": 2.5})], "record 2 has 2.5, a number, but .*record 1 has '\\$1.50', a text"),
    ],
)  # fmt: skip
def test_labels_that_contradict_each_other_are_named(examples, message):
    with pytest.raises(tw.TreeWrapperError, match=f"contradict each other.*{message}"):
        tw.learn(examples)


@pytest.mark.parametrize(
    ("examples", "options", "message"),
    [
        ([], {}, "no examples"),
        ([{"page": "1.html"}], {}, "no examples"),
        ([example(listing(), complete=True)], {}, "no values"),
        ([example(listing(), {"name": "Assam", "size": None})], {}, 'Field "size" has no value'),
        ([example(listing(), {"name": "Asam"})], {}, 'record 1, field "name": "Asam" is not on the page'),
        ([example('<b title="a">b</b>', {"name": "\0"})], {}, "is not on the page"),
        ([example(listing(), *TEAS)], {"method": "forest"}, "no method 'forest'"),
        ([example(listing(), *TEAS)], {"html_fields": ["title"]}, "labelled text fields are: name, price"),
        ([example(listing(), {f"f{n}": "Assam" for n in range(201)})], {}, "limit of 200 fields"),
    ],
)
def test_unusable_input_is_refused(examples, options, message):
    with pytest.raises(tw.TreeWrapperError, match=message):
        tw.learn(examples, **options)


@pytest.mark.parametrize(
    "record", [{"name": [["a"]]}, {"name": ["a", {"a": 1}]}, {"name": float("nan")}, {"": "x"}, "Assam"]
)
def test_a_malformed_record_is_refused(record):
    with pytest.raises(tw.TreeWrapperError, match="record 1"):
        example(listing(), record)


def test_a_record_with_its_neighbours_value_is_refused():
    with pytest.raises(
        tw.TreeWrapperError, match="""record 1 takes "name" and "price" from the page's records 1 and 2"""
    ):
        tw.learn([example(listing(), {"name": "Assam", "price": "$2.50"}, *TEAS[2:4])])


def test_one_slip_among_many_labels_is_reported():
    teas = [{"name": f"Blend {number}", "price": f"${number}.50"} for number in range(10, 30)]
    with pytest.warns(UserWarning, match="record 20"):
        wrapper = tw.learn(
            [example(listing(teas), *teas[:-1], {"name": "Blend 29", "price": "$929.50"}, complete=True)]
        )
    assert extract(wrapper, listing()) == TEAS


def test_comments_among_the_siblings_of_a_run():
    body = (
        "<div>"
        + "".join(f'<h2>{r["name"]}</h2><!-- price --><p class="price">{r["price"]}</p>' for r in TEAS)
        + "</div>"
    )
    assert extract(tw.learn([example(body, *TEAS[:2])]), body) == TEAS


def test_a_tag_that_is_never_closed():
    body = "".join(f"<font>{listing([tea])[4:-5]}" for tea in TEAS)
    assert extract(tw.learn([example(body, *TEAS[:2])]), body) == TEAS


def test_good_labels_give_no_warnings():
    assert induce([example(listing() + '<a href="/2">Next</a>', *TEAS[:2], next_page="Next")]).warnings == []


@pytest.mark.parametrize(
    ("page", "warning"),
    [
        ("<p>{price}0</p><p>{price}</p><p>{price}1</p>", "position only"),
        ('<div><p>{name}s</p><p class="css-1x9fq2">{price}</p><p>{name}</p></div><div><p>{price}0</p><p>{price}1</p></div>', '"css-1x9fq2", which looks generated'),
    ],
)  # fmt: skip
def test_fragile_rules_are_pointed_out(page, warning):
    learned = induce(
        [example(page.format(**tea), {"price": tea["price"]}, complete=True) for tea in TEAS[:3]]
    )
    assert warning in " ".join(learned.weaknesses)


SOUP = [
    "<p>",
    "</p>",
    "<div class='a b'>",
    "</div>",
    "<b>",
    "</b>",
    "<br>",
    "<li>",
    "<table><tr><td>",
    "<td>",
    "<a href='/x'>",
    "</a>",
    "<!-- c -->",
    "<o:p \x01=1>",
    "<x\x02{y z='\x03'>",
    "</html>",
    "<script>s</script>",
    "\x04",
    "Code: ",
    ", ",
    " 12 ",
    "<hr>",
]


@settings(max_examples=150)
@given(
    st.lists(st.lists(st.sampled_from(SOUP), max_size=5).map("".join), min_size=5, max_size=5),
    st.sampled_from(["tree", "tree-classic"]),
    st.integers(1, 2),
)
def test_any_markup_gives_a_wrapper_that_can_be_stored_or_an_error(tmp_path_factory, gaps, method, count):
    body = "{} Assam {} $1.50 {} Sencha {} $2.50 {}".format(*gaps)
    try:
        learned = induce([example(body, *TEAS[:count])], method)
    except tw.TreeWrapperError as error:
        assert "record" in str(error)
    else:
        learned.wrapper.save(path := tmp_path_factory.mktemp("soup") / "wrapper.json")
        records = tw.load(path).extract(document(body))
        assert learned.doubts or all(record in records for record in TEAS[:count])


LEARN_AND_PRINT = """
import sys, pathlib, scrapy_treewrapper as tw
from benchmarks.generated import Site
for seed in range(12):
    pages = [Site(seed).page(number) for number in range(2)]
    tw.learn([tw.Example(page.html, page.records[:3], url=page.url) for page in pages]).save(sys.argv[1])
    print(pathlib.Path(sys.argv[1]).read_text())
"""


def test_no_address_in_memory_is_taken_for_a_name_of_the_page(monkeypatch):
    names = []
    monkeypatch.setattr(lookalikes, "intruder_words", lambda name: names.append(name) or frozenset())
    page = "<ul><li>Kettle</li><li>Whisk</li><li>Oven</li><!-- more --><li>Lid</li></ul>"
    tw.learn([tw.Example(page, [{"name": "Kettle"}, {"name": "Whisk"}])])
    assert any("comment" in name.lower() for name in names)
    assert not any(re.search("0x[0-9a-f]{6}", name) for name in names)


def test_learning_is_deterministic(tmp_path):
    def learn(seed):
        command = [sys.executable, "-c", LEARN_AND_PRINT, str(tmp_path / "wrapper.json")]
        return subprocess.check_output(
            command, cwd=Path(__file__).parents[2], env={**os.environ, "PYTHONHASHSEED": seed}
        )

    assert learn("1") == learn("2") != b""
