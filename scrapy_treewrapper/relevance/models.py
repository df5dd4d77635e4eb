"""The two classifiers, as arithmetic on numbered features."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from .fuzzy import Floats

Integers: TypeAlias = NDArray[np.integer]

GROUPS = ("word", "title", "url", "meta", "tag")


class Row(NamedTuple):
    """A page: the numbers of its features, and their values."""

    features: Integers
    values: NDArray[np.floating]


class Linear:
    """One linear support vector machine for each class, over TF-IDF-like features.

    `table` has a line for each feature: its rarity, then its weight for each class.
    """

    name = "linear"
    #: What each group of features counts for, with the layout left out and with it.
    CHOICES = ({"word": 1.0, "title": 0.3}, {"word": 1.0, "title": 0.3, "url": 0.4, "meta": 0.5, "tag": 0.5})
    _COST = 2.0
    _BIAS_INPUT = 0.2
    _MAX_EPOCHS = 30
    _TOLERANCE = 0.05

    def __init__(
        self, table: Floats, bias: Floats, groups: Integers, group_weights: Mapping[str, float]
    ) -> None:
        self.table, self.bias, self.group_weights = table, bias, group_weights
        self._groups = groups
        self._weights = np.array([group_weights.get(group, 0.0) for group in GROUPS])

    def scores(self, row: Row) -> Floats:
        scores: Floats = self._inputs(row) @ self.table[row.features, 1:] + self.bias
        return scores

    @classmethod
    def fit(
        cls,
        rows: Sequence[Row],
        labels: Integers,
        classes: int,
        groups: Integers,
        weights: Mapping[str, float],
    ) -> Linear:
        """Dual coordinate descent on the squared hinge loss, for all classes at once."""
        rarity = np.log((1 + len(rows)) / (1 + pages_with(rows, len(groups)))) + 1
        model = cls(
            np.c_[rarity.round(2), np.zeros((len(groups), classes))], np.zeros(classes), groups, weights
        )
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

    def _inputs(self, row: Row) -> Floats:
        """Each group at the length of its weight, and the whole at length 1."""
        groups = self._groups[row.features]
        # The root narrows the gap between a page's few top words and the many that also hint at its class.
        values = np.sqrt(row.values) * self.table[row.features, 0]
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

    def scores(self, row: Row) -> Floats:
        """The paper's sums, as shares of their total so that long and short pages compare."""
        relevance = row.values[:, None]
        mean, deviation = np.hsplit(self.table[row.features], 2)
        spread = np.maximum(deviation, 1e-6)
        density = np.exp(-0.5 * ((relevance - mean) / spread) ** 2) / (np.sqrt(2 * np.pi) * spread)
        sums = np.log1p(relevance * density * (deviation > 0)).sum(axis=0)
        return np.asarray(sums / max(sums.sum(), 1e-12))

    @classmethod
    def fit(cls, rows: Sequence[Row], labels: Integers, classes: int, size: int) -> Gaussian:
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


def pages_with(rows: Sequence[Row], size: int) -> Integers:
    """For each feature, the number of pages that have it."""
    counts = np.zeros(size, dtype=np.int64)
    for row in rows:
        counts[row.features] += 1
    return counts


def softmax(scores: Floats) -> Floats:
    powers = np.exp(scores - scores.max(axis=-1, keepdims=True))
    return np.asarray(powers / powers.sum(axis=-1, keepdims=True))
