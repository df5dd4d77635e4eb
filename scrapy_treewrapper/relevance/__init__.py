"""How relevant each word is to a page, and classifiers that work on those vectors."""

from __future__ import annotations

from collections.abc import Iterable, Mapping

from ..page import PageLike
from ..storage import PathLike
from .options import Options
from .vectors import Vectorizer

__all__ = ["keywords"]


def keywords(
    page: PageLike,
    top: int | None = 10,
    method: str = "fuzzy",
    *,
    language: str | Iterable[str] | None = None,
    stop_words: Iterable[str] | None = None,
    rules: PathLike | None = None,
    coefficients: Mapping[str, float] | None = None,
) -> list[tuple[str, float]]:
    """The page's `top` words (all of them for None) with their relevance from 0 to 1, best first.

    `method` is "fuzzy", "fuzzy-classic" or "analytical". `language` replaces the detected one, and
    `stop_words` adds to that language's. `rules` is a file that replaces a fuzzy method's rules;
    `coefficients` weighs the analytical method's frequency, title, emphasis and position.
    """
    return Vectorizer(Options.checked(method, language, stop_words, rules, coefficients), top).of_page(page)
