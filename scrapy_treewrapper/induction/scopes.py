"""Learns fields within given scopes: whole pages, or the elements of records."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from ..documents.page import Element
from ..examples.example import Label, labels_in
from .features import Features
from .field_labels import FieldLabels
from .field_learner import LearnedField, learn_field
from .forest import Forest
from .spots import Finder, Wanted
from .training import Labelled, Training


class Scope(NamedTuple):
    page: int
    #: None where no record is labelled.
    record: Labelled | None


def fields_in_records(
    training: Training, scopes: Sequence[Scope], elements: Sequence[Element], names: Sequence[str]
) -> list[LearnedField]:
    urls = [training.forest.base_urls[scope.page] for scope in scopes]
    features = Features(Finder(Forest([(element,) for element in elements], urls)))
    features.effort = training.features.effort
    learned = [learn_field(features, _labels(training, features.finder, scopes, name)) for name in names]
    training.features.effort = features.effort
    return [field for field in learned if field is not None]


def fields_in_pages(training: Training) -> list[LearnedField]:
    """For pages of one record each."""
    records = {record.page: record for record in training.records}
    scopes = [Scope(page, records.get(page)) for page in range(len(training.examples))]
    learned = []
    for name in training.schema.fields:
        labels = _labels(training, training.finder, scopes, name)
        for page, example in enumerate(training.examples):
            if example.complete and page not in records:
                labels.wanted[page] = []
        learned.append(learn_field(training.features, labels))
    return [field for field in learned if field is not None]


def field_across_pages(training: Training, name: str) -> LearnedField | None:
    """A field as a list of all its values on each page, whichever records they belong to."""
    pages = range(len(training.examples))
    uses = Counter((record.page, one) for record in training.records for one in record.wanted.get(name, ()))
    wanted: list[list[Wanted]] = [[] for _ in pages]
    for (page, one), count in uses.items():  # Records can share one value of the page.
        wanted[page] += [one] * max(1, min(count, sum(spot.doubt < 1 for spot in one.spots)))
    labels = replace(
        _labels(training, training.finder, [Scope(page, None) for page in pages], name),
        is_list=True,
        is_scattered=True,
        wanted=[ones or None for ones in wanted],
        partial=list(map(training.is_sampled, pages)),
    )
    return learn_field(training.features, labels)


def _labels(training: Training, finder: Finder, scopes: Sequence[Scope], name: str) -> FieldLabels:
    wanted: list[list[Wanted] | None] = []
    for number, (_, record) in enumerate(scopes):
        if record is not None and name in record.wanted:
            wanted.append([finder.find(one.label, number) for one in record.wanted[name]])
        else:
            wanted.append([] if record is not None and training.is_absent(record, name) else None)
    rejected = {page: _rejected(training, page, name) for page in {scope.page for scope in scopes}}
    return FieldLabels(
        name,
        name in training.schema.list_fields,
        wanted,
        rejected=[
            [finder.find(label, n) for label in rejected[scope.page]] for n, scope in enumerate(scopes)
        ],
        partial=[not training.examples[scope.page].complete for scope in scopes],
        values=frozenset(training.values),
        as_html=name in training.html_fields,
        is_page_wide=finder is training.finder,
    )


def _rejected(training: Training, page: int, name: str) -> list[Label]:
    example = training.examples[page]
    labels = list(example.rejected_values.get(name, ()))
    if example.rejected_records and training.is_one_per_page:  # One record is wrong only through its values.
        kept = [label for record in example.records for label in labels_in(record.get(name))]
        labels += [
            v for record in example.rejected_records for v in labels_in(record.get(name)) if v not in kept
        ]
    return labels
