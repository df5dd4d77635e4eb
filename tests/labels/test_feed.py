import pytest
from hypothesis import given
from hypothesis import strategies as st

from scrapy_treewrapper import TreeWrapperError
from scrapy_treewrapper.labels.feed import read_feed

JSON = '[\n{"t": "Thé", "seller": {"name": "Ann"}, "tags": ["a", "b"], "n": null, "k": [{}, {"w": "1"}]}\n]'
XML = (
    '<?xml version="1.0" encoding="utf-8"?>\n<items><item><t>Thé</t><seller><name>Ann</name></seller>'
    "<tags><value>a</value><value>b</value></tags><no>None</no><k><value><w>1</w></value></k></item></items>"
)
CSV = 't,tags\r\nThé,"a,b"\r\n'


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    return tmp_path_factory.mktemp("feed") / "items"


def read(path, content):
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return read_feed(path).items


@pytest.mark.parametrize(
    "content", [JSON, XML, "\ufeff" + XML, XML.replace("utf-8", "latin1").encode("latin1")]
)
def test_items_keep_only_what_a_page_could_show(path, content):
    [item] = read(path, content)
    assert item.values == {"t": "Thé", "seller": {"name": "Ann"}, "tags": ["a", "b"], "k": [{"w": "1"}]}
    assert item.origin == f"{path}, line 2"


@pytest.mark.parametrize("cell", ['"[{""by"": ""ant"", ""ok"": false}]"', "\"[{'by': 'ant', 'ok': False}]\""])
def test_a_csv_cell_may_hold_inner_records(path, cell):
    [item] = read(path, f"t,reviews\n{{A}},{cell}")
    assert item.values == {"t": "{A}", "reviews": [{"by": "ant", "ok": False}]}


def test_feeds_that_a_second_run_appended_to(path):
    assert [len(read(path, content * 2)) for content in (JSON, CSV)] == [2, 2]


def test_a_long_csv_cell(path):
    assert len(read(path, "t,text\nA," + "word " * 100_000)[0].values["text"]) > 400_000


def test_xml_entities_are_not_expanded(path, tmp_path):
    (tmp_path / "other").write_text("private")
    doctype = f'<!DOCTYPE items [<!ENTITY e SYSTEM "{(tmp_path / "other").as_uri()}">]>'
    assert read(path, f"{doctype}<items><item><t>A&e;</t></item></items>")[0].values == {"t": "A"}


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "no items"),
        ("[]", "no items"),
        ('{"page": "a.html", "records": []}', "is a label file"),
        (JSON[:-2], "not valid JSON"),
        (XML[:-5], "not well-formed"),
    ],
)
def test_unusable_feeds(path, content, message):
    with pytest.raises(TreeWrapperError, match=message):
        read(path, content)


@given(st.sampled_from([JSON, XML, CSV, ""]), st.integers(0, 200), st.integers(0, 20), st.binary(max_size=30))
def test_any_damaged_feed(path, text, start, length, inserted):
    data = text.encode()
    try:
        assert read(path, data[:start] + inserted + data[start + length :])
    except TreeWrapperError as error:
        assert str(path) in str(error)
