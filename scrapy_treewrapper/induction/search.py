"""A beam search for the path that matches what a judge wants, at the lowest cost."""

from __future__ import annotations

import math
from collections.abc import Iterable
from typing import NamedTuple

from ..wrappers.paths import INSIDE, Path
from .features import VAGUE, Features
from .forest import Nodes
from .judging import Judge, Verdict
from .moves import Moves, Sketch

_BEAM_WIDTH = 8
_NARROW_BEAM = 2
_MAX_ROUNDS = 8
_CHEAPEST_MOVE = 0.25


class Scored(NamedTuple):
    score: float
    #: The part of the score that is for what the path gets wrong.
    loss: float
    path: Path
    vagueness: float
    nodes: Nodes


class _Hope(NamedTuple):
    #: A guess at the score that a sketch can reach, and a bound on it.
    likely: float
    least: float
    sketch: Sketch


def best_path(
    features: Features,
    judge: Judge,
    tags: Iterable[str],
    *,
    cost: float = 0.0,
    limit: float = math.inf,
    within_record: bool = False,
    most_vague: float = VAGUE,
) -> Scored | None:
    """The best path that ends in one of `tags` and, starting from `cost`, scores under `limit`."""
    moves = Moves(features, judge, within_record)
    sketches = [moves.start(tag, cost, most_vague) for tag in tags]
    verdicts: dict[bytes, Verdict] = {}
    seen: set[Path] = set()
    best = None
    for _ in range(_MAX_ROUNDS):
        hopes: dict[tuple[bytes, bytes], _Hope] = {}
        for sketch in sketches:
            if sketch.path in seen:
                continue
            seen.add(sketch.path)
            if (matches := sketch.nodes.tobytes()) not in verdicts:
                verdicts[matches] = judge.verdict(sketch.nodes)
            verdict = verdicts[matches]
            score = round(sketch.cost + sketch.vagueness + verdict.loss, 6)
            if score < limit:
                best, limit = Scored(score, verdict.loss, sketch.path, sketch.vagueness, sketch.nodes), score
            if sketch.path and sketch.path[0].axis == INSIDE:  # One that starts at its record is finished.
                hope, state = _hope(sketch, verdict), (sketch.targets.tobytes(), sketch.tops.tobytes())
                if state not in hopes or hope.likely < hopes[state].likely:
                    hopes[state] = hope
        beam = [hope for hope in hopes.values() if hope.least + _CHEAPEST_MOVE < limit]
        beam.sort(key=lambda hope: hope.likely)
        del beam[_NARROW_BEAM if features.is_exhausted else _BEAM_WIDTH :]
        sketches = [grown for hope in beam for grown in moves.grown(hope.sketch, room=limit - hope.least)]
    return best


def _hope(sketch: Sketch, verdict: Verdict) -> _Hope:
    spent = sketch.cost + verdict.floor
    likely = spent + verdict.impurity + 0.6 * sketch.vagueness
    return _Hope(likely, spent + min(sketch.vagueness, sketch.distance), sketch)
