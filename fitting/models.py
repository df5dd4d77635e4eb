"""Fits each model to the choices that the trials noted. All are multinomial logistic regressions."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import combinations
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize
from scipy.sparse import csr_matrix
from sklearn.feature_extraction import DictVectorizer

from scrapy_treewrapper import judgement
from scrapy_treewrapper.judgement import Features

from .evidence import CHANGED, Choice
from .priors import FIRMNESS, PULL, START

#: A feature needs to have turned up in this many families to get a weight.
_FAMILIES = 3
#: A small case says what must hold, and counts this many times.
CASE = {judgement.RECORD: 10.0, judgement.RULE: 10.0, judgement.VALUE: 5.0, judgement.ENTRY: 1.0}
#: A trial has the say of at most this many choices.
_SAY = 10
#: The share of that for what was made up: a changed page, or a choice with its right options taken away.
_OF_CHANGED = {
    judgement.VALUE: 0.3,
    judgement.ENTRY: 0.3,
    judgement.NAME: 0.12,
    judgement.MATCH: 0.2,
    judgement.FORM: 1.0,
}
#: Two rules whose rightness differs by this much count as a whole pair.
_CLEAR_LEAD = 0.25


class Question(NamedTuple):
    """Options, of which those marked in `is_right` are."""

    options: Sequence[Features]
    is_right: Sequence[bool]
    weight: float


def questions_of(model: str, choices: Sequence[Choice], weight: float) -> Iterator[Question]:
    """A trial has the same say however long its lists are."""
    if model == judgement.RULE:
        for choice in choices:
            yield from _pairs(choice, weight)
        return
    sizes = Counter(choice.page == CHANGED for choice in choices)
    for options, rightness, page in choices:
        share = (
            weight * min(1.0, _SAY / sizes[page == CHANGED]) * (_OF_CHANGED[model] if page == CHANGED else 1)
        )
        if len(options) == 1:
            yield Question([options[0], {}], [rightness[0] == 1, rightness[0] == 0], share)
        else:
            yield Question(options, [one == 1 for one in rightness], share)


def _pairs(choice: Choice, weight: float) -> Iterator[Question]:
    ranked = sorted(zip(choice.rightness, range(len(choice.options)), strict=True), reverse=True)
    # Only the choice of the best matters, so each pair has one of those.
    pairs = [(a, b) for a, b in combinations(ranked, 2) if a[0] > b[0] and a[0] >= ranked[0][0] - 0.02]
    for (high, better), (low, worse) in pairs:
        lead = min((high - low) / _CLEAR_LEAD, 1.0)
        options = [choice.options[better], choice.options[worse]]
        yield Question(options, [True, False], weight * lead * min(1.0, 4 / len(pairs)))


class Problem:
    """One model's questions as arrays, to be fitted on any share of them."""

    def __init__(self, model: str, questions: Sequence[Question], families: Sequence[str]) -> None:
        self._model = model
        #: The latest fit, from which the next one starts.
        self._last: np.ndarray | None = None
        used = {
            (name, family)
            for q, family in zip(questions, families, strict=True)
            for o in q.options
            for name in o
        }
        common = {name for name, count in Counter(name for name, _ in used).items() if count >= _FAMILIES}
        self._names = sorted(common | START.get(model, {}).keys())
        vectorizer = DictVectorizer().fit([dict.fromkeys(self._names, 1)])
        self._rows: csr_matrix = vectorizer.transform([o for question in questions for o in question.options])
        self._is_right = np.array([right for question in questions for right in question.is_right])
        sizes = np.array([len(question.options) for question in questions])
        self._firsts, self._owner = np.cumsum(sizes) - sizes, np.repeat(np.arange(len(sizes)), sizes)
        self._weights = np.array([question.weight for question in questions])

    def fitted(self, is_used: np.ndarray) -> dict[str, float]:
        best = self._solved(self._weights * is_used)
        if self._model == judgement.RULE:
            best = best / abs(best[self._names.index(judgement.PRICE)])
        named = zip(self._names, best, strict=True)
        return {name: round(float(weight), 2) for name, weight in named if abs(weight) >= 0.015}

    def _odds(self, coefficients: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Of each option; and for each question, of all its options and of its right ones."""
        scores = self._rows @ coefficients
        odds = np.exp(scores - np.maximum.reduceat(scores, self._firsts)[self._owner]) + 1e-300
        return odds, np.add.reduceat(odds, self._firsts), np.add.reduceat(odds * self._is_right, self._firsts)

    def _solved(self, weights: np.ndarray) -> np.ndarray:
        start = np.array([START.get(self._model, {}).get(name, 0.0) for name in self._names])
        # A setting's own weight is only a correction of the common one, and needs more evidence.
        is_correction = [name.partition(": ")[2] in self._names for name in self._names]
        pull = PULL[self._model] * np.where(is_correction, 3.0, 1.0)
        pull *= np.where(start != 0, FIRMNESS.get(self._model, 1.0), 1.0)

        def loss(coefficients: np.ndarray) -> tuple[float, np.ndarray]:
            odds, total, right = self._odds(coefficients)
            slopes = odds / total[self._owner] - odds * self._is_right / right[self._owner]
            away = coefficients - start
            return (
                weights @ np.log(total / right) + pull @ away**2 / 2,
                self._rows.T @ (slopes * weights[self._owner]) + pull * away,
            )

        first, options = start if self._last is None else self._last, {"maxiter": 400, "ftol": 1e-6}
        self._last = minimize(loss, first, jac=True, method="L-BFGS-B", options=options).x
        return self._last
