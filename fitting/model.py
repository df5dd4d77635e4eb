"""Fits a logistic regression to the elements that the trials noted."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence

import numpy as np
from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression

from scrapy_treewrapper.induction.judgement import Features

from .evidence import Evidence
from .trials import AS_GIVEN, FOLDS, Trial

#: How strongly the weights are drawn to 0.
_PULL = 2.0
#: A trial has the say of at most this many elements, however long its lists are.
_SAY = 10
#: A small case says what must hold, and counts this many times.
_CASE = 10


def fit(notes: Sequence[tuple[Trial, Evidence]]) -> list[Features]:
    """For each fold the weights that were fitted without it, and last those for all sites."""
    shares = _shares([trial for trial, _ in notes])
    rows = [
        (element, trial.fold, share * min(1.0, _SAY / len(evidence.elements)))
        for (trial, evidence), share in zip(notes, shares, strict=True)
        for element in evidence.elements
    ]
    elements, folds, counts = zip(*rows, strict=True)
    vectorizer = DictVectorizer(sparse=False)
    table = vectorizer.fit_transform([element.features for element in elements])
    is_record, fits = [element.is_record for element in elements], []
    for fold in range(FOLDS + 1):
        model = LogisticRegression(C=1 / _PULL, fit_intercept=False, solver="newton-cholesky")
        model.fit(table, is_record, sample_weight=np.array(counts) * (np.array(folds) != fold))
        named = zip(vectorizer.feature_names_, model.coef_[0], strict=True)
        fits.append({name: round(float(weight), 2) for name, weight in named})
    return fits


def _shares(trials: Sequence[Trial]) -> list[float]:
    """A family with many sites, or a source with many families, must not outweigh the others."""
    of_family = Counter(trial.family for trial in trials)
    of_source = Counter(source for source, _ in {(trial.source, trial.family) for trial in trials})
    shares = [
        of_family[t.family] ** -0.75 * of_source[t.source] ** -0.25 * (_CASE if t.protocol == AS_GIVEN else 1)
        for t in trials
    ]
    return [share * len(shares) / sum(shares) for share in shares]
