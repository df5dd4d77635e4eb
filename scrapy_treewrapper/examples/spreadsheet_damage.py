"""Recognises a value that a spreadsheet rewrote as it was typed, by finding the original on the page."""

from __future__ import annotations

import re
from collections.abc import Iterator
from datetime import date, timedelta
from itertools import permutations

_FIX = "Format the column as text, and enter the value again as the page has it."
_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_MONTH = rf"(?:{'|'.join(_MONTHS)})[a-z]{{0,6}}\.?"
_DATE_PART = rf"(?:\d{{1,4}}(?:st|nd|rd|th)?|{_MONTH})"
# Zero-width, so that a number just before a date does not hide it.
_DATE_ON_PAGE = re.compile(rf"(?<!\w)(?=({_DATE_PART}(?:[-/., ]{{1,2}}{_DATE_PART}){{1,2}})(?!\d))", re.I)
_DATE_IN_CELL = re.compile(
    rf"(\d{{1,4}}[-/.]\d\d?[-/.]\d{{1,4}}|\d\d?[-. ]+{_MONTH}(?:[- ]\d{{2,4}})?|{_MONTH}[- ]\d{{2,4}})"
    r"(?:[ T]\d\d?:\d\d(?::\d\d)?(?: ?[ap]m)?)?",
    re.I,
)
_TIME_IN_CELL = re.compile(r"0?(\d{1,3}):(\d\d):00(?: ?[ap]m)?", re.I)
_SCIENTIFIC = re.compile(r"(\d)(?:[.,](\d{1,20}))?E\+?(\d{1,2})", re.I)
_FORMULA_ERROR = re.compile(r"#(NAME\?|VALUE!|REF!|DIV/0!|N/A|NUM!|ERROR!)|Err:\d{3}|#{3,}")
_NUMBER_ON_PAGE = re.compile(r"\+?\d+(?:[.,]\d+)*")
_EXACT_DIGITS = 15  # What a spreadsheet keeps of a number.
_DAY_ZERO = date(1899, 12, 30)


def spreadsheet_damage(label: str, texts: list[str]) -> str | None:
    """A sentence on what a spreadsheet did to `label`, if that explains why the page's `texts` lack it."""
    if _FORMULA_ERROR.fullmatch(label):
        return f"That is a spreadsheet's error: it took a value starting with =, + or - for a formula. {_FIX}"
    if found := next(_originals(label, "\n".join(texts)), None):
        what, original = found
        return f'The page has "{original}": a spreadsheet may have {what}. {_FIX}'
    if _SCIENTIFIC.fullmatch(label):
        return f"A spreadsheet may have put a long number in scientific notation. {_FIX}"
    return None


def _originals(label: str, text: str) -> Iterator[tuple[str, str]]:
    if re.fullmatch(r"[\d.,]+(E\+?\d+)?", label, re.I):
        for number in dict.fromkeys(_NUMBER_ON_PAGE.findall(text)):
            if number != label and (what := _number_damage(label, number)):
                yield what, number
    if wanted := _date_parts_in_cell(label):
        for written in dict.fromkeys(_DATE_ON_PAGE.findall(text)):
            if written != label and _same_date(wanted, _date_parts(written)):
                yield "rewritten it as a date of its own style", written
    if time := _TIME_IN_CELL.fullmatch(label):
        for written in re.findall(rf"(?<![\d:])0?{time[1]}:{time[2]}(?![\d:])", text):
            yield "rewritten it as a time", written


def _number_damage(label: str, number: str) -> str | None:
    digits = number.lstrip("+0")
    if digits == label:
        return "dropped its plus sign" if number.startswith("+") else "dropped its leading zeros"
    if re.search(r"[.,]\d*0$", number) and number.rstrip("0").rstrip(".,") == label:
        return "dropped its trailing zeros"
    if re.sub(r"[.,](?=\d{3}(?!\d))", "", number) == label:
        return "dropped its thousands separators"
    if not digits.isdecimal() or len(digits) > 100:
        return None
    if label == digits[:_EXACT_DIGITS].ljust(len(digits), "0"):
        return f"kept only its first {_EXACT_DIGITS} digits"
    if scientific := _SCIENTIFIC.fullmatch(label):
        decimals = scientific[2] or ""
        unit = 10.0 ** (int(scientific[3]) - len(decimals))
        if abs(int(scientific[1] + decimals) * unit - int(digits)) <= unit / 2:
            return "put it in scientific notation"
    return None


def day_of_serial(cell: str) -> date | None:
    """The date in a cell that is formatted as a number."""
    return _DAY_ZERO + timedelta(days=int(cell)) if re.fullmatch(r"[1-5]\d{4}", cell) else None


def _date_parts_in_cell(label: str) -> list[int]:
    if day := day_of_serial(label):
        return [day.year, day.month, day.day]
    written = _DATE_IN_CELL.fullmatch(label)
    return _date_parts(written[1]) if written else []


def _date_parts(written: str) -> list[int]:
    parts = re.findall(rf"\d+|{'|'.join(_MONTHS)}", written.lower())
    return [_MONTHS.index(part) + 1 if part in _MONTHS else int(part) for part in parts]


def _same_date(in_cell: list[int], on_page: list[int]) -> bool:
    """In any order, since both styles are unknown. A spreadsheet also adds or hides a year or a day."""
    fewer, more = sorted(([part % 100 for part in parts] for parts in (in_cell, on_page)), key=len)
    if len(on_page) < len(in_cell) and len(fewer) == 2:
        year = date.today().year
        implied = (1, year % 100, (year - 1) % 100)  # The sheet may have been typed before New Year.
        return any(sorted([*fewer, added]) == sorted(more) for added in implied)
    return len(fewer) > 1 and tuple(fewer) in permutations(more, len(fewer))
