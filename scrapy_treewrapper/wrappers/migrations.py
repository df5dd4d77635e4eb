"""Between each released version of the wrapper file and today's."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any


def from_version_1(content: dict[str, Any]) -> None:
    """Version 1 read all text, seen or not. What is malformed is left for the reader to name."""
    for rule in _rules_in(content):
        rule["hidden"] = True


def to_version_1(content: dict[str, Any]) -> None:
    """For a wrapper that was read from version 1, so that saving it changes nothing."""
    for rule in _rules_in(content):
        del rule["hidden"]


def _rules_in(content: dict[str, Any]) -> Iterator[dict[str, Any]]:
    fields = content.get("fields")
    for entry in (*(fields.values() if isinstance(fields, dict) else ()), content.get("next_page")):
        rules = entry.get("rules") if isinstance(entry, dict) else None
        yield from (rule for rule in rules if isinstance(rule, dict)) if isinstance(rules, list) else ()
