"""The tests that an element passes, each with its price."""

from __future__ import annotations

import math
import re
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from ...documents.page import Element, attributes_of
from ...masking import is_private
from ...template.forest import Forest
from ...template.names import Quality, is_an_id, is_commonplace, quality_of, stem_of
from ...wrappers.notation import can_be_tested
from ...wrappers.paths import JSON, WORD_TESTS, Step, Test
from .. import prices
from ..prices import Price
from .captions import caption_tests
from .matching import Matcher

_NAMES = {
    Quality.MEANINGFUL: prices.MEANINGFUL_NAME,
    Quality.HASHED: prices.HASHED_NAME,
    Quality.NUMBERED: prices.NUMBERED_NAME,
    Quality.STYLING: prices.STYLING_NAME,
    Quality.STATE: prices.STATE_NAME,
}
_NAMING = re.compile(
    r"itemprop|itemtype|property|rel|name|data-(test|qa|cy|automation|field|label|th|stat).*"
)
_VARIES = frozenset("href src srcset content value datetime onclick class id".split())
_LOOKS = frozenset(
    "align valign width height size color face bgcolor border cellpadding cellspacing target style colspan "
    "rowspan rel".split()
)
_MAX_ATTRIBUTES = 16
_MAX_CLASSES = 16
_LONGEST_VALUE = 60
_FARTHEST_POSITION = 50
_LOOKED_AT = 60
_SMALL_BOX = 300
_CONTENT = frozenset(("main", "article", "section", "li"))


class Feature(NamedTuple):
    test: Test
    cost: float
    factor: float


def wording_of(test: Test) -> str:
    return " ".join(test.texts) or test.name


def innermost(test: Test) -> Test:
    """The test that carries the words: for `:has(b.price)`, that of the class."""
    return test.step.tests[0] if test.step and test.step.tests else test


def tag_factor(tag: str) -> float:
    return prices.TAG_FACTORS.get(tag, prices.CUSTOM_TAG_FACTOR if "-" in tag else 1.0)


class Features:
    def __init__(self, forest: Forest) -> None:
        self.forest = forest
        self.matcher = Matcher(forest)
        self._named: dict[int, list[Feature]] = {}
        self._words: dict[int, list[Feature]] = {}
        self._contents: dict[int, list[Feature]] = {}

    def of(self, node: int) -> list[Feature]:
        return [*self.names(node), *self.words(node), *self.position(node)]

    def names(self, node: int) -> list[Feature]:
        """Tests of an element's classes, id and other attributes."""
        if node not in self._named:
            tag = self.forest.tags[node]
            priced = () if tag == "html" else self._keys(node) if tag == JSON else self._attributes(node)
            self._named[node] = [Feature(test, *price) for test, price in priced if _can_be_written(test)]
        return self._named[node]

    def words(self, node: int) -> list[Feature]:
        """Tests of the template's own words, in and before an element."""
        if node not in self._words:
            tag, several = self.forest.tags[node], len(self.forest.ranges) > 1
            self._words[node] = [
                Feature(
                    test,
                    price.cost
                    + prices.UNSURE_CAPTION
                    * (
                        not several
                        and price.cost > prices.MARKED_CAPTION.cost + 0.2
                        and test.kind != "column"
                    ),
                    price.factor,
                )
                for test, price in caption_tests(self.forest, node)
                if _can_be_written(test)
                and tag not in ("h1", "title", "head")
                and not _may_name_the_user(test, self.forest.elements[node])
                # Plain words that only one of several pages or records has are its data.
                and not (
                    several and price.cost > prices.HEADING_CAPTION.cost and self.is_lone(Step(tag, (test,)))
                )
            ]
        return self._words[node]

    def is_lone(self, step: Step) -> bool:
        return len(self.matcher.nodes(step)) < 2

    def position(self, node: int) -> Iterator[Feature]:
        tag = self.forest.tags[node]
        if tag == JSON and self.forest.elements[node].get("class"):  # Keys come in any order.
            return
        first, last = self.forest.positions(tag).get(node, (0, 0))
        if tag in ("td", "th") and first:
            yield (
                Feature(Test("position", number=first), *prices.CELL_POSITION)
                if first <= 100
                else Feature(Test("column", number=first), *prices.CELL_POSITION)
            )
            first = 0
        if first == 1 and last < -2:  # How many follow the first of a series is a matter of chance.
            last = 0
        for number, (cost, factor) in ((first, prices.POSITION), (last, prices.LAST_POSITION)):
            if 0 < abs(number) <= _FARTHEST_POSITION:
                yield Feature(
                    Test("position", number=number),
                    cost + prices.FARTHER_POSITION * math.log2(abs(number)),
                    factor,
                )

    def contents(self, node: int) -> list[Feature]:
        """Tests for what an element holds."""
        if node not in self._contents:
            self._contents[node] = self._held_by(node)
        return self._contents[node]

    def _held_by(self, node: int) -> list[Feature]:
        forest, found = self.forest, dict[Test, Feature]()
        # Plain words in a small box with an e-mail address or a key may well be their owner's name.
        is_personal = forest.text.length(node) < _SMALL_BOX and is_private(forest.text.of(node))
        for inner in range(node + 1, min(forest.ends[node], node + 1 + _LOOKED_AT)):
            tag = forest.tags[inner]
            if forest.door_of(inner) != forest.door_of(node):
                continue
            options = [(Step(tag), prices.BARE_CONTENTS.cost, tag_factor(tag) * prices.BARE_CONTENTS.factor)]
            for features, (cost, factor) in (
                (self.names(inner), prices.IN_CONTENTS),
                (
                    [f for f in self.words(inner) if not is_personal or f.cost < prices.PLAIN_CAPTION.cost],
                    prices.CAPTION_IN_CONTENTS,
                ),
            ):
                telling = sorted(
                    (f for f in features if f.factor <= 0.3 and f.test.kind != "column"), key=lambda f: f.cost
                )
                unsure = [
                    prices.UNSURE_CAPTION
                    * (f.test.kind in WORD_TESTS and f.cost >= prices.HEADING_CAPTION.cost)
                    for f in telling
                ]
                options += [
                    (Step(tag, (f.test,)), f.cost + cost + more, f.factor * factor)
                    for f, more in zip(telling[:2], unsure, strict=False)
                ]
            for step, cost, factor in options[tag in ("br", "em", "mark", JSON) :]:
                found.setdefault(test := Test("has", step=step), Feature(test, cost, min(factor, 1.0)))
        return list(found.values())

    def _keys(self, node: int) -> Iterator[tuple[Test, Price]]:
        element = self.forest.elements[node]
        if key := element.get("class"):
            is_id = is_an_id(key)
            yield Test("class", key), prices.STATE_NAME if is_id else prices.JSON_KEY
            if is_id and (stem := re.match(r"\D{3,}[:_-]", key)):
                yield Test("prefix", "class", (stem.group(),)), prices.NAME_STEM
        if kind := element.get("type"):
            yield Test("equals", "type", (kind,)), prices.MEANINGFUL_NAME

    def _attributes(self, node: int) -> Iterator[tuple[Test, Price]]:
        element, tag = self.forest.elements[node], self.forest.tags[node]
        for token in re.split(r"[ \t\r\n]+", element.get("class", ""))[:_MAX_CLASSES]:
            if token and token.isprintable():
                cost, factor = _name_price(token)
                # A class that the pages put on several kinds of element is about looks, whatever its name.
                others = min(len(self._class_tags.get(token, ())) - 1, 2)
                yield Test("class", token), Price(cost, min(1.0, factor * prices.SHARED_CLASS**others))
                if stem := stem_of(token):
                    yield Test("contains", "class", (stem,)), prices.NAME_STEM
        if name := element.get("id"):
            cost, factor = _name_price(name)
            is_counted = quality_of(name) is not Quality.MEANINGFUL and self._varies(tag, "id", name)
            yield (
                Test("equals", "id", (name,)),
                prices.STATE_NAME if is_counted else Price(cost - prices.NUDGE, factor * prices.ID_FACTOR),
            )
            if stem := stem_of(name):
                yield Test("prefix", "id", (stem,)), prices.NAME_STEM
        for name, value in attributes_of(element)[:_MAX_ATTRIBUTES]:
            yield from self._attribute(tag, name, value)

    def _attribute(self, tag: str, name: str, value: str) -> Iterator[tuple[Test, Price]]:
        if name != "class":
            is_telling = name.startswith("data-") and tag != "img" and quality_of(name) is Quality.MEANINGFUL
            yield Test("attribute", name), prices.DATA_ATTRIBUTE if is_telling else prices.ANY_ATTRIBUTE
        if name == "href":
            yield from ((Test("contains", name, (part,)), prices.LINK_PART) for part in _link_parts(value))
        if name in _VARIES or name.startswith("on") or not 0 < len(value) <= _LONGEST_VALUE:
            return
        test, has_digit = Test("equals", name, (value,)), any(map(str.isdigit, value))
        if (
            _NAMING.fullmatch(name)
            and not re.search(r"^no|external|ugc", value)
            and quality_of(value) is not Quality.HASHED
        ):
            yield test, prices.NUMBERED_NAME if has_digit else prices.NAMING_ATTRIBUTE
        elif name in _LOOKS or value in ("true", "false"):
            yield test, prices.LOOKS_ATTRIBUTE
        elif not has_digit and not self._varies(tag, name, value):
            yield test, prices.ATTRIBUTE_VALUE

    def _varies(self, tag: str, name: str, value: str) -> bool:
        """Whether an attribute holds each record's own data: nothing else has this value of it."""
        return len(self.forest.ranges) > 1 and self.is_lone(Step(tag, (Test("equals", name, (value,)),)))

    @cached_property
    def _class_tags(self) -> dict[str, set[str]]:
        tags: dict[str, set[str]] = {}
        nodes = range(min(len(self.forest.elements), max(self.forest.ranges[0].stop, 2000)))
        for tag, classes in {(self.forest.tags[n], self.forest.elements[n].get("class", "")) for n in nodes}:
            for name in classes.split():
                tags.setdefault(name, set()).add(tag)
        return tags


def _name_price(name: str) -> Price:
    quality = quality_of(name)
    return (
        prices.COMMONPLACE_NAME if quality is Quality.MEANINGFUL and is_commonplace(name) else _NAMES[quality]
    )


def _can_be_written(test: Test) -> bool:
    words = (test.name, *test.texts)
    return all(map(can_be_tested, words)) and "{" not in test.name and not any(map(is_private, words))


def _may_name_the_user(test: Test, element: Element) -> bool:
    """A site's banner greets whoever is signed in. Only a caption with its colon is surely the site's own."""
    if test.kind not in WORD_TESTS or wording_of(test).endswith((":", "：")):
        return False
    around = [element, *element.iterancestors()]
    is_in_banner = any(node.tag == "header" or node.get("role") == "banner" for node in around)
    return is_in_banner and _CONTENT.isdisjoint(node.tag for node in around)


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
