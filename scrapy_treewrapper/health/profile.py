"""What a wrapper saw in training, kept so that a changed site can be noticed and mended."""

from __future__ import annotations

import re
from collections.abc import Iterable
from dataclasses import asdict, dataclass, replace
from typing import Annotated, Any, TypeAlias

from msgspec import Meta

from ..privacy.hashes import LONGEST_HASHED, HashedText, hashes_of, outline_of
from ..privacy.masking import is_private
from ..storage.checked_json import Count, checked_as
from .intruders import stems
from .shapes import Shape, form_of, shape_of

#: A name from the markup, or a text. Files of versions 1 and 2 hold the texts themselves.
Mark: TypeAlias = Annotated[str, Meta(min_length=1)] | HashedText

_NAME = re.compile(r'"?[\w-]+"?')
LONGEST_SAMPLE = 60


@dataclass(frozen=True)
class FieldProfile:
    #: How many records had the field, and how many of its values differed.
    filled: Count
    distinct: Count
    shapes: tuple[Shape, ...]
    longest: Count
    #: For a field of inner records, how many of those there were.
    among: Count = 0
    #: The forms of its values, where they were so few that a new one is a surprise.
    forms: tuple[str, ...] = ()
    #: Its first rule never found two different values in one record.
    once: bool = False
    #: For a repair: the median length, and a few values. From version 3 on, only labelled ones.
    length: Count = 0
    samples: tuple[str, ...] = ()
    #: The words that stood before the values. From version 3 on, only their stems' hashes are stored.
    captions: tuple[str, ...] = ()
    caption_hashes: tuple[str, ...] = ()
    #: Those of a few values from all over the pages.
    outlines: tuple[str, ...] = ()
    hashes: tuple[str, ...] = ()
    #: Of its values on the labelled pages. See `traits.py`.
    traits: tuple[str, ...] = ()

    def concealed(self) -> FieldProfile:
        """With outlines and hashes in place of the pages' text."""
        seen = self
        if self.captions:
            seen = replace(seen, captions=(), caption_hashes=tuple(sorted(hashes_of(stems(self.captions)))))
        if self.outlines:
            return seen
        outlines = tuple(dict.fromkeys(map(outline_of, self.samples)))
        return replace(seen, samples=(), outlines=outlines, hashes=tuple(sorted(hashes_of(self.samples))))

    def suits(self, value: object) -> bool:
        """Whether the field could well have this value."""
        shape = shape_of(value)
        if self.forms and isinstance(value, str):
            return form_of(value) in self.forms
        is_short_text = shape in ("figure", "words") and "words" in self.shapes
        return (shape in self.shapes or is_short_text) and (
            shape == "link" or self.length / 8 <= len(str(value)) <= 3 * self.longest + 20
        )


@dataclass(frozen=True)
class Profile:
    pages: Count
    records: Count
    #: By dotted name.
    fields: dict[str, FieldProfile]
    #: Pieces of source that every training page had, such as class names.
    marks: tuple[Mark, ...] = ()
    #: Pieces that only the pages labelled as having no records had.
    empty_marks: tuple[Mark, ...] = ()
    #: The words for adverts and totals that labelled records had, and that so mean no harm here.
    accepted: tuple[str, ...] = ()
    #: The `notices_of_emptiness` that pages with records had too, and that so mean nothing.
    idle_notices: tuple[str, ...] = ()
    #: How many of its pages had no labels.
    unlabelled: Count = 0

    @property
    def is_list(self) -> bool:
        return self.records > self.pages

    def expecting_none_of(self, names: Iterable[str]) -> Profile:
        """A later repair may yet place these fields, so what is known of them stays."""
        emptied = {name: replace(self.fields[name], filled=0) for name in names if name in self.fields}
        return replace(self, fields=self.fields | emptied)

    def concealed(self) -> Profile:
        """Without page text, which a profile has when it is new, or has parts from an older file."""
        return replace(
            self,
            fields={name: seen.concealed() for name, seen in self.fields.items()},
            marks=tuple(map(_concealed, self.marks)),
            empty_marks=tuple(map(_concealed, self.empty_marks)),
        )

    def to_json(self) -> dict[str, Any]:
        content = {
            key: value
            for key, value in asdict(self).items()
            if value != () and (value or key != "unlabelled")
        }
        content["fields"] = {
            name: {
                key: value
                for key, value in seen.items()
                if value or key in ("filled", "distinct", "shapes", "longest")
            }
            for name, seen in content["fields"].items()
        }
        return content

    @classmethod
    def from_json(cls, content: object, place: str) -> Profile:
        return checked_as(content, cls, place, "Delete it, or learn the wrapper again.")


def _concealed(mark: Mark) -> Mark:
    is_text = isinstance(mark, str) and (is_private(mark) or not _NAME.fullmatch(mark))
    return HashedText.of(str(mark)[:LONGEST_HASHED]) if is_text else mark
