"""The coarse scale by which the search tells promising rules from poor ones. The fitted models then choose.

A rule's score is the cost of its tests and its reading, plus its risk, plus its loss on the pages at hand.
The cost stands for the chance that it fails on the right element of a page not yet seen. The risk stands for
the chance that it takes a wrong element there: it starts high, and each test multiplies it by a factor.
"""

from __future__ import annotations

import math
from enum import Enum
from typing import NamedTuple

TIE, SLIGHT, SMALL, MEDIUM, LARGE, HUGE = 0.05, 0.25, 0.5, 1.0, 2.0, 4.0

#: Of a rule with no tests.
RISK_IN_PAGE, RISK_OF_RECORDS, RISK_IN_RECORD = 10.0, 8.0, 2.5


class Price(NamedTuple):
    cost: float
    factor: float = 1.0

    def plus(self, cost: float, factor: float = 1.0) -> Price:
        return Price(self.cost + cost, self.factor * factor)

    def capped(self) -> Price:
        """No test adds to the risk."""
        return Price(self.cost, min(self.factor, 1.0))


class Grade(Enum):
    """How much a test says about its element."""

    #: Says what the value is: words before a colon or in a `th`, or a key of JSON.
    CAPTION = Price(SLIGHT, 1 / 20)
    #: Meant to stand once for this thing: a heading, an id, an attribute such as `itemprop`.
    KEY = Price(SMALL - TIE, 1 / 16)
    #: A class that means something, or a unit.
    NAME = Price(SMALL, 1 / 8)
    #: Plain words, a generated name, a part of a link, a cell's place in its row.
    HINT = Price(MEDIUM, 1 / 4)
    #: Styling and punctuation.
    LOOKS = Price(MEDIUM, 0.6)
    #: A position, or that some attribute is there.
    ACCIDENT = Price(MEDIUM + SLIGHT, 1.0)
    #: What comes and goes, such as `active` or a record's own number.
    STATE = Price(HUGE, 0.6)


#: What a test loses by where it stands: on the value's own wrapping or caption, on an element that holds
#: the value, or on another one.
CLOSE, AROUND, APART = Price(2 * TIE, 1.3), Price(SLIGHT, 2.0), Price(MEDIUM, 8.0)


class Loss(NamedTuple):
    """For one kind of mistake: what the first one costs, and what it costs on top if all records have it."""

    first: float
    share: float

    def of(self, count: float, among: float) -> float:
        """Errors that are only expected come in fractions."""
        return self.first * min(count, 1) + self.share * min(count / max(among, 1), 3)


class Departure(Loss):
    """From the template, which is itself a guess: one among very many counts for little."""

    def of(self, count: float, among: float) -> float:
        share = min(count / max(among, 1), 3)
        return self.first * min(12 * share, 1) + self.share * share


#: A wrong value is worse than a missing one.
LABEL_MISSED, LABEL_WRONG = Loss(3.0, 9.0), Loss(5.0, 10.0)
#: By what the labels only imply, or a fitted model expects.
LIKELY_ERROR = Loss(LARGE, HUGE)
OFF_TEMPLATE, UNUSUAL = Departure(SMALL, HUGE), Departure(SLIGHT, MEDIUM)

#: Where a draft's rules each score less than this, no other drafts are tried.
GOOD_RULE = 3.2


def cost_of_counting(position: int) -> float:
    """The farther a position is from its end, the more can come between. A list grows at its last one."""
    return SLIGHT * (math.log2(abs(position)) + (1 if position < 0 else 0))
