"""Reads a sitemap, an index of sitemaps or a robots.txt."""

from __future__ import annotations

import gzip
import re
import zlib
from contextlib import suppress
from io import BytesIO
from typing import NamedTuple

from lxml import etree
from scrapy.http import Response

from ...documents.inputs import MAX_PAGE_BYTES
from ...errors import PageError
from ..fetching.cut_short import GZIP_SIGNATURE
from .links import address_of

_ROOT = re.compile(rb"(?:\xef\xbb\xbf)?\s*(?:<[?!][^>]*>\s*)*<(?:\w+:)?(urlset|sitemapindex)[\s>/]")
_END = re.compile(rb"</(\w+:)?(urlset|sitemapindex)\s*>|<(urlset|sitemapindex)[^>]*/>")
_IN_ROBOTS = re.compile(r"^[ \t\ufeff]*sitemap:(.*)", re.IGNORECASE | re.MULTILINE)
_EDGE = 4096


class SitemapContents(NamedTuple):
    urls: list[str]
    #: They are those of more sitemaps.
    is_index: bool


def is_sitemap(response: Response) -> bool:
    is_robots = response.url.endswith("/robots.txt") and b"sitemap:" in response.body.lower()
    return is_robots or response.body.startswith(GZIP_SIGNATURE) or bool(_ROOT.match(response.body, 0, _EDGE))


def sitemap_contents(response: Response) -> SitemapContents:
    body = response.body
    if response.url.endswith("/robots.txt"):
        found, is_index = _IN_ROBOTS.findall(body.decode(errors="replace")), True
    else:
        body = _unpacked(response)
        if not (start := _ROOT.match(body, 0, _EDGE)):
            raise PageError(f"{response.url} is not a sitemap in XML.")
        if not _END.search(body[-_EDGE:]):  # The parser would give the part that it has.
            raise PageError(f"The sitemap {response.url} is cut short. Try again.")
        root = etree.fromstring(body.lstrip(), etree.XMLParser(recover=True, resolve_entities=False))
        found, is_index = [one.text or "" for one in root.iterfind("*/{*}loc")], start[1] == b"sitemapindex"
    urls = (address_of(link, response.url) for link in map(str.strip, found) if link)
    return SitemapContents(list(dict.fromkeys(filter(None, urls))), is_index)


def _unpacked(response: Response) -> bytes:
    if not response.body.startswith(GZIP_SIGNATURE):
        return response.body
    with suppress(OSError, EOFError, zlib.error):
        body = gzip.GzipFile(fileobj=BytesIO(response.body)).read(MAX_PAGE_BYTES + 1)
        if len(body) <= MAX_PAGE_BYTES:
            return body
    raise PageError(
        f"The sitemap {response.url} is broken, or unpacks to more than {MAX_PAGE_BYTES // 2**20} MB."
    )
