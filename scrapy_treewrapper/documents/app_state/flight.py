"""Next.js sends numbered rows of JSON, cut anywhere, as the strings of many scripts."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Any

from ..literals import DECODER
from ..parser import Element
from .references import Resolver

MARK = "self.__next_f"

_PUSH = re.compile(r'\.push\(\[1, ?(?=")')
_ROW = re.compile(rb"([0-9a-f]{0,8}):(?:T([0-9a-f]{1,8}),|([A-Z]*))").match
_REFERENCE = re.compile(r"\$[L@]?([0-9a-f]{1,8}(?::.*)?)").fullmatch
_TYPED = ("$$", "$D", "$n")


def scripts_from(script: Element) -> list[str]:
    """The first of those scripts stands for all of them. The others give none."""
    scripts = (one for one in script.getroottree().iter("script") if MARK in (one.text or "")[:40])
    return [script.text or "", *(one.text or "" for one in scripts)] if next(scripts, None) is script else []


def values_in(scripts: list[str]) -> list[Any]:
    """The rows that no other one holds."""
    pieces = [DECODER.raw_decode(text, found.end())[0] for text in scripts for found in _PUSH.finditer(text)]
    rows = dict(
        _rows_in("".join(pieces).encode("utf-16", "surrogatepass").decode("utf-16", "replace").encode())
    )

    def key_of(value: Any) -> str | None:
        found = _REFERENCE(value) if type(value) is str and value[:1] == "$" else None
        return found[1] if found else None

    def value_at(key: str) -> Any:
        name, *path = key.split(":")
        value = rows.get(name)
        for part in path:
            if isinstance(value, list):
                index = (
                    3 if part == "props" else int(part) if part.isdecimal() and len(part) < 9 else len(value)
                )
                value = value[index] if index < len(value) else None
            else:
                value = value.get(part) if isinstance(value, dict) else None
        return value

    # A row may come before or after the one that refers to it.
    held = {
        key
        for name, row in rows.items()
        for one in _strings_in(row)
        if (key := key_of(one)) not in (None, name)
    }
    resolver = Resolver(key_of, value_at)
    values = [resolver.at(name) for name in rows if name not in held]
    values += [resolver.at(name) for name in rows if name not in resolver.used]
    return [_plain(value) for value in values if isinstance(value, dict | list)]


class _Text(str):
    """A row of text, in which "$" means nothing."""


def _rows_in(data: bytes) -> Iterator[tuple[str, Any]]:
    position = 0
    while position < len(data):
        found = _ROW(data, position)
        if found and found[2]:
            position = found.end() + int(found[2], 16)
            yield found[1].decode(), _Text(data[found.end() : position].decode(errors="replace"))
            continue
        end = data.find(b"\n", position)
        end = len(data) if end < 0 else end
        if found and not found[3]:  # Rows with a letter name modules and files.
            yield found[1].decode(), DECODER.decode(data[found.end() : end].decode(errors="replace"))
        position = end + 1


def _strings_in(row: Any) -> Iterator[str]:
    pending = [row]
    for value in pending:
        if type(value) is str:
            yield value
        elif isinstance(value, dict | list):
            pending += value.values() if isinstance(value, dict) else value


def _plain(value: Any) -> Any:
    """An element becomes the object of its properties, with its tag as its type."""
    if type(value) is str and value[:1] == "$":
        return value[1:] if value[:2] == "$$" else value[2:] if value.startswith(_TYPED) else None
    if isinstance(value, list):
        if len(value) >= 4 and value[0] == "$" and isinstance(value[3], dict):
            return ({"@type": tag} if isinstance(tag := _plain(value[1]), str) else {}) | _plain(value[3])
        return list(map(_plain, value))
    if isinstance(value, dict):
        return {name: _plain(member) for name, member in value.items()}
    return str(value) if isinstance(value, _Text) else value
