"""Compares what a wrapper reads with a page's labels. It shares no comparison with the learner."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from typing import Any
from urllib.parse import urljoin

Pair = tuple[str, str]


def pairs_of(record: dict[str, Any], fields: set[str], base_url: str) -> tuple[Pair, ...]:
    """A record's values in the fields that the learner was shown."""
    return tuple((name, _plain(name, value, base_url)) for name, value in values_in(record) if name in fields)


def _plain(name: str, value: object, base_url: str) -> str:
    text = str(int(value) if isinstance(value, float) and value.is_integer() else value).strip()
    if name.rpartition(".")[2] in ("url", "image", "link"):
        try:
            text = urljoin(base_url, text)
        except ValueError:
            return text
    return "".join(text.split())


def values_in(record: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, object]]:
    for name in sorted(record):
        for value in record[name] if isinstance(record[name], list) else [record[name]]:
            if isinstance(value, dict):
                yield from values_in(value, f"{prefix}{name}.")
            elif value not in (None, ""):
                yield prefix + name, value


def f1(found: Counter[Any], wanted: Counter[Any]) -> float:
    total = found.total() + wanted.total()
    return 2 * (found & wanted).total() / total if total else 1.0
