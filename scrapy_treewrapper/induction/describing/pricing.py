"""Prices a test for one field: cheaper if it is the field's namesake, and ruled out if it is data."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from unicodedata import normalize

from ...documents.names import words_of
from ...documents.page import Page
from ...examples.example import Label
from ...health.intruders import intruder_words
from ...values.texts import folded
from ...wrappers.paths import WORD_TESTS
from ..costs import MEDIUM, Price
from .captions import with_plural
from .graded import GradedTest, innermost, wording_of


def _stems_of(text: str) -> set[str]:
    return {word[:5] for word in words_of(text) if len(word) > 2}


def _slug_of(text: str) -> str:
    """Equal for a value and a name that a site makes of it, as `#creme-brulee`."""
    return "".join(filter(str.isalnum, normalize("NFKD", text.casefold())))


def searched_in(pages: Iterable[Page]) -> frozenset[str]:
    """What the pages' search boxes hold, as stems."""
    boxes = (box for page in pages for box in page.root.iter("input"))
    texts = (
        box.get("value", "")[:100] for box in boxes if box.get("type", "text").lower() in ("text", "search")
    )
    return frozenset(stem for text in texts for stem in _stems_of(text))


class PageValues:
    """The values at hand. A rule never leans on one."""

    def __init__(self, values: Iterable[Label], searched: frozenset[str] = frozenset()) -> None:
        #: The stems of the words that the pages were searched for. Every result has them, often in bold.
        self.searched = searched
        texts = self.texts = [value for value in values if isinstance(value, str)]
        self.values = set(map(folded, texts))
        self._slugs = [_slug_of(text) for text in texts[:200] if len(text) < 100]
        #: Words that cannot be delimiters: whole values, and the names in short ones.
        self.words = {
            word
            for text in texts
            if len(text) < 40
            for word in re.findall(r"\w{3,}", text)
            if word.istitle() or word == text
        } | {text for text in texts if len(text) < 3 and text.isalpha()}

    def has(self, offer: GradedTest) -> bool:
        test = innermost(offer.test)
        said = test.texts[0] if test.texts else test.name
        is_plain = test.kind in WORD_TESTS and test.kind != "column" and not said.endswith((":", "："))
        if is_plain and not self.searched.isdisjoint(_stems_of(said)):
            return True
        if test.kind == "starts":
            if said.endswith((":", "：")) and intruder_words(said):  # The site's mark, as in "Ad: ...".
                return False
            return (
                said in self.words
                or said in self.values
                or (
                    said[0].isalpha()
                    and any(folded(text).startswith(folded(said)) for text in self.texts[:200])
                )
            )
        is_named_in_words = test.kind in ("class", "equals") and len(words_of(said)) > 1
        if is_named_in_words and (slug := _slug_of(said)) and any(slug in own for own in self._slugs):
            return True
        spellings = folded(said), folded(said.strip(".,;!?()"))
        return test.kind not in ("attribute", "column", "form") and not self.values.isdisjoint(spellings)


class FieldPricer:
    """`reads_own_words` says that the last element's text holds the value, and so cannot be its caption.

    If the value `is_cut` from that text, the words that the text starts with can be.
    """

    def __init__(
        self,
        name: str,
        data: PageValues,
        is_list: bool = False,
        reads_own_words: bool = False,
        is_cut: bool = False,
    ) -> None:
        self.stems = _stems_of(name)
        self.data = data
        self.is_list = is_list
        self.reads_own_words = reads_own_words and not is_cut
        self.own_tests = ("text", "caption", *(["starts"] if not is_cut else [])) if reads_own_words else ()

    def __call__(self, offer: GradedTest, on_target: bool) -> Iterator[GradedTest]:
        test = innermost(offer.test)
        said = wording_of(test)
        is_namesake = not self.stems.isdisjoint(word[:5] for word in words_of(said))
        if self.data.has(offer) and not (is_namesake and not test.texts):
            return
        is_own_words = on_target and test.kind in self.own_tests
        if is_own_words and (test.kind != "starts" or said[0].isalpha()) and not said.endswith((":", "：")):
            return
        if is_namesake or (test.kind != "position" and intruder_words(said)):
            cost, factor = offer.price
            offer = offer._replace(price=Price(cost / 2, factor / 2 if test.kind in WORD_TESTS else factor))
        if on_target and test.name == "href" and test.kind == "contains" and not self.reads_own_words:
            offer = offer.plus(MEDIUM)  # A part of the very address that is read.
        if self.is_list and offer.test.kind in WORD_TESTS and len(offer.test.texts) == 1:
            offer = offer._replace(test=with_plural(offer.test))
        yield offer
