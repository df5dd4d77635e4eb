"""What other parts need to know about labels and pages."""

from __future__ import annotations

from collections.abc import Sequence

from ..documents.page import Page
from ..examples.example import Label
from .binding.embedded import trees_with
from .tree import study_of


def occurs_on(page: Page, labels: Sequence[Label]) -> list[bool]:
    """Whether the learner can find each label on the page."""
    finder = study_of([page], {}).finder
    missing = [label for label in labels if not finder.has(label, 0)]
    if missing and (embedded_trees := trees_with([missing], [page])):
        finder = study_of([page], embedded_trees).finder
    return [finder.has(label, 0) for label in labels]
