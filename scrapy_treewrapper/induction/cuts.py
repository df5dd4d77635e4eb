"""Ways to cut a value out of a longer text, from one example of it. Other examples then choose among them."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import TypeAlias

from ..wrappers.numbers import DIGITS
from ..wrappers.reading import TAKES, Cut, apply_cuts

Priced: TypeAlias = tuple[tuple[Cut, ...], float]

_UNSPACED = "\u0e00-\u0eff\u2e80-\ud7af"
_TOKEN = re.compile(rf"\s*(?:[^\W\d{_UNSPACED}]+|\d+|\S)")
_LONGEST_DELIMITER = 40
_TAKE_COSTS = {"number": 0.8, "digits": 1.0, "year": 0.7, "word": 1.4}


def cuts_for(text: str, start: int, stop: int) -> dict[tuple[Cut, ...], float]:
    """The cuts that leave `text[start:stop]`, each with its cost."""
    value = text[start:stop]
    is_number = bool(re.fullmatch(DIGITS, value))
    openings = list(_openings(text[:start])) if start else [((), 0.0)]
    closings = list(_closings(text[stop:], is_number, value)) if stop < len(text) else [((), 0.0)]
    options = [(opening + closing, a + b) for opening, a in openings for closing, b in closings]
    for name in TAKES if len(value) < len(text) else ():
        end, shape = name.split()
        if apply_cuts(value, (("take", name),)) == value:
            cost = _TAKE_COSTS[shape] + (0.1 if end == "last" else 0)
            # A delimiter beside the shape is a guard: it keeps a neighbour's number out.
            guards = [
                ((), 1.2 if _has_digit(text[:start] + text[stop:]) else 0.4),
                *((cuts, c - 0.3) for cuts, c in (openings if end == "first" else closings) if cuts),
            ]
            guards += [(cuts, c) for cuts, c in (closings if end == "first" else openings) if cuts]
            options += [((*guard, ("take", name)), cost + extra) for guard, extra in guards]
    return {cuts: cost + _ambiguity(text, cuts) for cuts, cost in options if apply_cuts(text, cuts) == value}


def _ambiguity(text: str, cuts: tuple[Cut, ...]) -> float:
    """To start after a mark that the text has several times is to go by position."""
    return sum(0.5 for name, delimiter in cuts if name.startswith("after") and text.count(delimiter) > 1)


def _openings(prefix: str) -> Iterator[Priced]:
    near = prefix[-_LONGEST_DELIMITER:]
    for token in list(_TOKEN.finditer(near))[:-5:-1]:
        for delimiter in dict.fromkeys((near[token.start() :], near[token.start() :].lstrip())):
            cost = _delimiter_cost(delimiter) + (0.02 if delimiter[0] != " " else 0)
            yield (("after", delimiter),), cost
            yield (("after_last", delimiter),), cost + 0.1
    if near == prefix and not _has_digit(prefix):
        yield (("drop_prefix", prefix.strip()),), 1.0 if _has_word(prefix) else 0.4


def _closings(suffix: str, is_number: bool, value: str) -> Iterator[Priced]:
    near = suffix[:_LONGEST_DELIMITER]
    # Free text may come to hold the delimiter itself; a short value is more often followed by several.
    last_costs = -0.05 if " " in value and len(value) > 15 else 0.05
    for token in list(_TOKEN.finditer(near))[:4]:
        end = token.end() + near.startswith(" ", token.end())
        delimiter = near[:end]
        if is_number and re.search(r"[a-z]{2}s\b", delimiter):  # "1 point" beside "2 points".
            delimiter = re.sub(r"(?<=[a-z]{2})(ie)?s\b.*", "", delimiter)
        elif is_number:
            delimiter = delimiter.rstrip() if _has_word(delimiter) else delimiter
        cost = _delimiter_cost(delimiter)
        yield (("before", delimiter),), cost
        yield (("before_last", delimiter),), cost + last_costs
        yield (("until", delimiter),), cost + 0.3
    if near == suffix and not _has_digit(suffix):
        yield (("drop_suffix", suffix.strip()),), 1.0 if _has_word(suffix) else 0.4


def _delimiter_cost(delimiter: str) -> float:
    """One word is the best: a mark alone turns up inside values, and more words may not be the template's."""
    words = len(re.findall(r"[^\W\d]+", delimiter))
    cost = 0.65 + 0.05 * words if words else 0.68 if len(delimiter) > 1 else 0.9
    return cost + 0.005 * len(delimiter) + (2.0 if _has_digit(delimiter) else 0)


def _has_word(text: str) -> bool:
    return any(character.isalpha() for character in text)


def _has_digit(text: str) -> bool:
    return any(character.isdigit() for character in text)
