"""Chooses which of the elements around the labelled values are the records: a link, its box, or the row.

Few sites tell the levels apart, so a model that was fitted to them chose worse than these coarse costs.
"""

from __future__ import annotations

from collections.abc import Sequence

from ..costs import LABEL_WRONG, LARGE, LIKELY_ERROR, MEDIUM, SLIGHT, SMALL
from ..describing.pricing import PageValues
from ..describing.records import RecordCandidates, record_paths
from ..lessons import Lesson
from ..study import Study


def best_level(
    study: Study, lessons: Sequence[Lesson], by_level: Sequence[RecordCandidates], data: PageValues
) -> int:
    """`by_level` runs from the innermost outwards."""
    if len(by_level) == 1:
        return 0
    forest, costs = study.forest, []
    likely = [candidates.labelled | candidates.likely for candidates in by_level]
    for height, (candidates, nodes) in enumerate(zip(by_level, likely, strict=True)):
        found = record_paths(study, candidates, data)
        taken = {node for path in found.paths for node in study.matches(path)} if found else set()
        repeats = 2 * len({forest.parents[node] for node in nodes}) <= len(nodes)
        is_entry = repeats or forest.tags[min(nodes)] in ("li", "tr", "article")
        # A wider record has room for parts that only some have. But with one record to a scope, nothing
        # shows where the list around it starts.
        is_bounded = repeats or any(len(lesson.records) > 1 for lesson in lessons)
        costs.append(
            (found.score if found else LABEL_WRONG.share)
            + height * (-SLIGHT if is_bounded else MEDIUM)
            - (SMALL if is_entry else 0)
            + LIKELY_ERROR.share * sum(min(p, 1 - p) for p in candidates.chances.values()) / len(nodes)
            + LARGE * max((_share_lost(study, taken, inner) for inner in likely[:height]), default=0)
        )
    return costs.index(min(costs))


def _share_lost(study: Study, taken: set[int], inner: set[int]) -> float:
    """Of the likely records of an inner level, as one element would hold several. A copy is no loss."""
    forest = study.forest
    held = {
        (next((outer for outer in forest.ancestors(node) if outer in taken), node), forest.text.of(node))
        for node in inner
    }
    return 1 - len({holder for holder, _ in held}) / len(held)
