"""The text of elements, as records hold it."""

from __future__ import annotations

import re
from collections.abc import Callable, Container, Iterable, Iterator
from html import escape
from itertools import islice
from typing import TypeVar

from lxml import etree

from .parser import Element
from .visibility import Hidden, is_hidden

T = TypeVar("T")

ELLIPSES = ("...", "…")
#: Elements that a browser sets apart from the text around them, and the nodes of JSON.
BLOCKS = frozenset(
    "address article aside blockquote body br caption center dd details dialog div dl dt fieldset figcaption "
    "figure footer form h1 h2 h3 h4 h5 h6 head header hr legend li main menu nav ol option p pre section "
    "summary table tbody td tfoot th thead title tr ul json".split()
)
#: Elements whose content is not text of the page.
UNSEEN = frozenset(("script", "style"))
HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")
#: What sites put around the words that were searched for.
HIGHLIGHTS = frozenset(("b", "em", "i", "mark", "strong", "u", "wbr"))

_EMOJI = re.compile(
    "[#*0-9]?[©®\u200d\u203c-\u2bff\u3030\ufe0f\U0001f000-\U0001faff\U000e0020-\U000e007f]{1,16}"
).fullmatch
_LINE_BREAK = "\0"  # The parser removes this character from pages.
_RANKS = {tag: rank for rank, tag in enumerate(HEADINGS, 1)}
_LINES = frozenset("br dd dt li option tr".split())
_CELLS = frozenset(("td", "th"))


def collapse(text: str | None) -> str:
    if not text:
        return ""
    text = text.strip()
    return text if "  " not in text and text.isprintable() else " ".join(text.split())


def emoji_in(image: Element) -> str:
    """Sites draw an emoji as a picture, with the character as its `alt`.

    A row of stars or an icon is none.
    """
    alt = image.get("alt", "")
    if alt.isascii() or not _EMOJI(alt):
        return ""
    names = f"{image.get('class')} {image.get('src')}"
    is_named = any(word in names for word in ("moji", "emot", "smil", f"{ord(alt[0]):x}"))
    return alt if is_named or (max(alt) > "\ufe00" and not image.get("class")) else ""


def text_of(element: Element, without: Container[Element] = ()) -> str:
    """All of an element's text. Line breaks and the edges of blocks count as spaces."""
    if not len(element):
        return collapse(element.text)
    return collapse(_flow(element.text, element, " ", without.__contains__))


def hidden_parts(element: Element) -> set[Element]:
    """The descendants that a visitor does not see; none if the element has no other text."""
    hidden = set(filter(is_hidden, element.iterdescendants(etree.Element))) if len(element) else set()
    return hidden if hidden and _shows_text(element) else set()


def seen_by(
    read: Callable[[Element, Container[Element]], T],
    element: Element,
    around: Element,
    parts: Container[Element],
) -> T:
    """What `read` gives without `parts`, and without the `hidden_parts` of the element that it reads in."""
    seen = read(element, Hidden(parts))
    return seen if seen or _shows_text(around) else read(element, parts)


def _shows_text(element: Element) -> bool:
    texts = (
        (emoji_in(node) if node.tag == "img" else node.text) if is_start else node.tail
        for node, is_start in walk(element, Hidden())
    )
    return bool(collapse(element.text)) or any(map(collapse, texts))


def seen_text(element: Element) -> str:
    """An element's text without its `hidden_parts`."""
    if not len(element):
        return collapse(element.text)
    return collapse(_flow(element.text, element, " ", is_hidden)) or text_of(element)


def unclipped_text_of(element: Element, without: Container[Element] = ()) -> str:
    """Where the site has cut the text short and a `title` has it whole, that."""
    return unclipped(element, text_of(element, without))


def unclipped(element: Element, text: str) -> str:
    return (text.endswith(ELLIPSES) and title_for(element, text)) or text


def title_for(element: Element, text: str) -> str:
    """The `title`, on, in or right around the element, that starts as its text does. Empty if none does."""
    stem = text.rstrip(".… ") if text.endswith(ELLIPSES) else text
    if not stem:
        return ""
    for holder in (*islice(element.iter("*"), 5), element.getparent()):
        if holder is not None and (title := collapse(holder.get("title"))).startswith(stem):
            return title
    return ""


def lines_of(element: Element, without: Container[Element] = ()) -> list[str]:
    return _filled(_flow(element.text, element, _LINE_BREAK, without.__contains__).split(_LINE_BREAK))


def text_nodes_of(element: Element, without: Container[Element] = ()) -> list[str]:
    """The runs of text directly in an element, between its children. One that is left out parts nothing."""
    runs = [[element.text or ""]]
    for child in element:
        if child not in without:
            runs.append([])
        runs[-1].append(child.tail or "")
    return _filled(map("".join, runs))


def own_text_of(element: Element, without: Container[Element] = ()) -> str:
    """An element's text without that of its children, highlighted words aside."""
    left_out = {child for child in element if child.tag not in HIGHLIGHTS}
    if without:
        left_out.update(inner for inner in element.iterdescendants() if inner in without)
    return text_of(element, left_out)


def text_after(element: Element, without: Container[Element] = ()) -> str:
    """The text that follows a caption: up to the end of its line, or to the next element of its kind."""
    inline = []
    for sibling in element.itersiblings():
        if sibling.tag in BLOCKS or (sibling.tag == element.tag and sibling.attrib == element.attrib):
            break
        inline.append(sibling)
    return collapse(_flow(element.tail, inline, " ", without.__contains__))


def paragraphs_of(element: Element, without: Container[Element] = ()) -> str:
    """The text with a blank line between paragraphs, its line breaks, and code as it is laid out."""
    if element.tag == "pre" or (element.tag == "json" and not len(element)):
        return _preformatted(element, without)
    return _paragraphs(element.text, element, without)


def section_after(heading: Element, without: Container[Element] = (), paragraphs: bool = False) -> str:
    """The text after a heading, up to the next of its rank or higher; after a caption, to the next one."""
    start = _with_wrappers(heading)
    siblings = []
    for sibling in start.itersiblings():
        if _ends_section(sibling, heading, start):
            break
        siblings.append(sibling)
    if paragraphs:
        return _paragraphs(start.tail, siblings, without)
    return collapse(_flow(start.tail, siblings, " ", without.__contains__))


def inner_html(element: Element) -> str:
    children = (etree.tostring(child, method="html", encoding="unicode") for child in element)
    return (escape(element.text or "", quote=False) + "".join(children)).strip()


def _filled(texts: Iterable[str | None]) -> list[str]:
    return [text for text in map(collapse, texts) if text]


def _flow(start: str | None, elements: Iterable[Element], edge: str, skips: Callable[[Element], bool]) -> str:
    """The text of `elements` and their tails, with `edge` around each block. Trees outgrow recursion."""
    pieces, siblings = [start or ""], iter(elements)
    above: list[tuple[Iterator[Element], str]] = []
    while True:
        for node in siblings:
            tag = node.tag
            gap = edge if tag in BLOCKS else ""
            if type(tag) is str and tag not in UNSEEN and not skips(node):
                pieces.append(emoji_in(node) if tag == "img" else gap + (node.text or ""))
                if len(node):
                    above.append((siblings, gap + (node.tail or "")))
                    siblings = iter(node)
                    break
            pieces.append(gap + (node.tail or ""))
        else:
            if not above:
                return "".join(pieces)
            siblings, tail = above.pop()
            pieces.append(tail)


def walk(elements: Iterable[Element], without: Container[Element]) -> Iterator[tuple[Element, bool]]:
    """Each element at its start and at its end. One that adds no text comes only at its end, for its tail."""
    pending = [(element, True) for element in elements]
    pending.reverse()
    while pending:
        node, is_start = pending.pop()
        if is_start and isinstance(node.tag, str) and node.tag not in UNSEEN and node not in without:
            yield node, True
            pending.append((node, False))
            pending.extend((child, True) for child in reversed(node))
        else:
            yield node, False


def _paragraphs(start: str | None, elements: Iterable[Element], without: Container[Element]) -> str:
    done: list[str] = []
    line, breaks = [start or ""], 0
    code: Element | None = None

    def add(text: str) -> None:
        nonlocal breaks
        if text:
            done.extend(("\n" * min(breaks, 2) if done else "", text))
            breaks = 0

    for node, is_start in walk(elements, without):
        if code is not None and node is not code:
            continue
        tag, code = node.tag, None
        if tag in _CELLS:
            line.append(" ")
        elif tag in BLOCKS:
            add(collapse("".join(line)))
            line.clear()
            breaks = breaks + is_start if tag == "br" else max(breaks, 1 if tag in _LINES else 2)
        if is_start and tag == "pre":
            add(_preformatted(node, without))
            code = node
        else:
            line.append((node.text or (tag == "img" and emoji_in(node)) if is_start else node.tail) or "")
    add(collapse("".join(line)))
    return "".join(done)


def _preformatted(element: Element, without: Container[Element]) -> str:
    pieces = [element.text or ""]
    for node, is_start in walk(element, without):
        if not is_start and (node.tag == "br" or (node.tag in BLOCKS and not pieces[-1].endswith("\n"))):
            pieces.append("\n")
        if text := node.text if is_start else node.tail:
            pieces.append(text)
    lines = "".join(pieces).replace("\xa0", " ").splitlines()
    return "\n".join(line.rstrip() for line in lines).strip("\n")


def _with_wrappers(heading: Element) -> Element:
    """The outermost element that holds only the heading, and perhaps a link to edit it."""
    node = heading
    while (parent := node.getparent()) is not None and parent.tag != "body" and len(parent) <= 4:
        others = [child for child in parent if child is not node]
        if any(child.tag in BLOCKS for child in others) or text_nodes_of(parent):
            break
        if parent.tag not in _RANKS and not all(map(_is_ornament, others)):
            break
        node = parent
    return node


def _is_ornament(element: Element) -> bool:
    if not isinstance(element.tag, str) or "edit" in element.get("class", ""):
        return True
    text = text_of(element)
    return not any(map(str.isalnum, text)) or (text[0] == "[" and text[-1] == "]")


def _ends_section(sibling: Element, heading: Element, start: Element) -> bool:
    ranked = heading if heading.tag in _RANKS else next(start.iter(*_RANKS), None)
    rank = 6 if ranked is None else _RANKS[ranked.tag]
    if sibling.tag in _RANKS:
        return _RANKS[sibling.tag] <= rank
    inner = next(sibling.iter(*_RANKS), None) if len(sibling) else None
    if inner is not None and _RANKS[inner.tag] <= rank and text_of(sibling).startswith(text_of(inner)):
        return True
    if ranked is not None or sibling.tag != start.tag:
        return False
    if start.tag == "dt":
        return True
    if sibling.get("class") != start.get("class"):
        return False
    # Where a paragraph holds only its caption, the next such paragraph ends the section.
    return start is heading or any(
        each.get("class") == heading.get("class") and text_of(each) == text_of(sibling)
        for each in sibling.iterdescendants(heading.tag)
    )
