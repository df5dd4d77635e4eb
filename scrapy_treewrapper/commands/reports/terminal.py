"""What subcommands print: data on standard output, reports and progress on standard error."""

from __future__ import annotations

import io
import json
import os
import sys
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import TYPE_CHECKING, Any, TypeVar

from ...privacy.masking import masked_message

if TYPE_CHECKING:
    from scrapy.crawler import Crawler

T = TypeVar("T")

# Text from a page must not be able to drive the terminal.
_CONTROLS = {code: f"\\u{code:04x}" for code in (*range(9), *range(11, 32), *range(127, 160))}


def printable(text: str) -> str:
    return text.translate(_CONTROLS)


def counted(number: int, noun: str) -> str:
    return f"{number} {noun}{'' if number == 1 else 's'}"


def print_json(value: Any) -> None:
    if sys.stdout.isatty():
        show_status("")
    print(printable(json.dumps(value, ensure_ascii=False, allow_nan=False)))


def discard_output() -> None:
    """Once standard output has failed, Python would fail on it again as it exits."""
    with suppress(OSError):
        sys.stdout.flush()
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def report(text: str = "") -> None:
    report_verbatim(masked_message(text))


def report_verbatim(text: str) -> None:
    """With any keys in its addresses, for what the user is to copy to a file."""
    show_status("")
    print(printable(text), file=sys.stderr)


def ask(prompt: str) -> str | None:
    """A line of standard input; None at its end. The prompt stays out of the data on standard output."""
    show_status("")
    print(printable(masked_message(prompt)), end=" ", file=sys.stderr, flush=True)
    if isinstance(sys.stdin, io.TextIOWrapper) and sys.stdin.errors != "replace":
        sys.stdin.reconfigure(errors="replace")
    line = sys.stdin.readline() if sys.stdin else ""
    if not line or not sys.stdin.isatty():  # No terminal has shown the answer and ended the line.
        report(line.strip())
    return line.strip() if line else None


def show_status(text: str) -> None:
    """Replace the passing line on a terminal, and stay quiet in a pipe."""
    if sys.stderr.isatty():
        print(f"\x1b[K{text}", end="\r", file=sys.stderr, flush=True)


def show_crawl_status(crawler: Crawler, text: str) -> None:
    """After Ctrl-C, Scrapy awaits the downloads under way, which would look like a hang."""
    show_status(text if crawler.crawling else "Finishing the open downloads. Ctrl-C again stops at once.")


def progress(items: Sequence[T], doing: str) -> Iterator[T]:
    """Yield `items`, counting them on a terminal."""
    try:
        for done, item in enumerate(items, 1):
            show_status(f"{doing} {done} of {len(items)}")
            yield item
    finally:
        show_status("")
