"""Reads the text of a tree, with the parts that its markup stresses."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any

from lxml import etree

from ..documents.boilerplate import FRAME_ROLES, FRAME_TAGS, names_a_frame
from ..documents.names import words_of
from ..documents.page import Element

# What an element does to the text inside it. The first three also collect that text.
_HEADLINE, _HEADING, _EMPHASIS, _BLOCK, _INLINE, _JOINED, _UNSEEN, _EMBEDDED, _CLUTTER = range(9)
# What stands at each role's edges. NUL, which the parser never lets through, marks the end of a line.
_EDGES = ("\0", "\0", "", "\0", " ", "", "", " ", "\0")


def _roles(tags_by_role: dict[int, str]) -> dict[Any, int]:
    return {tag: role for role, tags in tags_by_role.items() for tag in tags.split()}


_PAPER_ROLES = _roles(
    {
        _BLOCK: "address article aside blockquote body br caption center dd details div dl dt fieldset "
        "figcaption figure footer form h1 h2 h3 h4 h5 h6 header hr li main nav ol option p pre section "
        "summary table td th tr ul",
        _EMPHASIS: "b em i strong u",
        _JOINED: "big font ins mark ruby small wbr",
        _UNSEEN: "script style template title meta link rt rp",
        _EMBEDDED: "svg iframe noembed",
    }
) | dict.fromkeys((etree.Comment, etree.ProcessingInstruction), _UNSEEN)
_RECORD_ROLES = _PAPER_ROLES | _roles(
    {
        _HEADLINE: "h1",
        _HEADING: "h2 h3 h4 h5 h6",
        _EMPHASIS: "mark dfn",
        _EMBEDDED: "img input select textarea datalist",
    }
)
_PAGE_ROLES = _RECORD_ROLES | _roles({_CLUTTER: " ".join(FRAME_TAGS), _EMBEDDED: "head button noscript"})

_CONTAINERS = frozenset({"div", "ul", "section", "ol", "form", "header", "table"})
#: These can hold records that somebody wants, but they are not the article's own words.
_BESIDE_THE_ARTICLE = frozenset({"breadcrumb", "breadcrumbs", "comments", "respond"})
_HIGHLIGHT_NAMES = frozenset({"highlight", "highlighted", "hl", "hit", "match", "searchmatch", "searchword"})
_NAMES_FILING = re.compile(r"crumb|categor|kategor|tags?\b|tag[-_s]|topic|keyword|them[ae]|schlagw").search
_MAX_NAME_LENGTH = 200
# With less text than this, what looked like clutter may be all that the page has to say.
_LEAST_CONTENT = 200
_SHORT_CONTENT = 1000


@dataclass
class PageText:
    lines: list[str]
    headlines: list[str]
    headings: list[str]
    emphasised: list[str]
    #: The boxes whose names speak of breadcrumbs, categories or topics.
    filing: list[Element] = field(default_factory=list)

    @property
    def length(self) -> int:
        return sum(map(len, self.lines))


def read_as_written(roots: Sequence[Element]) -> PageText:
    """As the paper reads a page: every line of the body, and five tags for emphasis."""
    return _read(roots, _PAPER_ROLES)


def read_record(elements: Sequence[Element]) -> PageText:
    return _read(elements, _RECORD_ROLES)


def read_content(roots: Sequence[Element], headlines: Iterable[Element]) -> PageText:
    """A page without its navigation, footers, comments and the like.

    A class such as "has-sidebar" can mark the content itself as clutter. So whatever holds the `headlines`
    is kept, and if little text is left, whatever holds the most paragraphs.
    """
    kept: set[Element] = set()
    _keep_with_ancestors(kept, headlines)
    content = _read(roots, _PAGE_ROLES, kept.union(roots))
    if content.length < _SHORT_CONTENT and _keep_with_ancestors(kept, _most_prose(roots)):
        content = _read(roots, _PAGE_ROLES, kept.union(roots))
    if content.length >= _LEAST_CONTENT:
        return content
    whole = read_record(roots)
    has_prose = any(len(line) >= _LEAST_CONTENT for line in whole.lines)
    return whole if has_prose or not content.lines else content


def _keep_with_ancestors(kept: set[Element], elements: Iterable[Element | None]) -> bool:
    """Whether any was new."""
    before = len(kept)
    for element in elements:
        while element is not None and element not in kept:
            kept.add(element)
            element = element.getparent()
    return len(kept) > before


def _most_prose(roots: Sequence[Element]) -> list[Element | None]:
    prose: Counter[Element | None] = Counter()
    for root in roots:
        for paragraph in root.iter("p"):
            prose[paragraph.getparent()] += len(paragraph.text or "")
    return [parent for parent, length in prose.most_common(1) if length >= _LEAST_CONTENT]


def _read(elements: Sequence[Element], roles: Mapping[Any, int], kept: Container[Element] = ()) -> PageText:
    """Walk `elements`. Given `kept`, clutter is left out unless it is in there."""
    pieces: list[str] = []
    collected: list[list[str]] = [[], [], []]
    starts = [0, 0, 0]
    filing: list[Element] = []
    finds_highlights = roles is not _PAPER_ROLES
    stack: list[tuple[Iterator[Any], Any, int]] = []
    siblings: Iterator[Any] = iter(elements)
    last = elements[-1]
    while True:
        for element in siblings:
            tag = element.tag
            role = roles.get(tag, _INLINE)
            if role == _CLUTTER or (kept and tag in _CONTAINERS):
                is_clutter, is_filing = _named(element)
                if is_filing:
                    filing.append(element)
                if is_clutter or role == _CLUTTER:
                    role = _BLOCK if element in kept else _CLUTTER
            elif tag == "span" and finds_highlights and _is_highlight(element):
                role = _EMPHASIS
            pieces.append(_EDGES[role])
            if role < _UNSEEN:
                if role < _BLOCK and starts[role]:  # An outer one of its kind collects this text too.
                    role = _JOINED if role == _EMPHASIS else _BLOCK
                elif role < _BLOCK:
                    starts[role] = len(pieces)
                pieces.append(element.text or "")
                if role < _BLOCK or len(element):
                    stack.append((siblings, element, role))
                    siblings = iter(element[:])  # lxml makes a list faster than it steps through.
                    break
                pieces.append(_EDGES[role])
            if element is not last:
                pieces.append(element.tail or "")
        else:
            if not stack:
                lines = list(filter(None, map(str.strip, "".join(pieces).split("\0"))))
                return PageText(
                    lines, collected[_HEADLINE], collected[_HEADING], collected[_EMPHASIS], filing
                )
            siblings, element, role = stack.pop()
            if role < _BLOCK:
                collected[role].append("".join(pieces[starts[role] :]))
                starts[role] = 0
            pieces.append(_EDGES[role])
            if element is not last:
                pieces.append(element.tail or "")


def _named(element: Element) -> tuple[bool, bool]:
    """Whether its names call it clutter, and whether they call it a list of categories."""
    is_clutter = is_filing = False
    for key in element.keys():  # noqa: SIM118  An element is no dict: iterating gives its children.
        if key == "class" or key == "id":
            clutter, filing = _names(element.get(key, "")[:_MAX_NAME_LENGTH])
            is_clutter, is_filing = is_clutter or clutter, is_filing or filing
        elif key == "role" and element.get(key) in FRAME_ROLES:
            is_clutter = True
    return is_clutter, is_filing


def _is_highlight(element: Element) -> bool:
    name = element.get("class")
    return name is not None and _names_highlight(name[:_MAX_NAME_LENGTH])


@lru_cache(maxsize=4096)
def _names(name: str) -> tuple[bool, bool]:
    is_clutter = names_a_frame(name) or not _BESIDE_THE_ARTICLE.isdisjoint(words_of(name))
    return is_clutter, _NAMES_FILING(name.lower()) is not None


@lru_cache(maxsize=1024)
def _names_highlight(name: str) -> bool:
    return not _HIGHLIGHT_NAMES.isdisjoint(words_of(name))
