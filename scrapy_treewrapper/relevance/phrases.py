"""Joins a keyword with the word that a page nearly always puts beside it, as in "new york"."""

from __future__ import annotations

from collections.abc import Container

import numpy as np

from .tokens import Tokens
from .words import is_unspaced

#: Of a word's uses, this share must be in the phrase, and at least this many.
_SHARE, _LEAST = 0.7, 3
_LEAST_FOR_A_NAME = 2
_LONGEST = 3
_BODY_PARTS = 2
_MOST_USES = 12  # The first ones tell enough.


class Phrases:
    def __init__(self, tokens: Tokens, words: Container[str], lines: list[str]) -> None:
        """`words` are those that can be keywords. Any other joins a phrase only as a part of a name."""
        self._tokens, self._words = tokens, words
        self._plain_lines: list[str] = []
        self._lines_left = iter(lines)
        self._entries = tokens.entry[: tokens.part.searchsorted(_BODY_PARTS)]

    def around(self, word: str) -> list[str]:
        places = (self._entries == self._tokens.distinct.index(word)).nonzero()[0][:_MOST_USES].tolist()
        phrase, first, last = [word], 0, 0
        if len(places) >= _LEAST_FOR_A_NAME and (not is_unspaced(word)):
            for step in (-1, 1):
                while len(phrase) < _LONGEST:
                    offset = first - 1 if step < 0 else last + 1
                    if (neighbour := self._usual_at(places, offset)) is None or neighbour in phrase:
                        break
                    phrase.insert(len(phrase) if step > 0 else 0, neighbour)
                    first, last = min(first, offset), max(last, offset)
        # Neighbours may be parted by a comma, or stand in different cells.
        return phrase if len(phrase) == 1 or self._is_written(" ".join(phrase)) else [word]

    def _is_written(self, phrase: str) -> bool:
        """Lines are put in lower case only as far as needed, since a key phrase mostly comes early."""
        if any(phrase in line for line in self._plain_lines):
            return True
        for line in self._lines_left:
            self._plain_lines.append(plain := line.lower().replace("-", " ").replace("\xa0", " "))
            if phrase in plain:
                return True
        return False

    def _usual_at(self, places: list[int], offset: int) -> str | None:
        size, entry_at = len(self._entries), self._entries.item
        inside = [place for place in places if 0 <= place + offset < size]
        beside = [entry_at(place + offset) for place in inside]
        usual = sorted(beside)[len(beside) // 2] if beside else -1  # What most have is in the middle.
        if beside.count(usual) < _SHARE * len(places):
            return None
        together = [place for place, entry in zip(inside, beside, strict=True) if entry == usual]
        word, has_capital = self._tokens.distinct[usual], self._tokens.has_capital
        is_name = all(has_capital[place] and has_capital[place + offset] for place in together)
        if len(together) < (_LEAST_FOR_A_NAME if is_name else _LEAST):
            return None
        if word in self._words:
            return word
        # An article has a capital at the start of a sentence, so a name's first word must have no other uses.
        uses = min(int(np.count_nonzero(self._entries == usual)), _MOST_USES)
        return word if is_name and len(word) > 2 and 2 * len(together) >= uses else None
