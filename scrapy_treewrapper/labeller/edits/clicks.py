"""Clicks in the page, and corrections of how they were grouped."""

from __future__ import annotations

import re
from dataclasses import replace

from ...crawling.fetching.pagefiles import is_url
from ...errors import LabelError
from ...examples.example import MAX_NESTING, Label
from ...forms.searching import PLACEHOLDER, search_on
from ...paging.pager import Pager
from ..choices import BOOLEAN_CHOICE, COUNT_CHOICE, YES
from ..grouping import Grouping, companion, in_page_order, inserted, nested, with_headings, with_inner_numbers
from ..marks import (
    BOOLEAN,
    INSIDE,
    NUMBER,
    RECORDS,
    TEXT,
    FieldChoices,
    Group,
    Marks,
    Pick,
    checked_name,
    dotted,
    holders_of,
    inside,
    is_within,
)
from ..rows import row_around
from .base import Editor, check_convertible


class ClickEditor(Editor):
    def pick(
        self,
        field: str,
        value: str,
        node: int,
        attribute: str = "",
        start: int = 0,
        kind: str = "text",
        within: str = "",
    ) -> Marks:
        """`kind` is that of the choice. `within` names the inner list, with "›" between several levels."""
        holder = INSIDE.join(checked_name(name) for name in re.split("[›>]", within) if name.strip())
        label, field_kind = _typed(value, kind)
        pick = Pick(inside(holder, checked_name(field)), label, node, attribute, start)
        if any(pick.is_at(one) and not one.is_guessed for one in self._page.picks()):
            raise LabelError(f'That is already an example of "{dotted(pick.field)}".')
        editor = self
        is_apart = pick.field not in self._marks.taught_fields() and (
            self._page.settled or not self._page.groups
        )
        if (is_apart or not isinstance(label, str)) and (neighbour := self._neighbour_of(pick)):
            marks = self._with_pick(neighbour, self._marks)
            editor = ClickEditor(self._sheets, marks, self._index, self._preview, self._suggestions)
        return editor._with_pick(pick, editor._with_field_for(pick, field_kind))

    def _neighbour_of(self, mark: Pick) -> Pick | None:
        """A mark, or the first value of a field, does not show what its record is.

        A text beside it does, unless one is labelled.
        """
        assert mark.node is not None
        row, holders = row_around(mark.node, self._rows), holders_of(mark.field)
        if row is None:
            return None
        texts = [one for one in row.picks if isinstance(one.value, str) and holders_of(one.field) == holders]
        # An inner record is the smallest element around the click that has such a text.
        outers = (self._sheet.span(one) for one in self._sheet.elements[mark.node].iterancestors())
        places = ([span] for span in outers) if holders else [row.spans]
        for spans in places:
            if near := [pick for pick in texts if any(pick.node in span for span in spans)]:
                labelled = (one for one in self._page.picks() if any(one.node in span for span in spans))
                is_known = any(isinstance(one.value, str) for one in labelled)
                return None if is_known else replace(near[0], inner=(), is_guessed=True)
        return None

    def _with_pick(self, pick: Pick, marks: Marks) -> Marks:
        page = marks.pages[self._index]
        if page.settled:
            groups = self._joined(pick, marks)
        else:
            marks = self._with_records_kept_apart(pick, marks)
            groups = self._proposed(marks, self._index, [*page.picks(), pick])
        return marks.with_page(
            self._index,
            groups=groups,
            complete=False,
            rejected_values=tuple(value for value in page.rejected_values if not self._is_same(value, pick)),
            rejected_records=tuple(
                rejection
                for rejection in page.rejected_records
                if rejection.node is None
                or pick.node not in self._sheet.span(self._sheet.elements[rejection.node])
            ),
        )

    def remove_value(self, record: int, position: int) -> Marks:
        groups = [list(group) for group in self._given.pages[self._index].groups]
        removed = groups[record].pop(position)
        # Regrouping would hand a heading back to the record that it was taken from.
        settled = self._page.settled or any(removed in group for group in groups)
        return self._regrouped(self._with_groups(groups, complete=False, settled=settled), self._index)

    def remove_record(self, record: int) -> Marks:
        groups = list(self._page.groups)
        del groups[record]
        return self._with_groups(groups, complete=False)

    def move_value(self, record: int, position: int, target: int) -> Marks:
        """A `target` past the last record is a new one."""
        groups = [list(group) for group in self._given.pages[self._index].groups]
        pick = groups[record].pop(position)
        if target >= len(groups):
            groups.insert(record + (position > 0), [pick])
        else:
            groups[target].append(self._among(pick, groups[target]))
        return self._with_groups(groups, settled=True)

    def join_records(self, record: int) -> Marks:
        """Make one record of this and the one before it."""
        groups = list(self._page.groups)
        for pick in groups.pop(record):
            if pick not in groups[record - 1]:
                groups[record - 1] += (self._among(pick, groups[record - 1]),)
        return self._with_groups(groups, settled=True)

    def set_next_page(self, link: str) -> Marks:
        """`link` is an address, or the words of a button."""
        page = self._sheet.page
        if link and Pager(page).by_wording(link):
            return self._with_page(next_page=link)
        has_other_scheme = re.match(r"\s*[a-z][\w+.-]*:", link, re.IGNORECASE) and not is_url(link)
        is_address = is_url(link) or "/" in link or "?" in link or (link and not page.url)
        if link and (
            has_other_scheme or not is_address or link.partition("#")[0] in ("", page.url, page.base_url)
        ):
            raise LabelError(
                "A crawl cannot follow this link, since it leads to no other page: the site turns its "
                "pages with a script. Look for a link with a real address, or crawl the request that the "
                "script makes."
            )
        return self._with_page(next_page=link or None)

    def set_search(self, box: str) -> Marks:
        """`box` is the name of the field that takes the words. An empty one forgets the form."""
        page = self._sheet.page
        if box:
            search_on(page, "tea", values={box: PLACEHOLDER})  # It refuses what a crawl would refuse.
        return replace(self._given, search=(page.url, box) if box else None)

    def _with_field_for(self, pick: Pick, kind: str) -> Marks:
        marks = self._marks
        if len(holders_of(pick.field)) > MAX_NESTING:
            raise LabelError(f"Inner lists can be {MAX_NESTING} levels deep at most.")
        fields, taught = dict(marks.fields), marks.taught_fields()
        for holder in holders_of(pick.field):
            if fields.setdefault(holder, FieldChoices(True, RECORDS)).kind != RECORDS:
                raise LabelError(
                    f'"{dotted(holder)}" is a field of values. Give the inner list another name.'
                )
        field = fields.setdefault(pick.field, FieldChoices(kind=kind))
        if field.kind == RECORDS:
            raise LabelError(f'"{dotted(pick.field)}" is an inner list. Give this value another name.')
        if pick.field not in taught and (kind != TEXT or field.kind == BOOLEAN):
            fields[pick.field] = field = replace(field, kind=kind)
        if field.kind == BOOLEAN and kind != BOOLEAN:
            raise LabelError(f'"{dotted(pick.field)}" is yes or no. Choose Yes or No at the top of the box.')
        if kind not in (TEXT, field.kind):
            raise LabelError(f'"{dotted(pick.field)}" holds other values. Give this one a field of its own.')
        check_convertible(pick, field, self._sheet)
        # On a complete page, a field that is left out of a record is absent from it.
        pages = (
            marks.pages if pick.field in taught else tuple(replace(p, complete=False) for p in marks.pages)
        )
        return replace(marks, pages=pages, fields=fields)

    def _with_records_kept_apart(self, pick: Pick, marks: Marks) -> Marks:
        """A heading above two titles looks like a title above two tags, but titles stand in cards."""
        groups = self._page.groups
        names = {one.field for one in self._page.picks()}
        if len(groups) < 2 or pick.field in names:
            return marks
        before = Grouping(self._sheet, self._page.picks(), marks.fields)
        after = Grouping(self._sheet, [*self._page.picks(), pick], marks.fields)
        if len(after.groups()) < len(groups) and before.are_in_cards():
            for name in names:
                if marks.fields[name].is_list is None:
                    marks = marks.with_field(name, is_list=False)
        return marks

    def _joined(self, pick: Pick, marks: Marks) -> tuple[Group, ...]:
        """The page's settled groups, with one more pick."""
        groups = list(self._page.groups)
        grouping = Grouping(self._sheet, [*self._page.picks(), pick], marks.fields)
        # The wrapper knows the records better than a few clicks do.
        row = next((row for row in self._rows if row.holds(pick.node)), None)
        if row is not None:
            number = row.example
        else:
            nearest = companion(pick, grouping.groups())
            number = next((n for n, group in enumerate(groups) if nearest in group), None)
        if number is None:
            new = tuple(nested([pick], self._sheet, marks.fields))
            groups = list(inserted(new, groups))
            return with_headings(groups, grouping, lambda shared, group: group == new or shared in new)
        pick = with_inner_numbers(pick, groups[number], self._sheet, marks.fields)
        replaced = {one for one in groups[number] if _gives_way(one, pick, marks)}
        groups[number] = in_page_order([*(one for one in groups[number] if one not in replaced), pick])
        # A heading that is corrected is corrected in every record that had it.
        outdated = {one for one in replaced if one.node is not None}
        groups = [tuple(one for one in group if one not in outdated) for group in groups]
        return with_headings(list(filter(None, groups)), grouping, lambda shared, _: shared == pick)


def _gives_way(old: Pick, new: Pick, marks: Marks) -> bool:
    if old.value is None:
        return is_within(new.field, old.field) and old.inner == new.inner[: len(old.inner)]
    if (old.field, old.inner) != (new.field, new.inner):
        return False
    if new.field in marks.list_fields():
        return old.is_copied and old.node == new.node and (old.is_guessed or old.value == new.value)
    field = marks.fields[new.field]
    return old.is_copied or field.is_list is False or field.kind == BOOLEAN


def _typed(value: str, kind: str) -> tuple[Label, str]:
    if kind == BOOLEAN_CHOICE:
        return value == YES, BOOLEAN
    if kind == COUNT_CHOICE and value.isdecimal() and len(value) < 10:
        return int(value), NUMBER
    return value, TEXT
