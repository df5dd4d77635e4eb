"""What a wrapper saw in training, kept so that a changed site can be noticed."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class Profile:
    def to_json(self) -> dict[str, Any]:
        return {}

    @classmethod
    def from_json(cls, content: object, place: str) -> Profile:
        return cls()
