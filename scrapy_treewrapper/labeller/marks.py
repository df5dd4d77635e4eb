"""What the user has said so far. It is immutable, so undoing is going back to an earlier value."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, TypeAlias

from ..examples.example import Example, Label, labels_in
from ..labels.entry import Entry
from ..values.numbers import to_number
from .sheet import Sheet


@dataclass(frozen=True)
class Pick:
    """One labelled value. A value of None says that the record lacks the field."""

    field: str
    value: Label | None
    #: The element that it came from. The label file does not keep that, so it may be unknown.
    node: int | None = None


Group: TypeAlias = tuple[Pick, ...]


@dataclass(frozen=True)
class Field:
    #: None leaves it to the clicks: the field is a list if a record has several of its values.
    is_list: bool | None = None
    is_number: bool = False


@dataclass(frozen=True)
class PageMarks:
    groups: tuple[Group, ...] = ()
    #: The user or the label file decided these groups, so later clicks join them and never reshuffle them.
    settled: bool = False
    complete: bool = False
    next_page: str | None = None
    rejected_records: tuple[dict[str, Any], ...] = ()
    rejected_values: tuple[Pick, ...] = ()

    def picks(self) -> Iterator[Pick]:
        return (pick for group in self.groups for pick in group)

    @property
    def is_blank(self) -> bool:
        return not (
            self.groups or self.complete or self.next_page or self.rejected_records or self.rejected_values
        )


@dataclass(frozen=True)
class Marks:
    #: One for each sheet, in the same order.
    pages: tuple[PageMarks, ...]
    fields: Mapping[str, Field] = field(default_factory=dict)

    @classmethod
    def from_examples(cls, examples: Sequence[Example | None]) -> Marks:
        fields: dict[str, Field] = {}
        for record in (record for example in examples if example for record in example.records):
            for name, value in record.items():
                known = fields.get(name, Field())
                is_number = any(not isinstance(label, str) for label in labels_in(value))
                fields[name] = Field(isinstance(value, list) or known.is_list, known.is_number or is_number)
        return cls(tuple(_page_marks(example) if example else PageMarks() for example in examples), fields)

    def with_page(self, index: int, **changes: Any) -> Marks:
        pages = list(self.pages)
        pages[index] = replace(pages[index], **changes)
        return replace(self, pages=tuple(pages))

    def list_fields(self) -> set[str]:
        names = {name for name, kind in self.fields.items() if kind.is_list}
        for group in (group for page in self.pages for group in page.groups):
            fields = [pick.field for pick in group if pick.value is not None]
            names.update(name for name in set(fields) if fields.count(name) > 1)
        return names

    def label(self, pick: Pick) -> Label | None:
        """The value as the label file holds it."""
        if isinstance(pick.value, str) and self.fields.get(pick.field, Field()).is_number:
            number = to_number(pick.value)
            return pick.value if number is None else number
        return pick.value

    def entries(self, sheets: Sequence[Sheet]) -> dict[int, Entry]:
        """The label file's entries, by the index of their sheet."""
        lists = self.list_fields()
        entries = {}
        for index, (sheet, page) in enumerate(zip(sheets, self.pages, strict=True)):
            if page.is_blank:
                continue
            rejected_values: dict[str, list[Any]] = {}
            for pick in page.rejected_values:
                rejected_values.setdefault(pick.field, []).append(self.label(pick))
            entries[index] = Entry(
                page=sheet.name,
                url=sheet.written_url,
                records=[self.record(group, lists) for group in page.groups],
                complete=page.complete,
                next_page=page.next_page,
                rejected_records=list(page.rejected_records),
                rejected_values=rejected_values,
                origin=f"Page {index + 1}",
            )
        return entries

    def record(self, group: Group, lists: set[str]) -> dict[str, Any]:
        record: dict[str, Any] = {}
        for name in self.fields:
            if labels := [self.label(pick) for pick in group if pick.field == name]:
                present = [label for label in labels if label is not None]
                record[name] = present if name in lists else next(iter(present), None)
        return record


def picks_in(record: Mapping[str, Any]) -> Group:
    picks: list[Pick] = []
    for name, value in record.items():
        picks += [Pick(name, label) for label in labels_in(value)] or [Pick(name, None)]
    return tuple(picks)


def _page_marks(example: Example) -> PageMarks:
    return PageMarks(
        groups=tuple(picks_in(record) for record in example.records if record),
        settled=bool(example.records),
        complete=example.complete,
        next_page=example.next_page,
        rejected_records=tuple(example.rejected_records),
        rejected_values=tuple(pick for pick in picks_in(example.rejected_values) if pick.value is not None),
    )
