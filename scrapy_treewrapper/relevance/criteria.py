"""Measures the words of documents against the criteria that relevance is inferred from."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import compress
from operator import attrgetter
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .documents import Document
from .table import StopWords, WordTable
from .tokens import tokens_of
from .words import are_words

CRITERIA = ("frequency", "title", "summary", "emphasis", "tagged", "filed", "position")

_PROSE_LENGTH = 100  # Shorter lines are mostly captions, labels and links.
_SHORT_LINE_WEIGHT = 0.5
_METADATA_WEIGHT = 0.15  # These words have criteria of their own, and need only a row.
_SITE_NAME_WEIGHT = 0.3
_LEAST_FULL_TITLE = 0.6  # Being in two of title, headline and address is enough if no word is in all.
_FULL_TAGS = 15  # Past this many words, each tag says less about the page.
_EARLY_WORDS = 50
#: What a tag and a category count for in "filed".
_OF_A_TAG, _OF_A_CATEGORY = 0.7, 0.35
_NUMBER_WEIGHT = 0.3  # Outside a title, most are prices, dates and counts.

# What a word's use counts for in each of a document's first parts. The other parts only mark words.
_USE_WEIGHTS = (1, _SHORT_LINE_WEIGHT, _METADATA_WEIGHT)
_MARKING_PARTS = ("emphasised", "title", "headline", "address", "site_name", "summary", "tags", "categories")
_WEIGHTS = np.array(_USE_WEIGHTS + (0,) * len(_MARKING_PARTS))
_marking_parts = attrgetter(*_MARKING_PARTS)


def measure(
    documents: Sequence[Document], stop_words_for: StopWords, japanese: bool, words_only: bool
) -> WordTable:
    """The criteria of the default method, each from 0 to 1. `words_only` leaves out numbers and phrases."""
    table, used, with_capital, marks = _count(documents, stop_words_for, japanese, words_only)
    in_title, in_headline, in_address, in_site_name, in_summary, tagged, in_category = np.minimum(
        marks[1:], 1.0
    )
    # The site's name is on all of its pages, and says little about this one.
    own = 1 - (1 - _SITE_NAME_WEIGHT) * in_site_name * (1 - in_title)
    if not words_only:
        is_number = np.char.isdigit(np.array(table.words, "U1"))
        table.is_loose_number = is_number & (in_title + in_headline == 0)
        own = own * np.where(table.is_loose_number, _NUMBER_WEIGHT, 1)
        used = used * np.where(table.is_loose_number, _NUMBER_WEIGHT, 1)
    named = 0.35 * in_title + 0.25 * in_headline + 0.4 * in_address
    counts = np.array([used, marks[0]])
    # One bold word, or a page where no word repeats, is too little evidence for a full value.
    frequency, emphasis = np.log1p(counts) / np.log1p(np.maximum(table.over_document(np.maximum, counts), 2))
    table.columns = {
        "frequency": own * frequency,
        "title": own * named / np.maximum(table.over_document(np.maximum, named), _LEAST_FULL_TITLE),
        "summary": own * in_summary,
        "emphasis": own * (1 - (1 - emphasis) * (1 - with_capital / (used + 1))),
        "tagged": own * tagged * _FULL_TAGS / np.maximum(table.over_document(np.add, tagged), _FULL_TAGS),
        "position": 1 / (1 + table.ranks / _EARLY_WORDS),
    }
    table.columns["filed"] = np.minimum(
        _OF_A_TAG * table.columns["tagged"] + _OF_A_CATEGORY * own * in_category, 1
    )
    return table


def _count(
    documents: Sequence[Document], stop_words_for: StopWords, japanese: bool, words_only: bool
) -> tuple[WordTable, NDArray[Any], NDArray[Any], NDArray[Any]]:
    """For each word: how much it is used, how much with a capital, and how often in each marking part."""
    tokens = tokens_of([_parts(document) for document in documents], japanese)
    weights = _WEIGHTS[tokens.part]
    is_used = weights[tokens.is_first] > 0
    used_words = compress(tokens.distinct, is_used.tolist())
    stop_words = stop_words_for(used_words if len(documents) == 1 else dict.fromkeys(used_words))
    has_row = is_used & np.frombuffer(bytes(are_words(tokens.distinct, stop_words, not words_only)), bool)
    sizes = np.bincount(tokens.document[tokens.is_first][has_row], minlength=len(documents))
    table = WordTable(list(compress(tokens.distinct, has_row.tolist())), sizes.tolist())
    if len(documents) == 1 and not words_only:
        table.tokens, table.lines = tokens, documents[0].lines
    # Rows are counted from 1 here, and row 0 takes the tokens that have none.
    row, rows = (has_row.cumsum() * has_row)[tokens.entry], 1 + len(table.words)
    used = np.bincount(row, weights, rows)
    with_capital = np.bincount(row, weights * tokens.has_capital, rows)
    by_part = np.bincount(tokens.part * rows + row, minlength=len(_WEIGHTS) * rows).reshape(-1, rows)
    return table, used[1:], with_capital[1:], by_part[len(_USE_WEIGHTS) :, 1:]


def _parts(document: Document) -> tuple[str, ...]:
    return (
        " ".join([line for line in document.lines if len(line) >= _PROSE_LENGTH]),
        " ".join([line for line in document.lines if len(line) < _PROSE_LENGTH]),
        f"{document.title} {document.summary} {document.tags}".lower(),
        *_marking_parts(document),
    )
