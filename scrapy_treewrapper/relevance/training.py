"""Trains a classifier, choosing what it looks at by cross-validation on the training pages."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from ..documents.inputs import PageLike, as_page
from ..errors import LabelError, TreeWrapperError
from .classifier import CLASSIFIERS, MAX_CLASSES, Classifier, ClassName, Model, features_for, group_numbers
from .features import MAX_WORDS, group_of
from .fuzzy import Floats
from .models import (
    BY_KIND,
    BY_SUBJECT,
    GROUPS,
    Gaussian,
    Integers,
    Linear,
    PageFeatures,
    Weighting,
    pages_with,
    softmax,
)
from .options import KeywordOptions
from .vectors import Vectorizer

MAX_PAGES = 100_000
MAX_FEATURES = 50_000
FOLDS = 5
_MAX_TUNING_PAGES = 1500
_MAX_NAMES = 3_000_000  # Bounds memory. A word that is first met after so many others is rare anyway.
_FEW_PAGES = 40  # With fewer, even a feature of a single page tells something about kinds of page.
_LARGE_CLASS = 20
_MAX_WEIGHTS = 4_000_000  # Features times classes: any more might not fit in a classifier's file.
_WORDS_ALONE = Weighting({"word": 1.0})


class _Trial(NamedTuple):
    """How a weighting did on left-out pages."""

    weighting: Weighting
    sharpness: float
    #: For each page, the logarithm of the probability that its true class got.
    likelihoods: Floats


class TrainingSet:
    """Pages reduced to numbers as they come, so that no tree is kept."""

    def __init__(self, options: KeywordOptions, classifier: str) -> None:
        if classifier not in CLASSIFIERS:
            raise TreeWrapperError(
                f"There is no classifier {classifier!r}. Use one of: {', '.join(CLASSIFIERS)}."
            )
        self.options, self.classifier = options, classifier
        self.rows: list[PageFeatures] = []
        self.labels: list[ClassName] = []
        self.numbers: dict[str, int] = {}
        self._classes: set[ClassName] = set()
        self._vectorizer = Vectorizer(options, MAX_WORDS, words_only=True)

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
            PageFeatures(np.array(own, dtype=np.int32), np.array(list(features.values()), dtype=np.float32))
        )
        self.labels.append(name)

    @property
    def classes(self) -> list[ClassName]:
        return sorted(self._classes, key=lambda name: (isinstance(name, str), name))


def train(pages: TrainingSet) -> Classifier:
    trainer = _Trainer(pages)
    everything = np.arange(len(pages.rows))
    weighting, sharpness, _ = trainer.tune(everything)
    model, kept = trainer.fit(everything, weighting)
    names = [trainer.names[number] for number in kept]
    return Classifier(pages.classes, pages.options, names, model, sharpness)


def left_out_predictions(pages: TrainingSet) -> Iterator[list[tuple[int, ClassName]]]:
    """For each of FOLDS parts: its pages, with the class that training on the other parts gives them."""
    trainer, classes = _Trainer(pages), pages.classes
    for taught, tested in trainer.folds(np.arange(len(pages.rows))):
        scores = trainer.scores(taught, tested, trainer.tune(taught).weighting)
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

    def tune(self, part: Integers) -> _Trial:
        """The weighting that does best on left-out pages."""
        folds = list(self.folds(np.random.RandomState(0).permutation(part)[:_MAX_TUNING_PAGES]))
        tested = np.concatenate([pages for _, pages in folds])

        def tried(weighting: Weighting) -> _Trial:
            scores = np.vstack([self.scores(*fold, weighting) for fold in folds])
            return _calibrated(weighting, scores, self.labels[tested])

        if self._pages.classifier != Linear.name:
            return tried(_WORDS_ALONE)
        subject, kind = tried(BY_SUBJECT), tried(BY_KIND)
        # Likelihood tells close choices apart more steadily than a count of mistakes does.
        lead = subject.likelihoods - kind.likelihoods
        # Large classes can be trusted with the layout, so there a lead that may be chance is not enough.
        chance = lead.std() / np.sqrt(len(lead)) if len(part) >= _LARGE_CLASS * self._classes else 0
        return subject if lead.mean() >= chance else kind

    def scores(self, taught: Integers, tested: Integers, weighting: Weighting) -> Floats:
        if not len(taught):
            return np.zeros((len(tested), self._classes))
        model, kept = self.fit(taught, weighting)
        return np.array([model.scores(row) for row in self._renumbered(tested, kept)])

    def fit(self, part: Integers, weighting: Weighting) -> tuple[Model, Integers]:
        """A model, and the features that it has lines for, in the order of their names."""
        counts = pages_with([self._pages.rows[page] for page in part], len(self.names))
        counts[~np.isin(self._groups, [GROUPS.index(group) for group in weighting.groups])] = 0
        is_linear = self._pages.classifier == Linear.name
        # A subject may have few pages, and then much of what tells it apart is on only one of them.
        common = np.flatnonzero(counts >= (2 if weighting is BY_KIND and len(part) > _FEW_PAGES else 1))
        most = min(MAX_FEATURES, _MAX_WEIGHTS // self._classes)
        commonest = common[np.argsort(-counts[common], kind="stable")[:most]]
        kept = np.array(sorted(commonest.tolist(), key=self.names.__getitem__), dtype=int)
        rows, labels = self._renumbered(part, kept), self.labels[part]
        if is_linear:
            return Linear.fit(rows, labels, self._classes, self._groups[kept], weighting), kept
        return Gaussian.fit(rows, labels, self._classes, len(kept)), kept

    def _renumbered(self, part: Integers, kept: Integers) -> list[PageFeatures]:
        numbers = np.full(len(self.names), -1, dtype=np.int32)
        numbers[kept] = np.arange(len(kept))
        rows = []
        for page in part:
            features, values = self._pages.rows[page]
            own = numbers[features]
            rows.append(PageFeatures(own[own >= 0], values[own >= 0]))
        return rows


def _calibrated(weighting: Weighting, scores: Floats, labels: Integers) -> _Trial:
    """Finds the factor on scores under which the true classes of left-out pages are most likely."""
    # As in Platt scaling, a few pages without a mistake must not teach certainty.
    doubt = 1 / (len(labels) + 2)
    targets = np.where(
        labels[:, None] == np.arange(scores.shape[1]), 1 - doubt, doubt / (scores.shape[1] - 1)
    )
    trials = (
        _Trial(weighting, factor, (targets * np.log(softmax(factor * scores) + 1e-12)).sum(axis=1))
        for factor in np.geomspace(0.5, 500, 61).round(2).tolist()
    )
    return max(trials, key=lambda trial: trial.likelihoods.sum())
