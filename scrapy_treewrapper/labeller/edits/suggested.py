"""What the user does to the suggested table, until they use it."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

from ...errors import LabelError
from ..guesses import has_guesses
from ..marks import Marks, TableEdits, checked_name, dotted, holders_of, is_within
from ..suggestions import TickedTable, table_for
from .base import Editor


class SuggestionEditor(Editor):
    def choose_suggestion(self, number: int) -> Marks:
        return replace(self._given, draft=TableEdits(number))

    def keep_column(self, column: str, on: bool) -> Marks:
        """An inner list goes with its columns, and a column that is kept needs the lists around it."""
        columns = self._table.suggestion.fields
        related = [name for name in columns if is_within(name, column) or (on and name in holders_of(column))]
        return self._with_draft(ticks={**self._given.draft.ticks, **dict.fromkeys(related, on)})

    def keep_columns(self, on: bool) -> Marks:
        return self._with_draft(ticks=dict.fromkeys(self._table.suggestion.fields, on))

    def rename_column(self, column: str, name: str) -> Marks:
        """To name a column is to want it."""
        draft = self.keep_column(column, True).draft
        return replace(self._given, draft=replace(draft, names={**draft.names, column: checked_name(name)}))

    def dismiss_suggestion(self) -> Marks:
        return self._with_draft(is_dismissed=True)

    def accept_suggestion(self) -> Marks:
        if has_guesses(self._given) and not self._given.may_suggest:  # The second click of a double click.
            return self._given
        table = self._table
        names = list(table.kept.values())
        if twice := next((name for name in names if names.count(name) > 1), None):
            raise LabelError(f'Two columns are called "{dotted(twice)}". Rename one, or untick it.')
        if not names:
            raise LabelError("No column is ticked. Tick one, or click a value in the page.")
        return table.as_labels(self._given, self._index)

    @property
    def _table(self) -> TickedTable:
        if (
            not self._given.may_suggest
            or (table := table_for(self._suggestions(), self._given.draft)) is None
        ):
            raise LabelError("There is no suggested table any more.")
        return table

    def _with_draft(self, **changes: Any) -> Marks:
        return replace(self._given, draft=replace(self._given.draft, **changes))
