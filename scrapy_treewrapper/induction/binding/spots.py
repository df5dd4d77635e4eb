"""Where in a scope a label can be: in a text, across several, or in an attribute."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import accumulate
from typing import NamedTuple

from ...documents.amounts import amount_of
from ...documents.page import attributes_of
from ...documents.text import collapse, text_of
from ...examples.example import Label
from ...examples.places import Place
from ...template.forest import NONE, Forest
from ...values import types_for
from ...values.base import ValueType
from ...values.dates import Date
from ...values.days_above import is_bare_time, time_under_its_day
from ...values.links import absolute
from ...values.numbers import Number
from ...values.texts import (
    Text,
    breaks_word,
    folded,
    label_keys,
    link_key,
    locate,
    offsets_of,
    squeezed,
    value_key,
)
from ..costs import LARGE, MEDIUM, SLIGHT

_LINK_ATTRIBUTE = re.compile(r"(href|src|url|^action|^poster|^cite|^data-(original|lazy|link|image))$")
_WITHIN_NUMBER = re.compile(r"\d[.,]\d").fullmatch
#: Attributes whose numbers are about the layout, and so equal a label only by chance.
_MEASURES = frozenset(
    "width height border colspan rowspan cellpadding cellspacing size tabindex order".split()
)
_LONGEST_TYPED = 100
_LONGEST_SPLIT_VALUE = 40


def holds_link(attribute: str) -> bool:
    return bool(_LINK_ATTRIBUTE.search(attribute))


class Spot(NamedTuple):
    #: The last element that starts before the label, which places text among its element's children.
    tick: int
    #: The innermost element that holds it.
    node: int
    #: The label is all of a text, a text node or an attribute.
    is_whole: bool
    attribute: str = ""
    #: Its place in the forest's text, if it is text.
    start: int = 0
    stop: int = 0
    #: Elements that interrupt it.
    gaps: tuple[int, ...] = ()
    #: It is only a piece of a number, as 1 is of 1.8.
    is_fragment: bool = False

    @property
    def doubt(self) -> float:
        if self.is_whole:
            return SLIGHT if self.attribute else 0.0
        return LARGE if self.attribute or self.is_fragment else MEDIUM


@dataclass(eq=False)
class Wanted:
    """A label, and its spots in page order."""

    label: Label
    base_url: str
    spellings: list[str]
    spots: list[Spot]
    #: Style sheets change letter case, so it counts only if the page has the label as it was typed.
    minds_case: bool = False
    #: The node that was clicked, and which occurrence in its text.
    clicked: int = NONE
    occurrence: int | None = None

    @cached_property
    def keys(self) -> tuple[object, ...]:
        return label_keys(self.label, self.base_url)

    def accepts(self, value: Label) -> bool:
        key = value_key(value)
        if self.minds_case and key == self.keys[0]:
            return squeezed(str(value)) == squeezed(str(self.label))
        return key in self.keys


class _Attributes:
    """Those of one scope, with their values as one folded string."""

    def __init__(self, forest: Forest, scope: int) -> None:
        elements = forest.elements
        self.all = [(n, *item) for n in forest.ranges[scope] for item in attributes_of(elements[n])]
        if forest.embedded_trees:  # What is opened as JSON is not also searched as text.
            opened = {(forest.parents[n], s.tests[0].name) for n, s in forest.openings.items() if s.tests}
            self.all = [
                entry for entry in self.all if entry[:2] not in opened and forest.tags[entry[0]] != "json"
            ]
        elif forest.tags[forest.ranges[scope].start] == "json":
            self.all = []
        values = [folded(value) + "\0" for _, _, value in self.all]
        self.text = "".join(values)
        self.offsets = [0, *accumulate(map(len, values))]
        self.base_url = forest.regions[scope].page.base_url

    def spots(self, spelling: str) -> Iterator[Spot]:
        text = self.text
        if "\0" in spelling:  # No page has one, and here it divides the values.
            return
        for start in offsets_of(text, spelling, 0, len(text)):
            node, name, value = self.all[bisect_right(self.offsets, start) - 1]
            stop = start + len(spelling)
            is_whole = text[start - 1] == text[stop] == "\0" and name not in _MEASURES
            at_edges = breaks_word(text[start - 1], text[start]) and breaks_word(text[stop - 1], text[stop])
            is_short = len(value) < (1000 if len(spelling) > 2 else 40)
            if is_whole or (is_short and (at_edges or (" " in value and locate(value, spelling)))):
                yield Spot(node, node, is_whole, name)

    @cached_property
    def links(self) -> dict[str, list[Spot]]:
        links: dict[str, list[Spot]] = {}
        for node, name, value in self.all:
            if holds_link(name) and value.strip():
                links.setdefault(link_key(self.base_url, value), []).append(Spot(node, node, True, name))
        return links


class Finder:
    def __init__(self, forest: Forest) -> None:
        self.forest = forest
        self.text = forest.text
        self._found: dict[tuple[Hashable, str, int], Wanted] = {}
        self._attributes: dict[int, _Attributes] = {}
        self._pieces: dict[int, set[str]] = {}
        self._typed: dict[tuple[type[ValueType], int], dict[Hashable, list[Spot]]] = {}

    def find(self, label: Label, scope: int, places: Sequence[Place] = ()) -> Wanted:
        """A place that holds the label narrows the spots to its own."""
        key = label, type(label).__name__, scope
        if key not in self._found:
            self._found[key] = self._find(label, scope)
        wanted = self._found[key]
        for place in places:
            node = self.forest.numbers_in(scope).get(place.element, NONE)
            is_mark = (
                node != NONE
                and isinstance(label, int)
                and not any(
                    (self.forest.holds(node, s.node) and (s.is_whole or s.attribute == place.attribute))
                    or self._is_caption_of(node, s)
                    for s in wanted.spots
                )
            )
            if is_mark:  # A badge or a row of icons shows the value without spelling it.
                return replace(wanted, spots=[], clicked=node)
            if spots := [
                s for s in wanted.spots if s.attribute == place.attribute and self.forest.holds(node, s.node)
            ]:
                return replace(wanted, spots=spots, clicked=node, occurrence=place.occurrence)
        return wanted

    def _is_caption_of(self, node: int, spot: Spot) -> bool:
        return self.text.length(node) > 0 and not spot.attribute and spot.start == self.text.stops[node]

    def has(self, label: Label, scope: int) -> bool:
        """`find`, where any spot will do."""
        if isinstance(label, str) and (spelling := folded(label)):
            if scope not in self._pieces:
                pieces = self.text.pieces_between(*self.text.span_of(self.forest.ranges[scope]))
                self._pieces[scope] = set(self.text.pieces[pieces.start : pieces.stop])
            if spelling in self._pieces[scope]:
                return True
        return bool(self.find(label, scope).spots)

    def _find(self, label: Label, scope: int) -> Wanted:
        base_url = self.forest.regions[scope].page.base_url
        spots = [
            spot
            for kind in types_for([label])
            if kind is not Text
            for spot in self._values_in(kind, scope).get(value_key(label), ())
        ]
        if not isinstance(label, str):
            spots = spots or self._in_cents(label, scope)
            return Wanted(label, base_url, [], sorted(set(spots)))
        spellings = [folded(label)]
        if base_url and label.startswith(origin := absolute(base_url, "/")) and label != origin:
            spellings.append(folded(label[len(origin) - 1 :]))
        if (schemeless := label.partition(":")[2]).startswith("//") and absolute(
            base_url, schemeless
        ) == label:
            spellings.append(folded(schemeless))  # As in "//pictures.example/1.jpg".
        attributes = self._attributes_in(scope)
        for spelling in filter(None, spellings):
            spots += [*self._in_text(spelling, scope), *attributes.spots(spelling)]
        is_address = "/" in label or ("?" in label and " " not in label.strip())
        if is_address or (" " not in label.strip() and not spots):
            spots += attributes.links.get(link_key(base_url, label), [])
        if spellings[0] and all(spot.attribute for spot in spots) and not (spots and is_address):
            spots += self._interrupted(spellings[0], scope)
        spots = sorted(set(spots))
        whole = (s.node for s in spots if s.is_whole and not s.attribute)
        minds_case = squeezed(label) in (squeezed(text_of(self.forest.elements[node])) for node in whole)
        return Wanted(label, base_url, spellings, spots, minds_case)

    def _in_cents(self, label: int | float, scope: int) -> list[Spot]:
        """A shop's data has 4910 where a visitor sees 49.10."""
        found = self._values_in(Number, scope).get(round(label * 100, 6), []) if type(label) is float else []
        is_data = (
            one for one in found if one.attribute.startswith("data-") or self.forest.tags[one.node] == "json"
        )
        return [spot for spot in is_data if spot.is_whole]

    def _attributes_in(self, scope: int) -> _Attributes:
        if scope not in self._attributes:
            self._attributes[scope] = _Attributes(self.forest, scope)
        return self._attributes[scope]

    def _in_text(self, spelling: str, scope: int) -> Iterator[Spot]:
        text = self.text
        for start in offsets_of(text.text, spelling, *text.span_of(self.forest.ranges[scope])):
            stop = start + len(spelling)
            if text.is_word_edge(start) and text.is_word_edge(stop):
                first, last = text.piece_at(start), text.piece_at(stop - 1)
                node = text.owners[first]
                node = node if first == last else self.forest.common_ancestor([node, text.owners[last]])
                is_whole = start == text.offsets[first] and stop == text.offsets[last + 1]
                edges = (text.text[max(start - 2, 0) : start + 1], text.text[stop - 1 : stop + 2])
                is_fragment = not is_whole and any(map(_WITHIN_NUMBER, edges))
                yield Spot(text.ticks[first], node, is_whole, "", start, stop, is_fragment=is_fragment)

    def _interrupted(self, spelling: str, scope: int) -> Iterator[Spot]:
        """Where the label is an element's text without some of its children."""
        text, forest = self.text, self.forest
        pieces = text.pieces_between(*text.span_of(forest.ranges[scope]))
        starts = [piece for piece in pieces if spelling.startswith(text.pieces[piece])]
        for first in sorted(starts, key=lambda piece: -len(text.pieces[piece]))[:20]:
            for node in [text.owners[first], *forest.ancestors(text.owners[first], 3)]:
                used, skipped, done = [], [], 0
                for piece in text.pieces_between(text.offsets[first], text.stops[node])[:2000]:
                    if done < len(spelling) and spelling.startswith(text.pieces[piece], done):
                        used.append(piece)
                        done += len(text.pieces[piece])
                    elif done < len(spelling):
                        skipped.append(text.owners[piece])
                if done < len(spelling) or not skipped:
                    continue
                holders = {
                    n for piece in used for n in (text.owners[piece], *forest.ancestors(text.owners[piece]))
                }
                if holders.isdisjoint(skipped):
                    gaps = (
                        next(n for n in reversed([s, *forest.ancestors(s)]) if n not in holders)
                        for s in skipped
                    )
                    start, stop = text.offsets[first], text.offsets[used[-1] + 1]
                    yield Spot(text.ticks[first], node, True, "", start, stop, tuple(dict.fromkeys(gaps)))
                    break

    def _values_in(self, kind: type[ValueType], scope: int) -> dict[Hashable, list[Spot]]:
        """Each value of a type that the scope can be read to hold."""
        if (kind, scope) not in self._typed:
            index = self._typed[kind, scope] = {}
            page, inside = self.forest.regions[scope].page, set[tuple[int, Label]]()
            for written, spot in self._short_texts(scope, with_days=kind is Date):
                for value, start, stop, _ in kind.occurrences(written, page):
                    # A sign or a short unit beside a value leaves it the text's whole point.
                    is_whole = (
                        len(written) - (stop - start) <= (0 if spot.attribute else 4)
                        and spot.attribute not in _MEASURES
                    )
                    spots = index.setdefault(value_key(value), [])
                    # An element's whole text counts only for a value that no one piece of it has.
                    if spot.attribute or (spot.node, value) not in inside:
                        spots.append(spot._replace(is_whole=is_whole))
                        inside.update(
                            (n, value)
                            for n in (spot.node, *self.forest.ancestors(spot.node, 2))
                            if not spot.attribute and spot.stop - spot.start < _LONGEST_SPLIT_VALUE
                        )
        return self._typed[kind, scope]

    def _short_texts(self, scope: int, with_days: bool) -> Iterator[tuple[str, Spot]]:
        text, forest = self.text, self.forest
        around: dict[int, None] = {}
        for piece in text.pieces_between(*text.span_of(forest.ranges[scope])):
            owner, span = text.owners[piece], text.offsets[piece : piece + 2]
            yield collapse(text.raw[piece]), Spot(text.ticks[piece], owner, True, "", span[0], span[1])
            if with_days and is_bare_time(collapse(text.raw[piece])):
                whole = time_under_its_day(forest.original(owner), forest.regions[scope].page)
                yield whole, Spot(text.ticks[piece], owner, True, "", span[0], span[1])
            if len(text.pieces[piece]) <= 8 and any(map(str.isdigit, text.pieces[piece])):
                around |= dict.fromkeys((owner, *forest.ancestors(owner, 2)))
        for node in around:  # Sites split a price or a date over elements, to style its parts.
            if (
                text.length(node) < _LONGEST_SPLIT_VALUE
                and len(text.pieces_in(node)) > 1
                and forest.tags[node] != "json"
            ):
                element = forest.elements[node]
                for written in dict.fromkeys((text_of(element), amount_of(element))):
                    yield written, Spot(node, node, True, "", text.starts[node], text.stops[node])
        for node, name, value in self._attributes_in(scope).all:
            if 0 < len(value) < _LONGEST_TYPED:
                yield collapse(value), Spot(node, node, True, name)
