"""Says of the elements that are built like the labelled records which are wanted, and how surely."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from itertools import pairwise

from ... import judgement
from ...examples.example import dotted_labels
from ...template.forest import NONE, Forest
from ..describing.records import RecordCandidates
from ..lessons import Lesson, Rejection
from ..study import Study
from .lookalikes import Lookalikes

_NEAR = 4


def candidates_of(study: Study, lessons: Sequence[Lesson], heads: Collection[int]) -> RecordCandidates:
    """`heads` are the elements of the labelled records."""
    forest, labelled = study.forest, set(heads)
    around = {outer for node in labelled for outer in forest.ancestors(node)}
    complete = {scope for scope, lesson in enumerate(lessons) if lesson.complete}
    samples = {s for s, lesson in enumerate(lessons) if len(lesson.records) > 1 and s not in complete}
    tags = {forest.tags[node] for node in labelled}
    rejected = {
        node
        for scope, lesson in enumerate(lessons)
        for rejection in lesson.rejections
        if not rejection.name
        for node in rejected_nodes(study, scope, rejection)
        if forest.tags[node] in tags and node not in labelled and node not in around
    }
    on_complete_pages = {n for tag in tags for n in forest.with_tag(tag) if forest.scope_of(n) in complete}
    unwanted = rejected | on_complete_pages
    lookalikes = Lookalikes(study.template, labelled, samples, unwanted)
    features = {node: lookalikes.features(node) for node in lookalikes.nodes if node not in unwanted}
    chances = {node: judgement.chance(judgement.RECORD, one) for node, one in features.items()}
    # Two things that labels say, and that the fitted sites cannot teach: they have no rejections, and few
    # inner lists.
    for node, one in features.items():
        if study.in_record and one["elsewhere beside labels"]:
            chances[node] = 0.0
        elif lookalikes.is_like_unwanted(node):
            chances[node] = min(chances[node], 0.5)
    return RecordCandidates(labelled, chances, rejected, complete, features=features)


def share_chances(forest: Forest, levels: Sequence[RecordCandidates]) -> None:
    """`levels` run from the innermost outwards. An element shows less of itself than the one around it does,
    so the chance of that one counts for half of its own."""
    for outer, inner in pairwise(reversed(levels)):
        for node, chance in inner.chances.items():
            holder = next((one for one in forest.ancestors(node, _NEAR) if one in outer.chances), None)
            if holder is not None and chance:
                inner.chances[node] = (chance + outer.chances[holder]) / 2


def rejected_nodes(study: Study, scope: int, rejection: Rejection) -> set[int]:
    """The elements that could be a rejected record: those that hold its place, or else all of its values."""
    forest = study.forest
    if (node := forest.numbers_in(scope).get(rejection.element, NONE)) != NONE:  # type: ignore[arg-type]
        return {*range(node, forest.ends[node]), *forest.ancestors(node)}
    holders = []
    for _, label in dotted_labels(rejection.labels):
        spots = study.finder.find(label, scope).spots
        nodes = [spot.node for spot in [spot for spot in spots if spot.is_whole] or spots][:200]
        if nodes:
            holders.append({outer for node in nodes for outer in (node, *forest.ancestors(node))})
    return set.intersection(*holders) if holders else set()
