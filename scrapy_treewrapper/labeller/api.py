"""The calls that the browser makes, with their arguments checked."""

from __future__ import annotations

import inspect
from collections.abc import Callable, Sequence
from dataclasses import asdict
from typing import Any, TypeAlias

from ..errors import LabelError
from ..examples.scoring import score
from ..labels import read_labels
from ..wrappers import load
from .choices import choices_for, likely_field, wider
from .edits import Editor
from .grouping import Layout
from .marks import Marks
from .state import found_json, state_json
from .view import Look, safe_copy
from .workspace import Workspace

Json: TypeAlias = dict[str, Any]

_ROUTES = ("state", "learn", "doubts", "copy", "choices", "edit", "undo", "redo", "save")
_ROW_EDITS = ("accept_record", "accept_page", "reject_record", "reject_value")
# These name no record or value by its position, so they are safe however out of date the tab is.
_TIMELESS_EDITS = ("pick", "set_next_page", "rename_field", "remove_field", "set_list", "set_number")
_EDITS = (
    *_ROW_EDITS,
    *_TIMELESS_EDITS,
    *("remove_value", "remove_record", "move_value", "join_records", "forgive_record", "forgive_value"),
)
_TYPES = {"int": int, "str": str, "bool": bool, "Json": dict}


class BadRequest(Exception):
    """A request that the labeller's own page would never make."""


class Api:
    def __init__(self, workspace: Workspace, snippets: Sequence[tuple[str, str]] = ()) -> None:
        """`snippets` are the titled lines that the user is shown to paste, after saving."""
        self._workspace = workspace
        self._snippets = snippets

    def call(self, route: str, arguments: Json) -> Json:
        if route not in _ROUTES:
            raise BadRequest("There is no such route.")
        method = getattr(self, route)
        _check_arguments(method, arguments)
        if arguments.get("page", 0) >= len(self._workspace.sheets):
            raise BadRequest("There is no such page.")
        return dict(method(**arguments))

    def state(self, page: int) -> Json:
        return state_json(self._workspace, page, *self._workspace.current)

    def learn(self, page: int) -> Json:
        lesson = self._workspace.lesson()
        marks, revision = self._workspace.current
        found = found_json(lesson, page) if lesson.marks is marks else None
        return {**state_json(self._workspace, page, marks, revision), "found": found}

    def doubts(self, page: int) -> Json:
        revision = self._workspace.current[1]
        lesson = self._workspace.lesson()
        doubts = []
        for index in range(len(lesson.sheets)):
            if self._workspace.current[1] != revision:  # Another click has made this answer useless.
                break
            doubts.append(lesson.doubts(index))
        return {"page": page, "revision": revision, "doubts": doubts}

    def copy(self, page: int, look: str) -> Json:
        if look not in (known.value for known in Look):
            raise BadRequest("There is no such look.")
        return safe_copy(self._workspace.sheets[page], Look(look))

    def choices(self, page: int, node: int, run: str, selected: str) -> Json:
        """What a click can mean, each with the field that it most likely is."""
        sheet = self._workspace.sheets[page]
        self._check_node(page, node)
        marks = self._workspace.editor(page).marks
        picks = list(marks.pages[page].picks())
        layout = Layout(sheet, picks, marks.fields)
        offered = []
        for choice in choices_for(sheet, sheet.elements[node], run, selected):
            is_taken = any(pick.node == choice.node and pick.value == choice.value for pick in picks)
            field = None if is_taken else likely_field(sheet, choice, layout.picks_like(choice.node))
            offered.append({**asdict(choice), "taken": is_taken, "field": field})
        around = wider(sheet.elements[node])
        return {"choices": offered, "wider": None if around is None else sheet.numbers[around]}

    def edit(self, page: int, revision: int, action: str, details: Json) -> Json:
        if action not in _EDITS:
            raise BadRequest("There is no such edit.")
        _check_arguments(
            getattr(Editor(self._workspace.sheets, self._workspace.marks, page, ()), action), details
        )
        if "node" in details:
            self._check_node(page, details["node"])

        def change() -> Marks:
            if action not in _TIMELESS_EDITS and revision != self._workspace.current[1]:
                raise LabelError("The labels had just changed, so nothing was done. Try that again.")
            editor = self._workspace.editor(page, with_rows=action in _ROW_EDITS)
            try:
                changed: Marks = getattr(editor, action)(**details)
            except LookupError:
                raise BadRequest("That record, value or field is no longer there.") from None
            return changed

        self._workspace.edit(page, change)
        return self.state(page)

    def undo(self, page: int) -> Json:
        changed = self._workspace.undo()
        return self.state(page if changed is None else changed)

    def redo(self, page: int) -> Json:
        changed = self._workspace.redo()
        return self.state(page if changed is None else changed)

    def save(self) -> Json:
        """Save, then check what is on disk as `scrapy treewrapper check` would."""
        workspace = self._workspace
        lesson = workspace.save()
        wrapper = load(workspace.wrapper_path)
        fit = score(wrapper, read_labels(workspace.labels_path)).values
        warnings = list(lesson.warnings)
        if fit.wrong:
            warnings.append(f"Values that it gives although your labels rule them out: {fit.wrong}.")
        if doubtful := [str(index + 1) for index in range(len(lesson.sheets)) if lesson.doubts(index)]:
            warnings.append(f"Pages that still look doubtful: {', '.join(doubtful)}.")
        return {
            "wrapper": str(workspace.wrapper_path),
            "labels": str(workspace.labels_path),
            "reproduced": fit.right,
            "labelled": fit.labelled,
            "pages": len(lesson.sheets),
            "records": sum(len(wrapper.extract(sheet.page)) for sheet in lesson.sheets),
            "url_patterns": wrapper.url_patterns,
            "warnings": warnings,
            "snippets": self._snippets,
        }

    def _check_node(self, page: int, node: int) -> None:
        if node >= len(self._workspace.sheets[page].elements):
            raise BadRequest("There is no such element.")


def _check_arguments(method: Callable[..., object], arguments: Json) -> None:
    """The arguments must be exactly those that `method` declares, and no number may be negative."""
    wanted = {name: _TYPES[one.annotation] for name, one in inspect.signature(method).parameters.items()}
    given = {name: type(value) for name, value in arguments.items() if type(value) is not int or value >= 0}
    if given != wanted or len(given) != len(arguments):
        raise BadRequest(f"{method.__name__} takes these arguments: {', '.join(wanted) or 'none'}.")
