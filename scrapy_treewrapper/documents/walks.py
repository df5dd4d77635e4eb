"""Walks over one tree that go only as far as their readers do, and never twice."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterator
from itertools import tee
from typing import Any, TypeVar

from .parser import Element

T = TypeVar("T")


class Walks:
    def __init__(self) -> None:
        #: Each stays at its start. `tee` keeps what its twins have read.
        self._unread: dict[Hashable, Iterator[Any]] = {}
        #: What whole searches have found, by a key of their own.
        self.matches: dict[Hashable, list[Element]] = {}

    def shared(self, walk: Callable[[Element, str], Iterator[T]], root: Element, tag: str) -> Iterator[T]:
        key = walk, tag
        self._unread[key], twin = tee(self._unread.get(key) or walk(root, tag))
        return twin
