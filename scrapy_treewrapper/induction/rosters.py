"""Sorts the elements that are built like the labelled records into the wanted, the unwanted and the open."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from functools import cached_property

from ..examples.example import dotted_labels
from ..health.intruders import intruder_words
from ..template.families import names_of
from ..template.forest import NONE, Forest
from ..template.kin import build_of, kin_of
from ..template.names import Quality, quality_of
from .describing.records import Roster
from .lessons import Lesson, Rejection
from .study import Study

_MODELS = 200
_LONGEST_MARK = 20


def roster_of(study: Study, lessons: Sequence[Lesson], heads: Collection[int]) -> Roster:
    """`heads` are the elements of the labelled records."""
    forest, labelled = study.forest, set(heads)
    near, far, odd = kin_of(study.template, labelled)
    around = {outer for node in labelled for outer in forest.ancestors(node)}
    near = [node for node in near if node not in around]
    complete = {scope for scope, lesson in enumerate(lessons) if lesson.complete}
    tags = {forest.tags[node] for node in labelled}
    rejected = {
        node
        for scope, lesson in enumerate(lessons)
        for rejection in lesson.rejections
        if not rejection.name
        for node in rejected_nodes(study, scope, rejection)
        if forest.tags[node] in tags and node not in labelled and node not in around
    }
    contrast = _Contrast(forest, sorted(labelled))
    skipped = set(_skipped(forest, lessons, labelled, [n for n in near if n not in rejected], contrast))
    omitted = {node for node in near if forest.scope_of(node) in complete}
    unwanted = sorted(rejected.intersection([*near, *far]) | skipped | omitted)[:_MODELS]
    unlabelled = {
        node for node in near if node not in omitted and node not in rejected and node not in skipped
    }
    doubtful = contrast.like_any(unwanted, unlabelled)
    # Only on a labelled page does it say something that the user left an element aside.
    doubtful.update(
        n
        for n in (*odd, *far)
        if n not in rejected
        and n not in around
        and not lessons[forest.scope_of(n)].complete
        and (n in odd or not lessons[forest.scope_of(n)].records)
    )
    return Roster(labelled, unlabelled - doubtful, doubtful, set(far) - rejected, skipped, rejected, complete)


def rejected_nodes(study: Study, scope: int, rejection: Rejection) -> set[int]:
    """The elements that could be a rejected record: those that hold its place, or else all of its values."""
    forest = study.forest
    if (node := forest.numbers_in(scope).get(rejection.element, NONE)) != NONE:  # type: ignore[arg-type]
        return {*range(node, forest.ends[node]), *forest.ancestors(node)}
    holders = []
    for _, label in dotted_labels(rejection.labels):
        spots = study.finder.find(label, scope).spots
        nodes = [spot.node for spot in [spot for spot in spots if spot.is_whole] or spots][:200]
        holders += [{outer for node in nodes for outer in (node, *forest.ancestors(node))}] * bool(nodes)
    return set.intersection(*holders) if holders else set()


def _skipped(
    forest: Forest, lessons: Sequence[Lesson], labelled: set[int], kin: Sequence[int], contrast: _Contrast
) -> Iterator[int]:
    """What a sample passes over is unwanted, if something sets each such element apart from all that it
    has."""
    for scope, lesson in enumerate(lessons):
        own = [node for node in labelled if node in forest.ranges[scope]] if len(lesson.records) > 1 else []
        passed = [
            node
            for node in (kin if own and not lesson.complete else ())
            if forest.ranges[scope].start <= node < max(own)
            and not any(forest.holds(head, node) for head in own)
        ]
        # Three in a row show a user who labels from the top, and leaves out only what is not wanted.
        is_orderly = len(own) > 2 and all(node < min(own) for node in passed)
        if all(contrast.is_marked(node) or (is_orderly and contrast.extras(node)) for node in passed):
            yield from passed


def _hashed(parts: frozenset[tuple[str, str]]) -> set[tuple[str, str]]:
    return {part for part in parts if quality_of(part[1]) is Quality.HASHED}


class _Contrast:
    """What sets an element apart from the labelled records."""

    def __init__(self, forest: Forest, labelled: Sequence[int]) -> None:
        self.forest = forest
        self.labelled = labelled[:_MODELS]
        self._parts: list[frozenset[tuple[str, str]]] | None = None

    @property
    def parts(self) -> list[frozenset[tuple[str, str]]]:
        if self._parts is None:
            self._parts = [self._parts_of(node) for node in self.labelled]
        return self._parts

    def _parts_of(self, node: int) -> frozenset[tuple[str, str]]:
        forest, parent = self.forest, max(self.forest.parents[node], 0)
        own = {*names_of(forest, node), *(f"[{name!s}]" for name in forest.elements[node].attrib)}
        own |= {f"in {name}" for name in (forest.tags[parent], *names_of(forest, parent))}
        texts = (forest.text.pieces[piece] for piece in forest.text.pieces_in(node)[:100])
        marks = {text for text in texts if len(text) < _LONGEST_MARK and intruder_words(text)}
        digits = {("text", "9")} if any(map(str.isdigit, forest.text.of(node)[:2000])) else set()
        return (
            build_of(forest, node)
            | digits
            | {("", name) for name in own}
            | {("text", mark) for mark in marks}
        )

    def extras(self, node: int) -> frozenset[tuple[str, str]]:
        extras = self._parts_of(node).difference(*self.parts)
        return extras - _hashed(extras) if self._has_own_hashes else extras

    @cached_property
    def _has_own_hashes(self) -> bool:
        """Whether the site generates a name for each record, so that a new one sets none apart."""
        hashes = [_hashed(parts) for parts in self.parts]
        counts = Counter(name for names in hashes for name in names)
        return len(hashes) > 1 and all(any(counts[name] == 1 for name in names) for names in hashes)

    def is_marked(self, node: int) -> bool:
        """By a name of its own, by a word for adverts, or by the lack of much that the records have."""
        common = frozenset.intersection(*self.parts)
        lacks = common - self._parts_of(node)
        is_heading = ("text", "9") in lacks and self.forest.previous[node] == NONE
        is_bare = is_heading or 3 * len(lacks) > len(common)
        return is_bare or any(not tag or intruder_words(name) for tag, name in self.extras(node))

    def like_any(self, unwanted: Sequence[int], nodes: Collection[int]) -> set[int]:
        """Those of `nodes` that share what sets any unwanted element apart."""
        signs = []
        for extras in {self.extras(node) for node in unwanted} - {frozenset()}:
            named = {part for part in extras if intruder_words(part[1])} or {
                part for part in extras if not part[0]
            }
            signs.append((named, 1) if named else (set(extras), len(extras) / 2))
        parts = {node: self._parts_of(node) for node in nodes} if signs else {}
        return {node for node in parts if any(len(sign & parts[node]) >= least for sign, least in signs)}
