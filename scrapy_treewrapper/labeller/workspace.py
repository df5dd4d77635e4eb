"""The labels being made, their history, and the two files that they are saved to."""

from __future__ import annotations

import threading
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from ..errors import LabelError, StoredFileError
from ..labels.files import write_entries
from .edits import Editor
from .lesson import Lesson
from .marks import Marks
from .rows import anchored
from .sheet import Sheet


@dataclass(frozen=True)
class _Step:
    marks: Marks
    #: The page on which the change was made.
    index: int


class Workspace:
    """Writes the label file at every change, so that nothing is lost with the tab or the process."""

    def __init__(
        self,
        sheets: Sequence[Sheet],
        marks: Marks,
        labels_path: Path,
        wrapper_path: Path,
        url_patterns: Sequence[str] | None = None,
    ) -> None:
        self.sheets = sheets
        self.labels_path, self.wrapper_path = labels_path, wrapper_path
        #: The marks and their revision, which are always replaced together.
        self.current = (marks, 0)
        #: The marks that the wrapper file was learned from.
        self.saved: Marks | None = None
        self.undone: list[_Step] = []
        self.done: list[_Step] = []
        self._url_patterns = url_patterns
        self._on_disk = self._read_label_file()
        self._lesson: Lesson | None = None
        # Learning has its own lock, so that a slow learner never holds up a click.
        self._editing, self._learning = threading.Lock(), threading.Lock()

    @property
    def marks(self) -> Marks:
        return self.current[0]

    def lesson(self) -> Lesson:
        """What the latest marks teach. Callers that waited share one run of the learner."""
        with self._learning:
            if self._lesson is None or self._lesson.marks is not self.marks:
                self._lesson = Lesson.learn(self.sheets, self.marks, self._url_patterns)
            return self._lesson

    def editor(self, index: int, with_rows: bool = False) -> Editor:
        marks = self.marks
        groups = marks.pages[index].groups
        is_from_file = any(pick.node is None and pick.value is not None for group in groups for pick in group)
        rows = self.lesson().rows(index) if with_rows or is_from_file else []
        return Editor(self.sheets, marks.with_page(index, groups=anchored(groups, rows)), index, rows)

    def edit(self, index: int, change: Callable[[], Marks]) -> None:
        with self._editing:
            before, after = self.marks, change()
            if after != before:
                self._become(after)
                self.done.append(_Step(before, index))
                self.undone.clear()

    def undo(self) -> int | None:
        """Take back the last change, and return the index of its page."""
        return self._travel(self.done, self.undone)

    def redo(self) -> int | None:
        return self._travel(self.undone, self.done)

    def save(self) -> Lesson:
        with self._editing:
            lesson = self.lesson()
            if lesson.wrapper is None:
                raise LabelError(lesson.error or "There is nothing to learn from yet. Label a value first.")
            self._write_labels(lesson.marks)
            lesson.wrapper.save(self.wrapper_path)
            self.saved = lesson.marks
            return lesson

    def close(self) -> None:
        """Wait for a write that is under way, and start no more."""
        self._editing.acquire()

    def _travel(self, source: list[_Step], destination: list[_Step]) -> int | None:
        with self._editing:
            if not source:
                return None
            left = _Step(self.marks, source[-1].index)
            self._become(source[-1].marks)
            destination.append(left)
            return source.pop().index

    def _become(self, marks: Marks) -> None:
        self._write_labels(marks)
        self.current = (marks, self.current[1] + 1)

    def _write_labels(self, marks: Marks) -> None:
        if self._read_label_file() not in (self._on_disk, None):
            raise StoredFileError(
                f"{self.labels_path} was changed by another program, so this change was not made. "
                "Run the label command again to continue from that file."
            )
        write_entries(self.labels_path, list(marks.entries(self.sheets).values()))
        self._on_disk = self._read_label_file()

    def _read_label_file(self) -> bytes | None:
        with suppress(OSError):
            return self.labels_path.read_bytes()
        return None
