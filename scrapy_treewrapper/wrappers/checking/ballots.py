"""Puts a field's rules and its spare rules to the vote on one page, to say how likely each answer is."""

from __future__ import annotations

import math
from collections.abc import Callable, Hashable, Iterator, Sequence
from functools import cache, lru_cache
from heapq import nlargest
from typing import NamedTuple

from ... import judgement
from ...documents.page import Element
from ...health.profile import FieldProfile, Profile
from ...judgement import Features
from ...values.texts import value_key
from ..extraction import Column, Extraction, Finding
from ..grouping import Found
from ..model import Field, Rule
from ..paths import OPEN, WORD_TESTS, tests_in
from ..reading import Read
from ..scopes import matched, roots_of
from . import answers

PAGE, RECORD = "page", "record"
#: The chance that an answer needs to fill a gap. The records of a list often lack a field, and pages seldom.
_SURE = {PAGE: 0.5, RECORD: 0.75}
#: What a rival counts for if its file gives it no weight. Such a stand-in is trusted like the field's own
#: rule.
_UNWEIGHED = 0.3
#: In a list, a lighter rule hardly ever outweighs a value that was found.
_HEARD = 0.3
#: A usual value that has this share of the weight behind it, and none against it so far, needs no vote.
_ENOUGH = 0.35
_NAMING = ("class", "equals", "prefix", "contains", *WORD_TESTS)
_EXCUSES = ("holds another", "says none", "another field's element")
_UNSEEN = FieldProfile(0, 0, (), 0)


class Ballot(NamedTuple):
    """The answers for one field of one record. The first is that of the field's own rules."""

    answers: list[list[Found]]
    #: For each answer, and last for the case that none of them is right.
    features: list[Features]

    def chances(self) -> list[float]:
        return judgement.chances(judgement.VALUE, self.features)


def key_of(found: Sequence[Found]) -> Hashable:
    """Equal for answers that say the same, also if they split one text otherwise."""
    if len(found) == 1 and not isinstance(found[0][1], str):
        return value_key(found[0][1])
    return "".join([str(value_key(value)) for _, value in found])


def _differ(one: Sequence[Found], other: Sequence[Found]) -> bool:
    is_equal = len(one) == len(other) == 1 and one[0][1] == other[0][1]  # The usual case, and a cheap one.
    return not is_equal and key_of(one) != key_of(other)


def _adds_words(found: Sequence[Found], to: Sequence[Found]) -> bool:
    longer, text = key_of(found), key_of(to)
    return bool(to) and isinstance(longer, str) and isinstance(text, str) and text in longer


class Poll:
    """For one field in the records of one list, or in the record that is the page."""

    def __init__(
        self,
        extraction: Extraction,
        field: Field,
        findings: Sequence[Finding],
        profile: Profile,
        prefix: str,
        setting: str,
    ) -> None:
        self._extraction, self._field, self._findings, self._setting = extraction, field, findings, setting
        self._seen = profile.fields.get(prefix + field.name, _UNSEEN)
        self._among = max(self._seen.among or profile.records, 1)
        self._share_filled = self._seen.filled / self._among
        self._spares = (*field.stand_ins, *field.rivals, *field.lookouts)
        #: What the field's own rules find in each record.
        self._own: Column = [[] if field.name in one.guessed else one.values[field.name] for one in findings]
        self._gaps = [number for number, found in enumerate(self._own) if not found]
        self._found_in_gaps: dict[Rule, Column] = {}
        self._twins: dict[Element, bool] = {}

    def fillings(self) -> dict[int, list[Found]]:
        """By the record's number, what the stand-ins find where the rules do not, if the vote is clear."""
        if not any(any(self._in_gaps(rule)) for rule in self._field.stand_ins):
            return {}
        return {
            number: answer
            for number, ballot in self._on_gaps()
            for chance, answer, features in zip(ballot.chances(), *ballot, strict=False)
            if chance >= _SURE[self._setting]
            and "by a stand-in" in features
            and "another field's element" not in features
        }

    def ballots(self, is_thorough: bool) -> list[tuple[int, Ballot]]:
        """By the record's number, wherever there is something to weigh."""
        filled = [number for number, found in enumerate(self._own) if found]
        column_of = cache(lambda rule: self._column(rule, filled))
        heard: Sequence[Rule] = self._spares
        if filled and not is_thorough and self._setting == RECORD:
            heard = self._most_telling()
        elif filled and not is_thorough and self._is_settled(column_of):
            return []
        on_values = self._vote(filled, heard, column_of)
        return sorted([*self._on_gaps(), *on_values], key=lambda pair: pair[0])

    def _is_settled(self, column_of: Callable[[Rule], Column]) -> bool:
        """Whether a page's value is as usual, and the weightiest spare rules agree with it."""
        ours = self._own[0]
        if not answers.is_usual(ours, self._seen) or not all(rule.weight for rule in self._spares):
            return False
        needed = _ENOUGH * (1 + sum(rule.weight for rule in self._spares)) - 1
        for rule in sorted(self._spares, key=lambda rule: -rule.weight):
            if needed <= 0:
                break
            if _differ(ours, column_of(rule)[0]):
                return False
            needed -= rule.weight
        return not (self._seen.once and self._second_matches([0]))

    def _most_telling(self) -> list[Rule]:
        """The spare rules that check the values of a list. It is too dear to hear them all on every page."""
        own = [step.tag for step in self._field.rules[0].path[-1:]]
        # A rule that only asks for less than the field's own has nothing to say against it.
        weighed = [
            rule
            for rule in self._spares
            if rule.weight >= _HEARD
            and (_leans_on(rule, _NAMING) or [step.tag for step in rule.path[-1:]] != own)
        ]
        return [
            *nlargest(1, weighed, key=lambda rule: rule.weight),
            *(r for r in self._field.rivals if not r.weight),
        ]

    def _on_gaps(self) -> Iterator[tuple[int, Ballot]]:
        return self._vote(self._gaps, self._spares, self._in_gaps)

    def _in_gaps(self, rule: Rule) -> Column:
        if rule not in self._found_in_gaps:
            self._found_in_gaps[rule] = self._column(rule, self._gaps)
        return self._found_in_gaps[rule]

    def _column(self, rule: Rule, asked: Sequence[int]) -> Column:
        scopes = [self._findings[number].scope for number in asked]
        return self._extraction.column(rule, scopes, int(not self._field.is_list), self._reusing(rule))

    def _vote(
        self, asked: Sequence[int], rules: Sequence[Rule], column_of: Callable[[Rule], Column]
    ) -> Iterator[tuple[int, Ballot]]:
        if not asked:
            return
        own, columns = [self._own[number] for number in asked], list(map(column_of, rules))
        differing = [
            {n for n, a, b in zip(asked, own, column, strict=True) if b and a != b and _differ(a, b)}
            for column in columns
        ]
        seconds = self._second_matches(asked) if self._seen.once and own[0] else {}
        suspects = set(asked) if self._setting == PAGE else set(seconds).union(*differing)
        if self._seen.forms:
            suspects.update(n for n in asked if answers.lacks_its_figure(self._own[n], self._seen))
        for place, number in enumerate(asked if suspects else ()):
            if number in suspects:
                votes = [
                    _Vote(rule, self._weight_of(rule), column[place], len(numbers) / len(self._own))
                    for rule, column, numbers in zip(rules, columns, differing, strict=True)
                ]
                yield number, self._ballot(self._findings[number], own[place], votes, seconds.get(number, []))

    def _weight_of(self, rule: Rule) -> float:
        return rule.weight or (1.0 if rule in self._field.stand_ins else _UNWEIGHED)

    def _ballot(self, finding: Finding, ours: list[Found], votes: list[_Vote], second: list[Found]) -> Ballot:
        # A rival with no weight was never measured, so it does not dispute a value by adding words to it.
        votes = [
            vote._replace(found=ours) if not vote.rule.weight and _adds_words(vote.found, ours) else vote
            for vote in (_Vote(self._field.rules[0], 1.0, ours, 0.0), *votes)
        ]
        camps: dict[Hashable, tuple[list[Found], list[_Vote]]] = {}
        for vote in votes:
            camps.setdefault(key_of(vote.found), (vote.found, []))[1].append(vote)
        for found in ([], second):
            camps.setdefault(key_of(found), (found, []))
        texts, total, described = list(map(str, camps)), sum(vote.weight for vote in votes), []
        for (found, voters), text in zip(camps.values(), texts, strict=True):
            share = sum(vote.weight for vote in voters) / total
            features = {"own answer": found is ours, "weight": share, "log weight": math.log(share + 0.005)}
            if found:
                features |= self._of_value(found, finding, voters)
                features["second match"] = found is second
                if found is ours:
                    features |= answers.of_own_value(found, self._seen)
                else:
                    features["part of another"] = any(text in other and text != other for other in texts)
                    features["holds another"] = any(one and one in text and text != one for one in texts)
                    features |= self._of_challenge(found, finding, voters, features, is_gap=not ours)
                    features |= answers.beside(found, ours, self._seen) if ours else {}
            else:
                features |= answers.of_absence(self._seen, self._share_filled, self._field.is_list)
                features["absent, though found"] = bool(ours)
                if not ours and self._boxes(finding):
                    features["absent, from its box"] = 1
                elif not ours:
                    features["absent, with its caption"] = _leans_on(self._field.rules[0], WORD_TESTS)
            described.append(features)
        otherwise = "otherwise" if ours else "otherwise, absent"
        described.append(
            {
                otherwise: 1,
                f"{otherwise}, few examples": 1 / max(self._seen.filled, 1),
                f"{otherwise}, few records": 1 / self._among,
                f"{otherwise}, share filled": self._share_filled,
                f"{otherwise}, list": self._field.is_list,
                f"{otherwise}, answers": math.log(max(len(camps) - 1, 1)),
                f"{otherwise}, others empty": sum(not one for one in finding.values.values())
                / len(finding.values),
            }
        )
        # A wrapper from a single page errs in other ways, and more often.
        settings = (self._setting, "lone page") if self._among == 1 else (self._setting,)
        return Ballot(
            [found for found, _ in camps.values()],
            [judgement.in_setting(one, *settings) for one in described],
        )

    def _of_value(self, found: list[Found], finding: Finding, voters: Sequence[_Vote]) -> Features:
        others = [values for name, values in finding.values.items() if values and name != self._field.name]
        element = found[0][0]
        return {
            **answers.of_value(found, self._seen),
            **(answers.of_entries(found) if self._field.is_list else {}),
            "another field's element": any(values[:1] == found[:1] for values in others),
            "holds another field": any(element in one[0][0].iterancestors(element.tag) for one in others),
            "only by place": not any(_leans_on(vote.rule, _NAMING) for vote in voters),
            "by words": any(_leans_on(vote.rule, WORD_TESTS) for vote in voters),
        }

    def _of_challenge(
        self, found: list[Found], finding: Finding, voters: Sequence[_Vote], known: Features, is_gap: bool
    ) -> Features:
        """For an answer that is not the rules' own. `known` are its other features."""
        field, rules = self._field, [vote.rule for vote in voters]
        is_plausible = known["suits"] and not any(map(known.get, _EXCUSES))
        features: Features = {
            "by a stand-in": any(
                rule in field.stand_ins and not self._is_a_namesake(rule, found[0][0], finding)
                for rule in rules
            ),
            "by an unweighed rival": is_plausible
            and any(not rule.weight and rule not in field.stand_ins for rule in rules),
            "by another source": any(
                step.axis == OPEN or step.tag == "meta" for rule in rules for step in rule.path
            ),
            "disagrees often": min((vote.dissent for vote in voters), default=0),
        }
        if not is_gap:
            return features
        return features | {
            "an unsuited guess": field.name in finding.guessed and not known["suits"],
            "fills a gap": 1,
            "fills a gap, often": self._share_of_gaps,
            "fills a gap, always filled": self._share_filled == 1,
            "fills a caption's gap by place": known["only by place"]
            and _leans_on(field.rules[0], WORD_TESTS),
        }

    @property
    def _share_of_gaps(self) -> float:
        return len(self._gaps) / len(self._own)

    def _boxes(self, finding: Finding) -> list[Element]:
        """What the first rule names before its last step, such as the value's holder or its caption."""
        box = self._field.rules[0].path[:-1]
        return matched([box], roots_of(finding.scope), self._extraction.page) if box and box[-1].tests else []

    def _is_a_namesake(self, rule: Rule, element: Element, finding: Finding) -> bool:
        """Whether it finds the value's like outside the value's box, as the price of a related product is."""
        if [step[:2] for step in rule.path[-1:]] != [step[:2] for step in self._field.rules[0].path[-1:]]:
            return False
        boxes = self._boxes(finding)
        return bool(boxes) and {element.getprevious(), *element.iterancestors()}.isdisjoint(boxes)

    def _second_matches(self, asked: Sequence[int]) -> dict[int, list[Found]]:
        """Another value that the rule finds right beside its first, where in training it never did."""
        seconds = {}
        for number in asked:
            ours = self._own[number]
            element = ours[0][0]
            if element.getnext() is not None and self._has_twin(element):
                more = self._extraction.apply(self._field.rules[0], self._findings[number].scope, 2)[1:]
                if more and more[0][0].getparent() is element.getparent() and _differ(ours, more):
                    seconds[number] = more
        return seconds

    def _has_twin(self, element: Element) -> bool:
        """Whether a later sibling has its tag and its class."""
        if element.get("class") is None:
            return False
        if element not in self._twins:  # All siblings at once, as a row can have a field for each cell.
            later = set()
            for sibling in reversed([element, *element.itersiblings(element.tag)]):
                self._twins[sibling] = sibling.get("class") in later
                later.add(sibling.get("class"))
        return self._twins[element]

    def _reusing(self, spare: Rule) -> Read | None:
        """A spare rule mostly lands on the element that the field has read, which need not be read again."""
        if self._field.is_list or any(rule.reading != spare.reading for rule in self._field.rules):
            return None
        known, read = dict(found[0] for found in self._own if found), spare.read
        return lambda element, page: [known[element]] if element in known else read(element, page)


class _Vote(NamedTuple):
    rule: Rule
    weight: float
    found: list[Found]
    #: The share of the page's records for which the rule has another value than the field's own rules.
    dissent: float


@lru_cache(maxsize=4096)
def _leans_on(rule: Rule, kinds: tuple[str, ...]) -> bool:
    return any(test.kind in kinds and not test.negated for test in tests_in(rule.path))
