"""Finds what is written as a date in a text, and takes it apart. `dates.py` decides what it means."""

from __future__ import annotations

import re
from collections.abc import Iterator
from datetime import datetime, time, timedelta, timezone
from typing import NamedTuple

from .base import Context
from .date_words import Shift, common_words, own_words, word_key


class Written(NamedTuple):
    start: int
    stop: int
    #: For each order that it may be in, its year, month and day. The key is "" if there is no doubt.
    #: A year is None if it is not written.
    days: dict[str, tuple[int | None, int, int]]
    clock: time | None = None
    #: For a time that is counted from now, which has no `days`.
    shifts: tuple[Shift, ...] = ()


# Letters of any script, with their combining marks, which \w leaves out.
# Case must count: ignoring it, the Kelvin sign among the symbols would rule out the letter k.
LETTER = r"(?-i:[^\x00-@\[-`{-\xbf\u2000-\u2bff\u3000-\u303f\uff00-\uff20\d])"
_ORDINAL = r"(?:st|nd|rd|th|er|º|°|-?го|-?е)?"
_YEAR = r"(?P<year>(?![03-9])\d{4})(?![\d:])"
_SHORT_YEAR = r"(?:[-/]|,? ['’]| (?=\d\d(?:$|,| \d\d?:| at )))(?P<short>\d\d)(?![\d:])"
_DIGITS = re.compile(r"\d+")
_YEAR_FIRST = re.compile(r"((?![03-9])\d{4})(?:([-/.]) ?(\d\d?)\2 ?(\d\d?)(?!\d))").match
_YEAR_LAST = re.compile(
    r"(\d\d?)(\u200f?[-/.])( ?)(\d\d?)\2\3((?![03-9])\d{4}|\d\d)(?!\d|\2\d\d?(?![\d:]))"
).match
_EAST_ASIAN = re.compile(r"(?:(\d{4}) ?[年년] ?)?(\d\d?) ?[月월] ?(\d\d?) ?[日일号號]?").match
_VIETNAMESE = re.compile(r"(\d\d?) (?:tháng|thg) (\d\d?)(?:,? (?:năm )?(\d{4}))?", re.IGNORECASE).match
_DAY_MONTH = re.compile(
    rf"(?P<day>\d\d?){_ORDINAL}(?:\.?(?:[-–]| – )\d\d?{_ORDINAL}(?=\.? ))?(?:\.? ?|[-/])(?:(?:de|of) |d['’])?"
    rf"(?P<month>{LETTER}{{1,3}}\.{LETTER}\.|{LETTER}{{2,20}})"
    rf"(?:\.?(?:,? ?|[-/]| del? | [คพ]\.ศ\. ?){_YEAR}|\.?{_SHORT_YEAR})?",
    re.IGNORECASE,
).match
_MONTH_BEFORE = re.compile(rf"(?<!{LETTER})({LETTER}{{3,20}})\.?[ /-]?(?:the )?$").search
_DAY_AFTER_MONTH = re.compile(
    rf"(?P<day>\d\d?){_ORDINAL}(?![\d:]|[.,]\d(?!\d{{3}}))"
    rf"(?:(?: ?[-–] ?\d\d?(?=,))?(?:[,.]? ?|[-/]){_YEAR}|{_SHORT_YEAR})?",
    re.IGNORECASE,
).match
_YEAR_DAY_MONTH = re.compile(
    rf"(?P<year>[12]\d{{3}})\. gada (?P<day>\d\d?)\. (?P<month>{LETTER}{{3,20}})"
).match
_YEAR_MONTH_DAY = re.compile(
    rf"(?P<year>[12]\d{{3}})(?:\.? (?:m\. )?|[-/])(?P<month>{LETTER}{{3,20}})\.?[ /-](?P<day>\d\d?)(?![\d:])"
).match
_COMPACT = re.compile(r"((?:19|20)\d\d)([01]\d)([0-3]\d)(?:T?([0-2]\d)([0-5]\d)([0-5]\d)(Z)?)?").fullmatch
_TIMESTAMP = re.compile(r"(?:/Date\()?([1-9]\d{8}|[1-3]\d{9})(?:\.(\d{1,6})|(\d{3}))?(?:\)/)?").fullmatch

_ZONES = {"Z": 0, "UTC": 0, "GMT": 0, "CET": 1, "CEST": 2, "MEZ": 1, "MESZ": 2, "EET": 2, "EEST": 3, "MSK": 3}
_ZONES |= {"EST": -5, "EDT": -4, "CDT": -5, "MST": -7, "MDT": -6, "PST": -8, "PDT": -7, "JST": 9, "KST": 9}
_CLOCK = (
    r"(?P<half>午前|午後|上午|下午|晚上|오전|오후)? ?(?<![\d:])(?P<hour>[0-2]?\d)"
    r"(?:(?:[:h]|[時时点시] ?|\.(?=\d\d ?(?:[ap]\.?m\b|Uhr|uur))|(?<=kl\. \d\d)\.|(?<=klo \d\d)\.)"
    r"(?P<minute>[0-5]\d)[分분]?(?::(?P<second>[0-5]\d)(?:[.,](?P<fraction>\d{1,9}))?)?(?!\d)"
    r"|(?= ?(?:[ap]\.?m\b|Uhr)))(?: ?(?P<meridiem>[ap])\.? ?m\b(?! \d\d?\.)\.?| Uhr)?"
    rf"(?: ?\(?(?P<zone>{'|'.join(_ZONES)})\b\)?)?"
    # In "10:00-12:00" the second time is no offset.
    r"(?:(?: ?(?=\+|[-−]\d{4})|(?(second)|(?(zone)|(?(iso)|(?!)))))"
    r"(?P<sign>[-+−])(?P<hours>[01]?\d)(?::?(?P<minutes>[0-5]\d))?(?![\d:]))?"
)
_CLOCK_AFTER = re.compile(
    rf"(?:(?P<iso>T)|(?: ?\(\w{{1,3}}\))?[ ,.|·•@/–—-]{{0,4}}"
    rf"(?:{LETTER}{{1,5}}[.,]{{0,2}} ){{0,2}}?){_CLOCK}",
    re.IGNORECASE,
).match
_CLOCK_BEFORE = re.compile(
    rf"(?P<iso>(?!))?{_CLOCK}[ ,|·•–—-]{{1,4}}(?:{LETTER}{{2,9}},? ){{0,2}}$", re.IGNORECASE
).search
_DAY_AND_YEAR = re.compile(rf" \d\d?{_ORDINAL},? {_YEAR}").match
_LATE_YEAR = re.compile(rf" {_YEAR}").match


def calendar_dates(text: str, context: Context) -> Iterator[Written]:
    """The dates that name their day and month, and timestamps."""
    if (text[:1].isdigit() or text[:2] == "/D") and (whole := _machine_written(text)):
        yield whole
        return
    done = 0
    for digits in _DIGITS.finditer(text):
        start = digits.start()
        if start < done or digits.end() - start not in (1, 2, 4):
            continue
        if written := _numeric(text, start, context) or _named(text, start, done, context):
            written = with_clock(text, written, done)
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
        return Written(start, found.end(), {"": (int(found[1] or 0) or None, int(found[2]), int(found[3]))})
    if found := _VIETNAMESE(text, start):
        return Written(start, found.end(), {"": (int(found[3] or 0) or None, int(found[2]), int(found[1]))})
    return None


def _named(text: str, start: int, done: int, context: Context) -> Written | None:
    """A date whose month is a word. Of two ways to read it, the one with a year wins."""
    spellings = []
    if found := _DAY_MONTH(text, start) or _YEAR_DAY_MONTH(text, start) or _YEAR_MONTH_DAY(text, start):
        spellings.append((start, found["month"], found))
    if (month := _MONTH_BEFORE(text, max(start - 26, done), start)) and (
        found := _DAY_AFTER_MONTH(text, start)
    ):
        spellings.append((month.start(), month[1], found))
    yearless = None
    for first, name, found in spellings:
        word, digits = word_key(name), found["year"] or found.groupdict().get("short")
        number = own_words(context.language).months.get(word) or own_words("en").months.get(word)
        if not number and (found["year"] or len(word) > 4):  # "5 out of 10" has no Portuguese October.
            number = common_words().months.get(word)
        if not number or not 0 < int(found["day"]) < 40:
            continue
        year = _year(digits, context) if digits else None
        written = Written(first, found.end(), {"": (year, number, int(found["day"]))})
        if year:
            return written
        # Without a year, "d9dec3" is part of an id, and "3 may" part of a sentence.
        is_apart = (
            not text[first - 1 : first].isalnum() and not text[written.stop : written.stop + 1].isalnum()
        )
        if first == start and _DAY_AND_YEAR(
            text, written.stop
        ):  # In "12 March 4, 2024", 12 is something else.
            continue
        if name != "may" and is_apart and not text[first : written.stop].isalnum():
            yearless = yearless or written
    return yearless


def _year(digits: str, context: Context) -> int:
    year = int(digits)
    if len(digits) == 2:  # The latest year that is at most 20 years ahead.
        latest = (context.date or datetime.now(timezone.utc)).year + 20
        return latest - (latest - year) % 100
    return year - 543 if 2400 < year < 2700 else year  # Thai pages count from the Buddhist era.


def with_clock(text: str, written: Written, done: int) -> Written:
    start, stop, days = written[:3]
    if stop < len(text) and (found := _CLOCK_AFTER(text, stop)) and (clock := _clock(found)):
        stop = found.end()
        if "" in days and days[""][0] is None and (late := _LATE_YEAR(text, stop)):  # "Mar 4 10:30:00 2024"
            stop, days = late.end(), {"": (int(late["year"]), *days[""][1:])}
        return Written(start, stop, days, clock, written.shifts)
    if (
        start > 3
        and (found := _CLOCK_BEFORE(text, max(start - 45, done), start))
        and (clock := _clock(found))
    ):
        return Written(found.start("half" if found["half"] else "hour"), stop, days, clock, written.shifts)
    return written


def _clock(found: re.Match[str]) -> time | None:
    hour = int(found["hour"])
    if (half := found["meridiem"] or found["half"]) and hour <= 12:
        hour = hour % 12 + 12 * (half in ("p", "P", "午後", "下午", "晚上", "오후"))
    zone = None
    if found["sign"]:
        offset = timedelta(hours=int(found["hours"]), minutes=int(found["minutes"] or 0))
        zone = timezone(offset if found["sign"] == "+" else -offset)
    elif (hours := _ZONES.get(found["zone"])) is not None:
        zone = timezone(timedelta(hours=hours))
    microsecond = int((found["fraction"] or "")[:6].ljust(6, "0"))
    return (
        time(hour, int(found["minute"] or 0), int(found["second"] or 0), microsecond, zone)
        if hour < 24
        else None
    )
