"""The learner's questions, with their records and values as picks."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace

from ..documents.page import Element
from ..documents.text import seen_text
from ..examples.example import labels_in
from ..induction.reviewing.doubts import Question
from .examples import picks_in
from .marks import Group, Marks, Pick, dotted
from .sheet import Sheet


@dataclass(frozen=True)
class Asked:
    message: str
    #: None asks whether `record` is a record at all.
    field: str | None
    record: Group
    nodes: tuple[int, ...]
    #: The values of the field that compete. A list field can have several in one answer, and any has none.
    answers: tuple[Group, ...]

    @classmethod
    def of(cls, question: Question, sheet: Sheet, marks: Marks) -> Asked:
        nodes = tuple(node for node in map(sheet.number_of, question.elements) if node is not None)
        record = tuple(_placed(pick, question.elements, sheet) for pick in picks_in(question.record, sheet))
        field = next((name for name in marks.fields if dotted(name) == question.field), None)
        if field is None:
            return cls(question.message, None, record, nodes, ())
        sources = dict(enumerate(map(sheet.number_of, question.sources)))
        answers = [
            tuple(
                Pick(field, value, None if position else sources.get(number))
                for position, value in enumerate(labels_in(values))
            )
            for number, values in enumerate(question.values)
        ]
        return cls(question.message, field, record, nodes, tuple(dict.fromkeys([*answers, ()])))

    @property
    def key(self) -> str:
        """It stays the same while the question does, whatever else is asked or renamed."""
        return repr((self.nodes, [[(pick.value, pick.node) for pick in answer] for answer in self.answers]))


def _placed(pick: Pick, elements: Sequence[Element], sheet: Sheet) -> Pick:
    """A record that only a rival rule reads comes without places, but a whole text shows its own."""
    inner = (one for element in elements for one in element.iter("*"))
    holders = [one for one in inner if seen_text(one) == pick.value] if isinstance(pick.value, str) else []
    return replace(pick, node=sheet.number_of(holders[-1])) if holders else pick
