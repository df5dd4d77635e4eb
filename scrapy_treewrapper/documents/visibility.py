"""The parts of a page that a visitor does not see, or sees struck out."""

from __future__ import annotations

import re
from collections.abc import Container, Iterable, Sequence
from functools import lru_cache
from typing import Any, cast

from lxml import etree

from .parser import Element

_NEVER_SHOWN = frozenset(("template", "noscript"))
#: A ruby's reading stands above its word. What a player or a frame holds is for browsers that lack them.
_NO_TEXT = _NEVER_SHOWN | {"rt", "rp", "audio", "video", "canvas", "iframe"}
STRUCK = frozenset(("del", "s", "strike"))
_MAY_HIDE = _NO_TEXT | STRUCK | {"dialog", "title", "desc"}
#: The tags that can keep all that they hold from a visitor.
HIDING_TAGS = _NEVER_SHOWN | STRUCK
_HIDING_STYLE = re.compile(r"(?<![\w-])(?:display\s*:\s*none|visibility\s*:\s*hidden)", re.IGNORECASE).search
_FOR_SCREEN_READERS = re.compile(
    r"(?<!\S)(?:[a-z]+[-_]+)?(?:sr-only|visually[-_]?hidden|screen[-_]?reader(?:[-_]?(?:text|only))?"
    r"|show-for-sr|element-invisible|assistive-text)(?!\S)",
    re.IGNORECASE,
).search
_STRUCK_BY_STYLE = etree.XPath("descendant-or-self::*/@style[contains(., 'line-through')]/..")
# One number, with at most a few words around it: "$40.00", "was 1 299 kr".
_AMOUNT = re.compile(r"\D{0,20}\d[\d\s.,'’]*\D{0,12}(?:\d[\d.,]*\D{0,4})?").fullmatch
_LONGEST_AMOUNT = 40
_BOXES = 4


def is_hidden(element: Element) -> bool:
    """Whether an element's own tag or attributes keep it from a visitor, or strike out its amount."""
    if element.tag in _MAY_HIDE and _hides_by_its_tag(element):
        return True
    for name in element.keys():  # noqa: SIM118  An element is no dict: iterating gives its children.
        if name == "class":
            if _is_for_screen_readers(element.get(b"class", "")):
                return True
        elif name == "style":
            style = element.get(b"style", "")
            if _HIDING_STYLE(style) or ("line-through" in style and _is_amount(element)):
                return True
        elif name == "hidden" and element.get(name) != "until-found":
            return True
    return False


def _hides_by_its_tag(element: Element) -> bool:
    if element.tag in STRUCK:
        return _is_amount(element)
    if element.tag == "dialog":
        return element.get("open") is None
    return element.tag in _NO_TEXT or next(element.iterancestors("svg"), None) is not None


def is_switched_off(element: Element) -> bool:
    """Whether it waits for a script to show it."""
    style = element.get(b"style")
    return element.get(b"hidden") is not None or bool(style and _HIDING_STYLE(style))


def is_in_a_hidden_box(element: Element, within: Container[Element]) -> bool:
    """Whether it or a box close around it is switched off. What hides all of `within` does not count."""
    for _ in range(_BOXES):
        if element in within or (parent := element.getparent()) is None:
            break
        if is_switched_off(element):
            return True
        element = parent
    return False


class Hidden:
    """Holds every element that `is_hidden`, and some more."""

    def __init__(self, more: Container[Element] = ()) -> None:
        self._more = more

    def __contains__(self, element: Any) -> bool:
        return is_hidden(element) or element in self._more


def unseen_in(roots: Iterable[Element], tagged: Iterable[Element], source: str | None) -> set[Element]:
    """The elements that are, or stand in, a template, a noscript or a struck-out amount.

    `tagged` are the elements under `roots` that have one of HIDING_TAGS.
    """
    suspects = list(tagged)
    if source is None or _may_strike_inline(source):
        for root in roots:
            suspects += cast("list[Element]", _STRUCK_BY_STYLE(root))
    unseen: set[Element] = set()
    for element in suspects:
        if element not in unseen and (element.tag in _NEVER_SHOWN or _is_amount(element)):
            unseen.update(element.iter())
    return unseen


class UnseenByAncestors:
    """Holds what `unseen_in` gives, but looks only above each element that it is asked about."""

    def __init__(self, roots: Sequence[Element]) -> None:
        self._known = {None: False, roots[0].getparent(): False}
        self._roots = roots

    def __contains__(self, element: Any) -> bool:
        trail, known = [], self._known
        while element not in known:
            trail.append(element)
            element = element.getparent()
        if element is None and trail and trail[-1] not in self._roots:  # It is in an embedded tree.
            return False
        is_unseen = known[element]
        for element in reversed(trail):
            if not is_unseen and (element.tag in HIDING_TAGS or "line-through" in element.get(b"style", "")):
                is_unseen = element.tag in _NEVER_SHOWN or _is_amount(element)
            known[element] = is_unseen
        return is_unseen


def _may_strike_inline(source: str) -> bool:
    """Searching the source costs less than searching the tree. Most pages say it only in a style sheet."""
    at = source.find("line-through")
    while at >= 0:
        before = source[max(at - 300, 0) : at]
        if before.rfind("{") <= before.rfind("="):
            return True
        at = source.find("line-through", at + 1)
    return False


@lru_cache(maxsize=2048)
def _is_for_screen_readers(classes: str) -> bool:
    return _FOR_SCREEN_READERS(classes) is not None and "not-sr-only" not in classes


def _is_amount(element: Element) -> bool:
    text = ""
    for piece in element.itertext():
        text += " ".join(str(piece).split())
        if len(text) > _LONGEST_AMOUNT:
            return False
    return _AMOUNT(text) is not None
