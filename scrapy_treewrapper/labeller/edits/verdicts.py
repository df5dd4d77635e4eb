"""What the user says about the wrapper's records, its questions and its doubts."""

from __future__ import annotations

from collections import Counter
from collections.abc import Container, Sequence
from dataclasses import replace

from ...errors import LabelError
from ..doubts import doubts_on
from ..grouping import inserted
from ..marks import Group, Marks, Pick, RejectedRecord, holders_of, is_within
from ..questions import Asked
from ..rows import ShownRow, missed
from .base import Editor


class VerdictEditor(Editor):
    def accept_record(self, row: int) -> Marks:
        return self._with_example(self._rows[row], self._accepted(self._rows[row]))

    def accept_page(self) -> Marks:
        if any(missed(self._page.groups, self._rows)):
            raise LabelError(
                "The table lacks some of your examples on this page, so it cannot be all correct. "
                "If those examples are wrong, remove them first."
            )
        return self._with_groups([self._accepted(row) for row in self._rows], settled=True, complete=True)

    def reject_record(self, row: int) -> Marks:
        return self._rejected(self._rows[row])

    def reject_inner_record(self, row: int, position: int) -> Marks:
        """Reject the innermost record that the value at `position` is in."""
        found = self._rows[row]
        holder, inner = holders_of(found.picks[position].field)[-1], found.picks[position].inner
        positions = [
            at
            for at, pick in enumerate(found.picks)
            if is_within(pick.field, holder) and pick.inner[: len(inner)] == inner
        ]
        own = [
            pick
            for pick in self._most_telling(found)
            if pick.inner == inner and holders_of(pick.field)[-1] == holder
        ]
        rejection = RejectedRecord(tuple(own), own[0].node, count=1)
        return self._with_groups(
            self._without(found, positions), rejected_records=(*self._page.rejected_records, rejection)
        )

    def reject_value(self, row: int, position: int) -> Marks:
        found = self._rows[row]
        rejected = (*self._page.rejected_values, found.picks[position])
        return self._with_groups(self._without(found, [position]), rejected_values=rejected)

    def flip_value(self, row: int, position: int) -> Marks:
        """Yes for no, or no for yes."""
        found = self._rows[row]
        wrong = found.picks[position]
        if not isinstance(wrong.value, bool):
            raise LookupError(position)
        return self._with_values(found, [replace(wrong, value=not wrong.value, is_copied=False)])

    def answer(self, key: str, choice: int) -> Marks:
        """`choice` is one of the question's values or, if it asks about a record, 0 for yes and 1 for no."""
        asked = self._question(key)
        row = self._row_asked_about(asked)
        if asked.field is None:
            marks = self._with_verdict(row, asked, is_record=not choice)
        elif (chosen := asked.answers[choice]) or not holders_of(asked.field):
            inner = self._inner_asked_about(row, asked, asked.field)
            marks = self._with_values(
                row, [replace(pick, inner=inner) for pick in chosen or [Pick(asked.field, None)]]
            )
        else:
            wrong = (pick for answer in asked.answers for pick in answer)
            marks = self._with_page(rejected_values=(*self._page.rejected_values, *wrong))
        return marks.with_page(self._index, confirmed=self._page.confirmed | {(key, "")})

    def reject_asked(self, key: str) -> Marks:
        """Whatever a question asks of a record, the answer may be that it is none."""
        return self._rejected(self._row_asked_about(self._question(key)))

    def confirm(self, key: str) -> Marks:
        """Say that a doubt is no fault."""
        doubt = {doubt.key: doubt for doubt in doubts_on(self._preview(), self._index) if doubt.kind}[key]
        confirmed = self._given.pages[self._index].confirmed | {(doubt.kind, doubt.field)}
        return self._given.with_page(self._index, confirmed=confirmed)

    def forgive_record(self, position: int) -> Marks:
        kept = tuple(r for number, r in enumerate(self._page.rejected_records) if number != position)
        return self._with_page(rejected_records=kept)

    def forgive_value(self, position: int) -> Marks:
        kept = tuple(p for number, p in enumerate(self._page.rejected_values) if number != position)
        return self._with_page(rejected_values=kept)

    def close_page(self) -> Marks:
        page = self._given.pages[self._index]
        own = tuple(group for group in page.groups if not all(pick.is_guessed for pick in group))
        if not replace(page, groups=own).is_blank:
            raise LabelError("This page has labels. Remove them before you close it.")
        if self._given.open_pages == [self._index]:
            raise LabelError("This is the only page. Add another before you close it.")
        return self._given.with_page(self._index, is_closed=True, groups=(), settled=False)

    def _question(self, key: str) -> Asked:
        return {question.key: question for question in self._preview().questions(self._index)}[key]

    def _without(self, row: ShownRow, positions: Container[int]) -> list[Group]:
        """The page's examples, without the labels that stand for these values of a row."""
        return [
            tuple(
                pick for pick in group if number != row.example or row.agreed.get(pick, -1) not in positions
            )
            for number, group in enumerate(self._page.groups)
        ]

    def _example_of(self, row: ShownRow) -> Group:
        return () if row.example is None else self._page.groups[row.example]

    def _accepted(self, row: ShownRow) -> Group:
        """All of a row's values. What the user has said of that record stays, agreed or not."""
        own = self._example_of(row)
        clicked = {at: replace(pick, inner=row.picks[at].inner) for pick, at in row.agreed.items()}
        disputed = [pick for pick in own if pick not in row.agreed and not pick.is_guessed]
        lists = self._marks.list_fields()
        corrected = {pick.field for pick in disputed if pick.field not in lists and not pick.inner}
        picks = [
            clicked.get(at, pick)
            for at, pick in enumerate(row.picks)
            if at in clicked or pick.field not in corrected
        ]
        for pick in disputed:
            picks.append(self._among(pick, picks))
        return tuple(replace(pick, is_guessed=False) for pick in picks)

    def _known(self, row: ShownRow, but: str | None = None) -> Group:
        """The row's example, or else as little as tells it from the others: the rest was not vouched for."""
        telling = tuple(pick for pick in self._most_telling(row) if pick.field != but)[:1]
        own = self._example_of(row)
        if any(pick.value is not None and pick.field != but and not pick.is_guessed for pick in own):
            return own
        return (*(pick for pick in own if not any(self._is_same(pick, one) for one in telling)), *telling)

    def _most_telling(self, row: ShownRow) -> Group:
        uses = Counter((pick.field, pick.value) for other in self._rows for pick in other.picks)

        def vagueness(pick: Pick) -> tuple[bool, ...]:
            is_outside = bool(row.spans) and not row.holds(pick.node)
            return (
                bool(pick.inner),
                is_outside,
                not isinstance(pick.value, str),
                uses[pick.field, pick.value] > 1,
            )

        return tuple(sorted(row.picks, key=vagueness))

    def _with_values(self, row: ShownRow, picks: Sequence[Pick]) -> Marks:
        """`picks`, numbered as the row is, take the place of what its example has for their field."""
        field, inner = picks[0].field, picks[0].inner
        known = self._known(row, but=field)
        if inner:  # A neighbour in the same inner record shows which of them is meant.
            holders = holders_of(field)
            beside = [
                p
                for p in row.picks
                if p.inner == inner and p.field != field and holders_of(p.field) == holders
            ]
            if beside and not any(self._is_same(beside[0], one) for one in known):
                known += (self._among(beside[0], known),)
            same = (one for one in known if beside and self._is_same(beside[0], one))
            inner = next(same, self._among(picks[0], known)).inner
        others = (one for one in known if (one.field, one.inner) != (field, inner))
        return self._with_example(row, (*others, *(replace(pick, inner=inner) for pick in picks)))

    def _with_verdict(self, row: ShownRow, asked: Asked, is_record: bool) -> Marks:
        is_the_row = row.nodes[:1] == list(asked.nodes[:1])
        if is_the_row or not any(pick.inner for pick in asked.record):
            row = row if is_the_row else self._row_at(asked)
            return self._with_example(row, self._known(row)) if is_record else self._rejected(row)
        # It is an inner record, which the question shows as the only one of its record.
        depth = max(len(pick.inner) for pick in asked.record)
        own = tuple(sorted((p for p in asked.record if len(p.inner) == depth), key=lambda p: p.node is None))
        if is_record:
            known = self._known(row)
            return self._with_example(row, tuple(dict.fromkeys([*known, self._among(own[0], known)])))
        rejection = RejectedRecord(own, next(iter(asked.nodes), None), count=1)
        return self._with_page(rejected_records=(*self._page.rejected_records, rejection))

    def _inner_asked_about(self, row: ShownRow, asked: Asked, field: str) -> tuple[int, ...]:
        place = self._row_at(asked)
        peers = (pick for pick in row.picks if holders_of(pick.field) == holders_of(field))
        return next((pick.inner for pick in peers if place.holds(pick.node)), (0,) * len(holders_of(field)))

    def _with_example(self, row: ShownRow, group: Group) -> Marks:
        others = [one for number, one in enumerate(self._page.groups) if number != row.example]
        return self._with_groups(inserted(group, others), settled=True)

    def _rejected(self, row: ShownRow) -> Marks:
        others = [group for number, group in enumerate(self._page.groups) if number != row.example]
        picks = self._most_telling(row)
        rejection = RejectedRecord(picks, row.nodes[0], count=1) if row.nodes else RejectedRecord(picks)
        return self._with_groups(others, rejected_records=(*self._page.rejected_records, rejection))

    def _row_asked_about(self, asked: Asked) -> ShownRow:
        """It is not among the rows if only a rival rule finds it."""
        holding = (row for row in self._rows if not row.spans or any(map(row.holds, asked.nodes)))
        return next(holding, self._row_at(asked))

    def _row_at(self, asked: Asked) -> ShownRow:
        return ShownRow(asked.record, [self._sheet.span(self._sheet.elements[node]) for node in asked.nodes])
