"""Repaired wrappers: making one from failing pages, and choosing between it and the user's own for a page."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from copy import deepcopy
from dataclasses import dataclass, field, replace
from typing import Any

from scrapy.http import TextResponse

from ...errors import TreeWrapperError
from ...wrappers import Problem, Wrapper
from ...wrappers.base import Record
from ...wrappers.checking.trust import Trusts
from ...wrappers.tree import TreeWrapper
from .outcomes import Outcome, looks_redesigned, outcome_of

FIELD_LOST = "field_lost"


@dataclass(frozen=True)
class Repair:
    wrapper: Wrapper
    #: By dotted name, whether each field was "kept", "moved" or "lost".
    fields: dict[str, str]
    #: The fields that the user's wrapper has a rule for, and this one has not.
    lost: list[str]
    warnings: Sequence[str]
    trusts: Trusts = field(default_factory=Trusts)

    def outcome(self, response: TextResponse, for_a_join: bool) -> Outcome:
        outcome, lost = outcome_of(self.wrapper, response, for_a_join, self.trusts), self.lost
        problems = [problem for problem in outcome.problems if problem.field not in lost]
        for name in lost:
            message = f'Field "{name}" is empty, because the repair did not find it in the new design.'
            problems.append(Problem(FIELD_LOST, message, name))
        return replace(outcome, problems=problems, is_repaired=True)


def make_repair(wrapper: Wrapper, responses: Sequence[TextResponse], known: Sequence[Record]) -> Repair:
    """Runs in a thread. It works on copies, since no tree or compiled rule may be shared with the crawl."""
    from ...induction.repairing import mend  # A crawl that needs no repair never loads the learner.

    pages = [response.replace() for response in responses]
    mended = mend(deepcopy(wrapper), pages, known)
    fields = wrapper.group.all_fields() if isinstance(wrapper, TreeWrapper) else ()
    repair = Repair(
        mended.wrapper,
        dict(mended.outcomes),
        [name for name, one in fields if one.rules and mended.outcomes.get(name) == "lost"],
        mended.warnings,
    )
    failing = sum(looks_redesigned(repair.outcome(page, for_a_join=True).problems) for page in pages)
    if 2 * failing > len(pages):
        raise TreeWrapperError(f"The best repair still fails on {failing} of the {len(pages)} pages.")
    return replace(repair, wrapper=deepcopy(repair.wrapper))


def best_outcome(
    wrapper: Wrapper, repairs: Sequence[Repair], response: TextResponse, for_a_join: bool, trusts: Trusts
) -> Outcome:
    """A site may serve its old and new designs side by side, so the choice is made for each page."""
    own = outcome_of(wrapper, response, for_a_join, trusts)
    if not repairs:
        return own
    others = [repair.outcome(response, for_a_join) for repair in repairs]
    if not looks_redesigned(own.problems):
        # A page can be too short to show that a field has gone. So a repair may add values, but change none.
        values = set(_values(own))
        others = [other for other in others if values <= set(_values(other))]
    return max([own, *others], key=lambda one: (not looks_redesigned(one.problems), len(list(_values(one)))))


def _values(outcome: Outcome) -> Iterator[tuple[tuple[str | int, ...], Any]]:
    """Every value that was read, with its place among the records."""
    pending: list[tuple[tuple[str | int, ...], Any]] = [
        (("records",), [match.record for match in outcome.matches]),
        (("next",), outcome.next_page and outcome.next_page.call),
    ]
    while pending:
        place, value = pending.pop()
        if isinstance(value, dict | list):
            parts = value.items() if isinstance(value, dict) else enumerate(value)
            pending += [((*place, key), part) for key, part in parts]
        elif value is not None:
            yield place, value
