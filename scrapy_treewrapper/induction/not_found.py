"""Why a label is not on its page."""

from __future__ import annotations

from ..errors import LabelError
from ..page import Page
from .example import Label


def not_found_error(page: Page, label: Label, place: str) -> LabelError:
    return LabelError(f'{place}: "{label}" is not on the page.')
