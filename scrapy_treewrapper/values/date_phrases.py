"""Finds times that are counted from now, such as "3 days ago" and "yesterday at 10:30"."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from .base import Context
from .date_spellings import LETTER, Written, with_clock
from .date_words import Shift, Vocabulary, common_words, own_words, word_key

_WORD = re.compile(rf"\d+(?:[.,]\d+)?|{LETTER}+(?:['’]{LETTER}+)?")
# Feeds give a post's age as "3h". That is a time only as a whole text.
_AGE_UNITS = {"s": "second", "m": "minute", "h": "hour", "d": "day", "w": "week", "mo": "month", "y": "year"}
_AGE = re.compile(rf"([0-9]{{1,2}})({'|'.join(_AGE_UNITS)})").fullmatch
_ROUGHLY = frozenset("about over almost around etwa environ cerca mas de plus около".split())
_AND = frozenset("and und et y e en och og i и".split())
_LONGEST_TEXT = 300
_LONGEST_PHRASE = 4


class _Phrase(NamedTuple):
    #: Where it starts and ends, in words.
    first: int
    end: int
    shifts: tuple[Shift, ...]


def relative_dates(text: str, context: Context) -> Iterator[Written]:
    if len(text) > _LONGEST_TEXT or not any(map(str.isalpha, text)):
        return
    if age := _AGE(text):
        yield Written(0, len(text), {}, None, (Shift(-int(age[1]), _AGE_UNITS[age[2]]),))
        return
    own, common = own_words(context.language), common_words()
    keys = _WORD.findall(text.lower())
    if not text.isascii():
        keys = [word_key(word) for word in keys]
    if own.cues.isdisjoint(keys) and common.cues.isdisjoint(keys):
        return
    tokens = list(_WORD.finditer(text))
    words = [token[0] if token[0][0].isdecimal() else word_key(token[0]) for token in tokens]
    index = done = 0
    while index < len(words):
        found = _counted(words, index, own) or _uncounted(words, index, own)
        if found := found or _in_another_language(words, index, context.language):
            found = _with_other_units(words, found, done, own)
            written = Written(
                tokens[found.first].start(), tokens[found.end - 1].end(), {}, None, found.shifts
            )
            yield with_clock(text, written, 0) if found.shifts[0].unit == "day" else written
            done = found.end
        index = max(index + 1, done)


def _in_another_language(words: list[str], index: int, language: str) -> _Phrase | None:
    """Words of other languages are often something else here, so they need a number or the whole text."""
    if found := _counted(words, index, common_words()):
        return found if words[index][0].isdecimal() or found.end - found.first == len(words) else None
    found = _uncounted(words, 0, common_words()) if index == 0 and not language else None
    rest = words[found.end :] if found else []
    return found if not rest or (len(rest) <= 5 and any(map(str.isdecimal, rest))) else None  # With a time.


def _uncounted(words: list[str], index: int, vocabulary: Vocabulary) -> _Phrase | None:
    for end in range(min(index + _LONGEST_PHRASE, len(words)), index, -1):
        shift = vocabulary.phrases.get(" ".join(words[index:end]))
        # "Now" is a time only by itself: not in "Buy now".
        if shift is not None and (shift.unit == "day" or end - index > 1 or len(words) == 1):
            return _Phrase(index, end, (shift,))
    return None


def _counted(words: list[str], index: int, vocabulary: Vocabulary) -> _Phrase | None:
    """The phrase whose count is the word at `index`."""
    if (count := _count(words[index], vocabulary)) is None:
        return None
    for end in range(min(index + _LONGEST_PHRASE, len(words)), index + 1, -1):
        befores = vocabulary.frames.get("".join(words[index + 1 : end]))
        if not befores:
            continue
        last = index
        while last and words[last - 1] in _ROUGHLY and words[last - 1] not in befores:
            last -= 1
        for first in range(max(last - 3, 0), last + 1):
            if (shift := befores.get(" ".join(words[first:last]))) is not None:
                return _Phrase(
                    first if first < last else index, end, (Shift(shift.amount * count, shift.unit),)
                )
    return None


def _with_other_units(words: list[str], phrase: _Phrase, done: int, vocabulary: Vocabulary) -> _Phrase:
    """Adds the years to "2 years, 3 months ago", and the minutes to "vor 2 Stunden und 30 Minuten"."""
    first, end, shifts = phrase
    sign = 1 if shifts[0].amount > 0 else -1

    def part(index: int) -> Shift | None:
        if not done <= index < len(words) - 1 or (count := _count(words[index], vocabulary)) is None:
            return None
        unit = vocabulary.units.get(words[index + 1])
        return Shift(sign * count, unit) if unit and all(each.unit != unit for each in shifts) else None

    if _count(words[first], vocabulary) is not None:
        while shift := part(index := first - 2 - (words[first - 1] in _AND)):
            first, shifts = index, (*shifts, shift)
    elif end - first > 2:
        while end < len(words) and (shift := part(index := end + (words[end] in _AND))):
            end, shifts = index + 2, (*shifts, shift)
    return _Phrase(first, end, shifts)


def _count(word: str, vocabulary: Vocabulary) -> float | None:
    if not word[0].isdecimal():
        return vocabulary.counts.get(word)
    return float(word.replace(",", ".")) if len(word) <= 4 else None
