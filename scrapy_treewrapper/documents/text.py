"""The text of elements, as records hold it."""

from __future__ import annotations

from collections.abc import Container, Iterable
from html import escape

from lxml import etree

from .page import Element

#: Elements that a browser sets apart from the text around them.
BLOCKS = frozenset(
    "address article aside blockquote body br caption center dd details dialog div dl dt fieldset figcaption "
    "figure footer form h1 h2 h3 h4 h5 h6 head header hr legend li main menu nav ol option p pre section "
    "summary table tbody td tfoot th thead title tr ul".split()
)
#: Elements whose content is not text of the page.
UNSEEN = frozenset(("script", "style"))
#: What sites put around the words that were searched for.
HIGHLIGHTS = frozenset(("b", "em", "i", "mark", "strong", "u", "wbr"))

_NOT_PLAIN = BLOCKS | UNSEEN
_LINE_BREAK = "\0"  # The parser removes this character from pages.


def collapse(text: str | None) -> str:
    if not text:
        return ""
    text = text.strip()
    return text if "  " not in text and text.isprintable() else " ".join(text.split())


def text_of(element: Element, without: Container[Element] = ()) -> str:
    """All of an element's text. Line breaks and the edges of blocks count as spaces."""
    if not len(element):
        return collapse(element.text)
    if not without:
        for inner in element.iterdescendants():
            if inner.tag in _NOT_PLAIN:
                break
        else:
            return collapse(etree.tostring(element, method="text", encoding="unicode", with_tail=False))
    return collapse(_flow(element.text, element, " ", without))


def lines_of(element: Element) -> list[str]:
    return _filled(_flow(element.text, element, _LINE_BREAK).split(_LINE_BREAK))


def text_nodes_of(element: Element) -> list[str]:
    """The runs of text directly in an element, between its children."""
    return _filled([element.text, *(child.tail for child in element)])


def own_text_of(element: Element) -> str:
    """An element's text without that of its children, highlighted words aside."""
    return text_of(element, {child for child in element if child.tag not in HIGHLIGHTS})


def text_after(element: Element) -> str:
    """The text that follows a caption: up to the end of its line, or to the next element of its kind."""
    inline = []
    for sibling in element.itersiblings():
        if sibling.tag in BLOCKS or (sibling.tag == element.tag and sibling.attrib == element.attrib):
            break
        inline.append(sibling)
    return collapse(_flow(element.tail, inline, " "))


def inner_html(element: Element) -> str:
    children = (etree.tostring(child, method="html", encoding="unicode") for child in element)
    return (escape(element.text or "", quote=False) + "".join(children)).strip()


def _filled(texts: Iterable[str | None]) -> list[str]:
    return [text for text in map(collapse, texts) if text]


def _flow(start: str | None, elements: Iterable[Element], edge: str, without: Container[Element] = ()) -> str:
    """The text of `elements` and their tails, with `edge` around each block. Trees outgrow recursion."""
    pieces = [start or ""]
    pending: list[Element | str] = [*elements]
    pending.reverse()
    while pending:
        node = pending.pop()
        if isinstance(node, str):
            pieces.append(node)
            continue
        tag = node.tag
        gap = edge if tag in BLOCKS else ""
        pending.append(gap + (node.tail or ""))
        if isinstance(tag, str) and tag not in UNSEEN and node not in without:
            pieces.append(gap + (node.text or ""))
            if len(node):
                pending.extend(reversed(node))
    return "".join(pieces)
