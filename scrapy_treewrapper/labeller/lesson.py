"""What the learner makes of one state of the labels."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from ..errors import TreeWrapperError
from ..induction import induce
from ..wrappers import Wrapper
from .marks import Marks
from .rows import Row, rows_for
from .sheet import Sheet


@dataclass(frozen=True)
class Lesson:
    sheets: Sequence[Sheet]
    marks: Marks
    #: None when there are no labels yet, or when `error` says why they give no wrapper.
    wrapper: Wrapper | None = None
    warnings: Sequence[str] = ()
    error: str = ""

    @classmethod
    def learn(cls, sheets: Sequence[Sheet], marks: Marks, url_patterns: Sequence[str] | None) -> Lesson:
        if not marks.fields:
            return cls(sheets, marks)
        try:
            examples = [
                entry.example_on(sheets[index].page) for index, entry in marks.entries(sheets).items()
            ]
            learned = induce(examples, url_patterns=url_patterns)
        except TreeWrapperError as error:
            return cls(sheets, marks, error=str(error))
        return cls(sheets, marks, learned.wrapper, learned.warnings)

    def rows(self, index: int) -> list[Row]:
        sheet = self.sheets[index]
        return rows_for(self.wrapper._matches(sheet.page) if self.wrapper else [], sheet, self.marks, index)

    def doubts(self, index: int) -> list[str]:
        """Why a page deserves a look."""
        if self.wrapper is None:
            return []
        page, marks = self.sheets[index].page, self.marks.pages[index]
        if marks.complete and not marks.groups:  # It is labelled as having no records.
            return []
        try:
            records = self.wrapper.extract(page)
            doubts = [problem.message for problem in self.wrapper._problems(page, records)]
            if not doubts and not records:
                doubts.append("This page gives no records.")
        except TreeWrapperError as error:
            return [str(error)]
        if page.url and not self.wrapper.applies_to(page.url):
            doubts.append(
                "A crawl would pass over this page’s address. Keep one of its records (✓) to include it."
            )
        return doubts
