"""A quick, loose search for many items on many pages. The learner's exact search comes after it."""

from __future__ import annotations

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from ..crawling.fetching.pagefiles import is_url
from ..documents.page import Page
from ..examples.example import Label, LabelledRecord, dotted_labels
from ..examples.page_texts import PageTexts, unescaped
from ..values.links import absolute
from .feed import Item

_COMMON_WORD = 50
_LONGEST_WEIGHT = 40


class Needle(NamedTuple):
    letters: str
    words: set[str]
    weight: int


@dataclass
class Haystack:
    """A page's text, attributes, scripts and comments, for quick and loose searches."""

    letters: str
    words: set[str]
    is_json: bool

    @classmethod
    def of(cls, page: Page) -> Haystack:
        texts = PageTexts(page)
        values = [value for name, value in texts.attributes if name not in ("class", "style")]
        links = [
            absolute(page.base_url, value) for name, value in texts.attributes if name in ("href", "src")
        ]
        text = " ".join([*texts.runs, *values, *links, *texts.scripts, *map(unescaped, texts.comments)])
        return cls(_letters(text), _words(text) | _words(" ".join(texts.pieces)), page.is_json)

    def evidence(self, item: Item, without: str | None = None) -> int:
        """How much of the item the page shows. A long value is less likely to be there by chance."""
        return sum(needle.weight for needle in _needles(item, without) if self._holds(needle))

    def lacks(self, item: Item) -> frozenset[str]:
        """The item's fields that the page does not show."""
        return frozenset(name for name, label in _spelled(item.values) if not self._holds(_needle(label)))

    def longest_shown(self, item: Item) -> str:
        """What best identifies the item on this page: usually its link, title or text."""
        return max((one.letters for one in _needles(item, None) if self._holds(one)), key=len, default="")

    def _holds(self, needle: Needle) -> bool:
        return needle.words <= self.words and needle.letters in self.letters


def full_evidence(item: Item, without: str | None = None) -> int:
    return max(1, sum(needle.weight for needle in _needles(item, without)))


def by_rare_words(items: Sequence[Item]) -> dict[str, list[Item]]:
    """Each item under the rarest word of each of its fields, since some fields are on no page."""
    counts = Counter(word for item in items for word in _words(str(list(item.values.values()))))
    index: dict[str, list[Item]] = defaultdict(list)
    for item in items:
        spelled = (_spelled({name: value}) for name, value in item.values.items())
        fields = (_words(" ".join(str(label) for _, label in labels)) for labels in spelled)
        for word in {min(words, key=lambda w: (counts[w], -len(w), w)) for words in fields if words}:
            if len(index[word]) < _COMMON_WORD:
                index[word].append(item)
    return index


def _letters(text: str) -> str:
    """What survives any way of scraping a text."""
    return re.sub(r"[\W_]+", "", unicodedata.normalize("NFKC", text).casefold())


def _words(text: str) -> set[str]:
    return set(re.findall(r"[^\W_]+", text.casefold()))


def _needles(item: Item, without: str | None) -> list[Needle]:
    return [_needle(label) for name, label in _spelled(item.values) if name != without]


def _spelled(record: LabelledRecord) -> list[tuple[str, Label]]:
    """The values that a page has to spell out, which a boolean is not."""
    return [(name, label) for name, label in dotted_labels(record) if not isinstance(label, bool)]


@lru_cache(maxsize=2**14)
def _needle(label: Label) -> Needle:
    text = str(label).removesuffix(".0")
    if is_url(text):  # A page that was saved without its address has only the relative form of a link.
        text = text.split("/", 3)[-1]
    # A page may write a number with separators, or with a zero after its last decimal.
    words = set() if re.fullmatch(r"-?\d+\.\d+", str(label)) or not isinstance(label, str) else _words(text)
    return Needle(_letters(text), words, min(len(_letters(text)), _LONGEST_WEIGHT))
