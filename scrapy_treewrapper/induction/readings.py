"""The ways in which a field's labels could have been read from the elements around their spots."""

from __future__ import annotations

import math
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import chain, pairwise
from typing import NamedTuple

from ..documents.text import BLOCKS, HIGHLIGHTS, lines_of, text_nodes_of
from ..values.numbers import to_number
from ..values.texts import folded, locate
from ..wrappers.notation import can_be_tested
from ..wrappers.paths import CHILD, Path, Step
from ..wrappers.reading import SEVERAL_TEXTS, Reading, reader
from .cuts import cuts_for
from .features import named
from .field_labels import FieldLabels
from .forest import NONE
from .spots import Finder, Spot, Wanted, holds_link

#: What it costs to carve a value out of its holder although it has an element of its own.
_OWN_ELEMENT = 1.8
_WHOLE_SPOTS = 12
_PARTIAL_SPOTS = 8
_CUT_READINGS = 60
_LONGEST_CONTEXT = 600
_ATTRIBUTE_COSTS = {
    "content": 0.9,
    "datetime": 0.3,
    "value": 0.8,
    "title": 0.7,
    "alt": 0.9,
    "href": 0,
    "src": 0,
}


class View(NamedTuple):
    """An element and a way to get a text from it that holds a label."""

    node: int
    source: Reading
    cost: float


class Candidate(NamedTuple):
    reading: Reading
    cost: float
    tags: tuple[str, ...]
    #: The share of the labels that it reproduces from some element.
    support: float


def candidates(finder: Finder, labels: Sequence[Sequence[Wanted]], field: FieldLabels) -> list[Candidate]:
    """Readings for the labels of a few scopes, the most promising first."""
    forest = finder.forest
    tried = [[*wanted[:2], *wanted[2:][-2:]] for wanted in labels]
    nodes_of: dict[Reading, list[dict[int, None]]] = defaultdict(lambda: [{} for _ in labels])
    costs: dict[Reading, float] = {}
    proposers: dict[Reading, set[int]] = defaultdict(set)
    for scope, wanted in enumerate(labels):
        for one in tried[scope]:
            for view in (view for spot in _likeliest(finder, one) for view in _views(finder, spot)):
                nodes_of[view.source][scope][view.node] = None
                for reading, cost in _readings(finder, view, one, wanted):
                    if (not field.as_html or reading == Reading()) and not _cuts_at_a_value(reading, field):
                        costs[reading] = min(cost, costs.get(reading, cost))
                        proposers[reading].add(scope)
    # Most cuts fit only the text that they came from. Those that several texts suggest are tried first.
    ranked = sorted(costs, key=lambda reading: costs[reading] - 1.5 * len(proposers[reading]) / len(labels))
    uncut = [reading for reading in ranked if not reading.cuts]
    cut = [
        [r for r in ranked if r.cuts and bool(r.split) == splits][:_CUT_READINGS] for splits in (False, True)
    ]
    found = []
    for reading in chain(uncut, *cut):
        read, share = reader(reading), 0.0
        tags: dict[str, None] = {}
        for wanted, nodes in zip(tried, nodes_of[Reading(*reading[:3])], strict=True):
            hits = set()
            for node in nodes:
                values = read(forest.elements[node], wanted[0].base_url)
                if right := {n for n, one in enumerate(wanted) if any(map(one.accepts, values))}:
                    hits |= right
                    tags[forest.tags[node]] = None
            share += len(hits) / len(wanted) / len(labels)
        # Words that only one of several examples has beside its value are more likely another value's.
        is_private = len(labels) > 1 and len(proposers[reading]) == 1 and not reading.split
        has_words = any(name != "take" and re.search(r"\w", text) for name, text in reading.cuts)
        has_digits = any(re.search(r"\d", text) for _, text in reading.cuts)
        if tags and not (has_digits and len(proposers[reading]) < 2 and len(labels) > 1):
            found.append(
                Candidate(reading, costs[reading] + 1.5 * (is_private and has_words), tuple(tags), share)
            )
    return sorted(found, key=lambda candidate: candidate.cost + 8 * (1 - candidate.support))


def _cuts_at_a_value(reading: Reading, field: FieldLabels) -> bool:
    """Whether a delimiter is a labelled value, or a word of one, and so not the template's."""
    words = (word for name, text in reading.cuts if name != "take" for word in re.findall(r"\w{3,}", text))
    return any(word.lower() in field.values or word in field.proper_words for word in words)


def _likeliest(finder: Finder, one: Wanted) -> list[Spot]:
    """A label's whole occurrences, and the partial ones that have the least else around them."""
    whole = sorted((spot for spot in one.spots if spot.is_whole), key=lambda spot: spot.doubt)
    partial = [spot for spot in one.spots if not spot.is_whole]
    if len(str(one.label)) <= 3 and len(partial) > 3:
        partial = [spot for spot in partial if not spot.attribute] or partial
    partial.sort(key=lambda spot: (spot.doubt, finder.text.length(spot.node)))
    return [*whole[:_WHOLE_SPOTS], *partial[: 2 if whole else _PARTIAL_SPOTS]]


def _views(finder: Finder, spot: Spot) -> Iterator[View]:
    forest, text = finder.forest, finder.text
    if spot.attribute:
        if can_be_tested(spot.attribute) and "{" not in spot.attribute:
            cost = _ATTRIBUTE_COSTS.get(spot.attribute, 0.4 if holds_link(spot.attribute) else 1.1)
            yield View(spot.node, Reading("@" + spot.attribute), cost + (0 if spot.is_whole else 1.0))
        return
    wrappers = [spot.node]
    for outer in forest.ancestors(spot.node, 5):
        if text.length(outer) > text.length(spot.node):
            break
        wrappers.append(outer)
    is_all = text.length(spot.node) == spot.stop - spot.start
    for node in wrappers:
        # Where tags already set the value apart, they are a surer edge than the words beside it.
        yield View(
            node, Reading(), 0.9 if forest.tags[node] == "title" or (spot.is_whole and not is_all) else 0.0
        )
    # Other records may have the value bare, in a link or in several elements: the holder has them all.
    holder = forest.parents[wrappers[-1]]
    for node in [spot.node] if not is_all else [holder] if holder != NONE else []:
        if text.length(node) < spot.stop - spot.start + _LONGEST_CONTEXT or node == spot.node:
            yield from _part_views(finder, node, spot, _OWN_ELEMENT if is_all else 0.0)


def _part_views(finder: Finder, node: int, spot: Spot, extra: float) -> Iterator[View]:
    """Views of an element that holds more than the label."""
    forest, text = finder.forest, finder.text
    element, children = forest.elements[node], forest.children(node)
    if extra:
        yield View(node, Reading(), extra)
    if not children:
        return
    before = [child for child in children if text.stops[child] <= spot.start and child <= spot.tick]
    for child in before[-2:]:
        if child == before[-1] or not text.length(before[-1]):
            is_caption = forest.tags[child] not in BLOCKS
            yield View(
                child,
                Reading("text after"),
                0.3 + (extra / 6 if is_caption else extra) + 0.5 * (forest.tags[child] == "br"),
            )
    if len(children) > 200:
        return
    yield View(node, Reading("own text"), 0.5 + extra)
    outside = [
        c for c in children if text.length(c) and (text.stops[c] <= spot.start or text.starts[c] >= spot.stop)
    ]
    outside += [c for c in children if any(forest.holds(c, gap) for gap in spot.gaps)]
    if skipped := _skipped(finder, outside):
        yield View(node, Reading(without=skipped), 0.4 + 0.2 * len(skipped) + extra)
    if spot.gaps and (skipped := _skipped(finder, spot.gaps, anywhere=True)):
        yield View(node, Reading(without=skipped), 0.5 + 0.2 * len(skipped))
    label = text.text[spot.start : spot.stop]
    has_lines = any(forest.tags[inner] in BLOCKS for inner in range(node + 1, forest.ends[node]))
    has_breaks = any(forest.tags[child] == "br" for child in children)
    for source, parts, cost in (
        ("lines", lines_of(element) if has_lines else [], 0.7 if has_breaks else 1.6),
        ("text nodes", text_nodes_of(element), 0.9),
    ):
        holding = [number for number, part in enumerate(parts, 1) if label in folded(part)]
        for number in holding[:1]:
            # A line that starts with a caption is the value's own place, whatever marks up the value.
            is_captioned = (
                source == "lines" and has_breaks and re.match(r"[^\W\d][^:]{1,30}:", parts[number - 1])
            )
            yield View(node, Reading(source), cost + (extra / 6 if is_captioned else extra))
            for pick, end_cost in ((number, 0.3), (number - len(parts) - 1, 0.5)):
                yield View(
                    node, Reading(source, pick=pick), cost + extra + end_cost + 0.4 * math.log2(abs(pick))
                )


def _skipped(finder: Finder, nodes: Sequence[int], anywhere: bool = False) -> tuple[Path, ...]:
    paths: dict[Path, None] = {}
    for node in nodes:
        element = finder.forest.elements[node]
        best = min(named(element), key=lambda feature: feature.cost + feature.vagueness, default=None)
        is_named = best is not None and best.vagueness < 1 and best.test.kind == "class"
        tests = (best.test,) if best and is_named and can_be_tested(best.test.name) else ()
        if element.tag in HIGHLIGHTS and not tests and anywhere:
            return ()
        paths[
            Step(finder.forest.tags[node], tests)
            if anywhere and tests
            else Step(finder.forest.tags[node], tests, CHILD),
        ] = None
    return tuple(sorted(paths, key=repr)) if len(paths) <= 3 else ()


def _readings(
    finder: Finder, view: View, one: Wanted, wanted: Sequence[Wanted]
) -> Iterator[tuple[Reading, float]]:
    """`view` with the cuts, the split and the type that turn its text into the label."""
    element, source = finder.forest.elements[view.node], view.source
    is_number = not isinstance(one.label, str)
    is_link = source.source.startswith("@") and holds_link(source.source[1:]) and not is_number
    if is_link and any(map(one.accepts, reader(link := source._replace(type="link"))(element, one.base_url))):
        yield link, view.cost
        return
    for text in map(str, reader(source)(element, "")):
        if not is_number and one.accepts(text):
            # Among several texts, a single value needs its place or a cut to say which is meant.
            is_unpicked = source.source in SEVERAL_TEXTS and not source.pick and len(wanted) == 1
            is_shown_address = text.startswith("http") and not source.source.startswith(
                "@"
            )  # Often shortened.
            yield source, view.cost + 0.6 * is_unpicked + 0.6 * is_shown_address
        elif len(text) < sum(len(str(other.label)) + 5 for other in wanted) + _LONGEST_CONTEXT:
            for span in [span for spelling in one.spellings for span in locate(text, spelling)][:2]:
                typed = _typed(source, text[span[0] : span[1]], one)
                if is_number and to_number(text, typed.decimal_mark) == one.label:
                    yield typed, view.cost + 1.0 * any(map(str.isdigit, text[span[1] :]))
                for cuts, cost in cuts_for(text, *span).items():
                    yield typed._replace(cuts=cuts), view.cost + cost
            if len(wanted) > 1 and one is wanted[0]:
                yield from _split_readings(text, wanted, view)


def _typed(source: Reading, written: str, one: Wanted) -> Reading:
    if isinstance(one.label, str):
        is_address = source.source.endswith(("srcset", "style", "onclick")) and "/" in written
        return source._replace(type="link") if is_address else source
    marks = re.findall(r"[.,]", written)
    if not marks:
        return source._replace(type="number")
    is_decimal = not re.search(r"[.,]\d{3}$", written) or to_number(re.sub("[.,]", "", written)) != one.label
    return source._replace(
        type="number", decimal_mark=marks[-1] if is_decimal else ".,".replace(marks[-1], "")
    )


def _split_readings(text: str, wanted: Sequence[Wanted], view: View) -> Iterator[tuple[Reading, float]]:
    """For a list whose values stand in one text."""
    spans: list[tuple[int, int]] = []
    for one in wanted[:30]:
        done = spans[-1][1] if spans else 0
        later = [span for spelling in one.spellings for span in locate(text, spelling) if span[0] >= done]
        if not later:
            return
        spans.append(min(later))
    gaps = {text[left[1] : right[0]] for left, right in pairwise(spans)}
    if len(gaps) > 3 or not all(0 < len(gap) <= 8 for gap in gaps):
        return
    # Spaces around a mark vary, but those around a word keep it from matching inside a value.
    split = tuple(sorted({gap if re.search(r"\w|[-/&]", gap) else gap.strip() or gap for gap in gaps}))
    typed = _typed(view.source, text[spans[0][0] : spans[0][1]], wanted[0])._replace(split=split)
    stop = spans[-1][1] if len(wanted) <= 30 else len(text)
    for cuts, cost in cuts_for(text, spans[0][0], stop).items():
        yield typed._replace(cuts=cuts), view.cost + cost + (2.0 if split == (" ",) else 0.9)
