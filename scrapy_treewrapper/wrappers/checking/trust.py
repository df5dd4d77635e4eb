"""Lets a long crawl skip the cross-check of what looks like that which the check keeps confirming."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Sequence
from itertools import chain

from ..extraction import Finding
from ..grouping import Found
from ..scopes import elements_of

#: Trust starts after so many pages in a row without a doubt.
_CONFIRMATIONS = 50
#: After that, one in so many pages with nothing new is still checked.
_SPOT_CHECKS = 10
#: A site that numbers its classes has no end of looks.
_MOST_LOOKS = 2000


class Trust:
    """In one field of one wrapper, or in its choice of records, during one crawl."""

    def __init__(self) -> None:
        self._looks: set[Hashable] = set()
        self._confirmations = self._unchecked = 0

    def covers(self, looks: set[Hashable]) -> bool:
        """Whether a page with these looks may go unchecked."""
        if self._confirmations < _CONFIRMATIONS or not looks <= self._looks:
            return False
        self._unchecked = (self._unchecked + 1) % _SPOT_CHECKS
        return self._unchecked > 0

    def confirm(self, looks: set[Hashable]) -> None:
        self._confirmations += 1
        if len(self._looks) < _MOST_LOOKS:
            self._looks |= looks

    def withdraw(self) -> None:
        self._confirmations = 0
        self._looks.clear()


class Trusts(dict[str, Trust]):
    """For one wrapper, by the field's name. That in the choice of records has no name."""

    def __missing__(self, name: str) -> Trust:
        return self.setdefault(name, Trust())


def looks_of(values: Iterable[Found]) -> list[Hashable]:
    """For each: its element's kind, its rough length, and the kind of its first character."""
    return [
        (element.tag, element.get(b"class"), len(text).bit_length() // 2, first.isalpha(), first.isdigit())
        for element, value in values
        for text in [str(value)]
        for first in [text[:1]]
    ]


def looks_of_values(findings: Sequence[Finding], name: str) -> set[Hashable]:
    column = [finding.values[name] for finding in findings]
    looks = set(looks_of(chain.from_iterable(column)))
    if not all(column):
        looks.add("absent at times" if any(column) else "absent")
    if any(name in finding.guessed for finding in findings):
        looks.add("guessed")
    return looks


def looks_of_records(findings: Sequence[Finding]) -> set[Hashable]:
    """Which fields the records have, and the kinds of element that are records or stand beside them."""
    heads = {elements_of(finding.scope)[0] for finding in findings}
    parents = {parent for head in heads if (parent := head.getparent()) is not None}
    looks: set[Hashable] = {tuple(map(bool, finding.values.values())) for finding in findings}
    for parent in parents:
        looks.add(parent.get(b"class"))
        looks.update([(child in heads, child.tag, child.get(b"class")) for child in parent.iterchildren("*")])
    return looks
