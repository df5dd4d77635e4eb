"""Small facts about how a value is written and marked up. One that no labelled page had speaks against it."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import islice, starmap
from typing import NamedTuple

from ..documents.page import Element
from ..privacy.hashes import hash_of, outline_of
from .shapes import NUMBER, is_link

#: A trait that took more values than this in training may take any.
_MOST_KINDS = 5
_MOST_PARTS = 20
_SHORT = 40
_DIGITS = re.compile(r"\d+")


class _Look(NamedTuple):
    """All that a value's traits depend on. A site has few of them, so what they say is worked out once."""

    kind: tuple[object, str]
    holder: tuple[object, str] | None
    parts: frozenset[object]
    #: Empty for a link.
    edges: str
    numbers: int | None


def _look_of(element: Element, value: object) -> _Look:
    text, parent = str(value), element.getparent()
    parts = islice(element.iterdescendants("*"), _MOST_PARTS) if len(element) else ()
    is_text = text and not is_link(value)
    return _Look(
        (element.tag, element.get(b"class", "")),
        None if parent is None else (parent.tag, parent.get(b"class", "")),
        frozenset([part.tag for part in parts if part.text and not part.text.isspace()]),
        ("x" if text[0].isalnum() else text[0]) + outline_of(text[-1]).lower() if is_text else "",
        min(len(NUMBER.findall(text)), 4) if is_text and len(text) <= _SHORT else None,
    )


def _traits(look: _Look) -> Iterator[tuple[str, object]]:
    for name, kind in (("kind", look.kind), ("holder", look.holder)):
        yield name, _DIGITS.sub("", f"{kind[0]} {kind[1]}") if kind else ""
    yield "parts", sorted(map(str, look.parts))
    if look.edges:
        yield from (("start", look.edges[0]), ("end", look.edges[1:]))
    if look.numbers is not None:
        yield "numbers", look.numbers


def traits_of(found: Iterable[tuple[Element, object]]) -> tuple[str, ...]:
    """As hashes, for a profile."""
    kinds = defaultdict(set)
    for look in set(starmap(_look_of, found)):
        for name, trait in _traits(look):
            kinds[name].add(f"{name} {trait}")
    kept = (ones if len(ones) <= _MOST_KINDS else [name] for name, ones in kinds.items())
    return tuple(sorted({hash_of(one) for ones in kept for one in ones}))


def new_traits(found: Iterable[tuple[Element, object]], known: tuple[str, ...]) -> set[str]:
    """Their names."""
    return {name for element, value in found for name in _new_in(_look_of(element, value), known)}


@lru_cache(maxsize=2048)
def _new_in(look: _Look, known: tuple[str, ...]) -> list[str]:
    return [
        name
        for name, trait in _traits(look)
        if hash_of(f"{name} {trait}") not in known and hash_of(name) not in known
    ]
