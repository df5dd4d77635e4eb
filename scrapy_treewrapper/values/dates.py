"""Dates and times, which come out in the ISO form that their labels have."""

from __future__ import annotations

import re
from calendar import monthrange
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from datetime import date, datetime, timedelta, timezone
from functools import reduce
from itertools import product
from typing import Any, ClassVar

from ..checked_json import Section
from .base import Context, Occurrence, Value, changed_options
from .date_phrases import relative_dates
from .date_spellings import Written, calendar_dates
from .date_words import Shift

_ORDERS = {"dmy": "day first", "mdy": "month first", "ymd": "year first"}
_PRECISIONS = ("seconds", "minutes", "milliseconds", "microseconds")
_OFFSETS = ("", "page", "Z", "+00:00")
_YEARS = ("past", "future", "nearest")
_ISO = re.compile(
    r"(\d{4}-\d\d-\d\d)(?:([T ])[0-2]\d:[0-5]\d(:[0-5]\d(?:\.\d{3}|\.\d{6})?)?(Z|[+-]\d\d:\d\d)?)?", re.ASCII
).fullmatch
_PRECISION_BY_LENGTH = {0: "minutes", 3: "seconds", 7: "milliseconds", 10: "microseconds"}
_MAX_OTHERS = 2000


def is_iso_date(text: str) -> bool:
    """Whether a text is a real date in ISO form, with or without a time."""
    if found := _ISO(text):
        with suppress(ValueError):
            return bool(date.fromisoformat(found[1]))
    return False


@dataclass(frozen=True)
class Date:
    #: How to read 04/03/24: "dmy", "mdy" or "ymd". If it is empty, a date that could be either is no value.
    order: str = ""
    with_time: bool = False
    time_precision: str = "seconds"
    #: "" drops an offset, "page" keeps it, and "Z" or "+00:00" turn the time into UTC.
    time_offset: str = ""
    time_separator: str = "T"
    #: Which year a date without one is in, seen from the page's date.
    missing_year: str = "past"
    #: False once `fitted` has seen that the field's dates name their months or are ISO dates.
    _needs_order: bool = field(default=True, compare=False, repr=False)

    name: ClassVar[str] = "date"
    keys: ClassVar[tuple[str, ...]] = (
        *("order", "with_time", "time_precision", "time_offset", "time_separator", "missing_year"),
    )

    @property
    def is_open(self) -> bool:
        """Whether the order of day and month matters, and is not settled."""
        return not self.order and self._needs_order

    def read(self, text: str, context: Context) -> str | None:
        if not self.with_time and len(text) == 10 and is_iso_date(text):
            return text
        written = _first(text, context)
        if written is None:
            return None
        moments = _moments(written, self.order, self.missing_year, context)
        if len(moments) == 1:
            return self._iso(moments[0])
        spelling = text[written.start : written.stop]
        if moments:
            context.report(
                "ambiguous_date",
                f'"{spelling}" could have its day or its month first. Label a date that shows the order.',
            )
        else:
            order = f" with the {_ORDERS[self.order]}" if self.order and "" not in written.days else ""
            context.report("impossible_date", f'"{spelling}" is not a date that exists{order}.')
        return None

    def _iso(self, moment: date) -> str:
        if not isinstance(moment, datetime):
            return moment.isoformat()
        if not self.with_time:
            return moment.date().isoformat()
        if not self.time_offset:
            moment = moment.replace(tzinfo=None)
        elif self.time_offset != "page" and moment.tzinfo:
            moment = moment.astimezone(timezone.utc)
        text = moment.isoformat(self.time_separator, self.time_precision)
        return text.replace("+00:00", "Z") if self.time_offset == "Z" else text

    def options(self) -> dict[str, Any]:
        return changed_options(self)

    def describe(self) -> str:
        order = f", {_ORDERS[self.order]}" if self.order else ""
        return "as a date" + " and time" * self.with_time + order

    @classmethod
    def from_json(cls, section: Section) -> Date:
        return cls(
            section.choice("order", ("", *_ORDERS), ""),
            section.get("with_time", False),
            section.choice("time_precision", _PRECISIONS, "seconds"),
            section.choice("time_offset", _OFFSETS, ""),
            section.choice("time_separator", ("T", " "), "T"),
            section.choice("missing_year", _YEARS, "past"),
        )

    @classmethod
    def occurrences(cls, text: str, context: Context) -> Iterator[Occurrence]:
        if len(text) < 2:
            return
        for written in (*_calendar_dates(text, context), *relative_dates(text, context)):
            values: dict[str, None] = {}
            for order, year in product(written.days or ("",), _YEARS[:2]):
                for moment in _moments(written, order, year, context):
                    forms = _FORMS if isinstance(moment, datetime) else _FORMS[:1]
                    values.update(dict.fromkeys(form._iso(moment) for form in forms))
            yield from (Occurrence(value, written.start, written.stop) for value in values)

    @classmethod
    def fitted(cls, labelled: Sequence[tuple[Value, str]], others: Sequence[str], context: Context) -> Date:
        dated = [(str(label), written) for label, text in labelled if (written := _first(text, context))]

        def right(form: Date) -> int:
            return sum(
                [form._iso(each) for each in _moments(written, form.order, form.missing_year, context)]
                == [label]
                for label, written in dated
            )

        labels = [str(label) for label, _ in labelled]
        candidates = [
            replace(form, order=order, missing_year=year)
            for form, year, order in product(_forms_of(labels), _years_for(labels, context), _ORDERS)
        ]
        scores = [right(candidate) for candidate in candidates]
        best = candidates[scores.index(max(scores))]
        orders = [order for order in _ORDERS if right(replace(best, order=order)) == max(scores)]
        seen = [written for _, written in dated]
        seen += filter(None, (next(calendar_dates(text, context), None) for text in others[:_MAX_OTHERS]))
        doubtful = [written for written in seen if written.days and "" not in written.days]
        return replace(best, order=_order_of(doubtful, orders, context), _needs_order=bool(doubtful))


_FORMS = [Date(), *(Date("", True, *form) for form in product(_PRECISIONS, _OFFSETS, "T "))]


def _forms_of(labels: Sequence[str]) -> list[Date]:
    """The forms that the labels are written in, the commonest first."""
    forms: Counter[Date] = Counter()
    for found in filter(None, map(_ISO, labels)):
        if not found[2]:
            continue
        offsets = {None: ("",), "Z": ("Z",), "+00:00": ("page", "+00:00")}.get(found[4], ("page",))
        precision = _PRECISION_BY_LENGTH[len(found[3] or "")]
        forms.update(Date("", True, precision, offset, found[2]) for offset in offsets)
    return [*(form for form, _ in forms.most_common()), Date()]


def _years_for(labels: Sequence[str], context: Context) -> list[str]:
    """A field whose labels lie ahead announces things, and one whose labels lie behind reports them."""
    today = _now(context).date().isoformat()
    ahead, behind = any(label[:10] > today for label in labels), any(label[:10] < today for label in labels)
    return [("nearest" if behind else "future") if ahead else "past", *_YEARS]


def _order_of(doubtful: Sequence[Written], orders: Sequence[str], context: Context) -> str:
    """Of the orders that suit the labels, the one under which the most dates exist; "" for a tie."""
    if len(orders) > 1:  # Two-digit years seldom come first, so only labels can show that they do.
        orders = [order for order in orders if order != "ymd"]
    counts = {
        order: sum(bool(_moments(each, order, "past", context)) for each in doubtful) for order in orders
    }
    best = [order for order in orders if counts[order] == max(counts.values())]
    return best[0] if len(best) == 1 and doubtful else ""


def _first(text: str, context: Context) -> Written | None:
    return next(_calendar_dates(text, context), None) or next(relative_dates(text, context), None)


def _calendar_dates(text: str, context: Context) -> Iterator[Written]:
    """In "30 December - 2 January 2025", the first date takes its year from the second."""
    dates = calendar_dates(text, context)
    written = next(dates, None)
    while written is not None:
        year, month, day = written.days.get("", (0, 0, 0))
        if year is not None:
            yield written
            written = next(dates, None)
            continue
        following = next(dates, None)
        if following and following.start - written.stop < 16 and (end := following.days.get("")) and end[0]:
            written = written._replace(days={"": (end[0] - ((month, day) > end[1:]), month, day)})
        yield written
        written = following


def _moments(written: Written, order: str, missing_year: str, context: Context) -> list[date]:
    """What a spelling can mean under an order: one date, none if it cannot exist, or two if it is open."""
    days: list[date] = []
    if written.shifts:
        with suppress(ValueError, OverflowError):
            moment = reduce(_shifted, written.shifts, _now(context))
            if any(shift.unit in ("hour", "minute", "second") for shift in written.shifts):
                return [moment]
            days = _existing(moment.year, moment.month, moment.day, "", context)
    elif "" in written.days:
        days = _existing(*written.days[""], missing_year, context)
    else:
        for each in (order,) if order in written.days else ("dmy", "mdy"):
            days += [day for day in _existing(*written.days[each], missing_year, context) if day not in days]
    return days if written.clock is None else [datetime.combine(day, written.clock) for day in days]


def _existing(year: int | None, month: int, day: int, missing_year: str, context: Context) -> list[date]:
    if year is not None:
        try:
            return [date(year, month, day)] if 1 < year < 9999 else []
        except ValueError:
            return []
    today = _now(context).date()
    days = [each for n in range(-4, 5) for each in _existing(today.year + n, month, day, "", context)]
    # A site's own day can be one ahead of the day in UTC, or one behind.
    if missing_year == "past":
        return [each for each in days if (each - today).days <= 1][-1:]
    if missing_year == "future":
        return [each for each in days if (each - today).days >= -1][:1]
    return sorted(days, key=lambda each: abs(each - today))[:1]


def _now(context: Context) -> datetime:
    return context.date or datetime.now(timezone.utc)


def _shifted(now: datetime, shift: Shift) -> datetime:
    if shift.unit not in ("year", "month"):
        return now + timedelta(**{f"{shift.unit}s": shift.amount})
    months = now.year * 12 + now.month - 1 + round(shift.amount * (12 if shift.unit == "year" else 1))
    year, month = months // 12, months % 12 + 1
    return now.replace(year=year, month=month, day=min(now.day, monthrange(year, month)[1]))
