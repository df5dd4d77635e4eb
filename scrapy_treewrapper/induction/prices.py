"""The prices of the default learner that are set by hand. The cheapest explanation of the labels wins.

A rule's score is the cost of its tests and its reading, plus its risk, plus its loss on the pages at hand.
A test's cost is the chance that it fails on the right element of a page not yet seen. The risk is the chance
that the rule takes a wrong element there: it starts high, and each test multiplies it by that test's factor.
"""

from __future__ import annotations

from typing import NamedTuple


class Price(NamedTuple):
    cost: float
    factor: float = 1.0


class Loss(NamedTuple):
    """For one kind of mistake: what the first one costs, and what it costs on top if all records have it."""

    first: float
    share: float

    def of(self, count: float, among: float) -> float:
        return self.first + self.share * min(count / max(among, 1), 3) if count else 0.0


class SoftLoss(Loss):
    """For a departure from the template, which is itself a guess: one among very many counts for little."""

    def of(self, count: float, among: float) -> float:
        share = min(count / max(among, 1), 3)
        return self.first * min(12 * share, 1) + self.share * share


class Regret(Loss):
    """For errors that are only expected, and so come in fractions."""

    def of(self, count: float, among: float) -> float:
        return self.first * min(count, 1) + self.share * min(count / max(among, 1), 3)


# The risk of a rule with no tests, and the factor of its tag.
RISK_IN_PAGE = 9.0
RISK_OF_RECORDS = 7.5
RISK_IN_RECORD = 2.4
TAG_FACTORS = {
    **dict.fromkeys(("h1", "title"), 0.2),
    **dict.fromkeys(("time", "cite", "address", "article", "main", "blockquote", "figcaption"), 0.3),
    **dict.fromkeys(("h2", "h3", "h4", "h5", "h6"), 0.22),
    **dict.fromkeys(("img", "dd", "dt", "ol", "small", "code", "button"), 0.6),
    **dict.fromkeys(("a", "p", "li", "ul", "b", "strong", "em", "i", "table"), 0.8),
}
#: A rule with less risk than this is sure of what it finds.
SURE_RISK = 0.6
CUSTOM_TAG_FACTOR = 0.3
#: A page has many more elements than a record, so there a tag tells less.
TAG_FACTOR_IN_PAGE = 1.8

# Tests: meaning first, then classes, then position.
MARKED_CAPTION = Price(0.15, 0.04)
HEADING_CAPTION = Price(0.4, 0.08)
PLAIN_CAPTION = Price(0.8, 0.12)
OPENING_WORD = Price(1.0, 0.25)
UNIT = Price(0.5, 0.1)
PUNCTUATION = Price(1.3, 0.6)
COLUMN_HEADING = Price(0.4, 0.06)
NAMING_ATTRIBUTE = Price(0.4, 0.07)
JSON_KEY = Price(0.15, 0.2)
MEANINGFUL_NAME = Price(0.5, 0.14)
COMMONPLACE_NAME = Price(0.5, 0.3)
NAME_STEM = Price(0.7, 0.17)
NUMBERED_NAME = Price(1.1, 0.25)
HASHED_NAME = Price(1.25, 0.2)
STYLING_NAME = Price(1.1, 0.55)
STATE_NAME = Price(3.2, 0.7)
ATTRIBUTE_VALUE = Price(0.9, 0.25)
LOOKS_ATTRIBUTE = Price(1.3, 0.55)
DATA_ATTRIBUTE = Price(1.0, 0.4)
ANY_ATTRIBUTE = Price(1.1, 0.9)
LINK_PART = Price(1.25, 0.35)
CURRENCY_SIGN = Price(0.9, 0.25)
FORM = Price(1.05, 0.7)
POSITION = Price(1.3)
LAST_POSITION = Price(1.6)
CELL_POSITION = Price(0.9, 0.3)
EVERY_NTH = Price(1.6, 0.7)
BLANK_LINE = Price(0.5, 0.6)
#: The rows of a page come and go more than the parts of a record do.
POSITION_IN_PAGE = 1.2
#: For each doubling of a position.
FARTHER_POSITION = 0.35
#: Multiplies the cost and the factor of a test that shares a word with the field's name.
NAMESAKE = Price(0.5, 0.6)
#: A second test on one element says little that the first did not.
SECOND_TEST_FACTOR = 0.75
#: For words that one page alone shows, or that merely stand in the same box as the value.
UNSURE_CAPTION = 0.6
#: For a part of the very address that is read.
OWN_LINK_PART = 0.9
#: A page has an id only once.
ID_FACTOR = 0.45
#: Multiplies the factor of a class that the pages put on other tags too.
SHARED_CLASS = 1.5

# Where a test stands. These add to its cost, and multiply its factor.
ON_PARENT = Price(0.2, 1.9)
ON_WRAPPING = Price(0.1, 1.25)
ON_ANCESTOR = Price(0.22, 2.2)
ON_SIBLING = Price(0.7, 5.0)
UNDER_CAPTION = Price(0.15, 1.4)
IN_CONTENTS = Price(1.1, 6.0)
CAPTION_IN_CONTENTS = Price(0.5, 3.0)
NEGATION = 0.7
#: A caption says much about the value beside it, and little about a list or a large box.
CAPTION_OF_MANY = Price(1.0, 6.0)
#: For each level between the test and the value.
PER_LEVEL = Price(0.2, 0.05)
#: What is added to the factor of an ancestor that holds the whole page.
WHOLE_PAGE_FACTOR = 0.4
TABLE_LEVEL = 0.6
BARE_TAG = Price(0.55)
BARE_SIBLING = Price(2.2, 0.8)
BARE_CONTENTS = Price(1.4, 1.6)
FROM_RECORD = Price(0.45, 0.65)
FROM_JSON_RECORD = Price(0.05, 0.25)
RECORD_ITSELF = Price(0.1, 0.3)
EMBEDDED = 1.5
UNSEEN_COPY = 0.7

# Mistakes on labelled records. A wrong value is worse than a missing one.
LABEL_MISSED = Loss(3.0, 9.0)
LABEL_WRONG = Loss(5.0, 10.0)
#: A value in a record whose label leaves the field out, while others have it.
OMITTED_FILLED = Loss(0.3, 1.5)
#: A rejected value that the rule would have to name as an exception.
EXCEPTION = 1.7

# Departures from the template, on unlabelled records.
SLOT_MISSED = SoftLoss(0.6, 4.0)
SLOT_LEFT = SoftLoss(0.6, 4.0)
UNLIKE_VALUE = SoftLoss(0.5, 4.0)
UNLIKE_ELEMENT = SoftLoss(0.15, 1.0)
OTHER_FIELDS_VALUE = SoftLoss(1.0, 4.0)
#: Where the field's own value is missing, the rule would take that of another field.
NEXT_IS_ANOTHERS = 2.2
FIRST_ENTRY_ONLY = 1.0
SLIDING_POSITION = 0.7
NO_VALUE = SoftLoss(0.0, 2.0)
#: For a field that nearly every record has.
NO_USUAL_VALUE = SoftLoss(0.5, 3.0)
SEVERAL_MATCHES = SoftLoss(0.25, 0.5)
SEVERAL_IN_PAGE = Loss(0.5, 1.3)
RECORD_ERROR = Regret(2.0, 4.0)
SKIPPED_TAKEN = Loss(2.0, 3.0)
EMPTY_TAKEN = SoftLoss(0.15, 0.3)
REQUIRED_FIELD = 0.9

# Readings.
SOURCES = {
    "text": 0.0,
    "text after": 0.3,
    "own text": 0.5,
    "section": 0.3,
    "amount": 0.2,
    "time under its day": 0.3,
    "lines": 0.7,
    "text nodes": 0.9,
    "picture": -0.1,
    "largest picture": 0.3,
    "@href": 0.0,
    "@src": 0.0,
    "@datetime": 0.1,
    "@title": 0.7,
    "@value": 0.8,
    "@content": 0.9,
    "@alt": 0.9,
}
LINK_ATTRIBUTE = 0.4
#: Only the pictures far down a page have it, where the reading "picture" suits them all.
LAZY_ADDRESS = 0.8
OTHER_ATTRIBUTE = 1.1
PART_OF_ATTRIBUTE = 1.0
#: A value is first shown in its own place, and later only mentioned.
LATER_MENTION = 0.25
PAGE_TITLE = 0.9
HIDDEN_TEXT = 0.3
#: An element that also has other children, which may fill up on later pages.
WIDER_ELEMENT = 1.2
WRAPPING_BOX = 0.35
HIGHLIGHT_ELEMENT = 0.9
UNCLICKED_ELEMENT = 2.0
#: To carve a value out of its holder although it has an element of its own.
CARVING = 1.8
#: To cut at words although tags already set the value apart.
IGNORED_TAGS = 0.9
LINES_OF_BLOCKS = 0.9
PICKED_LINE = 0.3
PICKED_LAST_LINE = 0.5
UNPICKED_LINE = 0.6
LEFT_OUT_PART = 0.2
LEFT_OUT_UNNAMED = 0.25
SHOWN_ADDRESS = 1.5
SECOND_NUMBER = 1.2
UNTYPED = 0.2
SPLIT = 0.9
SPLIT_AT_SPACES = 2.0
#: Times the share of a list's values that come from lines without any label.
SURPLUS_VALUES = 3.0
UNSEEN_SPLIT = -0.05
PRIVATE_DELIMITER = 1.5
TALLY = 0.8
WORDS_FOR_BOOLEAN = 0.3
#: Times the share of a boolean's texts that differ, as those of a title do.
VARIED_WORDS = 3.0

# Cuts.
DELIMITER_WORD = 0.65
DELIMITER_MARKS = 0.68
DELIMITER_MARK = 0.9
DELIMITER_SPACE = 1.8
DELIMITER_DIGITS = 2.0
OTHERS_UNIT = 1.0
DELIMITER_REPEATED = 0.5
OPTIONAL_DELIMITER = 0.3
DROPPED_MARKS = 0.4
DROPPED_WORDS = 1.0
TAKES = {"number": 0.8, "digits": 1.0, "year": 0.7, "word": 1.4}
UNGUARDED_TAKE = 0.4
CONTESTED_TAKE = 1.2
MARK_AS_GUARD = 0.6
MARKS_AROUND_NUMBER = 1.4
#: Settles a tie.
NUDGE = 0.05

# Placing a record's labels. A spot's doubt is the chance that the label stands there by accident.
DOUBT_OF_ATTRIBUTE = 0.2
DOUBT_OF_PART = 1.0
DOUBT_OF_FRAGMENT = 2.5
DOUBT_OF_EMBEDDED = 0.3
#: For each doubling of the distance to the record's key value, and of the element that holds both.
SPREAD = 0.35
#: For a kind of spot that no other record has for the field.
LONE_SPOT = 2.5
OUT_OF_ORDER = 0.3

# Ways to find the records.
LAYOUTS = {"page": 0.0, "element": 0.0, "run": 1.0, "between": 1.5, "column": 4.0, "order": 6.0}
SHARED_FIELD = 1.0
FORCED_SHARED_FIELD = 5.0
OUTER_LEVEL = -0.2
#: For the level at which the records are each other's siblings.
REPEATING_LEVEL = -0.6
MISFIT = Loss(6.0, 12.0)
#: A draft whose rules cost less than this each is taken without trying others.
GOOD_RULE = 3.2
DEAR_RULE = 5.0
#: A further rule that costs more than this only learns a slip by heart.
DEAREST_VARIANT = 7.0

# The link to the next page.
ONWARD_WORD = Price(0.1, 0.02)
CURRENT_PAGE = Price(0.2, 0.05)
LINK_TEXT = Price(0.4, 0.06)
PAGER_POSITION = 3.0
PAGER_ADDRESS = 1.5

#: A rule that costs this much more than the best is not worth keeping as a spare.
RIVAL_MARGIN = 2.0

# Questions: how likely each sign is to show a mistake.
DOUBT_OF_PAGE = 0.5
DOUBT_OF_GAP = 0.6
DOUBT_OF_VALUE = 0.5
DOUBT_OF_SETTING = 0.2
