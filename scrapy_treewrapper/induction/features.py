"""The tests that an element passes, each priced by how well it will hold on pages not yet seen.

`cost` is the risk that the test fails on the right element of another page. `vagueness` is the risk that
it passes on a wrong one. Meaning is cheaper than classes, and classes are cheaper than position.
"""

from __future__ import annotations

import math
import re
from collections.abc import Iterator
from typing import NamedTuple

from ..documents.page import Element, attributes_of
from ..wrappers.notation import can_be_tested
from ..wrappers.paths import Step, Test
from .captions import CAPTION_KINDS, caption_tests
from .names import Quality, is_commonplace, quality_of, stem_of
from .spots import Finder

#: The vagueness of what says nothing about an element.
VAGUE = 3.0


class Feature(NamedTuple):
    test: Test
    cost: float
    vagueness: float = VAGUE


_NAME_PRICES = {
    Quality.MEANINGFUL: (0.5, 0.4),
    Quality.HASHED: (1.7, 0.7),
    Quality.NUMBERED: (1.3, 0.7),
    Quality.STYLING: (1.1, 1.6),
    Quality.STATE: (3.5, 2.0),
}
_TAG_VAGUENESS = {
    **dict.fromkeys(("h1", "title"), 0.9),
    **dict.fromkeys(("time", "cite", "address", "article", "main", "blockquote", "figcaption"), 1.3),
    **dict.fromkeys(("h2", "h3", "h4", "h5", "h6"), 1.6),
    **dict.fromkeys(("img", "dd", "dt", "ol", "small", "code"), 2.1),
    **dict.fromkeys(("a", "p", "li", "ul", "b", "strong", "em", "i", "table"), 2.5),
}
_MEANING = re.compile(
    r"itemprop|itemtype|property|rel|name|data-(test|qa|cy|automation|field|label|th|stat).*"
)
_VARIES = frozenset(
    ("href", "src", "srcset", "style", "content", "value", "datetime", "onclick", "class", "id")
)
_LOOKS = frozenset(
    "align valign width height size color face bgcolor border cellpadding cellspacing target".split()
)
_MAX_ATTRIBUTES = 16
_MAX_CLASSES = 16
_MAX_EFFORT = 60_000


def wording_of(test: Test) -> str:
    return " ".join(test.texts) or test.name


def innermost(test: Test) -> Test:
    """The test that carries the words: for `:has(b.price)`, that of the class."""
    return test.step.tests[0] if test.step and test.step.tests else test


def tag_vagueness(tag: str) -> float:
    return _TAG_VAGUENESS.get(tag, 1.0 if "-" in tag else VAGUE)


class Features:
    def __init__(self, finder: Finder) -> None:
        self.finder = finder
        self.forest = finder.forest
        #: How many paths have been tried. A count, not a clock, so that learning stays deterministic.
        self.effort = 0
        #: The tags and classes of the elements that hold a list's values, whose words are never captions.
        self.value_kinds: set[tuple[str, str]] = set()
        self._known: dict[int, list[Feature]] = {}

    @property
    def is_exhausted(self) -> bool:
        """Whether it is time to settle for the best wrapper so far."""
        return self.effort > _MAX_EFFORT

    def of(self, node: int) -> list[Feature]:
        if node not in self._known:
            tag = self.forest.tags[node]
            features = (
                [] if tag == "html" else [self._in_context(f, tag) for f in named(self.forest.elements[node])]
            )
            features += self._position(node)
            features += [Feature(*priced) for priced in caption_tests(self.finder, node)]
            self._known[node] = [f for f in features if all(map(can_be_tested, (f.test.name, *f.test.texts)))]
        return self._known[node]

    def contents(self, node: int, most: int = 40) -> list[Feature]:
        """Tests for what an element holds."""
        found: dict[Test, Feature] = {}
        for inner in range(node + 1, min(self.forest.ends[node], node + 1 + most)):
            tag = self.forest.tags[inner]
            options = [(Step(tag), 1.6, tag_vagueness(tag) + 0.5)] * (tag not in ("br", "em", "mark"))
            options += [
                (
                    Step(tag, (feature.test,)),
                    feature.cost + (0.3 if feature.test.kind == "text" else 1.0),
                    feature.vagueness + 0.4,
                )
                for feature in self.of(inner)
                if feature.cost <= 1.3
                and feature.vagueness < 1.5
                and feature.test.kind != "column"
                and not (feature.test.kind in CAPTION_KINDS and self.forest.kind(inner) in self.value_kinds)
            ][:4]
            for step, cost, vagueness in options:
                test = Test("has", step=step)
                found.setdefault(test, Feature(test, cost, vagueness))
        return list(found.values())

    def surroundings(self, node: int) -> list[Feature]:
        """Tests for what an element is in."""
        found = []
        for outer in self.forest.ancestors(node, 8):
            tag = self.forest.tags[outer]
            found.append(Feature(Test("inside", step=Step(tag)), 1.0))
            for feature in named(self.forest.elements[outer]):
                if feature.vagueness < 1 and all(
                    map(can_be_tested, (feature.test.name, *feature.test.texts))
                ):
                    found.append(Feature(Test("inside", step=Step(tag, (feature.test,))), feature.cost + 0.4))
        return found

    def note_value(self, node: int) -> None:
        length = self.finder.text.length
        self.value_kinds.update(
            self.forest.kind(n) for n in (node, *self.forest.ancestors(node, 3)) if length(n) == length(node)
        )

    def _in_context(self, feature: Feature, tag: str) -> Feature:
        """A class that the pages put on several kinds of element is about looks, whatever its name."""
        if feature.test.kind != "class":
            return feature
        others = len(self.forest.tags_with_class(feature.test.name) - {tag})
        return feature._replace(vagueness=feature.vagueness + 0.4 * min(others, 2))

    def _position(self, node: int) -> Iterator[Feature]:
        for number, cost in zip(self.forest.positions[node].tolist(), (1.4, 1.7), strict=True):
            if 0 < abs(number) <= 50:
                yield Feature(Test("position", number=number), cost + 0.5 * math.log2(abs(number)))


def named(element: Element) -> Iterator[Feature]:
    """Tests of an element's classes, id and other attributes."""
    for token in re.split(r"[ \t\r\n]+", element.get("class", ""))[:_MAX_CLASSES]:
        if token and token.isprintable():
            cost, vagueness = _NAME_PRICES[quality_of(token)]
            yield Feature(Test("class", token), cost, vagueness + 0.5 * is_commonplace(token))
            if stem := stem_of(token):
                yield Feature(Test("contains", "class", (stem,)), 0.8, 0.6)
    if name := element.get("id"):
        cost, vagueness = _NAME_PRICES[quality_of(name)]
        yield Feature(Test("equals", "id", (name,)), cost - 0.1, vagueness - 0.1)
        if stem := stem_of(name):
            yield Feature(Test("prefix", "id", (stem,)), 0.8, 0.6)
    for name, value in attributes_of(element)[:_MAX_ATTRIBUTES]:
        yield from _attribute_features(name, value)


def _attribute_features(name: str, value: str) -> Iterator[Feature]:
    if name != "class":
        is_telling = name.startswith("data-") and quality_of(name) is Quality.MEANINGFUL
        yield Feature(Test("attribute", name), 1.1, 1.2 if is_telling else 2.6)
    if name == "href":
        for part in _link_parts(value):
            yield Feature(Test("contains", name, (part,)), 1.0, 0.9)
    if name == "style" and 0 < len(value) <= 60:
        yield Feature(Test("equals", name, (value,)), 1.5, 1.3)
    if name in _VARIES or not 0 < len(value) <= 60:
        return
    test = Test("equals", name, (value,))
    if name in _LOOKS or name in ("colspan", "rowspan"):
        yield Feature(test, 1.4, 1.8)
    elif name.startswith("on") or re.search(r"[&=;]|\d{3}", value):
        yield Feature(test, 3.0, 1.5)
    elif re.search(r"\d", value) and not _MEANING.fullmatch(name):
        yield Feature(test, 2.5, 1.5)
    elif name == "rel" and re.search("no|external|ugc|sponsored", value):
        yield Feature(test, 1.6, 2.0)
    elif _MEANING.fullmatch(name) and quality_of(value) is not Quality.HASHED:
        yield Feature(test, *((1.2, 0.6) if re.search(r"\d", value) else (0.4, 0.2)))
    else:
        yield Feature(test, *((1.3, 1.5) if value in ("true", "false") else (0.9, 0.7)))


def _link_parts(link: str) -> list[str]:
    """The parts of an address that say what kind of thing it leads to."""
    parts = re.findall(r"^(?:mailto|tel):", link)
    path, _, query = link.partition("?")
    path = re.sub(r"^(\w+:)?//[^/]*", "", path)
    parts += [f"/{folder}/" for folder in re.findall(r"/([A-Za-z_-]+)(?=/.)", path)[:3]]
    if query:
        parts += [f"{script}?" for script in re.findall(r"[A-Za-z_.-]+$", path)]
        parts += re.findall(r"[A-Za-z_]+=", query)[:1]
    return parts
