"""Tells a field that some records lack from one that the site has lost.

A few training pages cannot show that a field is required, so the crawl's own pages are heard too.
"""

from __future__ import annotations

from collections import defaultdict
from dataclasses import dataclass

from ...health.problems import FIELD_MISSING, Problem
from ...health.profile import Profile
from ...wrappers.base import Record

#: A field is lost if this many pages lack it and none has had it, or if a run of pages without it is as
#: long and as unlikely as the other two numbers say.
_NEVER_SEEN = 3
_RUN, _CHANCE = 5, 1e-4


@dataclass
class _Presence:
    """Of records, not counting the latest run of pages that all lack the field."""

    had: int = 0
    lacked: int = 0
    run: int = 0


class Absences:
    def __init__(self, profile: Profile | None) -> None:
        self._profile = profile or Profile(0, 0, {})
        fields = self._profile.fields
        self._usual = [name for name, seen in fields.items() if seen.filled == self._profile.records]
        self._presences: dict[str, _Presence] = defaultdict(_Presence)

    def note(self, field: str, had: int, records: int) -> None:
        """Of one page's `records`, so many had the field."""
        presence = self._presences[field]
        if had:
            presence.had, presence.lacked, presence.run = (
                presence.had + had,
                presence.lacked + presence.run + records - had,
                0,
            )
        else:
            presence.run += records

    def never_found(self) -> list[str]:
        """Of the fields that were written or renamed by hand, of which the profile knows nothing."""
        unknown = ((name, one) for name, one in self._presences.items() if name not in self._profile.fields)
        return [name for name, presence in unknown if not presence.had and presence.run >= _NEVER_SEEN]

    def unreported(self, records: list[Record], problems: list[Problem]) -> list[Problem]:
        """The lost fields of the latest page, whose absence from one page alone was no cause for doubt."""
        if self._profile.is_list or not records:
            return []
        told = {problem.field for problem in problems if problem.kind == FIELD_MISSING}
        lacking = (name for name in self._usual if records[0].get(name, "") is None and name not in told)
        return [
            Problem(FIELD_MISSING, f'Field "{name}" is missing from {run} pages in a row.', name, (0,))
            for name in lacking
            if self.is_lost(name, records[0]) and (run := self._presences[name].run)
        ]

    def is_lost(self, field: str, record: Record) -> bool:
        """For a field that the latest page lacks, whose first record is given."""
        profile, presence = self._profile, self._presences[field]
        if self._lacks_most(record):
            return True
        if profile.is_list:
            return field in self._usual and not presence.lacked
        if not presence.had:
            return presence.run >= _NEVER_SEEN
        absence = (presence.lacked + 1) / (presence.had + presence.lacked + profile.records + 1)
        return presence.run >= _RUN and absence**presence.run < _CHANCE

    def may_return(self, failures: list[Problem], records: list[Record]) -> bool:
        """Whether a page failed only for a run of absences, which a page with the field would excuse."""
        is_by_run = not self._profile.is_list and all(one.kind == FIELD_MISSING for one in failures)
        return is_by_run and not self._lacks_most(records[0])

    def _lacks_most(self, record: Record) -> bool:
        return 2 * sum(record.get(name, "") in (None, []) for name in self._usual) > len(self._usual)
