"""A trained page classifier, and its file."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, TypeAlias

import numpy as np

from ..documents.page import Page, PageLike, as_page
from ..errors import StoredFileError, TreeWrapperError
from ..storage.files import Format, PathLike
from .features import MAX_WORDS, Features, all_features, group_of, word_features
from .fuzzy import Floats
from .models import GROUPS, Gaussian, Integers, Linear, PageFeatures, Weighting, softmax
from .options import KeywordOptions
from .vectors import Vectorizer

ClassName: TypeAlias = str | int
Model: TypeAlias = Linear | Gaussian

CLASSIFIER_FILE = Format("classifier", version=2, noun="classifier", max_bytes=64 * 2**20)
CLASSIFIERS = (Linear.name, Gaussian.name)
MAX_CLASSES = 100
_MAX_NUMBER = 1e6
_VERSION_1_POWER = 0.5  # Those files do not state it.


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


def parse_classifier(content: dict[str, Any], origin: str) -> Classifier:
    def check(holds: bool, key: str, wanted: str) -> None:
        if not holds:
            raise StoredFileError(f'{origin}: "{key}" must be {wanted}. Train the classifier again.')

    def numbers(values: Any, key: str, width: int, signed: bool = True) -> Floats:
        """`values` are lists of `width` numbers each."""
        wanted = f"{width} number{'s' * (width > 1)}{' for each feature' * (key == 'features')}, in range"
        check(all(isinstance(line, list) and len(line) == width for line in values), key, wanted)
        low = -_MAX_NUMBER * signed
        check(
            all(type(x) in (int, float) and low <= x <= _MAX_NUMBER for line in values for x in line),
            key,
            wanted,
        )
        return np.array(list(values), dtype=float).reshape(-1, width)

    kind, classes, features, relevance = map(content.get, ("classifier", "classes", "features", "relevance"))
    check(kind in CLASSIFIERS, "classifier", " or ".join(f'"{name}"' for name in CLASSIFIERS))
    check(
        isinstance(classes, list)
        and all(isinstance(name, str | int) for name in classes)
        and 2 <= len(set(classes)) == len(classes) <= MAX_CLASSES,
        "classes",
        f"a list of 2 to {MAX_CLASSES} different names",
    )
    check(
        isinstance(features, dict) and set(map(group_of, features)) <= set(GROUPS),
        "features",
        "words with numbers",
    )
    check(isinstance(relevance, dict), "relevance", "an object")
    classes, features, relevance = content["classes"], content["features"], content["relevance"]
    try:
        options = KeywordOptions.from_json(relevance)
    except TreeWrapperError as error:
        raise StoredFileError(f'{origin}, in "relevance": {error}') from None
    sharpness = numbers([[content.get("sharpness")]], "sharpness", 1, signed=False).item()
    model: Model
    if kind == Gaussian.name:
        model = Gaussian(numbers(features.values(), "features", 2 * len(classes), signed=False))
    else:
        check(
            isinstance(content.get("groups"), dict) and set(content["groups"]) <= set(GROUPS),
            "groups",
            "weights",
        )
        numbers([[weight] for weight in content["groups"].values()], "groups", 1, signed=False)
        [bias] = numbers([content.get("bias")], "bias", len(classes))
        table = numbers(features.values(), "features", 1 + len(classes))
        power: Any = content.get("power", _VERSION_1_POWER)
        check(type(power) in (int, float) and 0 < power <= 2, "power", "a number over 0 and at most 2")
        model = Linear(table, bias, group_numbers(features), Weighting(content["groups"], power))
    return Classifier(classes, options, list(features), model, sharpness)
