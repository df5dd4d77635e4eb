"""Compares what a wrapper extracts with labels, record by record.

On a complete page everything unlabelled is wrong. On any other page it is only counted, unless it is a
counter-example or the label says that the field is absent. Inner records are compared in the same way.
"""

from __future__ import annotations

import dataclasses
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from enum import Enum
from itertools import islice

from ..documents.exchange import Call
from ..documents.page import Page
from ..paging.pager import Pager
from ..paging.parameters import parameters_of
from ..values.base import Value
from ..values.links import absolute
from ..wrappers.base import Record, Wrapper
from ..wrappers.markdown import without_markdown
from .example import Example, Label, LabelledRecord, dotted_labels, labels_in, records_in
from .pairing import Extracted, links_named
from .rejections import Positions, Rejections

NEXT_PAGE = "(next page)"


@dataclass
class Tally:
    right: int = 0
    #: Labelled, but not extracted.
    missed: int = 0
    #: Extracted, and the labels rule it out.
    wrong: int = 0
    #: Extracted, and the labels do not say.
    unlabelled: int = 0

    @property
    def labelled(self) -> int:
        return self.right + self.missed

    @property
    def is_judged(self) -> bool:
        return self.labelled + self.wrong > 0

    @property
    def f1(self) -> float:
        return 2 * self.right / (2 * self.right + self.missed + self.wrong) if self.is_judged else 1.0

    def add(self, more: Tally) -> None:
        self.right += more.right
        self.missed += more.missed
        self.wrong += more.wrong
        self.unlabelled += more.unlabelled


class Cause(Enum):
    """Why the labels and the wrapper differ, as a report words it."""

    NO_FIELD = "The wrapper has no such field."
    NO_RECORD = "The wrapper does not find this record."
    NO_VALUE = "The wrapper finds the record, but not this value."
    OTHER_VALUE = "The wrapper reads another value."
    ABSENT = "The labels say that the record has no such value."
    NOT_LABELLED = "The page is marked complete, and this value is not in its labels."
    REJECTED_VALUE = "The labels reject this value. They do not reject its record."
    REJECTED_RECORD = "The labels reject this whole record, and the wrapper still extracts it."
    EXTRA_RECORD = "The page is marked complete, and this record is not in its labels."
    ABSENT_RECORD = "The labels say that there is no such inner record."
    OTHER_LINK = "The wrapper does not find this link to the next page."


@dataclass(frozen=True)
class Miss:
    """A field of one record on which the labels and the wrapper differ."""

    place: str
    #: Dotted for an inner record, as in `reviews.title`.
    field: str
    wanted: list[Label]
    found: list[Value]
    #: The index of the example's record, if the miss is in one, at whatever depth.
    record: int | None = None
    cause: Cause = Cause.OTHER_VALUE
    #: What it adds to its field's counts.
    missed: int = 0
    wrong: int = 0
    #: The page's file, if known, and its address.
    page: str = ""
    url: str = ""
    #: Values to recognise its record by, after one of each record that holds it.
    context: Record = dataclasses.field(default_factory=dict)


@dataclass
class Score:
    fields: dict[str, Tally] = field(default_factory=dict)
    #: A record is right only when all of it is.
    records: Tally = field(default_factory=Tally)
    misses: list[Miss] = field(default_factory=list)
    #: For each field, the first few values that were extracted and not labelled.
    also_found: dict[str, list[Value]] = field(default_factory=dict)
    pages: int = 0

    @property
    def values(self) -> Tally:
        total = Tally()
        for tally in self.fields.values():
            total.add(tally)
        return total

    def fields_under(self, threshold: float) -> list[str]:
        return [name for name, tally in self.fields.items() if tally.f1 < threshold]

    def add(self, other: Score) -> None:
        for name, tally in other.fields.items():
            self.tally(name).add(tally)
        for name, values in other.also_found.items():
            self.note_also_found(name, values)
        self.records.add(other.records)
        self.misses += other.misses
        self.pages += other.pages

    def tally(self, name: str) -> Tally:
        return self.fields.setdefault(name, Tally())

    def note_also_found(self, name: str, values: list[Value]) -> None:
        kept = self.also_found.setdefault(name, [])
        kept += [value for value in dict.fromkeys(values) if value not in kept][: 3 - len(kept)]


def score(wrapper: Wrapper, examples: Iterable[Example]) -> Score:
    """Keeps no page, so `examples` may be read one at a time."""
    total, wrapper = Score(), without_markdown(wrapper)
    for example in examples:
        total.add(_PageScorer(wrapper, example).score())
    # In the wrapper's order, where the fields of inner records stand for the field that holds them.
    ordered = {}
    for name in wrapper.fields:
        inner = [n for n in total.fields if n.startswith(f"{name}.") and n not in wrapper.fields]
        for shown in inner or [name]:
            ordered[shown] = total.tally(shown)
    total.fields = ordered | {n: tally for n, tally in total.fields.items() if tally != Tally()}
    return total


@dataclass(frozen=True)
class _Whereabouts:
    """Where a record is, for its misses and for the rejections that can reach it."""

    place: str
    #: The index of the outermost record among the labelled ones.
    number: int | None = None
    #: Empty if it was not extracted.
    positions: Positions = ()
    #: Why any value that is not labelled is wrong here; None if it is only not judged.
    unwanted: Cause | None = None
    #: The first value of each record that holds it.
    within: tuple[tuple[str, Value], ...] = ()


class _PageScorer:
    def __init__(self, wrapper: Wrapper, example: Example) -> None:
        self.wrapper = wrapper
        self.example = example
        self.rejections = Rejections(wrapper, example)
        self.result = Score(pages=1)

    def score(self) -> Score:
        example, records = self.example, self.result.records
        where = _Whereabouts(example.origin, unwanted=Cause.EXTRA_RECORD if example.complete else None)
        for is_labelled, is_found, is_right in self._lists(example.records, self.rejections.records, where):
            records.right += is_labelled and is_right
            records.missed += is_labelled and not is_right
            records.wrong += is_found and not is_right
            records.unlabelled += is_right and not is_labelled
        self._compare_next_page()
        return self.result

    def _lists(
        self, labelled: list[LabelledRecord], found: list[Record], where: _Whereabouts, prefix: str = ""
    ) -> list[tuple[bool, bool, bool]]:
        """Count a list of records. For each: whether it is labelled, is extracted, and has no miss."""
        extracted = Extracted(found, self.example.page, self.wrapper.html_fields, prefix)
        pointed_at = self.rejections.pointed_at(prefix, where.positions)
        partners = extracted.pair(labelled, self.example.complete, without=pointed_at)
        of_labelled = Cause.NOT_LABELLED if self.example.complete else None
        outcomes = []
        for number, record in enumerate(labelled):
            position = partners.get(number)
            positions = () if position is None else (*where.positions, position)
            if prefix:
                place = f'{where.place}, record {number + 1} of "{prefix[:-1]}"'
                own = replace(where, place=place, positions=positions, unwanted=of_labelled)
            else:
                own = _Whereabouts(self.example.origin_of(number), number, positions, of_labelled)
            partner = None if position is None else found[position]
            outcomes.append((True, partner is not None, self._compare(record, partner, extracted, own)))
        rejected = pointed_at | self.rejections.described_in(extracted)
        for position in sorted(set(range(len(found))) - set(partners.values())):
            unwanted = Cause.REJECTED_RECORD if position in rejected else where.unwanted
            place = f"{where.place}, extracted record {position + 1}" + (prefix and f' of "{prefix[:-1]}"')
            own = replace(where, place=place, positions=(*where.positions, position), unwanted=unwanted)
            outcomes.append((False, True, self._compare({}, found[position], extracted, own)))
        return outcomes

    def _compare(
        self, labelled: LabelledRecord, found: Record | None, among: Extracted, where: _Whereabouts
    ) -> bool:
        """Count one record's values, and tell whether it has no miss."""
        misses_before = len(self.result.misses)
        for name in {**(found or {}), **labelled}:
            label, value = labelled.get(name), (found or {}).get(name)
            if labels_in(label) or labels_in(value) or not (records_in(label) or records_in(value)):
                self._compare_values(name, labelled, found, among, where)
            if records_in(label) or records_in(value):
                unwanted = Cause.EXTRA_RECORD if where.unwanted is Cause.NOT_LABELLED else where.unwanted
                if unwanted is None and name in labelled and not records_in(label):
                    unwanted = Cause.ABSENT_RECORD
                first = islice(dotted_labels(_plain_values(labelled, found), among.prefix), 1)
                inner = replace(where, unwanted=unwanted, within=(*where.within, *first))
                self._lists(records_in(label), records_in(value), inner, f"{among.prefix}{name}.")
        return len(self.result.misses) == misses_before

    def _compare_values(
        self, name: str, labelled: LabelledRecord, found: Record | None, among: Extracted, where: _Whereabouts
    ) -> None:
        dotted = among.prefix + name
        wanted, values = labels_in(labelled.get(name)), labels_in((found or {}).get(name))
        missed, extra = among.differences(dotted, wanted, values)
        rejected = self.rejections.among(extra, dotted, among, where.positions)
        # The labels of a list, like the records of a page, may be a sample of it.
        is_sample = name not in labelled or (isinstance(labelled[name], list) and wanted and not missed)
        wrong = rejected if is_sample and where.unwanted is None else extra
        unlabelled = list((Counter(extra) - Counter(wrong)).elements())
        counts = Tally(len(wanted) - len(missed), len(missed), len(wrong), len(unlabelled))
        self.result.tally(dotted).add(counts)
        self.result.note_also_found(dotted, unlabelled)
        if not missed and not wrong:
            return
        if missed:
            cause = self._cause_of_missed(name, found, among.prefix, bool(wrong))
        elif not labelled and where.unwanted:
            cause = where.unwanted
        elif rejected:
            cause = Cause.REJECTED_VALUE
            wanted, values = ([], wrong) if is_sample else (wanted, values)  # The list's others are right.
        else:
            cause = Cause.NOT_LABELLED if is_sample else Cause.OTHER_VALUE if wanted else Cause.ABSENT
        context = dict(where.within) | {
            among.prefix + n: v for n, v in _plain_values(labelled, found).items()
        }
        self._note(Miss(where.place, dotted, wanted, values, where.number, cause, context=context), counts)

    def _cause_of_missed(self, name: str, found: Record | None, prefix: str, has_other: bool) -> Cause:
        if not any(f"{prefix}{name}.".startswith(f"{known}.") for known in self.wrapper.fields):
            return Cause.NO_FIELD
        if found is None:
            return Cause.NO_RECORD
        return Cause.OTHER_VALUE if has_other else Cause.NO_VALUE if name in found else Cause.NO_FIELD

    def _compare_next_page(self) -> None:
        if (label := self.example.next_page) is None:
            return
        page = self.example.page
        onward = self.wrapper.onward(page)
        found = str(onward.call) if onward else None
        if onward and onward.call and _is_the_labelled_way(onward.call, label, page):
            self.result.tally(NEXT_PAGE).right += 1
            return
        counts = Tally(missed=1, wrong=int(found is not None))
        self.result.tally(NEXT_PAGE).add(counts)
        self._note(
            Miss(self.example.origin, NEXT_PAGE, [label], labels_in(found), None, Cause.OTHER_LINK), counts
        )

    def _note(self, miss: Miss, counts: Tally) -> None:
        page, url = self.example.page_name, self.example.page.url
        self.result.misses.append(replace(miss, missed=counts.missed, wrong=counts.wrong, page=page, url=url))


def _plain_values(labelled: LabelledRecord, found: Record | None) -> Record:
    """As labelled, or else as extracted."""
    sides = ({n: v for n, v in side.items() if labels_in(v)} for side in (labelled, found or {}))
    return next(filter(None, sides), {})


def _is_the_labelled_way(call: Call, label: str, page: Page) -> bool:
    """An API gives its next address as a value, and a label such as `?page=2` gives only what changes."""
    address = absolute(page.base_url, label)
    if call.url in (links := links_named(page, label) or {address}) and call.method == "GET":
        return True
    if button := Pager(page).by_wording(label):
        return button.call == call
    named = parameters_of(Call(address)).items()
    return links == {address} and bool(named) and named <= parameters_of(call).items()
