"""Numbers as pages write them."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from typing import Any, ClassVar

from ..checked_json import Section
from .base import Context, Occurrence, Value, changed_options
from .currencies import currency_after, currency_before

# Digits, in groups of three after a space or an apostrophe, and in any groups after a point or a comma.
DIGITS = r"(?<!\d)\d{1,30}(?:[ '’]\d{3}(?!\d)){0,6}(?:[.,]\d{1,30}){0,8}"
# A minus counts only where it cannot be a hyphen or a dash: "-5" and "-$5", but not "3-5" or "a - 5".
NUMBER = rf"(?:(?<![\w.,%)])[-−][$€£¥]?)?(?:(?<![\w.,])\.(?=\d))?{DIGITS}(?:[kKM]\b)?"

_LONGEST_INTEGER = 300
_UNSIGNED = re.compile(
    rf"(?P<digits>(?:(?<![\w.,])\.(?=\d))?{DIGITS})(?:(?P<scale>[kKM])\b|€(?P<cents>\d\d)(?![\d€]|[.,]\d))?"
)
# Most numbers on pages: nothing to decide about signs or marks.
_SIMPLE = re.compile(r"[$€£]?([0-9]{1,15}(\.[0-9][0-9]?)?)").fullmatch
_RANGE_END = re.compile(rf" ?[-–~〜] ?({DIGITS})").match
_MINUS = re.compile(r"(?<![\w.,%)])[-−－]").match
_WIDE_MARK = re.compile("(?<=[０-９])[，．](?=[０-９])|(?<=\\d)[٫٬](?=\\d)")
_NARROW_MARKS = {"，": ",", "．": ".", "٫": ".", "٬": ","}
_SCALES = {None: 1, "k": 1000, "K": 1000, "M": 1_000_000}
_MARK_NAMES = {".": "point", ",": "comma"}


def to_number(text: str, decimal_mark: str = "") -> int | float | None:
    """The first number in `text`, an int unless it has a fraction. An empty `decimal_mark` is guessed."""
    return _first(text, decimal_mark, False, False)


@dataclass(frozen=True)
class Number:
    #: What a lone mark before three digits is taken for: with "." 3.125 has decimals, and otherwise not.
    decimal_mark: str = ""
    #: Whether only a number with a currency beside it counts, or one that is the whole text.
    currency: bool = False
    #: Whether an amount in brackets is negative.
    brackets: bool = False

    name: ClassVar[str] = "number"
    keys: ClassVar[tuple[str, ...]] = ("decimal_mark", "currency", "brackets")

    def read(self, text: str, context: Context) -> int | float | None:
        return _first(text, self.decimal_mark, self.currency, self.brackets)

    def options(self) -> dict[str, Any]:
        return changed_options(self)

    def describe(self) -> str:
        parts = ["as a number" + " beside a currency" * self.currency]
        if self.decimal_mark:
            parts.append(f"with a decimal {_MARK_NAMES[self.decimal_mark]}")
        if self.brackets:
            parts.append("negative in brackets")
        return ", ".join(parts)

    @classmethod
    def from_json(cls, section: Section) -> Number:
        mark = section.choice("decimal_mark", ("", ".", ","), "")
        return cls(mark, section.get("currency", False), section.get("brackets", False))

    @classmethod
    def occurrences(cls, text: str, context: Context) -> Iterator[Occurrence]:
        if text.isdecimal() and len(text) <= _LONGEST_INTEGER:
            yield Occurrence(int(text), 0, len(text))
            return
        text = _narrowed(text)
        for found in _UNSIGNED.finditer(text):
            start, stop = found.span()
            spans: dict[int | float, tuple[int, int]] = {}
            signed = _minus_span(text, start, stop) or _bracket_span(text, start, stop)
            for mark in ".,":
                if (value := _magnitude(found, mark)) is not None:
                    if signed:
                        spans.setdefault(-value, signed)
                    spans.setdefault(value, (start, stop))
                if found.lastgroup != "digits" and (value := _value(found["digits"], mark)) is not None:
                    spans.setdefault(value, found.span("digits"))
            yield from (Occurrence(value, *span) for value, span in spans.items())

    @classmethod
    def fitted(cls, labelled: Sequence[tuple[Value, str]], others: Sequence[str], context: Context) -> Number:
        def right(number: Number) -> int:
            return sum(number.read(text, context) == label for label, text in labelled)

        texts = [text for _, text in labelled]
        shown = _mark_shown([*texts, *others]) or ("." if getattr(context, "is_json", False) else "")
        are_prices = bool(texts) and all(map(_has_price, texts))
        candidates = [
            cls(mark, currency, brackets)
            for currency in (are_prices, not are_prices)
            for brackets in (False, True)
            for mark in (shown, ".", ",")
        ]
        best = max(candidates, key=right)
        if not best.decimal_mark:  # A label that reads 1,204 as a thousand shows what the other mark is.
            for mark, other in (".,", ",."):
                if right(replace(best, decimal_mark=other)) < right(best):
                    return replace(best, decimal_mark=mark)
        return best


def _first(text: str, decimal_mark: str, currency: bool, brackets: bool) -> int | float | None:
    if simple := _SIMPLE(text):
        return float(simple[1]) if simple[2] else int(simple[1])
    if text.isdecimal() and len(text) <= _LONGEST_INTEGER:
        return int(text)
    text = _narrowed(text)
    for found in _UNSIGNED.finditer(text):
        start, stop = found.span()
        if currency and not _is_price(text, found) and (text[:start] + text[stop:]).strip("-−+() "):
            continue
        value = _magnitude(found, decimal_mark)
        if (
            value
            and start
            and (_minus_span(text, start, stop) or (brackets and _bracket_span(text, start, stop)))
        ):
            return -value
        return value
    return None


def _narrowed(text: str) -> str:
    """`text` with the usual marks between full-width and Arabic digits."""
    return text if text.isascii() else _WIDE_MARK.sub(lambda mark: _NARROW_MARKS[mark[0]], text)


def _is_price(text: str, found: re.Match[str]) -> bool:
    if text.startswith("%", found.end()):
        return False
    if found["cents"] or currency_before(text, found.start()) or currency_after(text, found.end()):
        return True
    # In "10 - 20 €" the sign is that of both numbers, but "Size 4 - 20 €" has only one price.
    upper = _RANGE_END(text, found.end())
    if upper and upper[0][0] == " " and found.start():
        return False
    return bool(upper and currency_after(text, upper.end()) and _is_range(found["digits"], upper[1]))


def _is_range(lower: str, upper: str) -> bool:
    """A range writes its two ends alike, and rises."""
    low, high = _value(lower, ""), _value(upper, "")
    return low is not None and high is not None and type(low) is type(high) and low < high


def _has_price(text: str) -> bool:
    text = _narrowed(text)
    return any(_is_price(text, found) for found in _UNSIGNED.finditer(text))


def _minus_span(text: str, start: int, stop: int) -> tuple[int, int] | None:
    """The amount with its minus, which may stand before or after its currency."""
    before = text[max(start - 10, 0) : start]
    if "-" not in before and "−" not in before and "－" not in before:
        return None
    if _MINUS(text, start - 1):
        # In "5 €-10 €" the mark is a dash.
        is_range = not text[start - 2 : start - 1].isspace() and re.search(r"\d ?\S.$", before)
        return None if is_range else (start - 1, stop)
    currency = currency_before(text, start)
    if currency and currency[0] and _MINUS(text, currency[0] - 1):
        return currency[0] - 1, stop
    return None


def _bracket_span(text: str, start: int, stop: int) -> tuple[int, int] | None:
    """The amount with its brackets, which may also hold its currency or a percent sign."""
    if ")" not in text[stop : stop + 10]:
        return None
    if not text.endswith("(", 0, start):
        start = (currency_before(text, start) or (start, start))[0]
    if not text.startswith(")", stop):
        stop = (currency_after(text, stop) or (stop, stop + text.startswith("%", stop)))[1]
    return (start - 1, stop + 1) if text.endswith("(", 0, start) and text.startswith(")", stop) else None


def _magnitude(found: re.Match[str], decimal_mark: str) -> int | float | None:
    value = _value(found["digits"], decimal_mark, _SCALES[found["scale"]])
    return float(f"{value}.{found['cents']}") if found["cents"] and isinstance(value, int) else value


def _value(digits: str, decimal_mark: str, scale: int = 1) -> int | float | None:
    if digits.isdecimal():
        return int(digits) * scale
    digits = digits.replace(" ", "").replace("'", "").replace("’", "")
    mark = _mark_of(digits, decimal_mark, scale > 1)
    whole, _, fraction = digits.rpartition(mark) if mark else (digits, "", "")
    if mark and mark in whole:  # A date or a version.
        return None
    whole = whole.replace(",", "").replace(".", "")
    if not fraction:
        return int(whole) * scale
    if scale == 1:
        return float(f"{whole}.{fraction}")
    amount = Decimal(f"{whole}.{fraction}") * scale
    return int(amount) if amount == int(amount) else float(amount)


def _mark_of(digits: str, decimal_mark: str = "", is_scaled: bool = False) -> str:
    """The decimal mark in `digits`, if any. Only a lone mark before three digits is open to doubt."""
    last = max(digits.rfind("."), digits.rfind(","))
    if last < 0:
        return ""
    mark, whole = digits[last], digits[:last]
    if len(digits) - last != 4:
        return mark
    if mark in whole:
        return ""
    cannot_group = is_scaled or len(whole) > 3 or not whole.strip("0") or "." in whole or "," in whole
    return mark if cannot_group or mark == decimal_mark else ""


def _mark_shown(texts: Sequence[str]) -> str:
    """The decimal mark that most of the texts which leave no doubt have."""
    votes: Counter[str] = Counter()
    for text in texts:
        found = _UNSIGNED.search(_narrowed(text))
        if found is None or _value(digits := found["digits"], "") is None:
            continue
        if mark := _mark_of(digits):
            votes[mark] += 1
        elif digits.count(",") > 1 or digits.count(".") > 1:
            votes["." if "," in digits else ","] += 1
        elif digits == text and len(digits) > 4 and digits.isdecimal():  # As programs write numbers.
            votes["."] += not votes
    return votes.most_common(1)[0][0] if votes else ""
