"""Takes the values that could not be read for sure out of a page's records, and tells of them."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from ..documents.extras import is_former_price
from ..documents.page import Element, Page
from ..health.problems import Problem, records_named, shown
from ..health.profile import Profile
from ..values.base import Unclear, ValueType
from ..values.booleans import Boolean
from ..values.dates import Date
from ..values.numbers import Number
from ..values.texts import has_blank
from .checking.answers import NO_VALUE
from .extraction import Extraction, Finding
from .model import Group, Rule
from .paths import JSON

#: A CDN puts this in the place of anything that has an "@".
_PLACEHOLDER = "[email protected]"
_MASKED = "is masked for visitors without JavaScript"
_ADVICE = {
    "unclear_number": " Label such a value to show how it is meant.",
    "unclear_value": " Label such a record, with null if it has no value.",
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
                if type(value) is str and (_PLACEHOLDER in value or ("{" in value and has_blank(value))):
                    unclear += ((name, Unclear(value, "masked_text", _MASKED)),)
        for name, text in unclear:
            found.setdefault((prefix + name, text.kind), {}).setdefault(number, text)
        for name, inner in finding.inner.items():
            pending += [(number, f"{prefix}{name}.", one) for one in inner]
    return (_problem(field, texts) for (field, _), texts in found.items())


def problems_of_unread(
    group: Group, findings: Sequence[Finding], page: Page, profile: Profile
) -> Iterator[Problem]:
    """For each field that every record had in training, and whose place now holds what gives no value."""
    extraction = Extraction(page)
    for field in group.fields:
        seen = profile.fields.get(field.name)
        if not (seen and seen.filled == profile.records and field.may_be_unread):
            continue
        gaps = [number for number, one in enumerate(findings) if not one.values[field.name]]
        path, reading, _ = field.rules[0]
        column = (
            extraction.column(Rule(path, reading.raw), [findings[n].scope for n in gaps], 1) if gaps else []
        )
        texts = {
            number: Unclear(str(text), "unclear_value", f"cannot be read {reading.type.describe()}")
            for number, found in zip(gaps, column, strict=True)
            for element, text in found
            if _may_hold_a_value(element, str(text), reading.type)
        }
        if texts:
            yield _problem(field.name, texts)


def _may_hold_a_value(element: Element, text: str, kind: ValueType) -> bool:
    """Words in the place of a number, such as "Sold out", hold none."""
    if text.lower() in NO_VALUE:
        return False
    if isinstance(kind, Number):
        return any(map(str.isnumeric, text)) and not is_former_price(element)
    return element.tag == JSON or isinstance(kind, Date | Boolean)


def _problem(field: str, texts: dict[int, Unclear]) -> Problem:
    numbers, text = tuple(sorted(texts)), texts[min(texts)]
    said = f'Field "{field}" in {records_named(numbers)} is unclear: {shown(str(text))} {text.why}.'
    return Problem(text.kind, said + _ADVICE.get(text.kind, ""), field, numbers)
