"""What a wrapper finds on a page, set beside the user's examples on it."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

from ..examples.example import labels_in
from ..examples.pairing import Extracted
from ..wrappers.base import Match
from .examples import RecordWriter
from .grouping import in_page_order
from .marks import Group, Marks, Pick, dotted, inside
from .sheet import Sheet


@dataclass
class ShownRow:
    #: Its values, in the order of its fields.
    picks: Group
    #: For each of its elements, the nodes in that. A page's only record has none.
    spans: Sequence[range] = ()
    #: The index of the example that it reproduces, wholly or in part.
    example: int | None = None
    #: For each pick of that example that it reproduces, the position of its own equal pick.
    agreed: dict[Pick, int] = field(default_factory=dict)

    @classmethod
    def of(cls, match: Match, sheet: Sheet) -> ShownRow:
        spans = [sheet.span(element) for element in match.elements if sheet.number_of(element) is not None]
        return cls(tuple(_picks_of(match, sheet)), spans)

    @property
    def nodes(self) -> list[int]:
        return [span.start for span in self.spans]

    def holds(self, node: int | None) -> bool:
        return node is not None and any(node in span for span in self.spans)


def row_around(node: int | None, rows: Sequence[ShownRow]) -> ShownRow | None:
    """A page's only record is around every node."""
    return next((row for row in rows if not row.spans or row.holds(node)), None)


def rows_for(matches: Sequence[Match], sheet: Sheet, marks: Marks, index: int) -> list[ShownRow]:
    rows = [ShownRow.of(match, sheet) for match in matches]
    groups, writer = marks.pages[index].groups, RecordWriter(marks)
    if not groups:
        return rows
    extracted = Extracted([match.record for match in matches], sheet.page, ())
    # An example belongs to the row that was clicked. Values decide only where no place is known.
    partners = _clicked_rows(groups, rows)
    unplaced = [number for number in range(len(groups)) if number not in partners]
    labelled = [writer.record(groups[number], sheet) for number in unplaced]
    paired = extracted.pair(labelled, complete=False, without=partners.values())
    partners |= {unplaced[number]: position for number, position in paired.items()}
    for example, position in partners.items():
        row = rows[position]
        row.example = example
        for pick in groups[example]:
            if (label := writer.label(pick, sheet)) is None:
                continue
            equal = [
                at
                for at, found in enumerate(row.picks)
                if found.field == pick.field
                and found.value is not None
                and not extracted.differences(dotted(pick.field), [label], [found.value])[0]
            ]
            if equal:
                row.agreed[pick] = next((at for at in equal if row.picks[at].node == pick.node), equal[0])
    return rows


def _clicked_rows(groups: Sequence[Group], rows: Sequence[ShownRow]) -> dict[int, int]:
    row_at = {node: position for position, row in enumerate(rows) for span in row.spans for node in span}
    partners: dict[int, int] = {}
    taken: set[int] = set()
    for number, group in enumerate(groups):
        clicked = {row_at[pick.node] for pick in group if pick.node in row_at}
        if len(clicked) == 1 and not clicked <= taken:
            taken |= clicked
            partners[number] = clicked.pop()
    return partners


def missed(groups: Sequence[Group], rows: Sequence[ShownRow]) -> list[list[int]]:
    """For each example, the positions of the picks that the wrapper contradicts."""
    row_of = {row.example: row for row in rows}

    def is_missed(pick: Pick, row: ShownRow | None) -> bool:
        if pick.value is not None:
            return row is None or pick not in row.agreed
        return row is not None and not pick.inner and any(found.field == pick.field for found in row.picks)

    return [
        [at for at, pick in enumerate(group) if is_missed(pick, row_of.get(number))]
        for number, group in enumerate(groups)
    ]


def anchored(groups: Sequence[Group], rows: Sequence[ShownRow]) -> tuple[Group, ...]:
    """`groups`, where picks that came without a place have the elements that the wrapper reads."""
    found = list(groups)
    for row in rows:
        if row.example is not None and any(pick.node is None for pick in row.agreed):
            found[row.example] = in_page_order(
                replace(pick, node=row.picks[row.agreed[pick]].node)
                if pick.node is None and pick in row.agreed
                else pick
                for pick in groups[row.example]
            )
    return tuple(found)


def _picks_of(match: Match, sheet: Sheet, holder: str = "", inner: tuple[int, ...] = ()) -> Iterator[Pick]:
    for name, value in match.record.items():
        nodes = [sheet.number_of(source) for source in match.sources.get(name, ())] or [None]
        for place, one in enumerate(labels_in(value)):
            yield Pick(
                inside(holder, name), one, nodes[min(place, len(nodes) - 1)], inner=inner, is_copied=True
            )
        for number, within in enumerate(match.inner.get(name, ())):
            yield from _picks_of(within, sheet, inside(holder, name), (*inner, number))
