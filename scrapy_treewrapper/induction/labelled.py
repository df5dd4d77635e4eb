"""What other parts need to know about labels and pages."""

from __future__ import annotations

from collections.abc import Sequence

from ..documents.page import Page
from ..examples.example import Label
from ..values.texts import label_keys, value_key
from .forest import Forest
from .spots import Finder


def same_value(label: Label, value: Label, page: Page) -> bool:
    return value_key(value) in label_keys(label, page.base_url)


def occurs_on(page: Page, labels: Sequence[Label]) -> list[bool]:
    """Whether the learner can find each label on the page."""
    finder = Finder(Forest.of_pages([page]))
    return [bool(finder.find(label, 0).spots) for label in labels]
