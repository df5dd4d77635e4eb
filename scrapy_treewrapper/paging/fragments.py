"""What "Load more" answers: records with no page around them, as bare HTML or as HTML within JSON.

A frame is what stood around the list on its first page. With the fragment put into it, the rules that were
learned on whole pages apply.
"""

from __future__ import annotations

import re
from collections.abc import Sequence
from html import escape
from itertools import islice, pairwise
from typing import TypeAlias

from lxml import etree

from ..documents.page import Element, Page, attributes_of
from ..documents.parser import check_depth, parse_html

#: From the top down, for each element around the list: what tells it from others, and its markup up to there.
Frame: TypeAlias = list[tuple[str, str]]

_DOCUMENT = re.compile(r"<(!doctype|html|head|body)[\s>]", re.IGNORECASE)
_MARKUP = re.compile(r"\s*<[a-zA-Z!].*>\s*", re.DOTALL).fullmatch
_OF_A_CONTROL = re.compile(r"^on|hx-|url|href|link|next|page|action|[^\w:.-]")
_START = 5000
_LONGEST_HEADING = 3000


def is_document(page: Page) -> bool:
    return not page.is_json and bool(_DOCUMENT.search(page.source, 0, _START))


def frame_of(page: Page, records: Sequence[Element]) -> Frame:
    if not records or records[0].tag == "json" or not is_document(page):
        return []
    line = [*reversed(list(records[0].iterancestors())), records[0]]
    frame = [(_signature(outer), _start_tag(outer) + _headings(inner)) for outer, inner in pairwise(line)]
    frame.insert(1, ("base", f'<head><base href="{escape(page.base_url)}"></head>'))
    return frame


def framed(answer: Page, frame: Frame) -> Page:
    """`answer` itself, if it is a whole page."""
    if not frame or is_document(answer):
        return answer
    markup = markup_in(answer)
    body = parse_html(f"<body>{markup}").find("body")
    own = set() if body is None else {_signature(one) for one in body.iterchildren(etree.Element)} - {""}
    # A fragment may bring some of the elements around its records along.
    depth = next((n for n, (signature, _) in enumerate(frame) if n > 2 and signature in own), len(frame))
    text = "".join(opening for _, opening in frame[:depth]) + markup
    check_depth(root := parse_html(text), answer.url)
    return Page(root, answer.url, lambda: text, answer.exchange, answer)


def markup_in(answer: Page) -> str:
    """Of several strings, the longest comes first: it has the records, and another may have the pager."""
    if not answer.is_json:
        return answer.source
    strings = [one for one in answer.root.iter() if _MARKUP(one.text or "")]
    sizes = {one.getparent(): 0 for one in strings}
    for one in strings:
        sizes[one.getparent()] += len(one.text or "")
    strings.sort(key=lambda one: -(len(one.text or "") if one.get("class") else sizes[one.getparent()]))
    return "".join(one.text or "" for one in strings)


def _signature(element: Element) -> str:
    """Empty for a plain `div`: one around the list says nothing about one in the fragment."""
    signature = f"{element.tag!s} {element.get('id', '')} {element.get('class', '')}".strip()
    return "" if signature == "div" else signature


def _start_tag(element: Element) -> str:
    """Without what could say where the list goes on."""
    kept = ((name, text) for name, text in attributes_of(element) if not _OF_A_CONTROL.search(name))
    return (
        f"<{element.tag!s}"
        + "".join(f' {name}="{escape(text)}"' for name, text in kept if len(text) < 500)
        + ">"
    )


def _headings(element: Element) -> str:
    """Rules can lean on those before the list, and on a table's. Their links could pass for a pager."""
    before = reversed(list(islice(element.itersiblings(etree.Element, preceding=True), 5)))
    headings = [
        one
        for one in before
        if one.tag in ("h1", "h2", "h3", "h4", "thead", "caption") or one.find("th") is not None
    ]
    text = "".join(
        etree.tostring(one, encoding="unicode", method="html", with_tail=False) for one in headings
    )
    return re.sub(r"</?a\b[^>]*>", "", text) if len(text) <= _LONGEST_HEADING else ""
