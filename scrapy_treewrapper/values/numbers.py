"""A field of numbers. A reading accounts for all that changes a number's meaning, or is unclear."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Any, ClassVar

from ..storage.checked_json import Section
from .base import Context, Occurrence, Unclear, Value, changed_options
from .figures import START, Figure, exact, figure_at, figures_in, likely_mark, mark_shown, narrowed, plain
from .surroundings import (
    bracket_span,
    company_of,
    doubt_about,
    has_company,
    has_more,
    has_price,
    is_bound,
    is_price,
    is_same_word,
    minus_start,
    upper_end,
    words_after,
)
from .units import Unit, converted, is_smaller, unit_at

#: What labels can show to be no part of a field's numbers.
IGNORABLE = ("dash", "brackets", "scale", "fraction", "unit", "range", "rest", "words")

_LONGEST_INTEGER = 300
# Most numbers on pages: nothing to decide about signs or marks.
_SIMPLE = re.compile(r"[$€£]?([0-9]{1,15}(\.[0-9][0-9]?)?)").fullmatch
_INVISIBLE = dict.fromkeys(map(ord, "\u061c\u200b\u200e\u200f\u202a\u202b\u202c\u2060"))
_NEXT_PART = re.compile(r",? ?(?:(?:and|und|et|y|e|&) )?(?=\d)").match
_AND_A_HALF = re.compile(r" (?:and a half|et demie?|y medi[ao]|e (?:mei|mezz)[ao])\b").match
_FREE = re.compile(
    r"(?:free|gr[aá]tis|gratuit[eoa]?|kostenlos|бесплатно|無料|免费|무료)[.!]?", re.IGNORECASE
).fullmatch
_COUNT_IN_WORDS = re.compile(r"\(?(?:(no|zero)|one) ([^\W\d_]+)(?: yet)?[.!)]?", re.IGNORECASE).fullmatch
_ISO_DURATION = re.compile(
    r"P(?=.*\d)(?:(\d{1,9})D)?(?:T(?:(\d{1,9})H)?(?:(\d{1,9})M)?(?:(\d{1,9})S)?)?"
).fullmatch
#: Pence, cents, and thousands of a currency.
_OTHER_MONEY = re.compile(r" ?(?:p|c|ct|T€|TEUR|[tm]kr)\.?").fullmatch
#: As in "4.5 out of 5", where the word does not say what is counted.
_OUT_OF = re.compile(r"(?: [^\W\d_]{1,3}){1,2} \d").match
_JOINED = re.compile("[a-z]").match
_FALL = re.compile(r"[▼▾↓] ?\D{0,3}").fullmatch
_UNITS_OF_TIME = ("min", "hr", "sec")
_MARK_NAMES = {".": "point", ",": "comma"}
_MOST_LABELS = 40
#: With no labels, what a larger share of a column's texts have is passed over, or the column would be no use.
_USUAL = 0.15

_Parts = list[tuple[Fraction, Unit]]


def to_number(text: str, decimal_mark: str = "") -> int | float | None:
    """The first number in `text`, whatever follows it. An empty `decimal_mark` is guessed."""
    if text.isdecimal() and len(text) <= _LONGEST_INTEGER:
        return int(text)
    figures = (
        figure_at(one, decimal_mark, "", IGNORABLE)
        for one in START.finditer(narrowed(text))
        if one[0][-1].isdecimal()
    )
    if (figure := next(figures, None)) is None:
        return None
    return (
        -figure.value if figure.value and minus_start(text, figure.start, False) is not None else figure.value
    )


@dataclass(frozen=True)
class Number:
    #: What a lone mark before three digits is taken for: with "." 3.125 has decimals. If empty, the page
    #: tells.
    decimal_mark: str = ""
    #: Whether only a number with a currency beside it counts, or one that is the whole text.
    currency: bool = False
    #: Whether any number in brackets is negative.
    brackets: bool = False
    #: What each number is divided by: 100 for a price in cents, 1,000,000 for a field that counts millions.
    per: int | float = 1
    #: Measures are turned into this unit, such as "min".
    unit: str = ""
    #: Whether a range gives its upper end.
    upper: bool = False
    ignores: tuple[str, ...] = ()
    #: The labelled numbers stood alone, so one beside another amount or in a sentence is unclear.
    alone: bool = False
    #: What followed every labelled number, such as "reviews" or "/month".
    word: str = ""

    name: ClassVar[str] = "number"
    keys: ClassVar[tuple[str, ...]] = (
        *("decimal_mark", "currency", "brackets", "per", "unit", "upper", "ignores", "alone", "word"),
    )

    def read(self, text: str, context: Context) -> int | float | None:
        value = self.read_or_doubt(text, context)
        return None if isinstance(value, Unclear) else value

    def read_or_doubt(self, text: str, context: Context) -> int | float | Unclear | None:
        bare = text.removesuffix(f" {self.word}") if self.word and self.unit in ("", self.word) else text
        if self.per == 1 and (simple := _SIMPLE(bare)):
            return float(simple[1]) if simple[2] else int(simple[1])
        if self.per == 1 and text.isdecimal() and len(text) <= _LONGEST_INTEGER:
            return int(text)
        text, locale = narrowed(text if text.isascii() else text.translate(_INVISIBLE)), context.locale
        if "unit" not in self.ignores and (parts := _iso_duration(text)):
            return self._measured(text, parts, locale)
        for found in START.finditer(text, self._start_in(text, locale) if self.word else 0):
            mark = self.decimal_mark or likely_mark(found, locale)
            figure = figure_at(found, mark or "", locale, self.ignores)
            if figure is None and (self.currency or not found[0][-1].isdecimal()):
                continue
            if figure is None:
                return None
            upper = upper_end(text, figure, mark or "", locale)
            if self.currency and not is_price(text, figure, upper) and has_more(text, *figure[1:3]):
                if figure.start == 0 and _OTHER_MONEY(text, figure.stop):
                    return _unclear(text, "is not in the currency of the labels")
                continue
            if mark is None:
                return _unclear(text, "may have decimals or thousands")
            if self.alone and (why := company_of(text, figure, upper, locale)):
                return _unclear(text, why)
            if "range" not in self.ignores and is_bound(text, figure):
                return _unclear(text, "is only a bound")
            if upper and not self.upper and "range" not in self.ignores:
                return _unclear(text, "is a range")
            if self.word and self._counts_something_else(text, upper or figure, locale):
                return _unclear(text, f'lacks "{self.word}" after its number')
            if upper and self.upper:
                return self._value(text, upper, upper.stop, locale)
            if (
                upper and figure.scale == 1 and figure.value * upper.scale < upper.value
            ):  # As in "1-2 million".
                figure = figure._replace(value=plain(exact(figure.value) * upper.scale), scale=upper.scale)
            is_bare = upper and not unit_at(text, figure.stop, locale)
            return self._value(text, figure, upper.stop if upper and is_bare else figure.stop, locale)
        return None if "words" in self.ignores else self.in_words(text)

    def in_words(self, text: str) -> int | None:
        if self.currency and self.alone and _FREE(text):
            return 0
        count = _COUNT_IN_WORDS(text) if self.word else None
        return _spelled(text) if count and is_same_word(count[2], self.word) else None

    def _start_in(self, text: str, locale: str) -> int:
        """That of the first number with the field's word. Among prices and measures, the first one counts."""
        figures = [] if self.unit or self.word[0] == "/" else figures_in(text, locale)
        for figure in figures if figures[1:] else ():
            if self._has_word(text, upper_end(text, figure, "", locale) or figure):
                return figure.start
        return 0

    def _has_word(self, text: str, figure: Figure) -> bool:
        words = words_after(text, figure.stop)
        is_joined = _JOINED(text, figure.stop)  # As in "the 1st to review".
        return any(is_same_word(word, self.word) for word in words[: 1 if is_joined else None])

    def _counts_something_else(self, text: str, figure: Figure, locale: str) -> bool:
        words = words_after(text, figure.stop)
        if not words or self._has_word(text, figure) or (self.unit and unit_at(text, figure.stop, locale)):
            return False
        if self.word[0] == "/":  # A price is followed by all sorts of words.
            return words[0][0] == "/"
        # A capital starts a remark, and a singular may be another word, as "person" is of "people".
        is_singular = figure.value == 1 and text[figure.stop] == " " and not self.unit
        return not (words[0][0].isupper() or is_singular)

    def _value(self, text: str, figure: Figure, unit_start: int, locale: str) -> int | float | Unclear:
        value, start, stop, scale = figure
        if why := doubt_about(text, figure, self.ignores, locale):
            return _unclear(text, why)
        if (
            "unit" not in self.ignores
            and unit_start < len(text)
            and (self.unit or START.search(text, unit_start))
        ):
            parts, _ = _parts_at(text, value, unit_start, self.decimal_mark, locale)
            if parts[0 if self.unit else 1 :]:
                if isinstance(measured := self._measured(text, parts, locale), Unclear):
                    return measured
                value = value if measured == value else measured
        if self.per > 100 and scale == 1:
            return _unclear(text, "lacks the word for its size that the labelled ones had")
        value = value if self.per == 1 else plain(exact(value) / exact(self.per))
        if not (value and start):
            return value
        if minus_start(text, start, "dash" not in self.ignores) is not None:
            return -value
        if "dash" not in self.ignores and _FALL(text, 0, start):  # Before a price it may mark a reduction.
            return _unclear(text, "may be negative") if is_price(text, figure, None) else -value
        if (self.brackets or "brackets" not in self.ignores) and (span := bracket_span(text, start, stop)):
            is_accounting = span == (0, len(text)) and span != (start - 1, stop + 1)
            return -value if self.brackets or is_accounting else _unclear(text, "may be negative")
        return value

    def _measured(self, text: str, parts: _Parts, locale: str) -> int | float | Unclear:
        wanted = unit_at(self.unit, 0, locale)
        if wanted is None or (total := converted(parts, wanted)) is None:
            return _unclear(text, f'is no measure in "{self.unit}"' if self.unit else "has units")
        return plain(round(total, 6))

    def options(self) -> dict[str, Any]:
        return changed_options(self)

    def describe(self) -> str:
        parts = {
            "as a number beside a currency" if self.currency else "as a number": True,
            f"with a decimal {_MARK_NAMES.get(self.decimal_mark)}": self.decimal_mark,
            "negative in brackets": self.brackets,
            f"divided by {self.per:,}": self.per != 1,
            f'in "{self.unit}"': self.unit,
            f'before "{self.word}"': self.word and not self.unit,
            "the upper end of a range": self.upper,
        }
        return ", ".join(words for words, applies in parts.items() if applies)

    @classmethod
    def from_json(cls, section: Section) -> Number:
        per, ignores = section.content.get("per", 1), section.texts("ignores")
        if type(per) not in (int, float) or not 1e-15 <= per <= 1e15:
            section.fail("per", "must be a number above 0, such as 100.")
        if not set(ignores) <= set(IGNORABLE):
            section.fail("ignores", f"can only hold: {', '.join(IGNORABLE)}.")
        return cls(
            section.choice("decimal_mark", ("", ".", ","), ""),
            section.get("currency", False),
            section.get("brackets", False),
            per,
            section.get("unit", ""),
            section.get("upper", False),
            ignores,
            section.get("alone", False),
            section.get("word", ""),
        )

    @classmethod
    def occurrences(cls, text: str, context: Context) -> Iterator[Occurrence]:
        if text.isdecimal() and len(text) <= _LONGEST_INTEGER:
            yield Occurrence(int(text), 0, len(text))
            return
        text, locale, end_at = narrowed(text), context.locale, -1
        yield from (Occurrence(value, 0, len(text)) for value in _in_usual_units(_iso_duration(text)))
        if (spelled := _spelled(text)) is not None:
            yield Occurrence(spelled, 0, len(text))
        for found in START.finditer(text):
            spans: dict[int | float, tuple[int, int]] = {}
            is_end = found.start() == end_at
            for figure in _figures_at(found, locale):
                value, start, stop, _ = figure
                minus = minus_start(text, start, True)
                if minus is None and _FALL(text, 0, start):
                    minus = 0
                if signed := bracket_span(text, start, stop) if minus is None else (minus, stop):
                    spans.setdefault(-value, signed)
                spans.setdefault(value, (start, stop))
                if stop < len(text):
                    parts, end = _parts_at(text, value, stop, "", locale)
                    for measure in _in_usual_units(parts):
                        spans.setdefault(measure, (start, end))
                    end_at = upper.start if (upper := upper_end(text, figure, "", locale)) else end_at
            yield from (Occurrence(value, *span, is_end) for value, span in spans.items())

    @classmethod
    def fitted(cls, labelled: Sequence[tuple[Value, str]], others: Sequence[str], context: Context) -> Number:
        """Takes one option after the other, wherever it reads more of the labels."""
        labelled, locale = labelled[:_MOST_LABELS], context.locale

        def right(number: Number) -> int:
            return sum(number.read(text, context) == label for label, text in labelled)

        texts = [narrowed(text) for _, text in labelled if _spelled(text) is None]
        firsts = [(text, one) for text in texts for one in figures_in(text, locale)[:1]]
        shown = mark_shown([*texts, *others]) or ("." if getattr(context, "is_json", False) else "")
        are_prices = bool(texts) and all(has_price(text, locale) for text in texts)
        sample = texts or others[:_MOST_LABELS]
        in_company = sum(has_company(text, locale) for text in sample)
        alone = bool(sample) and in_company <= (0 if texts else _USUAL * len(sample))
        best = cls(shown, are_prices, ignores=_usual_extras(texts or others, bool(texts)), alone=alone)
        units = [unit.word for text, one in firsts if (unit := unit_at(text, one.stop, locale))]
        is_timed = bool(units) or any(map(_iso_duration, texts))
        for word in dict.fromkeys([*units, *(_UNITS_OF_TIME if is_timed else ())]):
            if right(measured := replace(best, unit=word)) >= right(best) + (
                bool(best.unit) or word not in units
            ):
                best = measured
        for _ in range(3):
            if right(best) == len(labelled):
                break
            scales = {100, *(plain(Fraction(one.scale)) for _, one in firsts)}
            best = max((best, *best.variants(sorted(scales))), key=right)
        worded = replace(best, word=_usual_word(sample, others[:_MOST_LABELS], locale))
        if worded.word and any(
            type(one.value) is float for text in sample for one in figures_in(text, locale)[:1]
        ):
            worded = replace(worded, ignores=(*worded.ignores, "words"))  # "No rating" is no score of 0.
        best = max(worded, best, key=right)
        if not best.decimal_mark:  # A label that reads 1,204 as a thousand shows what the other mark is.
            for mark, other in (".,", ",."):
                if right(replace(best, decimal_mark=other)) < right(best):
                    return replace(best, decimal_mark=mark)
        return best

    def variants(self, scales: Sequence[int | float]) -> Iterator[Number]:
        yield from (replace(self, decimal_mark=mark) for mark in ".,")
        yield from (replace(self, currency=not self.currency), replace(self, brackets=True))
        yield replace(self, unit="")
        yield from (replace(self, per=scale) for scale in scales)
        yield from (
            replace(self, ignores=(*self.ignores, one)) for one in IGNORABLE if one not in self.ignores
        )
        yield replace(self, upper=True)


def _spelled(text: str) -> int | None:
    """What `in_words` gives under any options."""
    if count := _COUNT_IN_WORDS(text):
        return 0 if count[1] else 1
    return 0 if _FREE(text) else None


def _unclear(text: str, why: str) -> Unclear:
    return Unclear(text, "unclear_number", why)


def _usual_word(texts: Sequence[str], others: Sequence[str], locale: str) -> str:
    """The word after the first number in all `texts`, if none of the `others` has another there."""
    words = list(_first_words(texts, locale))
    if not words or not all(words):
        return ""
    words += filter(None, _first_words(others, locale))
    return words[0].lower() if all(is_same_word(one, words[0]) for one in words) else ""


def _first_words(texts: Sequence[str], locale: str) -> Iterator[str]:
    """What each text's first number counts, or "". One of 1 is left out, as its word is a singular."""
    for text in texts:
        figures = figures_in(text, locale)
        if not figures or figures[0].value == 1:
            continue
        stop = figures[0].stop
        is_ordinal = _JOINED(text, stop) and not unit_at(text, stop, locale)
        word = "" if is_ordinal or _OUT_OF(text, stop) else "".join(words_after(text, stop)[:1])
        yield word if word[:1] == "/" or not has_price(text, locale) else ""


def _usual_extras(texts: Sequence[str], is_labelled: bool) -> tuple[str, ...]:
    """What the texts show by themselves: that a slash means "out of", or that counts stand in brackets."""
    if is_labelled:
        scores = (re.search(r"(?<![\d/])(\d+)/\1(?!\d)|[.,]\d/\d", text) for text in texts)
        return ("fraction",) if any(scores) else ()
    in_brackets = sum(bool(re.search(r"\(\D{0,4}\d[\d.,]*\D{0,4}\)", text)) for text in texts)
    ranges = sum(any(upper_end(text, one, "", "") for one in figures_in(text, "")[:1]) for text in texts)
    usual = {"brackets": 2 * in_brackets > len(texts), "range": ranges > _USUAL * len(texts)}
    return tuple(name for name, is_usual in usual.items() if is_usual)


def _figures_at(found: re.Match[str], locale: str) -> Iterator[Figure]:
    """Under any options."""
    for mark in (".",) if found[0].isdecimal() else ".,":
        if whole := figure_at(found, mark, locale):
            yield whole
            bare = START.match(found[0]) if whole.stop != found.end() and found[0][-1].isdecimal() else None
            if bare and (figure := figure_at(bare, mark, locale)):
                yield Figure(figure.value, *found.span())


def _iso_duration(text: str) -> _Parts:
    found = _ISO_DURATION(text) if text[:1] == "P" else None
    counts = zip(found.groups(), ("day", "hr", "min", "sec"), strict=True) if found else ()
    return [(Fraction(count), unit) for count, word in counts if count and (unit := unit_at(word, 0, ""))]


def _parts_at(text: str, value: int | float, position: int, mark: str, locale: str) -> tuple[_Parts, int]:
    """Those of the measure whose first unit is at `position`, and where it ends."""
    parts: _Parts = []
    stop = position
    while (unit := unit_at(text, position, locale)) and (not parts or is_smaller(unit, parts[-1][1])):
        parts.append((exact(value), unit))
        stop = unit.stop
        if half := _AND_A_HALF(text, stop):
            return [*parts, (Fraction(1, 2), unit)], half.end()
        gap = _NEXT_PART(text, stop)
        found = START.match(text, gap.end()) if gap else None
        if found is None or (part := to_number(found[0], mark)) is None:
            break
        value, position = part, found.end()
        if (
            position == len(text)
            and unit.sizes.get("duration") == 3600
            and (minutes := unit_at("min", 0, ""))
        ):
            return [*parts, (exact(value), minutes)], position  # As in "1h30".
    return parts, stop


def _in_usual_units(parts: _Parts) -> Iterator[int | float]:
    is_time = bool(parts) and parts[0][1].sizes.get("duration", 86400) < 86400
    words = _UNITS_OF_TIME if is_time or "hr" in (unit.word for _, unit in parts) else ()
    for unit in (*(unit for _, unit in parts), *filter(None, (unit_at(word, 0, "") for word in words))):
        if (total := converted(parts, unit)) is not None:
            yield plain(round(total, 6))
