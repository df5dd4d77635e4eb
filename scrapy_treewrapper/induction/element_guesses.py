"""Guesses which element is one record: an ancestor of the record's core that holds no other record."""

from __future__ import annotations

from collections import Counter
from itertools import pairwise
from typing import TypeAlias

from ..documents.text import text_of
from ..health.shapes import shape_of
from .alignment import Core
from .forest import NONE
from .training import Labelled, Training

Roots: TypeAlias = dict[Labelled, int]

_MAX_CLIMB = 14


def colliding(training: Training, cores: dict[Labelled, Core]) -> set[Labelled]:
    """The records whose core holds another record too."""
    ordered = sorted(cores, key=lambda record: cores[record].node)
    found, likeness = set(), training.likeness
    for record, following in pairwise(ordered):
        node, later = cores[record].node, cores[following].node
        if training.forest.holds(node, later) and not likeness.is_nested_twin(node, later):
            found |= {record, following} if node == later else {record}
    return found


def root_guesses(training: Training, cores: dict[Labelled, Core]) -> list[Roots]:
    """Choices of one element for each record, the likeliest first."""
    forest = training.forest
    holding = Counter(outer for core in cores.values() for outer in (core.node, *forest.ancestors(core.node)))
    chains = {}
    for record, core in cores.items():
        line = [core.node, *forest.ancestors(core.node, _MAX_CLIMB)]
        chains[record] = [
            n for n in line if n == core.node or (holding[n] == 1 and forest.tags[n] not in ("html", "body"))
        ]
    column_levels = _levels_in_one_column(training, chains)
    for record, chain in chains.items():
        if not training.examples[record.page].complete or record.page in training.thinned:
            for level in range(len(chain) - 1):
                if not (record.is_bare and level in column_levels) and has_twin(
                    training, chain[: level + 1], record.is_bare
                ):
                    del chain[level + 1 :]
                    break
    if all(record.is_bare for record in chains) and _are_cells(training, chains, column_levels):
        chains = {
            record: chain[min(max(column_levels) + 1, len(chain) - 1) :] for record, chain in chains.items()
        }
    kinds = _kinds(training, chains)
    guesses = [
        {record: kinds[kind].get(record, chain[-1]) for record, chain in chains.items()} for kind in kinds
    ]
    lowest = max(guesses, key=lambda roots: sum(roots.values()))
    highest = {record: chain[-1] for record, chain in chains.items()}
    distinct = {tuple(roots.values()): roots for roots in (guesses[0], highest, lowest)}
    return list(distinct.values())


def _kinds(training: Training, chains: dict[Labelled, list[int]]) -> dict[object, Roots]:
    """The kinds of element that most records stand in, with each record's: named and outermost first."""
    forest = training.forest
    kinds: dict[tuple[str, object], Roots] = {}
    for record, chain in chains.items():
        for node in chain:
            for name in (*sorted(training.likeness.names(node)), len(forest.ancestors(node)), None):
                kinds.setdefault((forest.tags[node], name), {})[record] = node
    most = max(map(len, kinds.values()))

    def cost(kind: tuple[str, object]) -> float:
        levels = [
            len(chains[record]) - 1 - chains[record].index(node) for record, node in kinds[kind].items()
        ]
        naming = 0.0 if isinstance(kind[1], str) else 0.4 if kind[0] in ("li", "tr", "article") else 1.0
        return (
            naming + 0.25 * sum(levels) / len(levels) + 0.3 * (kind[1] is None) + 8 * (1 - len(levels) / most)
        )

    return {kind: kinds[kind] for kind in sorted(kinds, key=cost) if len(kinds[kind]) >= 0.8 * most}


def _levels_in_one_column(training: Training, chains: dict[Labelled, list[int]]) -> set[int]:
    """The levels at which all records have one position, so that their siblings are other columns."""
    forest, levels = training.forest, set()
    for level in range(min(map(len, chains.values())) - 1):
        if len({forest.children(chain[level + 1]).index(chain[level]) for chain in chains.values()}) == 1:
            levels.add(level)
    return levels


def _are_cells(training: Training, chains: dict[Labelled, list[int]], column_levels: set[int]) -> bool:
    """Whether each value stands beside others of its tag, in a row that is the record."""
    forest, chain = training.forest, next(iter(chains.values()))
    levels = [level for level in column_levels if level + 1 < len(chain)]
    return any(
        [forest.tags[n] for n in forest.children(chain[k + 1])].count(forest.tags[chain[k]]) > 1
        for k in levels
    )


def has_twin(training: Training, chain: list[int], is_bare: bool) -> bool:
    """Whether a sibling of the chain's last element looks like another record."""
    forest, node, core = training.forest, chain[-1], chain[0]
    if forest.parents[node] == NONE:
        return False
    for sibling in forest.children(forest.parents[node])[:200]:
        if (
            sibling == node
            or not training.likeness.of_name(node, sibling)
            or training.likeness.of_content(node, sibling) < 0.6
        ):
            continue
        for inner in range(sibling, min(forest.ends[sibling], sibling + 300)):
            if training.likeness.of_place(core, inner) and training.likeness.of_content(core, inner) >= 0.6:
                shapes = {shape_of(text_of(forest.elements[n])) for n in (core, inner)}
                if not is_bare or len(shapes) == 1:
                    return True
    return False
