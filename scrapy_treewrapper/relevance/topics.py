"""How close a vector is to a topic that is given in words."""

from __future__ import annotations

import math
import re
from collections.abc import Iterable, Mapping

from ..errors import TreeWrapperError
from .options import Options
from .words import is_unspaced, looks_japanese, split_words


class Topic:
    """Terms are words or phrases. A final `*` stands for any ending."""

    def __init__(self, terms: Iterable[str], options: Options) -> None:
        self._terms = []
        #: Terms that are stop words in the language that they seem to be in, and so may never match.
        self.doubtful_terms = []
        for term in dict.fromkeys(term.strip().lower() for term in terms):
            words = split_words(term, looks_japanese(term))
            if not words:
                raise TreeWrapperError(f'"{term}" holds no word of two or more letters.')
            words[-1] += "*" * term.endswith("*")
            # Vectors lack stop words, so a phrase such as "bank of england" must do without them.
            stop_words = options.stop_words_for(words, "")
            telling = [word for word in words if word not in stop_words]
            self._terms.append(telling or words)
            if not telling:
                self.doubtful_terms.append(term)

    def score(self, vector: Mapping[str, float]) -> float:
        """From 0 to 1: a fuzzy OR of the terms' relevance. A phrase is as relevant as its weakest word."""
        return 1 - math.prod(1 - min(_relevance(word, vector) for word in words) for words in self._terms)


def _relevance(word: str, vector: Mapping[str, float]) -> float:
    if is_unspaced(word):  # A compound holds its parts.
        found: Iterable[str] = (other for other in vector if word.rstrip("*") in other)
    elif word.endswith("*"):
        found = (other for other in vector if other.startswith(word[:-1]))
    else:
        found = (word, f"{word}s", re.sub("y$", "ies", word), re.sub("(?<=[sxzho])$", "es", word))
    return max((vector.get(other, 0.0) for other in found), default=0.0)
