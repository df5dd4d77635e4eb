"""Tells like siblings apart: as the entries of a list, or as places that each hold something else."""

from __future__ import annotations

from collections import Counter
from collections.abc import Hashable, Sequence
from itertools import pairwise
from typing import NamedTuple

from ..documents.text import HIGHLIGHTS
from ..health.shapes import form_of
from .forest import Forest, Kind

_MAX_PLACES = 12
_LOOKED_AT = 12
#: Siblings that are this alike, on average, are entries.
_ALIKE = 0.8
#: A sibling that is less like a place than this has none.
_FITS = 0.3


class Texture(NamedTuple):
    """What an element holds, without its words."""

    kinds: frozenset[Kind]
    form: str


def texture_of(forest: Forest, node: int) -> Texture:
    inner = range(node + 1, min(forest.ends[node], node + 1 + _LOOKED_AT))
    kinds = frozenset(forest.kind(n) for n in inner if forest.tags[n] not in HIGHLIGHTS)
    length, pieces = forest.text.length(node), forest.text.pieces_in(node)
    if not length or length > 40:
        return Texture(kinds, "long" if length else "")
    form = form_of(" ".join("".join(forest.text.raw[pieces.start : pieces.stop]).split()))
    return Texture(kinds, form if "9" in form else "a")


def likeness(one: Texture, other: Texture) -> float:
    either = len(one.kinds | other.kinds)
    forms = {one.form, other.form}
    in_form = (
        1.0 if len(forms) == 1 else 0.7 if forms == {"a", "long"} else 0.4 * all("9" in f for f in forms)
    )
    return in_form if not either else 0.7 * len(one.kinds & other.kinds) / either + 0.3 * in_form


def places_in(forest: Forest, nodes: Sequence[int]) -> dict[int, Hashable] | None:
    """The place of each node of a family among its like siblings; None if they are entries of a list."""
    rows: dict[int, list[int]] = {}
    for node in nodes:
        rows.setdefault(forest.parents[node], []).append(node)
    if len(rows) == len(nodes):
        return dict.fromkeys(nodes, 0)
    if forest.tags[nodes[0]] in ("td", "th"):
        return _columns(forest, nodes)
    counts = Counter(map(len, rows.values()))
    usual, times = max(counts.items(), key=lambda entry: (entry[1], entry[0]))
    if max(counts) > _MAX_PLACES and usual > _MAX_PLACES / 2:
        return None
    textures = {node: texture_of(forest, node) for node in nodes}
    pairs = [likeness(textures[a], textures[b]) for row in rows.values() for a, b in pairwise(row)]
    are_alike = sum(pairs) >= _ALIKE * len(pairs)
    is_steady = times >= max(3, 0.8 * len(rows)) and usual > 1
    if are_alike and not (is_steady and forest.tags[nodes[0]] not in ("li", "option")):
        return None
    model = max((row for row in rows.values() if len(row) <= _MAX_PLACES), key=len, default=None)
    if model is None:
        return None
    if times > 1 and (usual > 1 and 2 * times > len(rows)):
        model = next(row for row in rows.values() if len(row) == usual)
    wanted = tuple(textures[node] for node in model)
    aligned: dict[tuple[Texture, ...], list[int | None]] = {}
    places: dict[int, Hashable] = {}
    for row in rows.values():
        found = tuple(textures[node] for node in row)
        if found not in aligned:
            aligned[found] = list(range(len(row))) if len(row) == len(model) else _align(found, wanted)
        for node, place in zip(row, aligned[found], strict=True):
            places[node] = textures[node] if place is None else place
    return places


def _columns(forest: Forest, cells: Sequence[int]) -> dict[int, Hashable]:
    places: dict[int, Hashable] = {}
    for node in cells:
        cell = forest.elements[node]
        table = next(cell.iterancestors("table"), None)
        if table is None or cell.getparent().tag != "tr":  # type: ignore[union-attr]
            places[node] = forest.positions(cell.tag).get(node, (0,))[0]
            continue
        grid = forest.page_of(node).grid(table)
        column = grid.column_of(cell)
        has_headings = next(iter(grid.heading_rows), cell).find("td") is None
        places[node] = (has_headings and column is not None and grid.name_of(column)) or column
    return places


def _align(found: Sequence[Texture], wanted: Sequence[Texture]) -> list[int | None]:
    """The most alike pairing that keeps the order. Among equals, the earliest places win."""
    best = [[0.0] * (len(wanted) + 1) for _ in range(len(found) + 1)]
    for i in reversed(range(len(found))):
        for j in reversed(range(len(wanted))):
            paired = best[i + 1][j + 1] + likeness(found[i], wanted[j]) - _FITS
            best[i][j] = max(paired, best[i + 1][j], best[i][j + 1])
    places: list[int | None] = []
    j = 0
    for i in range(len(found)):
        while j < len(wanted):
            paired = best[i + 1][j + 1] + likeness(found[i], wanted[j]) - _FITS
            if paired >= best[i][j] - 1e-9 or best[i + 1][j] >= best[i][j] - 1e-9:
                break
            j += 1
        is_paired = j < len(wanted) and paired >= best[i][j] - 1e-9
        places.append(j if is_paired else None)
        j += is_paired
    return places
