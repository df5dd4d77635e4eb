"""The text of a number whose parts stand in elements of their own: raised cents, or a footnote after it."""

from __future__ import annotations

import re
from collections.abc import Container

from .parser import Element
from .text import BLOCKS, collapse, hidden_parts, seen_text, text_of, walk

_LINE_BREAK = "\0"  # The parser removes this character from pages.
_OPENS, _CLOSES = "\ud800", "\ud801"  # Nor can a tree hold these.
_EDGES = rf"[\s{_OPENS}{_CLOSES}]{{0,200}}"
_CENTS = re.compile(
    rf"(?<![\d.,])(\d{{1,3}}(?:[.,\s'’]\d{{3}}){{1,6}}|\d{{1,18}}){_EDGES}(?:[.,]{_EDGES})?"
    rf"{_OPENS}\s*[.,]?(\d\d)(?=\s*[^\d\s%{_OPENS}{_CLOSES}]{{0,3}}\s*[{_OPENS}{_CLOSES}])"
)
_STARTS_AS_CENTS = re.compile(r"\s*[.,]?\d\d(?![\d.,]\d|\d)").match
_MONEY = re.compile(r"[$£¥₹€]|\b(?:kr|zł|Kč|lei|[A-Z]{3})\b").search
_SHIFTED = {
    "sup": str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹"),
    "sub": str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉"),
}


def number_text(element: Element) -> str:
    """What a visitor sees, where digits of different elements would otherwise run into one number."""
    text = seen_text(element)
    if not len(element):
        return text
    digits = [
        one for one in element.iterdescendants("*") if _is_shifted(one) or _STARTS_AS_CENTS(one.text or "")
    ]
    raised = [one for one in digits if _is_shifted(one)]
    if not raised and not any(
        re.search(rf"\d{re.escape((one.text or '').strip()[:2])}(?![\d.,])", text) for one in digits
    ):
        return text
    without = hidden_parts(element) | set(filter(is_footnote, raised))
    if _MONEY(text) and (amount := amount_of(element, without)) != text_of(element, without):
        return amount
    pieces = [element.text or ""]
    for node, is_start in walk(element, without):
        piece = (node.text if is_start else node.tail) or ""
        if is_start and _is_shifted(node) and piece.strip().isdecimal():
            piece = piece.strip().translate(_SHIFTED[node.tag])
        pieces.append((" " if node.tag in BLOCKS else "") + piece)
    return collapse("".join(pieces))


def _is_shifted(element: Element) -> bool:
    """Lowered digits are mostly cents, but in the middle of a number they count its zeros."""
    return element.tag == "sup" or (element.tag == "sub" and (element.tail or "")[:1].isdecimal())


def is_footnote(raised: Element) -> bool:
    link = next(raised.iterancestors("a"), None)
    is_link = raised.find(".//a") is not None or (link is not None and text_of(link) == text_of(raised))
    return is_link or text_of(raised).startswith(("[", "(", "*"))


def amount_of(element: Element, without: Container[Element] = ()) -> str:
    """The text, with a decimal point before cents that stand in an element of their own."""
    if not len(element):
        return collapse(element.text)
    if not any(_STARTS_AS_CENTS(inner.text or "") for inner in element.iterdescendants()):
        return text_of(element, without)
    pieces = [element.text or ""]
    for node, is_start in walk(element, without):
        # Shops lay out the parts of a price as divs; other blocks hold separate things.
        gap = " " if node.tag == "div" else _LINE_BREAK if node.tag in BLOCKS else ""
        pieces.append(gap + _OPENS + (node.text or "") if is_start else _CLOSES + gap + (node.tail or ""))
    text, count = _CENTS.subn(lambda m: re.sub(r"\D", "", m[1]) + "." + m[2], "".join(pieces))
    if not count:
        return text_of(element, without)
    return collapse(text.replace(_OPENS, "").replace(_CLOSES, "").replace(_LINE_BREAK, " "))
