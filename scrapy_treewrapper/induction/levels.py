"""Chooses which of the elements around the labelled values are the records: a link, its box, or the row."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from .. import judgement
from ..judgement import Features
from .describing.pricing import Data
from .describing.records import RecordCandidates, record_paths
from .describing.writing import of_path
from .lessons import Lesson
from .study import Study

_DEAREST = 15.0


class Level(NamedTuple):
    #: What the best path for it matches.
    taken: list[int]
    features: Features


def levels_of(
    study: Study, lessons: Sequence[Lesson], by_level: Sequence[RecordCandidates], data: Data
) -> list[Level]:
    """`by_level` runs from the innermost outwards."""
    forest, levels = study.forest, []
    likely = [candidates.labelled | candidates.likely for candidates in by_level]
    for height, (candidates, nodes) in enumerate(zip(by_level, likely, strict=True)):
        found = record_paths(study, candidates, data)
        paths = found.paths if found else ()
        taken = sorted({node for path in paths for node in study.matches(path)})
        repeats = 2 * len({forest.parents[node] for node in nodes}) <= len(nodes)
        is_entry = forest.tags[min(nodes)] in ("li", "tr", "article")
        # With one record to a scope, nothing shows where the list around it starts.
        is_bounded = repeats or any(len(lesson.records) > 1 for lesson in lessons)
        features: Features = {
            judgement.PRICE: min(found.score, _DEAREST) if found else _DEAREST,
            "height" if is_bounded else "height, unbounded": height,
            "repeats": repeats,
            "an entry": is_entry,
            "repeats or an entry": repeats or is_entry,
            "unsure": sum(min(p, 1 - p) for p in candidates.chances.values()) / len(nodes),
            "holds several": max((_crowding(study, taken, inner) for inner in likely[:height]), default=0),
            **(of_path(paths[0]) if paths else {}),
        }
        levels.append(Level(taken, {name: float(value) for name, value in features.items() if value}))
    return levels


def best_of(levels: Sequence[Level]) -> int:
    scores = [judgement.score(judgement.LEVEL, level.features) for level in levels]
    return scores.index(max(scores))


def _crowding(study: Study, taken: Sequence[int], inner: set[int]) -> float:
    """The share of the likely records of an inner level that would be lost to another in their holder."""
    holders = set(taken)
    counts = Counter(next((n for n in study.forest.ancestors(node) if n in holders), node) for node in inner)
    return 1 - len(counts) / len(inner)
