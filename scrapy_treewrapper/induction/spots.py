"""Where on a page a label can be: in a text, across several, or in an attribute."""

from __future__ import annotations

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate
from typing import NamedTuple

from ..documents.page import attributes_of
from ..documents.text import collapse, text_of
from ..examples.example import Label
from ..values.links import absolute
from ..values.numbers import DIGITS, NUMBER, to_number
from ..values.texts import breaks_word, folded, label_keys, link_key, locate, offsets_of, squeezed, value_key
from .forest import Forest
from .page_text import PageText

_MAX_SPOTS = 20_000
_LINK_ATTRIBUTE = re.compile(r"(href|src|url|^action|^poster|^cite|^data-(original|lazy|link|image))$")


def holds_link(attribute: str) -> bool:
    return bool(_LINK_ATTRIBUTE.search(attribute))


class Spot(NamedTuple):
    #: The innermost element that holds the label.
    node: int
    #: The last element that starts before it, which places text among its element's children.
    tick: int
    #: The label is all of a text, a text node or an attribute.
    is_whole: bool
    attribute: str = ""
    #: Its place in the PageText, if it is text.
    start: int = 0
    stop: int = 0
    #: Elements that interrupt it.
    gaps: tuple[int, ...] = ()
    #: It is only a piece of a number, as 1 is of 1.8.
    is_fragment: bool = False

    @property
    def doubt(self) -> float:
        """How likely it is that the label is here by chance."""
        if self.is_whole:
            return 0.2 if self.attribute else 0.0
        return 2.5 if self.attribute or self.is_fragment else 1.0


@dataclass(eq=False)
class Wanted:
    """A label and the spots of its page or record where it occurs."""

    label: Label
    base_url: str
    spellings: list[str]
    spots: list[Spot]
    #: Style sheets change letter case, so it counts only if the page has the label as it was typed.
    minds_case: bool = False

    @cached_property
    def keys(self) -> tuple[object, ...]:
        return label_keys(self.label, self.base_url)

    def accepts(self, value: Label) -> bool:
        key = value_key(value)
        if self.minds_case and key == self.keys[0]:
            return squeezed(str(value)) == squeezed(str(self.label))
        return key in self.keys


class Finder:
    def __init__(self, forest: Forest) -> None:
        self.forest = forest
        self.text = PageText(forest)
        self._attributes = [
            (n, *item) for n, element in enumerate(forest.elements) for item in attributes_of(element)
        ]
        values = [folded(value) + "\0" for _, _, value in self._attributes]
        self._attribute_text = "".join(values)
        self._attribute_offsets = [0, *accumulate(map(len, values))]
        self._found: dict[tuple[Label, int], Wanted] = {}
        self._links: dict[int, dict[str, list[Spot]]] = {}
        self._numbers: dict[int, dict[float, set[str]]] = {}

    def find(self, label: Label, scope: int) -> Wanted:
        if (label, scope) not in self._found:
            self._found[label, scope] = self._find(label, scope)
        return self._found[label, scope]

    def _find(self, label: Label, scope: int) -> Wanted:
        base_url = self.forest.base_urls[scope]
        spellings = (
            [folded(label)] if isinstance(label, str) else sorted(self._numbers_in(scope).get(label, ()))
        )
        if isinstance(label, str) and base_url and label.startswith(origin := absolute(base_url, "/")):
            spellings += [folded(label[len(origin) - 1 :])] * (len(label) > len(origin))
        spots = []
        for spelling in filter(None, spellings):
            spots += [*self._in_text(spelling, scope), *self._in_attributes(spelling, scope)]
        if isinstance(label, str):
            if " " not in label.strip() or "/" in label:
                spots += self._links_in(scope).get(link_key(base_url, label), [])
            if spellings[0] and not any(not spot.attribute for spot in spots):
                spots += self._interrupted(spellings[0], scope)
        spots = sorted(set(spots))
        as_typed = squeezed(str(label))
        texts = (
            squeezed(text_of(self.forest.elements[s.node])) for s in spots if s.is_whole and not s.attribute
        )
        minds_case = isinstance(label, str) and as_typed in texts
        return Wanted(label, base_url, spellings, spots, minds_case)

    def _text_range(self, scope: int) -> tuple[int, int]:
        nodes, starts = self.forest.ranges[scope], self.text.starts
        return starts[nodes.start], starts[nodes.stop] if nodes.stop < len(starts) else len(self.text.text)

    def _attribute_range(self, scope: int) -> range:
        nodes = self.forest.ranges[scope]
        return range(
            bisect_left(self._attributes, (nodes.start,)), bisect_left(self._attributes, (nodes.stop,))
        )

    def _in_text(self, spelling: str, scope: int) -> Iterator[Spot]:
        text = self.text
        for start in offsets_of(text.text, spelling, *self._text_range(scope)):
            stop = start + len(spelling)
            if text.is_word_edge(start) and text.is_word_edge(stop):
                first = text.piece_at(start)
                node = self.forest.common_ancestor([text.owners[first], text.owners[text.piece_at(stop - 1)]])
                is_whole = start == text.offsets[first] and stop == text.offsets[text.piece_at(stop)]
                edges = (text.text[max(start - 2, 0) : start + 1], text.text[stop - 1 : stop + 2])
                is_fragment = not is_whole and any(map(_WITHIN_NUMBER, edges))
                yield Spot(node, text.ticks[first], is_whole, "", start, stop, is_fragment=is_fragment)

    def _in_attributes(self, spelling: str, scope: int) -> Iterator[Spot]:
        text, offsets, numbers = self._attribute_text, self._attribute_offsets, self._attribute_range(scope)
        for start in offsets_of(text, spelling, offsets[numbers.start], offsets[numbers.stop]):
            node, name, value = self._attributes[bisect_right(offsets, start) - 1]
            stop = start + len(spelling)
            is_whole = text[start - 1] == text[stop : stop + 1] == "\0"
            at_edges = breaks_word(text[start - 1], text[start]) and breaks_word(
                text[stop - 1], text[stop : stop + 1]
            )
            if is_whole or (
                len(value) < (1000 if len(spelling) > 2 else 40)
                and (at_edges or (" " in value and locate(value, spelling)))
            ):
                yield Spot(node, node, is_whole, name)

    def _interrupted(self, spelling: str, scope: int) -> Iterator[Spot]:
        """Where the label is an element's text without some of its children."""
        text, forest = self.text, self.forest
        starts = [
            p for p in text.pieces_between(*self._text_range(scope)) if spelling.startswith(text.pieces[p])
        ]
        for first in sorted(starts, key=lambda piece: -len(text.pieces[piece]))[:20]:
            for node in [text.owners[first], *forest.ancestors(text.owners[first], 2)]:
                used, skipped, done = [], [], 0
                for piece in text.pieces_between(text.offsets[first], text.stops[node])[:500]:
                    if done < len(spelling) and spelling.startswith(text.pieces[piece], done):
                        used.append(piece)
                        done += len(text.pieces[piece])
                    elif done < len(spelling):
                        skipped.append(text.owners[piece])
                kept = [text.owners[piece] for piece in used]
                if (
                    done == len(spelling)
                    and skipped
                    and not any(forest.holds(s, k) for s in skipped for k in kept)
                ):
                    start, stop = text.offsets[first], text.offsets[used[-1] + 1]
                    yield Spot(node, text.ticks[first], True, "", start, stop, tuple(skipped))
                    break

    def _links_in(self, scope: int) -> dict[str, list[Spot]]:
        if scope not in self._links:
            links = self._links[scope] = {}
            for number in self._attribute_range(scope):
                node, name, value = self._attributes[number]
                if holds_link(name) and value.strip():
                    key = link_key(self.forest.base_urls[scope], value)
                    links.setdefault(key, []).append(Spot(node, node, True, name))
        return self._links[scope]

    def _numbers_in(self, scope: int) -> dict[float, set[str]]:
        """Each number that the scope can be read to hold, with its spellings."""
        if scope not in self._numbers:
            pieces = [
                p for p in self.text.pieces_between(*self._text_range(scope)) if _DIGIT(self.text.raw[p])
            ]
            texts = {collapse(self.text.raw[piece]) for piece in pieces}
            # Shops split a price over elements, to style its parts.
            around = {
                n for p in pieces for n in (self.text.owners[p], self.forest.parents[self.text.owners[p]])
            }
            texts |= {text_of(self.forest.elements[n]) for n in around if n >= 0 and self.text.length(n) < 30}
            texts |= {v for n in self._attribute_range(scope) if len(v := self._attributes[n][2]) < 100}
            numbers = self._numbers[scope] = {}
            for written in {w for text in texts for form in (NUMBER, DIGITS) for w in re.findall(form, text)}:
                for mark in ".," if not written.isdecimal() else ".":
                    if (number := to_number(written, mark)) is not None:
                        numbers.setdefault(number, set()).add(folded(written))
        return self._numbers[scope]


_DIGIT = re.compile(r"\d").search
_WITHIN_NUMBER = re.compile(r"\d[.,]\d").fullmatch
