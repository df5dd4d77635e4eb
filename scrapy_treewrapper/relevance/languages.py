"""Stop words, and which language's apply to a page."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable
from functools import cache, lru_cache
from itertools import chain, filterfalse, islice

import stopwordsiso

from ..errors import TreeWrapperError
from .words import is_word, spaced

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
            known = ", ".join(sorted(stopwordsiso.langs()))
            raise TreeWrapperError(f'There are no stop words for the language "{code}". Use one of: {known}.')
    return codes


def detect_languages(words: Iterable[str], declared: str) -> tuple[str, ...]:
    """The languages whose stop words are among these distinct words.

    Templates often declare the wrong language, so the declaration only decides close calls.
    """
    votes_of = _votes()
    sample = [word for word in islice(words, _SAMPLE_WORDS) if word in votes_of]
    votes = Counter(chain.from_iterable(map(votes_of.__getitem__, sample)))
    votes.update({declared: _DECLARED_VOTES} if stopwordsiso.has_lang(declared) else {"en": _ENGLISH_VOTES})
    [(first, most)] = votes.most_common(1)
    unexplained = filterfalse(_stop_words(first).__contains__, sample)
    second = Counter(chain.from_iterable(map(votes_of.__getitem__, unexplained))).most_common(1)
    return (first, *(code for code, count in second if count >= max(_SECOND_SHARE * most, _SECOND_VOTES)))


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
def _votes() -> dict[str, list[str]]:
    """The languages that each stop word votes for. One that few languages share votes several times."""
    index = defaultdict(list)
    for code in sorted(stopwordsiso.langs()):
        for word in _stop_words(code):
            # The English list holds every country code, which would make any text look English.
            is_code = code == "en" and len(word) == 2 and word not in _SHORT_ENGLISH
            if is_word(word) and not is_code:
                index[word].append(code)
    return {
        word: codes * (4 if len(codes) == 1 else 2 if len(codes) <= 3 else 1) for word, codes in index.items()
    }
