"""Numbers as pages write them."""

from __future__ import annotations

import re
from decimal import Decimal

# Digits, in groups of three after a space or an apostrophe, and in any groups after a point or a comma.
DIGITS = r"(?<!\d)\d{1,30}(?:[ '’]\d{3}(?!\d)){0,6}(?:[.,]\d{1,30}){0,8}"
# A minus counts only where it cannot be a hyphen or a dash: "-5" and "-$5", but not "3-5" or "a - 5".
NUMBER = rf"(?:(?<![\w.,%)])[-−][$€£¥]?)?(?:(?<![\w.,])\.(?=\d))?{DIGITS}(?:[kKM]\b)?"

_NUMBER = re.compile(NUMBER)
_SCALES = {"k": 1000, "K": 1000, "M": 1_000_000}


def to_number(text: str, decimal_mark: str = "") -> int | float | None:
    """The first number in `text`, an int unless it has a fraction. An empty `decimal_mark` is guessed."""
    found = _NUMBER.search(text)
    if found is None:
        return None
    written = found.group()
    if written.isdecimal():
        return int(written)
    scale = _SCALES.get(written[-1], 1)
    amount = _amount(re.sub(r"[^\d.,]", "", written), decimal_mark, scale)
    if amount is None:
        return None
    amount *= -scale if written[0] in "-−" else scale
    is_whole = amount == int(amount) and (scale > 1 or amount.as_tuple().exponent == 0)
    return int(amount) if is_whole else float(amount)


def _amount(digits: str, decimal_mark: str, scale: int) -> Decimal | None:
    from price_parser.parser import parse_number  # Slow to import, and most wrappers have no numbers.

    # Only a mark before exactly three digits is ambiguous; the library reads all other forms by itself.
    ambiguous = re.fullmatch(r"(\d*)([.,])\d{3}", digits)
    if ambiguous is None:
        return parse_number(digits)
    cannot_group = not ambiguous[1].strip("0") or len(ambiguous[1]) > 3 or scale > 1
    return parse_number(digits, ambiguous[2] if cannot_group else decimal_mark or None)
