"""What a label file does not hold, but is needed to carry on: it is kept in a small file beside that one.

The label file always decides. Whatever here no longer fits it is ignored.
"""

from __future__ import annotations

import json
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from msgspec import to_builtins

from ..errors import StoredFileError
from ..storage.checked_json import checked_as
from ..storage.files import Format
from ..wrappers import loads
from ..wrappers.tree import TreeWrapper
from .marks import (
    BOOLEAN,
    DATE,
    KINDS,
    NUMBER,
    RECORDS,
    FieldChoices,
    Marks,
    PageMarks,
    Pick,
    TableEdits,
    holders_of,
)
from .sheet import Sheet
from .spelling import converted, label_of

STATE_FILE = Format("labeller-state", version=1, noun="labeller's state", max_bytes=32 * 2**20)


def state_path(labels_path: Path) -> Path:
    return labels_path.with_name(labels_path.name + ".state")


@dataclass(frozen=True)
class PageState:
    page: str
    url: str | None = None
    #: How many examples the page had if they were still grouped by the clicks alone.
    loose_examples: int = 0
    confirmed: frozenset[tuple[str, str]] = frozenset()
    #: A field, a node, and the text that was clicked there to give a number or a date.
    spellings: Sequence[tuple[str, int, str]] = ()
    #: The labels that were only guessed: for each, the number of its example, its field and its value.
    guesses: Sequence[tuple[int, str, str]] = ()


@dataclass(frozen=True)
class State:
    pages: Sequence[PageState] = ()
    fields: dict[str, FieldChoices] = field(default_factory=dict)
    suggestion: TableEdits = field(default_factory=TableEdits)
    #: The wrapper's file, relative to the label file.
    output: str | None = None
    url_patterns: Sequence[str] | None = None
    search: tuple[str, str] | None = None
    suggested: TreeWrapper | None = None

    def __post_init__(self) -> None:
        if any(one.kind not in KINDS for one in self.fields.values()):
            raise ValueError("A field has an unknown kind")

    @classmethod
    def of(cls, marks: Marks, sheets: Sequence[Sheet], output: str, patterns: Sequence[str] | None) -> State:
        pages = [_page_state(marks, marks.pages[index], sheets[index]) for index in marks.open_pages]
        return cls(pages, dict(marks.fields), marks.draft, output, patterns, marks.search, marks.suggested)

    @classmethod
    def read(cls, labels_path: Path) -> State:
        """Without its label file, a state is left over from other work."""
        path = state_path(labels_path)
        if not (labels_path.exists() and path.exists()):
            return cls()
        try:
            content = STATE_FILE.read(path)
            suggested = _wrapper_in(content.pop("suggested")) if "suggested" in content else None
            return replace(checked_as(content, cls, str(path)), suggested=suggested)
        except StoredFileError as error:
            raise StoredFileError(
                f"{error} You can delete {path.name}: no labels are lost with it."
            ) from None

    def write(self, labels_path: Path) -> None:
        content = to_builtins(self, enc_hook=TreeWrapper.as_file)
        for page in content["pages"]:
            page["confirmed"].sort()
        content["pages"] = [{key: value for key, value in page.items() if value} for page in content["pages"]]
        STATE_FILE.write(state_path(labels_path), {key: value for key, value in content.items() if value})

    def restored(self, marks: Marks, sheets: Sequence[Sheet]) -> Marks:
        """`marks`, which were read from the label file, with all that is remembered about them."""
        taught = marks.taught_fields()
        fields = {
            name: _merged(marks.fields[name], kept) if name in taught else kept
            for name, kept in self.fields.items()
            if all(self.fields.get(holder, FieldChoices()).kind == RECORDS for holder in holders_of(name))
        }
        fields |= {name: one for name, one in marks.fields.items() if name not in fields}
        marks = replace(
            marks, fields=fields, draft=self.suggestion, search=self.search, suggested=self.suggested
        )
        states = {page.page: page for page in self.pages}
        for index, sheet in enumerate(sheets):
            if state := states.get(sheet.name):
                marks = marks.with_page(index, **_restored_page(state, marks, marks.pages[index], sheet))
        return marks


def _page_state(marks: Marks, page: PageMarks, sheet: Sheet) -> PageState:
    spellings = [
        (pick.field, pick.node, pick.value)
        for pick in page.picks()
        if marks.fields[pick.field].kind in (NUMBER, DATE)
        and pick.node is not None
        and isinstance(pick.value, str)
    ]
    loose = 0 if page.settled else len(page.groups)
    numbered = (
        (number, pick) for number, group in enumerate(page.groups) for pick in group if pick.is_guessed
    )
    guesses = [_key_of(number, pick, marks, sheet) for number, pick in numbered]
    return PageState(sheet.name, sheet.written_url, loose, page.confirmed, spellings, guesses)


def _key_of(number: int, pick: Pick, marks: Marks, sheet: Sheet) -> tuple[int, str, str]:
    """A label that was edited in the file no longer has it, and so is the user's."""
    return number, pick.field, repr(label_of(pick, marks.fields[pick.field], sheet))


def _merged(labelled: FieldChoices, kept: FieldChoices) -> FieldChoices:
    """A text that looks like a date is what the user said that it is. For the rest, the labels show it."""
    is_open = labelled.kind == DATE and kept.kind not in (NUMBER, BOOLEAN, RECORDS)
    is_list = (
        labelled.is_list if labelled.is_list or kept.is_list or labelled.kind == RECORDS else kept.is_list
    )
    kind = kept.kind if is_open else labelled.kind
    column = kept.column if (kind, bool(is_list)) == (kept.kind, bool(kept.is_list)) else ""
    return replace(kept, kind=kind, is_list=is_list, column=column)


def _restored_page(state: PageState, marks: Marks, page: PageMarks, sheet: Sheet) -> dict[str, Any]:
    texts: dict[tuple[str, int | None], list[str]] = {}
    for name, node, text in state.spellings:
        texts.setdefault((name, node), []).append(text)
    is_placed = all(pick.node is not None for pick in page.picks())
    is_loose = is_placed and not page.complete and 0 < state.loose_examples == len(page.groups)

    def restored(number: int, pick: Pick) -> Pick:
        kind = marks.fields[pick.field]
        label = label_of(pick, kind, sheet)
        fitting = (
            one for one in texts.get((pick.field, pick.node), ()) if converted(one, kind, sheet) == label
        )
        is_guessed = _key_of(number, pick, marks, sheet) in state.guesses
        return replace(pick, value=next(fitting, pick.value), is_copied=not is_loose, is_guessed=is_guessed)

    groups = tuple(
        tuple(restored(number, pick) for pick in group) for number, group in enumerate(page.groups)
    )
    return {"groups": groups, "settled": page.settled and not is_loose, "confirmed": state.confirmed}


def _wrapper_in(content: object) -> TreeWrapper:
    if not isinstance(wrapper := loads(json.dumps(content).encode(), "the suggested table"), TreeWrapper):
        raise StoredFileError("The suggested table is no Tree-Wrapper.")
    return wrapper
