"""How a rule is written, as features. The fitted model corrects the search's coarse costs by them."""

from __future__ import annotations

from collections import Counter

from ...judgement import Features
from ...template.names import generated_names
from ...wrappers.paths import CHILD, LATER, NEXT, OPEN, WORD_TESTS, Path, Test, tests_in
from ...wrappers.reading import Reading


def as_written(path: Path, reading: Reading) -> Features:
    return _of_path(path) | _of_reading(reading)


def _of_path(path: Path) -> Features:
    if any(step.axis == OPEN for step in path):
        return {"embedded": 1}
    axes = Counter(step.axis for step in path)
    return {
        **dict.fromkeys(map(_name_of, tests_in(path)), 1),
        "steps": len(path),
        "child steps": axes[CHILD],
        "right after a sibling": axes[NEXT],
        "under a sibling": axes[LATER],
        "names its element": bool(path and path[-1].tests),
        "ends at a bare box": bool(path and not path[-1].tests and path[-1].tag in ("div", "span")),
        "generated names": bool(generated_names(path)),
    }


def _name_of(test: Test) -> str:
    if test.negated:
        return "excludes"
    if test.kind in WORD_TESTS and test.kind != "column":
        return "words with a colon" if test.texts[0].endswith((":", "：")) else "other words"
    if test.kind in ("equals", "prefix", "contains"):
        return f"tests {test.name if test.name in ('id', 'class', 'href', 'itemprop') else 'a value'}"
    return f"tests {test.kind}"


def _of_reading(reading: Reading) -> Features:
    source = reading.source
    is_own = source[0] != "@" or source in ("@href", "@src", "@content")
    return {
        f"reads {source if is_own else 'an attribute'}": source != "text",
        "cuts": len(reading.cuts),
        "splits": bool(reading.split),
        "picks a line": bool(reading.pick),
        "leaves out parts": bool(reading.without),
    }
