"""A harmless copy of a page, for the browser to show.

The copy travels as a list of nodes, never as markup. The browser builds it node by node, so its parser
cannot add a `tbody`, move a misnested tag or find a script in a text: what is shown is Scrapy's own tree.
Only the tags and attributes listed here are copied.
"""

from __future__ import annotations

import re
from enum import Enum
from typing import Any

from ..documents.page import Element
from ..pagefiles import is_url
from ..values.links import absolute
from .sheet import Sheet


class Look(Enum):
    PLAIN = "plain"  # No styles at all, so whatever they hide is shown.
    EMBEDDED = "embedded"  # The styles written in the page itself.
    SITE = "site"  # Also the style sheets and images that it links to.


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


_KEPT_TAGS = _words(
    """a abbr address article aside b bdi bdo big blockquote br button caption center cite code col colgroup
    dd del details dfn div dl dt em fieldset figcaption figure font footer h1 h2 h3 h4 h5 h6 header hgroup hr
    i img input ins kbd label legend li main mark menu nav nobr ol optgroup option p picture pre q rp rt ruby
    s samp section select small span strike strong sub summary sup table tbody td textarea tfoot th thead
    time tr tt u ul var"""
)
# Scrapy's parser puts content inside these, which a browser would not show there.
_UNWRAPPED_TAGS = _words("html head body form noscript embed source track wbr")
_DROPPED_TAGS = _words("script template iframe frame noframes noembed base param")
_CUSTOM_TAG = re.compile(r"[a-z][a-z0-9]*-[a-z0-9-]*")

_CONTENT_ATTRIBUTES = _words("alt colspan dir lang placeholder rowspan start title value")
_STYLE_ATTRIBUTES = _words(
    """align bgcolor border cellpadding cellspacing class color face height hidden id media nowrap role size
    style valign width"""
)
_STYLE_HOOK = re.compile(r"(data|aria)-(?!tw-)[a-z0-9_-]+")
_INPUT_TYPES = _words("button checkbox hidden radio submit")


def safe_copy(sheet: Sheet, look: Look) -> dict[str, Any]:
    """Nodes in page order: `[parent, text]` or `[parent, tag, attributes, number]`. -1 is the frame."""
    numbers = sheet.numbers
    nodes: list[list[Any]] = []
    pending: list[tuple[int, Element | str | None]] = [(-1, root) for root in reversed(sheet.page.roots())]
    while pending:
        parent, item = pending.pop()
        if isinstance(item, str):
            nodes.append([parent, item])
        elif item is not None and item in numbers and (shown := _shown_as(item, look, sheet.page.base_url)):
            nodes.append([parent, *shown, numbers[item]])
            if item.tag != "svg":
                for child in reversed(item):
                    pending += (numbers[item], child.tail), (numbers[item], child)
                pending.append((numbers[item], item.text))
    base = sheet.page.base_url
    return {"nodes": nodes, "base": base if look is Look.SITE and is_url(base) else None}


def _shown_as(element: Element, look: Look, base_url: str) -> tuple[str, dict[str, str]] | None:
    tag = str(element.tag)
    if tag in _DROPPED_TAGS:
        return None
    if tag in ("title", "meta"):
        name = element.get("property") or element.get("itemprop") or element.get("name") or tag
        is_shown = look is Look.PLAIN and (tag == "title" or element.get("content"))
        about = {"data-tw-name": name, "data-tw-content": element.get("content", "")}
        return ("div", about) if is_shown else None
    if tag == "link":
        address = _address(base_url, element.get("href", ""))
        is_loaded = look is Look.SITE and element.get("rel", "").lower() == "stylesheet" and is_url(address)
        about = {"rel": "stylesheet", "href": address, "media": element.get("media", "all")}
        return (tag, about) if is_loaded else None
    attributes = _safe_attributes(element, look)
    if tag == "style":
        return None if look is Look.PLAIN else (tag, attributes)
    if tag == "svg":
        return "span", {**attributes, "data-tw-icon": ""}
    if tag == "img":
        attributes |= _image_source(element, look, base_url)
    elif tag == "input" and element.get("type", "").lower() in _INPUT_TYPES:
        attributes["type"] = element.get("type", "")
    elif tag == "details":
        attributes["open"] = ""
    elif tag == "a" and element.get("href") is not None:
        attributes["data-tw-link"] = ""  # It looks like a link, and leads nowhere.
    if tag in _UNWRAPPED_TAGS:
        is_the_frames_own = tag in ("html", "body")
        return (tag, attributes) if is_the_frames_own else ("div", {**attributes, "data-tw-unwrapped": ""})
    return tag if tag in _KEPT_TAGS or _CUSTOM_TAG.fullmatch(tag) else "span", attributes


def _safe_attributes(element: Element, look: Look) -> dict[str, str]:
    return {
        str(name): str(value)
        for name, value in element.attrib.items()
        if name in _CONTENT_ATTRIBUTES
        or (look is not Look.PLAIN and (name in _STYLE_ATTRIBUTES or _STYLE_HOOK.fullmatch(str(name))))
    }


def _address(base_url: str, written: str) -> str:
    """Resolved, a missing address would be that of the page itself."""
    return absolute(base_url, written) if written.strip() else ""


def _image_source(image: Element, look: Look, base_url: str) -> dict[str, str]:
    # A script would have moved the address of a lazy image from data-src to src.
    address = _address(base_url, image.get("data-src") or image.get("src", ""))
    if address.startswith("data:image/") or (look is Look.SITE and is_url(address)):
        return {"src": address}
    return {"data-tw-placeholder": ""}
