"""The template's own words beside a value: "ISBN" in the cell before, "Price" at the head of the column."""

from __future__ import annotations

import re
from collections.abc import Iterator

from ...documents.captions import CAPTION_TAGS
from ...documents.names import words_of
from ...documents.page import Element
from ...template.forest import NONE, Forest
from ...template.names import Quality, is_commonplace, quality_of
from ...wrappers.checks import first_text, normalized, text_before, whole_text
from ...wrappers.paths import JSON, Test
from ..costs import SLIGHT, TIE, Grade
from .graded import GradedTest, graded

_LONGEST = 50
# Words up to a colon that is not a clock's, words before a number, or the first word.
_OPENING = re.compile(
    r"[^:：]{2,30}[:：](?!(?<=\d.)\d)|[^\W\d]{2,}(?: [^\W\d]+){0,2}(?= ?\(?\d)|[^\W\d]{2,}(?= |$)"
)
_MEASURE = re.compile(r"\d[\d.,½]*\+?\s?([^\W\d][^\d]{0,19})")
_NEAR = 12
_CAPTION_WORDS = frozenset(("label", "key", "caption", "term", "heading"))
_HEADINGS = frozenset(("h2", "h3", "h4", "h5", "h6", "b", "strong"))


def caption_tests(forest: Forest, node: int) -> Iterator[GradedTest]:
    element, text = forest.elements[node], forest.text
    length, is_json = text.length(node), forest.tags[node] == JSON
    is_short = 0 < length <= _LONGEST and forest.ends[node] - node <= (1 if is_json else 5)
    if is_short and sum(any(map(str.isalnum, text.pieces[piece])) for piece in text.pieces_in(node)) <= 1:
        yield from _graded("caption", normalized(whole_text(element)), element)
    if is_json:
        return
    first = normalized(first_text(element)) if length else ""
    # The first of several captions in one box says nothing of the values after the others.
    if (
        first
        and (opening := _OPENING.match(first))
        and len(re.findall(r"[^\W\d][:：]", text.of(node)[:2000])) < 2
    ):
        is_counted = is_short and bool(re.fullmatch(r"\D+\(\d+\):?", first))  # As in "Cast (12)".
        for one in _graded("starts", opening.group(), element if is_counted else None):
            yield one.plus(TIE)
    if first[:1] in tuple("$€£¥"):
        yield graded(Test("starts", texts=(first[0],)), Grade.HINT)
    if is_short and (unit := _unit_of(element)) and _has_twin_with_another_unit(forest, node, unit):
        yield graded(with_plural(Test("unit", texts=(unit,))), Grade.NAME)
    if forest.parents[node] != NONE:
        for one in _graded("after-text", normalized(text_before(element)), None):
            yield one.plus(SLIGHT)
    if element.tag in ("td", "th"):
        yield from _column(forest, node)


def _unit_of(element: Element) -> str:
    found = _MEASURE.fullmatch(normalized(whole_text(element)))
    return found[1] if found else ""


def _has_twin_with_another_unit(forest: Forest, node: int, unit: str) -> bool:
    """As in "2 beds" beside "1 bath". A measure that stands alone may as well change its unit."""
    length = forest.text.length
    row = next((outer for outer in forest.ancestors(node, 3) if length(outer) > length(node)), node)
    near = range(max(row, node - _NEAR), min(forest.ends[row], node + _NEAR))
    twins = (n for n in near if forest.kind(n) == forest.kind(node) and length(n) <= _LONGEST)
    return any(_unit_of(forest.elements[twin]).rstrip("s") not in ("", unit.rstrip("s")) for twin in twins)


def with_plural(test: Test) -> Test:
    """The caption of a list changes with the list's length: "Author:", "Authors:"."""
    found = re.fullmatch(r"(.*?[A-Za-z]{3})(ies|y|s|IES|Y|S)?(\W*)", test.texts[0])
    if found is None:
        return test
    endings = ("y", "ies") if (found[2] or "").lower() in ("y", "ies") else ("", "s")
    spell = str.upper if found[1].isupper() else str.lower
    texts = tuple(found[1] + spell(ending) + found[3] for ending in endings)
    return test._replace(texts=texts) if test.texts[0] in texts else test


def _column(forest: Forest, node: int) -> Iterator[GradedTest]:
    cell = forest.elements[node]
    if (table := next(cell.iterancestors("table"), None)) is None:
        return
    grid = forest.page_of(node).grid(table)
    column = grid.column_of(cell)
    if column < 0 or cell.getparent() in grid.heading_rows:
        return
    name, row = (
        grid.name_of(column),
        next((row for row in table.iter("tr") if row in grid.heading_rows and len(row) > 1), None),
    )
    if name and row is not None and len(grid.headings) > 1 and len(name) <= 2 * _LONGEST:
        tags = {heading.tag for heading in grid.cells(row)}
        is_marked = tags == {"th"} or (row.getparent() is not None and row.getparent().tag == "thead")  # type: ignore[union-attr]
        # A first row of ordinary cells heads the columns only if it is all words.
        is_worded = len(tags) == 1 and not any(
            re.search(r"\d|[:：]$", "".join(stack)) for stack in grid.headings
        )
        if is_marked or is_worded:
            # Two columns are mostly captions and values, and then the first value heads nothing.
            unmarked = Grade.HINT if len(grid.headings) == 2 else Grade.NAME
            yield graded(Test("column", texts=(name,)), Grade.KEY if is_marked else unmarked)
    if grid.has_spans and len(grid.headings) > 2:
        yield graded(Test("column", number=column + 1), Grade.HINT).plus(-TIE)


def _graded(kind: str, text: str, element: Element | None) -> Iterator[GradedTest]:
    if not text or len(text) > _LONGEST:
        return
    test = Test(kind, texts=(text,))
    has_digit = any(character.isdigit() for character in text)
    is_marked = element is not None and element.tag in CAPTION_TAGS
    is_classed = element is not None and not _CAPTION_WORDS.isdisjoint(words_of(element.get("class", "")))
    if not any(character.isalpha() for character in text):
        if not has_digit and len(text) <= 3:
            yield graded(test._replace(kind="text" if kind == "caption" else kind), Grade.LOOKS).plus(SLIGHT)
    elif text.rstrip().endswith((":", "：")) or is_marked:
        yield graded(test, Grade.KEY if has_digit else Grade.CAPTION)
    elif not has_digit and not re.search(r"\w[./]\w{2}", text):  # An address is data.
        is_heading = element is not None and (
            element.tag in _HEADINGS or is_classed or _opens_a_pair(element)
        )
        is_weak = kind == "starts" or (element is not None and _is_named_as_a_value(element))
        plain = graded(test, Grade.HINT)
        yield graded(test, Grade.KEY) if is_heading else plain if is_weak else plain.plus(-SLIGHT, 0.5)


def _is_named_as_a_value(element: Element) -> bool:
    """Words in an element such as `p.stock` are one of its states, even if all pages agree on them."""
    names = [name for inner in element.iter("*") for name in inner.get("class", "").split()]
    return any(quality_of(name) is Quality.MEANINGFUL and not is_commonplace(name) for name in names)


def _opens_a_pair(cell: Element) -> bool:
    """Whether it is the first cell of a short row, as the caption of a "caption, value" table is."""
    row = cell.getparent()
    return cell.tag == "td" and row is not None and 2 <= len(row) <= 3 and row[0] is cell
