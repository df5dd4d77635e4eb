"""Reads the objects of a file that people may have edited, with errors that name the key."""

from __future__ import annotations

from collections.abc import Collection
from difflib import get_close_matches
from typing import Any, NoReturn, TypeVar

from ..errors import StoredFileError

T = TypeVar("T")

MAX_ENTRIES = 500

_KINDS = {
    str: "text in quotes",
    bool: "true or false",
    int: "a whole number",
    list: "a list",
    dict: "an object",
}


class Section:
    """One JSON object, which may hold only `keys`."""

    def __init__(self, content: object, place: str, keys: Collection[str]) -> None:
        self.place = place
        if not isinstance(content, dict):
            raise StoredFileError(f"{place} must be an object, in curly brackets.")
        self.content: dict[str, Any] = content
        for key in content:
            if key not in keys:
                close = get_close_matches(key, list(keys), n=1)
                self.fail(key, "is not known. " + (f'Did you mean "{close[0]}"?' if close else _one_of(keys)))

    def get(self, key: str, default: T) -> T:
        """The value of `key`, which must have the type of `default`."""
        value: T = self.content.get(key, default)
        if type(value) is not type(default):
            self.fail(key, f"must be {_KINDS[type(default)]}.")
        if isinstance(value, list | dict) and len(value) > MAX_ENTRIES:
            self.fail(key, f"is past the limit of {MAX_ENTRIES} entries.")
        return value

    def count(self, key: str) -> int:
        if not 0 <= (value := self.get(key, 0)) < 10**9:
            self.fail(key, "must be a count, from 0 up.")
        return value

    def choice(self, key: str, choices: Collection[str], default: str) -> str:
        value = self.get(key, default)
        if value not in choices:
            self.fail(key, f'cannot be "{value}". {_one_of(choices)}')
        return value

    def texts(self, key: str) -> tuple[str, ...]:
        texts: list[Any] = self.get(key, [])
        if not all(isinstance(text, str) and text for text in texts):
            self.fail(key, "must be a list of texts in quotes, none of them empty.")
        return tuple(texts)

    def fail(self, key: str, problem: str) -> NoReturn:
        raise StoredFileError(f'{self.place}: "{key}" {problem}')


def _one_of(choices: Collection[str]) -> str:
    return "Use one of: " + ", ".join(f'"{choice}"' for choice in choices) + "."
