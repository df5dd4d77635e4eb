"""Labels that cannot all be right."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import combinations
from typing import NamedTuple

from ...examples.example import Example, labels_in
from ...examples.merging import contradiction
from ...values.texts import label_keys, value_key
from ...wrappers import Wrapper
from ..binding.targets import Target
from ..lessons import Lesson, Taught
from ..study import Study

_MAX_RECORDS = 40
_FEW_RECORDS = 4


class Misfit(NamedTuple):
    """A field that no rule fits, or that needed several."""

    study: Study
    lessons: Sequence[Lesson]
    target: Target
    is_unfitted: bool

    def record(self, scope: int) -> Taught:
        return self.lessons[scope].records[0]

    def nodes(self, scope: int) -> list[int]:
        (one, *_) = self.target.wanted[scope]
        return [spot.node for spot in one.spots[:20] if spot.is_whole or not isinstance(one.label, str)]

    def kinds(self, scope: int) -> set[object]:
        """The kinds of place where a scope's label stands."""
        forest, kinds = self.study.forest, set[object]()
        if scope in self.target.wanted:
            for node in self.nodes(scope):
                before = int(forest.previous[node])
                caption = (
                    forest.text.of(before)[:40] if before >= 0 and forest.tags[before] in ("th", "dt") else ""
                )
                tag, classes = forest.kind(node)
                is_placed = not classes and tag in ("td", "span", "div", "li")
                kinds.add(
                    (
                        tag,
                        classes,
                        caption,
                        None if not is_placed else forest.kind(before) if before >= 0 else "first",
                    )
                )
        return kinds


def check_consistent(misfits: Sequence[Misfit]) -> None:
    """Look for the cause, among the fields that no rule fits and those that needed several."""
    for first, second in combinations(misfits[:20], 2):
        scopes = list(first.target.wanted)[:_MAX_RECORDS] if first.lessons is second.lessons else []
        kinds = {scope: (first.kinds(scope), second.kinds(scope)) for scope in scopes}
        for one, other in combinations(scopes, 2):
            (a, b), (c, d) = kinds[one], kinds[other]
            if a & d and b & c and not a & c and not b & d:
                names, records = (
                    (first.target.name, second.target.name),
                    (first.record(one), first.record(other)),
                )
                raise contradiction(
                    f'{records[0].origin} and {records[1].origin} have "{names[0]}" and "{names[1]}" '
                    "the other way round",
                    *({name: record.labels[name] for name in names} for record in records),
                )
    for misfit in (misfit for misfit in misfits if misfit.is_unfitted):
        name = misfit.target.name
        for usual, odd in _disagreements(misfit):
            raise contradiction(
                f'{usual.origin} and {odd.origin} are built alike, but take "{name}" from different places',
                *({name: record.labels[name]} for record in (usual, odd)),
            )


def _disagreements(misfit: Misfit) -> Iterator[tuple[Taught, Taught]]:
    """Records of the same build whose labels differ in place, unless a clear majority settles it."""
    forest = misfit.study.forest
    builds: dict[tuple[object, ...], dict[int, set[int]]] = {}
    for scope in list(misfit.target.wanted)[:_MAX_RECORDS]:
        if offsets := {node - forest.ranges[scope].start for node in misfit.nodes(scope)}:
            builds.setdefault(tuple(map(forest.kind, forest.ranges[scope])), {})[scope] = offsets
    for group in builds.values():
        usual = max(group, key=lambda scope: sum(bool(group[scope] & other) for other in group.values()))
        odd = [scope for scope in group if not group[scope] & group[usual]]
        if 4 * len(odd) >= len(misfit.target.wanted):
            yield misfit.record(usual), misfit.record(odd[0])


def check_records_apart(examples: Sequence[Example], wrapper: Wrapper) -> None:
    """Refuse a record whose values stand in several of the records that the other labels define."""
    if sum(len(example.records) for example in examples) > _FEW_RECORDS:  # Among many, it is only reported.
        return
    for example in examples:
        extracted = wrapper.extract(example.page)
        for number, record in enumerate(example.records):
            places = {
                name: {
                    n
                    for n, other in enumerate(extracted, 1)
                    if any(
                        value_key(v) in label_keys(label, example.page.base_url)
                        for v in labels_in(other.get(name))
                    )
                }
                for name, value in record.items()
                for label in labels_in(value)[:1]
                if len(str(label)) > 3  # A shorter one is in other records by chance.
            }
            for a, b in combinations(places, 2):
                if places[a] and places[b] and not places[a] & places[b]:
                    where = f"the page's records {min(places[a])} and {min(places[b])}"
                    raise contradiction(
                        f'{example.origin_of(number)} takes "{a}" and "{b}" from {where}', record
                    )
