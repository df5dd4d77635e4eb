"""The address of the picture that an element shows, and markup whose addresses work anywhere."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator
from copy import deepcopy
from typing import cast
from urllib.parse import unquote

from ..documents.page import Element, Page
from ..documents.text import inner_html
from .links import absolute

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
    r"(?:blank|pixel|transparent|loading|loader|spinner|lazy|1x1|1px|gr[ae]y|empty|clear|dummy|spacer|ph|no[-_]?(?:image|photo|pic))"
    r"(?:[-_]?(?:img|image|pixel|load|[\dx]{1,9}))?\.\w{3,4}"
).fullmatch
_FILLER = re.compile(
    r"(?<![a-z])(?:no[-_]?(?:image|img|photo|picture|pic)|placeholder)"
    r"(?:[-_]?(?:available|image|img|small|large|[\dx]{1,9})){0,2}\.\w{3,4}$|/placeholders?/"
).search
_PREVIEW = re.compile(r"(?<![a-z])(?:blur|blurred|lqip)(?![a-z])").search
#: Spares most photos the closer look.
_MAY_STAND_IN = re.compile(r"\.(?:png|gif|svg)|blur|lqip").search
_LONGEST_FILLER = 15
_WORDS = re.compile(r"[^\W_]+").findall
_ID = re.compile(r"(?<![\dx])\d{3,}(?![\dx])")
#: Attributes that scripts copy into `src`, whatever stands there.
_LAZY = ("data-src", "data-lazy-src", "data-original", "data-lazy", "data-lazyload", "data-echo")
_LAZY_BACKGROUNDS = ("data-bg", "data-background", "data-background-image", "data-bg-src")
_SRCSETS = ("data-srcset", "data-lazy-srcset", "srcset")
_IS_DRAWING = re.compile(r"\.(?:gif|svg)\b").search
_IS_PHOTO = re.compile(r"\.(?:jpe?g|webp|avif|png)\b").search
_PICTURE_FILE = re.compile(r"\S+\.(?:jpe?g|png|webp|avif|gif|svg)(?:[?#]\S*)?", re.IGNORECASE).fullmatch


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


def picture_address(element: Element, page: Page | None = None) -> str:
    """The address, as written, of the picture that an element shows once the page's scripts have run."""
    if element.tag == "picture":
        element = next(element.iter("img"), element)
    shown = element.get("src", "").strip() or _background(element.get("style", ""))
    is_lazy = "lazy" in element.get("class", "") and any(map(element.get, _LAZY))
    if shown and not is_lazy and not _is_placeholder(shown):
        return _awaited_by(element, shown, page) or shown
    return _lazy_address(element) or (shown if _is_address(shown) else "")


def _awaited_by(image: Element, shown: str, page: Page | None) -> str:
    """An address that waits for several pictures is none of them, nor is a GIF that waits for a photo."""
    if _MAY_STAND_IN(shown):
        meant = next(filter(_is_photo, _meant_addresses(image)), "")
        if meant and _stands_in(shown, meant):
            return meant
    if "data-" not in "".join(cast("list[str]", image.keys())):
        return ""
    if _IS_DRAWING(shown) and _IS_PHOTO(lazy := _lazy_address(image)):
        return lazy
    return _lazy_address(image) if page and _waits_for_several(shown, page) else ""


def _stands_in(shown: str, meant: str) -> bool:
    """A smaller copy of a picture has its folder, its name or an id. A filler has none, and is no photo."""
    if _PREVIEW(shown) and not _PREVIEW(meant):
        return True
    if not (path := unquote(shown.partition("?")[0]).lower()).endswith((".png", ".gif", ".svg")):
        return False
    (folder, _, name), meant = path.rpartition("/"), unquote(meant).lower()
    other_folder, _, other_name = meant.rpartition("/")
    stem = name.partition(".")[0]
    is_related = folder == other_folder or not set(_WORDS(stem)).isdisjoint(_WORDS(other_name))
    return not (is_related or _ID.search(path) or len(stem) > _LONGEST_FILLER)


def _waits_for_several(src: str, page: Page) -> bool:
    """Whether the pictures with this `src` have different lazy addresses. A product may be listed twice."""
    if "pictures" not in page.notes:
        page.notes["pictures"], page.notes["placeholders"] = defaultdict(list), {}
        for image in page.root.iter("img"):
            page.notes["pictures"][image.get(b"src", "").strip()].append(image)
    sharing = page.notes["pictures"][src]
    known: dict[str, bool] = page.notes["placeholders"]
    if src not in known:
        known[src] = len(sharing) > 1 and len(set(filter(None, map(_lazy_address, sharing)))) > 1
    return known[src]


def _lazy_address(element: Element) -> str:
    return next(filter(_is_address, _lazy_addresses(element)), "")


def _is_placeholder(address: str) -> bool:
    path = address.partition("?")[0].lower()
    return (
        not _is_address(address) or "placeholder" in path or bool(_PLACEHOLDER_NAME(path.rpartition("/")[2]))
    )


def is_filler(address: str) -> bool:
    """Whether its path says that the site has no picture to show."""
    return _FILLER(address.partition("?")[0].lower()) is not None


def _is_photo(address: str) -> bool:
    return bool(_IS_PHOTO(address)) and not _is_placeholder(address)


def _is_address(text: str) -> bool:
    return bool(text) and not text.startswith(("data:", "about:", "#", "{{", "${"))


def _meant_addresses(element: Element) -> Iterator[str]:
    """Those that scripts or the browser put in the place of `src`."""
    for name in (*_LAZY, *_LAZY_BACKGROUNDS):
        value = element.get(name, "").strip()
        if value not in ("", "true", "false", "1", "0"):
            yield _with_width(_background(f"background:{value}") or value, element)
    for name in _SRCSETS:
        yield largest_in_srcset(element.get(name, ""))
    if "lazy" in element.get("class", ""):
        yield from _in_noscript(element.getnext())


def _with_width(address: str, image: Element) -> str:
    """The lazysizes script fills in one of the widths that the element lists."""
    widths = re.findall(r"\b\d{1,5}\b", image.get("data-widths", "")) if "{width}" in address else ()
    return address.replace("{width}", max(widths, key=int)) if widths else address


def _in_noscript(twin: Element | None) -> Iterator[str]:
    if twin is not None and twin.tag == "noscript":
        yield from (image.get("src", "").strip() for image in twin.iter("img"))


def _lazy_addresses(element: Element) -> Iterator[str]:
    yield from _meant_addresses(element)
    for key, written in element.items():
        if str(key).startswith("data-") and _PICTURE_FILE(value := str(written).strip()):
            yield value
    for twin in (element.getnext(), element.getprevious()):
        yield from _in_noscript(twin)
    for picture in element.iterancestors("picture"):
        for source in picture.iter("source"):
            yield from (largest_in_srcset(source.get(name, "")) for name in _SRCSETS)


def _background(style: str) -> str:
    found = _BACKGROUND(style) if style else None
    return (found[1] or found[2] or found[3] or "").strip() if found else ""


def with_absolute_links(element: Element, base_url: str) -> str:
    """Its inner HTML."""
    if not base_url or not element.xpath(".//@href | .//@src | .//@srcset"):
        return inner_html(element)
    copy = deepcopy(element)
    for inner in copy.iterdescendants("*"):
        for name in ("href", "src", "poster"):
            if link := inner.get(name, "").strip():
                inner.set(name, absolute(base_url, link))
        if candidates := inner.get("srcset"):
            links = {link for link, _ in srcset_candidates(candidates)}
            parts = (
                absolute(base_url, one.rstrip(",")) + one[len(one.rstrip(",")) :]
                if one.rstrip(",") in links
                else one
                for one in candidates.split()
            )
            inner.set("srcset", " ".join(parts))
    return inner_html(copy)
