"""The words for months and for times past, in each language. They come from dateparser's tables."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterator
from functools import cache, cached_property, lru_cache
from importlib import import_module
from typing import Any, NamedTuple, TypeVar

K = TypeVar("K")
V = TypeVar("V")

#: Tried on every page, since many declare no language or a wrong one.
_WIDELY_USED = tuple(
    "en de fr es pt it nl sv da nb fi pl cs sk hu ro hr sl bg ru uk el tr id vi ca lt lv et ar he hi th "
    "ja ko zh".split()
)
_TABLES = {"no": ("nb",), "iw": ("he",), "zh": ("zh", "zh-Hans", "zh-Hant"), "sr": ("sr", "sr-Latn")}
_MONTHS = "january february march april may june july august september october november december".split()
_UNITS = ("year", "month", "week", "day", "hour", "minute", "second")
_COUNT = re.compile(r"\(\\d[^)]*\)")
_MEANING = re.compile(rf"(in )?(\\1|\d+) ({'|'.join(_UNITS)})(?: ago)?").fullmatch
_PLAIN = re.compile(r"[^\\()\[\]|?*+^$]*").fullmatch


class Shift(NamedTuple):
    """A time from now: -3 days."""

    amount: float
    unit: str


def word_key(word: str) -> str:
    """A word without case, points and accents, which pages use freely."""
    word = word.lower().replace(".", "").replace("’", "'")
    if word.isascii():
        return word
    letters = unicodedata.normalize("NFD", word)
    return unicodedata.normalize("NFC", re.sub("[\u0300-\u036f\u05f3\u0970]", "", letters))


class Vocabulary:
    """The words of some languages. One that means different things in them is left out."""

    def __init__(self, languages: tuple[str, ...]) -> None:
        names = [name for language in languages for name in _TABLES.get(language, (language,))]
        self._tables = [table for name in names if (table := _table(name))]

    @cached_property
    def months(self) -> dict[str, int]:
        return _agreed(
            (word_key(word), number)
            for table in self._tables
            for variant in (table, *table.get("locale_specific", {}).values())
            for number, month in enumerate(_MONTHS, 1)
            for word in variant.get(month, ())
        )

    @cached_property
    def phrases(self) -> dict[str, Shift]:
        """Such as "yesterday"."""
        return _agreed(
            (word_key(phrase), Shift(int(meaning[2]) * (1 if meaning[1] else -1), meaning[3]))
            for table in self._tables
            for name, phrases in table.get("relative-type", {}).items()
            if (meaning := _MEANING(name)) and meaning[2].isdigit()
            if meaning[3] in ("day", "second")  # "Last year" names no date.
            for phrase in phrases
        ) | dict.fromkeys(("just now", "moments ago", "a moment ago", "seconds ago"), Shift(0, "second"))

    @cached_property
    def units(self) -> dict[str, str]:
        return _agreed(
            (word_key(word), unit)
            for table in self._tables
            for unit in _UNITS
            for word in table.get(unit, ())
        )

    @cached_property
    def cues(self) -> frozenset[str]:
        """Words of which every phrase about a time from now has one, to pass other texts quickly."""
        frames = [(before, after) for table in self._tables for (before, after), _ in _frames(table)]
        phrases = [*self.phrases, *(after for _, after in frames)]
        longest = (max(phrase.split(), key=len) for phrase in phrases if phrase)
        return frozenset((*longest, *(after.replace(" ", "") for _, after in frames)))

    @cached_property
    def counts(self) -> dict[str, int]:
        """Such as "an" and "two"."""
        return _agreed(
            (word_key(word), int(number))
            for table in self._tables
            for rule in table.get("simplifications", ())
            for pattern, number in rule.items()
            if str(number).isdecimal()
            for word in _spellings(pattern)
        )

    @cached_property
    def frames(self) -> dict[str, dict[str, Shift]]:
        """By the words after a count, without spaces, and those before it: the shift for a count of 1."""
        frames: dict[str, dict[str, Shift]] = {}
        for (before, after), shift in _agreed(
            each for table in self._tables for each in _frames(table)
        ).items():
            frames.setdefault(after.replace(" ", ""), {})[before] = shift
        return frames


@lru_cache(maxsize=64)
def own_words(language: str) -> Vocabulary:
    """The words of a page's language; English, if that is not known."""
    return Vocabulary((language if language in _TABLES or _table(language) else "en",))


@cache
def common_words() -> Vocabulary:
    return Vocabulary(_WIDELY_USED)


def _table(language: str) -> dict[str, Any]:
    if not re.fullmatch("[a-z]{2,3}(?:-[A-Za-z]{4})?", language):
        return {}
    try:
        return dict(import_module(f"dateparser.data.date_translation_data.{language}").info)
    except ModuleNotFoundError as error:
        if not str(error.name).endswith(f".{language}"):
            raise
        return {}


def _frames(table: dict[str, Any]) -> Iterator[tuple[tuple[str, str], Shift]]:
    def frame(before: str, after: str) -> tuple[str, str]:
        return word_key(before).strip(), word_key(after).strip()

    for name, patterns in table.get("relative-type-regex", {}).items():
        for pattern in patterns if (meaning := _MEANING(name)) else ():
            parts = _COUNT.split(pattern.replace("\\s*", " ").replace("\\.", ""))
            if meaning and len(parts) == 2 and _PLAIN("".join(parts)):
                yield frame(*parts), Shift(1 if meaning[1] else -1, meaning[3])
    for unit in _UNITS:
        for word in table.get(unit, ()):
            for ago in table.get("ago", ()):
                yield frame(ago, word), Shift(-1, unit)
                yield frame("", f"{word} {ago}"), Shift(-1, unit)
            for within in table.get("in", ()):
                yield frame(within, word), Shift(1, unit)


def _spellings(pattern: str) -> list[str]:
    """The words that a pattern such as "an" or "od(in|na)" stands for."""
    found = re.fullmatch(r"(\w*)(?:\((?:\?:)?([\w|]+)\))?", pattern.replace("\\b", ""))
    return [found[1] + ending for ending in (found[2] or "").split("|")] if found else []


def _agreed(pairs: Iterator[tuple[K, V]]) -> dict[K, V]:
    meanings: dict[K, set[V]] = {}
    for key, value in pairs:
        meanings.setdefault(key, set()).add(value)
    return {key: values.pop() for key, values in meanings.items() if len(values) == 1}
