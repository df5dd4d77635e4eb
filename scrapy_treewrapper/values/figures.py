"""One number as it is written: its digits, its decimal mark, a fraction, and a word for its size."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Container, Sequence
from fractions import Fraction
from typing import NamedTuple
from unicodedata import normalize, numeric

from .currencies import currency_after, currency_before
from .locales import decimal_mark_in, language_of, scales_in, word_key
from .units import unit_at

# Digits, in groups of three after a space or an apostrophe, and in any groups after a point or a comma.
DIGITS = r"(?<!\d)\d{1,30}(?:[ '’]\d{3}(?!\d)){0,6}(?:[.,]\d{1,30}){0,8}"
# A minus counts only where it cannot be a hyphen or a dash: "-5" and "-$5", but not "3-5" or "a - 5".
NUMBER = rf"(?:(?<![\w.,%)])[-−][$€£¥]?)?(?:(?<![\w.,])\.(?=\d))?{DIGITS}(?:[kKM]\b)?"

_VULGAR = "[¼-¾⅐-⅞]"
START = re.compile(rf"(?:(?<![\w.,])\.(?=\d))?{DIGITS}|{_VULGAR}")

_WIDE_MARK = re.compile("(?<=[０-９])[，．](?=[０-９])|(?<=\\d)[٫٬](?=\\d)")
_NARROW_MARKS = {"，": ",", "．": ".", "٫": ".", "٬": ","}
_EXPONENT = re.compile(r"[eE]([-+−]?[0-9]{1,2})(?!\w)").match
_EURO_CENTS = re.compile(r"€(\d\d|[⁰¹²³⁴-⁹]{2})(?![\d€]|[.,]\d)").match
_PART = re.compile(rf"[ -]?({_VULGAR})|[ -](\d\d?)[/⁄](\d\d?)(?![\d/]|[.,]\d)").match
_DENOMINATOR = re.compile(r"[/⁄](\d\d?)(?![\d/]|[.,]\d)").match
#: With any other, as in "4/5", the first number is a score.
_DENOMINATORS = (2, 3, 4, 8, 16, 32, 64)
_SCALE_WORD = re.compile(r"( ?)([万萬亿億千만억¢]|[^\W\d_]{1,15}(?![\w-]))(\.(?= ))?").match
_ALWAYS = {"k": 10**3, "K": 10**3, "M": 10**6}
#: After an amount of money. Elsewhere they are metres, bytes or flats.
_LETTERS = {"k": 10**3, "m": 10**6, "mm": 10**6, "b": 10**9, "t": 10**12}
_SCALES = {"千": 10**3, "万": 10**4, "萬": 10**4, "만": 10**4, "亿": 10**8, "億": 10**8, "억": 10**8}
_SCALES |= {
    "thousand": 10**3,
    "million": 10**6,
    "billion": 10**9,
    "trillion": 10**12,
    "mn": 10**6,
    "bn": 10**9,
}
_SCALES |= {"lakh": 10**5, "lakhs": 10**5, "lac": 10**5, "crore": 10**7, "crores": 10**7, "tn": 10**12}
_SCALES |= {"mio": 10**6, "mln": 10**6, "mrd": 10**9, "тыс": 10**3, "млн": 10**6, "млрд": 10**9}
_SCALES |= {"tsd": 10**3, "mds": 10**9, "mld": 10**9, "bln": 10**9}
_OF_RUPEES = {"l": 10**5, "cr": 10**7}
_RUPEES = re.compile(r"(?:₹|Rs\.?|INR) ?$").search
_CONTINENTAL = re.compile(r" (?:Mio|Mrd|Tsd|[Mm]ds|mld|млн|млрд|тыс)").match
_CENT = Fraction(1, 100)


class Figure(NamedTuple):
    value: int | float
    start: int
    stop: int
    #: What a word or a sign after its digits has multiplied them by.
    scale: int | Fraction = 1


def exact(value: int | float) -> Fraction:
    return Fraction(repr(value))


def plain(value: Fraction) -> int | float:
    return int(value) if value.denominator == 1 else float(value)


def narrowed(text: str) -> str:
    """`text` with the usual marks between full-width and Arabic digits."""
    return text if text.isascii() else _WIDE_MARK.sub(lambda mark: _NARROW_MARKS[mark[0]], text)


def figure_at(found: re.Match[str], mark: str, locale: str, ignores: Container[str] = ()) -> Figure | None:
    """`found` is a match of START. None if it is a date or a version."""
    text, start, digits = found.string, found.start(), _own_digits(found, locale)
    stop = start + len(digits)
    if not digits[-1].isdecimal():
        return None if "fraction" in ignores else Figure(numeric(digits), start, stop)
    scale, end = _scale_at(text, start, stop, locale, "scale" in ignores)
    if scale > 1 and not mark:  # Here three decimals are as likely as thousands.
        is_worded = locale and text[stop] == " "
        mark = "," if _CONTINENTAL(text, stop) else decimal_mark_in(locale) if is_worded else "."
    if (value := value_of(digits, mark)) is None:
        return None
    if scale != 1:
        total = exact(value) * scale
        if lower := START.match(text[: stop + 40], end + text.startswith(" ", end)):
            rest = figure_at(lower, mark, locale)
            is_part = rest and (
                text[end - 1] in _SCALES  # As in "1万2000".
                if rest.start == end
                else rest.scale > 1 and text[stop] == text[lower.end()] == " "  # "1 million 250 thousand"
            )
            if rest and is_part and rest.value < scale:
                total, end = total + exact(rest.value), rest.stop
        return Figure(plain(total), start, end, scale)
    if stop == len(text):
        return Figure(value, start, stop)
    if (
        (power := _EXPONENT(text, stop))
        and "scale" not in ignores
        and ("." in digits or not power[1].isdigit())
    ):
        exponent = int(power[1].replace("−", "-"))
        return Figure(plain(exact(value_of(digits, ".") or 0) * Fraction(10) ** exponent), start, power.end())
    if isinstance(value, int) and (cents := _EURO_CENTS(text, stop)):
        return Figure(float(f"{value}.{normalize('NFKC', cents[1])}"), start, cents.end())
    if isinstance(value, int) and "fraction" not in ignores:
        if (below := _DENOMINATOR(text, stop)) and value < int(below[1]) in _DENOMINATORS:
            return Figure(value / int(below[1]), start, below.end())
        if (more := _PART(text, stop)) and (more[1] or int(more[2]) < int(more[3]) in _DENOMINATORS):
            return Figure(
                value + (numeric(more[1]) if more[1] else int(more[2]) / int(more[3])), start, more.end()
            )
    return Figure(value, start, stop)


def figures_in(text: str, locale: str) -> list[Figure]:
    return [figure for found in START.finditer(text) if (figure := figure_at(found, "", locale))]


def _own_digits(found: re.Match[str], locale: str) -> str:
    """In "$25 250 ml", the space parts two numbers."""
    text, digits = found.string, found[0]
    if " " in digits and (before := currency_before(text, found.start())):
        is_worded = text[before[1] - 1] in "$£" and text[found.end() :].strip()[:1].islower()
        if is_worded or unit_at(text, found.end(), locale):
            return digits.rpartition(" ")[0]
    return digits


def _scale_at(
    text: str, start: int, stop: int, locale: str, only_letters: bool
) -> tuple[int | Fraction, int]:
    if (found := _SCALE_WORD(text, stop)) is None:
        return 1, stop
    gap, word, key = found[1], found[2], word_key(found[2])
    if word in _ALWAYS and not gap:
        return _ALWAYS[word], found.end(2)
    if only_letters:
        return 1, stop
    if word == "¢" or (key in ("cent", "cents") and not currency_before(text, start)):
        return _CENT, found.end(2)
    if key in _OF_RUPEES and _RUPEES(text, 0, start):
        return _OF_RUPEES[key], found.end(2)
    if key in _LETTERS:
        is_money = currency_after(text, found.end(2)) or (not gap and currency_before(text, start))
        is_billions = found[0] == "B" and not text[start:stop].isdecimal()
        if key == "t" and not currency_before(text, start):  # "T€" are thousands in German.
            return 1, stop
        return (_LETTERS[key], found.end(2)) if is_money or is_billions else (1, stop)
    language = language_of(locale)
    scale = (language != "en" and scales_in(language).get(key)) or _SCALES.get(key)
    return (scale, found.end()) if scale else (1, stop)


def value_of(digits: str, decimal_mark: str) -> int | float | None:
    if digits.isdecimal():
        return int(digits)
    digits = digits.replace(" ", "").replace("'", "").replace("’", "")
    mark = _mark_of(digits, decimal_mark)
    whole, _, fraction = digits.rpartition(mark) if mark else (digits, "", "")
    if mark and mark in whole:
        return None
    whole = whole.replace(",", "").replace(".", "")
    return float(f"{whole}.{fraction}") if fraction else int(whole)


def likely_mark(found: re.Match[str], locale: str) -> str | None:
    """The decimal mark for a number whose field has shown none. None if it matters and nothing tells."""
    text, digits = found.string, found[0]
    if len(digits) < 5 or (mark := digits[-4]) not in ".," or _mark_of(digits, mark) == _mark_of(digits):
        return ""
    rest = text[found.end() :].strip()
    if currency_before(text, found.start()) or currency_after(text, found.end()):
        return ""  # Money has two decimals.
    if rest[:1].isalpha() and not unit_at(text, found.end(), locale):
        return ""  # It counts something.
    if locale:
        return decimal_mark_in(locale)
    return "" if mark == "," or digits.endswith("000") else None


def _mark_of(digits: str, decimal_mark: str = "") -> str:
    """The decimal mark in `digits`, if any. Only a lone mark before three digits is open to doubt."""
    last = max(digits.rfind("."), digits.rfind(","))
    if last < 0:
        return ""
    mark, whole = digits[last], digits[:last]
    if len(digits) - last != 4:
        return mark
    if mark in whole:
        return ""
    cannot_group = len(whole) > 3 or not whole.strip("0") or "." in whole or "," in whole
    return mark if cannot_group or mark == decimal_mark else ""


def mark_shown(texts: Sequence[str]) -> str:
    """The decimal mark that most of the texts which leave no doubt have."""
    votes: Counter[str] = Counter()
    for text in texts:
        found = START.search(narrowed(text))
        if found is None or not (digits := found[0])[-1].isdecimal() or value_of(digits, "") is None:
            continue
        if mark := _mark_of(digits):
            votes[mark] += 1
        elif digits.count(",") > 1 or digits.count(".") > 1:
            votes["." if "," in digits else ","] += 1
        elif digits == text and len(digits) > 4 and digits.isdecimal():  # As programs write numbers.
            votes["."] += not votes
    return votes.most_common(1)[0][0] if votes else ""
