"""Wrappers for pages that hold many records: one draft for each guess at what a record is."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from itertools import chain, islice

from ..wrappers.fields import Field
from ..wrappers.layouts import COLUMN, ORDER, Layout
from .alignment import field_order, find_cores, own_labels, shared_fields, spots_in
from .drafts import Draft, ListTask
from .element_drafts import draft_from_elements
from .element_guesses import colliding, root_guesses
from .field_learner import LearnedField
from .run_drafts import draft_from_runs
from .run_guesses import run_guesses
from .scopes import field_across_pages
from .training import Training

#: What it costs to assume less structure than the labels' places suggest.
_UNLIKELY_LAYOUT = 5.0


def list_drafts(training: Training) -> Iterator[Draft]:
    """Drafts for ever less likely layouts, made only when asked for."""
    cores = find_cores(training)
    shared = shared_fields(training, cores) if colliding(training, cores) else set()
    if shared:
        cores = find_cores(training, shared)
    for record, core in cores.items():
        for one in own_labels(record, shared):
            for spot in spots_in(one, core.node, training.forest.ends[core.node])[:3]:
                training.features.note_value(spot.node)
    outside = [replace(field.field, is_shared=True) for field in _across_pages(training, sorted(shared))]
    names = [name for name in training.schema.fields if name not in shared]
    for draft in _own_drafts(ListTask(training, cores, names), shared):
        yield draft._replace(fields=[*draft.fields, *outside])


def _own_drafts(task: ListTask, shared: set[str]) -> Iterator[Draft]:
    training, cores = task.training, task.cores
    crowded = colliding(training, cores)
    apart = {record: core for record, core in cores.items() if record not in crowded}
    guesses = root_guesses(training, apart) if len(apart) > len(crowded) else []
    as_elements = (draft_from_elements(task, roots) for roots in guesses)
    as_runs = (draft_from_runs(task, guess) for guess in run_guesses(training, cores, shared))
    if not crowded:
        # Values that are by chance a part of others can make a run's first element look like all of it.
        as_runs = (draft._replace(cost=draft.cost + _UNLIKELY_LAYOUT) for draft in as_runs)
    share_a_core = len({core.node for core in cores.values()}) < len(cores)
    first, second = (as_runs, as_elements) if share_a_core else (as_elements, as_runs)
    yield from chain(islice(first, 1), islice(second, 1), first, second)
    if crowded:
        fields = _across_pages(training, task.names)
        yield Draft.of(Layout(COLUMN), fields, _UNLIKELY_LAYOUT)
        yield Draft.of(
            Layout(ORDER, order=field_order(training.forest, cores, task.names)), fields, _UNLIKELY_LAYOUT
        )


def _across_pages(training: Training, names: list[str]) -> list[LearnedField]:
    def as_labelled(field: Field) -> Field:
        return replace(field, is_list=field.name in training.schema.list_fields)

    learned = (field_across_pages(training, name) for name in names)
    return [one._replace(field=as_labelled(one.field)) for one in learned if one]
