"""Changes to a field, which reach every page."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

from ...errors import LabelError
from ..marks import (
    BOOLEAN,
    DATE,
    INSIDE,
    NUMBER,
    RECORDS,
    TEXT,
    FieldChoices,
    Group,
    Marks,
    PageMarks,
    Pick,
    checked_name,
    dotted,
    inside,
    is_within,
)
from ..sheet import Sheet
from ..spelling import converted, day_first_among, spelled
from .base import Editor, check_convertible


class FieldEditor(Editor):
    def rename_field(self, field: str, name: str) -> Marks:
        name = inside(field.rpartition(INSIDE)[0], checked_name(name))
        if name != field and name in self._given.fields:
            raise LabelError(f'There is already a field called "{dotted(name)}".')
        return _renamed(self._given, lambda old: name + old[len(field) :] if is_within(old, field) else old)

    def remove_field(self, field: str) -> Marks:
        return self._all_regrouped(_renamed(self._given, lambda old: None if is_within(old, field) else old))

    def set_list(self, field: str, on: bool) -> Marks:
        marks = self._all_regrouped(self._given.with_field(field, is_list=on))
        depth = field.count(INSIDE)
        inner_records = (
            {
                pick.inner[: depth + 1]
                for pick in group
                if is_within(pick.field, field) and pick.field != field
            }
            for page in marks.pages
            for group in page.groups
        )
        has_several = any(len(found) > len({one[:-1] for one in found}) for found in inner_records)
        if not on and (has_several or field in marks.list_fields()):
            raise LabelError(
                f'An example has several values of "{dotted(field)}". Remove or move the extra ones.'
            )
        return marks

    def set_number(self, field: str, on: bool) -> Marks:
        return self._with_kind(field, NUMBER, on)

    def set_date(self, field: str, on: bool) -> Marks:
        shown = [pick.value for row in self._rows for pick in row.picks if pick.field == field]
        order = day_first_among((text for text in shown if isinstance(text, str)), self._sheet)
        return (
            self.set_day_first(field, order) if on and order is not None else self._with_kind(field, DATE, on)
        )

    def set_day_first(self, field: str, on: bool) -> Marks:
        return self._with_kind(field, DATE, True, is_day_first=on)

    def set_optional(self, field: str, on: bool) -> Marks:
        return self._given.with_field(field, is_optional=on)

    def _with_kind(self, name: str, kind: str, on: bool, **options: Any) -> Marks:
        old = self._given.fields[name]
        if old.kind in (BOOLEAN, RECORDS):
            raise LabelError(f'"{dotted(name)}" holds no text that could be read as a {kind}.')
        new = replace(old, kind=kind if on else TEXT if old.kind == kind else old.kind, **options)
        if new == old:
            return self._given
        marks = self._given.with_field(name, kind=new.kind, **options)
        for index, sheet in enumerate(self._sheets):
            if old.kind != TEXT:  # Numbers and dates that were copied go back to the page's own spelling.
                marks = self._anchored(marks, index)
                marks = marks.with_page(index, **vars(self._spelled_out(marks.pages[index], name, sheet)))
            page = _with_picks(marks.pages[index], partial(_with_gaps, name, new, sheet))
            marks = marks.with_page(index, groups=page.groups)
            for pick in page.picks():
                if pick.field == name:
                    check_convertible(pick, new, sheet)
        if name in self._given.taught_fields() - marks.taught_fields():
            raise LabelError(f'"{dotted(name)}" cannot be a {new.kind}: there is none in its examples.')
        return marks

    def _spelled_out(self, page: PageMarks, name: str, sheet: Sheet) -> PageMarks:
        field = self._given.fields[name]

        def respelled(picks: Group) -> Group:
            return tuple(
                spelled(pick, field, sheet) or pick if pick.field == name else pick for pick in picks
            )

        for pick in page.picks():
            if pick.field == name and spelled(pick, field, sheet) is None:
                raise LabelError(
                    f'"{dotted(name)}" has the value {pick.value}, and no text on its page is known to spell '
                    "it. Remove that example, or click the value again."
                )
        return _with_picks(page, respelled)

    def _all_regrouped(self, marks: Marks) -> Marks:
        for index in range(len(marks.pages)):
            marks = self._regrouped(marks, index)
        return marks


def _with_gaps(name: str, field: FieldChoices, sheet: Sheet, picks: Group) -> Group:
    """A dash in a column of numbers is no value, unless the user clicked it."""

    def is_gap(pick: Pick) -> bool:
        is_text = pick.field == name and pick.is_copied and isinstance(pick.value, str)
        return is_text and converted(str(pick.value), field, sheet) is None

    return tuple(replace(pick, value=None, node=None) if is_gap(pick) else pick for pick in picks)


def _with_picks(page: PageMarks, changed: Callable[[Group], Group]) -> PageMarks:
    groups = tuple(filter(None, map(changed, page.groups)))
    # An advert stays rejected when the field that named it is removed.
    rejections = tuple(replace(one, picks=changed(one.picks) or one.picks) for one in page.rejected_records)
    return replace(
        page,
        groups=groups,
        settled=page.settled and bool(groups),
        complete=page.complete and bool(groups) == bool(page.groups),
        rejected_records=rejections,
        rejected_values=changed(page.rejected_values),
    )


def _renamed(marks: Marks, new_name: Callable[[str], str | None]) -> Marks:
    """Rename every field, and drop those that get no name."""

    def renamed(picks: Group) -> tuple[Pick, ...]:
        return tuple(replace(pick, field=name) for pick in picks if (name := new_name(pick.field)))

    def confirmed(page: PageMarks) -> frozenset[tuple[str, str]]:
        return frozenset((kind, name) for kind, old in page.confirmed if (name := new_name(old)) is not None)

    return replace(
        marks,
        pages=tuple(replace(_with_picks(page, renamed), confirmed=confirmed(page)) for page in marks.pages),
        fields={name: field for old, field in marks.fields.items() if (name := new_name(old))},
    )
