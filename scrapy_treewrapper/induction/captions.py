"""The template's own words beside a value: "ISBN" in the cell before, "Price" at the head of the column."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import TypeAlias

from ..documents.page import Element
from ..wrappers.notation import can_be_tested
from ..wrappers.paths import Step, Test
from .names import words_of
from .spots import Finder

CAPTION_KINDS = ("text", "starts", "after-text", "column")
Priced: TypeAlias = tuple[Test, float, float]

_LONGEST = 40
# Words up to a colon, words before a number, or the first word.
_OPENING = re.compile(r"[^:：]{2,30}[:：]|[^\W\d]{2,}(?: [^\W\d]+){0,2}(?= ?\(?\d)|[^\W\d]{2,}(?= |$)")
_CAPTION_TAGS = frozenset(("th", "dt", "label", "legend", "caption", "summary"))
_CAPTION_WORDS = frozenset(("label", "key", "caption", "term", "heading"))
_HEADINGS = frozenset(("h2", "h3", "h4", "h5", "h6", "b", "strong"))


def caption_tests(finder: Finder, node: int) -> Iterator[Priced]:
    """Tests of the text in and before an element, with their cost and vagueness."""
    forest = finder.forest
    for test, cost, vagueness in _all_tests(finder, node):
        # Plain words that only one of several pages or records has are its data, not the template's.
        is_plain = vagueness > 0.3 and len(forest.ranges) > 1 and can_be_tested(test.texts[0])
        if not is_plain or forest.mask(Step(forest.tags[node], (test,))).sum() > 1:
            yield test, cost, vagueness


def _all_tests(finder: Finder, node: int) -> Iterator[Priced]:
    element, text = finder.forest.elements[node], finder.text
    is_short = 0 < text.length(node) <= _LONGEST
    if is_short and sum(any(map(str.isalnum, str(piece))) for piece in element.itertext()) <= 1:
        yield from _priced("text", _whole_text(element), element)
    first = _normalized(element.text or next((child.tail for child in element if child.tail), ""))
    # The first of several captions in one box says nothing of the values after the others.
    has_others = text.length(node) < 2000 and len(re.findall(r"[^\W\d][:：]", text.of(node))) > 1
    if not has_others and (opening := _OPENING.match(first)):
        is_counted = is_short and bool(re.fullmatch(r"\D+\(\d+\):?", first))  # As in "Cast (12)".
        for test, cost, vagueness in _priced("starts", opening.group(), element if is_counted else None):
            yield test, cost + 0.1, vagueness + 0.1
    if first[:1] in tuple("$€£¥"):
        yield Test("starts", texts=(first[0],)), 1.2, 1.2
    before, parent = element.getprevious(), element.getparent()
    if parent is not None and finder.forest.parents[node] >= 0:
        words = _normalized(parent.text if before is None else before.tail)
        for test, cost, vagueness in _priced("after-text", words, None):
            yield test, cost + 0.2, vagueness + 0.1
    if element.tag == "td" and (heading := _column_heading(element)) is not None:
        for test, cost, vagueness in _priced("column", _whole_text(heading), heading):
            yield test, cost + 0.4, vagueness


def with_plural(test: Test) -> Test:
    """The caption of a list changes with the list's length: "Author:", "Authors:"."""
    found = re.fullmatch(r"(.*?[A-Za-z]{3})(ies|y|s|IES|Y|S)?(\W*)", test.texts[0])
    if found is None:
        return test
    endings = ("y", "ies") if (found[2] or "").lower() in ("y", "ies") else ("", "s")
    spell = str.upper if found[1].isupper() else str.lower
    texts = tuple(found[1] + spell(ending) + found[3] for ending in endings)
    return test._replace(texts=texts) if test.texts[0] in texts else test


def _priced(kind: str, text: str, element: Element | None) -> Iterator[Priced]:
    if not text or len(text) > _LONGEST + 10:
        return
    test = Test(kind, texts=(text,))
    has_digit = any(character.isdigit() for character in text)
    is_marked = element is not None and (
        element.tag in _CAPTION_TAGS or bool(_CAPTION_WORDS.intersection(words_of(element.get("class", ""))))
    )
    if not any(character.isalpha() for character in text):
        if not has_digit and len(text) <= 3:
            yield test, 1.4, 1.8
    elif text.rstrip().endswith((":", "：")) or is_marked:
        yield test, 0.5 if has_digit else 0.1, 0.0
    elif not has_digit and not re.search(r"\w[./]\w{2}", text):  # An address is data.
        is_heading = element is not None and (
            element.tag in _HEADINGS or (kind == "text" and _opens_a_pair(element))
        )
        yield (test, 0.4, 0.2) if is_heading else (test, 0.8, 0.5) if kind != "starts" else (test, 1.0, 0.8)


def _opens_a_pair(cell: Element) -> bool:
    """Whether it is the first cell of a short row, as the caption of a "caption, value" table is."""
    row = cell.getparent()
    return cell.tag == "td" and row is not None and 2 <= len(row) <= 3 and row[0] is cell


def _whole_text(element: Element) -> str:
    return _normalized("".join(map(str, element.itertext())))


def _column_heading(cell: Element) -> Element | None:
    row, table = cell.getparent(), next(cell.iterancestors("table"), None)
    head = next(table.iter("tr"), None) if table is not None else None
    if row is None or head is None or head is row or row.getparent() is None:
        return None
    headings, cells = head.findall("*"), row.findall("*")
    # A first row of another width, or one that starts a "caption, value" table, heads no columns.
    if len(headings) != len(cells) or len(cells) < 2 or len({heading.tag for heading in headings}) > 1:
        return None
    return headings[cells.index(cell)]


def _normalized(text: str | None) -> str:
    """As XPath's normalize-space, which leaves non-breaking spaces alone."""
    return re.sub(r"[ \t\r\n]+", " ", text or "").strip(" ")
