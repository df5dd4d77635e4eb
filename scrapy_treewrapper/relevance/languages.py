"""Stop words, and which language's apply to a page."""

from __future__ import annotations

import struct
from collections import defaultdict
from collections.abc import Iterable
from functools import cache, lru_cache
from itertools import filterfalse, islice

import stopwordsiso

from ..errors import TreeWrapperError
from .words import only_words, spaced

_CODES = sorted(stopwordsiso.langs())
_PLACES = {code: place for place, code in enumerate(_CODES)}
_ALIASES = {"nb": "no", "nn": "no", "iw": "he", "in": "id", "fil": "tl", "cmn": "zh"}
_SHORT_ENGLISH = {"an", "as", "at", "be", "by", "if", "in", "is", "it", "of", "on", "or", "to", "we"}
_SAMPLE_WORDS = 150
# A second language counts when it has this share of the first one's votes, as on a bilingual page.
_SECOND_SHARE, _SECOND_VOTES = 0.25, 14
_DECLARED_VOTES, _ENGLISH_VOTES = 6, 4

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
            known = ", ".join(_CODES)
            raise TreeWrapperError(f'There are no stop words for the language "{code}". Use one of: {known}.')
    return codes


def detect_languages(words: Iterable[str], declared: str) -> tuple[str, ...]:
    """The languages whose stop words are among these distinct words.

    Templates often declare the wrong language, so the declaration only decides close calls.
    """
    votes_of = _votes()
    sample = list(filter(votes_of.__contains__, islice(words, _SAMPLE_WORDS)))
    bonus = _vote(declared, _DECLARED_VOTES) if declared in _PLACES else _vote("en", _ENGLISH_VOTES)
    first, most = _winner([*map(votes_of.__getitem__, sample), bonus])
    unexplained = filterfalse(_stop_words(first).__contains__, sample)
    second, count = _winner(list(map(votes_of.__getitem__, unexplained)))
    return (first, second) if count >= max(_SECOND_SHARE * most, _SECOND_VOTES) else (first,)


def _vote(code: str, times: int) -> int:
    """Votes are one long number with two bytes for each language, so that a single sum counts them all."""
    return times << 16 * _PLACES[code]


def _winner(ballots: list[int]) -> tuple[str, int]:
    """The language with the most votes, and their number. In a tie, the one that was named first."""
    totals = _unpacked(sum(ballots))
    most = max(totals)
    if totals.count(most) > 1 and most:
        tied = [place for place, total in enumerate(totals) if total == most]
        return next(
            _CODES[place] for votes in map(_unpacked, ballots) for place in tied if votes[place]
        ), most
    return _CODES[totals.index(most)], most


def _unpacked(votes: int) -> tuple[int, ...]:
    return struct.unpack(f"<{len(_CODES)}H", votes.to_bytes(2 * len(_CODES), "little"))


@lru_cache(maxsize=64)
def stop_words_of(languages: tuple[str, ...], extra: frozenset[str] = frozenset()) -> frozenset[str]:
    words = extra.union(*map(_stop_words, languages))
    own = _stop_words(languages[0])
    if sum(map(str.isascii, own)) * 10 < len(own):
        return words | _stop_words("en")  # Among other scripts, Latin letters are nearly always English.
    return words


@cache
def _stop_words(code: str) -> frozenset[str]:
    listed = stopwordsiso.stopwords(code)
    if code not in ("ja", "zh"):  # Respell them as a page's words are. Those two need no respelling.
        listed = {line.strip() for line in spaced("\n".join(listed), japanese=True).lower().splitlines()}
    return frozenset(listed - {"", *_SUBJECTS.get(code, "").split()})


@cache
def _votes() -> dict[str, int]:
    """What each stop word votes for."""
    index = defaultdict(list)
    for code in _CODES:
        for word in only_words(_stop_words(code)):
            # The English list holds every country code, which would make any text look English.
            if code != "en" or len(word) != 2 or word in _SHORT_ENGLISH:
                index[word].append(code)
    return {word: _ballot(tuple(codes)) for word, codes in index.items()}


@cache
def _ballot(codes: tuple[str, ...]) -> int:
    """A word that few languages share votes several times."""
    return sum(_vote(code, 4 if len(codes) == 1 else 2 if len(codes) <= 3 else 1) for code in codes)
