"""Addresses of links and pictures."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from typing import ClassVar
from urllib.parse import urljoin, urlsplit

from .base import Context, Occurrence, WithoutOptions

#: What a site writes where a record has nothing to link to.
DEAD_LINKS = frozenset(
    ("#", "#!", "javascript:", "javascript:;", "javascript:void(0)", "javascript:void(0);")
)

_CONTROLS = "".join(map(chr, range(33)))
_TABS_AND_NEWLINES = str.maketrans("", "", "\t\n\r")
_BEFORE_QUERY = re.compile(r"(?:https?:|(?![a-z][a-z0-9+.-]*:))[^?#]*", re.IGNORECASE).match
_PATH = re.compile(r"(?:[a-zA-Z][\w+.-]*:)?(?://[^/?#]*)?([^?#]*)").match
# Such as "../a/b.html?c": after the steps up, nothing that urljoin would change.
_SEGMENT = r"[\w%-][\w%.,+~-]*"
_PLAIN_RELATIVE = re.compile(rf"((?:\.\.?/)*)({_SEGMENT}(?:/{_SEGMENT})*/?(?:\?[^#]+)?)").fullmatch


@dataclass(frozen=True)
class Link(WithoutOptions):
    name: ClassVar[str] = "link"

    def read(self, text: str, context: Context) -> str | None:
        return absolute(context.base_url, text) if text and text not in DEAD_LINKS else None

    def describe(self) -> str:
        return "as an absolute address"

    @classmethod
    def occurrences(cls, text: str, context: Context) -> Iterator[Occurrence]:
        if text and text not in DEAD_LINKS:
            yield Occurrence(absolute(context.base_url, text), 0, len(text))


def absolute(base_url: str, link: str) -> str:
    """`link` as an absolute address; only cleaned, if it has no base or is malformed."""
    link = link.strip()
    if "\\" in link or not link.isprintable():
        link = _cleaned(link)
    try:
        if link.startswith(("https://", "http://")):
            return _without_dot_segments(link) if "/." in link else link
        if not base_url:
            return link
        # urljoin costs more than all the rest of reading a record, and most links need none of its work.
        if link[:1] == "/" and link[1:2] != "/" and "/." not in link and link[-1] not in "?#":
            return _origin(base_url) + link
        if base_url.startswith(("https://", "http://")) and (plain := _PLAIN_RELATIVE(link)):
            return _folder(base_url, plain[1]) + plain[2]
        address = joined(base_url, link)
        return _without_dot_segments(address) if "/." in address else address
    except ValueError:
        return link


def joined(base_url: str, link: str) -> str:
    """urljoin drops a path's empty segments, as in an archive's "/web/2020/https://shop.example/"."""
    if "\0" in base_url or "\0" in link:
        return urljoin(base_url, link)
    base_url, link = (_with_empty_segments_marked(text) for text in (base_url, link))
    return urljoin(base_url, link).replace("\0", "")


def _with_empty_segments_marked(address: str) -> str:
    found = _PATH(address)
    if not found or "//" not in found[1]:
        return address
    return address[: found.start(1)] + re.sub("/(?=/)", "/\0", found[1]) + address[found.end(1) :]


def _cleaned(link: str) -> str:
    link = link.strip(_CONTROLS).translate(_TABS_AND_NEWLINES)
    path = _BEFORE_QUERY(link)
    return path[0].replace("\\", "/") + link[path.end() :] if path else link


def _without_dot_segments(url: str) -> str:
    """urljoin resolves "/../" only in a link that names no host."""
    parts = urlsplit(url)
    if parts.scheme not in ("http", "https") or not {".", ".."} & set(parts.path.split("/")):
        return url
    return parts._replace(path=urlsplit(urljoin("http://host/", "/." + parts.path)).path).geturl()


@lru_cache(maxsize=16)
def _folder(url: str, steps_up: str) -> str:
    return joined(url, steps_up + "_")[:-1]


@lru_cache(maxsize=16)
def _origin(url: str) -> str:
    parts = urlsplit(url)
    return f"{parts.scheme}://{parts.netloc}" if parts.scheme else ""
