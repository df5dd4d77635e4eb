"""Says whether an element passes the tests of a step."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache
from itertools import islice, repeat
from typing import Any, TypeAlias

from lxml import etree

from ..documents.captions import caption_key
from ..documents.page import Element, Page
from ..documents.text import seen_text, text_of
from ..health.shapes import form_of
from .paths import Step, Test

Check: TypeAlias = Callable[[Element, Page], object]

#: The kind of test that a `caption` falls back on where no element has its exact spelling.
RESPELLED = "respelled caption"
#: No file has this kind of test. It is `inside`, for the parent alone.
IN_PARENT = "in parent"
#: The kinds of test that look at an element's whole text.
SAYING = ("text", "caption", RESPELLED)
#: The kinds of test that look at the value of one attribute.
OF_VALUES = ("class", "equals", "prefix", "contains")
OF_NUMBERS = "0123456789.,+½"
#: An element with this many inside it is no caption in another spelling, and no number with its unit.
LARGE = 5

_MOST_STEPS = 20
_GAPS = " \t\r\n\xa0:："
_SPACES = re.compile(r"[ \t\r\n]+")
_WITHOUT_NUMBERS = str.maketrans("", "", OF_NUMBERS + "\xa0")
_CHEAP = ("attribute", *OF_VALUES)
_RELATIVES: dict[str, Callable[[Element, str], Iterable[Element]]] = {
    "has": Element.iterdescendants,
    "inside": Element.iterancestors,
    IN_PARENT: lambda element, tag: [
        one for one in islice(element.iterancestors(), 1) if tag in ("*", one.tag)
    ],
}


@lru_cache(maxsize=4096)
def check_of(step: Step) -> Check:
    """The step's tag is the caller's to check."""
    checks = [_check(test, step.tag) for test in sorted(step.tests, key=lambda test: test.kind not in _CHEAP)]
    if len(checks) == 1:
        return checks[0]

    def passes_all(element: Element, page: Page) -> bool:
        for check in checks:
            if not check(element, page):
                return False
            page.check_effort()
        return True

    return passes_all


def respelled(step: Step) -> Step:
    """The step with its captions in any letter case, and with or without a colon."""
    tests = (t._replace(kind=RESPELLED) if t.kind == "caption" and not t.negated else t for t in step.tests)
    return step._replace(tests=tuple(tests))


def normalized(text: str | None) -> str:
    """As XPath's normalize-space, which leaves non-breaking spaces alone."""
    text = text.strip(" \t\r\n") if text else ""
    return text if "  " not in text and text.isprintable() else _SPACES.sub(" ", text)


def unit_of(text: str) -> str:
    return normalized(text.translate(_WITHOUT_NUMBERS))


def initial_of(element: Element) -> str | None:
    """The first two characters of its first piece of text, case folded, or None if that is dear to find."""
    node: Any = element
    text, steps = element.text, 0
    while not (text and (text := text.lstrip())):
        if (steps := steps + 1) > _MOST_STEPS:
            return None
        if len(node):
            node = node[0]
        else:
            while node is not element:
                if (text := node.tail) and not text.isspace():
                    return str(text).lstrip()[:2].casefold()[:2]
                if (following := node.getnext()) is not None:
                    break
                node = node.getparent()
            else:
                return ""
            node = following
        text = node.text if type(node.tag) is str else None
    return text[:2].casefold()[:2]


def with_initials(root: Element, tag: str) -> Iterator[tuple[Element, str | None]]:
    """The elements of this tag, each with its `initial_of` if it has any text."""
    first_child, initial = None, None
    for element in root.iter(tag):
        if (text := element.text) and (text := text.lstrip()):
            yield element, text[:2].casefold()[:2]
        elif len(element):
            if element is not first_child:  # Otherwise it starts as its parent does.
                initial = initial_of(element)
            first_child = element[0]
            yield element, initial
        else:
            yield element, ""


def initials_of(test: Test) -> set[str | None]:
    """What `initial_of` may say of an element that passes."""
    initials: set[str | None] = {None}
    for text in test.texts:
        start = caption_key(text) if test.kind == RESPELLED else text.lstrip()
        gaps = _GAPS if start[1:2] in ("", " ") else ""
        initials.update(
            one.casefold()[:2] for one in (start[:1], start[:2], *(start[:1] + gap for gap in gaps))
        )
    return initials


def value_check(test: Test) -> Callable[[str], bool]:
    """For a test that is one of OF_VALUES."""
    wanted = test.name if test.kind == "class" else test.texts[0]
    match test.kind:
        case "class":
            return lambda value: wanted in value.split()
        case "prefix":
            return lambda value: value.startswith(wanted)
        case "contains":
            return lambda value: wanted in value
    return wanted.__eq__


def cell_finder(test: Test) -> Callable[[Element | None, Page], Element | None]:
    """Gives a row's cell in the test's column, also if that spans into it from a row above."""
    headings = tuple(map(caption_key, test.texts))
    initials = initials_of(test._replace(kind=RESPELLED))

    def cell_in(row: Element | None, page: Page) -> Element | None:
        if row is None or (grid := page.grid_around(row)) is None:
            return None
        if not headings:
            return grid.cell(row, test.number - 1)
        if (cell := grid.cell_under(headings, row)) is None:
            return None
        # Long tables repeat their headings.
        return None if initial_of(cell) in initials and caption_key(text_of(cell)) in headings else cell

    return cell_in


def _check(test: Test, tag: str) -> Check:
    kind, name, texts = test[:3]
    if test.negated:
        check = _check(test._replace(negated=False), tag)
        return lambda element, page: not check(element, page)
    if test.step is not None:
        return _of_relatives(_RELATIVES[kind], test.step)
    match kind:
        case "attribute":
            return lambda element, _: element.get(name) is not None
        case "class" | "equals" | "prefix" | "contains":
            attribute, fits = "class" if kind == "class" else name, value_check(test)
            return lambda element, _: (value := element.get(attribute)) is not None and fits(value)
        case "position":
            return _in_place(test.number, tag)
        case "starts":
            return _starting_with(texts)
        case "after-text":
            return lambda element, _: normalized(text_before(element)) in texts
        case "unit":
            return _measured_in(set(map(unit_of, texts)))
        case "form":
            return lambda element, page: page.check_effort() or form_of(seen_text(element)) in texts
        case "blank-line":
            return _follows_a_break
        case "column":
            cell_in = cell_finder(test)
            return lambda element, page: cell_in(element.getparent(), page) is element
    assert kind in SAYING, kind
    return _saying(test)


def _in_place(number: int, tag: str) -> Check:
    beside = Element.getprevious if number > 0 else Element.getnext

    def is_in_place(element: Element, _: Page) -> bool:
        left, sibling = abs(number), beside(element)
        while left and sibling is not None:
            if sibling.tag == tag or (tag == "*" and type(sibling.tag) is str):
                left -= 1
            sibling = beside(sibling)
        return left == 1

    return is_in_place


def _of_relatives(relatives: Callable[[Element, str], Iterable[Element]], step: Step) -> Check:
    passes, tag = check_of(step), step.tag

    def has_one(element: Element, page: Page) -> bool:
        page.check_effort()
        return any(map(passes, relatives(element, tag), repeat(page)))

    return has_one


def _saying(test: Test) -> Check:
    initials, is_exact = initials_of(test), test.kind != RESPELLED
    spell = normalized if is_exact else caption_key
    texts = set(test.texts if is_exact else map(spell, test.texts))

    def says(element: Element, page: Page) -> bool:
        if not len(element):
            return spell(element.text or "") in texts
        if initial_of(element) not in initials or not (is_exact or _is_small(element)):
            return False
        page.check_effort()
        return spell(whole_text(element)) in texts

    return says


def _starting_with(texts: tuple[str, ...]) -> Check:
    initials = tuple(text[:1] for text in texts)

    def starts(element: Element, _: Page) -> bool:
        text = first_text(element).lstrip(" \t\r\n")
        return text.startswith(initials) and normalized(text).startswith(texts)

    return starts


def _measured_in(units: set[str]) -> Check:
    def is_measured(element: Element, _: Page) -> bool:
        text = whole_text(element) if _is_small(element) else ""
        return any(digit in text for digit in "0123456789") and unit_of(text) in units

    return is_measured


def _is_small(element: Element) -> bool:
    return next(islice(element.iterdescendants("*"), LARGE - 1, None), None) is None


def whole_text(element: Element) -> str:
    if not len(element):
        return element.text or ""
    return etree.tostring(element, method="text", encoding="unicode", with_tail=False)


def first_text(element: Element) -> str:
    return element.text or next((child.tail for child in element if child.tail), "")


def text_before(element: Element) -> str | None:
    if (before := element.getprevious()) is not None:
        return before.tail
    return None if (parent := element.getparent()) is None else parent.text


def _follows_a_break(element: Element, _: Page) -> bool:
    before = element.getprevious()
    return before is not None and before.tag == "br" and not normalized(before.tail)
