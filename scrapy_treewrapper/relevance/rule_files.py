"""Membership functions and rules as a file, checked so that every word gets a relevance."""

from __future__ import annotations

import re
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from itertools import pairwise, product
from typing import Any

import numpy as np

from ..errors import StoredFileError
from ..storage.files import Format
from . import criteria, paper
from .fuzzy import FuzzyRule, FuzzySystem, Trapezoid, memberships

RULES_FILE = Format("relevance-rules", version=1, noun="relevance rules", max_bytes=2**20)
MAX_RULES = 1000
MAX_LABELS = 9

_CRITERIA = {"fuzzy": criteria.CRITERIA, "fuzzy-classic": paper.CRITERIA}
_LABEL = re.compile(r"[\w-]{1,40}")


@dataclass(frozen=True)
class RuleBase:
    method: str
    relevance: FuzzySystem
    #: The paper's subsystem, from an occurrence's line to its position; None for the default method.
    position: FuzzySystem | None
    #: The content of the file.
    source: dict[str, Any]


def built_in_text(method: str) -> str:
    return files(__package__).joinpath(f"{method}.json").read_text(encoding="utf-8")


@cache
def built_in_rules(method: str) -> RuleBase:
    return parse_rules(RULES_FILE.parse(built_in_text(method).encode(), method), method)


def parse_rules(content: Any, origin: str) -> RuleBase:
    method = content.get("method") if isinstance(content, dict) else None
    if not isinstance(method, str) or method not in _CRITERIA:
        raise StoredFileError(f'{origin}: "method" must be "fuzzy" or "fuzzy-classic".')
    is_classic = method == "fuzzy-classic"
    _check_keys(
        content, {"method", "inputs", "output", "rules", *(["position"] if is_classic else [])}, origin
    )
    position = None
    if is_classic:
        place = f'{origin}, in "position"'
        _check_keys(content["position"], {"inputs", "output", "rules"}, place)
        position = _system(content["position"], ("line",), place)
    return RuleBase(method, _system(content, _CRITERIA[method], origin), position, content)


def _check_keys(content: Any, keys: set[str], place: str) -> None:
    if not isinstance(content, dict):
        raise StoredFileError(f"{place}: expected an object with {_listed(sorted(keys))}.")
    for key in sorted(keys ^ set(content)):
        fault = "is missing" if key in keys else "is not known"
        raise StoredFileError(f'{place}: "{key}" {fault}. The keys are {_listed(sorted(keys))}.')


def _system(content: dict[str, Any], names: tuple[str, ...], place: str) -> FuzzySystem:
    if not isinstance(content["inputs"], dict) or not content["inputs"]:
        raise StoredFileError(f'{place}: "inputs" must give the labels of some of {_listed(names)}.')
    inputs = {}
    for name, sets in content["inputs"].items():
        if name not in names:
            raise StoredFileError(f'{place}: there is no input "{name}". The inputs are {_listed(names)}.')
        inputs[name] = _sets(sets, f'{place}, input "{name}"')
        _check_covered(inputs[name], f'{place}, input "{name}"')
    output = _sets(content["output"], f'{place}, "output"')
    texts = content["rules"]
    if not isinstance(texts, list) or len(texts) > MAX_RULES:
        raise StoredFileError(f'{place}: "rules" must be a list of at most {MAX_RULES} rules.')
    rules = [_rule(text, inputs, output, f"{place}, rule {number}") for number, text in enumerate(texts, 1)]
    _check_complete(rules, inputs, place)
    return FuzzySystem(inputs, output, rules)


def _sets(content: Any, place: str) -> dict[str, Trapezoid]:
    if not isinstance(content, dict) or not 0 < len(content) <= MAX_LABELS:
        raise StoredFileError(f'{place}: expected 1 to {MAX_LABELS} labels, such as "low": [0, 0, 0.2, 0.4].')
    sets = {}
    for label, corners in content.items():
        if not _LABEL.fullmatch(label) or label.lower() in sets:
            raise StoredFileError(f'{place}: the label "{label}" must be one word that no other label has.')
        if not (
            isinstance(corners, list)
            and len(corners) == 4
            and all(type(corner) in (int, float) for corner in corners)
            and all(low <= high for low, high in pairwise([0, *corners, 1]))
        ):
            raise StoredFileError(
                f'{place}: "{label}" must be the four corners of a trapezoid, in rising order from 0 to 1.'
            )
        sets[label.lower()] = Trapezoid(*(round(float(corner), 9) for corner in corners))
    return sets


def _check_covered(sets: dict[str, Trapezoid], place: str) -> None:
    corners = sorted({0.0, 1.0, *(corner for fuzzy_set in sets.values() for corner in fuzzy_set)})
    # Memberships are straight between corners, so a gap shows at a corner or halfway between two.
    values = np.array([*((low + high) / 2 for low, high in pairwise(corners)), *corners])
    gaps = values[memberships(np.array(list(sets.values())), values).sum(axis=0) == 0]
    if len(gaps):
        raise StoredFileError(
            f"{place}: no label covers the value {gaps[0]:g}. Widen a label to close the gap."
        )


def _rule(
    text: Any, inputs: dict[str, dict[str, Trapezoid]], output: dict[str, Trapezoid], place: str
) -> FuzzyRule:
    words = text.lower().split() if isinstance(text, str) else []
    count = (len(words) - 2) // 4
    joints = ["if", "is", *["and", "is"] * (count - 1), "then"]
    if len(words) != 4 * count + 2 or words[::2] != joints:
        raise StoredFileError(f'{place}: write it as "if INPUT is LABEL and INPUT is LABEL then LABEL".')
    conditions: dict[str, str] = {}
    for name, label in zip(words[1:-1:4], words[3:-1:4], strict=True):
        if name not in inputs:
            raise StoredFileError(f'{place}: "{name}" is not among the inputs, {_listed(inputs)}.')
        if name in conditions:
            raise StoredFileError(f'{place} names "{name}" twice. Write a rule for each label.')
        if label not in inputs[name]:
            raise StoredFileError(f'{place}: {name} has no label "{label}". It has {_listed(inputs[name])}.')
        conditions[name] = label
    if words[-1] not in output:
        raise StoredFileError(f'{place}: the output has no label "{words[-1]}". It has {_listed(output)}.')
    return FuzzyRule(conditions, words[-1])


def _check_complete(rules: list[FuzzyRule], inputs: dict[str, dict[str, Trapezoid]], place: str) -> None:
    covered = np.zeros([len(sets) for sets in inputs.values()], dtype=bool)
    for rule in rules:
        cells = (
            list(sets).index(rule.conditions[name]) if name in rule.conditions else slice(None)
            for name, sets in inputs.items()
        )
        covered[tuple(cells)] = True
    if not covered.all():
        labels = next(
            labels for labels, ok in zip(product(*inputs.values()), covered.flat, strict=True) if not ok
        )
        case = " and ".join(f"{name} is {label}" for name, label in zip(inputs, labels, strict=True))
        raise StoredFileError(f'{place}: the rules have a gap. Add one for "if {case}".')


def _listed(names: Any) -> str:
    return ", ".join(f'"{name}"' for name in names)
