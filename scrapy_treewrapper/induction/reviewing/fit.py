"""How far a draft is from the labels, by what it really extracts."""

from __future__ import annotations

from collections import Counter
from collections.abc import Hashable
from typing import TypeAlias

from ...examples.example import LabelledRecord, dotted_labels
from ...examples.pairing import text_of_html
from ...values.texts import label_keys, value_key
from ...wrappers.extraction import Extraction, record_of
from ...wrappers.model import Group
from ..records import Task

Key: TypeAlias = tuple[str, Hashable]

_CANDIDATES = 50


def misfit_share(group: Group, task: Task) -> float:
    """The labels that are missing from their record and the values that the labels rule out, over all
    labels."""
    wrong = total = 0
    for (page, scope), lesson in zip(task.study.forest.regions, task.lessons, strict=True):
        if not lesson.records and not lesson.complete and not lesson.rejections:
            continue
        records = [record_of(group, finding) for finding in Extraction(page).findings(group, scope)]
        found = [
            Counter(
                (n, value_key(text_of_html(str(v)) if n in task.html_fields else v))
                for n, v in dotted_labels(record)
            )
            for record in records
        ]
        holders: dict[Key, list[int]] = {}
        for number, keys in enumerate(found):
            for key in keys:
                holders.setdefault(key, []).append(number)

        def keys_of(
            labels: LabelledRecord, holders: dict[Key, list[int]] = holders, base: str = page.base_url
        ) -> Counter[Key]:
            options = (
                [(name, key) for key in label_keys(label, base)] for name, label in dotted_labels(labels)
            )
            return Counter(next((key for key in keys if key in holders), keys[0]) for keys in options)

        free = set(range(len(found)))
        for record in lesson.records:
            wanted = keys_of(record.labels)
            rarest = sorted((holders[key] for key in wanted if key in holders), key=len)[:2]
            near = [number for numbers in rarest for number in numbers if number in free][:_CANDIDATES]
            partner = max(near, key=lambda number: (found[number] & wanted).total(), default=None)
            given = Counter[Key]() if partner is None else found[partner]
            free.discard(partner)
            total += wanted.total()
            wrong += (wanted - given).total() + (given - wanted).total() * lesson.complete
        rejected = [keys_of(rejection.labels) for rejection in lesson.rejections if not rejection.name]
        wrong += sum(
            found[n].total() for n in free if lesson.complete or any(keys <= found[n] for keys in rejected)
        )
    return wrong / max(total, 1)
