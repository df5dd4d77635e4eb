"""What the learner makes of one state of the labels."""

from __future__ import annotations

from collections.abc import Container, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from itertools import accumulate

from ..documents.page import Page
from ..errors import LabelError, PageError, TreeWrapperError
from ..examples.example import Example
from ..examples.scoring import Miss, score
from ..induction.learning import Learned, induce
from ..induction.reviewing.earlier import unopposed_in
from ..wrappers import Wrapper
from ..wrappers.base import Match
from ..wrappers.renaming import keeping, renamed
from ..wrappers.tree import TreeWrapper
from .examples import examples_of
from .marks import Marks, PageMarks
from .questions import Asked
from .rows import ShownRow, rows_for
from .sheet import Sheet

#: The learner runs after every click, so it sees only so many unlabelled pages, and so much of their source.
#: The wrapper's own checks then cover every page.
EVIDENCE_PAGES, EVIDENCE_CHARACTERS = 5, 500_000


@dataclass(frozen=True)
class Preview:
    sheets: Sequence[Sheet]
    marks: Marks
    #: None when there are no labels yet, or when `error` says why they give no wrapper.
    learned: Learned | None = None
    error: str = ""
    examples: Mapping[int, Example] = field(default_factory=dict)
    _matches: dict[int, list[Match]] = field(default_factory=dict)

    @classmethod
    def learn(cls, sheets: Sequence[Sheet], marks: Marks, url_patterns: Sequence[str] | None) -> Preview:
        if not marks.taught_fields():
            return cls(sheets, marks)
        try:
            examples, earlier = examples_of(marks, sheets), _suggested_rules(marks)
            others = _evidence([sheets[index].page for index in marks.open_pages if index not in examples])
            learn = partial(induce, url_patterns=url_patterns, unlabelled=others, earlier=earlier)
            try:
                learned = learn(examples.values())
            except LabelError:
                if earlier is None:
                    raise
                # The learner cannot find every rule that a suggestion can, and need not.
                unopposed = unopposed_in(earlier, list(examples.values()))
                served = [name for name in earlier.fields if name in unopposed]
                learned = learn(examples_of(_without_guesses(marks, served[1:]), sheets).values())
        except TreeWrapperError as error:
            return cls(sheets, marks, error=str(error))
        return cls(sheets, marks, learned, examples=examples)

    @property
    def wrapper(self) -> Wrapper | None:
        return self.learned.wrapper if self.learned else None

    @property
    def misfits(self) -> Sequence[str]:
        """Ways in which the wrapper is likely not what the user meant."""
        return self.learned.doubts if self.learned else ()

    @property
    def weaknesses(self) -> Sequence[str]:
        """Ways in which it may break later."""
        return self.learned.weaknesses if self.learned else ()

    def matches(self, index: int) -> list[Match]:
        if index not in self._matches:
            self._matches[index] = self.wrapper.matches(self.sheets[index].page) if self.wrapper else []
        return self._matches[index]

    def rows(self, index: int, marks: Marks | None = None) -> list[ShownRow]:
        """A page's records, beside the examples of `marks` if those have changed since."""
        return rows_for(self.matches(index), self.sheets[index], marks or self.marks, index)

    def has_read(self, index: int) -> bool:
        root = self.sheets[index].page.root
        return self.learned is not None and any(page.root is root for page, _ in self.learned.read)

    def misses(self, index: int) -> list[Miss]:
        """Where the wrapper and a labelled page's labels differ, as `check` would report it."""
        return score(self.wrapper, [self.examples[index]]).misses if self.wrapper else []

    def questions(self, index: int) -> list[Asked]:
        """Those that the user has not answered yet, best first."""
        answered = {key for key, _ in self.marks.pages[index].confirmed}
        return [asked for asked in self._questions.get(index, ()) if asked.key not in answered]

    @cached_property
    def _questions(self) -> dict[int, list[Asked]]:
        by_page: dict[int, list[Asked]] = {}
        if self.learned is None:
            return by_page
        indexes = {sheet.page.root: index for index, sheet in enumerate(self.sheets)}
        # One about a whole page has no values to choose from, and is among that page's doubts.
        for question in (one for one in self.learned.questions if one.record):
            index = indexes[self.learned.read[question.page][0].root]
            with suppress(PageError):  # The page is too large to show.
                by_page.setdefault(index, []).append(Asked.of(question, self.sheets[index], self.marks))
        return by_page


def _suggested_rules(marks: Marks) -> TreeWrapper | None:
    """Those of the columns that are still fields, under their present names."""
    if (wrapper := marks.suggested) is None:
        return None
    taught = marks.taught_fields()
    names = {
        one.column: name
        for name, one in marks.fields.items()
        if one.column in wrapper.fields and name in taught
    }
    return renamed(keeping(wrapper, list(names)), names) if names else None


def _without_guesses(marks: Marks, fields: Container[str]) -> Marks:
    def kept(page: PageMarks) -> PageMarks:
        groups = ([p for p in group if not (p.is_guessed and p.field in fields)] for group in page.groups)
        return replace(
            page, groups=tuple(tuple(one) for one in groups if any(p.value is not None for p in one))
        )

    return replace(marks, pages=tuple(map(kept, marks.pages)))


def _evidence(pages: Sequence[Page]) -> list[Page]:
    """The first of them, and always at least one."""
    sizes = accumulate(len(page.source) for page in pages[:EVIDENCE_PAGES])
    return list(pages[: max(1, sum(size <= EVIDENCE_CHARACTERS for size in sizes))])
