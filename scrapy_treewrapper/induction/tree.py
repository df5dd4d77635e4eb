"""The default learner: tries layouts in turn, and keeps the wrapper that best reproduces the labels."""

from __future__ import annotations

from collections.abc import Iterator

from ..errors import LabelError
from ..examples.scoring import NEXT_PAGE, score
from ..wrappers.layouts import LAYOUTS_WITH_PATHS, Layout
from ..wrappers.tree import TreeWrapper
from .drafts import Draft
from .landmarks import find_landmarks
from .lists import list_drafts
from .scopes import fields_in_pages
from .training import Training

#: A rule vaguer than this would find something on any page.
_TELLING = 0.85
# In the units of a path's cost.
_MISTAKE = 6.0
_GOOD_RULE = 2.5


def learn_tree(training: Training) -> TreeWrapper:
    wrapper = _best_wrapper(training)
    if training.thinned and training.study(score(wrapper, training.examples).misses):
        wrapper = _best_wrapper(training)
    return wrapper


def _best_wrapper(training: Training) -> TreeWrapper:
    order = training.schema.fields.index
    best: tuple[float, TreeWrapper] | None = None
    drafts = _single_record_drafts(training) if training.is_one_per_page else list_drafts(training)
    for tried, (layout, fields, cost) in enumerate(drafts, 1):
        if all(field.is_shared for field in fields) or (
            layout.kind in LAYOUTS_WITH_PATHS and not layout.paths
        ):
            continue
        wrapper = TreeWrapper("tree", layout, sorted(fields, key=lambda field: order(field.name)))
        tallies = score(wrapper, training.examples).fields
        rank = cost + _MISTAKE * sum(t.missed + t.wrong for name, t in tallies.items() if name != NEXT_PAGE)
        if best is None or rank < best[0]:
            best = rank, wrapper
        if best[0] < _GOOD_RULE * (len(fields) + 1) or (tried > 1 and training.features.is_exhausted):
            break
    if best is None:
        raise LabelError(
            f"{training.records[0].origin}: no rule finds these records. Check that the values of each "
            "record stand together on the page, and that no record is labelled twice."
        )
    return best[1]


def _single_record_drafts(training: Training) -> Iterator[Draft]:
    learned = fields_in_pages(training)
    landmarks = find_landmarks(training, [one.field for one in learned])
    usual = [one for one in learned if one.field.name in training.usual_fields]
    telling = tuple(one.field.name for one in usual if one.vagueness < _TELLING or not landmarks)
    yield Draft.of(Layout(usual=telling, landmarks=landmarks), learned, 0.0)
