"""What speaks for one meaning of a column or another: its values, its markup and the words around it."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from functools import cached_property
from heapq import nlargest
from itertools import takewhile
from typing import NamedTuple

from ...documents.names import words_of
from ...documents.page import XML
from ...documents.text import ELLIPSES, HEADINGS
from ...health.shapes import form_of
from ...judgement import Features, banded
from ...judgement.sampling import mean, spread
from ...template.forest import NONE
from ...values.texts import folded, value_key
from ...wrappers.paths import JSON
from .findings import FoundColumn, Survey
from .meanings import caption_of, is_captioned, name_of, role_of
from .overlaps import bare_forms
from .vocabulary import MEANINGS, THINGS

_SAMPLE = 8
_CONSIDERED = 350
#: These keys say what part of a property is meant, as in `author.name`.
_OF_A_PROPERTY = frozenset("name url contenturl secureurl src amount value text id".split())
_HOLDERS = frozenset("graph mainentity item og twitter product article".split())
_ALL_KEYS = frozenset().union(*(meaning.keys for meaning in MEANINGS.values()))
_SHOWN_ADDRESS = re.compile(r"(https?://|www\.)\S+|[\w.-]+\.[a-z]{2,4}/\S*").match
_PERSON = re.compile(r"[^\W\d]+\.?( [^\W\d][\w.'’-]*){1,2}").fullmatch
_CODE = re.compile(r"[\w./-]*\d[\w./-]*").fullmatch


class Words(NamedTuple):
    """What a page says about a column."""

    #: The property or the key that it is declared with, and the types of schema.org around it, outermost
    #: last.
    key: str
    types: list[str]
    caption: frozenset[str]
    #: Of the classes of its own elements, and of those around them.
    own: frozenset[str]
    outer: frozenset[str]


class Signs:
    """For the columns of one table."""

    def __init__(self, survey: Survey, findings: Sequence[FoundColumn]) -> None:
        self.survey, self._forest = survey, survey.forest
        self.is_page = not survey.study.in_record
        self._words: dict[FoundColumn, Words] = {}
        self._roles: dict[FoundColumn, str] = {}
        self._names: dict[FoundColumn, str] = {}
        self._features: dict[FoundColumn, Features] = {}
        self._twins: dict[Hashable, list[FoundColumn]] = {}
        promising = set(nlargest(_CONSIDERED, findings, key=self._promise))
        #: In page order.
        self.findings = [finding for finding in findings if finding in promising or not self.is_page]
        for finding in self.findings:
            self._twins.setdefault(finding.key, []).append(finding)

    def _promise(self, finding: FoundColumn) -> float:
        """A page has thousands of columns, nearly all of them the template's own words."""
        if not self.is_page:
            return 0.0
        is_declared = self._key_of(finding)[0] in _ALL_KEYS
        nearness = 1 if is_declared else 400 / (400 + self._from_the_heading(finding))
        frame = 1 if is_declared else self.survey.boilerplate.weight_of(finding.seed)
        return (
            len(finding.values) * nearness * frame * (0.2 if finding.is_constant and not is_declared else 1)
        )

    def role(self, finding: FoundColumn) -> str:
        if finding not in self._roles:
            self._roles[finding] = role_of(finding, self.survey)
        return self._roles[finding]

    def name(self, finding: FoundColumn) -> str:
        """The page's own word for it, if there is one."""
        if finding not in self._names:
            self._names[finding] = name_of(finding, self.role(finding), self.survey)
        return self._names[finding]

    @cached_property
    def bare_forms(self) -> dict[FoundColumn, FoundColumn]:
        return bare_forms(self.findings) if self.is_page else {}

    def twins(self, finding: FoundColumn) -> list[FoundColumn]:
        """The other columns that have the same values."""
        return [other for other in self._twins.get(finding.key, ()) if other.seed != finding.seed]

    def words(self, finding: FoundColumn) -> Words:
        if finding not in self._words:
            forest, line = self._forest, self._line(finding)
            is_data = forest.tags[finding.seed] in (JSON, "meta")
            own, outer = (
                frozenset(
                    word
                    for node in nodes
                    for name in ("class", "id", "data-testid", "data-test", "rel")
                    for word in _words_in(forest.elements[node].get(name, "")[:200])
                )
                for nodes in (line, forest.ancestors(line[-1], 2))
            )
            caption = "" if is_data else caption_of(finding, self.survey)
            self._words[finding] = Words(*self._key_of(finding), frozenset(words_of(caption)), own, outer)
        return self._words[finding]

    def _line(self, finding: FoundColumn) -> list[int]:
        """The column's element, and those around it that hold hardly more."""
        forest, seed = self._forest, finding.seed
        length, size = forest.text.length(seed), forest.ends[seed] - seed
        around = forest.ancestors(seed, 3) if forest.tags[seed] != JSON else []
        return [
            seed,
            *(n for n in around if forest.text.length(n) <= length + 3 and forest.ends[n] - n < size + 9),
        ]

    def _key_of(self, finding: FoundColumn) -> tuple[str, list[str]]:
        forest, element = self._forest, self._forest.elements[finding.seed]
        around = [forest.elements[node] for node in (finding.seed, *forest.ancestors(finding.seed))]
        if element.tag == JSON:
            inner = [one for one in around if one.tag == JSON][: -1 if not self.is_page else None]
            keys, types = [one.get("class") for one in inner], [one.get("type") for one in inner]
        elif forest.page_of(finding.seed).kind == XML:
            keys, types = [str(element.tag).removeprefix("dc-")], []
        elif element.tag == "meta" and not element.get("itemprop"):
            name = element.get("property") or element.get("name") or ""
            keys, types = [*reversed(name.split(":"))], [name.partition(":")[0] if ":" in name else "meta"]
        else:
            is_declared = any(forest.elements[node].get("itemprop") for node in self._line(finding))
            keys = [one.get("itemprop", "").partition(" ")[0] for one in around] if is_declared else []
            types = [one.get("itemtype", "").rpartition("/")[2] for one in around]
        own, outer, *_ = [
            *(plain for key in keys if (plain := re.sub("[^a-z]", "", (key or "").lower()))),
            "",
            "",
        ]
        is_a_part = own in _OF_A_PROPERTY and outer and outer not in _HOLDERS
        return outer if is_a_part else own, [kind for kind in types if kind]

    def of(self, finding: FoundColumn) -> Features:
        """Those that do not depend on the meaning that is asked about."""
        if finding not in self._features:
            features = self._of_values(finding) | self._of_markup(finding)
            features |= self._in_page(finding) if self.is_page else self._in_record(finding)
            self._features[finding] = {name: float(value) for name, value in features.items() if value}
        return self._features[finding]

    def _of_values(self, finding: FoundColumn) -> Features:
        texts = spread(finding.texts, _SAMPLE)
        presence = len(finding.values) / len(self._forest.ranges)
        setting = "page" if self.is_page else "record"
        return {
            f"{setting} lacks it": 1 - presence,
            f"{setting} lacks it at times": presence < 1,
            f"{setting}s repeat it": 1 - finding.variety,
            f"{setting}s share it": finding.is_constant,
            f"is {self.role(finding) or 'text'}": 1,
            **banded("length", mean(map(len, texts)), 4, 10, 20, 45, 90, 200),
            **banded("twins", len(self.twins(finding)), 1, 3),
            "several numbers": mean(form_of(text).count("9") > 1 for text in texts),
            "digits": mean(any(map(str.isdigit, text)) for text in texts),
            "a code": mean(bool(_CODE(text)) for text in texts),
            "a person": mean(bool(_PERSON(text)) and text.istitle() for text in texts),
            "a shown address": mean(bool(_SHOWN_ADDRESS(text)) for text in texts),
            "clipped": mean(text.endswith(ELLIPSES) for text in texts),
            "a sentence": mean(text.endswith((".", "!", "。")) > text.endswith(ELLIPSES) for text in texts),
            "starts with a mark": mean(not text[:1].isalpha() for text in texts),
            "ends with a mark": mean(text[-1:] in ":|-–,·" for text in texts),
            "a common start": not finding.is_constant and _have_in_common([text[:4] for text in texts]),
            "a common end": not finding.is_constant and _have_in_common([text[-5:] for text in texts]),
            "a drawing": mean(text.partition("?")[0].endswith((".svg", ".gif")) for text in texts),
        }

    def _of_markup(self, finding: FoundColumn) -> Features:
        forest, reading, words = self._forest, finding.reading, self.words(finding)
        tags = {forest.tags[node] for node in self._line(finding)}
        around = {forest.tags[node] for node in forest.ancestors(finding.seed, 3)}
        return {
            f"reads {reading.source.removeprefix('unclipped ')}": 1,
            **{
                f"in {tag}": 1
                for tag in tags & {*HEADINGS, "a", "p", "td", "b", "strong", "title", "time", JSON}
            },
            "under a heading": not around.isdisjoint(HEADINGS) and tags.isdisjoint(HEADINGS),
            "holds a link": forest.tags[finding.seed] != "a"
            and forest.elements[finding.seed].find(".//a") is not None,
            "cut": bool(reading.cuts) and not finding.caption,
            "cut from its caption": bool(finding.caption),
            "captioned": bool(words.caption),
            "plainly captioned": bool(words.caption) and is_captioned(finding, self.survey),
            "classed": bool(words.own),
            "composite": finding.is_composite,
            "struck out": reading.hidden,
            "a list": finding.is_list,
            "in a list": finding.depth,
            "in an inner record": finding.depth and self._is_in_an_inner_record(finding),
            **{f"of {kind}": 1 for kind in words.types[-1:] if words.key},
            "of the thing": bool(words.key) and not THINGS.isdisjoint(words.types[-1:]),
            "of a part": bool(words.key) and len(words.types) > 2,
        }

    def _is_in_an_inner_record(self, finding: FoundColumn) -> bool:
        """As the date of a review is, and a tag or a step is not."""
        forest, template = self._forest, self.survey.study.template
        slots = (
            (node, template.slot_of(node)) for node in (finding.seed, *forest.ancestors(finding.seed, 8))
        )
        entry = next((node for node, slot in slots if slot.repeats and slot.is_in_list), finding.seed)
        return len(forest.text.pieces_in(entry)) > len(forest.text.pieces_in(finding.seed)) + 1

    def _in_record(self, finding: FoundColumn) -> Features:
        forest = self._forest
        nodes = [members[0] for members in spread(list(finding.column.members.values()), _SAMPLE)]
        spans = [forest.text.span_of(forest.ranges[forest.scope_of(node)]) for node in nodes]
        before = [forest.text.starts[node] - start for node, (start, _) in zip(nodes, spans, strict=True)]
        shares = [forest.text.length(node) / max(b - a, 1) for node, (a, b) in zip(nodes, spans, strict=True)]
        kind = self.role(finding), finding.reading.source, finding.is_list
        return {
            "opens the record": mean(length < 5 for length in before),
            "text before": mean(length / max(b - a, 1) for length, (a, b) in zip(before, spans, strict=True)),
            "share of the record": mean(shares),
            "first of its kind": self._firsts_of_kinds.get(kind) == finding.seed,
            "holds a picture": forest.elements[finding.seed].find(".//img") is not None,
            **banded("its text", mean(map(forest.text.length, nodes)), 1, 10, 25),
        }

    @cached_property
    def _firsts_of_kinds(self) -> dict[Hashable, int]:
        usual = (one for one in reversed(self.findings) if 2 * len(one.values) > len(self._forest.ranges))
        return {(self.role(one), one.reading.source, one.is_list): one.seed for one in usual}

    def _in_page(self, finding: FoundColumn) -> Features:
        forest, seed = self._forest, finding.seed
        titles = [(self._page_titles[scope], folded(str(v[0]))) for scope, v in finding.values.items()]
        features: Features = {
            "in the page's title": mean(text in title for title, text in titles),
            "opens the page's title": mean(title.startswith(text) for title, text in titles),
            "is the page's title": mean(title == text for title, text in titles),
            "is the site's name": value_key(finding.firsts[0]) in self._site_names,
        }
        if forest.embedded_root_of(seed) != NONE or forest.tags[seed] in ("meta", "title"):
            return features | {"unseen": 1}
        return features | {
            "in the frame": 1 - self.survey.boilerplate.weight_of(seed),
            "before the heading": seed < self._headings.get(forest.scope_of(seed), 0),
            **banded("from the heading", self._from_the_heading(finding), 15, 60, 200, 600),
        }

    def _from_the_heading(self, finding: FoundColumn) -> int:
        return abs(finding.seed - self._headings.get(self._forest.scope_of(finding.seed), finding.seed))

    @cached_property
    def _headings(self) -> dict[int, int]:
        """For each page, the heading that its title repeats, or else its first `h1`."""
        forest, text = self._forest, self._forest.text

        def rank(node: int) -> tuple[bool, bool, int]:
            is_repeated = text.length(node) > 5 and text.of(node) in self._page_titles[forest.scope_of(node)]
            return is_repeated, forest.tags[node] == "h1", -node

        nodes = (node for tag in HEADINGS[:3] for node in forest.with_tag(tag) if text.length(node))
        return {forest.scope_of(node): node for node in sorted(nodes, key=rank) if any(rank(node)[:2])}

    @cached_property
    def _page_titles(self) -> list[str]:
        return [folded(page.root.findtext(".//title") or "") for page, _ in self._forest.regions]

    @cached_property
    def _site_names(self) -> set[Hashable]:
        naming = (one for one in self.findings if self._key_of(one)[0] in ("sitename", "publisher"))
        return {value_key(one.firsts[0]) for one in naming}


def _have_in_common(texts: Sequence[str]) -> bool:
    return len(texts) > 1 and Counter(texts).most_common(1)[0][1] >= max(0.8 * len(texts), 2)


def _words_in(names: str) -> Iterator[str]:
    """A box that is named `price-and-shipping` holds a price as much as one named `price` does."""
    for name in names.split():
        yield from takewhile("and".__ne__, words_of(name))
