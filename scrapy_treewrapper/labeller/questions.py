"""The learner's questions, with their places as nodes."""

from __future__ import annotations

from dataclasses import dataclass

from .marks import Group


@dataclass(frozen=True)
class Asked:
    message: str
    #: None asks whether `record` is a record at all.
    field: str | None
    record: Group
    nodes: tuple[int, ...]
    #: The competing values.
    answers: Group

    @property
    def key(self) -> str:
        """It stays the same while the question does, whatever else is asked."""
        return repr((self.field, self.nodes, [(answer.value, answer.node) for answer in self.answers]))
