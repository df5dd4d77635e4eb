"""Paths as people read and edit them: a subset of CSS, with a few tests of our own.

Wrapper files hold this notation and not XPath, so that a stranger's file can only select elements.
"""

from __future__ import annotations

import re
from typing import NoReturn

from ..documents.parser import NOT_IN_XML
from .paths import (
    CHILD,
    COMMENT,
    HTML,
    INSIDE,
    JSON,
    LATER,
    NEXT,
    OPEN,
    PLAIN_NAME,
    WORD_TESTS,
    Path,
    Step,
    Test,
    is_counted,
    opening,
)

MAX_STEPS = 64
MAX_TESTS = 64
MAX_POSITION = 100
MAX_OPENINGS = 2

_OPERATORS = {"equals": "=", "prefix": "^=", "contains": "*="}
_TEXT_TESTS = (*WORD_TESTS, "form")
_STEP_TESTS = ("has", "inside")
_NAME = re.compile(r"(?:[\w-]|\\.)+", re.DOTALL)
_STRING = re.compile(r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*\"""", re.DOTALL)


def can_be_tested(text: str) -> bool:
    return len(text) <= 200 and not NOT_IN_XML.search(text)


def write_path(path: Path) -> str:
    return "".join(map(_write_link, path)).strip() or "."


def _write_link(step: Step) -> str:
    if step.axis == OPEN:
        return f"::{step.tag}" + "".join(f"({_escaped(test.name)})" for test in step.tests)
    return (" " if step.axis == INSIDE else f" {step.axis} ") + _write_step(step)


def read_path(text: str) -> Path:
    """The path that `text` spells, or a ValueError that says what is wrong with it."""
    return () if text.strip() == "." else _Reader(text.strip()).path()


def _write_step(step: Step) -> str:
    tag = _escaped(step.tag) if step.tag != "*" else "" if step.tests else "*"
    return tag + "".join(map(_write_test, step.tests))


def _write_test(test: Test) -> str:
    texts = ", ".join("'" + re.sub(r"(['\\])", r"\\\1", text) + "'" for text in test.texts)
    if test.negated:
        return f":not({_write_test(test._replace(negated=False))})"
    if test.step is not None:
        return f":{test.kind}({_write_step(test.step)})"
    if test.kind == "class":
        return f".{_escaped(test.name)}"
    if test.kind == "blank-line":
        return ":blank-line"
    if test.kind == "every":
        return f":nth-of-type({test.number}n+{test.name})"
    if test.kind == "position":
        return f":nth{'-last' if test.number < 0 else ''}-of-type({abs(test.number)})"
    if test.kind in _TEXT_TESTS:
        return f":{test.kind}({texts or test.number})"
    if (test.kind, test.name) == ("equals", "id") and PLAIN_NAME.fullmatch(test.texts[0]):
        return f"#{test.texts[0]}"
    return f"[{_escaped(test.name)}{_OPERATORS.get(test.kind, '')}{texts}]"


def _escaped(name: str) -> str:
    return re.sub(r"([^\w-])", r"\\\1", name)


def _unescaped(text: str) -> str:
    return re.sub(r"\\(.)", r"\1", text, flags=re.DOTALL)


def _markup_name(written: str) -> str:
    """That of a tag or an attribute."""
    if (name := _unescaped(written).lower()).startswith("{"):  # lxml would take it for a namespace.
        raise ValueError('the name of a tag or an attribute cannot start with "{"')
    return name


def _check_counting(step: Step) -> None:
    """Refuse the tests whose counting of siblings would take quadratic time."""
    for inner in (step, *(test.step for test in step.tests if test.step)):
        for test in inner.tests[1:] if is_counted(inner) else inner.tests:
            if test.kind == "every" or (test.kind == "position" and abs(test.number) > MAX_POSITION):
                place = f'the first test of a step after "{CHILD}"'
                raise ValueError(f"a position such as 3n+1, or past {MAX_POSITION}, must be {place}")
        if inner.tag not in ("td", "th") and any(test.kind == "column" for test in inner.tests):
            raise ValueError('":column" is for td and th only')


class _Reader:
    def __init__(self, text: str) -> None:
        self.text = text
        self.at = 0

    def path(self) -> Path:
        if NOT_IN_XML.search(self.text):
            raise ValueError("it holds a control character")
        steps: list[Step] = []
        while not steps or self.at < len(self.text):
            if steps and self._take(OPEN):
                steps.append(self._opening(steps))
                continue
            spaced = self._take(r"\s+")
            axis = self._take(r"[>+~]\s*").strip() or INSIDE
            if steps and axis == INSIDE and not spaced:
                self._fail("a test such as .class or [attribute], or the next step")
            if axis in (NEXT, LATER) and not steps:
                raise ValueError(f'it cannot start with "{axis}"; start with a tag or "{CHILD}"')
            if axis == LATER and (steps[-1].tag == "*" or steps[-1].axis == OPEN):
                raise ValueError(f'the step before "{LATER}" needs a tag')
            steps.append(self._step(nested=False)._replace(axis=axis))
            _check_counting(steps[-1])
            if len(steps) > MAX_STEPS:
                raise ValueError(f"it is past the limit of {MAX_STEPS} steps")
        return tuple(steps)

    def _opening(self, before: list[Step]) -> Step:
        if sum(step.axis == OPEN for step in before) >= MAX_OPENINGS:
            raise ValueError(f'it is past the limit of {MAX_OPENINGS} steps with "{OPEN}"')
        kind = self._need(f"{JSON}|{COMMENT}|{HTML}", f'"{JSON}", "{COMMENT}" or "{HTML}"')
        if kind != JSON or not self._take(r"\("):
            return opening(kind)
        attribute = _markup_name(self._need(_NAME, "the name of an attribute"))
        self._need(r"\)", '")"')
        return opening(kind, attribute)

    def _step(self, nested: bool) -> Step:
        tag = self._take(r"\*") or _markup_name(self._take(_NAME))
        tests = []
        while self.text.startswith((".", "#", "[", ":"), self.at) and not self.text.startswith(OPEN, self.at):
            tests.append(self._test(nested))
            if len(tests) > MAX_TESTS:
                raise ValueError(f"a step is past the limit of {MAX_TESTS} tests")
        if not tag and not tests:
            self._fail("a tag, such as div")
        return Step(tag or "*", tuple(tests))

    def _test(self, nested: bool, negated: bool = False) -> Test:
        mark = self._need(r"[.#\[:]", "a test such as .class or [attribute]")
        name = _unescaped(written := self._need(_NAME, f'a name after "{mark}"'))
        if mark == ".":
            return Test("class", name)
        if mark == "#":
            return Test("equals", "id", (name,))
        if mark == "[":
            operator = self._take(r"\s*[\^*]?=\s*").strip()
            kind = next((kind for kind, sign in _OPERATORS.items() if sign == operator), "attribute")
            texts = (_unescaped(self._take(_NAME)) or self._string(),) if operator else ()
            self._need(r"\s*\]", '"]"')
            return Test(kind, _markup_name(written), texts)
        if name == "blank-line":
            return Test(name)
        test = self._function(name, nested, negated)
        self._need(r"\s*\)", '")"')
        return test

    def _function(self, name: str, nested: bool, negated: bool) -> Test:
        known = ["nth-of-type", "nth-last-of-type", "blank-line", *WORD_TESTS]
        known += [*(() if nested else (*_STEP_TESTS, "form")), *(() if negated else ["not"])]
        if name not in known:
            raise ValueError(f'":{name}" cannot be used here; these can: :{", :".join(known)}')
        self._need(r"\(\s*", '"("')
        if name == "not":
            return self._test(nested, negated=True)._replace(negated=True)
        if name in _STEP_TESTS:
            return Test(name, step=self._step(nested=True))
        if name == "column" and (column := self._take(r"[1-9][0-9]{0,3}")):
            return Test(name, number=int(column))
        if name in _TEXT_TESTS:
            texts = [self._string()]
            while len(texts) < MAX_TESTS and self._take(r"\s*,\s*"):
                texts.append(self._string())
            return Test(name, texts=tuple(texts))
        number = int(self._need(r"[1-9][0-9]{0,6}", "a position, counted from 1"))
        if name == "nth-of-type" and self._take(r"n\s*\+\s*"):
            return Test(
                "every", self._need(r"[1-9][0-9]{0,6}", "the first position, as in 3n+1"), number=number
            )
        return Test("position", number=-number if "last" in name else number)

    def _string(self) -> str:
        return _unescaped(self._need(_STRING, "a text in quotes")[1:-1])

    def _take(self, pattern: str | re.Pattern[str]) -> str:
        found = re.compile(pattern).match(self.text, self.at)
        self.at = found.end() if found else self.at
        return found.group() if found else ""

    def _need(self, pattern: str | re.Pattern[str], wanted: str) -> str:
        return self._take(pattern) or self._fail(wanted)

    def _fail(self, wanted: str) -> NoReturn:
        raise ValueError(f"expected {wanted} at character {self.at + 1}")
