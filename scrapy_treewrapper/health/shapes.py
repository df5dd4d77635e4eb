"""The rough shape of a value, which stays the same from record to record while the value changes."""

from __future__ import annotations

SHAPES = {
    "link": "an address",
    "number": "a number",
    "figure": "a short text with digits",
    "words": "words",
}


def shape_of(value: object) -> str:
    if not isinstance(value, str):
        return "number"
    if value.startswith(("http://", "https://", "/")) and " " not in value:
        return "link"
    if len(value) > 60:
        return "words"
    digits = sum(map(str.isdigit, value))
    if digits and not any(map(str.isalpha, value)):
        return "number"
    return "figure" if digits * 8 >= len(value) and len(value) <= 40 else "words"
