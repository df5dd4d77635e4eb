"""Fuzzy inference over many words at once."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

Floats: TypeAlias = NDArray[np.float64]

_CHUNK = 4096  # Words at a time: the table of rule strengths stays small however long the page is.


class Trapezoid(NamedTuple):
    """A fuzzy set that rises from `a` to `b`, is full until `c`, and falls until `d`."""

    a: float
    b: float
    c: float
    d: float

    def membership(self, values: Floats) -> Floats:
        a, b, c, d = self
        rising = (values - a) / (b - a) if a < b else values >= a
        falling = (d - values) / (d - c) if c < d else values <= d
        degrees: Floats = np.minimum(np.maximum(np.minimum(rising, falling), 0.0), 1.0)
        return degrees

    @property
    def centre(self) -> float:
        """The centre of mass."""
        a, b, c, d = self
        if a == d:
            return a
        return (d * d + c * d + c * c - a * a - a * b - b * b) / (3 * (d + c - a - b))


@dataclass(frozen=True)
class Rule:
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
        rules: list[Rule],
    ) -> None:
        self.inputs, self.output, self.rules = inputs, output, rules
        self._centres = np.array([output[rule.conclusion].centre for rule in rules])
        # For each input, the label that each rule asks for; the row past the labels means "any".
        self._rows = {
            name: np.array([[*sets, None].index(rule.conditions.get(name)) for rule in rules])
            for name, sets in inputs.items()
        }

    def strengths(self, values: Mapping[str, Floats]) -> Floats:
        """How true each rule (rows) is of each word (columns)."""
        strengths = np.ones((len(self.rules), _length(values)))
        for name, sets in self.inputs.items():
            degrees = [fuzzy_set.membership(values[name]) for fuzzy_set in sets.values()]
            strengths *= np.array([*degrees, np.ones_like(values[name])])[self._rows[name]]
        return strengths

    def infer(self, values: Mapping[str, Floats]) -> Floats:
        result = np.empty(_length(values))
        for start in range(0, len(result), _CHUNK):
            chunk = slice(start, start + _CHUNK)
            strengths = self.strengths({name: values[name][chunk].clip(0, 1) for name in self.inputs})
            mass = np.maximum(strengths.sum(axis=0), np.finfo(float).tiny)
            result[chunk] = np.einsum("r,rw->w", self._centres, strengths) / mass
        return result


def _length(values: Mapping[str, Floats]) -> int:
    return len(next(iter(values.values())))
