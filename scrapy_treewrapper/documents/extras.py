"""What stands in or beside a short value and is no part of it: a former price, a badge, a footnote's mark."""

from __future__ import annotations

import re
from copy import deepcopy
from functools import lru_cache

from .amounts import is_footnote
from .names import words_of
from .parser import Element
from .text import BLOCKS, HIGHLIGHTS, collapse, seen_text, text_of
from .visibility import is_hidden

#: The words in a class name that always mean a former price.
FORMER = frozenset(
    "through strike strikethrough struck crossed was old former compare msrp rrp uvp statt".split()
)
_BADGES = frozenset(("badge", "pill", "ribbon"))
#: Tailwind's pill, and the fonts that draw a word as an icon.
_BADGE_CLASSES = ("rounded-full", "material-icons", "material-symbols")
#: `has-old-price` names the box around both prices, or the new one.
_ABOUT_OTHERS = frozenset(("has", "with", "no", "not"))
_ONE_AMOUNT = re.compile(r"\D{0,25}\d[\d\s.,'’]{0,15}\D{0,12}").fullmatch
#: In a longer text, such parts are not told from the rest.
LONGEST_BARE = 150
#: The usual tags in a value, each with what sets it apart from the text around it.
_GAPS: dict[object, str] = dict.fromkeys((*HIGHLIGHTS, "a", "span"), "") | dict.fromkeys(
    BLOCKS - {"json"}, " "
)
_LEVELS = 3
_MOST_PARTS = 30
_FORMER_PRICE, _BADGE = "former price", "badge"


def is_former_price(element: Element) -> bool:
    """Whether the element, or a box that holds only its amount, is classed as the price before."""
    for _ in range(_LEVELS + 1):
        if (classes := element.get(b"class")) and _kind_of(classes) is _FORMER_PRICE:
            return _is_one_amount(element)
        # To count a parent's children takes as long as a list is.
        is_between = element.getnext() is not None and element.getprevious() is not None
        if is_between or (parent := element.getparent()) is None or len(parent) > 2:
            break
        element = parent
    return False


def extras_in(element: Element) -> tuple[list[Element], list[Element]]:
    """The former prices in an element, and its badges and marks. An element of many parts has none."""
    former, marks = [], []
    for number, part in enumerate(element.iterdescendants("*")):
        if number == _MOST_PARTS:
            return [], []
        kind = (classes := part.get(b"class")) and _kind_of(classes)
        if kind is _FORMER_PRICE and _is_one_amount(part):
            former.append(part)
        elif kind is _BADGE or (part.tag == "sup" and is_footnote(part)):
            marks.append(part)
    return former, marks


def plain_text(element: Element) -> str | None:
    """Its `seen_text`, or None if it has extras or is JSON. Most hold only a link or some marked words."""
    text = element.text or ""
    for part in element:
        if (
            len(part)
            or (gap := _GAPS.get(part.tag)) is None
            or is_hidden(part)
            or _kind_of(part.get(b"class", ""))
        ):
            return None if part.tag == "json" or any(extras_in(element)) else seen_text(element)
        text += f"{gap}{part.text or ''}{gap}{part.tail or ''}"
    return collapse(text)


def without(element: Element, parts: list[Element]) -> Element:
    """A copy, in which the parts are empty. Numbers stay apart."""
    copy = deepcopy(element)
    for own, copied in list(zip(element.iter(), copy.iter(), strict=True)):
        if own in parts:
            copied.text, copied[:] = " " if (own.tail or "")[:1].isdecimal() else None, []
    return copy


def _is_one_amount(element: Element) -> bool:
    return len(element) < 5 and _ONE_AMOUNT(text_of(element)) is not None


@lru_cache(maxsize=4096)
def _kind_of(classes: str) -> str | None:
    # A name with a colon, as in `hover:line-through`, holds only in some state.
    names = (set(words_of(name)) for name in classes[:300].split() if ":" not in name)
    words = {word for name in names if name.isdisjoint(_ABOUT_OTHERS) for word in name}
    if words & FORMER:
        return _FORMER_PRICE
    return _BADGE if words & _BADGES or any(name in classes for name in _BADGE_CLASSES) else None
