"""What a wrapper saw in training, kept so that a changed site can be noticed and mended."""

from __future__ import annotations

from dataclasses import asdict, dataclass
from typing import Any

from ..checked_json import Section
from .shapes import SHAPES, form_of, shape_of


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
    #: For a repair: the median length, a few values, and the words that stood before them.
    length: int = 0
    samples: tuple[str, ...] = ()
    captions: tuple[str, ...] = ()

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
    marks: tuple[str, ...] = ()
    #: Pieces that only the pages labelled as having no records had.
    empty_marks: tuple[str, ...] = ()
    #: The words for adverts and totals that labelled records had, and that so mean no harm here.
    accepted: tuple[str, ...] = ()

    @property
    def is_list(self) -> bool:
        return self.records > self.pages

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
        texts = map(section.texts, ("marks", "empty_marks", "accepted"))
        return cls(section.count("pages"), section.count("records"), fields, *texts)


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
    )
