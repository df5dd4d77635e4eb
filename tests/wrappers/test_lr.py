from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import scrapy_treewrapper as tw
from scrapy_treewrapper.wrappers.lr import DECODERS, LRWrapper

FIXTURE = Path(__file__).parents[1] / "fixtures" / "formats" / "wrapper-1-lr.json"


def load(**content):
    return LRWrapper.from_json(content, "lr.json")


def test_version_1_opens_and_can_be_saved_again(tmp_path):
    wrapper = tw.load(FIXTURE)
    data = '[{"price": 1.250, "name": "T\\u00e9", "url": "\\/t"}]'
    page = f'<base href="https://shop.example/"><script>{data}</script>'
    assert wrapper.extract(page) == [{"name": "Té", "price": 1.25, "url": ["https://shop.example/t"]}]
    wrapper.save(tmp_path / "lr.json")
    assert tw.load(tmp_path / "lr.json").extract(page) == wrapper.extract(page)


def test_delimiters_apply_in_turn_and_may_overlap():
    wrapper = load(fields={"a": {"left": "|", "right": "|"}, "b": {"left": "|", "right": ";"}})
    assert wrapper.extract("|1|2; |3|; |unfinished|") == [{"a": "1", "b": "2"}, {"a": "3", "b": None}]


def test_markup_between_delimiters_becomes_text():
    wrapper = load(fields={"a": {"left": "[", "right": "]"}})
    assert wrapper.extract("[ a<br>b<b>c</b><!-- d --><script>e</script> &lt; 1 < 2]") == [
        {"a": "a bc < 1 < 2"}
    ]


def test_diagnose_notices_a_value_taken_from_the_next_record():
    fields = {"name": {"left": "<b>", "right": "<"}, "price": {"left": "<i>", "right": "<"}}
    wrapper = load(fields=fields, starts_once=True)
    assert wrapper.diagnose("<b>A</b><i>1</i><b>B</b><i>2</i>") == []
    assert [problem.kind for problem in wrapper.diagnose("<b>A</b><b>B</b><i>2</i>")] == ["records_merged"]


@pytest.mark.parametrize("row", ["Item: {}, from: {}, price: {}\n", "<p><b>{}</b><u>{}</u><i>{}</i></p>"])
def test_a_record_that_lacks_a_field_takes_none_from_the_next(tmp_path, row):
    teas = [("Assam", "India", "4"), ("Sencha", "Japan", "7"), ("Mate", "Brazil", "3")]
    records = [dict(zip(("name", "origin", "price"), tea, strict=True)) for tea in teas]
    page = f"<pre>\n{''.join(row.format(*tea) for tea in teas)}</pre>"
    tw.learn([tw.Example(page, records[:2])], "lr").save(tmp_path / "lr.json")
    wrapper = tw.load(tmp_path / "lr.json")
    assert wrapper.diagnose(page) == []

    page = page.replace(" price: 4", "").replace("<i>4</i>", "")
    first, *others = wrapper.extract(page)
    assert (first["name"], first["price"], others) == ("Assam", None, records[1:])
    assert first["origin"] in ("India", None)  # The price's markup may be what closes it.
    assert {(one.kind, one.records) for one in wrapper.diagnose(page)} == {("record_doubtful", (0,))}


@pytest.mark.parametrize("filler", ["<a", "<!--", "<script ", "\\", '\\"', "&#1", "&a", "a"])
@pytest.mark.parametrize("written_as", DECODERS)
def test_long_unclosed_text_is_read(filler, written_as):
    """A pass that began again at each piece would not end in any time that a test allows."""
    wrapper = load(fields={"a": {"left": "[", "right": '"]', "written_as": written_as}})
    (record,) = wrapper.extract("[start " + filler * 200_000 + ' "]')
    assert record["a"].startswith("start")


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ({}, "at least one field"),
        ({"fields": {"a": {"left": "", "right": "b"}}}, 'field "a": "left" must be a text of 1 to 1,000'),
        ({"fields": {"a": {"left": "a", "rigth": "b"}}}, 'Did you mean "right"'),
        ({"fields": {"a": {"left": "a", "right": "b"}}, "page_order": ["b"]}, "must name each"),
        ({"fields": {"a": {"left": "a", "right": "b", "type": "date"}}}, 'cannot be "date"'),
    ],
)
def test_wrong_edits_are_named(content, message):
    with pytest.raises(tw.TreeWrapperError, match=message):
        load(**content)


TEXTS = st.text('a1<>&#;\\u"', max_size=3)
VALUES = st.sampled_from([*DECODERS, "link", "number", ",", True, None, 1, []])
FIELDS = st.fixed_dictionaries(
    {"left": TEXTS, "right": TEXTS}, optional=dict.fromkeys(("written_as", "type", "list"), VALUES)
)


@given(st.dictionaries(TEXTS, FIELDS | VALUES, max_size=2), st.text('a1<>&#;\\u"'))
def test_any_fields_give_a_working_wrapper_or_our_error(fields, page):
    try:
        wrapper = load(fields=fields)
    except tw.TreeWrapperError:
        return
    assert all(list(record) == list(fields) for record in wrapper.extract(page))
