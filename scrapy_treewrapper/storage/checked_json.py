"""Reads the objects of a stored file, with errors that name the key."""

from __future__ import annotations

from collections.abc import Collection
from typing import Annotated, Any, NoReturn, TypeAlias, TypeVar

import msgspec

from ..errors import StoredFileError, did_you_mean

T = TypeVar("T")

MAX_ENTRIES = 500

Count: TypeAlias = Annotated[int, msgspec.Meta(ge=0, lt=10**9)]

_KINDS = {
    str: "text in quotes",
    bool: "true or false",
    int: "a whole number",
    list: "a list",
    dict: "an object",
}


def checked_as(content: object, kind: type[T], place: str, fix: str = "") -> T:
    """For what only programs write. The annotations of `kind` say what it may hold."""
    try:
        return msgspec.convert(content, kind)
    except (msgspec.ValidationError, ValueError) as error:
        raise StoredFileError(f"{place} is damaged: {error}. {fix}".strip()) from None


class Section:
    """One JSON object that people may have edited, which may hold only `keys`."""

    def __init__(self, content: object, place: str, keys: Collection[str]) -> None:
        self.place = place
        if not isinstance(content, dict):
            raise StoredFileError(f"{place} must be an object, in curly brackets.")
        self.content: dict[str, Any] = content
        for key in content:
            if key not in keys:
                self.fail(key, f"is not known. {did_you_mean(key, keys)}")

    def get(self, key: str, default: T, most_entries: int = MAX_ENTRIES) -> T:
        """The value of `key`, which must have the type of `default`."""
        value: T = self.content.get(key, default)
        if type(value) is not type(default):
            self.fail(key, f"must be {_KINDS[type(default)]}.")
        if isinstance(value, list | dict) and len(value) > most_entries:
            self.fail(key, f"is past the limit of {most_entries:,} entries.")
        return value

    def count(self, key: str) -> int:
        if not 0 <= (value := self.get(key, 0)) < 10**9:
            self.fail(key, "must be a count, from 0 up.")
        return value

    def choice(self, key: str, choices: Collection[str], default: str) -> str:
        value = self.get(key, default)
        if value not in choices:
            known = ", ".join(f'"{choice}"' for choice in choices)
            self.fail(key, f'cannot be "{value}". Use one of: {known}.')
        return value

    def texts(self, key: str) -> tuple[str, ...]:
        texts: list[Any] = self.get(key, [])
        if not all(isinstance(text, str) and text for text in texts):
            self.fail(key, "must be a list of texts in quotes, none of them empty.")
        return tuple(texts)

    def fail(self, key: str, problem: str) -> NoReturn:
        raise StoredFileError(f'{self.place}: "{key}" {problem}')
