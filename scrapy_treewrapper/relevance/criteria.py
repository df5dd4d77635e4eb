"""Measures the words of documents against the criteria that relevance is inferred from."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import chain, count, filterfalse
from typing import Any, TypeAlias

import numpy as np

from .documents import Document
from .fuzzy import Floats
from .words import count_words, is_word, spaced

#: Given the distinct words of some text, the stop words that apply to it.
StopWords: TypeAlias = Callable[[Iterable[str]], frozenset[str]]

CRITERIA = ("frequency", "title", "summary", "emphasis", "tagged", "position")

_PROSE_LENGTH = 100  # Shorter lines are mostly captions, labels and links.
_SHORT_LINE_WEIGHT = 0.5
_TEMPLATE_WEIGHT = 0.15
_METADATA_WEIGHT = 0.15  # These words have criteria of their own, and need only a row.
_SITE_NAME_WEIGHT = 0.3
_LEAST_FULL_TITLE = 0.6  # Being in two of title, headline and address is enough if no word is in all.
_FULL_TAGS = 15  # Past this many words, each tag says less about the page.
_EARLY_WORDS = 50


class Table:
    """A row for each word of each document, and a column for each criterion."""

    def __init__(self, found: Iterable[Iterable[str]], stop_words: frozenset[str]) -> None:
        words = [list(filter(is_word, filterfalse(stop_words.__contains__, tokens))) for tokens in found]
        self.words = list(chain.from_iterable(words))
        #: How many rows each document has.
        self.sizes = list(map(len, words))
        self.columns: dict[str, Floats] = {}
        self._lengths = np.array([size for size in self.sizes if size], dtype=int)
        self._starts = self._lengths.cumsum() - self._lengths
        next_row = count()
        #: For each document, the row of each of its words.
        self.rows = [dict(zip(own, next_row, strict=False)) for own in words]

    def column(self, counts: Sequence[Mapping[str, float]]) -> Floats:
        """Each row's count, given the counts of each document."""
        rows: list[int] = []
        values: list[float] = []
        for row_of, counted in zip(self.rows, counts, strict=True):
            shared = list(filter(row_of.__contains__, counted))
            rows += map(row_of.__getitem__, shared)
            values += map(counted.__getitem__, shared)
        column = np.zeros(len(self.words))
        column[np.fromiter(rows, int, len(rows))] = np.fromiter(values, float, len(values))
        return column

    def over_document(self, operation: np.ufunc, values: Floats) -> Floats:
        """For each row, the sum, maximum or minimum of `values` in its document."""
        return operation.reduceat(values, self._starts).repeat(self._lengths)


def measure(documents: Sequence[Document], stop_words_for: StopWords, japanese: bool) -> Table:
    """The criteria of the default method, each from 0 to 1."""

    def counted(text: str) -> Mapping[str, int]:
        return count_words(spaced(text, japanese).lower()) if text else {}

    def column(part: str) -> Floats:
        return table.column([counted(getattr(document, part)) for document in documents])

    def has(part: str) -> Floats:
        return np.minimum(column(part), 1)

    def log_share(values: Floats) -> Floats:
        # One bold word, or a page where no word repeats, is too little evidence for a full value.
        return np.log1p(values) / np.log1p(np.maximum(table.over_document(np.maximum, values), 2))

    uses, capitals = zip(*(_uses(document, japanese) for document in documents), strict=True)
    stop_words = stop_words_for(uses[0] if len(uses) == 1 else dict.fromkeys(chain.from_iterable(uses)))
    table = Table(uses, stop_words)
    rows_used = (map(own.__getitem__, rows) for own, rows in zip(uses, table.rows, strict=True))
    used = np.fromiter(chain.from_iterable(rows_used), float, len(table.words))
    in_title = has("title")
    # The site's name is on all of its pages, and says little about this one.
    own = 1 - (1 - _SITE_NAME_WEIGHT) * has("site_name") * (1 - in_title)
    capitalised = table.column(capitals) / (used + 1)
    named = 0.35 * in_title + 0.25 * has("headline") + 0.4 * has("address")
    tagged = has("tags")
    row = np.arange(len(used), dtype=float)
    rank = row - table.over_document(np.minimum, row)
    table.columns = {
        "frequency": own * log_share(used),
        "title": own * named / np.maximum(table.over_document(np.maximum, named), _LEAST_FULL_TITLE),
        "summary": own * has("summary"),
        "emphasis": own * (1 - (1 - log_share(column("emphasised"))) * (1 - capitalised)),
        "tagged": own * tagged * _FULL_TAGS / np.maximum(table.over_document(np.add, tagged), _FULL_TAGS),
        "position": 1 / (1 + rank / _EARLY_WORDS),
    }
    return table


def _uses(document: Document, japanese: bool) -> tuple[dict[str, float], dict[str, float]]:
    """How much each word is used, in order of first use, and how much of that is with a capital."""
    lines, template = document.lines, document.template
    own = [line for line in lines if line not in template] if template else lines
    prose = "\n".join([line for line in own if len(line) >= _PROSE_LENGTH])
    spellings: dict[str, Any] = count_words(spaced(prose, japanese))
    for texts, weight in (
        ([line for line in own if len(line) < _PROSE_LENGTH], _SHORT_LINE_WEIGHT),
        ([line for line in lines if line in template] if template else [], _TEMPLATE_WEIGHT),
        ([f"{document.title} {document.summary} {document.tags}".lower()], _METADATA_WEIGHT),
    ):
        for spelling, times in count_words(spaced("\n".join(texts), japanese)).items() if texts else ():
            spellings[spelling] = spellings.get(spelling, 0) + times * weight
    # Most spellings are words as they stand, so only the others are visited, to correct their totals.
    uses = dict(zip(map(str.lower, spellings), spellings.values(), strict=True))
    capitals: dict[str, float] = {}
    for spelling in filterfalse(str.islower, spellings):
        if (word := spelling.lower()) != spelling:
            capitals[word] = total = capitals.get(word, 0) + spellings[spelling]
            uses[word] = total + spellings.get(word, 0)
    return uses, capitals
