"""Addresses of links and pictures."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from typing import TYPE_CHECKING, ClassVar
from urllib.parse import urljoin, urlsplit

from .base import Context, Occurrence, WithoutOptions

if TYPE_CHECKING:
    from ..documents.parser import Element

_CONTROLS = "".join(map(chr, range(33)))
_TABS_AND_NEWLINES = str.maketrans("", "", "\t\n\r")
_BEFORE_QUERY = re.compile(r"(?:https?:|(?![a-z][a-z0-9+.-]*:))[^?#]*", re.IGNORECASE).match
# Such as "../a/b.html?c": after the steps up, nothing that urljoin would change.
_SEGMENT = r"[\w%-][\w%.,+~-]*"
_PLAIN_RELATIVE = re.compile(rf"((?:\.\.?/)*)({_SEGMENT}(?:/{_SEGMENT})*/?(?:\?[^#]+)?)").fullmatch
_CANDIDATE = re.compile(r"[ \t\n\f\r,]*([^ \t\n\f\r]+)").match
_DESCRIPTORS = re.compile(r"(?:[^,(]+|\([^)]*\)?)*").match
_SIZE = re.compile(r"([0-9]{1,9})w(?: [0-9]+h)?|((?:[0-9]+(?:\.[0-9]+)?|\.[0-9]+)(?:[eE][+-]?[0-9]+)?)x")
_BACKGROUND = re.compile(
    r"""background(?:-image)?\s*:[^;(]{0,200}(?:\([^;]{0,200}?)??url\(\s*(?:"([^"]*)"|'([^']*)'|([^)]*))""",
    re.IGNORECASE,
).search
_PLACEHOLDER_NAME = re.compile(
    # These are also words in the names of real pictures, so they must be the whole name.
    r"(?:(?:img|image|ajax|default)[-_]?)?"
    r"(?:blank|pixel|transparent|loading|loader|spinner|lazy|1x1|1px|gr[ae]y|empty|clear|dummy|spacer)"
    r"(?:[-_]?(?:img|image|pixel|load|[\dx]{1,9}))?\.\w{3,4}"
).fullmatch
#: Attributes that scripts copy into `src`, whatever stands there.
_LAZY = ("data-src", "data-lazy-src", "data-original", "data-lazy", "data-lazyload", "data-echo")
_LAZY_BACKGROUNDS = ("data-bg", "data-background", "data-background-image", "data-bg-src")
_SRCSETS = ("data-srcset", "data-lazy-srcset", "srcset")
_PICTURE_FILE = re.compile(r"\S+\.(?:jpe?g|png|webp|avif|gif|svg)(?:[?#]\S*)?", re.IGNORECASE).fullmatch


@dataclass(frozen=True)
class Link(WithoutOptions):
    name: ClassVar[str] = "link"

    def read(self, text: str, context: Context) -> str | None:
        return absolute(context.base_url, text) if text else None

    def describe(self) -> str:
        return "as an absolute address"

    @classmethod
    def occurrences(cls, text: str, context: Context) -> Iterator[Occurrence]:
        if text:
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
        joined = urljoin(base_url, link)
        return _without_dot_segments(joined) if "/." in joined else joined
    except ValueError:
        return link


def srcset_candidates(text: str) -> list[tuple[str, float]]:
    """Each address in a srcset, with its width or density. An address may hold commas."""
    candidates, position = [], 0
    while (found := _CANDIDATE(text, position)) and (address := found[1].rstrip(",")):
        position, descriptors = found.end(), ""
        if address == found[1] and (rest := _DESCRIPTORS(text, position)):
            position, descriptors = rest.end(), " ".join(rest[0].split())
        if size := _SIZE.fullmatch(descriptors or "1x"):
            candidates.append((address, float(size[1] or size[2])))
    return candidates


def largest_in_srcset(text: str) -> str:
    return max(srcset_candidates(text), key=lambda candidate: candidate[1], default=("", 0))[0]


def picture_address(element: Element) -> str:
    """The address, as written, of the picture that an element shows once the page's scripts have run."""
    if element.tag == "picture":
        element = next(element.iter("img"), element)
    shown = element.get("src", "").strip() or _background(element.get("style", ""))
    is_lazy = "lazy" in element.get("class", "") and any(map(element.get, _LAZY))
    if shown and not is_lazy and not _is_placeholder(shown):
        return shown
    return next((address for address in _lazy_addresses(element) if _is_address(address)), "") or (
        shown if _is_address(shown) else ""
    )


def _is_placeholder(address: str) -> bool:
    path = address.partition("?")[0].lower()
    return (
        not _is_address(address) or "placeholder" in path or bool(_PLACEHOLDER_NAME(path.rpartition("/")[2]))
    )


def _is_address(text: str) -> bool:
    return bool(text) and not text.startswith(("data:", "about:", "#"))


def _lazy_addresses(element: Element) -> Iterator[str]:
    for name in (*_LAZY, *_LAZY_BACKGROUNDS):
        value = element.get(name, "").strip()
        if value not in ("true", "false", "1", "0"):
            yield _background(f"background:{value}") or value
    for name in _SRCSETS:
        yield largest_in_srcset(element.get(name, ""))
    for key, written in element.items():
        if str(key).startswith("data-") and _PICTURE_FILE(value := str(written).strip()):
            yield value
    for twin in (element.getnext(), element.getprevious()):
        if twin is not None and twin.tag == "noscript":
            yield from (image.get("src", "").strip() for image in twin.iter("img"))
    for picture in element.iterancestors("picture"):
        for source in picture.iter("source"):
            yield from (largest_in_srcset(source.get(name, "")) for name in _SRCSETS)


def _background(style: str) -> str:
    found = _BACKGROUND(style) if style else None
    return (found[1] or found[2] or found[3] or "").strip() if found else ""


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
    return urljoin(url, steps_up + "_")[:-1]


@lru_cache(maxsize=16)
def _origin(url: str) -> str:
    parts = urlsplit(url)
    return f"{parts.scheme}://{parts.netloc}" if parts.scheme else ""
