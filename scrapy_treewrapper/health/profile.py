"""What a wrapper saw in training, kept so that a changed site can be noticed and mended."""

from __future__ import annotations

import re
from dataclasses import asdict, dataclass, replace
from typing import Any, TypeAlias

from ..privacy.hashes import HashedText, hashes_of, outline_of
from ..privacy.masking import is_private
from ..storage.checked_json import Section
from .intruders import stems
from .shapes import SHAPES, form_of, shape_of

#: A name from the markup, or a text. Files of versions 1 and 2 hold the texts themselves.
Mark: TypeAlias = str | HashedText

_NAME = re.compile(r'"?[\w-]+"?')
_LONGEST_MARK = 100
LONGEST_SAMPLE = 60


@dataclass(frozen=True)
class FieldProfile:
    #: How many records had the field, and how many of its values differed.
    filled: int
    distinct: int
    shapes: tuple[str, ...]
    longest: int
    #: For a field of inner records, how many of those there were.
    among: int = 0
    #: The forms of its values, where they were so few that a new one is a surprise.
    forms: tuple[str, ...] = ()
    #: Its first rule never found two different values in one record.
    once: bool = False
    #: For a repair: the median length, and a few values. From version 3 on, only labelled ones.
    length: int = 0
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
    pages: int
    records: int
    #: By dotted name.
    fields: dict[str, FieldProfile]
    #: Pieces of source that every training page had, such as class names.
    marks: tuple[Mark, ...] = ()
    #: Pieces that only the pages labelled as having no records had.
    empty_marks: tuple[Mark, ...] = ()
    #: The words for adverts and totals that labelled records had, and that so mean no harm here.
    accepted: tuple[str, ...] = ()

    @property
    def is_list(self) -> bool:
        return self.records > self.pages

    def concealed(self) -> Profile:
        """Without page text, which a profile has when it is new, or has parts from an older file."""
        return replace(
            self,
            fields={name: seen.concealed() for name, seen in self.fields.items()},
            marks=tuple(map(_concealed, self.marks)),
            empty_marks=tuple(map(_concealed, self.empty_marks)),
        )

    def to_json(self) -> dict[str, Any]:
        content = {key: value for key, value in asdict(self).items() if value != ()}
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
        section = Section(content, place, cls.__dataclass_fields__)
        entries: dict[str, Any] = section.content.get("fields", {})
        if not isinstance(entries, dict):
            section.fail("fields", "must be an object.")
        fields = {name: _field(entry, f'{place}, field "{name}"') for name, entry in entries.items()}
        return cls(
            section.count("pages"),
            section.count("records"),
            fields,
            _marks(section, "marks"),
            _marks(section, "empty_marks"),
            section.texts("accepted"),
        )


def _concealed(mark: Mark) -> Mark:
    is_text = isinstance(mark, str) and (is_private(mark) or not _NAME.fullmatch(mark))
    return HashedText.of(str(mark)[:_LONGEST_MARK]) if is_text else mark


def _marks(section: Section, key: str) -> tuple[Mark, ...]:
    marks: list[Mark] = []
    entries: list[Any] = section.get(key, [])
    for entry in entries:
        match entry:
            case str() if entry:
                marks.append(entry)
            case [str(piece), int(offset), int(length), str(hashed)] if 0 <= offset < length <= _LONGEST_MARK:
                marks.append(HashedText(piece, offset, length, hashed))
            case _:
                section.fail(
                    key, 'must be a list of names in quotes, and of entries like ["pen", 1, 16, "5d41"].'
                )
    return tuple(marks)


def _field(content: object, place: str) -> FieldProfile:
    section = Section(content, place, FieldProfile.__dataclass_fields__)
    if not set(shapes := section.texts("shapes")) <= set(SHAPES):
        section.fail("shapes", f"can hold only: {', '.join(SHAPES)}.")
    return FieldProfile(
        section.count("filled"),
        section.count("distinct"),
        shapes,
        section.count("longest"),
        section.count("among"),
        section.texts("forms"),
        section.get("once", False),
        section.count("length"),
        section.texts("samples"),
        section.texts("captions"),
        section.texts("caption_hashes"),
        section.texts("outlines"),
        section.texts("hashes"),
        section.texts("traits"),
    )
