"""The labels and the learner's findings, in the form that the browser draws."""

from __future__ import annotations

from typing import Any

from ..errors import PageError
from ..values.links import absolute
from .lesson import Lesson
from .marks import Marks, Pick, picks_in
from .rows import Row
from .sheet import Sheet
from .workspace import Workspace

MAX_ROWS = 500


def state_json(workspace: Workspace, index: int, marks: Marks, revision: int) -> dict[str, Any]:
    page, lists = marks.pages[index], marks.list_fields()
    if workspace.saved is marks:
        status = f"Saved {workspace.wrapper_path.name}"
    else:
        status = f"Labels are kept in {workspace.labels_path.name}"
    return {
        "page": index,
        "revision": revision,
        "status": status,
        "can_undo": bool(workspace.done),
        "can_redo": bool(workspace.undone),
        "pages": [
            {"address": sheet.page.url or sheet.name, "is_labelled": not one.is_blank}
            for sheet, one in zip(workspace.sheets, marks.pages, strict=True)
        ],
        "fields": [
            {"name": name, "is_list": name in lists, "is_number": field.is_number}
            for name, field in marks.fields.items()
        ],
        "examples": [list(map(_pick_json, group)) for group in page.groups],
        "rejected_records": [list(map(_pick_json, picks_in(record))) for record in page.rejected_records],
        "rejected_values": list(map(_pick_json, page.rejected_values)),
        "next_page": page.next_page,
        "complete": page.complete,
    }


def found_json(lesson: Lesson, index: int) -> dict[str, Any]:
    sheet, error = lesson.sheets[index], lesson.error
    try:
        rows = lesson.rows(index)
        next_page = lesson.wrapper.next_page(sheet.page) if lesson.wrapper else None
        next_links = _links_to(next_page or lesson.marks.pages[index].next_page, sheet)
    except PageError as too_large:
        rows, next_page, next_links, error = [], None, [], str(too_large)
    agreed = {row.example: row.agreed for row in rows}
    return {
        "has_wrapper": lesson.wrapper is not None,
        "error": error,
        "warnings": lesson.warnings,
        "problems": lesson.doubts(index),
        "total": len(rows),
        "rows": [_row_json(row, sheet) for row in rows[:MAX_ROWS]],
        # For each example, the positions of the values that the wrapper does not give.
        "missed": [
            [
                at
                for at, pick in enumerate(group)
                if pick.value is not None and pick not in agreed.get(number, ())
            ]
            for number, group in enumerate(lesson.marks.pages[index].groups)
        ],
        "next_page": next_page,
        "next_links": next_links,
    }


def _pick_json(pick: Pick) -> dict[str, Any]:
    return {"field": pick.field, "value": pick.value, "node": pick.node}


def _row_json(row: Row, sheet: Sheet) -> dict[str, Any]:
    labelled = set(row.agreed.values())
    return {
        "example": row.example,
        "nodes": [sheet.numbers.get(element) for element in row.match.elements],
        "values": [{**_pick_json(pick), "is_example": at in labelled} for at, pick in enumerate(row.picks)],
    }


def _links_to(address: str | None, sheet: Sheet) -> list[int]:
    if address is None:
        return []
    links = (link for root in sheet.page.roots() for link in root.iter("a") if link.get("href"))
    return [sheet.numbers[a] for a in links if absolute(sheet.page.base_url, a.get("href", "")) == address]
