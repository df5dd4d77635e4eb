"""The two classifiers, as arithmetic on numbered features."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from .fuzzy import Floats

Integers: TypeAlias = NDArray[np.integer]

GROUPS = ("word", "stem", "title", "url", "meta", "tag", "class")
_NEUTRAL_USES = 2


class PageFeatures(NamedTuple):
    """A page: the numbers of its features, and their values."""

    features: Integers
    values: NDArray[np.floating]


class Weighting(NamedTuple):
    """How a page's features are weighed before a linear classifier sees them."""

    #: What each group of features counts for.
    groups: Mapping[str, float]
    #: Values are raised to this power.
    power: float = 1.0
    #: Whether a feature counts for more when its uses gather in few classes.
    favours_specific: bool = False


#: For classes that differ in what their pages are about. A page's best words say the most about that.
BY_SUBJECT = Weighting({"word": 0.7, "stem": 0.7, "title": 0.3}, favours_specific=True)
#: For kinds of page. The root narrows the gap between the top words and the many that hint at the kind.
BY_KIND = Weighting({"word": 1.0, "title": 0.3, "url": 0.4, "meta": 0.5, "tag": 0.5, "class": 0.4}, power=0.5)


class Linear:
    """One linear support vector machine for each class, over TF-IDF-like features.

    `table` has a line for each feature: its importance, then its weight for each class.
    """

    name = "linear"
    _COST = 2.0
    _BIAS_INPUT = 0.2
    _MAX_EPOCHS = 30
    _TOLERANCE = 0.05

    def __init__(self, table: Floats, bias: Floats, groups: Integers, weighting: Weighting) -> None:
        self.table, self.bias, self.weighting = table, bias, weighting
        self._groups = groups
        self._weights = np.array([weighting.groups.get(group, 0.0) for group in GROUPS])

    def scores(self, row: PageFeatures) -> Floats:
        scores: Floats = self._inputs(row) @ self.table[row.features, 1:] + self.bias
        return scores

    @classmethod
    def fit(
        cls,
        rows: Sequence[PageFeatures],
        labels: Integers,
        classes: int,
        groups: Integers,
        weighting: Weighting,
    ) -> Linear:
        """Dual coordinate descent on the squared hinge loss, for all classes at once."""
        importance = np.log((1 + len(rows)) / (1 + pages_with(rows, len(groups)))) + 1  # Rarity.
        if weighting.favours_specific:
            importance = np.sqrt(importance * _specificity(rows, labels, classes, groups))
        table = np.c_[importance.round(2), np.zeros((len(groups), classes))]
        model = cls(table, np.zeros(classes), groups, weighting)
        inputs = [model._inputs(row).astype(np.float32) for row in rows]
        signs = np.where(labels[:, None] == np.arange(classes), 1.0, -1.0)
        duals, plane = np.zeros(signs.shape), np.zeros((len(groups), classes))
        softness = 1 / (2 * cls._COST)
        curvature = 1 + cls._BIAS_INPUT**2 + softness
        random = np.random.RandomState(0)  # This generator's stream is the same in every numpy release.
        for _ in range(cls._MAX_EPOCHS):
            before = duals.copy()
            for page in random.permutation(len(rows)):
                features, values = rows[page].features, inputs[page]
                touched = plane.take(features, axis=0)
                slope = signs[page] * (values @ touched + model.bias) - 1 + softness * duals[page]
                step = np.maximum(-slope / curvature, -duals[page])
                if step.any():
                    duals[page] += step
                    step *= signs[page]
                    plane[features] = touched + values[:, None] * step
                    model.bias += cls._BIAS_INPUT**2 * step
            if np.abs(duals - before).max() < cls._TOLERANCE:
                break
        model.table[:, 1:], model.bias = plane.round(4), model.bias.round(4)
        return model

    def _inputs(self, row: PageFeatures) -> Floats:
        """Each group at the length of its weight, and the whole at length 1."""
        groups = self._groups[row.features]
        values = row.values**self.weighting.power * self.table[row.features, 0]
        lengths = np.sqrt(np.bincount(groups, values * values, len(GROUPS)))
        values *= (self._weights / np.maximum(lengths, 1e-12))[groups]
        return np.asarray(values / max(np.sqrt(values @ values), 1e-12))


class Gaussian:
    """The class descriptors and Bayes classifier of the paper's section 5.

    `table` has a line for each word: its mean relevance in each class, then its standard deviation in
    each, which is 0 where the class's descriptor lacks the word.
    """

    name = "gaussian"
    # Most words occur once in a class, and so have no spread at all.
    _LEAST_DEVIATION = 0.1
    _MAX_VARIANCE = 0.1

    def __init__(self, table: Floats) -> None:
        self.table = table

    def scores(self, row: PageFeatures) -> Floats:
        """The paper's sums, as shares of their total so that long and short pages compare."""
        relevance = row.values[:, None]
        mean, deviation = np.hsplit(self.table[row.features], 2)
        spread = np.maximum(deviation, 1e-6)
        density = np.exp(-0.5 * ((relevance - mean) / spread) ** 2) / (np.sqrt(2 * np.pi) * spread)
        sums = np.log1p(relevance * density * (deviation > 0)).sum(axis=0)
        return np.asarray(sums / max(sums.sum(), 1e-12))

    @classmethod
    def fit(cls, rows: Sequence[PageFeatures], labels: Integers, classes: int, size: int) -> Gaussian:
        pages, sums, squares = np.zeros((3, size, classes))
        for row, label in zip(rows, labels, strict=True):
            pages[row.features, label] += 1
            sums[row.features, label] += row.values
            squares[row.features, label] += row.values**2
        mean = sums / np.maximum(pages, 1)
        variance = squares / np.maximum(pages, 1) - mean**2
        deviation = np.sqrt(np.maximum(variance, cls._LEAST_DEVIATION**2))
        is_described = (pages > 0) & (variance <= cls._MAX_VARIANCE)
        return cls(np.c_[mean * is_described, deviation * is_described].round(4))


def pages_with(rows: Sequence[PageFeatures], size: int) -> Integers:
    """For each feature, the number of pages that have it."""
    counts = np.zeros(size, dtype=np.int64)
    for row in rows:
        counts[row.features] += 1
    return counts


def _specificity(rows: Sequence[PageFeatures], labels: Integers, classes: int, groups: Integers) -> Floats:
    """For each feature, 1 less the entropy of its spread over the classes: 0 if all use it alike.

    Each feature is first given a few uses in no class at all, so that one stray use proves little.
    """
    uses = np.zeros((len(groups), classes))
    for row, label in zip(rows, labels, strict=True):
        uses[row.features, label] += row.values
    in_group = np.bincount(groups, pages_with(rows, len(groups)), len(GROUPS))
    usual_value = np.bincount(groups, uses.sum(axis=1), len(GROUPS)) / np.maximum(in_group, 1)
    uses *= len(rows) / classes / np.maximum(np.bincount(labels, minlength=classes), 1)  # As if of one size.
    uses += _NEUTRAL_USES * usual_value[groups, None] / classes + 1e-12
    shares = uses / uses.sum(axis=1, keepdims=True)
    return np.asarray(np.maximum(0, 1 + (shares * np.log(shares)).sum(axis=1) / np.log(classes)))


def softmax(scores: Floats) -> Floats:
    powers = np.exp(scores - scores.max(axis=-1, keepdims=True))
    return np.asarray(powers / powers.sum(axis=-1, keepdims=True))
