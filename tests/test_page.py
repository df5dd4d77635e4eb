"""Pages in every form that the interface takes, and those that it refuses."""

import shutil
from pathlib import Path

import pytest
from lxml import etree
from parsel import Selector
from scrapy.http import HtmlResponse, Response, TextResponse

import scrapy_treewrapper as tw
from scrapy_treewrapper.crawling.fetching.pagefiles import read_page, save_response
from scrapy_treewrapper.documents import inputs, parser
from scrapy_treewrapper.documents.inputs import as_page
from scrapy_treewrapper.storage.files import write_atomically
from tests.support.learning import URL, example, response

ROWS = '<ul><li class="tea"><a href="a">Чай</a></li><li class="tea"><a href="b">Maté</a></li></ul>'


@pytest.fixture(scope="module")
def wrapper():
    return tw.learn([example(ROWS, {"name": "Чай", "link": "a"}, {"name": "Maté", "link": "b"})])


@pytest.mark.parametrize(
    ("page", "link"),
    [
        (response(ROWS), f"{URL}a"),
        (response(ROWS).selector, f"{URL}a"),
        (response(ROWS).css("ul")[0], f"{URL}a"),
        (TextResponse(URL, body=ROWS, encoding="utf-8"), f"{URL}a"),
        (response(f'<base href="/other/">{ROWS}'), "https://shop.example/other/a"),
        (response(f'<base href="http://[broken">{ROWS}'), f"{URL}a"),
        (Selector(ROWS), "a"),
        (ROWS, "a"),
        (ROWS.encode(), "a"),
        (f'<meta charset="utf-16">{ROWS}'.encode("utf-16"), "a"),
        (f'<?xml version="1.0" encoding="latin-1"?>{ROWS}\ud800', "a"),
        (ROWS[:-12], "a"),
    ],
    ids=range(12),
)
def test_every_form_gives_the_same_records(wrapper, page, link):
    first = wrapper.extract(page)[0]
    assert first == {"name": "Чай", "link": link}
    assert {type(value) for value in first.values()} == {str}


@pytest.mark.parametrize(
    "page",
    [
        "",
        " ",
        "<!-- -->",
        '{"a": 1}',
        HtmlResponse(URL, body=bytes(range(256))),
        Response(URL, body=b"\x89PNG"),
        TextResponse(URL, body=b"[1]"),
        Selector("[1]"),
    ],
    ids=range(8),
)
def test_a_page_with_nothing_gives_nothing(wrapper, page):
    assert wrapper.extract(page) == []
    assert wrapper.diagnose(page)


def test_the_shared_tree_is_left_as_it_was():
    body = "<dl>" + "".join(f"<dt>{name}</dt><dd>${len(name)}</dd>" for name in ("Assam", "Sencha")) + "</dl>"
    wrapper = tw.learn([example(body, {"name": "Assam", "price": "$5"}, {"name": "Sencha", "price": "$6"})])
    page = response(body)
    before = etree.tostring(page.selector.root)
    assert len(wrapper.extract(page)) == 2
    assert etree.tostring(page.selector.root) == before


def test_nesting_up_to_the_limit_works_and_past_it_is_refused(wrapper):
    assert len(wrapper.extract("<div>" * 2000 + ROWS)) == 2
    assert tw.learn([example("<div>" * 2000 + "<h1>Deep</h1>", {"name": "Deep"})]).fields == ("name",)
    with pytest.raises(tw.TreeWrapperError, match="nested past the limit of 2,048"):
        wrapper.extract("<div>" * 2100 + ROWS)


def test_a_page_past_the_size_limit_is_refused(wrapper, monkeypatch):
    monkeypatch.setattr(inputs, "MAX_PAGE_BYTES", 2**20)
    with pytest.raises(tw.TreeWrapperError, match="past the limit of 1 MB"):
        wrapper.extract(response(ROWS + " " * 2**21))


def test_what_is_not_a_page(wrapper):
    with pytest.raises(tw.TreeWrapperError, match="not int"):
        wrapper.extract(5)


def test_a_saved_response_keeps_its_address_and_encoding(tmp_path):
    saved = read_page(save_response(HtmlResponse(URL, body="<p>Чай</p>", encoding="koi8-r"), tmp_path))
    assert (saved.url, saved.source) == (URL, "<p>Чай</p>")


def test_version_1_of_a_page_note(tmp_path):
    (tmp_path / "1.html").write_bytes("<p>Чай</p>".encode("cp1251"))
    shutil.copy(Path(__file__).parent / "fixtures" / "formats" / "page-note-1.json", tmp_path / "1.html.meta")
    saved = read_page(tmp_path / "1.html")
    assert (saved.url, saved.source) == (URL, "<p>Чай</p>")


def test_an_interrupted_write_leaves_the_old_file_and_no_other(tmp_path, monkeypatch):
    def interrupt(_):
        raise KeyboardInterrupt

    (tmp_path / "wrapper.json").write_text("old")
    monkeypatch.setattr("os.fsync", interrupt)
    with pytest.raises(KeyboardInterrupt):
        write_atomically(tmp_path / "wrapper.json", b"new")
    assert [(file.name, file.read_text()) for file in tmp_path.iterdir()] == [("wrapper.json", "old")]


@pytest.mark.parametrize(
    ("page", "advice"),
    [
        (Path("pages/1"), "read_bytes"),
        ("my pages/list.HTML", "read_bytes"),
        ("C:\\pages\\1.json", "read_bytes"),
        (f" {URL}\n", "downloads nothing"),
    ],
)
def test_a_name_or_an_address_is_not_a_page(wrapper, page, advice):
    with pytest.raises(tw.TreeWrapperError, match=advice):
        wrapper.extract(page)


def test_a_saved_response_keeps_its_date_and_language(tmp_path):
    headers = {"Date": "Tue, 12 Mar 2024 15:00:00 GMT", "Content-Language": "de-AT"}
    sent = HtmlResponse(URL, body=b"<p>", headers=headers)
    for page in (as_page(sent), as_page(sent.selector), read_page(save_response(sent, tmp_path))):
        assert (page.date.isoformat(), page.language) == ("2024-03-12T15:00:00+00:00", "de")
    page = as_page(HtmlResponse(URL, body=b'<html lang="PT-br">', headers=headers | {"Date": "soon"}))
    assert (page.date, page.language) == (None, "pt")


def test_a_fault_is_kept_once():
    page = as_page(ROWS)
    for message in "aba":
        page.report("kind", message)
    assert page.faults == [("kind", "a"), ("kind", "b")]


def test_markup_in_comments():
    page = as_page("<div><!-- note --><!-- <tr><td>1</td></tr> --><p><!-- note --></p></div>")
    assert page.markup_in(page.root.find(".//div")).findtext("tr/td") == "1"
    assert page.markup_in(page.root.find(".//p")) is None


def test_html5_entities_under_an_older_parser(monkeypatch):
    monkeypatch.setattr(parser, "READS_HTML5", False)
    html = "<p>&check; &amp;check; &eacute; &unknown;</p><script>a&check;</script>"
    assert parser.for_this_parser(html) == html.replace("&check;", "&#10003;", 1)
    page = as_page(response(html))
    assert page.root.findtext(".//p") == "✓ &check; é &unknown;"
    assert "&check; undecoded" in parser.parser_caveat(Selector("<p>&amp;check;</p>").root)


@pytest.mark.parametrize("body", [b"<p>caf\xc3\xa9 \xff\x00!", b"<meta charset=latin-1><p>caf\xc3\xa9 \xff!"])
def test_a_response_that_was_never_decoded_gives_the_tree_of_its_text(body):
    response = HtmlResponse("https://shop.example/", body=b"<html lang=fr>" + body, encoding="utf-8")
    assert as_page(response).root.findtext(".//p") == "café \ufffd!"
