"""Paths as XPath, for the code that `show --xpath` prints."""

from __future__ import annotations

from .checks import LARGE, OF_NUMBERS, unit_of
from .paths import CHILD, INSIDE, LATER, NEXT, PLAIN_NAME, Path, Step, Test, is_counted

#: The text that each of these kinds of test looks at.
_TESTED_TEXTS = {
    "text": "normalize-space()",
    "caption": "normalize-space()",
    "after-text": "normalize-space(preceding-sibling::node()[1][self::text()])",
}
_AXES = {
    CHILD: "",
    INSIDE: "descendant::",
    NEXT: "following-sibling::*[1]/self::",
    LATER: "following-sibling::",
}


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
        axis = "descendant-or-self::" if step.axis == INSIDE and not number else _AXES[step.axis]
        parts.append(axis + _step(step))
        if step.axis == LATER:
            parts[-1] += _after_siblings(path[: number + 1])
    return "/".join(parts) or "."


def _after_siblings(path: Path) -> str:
    """The predicate that an element has the siblings before it that the path's last steps name."""
    if len(path) < 2 or path[-1].axis not in (NEXT, LATER):
        return ""
    tag = _node_test(path[-2].tag)
    nearest = f"{tag}[1]" if path[-1].axis == LATER else f"*[1][self::{tag}]"
    return f"[preceding-sibling::{nearest}{_predicates(path[-2])}{_after_siblings(path[:-1])}]"


def _step(step: Step) -> str:
    if not is_counted(step):
        return _node_test(step.tag) + _predicates(step)
    rest = step._replace(tests=step.tests[1:])
    return f"{_node_test(step.tag)}[{_position(step.tests[0])}]{_predicates(rest)}"


def _position(test: Test) -> str:
    if test.kind == "every":
        return f"position() >= {test.name} and (position() - {test.name}) mod {test.number} = 0"
    if test.number > 0:
        return str(test.number)
    return "last()" if test.number == -1 else f"last(){test.number + 1}"


def _node_test(tag: str) -> str:
    return tag if tag == "*" or PLAIN_NAME.fullmatch(tag) else f"*[name()={literal(tag)}]"


def _predicates(step: Step) -> str:
    tests = sorted(step.tests, key=lambda test: test.kind not in ("class", "equals", "attribute"))
    predicates = ((test.negated, _predicate(test, step.tag)) for test in tests)
    return "".join(f"[not({one})]" if is_negated else f"[{one}]" for is_negated, one in predicates)


def _predicate(test: Test, tag: str) -> str:
    def any_text(template: str) -> str:
        return " or ".join(template.replace("TEXT", literal(text)) for text in test.texts)

    if test.step is not None:
        return f"{'descendant' if test.kind == 'has' else 'ancestor'}::{_step(test.step)}"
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
        case "every":
            return _position(test).replace("position()", f"(count(preceding-sibling::{_node_test(tag)}) + 1)")
        case "starts":
            return any_text("starts-with(normalize-space(text()), TEXT)")
        case "unit":
            rest = f"normalize-space(translate(., '{OF_NUMBERS}\xa0', ''))"
            units = " or ".join(f"{rest}={literal(unit_of(text))}" for text in test.texts)
            return f"not(descendant::*[{LARGE}]) and translate(., '0123456789', '')!=. and ({units})"
        case "blank-line":
            return "preceding-sibling::*[1][self::br] and not(normalize-space(preceding-sibling::node()[1]))"
        case "column":
            is_heading = any_text("normalize-space()=TEXT")
            heading = f"ancestor::table[1]/descendant::tr[1]/*[{is_heading}][1]"
            is_under = f"count(preceding-sibling::*)=count({heading}/preceding-sibling::*)"
            return f"{is_under} and {heading} and not({is_heading})"
    return any_text(f"{_TESTED_TEXTS[test.kind]}=TEXT")
