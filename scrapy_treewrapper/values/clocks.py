"""The time of day beside a date: its half of the day, and its zone."""

from __future__ import annotations

import re
from datetime import time, timedelta, timezone, tzinfo
from functools import lru_cache
from typing import NamedTuple
from zoneinfo import ZoneInfo, available_timezones

from .locales import WIDELY_USED, day_periods_in, language_of, word_key

# Letters of any script, with their combining marks, which \w leaves out.
# Case must count: ignoring it, the Kelvin sign among the symbols would rule out the letter k.
LETTER = r"(?-i:[^\x00-@\[-`{-\xbf\u2000-\u2bff\u3000-\u303f\uff00-\uff20\d])"

#: Hours from UTC. dateparser knows the rarer ones, but gives these to other places that share their letters.
_ZONES = {
    "Z": 0,
    "UTC": 0,
    "GMT": 0,
    "BST": 1,
    "MEZ": 1,
    "MESZ": 2,
    "MSK": 3,
    "WIB": 7,
    "WITA": 8,
    "CST": -6,
    "CDT": -5,
    "AST": -4,
}
_BY_PLACE = {("CST", "zh"): 8, ("IST", "IN"): 5.5, ("IST", "hi"): 5.5, ("IST", "IE"): 1, ("IST", "he"): 2}
_AMERICAN = {"ET": "New_York", "CT": "Chicago", "MT": "Denver", "PT": "Los_Angeles"}
_AMERICAN |= {"Eastern": "New_York", "Mountain": "Denver", "Pacific": "Los_Angeles"}
_PLACE = (
    r"(?:Africa|America|Asia|Australia|Europe|Pacific)/[A-Za-z_/]{3,30}"
    r"|(?:Eastern|Mountain|Pacific)(?=$|\)| (?:Standard |Daylight )?[Tt]ime)"
)
_UNTIL = r" ?(?:[-–—&/]|to|and|or) ?(?P<last>[01]?\d)(?:[:.][0-5]\d)?"
_CLOCK = (
    r"(?P<half>午前|午後|上午|下午|晚上|오전|오후)? ?(?<![\d:])(?P<hour>[0-2]?\d)"
    r"(?:(?:[:h]|[時时点시] ?|\.(?=\d\d ?(?:[ap]\.?m\b|Uhr|uur))|(?<=kl\. \d\d)\.|(?<=klo \d\d)\.)"
    r"(?P<minute>[0-5]\d)[分분]?(?::(?P<second>[0-5]\d)(?:[.,](?P<fraction>\d{1,9}))?)?(?!\d)"
    r"|(?=(?: ?[-–] ?\d\d?(?::\d\d)?)? ?(?:[ap]\.?m\b|Uhr)))"
    rf"(?:(?:{_UNTIL})? ?(?P<meridiem>[ap])(?:\.? ?m\b(?! \d\d?\.)\.?|(?<=\d[ap])\b)| Uhr)?"
    rf"(?: ?\(?(?P<zone>(?-i:{_PLACE}|{'|'.join(_ZONES)}|[A-Z]{{1,4}}T))\b\)?)?"
    # In "10:00-12:00" the second time is no offset.
    r"(?:(?: ?(?=\+|[-−]\d{4})| (?=[-−]\d\d:\d\d)|(?(second)|(?(zone)|(?(iso)|(?!)))))"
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
#: Only with these words are they no duration and no count.
_UNUSUAL_CLOCK = re.compile(
    r"[ ,.|·•@–—-]{1,4}(?:at |from )?(?P<clock>(?:12 )?[Nn]oon\b(?! [A-Z][a-z])"
    r"|(?:à|às|dès) (?P<hour>[01]?\d|2[0-3])(?: ?h\b(?! ?\d)| h (?P<minute>[0-5]\d)\b)"
    r"|(?P<four>(?:[01]\d|2[0-3])[0-5]\d) hrs\b)"
).match
_NEAR = 90
_AFTERNOON = ("午後", "下午", "晚上", "오후", "p", "P")


class Clock(NamedTuple):
    time: time
    start: int
    stop: int
    #: The name of its zone, if that does not say which it is.
    unknown_zone: str = ""


def clock_beside(text: str, start: int, stop: int, done: int, locale: str) -> Clock | None:
    """For the date from `start` to `stop`. The text up to `done` belongs to an earlier one."""
    if unusual := _UNUSUAL_CLOCK(text, stop):
        text = text[: unusual.start("clock")] + _as_usual(unusual) + text[unusual.end() : stop + _NEAR]
    after = _CLOCK_AFTER(text, stop) if stop < len(text) else None
    found = after or (_CLOCK_BEFORE(text, max(start - 45, done), start) if start > 3 else None)
    if found is None or (hour := _hour(found, locale)) > 23:
        return None
    zone = _zone_named(found["zone"], locale) if found["zone"] else None
    if found["sign"]:
        offset = timedelta(hours=int(found["hours"]), minutes=int(found["minutes"] or 0))
        zone = timezone(offset if found["sign"] == "+" else -offset)
    microsecond = int((found["fraction"] or "")[:6].ljust(6, "0"))
    clock = time(hour, int(found["minute"] or 0), int(found["second"] or 0), microsecond, zone)
    span = (start, found.end()) if after else (found.start("half" if found["half"] else "hour"), stop)
    return Clock(clock, *span, "" if zone else found["zone"] or "")


def _as_usual(found: re.Match[str]) -> str:
    """In as many characters, so that the rest of the text keeps its place."""
    if four := found["four"]:
        return f"at {four[:2]}:{four[2:]}"
    return (f"{found['hour']}:{found['minute'] or '00'}" if found["hour"] else "12pm").rjust(
        len(found["clock"])
    )


def _hour(found: re.Match[str], locale: str) -> int:
    hour, half = int(found["hour"]), found["meridiem"] or found["half"]
    if hour > 12:
        return hour
    if half:  # In "11:00 - 1:00 PM", only the end is in the afternoon.
        spans_noon = bool(found["last"]) and hour % 12 > int(found["last"]) % 12
        return hour % 12 + (12 if (half in _AFTERNOON) != spans_noon else 0)
    period = _period_in(
        found.string[max(found.end(part) for part in ("hour", "minute", "second")) :][:30], locale
    )
    is_late = period.startswith(("pm", "afternoon", "evening", "noon")) or (
        "night" in period and 6 < hour < 12
    )
    return hour % 12 + 12 * is_late if period else hour


def _period_in(rest: str, locale: str) -> str:
    """By the words right after a clock. Only another script tells that they are of another language."""
    words = [word_key(word).strip(",;)") for word in rest.split()]
    if not words or not words[0][:1].isalpha() or words[0] == "am":
        return ""
    periods = day_periods_in(*WIDELY_USED) if words[0][0] > "\u036f" else day_periods_in(language_of(locale))
    return next((periods[phrase] for size in (3, 2, 1) if (phrase := " ".join(words[:size])) in periods), "")


@lru_cache(maxsize=256)
def _zone_named(name: str, locale: str) -> tzinfo | None:
    local = (_BY_PLACE[name, part] for part in locale.split("-") if (name, part) in _BY_PLACE)
    if (hours := next(local, _ZONES.get(name))) is not None:
        return timezone(timedelta(hours=hours))
    if name in _AMERICAN:
        return ZoneInfo(f"America/{_AMERICAN[name]}")
    if "/" in name:
        return ZoneInfo(name) if name in available_timezones() else None
    import dateparser  # Slow to import.

    moment = None if name == "IST" else dateparser.parse(f"2020-01-01 12:00 {name}", languages=["en"])
    offset = moment.utcoffset() if moment else None
    return None if offset is None else timezone(offset)
