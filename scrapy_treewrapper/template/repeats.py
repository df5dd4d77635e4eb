"""The lists of a page, found with no labels: siblings that are built alike and say different things."""

from __future__ import annotations

import math
from bisect import bisect_left
from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise
from statistics import mean, median

from ..sampling import spread
from ..wrappers.model import BETWEEN, ELEMENT, RUN
from ..wrappers.paths import JSON
from .families import kinds_among
from .forest import Forest
from .furniture import Furniture
from .kin import Likeness
from .places import Texture, likeness, texture_of

_LEAST_TEXT = 6
#: Text past this length, and pieces past this number, do not make a record more of a record.
_ENOUGH_TEXT = 300
_ENOUGH_PIECES = 8
_SAME_TEXTURE = 0.5
_MAX_TEXTURES = 12
_MEASURED = 12
_NO_RECORDS = frozenset("script style option link meta source path br hr col td th".split())
# What is left of a list's weight if its records have no link, or are only words within a text.
_UNLINKED = 0.5
_INLINE = 0.3
_SECTIONS = 0.02


@dataclass
class Repeat:
    #: ELEMENT, RUN or BETWEEN.
    kind: str
    #: The records, or the siblings that open or separate them.
    nodes: list[int] = field(default_factory=list)
    #: For each record, where its text starts and stops.
    spans: list[tuple[int, int]] = field(default_factory=list)
    weight: float = 0.0
    #: How much of its pages' own text it holds, that is, of what the template does not repeat.
    share: float = 0.0
    #: How much own text stands between a page's heading and the list.
    lead: int = 0
    is_linked: bool = True


def repeats_in(forest: Forest) -> list[Repeat]:
    """The weightiest first."""
    found: dict[Hashable, Repeat] = {}
    for parent in range(len(forest.elements)):
        if forest.ends[parent] - parent > 2 and forest.text.length(parent) >= 2 * _LEAST_TEXT:
            for key, kind, nodes, spans in _repeats_under(forest, parent):
                repeat = found.setdefault(key, Repeat(kind))
                repeat.nodes += nodes
                repeat.spans += spans
    scale = _Scale(forest)
    for repeat in found.values():
        repeat.weight = scale.rough(repeat)
    best = sorted(found.values(), key=lambda repeat: -repeat.weight)[:_MEASURED]
    for repeat in best:
        repeat.weight *= scale.regularity(repeat)
        repeat.share, repeat.lead = scale.standing(repeat)
    return sorted((repeat for repeat in best if repeat.weight), key=lambda repeat: -repeat.weight)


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
    for group in groups:
        tag, names = Counter(map(forest.kind, group)).most_common(1)[0][0]
        nodes = [node for node in group if text.length(node) >= _LEAST_TEXT]
        is_grid_cell = (
            tag == "td"
            and all(forest.ends[node] - node > 3 for node in nodes)
            and len(group) == len(children)
        )
        if nodes[1:] and (tag not in _NO_RECORDS or is_grid_cell):
            key = (tag, names if tag != JSON else forest.kind(parent), *place)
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
        for node in group if len(group) >= 6 and not forest.kind(group[0])[1] else ():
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
    main = max(worded, key=lambda group: sum(map(text.length, group)))
    gaps = [text.starts[b] - text.stops[a] for a, b in pairwise(main)]
    if sum(gap > 2 for gap in gaps) < 0.7 * len(gaps):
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


class _Scale:
    def __init__(self, forest: Forest) -> None:
        self.forest = forest
        self.furniture = Furniture(forest)

    @cached_property
    def own_text(self) -> list[int]:
        """For each piece, how much text before it is said only once or twice: a running sum."""
        text, forest = self.forest.text, self.forest
        counts = Counter(text.pieces)
        pages = Counter(
            piece
            for scope in forest.ranges
            for piece in {text.pieces[p] for p in text.pieces_between(*text.span_of(scope))}
        )
        sums = [0]
        for piece in text.pieces:
            is_own = counts[piece] <= 3 and (pages[piece] < len(forest.ranges) or len(forest.ranges) == 1)
            sums.append(sums[-1] + min(len(piece), _ENOUGH_TEXT) * is_own)
        return sums

    def _own(self, start: int, stop: int) -> int:
        pieces = self.forest.text.pieces_between(start, stop)
        return max(self.own_text[pieces.stop] - self.own_text[pieces.start], 0)

    def rough(self, repeat: Repeat) -> float:
        text, weight = self.forest.text, 0.0
        for start, stop in repeat.spans:
            pieces = min(len(text.pieces_between(start, stop)), _ENOUGH_PIECES)
            weight += math.sqrt(min(self._own(start, stop), _ENOUGH_TEXT)) * math.log2(1 + pieces)
        return weight * self.furniture.weight_of(repeat.nodes[0])

    def standing(self, repeat: Repeat) -> tuple[float, int]:
        forest, text = self.forest, self.forest.text
        firsts = {forest.scope_of(node): node for node in reversed(repeat.nodes)}
        whole = sum(self._own(*text.span_of(forest.ranges[scope])) for scope in firsts)
        headings = {
            forest.scope_of(node): node for node in reversed(forest.with_tag("h1")) if text.length(node)
        }
        leads = (
            sum(
                self.own_text[p + 1] - self.own_text[p]
                for p in text.pieces_between(text.stops[headings[scope]], text.starts[first])
                if self.furniture.weight_of(text.owners[p]) == 1
            )
            for scope, first in firsts.items()
            if scope in headings
        )
        return sum(self._own(*span) for span in repeat.spans) / max(whole, 1), min(leads, default=0)

    def regularity(self, repeat: Repeat) -> float:
        forest, nodes = self.forest, spread(repeat.nodes, _MEASURED)
        lengths = sorted(stop - start for start, stop in repeat.spans)
        evenness = math.sqrt(median(lengths) / max(mean(lengths), 1))
        if repeat.kind != ELEMENT:
            is_prose = (
                forest.tags[forest.parents[nodes[0]]] == "p"
                and repeat.kind == RUN
                and "br" not in map(forest.tags.__getitem__, forest.children(forest.parents[nodes[0]]))
            )
            # Sections under the template's own headings, or facts under its captions, are not records.
            is_captioned = forest.text.length(nodes[0]) and 2 * sum(
                not self._own(forest.text.starts[n], forest.text.stops[n]) for n in nodes
            ) > len(nodes)
            return min(evenness, 1) * (_INLINE if is_prose else _SECTIONS if is_captioned else 1)
        alike = mean(Likeness(forest, [a]).of(b) for a, b in pairwise(nodes))
        links = forest.with_tag("a")
        linked = mean(bisect_left(links, forest.ends[node]) > bisect_left(links, node) for node in nodes)
        is_json = forest.tags[nodes[0]] == JSON
        repeat.is_linked = is_json or linked > 0.5
        return min(evenness, 1) * alike * (_UNLINKED + (1 - _UNLINKED) * (linked or is_json))
