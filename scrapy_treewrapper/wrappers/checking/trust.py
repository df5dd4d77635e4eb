"""Lets a long crawl skip the vote on values that look like those which the vote keeps confirming."""

from __future__ import annotations

from collections.abc import Hashable, Sequence

from ...documents.page import Element
from ..extraction import Finding

#: A field is trusted after so many pages in a row without a doubt about its values.
_CONFIRMATIONS = 50
#: After that, one in so many pages with nothing new is still put to the vote.
_SPOT_CHECKS = 10
#: A site that numbers its classes has no end of looks.
_MOST_LOOKS = 2000


class Trust:
    """In one field of one wrapper, during one crawl."""

    def __init__(self) -> None:
        self._looks: set[Hashable] = set()
        self._confirmations = self._unchecked = 0

    def covers(self, looks: set[Hashable]) -> bool:
        """Whether a page whose values have these looks may go without the vote."""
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
    """For one wrapper, by the field's name."""

    def __missing__(self, name: str) -> Trust:
        return self.setdefault(name, Trust())


def looks_of(findings: Sequence[Finding], name: str) -> set[Hashable]:
    """Those of one field on one page."""
    column = [finding.values[name] for finding in findings]
    looks = {_look_of(element, str(value)) for found in column for element, value in found}
    if not all(column):
        looks.add("absent at times" if any(column) else "absent")
    if any(name in finding.guessed for finding in findings):
        looks.add("guessed")
    return looks


def _look_of(element: Element, text: str) -> Hashable:
    """The element's kind, the text's rough length, and whether that starts with a letter or a digit."""
    return (
        element.tag,
        element.get("class"),
        len(text).bit_length() // 2,
        text[:1].isalpha(),
        text[:1].isdigit(),
    )
