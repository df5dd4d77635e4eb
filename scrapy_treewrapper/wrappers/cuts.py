"""Cuts take a value out of a longer text."""

from __future__ import annotations

import re
from functools import lru_cache
from typing import TypeAlias

from ..values.figures import NUMBER

#: A name in CUTS and its delimiter, or "take" and a name in TAKES.
Cut: TypeAlias = tuple[str, str]

#: What each cut keeps, as group 1. A text that the pattern does not fit gives no value.
CUTS = {
    "after": "{}(.*)",
    "after_last": "^.*{}(.*)",
    "drop_prefix": "^(?:{})?(.*)",
    "before": "^(.*?){}",
    "before_last": "^(.*){}",
    "until": "^(.*?)(?:{}|$)",
    "drop_suffix": "^(.*?)(?:{})?$",
}
_UNSCALED = NUMBER.removesuffix(r"(?:[kKM]\b)?")
_YEAR = r"(?<!\d)[12]\d{3}(?!\d)"
TAKES = {
    "first number": f"({NUMBER})",
    "last number": rf"({NUMBER})\D{{0,200}}$",
    "first digits": f"({_UNSCALED})",
    "first year": f"({_YEAR})",
    "last year": f"^.*({_YEAR})",
    "first word": r"^(\S+)",
    "last word": r"(?<!\S)(\S+)$",
}


def cut_pattern(cut: Cut) -> str:
    name, argument = cut
    if name == "take":
        return TAKES[argument]
    # A text has no spaces at its ends, so there the end stands for the space of a delimiter.
    start, end = "(?:^| )" * argument.startswith(" "), "(?: |$)" * argument.endswith(" ")
    words = argument.strip(" ")
    return CUTS[name].format(start + re.escape(words) + end if words else " ")


def split_pattern(separators: tuple[str, ...]) -> str:
    return "|".join(map(re.escape, sorted(separators, key=len, reverse=True)))


def apply_cuts(text: str, cuts: tuple[Cut, ...]) -> str:
    for cut in cuts:
        found = _compiled_cut(cut).search(text)
        text = found[1].strip() if found else ""
    return text


@lru_cache(maxsize=4096)
def _compiled_cut(cut: Cut) -> re.Pattern[str]:
    return re.compile(cut_pattern(cut))
