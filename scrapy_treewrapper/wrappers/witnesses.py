"""Hears a wrapper's witnesses on one page: its rival rules, and what its profile says of single records."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple, TypeAlias

from ..documents.page import Element, Page
from ..health.intruders import intruder_marks
from ..health.problems import (
    RECORD_DOUBTFUL,
    RECORD_MISSED,
    VALUE_DISPUTED,
    VALUE_MISSED,
    VALUE_UNUSUAL,
    Dispute,
)
from ..health.profile import FieldProfile, Profile
from ..health.shapes import shape_of
from ..values.texts import value_key
from .extraction import Extraction, Finding, record_of, value_of
from .grouping import Found
from .model import ELEMENT, RUN, Field, Group, Rule
from .reading import Read, reader
from .scopes import Scope, elements_of, matched, roots_of

#: Of the elements that only a rival path finds, this many are read.
_MAX_STRAYS = 50

#: The kind of a dispute about a value, and what the witness reads there.
_Objection: TypeAlias = tuple[str, list[Found]]

#: What sites write where there is no value. A rival that reads it has found nothing.
_NO_VALUE = frozenset(("unknown", "none", "n/a", "not available", "tba", "tbd", "-", "–", "—", "?"))


class _Seat(NamedTuple):
    """A record at any depth, with the index of the page's record that it is in."""

    number: int
    finding: Finding


class Hearing:
    def __init__(self, page: Page, profile: Profile | None) -> None:
        self.page = page
        self.profile = profile or Profile(0, 0, {})
        self.extraction = Extraction(page)
        self._twins: dict[Element, bool] = {}

    def disputes(self, group: Group, findings: Sequence[Finding]) -> list[Dispute]:
        seats = [_Seat(*numbered) for numbered in enumerate(findings)]
        return [
            *self._missed(group, self.page.roots(), findings, "", None),
            *self._in_records(group, seats, ""),
        ]

    def _in_records(self, group: Group, seats: Sequence[_Seat], prefix: str) -> Iterator[Dispute]:
        if group.layout.kind in (ELEMENT, RUN):
            yield from self._intruders(group, seats, prefix)
        for field in group.fields:
            name = prefix + field.name
            if field.group is not None:
                for number, finding in seats:
                    yield from self._missed(
                        field.group, finding.scope, finding.inner[field.name], name, number
                    )
                inner = [_Seat(n, one) for n, finding in seats for one in finding.inner[field.name]]
                yield from self._in_records(field.group, inner, f"{name}.")
            elif field.rules and not field.is_shared and not field.tally:
                seen = self.profile.fields.get(name)
                for seat, kind, theirs in self._objections(field, seats, seen):
                    both = (seat.finding.values[field.name], theirs)
                    values = tuple(value_of(field, found) for found in both)
                    sources = tuple(found[0][0] if found else None for found in both)
                    record, elements = record_of(group, seat.finding), elements_of(seat.finding.scope)
                    yield Dispute(kind, name, seat.number, record, elements, values, sources)

    def _objections(
        self, field: Field, seats: Sequence[_Seat], seen: FieldProfile | None
    ) -> Iterator[tuple[_Seat, str, list[Found]]]:
        findings = [seat.finding for seat in seats]
        by_rivals = self._by_rivals(field, findings, seen)
        seen = seen if seen and (seen.forms or seen.once or field.stand_ins) else None
        for place, finding in enumerate(findings) if seen or by_rivals else ():
            if objection := by_rivals.get(place) or (seen and self._by_profile(field, finding, seen)):
                yield seats[place], *objection

    def _by_rivals(
        self, field: Field, findings: Sequence[Finding], seen: FieldProfile | None
    ) -> dict[int, _Objection]:
        """The first credible objection to each finding that has one, by the finding's place."""
        objections: dict[int, _Objection] = {}
        own = [finding.values[field.name] for finding in findings] if field.rivals or field.lookouts else []
        for number, rival in enumerate((*field.rivals, *field.lookouts)):
            is_lookout = number >= len(field.rivals)
            asked = [n for n, ours in enumerate(own) if not (is_lookout and ours) and n not in objections]
            if not asked:
                break
            scopes, read = [findings[n].scope for n in asked], _reusing(field, rival, findings)
            column = self.extraction.column(rival, scopes, int(not field.is_list), read)
            for place, theirs in zip(asked, column, strict=True):
                ours = own[place]
                if (
                    theirs
                    and theirs != ours
                    and not _is_covered(theirs, ours)
                    and str(theirs[0][1]).lower() not in _NO_VALUE
                    and (seen is None or seen.suits(theirs[0][1]))
                    and not _serves_another(theirs, field, findings[place])
                ):
                    objections[place] = VALUE_DISPUTED if ours else VALUE_MISSED, theirs
        return objections

    def _by_profile(self, field: Field, finding: Finding, seen: FieldProfile) -> _Objection | None:
        ours = finding.values[field.name]
        if not ours:
            return None
        element, value = ours[0]
        is_guess = field.name in finding.guessed and not seen.suits(value)
        if is_guess or (seen.forms and not any(map(str.isdigit, str(value)))):
            return VALUE_UNUSUAL, []
        if seen.once and self._has_twin(element):
            others = self.extraction.apply(field.rules[0], finding.scope, most=2)[1:]
            if others and others[0][0].getparent() is element.getparent() and not _is_covered(others, ours):
                return VALUE_DISPUTED, others
        return None

    def _has_twin(self, element: Element) -> bool:
        """Whether a later sibling is of the same kind."""
        if element.getnext() is None or element.get("class") is None:
            return False
        if element not in self._twins:  # All siblings at once, as a row can have a field for each cell.
            later = set()
            for sibling in reversed([element, *element.itersiblings(element.tag)]):
                classes = sibling.get("class")
                self._twins[sibling] = classes in later
                later.add(classes)
        return self._twins[element]

    def _intruders(self, group: Group, seats: Sequence[_Seat], prefix: str) -> Iterator[Dispute]:
        """Records that the site marks as adverts or totals, and those that lack most of what records have."""
        steady = self._steady(group, prefix)
        for number, finding in seats:
            elements, values = elements_of(finding.scope), finding.values
            is_sparse = len(steady) > 2 and 2 * sum(map(bool, map(values.get, steady))) < len(steady)
            if elements and (is_sparse or intruder_marks(elements[0]).difference(self.profile.accepted)):
                yield Dispute(RECORD_DOUBTFUL, prefix[:-1], number, record_of(group, finding), elements)

    def _steady(self, group: Group, prefix: str) -> list[str]:
        """The fields that every record had in training."""
        seen = (
            (f.name, self.profile.fields.get(prefix + f.name))
            for f in group.fields
            if f.rules and not f.tally and not f.is_shared
        )
        return [name for name, one in seen if one and one.filled == (one.among or self.profile.records)]

    def _missed(
        self, group: Group, outer: Scope, findings: Sequence[Finding], name: str, number: int | None
    ) -> Iterator[Dispute]:
        """What a rival path finds beside the records, where it has a record's values."""
        if not group.layout.rivals:
            return
        known = {element for finding in findings for element in elements_of(finding.scope)}
        strays = [e for e in matched(group.layout.rivals, roots_of(outer), self.page) if e not in known]
        if not strays:
            return
        around = {ancestor for element in known for ancestor in element.iterancestors()}
        apart = [(e,) for e in strays if e not in around and known.isdisjoint(e.iterancestors())]
        own = Group(group.layout, tuple(field for field in group.fields if not field.is_shared))
        for finding in self.extraction.read(own, apart[:_MAX_STRAYS]):
            if self._is_whole(own, finding, f"{name}." if name else ""):
                yield Dispute(
                    RECORD_MISSED, name, number, record_of(own, finding), elements_of(finding.scope)
                )

    def _is_whole(self, group: Group, finding: Finding, prefix: str) -> bool:
        suited = {
            name
            for name, found in finding.values.items()
            if found and ((seen := self.profile.fields.get(prefix + name)) is None or seen.suits(found[0][1]))
        }
        usual = self._steady(group, prefix)
        return bool(suited) and 3 * len(suited.intersection(usual)) >= 2 * len(usual)


def _reusing(field: Field, rival: Rule, findings: Sequence[Finding]) -> Read | None:
    """A rival mostly lands on the element that the field has read, and then it need not be read again."""
    if field.is_list or any(rule.reading != rival.reading for rule in field.rules):
        return None
    own = (finding.values[field.name] for finding in findings if not finding.guessed)
    known, read = dict(found[0] for found in own if found), reader(rival.reading)
    return lambda element, page: [known[element]] if element in known else read(element, page)


def _is_covered(theirs: Sequence[Found], ours: Sequence[Found]) -> bool:
    """Whether a witness says nothing that the wrapper does not, though perhaps in more or other words."""
    if len(theirs) != 1 or len(ours) != 1:
        return {value_key(value) for _, value in theirs} <= {value_key(value) for _, value in ours}
    their, our = theirs[0][1], ours[0][1]
    if value_key(their) == value_key(our) or not isinstance(their, str) or not isinstance(our, str):
        return value_key(their) == value_key(our)
    if shape_of(our) != "words":
        return their.startswith(f"{our} ") or (
            shape_of(our) != "link" and f"{their}".strip(".") in our and not their.isalnum()
        )
    words, own = set(their.lower().split()), set(our.lower().split())
    return our in their or (their not in our and 2 * len(words & own) > len(words | own))


def _serves_another(found: Sequence[Found], field: Field, finding: Finding) -> bool:
    """A rival that strays onto the value of another field has only shown its own weakness."""
    return any(name != field.name and values[:1] == found[:1] for name, values in finding.values.items())
