"""What the words of a date mean.

Dateparser takes a millisecond for each text, so it gets each one only once.
"""

from __future__ import annotations

import re
from datetime import date, datetime, time, timedelta
from functools import lru_cache
from typing import Any, NamedTuple

from .clocks import LETTER
from .locales import WIDELY_USED, language_of, months_in, word_key

_UNITS = ("year", "month", "week", "day", "hour", "minute", "second")
_NOON = time(12)


def month_named(name: str, locale: str, has_year: bool) -> int | None:
    word, language = word_key(name), language_of(locale)
    number = months_in(language).get(word) or months_in("en-GB").get(word) or months_in("en").get(word)
    if not number and (has_year or len(word) > 4):  # "5 out of 10" has no Portuguese October.
        number = months_in(*WIDELY_USED).get(word)
    return number or (_rare_month(name, language) if has_year else None)


@lru_cache(maxsize=4096)
def _rare_month(name: str, language: str) -> int | None:
    """A spelling that Babel lacks, such as "Mrz"."""
    months = set()
    for one in [language] if name.lower() in _words_of(language) else WIDELY_USED:
        parser = (
            _parser(one, "absolute-time", date(2000, 1, 1), "past")
            if name.lower() in _words_of(one)
            else None
        )
        moment = parser.get_date_data(f"15 {name} 2020").date_obj if parser else None
        months |= {moment.month} if moment and (moment.year, moment.day) == (2020, 15) else set()
    return months.pop() if len(months) == 1 else None


@lru_cache(maxsize=128)
def _words_of(language: str) -> frozenset[str]:
    return frozenset(
        word.lower()
        for words in _info_of(language).values()
        if isinstance(words, list)
        for word in words
        if isinstance(word, str)
    )


@lru_cache(maxsize=4096)
def shift_of(phrase: str, language: str, today: date) -> timedelta | None:
    """How far "3 days ago" is from now. None unless the whole phrase says so, and in which direction."""

    def read(side: str) -> Any:
        return _parser(language, "relative-time", today, side).get_date_data(phrase).date_obj

    try:
        past = read("past")
        future = past and read("future")
    except (ValueError, OverflowError):
        return None
    return past.replace(tzinfo=None) - datetime.combine(today, _NOON) if past and past == future else None


@lru_cache(maxsize=256)
def _parser(language: str, kind: str, today: date, side: str) -> Any:
    from dateparser.date import DateDataParser  # Slow to import.

    settings = {"PARSERS": [kind], "PREFER_DATES_FROM": side, "RELATIVE_BASE": datetime.combine(today, _NOON)}
    settings |= {"TIMEZONE": "UTC", "REQUIRE_PARTS": ["month"]}
    return DateDataParser([language if _info_of(language) else "en"], settings=settings)


class TimeWords(NamedTuple):
    """They only tell where in a text a phrase may stand."""

    #: A phrase has one of these: a unit, or a word such as "yesterday".
    anchors: frozenset[str]
    #: One of these says more than an amount of time: "ago", or again "yesterday".
    directed: frozenset[str]
    #: Those for hours, minutes and seconds.
    exact: frozenset[str]
    #: Whole phrases that name no day, such as "last year".
    vague: frozenset[str]


@lru_cache(maxsize=64)
def time_words(language: str) -> TimeWords:
    info = _info_of(language) or _info_of("en")

    def words(*phrases: str) -> list[str]:
        return [
            word_key(word) for one in phrases for word in re.findall(f"{LETTER}+", re.sub(r"\\.", " ", one))
        ]

    named, counted = info.get("relative-type", {}), info.get("relative-type-regex", {})
    days = [one for meaning, ones in named.items() if "day" in meaning for one in ones]
    of_days = {max(words(one), key=len) for one in days}
    units = set(words(*(one for unit in _UNITS for one in info.get(unit, ()))))
    patterns = [words(one) for ones in counted.values() for one in ones]
    directed = {
        *words(*info.get("ago", ()), *info.get("in", ())),
        *(word for one in patterns for word in one),
    }
    fine = (
        ones
        for meaning, ones in (info | counted).items()
        if re.search("^hour|^minute|^second|1 [hs]|1 mi", meaning)
    )
    return TimeWords(
        frozenset({*of_days, *units, *(max(one, key=len) for one in patterns if one)}),
        frozenset((of_days | directed) - units | of_days - set(words(*info.get("day", ())))),
        frozenset(set(words(*(one for ones in fine for one in ones))) & units),
        frozenset(word_key(one) for meaning, ones in named.items() if "day" not in meaning for one in ones),
    )


@lru_cache(maxsize=128)
def _info_of(language: str) -> dict[str, Any]:
    from dateparser.languages.loader import LocaleDataLoader

    try:
        return dict(LocaleDataLoader().get_locale(language).info)
    except ValueError:
        return {}
