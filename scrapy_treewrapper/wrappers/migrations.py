"""From each released version of the wrapper file to today's."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from ..values.numbers import IGNORABLE


def from_version(content: dict[str, Any], version: int) -> None:
    """What is malformed is left for the reader to name."""
    if version == 1:
        content["doubts"] = False  # It has no rivals, and its profile does not say what it accepted.
        for rule in _rules_in(content):
            rule["hidden"] = True  # It read all text, seen or not.
    if version < 3:
        for rule in _number_rules(content):
            rule.setdefault("ignores", list(IGNORABLE))  # Its labels may have relied on bare digits.


def _number_rules(content: dict[str, Any]) -> Iterator[dict[str, Any]]:
    """At any depth, spare ones too."""
    pending: list[Any] = [content.get("fields")]
    for node in pending:
        if isinstance(node, dict) and node.get("type") == "number" and "path" in node:
            yield node
        elif isinstance(node, dict | list):
            pending += node.values() if isinstance(node, dict) else node


def _rules_in(content: dict[str, Any]) -> Iterator[dict[str, Any]]:
    fields = content.get("fields")
    entries = list(fields.values()) if isinstance(fields, dict) else []
    for entry in (*entries, content.get("next_page")):
        if isinstance(entry, dict) and isinstance(rules := entry.get("rules"), list):
            yield from (rule for rule in rules if isinstance(rule, dict))
