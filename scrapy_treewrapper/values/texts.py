"""Plain text, and when a label and a value are the same, although people copy values imperfectly."""

from __future__ import annotations

import re
from collections.abc import Hashable, Iterator
from dataclasses import dataclass
from typing import ClassVar
from unicodedata import combining, normalize
from urllib.parse import unquote

from .base import Context, Occurrence, Value, WithoutOptions
from .links import absolute

_MAX_OCCURRENCES = 20_000
_BLANK = re.compile(
    r"^\W?(?:(?:\{\{[^{}]{1,80}\}\}|\$\{[^{}]{1,80}\}) ?)+$|^https?://\S*(?:\{\{|\$\{|\{width\})"
).search
_LOOK_ALIKES = str.maketrans(
    {
        **dict.fromkeys("‘’‚‛", "'"),
        **dict.fromkeys("“”„‟", '"'),
        "…": "...",
        **dict.fromkeys("\u00ad\u200b\u200c\u200d\u200e\u200f\u2060\ufeff"),  # Invisible.
    }
)


@dataclass(frozen=True)
class Text(WithoutOptions):
    name: ClassVar[str] = "text"

    def read(self, text: str, context: Context) -> str | None:
        return text or None

    def describe(self) -> str:
        return "as text"

    @classmethod
    def occurrences(cls, text: str, context: Context) -> Iterator[Occurrence]:
        """Only the whole text: `locate` finds a label in a part of one."""
        if text:
            yield Occurrence(text, 0, len(text))


def has_blank(text: str) -> bool:
    """Whether it is a place for a script to fill in, or an address with one."""
    return _BLANK(text) is not None


def squeezed(text: str) -> str:
    text = "".join(text.split())
    return text if text.isascii() else normalize("NFC", text.translate(_LOOK_ALIKES))


def folded(text: str) -> str:
    """`text` without what a browser or an editor may have changed: spaces, quotes and letter case."""
    return "".join(text.split()).lower() if text.isascii() else squeezed(text).casefold()


def link_key(base_url: str, link: str) -> str:
    return squeezed(unquote(absolute(base_url, link)))


def value_key(value: Value) -> Hashable:
    """Equal for an extracted value and any of the `label_keys` of its label."""
    if not isinstance(value, str):
        return (value,) if isinstance(value, bool) else value  # To Python, True equals 1.
    return folded(unquote(value) if "://" in value[:8] else value)


def label_keys(label: Value, base_url: str) -> tuple[Hashable, ...]:
    if not isinstance(label, str) or not base_url or (" " in label.strip() and "/" not in label):
        return (value_key(label),)
    return value_key(label), value_key(absolute(base_url, label))


def locate(text: str, spelling: str) -> list[tuple[int, int]]:
    """The spans of `text`, from word edge to word edge, that fold to `spelling`."""
    if spelling not in folded(text):
        return []
    characters = [folded(character) for character in text]
    if not text.isascii():
        for index in range(len(text) - 1, 0, -1):  # An accent joins its letter.
            if combining(text[index]):
                characters[index - 1 : index + 1] = [folded(characters[index - 1] + characters[index]), ""]
    origins = [index for index, character in enumerate(characters) for _ in character]
    spans = []
    for found in offsets_of("".join(characters), spelling, 0, len(origins)):
        start, stop = origins[found], origins[found + len(spelling) - 1] + 1
        while stop < len(text) and combining(text[stop]):
            stop += 1
        if breaks_word(text[start - 1 : start], text[start]) and breaks_word(
            text[stop - 1], text[stop : stop + 1]
        ):
            spans.append((start, stop))
    return spans


def offsets_of(text: str, part: str, start: int, stop: int) -> Iterator[int]:
    for _ in range(_MAX_OCCURRENCES):
        start = text.find(part, start, stop)
        if start < 0:
            return
        yield start
        start += 1


def breaks_word(left: str, right: str) -> bool:
    """Whether a value may start or end between two characters."""
    if not (left.isalnum() and right.isalnum()) or left.isdigit() != right.isdigit():
        return True
    return not left.isdigit() and (is_unspaced(left) or is_unspaced(right))


def is_unspaced(character: str) -> bool:
    """Whether a character is of a script that writes no spaces between words."""
    return "\u0e00" <= character <= "\u0eff" or "\u2e80" <= character <= "\ud7af"
