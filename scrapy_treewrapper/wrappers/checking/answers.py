"""The features of one answer for a field: how like the field's values in training it is."""

from __future__ import annotations

import math
from collections.abc import Sequence
from itertools import islice
from statistics import median_high

from ...documents.boilerplate import is_in_frame
from ...documents.text import ELLIPSES, seen_text
from ...health.profile import LONGEST_SAMPLE, FieldProfile
from ...health.shapes import form_of, shape_of
from ...health.traits import new_traits
from ...judgement import Features
from ...privacy.hashes import hash_of, outline_of
from ..grouping import Found

NO_VALUE = frozenset(("unknown", "none", "n/a", "not available", "tba", "tbd", "-", "–", "—", "?"))
_MOST_ENTRIES = 40
SEVERAL = 3


def of_value(found: Sequence[Found], seen: FieldProfile) -> Features:
    element, value = found[0]
    text, length = str(value), median_high(len(str(value)) for _, value in found)
    is_repeat = hash_of(text[:LONGEST_SAMPLE]) in seen.hashes
    is_figure = "words" not in seen.shapes and "link" not in seen.shapes
    return {
        "suits": not seen.shapes or seen.suits(value),
        "other shape": shape_of(value) not in seen.shapes,
        "other length": min(abs(math.log((length + 3) / ((seen.length or length) + 3))), 3),
        "other form": is_figure and form_of(text) not in map(form_of, seen.outlines),
        "same outline": outline_of(text) in seen.outlines,
        "lacks its figure": lacks_its_figure(found, seen),
        "as in training": is_repeat,
        "as in training, constant": is_repeat and seen.distinct == 1 and seen.filled > 1,
        "in a frame": is_in_frame(element),
        "shortened": text.endswith(ELLIPSES),
        "says none": text.lower() in NO_VALUE,
    }


def of_own_value(found: Sequence[Found], seen: FieldProfile) -> Features:
    """Only the field's own rule is expected to find its value in the same markup as in training."""
    new = new_in(found, seen)
    features: Features = {f"new {name}": 1 for name in new} or {"nothing new": 1}
    # After a single example, much is new.
    return features | {f"new {name}, several": 2 if seen.filled >= SEVERAL else 0 for name in new}


def new_in(found: Sequence[Found], seen: FieldProfile) -> set[str]:
    """The names of its traits that no value had in training."""
    return new_traits(found[:_MOST_ENTRIES], seen.traits) if seen.traits else set()


def beside(found: Sequence[Found], ours: Sequence[Found], seen: FieldProfile) -> Features:
    """How another answer stands to that of the field's own rules."""
    element, own = found[0][0], ours[0][0]
    values, own_values = {value for _, value in found}, {value for _, value in ours}
    is_near = element is own or element in own.iterancestors() or own in element.iterancestors()
    new = new_in([one for one in found if one[1] not in own_values], seen)
    return {
        "the same element": element is own,
        "around or inside": is_near and element is not own,
        "adds entries": values > own_values,
        "drops entries": values < own_values,
        **{f"{'near' if is_near else 'elsewhere'}, new {name}": 1 for name in new},
    }


def lacks_its_figure(found: Sequence[Found], seen: FieldProfile) -> bool:
    return bool(seen.forms and found) and not any(map(str.isdigit, str(found[0][1])))


def of_entries(found: Sequence[Found]) -> Features:
    """Signs that a list has taken in a heading, or passes over something that belongs to it."""
    elements = {element for element, _ in found[:_MOST_ENTRIES]}
    parents = {parent for element in elements if (parent := element.getparent()) is not None}
    siblings = (child for parent in parents for child in islice(parent.iterchildren("*"), _MOST_ENTRIES))
    return {
        "entries of several kinds": len({(element.tag, element.get("class")) for element in elements}) > 1,
        "text beside the entries": any(one not in elements and seen_text(one) for one in siblings),
        "a heading among the entries": any(str(value).endswith(":") for _, value in found[:_MOST_ENTRIES]),
        "a like list beside": any(
            other not in parents and other.get("class") == parent.get("class") and len(other)
            for parent in islice(parents, _MOST_ENTRIES)
            for other in islice(parent.itersiblings(parent.tag), 2)
        ),
        "one entry": len(found) == 1,
        "repeated entries": 1 - len({value for _, value in found}) / len(found),
    }


def of_absence(seen: FieldProfile, share_filled: float, is_list: bool) -> Features:
    return {
        "absent": 1,
        "absent, share filled": share_filled,
        "absent, always filled": share_filled == 1,
        "absent, always filled often": math.log1p(seen.filled) if share_filled == 1 else 0,
        "absent, one example": seen.filled == 1,
        "absent, a list": is_list,
        "absent, a name": seen.distinct == seen.filled and seen.length > 15,
    }
