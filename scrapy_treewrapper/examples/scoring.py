"""Compares what a wrapper extracts with labels, record by record.

On a complete page everything unlabelled is wrong. On any other page it is only counted, unless it is a
counter-example or the label says that the field is absent.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field

from ..wrappers.base import Record, Value, Wrapper
from .example import Example, Label, LabelledRecord, labels_in
from .pairing import Extracted, links_named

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


@dataclass(frozen=True)
class Miss:
    """A field of one record on which the labels and the wrapper differ."""

    place: str
    field: str
    wanted: list[Label]
    found: list[Value]
    #: The index of the example's record, if the miss is in one.
    record: int | None = None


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
            _add(total, tally)
        return total

    def fields_under(self, threshold: float) -> list[str]:
        return [name for name, tally in self.fields.items() if tally.f1 < threshold]

    def add(self, other: Score) -> None:
        for name, tally in other.fields.items():
            _add(self.tally(name), tally)
        for name, values in other.also_found.items():
            self.note_also_found(name, values)
        _add(self.records, other.records)
        self.misses += other.misses
        self.pages += other.pages

    def tally(self, name: str) -> Tally:
        return self.fields.setdefault(name, Tally())

    def note_also_found(self, name: str, values: list[Value]) -> None:
        kept = self.also_found.setdefault(name, [])
        kept += [value for value in dict.fromkeys(values) if value not in kept][: 3 - len(kept)]


def score(wrapper: Wrapper, examples: Iterable[Example]) -> Score:
    """Keeps no page, so `examples` may be read one at a time."""
    total = Score({name: Tally() for name in wrapper.fields})
    for example in examples:
        total.add(_PageScorer(wrapper, example).score())
    return total


class _PageScorer:
    def __init__(self, wrapper: Wrapper, example: Example) -> None:
        self.wrapper = wrapper
        self.example = example
        self.extracted = Extracted(wrapper.extract(example.page), example.page, wrapper._html_fields)
        self.result = Score(pages=1)

    def score(self) -> Score:
        example = self.example
        extracted = self.extracted.records
        partners = self.extracted.pair(example.records, example.complete)
        for number, labelled in enumerate(example.records):
            found = extracted[partners[number]] if number in partners else {}
            is_right = self._compare(labelled, found, example.complete, example._origin_of(number), number)
            self.result.records.right += is_right
            self.result.records.missed += not is_right
            self.result.records.wrong += bool(found) and not is_right
        paired = set(partners.values())
        for position, record in enumerate(extracted):
            if position not in paired:
                is_unwanted = example.complete or self._is_rejected(position)
                is_right = self._compare({}, record, is_unwanted, f"{example.origin}, extra record", None)
                self.result.records.unlabelled += is_right
                self.result.records.wrong += not is_right
        self._compare_next_page()
        return self.result

    def _compare(
        self, labelled: LabelledRecord, found: Record, is_whole: bool, place: str, number: int | None
    ) -> bool:
        """Count one record's values. With `is_whole`, any that is not labelled is wrong."""
        misses_before = len(self.result.misses)
        for name in {**found, **labelled}:
            wanted, values = labels_in(labelled.get(name)), labels_in(found.get(name))
            missed, extra = self.extracted.differences(name, wanted, values)
            # The labels of a list, like the records of a page, may be a sample of it.
            is_sample = name not in labelled or (isinstance(labelled[name], list) and wanted and not missed)
            wrong = extra if is_whole or not is_sample else self._rejected_among(name, extra)
            unlabelled = list((Counter(extra) - Counter(wrong)).elements())
            counts = Tally(len(wanted) - len(missed), len(missed), len(wrong), len(unlabelled))
            _add(self.result.tally(name), counts)
            self.result.note_also_found(name, unlabelled)
            if missed or wrong:
                self.result.misses.append(Miss(place, name, wanted, values, number))
        return len(self.result.misses) == misses_before

    def _rejected_among(self, name: str, values: list[Value]) -> list[Value]:
        rejected = self.example.rejected_values.get(name, [])
        return [v for v in values if rejected and not self.extracted.differences(name, rejected, [v])[1]]

    def _is_rejected(self, position: int) -> bool:
        return any(
            self.extracted.is_described_by(record, position) for record in self.example.rejected_records
        )

    def _compare_next_page(self) -> None:
        if (label := self.example.next_page) is None:
            return
        found = self.wrapper.next_page(self.example.page)
        if found in links_named(self.example.page, label):
            self.result.tally(NEXT_PAGE).right += 1
        else:
            _add(self.result.tally(NEXT_PAGE), Tally(missed=1, wrong=int(found is not None)))
            self.result.misses.append(Miss(self.example.origin, NEXT_PAGE, [label], labels_in(found)))


def _add(total: Tally, more: Tally) -> None:
    total.right += more.right
    total.missed += more.missed
    total.wrong += more.wrong
    total.unlabelled += more.unlabelled
