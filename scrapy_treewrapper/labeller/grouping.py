"""Puts clicks into records, by the likeliest of the learner's candidate lists that parts them."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import groupby

from .candidates import Listing
from .marks import FieldChoices, Group, Pick, holders_of
from .sheet import Sheet

_LIKELY = 0.5


class Grouping:
    """The records of one page, going by the picks on it."""

    def __init__(
        self, sheet: Sheet, picks: Iterable[Pick], fields: Mapping[str, FieldChoices], depth: int = 0
    ) -> None:
        """With a `depth`, the records are those that stand so many levels inside the page's records."""
        self._sheet, self._fields, self._depth = sheet, fields, depth
        self._picks = in_page_order(pick for pick in dict.fromkeys(picks) if pick.node is not None)
        # To the record around it, all of an inner list is one field with many values.
        self._outer = {
            pick: next((h for h in holders_of(pick.field)[depth:] if fields[h].is_list), pick.field)
            for pick in self._picks
        }
        self._look_alikes: dict[int, list[int]] = {}
        lists = sheet.candidates(_node(self._picks[-1])).lists if self._picks[1:] else []
        self._listing = next(filter(self._parts_the_picks, lists), None)

    def groups(self) -> tuple[Group, ...]:
        """What stands outside the list has a group of its own."""
        groups: dict[Hashable, list[Pick]] = {}
        for pick in self._picks:
            record = self._listing and self._record_of(pick, self._listing)
            groups.setdefault(pick if self._listing and record is None else record, []).append(pick)
        return tuple(one for group in groups.values() for one in self._in_rounds(group))

    def is_shared(self, heading: Pick, other: Pick) -> bool:
        """Whether `heading` stands outside the list, and speaks for the record of `other`."""
        listing, sheet = self._listing, self._sheet
        if not listing or self._record_of(heading, listing) or not self._record_of(other, listing):
            return False
        nodes = [node for node in self._alike(heading) if listing.record_at(sheet.elements[node]) is None]
        above = [node for node in nodes if node < _node(other)]
        return above[-1:] == [heading.node] or not (above or nodes[1:])

    def are_in_cards(self) -> bool:
        return self._listing is not None and self._are_in_cards(self._listing)

    def _parts_the_picks(self, listing: Listing) -> bool:
        """Whether it puts them into several records, and these are not the lines or the tags of one."""
        by_record: dict[Hashable | None, list[Pick]] = {}
        for pick in self._picks:
            by_record.setdefault(self._record_of(pick, listing), []).append(pick)
        outside = by_record.pop(None, [])
        records = list(by_record.values())
        if len(records) < 2 or any(len(self._repeated(picks)) > 1 for picks in records):
            return False
        inside = [pick for picks in records for pick in picks]
        names = {self._outer[pick] for pick in inside}
        if not all(self._outer[pick] not in names and self._may_head(pick, listing) for pick in outside):
            return False
        # Fields that are read from one element, such as a title and its link, show no more than one does.
        kinds = {self._outer[min(same, key=self._outer.__getitem__)] for _, same in groupby(inside, _node)}
        if len(kinds) > 1:
            spread = Counter(name for picks in records for name in {self._outer[pick] for pick in picks})
            is_a_list = max(spread.values()) > 1 or self._depth or (listing.chance >= _LIKELY and not outside)
            return bool(is_a_list) and self._has_room(listing, inside)
        is_list = self._fields[min(names)].is_list
        if is_list is not None or not outside:
            return not is_list
        # A heading above two titles looks like a title above two tags.
        return listing.chance >= _LIKELY and self._are_in_cards(listing)

    def _may_head(self, pick: Pick, listing: Listing) -> bool:
        """A heading is rarer than the records."""
        return 2 * len(self._alike(pick)) <= max(listing.size, 2)

    def _has_room(self, listing: Listing, picks: Sequence[Pick]) -> bool:
        """Whether each field has a place beside that of the commonest one, in some record."""
        firsts = {self._outer[pick]: pick for pick in reversed(picks)}
        places = [
            self._places_of(pick, listing) for pick in {one.node: one for one in firsts.values()}.values()
        ]
        commonest = max(places, key=len)
        return all(
            any(len(commonest[record] | own[record]) > 1 for record in own.keys() & commonest.keys())
            for own in places
            if own is not commonest and own
        )

    def _places_of(self, pick: Pick, listing: Listing) -> dict[Hashable, set[int]]:
        places: dict[Hashable, set[int]] = {}
        for node in self._alike(pick):
            if (record := listing.record_at(self._sheet.elements[node])) is not None:
                places.setdefault(record, set()).add(node)
        return places

    def _in_rounds(self, picks: Sequence[Pick]) -> list[Group]:
        """Where no list parts them, the fields' order does: a record ends when a field comes round again."""
        repeated, names = self._repeated(picks), {self._outer[pick] for pick in picks}
        is_one_kind = len({pick.node for pick in picks}) == max(Counter(map(self._outer.get, picks)).values())
        turns = [name for name, _ in groupby(self._outer[pick] for pick in picks) if name in repeated]
        are_rounds = len(turns) > len(repeated) > 1 or (is_one_kind and len(self._picks) == len(picks))
        single = {n for n in names if self._fields[n].is_list is False or (are_rounds and n in repeated)}
        groups: list[list[Pick]] = [[]]
        for pick in picks:
            if self._outer[pick] in single and any(one.field == pick.field for one in groups[-1]):
                groups.append([])
            groups[-1].append(pick)
        return list(map(tuple, groups))

    def _repeated(self, picks: Sequence[Pick]) -> set[str]:
        counts = Counter(self._outer[pick] for pick in picks)
        return {name for name, count in counts.items() if count > 1 and not self._fields[name].is_list}

    def _are_in_cards(self, listing: Listing) -> bool:
        inside = (pick for pick in self._picks if self._record_of(pick, listing) is not None)
        return all(listing.is_card_of(self._sheet.elements[_node(pick)]) for pick in inside)

    def _alike(self, pick: Pick) -> list[int]:
        sheet, node = self._sheet, _node(pick)
        if node not in self._look_alikes:
            elements = sheet.candidates(node).look_alikes(sheet.elements[node])
            self._look_alikes[node] = sorted({sheet.numbers[one] for one in elements})
        return self._look_alikes[node]

    def _record_of(self, pick: Pick, listing: Listing) -> Hashable | None:
        return listing.record_at(self._sheet.elements[_node(pick)], pick.start)


def companion(pick: Pick, proposed: Sequence[Group]) -> Pick | None:
    """The nearest of the picks that are in one group with `pick`."""
    companions = [other for group in proposed if pick in group for other in group if other != pick]
    return min(companions, key=lambda other: abs(_node(other) - _node(pick)), default=None)


def inserted(new: Group, groups: Sequence[Group]) -> tuple[Group, ...]:
    """`groups` with one more, before the first that comes later in the page."""
    uses = Counter(node for group in (*groups, new) for node in set(map(_node, group)))

    def place(group: Group) -> int:  # What records share says nothing about their order.
        return max((node for node in map(_node, group) if uses[node] == 1), default=-1)

    index = next((i for i, group in enumerate(groups) if place(group) > place(new)), len(groups))
    return (*groups[:index], new, *groups[index:])


def with_headings(
    groups: Sequence[Group], grouping: Grouping, is_wanted: Callable[[Pick, Group], bool] = lambda *_: True
) -> tuple[Group, ...]:
    """`groups`, where a value that stands outside the records is in each record that it speaks for."""
    placed = [[pick for pick in group if pick.node is not None] for group in groups]
    # Only a field that is in several groups shows what a record is.
    counts = Counter(name for group in placed for name in {pick.field for pick in group})
    holders = Counter(pick for group in placed for pick in group)
    candidates = [pick for pick in holders if not pick.inner]
    result = []
    for group, own in zip(groups, placed, strict=True):
        anchor = next((p for p in own if counts[p.field] > 1 and holders[p] == 1 and not p.inner), None)
        filled = {pick.field for pick in group}
        shared = [
            pick
            for pick in candidates
            if anchor
            and pick.field not in filled
            and is_wanted(pick, group)
            and grouping.is_shared(pick, anchor)
        ]
        result.append(in_page_order([*group, *shared]) if shared else group)
    # A heading that was left in a group of its own is now where it belongs.
    uses = Counter(pick for group in result for pick in group)
    return tuple(
        group
        for group, before in zip(result, groups, strict=True)
        if not all(uses[pick] > holders[pick] > 0 for pick in before)
    )


def nested(
    group: Iterable[Pick], sheet: Sheet, fields: Mapping[str, FieldChoices], depth: int = 0
) -> list[Pick]:
    """The picks of one record, each with the numbers of the inner records that it seems to be in."""
    result: list[Pick] = []
    by_holder: dict[str, list[Pick]] = {}
    for pick in group:
        holders = holders_of(pick.field)[depth:]
        (by_holder.setdefault(holders[0], []) if holders else result).append(pick)
    for holder, picks in by_holder.items():
        records = Grouping(sheet, picks, fields, depth + 1).groups() if fields[holder].is_list else [picks]
        for number, record in enumerate(records):
            numbered = (replace(pick, inner=(*pick.inner[:depth], number)) for pick in record)
            result += nested(numbered, sheet, fields, depth + 1)
    return result


def with_inner_numbers(pick: Pick, group: Group, sheet: Sheet, fields: Mapping[str, FieldChoices]) -> Pick:
    """`pick` in the inner records of `group` that it belongs to, or in new ones. No other pick moves."""
    inner: tuple[int, ...] = ()
    for depth, holder in enumerate(holders_of(pick.field)):
        peers = [p for p in group if holder in holders_of(p.field) and p.inner[:depth] == inner]
        grouping = Grouping(sheet, [*peers, pick], fields, depth + 1)
        nearest = companion(pick, grouping.groups()) if fields[holder].is_list else next(iter(peers), None)
        inner += (nearest.inner[depth] if nearest else 1 + max((p.inner[depth] for p in peers), default=-1),)
    return replace(pick, inner=inner)


def in_page_order(picks: Iterable[Pick]) -> Group:
    return tuple(sorted(picks, key=_node))


def _node(pick: Pick) -> int:
    return -1 if pick.node is None else pick.node
