"""Goes through a page's records at every depth, to fill their gaps or to say where they may be wrong."""

from __future__ import annotations

from collections.abc import Hashable, Iterator, Sequence
from itertools import chain

from ... import judgement
from ...documents.page import Page
from ...health import problems
from ...health.problems import Dispute
from ...health.profile import Profile
from ...judgement import Features
from .. import model
from ..extraction import Extraction, Finding, record_of, value_of
from ..grouping import Found
from ..model import Field, Group
from ..scopes import Scope, elements_of
from .ballots import PAGE, RECORD, Ballot, Poll, key_of, may_fill
from .entries import Entry, RollCall
from .trust import Trust, Trusts, looks_of_records, looks_of_values

# These signs are too rare on real sites to be fitted, and too grave to go untold.
_IN_A_RECORD = ("marked as an advert", "lacks most fields")
_IN_OUR_VALUE = ("lacks its figure", "an unsuited guess", "its caption has a text")
_IN_ANOTHER_VALUE = ("second match", "by an unweighed rival", "counted from the other end")
_CONCEIVABLE = 0.05
_OF_ENTRIES = (model.ELEMENT, model.RUN)


class CrossCheck:
    """With `trusts`, it passes over what they cover, and keeps them up to date."""

    def __init__(
        self, page: Page, profile: Profile | None, is_thorough: bool = False, trusts: Trusts | None = None
    ) -> None:
        self._is_thorough, self._trusts = is_thorough, trusts
        self._profile = profile or Profile(0, 0, {})
        self._extraction = Extraction(page)

    def fill_gaps(self, group: Group, findings: list[Finding], prefix: str = "") -> None:
        for field in group.fields:
            name = field.name
            if field.group is not None:
                for finding in findings:
                    self.fill_gaps(field.group, finding.inner[name], f"{prefix}{name}.")
            elif (
                field.votes
                and (gaps := [finding.scope for finding in findings if not finding.values[name]])
                and may_fill(self._extraction, field, gaps, _setting_of(group, prefix))
            ):
                for number, found in self._poll(group, field, findings, prefix).fillings().items():
                    finding = findings[number]
                    finding.values[name] = found
                    findings[number] = finding._replace(guessed=(*finding.guessed, name))

    def ballots(
        self, group: Group, field: Field, findings: Sequence[Finding], prefix: str = ""
    ) -> list[tuple[int, Ballot]]:
        return self._poll(group, field, findings, prefix).ballots(self._is_thorough)

    def entries(
        self, group: Group, outer: Scope, findings: Sequence[Finding], prefix: str = ""
    ) -> Iterator[Entry]:
        if group.layout.kind in _OF_ENTRIES:
            yield from RollCall(self._extraction, group, outer, self._profile, prefix).entries(findings)

    def disputes(
        self,
        group: Group,
        outer: Scope,
        findings: Sequence[Finding],
        prefix: str = "",
        owner: int | None = None,
    ) -> Iterator[Dispute]:
        """Each place where something speaks against the wrapper, however little.

        `owner` is the number of the page's record that an inner list stands in.
        """
        own = self._about_entries(group, outer, findings, prefix)
        if self._trusts is not None and not prefix and group.layout.kind in _OF_ENTRIES:
            own = _unless_trusted(self._trusts[""], looks_of_records(findings), own)
        for field in checked_fields(group):
            more = self._about_field(group, field, findings, prefix)
            if self._trusts is not None and not prefix:
                more = _unless_trusted(self._trusts[field.name], looks_of_values(findings, field.name), more)
            own = chain(own, more)
        for dispute in own:
            yield dispute if owner is None else dispute._replace(number=owner)
        for field in group.fields:
            if field.group is not None:
                for place, finding in enumerate(findings):
                    inner, name = finding.inner[field.name], f"{prefix}{field.name}."
                    yield from self.disputes(
                        field.group, finding.scope, inner, name, place if owner is None else owner
                    )

    def _about_entries(
        self, group: Group, outer: Scope, findings: Sequence[Finding], prefix: str
    ) -> Iterator[Dispute]:
        for entry in self.entries(group, outer, findings, prefix):
            yield _about_entry(group, entry, prefix[:-1])

    def _about_field(
        self, group: Group, field: Field, findings: Sequence[Finding], prefix: str
    ) -> Iterator[Dispute]:
        for number, ballot in self.ballots(group, field, findings, prefix):
            dispute = _about_value(group, field, prefix, findings[number], number, ballot)
            if not _is_another_fields(dispute):
                yield dispute

    def _poll(self, group: Group, field: Field, findings: Sequence[Finding], prefix: str) -> Poll:
        return Poll(self._extraction, field, findings, self._profile, prefix, _setting_of(group, prefix))


def _setting_of(group: Group, prefix: str) -> str:
    return PAGE if group.layout.kind == model.PAGE and not prefix else RECORD


def _unless_trusted(trust: Trust, looks: set[Hashable], check: Iterator[Dispute]) -> Iterator[Dispute]:
    """`check` does its work only if it is read."""
    if trust.covers(looks):
        return iter(())
    disputes = list(check)
    if any(dispute.chance >= judgement.threshold() for dispute in disputes):
        trust.withdraw()
    else:
        trust.confirm(looks)
    return iter(disputes)


def checked_fields(group: Group) -> list[Field]:
    return [field for field in group.fields if field.rules and not field.is_shared and not field.tally]


def _with_signs(chance: float, features: Features, signs: Sequence[str]) -> float:
    return max(chance, judgement.threshold()) if any(map(features.get, signs)) else chance


def _is_another_fields(dispute: Dispute) -> bool:
    """A record with no former price does not miss one because it has a price."""
    firsts = (value[0] if isinstance(value, list) and value else value for value in dispute.record.values())
    theirs = dispute.values[1]
    return dispute.kind == problems.VALUE_MISSED and theirs not in (None, []) and theirs in firsts


def _about_entry(group: Group, entry: Entry, name: str) -> Dispute:
    kind, chance = problems.RECORD_MISSED, entry.chance_of_error()
    if entry.number is None:
        group = Group(group.layout, tuple(field for field in group.fields if not field.is_shared))
    else:
        kind, chance = problems.RECORD_DOUBTFUL, _with_signs(chance, entry.features, _IN_A_RECORD)
    return Dispute(
        kind, name, entry.number, chance, record_of(group, entry.finding), elements_of(entry.finding.scope)
    )


def _about_value(
    group: Group, field: Field, prefix: str, finding: Finding, number: int, ballot: Ballot
) -> Dispute:
    ours, chances = finding.values[field.name], ballot.chances()
    place = list(map(key_of, ballot.answers)).index(key_of(ours))
    error = _with_signs(1 - chances[place], ballot.features[place], _IN_OUR_VALUE)
    others = [other for other, found in enumerate(ballot.answers) if found and other != place]
    for other in others:
        error = _with_signs(error, ballot.features[other], _IN_ANOTHER_VALUE)
    best = max(others, key=chances.__getitem__, default=None)
    theirs: list[Found] = [] if best is None else ballot.answers[best]
    if ours:
        kind = problems.VALUE_DISPUTED if theirs else problems.VALUE_UNUSUAL
    elif _setting_of(group, prefix) == PAGE and (best is None or 2 * chances[best] < chances[-1]):
        kind, theirs = problems.FIELD_MISSING, []
    else:
        kind = problems.VALUE_MISSED
    # Where the rules asked for two things that no longer go together, each has its answer.
    further = [n for n in others if n != best and chances[n] >= _CONCEIVABLE] if theirs and not ours else []
    answers = [ours, theirs, *(ballot.answers[other] for other in further)]
    return Dispute(
        kind,
        prefix + field.name,
        number,
        error,
        record_of(group, finding),
        elements_of(finding.scope),
        tuple(value_of(field, found) for found in answers),
        tuple(found[0][0] if found else None for found in answers),
    )
