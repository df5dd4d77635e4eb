"""Quick ways to a path's first match, which is all that most fields need."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import lru_cache
from typing import Any, NamedTuple, TypeAlias, cast

from ..documents.page import Element, Page
from .paths import INSIDE, LATER, PLAIN_NAME, Path, Step
from .selecting import Query, Select, compiled, fits_one_call, query, respelled
from .xpath import literal, self_xpath, step_xpath

_NESTING = frozenset(("*", "div", "span", "ul", "li", "table", "tr", "td", "section"))
#: One call to XPath for several records saves time, but its cost grows with their square.
_BATCH_SIZES = range(4, 200)
_IS_ON_TREE = "count(ancestor-or-self::*[last()] | /*) = count(/*)"

#: The elements of a page that may pass a step's tests, in page order. It leaves out none that does.
_Candidates: TypeAlias = Callable[[Element], Iterator[Element]]


class Shortcut(NamedTuple):
    """It follows only the first match of each step, so it can miss."""

    #: For each of some elements in page order, its first match or none.
    in_each: Callable[[list[Element]], Iterable[Sequence[Element]]]
    #: What may still find a match where `in_each` finds none.
    otherwise: Select | None
    #: From the top of a page to the first match, or else to what `otherwise` finds.
    on_page: Select


@lru_cache(maxsize=4096)
def shortcut(path: Path) -> Shortcut | None:
    """None where one call to XPath cannot follow the path, or where it could pick a later match."""
    may_nest = any(step.tag in _NESTING and not step.tests and step.axis == INSIDE for step in path[:-1])
    if not path or may_nest or not fits_one_call(path) or any(step.axis == LATER for step in path):
        return None
    steps = [f"{step_xpath(step, number == 0, fast=True)}[1]" for number, step in enumerate(path)]
    loose = tuple(map(respelled, path))
    in_any_spelling = None if loose == path else compiled(loose)
    otherwise = compiled(path) if len(path) > 1 else in_any_spelling
    start, rest = _start_on_page(path[0], query(steps[0])), query("/".join(steps[1:]) or ".")

    def on_page(top: Element, page: Page) -> list[Element]:
        found = start(top)
        if not found:
            return in_any_spelling(top, page) if in_any_spelling else []
        return found if len(path) == 1 else rest(found[0]) or compiled(path)(top, page)

    return Shortcut(_in_each("/".join(steps)), otherwise, on_page)


def _in_each(expression: str) -> Callable[[list[Element]], Iterable[Sequence[Element]]]:
    first, firsts = query(expression), cast(Any, query(f"$roots/{expression}"))

    def in_each(roots: list[Element]) -> Iterable[Sequence[Element]]:
        # Siblings share no match, so as many matches as roots means one in each.
        if len(roots) in _BATCH_SIZES and len({root.getparent() for root in roots}) == 1:
            found = firsts(roots[0], roots=roots)
            if len(found) == len(roots):
                return zip(found)
        return map(first, roots)

    return in_each


def _start_on_page(step: Step, first: Query) -> Query:
    """libxml2 walks the whole page before it tests an element. These ways stop at the match."""
    if step.axis != INSIDE or not PLAIN_NAME.fullmatch(step.tag):
        return first
    for test in step.tests:
        if (test.kind, test.name, test.negated) == ("equals", "id", False):
            # The parser's table has the first element with each id, even one that a spider took off the tree.
            by_id = query(f"id({literal(test.texts[0])})[{_IS_ON_TREE}]/{self_xpath(step)}")
            return lambda top: by_id(top) or first(top)
    if (candidates := _candidates(step)) is None:
        return first
    fits = query(self_xpath(step))
    return lambda top: next(filter(None, map(fits, candidates(top))), [])


def _candidates(step: Step) -> _Candidates | None:
    for test in (test for test in step.tests if not test.negated):
        if test.kind == "class":
            return _with_attribute(step.tag, "class", test.name)
        if test.kind in ("equals", "prefix", "contains") and PLAIN_NAME.fullmatch(test.name):
            return _with_attribute(step.tag, test.name, test.texts[0])
        if test.kind in ("caption", "text") and all(map(str.strip, test.texts)):
            return _with_initial(step.tag, {text.lstrip()[0] for text in test.texts})
    return None


def _with_attribute(tag: str, name: str, part: str) -> _Candidates:
    return lambda top: (element for element in top.iter(tag) if part in element.get(name, ""))


def _with_initial(tag: str, initials: set[str]) -> _Candidates:
    def candidates(top: Element) -> Iterator[Element]:
        for element in top.iter(tag):
            first = element
            while not (text := (first.text or "").lstrip()) and len(first):
                first = first[0]
            # After an empty element or a comment, the text may still start with anything.
            if text[:1] in initials or (first is not element and not (text and type(first.tag) is str)):
                yield element

    return candidates
