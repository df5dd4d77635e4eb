"""What subcommands print: data on standard output, reports and progress on standard error."""

from __future__ import annotations

import json
import sys
from collections.abc import Iterator, Sequence
from typing import Any, TypeVar

T = TypeVar("T")

# Text from a page must not be able to drive the terminal.
_CONTROLS = {code: f"\\u{code:04x}" for code in (*range(9), *range(11, 32), *range(127, 160))}


def printable(text: str) -> str:
    return text.translate(_CONTROLS)


def print_json(value: Any) -> None:
    print(printable(json.dumps(value, ensure_ascii=False, allow_nan=False)))


def report(text: str = "") -> None:
    print(printable(text), file=sys.stderr)


def progress(items: Sequence[T], doing: str) -> Iterator[T]:
    """Yield `items`, counting them on a terminal and staying quiet in a pipe."""
    if not sys.stderr.isatty():
        yield from items
        return
    try:
        for done, item in enumerate(items, 1):
            print(f"\x1b[K{doing} {done} of {len(items)}", end="\r", file=sys.stderr, flush=True)
            yield item
    finally:
        print("\x1b[K", end="", file=sys.stderr, flush=True)
