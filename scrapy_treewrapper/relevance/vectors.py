"""Relevance vectors of pages and of their records."""

from __future__ import annotations

import math
import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import accumulate, chain, islice, repeat
from typing import TYPE_CHECKING, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ..documents.inputs import PageLike, as_page
from ..documents.page import Page
from ..errors import TreeWrapperError
from ..judgement.sampling import spread
from . import criteria, paper
from .documents import Document, declared_language, page_as_written, page_content, record_document
from .fuzzy import Floats
from .options import KeywordOptions
from .phrases import Phrases
from .table import WordTable
from .words import looks_japanese

if TYPE_CHECKING:
    from ..wrappers.base import Match

Vector: TypeAlias = list[tuple[str, float]]

_DIGITS = 4
_STEADY_DIGITS = 9  # Rounding keeps the order the same on machines whose last bits differ.
_BATCH = 2000  # Records measured together: enough to share numpy's overhead, few enough to bound memory.
_LEAST_RECORDS_FOR_TEMPLATE = 3
_TEMPLATE_SHARE = 0.8
_SAMPLE = 10
_LONGEST_LABEL = 30
#: The characters of a long page from which its best words are chosen.
_OPENING, _OF_THE_REST = 2000, 2000
_WORD = re.compile(r"[^\W\d_]{2,}")


class Vectorizer:
    """Gives vectors of the `top` most relevant words, or of all words if `top` is None.

    `words_only` leaves out numbers and phrases, as the vectors that classifiers are trained on do.
    """

    def __init__(self, options: KeywordOptions, top: int | None = 10, words_only: bool = False) -> None:
        if top is not None and (isinstance(top, bool) or not isinstance(top, int | np.integer) or top < 0):
            raise TreeWrapperError(f"The number of keywords must be a whole number, 0 or more, not {top!r}.")
        self.options, self.top, self._words_only = options, top, words_only

    def of_page(self, page: PageLike) -> Vector:
        page = as_page(page)
        document = self.read(page)
        if self.top is not None and self.options.method == "fuzzy" and not self._words_only:
            document.lines = _abridged(document.lines)
        return self.of_documents([document], declared_language(page))[0]

    def of_records(self, page: Page, matches: Sequence[Match]) -> list[Vector]:
        """A vector for each record. An HTML page's single record gets the page's."""
        if len(matches) == 1 and not matches[0].elements and not page.is_json:
            return [self.of_page(page)]
        documents = [record_document(match) for match in matches]
        _drop_template(documents)
        return self.of_documents(documents, declared_language(page))

    def of_documents(self, documents: Sequence[Document], language: str = "") -> list[Vector]:
        batches = (documents[start : start + _BATCH] for start in range(0, len(documents), _BATCH))
        return [vector for batch in batches for vector in self._vectors(self.measure(batch, language))]

    def read(self, page: Page) -> Document:
        return page_content(page) if self.options.method == "fuzzy" else page_as_written(page)

    def relevance(self, table: WordTable) -> Floats:
        if self.options.rules is not None:
            exact = self.options.rules.relevance.infer(table.columns)
        else:
            weights = self.options.coefficients.items()
            exact = np.array(sum(weight * table.columns[name] for name, weight in weights))
        return exact.round(_STEADY_DIGITS)

    def best_rows(self, table: WordTable, relevance: Floats) -> NDArray[np.intp]:
        """The rows of each document's best words in turn. Ties go to the more frequent, then the earlier."""
        document, is_unwanted = table.documents, table.is_loose_number & (self.top is not None)
        frequency = table.columns["frequency"].round(_STEADY_DIGITS)
        order = np.lexsort((-frequency, -relevance, is_unwanted, document))
        # Words that join in a phrase leave their places to others.
        most = len(order) if self.top is None else min(self.top * (3 if table.tokens else 1), len(order))
        return np.asarray(order[(table.ranks < most) & ~is_unwanted[order]])

    def measure(self, documents: Sequence[Document], language: str) -> WordTable:
        named = self.options.languages or (language,)
        sample = "".join(document.title + "".join(document.lines) for document in documents)
        japanese = named[0] == "ja" or (named[0] != "zh" and looks_japanese(sample))
        stop_words_for = partial(
            self.options.stop_words_for, declared_language="ja" if japanese else language
        )
        rules = self.options.rules
        if rules is None:
            return paper.measure_analytical(documents, stop_words_for, japanese)
        if rules.position is not None:
            return paper.measure_fuzzy(documents, stop_words_for, japanese, rules.position)
        return criteria.measure(documents, stop_words_for, japanese, self._words_only)

    def _vectors(self, table: WordTable) -> list[Vector]:
        relevance = self.relevance(table)
        rows = self.best_rows(table, relevance)
        words = map(table.words.__getitem__, rows.tolist())
        entries = zip(words, map(round, relevance[rows].tolist(), repeat(_DIGITS)), strict=True)
        if table.tokens and self.top is not None:
            return [
                list(islice(_in_phrases(entries, Phrases(table.tokens, table.words, table.lines)), self.top))
            ]
        sizes = np.bincount(table.documents[rows], minlength=len(table.sizes)).tolist()
        return [list(islice(entries, size)) for size in sizes]


def _abridged(lines: list[str]) -> list[str]:
    """A long text's opening, and lines from all over its rest. They have the same few best words."""
    ends = list(accumulate(map(len, lines)))
    if not ends or ends[-1] <= _OPENING + _OF_THE_REST:
        return lines
    count = bisect_left(ends, _OPENING) + 1
    return lines[:count] + lines[count :: math.ceil((ends[-1] - _OPENING) / _OF_THE_REST)]


def _in_phrases(entries: Iterable[tuple[str, float]], phrases: Phrases) -> Iterator[tuple[str, float]]:
    """A phrase is as relevant as its best word."""
    given: set[str] = set()
    for word, relevance in entries:
        if word not in given:
            phrase = phrases.around(word)
            yield " ".join(phrase) if given.isdisjoint(phrase) else word, relevance
            given.update(phrase)


def _drop_template(documents: Sequence[Document]) -> None:
    """Such as "Add to basket": a line that records share and no field holds, or a short one in nearly all."""
    records_with = Counter(chain.from_iterable([set(document.lines) for document in documents]))
    most = max(_LEAST_RECORDS_FOR_TEMPLATE, _TEMPLATE_SHARE * len(documents))
    for document in documents:
        values = document.values
        document.lines = [
            line
            for line in document.lines
            if line == document.title
            or records_with[line] == 1
            or (line in values and (records_with[line] < most or len(line) > _LONGEST_LABEL))
        ]
    # The same words may stand in one line with a value, as in "$5 In stock".
    if len(documents) >= _LEAST_RECORDS_FOR_TEMPLATE:
        first, *others = ("\n".join(document.lines) for document in spread(documents, _SAMPLE))
        shared = {
            word
            for word in _WORD.findall(first)
            if word not in documents[0].values
            and 1 + sum(word in other for other in others) >= _TEMPLATE_SHARE * (1 + len(others))
        }
        if shared:
            for document in documents:
                unwanted = {word for word in shared if word not in document.values}
                document.lines = [
                    " ".join(w for w in line.split() if w.strip(".,:;!") not in unwanted)
                    for line in document.lines
                ]
