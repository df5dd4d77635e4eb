import asyncio
import gzip
import zlib

import pytest
from hypothesis import given
from hypothesis import strategies as st
from scrapy.http import HtmlResponse

from scrapy_treewrapper import TreeWrapperError
from scrapy_treewrapper.crawling.fetching.pagefiles import save_response
from scrapy_treewrapper.labels.page_store import PageStore

URL = "https://shop.example/a?x=1&y=2"
HTML = b"Content-Type: text/html; charset=koi8-r"
BODY = "<p>чай</p>".encode("koi8-r")


def cache(folder, name, url=URL, status=200, headers=HTML, body=BODY):
    (folder / name).mkdir(exist_ok=True)
    (folder / name / "meta").write_text(repr({"url": url, "response_url": url, "status": status}))
    (folder / name / "response_headers").write_bytes(headers)
    (folder / name / "response_body").write_bytes(body)


@pytest.mark.parametrize(
    ("encoding", "body"),
    [
        (b"gzip", gzip.compress(BODY)),
        (b"deflate, gzip", gzip.compress(zlib.compress(BODY))),
        (b"identity", BODY),
    ],
    ids=["gzip", "two layers", "identity"],
)
def test_a_body_is_unpacked_and_decoded_by_its_headers(tmp_path, encoding, body):
    cache(tmp_path, "a", headers=HTML + b"\r\nContent-Encoding: " + encoding, body=body)
    assert PageStore([tmp_path]).find(URL).read().source == "<p>чай</p>"


def test_a_large_body_is_unpacked_inside_a_running_loop(tmp_path):
    async def read():
        return PageStore([tmp_path]).find(URL).read().source

    cache(tmp_path, "a", headers=HTML + b"\r\nContent-Encoding: gzip", body=gzip.compress(BODY * 5000, 0))
    assert asyncio.run(read()) == "<p>чай</p>" * 5000


def test_a_body_that_unpacks_past_the_limit(tmp_path):
    cache(tmp_path, "a", headers=HTML + b"\r\nContent-Encoding: gzip", body=gzip.compress(b" " * 2**27, 1))
    with pytest.raises(TreeWrapperError, match="cannot be unpacked"):
        PageStore([tmp_path]).find(URL).read()


def test_redirects_are_followed_and_errors_passed_over(tmp_path):
    cache(tmp_path, "a")
    cache(tmp_path, "b", "https://shop.example/old", 302, b"Location: /a?y=2&x=1")
    cache(tmp_path, "c", "https://shop.example/loop", 301, b"Location: /loop")
    cache(tmp_path, "d", "https://shop.example/error", 503)
    save_response(
        HtmlResponse("https://shop.example/new", body=b"<p>"), tmp_path, "https://shop.example/asked"
    )
    store = PageStore([tmp_path])
    found = {name: store.find(f"https://shop.example/{name}") for name in ("old", "loop", "error", "asked")}
    assert {name: page and page.url for name, page in found.items()} == {
        "old": URL,
        "loop": None,
        "error": None,
        "asked": "https://shop.example/new",
    }


def test_a_dbm_cache_is_refused(tmp_path):
    (tmp_path / "spider.db").write_bytes(b"\0")
    with pytest.raises(TreeWrapperError, match="DBM"):
        PageStore([tmp_path])


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("cache")


@given(
    st.sampled_from(["meta", "response_headers", "response_body"]),
    st.sampled_from([200, 301]),
    st.integers(0, 100),
    st.binary(max_size=20),
)
def test_any_damaged_entry(folder, name, status, start, inserted):
    cache(folder, "a", status=status, headers=HTML + b"\r\nLocation: /b")
    data = (folder / "a" / name).read_bytes()
    (folder / "a" / name).write_bytes(data[:start] + inserted + data[start + 3 :])
    try:
        assert all(page.read().root is not None for page in PageStore([folder]).pages)
    except TreeWrapperError as error:
        assert str(error)
