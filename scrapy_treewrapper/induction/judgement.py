"""The fitted part of the learner: a logistic model of whether an element is a record.

`./dev fit` makes its weights. A feature that has no weight counts for nothing.
"""

from __future__ import annotations

import json
import math
from functools import cache
from importlib.resources import files
from typing import TypeAlias

Features: TypeAlias = dict[str, float]


@cache
def weights() -> Features:
    """Cross-validation puts those of one fold in their place."""
    return dict(json.loads(files(__package__).joinpath("weights.json").read_bytes()))


def chance(features: Features) -> float:
    known = weights()
    score = sum([known.get(name, 0.0) * value for name, value in features.items()])
    return 1 / (1 + math.exp(min(-score, 50.0)))
