"""The examples with their pages indexed and every label found."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from dataclasses import dataclass

from ..examples.example import Example, Label, LabelledRecord, labels_in
from ..examples.not_found import not_found_error
from ..examples.pairing import text_of_html
from ..examples.schema import Schema
from ..examples.scoring import Miss
from ..sampling import spread
from ..values.texts import folded
from ..wrappers.paths import Test
from .features import Features, innermost
from .forest import Forest
from .likeness import Likeness
from .spots import Finder, Wanted

#: More records than these teach little more, and each costs a search of its page.
_RECORDS_PER_PAGE = 120
_RECORDS = 400
_MISSED_RECORDS = 40


@dataclass(eq=False)
class Labelled:
    """One labelled record."""

    page: int
    number: int
    origin: str
    labels: LabelledRecord
    #: The fields that have values.
    wanted: dict[str, list[Wanted]]

    @property
    def is_bare(self) -> bool:
        """Whether it has only one value."""
        return sum(map(len, self.wanted.values())) == 1


class Training:
    def __init__(
        self, examples: Sequence[Example], schema: Schema, html_fields: Collection[str] = ()
    ) -> None:
        self.examples = examples
        self.schema = schema
        self.html_fields = html_fields
        self.forest = Forest.of_pages([example.page for example in examples])
        self.finder = Finder(self.forest)
        self.features = Features(self.finder)
        self.likeness = Likeness(self.forest)
        self.records: list[Labelled] = []
        #: The folded labels, which are not the template's words.
        self.values: set[str] = set()
        #: The pages of which only some labelled records are in `records`.
        self.thinned: set[int] = set()
        most = max(3, min(_RECORDS_PER_PAGE, _RECORDS // len(examples)))
        for page, example in enumerate(examples):
            numbers = [n for n, record in enumerate(example.records) if any(map(labels_in, record.values()))]
            if len(numbers) > most:
                self.thinned.add(page)
            for number in _thinned(example, numbers, most):
                self._add(page, number)

    @property
    def is_one_per_page(self) -> bool:
        return len({record.page for record in self.records}) == len(self.records)

    @property
    def usual_fields(self) -> tuple[str, ...]:
        """The fields that no labelled record lacks."""
        return tuple(name for name in self.schema.fields if all(name in r.wanted for r in self.records))

    def is_sampled(self, page: int) -> bool:
        """Whether the page can have more records than `records` holds."""
        return not self.examples[page].complete or page in self.thinned

    def is_absent(self, record: Labelled, name: str) -> bool:
        return name not in record.wanted and (name in record.labels or self.examples[record.page].complete)

    def names_a_value(self, test: Test) -> bool:
        return any(folded(text) in self.values for text in innermost(test).texts)

    def study(self, misses: Sequence[Miss]) -> bool:
        """Take in records that were left out and that a wrapper got wrong. Says whether there were any."""
        places = {(miss.place, miss.record) for miss in misses}
        known = {(record.page, record.number) for record in self.records}
        missed = [
            (page, number)
            for page in sorted(self.thinned)
            for number in range(len(self.examples[page].records))
            if (self.examples[page]._origin_of(number), number) in places and (page, number) not in known
        ]
        for page, number in spread(missed, _MISSED_RECORDS):
            self._add(page, number)
        self.records.sort(key=lambda record: (record.page, record.number))
        return bool(missed)

    def _add(self, page: int, number: int) -> None:
        labels, origin = self.examples[page].records[number], self.examples[page]._origin_of(number)
        wanted = {
            name: [self._find(label, page, name, origin) for label in labels_in(value)]
            for name, value in labels.items()
            if labels_in(value)
        }
        if wanted:
            self.records.append(Labelled(page, number, origin, labels, wanted))
            self.values.update(folded(str(one.label)) for ones in wanted.values() for one in ones)

    def _find(self, label: Label, page: int, name: str, origin: str) -> Wanted:
        one = self.finder.find(label, page)
        if not one.spots and name in self.html_fields:
            one = self.finder.find(text_of_html(str(label)), page)
        if not one.spots:
            raise not_found_error(self.examples[page].page, label, f'{origin}, field "{name}"')
        return one


def _thinned(example: Example, numbers: list[int], most: int) -> list[int]:
    """Neighbours, since they show where a record ends; records from all over; and one with each field."""
    if len(numbers) <= most:
        return numbers
    first_with = {
        name: n for n in reversed(numbers) for name, v in example.records[n].items() if labels_in(v)
    }
    return sorted({*numbers[: max(2, most // 4)], *spread(numbers, most - most // 4), *first_with.values()})
