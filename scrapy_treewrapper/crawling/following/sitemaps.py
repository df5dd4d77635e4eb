"""Reads a sitemap, an index of sitemaps or a robots.txt, through Scrapy's own reader."""

from __future__ import annotations

import re
from typing import NamedTuple

from scrapy.http import Response
from scrapy.utils.gz import gunzip, gzip_magic_number
from scrapy.utils.sitemap import Sitemap, sitemap_urls_from_robots

from ...documents.inputs import MAX_PAGE_BYTES
from ...errors import PageError
from .links import address_of

_ROOT = re.compile(rb"(?:\xef\xbb\xbf)?\s*(?:<[?!][^>]*>\s*)*<(?:\w+:)?(urlset|sitemapindex)[\s>/]")
_END = re.compile(rb"</(\w+:)?(urlset|sitemapindex)\s*>|<(urlset|sitemapindex)[^>]*/>")
_EDGE = 4096


class SitemapContents(NamedTuple):
    urls: list[str]
    #: They are those of more sitemaps.
    is_index: bool


def is_sitemap(response: Response) -> bool:
    is_robots = response.url.endswith("/robots.txt") and b"sitemap:" in response.body.lower()
    return is_robots or gzip_magic_number(response) or bool(_ROOT.match(response.body, 0, _EDGE))


def sitemap_contents(response: Response) -> SitemapContents:
    body = response.body
    if response.url.endswith("/robots.txt"):
        found, is_index = list(sitemap_urls_from_robots(body, response.url)), True
    else:
        try:
            body = gunzip(body, max_size=MAX_PAGE_BYTES) if gzip_magic_number(response) else body
        except (OSError, ValueError):
            raise PageError(
                f"The sitemap {response.url} is broken, or unpacks to more than {MAX_PAGE_BYTES // 2**20} MB."
            ) from None
        if not _ROOT.match(body, 0, _EDGE):
            raise PageError(f"{response.url} is not a sitemap in XML.")
        if not _END.search(body[-_EDGE:]):  # Scrapy's reader would give the part that it has.
            raise PageError(f"The sitemap {response.url} is cut short. Try again.")
        sitemap = Sitemap(body.lstrip())
        found, is_index = [entry["loc"] for entry in sitemap], sitemap.type == "sitemapindex"
    urls = (address_of(link, response.url) for link in found if link)
    return SitemapContents(list(dict.fromkeys(filter(None, urls))), is_index)
