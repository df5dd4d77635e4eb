"""Addresses of links and pictures."""

from __future__ import annotations

from functools import lru_cache
from urllib.parse import urljoin, urlsplit


def absolute(base_url: str, link: str) -> str:
    """`link` as an absolute address; as it is, if it has no base or is malformed."""
    link = link.strip()
    if not base_url or link.startswith(("https://", "http://")):
        return link
    try:
        # urljoin costs more than all the rest of reading a record, and most links need none of its work.
        if link[:1] == "/" and link[1:2] != "/" and "/." not in link and link[-1] not in "?#":
            return _origin(base_url) + link
        return urljoin(base_url, link)
    except ValueError:
        return link


@lru_cache(maxsize=16)
def _origin(url: str) -> str:
    parts = urlsplit(url)
    return f"{parts.scheme}://{parts.netloc}" if parts.scheme else ""
