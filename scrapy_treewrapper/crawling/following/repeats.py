"""Tells a page that only repeats records from one that adds to them. Records are compared by digests."""

from __future__ import annotations

from dataclasses import replace

from ..reading.outcomes import Outcome

_FEWEST = 5


def repeats(digests: list[int], latest: list[int]) -> bool:
    """A repeated page may have another advert in the place of one. A page of another length is no repeat."""
    has_its_size = len(digests) == len(latest) or set(digests) <= set(latest)
    return has_its_size and len(digests) >= _FEWEST and _are_mostly_among(digests, latest)


def keep_only_additions(outcome: Outcome, digests: list[int], latest: list[int]) -> None:
    """Some lists answer "Load more" with all their records so far."""
    if not (1 < len(latest) < len(digests) and _are_mostly_among(latest, digests)):
        return
    known = set(latest)
    kept = (number for number, digest in enumerate(digests) if digest not in known)
    places = {old: new for new, old in enumerate(kept)}
    outcome.matches = [outcome.matches[number] for number in places]
    outcome.problems = [
        replace(problem, records=numbers)
        for problem in outcome.problems
        if (numbers := tuple(places[old] for old in problem.records if old in places)) or not problem.records
    ]


def _are_mostly_among(digests: list[int], others: list[int]) -> bool:
    """Records that are equal by chance show it within a page."""
    distinct = set(digests)
    return len(distinct) == len(digests) and 5 * len(distinct.intersection(others)) >= 4 * len(distinct)
