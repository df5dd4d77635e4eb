"""Ways to know a page's text again without storing it, since people commit and share their wrappers."""

from __future__ import annotations

from collections.abc import Iterable
from functools import lru_cache
from typing import Annotated, NamedTuple, TypeAlias
from zlib import crc32

from msgspec import Meta

#: A page can be made of nothing but the piece by which a text is looked for.
_MOST_TRIES = 2000
LONGEST_HASHED = 100

_Span: TypeAlias = Annotated[int, Meta(ge=0, le=LONGEST_HASHED)]


def hash_of(text: str) -> str:
    """So short that countless texts share it, and trying them out cannot bring this one back."""
    return f"{crc32(text.encode(errors='replace')) & 0xFFFF:04x}"


def hashes_of(texts: Iterable[str]) -> set[str]:
    return set(map(hash_of, texts))


def outline_of(text: str) -> str:
    """Keeps the kind of each character, so that `Tea, 250 g` is `Xxx, 999 x`."""
    return "".join(map(_kind_of, text))


@lru_cache(maxsize=4096)
def _kind_of(character: str) -> str:
    if character.isdigit():
        return "9"
    if character.isupper():
        return "X"
    return "x" if character.isalnum() else character


class HashedText(NamedTuple):
    #: A rare piece of the text, and its place in it. The hash is tried only where a source has that piece.
    piece: str
    offset: _Span
    length: _Span
    hash: str

    @classmethod
    def of(cls, text: str, source: str = "") -> HashedText:
        size = 3 if text.isascii() else 1  # In some scripts, three characters are a whole name.
        offset = min(range(max(1, len(text) - size + 1)), key=lambda at: source.count(text[at : at + size]))
        return cls(text[offset : offset + size], offset, len(text), hash_of(text))

    def is_in(self, source: str) -> bool:
        piece, offset, length, hashed = self
        at = source.find(piece, offset)
        tries = 0
        while at >= 0 and tries < _MOST_TRIES:
            if hash_of(source[at - offset : at - offset + length]) == hashed:
                return True
            at, tries = source.find(piece, at + 1), tries + 1
        return False
