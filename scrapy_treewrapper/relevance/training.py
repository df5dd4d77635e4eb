"""Trains a classifier, choosing what it looks at by cross-validation on the training pages."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np

from ..documents.page import PageLike, as_page
from ..errors import LabelError, TreeWrapperError
from .classifier import CLASSIFIERS, MAX_CLASSES, Classifier, ClassName, Model, features_for, group_numbers
from .features import MAX_WORDS, group_of
from .fuzzy import Floats
from .models import GROUPS, Gaussian, Integers, Linear, Row, pages_with, softmax
from .options import Options
from .vectors import Vectorizer

MAX_PAGES = 100_000
MAX_FEATURES = 50_000
FOLDS = 5
_MAX_TUNING_PAGES = 1500
_MAX_NAMES = 3_000_000  # Bounds memory. A word that is first met after so many others is rare anyway.
_FEW_PAGES = 40  # With fewer, even a word of a single page is worth keeping.


class TrainingSet:
    """Pages reduced to numbers as they come, so that no tree is kept."""

    def __init__(self, options: Options, classifier: str) -> None:
        if classifier not in CLASSIFIERS:
            raise TreeWrapperError(
                f"There is no classifier {classifier!r}. Use one of: {', '.join(CLASSIFIERS)}."
            )
        self.options, self.classifier = options, classifier
        self.rows: list[Row] = []
        self.labels: list[ClassName] = []
        self.numbers: dict[str, int] = {}
        self._classes: set[ClassName] = set()
        self._vectorizer = Vectorizer(options, MAX_WORDS)

    def add(self, page: PageLike, name: Any) -> None:
        name = name.item() if isinstance(name, np.generic) else name
        if not isinstance(name, str | int) or name == "":
            raise LabelError(
                f"The class of page {len(self.rows) + 1} is {name!r}. Give a name or a whole number."
            )
        self._classes.add(name)
        if len(self._classes) > MAX_CLASSES or len(self.rows) == MAX_PAGES:
            raise LabelError(
                f"A classifier is limited to {MAX_CLASSES} classes and {MAX_PAGES:,} pages. Give fewer."
            )
        features, numbers = features_for(self.classifier, as_page(page), self._vectorizer), self.numbers
        if len(numbers) > _MAX_NAMES:
            features = {feature: value for feature, value in features.items() if feature in numbers}
        own = [numbers.setdefault(feature, len(numbers)) for feature in features]
        self.rows.append(
            Row(np.array(own, dtype=np.int32), np.array(list(features.values()), dtype=np.float32))
        )
        self.labels.append(name)

    @property
    def classes(self) -> list[ClassName]:
        return sorted(self._classes, key=lambda name: (isinstance(name, str), name))


def train(pages: TrainingSet) -> Classifier:
    trainer = _Trainer(pages)
    everything = np.arange(len(pages.rows))
    weights, scores, tested = trainer.tune(everything)
    model, kept = trainer.fit(everything, weights)
    names = [trainer.names[number] for number in kept]
    return Classifier(pages.classes, pages.options, names, model, _sharpness(scores, trainer.labels[tested]))


def left_out_predictions(pages: TrainingSet) -> Iterator[list[tuple[int, ClassName]]]:
    """For each of FOLDS parts: its pages, with the class that training on the other parts gives them."""
    trainer, classes = _Trainer(pages), pages.classes
    for taught, tested in trainer.folds(np.arange(len(pages.rows))):
        scores = trainer.scores(taught, tested, trainer.tune(taught)[0])
        yield [
            (page, classes[best]) for page, best in zip(tested.tolist(), scores.argmax(axis=1), strict=True)
        ]


class _Trainer:
    """Works on parts of a training set, each given as the numbers of its pages."""

    def __init__(self, pages: TrainingSet) -> None:
        classes = pages.classes
        if len(classes) < 2:
            found = f'every page is "{classes[0]}"' if classes else "there are no pages"
            raise LabelError(f"A classifier needs pages of at least two classes, but {found}.")
        if not any(group_of(name) == "word" for name in pages.numbers):
            raise LabelError("The training pages hold no words. Check that they are HTML with text.")
        self._pages, self._classes = pages, len(classes)
        self.labels = np.array([classes.index(name) for name in pages.labels])
        self.names = list(pages.numbers)
        self._groups = group_numbers(self.names)

    def folds(self, part: Integers) -> Iterator[tuple[Integers, Integers]]:
        """Pages to teach and pages to test, with each class spread evenly."""
        shuffled = np.random.RandomState(0).permutation(part)
        by_class = shuffled[np.argsort(self.labels[shuffled], kind="stable")]
        for fold in range(min(FOLDS, len(part))):
            yield np.delete(by_class, slice(fold, None, FOLDS)), by_class[fold::FOLDS]

    def tune(self, part: Integers) -> tuple[Mapping[str, float], Floats, Integers]:
        """The weights of feature groups that do best on left-out pages, with those pages and their scores."""
        folds = list(self.folds(np.random.RandomState(0).permutation(part)[:_MAX_TUNING_PAGES]))
        tested = np.concatenate([pages for _, pages in folds])
        signs = np.where(self.labels[tested, None] == np.arange(self._classes), 1, -1)
        choices = Linear.CHOICES if self._pages.classifier == Linear.name else ({"word": 1.0},)
        tried = [(choice, np.vstack([self.scores(*fold, choice) for fold in folds])) for choice in choices]
        # The hinge loss tells close choices apart more steadily than a count of mistakes does.
        return *min(tried, key=lambda pair: np.square(np.maximum(0, 1 - signs * pair[1])).sum()), tested

    def scores(self, taught: Integers, tested: Integers, weights: Mapping[str, float]) -> Floats:
        if not len(taught):
            return np.zeros((len(tested), self._classes))
        model, kept = self.fit(taught, weights)
        return np.array([model.scores(row) for row in self._renumbered(tested, kept)])

    def fit(self, part: Integers, weights: Mapping[str, float]) -> tuple[Model, Integers]:
        """A model, and the features that it has lines for, in the order of their names."""
        counts = pages_with([self._pages.rows[page] for page in part], len(self.names))
        counts[~np.isin(self._groups, [GROUPS.index(group) for group in weights])] = 0
        is_linear = self._pages.classifier == Linear.name
        common = np.flatnonzero(counts >= (2 if is_linear and len(part) > _FEW_PAGES else 1))
        commonest = common[np.argsort(-counts[common], kind="stable")[:MAX_FEATURES]]
        kept = np.array(sorted(commonest.tolist(), key=self.names.__getitem__), dtype=int)
        rows, labels = self._renumbered(part, kept), self.labels[part]
        if is_linear:
            return Linear.fit(rows, labels, self._classes, self._groups[kept], weights), kept
        return Gaussian.fit(rows, labels, self._classes, len(kept)), kept

    def _renumbered(self, part: Integers, kept: Integers) -> list[Row]:
        numbers = np.full(len(self.names), -1, dtype=np.int32)
        numbers[kept] = np.arange(len(kept))
        rows = []
        for page in part:
            features, values = self._pages.rows[page]
            own = numbers[features]
            rows.append(Row(own[own >= 0], values[own >= 0]))
        return rows


def _sharpness(scores: Floats, labels: Integers) -> float:
    """The factor on scores under which the true classes of left-out pages are most likely."""
    # As in Platt scaling, a few pages without a mistake must not teach certainty.
    doubt = 1 / (len(labels) + 2)
    targets = np.where(
        labels[:, None] == np.arange(scores.shape[1]), 1 - doubt, doubt / (scores.shape[1] - 1)
    )
    factors = np.geomspace(0.5, 500, 61).round(2).tolist()
    return float(max(factors, key=lambda factor: (targets * np.log(softmax(factor * scores) + 1e-12)).sum()))
