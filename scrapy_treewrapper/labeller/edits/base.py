"""What every kind of edit works with."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import cached_property

from ...errors import LabelError
from ..grouping import Grouping, in_page_order, nested, with_headings, with_inner_numbers
from ..marks import FieldChoices, Group, Marks, PageMarks, Pick, dotted
from ..preview import Preview
from ..rows import ShownRow, anchored
from ..sheet import Sheet
from ..spelling import converted, label_of
from ..suggestions import SuggestedTable


class Editor:
    """Edits `marks` from the page at `index`. Learning and suggesting wait until an edit needs them."""

    def __init__(
        self,
        sheets: Sequence[Sheet],
        marks: Marks,
        index: int,
        preview: Callable[[], Preview],
        suggestions: Callable[[], Sequence[SuggestedTable]],
    ) -> None:
        self._sheets, self._given, self._index = sheets, marks, index
        self._preview, self._suggestions = preview, suggestions
        self._sheet = sheets[index]

    @cached_property
    def _marks(self) -> Marks:
        return self._anchored(self._given, self._index)

    @property
    def _page(self) -> PageMarks:
        return self._marks.pages[self._index]

    @cached_property
    def _rows(self) -> list[ShownRow]:
        """The rows, with their examples as `_marks` has them."""
        return self._preview().rows(self._index, self._marks)

    def _anchored(self, marks: Marks, index: int) -> Marks:
        page = marks.pages[index]
        if not page.has_unplaced_values:
            return marks
        return marks.with_page(index, groups=anchored(page.groups, self._preview().rows(index)))

    def _is_same(self, one: Pick, other: Pick) -> bool:
        """Whether two picks are one label at one place, as far as their places are known."""
        field = self._given.fields.get(one.field, FieldChoices())
        return (
            one.field == other.field
            and (one.node == other.node or None in (one.node, other.node))
            and label_of(one, field, self._sheet) == label_of(other, field, self._sheet)
        )

    def _among(self, pick: Pick, group: Sequence[Pick]) -> Pick:
        """`pick`, numbered for the inner records of a group that it is about to join."""
        return with_inner_numbers(pick, tuple(group), self._sheet, self._marks.fields)

    def _with_page(self, **changes: object) -> Marks:
        return self._marks.with_page(self._index, **changes)

    def _with_groups(self, groups: Sequence[Sequence[Pick]], **changes: object) -> Marks:
        kept = tuple(in_page_order(group) for group in groups if group)
        if not kept:
            changes["settled"] = False
        return self._with_page(groups=kept, **changes)

    def _proposed(self, marks: Marks, index: int, picks: Sequence[Pick]) -> tuple[Group, ...]:
        """The records that these picks seem to make, going by the page alone."""
        sheet = self._sheets[index]
        grouping = Grouping(sheet, picks, marks.fields)
        groups = [in_page_order(nested(group, sheet, marks.fields)) for group in grouping.groups()]
        return with_headings(groups, grouping)

    def _regrouped(self, marks: Marks, index: int) -> Marks:
        page = marks.pages[index]
        if page.settled or not page.groups:
            return marks
        return marks.with_page(index, groups=self._proposed(marks, index, list(page.picks())))


def check_convertible(pick: Pick, field: FieldChoices, sheet: Sheet) -> None:
    if isinstance(pick.value, str) and converted(pick.value, field, sheet) is None:
        raise LabelError(
            f'"{dotted(pick.field)}" cannot be a {field.kind}: there is none in "{pick.value[:80]}".'
        )
