"""The objects of a JSON Lines file or a JSON list, each knowing the line that it starts on."""

from __future__ import annotations

import json
import re
from collections import Counter
from collections.abc import Iterator
from typing import Any

from ..errors import LabelError

_STRING_OR_MARK = re.compile(r'"[^"\\]*(?:\\.[^"\\]*)*"|[{}\n]')
# A byte order mark in the middle comes from joining two files.
_BETWEEN_VALUES = re.compile(r"[\s,\ufeff]*")


class JsonObject(dict[str, Any]):
    line: int


def looks_like_json(text: str) -> bool:
    return re.match(r"\s*(\{|\[\s*([\[\]{]|$))", text) is not None


def json_objects(text: str, name: str) -> Iterator[JsonObject]:
    """Every top-level object, or object in a top-level list. One may span several lines."""
    lines = _object_lines(text)

    def build(pairs: list[tuple[str, Any]]) -> JsonObject:
        built = JsonObject(pairs)
        built.line = next(lines)
        if len(built) < len(pairs):
            [(key, _)] = Counter(key for key, _ in pairs).most_common(1)
            raise LabelError(
                f'{name}, line {built.line}: "{key}" appears twice in one object. '
                "Write several values as a list."
            )
        return built

    decoder = json.JSONDecoder(object_pairs_hook=build, strict=False)
    start = _skip_separators(text, 0)
    while start < len(text):
        try:
            value, end = decoder.raw_decode(text, start)
        except json.JSONDecodeError as error:
            raise _syntax_error(error, name, _line_at(text, start)) from None
        except (RecursionError, ValueError):
            raise LabelError(
                f"{name}, line {_line_at(text, start)}: this is nested too deeply or holds a huge number."
            ) from None
        for entry in value if isinstance(value, list) else [value]:
            if not isinstance(entry, JsonObject):
                raise LabelError(
                    f"{name}, line {_line_at(text, start)}: expected objects in braces, one on each line "
                    "or all in one list."
                )
            yield entry
        start = _skip_separators(text, end)


def _object_lines(text: str) -> Iterator[int]:
    """The first line of each object, in the order in which the decoder finishes them."""
    line, unfinished = 1, []
    for token in _STRING_OR_MARK.finditer(text):
        if token[0] == "{":
            unfinished.append(line)
        elif token[0] == "}":
            yield unfinished.pop()
        else:
            line += token[0].count("\n")


def _skip_separators(text: str, position: int) -> int:
    separators = _BETWEEN_VALUES.match(text, position)
    return separators.end() if separators else position


def _line_at(text: str, position: int) -> int:
    return text.count("\n", 0, position) + 1


def _syntax_error(error: json.JSONDecodeError, name: str, first_line: int) -> LabelError:
    before, rest = error.doc[: error.pos].rstrip(), error.doc[error.pos :]
    if rest.startswith(tuple("“”„‘’'")):
        fix = 'JSON needs straight double quotes (") around names and text.'
    elif rest.startswith(("True", "False", "None")):
        fix = "JSON spells these true, false and null."
    elif rest.startswith(("#", "//", "/*")):
        fix = "JSON has no comments."
    elif "trailing comma" in error.msg or (before.endswith(",") and rest.startswith(("}", "]"))):
        fix = "Remove the comma before the closing bracket."
    elif "escape" in error.msg:
        fix = "Write a backslash twice, or use / in a path."
    else:
        fix = f"Check the quotes, commas and brackets of the entry that starts on line {first_line}."
    return LabelError(
        f"{name}, line {error.lineno}, column {error.colno}: not valid JSON ({error.msg}). {fix}"
    )
