"""The tests that an element passes, each with its price."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cached_property

from ...documents.page import Element, attributes_of
from ...documents.text import HEADINGS
from ...privacy.masking import is_private
from ...template.forest import Forest
from ...template.names import Quality, is_an_id, is_commonplace, quality_of, stem_of
from ...wrappers.notation import can_be_tested
from ...wrappers.paths import JSON, WORD_TESTS, Step, Test
from ..costs import APART, AROUND, MEDIUM, SLIGHT, SMALL, TIE, Grade, cost_of_counting
from .captions import caption_tests
from .graded import GradedTest, graded, wording_of
from .matching import Matcher

_GRADES = {
    Quality.MEANINGFUL: Grade.NAME,
    Quality.HASHED: Grade.HINT,
    Quality.NUMBERED: Grade.HINT,
    Quality.STYLING: Grade.LOOKS,
    Quality.STATE: Grade.STATE,
}
_HEADINGS = frozenset((*HEADINGS, "title"))
_TELLING_TAGS = frozenset("time cite address article main blockquote figcaption".split())
_TAGS_WITH_A_ROLE = frozenset("img dd dt ol small code button a p li ul b strong em i table".split())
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


def tag_factor(tag: str) -> float:
    if tag in _HEADINGS:
        return 0.2
    if tag in _TELLING_TAGS or "-" in tag:
        return 0.3
    return 0.75 if tag in _TAGS_WITH_A_ROLE else 1.0


class ElementTests:
    def __init__(self, forest: Forest) -> None:
        self.forest = forest
        self.matcher = Matcher(forest)
        self._named: dict[int, list[GradedTest]] = {}
        self._words: dict[int, list[GradedTest]] = {}
        self._contents: dict[int, list[GradedTest]] = {}

    def of(self, node: int) -> list[GradedTest]:
        return [*self.names(node), *self.words(node), *self.position(node)]

    def names(self, node: int) -> list[GradedTest]:
        """Tests of an element's classes, id and other attributes."""
        if node not in self._named:
            tag = self.forest.tags[node]
            offered = () if tag == "html" else self._keys(node) if tag == JSON else self._attributes(node)
            self._named[node] = [one for one in offered if _can_be_written(one.test)]
        return self._named[node]

    def words(self, node: int) -> list[GradedTest]:
        """Tests of the template's own words, in and before an element."""
        if node not in self._words:
            self._words[node] = list(self._worded(node))
        return self._words[node]

    def _worded(self, node: int) -> Iterator[GradedTest]:
        tag, element = self.forest.tags[node], self.forest.elements[node]
        if tag in ("h1", "title", "head"):
            return
        for one in caption_tests(self.forest, node):
            if not _can_be_written(one.test) or _may_name_the_user(one.test, element):
                continue
            if len(self.forest.ranges) == 1:  # One page does not show which words are the template's.
                is_sure = one.grade is Grade.CAPTION or one.test.kind == "column"
                yield one if is_sure else one.plus(SMALL)
            elif one.grade in (Grade.CAPTION, Grade.KEY) or not self.is_lone(Step(tag, (one.test,))):
                yield one

    def is_lone(self, step: Step) -> bool:
        return len(self.matcher.nodes(step)) < 2

    def position(self, node: int) -> Iterator[GradedTest]:
        tag = self.forest.tags[node]
        if tag == JSON and self.forest.elements[node].get("class"):  # Keys come in any order.
            return
        first, last = self.forest.positions(tag).get(node, (0, 0))
        if tag in ("td", "th") and first:
            yield graded(Test("position" if first <= 100 else "column", number=first), Grade.HINT)
            first = 0
        if first == 1 and last < -2:  # How many follow the first of a series is a matter of chance.
            last = 0
        for number in (first, last):
            if 0 < abs(number) <= _FARTHEST_POSITION:
                yield graded(Test("position", number=number), Grade.ACCIDENT).plus(cost_of_counting(number))

    def contents(self, node: int) -> list[GradedTest]:
        """Tests for what an element holds."""
        if node not in self._contents:
            self._contents[node] = self._held_by(node)
        return self._contents[node]

    def _held_by(self, node: int) -> list[GradedTest]:
        forest, found = self.forest, dict[Test, GradedTest]()
        # Plain words in a small box with an e-mail address or a key may well be their owner's name.
        is_personal = forest.text.length(node) < _SMALL_BOX and is_private(forest.text.of(node))
        for inner in range(node + 1, min(forest.ends[node], node + 1 + _LOOKED_AT)):
            tag = forest.tags[inner]
            if forest.embedded_root_of(inner) != forest.embedded_root_of(node):
                continue
            if tag not in ("br", "em", "mark", JSON):
                bare = graded(Test("has", step=Step(tag)), Grade.ACCIDENT).plus(SLIGHT, 1.5 * tag_factor(tag))
                found.setdefault(bare.test, bare)
            names = [one.plus(*APART) for one in _best_two(self.names(inner))]
            # Only a sure caption says much about the box that it stands in.
            words = [
                one.plus(*AROUND).plus(SLIGHT if one.grade is Grade.CAPTION else MEDIUM, 1.5)
                for one in _best_two(self.words(inner))
                if one.grade is Grade.CAPTION or not is_personal
            ]
            for one in (*names, *words):
                test = Test("has", step=Step(tag, (one.test,)))
                found.setdefault(test, one._replace(test=test))
        return [one._replace(price=one.price.capped()) for one in found.values()]

    def _keys(self, node: int) -> Iterator[GradedTest]:
        element = self.forest.elements[node]
        if (key := element.get("class")) and not is_an_id(key):
            # One key can stand at many depths.
            yield graded(Test("class", key), Grade.CAPTION).plus(0, 4)
        elif key:
            yield graded(Test("class", key), Grade.STATE)
            if stem := re.match(r"\D{3,}[:_-]", key):
                yield _of_stem(Test("prefix", "class", (stem.group(),)))
        if kind := element.get("type"):
            yield graded(Test("equals", "type", (kind,)), Grade.NAME)

    def _attributes(self, node: int) -> Iterator[GradedTest]:
        element, tag = self.forest.elements[node], self.forest.tags[node]
        for token in re.split(r"[ \t\r\n]+", element.get("class", ""))[:_MAX_CLASSES]:
            if token and token.isprintable():
                # A class that the pages put on several kinds of element is about looks, whatever its name.
                others = min(len(self._class_tags.get(token, ())) - 1, 2)
                named = _of_name(Test("class", token), token).plus(0, 1.5**others)
                yield named._replace(price=named.price.capped())
                if stem := stem_of(token):
                    yield _of_stem(Test("contains", "class", (stem,)))
        if name := element.get("id"):
            test = Test("equals", "id", (name,))
            is_counted = quality_of(name) is not Quality.MEANINGFUL and self._varies(tag, "id", name)
            # A page has an id only once.
            yield graded(test, Grade.STATE) if is_counted else _of_name(test, name).plus(-TIE, 0.5)
            if stem := stem_of(name):
                yield _of_stem(Test("prefix", "id", (stem,)))
        for name, value in attributes_of(element)[:_MAX_ATTRIBUTES]:
            yield from self._attribute(tag, name, value)

    def _attribute(self, tag: str, name: str, value: str) -> Iterator[GradedTest]:
        if name != "class":
            is_telling = name.startswith("data-") and tag != "img" and quality_of(name) is Quality.MEANINGFUL
            yield graded(Test("attribute", name), Grade.LOOKS if is_telling else Grade.ACCIDENT)
        if name == "href":
            for part in _link_parts(value):
                yield graded(Test("contains", name, (part,)), Grade.HINT).plus(SLIGHT, 1.5)
        if name in _VARIES or name.startswith("on") or not 0 < len(value) <= _LONGEST_VALUE:
            return
        test, has_digit = Test("equals", name, (value,)), any(map(str.isdigit, value))
        if (
            _NAMING.fullmatch(name)
            and not re.search(r"^no|external|ugc", value)
            and quality_of(value) is not Quality.HASHED
        ):
            yield graded(test, Grade.HINT if has_digit else Grade.KEY)
        elif name in _LOOKS or value in ("true", "false"):
            yield graded(test, Grade.LOOKS).plus(SLIGHT)
        elif not has_digit and not self._varies(tag, name, value):
            yield graded(test, Grade.HINT)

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


def _of_name(test: Test, name: str) -> GradedTest:
    offer = graded(test, _GRADES[quality_of(name)])
    if offer.grade is Grade.NAME and "--" in name:  # By a wide custom, that marks one variant of a thing.
        return graded(test, Grade.HINT)
    if offer.grade is Grade.HINT:
        return offer.plus(SLIGHT)  # It may change with the site's next build.
    return offer.plus(0, 2) if offer.grade is Grade.NAME and is_commonplace(name) else offer


def _of_stem(test: Test) -> GradedTest:
    """For what stays of a generated name."""
    return graded(test, Grade.NAME).plus(SLIGHT, 1.25)


def _best_two(offers: list[GradedTest]) -> list[GradedTest]:
    return sorted((f for f in offers if f.is_telling and f.test.kind != "column"), key=lambda f: f.price)[:2]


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
