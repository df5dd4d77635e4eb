"""A trained page classifier, and its file."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Annotated, Any, Literal, TypeAlias

import numpy as np
from msgspec import Meta

from ..documents.inputs import PageLike, as_page
from ..documents.page import Page
from ..errors import StoredFileError, TreeWrapperError
from ..storage.checked_json import checked_as
from ..storage.files import Format, PathLike
from .features import MAX_WORDS, Features, all_features, group_of, word_features
from .models import GROUPS, Gaussian, Integers, Linear, PageFeatures, Weighting, softmax
from .options import KeywordOptions
from .vectors import Vectorizer

ClassName: TypeAlias = str | int
Model: TypeAlias = Linear | Gaussian

CLASSIFIER_FILE = Format("classifier", version=2, noun="classifier", max_bytes=64 * 2**20)
CLASSIFIERS = (Linear.name, Gaussian.name)
MAX_CLASSES = 100

_Number: TypeAlias = Annotated[float, Meta(ge=-1e6, le=1e6)]
_Size: TypeAlias = Annotated[float, Meta(ge=0, le=1e6)]


class Classifier:
    """Gives a page its class. Get one from `train_classifier` or `load_classifier`."""

    def __init__(
        self,
        classes: Sequence[ClassName],
        options: KeywordOptions,
        names: Sequence[str],
        model: Model,
        sharpness: float,
    ) -> None:
        self.classes = tuple(classes)
        self._vectorizer = Vectorizer(options, MAX_WORDS, words_only=True)
        self._numbers = {name: number for number, name in enumerate(names)}
        self._model = model
        #: Scales scores so that probabilities matched the outcomes on left-out pages.
        self._sharpness = sharpness

    def classify(self, page: PageLike) -> ClassName:
        """The most likely class."""
        return most_likely(self.probabilities(page))[0]

    def probabilities(self, page: PageLike) -> dict[ClassName, float]:
        """How likely each class is, most likely first. They add up to 1."""
        return self.probabilities_of(features_for(self._model.name, as_page(page), self._vectorizer))

    def save(self, path: PathLike) -> None:
        model = self._model
        content = {"classifier": model.name, "classes": self.classes, "sharpness": self._sharpness}
        if isinstance(model, Linear):
            content |= {"groups": model.weighting.groups, "power": model.weighting.power}
            content["bias"] = model.bias.tolist()
        content["relevance"] = self._vectorizer.options.to_json()
        content["features"] = dict(zip(self._numbers, (model.table + 0.0).tolist(), strict=True))
        CLASSIFIER_FILE.write(path, content)

    def __repr__(self) -> str:
        return f"<Classifier {self._model.name}: {', '.join(map(str, self.classes))}>"

    def probabilities_of(self, features: Features) -> dict[ClassName, float]:
        known = {self._numbers[name]: value for name, value in features.items() if name in self._numbers}
        row = PageFeatures(np.array(list(known), dtype=int), np.array(list(known.values())))
        shares = softmax(self._sharpness * self._model.scores(row)).tolist()
        return dict(sorted(zip(self.classes, shares, strict=True), key=lambda pair: -pair[1]))


def most_likely(probabilities: Mapping[ClassName, float]) -> tuple[ClassName, float]:
    """The class, and its confidence as it is reported."""
    name, probability = next(iter(probabilities.items()))
    return name, round(probability, 4)


def features_for(classifier: str, page: Page, vectorizer: Vectorizer) -> Features:
    if classifier == Linear.name:
        return all_features(page, vectorizer)
    features = word_features(page, vectorizer)
    highest = max(features.values(), default=1)
    return {word: relevance / highest for word, relevance in features.items()}


def group_numbers(names: Iterable[str]) -> Integers:
    return np.array([GROUPS.index(group_of(name)) for name in names], dtype=np.int8)


def load_classifier(path: PathLike) -> Classifier:
    """The classifier that `Classifier.save` or `classify train` wrote."""
    return parse_classifier(CLASSIFIER_FILE.read(path), str(path))


@dataclass
class _Stored:
    classifier: Literal["linear", "gaussian"]
    classes: Annotated[list[ClassName], Meta(min_length=2, max_length=MAX_CLASSES)]
    sharpness: _Size
    relevance: dict[str, Any]
    features: dict[str, list[_Number]]
    #: The rest is only a linear model's.
    groups: dict[str, _Size] = field(default_factory=dict)
    bias: list[_Number] = field(default_factory=list)
    #: Files of version 1 do not state it.
    power: Annotated[float, Meta(gt=0, le=2)] = 0.5

    def __post_init__(self) -> None:
        is_linear, classes = self.classifier == Linear.name, len(self.classes)
        width = 1 + classes if is_linear else 2 * classes
        if len(set(self.classes)) < classes:
            raise ValueError('"classes" must all differ')
        if not {*map(group_of, self.features), *self.groups} <= set(GROUPS):
            raise ValueError('"features" or "groups" has an unknown kind of feature')
        if any(len(row) != width or (not is_linear and min(row) < 0) for row in self.features.values()):
            raise ValueError(f'"features" must have {width} numbers for each feature, in range')
        if is_linear and (len(self.bias) != classes or not self.groups):
            raise ValueError('a linear classifier needs "groups", and a "bias" for each class')


def parse_classifier(content: dict[str, Any], origin: str) -> Classifier:
    stored = checked_as(content, _Stored, origin, "Train the classifier again.")
    try:
        options = KeywordOptions.from_json(stored.relevance)
    except TreeWrapperError as error:
        raise StoredFileError(f'{origin}, in "relevance": {error}') from None
    names, rows = list(stored.features), np.array(list(stored.features.values()), dtype=float)
    model: Model
    if stored.classifier == Gaussian.name:
        model = Gaussian(rows.reshape(-1, 2 * len(stored.classes)))
    else:
        table, weighting = rows.reshape(-1, 1 + len(stored.classes)), Weighting(stored.groups, stored.power)
        model = Linear(table, np.array(stored.bias), group_numbers(names), weighting)
    return Classifier(stored.classes, options, names, model, stored.sharpness)
