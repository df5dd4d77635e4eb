"""Finds times that are counted from now, such as "3 days ago" and "yesterday at 10:30"."""

from __future__ import annotations

import re
from collections.abc import Iterator
from datetime import datetime, timedelta, timezone
from functools import cache

from .base import Context
from .clocks import LETTER
from .date_spellings import Written, with_clock
from .date_words import shift_of, time_words
from .locales import WIDELY_USED, language_of, word_key

_WORD = re.compile(rf"(?<![\d:])\d{{1,4}}(?:[.,]\d)?(?![\d:])|{LETTER}+(?:['’-]{LETTER}+)*")
# Feeds give a post's age as "3h". That is a time only as a whole text.
_AGE_UNITS = {"s": "second", "m": "minute", "h": "hour", "d": "day", "w": "week", "mo": "month", "y": "year"}
_AGE = re.compile(rf"([0-9]{{1,2}})({'|'.join(_AGE_UNITS)})").fullmatch
_NOW = re.compile(r"^now$|\bjust now|\b(?:a moment|moments|few seconds|^seconds) ago", re.IGNORECASE).search
#: dateparser lacks it, and would read its last word alone.
_DAY_AFTER_TOMORROW = re.compile("pasado mañana|depois de amanhã", re.IGNORECASE).search
_BOUND = re.compile(
    r"\b(?:over|(?:more|less) than|at least|within|über|mehr als|plus de|más de|mais de) "
    r"(?:\d|an? |one |eine|una? |um)",
    re.IGNORECASE,
).search
_RANGE = re.compile(r"(?<![\d:])\d\d?(?: ?[-–] ?| to | or )\d\d? (?![Yy]esterday|[Tt]oday)").search
_LONGEST_TEXT = 300
#: The most words of a phrase before and after its first unit.
_BEFORE, _AFTER = 5, 5


def now_on(context: Context) -> datetime:
    return context.date or datetime.now(timezone.utc)


def relative_dates(text: str, context: Context) -> Iterator[Written]:
    """At most one."""
    if len(text) > _LONGEST_TEXT or not any(map(str.isalpha, text)):
        return
    if age := _AGE(text):
        shift = shift_of(f"{age[1]} {_AGE_UNITS[age[2]]} ago", "en", now_on(context).date())
        yield Written(0, len(text), {}, None, shift, is_exact=age[2] in "smh")
    elif found := _NOW(text):
        yield Written(*found.span(), {}, None, timedelta(), is_exact=True)
    elif found := _DAY_AFTER_TOMORROW(text):
        yield with_clock(text, Written(*found.span(), {}, None, timedelta(2)), 0, context)
    elif written := _phrase_in(text, context):
        yield written if written.is_exact else with_clock(text, written, 0, context)


def _phrase_in(text: str, context: Context) -> Written | None:
    tokens, own = list(_WORD.finditer(text)), language_of(context.locale)
    keys = [{word_key(part) for part in re.split("['’-]", token[0])} for token in tokens]
    everything = set[str]().union(*keys)
    # Words of other languages are often something else here, so they need a number or the whole text.
    has_number = any(token[0][0].isdecimal() for token in tokens)
    may_be_foreign = (has_number and len(tokens) < 12) or (len(tokens) < 4 and not context.locale)
    others = (
        [one for word in sorted(everything) for one in _speakers().get(word, ())] if may_be_foreign else []
    )
    for language in dict.fromkeys([own, "en", *others]):
        words = time_words(language)
        if words.directed.isdisjoint(everything):
            continue
        for anchor in [number for number, key in enumerate(keys) if key & words.anchors][:3]:
            for first, last in _windows(anchor, len(tokens)):
                inside = set[str]().union(*keys[first : last + 1])
                start, stop = tokens[first].start(), tokens[last].end()
                phrase = text[start:stop]
                is_loose = language not in (own, "en") and not re.search(r"\d", phrase) and first > 0
                if is_loose or not inside & words.directed or not _may_be_phrase(phrase, words.vague):
                    continue
                if (shift := shift_of(phrase, language, now_on(context).date())) is not None:
                    is_exact = bool(shift.seconds or inside & words.exact)
                    return Written(
                        start, stop, {}, None, shift, is_exact, roughness=_roughness(text, start, stop, shift)
                    )
    return None


def _roughness(text: str, start: int, stop: int, shift: timedelta) -> str:
    """Within a day, as in "over 2 hours ago", the time is close enough."""
    for pattern, why in ((_BOUND, "is only a bound"), (_RANGE, "is a range")):
        if (found := pattern(text, max(start - 12, 0), stop)) and found.end() > start:
            return why if abs(shift) >= timedelta(1) else ""
    return ""


def _windows(anchor: int, count: int) -> list[tuple[int, int]]:
    """The longest first, so that "the day before yesterday" is not read by its last word."""
    firsts, lasts = (
        range(max(anchor - _BEFORE, 0), anchor + 1),
        range(anchor, min(anchor + _AFTER + 1, count)),
    )
    return sorted(((first, last) for first in firsts for last in lasts), key=lambda span: span[0] - span[1])


def _may_be_phrase(phrase: str, vague: frozenset[str]) -> bool:
    """It holds no clock and no second sentence, and every number in it counts a unit."""
    has_stray = re.search(r"[:|·•(;!?]|\d$|\d[.,]? \d|\d, |\d ?[ap]\.?m\b| in$", phrase, re.IGNORECASE)
    return not has_stray and not any(one in word_key(phrase) for one in vague if " " in one)


@cache
def _speakers() -> dict[str, list[str]]:
    """The languages in which each word can anchor a phrase."""
    speakers: dict[str, list[str]] = {}
    for language in WIDELY_USED:
        for word in time_words(language).anchors:
            speakers.setdefault(word, []).append(language)
    return speakers
