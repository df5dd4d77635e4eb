"""Paths as XPath, which lets libxml2 walk the tree."""

from __future__ import annotations

from collections.abc import Sequence

from ..documents.text import caption_key
from .paths import CHILD, INSIDE, LATER, NEXT, PLAIN_NAME, SELF, Path, Step, Test

#: The text that each of these kinds of test looks at.
_TESTED_TEXTS = {
    "text": "normalize-space()",
    "caption": "normalize-space()",
    "starts": "normalize-space(text())",
    "after-text": "normalize-space(preceding-sibling::node()[1][self::text()])",
}
_OF_NUMBERS = "0123456789.,+½"
#: The kind of test that a `caption` falls back on where no element has its exact spelling.
RESPELLED = "respelled caption"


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
        part = step_xpath(step, number == 0, fast=False)
        if step.axis == LATER:
            caption = path[number - 1]
            part += f"[preceding-sibling::{_node_test(caption.tag)}[1]{_predicates(caption, fast=False)}]"
        parts.append(part)
    return "/".join(parts) or "."


def step_xpath(step: Step, is_first: bool, fast: bool) -> str:
    node = _node_test(step.tag)
    first = step.tests[0] if step.tests else Test("")
    if step.axis == CHILD and first.kind in ("position", "every") and not first.negated:
        node += f"[{_position(first)}]"
        step = step._replace(tests=step.tests[1:])
    axis = {
        CHILD: "",
        SELF: "self::",
        INSIDE: "descendant-or-self::" if is_first else "descendant::",
        NEXT: "following-sibling::*[1]/self::",
        LATER: "following-sibling::",
    }[step.axis]
    return axis + node + _predicates(step, fast)


def self_xpath(step: Step) -> str:
    """Gives the element that it starts from, if that passes the step's tests."""
    return step_xpath(step._replace(axis=SELF), True, fast=True)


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
        predicate = _predicate(test, step.tag, fast)
        if fast and test.kind == "class" and not test.negated:  # Turns most elements away at half the cost.
            predicate = (
                f"contains(@class, {literal(test.name)}) and (@class={literal(test.name)} or {predicate})"
            )
        parts.append(f"not({predicate})" if test.negated else predicate)
    if fast and len(parts) > 1:  # Only a single predicate stops at the first match.
        return "[" + " and ".join(f"({part})" for part in parts) + "]"
    return "".join(f"[{part}]" for part in parts)


def _predicate(test: Test, tag: str, fast: bool) -> str:
    def any_text(template: str) -> str:
        return " or ".join(template.replace("TEXT", literal(text)) for text in test.texts)

    if test.step is not None:
        axis = "descendant" if test.kind == "has" else "ancestor"
        return f"{axis}::{_node_test(test.step.tag)}{_predicates(test.step, fast)}" + "[1]" * fast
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
        case "text" | "caption" | "after-text":
            text = _TESTED_TEXTS[test.kind]
            return _is_among(text, test.texts) if fast else any_text(f"{text}=TEXT")
        case "starts":
            return any_text(f"starts-with({_TESTED_TEXTS[test.kind]}, TEXT)")
        case "unit":
            units = [
                " ".join(text.translate(dict.fromkeys(map(ord, _OF_NUMBERS))).split()) for text in test.texts
            ]
            rest = _is_among(f"normalize-space(translate(., '{_OF_NUMBERS}\xa0', ''))", units)
            return f"not(descendant::*[5]) and translate(., '0123456789', '')!=. and {rest}"
        case "blank-line":
            return "preceding-sibling::*[1][self::br] and not(normalize-space(preceding-sibling::node()[1]))"
        case "column" if not test.texts:
            return f"count(preceding-sibling::*)={test.number - 1}"
        case "column":
            is_heading = any_text("normalize-space()=TEXT")
            heading = f"ancestor::table[1]/descendant::tr[1]/*[{is_heading}][1]"
            is_under = f"count(preceding-sibling::*)=count({heading}/preceding-sibling::*)"
            return f"{is_under} and {heading} and not({is_heading})"
    assert test.kind == RESPELLED, test.kind
    return _in_any_spelling(test.texts)


def _is_among(normalized: str, texts: Sequence[str]) -> str:
    """Makes the element's text only once. With its spaces normalized, it holds no line break."""
    if len(texts) == 1:
        return f"{normalized}={literal(texts[0])}"
    lines = "\n".join(["", *(text for text in texts if "\n" not in text), ""])
    return f"contains({literal(lines)}, concat('\n', {normalized}, '\n'))"


def _in_any_spelling(captions: tuple[str, ...]) -> str:
    keys = [caption_key(caption) for caption in captions]
    letters = "".join(sorted({c for key in keys for c in key if len(c.upper()) == 1 and c.upper() != c}))
    changed = f"{literal(letters.upper() + ':：' + chr(0xA0))}, {literal(letters + '   ')}"
    spellings = _is_among(f"normalize-space(translate(., {changed}))", keys)
    return f"not(descendant::*[5]) and {spellings}"  # The text of a large element is dear to make.
