"""Extraction paths: steps from a page or a record down to the nodes of a value, and their XPath."""

from __future__ import annotations

import re
from collections.abc import Callable
from functools import lru_cache
from typing import Any, NamedTuple, TypeAlias, cast

from lxml import etree

from ..documents.page import Element

# How a step is reached from the one before it. A first step starts from the page or the record.
INSIDE = " "
CHILD = ">"
NEXT = "+"
#: A later sibling, before the next one that has the tag of the step before: what stands under a caption.
LATER = "~"

PLAIN_NAME = re.compile(r"[A-Za-z_][A-Za-z0-9_-]*")
#: The text that each of these kinds of test looks at.
TESTED_TEXTS = {
    "text": "normalize-space()",
    "starts": "normalize-space(text())",
    "after-text": "normalize-space(preceding-sibling::node()[1][self::text()])",
}


class Test(NamedTuple):
    """One condition on an element. `_predicate` says what each kind means."""

    kind: str
    name: str = ""
    texts: tuple[str, ...] = ()
    number: int = 0
    step: Step | None = None
    negated: bool = False


class Step(NamedTuple):
    """The paper's extraction node label: a test that is left out is a wildcard."""

    tag: str = "*"
    tests: tuple[Test, ...] = ()
    axis: str = INSIDE


Path: TypeAlias = tuple[Step, ...]
Select: TypeAlias = Callable[[Element], list[Element]]
SelectFirsts: TypeAlias = Callable[[list[Element]], list[Element]]

_NESTING = frozenset(("*", "div", "span", "ul", "li", "table", "tr", "td", "section"))
_NESTED = etree.XPath("count($all/ancestor-or-self::*) < count($all/ancestor::*) + count($all)", regexp=False)


def literal(text: str) -> str:
    """`text` as an XPath string, which has no escapes."""
    if "'" not in text:
        return f"'{text}'"
    if '"' not in text:
        return f'"{text}"'
    return "concat('" + text.replace("'", "', \"'\", '") + "')"


def attribute_xpath(name: str) -> str:
    return f"@{name}" if PLAIN_NAME.fullmatch(name) else f"@*[name()={literal(name)}]"


def to_xpath(path: Path) -> str:
    """The whole path as one expression, relative to the page or the record."""
    parts = []
    for number, step in enumerate(path):
        part = _step_xpath(step, number == 0, fast=False)
        if step.axis == LATER:
            caption = path[number - 1]
            part += f"[preceding-sibling::{_node_test(caption.tag)}[1]{_predicates(caption, fast=False)}]"
        parts.append(part)
    return "/".join(parts) or "."


@lru_cache(maxsize=4096)
def compiled(path: Path) -> Select:
    """A function from a page's or a record's element to the elements that `path` matches, in page order.

    libxml2 takes quadratic time to merge what it finds from many starting points on any axis but the
    child axis. So each other axis starts a new expression, and the results are merged here.
    """
    legs: list[list[Step]] = []
    for step in path:
        if step.axis != CHILD or not legs or legs[-1][0].axis == LATER:
            legs.append([])
        legs[-1].append(step)
    if not legs:
        return lambda element: [element]
    first = _compile_leg(legs[0], is_first=True)
    rest = [_compile_leg(leg, is_first=False) for leg in legs[1:]]
    if not rest:
        return first

    def select(element: Element) -> list[Element]:
        found = first(element)
        for leg in rest:
            if len(found) == 1:
                found = leg(found[0])
            else:
                found = list(dict.fromkeys(node for start in found for node in leg(start)))
        return found

    return select


@lru_cache(maxsize=4096)
def compiled_for_firsts(path: Path) -> SelectFirsts | None:
    """A function from a few disjoint scopes to the first match in each, in one call that stops early.

    It follows only the first match of each step, so it can miss one. None where it could pick a later one.
    """
    may_nest = any(step.tag in _NESTING and not step.tests and step.axis == INSIDE for step in path[:-1])
    if not path or may_nest or any(step.axis == LATER for step in path):
        return None
    steps = (f"{_step_xpath(step, number == 0, fast=True)}[1]" for number, step in enumerate(path))
    xpath = etree.XPath("$scopes/" + "/".join(steps), regexp=False, smart_strings=False)
    return lambda scopes: cast("list[Element]", xpath(scopes[0], scopes=cast(Any, scopes)))


def are_disjoint(elements: list[Element]) -> bool:
    parent = elements[0].getparent()
    return all(element.getparent() is parent for element in elements) or not _NESTED(
        elements[0], all=cast(Any, elements)
    )


def _compile_leg(steps: list[Step], is_first: bool) -> Select:
    tag, tests, axis = steps[0]
    if len(steps) == 1 and not tests and PLAIN_NAME.fullmatch(tag) and axis in (CHILD, INSIDE):
        walk = (
            Element.iterchildren if axis == CHILD else Element.iter if is_first else Element.iterdescendants
        )
        return lambda element: list(walk(element, tag))  # Half the cost of a call to XPath.
    if axis != LATER:
        return _compile("/".join(_step_xpath(step, is_first, fast=True) for step in steps))
    fits = _compile(f"self::{_node_test(steps[0].tag)}{_predicates(steps[0], fast=True)}")

    def under(caption: Element) -> list[Element]:
        found = []
        for sibling in caption.itersiblings(etree.Element):
            found += fits(sibling)
            if sibling.tag == caption.tag:
                break
        return found

    return under


def _compile(expression: str) -> Select:
    return cast(Select, etree.XPath(expression, regexp=False, smart_strings=False))


def _step_xpath(step: Step, is_first: bool, fast: bool) -> str:
    node = _node_test(step.tag)
    first = step.tests[0] if step.tests else Test("")
    if step.axis == CHILD and first.kind in ("position", "every") and not first.negated:
        node += f"[{_position(first)}]"
        step = step._replace(tests=step.tests[1:])
    axis = {
        CHILD: "",
        INSIDE: "descendant-or-self::" if is_first else "descendant::",
        NEXT: "following-sibling::*[1]/self::",
        LATER: "following-sibling::",
    }[step.axis]
    return axis + node + _predicates(step, fast)


def _position(test: Test) -> str:
    if test.kind == "every":
        return f"position() >= {test.name} and (position() - {test.name}) mod {test.number} = 0"
    return (
        str(test.number) if test.number > 0 else "last()" if test.number == -1 else f"last(){test.number + 1}"
    )


def _node_test(tag: str) -> str:
    return tag if tag == "*" or PLAIN_NAME.fullmatch(tag) else f"*[name()={literal(tag)}]"


def _predicates(step: Step, fast: bool) -> str:
    parts = []
    for test in sorted(step.tests, key=lambda test: test.kind not in ("class", "equals", "attribute")):
        predicate = _predicate(test, step.tag)
        if fast and test.kind == "class" and not test.negated:  # Turns most elements away at half the cost.
            predicate = (
                f"contains(@class, {literal(test.name)}) and (@class={literal(test.name)} or {predicate})"
            )
        parts.append(f"not({predicate})" if test.negated else predicate)
    if fast and len(parts) > 1:  # Only a single predicate stops at the first match.
        return "[" + " and ".join(f"({part})" for part in parts) + "]"
    return "".join(f"[{part}]" for part in parts)


def _predicate(test: Test, tag: str) -> str:
    def any_text(template: str) -> str:
        return " or ".join(template.replace("TEXT", literal(text)) for text in test.texts)

    if test.step is not None:
        axis = "descendant" if test.kind == "has" else "ancestor"
        return f"{axis}::{_node_test(test.step.tag)}{_predicates(test.step, fast=False)}"
    match test.kind:
        case "class":
            return f"contains(concat(' ', normalize-space(@class), ' '), {literal(f' {test.name} ')})"
        case "attribute":
            return attribute_xpath(test.name)
        case "equals":
            return f"{attribute_xpath(test.name)}={literal(test.texts[0])}"
        case "prefix":
            return f"starts-with({attribute_xpath(test.name)}, {literal(test.texts[0])})"
        case "contains":
            return f"contains({attribute_xpath(test.name)}, {literal(test.texts[0])})"
        case "position":
            siblings = f"{'preceding' if test.number > 0 else 'following'}-sibling::{_node_test(tag)}"
            count = abs(test.number)
            return (f"{siblings}[{count - 1}] and " if count > 1 else "") + f"not({siblings}[{count}])"
        case "text" | "after-text":
            return any_text(f"{TESTED_TEXTS[test.kind]}=TEXT")
        case "starts":
            return any_text(f"starts-with({TESTED_TEXTS[test.kind]}, TEXT)")
        case "blank-line":
            return "preceding-sibling::*[1][self::br] and not(normalize-space(preceding-sibling::node()[1]))"
        case "column":
            is_heading = any_text("normalize-space()=TEXT")
            heading = f"ancestor::table[1]/descendant::tr[1]/*[{is_heading}][1]"
            is_under = f"count(preceding-sibling::*)=count({heading}/preceding-sibling::*)"
            return f"{is_under} and {heading} and not({is_heading})"
    raise AssertionError(test.kind)
