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
    a, b, c, d = corners.T[:, :, None]
    # An upright side becomes a very steep one, which passes through 1 at its corner.
    rising = (values - b) / np.maximum(b - a, _STEEP)
    falling = (c - values) / np.maximum(d - c, _STEEP)
    return np.asarray(1 + np.minimum(rising, falling).clip(-1, 0))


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
        labels = [(name, label) for name, sets in inputs.items() for label in sets]
        self._corners = np.array(
            [*(inputs[name][label] for name, label in labels), (0, 0, 1, 1)], dtype=float
        )
        self._input_of_label = [*(list(inputs).index(name) for name, _ in labels), 0]
        # For each input, the label that each rule asks for. The last one, which is always true, is "any".
        self._asked = [
            np.array(
                [labels.index((name, r.conditions[name])) if name in r.conditions else -1 for r in rules]
            )
            for name in inputs
        ]

    def strengths(self, values: Mapping[str, Floats]) -> Floats:
        """How true each rule (rows) is of each word (columns)."""
        columns = np.array([values[name] for name in self.inputs]).clip(0, 1)
        degrees = memberships(self._corners, columns[self._input_of_label])
        strengths: Floats = degrees[self._asked[0]]
        for asked in self._asked[1:]:
            strengths *= degrees[asked]
        return strengths

    def infer(self, values: Mapping[str, Floats]) -> Floats:
        result = np.empty(len(next(iter(values.values()))))
        for start in range(0, len(result), _CHUNK):
            chunk = slice(start, start + _CHUNK)
            strengths = self.strengths({name: values[name][chunk] for name in self.inputs})
            result[chunk] = np.einsum("r,rw->w", self._centres, strengths) / np.maximum(
                strengths.sum(axis=0), _STEEP
            )
        return result
