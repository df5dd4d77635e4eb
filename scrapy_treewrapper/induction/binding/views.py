"""The elements around a spot, and the ways to get a text that holds the label from each."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from ...documents.text import BLOCKS, HEADINGS, HIGHLIGHTS, hidden_parts, lines_of, seen_text, text_nodes_of
from ...template.forest import NONE, Forest
from ...template.names import Quality, is_highlight, quality_of
from ...values.days_above import is_bare_time
from ...values.texts import folded
from ...values.units import unit_at
from ...wrappers.notation import can_be_tested
from ...wrappers.paths import CHILD, INSIDE, JSON, Path, Step, Test
from ...wrappers.reading import Reading
from ..costs import LARGE, MEDIUM, SLIGHT, SMALL, TIE, cost_of_counting
from .spots import Spot, Wanted, holds_link

LONGEST_CONTEXT = 600
_LONGEST_MEASURE = 30
_WHOLE_SPOTS = 12
_PARTIAL_SPOTS = 8
_MAX_CHILDREN = 200
_HEADINGS = frozenset((*HEADINGS, "dt"))
_BOXES = frozenset(("div", "section", "header", "tr", "ul", "table", "tbody", "record"))
_CAPTIONED_LINE = re.compile(r"[^\W\d][^:]{1,30}:").match
_SOURCE_COSTS = {
    "picture": -TIE,
    **dict.fromkeys(("text", "@href", "@src", "@datetime"), 0.0),
    **dict.fromkeys(("text after", "section", "amount", "time under its day", "largest picture"), SLIGHT),
    "own text": SMALL,
}


class View(NamedTuple):
    node: int
    raw: Reading
    cost: float


def likeliest_spots(forest: Forest, one: Wanted) -> list[Spot]:
    """A label's whole occurrences, and the partial ones that have the least else around them."""
    if len(one.spots) == 1:
        return one.spots
    whole = sorted((spot for spot in one.spots if spot.is_whole), key=lambda spot: spot.doubt)
    partial = [spot for spot in one.spots if not spot.is_whole]
    if len(str(one.label)) <= 3 and len(partial) > 3:
        partial = [spot for spot in partial if not spot.attribute] or partial
    partial.sort(key=lambda spot: (spot.doubt, forest.text.length(spot.node)))
    return [*whole[:_WHOLE_SPOTS], *partial[: 3 if whole else _PARTIAL_SPOTS]]


def nodes_around(forest: Forest, spot: Spot) -> list[int]:
    """Every element that a view of this spot could start from."""
    if spot.attribute:
        return [spot.node]
    line = [spot.node, *forest.ancestors(spot.node, 6)]
    before = [forest.child_towards(spot.node, spot.tick)] if spot.tick > spot.node else []
    near = [*before, *line[:4]]
    for _ in range(2):
        near += [int(forest.previous[node]) for node in near if node != NONE]
    return [node for node in dict.fromkeys([*line, *near]) if node != NONE]


def views_of(forest: Forest, one: Wanted, is_content: Callable[[int], bool]) -> Iterator[View]:
    spots = likeliest_spots(forest, one)
    shown = [
        s for s in spots if s.is_whole and not s.attribute and forest.tags[s.node] not in ("title", JSON)
    ]
    # A value is first shown in its own place, and later only mentioned. A menu only ever mentions it.
    first = next((spot for spot in shown if is_content(spot.node)), shown[0] if shown else None)
    for spot in spots:
        page = forest.page_of(spot.node)
        is_unseen = bool(page.unseen) and forest.original(spot.node) in page.unseen
        extra = 0 if forest.embedded_root_of(spot.node) == NONE else MEDIUM + SMALL
        if spot is not first and spot in shown:
            extra += SLIGHT
        for node, raw, cost in (
            _attribute_views(forest, spot) if spot.attribute else _text_views(forest, spot, one)
        ):
            if is_unseen:
                yield View(node, raw._replace(hidden=True), cost + extra + SLIGHT + LARGE)
                continue
            yield View(node, raw, cost + extra)
            if (
                raw.source in ("text", "own text")
                and forest.ends[node] > node + 1
                and hidden_parts(forest.elements[node])
            ):
                yield View(node, raw._replace(hidden=True), cost + extra + SLIGHT)


def _attribute_views(forest: Forest, spot: Spot) -> Iterator[View]:
    name = spot.attribute
    if can_be_tested(name) and "{" not in name:
        cost = _SOURCE_COSTS.get(f"@{name}", SMALL if holds_link(name) else MEDIUM)
        if forest.tags[spot.node] == "img" and name.startswith("data-"):
            cost += MEDIUM  # Only the pictures far down a page have it, where "picture" suits them all.
        yield View(spot.node, Reading(f"@{name}"), cost if spot.is_whole else cost + MEDIUM)
    if name.endswith("srcset"):
        yield _view(spot.node, "largest picture")
    if name == "style" or (forest.tags[spot.node] == "img" and (holds_link(name) or name.endswith("srcset"))):
        yield _view(spot.node, "picture")


def _view(node: int, source: str, extra: float = 0.0) -> View:
    return View(node, Reading(source), _SOURCE_COSTS[source] + extra)


def _text_views(forest: Forest, spot: Spot, one: Wanted) -> Iterator[View]:
    text = forest.text
    if forest.tags[spot.node] == JSON:
        if forest.ends[spot.node] == spot.node + 1:
            yield _view(spot.node, "text")
        return
    is_all = text.length(spot.node) == spot.stop - spot.start
    wrappers = [spot.node]
    # To cut at words is poor where tags already set the value apart.
    cost = MEDIUM if spot.is_whole and not is_all and not spot.gaps and isinstance(one.label, str) else 0
    cost += MEDIUM if forest.tags[spot.node] == "title" else 0
    if not isinstance(one.label, str) and (measure := _measure_around(forest, spot.node)) is not None:
        # Another page may say "1 hr 30 mins", where the number's own element has only a part.
        yield _view(measure, "text", cost)
        cost += LARGE
    while True:
        node, outer = wrappers[-1], forest.parents[wrappers[-1]]
        is_wrapped = outer != NONE and text.length(outer) == text.length(node) and node not in forest.openings
        is_alone = is_wrapped and forest.ends[outer] - outer == forest.ends[node] - node + 1
        is_styling = is_alone and _only_styles(forest, node)
        own = cost + (MEDIUM if is_styling else 0)
        yield _view(node, "text", own)
        if isinstance(one.label, str) and len(one.label) > 10 and is_bare_time(text.of(node)):
            yield _view(node, "time under its day", own)
        if not isinstance(one.label, str) and forest.ends[node] > node + 1:
            yield _view(node, "amount", own)
        if not is_wrapped or len(wrappers) > 5:
            break
        if not is_alone and _may_fill(forest, outer, node):
            cost += MEDIUM
        cost += SMALL if forest.tags[outer] in _BOXES and not is_styling else 0
        if node == one.clicked and not is_styling:
            cost += LARGE
        wrappers.append(outer)
    # Other records may have the value bare, in a link or in several elements: the holder has them all.
    holder = spot.node if not is_all else forest.parents[wrappers[-1]]
    # But to carve a value out of it is dear where the value has an element of its own.
    if holder != NONE and (not is_all or text.length(holder) < spot.stop - spot.start + LONGEST_CONTEXT):
        yield from _part_views(forest, holder, spot, LARGE if is_all else 0)
    if holder != NONE and spot.is_whole:
        yield from _section_views(forest, holder, spot, LARGE if is_all else 0)


def _only_styles(forest: Forest, node: int) -> bool:
    """A search adds its highlights, and a text editor its spans, to some values and not to others."""
    element = forest.elements[node]
    is_unnamed_span = element.tag == "span" and not (element.get("id") or element.get("itemprop"))
    is_in_a_named_box = bool(forest.kind(forest.parents[node])[1])
    return not forest.kind(node)[1] and (is_highlight(element) or (is_unnamed_span and is_in_a_named_box))


def _measure_around(forest: Forest, node: int) -> int | None:
    """The element that has a bare number and, apart from it, its unit."""
    outer = forest.parents[node]
    if outer == NONE or forest.text.length(outer) > _LONGEST_MEASURE:
        return None
    number, text = seen_text(forest.elements[node]), seen_text(forest.elements[outer])
    if not (number.isdecimal() and text.startswith(number) and len(text.split()) <= 2):
        return None
    return outer if unit_at(text, len(number), forest.page_of(node).language) else None


def _may_fill(forest: Forest, outer: int, inner: int) -> bool:
    """Whether another child, now empty, looks like a place for text. A picture or an icon does not."""
    others = [child for child in forest.children(outer) if child != inner]
    return any(forest.tags[n] not in ("img", "svg", "br", "wbr", "meta", "input") for n in others)


def _section_views(forest: Forest, holder: int, spot: Spot, extra: float) -> Iterator[View]:
    before = [child for child in forest.children(holder) if forest.text.stops[child] <= spot.start]
    for child in [node for node in before if forest.text.length(node)][-1:]:
        for node in range(child, min(child + 2, forest.ends[child])):
            if forest.tags[node] in _HEADINGS:
                yield _view(node, "section", extra)


def _part_views(forest: Forest, node: int, spot: Spot, extra: float) -> Iterator[View]:
    """Views of an element that holds more than the label."""
    text, element, children = forest.text, forest.elements[node], forest.children(node)
    if extra:
        yield _view(node, "text", extra)
    if not children:
        return
    before = [child for child in children if text.stops[child] <= spot.start and child <= spot.tick]
    for child in before[-2:]:
        if child == before[-1] or not text.length(before[-1]):
            is_caption = forest.tags[child] not in BLOCKS
            cost = (extra / 6 if is_caption else extra) + (SMALL if forest.tags[child] == "br" else 0)
            yield _view(child, "text after", cost)
    if len(children) > _MAX_CHILDREN:
        return
    yield _view(node, "own text", extra)
    outside = [
        c for c in children if text.length(c) and (text.stops[c] <= spot.start or text.starts[c] >= spot.stop)
    ]
    if parts := _parts(forest, node, [*outside, *spot.gaps]):
        unnamed = sum(not path[0].tests and path[0].tag in ("a", "span", "div", "p") for path in parts)
        cost = SLIGHT * (len(parts) + unnamed) + 2 * TIE
        yield View(node, Reading(without=parts), cost + extra)
    label = text.text[spot.start : spot.stop]
    has_lines = any(forest.tags[inner] in BLOCKS for inner in range(node + 1, forest.ends[node]))
    has_breaks = any(forest.tags[child] == "br" for child in children)
    for source, texts in (
        ("lines", lines_of(element) if has_lines else []),
        ("text nodes", text_nodes_of(element)),
    ):
        for number in [number for number, part in enumerate(texts, 1) if label in folded(part)][:1]:
            cost = MEDIUM if source != "lines" else SMALL + SLIGHT if has_breaks else MEDIUM + SMALL
            # A line that starts with a caption is the value's own place, whatever marks up the value.
            is_captioned = source == "lines" and has_breaks and _CAPTIONED_LINE(texts[number - 1])
            yield View(node, Reading(source), cost + (extra / 6 if is_captioned else extra))
            for pick in (number, number - len(texts) - 1):
                yield View(node, Reading(source, pick=pick), cost + extra + SLIGHT + cost_of_counting(pick))


def _parts(forest: Forest, holder: int, nodes: Sequence[int]) -> tuple[Path, ...]:
    """Paths for what is left out of a text."""
    paths: dict[Path, None] = {}
    for node in nodes:
        tag, names = forest.tags[node], forest.elements[node].get("class", "").split()
        lasting = [name for name in names if quality_of(name) is Quality.MEANINGFUL and can_be_tested(name)]
        tests = tuple(Test("class", name) for name in lasting[:1])
        is_child = forest.parents[node] == holder
        if not tests and not is_child and tag in HIGHLIGHTS:
            return ()
        is_anywhere = (
            not is_child or tag == "blockquote" or (tests and tests[0].name not in forest.kind(holder)[1])
        )
        paths[Step(tag, tests, INSIDE if is_anywhere else CHILD),] = None
    return tuple(sorted(paths, key=repr)) if len(paths) <= 3 else ()
