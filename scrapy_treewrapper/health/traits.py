"""Small facts about how a value is written and marked up. One that no labelled page had speaks against it."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

from ..documents.page import Element
from ..privacy.hashes import hash_of, outline_of
from .shapes import form_of, shape_of

#: A trait that took more values than this in training may take any.
_MOST_KINDS = 5
_MOST_PARTS = 20
_SHORT = 40
_DIGITS = re.compile(r"\d+")


def _kind(element: Element | None) -> str:
    return "" if element is None else _DIGITS.sub("", f"{element.tag} {element.get('class', '')}")


def _traits(element: Element, value: object) -> Iterator[tuple[str, object]]:
    text, parts = str(value), islice(element.iterdescendants("*"), _MOST_PARTS)
    yield "kind", _kind(element)
    yield "holder", _kind(element.getparent())
    yield "parts", sorted({str(part.tag) for part in parts if part.text and not part.text.isspace()})
    if text and shape_of(value) != "link":
        yield "start", "x" if text[0].isalnum() else text[0]
        yield "end", outline_of(text[-1]).lower()
        if len(text) <= _SHORT:
            yield "numbers", min(form_of(text).count("9"), 4)


def traits_of(found: Iterable[tuple[Element, object]]) -> tuple[str, ...]:
    """As hashes, for a profile."""
    kinds = defaultdict(set)
    for element, value in found:
        for name, trait in _traits(element, value):
            kinds[name].add(f"{name} {trait}")
    kept = (ones if len(ones) <= _MOST_KINDS else [name] for name, ones in kinds.items())
    return tuple(sorted({hash_of(one) for ones in kept for one in ones}))


def new_traits(found: Iterable[tuple[Element, object]], known: Sequence[str]) -> set[str]:
    """Their names."""
    return {
        name
        for element, value in found
        for name, trait in _traits(element, value)
        if hash_of(f"{name} {trait}") not in known and hash_of(name) not in known
    }
