"""Says what looks broken on a page, by comparing it and its records with the wrapper's profile."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import Any

from ..documents.page import Page
from ..documents.parser import parse_html
from ..documents.text import text_of
from ..paging.fragments import markup_in
from ..paging.json_facts import JsonFacts
from .notices import breakdown_in, gate_in, notices_of_emptiness, says_no_more, visible_text, why_refused
from .problems import FIELD_MISSING, RECORD_MISSED, Dispute, Problem, problem_of
from .profile import FieldProfile, Mark, Profile
from .shapes import SHAPES, shape_of

#: A page with a smaller share of the template's marks is of another template.
_FOREIGN = 0.25
#: With this share, a page that says that it has no results is believed.
_KNOWN = 0.1
#: A page with a smaller share is no longer quite the template that was learned.
_INTACT = 0.7
#: A field that would be missing from a whole list less often than this has vanished.
_CHANCE = 0.004
_SAMPLE = 20
_OR_NARROW = 'If this is another kind of page, narrow the wrapper\'s "urls".'


#: What UTF-8 looks like when it is read as Latin-1 or Windows-1252, and what stands for undecodable bytes.
_MOJIBAKE = re.compile(
    "\ufffd|â€|Ã[\x80-\x9f¡-¿€‚ƒ„…†‡ˆ‰Š‹ŒŽ‘’“”•–—˜™š›œžŸ]|Â[£§©«®°·»]"
    "|(?:[ÐÑÎÏØÙ×][\x80-¿€‚ƒ„…†‡ˆ‰Š‹ŒŽ]){2}|(?:[ã-é][\x80-¿\u0152-\u2122]{2}){2}"
)
#: Each of those starts with one of these, which are far quicker to look for.
_MOJIBAKE_START = re.compile("[\ufffdÂÃÎ-Ñ×-Ùâ-é]")


def find_problems(
    profile: Profile | None,
    page: Page,
    records: Sequence[dict[str, Any]],
    faults: Sequence[Problem],
    disputes: Callable[[], Sequence[Dispute]],
) -> list[Problem]:
    """`faults` are what the reading of the page ran into. Disputes count only on the template's pages."""
    profile = profile or Profile(0, 0, {})
    is_foreign = page.answer is None and not has_template(page, profile.marks)
    # With no marks to know the template by, the menu of a login page would pass for records.
    if records and not is_foreign and (profile.marks or not gate_in(page)):
        unclear = {fault.field for fault in faults}  # Such a field has not gone.
        found = _field_problems(profile, records)
        problems = [one for one in found if one.kind != FIELD_MISSING or one.field not in unclear]
        named = {problem.field for problem in problems if problem.kind != "garbled_text"}
        told = {(fault.field, number) for fault in faults for number in fault.records}
        by_subject: dict[tuple[str, str], list[Dispute]] = {}
        for dispute in disputes():
            if dispute.field not in named and (dispute.field, dispute.number) not in told:
                by_subject.setdefault((dispute.kind, dispute.field), []).append(dispute)
        problems += map(problem_of, by_subject.values())
    else:
        everything = tuple(range(len(records)))
        problems = [
            replace(p, records=everything) for p in _page_problems(profile, page, records, is_foreign)
        ]
        # A page may say that it has none, and mean something else.
        if not (problems or _is_labelled_empty(profile, page)):
            missed = [one for one in disputes() if one.kind == RECORD_MISSED]
            problems = [problem_of(missed)] if missed else []
    return [*problems, *faults]


def has_template(page: Page, marks: Sequence[Mark]) -> bool:
    return _has_marks(page, marks, _FOREIGN)


def _page_problems(
    profile: Profile, page: Page, records: Sequence[dict[str, Any]], is_foreign: bool
) -> list[Problem]:
    text = visible_text(sent := page.answer or page)
    if reason := why_refused(sent, text):
        advice = "Give a browser's session with --curl" if "asks for" in reason else "Slow down"
        message = f"The site seems to refuse the crawler: the page {reason}. {advice}, or check its terms."
        return [Problem("block_page", message)]
    if not records and _is_truly_empty(profile, page, is_foreign):
        return []
    if words := breakdown_in(text):
        return [Problem("block_page", f'The site reports a fault: the page says "{words}". Try again later.')]
    if is_foreign:
        message = (
            "The page is not of the template that was learned. If the site has changed, repair the wrapper. "
            + _OR_NARROW
        )
        return [Problem("foreign_template", message)]
    message = (
        "The page gave no records, and does not say that it has none. "
        "If the site has changed, repair the wrapper. " + _OR_NARROW
    )
    return [Problem("no_records", message)]


def _is_labelled_empty(profile: Profile, page: Page) -> bool:
    return bool(profile.empty_marks) and _has_marks(page, profile.empty_marks, _INTACT)


def _is_truly_empty(profile: Profile, page: Page, is_foreign: bool) -> bool:
    if page.answer:
        return says_no_more(text_of(parse_html(markup_in(page.answer))).lower())
    if _is_labelled_empty(profile, page):
        return True
    # The marks of JSON are mostly the keys of its records, which an empty answer lacks.
    if page.is_json and "[]" in "".join(page.source.split()):
        return profile.is_list and not (is_foreign and JsonFacts(page).has_records)
    # Most marks may be those of the records, which such a page lacks.
    return profile.is_list and _has_marks(page, profile.marks, _KNOWN) and says_it_is_empty(page, profile)


def says_it_is_empty(page: Page, profile: Profile | None) -> bool:
    return not notices_of_emptiness(page).issubset(profile.idle_notices if profile else ())


def _has_marks(page: Page, marks: Sequence[Mark], share: float) -> bool:
    """Stops as soon as it knows, because it runs on every page of a crawl."""
    needed = share * len(marks)
    source = page.source if marks else ""
    for mark in marks:
        needed -= mark in source if isinstance(mark, str) else mark.is_in(source)
        if needed <= 0:
            break
    return needed <= 0


def _field_problems(profile: Profile, records: Sequence[dict[str, Any]]) -> Iterator[Problem]:
    missing = []
    for name, seen in profile.fields.items():
        if name not in records[0] and not seen.among:  # The field was edited out of the wrapper.
            continue
        filled = _inner_values(records, name) if seen.among else _own_values(records, name)
        if not filled:
            if not seen.among:
                missing.append(name)
        elif problem := _garbled(name, filled) or _value_problem(
            name, seen, filled, name == next(iter(records[0]))
        ):
            yield problem
    if missing:
        for name in _vanished(profile, missing, records):
            where = f"all {len(records)} records" if len(records) > 1 else "the record"
            had = f"{profile.fields[name].filled} of {profile.records} had it in training"
            message = f'Field "{name}" is missing from {where}; {had}.'
            yield Problem(FIELD_MISSING, message, name, tuple(range(len(records))))


def _own_values(records: Sequence[dict[str, Any]], name: str) -> list[tuple[int, Any]]:
    """The field's value, or its first one, in each record that has it, with the record's index."""
    return [
        (number, value[0] if isinstance(value, list) else value)
        for number, record in enumerate(records)
        if (value := record[name]) is not None and value != []
    ]


def _inner_values(records: Sequence[dict[str, Any]], dotted_name: str) -> list[tuple[int, Any]]:
    found: list[tuple[int, Any]] = list(enumerate(records))
    for name in dotted_name.split("."):
        values = [(number, record.get(name)) for number, record in found if isinstance(record, dict)]
        found = [(n, one) for n, value in values for one in (value if isinstance(value, list) else [value])]
    return [(number, value) for number, value in found if value is not None]


def _garbled(name: str, filled: list[tuple[int, Any]]) -> Problem | None:
    texts = [(number, value) for number, value in filled if isinstance(value, str) and not value.isascii()]
    if not (
        garbled := [
            (number, text)
            for number, text in texts
            if _MOJIBAKE_START.search(text) and _MOJIBAKE.search(text)
        ]
    ):
        return None
    message = (
        f'Field "{name}" holds {garbled[0][1][:60]!r}: the page is not in the encoding that it declares.'
    )
    return Problem("garbled_text", message, name, tuple(dict(garbled)))


def _vanished(profile: Profile, missing: list[str], records: Sequence[dict[str, Any]]) -> list[str]:
    count = len(records)
    usual = [name for name, seen in profile.fields.items() if seen.filled == profile.records]
    if profile.is_list:
        # Records of one page resemble each other, so they count for less than independent draws.
        absence = {name: 1 - profile.fields[name].filled / (profile.records + 1) for name in missing}
        return [
            name
            for name in missing
            if max(absence[name], 0) ** (count**0.7) < _CHANCE or (name in usual and count >= 3)
        ]
    lost = [name for name in missing if name in usual]
    # A few examples do not show that a field is required. The cross-check weighs each absence.
    return lost if 2 * len(lost) > len(usual) else []


def _value_problem(
    name: str, seen: FieldProfile, filled: list[tuple[int, Any]], is_first: bool
) -> Problem | None:
    values = [value for _, value in filled[:_SAMPLE]]
    if seen.filled < 2 or not seen.shapes:
        return None
    if _is_strange(values[0], seen, len(values)) or _is_strange(values[-1], seen, len(values)):
        strange = [value for value in values if _is_strange(value, seen, len(values))]
        if len(strange) >= 0.7 * len(values):
            was = " or ".join(SHAPES[shape] for shape in seen.shapes)
            now = f'Field "{name}" now holds values such as {str(strange[0])[:60]!r}'
            return Problem(
                "field_changed",
                f"{now}; it held {was}, of up to {seen.longest} characters.",
                name,
                tuple(dict(filled)),
            )
    # A search can give many records with one price or one town, but not with one title or one link.
    if (
        (is_first or seen.shapes == ("link",))
        and len(values) >= 5
        and seen.distinct >= max(5, 0.9 * seen.filled)
        and len(set(values)) == 1
    ):
        message = (
            f'Field "{name}" is {str(values[0])[:60]!r} in every record; in training its values differed.'
        )
        return Problem("field_changed", message, name, tuple(dict(filled)))
    return None


def _is_strange(value: object, seen: FieldProfile, count: int) -> bool:
    shape = shape_of(value)
    if shape != "link" and len(str(value)) > 6 * seen.longest + 80:
        return True
    if shape in seen.shapes:
        return False
    if "link" in (shape, *seen.shapes):
        return seen.shapes == ("link",) or count > 1
    if "words" in seen.shapes:  # One title can be a number; a page of them cannot.
        return shape == "number" and count >= 3
    # A lone short word in place of a figure is how sites say "unknown".
    return not any(map(str.isdigit, str(value))) and (count >= 3 or len(str(value)) > max(12, seen.longest))
