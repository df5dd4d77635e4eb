"""Relevance vectors of pages and of their records."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from functools import partial
from itertools import chain, islice, repeat
from typing import TYPE_CHECKING, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ..documents.page import Page, PageLike, as_page
from ..errors import TreeWrapperError
from . import criteria, paper
from .documents import Document, declared_language, page_as_written, page_content, record_document
from .fuzzy import Floats
from .options import Options
from .table import Table
from .words import looks_japanese

if TYPE_CHECKING:
    from ..wrappers.base import Match

Vector: TypeAlias = list[tuple[str, float]]

_DIGITS = 4
_STEADY_DIGITS = 9  # Rounding keeps the order the same on machines whose last bits differ.
_BATCH = 2000  # Records measured together: enough to share numpy's overhead, few enough to bound memory.
_LEAST_RECORDS_FOR_TEMPLATE = 3
_TEMPLATE_SHARE = 0.8


class Vectorizer:
    """Gives vectors of the `top` most relevant words, or of all words if `top` is None."""

    def __init__(self, options: Options, top: int | None = 10) -> None:
        if top is not None and (isinstance(top, bool) or not isinstance(top, int | np.integer) or top < 0):
            raise TreeWrapperError(f"The number of keywords must be a whole number, 0 or more, not {top!r}.")
        self.options, self.top = options, top

    def of_page(self, page: PageLike) -> Vector:
        page = as_page(page)
        return self.of_documents([self.read(page)], declared_language(page))[0]

    def of_records(self, page: Page, matches: Sequence[Match]) -> list[Vector]:
        """A vector for each record. An HTML page's single record gets the page's."""
        if len(matches) == 1 and not matches[0].elements and not page.is_json:
            return [self.of_page(page)]
        documents = [record_document(match) for match in matches]
        _mark_template(documents)
        return self.of_documents(documents, declared_language(page))

    def of_documents(self, documents: Sequence[Document], language: str = "") -> list[Vector]:
        batches = (documents[start : start + _BATCH] for start in range(0, len(documents), _BATCH))
        return [vector for batch in batches for vector in self._vectors(self.measure(batch, language))]

    def read(self, page: Page) -> Document:
        return page_content(page) if self.options.method == "fuzzy" else page_as_written(page)

    def relevance(self, table: Table) -> Floats:
        if self.options.rules is not None:
            exact = self.options.rules.relevance.infer(table.columns)
        else:
            weights = self.options.coefficients.items()
            exact = np.array(sum(weight * table.columns[name] for name, weight in weights))
        return exact.round(_STEADY_DIGITS)

    def best_rows(self, table: Table, relevance: Floats) -> NDArray[np.intp]:
        """The rows of each document's best words in turn. Ties go to the more frequent, then the earlier."""
        document = np.arange(len(table.sizes)).repeat(table.sizes)
        order = np.lexsort((-table.columns["frequency"].round(_STEADY_DIGITS), -relevance, document))
        return np.asarray(order if self.top is None else order[table.ranks() < min(self.top, len(order))])

    def measure(self, documents: Sequence[Document], language: str) -> Table:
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
        return criteria.measure(documents, stop_words_for, japanese)

    def _vectors(self, table: Table) -> list[Vector]:
        relevance = self.relevance(table)
        rows = self.best_rows(table, relevance)
        words = map(table.words.__getitem__, rows.tolist())
        entries = zip(words, map(round, relevance[rows].tolist(), repeat(_DIGITS)), strict=True)
        top = len(rows) if self.top is None else self.top
        return [list(islice(entries, min(size, top))) for size in table.sizes]


def _mark_template(documents: Sequence[Document]) -> None:
    records_with = Counter(chain.from_iterable([set(document.lines) for document in documents]))
    least = max(_LEAST_RECORDS_FOR_TEMPLATE, _TEMPLATE_SHARE * len(documents))
    template = frozenset(line for line, count in records_with.items() if count >= least)
    for document in documents:
        document.template = template
