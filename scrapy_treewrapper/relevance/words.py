"""Splits text into words, in any script."""

from __future__ import annotations

import re
import unicodedata
from collections import Counter
from collections.abc import Collection, Container, Iterable, Iterator
from itertools import compress

from ..errors import PageError

MAX_WORD_LENGTH = 48
MAX_DISTINCT_WORDS = 1_000_000

_HAN = "\u3005\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff\U00020000-\U0003134f"
_HIRAGANA = "\u3041-\u309f"
_KATAKANA = "\u30a1-\u30fa\u30fc"
# `\w` leaves out the vowel signs of Indic and other scripts, and so would cut their words apart.
_MARKS = "".join(chr(code) for code in range(0x300, 0x2000) if unicodedata.category(chr(code))[0] == "M")

_BLANK_ASCII = bytes(code if code > 127 or code == 10 or chr(code).isalnum() else 32 for code in range(256))
_ASCII = bytes(range(128))
_SIGN = re.compile(rf"[^\x00-\x7f\w{_MARKS}]")
# Soft hyphens, joiners, stress marks and optional Hebrew and Arabic vowels do not make another word.
_IGNORED = re.compile(
    "[\xad\u0301\u0591-\u05bd\u05bf\u05c1\u05c2\u0640\u064b-\u065f\u0670\u200c\u200d\u2060]"
)
# Letters with a second spelling, such as ligatures, full-width forms and accents typed apart.
_RESPELLED = re.compile(
    "[\u0300-\u036f\u0591-\u1fff\u3099\u309a\uf900-\ufdff\ufe70-\ufefc\uff10-\uffdc\U0001d400-\U0001d7ff]"
)
_MAX_SIGN_PASSES = 24
# What normalising would take too long on or spell out: piles of marks, whole phrases in one sign, "TM".
_NOT_NORMALISED = re.compile(r"(?:[^\w\x00-\x7f]|[\uff9e\uff9f]){16,1000}|[\ufdfa\ufdfb™]")
# A list of all the words of a huge text would take ten times its memory.
_PIECE = re.compile(r".{1,500000}\S*", re.DOTALL)
_KANA = re.compile(f"[{_HIRAGANA}{_KATAKANA}]")
_UNSPACED = re.compile(f"[{_HAN}{_HIRAGANA}{_KATAKANA}]{{1,1000}}")
# Japanese writes nouns in kanji or katakana, and grammar in hiragana. A lone kanji is a noun
# before a particle, and otherwise the stem of a verb or adjective.
_JAPANESE_WORD = re.compile(
    f"[{_KATAKANA}]{{2,}}|[{_HAN}]{{2,}}|[{_HAN}](?=[のはがをにとでもやへ]|[^{_HIRAGANA}]|$)"
)


def spaced(text: str, japanese: bool = False, *, each_line: bool = False) -> str:
    """`text` as words and numbers with white space between them. Case and line breaks are kept.

    Han characters are split as Chinese unless `japanese` is set. With `each_line`, lines are separate texts,
    and how one is respelled does not depend on the others.
    """
    data = text.encode(errors="replace")
    if len(data) == len(text):
        return data.translate(_BLANK_ASCII).decode()
    # Most pages have few kinds of character beyond ASCII, so those decide what work the text needs.
    rare = _beyond_ascii(data)
    if _RESPELLED.search(rare):
        if each_line:
            return "\n".join([spaced(line, japanese) for line in text.split("\n")])
        text = unicodedata.normalize("NFKC", _NOT_NORMALISED.sub(" ", text))
        data = text.encode(errors="replace")
        rare = _beyond_ascii(data)
    text = data.translate(_BLANK_ASCII).decode().replace("İ", "I")
    if _IGNORED.search(rare):
        text = _IGNORED.sub("", text)
    signs = _SIGN.findall(rare)
    if len(signs) > _MAX_SIGN_PASSES:
        text = _SIGN.sub(" ", text)
    else:
        for sign in signs:
            text = text.replace(sign, " ")
    if _UNSPACED.search(rare):
        split = _JAPANESE_WORD.findall if japanese else _split_chinese
        text = _UNSPACED.sub(lambda run: f" {' '.join(split(run[0]))} ", text)
    return text


def split_words(text: str, japanese: bool = False, with_numbers: bool = False) -> list[str]:
    """The words of `text`, in lower case."""
    tokens = spaced(text, japanese).lower().split()
    return list(compress(tokens, are_words(tokens, (), with_numbers)))


def count_words(spaced_text: str) -> Counter[str]:
    """The words and numbers of what `spaced` gave, in order of first use."""
    counts: Counter[str] = Counter()
    for piece in pieces_of(spaced_text):
        counts.update(piece.split())
        check_distinct(len(counts))
    return counts


def pieces_of(spaced_text: str) -> Iterator[str]:
    """Pieces of a size that is safe to work on. All but the first start with white space."""
    return (piece[0] for piece in _PIECE.finditer(spaced_text))


def check_distinct(count: int) -> None:
    if count > MAX_DISTINCT_WORDS:
        raise PageError(
            f"The page has more than {MAX_DISTINCT_WORDS:,} different words and numbers, which is the "
            "limit for keywords. Split it."
        )


def are_words(
    tokens: Iterable[str], stop_words: Container[str] = (), with_numbers: bool = False
) -> list[bool]:
    """False for single letters and strings too long to be read. Numbers include such as "4k"."""
    return [
        token not in stop_words
        and (1 < len(token) <= MAX_WORD_LENGTH or (len(token) == 1 and token > "\u3005"))
        if token[0].isalpha()
        else with_numbers and token[0].isdigit() and len(token) <= MAX_WORD_LENGTH
        for token in tokens
    ]


def only_words(tokens: Collection[str], stop_words: Container[str] = ()) -> list[str]:
    return list(compress(tokens, are_words(tokens, stop_words)))


def is_unspaced(word: str) -> bool:
    """Whether `word` is in a script that puts no spaces between words."""
    return _UNSPACED.match(word) is not None


def looks_japanese(text: str) -> bool:
    """Whether kana are more than an occasional quotation among the Han characters of `text`."""
    if text.isascii():
        return False
    unspaced = "".join(_UNSPACED.findall(text.encode(errors="replace").translate(None, _ASCII).decode()))
    return len(_KANA.findall(unspaced)) * 10 > len(unspaced)


def _beyond_ascii(data: bytes) -> str:
    return "".join(set(data.translate(None, _ASCII).decode()))


def _split_chinese(run: str) -> list[str]:
    try:
        import rjieba  # Its dictionary is large, and most crawls never need it.
    except ImportError:  # It has no build for Windows on ARM.
        raise PageError("Keywords of Chinese text need rjieba: pip install rjieba.") from None

    return rjieba.cut(run)
