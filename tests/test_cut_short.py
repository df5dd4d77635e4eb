import gzip
import zlib

import brotli
import pytest
from scrapy.downloadermiddlewares.httpcompression import ACCEPTED_ENCODINGS

from scrapy_treewrapper.crawling.fetching.cut_short import _first_installed
from scrapy_treewrapper.errors import PageError
from scrapy_treewrapper.labels.http_cache import CachedResponse
from tests.support.bookshop import isbn, list_page, save_wrapper, stock
from tests.support.crawl import crawl
from tests.support.server import Reply

PAGE = list_page(1, "/list/2").encode()
#: The page, as far as the first digit of its last price.
START = PAGE[: PAGE.index(b"13.50") + 1]
MINIFIED = list_page(1).removesuffix("</body></html>").encode()
NO_LENGTH = {"Content-Length": None}


def unfinished(encoding, data):
    """A stream that holds all of `data`, and then stops."""
    if encoding == "br":
        stream = brotli.Compressor()
        return stream.process(data) + stream.flush()
    if encoding == "zstd":
        return finished(encoding, data + bytes(range(256)) * 1000 + PAGE)[:-5]
    stream = zlib.compressobj(wbits=31 if encoding == "gzip" else 15)
    return stream.compress(data) + stream.flush(zlib.Z_SYNC_FLUSH)


def finished(encoding, data):
    zstd = _first_installed("compression.zstd", "backports.zstd")
    return {"gzip": gzip, "deflate": zlib, "br": brotli, "zstd": zstd}[encoding].compress(data)


def packed(encoding, body):
    return Reply(body, headers={"Content-Encoding": encoding})


def crawl_all(site, tmp_path, replies, **settings):
    site.pages = {f"/list/{number}": reply for number, reply in enumerate(replies, 10)}
    return crawl(urls=map(site.url, site.pages), wrappers=[save_wrapper(tmp_path, "paged")], **settings)


def test_a_body_cut_short_is_reported_and_gives_no_half_of_a_value(site, tmp_path):
    replies = [
        Reply(START, headers=NO_LENGTH),
        Reply(START[:-1], headers=NO_LENGTH),
        Reply(START, headers={"Content-Length": len(PAGE)}),
        *(packed(encoding, unfinished(encoding, START)) for encoding in ("gzip", "deflate", "br")),
        packed("gzip, br", brotli.compress(unfinished("gzip", START))),
    ]
    result = crawl_all(site, tmp_path, replies, DOWNLOAD_FAIL_ON_DATALOSS=False, COMPRESSION_MAX_ENCODINGS=2)
    assert result.stats["treewrapper/paged/problems/cut_short"] == len(replies)
    assert result.column("price").count(12.5) == len(replies)
    assert set(result.column("price")) == {11.5, 12.5, None}
    assert sum("was cut short" in warning for warning in result.warnings) == 1


def test_a_wrong_checksum_is_reported(site, tmp_path):
    damaged = gzip.compress(MINIFIED, 0).replace(b"12.50", b"92.50")
    assert (
        crawl_all(site, tmp_path, [packed("gzip", damaged)]).stats["treewrapper/paged/problems/cut_short"]
        == 1
    )


@pytest.mark.skipif(b"zstd" not in ACCEPTED_ENCODINGS, reason="this Scrapy has no zstd")
def test_zstd(site, tmp_path):
    replies = [packed("zstd", pack("zstd", MINIFIED)) for pack in (finished, unfinished)]
    assert crawl_all(site, tmp_path, replies).stats["treewrapper/paged/problems/cut_short"] == 1


def test_whole_bodies_are_not_reported_however_they_come(site, tmp_path):
    replies = [
        Reply(list_page(1) + "served in 3 ms", headers=NO_LENGTH),
        Reply(MINIFIED, headers=NO_LENGTH),
        *(packed(encoding, finished(encoding, MINIFIED)) for encoding in ("gzip", "deflate", "br")),
        packed("deflate", zlib.compress(MINIFIED)[2:-4]),
        packed("gzip", gzip.compress(MINIFIED[:99]) + gzip.compress(MINIFIED[99:]) + b"\r\n"),
    ]
    result = crawl_all(site, tmp_path, replies)
    assert result.column("price").count(13.5) == len(replies)
    assert result.warnings == []


def test_a_joined_page_is_checked_too(site, tmp_path):
    first = stock(site, 1)
    site.pages["/book/2"] = Reply(site.pages["/book/2"].partition("-1002")[0], headers=NO_LENGTH)
    wrappers = [save_wrapper(tmp_path, "books"), save_wrapper(tmp_path, "detail")]
    result = crawl(urls=[first], wrappers=wrappers, follow={"books.link": "detail"})
    assert set(result.column("isbn")) == {isbn(1), None, isbn(3)}
    assert result.stats["treewrapper/detail/problems/cut_short"] == 1


def test_the_http_cache_gives_whole_pages_only(site, tmp_path):
    replies = [packed("br", brotli.compress(MINIFIED)), packed("gzip", unfinished("gzip", START))]
    crawl_all(site, tmp_path, replies, HTTPCACHE_ENABLED=True, HTTPCACHE_DIR=str(tmp_path / "cache"))
    whole, cut = sorted(map(CachedResponse.read, tmp_path.glob("cache/*/*/*")), key=lambda entry: entry.url)
    assert whole.page().source == MINIFIED.decode()
    with pytest.raises(PageError, match="was cut short"):
        cut.page()
