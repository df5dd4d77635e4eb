"""Takes the values that could not be read for sure out of a page's records, and tells of them."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from ..health.problems import Problem, records_named, shown
from ..values.base import Unclear
from .extraction import Finding
from .model import Group

#: A CDN puts this in the place of anything that has an "@".
_PLACEHOLDER = "[email protected]"
_MASKED = "is masked for visitors without JavaScript"
_ADVICE = {
    "unclear_number": " Label such a value to show how it is meant.",
    "ambiguous_date": " Label a date that shows the order.",
}


def set_aside_unclear(group: Group, findings: list[Finding]) -> None:
    """Up to here each has held its place, so that no other rule put the next best value there."""
    for field in group.fields:
        name = field.name
        if field.group is not None:
            for finding in findings:
                set_aside_unclear(field.group, finding.inner[name])
        elif field.may_be_unclear:
            for number, finding in enumerate(findings):
                found = finding.values[name]
                if unclear := [value for _, value in found if type(value) is Unclear]:
                    finding.values[name] = [one for one in found if type(one[1]) is not Unclear]
                    findings[number] = finding._replace(unclear=(*finding.unclear, (name, unclear[0])))


def problems_of_unclear(findings: Sequence[Finding]) -> Iterator[Problem]:
    """One for each field and kind. A masked text stays in its record, since the rest of it is right."""
    found: dict[tuple[str, str], dict[int, Unclear]] = {}
    pending = [(number, "", one) for number, one in enumerate(findings)]
    for number, prefix, finding in pending:
        unclear = finding.unclear
        for name, values in finding.values.items():
            for _, value in values:
                if type(value) is str and _PLACEHOLDER in value:
                    unclear += ((name, Unclear(value, "masked_text", _MASKED)),)
        for name, text in unclear:
            found.setdefault((prefix + name, text.kind), {}).setdefault(number, text)
        for name, inner in finding.inner.items():
            pending += [(number, f"{prefix}{name}.", one) for one in inner]
    for (field, kind), texts in found.items():
        numbers, text = tuple(sorted(texts)), texts[min(texts)]
        said = f'Field "{field}" in {records_named(numbers)} is unclear: {shown(str(text))} {text.why}.'
        yield Problem(kind, said + _ADVICE.get(kind, ""), field, numbers)
