"""What the wrapper finds on a page, set beside the user's examples on it."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from ..documents.page import Page
from ..examples.example import labels_in
from ..examples.pairing import Extracted
from ..induction.labelled import same_value
from ..wrappers.base import Match
from .grouping import in_page_order
from .marks import Group, Marks, Pick
from .sheet import Sheet


@dataclass
class Row:
    match: Match
    #: Its values, in the order of its fields.
    picks: Group
    #: The index of the example that it reproduces, wholly or in part.
    example: int | None = None
    #: For each pick of that example that it reproduces, the position of its own equal pick.
    agreed: dict[Pick, int] = field(default_factory=dict)


def rows_for(matches: Sequence[Match], sheet: Sheet, marks: Marks, index: int) -> list[Row]:
    rows = [Row(match, _picks_of(match, sheet)) for match in matches]
    groups, lists = marks.pages[index].groups, marks.list_fields()
    extracted = Extracted([match.record for match in matches], sheet.page, ())
    labelled = [marks.record(group, lists) for group in groups]
    partners = extracted.pair(labelled, complete=False)
    # Among rows with equal values, an example belongs to the one that was clicked.
    row_at = {pick.node: number for number, row in enumerate(rows) for pick in row.picks}
    for example, group in enumerate(groups):
        clicked = row_at.get(group[-1].node) if group[-1].node is not None else None
        if clicked is None or clicked in partners.values():
            continue
        if extracted.is_described_by(labelled[example], clicked):
            partners[example] = clicked
    for example, number in partners.items():
        rows[number].example = example
        rows[number].agreed = _agreed(groups[example], rows[number], marks, sheet.page)
    return rows


def anchored(groups: Sequence[Group], rows: Sequence[Row]) -> tuple[Group, ...]:
    """`groups`, where picks that came from the label file have the elements that the wrapper reads."""
    found = list(groups)
    for row in rows:
        if row.example is not None and any(pick.node is None for pick in row.agreed):
            found[row.example] = in_page_order(
                replace(pick, node=row.picks[row.agreed[pick]].node) if pick in row.agreed else pick
                for pick in groups[row.example]
            )
    return tuple(found)


def _picks_of(match: Match, sheet: Sheet) -> Group:
    picks = []
    for name, value in match.record.items():
        nodes = [sheet.numbers.get(source) for source in match.sources.get(name, ())] or [None]
        for place, one in enumerate(labels_in(value)):
            picks.append(Pick(name, one, nodes[min(place, len(nodes) - 1)]))
    return tuple(picks)


def _agreed(group: Group, row: Row, marks: Marks, page: Page) -> dict[Pick, int]:
    agreed = {}
    for pick in group:
        if (label := marks.label(pick)) is None:
            continue
        for position, found in enumerate(row.picks):
            if found.field == pick.field and found.value is not None and same_value(label, found.value, page):
                agreed[pick] = position
                break
    return agreed
