"""Labels given on the command line, as `field=value` pairs."""

from __future__ import annotations

import json
from collections import Counter
from collections.abc import Sequence
from itertools import groupby
from typing import Any

from scrapy.exceptions import UsageError


def records_from_pairs(arguments: Sequence[str]) -> list[dict[str, Any]]:
    """Repeating the first field starts a new record. Repeating another within a record makes a list.

    `field+=value` adds to a list whatever its place, and `field:=JSON` labels a number, a boolean,
    a record or a list.
    """
    pairs = [_pair(argument) for argument in arguments]
    first = pairs[0][0]
    records: list[dict[str, list[Any]]] = [{}]
    lists = {name for name, label, is_list in pairs if is_list or isinstance(label, list)}
    for name, label, is_list in _row_by_row(pairs):
        if name == first and name in records[-1] and not is_list:
            records.append({})
        records[-1].setdefault(name, []).extend(label if isinstance(label, list) else [label])
    lists |= {name for record in records for name, labels in record.items() if len(labels) > 1}
    return [{n: labels if n in lists else labels[0] for n, labels in record.items()} for record in records]


def _pair(argument: str) -> tuple[str, Any, bool]:
    name, equals, value = argument.partition("=")
    marker = next((marker for marker in ("+:", "+", ":") if name.endswith(marker)), "")
    name = name.removesuffix(marker).strip()
    if not equals or not name or "://" in name:
        raise UsageError(
            f"{argument!r} is not a field=value pair. Give one label file, or one page and pairs. "
            "Quote a value that has spaces: title='Green tea'."
        )
    if not value.strip():
        raise UsageError(f"{argument!r} has no value. If it has a $ sign, put it in single quotes.")
    return name, _json(value, argument) if ":" in marker else value, "+" in marker


def _json(text: str, argument: str) -> Any:
    word = text.strip().lower()
    try:
        return json.loads(word if word in ("true", "false", "null") else text)
    except (ValueError, RecursionError):
        raise UsageError(
            f"{argument[:200]!r}: after := comes a plain number such as 1299.5, true, false, null, or JSON "
            """in single quotes, such as reviews:='[{"author": "ant"}]'. A text or a date follows =."""
        ) from None


def _row_by_row(pairs: list[tuple[str, Any, bool]]) -> list[tuple[str, Any, bool]]:
    """Read `title=A title=B price=1 price=2` as two whole records."""
    columns = [list(column) for _, column in groupby(pairs, key=lambda pair: pair[0])]
    counts = Counter(name for name, _, _ in pairs)
    if len(columns) != len(counts) or len(columns[0]) == 1 or any(is_list for _, _, is_list in pairs):
        return pairs
    if len(set(counts.values())) > 1:
        raise UsageError(
            "It is not clear which values belong together. Give one record after the other, each starting "
            f"with {pairs[0][0]}=..., or write {pairs[0][0]}+=... for the values of one list."
        )
    return [pair for row in zip(*columns, strict=True) for pair in row]
