"""Extraction paths: steps from a page or a record down to the nodes of a value."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple, TypeAlias

# How a step is reached from the one before it. A first step starts from the page or the record.
INSIDE = " "
CHILD = ">"
NEXT = "+"
#: A later sibling, before the next one that has the tag of the step before: what stands under a caption.
LATER = "~"
#: The tree that the element before holds as text. The step's tag says which: JSON, COMMENT or HTML.
OPEN = "::"
#: The element that the path starts from. No file has it: it stands for CHILD on the members of a run.
SELF = "self"

JSON = "json"
COMMENT = "comment"
HTML = "html"

PLAIN_NAME = re.compile(r"[A-Za-z_][A-Za-z0-9_-]*")
#: The kinds of test that look at words in or beside the element.
WORD_TESTS = ("text", "caption", "starts", "unit", "after-text", "column")


class Test(NamedTuple):
    """One condition on an element. docs/wrappers.md says what each kind means."""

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


def opening(kind: str, attribute: str = "") -> Step:
    """The step into an element's JSON or comment; with `attribute`, into the JSON in that."""
    return Step(kind, (Test("attribute", attribute),) if attribute else (), OPEN)


def is_counted(step: Step) -> bool:
    """Whether it takes children by their position, which one pass over them tells."""
    first = step.tests[0] if step.tests else Test("")
    return step.axis == CHILD and first.kind in ("position", "every") and not first.negated


def ending_of(path: Path, level: int) -> Path:
    """What a path asks of its match and of `level` ancestors, as a path from the parent of those."""
    start = max((n for n, step in enumerate(path) if step.axis not in (NEXT, LATER)), default=None)
    if start is None or path[start].axis == OPEN:
        return ()
    own = path[start]._replace(axis=CHILD), *path[start + 1 :]
    if not level:
        return own
    above = ending_of(path[:start], level - 1) if path[start].axis == CHILD else ()
    return *(above or [Step(axis=CHILD)]), *own


def takes_one_child(path: Path) -> bool:
    """Whether it goes on from a single child of the element that it starts from."""
    is_single = any(test.kind in ("position", "column") and not test.negated for test in path[0].tests)
    return is_single and all(step.axis != LATER for step in path)


def tests_in(path: Path) -> Iterator[Test]:
    """Every test of a path, also those inside `:has()` and `:inside()`."""
    for step in path:
        for test in step.tests:
            yield test
            if test.step:
                yield from test.step.tests
