"""What every relevance method measures into."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import TypeAlias

import numpy as np

from .fuzzy import Floats
from .tokens import Tokens

#: Given the distinct words of some text, the stop words that apply to it.
StopWords: TypeAlias = Callable[[Iterable[str]], frozenset[str]]


class WordTable:
    """A row for each word of each document, and a column for each criterion."""

    def __init__(self, words: list[str], sizes: list[int]) -> None:
        self.words = words
        #: How many rows each document has.
        self.sizes = sizes
        self.columns: dict[str, Floats] = {}
        #: Such a number can be searched for, but is no keyword.
        self.is_loose_number = np.zeros(len(words), bool)
        #: The text, if phrases are to be looked for in it.
        self.tokens: Tokens | None = None
        self.lines: list[str] = []
        self._lengths = np.array([size for size in sizes if size], dtype=int)
        self._starts = self._lengths.cumsum() - self._lengths
        #: For each row, the number of its document, and how many of that one's rows come before it.
        self.documents = np.arange(len(sizes)).repeat(sizes)
        self.ranks: Floats = np.arange(len(words), dtype=float) - self._starts.repeat(self._lengths)

    def over_document(self, operation: np.ufunc, values: Floats) -> Floats:
        """For each row, the sum, maximum or minimum of `values` in its document."""
        return operation.reduceat(values, self._starts, axis=-1).repeat(self._lengths, axis=-1)
