"""A score or a repair as one self-contained web page. What is from a page or a user goes in as text."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import groupby

from jinja2 import Environment, PackageLoader, StrictUndefined

from ...examples.example import Label, dotted_labels, labels_in
from ...examples.scoring import Cause, Score
from ...privacy.masking import masked
from ...storage.files import write_atomically
from .comparison import HEADS, LOST, ComparedRecord, FieldComparison
from .scores import COLUMNS, by_record, cells, figure, listed, shared_start, spelled, verdict
from .terminal import counted, printable, report

MAX_RECORDS_SHOWN = 500
_MAX_LENGTH = 2000
_HEADINGS = {
    Cause.REJECTED_RECORD: "Rejected record",
    Cause.EXTRA_RECORD: "Extra record",
    Cause.ABSENT_RECORD: "Extra record",
    Cause.NO_RECORD: "Missing record",
    Cause.REJECTED_VALUE: "Rejected value",
    Cause.OTHER_LINK: "Next-page link",
    Cause.NO_VALUE: "Missing value",
    Cause.NO_FIELD: "Unknown field",
}


def write_check_report(
    path: str, score: Score, wrapper_name: str, labels_name: str, threshold: float, notes: list[str]
) -> None:
    """`notes` are the terminal's remarks on the labels as a whole."""
    records = by_record(score.misses)
    shown = list(enumerate(records[:MAX_RECORDS_SHOWN]))
    _write(
        path,
        "check.html",
        score=score,
        wrapper=wrapper_name,
        labels=labels_name,
        verdict=verdict(score, threshold),
        failing=score.fields_under(threshold),
        notes=notes,
        columns=COLUMNS,
        pages=groupby(shown, lambda numbered: (numbered[1][0].page, numbered[1][0].url)),
        first_misses={miss.field: number for number, misses in reversed(shown) for miss in misses},
        not_shown=len(records) - len(shown),
    )


def write_repair_report(
    path: str,
    changes: Sequence[FieldComparison],
    wrapper_name: str,
    pages: int,
    notes: list[str],
    sample: ComparedRecord | None,
) -> None:
    lost = [change.name for change in changes if change.outcome == LOST]
    _write(
        path,
        "repair.html",
        changes=changes,
        wrapper=wrapper_name,
        pages=pages,
        notes=notes,
        sample=sample,
        lost=lost,
        heads=HEADS,
    )


def _write(path: str, template: str, **values: object) -> None:
    environment = Environment(
        loader=PackageLoader(__package__),
        autoescape=True,
        finalize=_fit_to_show,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    helpers = (
        cells,
        counted,
        dotted_labels,
        figure,
        labels_in,
        listed,
        spelled,
        around_difference,
        heading_of,
    )
    page = environment.get_template(template).render({one.__name__: one for one in helpers}, **values)
    write_atomically(path, page.encode(errors="replace"))
    report(f"Wrote {path}.")


def _fit_to_show(value: object) -> object:
    if type(value) is not str:  # A template's own markup is of a class of its own.
        return value
    text = masked(value)
    return printable(text if len(text) <= _MAX_LENGTH else text[:_MAX_LENGTH] + "…")


def heading_of(causes: Sequence[Cause]) -> str:
    return ", ".join(dict.fromkeys(_HEADINGS.get(cause, "Wrong value") for cause in causes)).capitalize()


def around_difference(value: Label, other: Label) -> tuple[str, str, str]:
    """What the value starts with as the other does, what differs, and what both end with."""
    text, compared = masked(spelled(value)), masked(spelled(other))
    start = shared_start(text, compared)
    end = len(text) - shared_start(text[start:][::-1], compared[start:][::-1])
    return text[:start], text[start:end], text[end:]
