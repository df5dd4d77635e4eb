"""True and false, from the words that pages use for them."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, ClassVar

from ..storage.checked_json import Section
from .base import Context, Occurrence, Value, changed_options

_CONVENTIONAL = {
    **dict.fromkeys("true yes 1 ja oui sí sim да 是 はい ✓ ✔ ✅ instock limitedavailability".split(), True),
    **dict.fromkeys("false no 0 nein nee non não нет 否 いいえ ✗ ✘ ❌ outofstock soldout".split(), False),
    "in stock": True,
    **dict.fromkeys(("out of stock", "sold out", "discontinued"), False),
}
#: Users draw the line between these as they like, so a label of one says nothing about the others.
_IMPLIED = {
    **dict.fromkeys(("low stock", "only left in stock", "left in stock"), True),
    **dict.fromkeys(("not in stock", "no longer available", "unavailable"), False),
    **dict.fromkeys(("currently unavailable", "temporarily unavailable"), False),
}
#: A field can be "sold_out" as well as "in_stock", so a label of either value may mean these.
_OF_STOCK = ("in stock", "instock", "out of stock", "outofstock", "sold out", "soldout", "discontinued")
_LONGEST_CONVENTIONAL = 50
_SCHEMA = re.compile(r"^(?:https?://)?schema(?:\.org/|:)")
_COUNT = re.compile(r"\d+(?:[.,]\d+)*")
_PUNCTUATION = re.compile(r"[.,:;!()\[\]\ufe0f]")


def _key(text: str) -> str:
    """A text without its case, punctuation and counts. Zero stays: "0 left" is not "3 left"."""
    text = _SCHEMA.sub("", text.casefold())
    if text.isdecimal():
        return text
    text = _COUNT.sub(lambda count: " " if count[0].strip("0.,") else " 0 ", text)
    return " ".join(_PUNCTUATION.sub(" ", text).split())


@dataclass(frozen=True)
class Boolean:
    true_words: tuple[str, ...] = ()
    false_words: tuple[str, ...] = ()

    name: ClassVar[str] = "boolean"
    keys: ClassVar[tuple[str, ...]] = ("true_words", "false_words")

    def read(self, text: str, context: Context) -> bool | None:
        return self._meanings.get(_key(text))

    @cached_property
    def _meanings(self) -> dict[str, bool]:
        learned = {_key(word): True for word in self.true_words}
        learned |= {_key(word): False for word in self.false_words}
        # In a field such as "sold_out", every conventional word means its opposite.
        is_opposite = any(_CONVENTIONAL.get(word, value) != value for word, value in learned.items())
        return {word: value != is_opposite for word, value in (_CONVENTIONAL | _IMPLIED).items()} | learned

    def options(self) -> dict[str, Any]:
        return changed_options(self)

    def describe(self) -> str:
        sides = (("true", self.true_words), ("false", self.false_words))
        parts = [
            f"{side} for " + " or ".join(f'"{word}"' for word in words) for side, words in sides if words
        ]
        return "as " + (" and ".join(parts) or "true or false")

    @classmethod
    def from_json(cls, section: Section) -> Boolean:
        return cls(section.texts("true_words"), section.texts("false_words"))

    @classmethod
    def occurrences(cls, text: str, context: Context) -> Iterator[Occurrence]:
        if len(text) <= _LONGEST_CONVENTIONAL and (value := _CONVENTIONAL.get(_key(text))) is not None:
            yield Occurrence(value, 0, len(text))
            if _key(text) in _OF_STOCK:  # Only as a part of the text, which makes it the less likely.
                yield Occurrence(not value, 0, 0)

    @classmethod
    def fitted(
        cls, labelled: Sequence[tuple[Value, str]], others: Sequence[str], context: Context
    ) -> Boolean:
        true, false = ({_key(text) for label, text in labelled if label is side} for side in (True, False))
        true, false = true - false - {""}, false - true - {""}
        if all(_CONVENTIONAL.get(word) is (word in true) for word in true | false):
            return cls()
        return cls(tuple(sorted(true)), tuple(sorted(false)))
