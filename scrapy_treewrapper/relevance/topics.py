"""How close a vector is to a topic that is given in words."""

from __future__ import annotations

import math
import re
from collections.abc import Iterable, Mapping
from functools import lru_cache

from ..errors import TreeWrapperError
from .options import KeywordOptions
from .words import is_unspaced, looks_japanese, split_words

_BEST_WORDS = 10
_UNSAID = 2  # Added to the best words, or any word would be most of what a very short text is about.
_PLURAL_WEIGHT = 0.7  # In a ranking, the word as it was asked for goes before its plural.
_MAX_QUERY_LENGTH = 1000


class Topic:
    """Terms are words or phrases. A final `*` stands for any ending."""

    def __init__(self, terms: Iterable[str], options: KeywordOptions) -> None:
        self._terms = []
        #: Terms that are stop words in the language that they seem to be in, and so may never match.
        self.doubtful_terms = []
        for term in dict.fromkeys(term.strip().lower() for term in terms):
            words = split_words(term, looks_japanese(term), with_numbers=options.method == "fuzzy")
            if not words:
                raise TreeWrapperError(f'"{term}" holds no word to look for.')
            words[-1] += "*" * term.endswith("*")
            # Vectors lack stop words, so a phrase such as "bank of england" must do without them.
            stop_words = options.stop_words_for(words, "")
            telling = [word for word in words if word not in stop_words or word[0].isdigit()]
            self._terms.append(telling or words)
            if not telling:
                self.doubtful_terms.append(term)
        if not self._terms:
            raise TreeWrapperError("The topic is empty. Give at least one word.")

    def score(self, vector: Mapping[str, float]) -> float:
        """From 0 to 1: a fuzzy OR of the terms' relevance. A phrase is as relevant as its weakest word."""
        return 1 - math.prod(1 - min(_relevance(word, vector) for word in words) for words in self._terms)

    def match(self, vector: Mapping[str, float]) -> float:
        """From 0 to 1, for ranking: how much of what the vector is about is the topic.

        Many pages give a word full relevance. It stands out most where the other top words are weak.
        """
        best_words = sum(sorted(vector.values(), reverse=True)[:_BEST_WORDS]) + _UNSAID
        missed = 1.0
        for words in self._terms:
            # Under the root, a little of each word of a phrase is worth more than much of one.
            shares = [math.sqrt(_weight(word, vector) / best_words) for word in words]
            missed *= 1 - sum(shares) / len(shares)
        return round(1 - missed, 6)


def topic_of_query(query: str, options: KeywordOptions) -> Topic | None:
    """A search query as one phrase. None if no vector could hold any of its words."""
    try:
        topic = Topic([query[:_MAX_QUERY_LENGTH]], options)
    except TreeWrapperError:
        return None
    return None if topic.doubtful_terms else topic


def _relevance(word: str, vector: Mapping[str, float]) -> float:
    if is_unspaced(word):  # A compound holds its parts.
        found: Iterable[str] = (other for other in vector if word.rstrip("*") in other)
    elif word.endswith("*"):
        found = (other for other in vector if other.startswith(word[:-1]))
    else:
        found = (word, *_plurals(word))
    return max((vector.get(other, 0.0) for other in found), default=0.0)


def _weight(word: str, vector: Mapping[str, float]) -> float:
    """A word and its plural add up, as a page that has both has split the word's uses between them."""
    if is_unspaced(word) or word.endswith("*"):
        return _relevance(word, vector)
    plural = max(vector.get(other, 0.0) for other in _plurals(word) if other != word)
    return vector.get(word, 0.0) + _PLURAL_WEIGHT * plural


@lru_cache(maxsize=4096)
def _plurals(word: str) -> tuple[str, ...]:
    return f"{word}s", re.sub("y$", "ies", word), re.sub("(?<=[sxzho])$", "es", word)
