"""A harmless copy of a page, for the browser to show.

The copy travels as a list of nodes, never as markup. The browser builds it node by node, so its parser
cannot add a `tbody`, move a misnested tag or find a script in a text: what is shown is Scrapy's own tree.
Only the tags and attributes listed here are copied.
"""

from __future__ import annotations

import re
from collections import Counter
from enum import Enum
from typing import Any

from ..crawling.fetching.pagefiles import is_url
from ..documents.page import Element
from ..values.links import absolute
from ..values.pictures import picture_address
from .sheet import EmbeddedJson, Sheet


class Styling(Enum):
    PLAIN = "plain"  # No styles at all, so whatever they hide is shown.
    EMBEDDED = "embedded"  # The styles written in the page itself.
    SITE = "site"  # Also the style sheets and images that it links to.
    DATA = "data"  # The JSON in the page, or that the page is.


_KEPT_TAGS = frozenset(
    """a abbr address article aside b bdi bdo big blockquote br button caption center cite code col colgroup
    dd del details dfn dialog div dl dt em fieldset figcaption figure font footer form h1 h2 h3 h4 h5 h6
    header hgroup hr i img input ins kbd label legend li main mark menu nav nobr ol optgroup option p
    picture pre q rp rt ruby s samp section select small span strike strong sub summary sup table tbody td
    textarea tfoot th thead time tr tt u ul var""".split()
)
# Scrapy's parser puts content inside these, which a browser would not show there.
_UNWRAPPED_TAGS = frozenset("html head body noscript embed source track wbr".split())
_TABLE_TAGS = frozenset(
    "table thead tbody tfoot tr".split()
)  # A browser hides a form that stands directly in one.
_DROPPED_TAGS = frozenset("script template iframe frame noframes noembed base param".split())
_CUSTOM_TAG = re.compile(r"[a-z][a-z0-9]*-[a-z0-9-]*")

_CONTENT_ATTRIBUTES = frozenset("alt colspan dir lang placeholder rowspan start title value".split())
_STYLE_ATTRIBUTES = frozenset(
    """align bgcolor border cellpadding cellspacing class color face height hidden id media nowrap role size
    style valign width""".split()
)
_STYLE_HOOK = re.compile(r"(data|aria)-(?!tw-)[a-z0-9_-]+")
_INPUT_TYPES = frozenset("button checkbox hidden radio submit".split())
# A form takes the ids of these as names of its own, which would hide its properties from the labeller.
_FORM_CONTROLS = frozenset("button fieldset img input select textarea".split())
_ICON_TAGS = frozenset("a b button em i label span".split())


def safe_copy(sheet: Sheet, look: Styling) -> dict[str, Any]:
    """Nodes in page order: `[parent, text]` or `[parent, tag, attributes, number]`. -1 is the frame."""
    page = sheet.page
    if page.is_json:
        look, looks = Styling.DATA, [Styling.DATA]
    else:
        looks = [one for one in Styling if one is not Styling.DATA or sheet.may_hold_data]
        look = look if look in looks else Styling.EMBEDDED
    sheets = [_style_sheet(link, page.base_url) for root in page.roots() for link in root.iter("link")]
    return {
        "look": look.value,
        "looks": [one.value for one in looks],
        "nodes": _data_nodes(sheet) if look is Styling.DATA else _html_nodes(sheet, look),
        "base": page.base_url if look is Styling.SITE and is_url(page.base_url) else None,
        "style_sheets": sum(map(is_url, sheets)),
        "unreachable_style_sheets": sum(bool(address) and not is_url(address) for address in sheets),
    }


def _html_nodes(sheet: Sheet, look: Styling) -> list[list[Any]]:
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
    return nodes


def _data_nodes(sheet: Sheet) -> list[list[Any]]:
    """Each value of the JSON on a line of its own, after its key or its number."""
    nodes: list[list[Any]] = []
    for title, root in [EmbeddedJson("JSON", sheet.page.root)] if sheet.page.is_json else sheet.data():
        counts: Counter[int] = Counter()
        for value in root.iter():
            number, holder = sheet.numbers[value], value.getparent()
            parent = -1 if holder is None else sheet.numbers[holder]
            counts[parent] += 1
            key = title if holder is None else value.get("class") or str(counts[parent])
            nodes.append([parent, "div", {"data-tw-key": key}, number])
            if value.text:
                nodes.append([number, value.text])
    return nodes or [[-1, "This page’s scripts hold no data."]]


def _shown_as(element: Element, look: Styling, base_url: str) -> tuple[str, dict[str, str]] | None:
    tag = str(element.tag)
    if tag in _DROPPED_TAGS:
        return None
    if tag in ("title", "meta"):
        name = element.get("property") or element.get("itemprop") or element.get("name") or tag
        is_shown = look is Styling.PLAIN and (tag == "title" or element.get("content"))
        about = {"data-tw-name": name, "data-tw-content": element.get("content", "")}
        return ("div", about) if is_shown else None
    if tag == "link":
        address = _style_sheet(element, base_url)
        # A script switches such a style sheet on once it has arrived.
        media = "all" if element.get("onload") is not None else element.get("media", "all")
        about = {"rel": "stylesheet", "href": address, "media": media}
        return (tag, about) if look is Styling.SITE and is_url(address) else None
    attributes = _safe_attributes(element, look)
    if tag == "style":
        # The page is shown as its scripts would leave it, and styles for browsers without any often hide it.
        is_unwanted = look is Styling.PLAIN or next(element.iterancestors("noscript"), None) is not None
        return None if is_unwanted else (tag, attributes)
    if tag == "svg":
        return "span", {**attributes, "data-tw-icon": ""}
    if tag == "img":
        attributes |= _image_source(element, look, base_url)
    elif tag == "input" and element.get("type", "").lower() in _INPUT_TYPES:
        attributes["type"] = element.get("type", "")
    elif tag == "details":
        attributes["open" if element.get("open") is not None else "data-tw-folded"] = ""
    elif tag == "dialog" and look is Styling.PLAIN:
        tag = "div"
    elif tag == "dialog" and element.get("open") is not None:
        attributes["open"] = ""
    elif tag == "a" and element.get("href") is not None:
        attributes["data-tw-link"] = ""  # It looks like a link, and leads nowhere.
    if tag in _FORM_CONTROLS and next(element.iterancestors("form"), None) is not None:
        attributes.pop("id", None)
    if element.get("popover") is not None and look is not Styling.PLAIN:
        attributes["hidden"] = ""
    if _is_icon(element, look):
        attributes["data-tw-empty"] = ""
    parent = element.getparent()
    if tag in _UNWRAPPED_TAGS or (tag == "form" and parent is not None and parent.tag in _TABLE_TAGS):
        is_the_frames_own = tag in ("html", "body")
        return (tag, attributes) if is_the_frames_own else ("div", {**attributes, "data-tw-unwrapped": ""})
    return tag if tag in _KEPT_TAGS or _CUSTOM_TAG.fullmatch(tag) else "span", attributes


def _is_icon(element: Element, look: Styling) -> bool:
    """Whether an element without text may stand for something: a star, an arrow, a background picture."""
    if (
        len(element)
        or (element.text or "").strip()
        or element.tag in ("img", "input", "br", "hr", "td", "th")
    ):
        return False
    if element.tag in _ICON_TAGS or look is Styling.PLAIN:
        return len(element.attrib) > 0
    is_labelled = "aria-label" in element.attrib or "title" in element.attrib
    return is_labelled or bool(picture_address(element)) or _is_in_a_row(element)


def _is_in_a_row(element: Element) -> bool:
    neighbours = (one for one in (element.getprevious(), element.getnext()) if one is not None)
    return any(one.tag == element.tag and not len(one) and not (one.text or "").strip() for one in neighbours)


def _style_sheet(link: Element, base_url: str) -> str:
    """The address of the style sheet that a link loads, at once or through a script; otherwise empty."""
    kinds = link.get("rel", "").lower().split()
    is_preloaded = "preload" in kinds and link.get("as", "").lower() == "style"
    if is_preloaded or ("stylesheet" in kinds and "alternate" not in kinds):
        return _address(base_url, link.get("href") or link.get("data-href", ""))
    return ""


def _safe_attributes(element: Element, look: Styling) -> dict[str, str]:
    return {
        str(name): str(value)
        for name, value in element.attrib.items()
        if name in _CONTENT_ATTRIBUTES
        or (look is not Styling.PLAIN and (name in _STYLE_ATTRIBUTES or _STYLE_HOOK.fullmatch(str(name))))
    }


def _address(base_url: str, written: str) -> str:
    """Resolved, a missing address would be that of the page itself."""
    return absolute(base_url, written) if written.strip() else ""


def _image_source(image: Element, look: Styling, base_url: str) -> dict[str, str]:
    address = _address(base_url, picture_address(image) or image.get("src", ""))
    if address.startswith("data:image/") or (look is Styling.SITE and is_url(address)):
        return {"src": address}
    return {"data-tw-placeholder": ""}
