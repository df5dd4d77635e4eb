"""Finds the elements that a path matches. lxml walks the tree, and `checks` tests what it meets."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import islice, pairwise, takewhile
from typing import Any, NamedTuple, TypeAlias

from lxml import etree

from ..documents.json_trees import source_of
from ..documents.page import HTML, Element, Page
from ..documents.parser import may_repeat_id
from .checks import (
    IN_PARENT,
    OF_VALUES,
    SAYING,
    cell_finder,
    check_of,
    initials_of,
    respelled,
    value_check,
    with_initials,
)
from .paths import CHILD, INSIDE, JSON, LATER, NEXT, OPEN, PLAIN_NAME, SELF, Path, Step, Test, is_counted

#: From an element to those that one step leads to. If the last argument is true, the first is enough.
_Move: TypeAlias = Callable[[Element, Page, bool], list[Element]]
_Walk: TypeAlias = Callable[[Element, str], Iterable[Element]]
_Search: TypeAlias = Callable[[Page], Iterable[Element]]

_NESTING = frozenset(("*", "div", "span", "ul", "li", "table", "tr", "td", "section"))
_COMMON = frozenset(("*", "div", "span", "a", "li", "tr", "td"))


class Selection:
    """A path, made ready for use. Get one from `compiled`."""

    def __init__(self, path: Path) -> None:
        self._moves = _moves(path)
        self._moves_on_page = _moves(on_page := _anchored(path))
        if on_page and on_page[0].axis == INSIDE and on_page[0].tests:
            self._moves_on_page[0] = INSIDE, _from_the_top(on_page[0])
        loose = tuple(map(respelled, path))
        self._loose = None if loose == path else Selection(loose)
        # Inside a bare `div` may stand another, whose match comes first.
        self._may_nest = any(
            one.tag in _NESTING and not one.tests and one.axis == INSIDE and following.axis != OPEN
            for one, following in pairwise(path)
        )
        opened = next((number for number, step in enumerate(path) if number and step.axis == OPEN), 0)
        #: The way to the elements that may hold a tree, and the way on from each.
        self._halves = (Selection(path[:opened]), Selection(path[opened:])) if opened else None

    def all(self, start: Element, page: Page) -> list[Element]:
        """From a page's or a record's element, in page order."""
        found = [start]
        for axis, move in self._moves_on_page if page.is_top(start) else self._moves:
            found = move(found[0], page, False) if len(found) == 1 else _from_each(found, axis, move, page)
            if not found:
                return self._loose.all(start, page) if self._loose else []
        return found

    def first(self, start: Element, page: Page) -> list[Element]:
        """Its first match, and perhaps more.

        Following the first match of each step mostly leads there, and ends each search early.
        """
        if self._may_nest:
            return self.all(start, page)
        found = [start]
        for number, (_, move) in enumerate(self._moves_on_page if page.is_top(start) else self._moves):
            if not (found := move(found[0], page, True)):
                return self._first_after_all(start, page, has_begun=number > 0)
        return found

    def _first_after_all(self, start: Element, page: Page, has_begun: bool) -> list[Element]:
        if not has_begun:
            return self._loose.all(start, page) if self._loose else []
        if not self._halves:
            return self.all(start, page)
        to_hosts, onward = self._halves  # Each tree is dear to open, so none is after the first match.
        matches = (page.check_effort() or onward.first(host, page) for host in to_hosts.all(start, page))
        return next(filter(None, matches), [])

    def firsts(self, starts: list[Element], page: Page) -> list[list[Element]]:
        """The `first` of each. Most steps lead on from every start, and are quicker taken for all at once."""
        if self._may_nest or not self._moves or len(starts) == 1:
            return [page.check_effort() or self.first(start, page) for start in starts]
        (_, move), *later = self._moves
        column = begun = [move(start, page, True) for start in starts]
        for _, move in later:
            page.check_effort()
            column = [found and move(found[0], page, True) for found in column]
        if all(column):
            return column
        for number, (start, has_begun) in enumerate(zip(starts, begun, strict=True)):
            if not column[number] and (has_begun or self._loose):
                page.check_effort()
                column[number] = self._first_after_all(start, page, bool(has_begun))
        return column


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
    if axis == INSIDE:
        starts = _outermost(starts)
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


def _outermost(elements: list[Element]) -> list[Element]:
    """Without those that stand in an earlier one, and so hold nothing that it does not."""
    kept = elements[:1]
    for element in elements[1:]:
        last = kept[-1]
        if element.getparent() is last.getparent() or last not in element.iterancestors(last.tag):
            kept.append(element)
    return kept


def _anchored(path: Path) -> Path:
    """`div.box > p.note` as a search for `p.note` with a test of its parent, since pages have fewer `p`."""
    if len(path) < 2 or path[0].axis != INSIDE or path[1].axis not in (CHILD, INSIDE):
        return path
    outer, inner = path[:2]
    is_sieved = _attribute_sieve(inner).part and inner.tag not in ("*", outer.tag)
    is_rare = inner.tag == "h1" or (is_sieved and (inner.tag not in _COMMON or outer.tag == "div"))
    is_plain = all(test.kind in OF_VALUES for test in outer.tests) and not _ids_of(outer)
    if not (is_rare and is_plain and outer.tag in _COMMON) or is_counted(inner):
        return path
    within = Test(IN_PARENT if inner.axis == CHILD else "inside", step=outer)
    return Step(inner.tag, (*inner.tests, within)), *path[2:]


def _ids_of(step: Step) -> list[str]:
    return [test.texts[0] for test in step.tests if test[:2] == ("equals", "id") and not test.negated]


def _moves(path: Path) -> list[tuple[str, _Move]]:
    return [(step.axis, _move(path, number)) for number, step in enumerate(path)]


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
    tag, (name, part, fits, rest) = step.tag, _attribute_sieve(step)
    passes = check_of(rest) if rest.tests else None

    def move(start: Element, page: Page, is_one_enough: bool) -> list[Element]:
        found = []
        for element in walk(start, tag):
            if part and (value := element.get(name, "")) != part and not (part in value and fits(value)):
                continue
            if not passes or passes(element, page):
                if is_one_enough:
                    return [element]
                found.append(element)
        return found

    return move


class _Sieve(NamedTuple):
    """The test of an attribute, apart from a step's others. It turns most elements away without a call."""

    name: bytes
    #: What every match has in that attribute. Empty if the step has no such test.
    part: str
    fits: Callable[[str], bool]
    rest: Step


def _attribute_sieve(step: Step) -> _Sieve:
    for test in step.tests:
        if test.kind in OF_VALUES and not test.negated:
            name, part = ("class", test.name) if test.kind == "class" else (test.name, test.texts[0])
            if part and PLAIN_NAME.fullmatch(name):
                return _Sieve(name.encode(), part, value_check(test), _without(test, step))
    return _Sieve(b"", "", bool, step)


def _without(test: Test, step: Step) -> Step:
    return step._replace(tests=tuple(other for other in step.tests if other is not test))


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
    cell_in, passes = cell_finder(step.tests[0]), check_of(step._replace(tests=step.tests[1:]))

    def from_a_row(start: Element, page: Page, is_one_enough: bool) -> list[Element]:
        if start.tag == "tr":
            cell = cell_in(start, page)
            if cell is not None and cell.tag == step.tag and passes(cell, page):
                return [cell]
            if step.axis == CHILD:
                return []
        return move(start, page, is_one_enough)

    return from_a_row


@lru_cache(maxsize=4096)
def _from_the_top(step: Step) -> _Move:
    """Many rules start with the same step, so a page remembers what it has led to."""
    passes, search = check_of(step), _on_the_page(step)
    name = next(filter(PLAIN_NAME.fullmatch, _ids_of(step)), "")
    # The parser's table has the first element with each id, even one that a spider took off the tree.
    by_id: Any = etree.XPath(f"id('{name}')", regexp=False) if name else None

    def matches(start: Element, page: Page, is_one_enough: bool) -> list[Element]:
        if name and page.keeps_source and page.kind == HTML:
            if not (known := by_id(start)):
                return []
            one = known[0]
            is_on_the_page = one is start or start in one.iterancestors(start.tag)
            found = [one] if is_on_the_page and step.tag in ("*", one.tag) and passes(one, page) else []
            if (found and is_one_enough) or not may_repeat_id(start, name):
                return found
        return list(islice(search(page), 1 if is_one_enough else None))

    def from_the_top(start: Element, page: Page, is_one_enough: bool) -> list[Element]:
        known, key = page.walks.matches, (search, is_one_enough)
        if key not in known:
            known[key] = matches(start, page, is_one_enough)
        return known[key].copy()

    return from_the_top


def _on_the_page(step: Step) -> _Search:
    """To walk a whole page is the dearest part of extraction.

    So a sieve turns most elements away with as little Python as can be, and the tests look at the rest.
    """
    tag, (name, part, fits, rest) = step.tag, _attribute_sieve(step)
    wanted = [] if part else [test for test in step.tests if not test.negated]
    initials = next((initials_of(test) for test in wanted if test.kind in SAYING), None)
    held = None if initials else next((test for test in wanted if test.kind == "has"), None)
    inner = _on_the_page(held.step) if held and held.step else None
    rest = _without(held, step) if held else rest
    passes = check_of(rest)

    def search(page: Page) -> Iterator[Element]:
        if initials:
            for one, initial in page.walks.shared(with_initials, page.root, tag):
                if initial in initials and passes(one, page):
                    yield one
            return
        for one in _holders(inner(page), tag) if inner else page.root.iter(tag):
            is_sieved = not part or ((value := one.get(name)) and part in value and fits(value))
            if is_sieved and (not rest.tests or passes(one, page)):
                yield one

    return search


def _holders(elements: Iterable[Element], tag: str) -> Iterator[Element]:
    """Their ancestors, which come in page order if the elements do."""
    met: set[Element] = set()
    for element in elements:
        new = list(takewhile(lambda outer: outer not in met, element.iterancestors(tag)))
        met.update(new)
        yield from reversed(new)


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
        elif (root := page.json_trees.get((host, attribute))) is None:
            source = host.get(attribute) if attribute else source_of(host)
            root = page.json_in(host, attribute) if source and all(key in source for key in keys) else None
        return [] if root is None else [root]

    return opened
