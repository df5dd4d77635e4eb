"""Ways to cut a value out of a longer text, from one example of it. Other examples then choose among them."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import TypeAlias

from ...privacy.masking import is_private
from ...values.figures import DIGITS
from ...wrappers.cuts import TAKES, Cut, apply_cuts
from ..costs import LARGE, MEDIUM, SLIGHT, SMALL, TIE

Priced: TypeAlias = tuple[tuple[Cut, ...], float]

_UNSPACED = "\u0e00-\u0eff\u2e80-\ud7af"
_TOKEN = re.compile(rf"\s*(?:[^\W\d{_UNSPACED}]+|\d+|\S)")
_LONGEST_DELIMITER = 40
_NEARBY = 300
_TAKE_COSTS = {"year": SMALL + SLIGHT - TIE, "number": SMALL + SLIGHT, "word": MEDIUM + SMALL}


def cuts_for(text: str, start: int, stop: int) -> dict[tuple[Cut, ...], float]:
    """The cuts that leave `text[start:stop]`, each with its cost."""
    value = text[start:stop]
    is_number = bool(re.fullmatch(DIGITS, value))
    openings = list(_openings(text[:start], value)) if start else [((), 0.0)]
    closings = list(_closings(text[stop:], is_number, value)) if stop < len(text) else [((), 0.0)]
    options = [(o + c, a + b + _pairing_cost(o + c, is_number)) for o, a in openings for c, b in closings]
    if len(value) < len(text):
        for name in TAKES:
            end, shape = name.split()
            if apply_cuts(value, (("take", name),)) == value:
                cost = _TAKE_COSTS.get(shape, MEDIUM) + (TIE if end == "last" else 0)
                # A delimiter beside the shape is a guard: it keeps a neighbour's number out.
                before, behind = (openings, closings) if end == "first" else (closings, openings)
                has_rival = apply_cuts(f"{text[:start]} {text[stop:]}", (("take", name),)) and shape != "word"
                guards: list[Priced] = [((), MEDIUM if has_rival else SMALL)]
                guards += [
                    (
                        cuts,
                        c - SLIGHT if _has_word(cuts[0][1]) else c + SMALL,
                    )
                    for cuts, c in before
                    if cuts
                ]
                guards += [(cuts, c if _has_word(cuts[0][1]) else c + SMALL) for cuts, c in behind if cuts]
                options += [((*guard, ("take", name)), cost + extra) for guard, extra in guards]
    is_personal = is_private(f"{text[:start][-_NEARBY:]} {text[stop:][:_NEARBY]}")
    return {
        cuts: cost + _ambiguity(text, cuts)
        for cuts, cost in options
        if apply_cuts(text, cuts) == value
        and not (is_personal and any(_may_be_personal(part) for _, part in cuts))
    }


def _may_be_personal(delimiter: str) -> bool:
    """Beside an e-mail address or a key, a word with a capital and no colon may be their owner's name."""
    return is_private(delimiter) or (delimiter != delimiter.lower() and ":" not in delimiter)


def _pairing_cost(cuts: tuple[Cut, ...], is_number: bool) -> float:
    has_words = [_has_word(delimiter) for _, delimiter in cuts]
    if is_number and cuts and not any(has_words):
        # Marks alone would let any neighbour through, where the number's shape would not.
        return MEDIUM + SMALL
    # After its caption, a value may well be the last thing in the text.
    return -SLIGHT - TIE if has_words == [True, False] and cuts[1][0] == "until" else 0.0


def _ambiguity(text: str, cuts: tuple[Cut, ...]) -> float:
    """To start after a mark that the text has several times is to go by position."""
    return sum(SMALL for name, delimiter in cuts if name.startswith("after") and text.count(delimiter) > 1)


def _openings(prefix: str, value: str) -> Iterator[Priced]:
    near = prefix[-_LONGEST_DELIMITER:]
    for token in list(_TOKEN.finditer(near))[:-5:-1]:
        for delimiter in dict.fromkeys((near[token.start() :], near[token.start() :].lstrip())):
            cost = _delimiter_cost(delimiter) + (TIE / 2 if delimiter[0] != " " else 0)
            # A word that follows another number is that one's unit, and goes when it goes.
            cost += MEDIUM * bool(
                re.search(r"\d ?[^\W\d]+\W*$", prefix)
                and _has_word(delimiter)
                and ":" not in delimiter
                and not re.search(r"\w $", prefix)
            )
            yield (("after", delimiter),), cost
            is_after_free_text = (
                " " not in value and " " in prefix.removesuffix(delimiter) and not _has_word(delimiter)
            )
            yield (("after_last", delimiter),), cost + TIE * (-1 if is_after_free_text else 2)
    if prefix.endswith(" "):
        yield (("after", " "),), LARGE
    if near == prefix and not _has_digit(prefix):
        yield (
            (("drop_prefix", prefix.strip()),),
            MEDIUM if _has_word(prefix) else SMALL,
        )


def _closings(suffix: str, is_number: bool, value: str) -> Iterator[Priced]:
    near = suffix[:_LONGEST_DELIMITER]
    # Free text may come to hold the delimiter itself; a short value is more often followed by several.
    last_costs = TIE * (-1 if " " in value and len(value) > min(15, len(suffix)) else 1)
    for token in list(_TOKEN.finditer(near))[:4]:
        end = token.end() + near.startswith(" ", token.end())
        delimiter = near[:end]
        if is_number and re.search(r"[a-z]{2}s\b", delimiter):  # "1 point" beside "2 points".
            delimiter = re.sub(r"(?<=[a-z]{2})(ie)?s\b.*", "", delimiter)
        elif is_number:
            delimiter = delimiter.rstrip() if _has_word(delimiter) else delimiter
        cost = _delimiter_cost(delimiter)
        yield (("before", delimiter),), cost
        yield (("before_last", delimiter),), cost + last_costs
        yield (("until", delimiter),), cost + SLIGHT
    if suffix.startswith(" "):
        yield (("before_last", " "),), LARGE
    if near == suffix and not _has_digit(suffix):
        yield (
            (("drop_suffix", suffix.strip()),),
            MEDIUM if _has_word(suffix) else SMALL,
        )


def _delimiter_cost(delimiter: str) -> float:
    """One word is the best: a mark alone turns up inside values, and more words may not be the template's."""
    words = len(re.findall(r"[^\W\d]+", delimiter))
    cost = SMALL + SLIGHT - TIE * bool(words) if words or delimiter[1:] else MEDIUM
    return cost + TIE * (words + len(delimiter) / 10) + LARGE * _has_digit(delimiter)


def _has_word(text: str) -> bool:
    return any(character.isalpha() for character in text)


def _has_digit(text: str) -> bool:
    return any(character.isdigit() for character in text)
