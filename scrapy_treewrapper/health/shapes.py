"""The rough shape of a value, which stays the same from record to record while the value changes."""

from __future__ import annotations

import re
from typing import Literal, TypeAlias

_LONGEST_FORM = 80
NUMBER = re.compile(r"\d+(?:[.,]\d+)*")
_WORDS = re.compile(r"[^\W\d]+(?:[ '’-][^\W\d]+)*")

Shape: TypeAlias = Literal["link", "number", "figure", "words"]
SHAPES: dict[Shape, str] = {
    "link": "an address",
    "number": "a number",
    "figure": "a short text with digits",
    "words": "words",
}


def is_link(value: object) -> bool:
    return isinstance(value, str) and value.startswith(("http://", "https://", "/")) and " " not in value


def shape_of(value: object) -> Shape:
    if not isinstance(value, str):
        return "number"
    if is_link(value):
        return "link"
    if len(value) > 60:
        return "words"
    digits = sum(map(str.isdigit, value))
    if digits and not any(map(str.isalpha, value)):
        return "number"
    return "figure" if digits * 8 >= len(value) and len(value) <= 40 else "words"


def form_of(text: str) -> str:
    """Finer than a shape: words become `a` and numbers `9`, so "Mar 4, 2024" is "a 9, 9"."""
    return _WORDS.sub("a", NUMBER.sub("9", text[:_LONGEST_FORM]))
