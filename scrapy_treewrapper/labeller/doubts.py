"""Why a page deserves a look. A doubt stays until its cause is gone, or the user says that all is well."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ..errors import TreeWrapperError
from ..examples.example import dotted_labels
from ..health.diagnosis import says_it_is_empty
from ..health.problems import (
    FIELD_MISSING,
    RECORD_DOUBTFUL,
    RECORD_MISSED,
    VALUE_DISPUTED,
    VALUE_MISSED,
    VALUE_UNUSUAL,
)
from ..wrappers import Wrapper
from ..wrappers.base import Record
from .marks import RECORDS, dotted, holders_of
from .preview import Preview
from .rows import missed
from .spelling import first_unclear_date, label_of

_DISPUTES = (VALUE_DISPUTED, VALUE_MISSED, VALUE_UNUSUAL, RECORD_MISSED, RECORD_DOUBTFUL)
_DISMISSALS = {
    VALUE_DISPUTED: "Keep the value",
    VALUE_UNUSUAL: "Keep the value",
    VALUE_MISSED: "Leave it empty",
    RECORD_MISSED: "Leave it out",
    RECORD_DOUBTFUL: "Keep it as a record",
    FIELD_MISSING: "Leave it empty on this page",
    "no_records": "This page has no records",
    "date_order": "Keep this order",
    "url": "Let a crawl pass over it",
}


class PageDoubt(NamedTuple):
    message: str
    #: Empty for a doubt that cannot be waved away, since the wrapper contradicts the labels.
    kind: str = ""
    field: str = ""
    #: The rows that it is about.
    rows: tuple[int, ...] = ()

    @property
    def dismissal(self) -> str:
        """What the user decides by waving it away."""
        return _DISMISSALS.get(self.kind.partition(" ")[0], "Ignore this")

    @property
    def key(self) -> str:
        return self.kind and f"{self.kind} {self.field}"


def doubts_on(preview: Preview, index: int) -> list[PageDoubt]:
    page = preview.marks.pages[index]
    if preview.wrapper is None or page.is_closed:
        return []
    try:
        doubts = list(_contradictions(preview, index))
        if not page.complete:
            doubts += _suspicions(preview, preview.wrapper, index)
    except TreeWrapperError as error:
        return [PageDoubt(str(error))]
    url = preview.sheets[index].page.url
    if url and not preview.wrapper.applies_to(url) and preview.matches(index):
        patterns = " or ".join(preview.wrapper.url_patterns)
        fix = "Keep one of its records (✓) to include it." if page.is_blank else "Give another --url-pattern."
        doubts.append(
            PageDoubt(f"A crawl would pass over this page: its address is not {patterns}. {fix}", "url")
        )
    return [doubt for doubt in doubts if (doubt.kind, doubt.field) not in page.confirmed]


def messages_on(preview: Preview, index: int) -> list[str]:
    """All that is open on a page, the learner's questions included."""
    return [one.message for one in doubts_on(preview, index)] + [
        one.message for one in preview.questions(index)
    ]


def gaps(preview: Preview) -> Iterator[str]:
    """How often each field is empty, over all the pages."""
    filled = [_filled(match.record) for index in preview.marks.open_pages for match in preview.matches(index)]
    for name in _value_fields(preview):
        if not holders_of(name) and (count := sum(name not in names for names in filled)):
            yield f'"{name}" is empty in {count:,} of the {len(filled):,} records.'


def _contradictions(preview: Preview, index: int) -> Iterator[PageDoubt]:
    page = preview.marks.pages[index]
    if page.is_blank:
        return
    misses = preview.misses(index)
    for miss in misses[:3]:
        wanted, found = (
            ", ".join(f'"{v}"'[:80] for v in side) or "nothing" for side in (miss.wanted, miss.found)
        )
        yield PageDoubt(f'For "{miss.field}" your labels have {wanted}, but the wrapper gives {found}.')
    if len(misses) > 3:
        yield PageDoubt(f"The wrapper differs from your labels in {len(misses) - 3} more places here.")
    if not misses and any(missed(page.groups, preview.rows(index))):
        yield PageDoubt("The wrapper gives one of your values, but not in the record where you clicked it.")


def _suspicions(preview: Preview, wrapper: Wrapper, index: int) -> Iterator[PageDoubt]:
    page, sheet, matches = preview.marks.pages[index], preview.sheets[index], preview.matches(index)
    records = [match.record for match in matches]
    if not records and says_it_is_empty(sheet.page, wrapper.setting.profile):
        return
    names = {dotted(name): name for name in preview.marks.fields}
    # The wrapper's own check of empty fields relaxes as soon as an example lacks one, so it is made here.
    problems = [p for p in wrapper.problems(sheet.page, matches) if p.kind != FIELD_MISSING]
    # Where the learner has read the page, its questions say the same, and know what has been answered.
    for problem in (one for one in problems if one.kind not in _DISPUTES or not preview.has_read(index)):
        # What was confirmed for some records is not yet confirmed for others.
        kind = " ".join([problem.kind, *map(str, problem.records)])
        rows = problem.records if problem.kind in _DISPUTES else ()
        yield PageDoubt(problem.message, kind, names.get(problem.field or "", ""), rows)
    if not records and not problems:
        yield PageDoubt("This page gives no records.", "no_records")
    for name, field in preview.marks.fields.items():
        if field.is_day_first is None and (pick := first_unclear_date(name, field, page, sheet)):
            taken = f'"{pick.value}" is taken as {label_of(pick, field, sheet)}.'
            yield PageDoubt(f'{taken} If day and month are swapped, switch "day first".', "date_order", name)
    if records and all(problem.field or problem.kind in _DISPUTES for problem in problems):
        yield from _empty_fields(preview, index, records)


def _empty_fields(preview: Preview, index: int, records: Sequence[Record]) -> Iterator[PageDoubt]:
    filled = set().union(*map(_filled, records))
    groups = preview.marks.pages[index].groups
    where = f"all {len(records)} records of this page" if len(records) > 1 else "this page’s record"
    for name in _value_fields(preview):
        lacking = sum(any(pick.field == name and pick.value is None for pick in group) for group in groups)
        if (
            dotted(name) not in filled
            and lacking < len(records)
            and not preview.marks.fields[name].is_optional
        ):
            yield PageDoubt(
                f'"{dotted(name)}" is empty in {where}. If it is there, click it.', FIELD_MISSING, name
            )


def _value_fields(preview: Preview) -> list[str]:
    taught = preview.marks.taught_fields()
    return [name for name, field in preview.marks.fields.items() if name in taught and field.kind != RECORDS]


def _filled(record: Record) -> set[str]:
    return {name for name, _ in dotted_labels(record)}
