"""The labels and the learner's findings, in the form that the browser draws."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any, TypeAlias

from ..errors import PageError
from ..health.problems import FIELD_MISSING
from ..values.links import absolute
from ..wrappers import Wrapper
from .choices import Choice
from .doubts import PageDoubt, doubts_on
from .marks import Marks, Pick, is_within
from .preview import Preview
from .questions import Asked
from .rows import ShownRow, missed
from .sheet import Sheet
from .spelling import first_unclear_date, takes_day_first
from .suggestions import SuggestedTable, table_for
from .workspace import Workspace

Json: TypeAlias = dict[str, Any]

MAX_ROWS = 500
_SAMPLES = 3


def state_json(workspace: Workspace, index: int, marks: Marks, revision: int) -> Json:
    if marks.pages[index].is_closed:
        index = min(marks.open_pages, key=lambda other: (other < index, abs(other - index)))
    page, sheets = marks.pages[index], workspace.sheets
    if workspace.saved is marks:
        status = f"Saved {workspace.wrapper_path.name}"
    else:
        status = f"Labels are kept in {workspace.labels_path.name}"
    lists, taught = marks.list_fields(), marks.taught_fields()
    return {
        "page": index,
        "revision": revision,
        "status": status,
        "can_undo": bool(workspace.done),
        "can_redo": bool(workspace.undone),
        "may_suggest": marks.may_suggest,
        "pages": [
            {
                "address": sheet.page.url or sheet.name,
                "is_labelled": not one.is_blank,
                "is_closed": one.is_closed,
            }
            for sheet, one in zip(sheets, marks.pages, strict=False)
        ],
        "fields": [
            {
                "name": name,
                "kind": field.kind,
                "is_list": name in lists,
                "has_examples": name in taught,
                "date_order": _date_order(name, marks, sheets),
            }
            for name, field in marks.fields.items()
        ],
        "examples": [list(map(_pick_json, group)) for group in page.groups],
        "rejected_records": [list(map(_pick_json, one.described_by)) for one in page.rejected_records],
        "rejected_nodes": [[one.node] for one in page.rejected_records if one.node is not None],
        "rejected_values": list(map(_pick_json, page.rejected_values)),
        "next_page": page.next_page,
        "complete": page.complete,
        "search": marks.search and marks.search[1],
    }


def found_json(preview: Preview, index: int) -> Json:
    sheet, error = preview.sheets[index], preview.error
    try:
        rows, questions = preview.rows(index), preview.questions(index)
        way = way_on(preview.wrapper, sheet)
        next_links = _links_to(way["next_page"] or preview.marks.pages[index].next_page, sheet)
    except PageError as too_large:
        rows, questions, way, next_links, error = [], [], way_on(None, sheet), [], str(too_large)
    return {
        "has_wrapper": preview.wrapper is not None,
        "error": error,
        "warnings": [*preview.misfits, *preview.weaknesses],
        "doubts": list(map(_doubt_json, doubts_on(preview, index))),
        "questions": list(map(_question_json, questions)),
        **_table_json(rows, [node for question in questions for node in question.nodes]),
        "missed": missed(preview.marks.pages[index].groups, rows),
        **way,
        "next_links": next_links,
    }


def way_on(wrapper: Wrapper | None, sheet: Sheet) -> Json:
    """Where a crawl would go from this page, and its address if that page can be added."""
    onward = wrapper.onward(sheet.page) if wrapper else None
    is_whole_page = onward and onward.call and not onward.call.headers
    return {
        "leads_to": onward and str(onward.call),
        "next_page": onward.address if onward and is_whole_page else None,
    }


def suggestion_json(suggestions: Sequence[SuggestedTable], marks: Marks, sheet: Sheet) -> Json | None:
    if (table := table_for(suggestions, marks.draft)) is None:
        return None
    try:
        rows = table.suggestion.rows(sheet)
    except PageError:
        return None
    # A page with one record, or without this column, shows too little of it.
    elsewhere = (
        table.suggestion.rows(other) for other in table.suggestion.sheets.values() if other is not sheet
    )
    here = [pick for row in rows for pick in row.picks]
    picks = [*here, *(pick for found in elsewhere for row in found for pick in row.picks)]
    return {
        "number": marks.draft.number % len(suggestions),
        "count": len(suggestions),
        "is_touched": bool(marks.draft.names or marks.draft.ticks),
        "columns": [
            {
                "column": column,
                "name": table.name_of(column),
                "is_kept": column in table.kept,
                "samples": list(dict.fromkeys(p.value for p in picks if p.field == column))[:_SAMPLES],
                "node": next((pick.node for pick in here if is_within(pick.field, column)), None),
            }
            for column in table.suggestion.fields
        ],
        "fields": [{"name": name, "kind": field.kind} for name, field in table.fields.items()],
        **_table_json(table.rows(sheet)),
        **way_on(table.suggestion.wrapper, sheet),
    }


def _date_order(name: str, marks: Marks, sheets: Sequence[Sheet]) -> str | None:
    """ "day" or "month", if the order decides what one of the field's examples means."""
    field = marks.fields[name]
    for sheet, page in zip(sheets, marks.pages, strict=False):
        if first_unclear_date(name, field, page, sheet):
            return "day" if takes_day_first(field, sheet) else "month"
    return None


def choice_json(choice: Choice, sheet: Sheet) -> Json:
    content = choice._asdict()
    content["node"] = sheet.numbers[content.pop("source")]
    return content


def _pick_json(pick: Pick) -> Json:
    return {
        "field": pick.field,
        "value": pick.value,
        "node": pick.node,
        "start": pick.start,
        "inner": pick.inner,
        "is_guessed": pick.is_guessed,
    }


def _doubt_json(doubt: PageDoubt) -> Json:
    return {
        "message": doubt.message,
        "key": doubt.key,
        "field": doubt.field if doubt.kind == FIELD_MISSING else None,
        "dismissal": doubt.dismissal,
        "row": next(iter(doubt.rows), None),
    }


def _question_json(question: Asked) -> Json:
    return {
        "key": question.key,
        "message": question.message,
        "field": question.field,
        "nodes": question.nodes,
        "answers": [list(map(_pick_json, answer)) for answer in question.answers],
    }


def _table_json(rows: Sequence[ShownRow], asked_nodes: Sequence[int] = ()) -> Mapping[str, Any]:
    def row_json(row: ShownRow) -> Json:
        starts = {at: pick.start for pick, at in row.agreed.items() if not pick.is_guessed}
        return {
            "example": row.example if starts or not row.agreed else None,
            "nodes": row.nodes,
            "is_asked": any(map(row.holds, asked_nodes)),
            "values": [
                {**_pick_json(pick), "start": starts.get(at, 0), "is_example": at in starts}
                for at, pick in enumerate(row.picks)
            ],
        }

    return {"total": len(rows), "rows": list(map(row_json, rows[:MAX_ROWS]))}


def _links_to(address: str | None, sheet: Sheet) -> list[int]:
    if address is None:
        return []
    links = (link for root in sheet.page.roots() for link in root.iter("a") if link.get("href"))
    return [sheet.numbers[a] for a in links if absolute(sheet.page.base_url, a.get("href", "")) == address]
