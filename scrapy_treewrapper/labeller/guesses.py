"""A suggested table's records stand in for examples. What the user says always wins over them."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import TypeAlias

from .marks import Group, Marks, PageMarks, Pick
from .preview import Preview
from .rows import ShownRow, missed, row_around
from .sheet import Sheet
from .spelling import label_of

#: Whether to drop a guessed pick, given the index of its page and its group.
_Test: TypeAlias = Callable[[int, Group, Pick], bool]

_MOST_ROUNDS = 3


def reconciled(before: Preview, marks: Marks, learn: Callable[[Marks], Preview]) -> Marks:
    """`marks`, which an edit has made of those of `before`, without the guesses that contradict the user."""
    if list(map(_said_on, marks.pages)) == list(map(_said_on, before.marks.pages)):
        return marks
    for test in _corrections(before, marks):
        marks = _without(marks, test)
    for _ in range(_MOST_ROUNDS):
        if not has_guesses(marks) or (fewer := _without_conflicts(learn(marks), learn)) == marks:
            break
        marks = fewer
    return marks


def has_guesses(marks: Marks) -> bool:
    return any(pick.is_guessed for page in marks.pages for pick in page.picks())


def _said_on(page: PageMarks) -> tuple[object, ...]:
    """Without the fields' names, so that a renaming says nothing new."""
    said = {(pick.value, pick.node) for pick in page.picks() if not pick.is_guessed}
    return said, [one.node for one in page.rejected_records], len(page.rejected_values), page.complete


def _corrections(before: Preview, marks: Marks) -> Iterator[_Test]:
    """The guesses that have the same mistake as a record that the user has just corrected."""
    sheets = before.sheets
    for index, (old, new) in enumerate(zip(before.marks.pages, marks.pages, strict=False)):
        if _said_on(old) == _said_on(new):
            continue
        rows = before.rows(index)
        for rejection in new.rejected_records[len(old.rejected_records) :]:
            if row := next((row for row in rows if rejection.node in row.nodes[:1]), None):
                yield _like_the_record(before, sheets[index], row, rejection.picks[0])
        for wrong in new.rejected_values[len(old.rejected_values) :]:
            yield _like_the_value(wrong)
        for pick in set(new.picks()) - set(old.picks()):
            row = row_around(pick.node, rows)
            others = [one for one in row.picks if one.field == pick.field] if row else []
            if pick.is_guessed or len(others) != 1 or pick.field in marks.list_fields():
                continue
            if others[0].node != pick.node:
                yield _passing_over(before, sheets[index], others[0], pick)
            elif others[0].value != label_of(pick, marks.fields[pick.field], sheets[index]):
                yield _of_the_field(pick.field)  # The element is right, and they all read it wrongly.


def _like_the_record(before: Preview, sheet: Sheet, rejected: ShownRow, telling: Pick) -> _Test:
    """The same advert on another page, or one in the same markup, if most records have other markup."""

    def look(on: Sheet, row: ShownRow) -> tuple[object, ...]:
        return tuple((on.elements[node].tag, on.elements[node].get("class")) for node in row.nodes[:1])

    rows = {index: before.rows(index) for index in before.examples}
    looks = [look(before.sheets[index], row) for index, ones in rows.items() for row in ones]
    is_rare = 2 * looks.count(look(sheet, rejected)) < len(looks)

    def test(index: int, group: Group, _: Pick) -> bool:
        if not all(pick.is_guessed for pick in group):
            return False
        own = (row for row in rows.get(index, ()) if any(row.holds(pick.node) for pick in group))
        is_alike = is_rare and any(look(before.sheets[index], row) == look(sheet, rejected) for row in own)
        return is_alike or any((pick.field, pick.value) == (telling.field, telling.value) for pick in group)

    return test


def _of_the_field(name: str) -> _Test:
    return lambda _, __, pick: pick.field == name and pick.value is not None


def _like_the_value(wrong: Pick) -> _Test:
    return lambda _, __, pick: (pick.field, pick.value) == (wrong.field, wrong.value)


def _passing_over(before: Preview, sheet: Sheet, wrong: Pick, right: Pick) -> _Test:
    """Guesses from an element like the wrong one, in records that have one like the right one too."""

    def test(index: int, _: Group, pick: Pick) -> bool:
        if pick.field != wrong.field or None in (pick.node, wrong.node, right.node):
            return False
        on = before.sheets[index]
        wrong_look, right_look = _look_at(sheet, wrong.node), _look_at(sheet, right.node)
        if _look_at(on, pick.node) != wrong_look or wrong_look == right_look:
            return False
        row = next((row for row in before.rows(index) if row.holds(pick.node)), None)
        nodes = [node for span in row.spans for node in span] if row else range(len(on.elements))
        return any(_look_at(on, node) == right_look for node in nodes)

    return test


def _look_at(sheet: Sheet, node: int | None) -> tuple[object, ...]:
    element = sheet.elements[node or 0]
    return element.tag, element.get("class"), getattr(element.getparent(), "tag", None)


def _without_conflicts(preview: Preview, learn: Callable[[Marks], Preview]) -> Marks:
    """Drop the guesses of the fields in which the wrapper contradicts the user, or else all, if that helps.

    If it does not, drop only the guesses that the wrapper does not reproduce.
    """
    marks = preview.marks
    if preview.wrapper is None:
        return _if_better(preview, _without(marks, lambda *_: True), learn)
    lost = {(index, pick) for index in preview.examples for pick in _lost_on(preview, index)}
    if broken := _broken_fields(preview):
        for test in (lambda _, __, pick: pick.field in broken, lambda *_: True):
            if (fewer := _if_better(preview, _without(marks, test), learn)) != marks:
                return fewer
    return _without(marks, lambda index, _, pick: (index, pick) in lost)


def _if_better(preview: Preview, fewer: Marks, learn: Callable[[Marks], Preview]) -> Marks:
    """The guesses stay if they were not what stood in the way."""
    other = learn(fewer)
    is_better = other.wrapper and (preview.wrapper is None or _broken_fields(other) < _broken_fields(preview))
    return fewer if is_better else preview.marks


def _lost_on(preview: Preview, index: int) -> Iterator[Pick]:
    groups = preview.marks.pages[index].groups
    for group, positions in zip(groups, missed(groups, preview.rows(index)), strict=True):
        yield from (group[position] for position in positions)


def _broken_fields(preview: Preview) -> set[str]:
    """An empty name stands for a rejected record that is still there."""
    names = set()
    for index in preview.examples:
        page, rows = preview.marks.pages[index], preview.rows(index)
        names |= {pick.field for pick in _lost_on(preview, index) if not pick.is_guessed}
        given = {(pick.field, pick.value, pick.node) for row in rows for pick in row.picks}
        names |= {pick.field for pick in page.rejected_values if (pick.field, pick.value, pick.node) in given}
        names |= {"" for one in page.rejected_records for row in rows if one.node in row.nodes[:1]}
    return names


def _without(marks: Marks, test: _Test) -> Marks:
    """A field keeps its guesses if nothing else would teach it."""
    kept = [
        [tuple(p for p in group if not (p.is_guessed and test(index, group, p))) for group in page.groups]
        for index, page in enumerate(marks.pages)
    ]
    taught = {pick.field for groups in kept for group in groups for pick in group if pick.value is not None}
    pages = []
    for page, groups in zip(marks.pages, kept, strict=True):
        spared = (
            tuple(pick for pick in old if pick in new or pick.field not in taught)
            for old, new in zip(page.groups, groups, strict=True)
        )
        left = tuple(group for group in spared if any(pick.value is not None for pick in group))
        pages.append(replace(page, groups=left, settled=page.settled and bool(left)))
    return marks if tuple(pages) == marks.pages else replace(marks, pages=tuple(pages))
