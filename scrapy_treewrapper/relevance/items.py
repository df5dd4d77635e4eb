"""The vector of an item whose page is gone, as a pipeline or a feed has it."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import Any

from .documents import Document, texts_in
from .vectors import Vectorizer

_MAX_TEXT = 100_000


def item_vector(values: Iterable[Any], vectorizer: Vectorizer) -> dict[str, float]:
    """The item's keywords, which are only its top few, filled out with the words of its other values."""
    lines: list[str] = []
    keywords: list[Mapping[str, Any]] = []
    for value in values:
        if isinstance(value, list) and value and all(map(_is_keyword, value)):
            keywords += value
        else:
            lines += [text[:_MAX_TEXT] for text in texts_in(value) if not _is_address(text)]
    vector = dict(vectorizer.of_documents([Document(lines)])[0])
    for entry in keywords:
        for word in entry["word"].split():
            vector[word] = max(vector.get(word, 0), entry["relevance"])
    return vector


def _is_keyword(entry: Any) -> bool:
    return (
        isinstance(entry, Mapping)
        and isinstance(entry.get("word"), str)
        and isinstance(relevance := entry.get("relevance"), int | float)
        and 0 <= relevance <= 1
    )


def _is_address(text: str) -> bool:
    return text[:8].lower().startswith(("http://", "https://"))
