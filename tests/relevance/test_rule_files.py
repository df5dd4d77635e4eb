import json
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import scrapy_treewrapper as tw
from scrapy_treewrapper.relevance.rule_files import built_in_text

FORMATS = Path(__file__).parents[1] / "fixtures" / "formats"
PAGE = "<title>kiwi</title><p>fig fig <b>lime</b></p>"
LOW, HIGH = "if title is low then no", "if title is high then yes"
RULES = {
    "format": "treewrapper-relevance-rules",
    "version": 1,
    "method": "fuzzy",
    "inputs": {"title": {"low": [0, 0, 0.1, 0.3], "high": [0.1, 0.3, 1, 1]}},
    "output": {"no": [0, 0.1, 0.1, 0.2], "yes": [0.8, 0.9, 0.9, 1]},
    "rules": [LOW, "IF  Title IS high THEN Yes"],
}


def keywords_by(content, folder, method="fuzzy"):
    path = folder / "rules.json"
    path.write_text(json.dumps(content), encoding="utf-8-sig")
    return tw.keywords(PAGE, method=method, rules=path)


def test_a_users_rules_replace_ours(tmp_path):
    assert keywords_by(RULES, tmp_path) == [("kiwi", 0.9), ("fig", 0.1), ("lime", 0.1)]


def test_version_1_opens():
    assert tw.keywords(PAGE, 1, rules=FORMATS / "relevance-rules-1.json") == [("kiwi", 0.9)]
    assert tw.keywords(PAGE, 1, "fuzzy-classic", rules=FORMATS / "relevance-rules-1-classic.json") == [
        ("kiwi", 0.7)
    ]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"rules": [LOW]}, 'gap. Add one for "if title is high"'),
        (
            {"rules": [LOW, "if title is huge then yes"]},
            'rule 2: title has no label "huge". It has "low", "high"',
        ),
        ({"rules": [LOW, "if title is high then maybe"]}, 'rule 2: the output has no label "maybe"'),
        ({"rules": ["if emphasis is low then no"]}, 'rule 1: "emphasis" is not among the inputs'),
        ({"rules": ["if title is low or title is high then no"]}, "rule 1: write it as"),
        ({"rules": ["if title is low and title is high then no"]}, 'names "title" twice'),
        ({"rules": [LOW, HIGH] * 501}, "at most 1000"),
        ({"inputs": {"colour": {"low": [0, 0, 1, 1]}}}, 'no input "colour"'),
        ({"inputs": {"title": {"low": [0, 0, 0.2, 0.4], "high": [0.6, 0.8, 1, 1]}}}, "covers the value 0.5"),
        ({"inputs": {"title": {"low": [0, 0, 0.2, 0.4], "high": [0.4, 0.8, 1, 1]}}}, "covers the value 0.4"),
        ({"output": {"no": [0, 0.3, 0.2, 1]}}, '"no" must be the four corners'),
        ({"rule": []}, '"rule" is not known'),
        ({"method": "fuzzy-classic"}, '"position" is missing'),
        ({"version": 2}, "newer version"),
    ],
)
def test_faults_are_named(change, message, tmp_path):
    with pytest.raises(tw.TreeWrapperError, match=rf"rules\.json.*{message}"):
        keywords_by(RULES | change, tmp_path)


def test_rules_of_another_method_are_refused(tmp_path):
    with pytest.raises(tw.TreeWrapperError, match='for the method "fuzzy", not "analytical"'):
        keywords_by(RULES, tmp_path, "analytical")


@pytest.mark.parametrize("method", ["fuzzy", "fuzzy-classic"])
@settings(max_examples=200)
@given(data=st.data())
def test_any_edit_gives_a_vector_or_a_message(method, damaged, tmp_path_factory, data):
    content = damaged(json.loads(built_in_text(method)), data)
    try:
        vector = keywords_by(content, tmp_path_factory.getbasetemp(), method)
    except tw.TreeWrapperError as error:
        assert "rules.json" in str(error)
    else:
        assert [0 <= value <= 1 for _, value in vector] == [True] * 3
