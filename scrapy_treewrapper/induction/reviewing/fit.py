"""How far a draft is from the labels, by what it really extracts."""

from __future__ import annotations

from collections import defaultdict

from ...examples.example import Label, LabelledRecord, dotted_labels
from ...examples.pairing import Extracted
from ...wrappers.extraction import Extraction, record_of
from ...wrappers.model import Group
from ..lessons import Lesson
from ..records import Task


def misfit_share(group: Group, task: Task) -> float:
    """The labels that their record lacks and the values that the labels rule out, over all labels."""
    wrong = total = 0
    for (page, scope), lesson in zip(task.study.forest.regions, task.lessons, strict=True):
        if lesson.records or lesson.complete or lesson.rejections:
            records = [record_of(group, finding) for finding in Extraction(page).findings(group, scope)]
            wrong += _misfits(Extracted(records, page, task.html_fields), lesson)
            total += sum(_size_of(record.labels) for record in lesson.records)
    return wrong / max(total, 1)


def _misfits(extracted: Extracted, lesson: Lesson) -> int:
    labelled = [record.labels for record in lesson.records]
    partners, count = extracted.pair(labelled, lesson.complete), 0
    for number, labels in enumerate(labelled):
        wanted = _by_field(labels)
        given = _by_field(extracted.records[partners[number]] if number in partners else {})
        for name in {*wanted, *given}:
            missed, extra = extracted.differences(name, wanted[name], given[name])
            count += len(missed) + (len(extra) if lesson.complete else 0)
    rejected = (n for one in lesson.rejections if not one.name for n in extracted.described_by(one.labels))
    unwanted = set(range(len(extracted.records)) if lesson.complete else rejected) - set(partners.values())
    return count + sum(_size_of(extracted.records[position]) for position in unwanted)


def _by_field(record: LabelledRecord) -> defaultdict[str, list[Label]]:
    values = defaultdict(list)
    for name, value in dotted_labels(record):
        values[name].append(value)
    return values


def _size_of(record: LabelledRecord) -> int:
    return sum(1 for _ in dotted_labels(record))
