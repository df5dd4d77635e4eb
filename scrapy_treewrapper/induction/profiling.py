"""Makes a wrapper's profile from what it extracts on its training pages."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from itertools import islice

from lxml import etree

from ..documents.page import Page
from ..documents.text import UNSEEN
from ..examples.example import Example, labels_in
from ..health.profile import FieldProfile, Profile
from ..health.shapes import shape_of
from ..sampling import spread
from ..wrappers import Wrapper
from .names import Quality, quality_of, words_of

_MARKS = 16
_ENOUGH_MARKS = 4
_MAX_ELEMENTS = 5000
_MAX_PAGES = 10


def profile_of(wrapper: Wrapper, examples: Sequence[Example]) -> Profile:
    extracted = [(example.page, wrapper.extract(example.page)) for example in examples]
    records = [record for _, found in extracted for record in found]
    fields = {}
    for name in wrapper.fields:
        filled = [values for record in records if (values := labels_in(record[name]))]
        everything = [value for values in filled for value in values]
        fields[name] = FieldProfile(
            filled=len(filled),
            distinct=len({values[0] for values in filled}),
            shapes=tuple(sorted(set(map(shape_of, everything)))),
            longest=max((len(str(value)) for value in everything), default=0),
        )
    pages = [page for page, found in extracted if found]
    empty = [example.page for example in examples if example.complete and not example.records]
    # Text is a mark only where several pages show that it is the template's, and names are too few.
    marks = _common(pages, _names)
    if len(marks) < _ENOUGH_MARKS and len(pages) > 1:
        marks += _common(pages, _texts)
    only_when_empty = (
        [
            mark
            for mark in _common(empty, pieces)
            if not any(mark in page.source for page in pages[:_MAX_PAGES])
        ]
        for pieces in (_names, _texts)
    )
    empty_marks = next(filter(None, only_when_empty), [])[:4]
    marks = spread(marks, _MARKS) if len(marks) >= _ENOUGH_MARKS else []
    return Profile(len(pages), len(records), fields, tuple(marks), tuple(empty_marks))


def _common(pages: Sequence[Page], pieces_of: Callable[[Page], Iterator[str]]) -> list[str]:
    if not pages:
        return []
    first, *others = spread(pages, _MAX_PAGES)
    shared = [set(pieces_of(page)) for page in others]
    pieces = [piece for piece in dict.fromkeys(pieces_of(first)) if all(piece in found for found in shared)]
    source = first.source
    return [piece for piece in spread(pieces, 4 * _MARKS) if piece in source]


def _names(page: Page) -> Iterator[str]:
    """Classes and ids that are unusual enough not to be on other sites by chance."""
    for element in islice(page.root.iter(etree.Element), _MAX_ELEMENTS):
        for name in f"{element.get('class', '')} {element.get('id', '')}".split():
            if 7 <= len(name) <= 40 and len(words_of(name)) > 1 and quality_of(name) is Quality.MEANINGFUL:
                yield name


def _texts(page: Page) -> Iterator[str]:
    for element in islice(page.root.iter(etree.Element), _MAX_ELEMENTS):
        for text in (None if element.tag in UNSEEN else element.text, element.tail, element.get("src")):
            if text and len(text := text.strip()[:40]) >= 10 and text.isprintable():
                yield text
