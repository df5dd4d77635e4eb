"""The default learner: tries layouts in turn, and keeps the wrapper that best reproduces the labels."""

from __future__ import annotations

from collections.abc import Collection, Iterator

from ..errors import LabelError
from ..wrappers.layouts import LAYOUTS_WITH_PATHS, Layout
from ..wrappers.tree import TreeWrapper
from .landmarks import find_landmarks
from .lists import Draft, ListLearner
from .scopes import fields_in_pages
from .scoring import score
from .training import Training

#: A rule this vague would find something on any page.
_TELLING = 0.85


def learn_tree(training: Training, html: Collection[str]) -> TreeWrapper:
    drafts = (
        _for_single_records(training, html)
        if training.is_one_per_page
        else ListLearner(training, html).drafts()
    )
    best: tuple[tuple[int, float], TreeWrapper] | None = None
    for layout, fields, cost in drafts:
        if all(field.is_shared for field in fields) or (
            layout.kind in LAYOUTS_WITH_PATHS and not layout.paths
        ):
            continue
        wrapper = TreeWrapper(
            "tree", layout, sorted(fields, key=lambda f: training.schema.fields.index(f.name))
        )
        values = score(wrapper, training.examples).values
        rank = values.missed + values.wrong, cost
        if best is None or rank < best[0]:
            best = rank, wrapper
        if not rank[0] and cost < 2.5 * (len(fields) + 1):
            break
    if best is None:
        raise LabelError(
            f"{training.records[0].origin}: no rule finds these records. Check that the values of each record "
            "stand together on the page, and that no record is labelled twice."
        )
    return best[1]


def _for_single_records(training: Training, html: Collection[str]) -> Iterator[Draft]:
    learned = fields_in_pages(training, html)
    fields = [one.field for one in learned]
    landmarks = find_landmarks(training, fields)
    usual = [one for one in learned if one.field.name in training.usual_fields]
    telling = tuple(one.field.name for one in usual if one.vagueness < _TELLING or not landmarks)
    yield Draft(Layout(usual=telling, landmarks=landmarks), fields, 0.0)
