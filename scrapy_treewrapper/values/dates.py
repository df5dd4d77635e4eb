"""Dates and times, which come out in the ISO form that their labels have."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from datetime import date, datetime, timedelta, timezone
from itertools import product
from typing import Any, ClassVar

from ..storage.checked_json import Section
from .base import Context, Occurrence, Unclear, Value, changed_options
from .date_phrases import now_on, relative_dates
from .date_spellings import Written, calendar_dates
from .locales import date_order_in

_ORDERS = {"dmy": "day first", "mdy": "month first", "ymd": "year first"}
#: Languages that write no date with its year last.
_YEAR_FIRST = ("hu", "ja", "ko", "zh")
_PRECISIONS = ("seconds", "minutes", "milliseconds", "microseconds")
_OFFSETS = ("", "page", "Z", "+00:00")
_YEARS = ("past", "future", "nearest")
_ISO = re.compile(
    r"(\d{4}-\d\d-\d\d)(?:([T ])[0-2]\d:[0-5]\d(:[0-5]\d(?:\.\d{3}|\.\d{6})?)?(Z|[+-]\d\d:\d\d)?)?", re.ASCII
).fullmatch
_PRECISION_BY_LENGTH = {0: "minutes", 3: "seconds", 7: "milliseconds", 10: "microseconds"}
_MAX_OTHERS = 2000
_SAMPLE = 40
_DIGIT = re.compile(r"\d").search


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
    #: With no `time_offset`: the one that the labelled times had. A time with another is turned into it.
    usual_offset: str = ""
    #: Whether a range gives its last day.
    upper: bool = False
    #: The labelled texts had one exact date each, so a text with several, or with a bound, is unclear.
    alone: bool = False
    #: False once `fitted` has seen that the field's dates name their months or are ISO dates.
    _needs_order: bool = field(default=True, compare=False, repr=False)

    name: ClassVar[str] = "date"
    keys: ClassVar[tuple[str, ...]] = (
        *("order", "with_time", "time_precision", "time_offset", "time_separator", "missing_year"),
        *("usual_offset", "upper", "alone"),
    )

    @property
    def is_open(self) -> bool:
        """Whether the order of day and month matters, and is not settled."""
        return not self.order and self._needs_order

    def read(self, text: str, context: Context) -> str | None:
        value = self.read_or_doubt(text, context)
        return None if isinstance(value, Unclear) else value

    def read_or_doubt(self, text: str, context: Context) -> str | None:
        if not self.with_time and len(text) == 10 and is_iso_date(text):
            return text
        written = _first(text, context, self.upper)
        if written is None:
            return None
        if doubt := written.doubt or (self.alone and written.roughness):
            return Unclear(text, "unclear_date", doubt)
        if self.alone and _DIGIT(text, written.stop) and _has_several(text, context):
            return Unclear(text, "unclear_date", "has several dates")
        if written.unknown_zone and self.with_time and (self.time_offset or self.usual_offset):
            return Unclear(text, "unclear_date", f"does not say which time zone {written.unknown_zone} is")
        moments = _moments(written, self.order, self.missing_year, context)
        if len(moments) == 1:
            return self.iso(moments[0])
        spelling = text[written.start : written.stop]
        if moments:
            return Unclear(spelling, "ambiguous_date", "could have its day or its month first")
        order = f" with the {_ORDERS[self.order]}" if self.order and "" not in written.days else ""
        return Unclear(spelling, "impossible_date", f"is not a date that exists{order}")

    def iso(self, moment: date) -> str:
        if not isinstance(moment, datetime):
            return moment.isoformat()
        if not self.with_time:
            return moment.date().isoformat()
        if not self.time_offset:
            moment = self._in_usual_zone(moment).replace(tzinfo=None)
        elif self.time_offset != "page" and moment.tzinfo:
            moment = moment.astimezone(timezone.utc)
        text = moment.isoformat(self.time_separator, self.time_precision)
        return text.replace("+00:00", "Z") if self.time_offset == "Z" else text

    def _in_usual_zone(self, moment: datetime) -> datetime:
        """One hour more or less is summer time in the same place, where the clock on the wall is meant."""
        if not self.usual_offset or (own := moment.utcoffset()) is None:
            return moment
        usual = datetime.strptime(self.usual_offset, "%z").utcoffset() or timedelta()
        is_summer_time = usual and abs(own - usual) == timedelta(hours=1)
        return moment if is_summer_time else moment.astimezone(timezone(usual))

    def options(self) -> dict[str, Any]:
        return changed_options(self)

    def describe(self) -> str:
        order = f", {_ORDERS[self.order]}" if self.order else ""
        kind = "as a date and time" if self.with_time else "as a date"
        return kind + order + (", the end of a range" if self.upper else "")

    @classmethod
    def from_json(cls, section: Section) -> Date:
        if not re.fullmatch(r"([+-][01][0-9]:[0-5][0-9])?", usual_offset := section.get("usual_offset", "")):
            section.fail("usual_offset", 'must be an offset such as "+01:00".')
        return cls(
            section.choice("order", ("", *_ORDERS), ""),
            section.get("with_time", False),
            section.choice("time_precision", _PRECISIONS, "seconds"),
            section.choice("time_offset", _OFFSETS, ""),
            section.choice("time_separator", ("T", " "), "T"),
            section.choice("missing_year", _YEARS, "past"),
            usual_offset,
            section.get("upper", False),
            section.get("alone", False),
        )

    @classmethod
    def occurrences(cls, text: str, context: Context) -> Iterator[Occurrence]:
        if len(text) < 2:
            return
        for written in (*calendar_dates(text, context), *relative_dates(text, context)):
            values: dict[str, None] = {}
            for order, year in product(written.days or ("",), _YEARS[:2]):
                for moment in _moments(written, order, year, context):
                    forms = _FORMS if isinstance(moment, datetime) else _FORMS[:1]
                    values.update(dict.fromkeys(form.iso(moment) for form in forms))
            yield from (Occurrence(value, written.start, written.stop, written.is_end) for value in values)

    @classmethod
    def fitted(cls, labelled: Sequence[tuple[Value, str]], others: Sequence[str], context: Context) -> Date:
        def right(date: Date) -> int:
            return sum(date.read(text, context) == label for label, text in labelled)

        first = cls._fitted(labelled, others, context, upper=False)
        if right(first) == len(labelled):
            return first
        return max(first, cls._fitted(labelled, others, context, upper=True), key=right)

    @classmethod
    def _fitted(
        cls, labelled: Sequence[tuple[Value, str]], others: Sequence[str], context: Context, upper: bool
    ) -> Date:
        dated = [(str(label), found) for label, text in labelled if (found := _first(text, context, upper))]

        def right(form: Date) -> int:
            return sum(
                [form.iso(each) for each in _moments(written, form.order, form.missing_year, context)]
                == [label]
                for label, written in dated
            )

        labels = [str(label) for label, _ in labelled]
        texts = [text for _, text in labelled] or others[:_SAMPLE]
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
        offsets = {
            f"{one.clock:%z}" for _, one in dated if one.clock and best.with_time and not best.time_offset
        }
        usual = offsets.pop() if len(offsets) == 1 else ""
        return replace(
            best,
            order=_order_of(doubtful, orders, context),
            usual_offset=usual and f"{usual[:3]}:{usual[3:]}",
            upper=upper,
            alone=not any(_has_several(text, context) or _is_rough(text, context) for text in texts),
            _needs_order=bool(doubtful),
        )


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
    today = now_on(context).date().isoformat()
    ahead, behind = any(label[:10] > today for label in labels), any(label[:10] < today for label in labels)
    return [("nearest" if behind else "future") if ahead else "past", *_YEARS]


def _order_of(doubtful: Sequence[Written], orders: Sequence[str], context: Context) -> str:
    """Of the orders that suit the labels, the one under which the most dates exist.

    In a tie the page's region decides, but for the United States, which many sites declare by default.
    """
    if len(orders) > 1:  # Two-digit years seldom come first, so only labels can show that they do.
        orders = [order for order in orders if order != "ymd"]
    counts = {
        order: sum(bool(_moments(each, order, "past", context)) for each in doubtful) for order in orders
    }
    best = [order for order in orders if counts[order] == max(counts.values())]
    if len(best) > 1 and doubtful and "-" in context.locale and date_order_in(context.locale) == "dmy":
        return "dmy"
    return best[0] if len(best) == 1 and doubtful else ""


def _first(text: str, context: Context, upper: bool) -> Written | None:
    dates = calendar_dates(text, context)
    first = next(dates, None)
    second = next(dates, None) if upper else None
    return second if second and second.is_end else first or next(relative_dates(text, context), None)


def _has_several(text: str, context: Context) -> bool:
    """The two ends of a range count as one."""
    return len({text[one.start : one.stop] for one in calendar_dates(text, context) if not one.is_end}) > 1


def _is_rough(text: str, context: Context) -> bool:
    return bool((written := _first(text, context, upper=False)) and written.roughness)


def _moments(written: Written, order: str, missing_year: str, context: Context) -> list[date]:
    """What a spelling can mean under an order: one date, none if it cannot exist, or two if it is open."""
    days: list[date] = []
    if written.shift is not None:
        with suppress(OverflowError):
            moment = now_on(context) + written.shift
            if written.is_exact:
                return [moment]
            days = _existing(moment.year, moment.month, moment.day, "", context)
    elif "" in written.days:
        days = _existing(*written.days[""], missing_year, context)
    else:
        if not order and "ymd" in written.days and context.locale[:2] in _YEAR_FIRST:
            order = "ymd"
        for each in (order,) if order in written.days else ("dmy", "mdy"):
            days += [day for day in _existing(*written.days[each], missing_year, context) if day not in days]
    return days if written.clock is None else [datetime.combine(day, written.clock) for day in days]


def _existing(year: int | None, month: int, day: int, missing_year: str, context: Context) -> list[date]:
    if year is not None:
        try:
            return [date(year, month, day)] if 1 < year < 9999 else []
        except ValueError:
            return []
    today = now_on(context).date()
    days = [each for n in range(-4, 5) for each in _existing(today.year + n, month, day, "", context)]
    # A site's own day can be one ahead of the day in UTC, or one behind.
    if missing_year == "past":
        return [each for each in days if (each - today).days <= 1][-1:]
    if missing_year == "future":
        return [each for each in days if (each - today).days >= -1][:1]
    return sorted(days, key=lambda each: abs(each - today))[:1]
