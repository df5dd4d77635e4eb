"""How a matched element becomes values: read its text or an attribute, cut, split and convert."""

from __future__ import annotations

import re
from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple, TypeAlias

from ..documents.page import Element
from ..documents.text import collapse, inner_html, lines_of, own_text_of, text_after, text_nodes_of, text_of
from ..values.links import absolute
from ..values.numbers import NUMBER, to_number
from .paths import Path, compiled

Value: TypeAlias = str | int | float
Cut: TypeAlias = tuple[str, str]
#: Given an element and the page's base URL.
Read: TypeAlias = Callable[[Element, str], list[Value]]

#: Sources that give one text, and those that give several. An attribute is "@name".
ONE_TEXT: dict[str, Callable[[Element], str]] = {
    "text": text_of,
    "own text": own_text_of,
    "text after": text_after,
    "html": inner_html,
}
SEVERAL_TEXTS = {"lines": lines_of, "text nodes": text_nodes_of}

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


class Reading(NamedTuple):
    source: str = "text"
    #: Parts of the element that are not part of its text.
    without: tuple[Path, ...] = ()
    #: Which of several texts, from 1 or from -1; 0 is all of them.
    pick: int = 0
    cuts: tuple[Cut, ...] = ()
    split: tuple[str, ...] = ()
    #: "text", "link" or "number".
    type: str = "text"
    decimal_mark: str = ""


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


def picked(number: int) -> slice:
    if number > 0:
        return slice(number - 1, number)
    return slice(number, number + 1 or None) if number else slice(None)


def apply_cuts(text: str, cuts: tuple[Cut, ...]) -> str:
    for cut in cuts:
        found = _compiled_cut(cut).search(text)
        text = found[1].strip() if found else ""
    return text


@lru_cache(maxsize=4096)
def reader(reading: Reading) -> Read:
    """The function that gives an element's values. Empty texts are no values."""
    if reading == Reading():  # Plain texts and links are most values, and skip the general way.
        return lambda element, _: [text] if (text := text_of(element)) else []
    if reading == Reading(reading.source, type="link") and reading.source.startswith("@"):
        name = reading.source[1:]
        return lambda element, base: [absolute(base, link)] if (link := collapse(element.get(name))) else []
    texts_of = _source(reading)
    cuts, kind, decimal_mark = reading.cuts, reading.type, reading.decimal_mark
    split = re.compile(split_pattern(reading.split)).split if reading.split else None

    def read(element: Element, base_url: str) -> list[Value]:
        texts = texts_of(element)
        if cuts:
            texts = [apply_cuts(text, cuts) for text in texts]
        if split:
            texts = [part.strip() for text in texts for part in split(text)]
        if kind == "link":
            return [absolute(base_url, text) for text in texts if text]
        if kind == "number":
            return [number for text in texts if (number := to_number(text, decimal_mark)) is not None]
        return [text for text in texts if text]

    return read


def _source(reading: Reading) -> Callable[[Element], list[str]]:
    if reading.source.startswith("@"):
        name = reading.source[1:]
        return lambda element: [collapse(element.get(name))]
    if reading.source in SEVERAL_TEXTS:
        several, part = SEVERAL_TEXTS[reading.source], picked(reading.pick)
        return lambda element: several(element)[part]
    if reading.without:
        selects = [compiled(path) for path in reading.without]
        return lambda element: [text_of(element, {part for select in selects for part in select(element)})]
    one = ONE_TEXT[reading.source]
    return lambda element: [one(element)]


@lru_cache(maxsize=4096)
def _compiled_cut(cut: Cut) -> re.Pattern[str]:
    return re.compile(cut_pattern(cut))
