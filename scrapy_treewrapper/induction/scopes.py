"""Learns all fields within given scopes: whole pages, or the elements of records."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from typing import NamedTuple

from ..page import Element
from .example import labels_in
from .features import Features
from .field_labels import FieldLabels
from .field_learner import LearnedField, learn_field
from .forest import Forest
from .spots import Finder, Wanted
from .training import Labelled, Training


class Scope(NamedTuple):
    page: int
    #: None for what looks like a record and is not labelled.
    record: Labelled | None


def fields_in_records(
    training: Training,
    scopes: Sequence[Scope],
    elements: Sequence[Element],
    names: Sequence[str],
    html: Collection[str],
) -> list[LearnedField]:
    urls = [training.forest.base_urls[scope.page] for scope in scopes]
    features = Features(Finder(Forest([(element,) for element in elements], urls)))
    learned = (
        learn_field(features, labels_for(training, features.finder, scopes, name, name in html))
        for name in names
    )
    return [field for field in learned if field is not None]


def fields_in_pages(training: Training, html: Collection[str]) -> list[LearnedField]:
    """For pages of one record each."""
    records = {record.page: record for record in training.records}
    scopes = [Scope(page, records.get(page)) for page in range(len(training.examples))]
    learned = []
    for name in training.schema.fields:
        labels = labels_for(training, training.finder, scopes, name, name in html)
        learned.append(learn_field(training.features, labels))
    return [field for field in learned if field is not None]


def field_across_pages(training: Training, name: str, as_html: bool) -> LearnedField | None:
    """A field as a list of all its values on each page, whichever records they belong to."""
    wanted: list[list[Wanted]] = [[] for _ in training.examples]
    for record in training.records:
        for one in record.wanted.get(name, ()):
            if (
                sum(other is one for other in wanted[record.page]) < sum(spot.doubt < 1 for spot in one.spots)
                or one not in wanted[record.page]
            ):
                wanted[record.page].append(one)
    partial = [
        not example.complete or page in training.thinned for page, example in enumerate(training.examples)
    ]
    labels = FieldLabels(
        name,
        is_list=True,
        wanted=[labels or None for labels in wanted],
        rejected=[_rejected(training, training.finder, page, page, name) for page in range(len(wanted))],
        partial=partial,
        values=training.values,
        as_html=as_html,
        is_scattered=True,
        is_page_wide=True,
    )
    return learn_field(training.features, labels)


def labels_for(
    training: Training, finder: Finder, scopes: Sequence[Scope], name: str, as_html: bool
) -> FieldLabels:
    wanted: list[list[Wanted] | None] = []
    for number, (_, record) in enumerate(scopes):
        if record is not None and name in record.wanted:
            wanted.append([finder.find(one.label, number) for one in record.wanted[name]])
        else:
            wanted.append([] if record is not None and training.is_absent(record, name) else None)
    return FieldLabels(
        name,
        name in training.schema.list_fields,
        wanted,
        rejected=[
            _rejected(training, finder, scope.page, number, name) for number, scope in enumerate(scopes)
        ],
        partial=[not training.examples[scope.page].complete for scope in scopes],
        values=training.values,
        as_html=as_html,
        is_page_wide=finder is training.finder,
    )


def _rejected(training: Training, finder: Finder, page: int, scope: int, name: str) -> list[Wanted]:
    example = training.examples[page]
    labels = list(example.rejected_values.get(name, ()))
    if training.is_one_per_page:  # A page's one record can be wrong only through its values.
        kept = [label for record in example.records for label in labels_in(record.get(name))]
        labels += [
            v for record in example.rejected_records for v in labels_in(record.get(name)) if v not in kept
        ]
    return [finder.find(label, scope) for label in labels]
