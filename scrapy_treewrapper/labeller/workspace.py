"""The labels being made, their history, and the files that they are saved to."""

from __future__ import annotations

import os
import threading
from collections import deque
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TypeVar

from ..errors import LabelError, StoredFileError
from ..labels.files import write_entries
from ..storage.files import save_with_backup
from .edits.base import Editor
from .effects import effect_of
from .examples import entries_of
from .guesses import has_guesses, reconciled
from .marks import Marks, PageMarks
from .preview import Preview
from .resuming import State
from .sheet import Sheet
from .suggestions import PAGES, SuggestedTable, Suggestions

_Editor = TypeVar("_Editor", bound=Editor)
_PREVIEWS_KEPT = 8


@dataclass(frozen=True)
class _Change:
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
        #: It only ever grows: a page that is closed, or whose adding is undone, is marked as closed.
        self.sheets = list(sheets)
        self.labels_path, self.wrapper_path = labels_path, wrapper_path
        #: The marks and their revision, which are always replaced together.
        self.current = (marks, 0)
        #: The last revision that may have moved a record or a value to another position.
        self.last_move = 0
        #: The marks that the wrapper file was learned from.
        self.saved: Marks | None = None
        #: Where the wrapper is kept that the first save replaced.
        self.backup: Path | None = None
        self.undone: list[_Change] = []
        self.done: list[_Change] = []
        self.url_patterns = url_patterns
        self._on_disk = self._read_label_file()
        #: The latest few, as an edit is weighed against the one before it.
        self._previews: deque[Preview] = deque(maxlen=_PREVIEWS_KEPT)
        self._suggestions: dict[tuple[int, ...], Suggestions] = {}
        # Learning has its own lock, so that it never holds up a click.
        self._editing, self._learning = threading.Lock(), threading.Lock()

    @property
    def marks(self) -> Marks:
        return self.current[0]

    def preview(self, marks: Marks | None = None) -> Preview:
        """What these marks, or the latest, teach. Callers that waited share one run of the learner."""
        with self._learning:
            wanted = marks or self.marks
            if (preview := self._learned_from(wanted)) is None:
                self._previews.append(preview := Preview.learn(self.sheets, wanted, self.url_patterns))
            return preview

    def effect_on(self, preview: Preview) -> str:
        """Of the last action, if what came before it was ever shown."""
        before = self._learned_from(self.done[-1].marks) if self.done and not self.undone else None
        return effect_of(before, preview) if before else ""

    def _learned_from(self, marks: Marks) -> Preview | None:
        return next((preview for preview in tuple(self._previews) if preview.marks is marks), None)

    def suggestions(self, are_all_needed: bool = False) -> list[SuggestedTable]:
        suggestions = self._of_open_pages()
        return suggestions.first() if are_all_needed or self.marks.draft.number else suggestions.first(1)

    def known_suggestions(self) -> list[SuggestedTable]:
        """Without waiting for them."""
        return self._of_open_pages().found

    def _of_open_pages(self) -> Suggestions:
        indexes = tuple(self.marks.open_pages[:PAGES])
        return self._suggestions.setdefault(indexes, Suggestions({n: self.sheets[n] for n in indexes}))

    def editor(self, kind: type[_Editor], index: int) -> _Editor:
        marks = self.marks
        return kind(self.sheets[: len(marks.pages)], marks, index, self.preview, self.suggestions)

    def edit(self, index: int, change: Callable[[], Marks], moves: bool = True) -> None:
        with self._editing:
            before, after = self.marks, change()
            if after != before and has_guesses(before):
                after = reconciled(self.preview(before), after, self.preview)
            if after != before:
                self._become(after, moves)
                self.done.append(_Change(before, index))
                self.undone.clear()

    def add_page(self, sheet: Sheet) -> int:
        """Open a page, or open it again, and return its index."""
        with self._editing:
            if sheet.name not in (known.name for known in self.sheets):
                self.sheets.append(sheet)
            index = [known.name for known in self.sheets].index(sheet.name)
        self.edit(index, lambda: self._padded(self.marks).with_page(index, is_closed=False), moves=False)
        return index

    def undo(self) -> int | None:
        """Take back the last change, and return the index of its page."""
        return self._travel(self.done, self.undone)

    def redo(self) -> int | None:
        return self._travel(self.undone, self.done)

    def save(self) -> Preview:
        with self._editing:
            preview = self.preview()
            if preview.wrapper is None:
                raise LabelError(preview.error or "There is nothing to learn from yet. Label a value first.")
            self._write_labels(preview.marks)
            if self.saved is None:
                self.backup = save_with_backup(preview.wrapper.save, self.wrapper_path)
            else:
                preview.wrapper.save(self.wrapper_path)
            self.saved = preview.marks
            return preview

    def remember(self, marks: Marks) -> None:
        """Write what is needed, besides the labels, to carry on another day."""
        output = os.path.abspath(self.wrapper_path)
        with suppress(ValueError):  # It is on another drive.
            output = Path(os.path.relpath(output, self.labels_path.parent)).as_posix()
        State.of(marks, self.sheets, output, self.url_patterns).write(self.labels_path)

    def close(self) -> None:
        """Wait for a write that is under way, and start no more."""
        self._editing.acquire()

    def _padded(self, marks: Marks) -> Marks:
        later = (PageMarks(is_closed=True),) * (len(self.sheets) - len(marks.pages))
        return replace(marks, pages=marks.pages + later) if later else marks

    def _travel(self, source: list[_Change], destination: list[_Change]) -> int | None:
        with self._editing:
            if not source:
                return None
            left = _Change(self.marks, source[-1].index)
            self._become(self._padded(source[-1].marks))
            destination.append(left)
            return source.pop().index

    def _become(self, marks: Marks, moves: bool = True) -> None:
        self._write_labels(marks)
        revision = self.current[1] + 1
        self.last_move = revision if moves else self.last_move
        self.current = (marks, revision)

    def _write_labels(self, marks: Marks) -> None:
        if self._read_label_file() not in (self._on_disk, None):
            raise StoredFileError(
                f"{self.labels_path} was changed by another program, so this change was not made. "
                "Run the label command again to continue from that file."
            )
        entries = entries_of(marks, self.sheets)
        self.remember(marks)
        write_entries(self.labels_path, entries)
        self._on_disk = self._read_label_file()

    def _read_label_file(self) -> bytes | None:
        with suppress(OSError):
            return self.labels_path.read_bytes()
        return None
