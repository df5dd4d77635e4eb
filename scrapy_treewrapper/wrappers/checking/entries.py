"""The entries of a list that may or may not be records, each with its features."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import islice
from typing import NamedTuple, TypeAlias

from ... import judgement
from ...documents.page import Element
from ...health.intruders import marked_among
from ...health.profile import Profile
from ...judgement import Features
from ...judgement.sampling import spread
from ..extraction import Extraction, Finding
from ..model import Group
from ..scopes import Scope, elements_of, matched, roots_of

_Part: TypeAlias = tuple[object, str | None]

#: Of the elements that only a rival path finds, this many are read.
_MAX_STRAYS = 50
_MODELS, _MAX_PARTS = 5, 40


class Entry(NamedTuple):
    finding: Finding
    #: Its number among the list's records. None if the wrapper leaves it out.
    number: int | None
    features: Features

    def chance_of_error(self) -> float:
        chance = judgement.chance(judgement.ENTRY, self.features)
        return chance if self.number is None else 1 - chance


class RollCall:
    """For one list on one page. `outer` is what the list stands in."""

    def __init__(
        self, extraction: Extraction, group: Group, outer: Scope, profile: Profile, prefix: str
    ) -> None:
        self._extraction, self._accepted = extraction, profile.accepted
        self._group = Group(group.layout, tuple(field for field in group.fields if not field.is_shared))
        names = [field.name for field in self._group.fields if field.rules and not field.tally]
        self._seen = {
            name: profile.fields[prefix + name] for name in names if prefix + name in profile.fields
        }
        self._steady = [
            name for name, one in self._seen.items() if one.filled == (one.among or profile.records)
        ]
        found = (matched([path], roots_of(outer), extraction.page) for path in group.layout.rivals)
        # One that finds nothing here has no opinion.
        self._rivals = [dict.fromkeys(elements) for elements in found if elements]

    def entries(self, findings: Sequence[Finding]) -> Iterator[Entry]:
        """The records that something speaks against, and what only the rival paths find."""
        heads = [elements_of(finding.scope)[0] for finding in findings]
        rivals = [elements for elements in self._rivals if list(elements) != heads]
        marked = marked_among(heads, self._accepted)
        whole = [all(map(finding.values.get, self._steady)) for finding in findings]
        if not rivals and not marked and all(whole):
            return
        usual = cache(lambda: _usual_parts(heads))
        against = [sum([head not in elements for elements in rivals]) for head in heads]
        opposed = 1 - against.count(0) / max(len(heads), 1)
        for number, (finding, head, count) in enumerate(zip(findings, heads, against, strict=True)):
            if count or head in marked or not whole[number]:
                features = {
                    "any against": count > 0,
                    "all against": count == len(self._rivals) > 0,
                    "against others too": opposed if count else 0,
                    "at an end": number in (0, len(findings) - 1),
                }
                described = self._of_any(finding, usual()) | features
                yield Entry(finding, number, judgement.in_setting(described, "taken"))
        strays = _apart_from(findings, (element for elements in rivals for element in elements))
        if not strays:
            return
        parents = {head.getparent() for head in heads}
        known = {one[0][1] for finding in findings for one in finding.values.values() if one}
        for stray, finding in zip(
            strays, self._extraction.read(self._group, [(e,) for e in strays]), strict=True
        ):
            present = sum(map(bool, map(finding.values.get, self._steady)))
            is_near_whole = 2 * present > len(self._steady) or not self._steady
            if any(finding.values.values()) and (is_near_whole or stray.getparent() in parents):
                more: Features = {
                    "beside the records": stray.getparent() in parents,
                    "repeats a record": all(one[0][1] in known for one in finding.values.values() if one),
                    "alone elsewhere": stray.getparent() not in parents and len(strays) == 1,
                    "many more": math.log1p(len(strays) / (len(findings) + 1)),
                }
                yield Entry(
                    finding, None, judgement.in_setting(self._of_any(finding, usual()) | more, "left out")
                )

    def _of_any(self, finding: Finding, usual: set[_Part]) -> Features:
        values, steady = finding.values, self._steady
        suited = [seen.suits(values[name][0][1]) for name, seen in self._seen.items() if values.get(name)]
        lacking = sum(not values.get(name) for name in steady)
        head = elements_of(finding.scope)[0]
        parts = _parts_of(head)
        is_another_kind = (head.tag, head.get(b"class")) not in usual
        return {
            "bias": 1,
            "lacks their parts": len(usual - parts) / max(len(usual), 1),
            "has other parts": len(parts - usual) / len(parts),
            "of another kind": is_another_kind,
            # As a record is that the site has restyled.
            "of another kind, but whole": is_another_kind and not lacking,
            "lacks a key": not all(map(values.get, self._group.layout.usual[:2])),
            "lacks fields": lacking / max(len(steady), 1),
            "lacks a field": lacking > 0,
            "lacks most fields": 2 * lacking > len(steady) > 2,
            "unusual values": suited.count(False) / max(len(suited), 1),
            "marked as an advert": bool(marked_among([head], self._accepted)),
        }


def _parts_of(element: Element) -> set[_Part]:
    return {(one.tag, one.get(b"class")) for one in islice(element.iter("*"), _MAX_PARTS)}


def _usual_parts(heads: Sequence[Element]) -> set[_Part]:
    """The kinds of element that most records have."""
    models = spread(heads, _MODELS)
    counts = Counter(part for head in models for part in _parts_of(head))
    return {part for part, count in counts.items() if 2 * count > len(models)}


def _apart_from(findings: Sequence[Finding], elements: Iterable[Element]) -> list[Element]:
    """Those that are no records, and stand neither in one nor around one."""
    known = {element for finding in findings for element in elements_of(finding.scope)}
    if not (strays := [element for element in dict.fromkeys(elements) if element not in known]):
        return []
    around = {ancestor for element in known for ancestor in element.iterancestors()}
    return [e for e in strays if e not in around and known.isdisjoint(e.iterancestors())][:_MAX_STRAYS]
