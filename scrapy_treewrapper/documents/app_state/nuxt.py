"""Nuxt writes each value once: in version 3 as an entry of one flat list, in version 2 as an argument."""

from __future__ import annotations

import re
from typing import Any

from ..literals import Digits, ScriptVariable, expression_at
from .references import Resolver

_FUNCTION = re.compile(r"__NUXT__ ?= ?\(?function ?\(([\w$, ]*)\) ?\{\s*").search
_ASSIGNMENT = re.compile(r"""([\w$]+)(?:\.([\w$]+)|\[(\d{1,6})\]|\["([^"\\]*)"\]) ?= ?""").match
_RETURN = re.compile(r"return\b\s*").match
_CALL = re.compile(r"[;\s]*\}\s*\)?\s*\(").match


class NeedsJavaScript(Exception):
    pass


def payload_in(entries: list[Any]) -> Any:
    """Within a list or an object, a number is the index of an entry."""

    def key_of(value: Any) -> int | None:
        return int(value) if type(value) is Digits and len(value) < 10 else None

    def value_at(index: int) -> Any:
        entry = entries[index] if 0 <= index < len(entries) else None  # Below 0 are undefined and NaN.
        if type(entry) is Digits:
            return str(entry)
        if not (isinstance(entry, list) and entry and type(entry[0]) is str):
            return entry
        kind, *rest = entry
        if kind in ("Map", "null"):
            names = (one if type(one) is str else value_at(key_of(one) or 0) for one in rest[::2])
            return dict(zip(map(str, names), rest[1::2], strict=False))
        return rest if kind == "Set" else next(iter(rest), None)

    return Resolver(key_of, value_at).at(0)


def state_in(script: str) -> Any:
    """What the function returns; None if there is none. It may first set members of its arguments."""
    if (function := _FUNCTION(script)) is None:
        return None
    position, assignments = function.end(), []
    while found := _ASSIGNMENT(script, position):
        values, position = expression_at(script, found.end(), ";")
        assignments.append((found, values[0] if values else None))
    if (found := _RETURN(script, position)) is None:
        raise NeedsJavaScript
    returned, position = expression_at(script, found.end(), "}")
    if not returned or (call := _CALL(script, position - 1)) is None:
        raise NeedsJavaScript
    names = [name.strip() for name in function[1].split(",")]
    arguments = dict(zip(names, expression_at(script, call.end(), ")")[0], strict=False))
    for found, value in assignments:
        if not isinstance(holder := arguments.get(found[1]), dict | list):
            holder = arguments[found[1]] = [] if found[3] else {}  # Such as Array(3).
        if isinstance(holder, dict):
            holder[found[2] or found[3] or found[4]] = value
        elif found[3]:
            holder[int(found[3]) : int(found[3]) + 1] = [value]
    return Resolver(ScriptVariable.name_of, arguments.get).resolved(returned[0])
