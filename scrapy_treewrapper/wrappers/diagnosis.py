"""Says what looks broken on a page."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from ..page import Page
from .profile import Profile


@dataclass(frozen=True)
class Problem:
    """Something that looks broken. `kind` is for programs; `message`, also its `str`, is for people."""

    kind: str
    message: str
    field: str | None = None

    def __str__(self) -> str:
        return self.message


def find_problems(profile: Profile | None, page: Page, records: Sequence[dict[str, Any]]) -> list[Problem]:
    return [] if records else [Problem("no_records", "The page gave no records.")]
