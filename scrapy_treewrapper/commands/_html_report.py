"""A score as one self-contained web page. Everything from a page or a user goes in as escaped text."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from html import escape
from importlib.resources import files
from string import Template

from ..examples.example import Label
from ..examples.scoring import Miss, Score, Tally
from ._score_text import COLUMNS, cells, figure, shared_start, verdict
from ._terminal import counted, printable

MAX_MISSES_FOR_A_FIELD = 500
_MAX_VALUES = 50
_MAX_LENGTH = 2000


def html_report(score: Score, wrapper_name: str, labels_name: str, threshold: float) -> str:
    by_field: dict[str, list[Miss]] = defaultdict(list)
    for miss in score.misses:
        by_field[miss.field].append(miss)
    failing = score.fields_under(threshold)
    rows, sections = [], []
    for number, (name, tally) in enumerate(score.fields.items()):
        anchor = f"field-{number}" if by_field[name] else None
        rows.append(_field_row(name, tally, anchor, name in failing))
        if anchor:
            sections.append(_misses_section(name, anchor, by_field[name]))
    template = files(__package__).joinpath("_html_report.html").read_text(encoding="utf-8")
    return Template(template).substitute(
        wrapper=_text(wrapper_name),
        labels=_text(labels_name),
        outcome="failed" if failing else "passed",
        verdict=_text(verdict(score, threshold)),
        value_f1=figure(score.values.f1),
        record_f1=figure(score.records.f1),
        pages=score.pages,
        miss_count=len(score.misses),
        columns="".join(f"<th>{column}</th>" for column in COLUMNS),
        fields="\n".join(rows),
        misses="\n".join(sections),
    )


def _field_row(name: str, tally: Tally, anchor: str | None, fails: bool) -> str:
    title = f'<a href="#{anchor}">{_text(name)}</a>' if anchor else _text(name)
    bar = f'<div class="bar"><div style="width: {tally.f1:.1%}"></div></div>' if tally.is_judged else ""
    counts = "".join(f"<td>{cell}</td>" for cell in cells(tally))
    return f'<tr class="{"failed" if fails else "passed"}"><th>{title}</th>{counts}<td>{bar}</td></tr>'


def _misses_section(name: str, anchor: str, misses: list[Miss]) -> str:
    rows = "\n".join(
        f"<tr><th>{_text(miss.place)}</th><td class='wanted'>{_values(miss.wanted, miss.found)}</td>"
        f"<td class='found'>{_values(miss.found, miss.wanted)}</td></tr>"
        for miss in misses[:MAX_MISSES_FOR_A_FIELD]
    )
    shown = f", the first {MAX_MISSES_FOR_A_FIELD} shown" * (len(misses) > MAX_MISSES_FOR_A_FIELD)
    return (
        f'<h2 id="{anchor}">{_text(name)} <small>{counted(len(misses), "record")}{shown}</small></h2>\n'
        '<table class="misses"><thead><tr><th>label</th><th>wanted</th><th>extracted</th></tr></thead>\n'
        f"<tbody>{rows}</tbody></table>"
    )


def _values(values: Sequence[Label], others: Sequence[Label]) -> str:
    """One side of a miss, with what the other side lacks marked."""
    if len(values) == len(others) == 1:
        return _marked_difference(str(values[0]), str(others[0]))
    shared = set(others)
    shown = [
        f"<div>{_text(str(v))}</div>" if v in shared else f"<div><mark>{_text(str(v))}</mark></div>"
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
    return escape(printable(text if len(text) <= _MAX_LENGTH else text[:_MAX_LENGTH] + "…"))
