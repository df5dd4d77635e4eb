"""Puts values in the place of references to them, without following a circle and within a size."""

from __future__ import annotations

from collections.abc import Callable, Hashable
from typing import Any, TypeAlias

#: For a value that refers to another: that one's key. Otherwise None.
KeyOf: TypeAlias = Callable[[Any], Hashable | None]

#: References can stand for a tree that is exponentially larger than its text.
MAX_VALUES = 1_000_000


class TooLarge(Exception):
    pass


class Resolver:
    """A reference to a value that is being filled in, or that lies past `depth` others, stays as it is."""

    def __init__(
        self, key_of: KeyOf, value_at: Callable[[Any], Any], depth: int = 200, most: int = MAX_VALUES
    ) -> None:
        self._key_of, self._value_at, self._depth, self._left = key_of, value_at, depth, most
        self._open: set[Hashable] = set()
        self.used: set[Hashable] = set()

    def resolved(self, value: Any) -> Any:
        self._left -= 1
        if self._left < 0:
            raise TooLarge
        if (key := self._key_of(value)) is not None:
            if key in self._open or len(self._open) >= self._depth:
                return value if isinstance(value, dict) else None
            return self.at(key)
        if isinstance(value, dict):
            return {name: self.resolved(member) for name, member in value.items()}
        return [self.resolved(member) for member in value] if isinstance(value, list) else value

    def at(self, key: Hashable) -> Any:
        self._open.add(key)
        self.used.add(key)
        value = self.resolved(self._value_at(key))
        self._open.remove(key)
        return value
