"""Every column that a template has: each slot, in each way that a person might want to read it."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice
from statistics import median_low

from ...documents.captions import caption_before
from ...documents.extras import LONGEST_BARE, extras_in, is_former_price
from ...documents.json_trees import is_item
from ...documents.page import XML, Page
from ...documents.text import BLOCKS, ELLIPSES, HIGHLIGHTS, UNSEEN, seen_text, title_for
from ...health.shapes import form_of
from ...template.builds import are_twins
from ...template.families import names_of
from ...template.forest import Forest
from ...template.names import is_highlight
from ...template.slots import Slot
from ...values.base import Value
from ...values.currencies import Currency
from ...values.dates import Date
from ...values.links import Link
from ...values.texts import value_key
from ...wrappers.cuts import Cut
from ...wrappers.paths import HTML, JSON
from ...wrappers.reading import Reading
from ..binding.columns import Column
from ..study import Study

#: A slot that fewer scopes have is not the template's.
_RARE = 0.1
MOST_ENTRIES = 50
_FEW_PAGES = 3
_LONGEST_TEXT = 5000
LONGEST_PRICE = 25
_LONGEST_CAPTION = 30
_MAX_PARTS = 6
_WHOLES = frozenset("h1 h2 h3 h4 h5 h6 a p time td dd li cite address blockquote span b strong label".split())
_SEPARATORS = (" · ", " | ", " • ", " / ", " - ", " – ", " by ")
_CAPTION = re.compile(r"[^\W\d][^:：\d]{0,30}[:：]")
_OPENING = re.compile(r"[^\W\d]{2,12} (?=\S)")
_RANGE = re.compile(r"[^\d|·•/–-]*\d[\d.,]* [-–] \W?\d[\d.,]*[^\d|·•/–-]*").fullmatch
_TELLING_TAGS = frozenset("h1 h2 h3 h4 h5 h6 time cite p img".split())
_NO_LINK = ("javascript:", "#", "data:")


@dataclass(eq=False)
class FoundColumn:
    """A column, with its values in each scope that has any."""

    column: Column
    is_list: bool
    values: dict[int, list[Value]]
    #: How many lists it stands in, within its scope.
    depth: int = 0
    #: What it is a part of, or another reading of.
    whole: FoundColumn | None = None
    #: It has no text of its own, only that of its parts.
    is_composite: bool = False
    #: The constant words that were cut from its text.
    caption: str = ""

    @property
    def reading(self) -> Reading:
        return self.column.reading

    @property
    def seed(self) -> int:
        return self.column.seed

    @cached_property
    def firsts(self) -> list[Value]:
        return [values[0] for values in self.values.values()]

    @cached_property
    def texts(self) -> list[str]:
        return [str(value) for value in self.firsts]

    @cached_property
    def key(self) -> Hashable:
        """Equal for columns that have the same values."""
        return tuple((scope, *map(value_key, values)) for scope, values in self.values.items())

    @property
    def is_typed(self) -> bool:
        """Whether it is its `whole`, read as another type."""
        return self.whole is not None and self.whole.reading.type != self.reading.type

    @property
    def untyped(self) -> FoundColumn:
        return self.whole if self.whole and self.is_typed else self

    @property
    def is_constant(self) -> bool:
        return len(self.values) > 1 and self.variety * len(self.values) < 1.5

    @cached_property
    def variety(self) -> float:
        return len({tuple(values) for values in self.values.values()}) / len(self.values)

    @cached_property
    def length(self) -> int:
        return median_low(len(str(value)) for value in self.firsts)


class Survey:
    def __init__(self, study: Study) -> None:
        self.study = study
        self.forest = study.forest
        self.boilerplate = study.boilerplate
        self.captions: dict[FoundColumn, str] = {}
        self.least = max(min(2, len(self.forest.ranges)), _RARE * len(self.forest.ranges))

    def findings(self, with_rare: bool = False) -> list[FoundColumn]:
        """In page order, each whole before its parts."""
        least = 1 if with_rare else self.least
        wholes = _merged(self.forest, list(self._wholes()), self.study.in_record)
        kept = (whole for whole in wholes if len(whole.values) >= least or self._has_a_sure_caption(whole))
        return [one for whole in kept for one in (whole, *self._parts(whole))]

    def _has_a_sure_caption(self, finding: FoundColumn) -> bool:
        """Such a fact is the template's, even if only one of a few pages has it."""
        if self.study.in_record or len(self.forest.ranges) > _FEW_PAGES or finding.reading.type == Link():
            return False
        element = self.forest.elements[finding.seed]
        is_described = any(one.tag == "dd" for one in (element, *islice(element.iterancestors(), 3)))
        return is_described or caption_before(element).endswith((":", "："))

    def _wholes(self) -> Iterator[FoundColumn]:
        pending = [(self.study.template.root, 0)]
        while pending:
            slot, depth = pending.pop()
            tag = self.forest.tags[slot.members[0]]
            is_rare = (
                len(slot.by_scope) < self.least
                and not self.study.in_record
                and self.boilerplate.weight_of(slot.members[0]) < 1
            )
            if (
                is_rare
                or self._is_a_blueprint(slot)
                or (tag in (*UNSEEN, "svg", "select") and slot.members[0] + 1 not in self.forest.openings)
            ):
                continue
            is_entry = (
                slot.parent is not None
                and slot.repeats
                and len(slot.members) > 1.1 * len(slot.parent.members)
            )
            depth += is_entry or (slot.repeats and slot.is_in_list and not depth)
            if depth < (2 if self.study.in_record else 3):
                yield from self._of_slot(slot, depth)
                pending += [
                    (child, depth) for child in reversed(self._children(slot)) if not self._is_stress(child)
                ]

    def _is_a_blueprint(self, slot: Slot) -> bool:
        """Markup in a script that is no list's is mostly a template for it to fill, with no value yet."""
        opening = self.forest.openings.get(slot.members[0])
        if opening is None or opening.tag != HTML or self.study.in_record:
            return False
        return self.forest.tags[self.forest.parents[slot.members[0]]] == "script"

    def _children(self, slot: Slot) -> list[Slot]:
        """Like siblings that each have a place may still be a list, if they are links or vary in number."""
        found = []
        for child in slot.children():
            entries = slot.slot_of(child.members[0], as_list=True)
            tags, size = (
                (("a", "li", "span"), 3)
                if self.study.in_record
                else (("a", "li", "span", "p", "div", "tr"), 12)
            )
            first = self.forest.elements[child.members[0]]
            is_short = (first.tag in tags or is_item(first)) and all(
                self.forest.ends[node] - node <= size for node in entries.members[:20]
            )
            is_long = (
                len(entries.members) >= 3 * len(entries.by_scope)
                and not self.study.in_record
                and self._are_records(entries)
            )
            if child.repeats or not entries.is_in_list:
                found.append(child)
            else:
                found += [child, entries] if is_short and not is_long else [entries] if is_long else [child]
        return list(dict.fromkeys(found))

    def _are_records(self, entries: Slot) -> bool:
        """Whether siblings are a list that merely has the same length on each page."""
        forest, nodes = self.forest, entries.members[:4]
        return forest.tags[nodes[0]] != "td" and all(
            forest.ends[node] - node > 3 and are_twins(forest, nodes[0], node) for node in nodes
        )

    def read(
        self, members: dict[int, list[int]], reading: Reading, is_list: bool, depth: int = 0
    ) -> FoundColumn | None:
        values = {
            scope: found if is_list else found[:1]
            for scope, nodes in members.items()
            if (
                found := [
                    v
                    for one in self.study.values.of(nodes[: MOST_ENTRIES if is_list else 1], reading)
                    for v in one
                ]
            )
        }
        if not values:
            return None
        kept = {scope: members[scope][: None if is_list else 1] for scope in values}
        return FoundColumn(Column(reading, 0.0, next(iter(kept.values()))[0], kept), is_list, values, depth)

    def reread(
        self, finding: FoundColumn, reading: Reading, is_list: bool | None = None
    ) -> FoundColumn | None:
        other = self.read(
            finding.column.members, reading, finding.is_list if is_list is None else is_list, finding.depth
        )
        return other and replace(other, whole=finding, caption=finding.caption)

    def _is_stress(self, slot: Slot) -> bool:
        """Whether a slot only stresses some words of a text, as the words searched for are."""
        forest, parent = self.forest, slot.parent
        if (
            parent is None
            or forest.tags[parent.members[0]] == "record"
            or forest.tags[slot.members[0]] in BLOCKS
            or not is_highlight(forest.elements[slot.members[0]])
        ):
            return False
        if forest.kind(slot.members[0])[1] and forest.tags[slot.members[0]] not in HIGHLIGHTS:
            return True
        is_steady = not slot.repeats and len(slot.members) >= 0.9 * len(parent.members)
        return not is_steady and self._own_text_share(parent) > 0.3

    def _own_text_share(self, slot: Slot) -> float:
        text, members = self.forest.text, slot.members[:30]
        pieces = ((node, text.pieces_in(node)[:40]) for node in members)
        return sum(
            any(text.owners[p] == node and any(map(str.isalnum, text.pieces[p])) for p in found)
            for node, found in pieces
        ) / len(members)

    def _of_slot(self, slot: Slot, depth: int) -> Iterator[FoundColumn]:
        for reading in self._readings(slot):
            if finding := self.read(slot.by_scope, reading, bool(depth), depth):
                is_dead = (
                    reading.type == Link()
                    and sum(map(self._is_dead, slot.members[:9])) > min(len(slot.members), 9) / 2
                )
                finding.is_composite = (
                    reading == Reading(bare=reading.bare)
                    and self.forest.tags[finding.seed] != JSON
                    and self._own_text_share(slot) <= 0.2
                )
                if not is_dead:
                    yield finding
                has_a_main = (
                    self.study.in_record
                    or reading.source == "picture"
                    or self.forest.tags[finding.seed] == JSON
                )
                if (
                    depth
                    and (has_a_main or len(slot.members) < 2 * len(slot.by_scope))
                    and (first := self.read(slot.by_scope, reading, False, depth))
                ):
                    yield replace(first, whole=finding)

    def _is_dead(self, node: int) -> bool:
        return self.forest.elements[node].get("href", "").strip().lower().startswith(_NO_LINK)

    def _readings(self, slot: Slot) -> Iterator[Reading]:
        forest, text, first = self.forest, self.forest.text, slot.members[0]
        tag, element, some = forest.tags[first], forest.elements[first], slot.members[:30]
        if tag == JSON:
            if all(forest.ends[node] == node + 1 for node in some):
                yield Reading()
            return
        if tag == "link" and forest.page_of(first).kind != XML:
            return
        if (
            forest.original(first) in forest.page_of(first).unseen
            and text.length(first) < LONGEST_PRICE
            and Currency().read(text.of(first), forest.page_of(first))
        ):
            yield Reading(hidden=True)  # A former price, struck out.
            return
        own_text = self._own_text_share(slot)
        in_parts = [node for node in some if len(text.pieces_in(node)) > 1]
        # A few prices are on sale, in markup of their own, and only their box gives them all.
        has_parts = len(in_parts) > len(some) / 5 or any(map(self._is_reduced, in_parts))
        is_line = not any(
            forest.tags[inner] in BLOCKS
            for node in some[:3]
            for inner in range(node + 1, min(forest.ends[node], node + 30))
        )
        is_prose = all(
            forest.tags[child] in ("p", "br") for node in some[:3] for child in forest.children(node)
        )
        is_few = sum(len(text.pieces_in(node)) <= _MAX_PARTS for node in some) > len(some) / 2
        if max(map(text.length, some)) < _LONGEST_TEXT or is_prose:
            if tag != "record" and (
                own_text > 0.2 or (has_parts and (is_prose or (is_few and (is_line or tag in _WHOLES))))
            ):
                source = "unclipped text" if any(map(self._is_clipped, some)) else "text"
                yield Reading(source, bare=self._has_extras(some))
            if own_text > 0.2 and (has_parts or tag == "record"):
                yield Reading("own text")
                if not is_line:
                    yield Reading("lines", pick=1)
        if self._has_tails(some) and (tag not in BLOCKS or text.length(first) <= _LONGEST_CAPTION):
            yield Reading("text after")
        if tag == "a" or (tag == "link" and element.get("href")):
            yield Reading("@href", type=Link())
        if tag == "img":
            yield Reading("picture", type=Link())
        if element.get("content") and any(map(element.get, ("itemprop", "property", "name"))):
            yield Reading("@content")
        if tag == "time" and element.get("datetime"):
            yield Reading("@datetime")
        if not text.length(first):
            yield from (Reading(f"@{name}") for name in ("title", "alt", "aria-label") if element.get(name))

    def _is_reduced(self, node: int) -> bool:
        forest = self.forest
        unseen = forest.page_of(node).unseen
        return forest.text.length(node) < LONGEST_PRICE and (
            any(forest.original(child) in unseen for child in forest.children(node))
            or bool(extras_in(forest.elements[node])[0])
        )

    def _has_extras(self, nodes: Sequence[int]) -> bool:
        """Whether a few of a slot's short texts have a badge or a former price, or are such a price."""
        if max(map(self.forest.text.length, nodes)) > LONGEST_BARE:
            return False
        elements = [self.forest.elements[node] for node in nodes]
        former = sum(map(is_former_price, elements))
        marked = sum(any(extras_in(one)) for one in elements)
        return 0 < former < len(nodes) or (not former and 0 < marked < len(nodes))

    def _is_clipped(self, node: int) -> bool:
        element = self.forest.elements[node]
        return self.forest.text.of(node).endswith(ELLIPSES) and bool(title_for(element, seen_text(element)))

    def _has_tails(self, nodes: Sequence[int]) -> bool:
        """Whether the slot is a caption or a line break, with bare words after it."""
        forest = self.forest
        is_constant = len({forest.text.of(node)[:40] for node in nodes}) == 1
        return (
            is_constant
            and sum(any(map(str.isalnum, forest.elements[n].tail or "")) for n in nodes) > len(nodes) / 2
        )

    def _parts(self, finding: FoundColumn) -> Iterator[FoundColumn]:
        """The text without its constant caption, and its ends where one separator parts all its values."""
        if (
            finding.reading.type.name != "text"
            or finding.is_list
            or finding.variety * len(finding.values) < 2
        ):
            return
        texts = [str(value) for value in finding.firsts]
        caption = None if "://" in texts[0][:8] else _CAPTION.match(texts[0])
        caption = caption if caption and all(text.startswith(caption.group()) for text in texts) else None
        is_keyed = self.forest.tags[finding.seed] == JSON
        page = self.forest.page_of(finding.seed)
        opening = caption.group() if caption else "" if is_keyed else _common_opening(texts, page)
        options: list[tuple[Cut, ...]] = [(("after", opening),)] if opening else []
        if all(text[0] + text[-1] in ("()", "[]") for text in texts):
            options.append((("drop_prefix", texts[0][0]), ("drop_suffix", texts[0][-1])))
        if (
            finding.length < 12
            and all(sum(map(str.isdigit, text)) >= max(len(text) - 3, 1) for text in texts)
            and not all(map(str.isdigit, texts))
            and all(form_of(text).count("9") == 1 for text in texts)
        ) and finding.reading.source != "text":
            options.append((("take", "first number"),))
        if finding.length < 120 and not all(map(_RANGE, texts)):
            for separator in _SEPARATORS:
                counts = Counter(text.count(separator) for text in texts)
                if not counts[0] and counts.most_common(1)[0][1] >= 0.8 * len(texts):
                    options += [(("before", separator),), (("after_last", separator),)]
                    if counts.most_common(1)[0][0] > 1:
                        options.append((("after", separator), ("before", separator)))
                    break
        is_enumeration = (
            finding.length < 80
            and 2 * sum(", " in text for text in texts) > len(texts)
            and not any(map(str.isdigit, "".join(texts)))
        )
        if (
            is_enumeration
            and not self.study.in_record
            and (
                entries := self.reread(
                    finding, finding.reading._replace(cuts=options[0] if opening else (), split=(",",)), True
                )
            )
        ):
            yield entries
        for cuts in options:
            if part := self.reread(finding, finding.reading._replace(cuts=cuts)):
                yield replace(part, caption=opening) if opening and cuts == options[0] else part


def _common_opening(texts: Sequence[str], page: Page) -> str:
    """One or two words that every text starts with, such as "by"."""
    found = _OPENING.match(texts[0])
    if not found or len(texts) <= 4 or not all(text.startswith(found.group()) for text in texts):
        return ""
    is_a_month = any(start == 0 for _, start, _, _ in Date.occurrences(texts[0], page))
    return "" if is_a_month else found.group()


def _merged(forest: Forest, findings: Sequence[FoundColumn], in_record: bool) -> list[FoundColumn]:
    """Columns of one kind that no record has both of are one column, in variants of the record's markup."""
    by_kind: dict[Hashable, list[FoundColumn]] = {}
    merged: list[FoundColumn] = []
    for finding in sorted(findings, key=lambda finding: -len(finding.values)):
        tag, names = forest.kind(finding.seed)
        outer = (
            forest.tags[max(forest.parents[finding.seed], 0)]
            if not names and tag not in _TELLING_TAGS
            else ""
        )
        is_told = bool(names) or tag in _TELLING_TAGS or outer in _TELLING_TAGS
        key: Hashable = tag, names, outer, finding.reading._replace(bare=False), finding.is_list
        key = key, is_former_price(forest.elements[finding.seed])
        if finding.is_list and not is_told:  # Bare entries are known by their list.
            list_kind = forest.kind(max(forest.parents[finding.seed], 0))
            key, is_told = (key, list_kind), bool(list_kind[1])
        if not in_record:  # A whole page has many places of one class: it takes more to be sure.
            caption = caption_before(forest.elements[finding.seed])
            own_names = names_of(forest, finding.seed)
            is_told = caption.endswith(":") or tag == "h1" or own_names != names
            key = key, own_names, caption.endswith(":") and caption
        known = by_kind.setdefault(key, []) if is_told else []
        other = next((other for other in known if other.values.keys().isdisjoint(finding.values)), None)
        if other is None:
            known.append(finding)
            merged.append(finding)
        else:
            other.values = dict(sorted((other.values | finding.values).items()))
            other.column.members |= finding.column.members
    kept = set(merged)
    return [finding for finding in findings if finding in kept]
