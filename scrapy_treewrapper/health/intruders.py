"""The words by which sites mark what stands in a list without being one of its records."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import lru_cache

from ..documents.boilerplate import ADVERT_WORDS
from ..documents.names import words_of
from ..documents.page import Element

_INTRUDERS = ADVERT_WORDS | {"total", "totals", "subtotal", "tfoot", "skeleton", "placeholder"}
_COMMON_WORDS = frozenset("item result text container wrapper list content inner link base the".split())


def stems(names: Iterable[str]) -> set[str]:
    """Wrappers store hashes of these, so a change here would cost their repairs the captions."""
    return {
        word[:5].rstrip("s")
        for name in names
        for word in words_of(name)
        if len(word) > 2 and word not in _COMMON_WORDS and not word.isdigit()
    }


@lru_cache(maxsize=4096)
def intruder_words(name: str) -> frozenset[str]:
    return _INTRUDERS.intersection(words_of(name))


def intruder_marks(element: Element) -> frozenset[str]:
    """Those in the names of an element and of its parent."""
    return intruder_words(_names_of(element)) | _marks_inside(element.getparent())


def marked_among(elements: Sequence[Element], accepted: Sequence[str]) -> set[Element]:
    """Those that have `intruder_marks` besides the accepted ones."""
    own = map(intruder_words, set(map(_names_of, elements)))
    if not any(own) and not any(map(_marks_inside, set(map(Element.getparent, elements)))):
        return set()
    return {element for element in elements if intruder_marks(element).difference(accepted)}


def _marks_inside(parent: Element | None) -> frozenset[str]:
    return intruder_words("" if parent is None else f"{parent.tag} {_names_of(parent)}")


def _names_of(element: Element) -> str:
    return element.get(b"class", "") + " " + element.get(b"data-testid", "")
