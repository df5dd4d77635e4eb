"""Makes a page's tree what a browser would have, where that differs in a way that moves values."""

from __future__ import annotations

import re
from typing import Any, cast

from lxml import etree

from .mending import mended, parsed
from .parser import NOT_IN_XML, READS_HTML5, Element, check_depth, errors_of_parser, is_too_deep

#: libxml2 ignores the end of these while a `div` is open in them, and puts their next siblings inside.
_IGNORED_END = re.compile(r"mismatch: (li|ul|ol|dd|dt|dl|article|section) and (div|li|dd)").search
#: For each of those, the tags of which the nearest above it tells whether it stands in one of its own.
_HOLDERS = {"li": ("li", "ul", "ol"), "dd": ("dd", "dl"), "article": ("article",), "section": ("section",)}
_DEFINITIONS = ("dd", "dt")
_NEW_BLOCKS = "article aside details dialog figure footer header hgroup main nav search section".split()
#: For each tag, the parents that it closes in HTML5, and not in libxml2. Their end tags are optional.
_CLOSES = {"dd": _DEFINITIONS, "dt": _DEFINITIONS, "optgroup": ("optgroup",)} | dict.fromkeys(
    _NEW_BLOCKS, ("p",)
)
_CLOSED = frozenset().union(*_CLOSES.values())
_SWAP = re.compile(r"""\$R([CS])\("([^"]{1,80})", ?"([^"]{1,80})"|\$RR\("([^"]{1,80})", ?"([^"]{1,80})""")
#: No parsed tag has a capital.
_DROPPED = "Dropped"


def as_in_a_browser(root: Element, text: str, url: str) -> Element:
    """`root` is libxml2's tree of `text`. It is never changed, and mostly is the answer."""
    if said := errors_of_parser(root):
        root, text = mended(root, text, said)
    own = root
    if (said is None or "depth" in said or not READS_HTML5) and is_too_deep(root):
        check_depth(own := _by_html5(text), url)
    elif (said is None or _IGNORED_END(said)) and (swallowed := _count_swallowed(root)):
        # A browser nests some of them too. Then the tree stays the one that other pages of the site have.
        own = other if _count_swallowed(other := _by_html5(text)) < swallowed else root
    # Every page pays for this walk, so there is only one, and their parents are fewer than the elements.
    rare = list(own.iter("template", *_CLOSES))
    parents: set[Any] = set(map(Element.getparent, rare))
    is_streamed = any(one.tag == "template" and ":" in one.get("id", "") for one in rare) and _SWAP.search(
        text
    )
    if is_streamed or any(
        _is_misplaced(one) for parent in parents if parent.tag in _CLOSED for one in parent
    ):
        own = parsed(text) if own is root else own
        _close_parents(own)
        if is_streamed:
            _put_streamed_blocks_in_place(own, text)
    return own


def _is_misplaced(element: Any) -> bool:
    return element.getparent().tag in _CLOSES.get(element.tag, ())


def _close_parents(root: Element) -> None:
    """Each misplaced element leaves its parent, with all that follows it there."""
    for element in list(root.iter(*_CLOSES)):
        while _is_misplaced(element):
            parent, moved = cast(Element, element.getparent()), [element, *element.itersiblings()]
            _add_text(moved[-1], parent.tail)
            parent.tail = None
            _put_after(parent, moved)


def _put_after(anchor: Element, elements: list[Element]) -> None:
    """They follow the anchor's tail."""
    for one in reversed(elements):
        anchor.addnext(one)


def _add_text(after: Element, text: str | None) -> None:
    if text:
        after.tail = NOT_IN_XML.sub(" ", (after.tail or "") + text)


def _count_swallowed(root: Element) -> int:
    in_divs = (one for one in root.iter(*_HOLDERS) if cast(Element, one.getparent()).tag == "div")
    nearest = ((one, next(one.iterancestors(*_HOLDERS[one.tag]), None)) for one in in_divs)
    return sum(holder is not None and holder.tag == one.tag for one, holder in nearest)


def _by_html5(text: str) -> Element:
    """Without the `tbody` that only such a parser adds, so that the same paths fit."""
    from selectolax.lexbor import LexborHTMLParser  # Few pages need it.

    root = parsed(LexborHTMLParser(text.encode(errors="replace")).html or "")
    if not re.search("<tbody", text, re.IGNORECASE):
        etree.strip_tags(root, "tbody")
    return root


def _put_streamed_blocks_in_place(root: Element, text: str) -> None:
    """React sends slow parts last, hidden, each with a call that names its place."""
    by_id = {name: one for one in root.iter("*") if ":" in (name := one.get("id", ""))}
    for kind, *names in _SWAP.findall(text):
        first, second = filter(None, names)
        marker, block = (
            by_id.pop(name, None) for name in ((second, first) if kind == "S" else (first, second))
        )
        if marker is None or block is None or block in marker.iterancestors():
            continue
        if (parent := marker.getparent()) is None or (holder := block.getparent()) is None:
            continue
        if kind != "S":
            _remove_fallback(marker, parent)
        rest, marker.tail, moved = marker.tail, None, list(block)
        _add_text(marker, block.text)
        _put_after(marker, moved)
        _add_text(moved[-1] if moved else marker, rest)
        marker.tag = _DROPPED
        if block.getparent() is holder:
            block.tag = _DROPPED
    etree.strip_elements(root, _DROPPED, with_tail=False)


def _remove_fallback(marker: Element, parent: Element) -> None:
    """It runs up to the comment that ends its boundary, and may have boundaries of its own."""
    depth, marker.tail = 0, None
    while (sibling := marker.getnext()) is not None:
        said = "" if isinstance(sibling.tag, str) else sibling.text or ""
        if said == "/$" and not depth:
            return
        depth += said.startswith("$") - (said == "/$")
        parent.remove(sibling)
