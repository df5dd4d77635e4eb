"""A score or a repair as one self-contained web page. What is from a page or a user goes in as text."""

from __future__ import annotations

from collections.abc import Sequence
from html import escape
from importlib.resources import files
from itertools import groupby
from string import Template

from ...examples.example import Label, dotted_labels, labels_in
from ...examples.scoring import Cause, Miss, Score, Tally
from ...privacy.masking import masked
from .comparison import HEADS, LOST, ComparedRecord, FieldComparison
from .scores import COLUMNS, by_record, cells, figure, listed, shared_start, spelled, verdict
from .terminal import counted, printable

MAX_RECORDS_SHOWN = 500
_MAX_VALUES = 50
_MAX_LENGTH = 2000
_CONTEXT_FIELDS = 4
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


def html_report(score: Score, wrapper_name: str, labels_name: str, threshold: float, notes: list[str]) -> str:
    """`notes` are the terminal's remarks on the labels as a whole."""
    records = by_record(score.misses)
    shown = records[:MAX_RECORDS_SHOWN]
    anchors: dict[str, str] = {}  # Each field leads to its first miss.
    sections = []
    for (page, url), numbered in groupby(enumerate(shown), lambda pair: (pair[1][0].page, pair[1][0].url)):
        sections.append(_page_heading(page, url))
        for number, misses in numbered:
            sections.append(_record_section(misses, f"miss-{number}"))
            anchors = {miss.field: f"miss-{number}" for miss in misses} | anchors
    if len(records) > len(shown):
        sections.append(f'<p class="note">{counted(len(records) - len(shown), "more record")} not shown.</p>')
    failing = score.fields_under(threshold)
    rows = [
        _field_row(name, tally, anchors.get(name), name in failing) for name, tally in score.fields.items()
    ]
    body = _template("check.html").substitute(
        wrapper=_text(wrapper_name),
        labels=_text(labels_name),
        pages=counted(score.pages, "page"),
        outcome="failed" if failing else "passed",
        verdict=_text(verdict(score, threshold)),
        notes="".join(f"<p>{_text(note)}</p>" for note in notes),
        value_f1=figure(score.values.f1),
        record_f1=figure(score.records.f1),
        missed=score.values.missed,
        wrong=score.values.wrong,
        columns="".join(f"<th>{column}</th>" for column in COLUMNS),
        fields="\n".join(rows),
        totals=_total_row("all values", score.values) + _total_row("whole records", score.records),
        misses="\n".join(["<h2>Misses</h2>", *sections]) if sections else "",
    )
    return _page(f"Check of {wrapper_name}", body)


def repair_report(
    changes: Sequence[FieldComparison],
    wrapper_name: str,
    pages: int,
    notes: list[str],
    sample: ComparedRecord | None,
) -> str:
    lost = [change.name for change in changes if change.outcome == LOST]
    summary = f"Not found again: {', '.join(lost)}." if lost else "Every field has a rule for the new pages."
    parts = [
        f'<h1>{_text(wrapper_name)}</h1><p class="note">repaired from {counted(pages, "page")}</p>',
        f'<p class="verdict {"failed" if lost else "passed"}">{_text(summary)}</p>',
        *(f"<p>{_text(note)}</p>" for note in notes),
        _sample_section(sample) if sample else "",
        '<p class="note">For each field below, check that the last column holds the same kind of value as '
        "the first. A row is not one record, since the pages may show other records by now.</p>",
        *map(_change_section, changes),
    ]
    return _page(f"Repair of {wrapper_name}", "\n".join(parts))


def _sample_section(sample: ComparedRecord) -> str:
    every = {"Before the change": sample.known, "The old wrapper now": sample.old, "Repaired": sample.new}
    sides = {head: record for head, record in every.items() if record is not None}

    def cell(head: str, name: str) -> str:
        values = [value for _, value in dotted_labels({name: sides[head].get(name)})]
        return f'<td data-head="{head}">{_text(listed(values))}</td>'

    rows = (
        f"<tr><th>{_text(name)}</th>{''.join(cell(head, name) for head in sides)}</tr>" for name in sample.new
    )
    heads = "".join(f"<th>{head}</th>" for head in ("field", *sides))
    return (
        f"<h2>One whole record <small>{_text(sample.page)}</small></h2>"
        f'<table class="change"><thead><tr>{heads}</tr></thead><tbody>{"".join(rows)}</tbody></table>'
    )


def _change_section(change: FieldComparison) -> str:
    heads = "".join(f"<th>{head}</th>" for head in HEADS)
    lines = (zip(HEADS, row, strict=True) for row in change.values)
    rows = "\n".join(
        "<tr>" + "".join(f'<td data-head="{head}">{_text(value)}</td>' for head, value in line) + "</tr>"
        for line in lines
    )
    return (
        f'<h2 class="{change.outcome}">{_text(change.name)} <small class="outcome">{change.outcome}</small>'
        f"<small>{_text(change.amount)}</small></h2>"
        + "".join(f"<p><i>{caption}</i> <code>{_text(rule)}</code></p>" for caption, rule in change.rules())
        + (
            f'<table class="change"><thead><tr>{heads}</tr></thead><tbody>{rows}</tbody></table>'
            if rows
            else ""
        )
    )


def _page(title: str, body: str) -> str:
    return _template("web_page.html").substitute(title=_text(title), body=body)


def _template(name: str) -> Template:
    return Template(files(__package__).joinpath(name).read_text(encoding="utf-8"))


def _field_row(name: str, tally: Tally, anchor: str | None, fails: bool) -> str:
    title = f'<a href="#{anchor}">{_text(name)}</a>' if anchor else _text(name)
    bar = f'<div class="bar"><div style="width: {tally.f1:.1%}"></div></div>' if tally.is_judged else ""
    counts = "".join(f"<td>{cell}</td>" for cell in cells(tally))
    return f'<tr class="{"failed" if fails else "passed"}"><th>{title}</th>{counts}<td>{bar}</td></tr>'


def _total_row(name: str, tally: Tally) -> str:
    return f"<tr><th>{name}</th>{''.join(f'<td>{cell}</td>' for cell in cells(tally))}<td></td></tr>"


def _page_heading(page: str, url: str) -> str:
    address = "" if url == page else _text(url) or "no address is known"
    return f"<h3>{_text(page)} <small>{address}</small></h3>"


def _record_section(misses: list[Miss], anchor: str) -> str:
    first = misses[0]
    kinds = dict.fromkeys(_HEADINGS.get(miss.cause, "Wrong value") for miss in misses)
    is_one_cause = len({miss.cause for miss in misses}) == 1
    context = "".join(
        f"<span><i>{_text(name)}</i> {_text(listed(labels_in(value)))}</span>"
        for name, value in list(first.context.items())[:_CONTEXT_FIELDS]
    )
    rows = "\n".join(
        f"<tr><th>{_text(miss.field)}</th><td class='wanted' "
        f"data-head='wanted'>{_values(miss.wanted, miss.found)}</td>"
        f"<td class='found' data-head='extracted'>{_values(miss.found, miss.wanted)}</td>"
        f"<td class='count'>{_counts(miss)}</td></tr>"
        + ("" if is_one_cause else f"<tr class='why'><td></td><td colspan='3'>{miss.cause.value}</td></tr>")
        for miss in misses
    )
    return (
        f'<section id="{anchor}"><h4>{", ".join(kinds).capitalize()} <small>{_text(first.place)}</small></h4>'
        f'<p class="record">{context}</p>'
        + (f'<p class="why">{first.cause.value}</p>' if is_one_cause else "")
        + '<table class="misses"><thead><tr><th>field</th><th>wanted</th><th>extracted</th><th>counts as</th>'
        f"</tr></thead>\n<tbody>{rows}</tbody></table></section>"
    )


def _counts(miss: Miss) -> str:
    return ", ".join(
        f"{count} {word}" for word, count in (("missed", miss.missed), ("wrong", miss.wrong)) if count
    )


def _values(values: Sequence[Label], others: Sequence[Label]) -> str:
    """One side of a miss, with what the other side lacks marked."""
    if len(values) == len(others) == 1 and not isinstance(values[0], bool):
        return _marked_difference(spelled(values[0]), spelled(others[0]))
    shared = set(others)
    shown = [
        f"<div>{_text(spelled(v))}</div>" if v in shared else f"<div><mark>{_text(spelled(v))}</mark></div>"
        for v in values[:_MAX_VALUES]
    ]
    if len(values) > _MAX_VALUES:
        shown.append(f"<i>and {len(values) - _MAX_VALUES} more</i>")
    return "".join(shown) or "<i>nothing</i>"


def _marked_difference(text: str, other: str) -> str:
    start = shared_start(text, other)
    end = len(text) - shared_start(text[start:][::-1], other[start:][::-1])
    return f"{_text(text[:start])}<mark>{_text(text[start:end])}</mark>{_text(text[end:])}"


def _text(text: str) -> str:
    text = masked(text)
    return escape(printable(text if len(text) <= _MAX_LENGTH else text[:_MAX_LENGTH] + "…"))
