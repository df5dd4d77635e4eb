"""The fitted part of the learner and of diagnosis: linear models over named features.

`./dev fit` makes their weights. A feature that has no weight counts for nothing.
"""

from __future__ import annotations

import json
import math
from collections.abc import Mapping, Sequence
from functools import cache
from importlib.resources import files
from typing import TypeAlias

Features: TypeAlias = dict[str, float]

#: Whether an element is a record, which of some rules is best, and which of some values is right.
RECORD, RULE, VALUE = "record", "rule", "value"
#: The feature of a rule that sums up how it is written. The rule model's scores are in its units.
PRICE = "price"
#: Whether an element that a wrapper or its rivals take on a later page is a record.
ENTRY = "entry"
#: With no labels: which of a page's lists is its main one, which column has a standard name, whether
#: anyone would want a column, and which column is the field of another wrapper.
LIST, NAME, COLUMN, MATCH = "list", "name", "column", "match"
#: Which text box of a page is that of its search.
FORM = "form"
#: Not a model: the threshold is kept under this name.
DOUBT = "doubt"


@cache
def weights() -> dict[str, Mapping[str, float]]:
    """By model. Cross-validation puts those of one fold in their place."""
    return dict(json.loads(files(__package__).joinpath("weights.json").read_bytes()))


def score(model: str, features: Features) -> float:
    own = weights()[model]
    return sum([own.get(name, 0.0) * value for name, value in features.items()])


def chance(model: str, features: Features) -> float:
    return 1 / (1 + math.exp(min(-score(model, features), 50.0)))


def chances(model: str, options: Sequence[Features]) -> list[float]:
    """For options of which exactly one is right."""
    scores = [score(model, features) for features in options]
    odds = [math.exp(one - max(scores)) for one in scores]
    return [one / sum(odds) for one in odds]


def threshold() -> float:
    """The chance of an error from which a doubt is told."""
    return weights()[DOUBT]["threshold"]


def banded(name: str, amount: float, *limits: float) -> Features:
    """A feature for each limit that the amount reaches, so that its effect need not be a straight line."""
    return {f"{name} from {limit}": 1 for limit in limits if amount >= limit}


def in_setting(features: Mapping[str, float], *settings: str) -> Features:
    """Each feature once for all cases, and again for each setting, which can so have weights of its own."""
    present = {name: float(value) for name, value in features.items() if value}
    return present | {f"{one}: {name}": value for one in settings for name, value in present.items()}
