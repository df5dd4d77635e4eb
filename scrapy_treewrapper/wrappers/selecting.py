"""Finds the elements that a path matches. lxml walks the tree, and `checks` tests what it meets."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import lru_cache, partial
from itertools import compress, islice, repeat, takewhile
from operator import contains
from typing import TypeAlias, cast

from lxml import etree

from ..documents.json_trees import source_of
from ..documents.page import Element, Page
from ..documents.walks import Walks
from .checks import SAYING, cell_in, check_of, initial_of, initials_of, respelled
from .paths import CHILD, INSIDE, JSON, LATER, NEXT, OPEN, PLAIN_NAME, SELF, Path, Step, is_counted

#: From an element to those that one step leads to. If the last argument is true, the first is enough.
_Move: TypeAlias = Callable[[Element, Page, bool], list[Element]]
_Walk: TypeAlias = Callable[[Element, str], Iterable[Element]]
_Sieve: TypeAlias = Callable[[Walks], Iterator[Element]]

_NESTING = frozenset(("*", "div", "span", "ul", "li", "table", "tr", "td", "section"))
#: The parser's table has the first element with each id, even one that a spider took off the tree.
_BY_ID = etree.XPath("id($id)[count(ancestor-or-self::*[last()] | /*) = count(/*)]", regexp=False)


class Selection:
    """A path, made ready for use. Get one from `compiled`."""

    def __init__(self, path: Path) -> None:
        self._moves = [(step.axis, _move(path, number)) for number, step in enumerate(path)]
        self._moves_on_page = self._moves.copy()
        if path and path[0].axis == INSIDE and path[0].tests:
            self._moves_on_page[0] = INSIDE, _from_the_top(path[0])
        loose = tuple(map(respelled, path))
        self._loose = None if loose == path else Selection(loose)
        # Inside a bare `div` may stand another, whose match comes first.
        self._may_nest = any(
            one.tag in _NESTING and not one.tests and one.axis == INSIDE for one in path[:-1]
        )

    def all(self, start: Element, page: Page) -> list[Element]:
        """From a page's or a record's element, in page order."""
        found = [start]
        for axis, move in self._moves_on_page if start is page.root else self._moves:
            found = move(found[0], page, False) if len(found) == 1 else _from_each(found, axis, move, page)
            if not found:
                return self._loose.all(start, page) if self._loose else []
        return found

    def firsts(self, starts: list[Element], page: Page) -> list[list[Element]]:
        """For each start, its first match and perhaps more.

        Following the first match of each step mostly leads there, and ends each search early.
        """
        if self._may_nest or not self._moves:
            return [page.check_effort() or self.all(start, page) for start in starts]
        (_, move), *later = self._moves_on_page if starts == [page.root] else self._moves
        column = begun = [move(start, page, True) for start in starts]
        for _, move in later:
            page.check_effort()
            column = [found and move(found[0], page, True) for found in column]
        if all(column):
            return column
        return [
            found or page.check_effort() or (self.all(start, page) if has_begun or self._loose else [])
            for start, has_begun, found in zip(starts, begun, column, strict=True)
        ]


compiled = lru_cache(maxsize=4096)(Selection)


def in_page_order(elements: Iterable[Element], roots: Sequence[Element]) -> list[Element]:
    """Those of embedded trees come last."""
    left = dict.fromkeys(elements)
    tags, ordered = {element.tag for element in left}, []
    pending = list(reversed(roots))
    while left:
        root = pending.pop() if pending else next(iter(left)).getroottree().getroot()
        found = [element for element in root.iter(*tags) if element in left]
        for element in found if found or pending or root in roots else list(left):
            ordered.append(element)
            del left[element]
    return ordered


def _from_each(starts: list[Element], axis: str, move: _Move, page: Page) -> list[Element]:
    found: list[Element] = []
    holders: set[Element] = set()
    tags = {start.tag for start in starts} if axis == CHILD else ()
    outermost, are_nested = [], False
    for start in starts:
        page.check_effort()
        if matches := move(start, page, False):
            found += matches
            if tags and not holders.isdisjoint(start.iterancestors(*tags)):
                are_nested = True
            else:
                outermost.append(start)
            holders.add(start)
    return in_page_order(found, outermost) if are_nested else list(dict.fromkeys(found))


def _move(path: Path, number: int) -> _Move:
    step = path[number]
    if step.axis == OPEN:
        return _opening(step, path[number + 1 :])
    walk: _Walk = Element.iter if step.axis == INSIDE and not number else _WALKS[step.axis]
    if is_counted(step):
        walk, step = _counting(step), step._replace(tests=step.tests[1:])
    move = _walking(walk, step)
    for test in step.tests:
        if test.kind == "column" and not test.negated and step.axis in (CHILD, INSIDE):
            return _from_a_row(move, step._replace(tests=(test, *(t for t in step.tests if t != test))))
    return move


def _walking(walk: _Walk, step: Step) -> _Move:
    passes, (name, part) = check_of(step) if step.tests else None, _part_of_an_attribute(step)
    tag, is_only_test = step.tag, bool(part) and len(step.tests) == 1

    def move(start: Element, page: Page, is_one_enough: bool) -> list[Element]:
        found = []
        for element in walk(start, tag):
            if part and part not in (value := element.get(name, "")):
                continue
            if not passes or (is_only_test and value == part) or passes(element, page):
                if is_one_enough:
                    return [element]
                found.append(element)
        return found

    return move


def _part_of_an_attribute(step: Step) -> tuple[bytes, str]:
    """What every match has in one of its attributes. It turns most elements away without a call."""
    for test in (test for test in step.tests if not test.negated):
        if test.kind == "class":
            return b"class", test.name
        if test.kind in ("equals", "prefix", "contains") and PLAIN_NAME.fullmatch(test.name):
            return test.name.encode(), test.texts[0]
    return b"", ""


def _next(start: Element, tag: str) -> Iterable[Element]:
    following = start.getnext()
    while following is not None and type(following.tag) is not str:
        following = following.getnext()
    return _itself(following, tag) if following is not None else ()


def _under(caption: Element, tag: str) -> Iterator[Element]:
    for sibling in caption.itersiblings("*"):
        yield from _itself(sibling, tag)
        if sibling.tag == caption.tag:
            break


def _itself(start: Element, tag: str) -> Iterable[Element]:
    return (start,) if tag in ("*", start.tag) else ()


_WALKS: dict[str, _Walk] = {
    INSIDE: Element.iterdescendants,
    CHILD: Element.iterchildren,
    NEXT: _next,
    LATER: _under,
    SELF: _itself,
}


def _counting(step: Step) -> _Walk:
    """The children at the positions that the step's first test names."""
    test = step.tests[0]
    if test.kind == "every":
        return lambda parent, tag: islice(parent.iterchildren(tag), int(test.name) - 1, None, test.number)
    count, from_end = abs(test.number), test.number < 0
    return lambda parent, tag: islice(parent.iterchildren(tag, reversed=from_end), count - 1, count)


def _from_a_row(move: _Move, step: Step) -> _Move:
    """A row also has the cells that span into it from above. The step's first test names the column."""
    passes = check_of(step._replace(tests=step.tests[1:]))

    def from_a_row(start: Element, page: Page, is_one_enough: bool) -> list[Element]:
        if start.tag == "tr":
            cell = cell_in(start, step.tests[0], page)
            if cell is not None and cell.tag == step.tag and passes(cell, page):
                return [cell]
            if step.axis == CHILD:
                return []
        return move(start, page, is_one_enough)

    return from_a_row


def _from_the_top(step: Step) -> _Move:
    """To walk a whole page is the dearest part of extraction, so all rules share what a walk has met."""
    passes, sieve = check_of(step), _sieve_of(step)
    ids = [test.texts[0] for test in step.tests if test[:2] == ("equals", "id") and not test.negated]

    def from_the_top(start: Element, page: Page, is_one_enough: bool) -> list[Element]:
        if ids and is_one_enough and start.getparent() is None:
            for element in cast("list[Element]", _BY_ID(start, id=ids[0])):
                if _itself(element, step.tag) and passes(element, page):
                    return [element]
        found = []
        for element in sieve(page.walks):
            if passes(element, page):
                if is_one_enough:
                    return [element]
                found.append(element)
        return found

    return from_the_top


def _sieve_of(step: Step) -> _Sieve:
    """Keeps all elements that pass a step's tests, and few others, with as little Python as can be."""
    tag, (name, part) = step.tag, _part_of_an_attribute(step)
    if part:
        return lambda walks: compress(
            walks.elements(tag), map(contains, walks.values(tag, name), repeat(part))
        )
    if worded := [test for test in step.tests if test.kind in SAYING and not test.negated]:
        may_pass = initials_of(worded[0]).__contains__
        return lambda walks: compress(walks.elements(tag), map(may_pass, walks.facts(tag, initial_of)))
    if held := [test.step for test in step.tests if test.kind == "has" and test.step and not test.negated]:
        return partial(_holders, tag, _sieve_of(held[0]))
    return lambda walks: walks.elements(tag)


def _holders(tag: str, sieve: _Sieve, walks: Walks) -> Iterator[Element]:
    holders: set[Element] = set()
    for element in sieve(walks):
        holders.update(takewhile(lambda outer: outer not in holders, element.iterancestors(tag)))
    return filter(holders.__contains__, walks.elements(tag))


def _opening(step: Step, rest: Path) -> _Move:
    attribute = step.tests[0].name if step.tests else ""
    # A script that lacks a key of the path cannot hold a match, so it is never parsed.
    keys = [
        test.name
        for later in takewhile(lambda one: one.axis != OPEN, rest)
        for test in later.tests
        if test.kind == "class" and not test.negated and test.name.isascii() and test.name.isalnum()
    ]

    def opened(host: Element, page: Page, _: bool) -> list[Element]:
        if step.tag != JSON:
            root = page.markup_in(host)
        else:
            source = host.get(attribute) if attribute else source_of(host)
            root = page.json_in(host, attribute) if source and all(key in source for key in keys) else None
        return [] if root is None else [root]

    return opened
