"""Everything that the user can do to the labels. Each edit returns new marks, or says why it cannot."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from ..documents.text import text_of
from ..errors import LabelError
from ..values.numbers import to_number
from .grouping import Layout, in_page_order, inserted, placed
from .marks import Field, Group, Marks, PageMarks, Pick
from .rows import Row
from .sheet import Sheet

MAX_NAME_LENGTH = 100


@dataclass(frozen=True)
class Editor:
    """Edits `marks` from the page at `index`, on which the wrapper finds `rows`."""

    sheets: Sequence[Sheet]
    marks: Marks
    index: int
    rows: Sequence[Row]

    @property
    def _page(self) -> PageMarks:
        return self.marks.pages[self.index]

    def pick(self, field: str, value: str, node: int) -> Marks:
        pick = Pick(_checked_name(field), value, node)
        if pick in self._page.picks():
            raise LabelError(f'That is already an example of "{pick.field}".')
        marks = self.marks
        if pick.field not in marks.fields:
            # On a complete page, a field that is left out of a record is absent from it.
            pages = tuple(replace(page, complete=False) for page in marks.pages)
            marks = Marks(pages, {**marks.fields, pick.field: Field()})
        elif marks.fields[pick.field].is_number:
            _check_number(pick)
        page = marks.pages[self.index]
        proposed = self._proposed(marks, self.index, [*page.picks(), pick])
        return marks.with_page(
            self.index,
            groups=placed(pick, page.groups, proposed) if page.settled else proposed,
            complete=False,
            rejected_values=tuple(value for value in page.rejected_values if not self._is_same(value, pick)),
        )

    def remove_value(self, record: int, position: int) -> Marks:
        groups = [list(group) for group in self._page.groups]
        del groups[record][position]
        marks = self._with_groups(groups, complete=False)
        return marks if self._page.settled else self._regrouped(marks, self.index)

    def remove_record(self, record: int) -> Marks:
        groups = list(self._page.groups)
        del groups[record]
        return self._with_groups(groups, complete=False)

    def move_value(self, record: int, position: int, target: int) -> Marks:
        """A `target` past the last record is a new one."""
        groups = [list(group) for group in self._page.groups]
        pick = groups[record].pop(position)
        if target >= len(groups):
            groups.insert(record + (position > 0), [pick])
        else:
            groups[target].append(pick)
        return self._with_groups(groups, settled=True)

    def join_records(self, record: int) -> Marks:
        """Make one record of this and the one before it."""
        groups = list(self._page.groups)
        joined = groups.pop(record)
        groups[record - 1] += joined
        return self._with_groups(groups, settled=True)

    def accept_record(self, row: int) -> Marks:
        found = self.rows[row]
        others = [group for number, group in enumerate(self._page.groups) if number != found.example]
        return self._with_groups(inserted(found.picks, others), settled=True)

    def accept_page(self) -> Marks:
        return self._with_groups([row.picks for row in self.rows], settled=True, complete=True)

    def reject_record(self, row: int) -> Marks:
        found = self.rows[row]
        others = [group for number, group in enumerate(self._page.groups) if number != found.example]
        record = {name: value for name, value in found.match.record.items() if value not in (None, [])}
        return self._with_groups(others, rejected_records=(*self._page.rejected_records, record))

    def reject_value(self, row: int, position: int) -> Marks:
        found = self.rows[row]
        wrong = found.picks[position]
        groups = [
            [p for p in group if number != found.example or not self._is_same(p, wrong)]
            for number, group in enumerate(self._page.groups)
        ]
        return self._with_groups(groups, rejected_values=(*self._page.rejected_values, wrong))

    def forgive_record(self, position: int) -> Marks:
        kept = tuple(r for number, r in enumerate(self._page.rejected_records) if number != position)
        return self.marks.with_page(self.index, rejected_records=kept)

    def forgive_value(self, position: int) -> Marks:
        kept = tuple(p for number, p in enumerate(self._page.rejected_values) if number != position)
        return self.marks.with_page(self.index, rejected_values=kept)

    def set_next_page(self, link: str) -> Marks:
        return self.marks.with_page(self.index, next_page=link or None)

    def rename_field(self, field: str, name: str) -> Marks:
        name = _checked_name(name)
        if name != field and name in self.marks.fields:
            raise LabelError(f'There is already a field called "{name}".')
        return _renamed(self.marks, lambda old: name if old == field else old)

    def remove_field(self, field: str) -> Marks:
        marks = _renamed(self.marks, lambda old: None if old == field else old)
        return self._all_regrouped(marks)

    def set_list(self, field: str, on: bool) -> Marks:
        marks = self._all_regrouped(self._with_field(field, is_list=on))
        if not on and field in marks.list_fields():
            raise LabelError(f'An example has several values of "{field}". Remove or move the extra ones.')
        return marks

    def set_number(self, field: str, on: bool) -> Marks:
        marks = self._with_field(field, is_number=on)
        for index, page in enumerate(marks.pages):
            if on:
                for pick in page.picks():
                    if pick.field == field:
                        _check_number(pick)
            else:
                groups = (tuple(self._as_text(p, field, index) for p in group) for group in page.groups)
                marks = marks.with_page(index, groups=tuple(groups))
        return marks

    def _as_text(self, pick: Pick, field: str, index: int) -> Pick:
        if pick.field != field or not isinstance(pick.value, int | float):
            return pick
        text = str(pick.value) if pick.node is None else text_of(self.sheets[index].elements[pick.node])
        return replace(pick, value=text)

    def _is_same(self, one: Pick, other: Pick) -> bool:
        return one.field == other.field and self.marks.label(one) == self.marks.label(other)

    def _with_field(self, field: str, **changes: bool) -> Marks:
        changed = replace(self.marks.fields[field], **changes)
        return replace(self.marks, fields={**self.marks.fields, field: changed})

    def _with_groups(self, groups: Sequence[Sequence[Pick]], **changes: object) -> Marks:
        kept = tuple(in_page_order(group) for group in groups if group)
        marks = self.marks.with_page(self.index, groups=kept, **changes)
        if not kept:
            marks = marks.with_page(self.index, settled=False)
        used = {pick.field for page in marks.pages for pick in page.picks()}
        return _renamed(marks, lambda name: name if name in used else None)

    def _proposed(self, marks: Marks, index: int, picks: Sequence[Pick]) -> tuple[Group, ...]:
        is_list_page = any(len(page.groups) > 1 for page in marks.pages if page.settled) or any(
            len(page.groups) > 1 for other, page in enumerate(marks.pages) if other != index
        )
        return Layout(self.sheets[index], picks, marks.fields).groups(is_list_page)

    def _regrouped(self, marks: Marks, index: int) -> Marks:
        picks = list(marks.pages[index].picks())
        return marks.with_page(index, groups=self._proposed(marks, index, picks))

    def _all_regrouped(self, marks: Marks) -> Marks:
        for index, page in enumerate(marks.pages):
            if page.groups and not page.settled:
                marks = self._regrouped(marks, index)
        return marks


def _renamed(marks: Marks, new_name: Callable[[str], str | None]) -> Marks:
    """Rename every field, and drop those that get no name."""

    def renamed(picks: Group) -> Group:
        return tuple(replace(pick, field=name) for pick in picks if (name := new_name(pick.field)))

    pages = []
    for page in marks.pages:
        groups = tuple(filter(None, map(renamed, page.groups)))
        records = (
            {n: v for f, v in record.items() if (n := new_name(f))} for record in page.rejected_records
        )
        pages.append(
            replace(
                page,
                groups=groups,
                settled=page.settled and bool(groups),
                complete=page.complete and bool(groups) == bool(page.groups),
                rejected_records=tuple(record for record in records if record),
                rejected_values=renamed(page.rejected_values),
            )
        )
    return Marks(tuple(pages), {name: kind for old, kind in marks.fields.items() if (name := new_name(old))})


def _checked_name(name: str) -> str:
    name = " ".join(name.split())
    if not 0 < len(name) <= MAX_NAME_LENGTH:
        raise LabelError(f'A field needs a name of 1 to {MAX_NAME_LENGTH} characters, such as "title".')
    return name


def _check_number(pick: Pick) -> None:
    if isinstance(pick.value, str) and to_number(pick.value) is None:
        raise LabelError(f'"{pick.field}" cannot be a number: there is none in "{pick.value[:80]}".')
