"""The words and numbers of many texts at once, as arrays, so that no Python code runs for each of them."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import chain, count, islice
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from .words import MAX_DISTINCT_WORDS, check_distinct, pieces_of, spaced

_SPACE, _LINE_BREAK = ord(" "), ord("\n")


class Tokens(NamedTuple):
    """Each array has an entry for each token, in the order of the texts."""

    #: The different tokens of each document, in lower case and in order of first use.
    distinct: list[str]
    #: Where the token is in `distinct`.
    entry: NDArray[np.intp]
    is_first: NDArray[np.bool_]
    has_capital: NDArray[np.bool_]
    document: NDArray[np.intp]
    #: Which of its document's texts the token is in.
    part: NDArray[np.intp]


def tokens_of(documents: Sequence[Sequence[str]], japanese: bool) -> Tokens:
    """Each document is given as the same number of texts."""
    lines = [text.replace("\n", " ") for text in chain.from_iterable(documents)]
    text = spaced("\n".join(["", *lines]), japanese, each_line=True)
    lower = text.lower()
    line, has_capital = map(np.concatenate, zip(*_places(text, lower), strict=True))
    document, part = np.divmod(line, len(documents[0]))
    words, places = chain.from_iterable(map(str.split, pieces_of(lower))), count()
    distinct: list[str] = []
    first_places: list[int] = []
    for size in np.bincount(document).tolist():
        first_place: dict[str, int] = {}
        for done in range(0, size, MAX_DISTINCT_WORDS):
            some = islice(words, min(size - done, MAX_DISTINCT_WORDS))
            first_places += map(first_place.setdefault, some, places)
            check_distinct(len(first_place))
        distinct += first_place
    first = np.fromiter(first_places, np.intp, len(line))
    is_first = first == np.arange(len(first))
    return Tokens(distinct, (is_first.cumsum() - 1)[first], is_first, has_capital, document, part)


def _places(text: str, lower: str) -> Iterator[tuple[NDArray[Any], NDArray[Any]]]:
    """For the tokens of each piece of a text that starts with a line break: their lines, and capitals."""
    line = -1
    for piece, lower_piece in zip(pieces_of(text), pieces_of(lower), strict=True):
        codes = _codes(piece)
        is_solid = codes > _SPACE
        starts = (is_solid[1:] > is_solid[:-1]).nonzero()[0] + 1
        breaks = (codes == _LINE_BREAK).nonzero()[0]
        capitals = (codes != _codes(lower_piece)).nonzero()[0]
        has_capital = np.zeros(len(starts), bool)
        has_capital[starts.searchsorted(capitals, "right") - 1] = True
        yield line + breaks.searchsorted(starts), has_capital
        line += len(breaks)


def _codes(text: str) -> NDArray[Any]:
    if text.isascii():
        return np.frombuffer(text.encode(), np.uint8)
    return np.frombuffer(text.encode("utf-32-le"), "<u4")
