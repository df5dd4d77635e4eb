"""Walks over one tree that go only as far as their readers do, and never twice."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterator
from itertools import repeat, tee
from typing import Any, TypeVar

from .parser import Element

T = TypeVar("T")


class Walks:
    def __init__(self, root: Element) -> None:
        self._root = root
        #: Each stays at its start. `tee` keeps what its twins have read.
        self._unread: dict[Hashable, Iterator[Any]] = {}
        #: What whole searches have found, by a key of their own.
        self.matches: dict[Hashable, list[Element]] = {}

    def elements(self, tag: str) -> Iterator[Element]:
        self._unread[tag], elements = tee(self._unread.get(tag) or self._root.iter(tag))
        return elements

    def values(self, tag: str, attribute: bytes) -> Iterator[str]:
        """One for each of `elements`, and empty where it has none."""
        key = tag, attribute
        unread = self._unread.get(key) or map(Element.get, self.elements(tag), repeat(attribute), repeat(""))
        self._unread[key], values = tee(unread)
        return values

    def facts(self, tag: str, fact_of: Callable[[Element], T]) -> Iterator[T]:
        """One for each of `elements`."""
        key = tag, fact_of
        self._unread[key], facts = tee(self._unread.get(key) or map(fact_of, self.elements(tag)))
        return facts
