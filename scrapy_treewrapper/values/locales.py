"""How each language writes months, halves of the day, large numbers and units. Babel knows."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterable
from contextlib import suppress
from functools import lru_cache
from itertools import product
from typing import TYPE_CHECKING, TypeVar

if TYPE_CHECKING:
    from babel import Locale

T = TypeVar("T")

#: Tried on every page, since many declare no language or a wrong one.
WIDELY_USED = tuple(
    "en de fr es pt it nl sv da nb fi pl cs sk hu ro hr sl bg ru uk el tr id vi ca lt lv et ar he hi th "
    "ja ko zh".split()
)


def language_of(locale: str) -> str:
    """English, if the page does not say."""
    language = locale.partition("-")[0] or "en"
    return {"no": "nb", "iw": "he"}.get(language, language)


def word_key(word: str) -> str:
    """A word without case, points and accents, which pages use freely."""
    word = word.lower().replace(".", "").replace("’", "'")
    if word.isascii():
        return word
    letters = unicodedata.normalize("NFD", " ".join(word.split()))
    return unicodedata.normalize("NFC", re.sub("[\u0300-\u036f\u05f3\u0970]", "", letters))


@lru_cache(maxsize=128)
def _known(locale: str) -> Locale:
    from babel import Locale, UnknownLocaleError  # Most crawls never need it.

    for name in (locale, language_of(locale)):
        with suppress(ValueError, UnknownLocaleError):
            return Locale.parse(name, sep="-")
    return Locale("en")


def decimal_mark_in(locale: str) -> str:
    from babel.numbers import get_decimal_symbol

    return get_decimal_symbol(_known(locale))


def date_order_in(locale: str) -> str:
    """Such as "dmy"."""
    return "".join(dict.fromkeys(re.findall("[dmy]", _known(locale).date_formats["short"].pattern.lower())))


@lru_cache(maxsize=64)
def months_in(*languages: str) -> dict[str, int]:
    return _agreed(
        (word_key(name.split()[-1].rpartition("’")[2]), number)
        for language, use, width in product(languages, ("format", "stand-alone"), ("wide", "abbreviated"))
        for number, name in _known(language).months[use][width].items()
    )


@lru_cache(maxsize=64)
def day_periods_in(*languages: str) -> dict[str, str]:
    """For words such as "p.m." and "in the evening": "pm", "evening1" and so on."""
    return _agreed(
        (word_key(name), period)
        for language, width in product(languages, ("wide", "abbreviated"))
        for period, name in _known(language).day_periods["format"][width].items()
    )


@lru_cache(maxsize=64)
def scales_in(language: str) -> dict[str, int]:
    """Such as "million". A lone letter is too often something else."""
    patterns = (
        (word_key(re.sub(r"[0'\s]", "", pattern.pattern)), int(size) // 10 ** (zeros - 1))
        for by_plural in _known(language).compact_decimal_formats.values()
        for by_size in by_plural.values()
        for size, pattern in by_size.items()
        if (zeros := pattern.pattern.count("0"))
    )
    return _agreed((word, scale) for word, scale in patterns if len(word) > 1 and word != "bio")


def names_of_unit(unit: str, language: str) -> set[str]:
    """`unit` is one of CLDR's, such as "duration-hour"."""
    from babel.units import format_unit

    written = (
        format_unit(count, unit, length, locale=_known(language))
        for count in (1, 2, 5)
        for length in ("long", "short", "narrow")
    )
    return {word_key(text[1:].strip()) for text in written if text[0].isdigit()}


def _agreed(pairs: Iterable[tuple[str, T]]) -> dict[str, T]:
    """Without the words that mean several things."""
    meanings: dict[str, set[T]] = {}
    for word, meaning in pairs:
        meanings.setdefault(word, set()).add(meaning)
    return {word: found.pop() for word, found in meanings.items() if len(found) == 1}
