"""Rewrites faulty tags as a browser takes them, where libxml2 has complained and takes them otherwise."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable

from lxml import etree

from .parser import Element, parse_html

_NO_MARKUP = r"(?P<raw><!--.*?(?:-->|\Z)|<(?P<holder>script|style|textarea)\b.*?(?:</(?P=holder)|\Z))"
_STRAY_END = re.compile(r"end tag : (br|tr|p|a|h(?=\d))(?![a-z])").findall
#: What an early `</body>` has closed is unexpected when its own end tag comes, and so is the real `</body>`.
_EARLY_END = re.compile(r"end tag : (?!body|html)\w+Unexpected end tag : (?:body|html)").search
_BETWEEN_WORDS = re.compile(r"</p>(?<=[^\s>]</p>)(?=\w)")
_CLASS = re.compile(r"""\bclass=("[^"]*"|'[^']*'|\S*)""").findall
#: libxml2 ends an element at these only if they stand directly in it, so one more around them keeps it open.
#: A heading that has its words before them loses nothing.
_ENDED_BY = {"h[1-6]": re.compile(r"^\s*<(?:p|table|li|form)\b", re.I), "a": re.compile(r"<table\b", re.I)}
_END_OF_A_BOX = re.compile(r"</(?:div|li|td|article|section)\b", re.IGNORECASE).search
_TAG_BEFORE = re.compile(r"<(/?\w+)[^<]*$").search
_NEAR = 300
_SHIELD = "treewrapper-shield"


def mended(root: Element, text: str, complaints: str) -> tuple[Element, str]:
    """The tree and its text. They are the given ones if nothing needs mending, as is usual."""
    strays, new = set(_STRAY_END(complaints)), text
    if "br" in strays:
        new = _replaced(new, "</br>", lambda _: "<br>")
    if "tr" in strays:
        new = _replaced(new, r"</tr>\s*(?=<t[dh][\s>])", lambda end: end[0] + "<tr>")
    if "p" in strays and _BETWEEN_WORDS.search(new):
        new = _replaced(new, _BETWEEN_WORDS.pattern, lambda end: end[0] + " ")
    if "h" in strays:
        new = _like_their_twins(new, "h[1-6]")
    if "a" in strays and any(_follows_a_link(table) for table in root.iter("table")):
        new = _like_their_twins(new, "a")
    if _EARLY_END(complaints):
        new = _replaced(new, r"</(?:body|html)\s*>", lambda _: "")
    if new == text:
        return root, text
    return parsed(new), new


def parsed(text: str) -> Element:
    """The tree of a text that `mended` has given."""
    root = parse_html(text)
    etree.strip_tags(root, _SHIELD)
    return root


def _follows_a_link(element: Element) -> bool:
    before = element.getprevious()
    return before is not None and before.tag == "a" and not before.tail


def _replaced(text: str, pattern: str, new: Callable[[re.Match[str]], str]) -> str:
    return re.sub(f"(?is){_NO_MARKUP}|{pattern}", lambda found: found["raw"] or new(found), text)


def _like_their_twins(text: str, tags: str) -> str:
    """Mends elements that another tag ends, if as many of their kind are sound.

    A fault that all of them have is the template's, and stored wrappers have learned its tree.
    """
    pair = rf"(?P<start><(?P<tag>{tags})(?:\s[^<>]*)?>)"
    pair += rf"(?P<inside>[^<]*(?:<(?!/?{tags}\b)[^<]*)*)</(?P<end>{tags})>"

    def kind_of(found: re.Match[str]) -> tuple[str, ...]:
        if classes := _CLASS(found["start"]):
            return found["tag"], *classes
        before = _TAG_BEFORE(text, max(found.start() - _NEAR, 0), found.start()) or ("", "")
        return found["tag"], before[1], *_CLASS(before[0])

    def is_faulty(found: re.Match[str]) -> bool:
        if found["tag"].lower() != found["end"].lower():  # Unless it has ended with what holds it.
            return not _END_OF_A_BOX(found["inside"])
        return bool(_ENDED_BY[tags].search(found["inside"]))

    def mend(found: re.Match[str]) -> str:
        if not is_faulty(found) or kind_of(found) not in mendable:
            return found[0]
        return f"{found['start']}<{_SHIELD}>{found['inside']}</{found['tag']}>"

    pairs = list(re.finditer(pair, text, re.IGNORECASE))  # Far quicker than a search that skips scripts.
    if not (faulty := Counter(map(kind_of, filter(is_faulty, pairs)))):
        return text
    total = Counter(map(kind_of, pairs))
    mendable = {kind for kind, count in faulty.items() if 2 * count <= total[kind]}
    return _replaced(text, pair, mend) if mendable else text
