"""What a wrapper saw in training, kept so that a changed site can be noticed."""

from __future__ import annotations

from dataclasses import asdict, dataclass
from typing import Any

from ..checked_json import Section
from .shapes import SHAPES


@dataclass(frozen=True)
class FieldProfile:
    #: How many records had the field, and how many of its values differed.
    filled: int
    distinct: int
    shapes: tuple[str, ...]
    longest: int


@dataclass(frozen=True)
class Profile:
    pages: int
    records: int
    fields: dict[str, FieldProfile]
    #: Pieces of source that every training page had, such as class names.
    marks: tuple[str, ...] = ()
    #: Pieces that only the pages labelled as having no records had.
    empty_marks: tuple[str, ...] = ()

    @property
    def is_list(self) -> bool:
        return self.records > self.pages

    def to_json(self) -> dict[str, Any]:
        return {key: value for key, value in asdict(self).items() if value != ()}

    @classmethod
    def from_json(cls, content: object, place: str) -> Profile:
        section = Section(content, place, ("pages", "records", "fields", "marks", "empty_marks"))
        entries: dict[str, Any] = section.get("fields", {})
        fields = {}
        for name, entry in entries.items():
            field = Section(entry, f'{place}, field "{name}"', ("filled", "distinct", "shapes", "longest"))
            if not set(shapes := field.texts("shapes")) <= set(SHAPES):
                field.fail("shapes", f"can hold only: {', '.join(SHAPES)}.")
            fields[name] = FieldProfile(
                field.count("filled"), field.count("distinct"), shapes, field.count("longest")
            )
        marks = section.texts("marks"), section.texts("empty_marks")
        return cls(section.count("pages"), section.count("records"), fields, *marks)
