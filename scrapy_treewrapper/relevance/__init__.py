"""How relevant each word is to a page, and classifiers that work on those vectors."""

from __future__ import annotations

from collections.abc import Iterable, Mapping

from ..documents.inputs import PageLike
from ..errors import TreeWrapperError
from ..storage.files import PathLike
from .classifier import Classifier, ClassName, load_classifier
from .options import KeywordOptions, text_list
from .topics import Topic
from .training import TrainingSet, train
from .vectors import Vectorizer

__all__ = ["Classifier", "keywords", "load_classifier", "rank", "train_classifier"]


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
    return Vectorizer(KeywordOptions.checked(method, language, stop_words, rules, coefficients), top).of_page(
        page
    )


def rank(
    pages: Iterable[PageLike],
    topic: str | Iterable[str],
    method: str = "fuzzy",
    *,
    language: str | Iterable[str] | None = None,
    stop_words: Iterable[str] | None = None,
    rules: PathLike | None = None,
    coefficients: Mapping[str, float] | None = None,
) -> list[tuple[int, float]]:
    """Each page's index with its match from 0 to 1, best first. Pages are read once and not kept.

    `topic` is words or phrases, as a list or with commas between. The rest is as for `keywords`.
    """
    if isinstance(pages, str | bytes) or not isinstance(pages, Iterable):
        raise TreeWrapperError("Ranking needs a list of pages, and then the topic.")
    vectorizer = Vectorizer(KeywordOptions.checked(method, language, stop_words, rules, coefficients), None)
    wanted = Topic(text_list(topic, "The topic"), vectorizer.options)
    matches = (wanted.match(dict(vectorizer.of_page(page))) for page in pages)
    return sorted(enumerate(matches), key=lambda pair: -pair[1])


def train_classifier(
    pairs: Iterable[tuple[PageLike, ClassName]],
    method: str = "fuzzy",
    classifier: str = "linear",
    *,
    language: str | Iterable[str] | None = None,
    stop_words: Iterable[str] | None = None,
    rules: PathLike | None = None,
    coefficients: Mapping[str, float] | None = None,
) -> Classifier:
    """Learn to tell pages apart from `(page, class)` pairs, which are read once and not kept.

    `classifier` is "linear" or "gaussian". The other arguments are those of `keywords`.
    """
    pages = TrainingSet(KeywordOptions.checked(method, language, stop_words, rules, coefficients), classifier)
    for pair in pairs:
        if not isinstance(pair, tuple | list) or len(pair) != 2:
            raise TreeWrapperError(f"Training needs (page, class) pairs, not {type(pair).__name__} values.")
        pages.add(*pair)
    return train(pages)
