"""The lists of a page, found with no labels: siblings that are built alike and say different things."""

from __future__ import annotations

import math
from bisect import bisect_left
from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass, field
from heapq import nlargest
from itertools import pairwise

from ..wrappers.model import BETWEEN, ELEMENT, RUN
from ..wrappers.paths import JSON
from .boilerplate import Boilerplate
from .families import kinds_among
from .forest import Forest
from .places import Texture, likeness, texture_of

LEAST_TEXT = 6
#: Text past this length, and pieces past this number, do not make a record more of a record.
_ENOUGH_TEXT = 300
_ENOUGH_PIECES = 8
_MANY = 50
_SAME_TEXTURE = 0.5
_MAX_TEXTURES = 12
_NO_RECORDS = frozenset("script style option link meta source path br hr col td th".split())


@dataclass
class Repeat:
    #: ELEMENT, RUN or BETWEEN.
    kind: str
    #: The records, or the siblings that open or separate them.
    nodes: list[int] = field(default_factory=list)
    #: For each record, where its text starts and stops.
    spans: list[tuple[int, int]] = field(default_factory=list)
    #: A rough measure of how much its records say.
    weight: float = 0.0


def repeats_in(forest: Forest, own: OwnText, boilerplate: Boilerplate) -> list[Repeat]:
    """The weightiest first."""
    found: dict[Hashable, Repeat] = {}
    for parent in range(len(forest.elements)):
        if forest.ends[parent] - parent > 2 and forest.text.length(parent) >= 2 * LEAST_TEXT:
            for key, kind, nodes, spans in _repeats_under(forest, parent):
                repeat = found.setdefault((key, boilerplate.weight_of(parent)), Repeat(kind))
                repeat.nodes += nodes
                repeat.spans += spans
    for repeat in found.values():
        sizes = ((own.between(*span), len(forest.text.pieces_between(*span))) for span in repeat.spans)
        repeat.weight = boilerplate.weight_of(repeat.nodes[0]) * sum(
            math.sqrt(min(length, _ENOUGH_TEXT)) * math.log2(1 + min(pieces, _ENOUGH_PIECES))
            for length, pieces in sizes
        )
        # Hundreds of entries are options more often than records.
        repeat.weight *= min(_MANY * len(forest.ranges) / len(repeat.spans), 1) ** 0.8
    return sorted((one for one in found.values() if one.weight), key=lambda one: -one.weight)


def _repeats_under(
    forest: Forest, parent: int
) -> Iterator[tuple[Hashable, str, list[int], list[tuple[int, int]]]]:
    children, text = forest.children(parent), forest.text
    if len(children) < 2:
        return
    by_tag: dict[str, list[int]] = {}
    for child in children:
        by_tag.setdefault(forest.tags[child], []).append(child)
    groups = [
        group for nodes in by_tag.values() if nodes[1:] for group in _groups(forest, nodes) if group[1:]
    ]
    place = forest.kind(parent)[0], len(forest.ancestors(parent)), forest.elements[parent].get("id")
    # Classes can part one list: by stripes, by category, or by a name of each record's own.
    mixed = [nodes for tag, nodes in by_tag.items() if nodes[3:] and nodes not in groups and tag != JSON]
    for group in (*groups, *mixed):
        tag, names = Counter(map(forest.kind, group)).most_common(1)[0][0]
        nodes = [node for node in group if text.length(node) >= LEAST_TEXT]
        is_grid_cell = (
            tag == "td"
            and all(forest.ends[node] - node > 3 for node in nodes)
            and len(group) == len(children)
        )
        if nodes[1:] and (tag not in _NO_RECORDS or is_grid_cell):
            key = (tag, forest.kind(parent) if tag == JSON or group in mixed else names, *place)
            yield key, ELEMENT, nodes, [(text.starts[node], text.stops[node]) for node in nodes]
    if run := _run_among(forest, parent, groups) or _run_among(
        forest, parent, _by_first_part(forest, groups)
    ):
        kind, markers = run
        starts = [text.starts[node] for node in markers]
        spans = list(
            pairwise([text.starts[parent], *starts] if kind == BETWEEN else [*starts, text.stops[parent]])
        )
        yield (kind, forest.kind(markers[0]), *place), kind, markers, spans


def _groups(forest: Forest, nodes: list[int]) -> Iterator[list[int]]:
    """Siblings of one tag, by their names, and by what they hold if they have none."""
    for kind in kinds_among(forest, nodes):
        if len(kind) < 3 or forest.kind(kind[0])[1] or forest.tags[kind[0]] in ("li", JSON):
            yield kind
            continue
        by_texture: dict[Texture, list[int]] = {}
        for node in kind:
            by_texture.setdefault(texture_of(forest, node), []).append(node)
        clusters: dict[Texture, list[int]] = {}
        for texture, members in sorted(by_texture.items(), key=lambda entry: -len(entry[1])):
            like = (
                model for model in list(clusters)[:_MAX_TEXTURES] if likeness(model, texture) >= _SAME_TEXTURE
            )
            clusters.setdefault(next(like, texture), []).extend(members)
        yield from map(sorted, clusters.values())


def _by_first_part(forest: Forest, groups: Sequence[list[int]]) -> list[list[int]]:
    """Bare siblings that seem alike may still take turns, as a row of titles and a row of details do."""
    finer: dict[Hashable, list[int]] = {}
    for number, group in enumerate(groups):
        if len(group) >= 6 and (not forest.kind(group[0])[1]):
            for node in group:
                inner = forest.kind(node + 1) if forest.ends[node] > node + 1 else None
                finer.setdefault((number, inner), []).append(node)
    return (
        [*finer.values(), *(group for group in groups if forest.tags[group[0]] in ("br", "hr"))]
        if len(finer) > 1
        else []
    )


def _run_among(forest: Forest, parent: int, groups: Sequence[list[int]]) -> tuple[str, list[int]] | None:
    """Siblings that take turns, as a term and its definition do, make one record at each turn."""
    text = forest.text
    groups = [
        group
        for group in groups
        if len(group) >= 3 and forest.tags[group[0]] not in ("td", "th", "script", JSON)
    ]
    worded = [group for group in groups if sum(map(text.length, group)) >= 2 * len(group)]
    if not worded:
        breaks = next((group for group in groups if forest.tags[group[0]] == "hr"), None)
        return (BETWEEN, breaks) if breaks else None

    def is_parted(group: list[int]) -> bool:
        gaps = [text.starts[b] - text.stops[a] for a, b in pairwise(group)]
        return sum(gap > 2 for gap in gaps) >= 0.7 * len(gaps)

    # The wordiest may come several times in each record, as tags do.
    wordiest = nlargest(2, worded, key=lambda group: sum(map(text.length, group)))
    main = next(filter(is_parted, wordiest), [])
    if not main or (main is not wordiest[0] and _are_headings_of(forest, main, wordiest[0])):
        return None

    def takes_turns(group: list[int]) -> bool:
        counts = [bisect_left(group, b) - bisect_left(group, a) for a, b in pairwise(main)]
        return counts.count(1) >= 0.9 * len(counts) and abs(len(group) - len(main)) <= 1 + len(main) / 10

    turns = [group for group in groups if group is main or takes_turns(group)]
    if len(turns) < 2 and forest.ends[main[0]] - main[0] > 3:  # Other elements only stand among the records.
        return None
    opener = min(
        (group for group in turns if forest.tags[group[0]] not in ("br", "hr")), key=lambda group: group[0]
    )
    breaks = next((group for group in turns if forest.tags[group[0]] in ("br", "hr")), None)
    is_preceded = (
        breaks is not None
        and sum(text.starts[n] > text.stops[breaks[bisect_left(breaks, n) - 1]] for n in opener[1:])
        > len(opener) / 2
    )
    return (BETWEEN, breaks) if breaks and is_preceded else (RUN, opener)


def _are_headings_of(forest: Forest, headings: list[int], entries: list[int]) -> bool:
    """As days are in a list of events: a bare text each, over entries that have parts of their own."""
    pieces = forest.text.pieces_in
    are_bare = all(len(pieces(node)) == 1 and forest.elements[node].find(".//a") is None for node in headings)
    in_parts = sum(len(pieces(node)) >= 3 and forest.tags[node] != "p" for node in entries)
    return are_bare and 2 * in_parts > len(entries)


class OwnText:
    """The text that a template does not repeat: what is said only once or twice, and not on every page."""

    def __init__(self, forest: Forest) -> None:
        text = self._text = forest.text
        counts = Counter(text.pieces)
        pages = Counter(
            piece
            for scope in forest.ranges
            for piece in {text.pieces[p] for p in text.pieces_between(*text.span_of(scope))}
        )
        self._sums = [0]
        for piece in text.pieces:
            is_own = counts[piece] <= 3 and (pages[piece] < len(forest.ranges) or len(forest.ranges) == 1)
            self._sums.append(self._sums[-1] + min(len(piece), _ENOUGH_TEXT) * is_own)

    def between(self, start: int, stop: int) -> int:
        pieces = self._text.pieces_between(start, stop)
        return max(self._sums[pieces.stop] - self._sums[pieces.start], 0)
