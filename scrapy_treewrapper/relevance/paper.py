"""The criteria of Ribeiro, Fresno, Garcia-Alegre and Guinea: section 3 (analytical) and 4 (fuzzy)."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import chain, count

import numpy as np
from numpy.typing import NDArray

from .documents import Document
from .fuzzy import Floats, FuzzySystem
from .table import StopWords, WordTable
from .words import count_words, only_words, spaced, split_words

CRITERIA = ("frequency", "title", "emphasis", "position")
COEFFICIENTS = {"frequency": 0.30, "title": 0.15, "emphasis": 0.25, "position": 0.30}


@dataclass
class _Occurrences:
    """For each occurrence of a word: its row in the table, and its place among the lines and the words."""

    rows: NDArray[np.int64]
    line_places: Floats
    word_places: Floats

    def total(self, weights: Floats) -> Floats:
        return np.bincount(self.rows, weights).astype(float)


def measure_analytical(documents: Sequence[Document], stop_words_for: StopWords, japanese: bool) -> WordTable:
    """Each count as a share of its document's total."""
    table, occurrences = _count(documents, stop_words_for, japanese)
    counts = table.columns
    is_outer = (occurrences.word_places < 0.25) | (occurrences.word_places >= 0.75)
    position = occurrences.total(np.where(is_outer, 0.75, 0.25))
    table.columns = {name: _share(table, np.add, values) for name, values in counts.items()}
    table.columns["position"] = position / table.over_document(np.add, counts["frequency"])
    return table


def measure_fuzzy(
    documents: Sequence[Document], stop_words_for: StopWords, japanese: bool, position_system: FuzzySystem
) -> WordTable:
    """Each count as a share of its document's highest, and the mean position of a word's occurrences."""
    table, occurrences = _count(documents, stop_words_for, japanese)
    counts = table.columns
    position = occurrences.total(position_system.infer({"line": occurrences.line_places}))
    table.columns = {name: _share(table, np.maximum, values) for name, values in counts.items()}
    table.columns["position"] = position / counts["frequency"]
    return table


def _share(table: WordTable, operation: np.ufunc, counts: Floats) -> Floats:
    """On a page with no title or no emphasis, that criterion is 0."""
    return counts / np.maximum(table.over_document(operation, counts), 1)


def _count(
    documents: Sequence[Document], stop_words_for: StopWords, japanese: bool
) -> tuple[WordTable, _Occurrences]:
    texts = [
        spaced("\n".join(line.replace("\n", " ") for line in document.lines), japanese).lower()
        for document in documents
    ]
    distinct = [count_words(text) for text in texts]
    stop_words = stop_words_for(dict.fromkeys(chain.from_iterable(distinct)))
    words = [only_words(tokens, stop_words) for tokens in distinct]
    table, next_row = WordTable(list(chain.from_iterable(words)), list(map(len, words))), count()
    rows_of_words = [dict(zip(own, next_row, strict=False)) for own in words]
    rows: list[int] = []
    line_places: list[float] = []
    word_places = []
    for text, row_of in zip(texts, rows_of_words, strict=True):
        lines, start = text.split("\n"), len(rows)
        for number, line in enumerate(lines, 1):
            rows += [row_of[word] for word in line.split() if word in row_of]
            line_places += [number / len(lines)] * (len(rows) - len(line_places))
        word_places.append(np.linspace(0, 1, len(rows) - start, endpoint=False))
    occurrences = _Occurrences(np.array(rows, dtype=int), np.array(line_places), np.concatenate(word_places))

    def column(parts: Iterable[str]) -> Floats:
        found = [
            row_of[word]
            for part, row_of in zip(parts, rows_of_words, strict=True)
            for word in split_words(part, japanese)
            if word in row_of
        ]
        return np.bincount(np.array(found, dtype=int), minlength=len(table.words)).astype(float)

    table.columns = {
        "frequency": occurrences.total(np.ones(len(rows))),
        "title": column(document.title for document in documents),
        "emphasis": column(document.emphasised for document in documents),
    }
    return table, occurrences
