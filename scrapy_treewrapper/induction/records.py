"""Learns what is read from one record: its values, its marks, and the records inside it."""

from __future__ import annotations

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field, replace

from ..documents.page import Element
from ..examples.example import dotted_labels
from ..examples.schema import Schema
from ..wrappers.model import Field, Group, Layout
from .binding.targets import Target
from .costs import GOOD_RULE
from .describing.fields import FieldLearner, LearnedField, learn_fields
from .describing.pricing import PageValues, searched_in
from .describing.records import RecordCandidates
from .describing.tallies import can_be_tallied, learn_tally, worded_columns
from .lessons import Lesson
from .reviewing.contradictions import Misfit
from .study import Study


@dataclass(frozen=True)
class Task:
    """The records to learn, at one level of nesting."""

    study: Study
    #: One for each scope of the study.
    lessons: Sequence[Lesson]
    schema: Schema
    #: Dotted, from this level down.
    html_fields: Collection[str] = ()

    def inner(self, name: str) -> Task:
        html = [field.removeprefix(f"{name}.") for field in self.html_fields if field.startswith(f"{name}.")]
        return Task(
            self.study, [lesson.inner(name) for lesson in self.lessons], self.schema.inner[name], html
        )

    def data(self) -> PageValues:
        records = [record.labels for lesson in self.lessons for record in lesson.records]
        rejected = [value.label for lesson in self.lessons[:50] for value in lesson.rejected_values]
        searched = searched_in({page for page, _ in self.study.forest.regions})
        return PageValues(
            [*(label for labels in records for _, label in dotted_labels(labels)), *rejected], searched
        )

    def usual_fields(self) -> tuple[str, ...]:
        """Those that no labelled record lacks."""
        records = [record.labels for lesson in self.lessons for record in lesson.records]
        return tuple(
            n for n in self.schema.fields if all(labels.get(n) not in (None, []) for labels in records)
        )


@dataclass(frozen=True)
class RecordChoice:
    """What the path of a list's records was chosen from."""

    study: Study
    candidates: RecordCandidates
    #: How likely each unlabelled element is to be a record.
    chances: dict[Element, float]


@dataclass
class Draft:
    group: Group
    score: float
    learned: dict[str, LearnedField] = field(default_factory=dict)
    #: What the user should be told about it.
    notes: list[str] = field(default_factory=list)
    #: The fields whose labels did not simply fit, for the search for contradictions.
    misfits: list[Misfit] = field(default_factory=list)
    #: The elements of the labelled records, at any depth.
    heads: list[Element] = field(default_factory=list)
    records: RecordChoice | None = None


def learn_record(
    task: Task, learn_list: Callable[[Task], Draft | None], left_out: Collection[str] = ()
) -> Draft:
    """Each scope of the task is one record. A field that no rule reaches is left out."""
    study, schema, data = task.study, task.schema, task.data()
    names = [name for name in schema.fields if name not in schema.inner and name not in left_out]
    targets = [Target.of(name, name in schema.list_fields, study.finder, task.lessons) for name in names]
    learners = [FieldLearner(study, t, data, t.name in task.html_fields) for t in targets if t.wanted]
    draft = Draft(Group(Layout(), ()), 0.0)
    for learner, learned in zip(learners, learn_fields(learners), strict=True):
        if learned := _or_by_marks(learned, learner):
            draft.learned[learner.target.name] = learned
            draft.score += learned.score
            if learned.misfits or learned.has_variants:
                draft.misfits.append(Misfit(study, task.lessons, learner.target, bool(learned.misfits)))
    fields = {name: learned.field for name, learned in draft.learned.items()}
    for name in (name for name in schema.inner if name not in left_out):
        is_list, inner_task = name in schema.list_fields, task.inner(name)
        has_labels = any(lesson.records for lesson in inner_task.lessons)
        inner = (
            None
            if not has_labels
            else learn_list(inner_task)
            if is_list
            else learn_record(inner_task, learn_list)
        )
        if inner is not None and inner.group.fields:
            fields[name] = Field(name, is_list=is_list, group=inner.group)
            draft.score += inner.score / (len(inner.group.fields) + 1)
            draft.notes += inner.notes
            draft.misfits += inner.misfits
            draft.heads += inner.heads
    return replace(draft, group=Group(Layout(), tuple(fields[n] for n in schema.fields if n in fields)))


def _or_by_marks(learned: LearnedField | None, learner: FieldLearner) -> LearnedField | None:
    """A boolean or a small count may be shown by marks, or in the site's own words."""
    study, target = learner.study, learner.target
    is_good = learned is not None and not learned.misfits and learned.score < GOOD_RULE
    if is_good or not can_be_tallied(target):
        return learned
    options = [learned, learn_tally(study, target, learner.data)]
    if isinstance(next(iter(target.wanted.values()))[0].label, bool):
        worded = learner.options(target, worded_columns(study, target, learner.data))
        options.append(learner.finished(worded) if worded else None)
    return min(filter(None, options), key=lambda one: (len(one.misfits), one.score), default=None)
