"""Step 4 of learning: what is still in doubt on the pages at hand, as questions for the user.

Doubts that one answer would settle make one question, and the more records it is about, the earlier it comes.
"""

from __future__ import annotations

import dataclasses
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from ...documents.page import Element, Page
from ...documents.text import HIGHLIGHTS, seen_text
from ...examples.example import Example, dotted_labels, labels_in
from ...examples.pairing import Extracted
from ...health.problems import FIELD_MISSING, RECORD_DOUBTFUL, RECORD_MISSED, VALUE_MISSED, Dispute, shown
from ...template.names import lasting_names
from ...values.links import Link, absolute
from ...values.texts import folded
from ...wrappers import Wrapper
from ...wrappers.base import Match, Record
from ...wrappers.extraction import Extraction, record_of
from ...wrappers.model import ELEMENT, PAGE, Field, Group
from ...wrappers.tree import TreeWrapper
from ..binding.targets import Sort
from ..records import Draft

MAX_QUESTIONS = 10
#: The chances of a mistake for the signs that no model weighs.
_POSSIBLE, _LIKELY, _LIKELIER = 0.2, 0.5, 0.6
_MAX_STRAYS = 60
#: An element is asked about if it is left out with the first chance of being a record, or taken without the
#: second.
_MAYBE, _SURE = 0.1, 0.5
#: A question costs less than a warning on every page, so it takes a smaller chance of an error.
_WORTH_ASKING = 0.1
_HEADINGS = ("h1", "h2", "h3", "h4", "h5")


@dataclass(frozen=True)
class Question:
    """A place on a page where a label would settle a doubt."""

    #: An index into the pages that were given.
    page: int
    #: What the wrapper, or a rival rule, reads there.
    record: Record
    #: None asks whether this is a record at all.
    field: str | None
    #: The competing values, the wrapper's first. None stands for no value.
    values: tuple[Any, ...]
    message: str
    #: The record's elements, and that of each competing value.
    elements: Sequence[Element] = dataclasses.field(default=(), repr=False, compare=False)
    sources: Sequence[Element | None] = dataclasses.field(default=(), repr=False, compare=False)

    def __str__(self) -> str:
        return self.message


class _Doubt(NamedTuple):
    #: Equal for the doubts that one answer settles.
    subject: Hashable
    weight: float
    question: Question
    is_answered: bool


def questions_about(
    wrapper: Wrapper,
    examples: Sequence[Example],
    read: Sequence[tuple[Page, list[Match]]],
    draft: Draft | None,
) -> list[Question]:
    if not isinstance(wrapper, TreeWrapper) or draft is None:
        return []
    by_subject: dict[Hashable, list[_Doubt]] = {}
    for doubt in _Inquiry(wrapper, examples, read, draft).doubts():
        by_subject.setdefault(doubt.subject, []).append(doubt)
    still_open = [doubts for doubts in by_subject.values() if not any(doubt.is_answered for doubt in doubts)]
    still_open.sort(key=lambda doubts: -sum(doubt.weight for doubt in doubts))
    asked: dict[tuple[int, str], Question] = {}
    for doubts in still_open:
        # One on a page with no labels leaves the labelled pages as they are.
        question = min((doubt.question for doubt in doubts), key=lambda one: one.page < len(examples))
        more = len({(doubt.question.page, repr(doubt.question.record)) for doubt in doubts}) - 1
        others = f" {more} more {'is' if more == 1 else 'are'} like it." if more else ""
        asked.setdefault(
            (question.page, repr(question.record)), replace(question, message=question.message + others)
        )
    return list(asked.values())[:MAX_QUESTIONS]


class _Inquiry:
    def __init__(
        self,
        wrapper: TreeWrapper,
        examples: Sequence[Example],
        read: Sequence[tuple[Page, list[Match]]],
        draft: Draft,
    ) -> None:
        self.wrapper, self.group = wrapper, wrapper.group
        self.examples, self.read = examples, read
        self._known_settings: dict[str, set[Hashable]] = {}
        self._known_parts: dict[str, set[Hashable]] = {}
        chances = draft.records.chances if draft.records else {}
        self.maybes = [element for element, chance in chances.items() if chance >= _MAYBE]
        self.unsure = {element for element, chance in chances.items() if chance < _SURE}
        #: By page: the matches that the labels speak of.
        self.answered = [self._answered(example, *one) for example, one in zip(examples, read, strict=False)]
        self.answered += [set() for _ in read[len(examples) :]]
        self.fields = [f for f in self.group.fields if f.rules and not f.tally and not f.is_shared]
        labels = [record for example in examples for record in example.records]
        self.sorts = {
            f.name: Sort(v for record in labels for v in labels_in(record.get(f.name))) for f in self.fields
        }
        for field in self.fields:
            self.sorts[field.name].is_link |= isinstance(field.rules[0].reading.type, Link)
        self.known = [
            read[page][1][number] for page, numbers in enumerate(self.answered) for number in sorted(numbers)
        ]

    def _answered(self, example: Example, page: Page, matches: list[Match]) -> set[int]:
        if example.complete:
            return set(range(len(matches)))
        extracted = Extracted([match.record for match in matches], page, self.wrapper.html_fields)
        rejected = (
            n
            for n in range(len(matches))
            for r in example.rejected_records
            if extracted.is_described_by(r, n)
        )
        return {*extracted.pair(example.records, False).values(), *rejected}

    def doubts(self) -> Iterator[_Doubt]:
        for number, (page, matches) in enumerate(self.read):
            offers = {}
            for dispute in self.wrapper.objections(page, matches, is_thorough=True):
                if dispute.chance >= _WORTH_ASKING and dispute.kind != FIELD_MISSING:
                    yield (doubt := self._dispute(number, dispute))
                    if dispute.kind == VALUE_MISSED and dispute.values[1] not in (None, []):
                        offers[dispute.number, dispute.field] = doubt
            for position, match in enumerate(matches):
                for subject, weight, name, message in self._oddities(match):
                    if name and (position, name) in offers:  # That question has an answer to choose.
                        yield offers[position, name]._replace(weight=weight)
                        continue
                    value, sources = (match.record[name], match.sources[name][:1]) if name else (None, [])
                    question = Question(
                        number, match.record, name, (value,) if name else (), message, match.elements, sources
                    )
                    yield _Doubt(subject, weight, question, position in self.answered[number])
            if (
                not matches
                and number >= len(self.examples)
                and (problems := self.wrapper.problems(page, matches))
            ):
                question = Question(number, {}, None, (), problems[0].message)
                yield _Doubt(problems[0].kind, _LIKELY, question, problems[0].kind == "block_page")
            if self.group.layout.kind == ELEMENT:
                yield from self._strays(number)

    def _dispute(self, page: int, dispute: Dispute) -> _Doubt:
        record, name, about = self._in_its_record(page, dispute), dispute.field, shown(dispute.record)
        if dispute.kind in (RECORD_MISSED, RECORD_DOUBTFUL):
            is_missed = dispute.kind == RECORD_MISSED
            verdict = "leaves it out" if is_missed else "takes it"
            message = f"Is the one with {about} a record? The wrapper {verdict}."
            question = Question(page, record, None, (), message, dispute.elements)
            is_answered = (
                self._is_ruled_out(page, dispute.elements[0])
                if is_missed
                else dispute.number in self.answered[page]
            )
            subject = ("missed" if is_missed else "taken", name, _kind(dispute.elements[0]))
            return _Doubt(subject, dispute.chance, question, is_answered)
        ours, *others = dispute.values
        choice = (
            " or ".join(map(shown, dispute.values))
            if others[0] not in (None, [])
            else f"really {shown(ours)}"
        )
        message = f'In the record with {about}, is "{name}" {choice}?'
        question = Question(page, record, name, dispute.values, message, dispute.elements, dispute.sources)
        subject = (dispute.kind, name, *map(_kind, dispute.sources))  # type: ignore[assignment]
        return _Doubt(
            subject,
            dispute.chance,
            question,
            dispute.number in self.answered[page] and "." not in name,
        )

    def _in_its_record(self, page: int, dispute: Dispute) -> Record:
        """An inner record is shown as the only one of the page's record, so that the answer is a sample."""
        is_about_value = dispute.kind not in (RECORD_MISSED, RECORD_DOUBTFUL)
        names = [
            name
            for name, f in self.group.all_fields()
            if f.group and f"{dispute.field}.".startswith(f"{name}.")
        ]
        if not names or dispute.number is None or (is_about_value and dispute.field in self.wrapper.fields):
            return dispute.record
        lists = {name: f.is_list for name, f in self.group.all_fields()}
        record = dispute.record
        for name in reversed(names):
            record = {name.rpartition(".")[2]: [record] if lists[name] else record}
        outer = self.read[page][1][dispute.number].record
        return {name: value for name, value in outer.items() if labels_in(value)} | record

    def _oddities(self, match: Match) -> Iterator[tuple[Hashable, float, str | None, str]]:
        """How a record differs from every labelled one."""
        about = shown(match.record)
        for name in (field.name for field in self.fields):
            values, sources = labels_in(match.record[name]), match.sources[name]
            if not values:
                if (news := self._unexplained(match, name)) is not None:
                    yield (
                        ("empty", name, news),
                        _LIKELIER,
                        name,
                        f'The record with {about} has no "{name}". Is that right?',
                    )
                continue
            message = f'In the record with {about}, is "{name}" really {shown(values[0])}?'
            if not self.sorts[name].has(values[0]):
                yield ("odd", name), _LIKELY, name, message
            elif self.group.layout.kind != PAGE and (
                setting := _setting(sources[0], match)
            ) not in self._settings(name):
                yield ("moved", name, setting), _POSSIBLE, name, message
        if self.group.layout.kind == ELEMENT and (
            match.elements[0] in self.unsure
            or _kind(match.elements[0]) not in {_kind(k.elements[0]) for k in self.known[:50]}
        ):
            yield (
                ("taken", "", _kind(match.elements[0]), match.elements[0] in self.unsure),
                _POSSIBLE,
                None,
                f"Is the one with {about} a record? The wrapper takes it.",
            )

    def _settings(self, name: str) -> set[Hashable]:
        if name not in self._known_settings:
            self._known_settings[name] = {
                _setting(k.sources[name][0], k) for k in self.known[:200] if k.sources[name]
            }
        return self._known_settings[name]

    def _unexplained(self, match: Match, name: str) -> frozenset[Hashable] | None:
        """The new kinds of element in a record that lacks a field, one of which may hold it. None if it
        has none."""
        if self.group.layout.kind == PAGE:
            return (
                frozenset()
                if all(labels_in(k.record[name]) for k in self.known) or match in self.known
                else None
            )
        if name not in self._known_parts:
            # What stands beside the field in any record is not its other form.
            everything = (one for _, matches in self.read for one in matches[:50])
            self._known_parts[name] = {
                part for one in everything if labels_in(one.record[name]) for part in _parts(one)
            }
        return frozenset(sorted(_parts(match) - self._known_parts[name], key=repr)[:1]) or None

    def _strays(self, number: int) -> Iterator[_Doubt]:
        """Elements that the wrapper passes over, but that are built like records or stand among them."""
        page, matches = self.read[number]
        taken = {match.elements[0] for match in matches}
        around = {outer for element in taken for outer in element.iterancestors()}
        like = [e for e in self.maybes if e.getroottree().getroot() in page.roots() and e not in taken]
        parents = dict.fromkeys(element.getparent() for match in matches for element in match.elements)
        beside = [
            e
            for parent in parents
            if parent is not None
            for e in parent.iterchildren(*{t.tag for t in taken})
            if e not in taken
        ]
        shortest = min((len(seen_text(k.elements[0])) for k in self.known[:20]), default=0) / 2
        for element in list(dict.fromkeys([*like, *beside]))[:_MAX_STRAYS]:
            is_apart = element not in around and taken.isdisjoint(element.iterancestors())
            is_sizeable = element in like or len(seen_text(element)) > shortest
            if is_apart and is_sizeable and (record := self._guess(element, page)):
                message = f"Is the one with {shown(record)} a record? The wrapper leaves it out."
                weight = _LIKELIER if element in like else _POSSIBLE
                question = Question(number, record, None, (), message, (element,))
                yield _Doubt(
                    ("missed", "", _kind(element)), weight, question, self._is_ruled_out(number, element)
                )

    def _guess(self, element: Element, page: Page) -> Record | None:
        """What any rule reads in an element. Where none reads its name, its heading or first link does."""
        fields = tuple(
            replace(f, rules=(*f.rules, *f.stand_ins, *f.rivals, *f.lookouts))
            for f in self.fields
            if not f.is_list
        )
        group = Group(self.group.layout, fields)
        record = record_of(group, Extraction(page).read(group, [(element,)])[0])
        link = next((e for e in element.iter("a") if e.get("href") and seen_text(e)), None)
        title = next((e for e in element.iter(*_HEADINGS) if seen_text(e)), link)
        for is_link, source in ((True, link), (False, title)):
            name = next(
                (f.name for f in fields if _is_link(f) == is_link and f.name in self.group.layout.usual), None
            )
            if name and record[name] is None and source is not None:
                record[name] = (
                    absolute(page.base_url, source.get("href", "")) if is_link else seen_text(source)
                )
        return record if any(value is not None for value in record.values()) else None

    def _is_ruled_out(self, page: int, element: Element) -> bool:
        if page >= len(self.examples):
            return False
        example, text = self.examples[page], folded(seen_text(element))
        if example.complete or any(
            e is element or element in e.iterancestors() for e in example.places.rejected_records.values()
        ):
            return True
        links = {absolute(example.page.base_url, e.get("href", "")) for e in element.iter("a")}
        named = (
            label
            for record in (*example.rejected_records, *example.records)
            for _, label in list(dotted_labels(record))[:1]
        )
        return any(label in links or folded(str(label)) in text for label in named)


def _is_link(field: Field) -> bool:
    return field.rules[0].reading.source == "@href"


def _kind(element: Element | None) -> Hashable:
    return None if element is None else (element.tag, lasting_names(element.get("class", "")))


def _setting(source: Element, match: Match) -> Hashable:
    """How a value stands in its record: in what, and with which kinds of block or named part inside."""
    parts = {
        _kind(e) for e in source.iterchildren("div", "p", "span", "br") if e.tag != "span" or e.get("class")
    }
    is_top = source in match.elements
    return _kind(source), None if is_top else _kind(source.getparent()), frozenset(parts)


def _parts(match: Match) -> set[Hashable]:
    """The kinds of element that have text of their own in a record, and give no field's value."""
    used = {
        inner
        for sources in match.sources.values()
        for source in sources
        for inner in source.iter("*")
        if source not in match.elements
    }
    everything = (inner for element in match.elements for inner in element.iter("*"))
    return {
        _kind(e)
        for e in everything
        if e not in used
        and (e.text or "").strip()
        and e.tag not in ("script", "style", *HIGHLIGHTS - {"b", "em", "strong"})
    }
