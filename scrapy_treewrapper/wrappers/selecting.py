"""Finds the elements that a path matches."""

from __future__ import annotations

from collections.abc import Callable
from functools import lru_cache
from itertools import takewhile
from typing import Any, TypeAlias, cast

from lxml import etree

from ..documents.json_trees import source_of
from ..documents.page import Element, Page
from ..documents.text import caption_key, seen_text, text_of
from ..health.shapes import form_of
from .paths import CHILD, INSIDE, JSON, LATER, OPEN, PLAIN_NAME, Path, Step, Test, tests_in
from .xpath import RESPELLED, self_xpath, step_xpath

#: From a page's or a record's element to the elements that a path matches, in page order.
Select: TypeAlias = Callable[[Element, Page], list[Element]]
Query: TypeAlias = Callable[[Element], list[Element]]

#: A call to XPath cannot be interrupted, so one call gets no more steps and tests than this.
_MAX_PARTS_IN_A_CALL = 12


@lru_cache(maxsize=4096)
def compiled(path: Path) -> Select:
    exact, in_any_spelling = _chained(path), tuple(map(respelled, path))
    if in_any_spelling == path:
        return exact
    loose = _chained(in_any_spelling)
    return lambda element, page: exact(element, page) or loose(element, page)


@lru_cache(maxsize=4096)
def passes(step: Step) -> Callable[[Element], object]:
    """A function that says whether an element passes a step's tests, in any spelling of its captions."""
    exact, loose = _fits(step), _fits(respelled(step))
    return exact if step == respelled(step) else lambda element: exact(element) or loose(element)


def fits_one_call(path: Path) -> bool:
    is_xpath = not any(step.axis == OPEN or _own_tests(step) for step in path)
    return is_xpath and len(path) + len(list(tests_in(path))) <= _MAX_PARTS_IN_A_CALL


def respelled(step: Step) -> Step:
    """The step with its captions in any letter case, and with or without a colon."""
    tests = (t._replace(kind=RESPELLED) if t.kind == "caption" and not t.negated else t for t in step.tests)
    return step._replace(tests=tuple(tests))


def _own_tests(step: Step) -> list[Test]:
    """The tests that XPath has no words for."""
    return [t for t in step.tests if t.kind == "form" or (t.kind == "column" and not t.negated)]


def _chained(path: Path) -> Select:
    """libxml2 takes quadratic time to merge what it finds from many starting points on any axis but the
    child axis. So each other axis starts a new leg, and the results are merged here."""
    legs: list[list[Step]] = []
    for step in path:
        if legs and step.axis == CHILD and fits_one_call((*legs[-1], step)) and legs[-1][0].axis != LATER:
            legs[-1].append(step)
        else:
            legs.append([step])
    if not legs:
        return lambda element, _: [element]
    first, *rest = (
        _opener(leg[0], path) if leg[0].axis == OPEN else _leg(leg, is_first=leg is legs[0]) for leg in legs
    )
    if not rest:
        return first

    def select(element: Element, page: Page) -> list[Element]:
        found = first(element, page)
        for leg in rest:
            if not found:
                break
            page.check_effort()
            found = leg(found[0], page) if len(found) == 1 else _from_each(found, leg, page)
        return found

    return select


def _from_each(starts: list[Element], leg: Select, page: Page) -> list[Element]:
    found: dict[Element, None] = {}
    for start in starts:
        page.check_effort()
        found |= dict.fromkeys(leg(start, page))
    return list(found)


def _leg(steps: list[Step], is_first: bool) -> Select:
    tag, tests, axis = step = steps[0]
    if own := _own_tests(step):
        rest = step._replace(tests=tuple(test for test in tests if test not in own))
        select = _leg([rest], is_first)
        for test in sorted(own, key=lambda test: test.kind):
            select = _of_form(select, test) if test.kind == "form" else _in_column(select, test, rest)
        return select
    if len(tests) > 1 and not fits_one_call((step,)):
        return _test_by_test(_leg([step._replace(tests=tests[:1])], is_first), step._replace(tests=tests[1:]))
    if len(steps) == 1 and not tests and PLAIN_NAME.fullmatch(tag) and axis in (CHILD, INSIDE):
        walk = (
            Element.iterchildren if axis == CHILD else Element.iter if is_first else Element.iterdescendants
        )
        return lambda element, _: list(walk(element, tag))  # Half the cost of a call to XPath.
    if axis != LATER:
        xpath = query("/".join(step_xpath(step, is_first, fast=True) for step in steps))
        return lambda element, _: xpath(element)
    fits = _fits(step)

    def under(caption: Element, _: Page) -> list[Element]:
        found = []
        for sibling in caption.itersiblings(etree.Element):
            found += fits(sibling)
            if sibling.tag == caption.tag:
                break
        return found

    return under


def _opener(step: Step, path: Path) -> Select:
    attribute = step.tests[0].name if step.tests else ""
    # A script that lacks a key of the path cannot hold a match, so it is never parsed.
    keys = [
        test.name
        for later in takewhile(lambda one: one.axis != OPEN, path[path.index(step) + 1 :])
        for test in later.tests
        if test.kind == "class" and not test.negated and test.name.isascii() and test.name.isalnum()
    ]

    def opened(host: Element, page: Page) -> list[Element]:
        if step.tag != JSON:
            root = page.markup_in(host)
        else:
            source = host.get(attribute) if attribute else source_of(host)
            root = page.json_in(host, attribute) if source and all(key in source for key in keys) else None
        return [] if root is None else [root]

    return opened


def _test_by_test(select: Select, step: Step) -> Select:
    return _filtered(select, *(_fits(step._replace(tests=(test,))) for test in step.tests))


def _of_form(select: Select, test: Test) -> Select:
    return _filtered(select, lambda element: (form_of(seen_text(element)) in test.texts) != test.negated)


def _filtered(select: Select, *conditions: Callable[[Element], object]) -> Select:
    def passing(element: Element, page: Page) -> list[Element]:
        found = select(element, page)
        for condition in conditions:
            candidates, found = found, []
            for candidate in candidates:
                page.check_effort()
                if condition(candidate):
                    found.append(candidate)
        return found

    return passing


def _in_column(select: Select, test: Test, step: Step) -> Select:
    """A row has its cells in the table's grid, also those that span into it from a row above."""
    fits = _fits(step) if step.tests else None
    headings = {caption_key(text) for text in test.texts}

    def cell_of(row: Element | None, page: Page) -> Element | None:
        table = None if row is None else next(row.iterancestors("table"), None)
        if row is None or table is None:
            return None
        grid = page.grid(table)
        if not headings:
            return grid.cell(row, test.number - 1)
        column = next((n for text in test.texts if (n := grid.column_named(text)) is not None), None)
        cell = None if column is None or row in grid.heading_rows else grid.cell(row, column)
        if (
            cell is not None
            and grid.has_spans
            and cell is grid.cell(row, 0) is grid.cell(row, len(grid.headings) - 1)
            and grid.headings[1:]
        ):
            return None  # It spans the table, as a note or a subheading does.
        # Long tables repeat their headings.
        is_heading = (
            cell is not None and caption_key(text_of(cell) if len(cell) else cell.text or "") in headings
        )
        return None if is_heading else cell

    def cells(element: Element, page: Page) -> list[Element]:
        if element.tag == "tr" and step.axis in (CHILD, INSIDE):
            cell = cell_of(element, page)
            if cell is not None and cell.tag == step.tag and (fits is None or fits(cell)):
                return [cell]
            if step.axis == CHILD:
                return []
        return [cell for cell in select(element, page) if cell_of(cell.getparent(), page) is cell]

    return cells


def _fits(step: Step) -> Query:
    return query(self_xpath(step))


def query(expression: str) -> Query:
    return cast(Query, cast(Any, etree.XPath(expression, regexp=False, smart_strings=False)))
