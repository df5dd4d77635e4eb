"""What the learner makes of one state of the labels."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from ..errors import TreeWrapperError
from ..examples.example import Example
from ..examples.scoring import Miss, score
from ..induction import induce
from ..wrappers import Wrapper
from ..wrappers.base import Match
from .examples import examples_of
from .marks import Marks
from .questions import Asked
from .rows import Row, rows_for
from .sheet import Sheet


@dataclass(frozen=True)
class Lesson:
    sheets: Sequence[Sheet]
    marks: Marks
    #: None when there are no labels yet, or when `error` says why they give no wrapper.
    wrapper: Wrapper | None = None
    #: Ways in which the wrapper is likely not what the user meant, and ways in which it may break later.
    misfits: Sequence[str] = ()
    weaknesses: Sequence[str] = ()
    error: str = ""
    examples: Mapping[int, Example] = field(default_factory=dict)
    _matches: dict[int, list[Match]] = field(default_factory=dict)

    @classmethod
    def learn(cls, sheets: Sequence[Sheet], marks: Marks, url_patterns: Sequence[str] | None) -> Lesson:
        if not marks.taught_fields():
            return cls(sheets, marks)
        try:
            examples = examples_of(marks, sheets)
            learned = induce(list(examples.values()), url_patterns=url_patterns)
        except TreeWrapperError as error:
            return cls(sheets, marks, error=str(error))
        return cls(sheets, marks, learned.wrapper, learned.doubts, learned.weaknesses, examples=examples)

    def matches(self, index: int) -> list[Match]:
        if index not in self._matches:
            self._matches[index] = self.wrapper._matches(self.sheets[index].page) if self.wrapper else []
        return self._matches[index]

    def rows(self, index: int, marks: Marks | None = None) -> list[Row]:
        """A page's records, beside the examples of `marks` if those have changed since."""
        return rows_for(self.matches(index), self.sheets[index], marks or self.marks, index)

    def misses(self, index: int) -> list[Miss]:
        """Where the wrapper and a labelled page's labels differ, as `check` would report it."""
        return score(self.wrapper, [self.examples[index]]).misses if self.wrapper else []

    def questions(self, index: int) -> list[Asked]:
        return []
