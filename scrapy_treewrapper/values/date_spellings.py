"""Finds what is written as a date in a text, and takes it apart. `dates.py` decides what it means.

Dateparser cannot do this part: it wants the date alone, swaps day and month where an order does not fit, and
takes over a hundred times as long.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from datetime import datetime, time, timedelta, timezone
from typing import NamedTuple

from .base import Context
from .clocks import LETTER, clock_beside
from .date_words import month_named
from .locales import language_of


class Written(NamedTuple):
    start: int
    stop: int
    #: For each order that it may be in, its year, month and day. The key is "" if there is no doubt.
    #: A year is None if it is not written.
    days: dict[str, tuple[int | None, int, int]]
    clock: time | None = None
    #: For a time that is counted from now, which has no `days`, and whether it is counted finer than in days.
    shift: timedelta | None = None
    is_exact: bool = False
    #: It ends a range that the date before it starts.
    is_end: bool = False
    unknown_zone: str = ""
    #: What stands beside it that may change its meaning.
    doubt: str = ""
    #: Why it only tells roughly when, as "over a year ago" does.
    roughness: str = ""


_ORDINAL = r"(?:st|nd|rd|th|er|º|°|-?го|-?е)?"
_YEAR = r"(?P<year>(?![03-9])\d{4})(?![\d:])"
_SHORT_YEAR = (
    r"(?:[-/]|,? ['’‘]| (?=\d\d(?:$|[,;)]|\.(?!\d)| [^\w$€£]| \d\d?:| at | by )))(?P<short>\d\d)(?![\d:]|s\b)"
)
_TO = r"(?:[-–—~〜～]|\b(?:to|until|till|through|bis(?: zum)?|au|al|tot)\b)"
_JOINS_A_RANGE = re.compile(rf" ?{_TO} ?(?:{LETTER}{{2,10}}[.,]{{0,2}} )?").fullmatch
# In "Episode 5 - 14 July", the first number is no day.
_FIRST_DAY = re.compile(
    rf"(?:(?:^|(?<=[:,|·(] )|\b(?:from|vom|du|dal|del|van) )(\d\d?){_ORDINAL}\.? ?{_TO} ?"
    rf"|(?<![\w:./-])(\d\d?){_ORDINAL}\.?[-–])$",
    re.IGNORECASE,
).search
_YEAR_BEFORE = re.compile(r"(?:(?<![\d$€£#])(?:19|20)\d\d[^\w$€£]{1,3}|[年년] ?)$").search
_YEAR_AFTER = re.compile(
    r"[,.]? \d\d(?![\d:%]|[.,]\d)|,? (?:19|20)\d{3,4}:"
    r"|(?:(?:[ ,&/]|and){1,4}\d\d?){0,5}[,.]? \D{0,12}(?<![\d$€£#])(?:19|20)\d\d(?!\d)"
).match
#: Thai pages count so many years more.
_BUDDHIST_ERA = 543
_SOLAR_OR_LUNAR = range(1300, 1500)
_ARABIC = re.compile("[\u0600-\u06ff]").search
_DIGITS = re.compile(r"\d+")
_YEAR_FIRST = re.compile(r"((?![03-9])\d{4})(?:([-/.]) ?(\d\d?)\2 ?(\d\d?)(?!\d))").match
_YEAR_LAST = re.compile(
    r"(\d\d?)(\u200f?[-/.])( ?)(\d\d?)\2\3((?![03-9])\d{4}|\d\d)(?!\d|\2\d\d?(?![\d:]))"
).match
_ERAS = {"令和": 2018, "平成": 1988, "昭和": 1925, "民國": 1911, "民国": 1911}
_ERA = re.compile(rf"({'|'.join(_ERAS)}) ?(元年)?$").search
_EAST_ASIAN = re.compile(r"(?:(\d{1,4}) ?[年년] ?)?(\d\d?) ?[月월] ?(\d\d?) ?[日일号號]?").match
_VIETNAMESE = re.compile(r"(\d\d?) (?:tháng|thg) (\d\d?)(?:,? (?:năm )?(\d{4}))?", re.IGNORECASE).match
_DAY_MONTH = re.compile(
    rf"(?P<day>\d\d?){_ORDINAL}(?:\.? ?|[-/])(?:(?:de|of) |d['’])?"
    rf"(?P<month>{LETTER}{{1,3}}\.{LETTER}\.|{LETTER}{{2,20}})"
    rf"(?:\.?(?:,? ?|[-/]| del? | [คพ]\.ศ\. ?){_YEAR}|\.?{_SHORT_YEAR})?",
    re.IGNORECASE,
).match
_MONTH_BEFORE = re.compile(rf"(?<!{LETTER})({LETTER}{{3,20}})\.?[ /-]?(?:the )?$").search
_DAY_AFTER_MONTH = re.compile(
    rf"(?P<day>\d\d?){_ORDINAL}(?![\d:]|[.,]\d(?!\d{{3}}))"
    rf"(?:(?: ?(?:{_TO}|&|and) ?(?P<until>\d\d?){_ORDINAL}(?=,| \d{{4}}))?"
    rf"(?:[,.]? ?|[-/]){_YEAR}|{_SHORT_YEAR})?",
    re.IGNORECASE,
).match
_YEAR_DAY_MONTH = re.compile(
    rf"(?P<year>[12]\d{{3}})\. gada (?P<day>\d\d?)\. (?P<month>{LETTER}{{3,20}})"
).match
_YEAR_MONTH_DAY = re.compile(
    rf"(?P<year>[12]\d{{3}})(?:[.,]? (?:m\. )?|[-/])(?P<month>{LETTER}{{3,20}})\.?[ "
    rf"/-](?P<day>\d\d?)(?![\d:])"
).match
_COMPACT = re.compile(r"((?:19|20)\d\d)([01]\d)([0-3]\d)(?:T?([0-2]\d)([0-5]\d)([0-5]\d)(Z)?)?").fullmatch
_TIMESTAMP = re.compile(r"(?:/Date\()?([1-9]\d{8}|[1-3]\d{9})(?:\.(\d{1,6})|(\d{3}))?(?:\)/)?").fullmatch

_DAY_AND_YEAR = re.compile(rf" \d\d?{_ORDINAL},? {_YEAR}").match
_LATE_YEAR = re.compile(rf" {_YEAR}").match


def calendar_dates(text: str, context: Context) -> Iterator[Written]:
    """The dates that name their day and month, and timestamps."""
    if (text[:1].isdigit() or text[:2] == "/D") and (whole := _machine_written(text)):
        yield whole
        return
    dates = list(_in_order(text, context))
    for written, following in zip(dates, [*dates[1:], None], strict=False):
        year, month, day = written.days.get("", (0, 0, 0))
        if year is None:
            end = following.days.get("") if following and following.start - written.stop < 16 else None
            if end and end[0]:  # In "30 December - 2 January 2025", the first takes its year from the second.
                written = written._replace(days={"": (end[0] - ((month, day) > end[1:]), month, day)})
            elif _YEAR_BEFORE(text, 0, written.start) or (not end and _YEAR_AFTER(text, written.stop)):
                written = written._replace(doubt="has a number beside it that may be its year")
        elif year in _SOLAR_OR_LUNAR and (language_of(context.locale) in ("fa", "ar") or _ARABIC(text)):
            written = written._replace(doubt="may be of the Persian or the Islamic calendar")
        yield written


def _in_order(text: str, context: Context) -> Iterator[Written]:
    done = 0
    for digits in _DIGITS.finditer(text):
        start = digits.start()
        if start < done or digits.end() - start > 4:
            continue
        found = [one] if (one := _numeric(text, start, context)) else _named(text, start, done, context)
        if not found:
            continue
        *earlier, written = found
        if (
            not earlier
            and written.start == start
            and (first := _FIRST_DAY(text, max(start - 20, done), start))
        ):
            number = int(first[1] or first[2])
            days = {order: (y, m, number) for order, (y, m, d) in written.days.items() if number < d}
            if days.keys() == written.days.keys() or "dmy" in days:
                days = {"": days.get("") or days["dmy"]}
                earlier = [Written(first.start(first.lastindex or 0), first.end(first.lastindex or 0), days)]
        is_end = bool(earlier or (done and _JOINS_A_RANGE(text, done, written.start)))
        written = with_clock(text, written._replace(is_end=is_end), done, context)
        yield from (one._replace(clock=written.clock) for one in earlier)
        done = written.stop
        yield written


def _machine_written(text: str) -> Written | None:
    if found := _COMPACT(text):
        year, month, day, hour, minute, second = (int(part or 0) for part in found.groups()[:6])
        clock = time(hour, minute, second, 0, timezone.utc if found[7] else None) if hour < 24 else None
        return Written(0, len(text), {"": (year, month, day)}, clock if found[4] else None)
    if found := _TIMESTAMP(text):
        fraction = int((found[2] or found[3] or "").ljust(6, "0"))
        moment = datetime(1970, 1, 1, tzinfo=timezone.utc) + timedelta(0, int(found[1]), fraction)
        return Written(0, len(text), {"": (moment.year, moment.month, moment.day)}, moment.timetz())
    return None


def _numeric(text: str, start: int, context: Context) -> Written | None:
    if found := _YEAR_FIRST(text, start):
        return Written(start, found.end(), {"": (int(found[1]), int(found[3]), int(found[4]))})
    if found := _YEAR_LAST(text, start):
        if start > 1 and text[start - 1] == found[2] and text[start - 2].isdigit() and found[2] != "-":
            return None  # A part of a longer chain of numbers, such as a version.
        first, second, last = int(found[1]), int(found[4]), _year(found[5], context)
        days: dict[str, tuple[int | None, int, int]] = {
            "dmy": (last, second, first),
            "mdy": (last, first, second),
        }
        if len(found[5]) == len(found[1]) == 2:
            days["ymd"] = (_year(found[1], context), second, int(found[5]))
        return Written(start, found.end(), days)
    if found := _EAST_ASIAN(text, start):
        year = _year(found[1], context) if found[1] else None
        if (era := _ERA(text, max(start - 5, 0), start)) and (found[1] or era[2]):
            start, year = era.start(), _ERAS[era[1]] + int(found[1] or 1)
        doubt = "counts its years from an unknown era" if year is not None and year < 1000 else ""
        return Written(start, found.end(), {"": (year, int(found[2]), int(found[3]))}, doubt=doubt)
    if found := _VIETNAMESE(text, start):
        return Written(start, found.end(), {"": (int(found[3] or 0) or None, int(found[2]), int(found[1]))})
    return None


def _named(text: str, start: int, done: int, context: Context) -> list[Written]:
    """A date whose month is a word, or the two of "March 4-6, 2024".

    Of two ways to read it, the one with a year wins.
    """
    spellings = []
    if found := _DAY_MONTH(text, start) or _YEAR_DAY_MONTH(text, start) or _YEAR_MONTH_DAY(text, start):
        spellings.append((start, found["month"], found))
    if (month := _MONTH_BEFORE(text, max(start - 26, done), start)) and (
        found := _DAY_AFTER_MONTH(text, start)
    ):
        spellings.append((month.start(), month[1], found))
    yearless: list[Written] = []
    for first, name, found in spellings:
        digits = found["year"] or found.groupdict().get("short")
        number = month_named(name, context.locale, has_year=bool(found["year"]))
        if not number or not 0 < int(found["day"]) < 40:
            continue
        year = _year(digits, context) if digits else None
        written = Written(first, found.end(), {"": (year, number, int(found["day"]))})
        if until := found.groupdict().get("until"):
            last = Written(found.start("until"), found.end(), {"": (year, number, int(until))})
            return [written._replace(stop=found.end("day")), last]
        if year:
            return [written]
        # Without a year, "d9dec3" is part of an id, and "3 may" part of a sentence.
        is_apart = (
            not text[first - 1 : first].isalnum() and not text[written.stop : written.stop + 1].isalnum()
        )
        if first == start and _DAY_AND_YEAR(
            text, written.stop
        ):  # In "12 March 4, 2024", 12 is something else.
            continue
        if name != "may" and is_apart and not text[first : written.stop].isalnum():
            yearless = yearless or [written]
    return yearless


def _year(digits: str, context: Context) -> int:
    year = int(digits)
    if len(digits) == 2:  # The latest year that is at most 20 years ahead.
        latest = (context.date or datetime.now(timezone.utc)).year + 20
        era = _BUDDHIST_ERA if language_of(context.locale) == "th" and year > 40 else 0
        return latest - (latest - year + era) % 100
    return year - _BUDDHIST_ERA if 2400 < year < 2700 else year


def with_clock(text: str, written: Written, done: int, context: Context) -> Written:
    if (clock := clock_beside(text, written.start, written.stop, done, context.locale)) is None:
        return written
    stop, days = clock.stop, written.days
    if "" in days and days[""][0] is None and (late := _LATE_YEAR(text, stop)):  # "Mar 4 10:30:00 2024"
        stop, days = late.end(), {"": (int(late["year"]), *days[""][1:])}
    return written._replace(
        start=clock.start, stop=stop, days=days, clock=clock.time, unknown_zone=clock.unknown_zone
    )
