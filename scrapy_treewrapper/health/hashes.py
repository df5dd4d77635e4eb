"""Ways to know a page's text again without storing it, since people commit and share their wrappers."""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple
from zlib import crc32

#: A page can be made of nothing but a text's start.
_MOST_TRIES = 2000


def hash_of(text: str) -> str:
    """So short that countless texts share it, and trying them out cannot bring this one back."""
    return f"{crc32(text.encode(errors='replace')) & 0xFFFF:04x}"


def hashes_of(texts: Iterable[str]) -> set[str]:
    return set(map(hash_of, texts))


def outline_of(text: str) -> str:
    """Keeps the kind of each character, so that `Tea, 250 g` is `Xxx, 999 x`."""
    return "".join("9" if c.isdigit() else "X" if c.isupper() else "x" if c.isalnum() else c for c in text)


class HashedText(NamedTuple):
    #: Tells where in a source to try the hash, which keeps the search about as quick as one for the text.
    start: str
    length: int
    hash: str

    @classmethod
    def of(cls, text: str) -> HashedText:
        # In some scripts, three characters are a whole name.
        return cls(text[:3] if text[:3].isascii() else text[:1], len(text), hash_of(text))

    def is_in(self, source: str) -> bool:
        at = -1
        for _ in range(_MOST_TRIES):
            if (at := source.find(self.start, at + 1)) < 0:
                break
            if hash_of(source[at : at + self.length]) == self.hash:
                return True
        return False
