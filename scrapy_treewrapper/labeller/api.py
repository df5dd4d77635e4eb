"""The calls that the browser makes, with their arguments checked."""

from __future__ import annotations

import inspect
import re
import shlex
from collections.abc import Callable, Sequence
from functools import partial
from urllib.parse import urljoin

from ..crawling.fetching.pagefiles import is_url
from ..errors import LabelError, PageError
from ..examples.scoring import score
from ..forms.searching import PLACEHOLDER
from ..labels import read_labels
from ..wrappers import load
from .choices import button_at, choices_for, search_box_at, wider, with_likely_fields
from .doubts import gaps, messages_on
from .edits import EDITORS, SuggestionEditor
from .edits.fields import FieldEditor
from .marks import DATE, Marks, dotted
from .rows import anchored, row_around
from .sheet import Sheet
from .spelling import day_first_among
from .state import Json, choice_json, found_json, state_json, suggestion_json, way_on
from .suggestions import table_for
from .view import Styling, safe_copy
from .workspace import Workspace

_ROUTES = (
    "state",
    "learn",
    "doubts",
    "look_ahead",
    "copy",
    "choices",
    "edit",
    "undo",
    "redo",
    "save",
    "add_page",
)
# These name a record or a value by its position, so they are refused from a tab that is out of date.
_POSITIONS = {"row", "record", "position"}
_POSITIONAL_EDITS = ("accept_page",)
# After these, every record and value is where it was.
_STILL_EDITS = ("rename_field", "confirm", "set_optional", "set_search")
_TYPES = {"int": int, "str": str, "bool": bool, "Json": dict}


class BadRequest(Exception):
    """A request that the labeller's own page would never make."""


class Api:
    def __init__(
        self,
        workspace: Workspace,
        snippets: Sequence[tuple[str, str]] = (),
        fetch: Callable[[str], Sheet] | None = None,
    ) -> None:
        """`snippets` are the titled lines to paste after saving. `fetch` gives the page at an address."""
        self._workspace = workspace
        self._snippets = snippets
        self._fetch = fetch

    def call(self, route: str, arguments: Json) -> Json:
        if route not in _ROUTES:
            raise BadRequest("There is no such route.")
        method = getattr(self, route)
        _check_arguments(method, arguments)
        if arguments.get("page", 0) >= len(self._workspace.marks.pages):
            raise BadRequest("There is no such page.")
        return dict(method(**arguments))

    def state(self, page: int) -> Json:
        return state_json(self._workspace, page, *self._workspace.current)

    def learn(self, page: int) -> Json:
        workspace = self._workspace
        suggestions = workspace.suggestions() if workspace.marks.may_suggest else []
        preview = workspace.preview()
        marks, revision = workspace.current
        state = state_json(workspace, page, marks, revision)
        if preview.marks is not marks:
            return {**state, "found": None}
        page = state["page"]
        suggestion = (
            suggestion_json(suggestions, marks, workspace.sheets[page]) if marks.may_suggest else None
        )
        found = found_json(preview, page)
        found["effect"] = workspace.effect_on(preview)
        return {**state, "found": found, "suggestion": suggestion}

    def doubts(self, page: int) -> Json:
        revision = self._workspace.current[1]
        preview = self._workspace.preview()
        doubts = []
        for index in range(len(preview.marks.pages)):
            if self._workspace.current[1] != revision:  # Another click has made this answer useless.
                break
            doubts.append(messages_on(preview, index))
        return {"page": page, "revision": revision, "doubts": doubts}

    def look_ahead(self, page: int) -> Json:
        """Works out, while the user reads, what their next steps may need."""
        workspace = self._workspace
        revision = workspace.current[1]
        workspace.sheets[page].candidates(0)
        tables = workspace.suggestions(are_all_needed=True) if workspace.marks.may_suggest else []
        return {"page": page, "revision": revision, "tables": len(tables)}

    def copy(self, page: int, look: str) -> Json:
        if look not in (known.value for known in Styling):
            raise BadRequest("There is no such look.")
        return safe_copy(self._workspace.sheets[page], Styling(look))

    def choices(self, page: int, node: int, run: str, selected: str, start: int = 0) -> Json:
        """What a click can mean, each with the field that it most likely is."""
        workspace, sheet = self._workspace, self._workspace.sheets[page]
        self._check_node(page, node)
        marks = workspace.marks
        groups = marks.pages[page].groups
        if marks.pages[page].has_unplaced_values:
            groups = anchored(groups, workspace.preview().rows(page, marks))
        picks = [pick for group in groups for pick in group]
        element = sheet.elements[node]
        offered = with_likely_fields(sheet, choices_for(sheet, element, run, selected, start), picks)
        return {
            "choices": [choice_json(choice, sheet) for choice in offered],
            "wider": sheet.number_of(wider(element)),
            "button": button_at(element),
            "search_box": search_box_at(element),
            "adds_a_column": self._adds_a_column(sheet, node),
        }

    def _adds_a_column(self, sheet: Sheet, node: int) -> bool:
        """Not if the table has that value already, or if it is outside its records."""
        marks = self._workspace.marks
        table = table_for(self._workspace.known_suggestions(), marks.draft) if marks.may_suggest else None
        if table is None or (row := row_around(node, table.rows(sheet))) is None:
            return False
        shown = (sheet.span(sheet.elements[pick.node]) for pick in row.picks if pick.node is not None)
        return not any(node in span for span in shown)

    def edit(self, page: int, revision: int, action: str, details: Json) -> Json:
        if action not in EDITORS:
            raise BadRequest("There is no such edit.")
        workspace = self._workspace
        keeps_suggested = action == "pick" and details.pop("keep_suggested", False) is True
        _check_arguments(getattr(workspace.editor(EDITORS[action], page), action), details)
        if "node" in details:
            self._check_node(page, details["node"])
        is_positional = action in _POSITIONAL_EDITS or _POSITIONS & details.keys()

        def change() -> Marks:
            if is_positional and not workspace.last_move <= revision <= workspace.current[1]:
                raise LabelError("The labels had just changed, so nothing was done. Try that again.")
            if workspace.marks.pages[page].is_closed:
                raise LabelError("This page has been closed, so nothing was done.")
            try:
                changed: Marks = getattr(workspace.editor(EDITORS[action], page), action)(**details)
            except LookupError:
                raise BadRequest("That record, value or field is no longer there.") from None
            return changed

        if keeps_suggested and workspace.marks.may_suggest:
            workspace.edit(page, lambda: workspace.editor(SuggestionEditor, page).accept_suggestion())
        workspace.edit(page, change, moves=action not in _STILL_EDITS)
        return self.state(page)

    def add_page(self, url: str) -> Json:
        url = url.strip().partition("#")[0]
        if not is_url(url) and url not in (sheet.name for sheet in self._workspace.sheets):
            here = next(filter(is_url, (sheet.page.url for sheet in self._workspace.sheets)), "https://")
            is_path = url.startswith(("/", "?")) or re.match(r"[a-z]+:(?!\d)", url)
            url = urljoin(here, url) if is_path else f"{here.partition('://')[0]}://{url}"
        known = (sheet for sheet in self._workspace.sheets if url in (sheet.name, sheet.page.url))
        if (sheet := next(known, None)) is None:
            if self._fetch is None:
                raise PageError("This labeller cannot download pages.")
            sheet = self._fetch(url)
        index = self._workspace.add_page(sheet)
        self._correct_date_orders(index)
        return self.state(index)

    def _correct_date_orders(self, index: int) -> None:
        """An order that was only assumed gives way to a page on which it makes impossible dates."""
        workspace = self._workspace
        marks = workspace.marks
        for name, field in marks.fields.items():
            is_kept = any(("date_order", name) in page.confirmed for page in marks.pages)
            if field.kind == DATE and field.is_day_first is None and not is_kept:
                findings = (match.finding for match in workspace.preview().matches(index) if match.finding)
                texts = [str(text) for one in findings for own, text in one.unclear if own == name]
                if (order := day_first_among(texts, workspace.sheets[index])) is not None:
                    editor = workspace.editor(FieldEditor, index)
                    workspace.edit(index, partial(editor.set_day_first, name, order), moves=False)

    def undo(self, page: int) -> Json:
        changed = self._workspace.undo()
        return self.state(page if changed is None else changed)

    def redo(self, page: int) -> Json:
        changed = self._workspace.redo()
        return self.state(page if changed is None else changed)

    def save(self) -> Json:
        """Save, then check what is on disk as `scrapy treewrapper check` would."""
        workspace = self._workspace
        preview = workspace.save()
        wrapper = load(workspace.wrapper_path)
        fit = score(wrapper, read_labels(workspace.labels_path)).values
        marks, taught = preview.marks, preview.marks.taught_fields()
        notes = list(preview.misfits)
        if fit.wrong:
            notes.append(f"Values that it gives although your labels rule them out: {fit.wrong}.")
        notes += [
            f'"{dotted(name)}" has no example, so it is left out.'
            for name in marks.fields
            if name not in taught
        ]
        doubts = [(index, message) for index in marks.open_pages for message in messages_on(preview, index)]
        return {
            "wrapper": str(workspace.wrapper_path),
            "labels": str(workspace.labels_path),
            "reproduced": fit.right,
            "labelled": fit.labelled,
            "pages": len(marks.open_pages),
            "records": sum(len(preview.matches(index)) for index in marks.open_pages),
            "url_patterns": wrapper.url_patterns,
            "notes": notes,
            "doubts": [{"page": index, "message": message} for index, message in doubts],
            "gaps": [*gaps(preview), *preview.weaknesses],
            "leads_to": next(
                filter(None, (way_on(wrapper, preview.sheets[n])["leads_to"] for n in marks.open_pages)), None
            ),
            "snippets": [*self._snippets, *self._search_snippets(marks)],
        }

    def _search_snippets(self, marks: Marks) -> list[tuple[str, str]]:
        if marks.search is None:
            return []
        (url, box), wrapper = marks.search, str(self._workspace.wrapper_path)
        words = ["scrapy", "treewrapper", "crawl", wrapper, url, "--form-field", f"{box}={PLACEHOLDER}"]
        return [("Or search the site", shlex.join([*words, "--query", "your words", "-O", "items.csv"]))]

    def _check_node(self, page: int, node: int) -> None:
        if node >= len(self._workspace.sheets[page].elements):
            raise BadRequest("There is no such element.")


def _check_arguments(method: Callable[..., object], arguments: Json) -> None:
    """The arguments must be those that `method` declares, and no number may be negative."""
    declared = inspect.signature(method).parameters
    needed = {name for name, one in declared.items() if one.default is one.empty}
    if not needed <= arguments.keys() <= declared.keys() or any(
        type(value) is not _TYPES[declared[name].annotation] or (type(value) is int and value < 0)
        for name, value in arguments.items()
    ):
        raise BadRequest(f"{method.__name__} takes these arguments: {', '.join(declared) or 'none'}.")
