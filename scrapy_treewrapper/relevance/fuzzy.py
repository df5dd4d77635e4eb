"""Fuzzy inference over many words at once."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

Floats: TypeAlias = NDArray[np.float64]

_STEEP = 1e-300
_CHUNK = 4096  # Words at a time: the table of rule strengths stays small however long the page is.


class Trapezoid(NamedTuple):
    """A fuzzy set that rises from `a` to `b`, is full until `c`, and falls until `d`."""

    a: float
    b: float
    c: float
    d: float

    @property
    def centre(self) -> float:
        """The centre of mass."""
        a, b, c, d = self
        if a == d:
            return a
        return (d * d + c * d + c * c - a * a - a * b - b * b) / (3 * (d + c - a - b))


def memberships(corners: Floats, values: Floats) -> Floats:
    """How far `values` (a row for each trapezoid, or one for all) belong to each trapezoid."""
    return _memberships(_sides(corners), values)


def _sides(corners: Floats) -> tuple[Floats, ...]:
    """Where each top starts and ends, and the widths of the two sides."""
    a, b, c, d = corners.T[:, :, None]
    # An upright side becomes a very steep one, which passes through 1 at its corner.
    return b, c, np.maximum(b - a, _STEEP), np.maximum(d - c, _STEEP)


def _memberships(sides: tuple[Floats, ...], values: Floats) -> Floats:
    start, end, rise, fall = sides
    below_top = np.minimum((values - start) / rise, (end - values) / fall)
    return np.asarray(1 + np.maximum(np.minimum(below_top, 0.0), -1.0))


@dataclass(frozen=True)
class FuzzyRule:
    conditions: Mapping[str, str]
    conclusion: str

    def __str__(self) -> str:
        conditions = " and ".join(f"{name} is {label}" for name, label in self.conditions.items())
        return f"if {conditions} then {self.conclusion}"


class FuzzySystem:
    """Product for AND; the output is the centre of mass of the conclusions, each weighted by its rule."""

    def __init__(
        self,
        inputs: Mapping[str, Mapping[str, Trapezoid]],
        output: Mapping[str, Trapezoid],
        rules: list[FuzzyRule],
    ) -> None:
        self.inputs, self.output, self.rules = inputs, output, rules
        labels = [(name, label) for name, sets in inputs.items() for label in sets]
        self._sides = _sides(
            np.array([*(inputs[name][label] for name, label in labels), (0, 0, 1, 1)], float)
        )
        self._input_of_label = np.array([*(list(inputs).index(name) for name, _ in labels), 0])
        # For each rule, the label that it asks of each input. The last one, which is always true, is "any".
        self._asked = np.array(
            [
                [labels.index((name, r.conditions[name])) if name in r.conditions else -1 for name in inputs]
                for r in rules
            ]
        )
        # Many rules ask the same of the first half of the inputs, or of the second. Each such half of a
        # rule is worked out once, and a matrix pairs them up: one for the conclusions, one for the weights.
        middle = len(inputs) // 2
        (self._first_halves, first), (self._second_halves, second) = (
            np.unique(half, axis=0, return_inverse=True) for half in np.hsplit(self._asked, [middle])
        )
        self._pairs = np.zeros((2, len(self._second_halves), len(self._first_halves)))
        centres = [output[rule.conclusion].centre for rule in rules]
        np.add.at(self._pairs[0], (second.ravel(), first.ravel()), centres)
        np.add.at(self._pairs[1], (second.ravel(), first.ravel()), 1)

    def strengths(self, values: Mapping[str, Floats]) -> Floats:
        """How true each rule (rows) is of each word (columns)."""
        return np.asarray(self._degrees(self._columns(values))[self._asked].prod(axis=1))

    def infer(self, values: Mapping[str, Floats]) -> Floats:
        columns = self._columns(values)
        result = np.empty(columns.shape[1])
        for start in range(0, len(result), _CHUNK):
            degrees = self._degrees(columns[:, start : start + _CHUNK])
            first, second = (
                degrees[self._first_halves].prod(axis=1),
                degrees[self._second_halves].prod(axis=1),
            )
            moment, mass = (self._pairs @ first * second).sum(axis=1)
            result[start : start + _CHUNK] = moment / np.maximum(mass, _STEEP)
        return result

    def _columns(self, values: Mapping[str, Floats]) -> Floats:
        columns: Floats = np.array([values[name] for name in self.inputs])
        return np.minimum(np.maximum(columns, 0.0), 1.0)

    def _degrees(self, columns: Floats) -> Floats:
        return _memberships(self._sides, columns[self._input_of_label])
