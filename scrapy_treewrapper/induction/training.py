"""The examples with their pages indexed and every label found."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from ..wrappers.paths import Test
from .comparing import folded
from .example import Example, LabelledRecord, labels_in
from .features import Features, innermost
from .field_learner import spread
from .forest import Forest
from .not_found import not_found_error
from .schema import Schema
from .scoring import Miss
from .spots import Finder, Wanted

#: More records than these teach no more, and each costs a search of its page.
MAX_RECORDS_PER_PAGE = 120
MAX_RECORDS = 400


@dataclass(eq=False)
class Labelled:
    """One labelled record."""

    page: int
    origin: str
    labels: LabelledRecord
    #: The fields that have values.
    wanted: dict[str, list[Wanted]]


class Training:
    def __init__(self, examples: Sequence[Example], schema: Schema) -> None:
        self.examples = examples
        self.schema = schema
        self.forest = Forest.of_pages([example.page for example in examples])
        self.finder = Finder(self.forest)
        self.features = Features(self.finder)
        self.records: list[Labelled] = []
        #: The pages of which only some labelled records are in `records`.
        self.thinned: set[int] = set()
        most = max(3, min(MAX_RECORDS_PER_PAGE, MAX_RECORDS // len(examples)))
        for page, example in enumerate(examples):
            numbers = [n for n, record in enumerate(example.records) if any(map(labels_in, record.values()))]
            if len(numbers) > most:
                self.thinned.add(page)
            self.records += [self._labelled(page, number) for number in _thinned(example, numbers, most)]
        self.values = frozenset(
            folded(str(one.label))
            for record in self.records
            for wanted in record.wanted.values()
            for one in wanted
        )

    @property
    def is_one_per_page(self) -> bool:
        return len({record.page for record in self.records}) == len(self.records)

    @property
    def usual_fields(self) -> tuple[str, ...]:
        """The fields that no labelled record lacks."""
        return tuple(
            name for name in self.schema.fields if all(name in record.wanted for record in self.records)
        )

    def is_absent(self, record: Labelled, name: str) -> bool:
        return name not in record.wanted and (name in record.labels or self.examples[record.page].complete)

    def names_a_value(self, test: Test) -> bool:
        return any(folded(text) in self.values for text in innermost(test).texts)

    def check_on_page(self, misses: Sequence[Miss]) -> None:
        """Look for the labels that were left out of training and that the wrapper does not give."""
        for page in sorted(self.thinned):
            example = self.examples[page]
            places = {miss.place for miss in misses}
            numbers = [n for n in range(len(example.records)) if example._origin_of(n) in places]
            for number in numbers[:MAX_RECORDS_PER_PAGE]:
                self._labelled(page, number)

    def _labelled(self, page: int, number: int) -> Labelled:
        example = self.examples[page]
        labels, origin = example.records[number], example._origin_of(number)
        wanted = {}
        for name, value in labels.items():
            for label in labels_in(value):
                one = self.finder.find(label, page)
                if not one.spots:
                    raise not_found_error(example.page, label, f'{origin}, field "{name}"')
                wanted[name] = [*wanted.get(name, ()), one]
        return Labelled(page, origin, labels, wanted)


def _thinned(example: Example, numbers: list[int], most: int) -> list[int]:
    """Neighbours, since they show where a record ends; records from all over; and one with each field."""
    if len(numbers) <= most:
        return numbers
    first_with = {
        name: n for n in reversed(numbers) for name, value in example.records[n].items() if labels_in(value)
    }
    return sorted({*numbers[: max(2, most // 4)], *spread(numbers, most - most // 4), *first_with.values()})
