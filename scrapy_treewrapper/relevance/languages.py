"""Stop words, and which language's apply to a page."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable
from functools import cache, lru_cache
from itertools import islice

import stopwordsiso

from ..errors import TreeWrapperError
from .words import spaced

_ALIASES = {"nb": "no", "nn": "no", "iw": "he", "in": "id", "fil": "tl", "cmn": "zh"}
_SHORT_ENGLISH = {"an", "as", "at", "be", "by", "if", "in", "is", "it", "of", "on", "or", "to", "we"}
_SAMPLE_WORDS = 200
# A second language counts when it has this share of the first one's evidence, as on a bilingual page.
_SECOND_SHARE, _SECOND_EVIDENCE = 0.3, 3.0

# The package merges lists made for many purposes, and so holds words that pages are really about.
_SUBJECTS = {
    "en": "ad ai bill computer course fire gm home hp index information interest io man men microsoft mill "
    "mine ml mug net netscape novel pr research ring room rooms shed shell state states system test text tv "
    "uk ui vol web website work world",
    "de": "mensch menschen mittel ordnung recht rechte",
}


def language_code(tag: str) -> str:
    """The language of a tag such as pt-BR, without its region."""
    code = tag.strip().lower().replace("_", "-").partition("-")[0]
    return _ALIASES.get(code, code)


def checked_languages(tags: Iterable[str]) -> tuple[str, ...]:
    """The codes of languages that a user named."""
    codes = tuple(language_code(tag) for tag in tags)
    for code in codes:
        if not stopwordsiso.has_lang(code):
            known = ", ".join(sorted(stopwordsiso.langs()))
            raise TreeWrapperError(f'There are no stop words for the language "{code}". Use one of: {known}.')
    return codes


def detect_languages(words: Iterable[str], declared: str) -> tuple[str, ...]:
    """The languages whose stop words are among these distinct words.

    Templates often declare the wrong language, so the declaration only decides close calls.
    """
    evidence: dict[str, float] = defaultdict(float)
    if stopwordsiso.has_lang(declared):
        evidence[declared] = 1.5
    else:
        evidence["en"] = 0.9
    for shares in filter(None, map(_shares_of_languages().get, islice(words, _SAMPLE_WORDS))):
        for code, share in shares:
            evidence[code] += share
    first, *others = sorted(evidence, key=lambda code: (-evidence[code], code))
    enough = max(_SECOND_SHARE * evidence[first], _SECOND_EVIDENCE)
    return (first, *(code for code in others[:1] if evidence[code] >= enough))


@lru_cache(maxsize=64)
def stop_words_of(languages: tuple[str, ...], extra: frozenset[str] = frozenset()) -> frozenset[str]:
    words = extra.union(*map(_stop_words, languages))
    if sum(map(str.isascii, _stop_words(languages[0]))) * 4 < len(_stop_words(languages[0])):
        return words | _stop_words("en")  # Among other scripts, Latin letters are nearly always English.
    return words


@cache
def _stop_words(code: str) -> frozenset[str]:
    listed = stopwordsiso.stopwords(code)
    if code not in ("ja", "zh"):  # Respell them as a page's words are. Those two need no respelling.
        listed = {line.strip() for line in spaced("\n".join(listed), japanese=True).lower().splitlines()}
    return frozenset(listed - {"", *_SUBJECTS.get(code, "").split()})


@cache
def _shares_of_languages() -> dict[str, list[tuple[str, float]]]:
    """The evidence that each stop word gives: one point, shared by the languages that have it."""
    index = defaultdict(list)
    for code in sorted(stopwordsiso.langs()):
        for word in _stop_words(code):
            # The English list holds every country code, which would make any text look English.
            if code != "en" or len(word) > 2 or word in _SHORT_ENGLISH:
                index[word].append(code)
    # A word of many languages says almost nothing, and would take the most time to count.
    return {
        word: [(code, 1 / len(codes)) for code in codes] for word, codes in index.items() if len(codes) <= 8
    }
