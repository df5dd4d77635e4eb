import json
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from scrapy_treewrapper import TreeWrapperError
from scrapy_treewrapper.rewriting import Rules, load_rules

FORMATS = Path(__file__).parents[1] / "fixtures" / "formats"


def translation(*rules):
    return {"kind": "translation", "syntax": "xml", "rules": list(rules)}


def load(content):
    return Rules.from_json(content, "rules.json")


@pytest.mark.parametrize(
    ("name", "source", "wanted"),
    [
        (
            "rules-1-erasing.json",
            '<div><span><b style="x">a</b></span></div><div>b<img data-src="c"><script>d</script></div>',
            '<strong>a</strong> b<img src="c">',
        ),
        (
            "rules-1-translation.json",
            '<book id="4"><title>a</title><author><name lang="en">b</name></author></book>',
            '<book><id>4</id><author><fullname lang="en">b</fullname></author><title>a</title></book>',
        ),
    ],
)
def test_version_1_opens_and_is_written_the_same(name, source, wanted, tmp_path):
    rules = load_rules(FORMATS / name)
    assert rules.apply(source) == wanted
    rules.save(tmp_path / name)
    assert (tmp_path / name).read_text() == (FORMATS / name).read_text()


def test_html_names_may_be_typed_in_any_case():
    assert (
        load({"rename": {"B": "strong"}, "unwrap": [" Span"]}).apply("<SPAN><b>a</b></SPAN>")
        == "<strong>a</strong>"
    )


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ({"unwarp": []}, 'Did you mean "unwrap"'),
        ({"unwrap": "span"}, '"unwrap" must be a list'),
        ({"unwrap": ["<span>"]}, "not the bare name"),
        ({"unwrap": ["span, font"]}, "not the bare name"),
        ({"remove": ["#text"]}, "is not a tag"),
        ({"rename": {"b": "i"}, "remove": ["b"]}, '"b" already has a rule'),
        ({"rename": {"b": "img onerror=x"}}, "cannot be written as the name"),
        ({"attributes": {"*": ["style"]}}, "needs an object"),
        ({"kind": "translation", "rename": {}}, '"rename" is not known'),
        (translation({"from": [["a"]]}), 'rule 1: "to" must be a list'),
        (translation({"from": [], "to": [["a"]]}), "matches nothing"),
        (translation({"from": [["a", "$1"]], "to": ["$1", "$1"]}), "must be linear"),
        (translation({"from": [["a"]], "to": ["$1"]}), "is not matched"),
        (translation({"from": [["a", {"*": "$1"}]], "to": ["$1"]}), "in the same role"),
        (translation({"from": ["$1*"], "to": []}), "last child"),
        (translation({"from": [["a"]], "to": ["$ 5"]}), "is not a variable"),
    ],
)
def test_wrong_edits_are_named(content, message):
    with pytest.raises(TreeWrapperError, match=f"rules.json.*{message}"):
        load(content)


def test_a_newer_or_truncated_file_is_refused(tmp_path):
    path = tmp_path / "rules.json"
    path.write_text('{"format": "treewrapper-rules", "version": 2}')
    with pytest.raises(TreeWrapperError, match="newer version"):
        load_rules(path)
    path.write_text((FORMATS / "rules-1-erasing.json").read_text()[:70])
    with pytest.raises(TreeWrapperError, match="not valid JSON"):
        load_rules(path)


def test_rules_that_multiply_a_document_are_stopped():
    rules = load(translation({"from": [["a"]], "to": ["x" * 1_000_000]}))
    with pytest.raises(TreeWrapperError, match="stopped at its budget"):
        rules.apply("<r>" + "<a/>" * 1000 + "</r>")


def test_a_long_run_that_never_matches_stays_within_the_budget():
    source = "<r>" + "<a/> " * 20_000 + "</r>"
    assert load(translation({"from": ["$1:a", "$2:b"], "to": ["$2", "$1"]})).apply(source) == source


WORDS = st.sampled_from(
    ["a", "b", "r", "*", "$1", "$2", "$1*", "$1:a", "$2:#text", "$$", "#text", "#comment", "", " "]
)
VALUES = st.recursive(
    WORDS | st.none() | st.integers(),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(WORDS, inner, max_size=2),
    max_leaves=8,
)
PATTERNS = st.lists(
    st.recursive(WORDS, lambda inner: st.lists(inner | st.dictionaries(WORDS, WORDS), max_size=3)), max_size=2
)
ERASING = st.dictionaries(
    st.sampled_from(["kind", "syntax", "rename", "unwrap", "remove", "attributes", "rules"]), VALUES
)
TRANSLATIONS = st.fixed_dictionaries({"from": PATTERNS, "to": PATTERNS}, optional={"in": VALUES}).map(
    translation
)


@given(ERASING | TRANSLATIONS)
def test_any_content_gives_working_rules_or_our_error(content):
    try:
        rules = load(json.loads(json.dumps(content)))
        assert isinstance(rules.apply('<r><a b="c">d<a/></a><!--e--><b/></r>') + str(rules), str)
    except TreeWrapperError as error:
        assert str(error).startswith(("rules.json", "The markup"))
