"""Measures such as "2 hrs 15 mins" and "1.2 kg", and their size in another unit."""

from __future__ import annotations

import re
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple

from .locales import language_of, names_of_unit, word_key

#: For each kind of measure, the size of its units. Months have no fixed number of days.
_SIZES: dict[str, dict[str, int | str]] = {
    "duration": {"second": 1, "minute": 60, "hour": 3600, "day": 86400, "week": 604800},
    "duration-calendar": {"month": 1, "year": 12},
    "mass": {
        "milligram": "0.001",
        "gram": 1,
        "kilogram": 1000,
        "ounce": "28.349523125",
        "pound": "453.59237",
    },
    "volume": {"milliliter": 1, "centiliter": 10, "deciliter": 100, "liter": 1000},
    "length": {
        "millimeter": 1,
        "centimeter": 10,
        "meter": 1000,
        "kilometer": 10**6,
        "inch": "25.4",
        "foot": "304.8",
        "mile": 1609344,
    },
    "digital": {"kilobyte": 1, "megabyte": 1000, "gigabyte": 10**6, "terabyte": 10**9},
}
_PLURALS = {"mins": "min", "hrs": "hr", "secs": "sec", "lbs": "lb", "kgs": "kg", "wks": "wk", "yrs": "yr"}
_WORD = re.compile(r" ?([^\W\d_]{1,15})(?![^\W\d_]|-[^\W\d_])\.?").match


class Unit(NamedTuple):
    word: str
    #: Its size in each kind of measure that it can be of: "m" is a minute, a month or a metre.
    sizes: dict[str, Fraction]
    stop: int


def unit_at(text: str, position: int, locale: str) -> Unit | None:
    if (found := _WORD(text, position)) is None:
        return None
    word = word_key(found[1])
    sizes = _units_in(language_of(locale)).get(_PLURALS.get(word, word))
    is_preposition = word == "in" and text[found.end() :].strip()[:1].isalnum()  # As in "4 in stock".
    return Unit(word, sizes, found.end()) if sizes and not is_preposition else None


def converted(parts: list[tuple[Fraction, Unit]], wanted: Unit) -> Fraction | None:
    """Their sum. None if they measure something else."""
    for kind, size in wanted.sizes.items():
        if all(kind in unit.sizes for _, unit in parts):
            return sum((count * unit.sizes[kind] for count, unit in parts), Fraction()) / size
    return None


def is_smaller(unit: Unit, before: Unit) -> bool:
    """Whether it can be the next part of one measure.

    A weight in grams beside one in pounds is the same again.
    """
    kinds = (kind for kind in unit.sizes if kind in before.sizes)
    ratios = (before.sizes[kind] / unit.sizes[kind] for kind in kinds)
    return any(ratio > 1 and ratio.denominator == 1 for ratio in ratios)


@lru_cache(maxsize=64)
def _units_in(language: str) -> dict[str, dict[str, Fraction]]:
    units: dict[str, dict[str, Fraction]] = {}
    for kind, sizes in _SIZES.items():
        for name, size in sizes.items():
            unit = f"{kind.partition('-')[0]}-{name}"
            for word in (
                names_of_unit(unit, "en") | names_of_unit(unit, "en-GB") | names_of_unit(unit, language)
            ):
                units.setdefault(word, {})[kind] = Fraction(size)
    return units
