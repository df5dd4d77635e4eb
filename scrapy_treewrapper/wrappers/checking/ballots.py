"""Puts a field's rules and its spare rules to the vote on one page, to say how likely each answer is."""

from __future__ import annotations

import math
from collections.abc import Hashable, Iterator, Sequence
from itertools import compress, islice
from operator import itemgetter
from typing import NamedTuple

from ... import judgement
from ...documents.page import Element
from ...documents.text import seen_text
from ...health.profile import FieldProfile, Profile
from ...judgement import Features
from ...values.texts import Text, value_key
from ..extraction import Column, Extraction, Finding
from ..grouping import Found
from ..model import Field, Rule
from ..paths import LATER, NEXT, OPEN
from ..reading import Read
from ..scopes import Scope, elements_of, matched, roots_of
from ..selecting import Selection
from . import answers
from .trust import looks_of

PAGE, RECORD = "page", "record"
#: The chance that an answer needs to fill a gap. The records of a list often lack a field, and pages seldom.
_SURE = {PAGE: 0.5, RECORD: 0.75}
#: What a rival counts for if its file gives it no weight. Such a stand-in is trusted like the field's own
#: rule.
_UNWEIGHED = 0.3
#: In a list, a lighter rule hardly ever outweighs a value that was found, or fills a gap.
_HEARD = 0.3
#: A usual value that has this share of the weight behind it, and none against it so far, needs no vote.
_ENOUGH = 0.35
#: Only these new traits ever cast doubt on a value that every rule agrees with.
_WARNING = frozenset(("parts", "end"))
_NEAR = 4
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


def _has_twin(element: Element, by_class: bool) -> bool:
    """Whether one of its next siblings has its tag, and perhaps its class."""
    sibling, tag = element.getnext(), element.tag
    for _ in range(_NEAR):
        if sibling is None:
            break
        if sibling.tag == tag and (not by_class or sibling.get(b"class") == element.get(b"class")):
            return True
        sibling = sibling.getnext()
    return False


def _adds_words(found: Sequence[Found], to: Sequence[Found]) -> bool:
    longer, text = key_of(found), key_of(to)
    return bool(to) and isinstance(longer, str) and isinstance(text, str) and text in longer


def may_fill(extraction: Extraction, field: Field, gaps: Sequence[Scope], setting: str) -> bool:
    """Whether a stand-in finds something in one of the gaps. Mostly none does, and no poll is needed."""
    for rule in field.stand_ins:
        if (setting == PAGE or rule.weight >= _HEARD) and any(extraction.column(rule, gaps, 1)):
            return True
    return False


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
        self._has_one_label = self._among == 1 or (
            setting == PAGE and profile.pages - profile.unlabelled == 1
        )
        self._share_filled = self._seen.filled / self._among
        #: What the field's own rules find in each record.
        self._own: Column = [[] if field.name in one.guessed else one.values[field.name] for one in findings]
        self._filled = list(compress(range(len(findings)), self._own))
        self._gaps = [] if all(self._own) else [number for number, found in enumerate(self._own) if not found]
        self._columns: dict[tuple[int, ...], Column] = {}
        self._seconds: dict[int, list[Found]] | None = None

    def fillings(self) -> dict[int, list[Found]]:
        """By the record's number, what the stand-ins find where the rules do not, if the vote is clear."""
        return {
            number: answer
            for number, ballot in self._vote(self._gaps, self._field.spares)
            for chance, answer, features in zip(ballot.chances(), *ballot, strict=False)
            if chance >= _SURE[self._setting]
            and "by a stand-in" in features
            and "another field's element" not in features
        }

    def ballots(self, is_thorough: bool) -> list[tuple[int, Ballot]]:
        """By the record's number, wherever there is something to weigh."""
        spares = self._field.spares
        ballots = list(self._vote(self._gaps, [*spares, *self._loosened()])) if self._gaps else []
        if self._filled:
            heard = spares if is_thorough or self._setting == PAGE else self._most_telling()
            if is_thorough or not self._is_settled(heard):
                ballots += self._vote(self._filled, heard)
        return sorted(ballots, key=itemgetter(0))

    def _loosened(self) -> list[Rule]:
        """Those that find something in a gap, where training never had one."""
        rules = self._field.loosened if self._share_filled == 1 else ()
        return [rule for rule in rules if any(self._column(rule, self._gaps))]

    def _is_settled(self, heard: Sequence[Rule]) -> bool:
        """Whether the values that were found need no vote, which most do not."""
        if self._setting == PAGE:
            is_confirmed = self._has_enough_support()
        else:
            is_confirmed = not self._lacking_figures(self._filled) and self._sample_agrees(heard)
        return is_confirmed and not self._second_matches()

    def _has_enough_support(self) -> bool:
        """Whether the spare rules agree with a page's value: the weightiest if it is as usual, else all."""
        ours, seen, spares = self._own[0], self._seen, self._field.heaviest_spares
        new = answers.new_in(ours, seen)
        if not seen.traits or not _WARNING.isdisjoint(new) or (spares and not spares[-1].weight):
            return False
        is_usual = not new and seen.filled >= answers.SEVERAL
        if not is_usual and (not seen.suits(ours[0][1]) or answers.lacks_its_figure(ours, seen)):
            return False
        needed = _ENOUGH * (1 + sum([rule.weight for rule in spares])) - 1 if is_usual else math.inf
        for rule in spares:
            if needed > 0 and _differ(ours, self._column(rule, self._filled)[0]):
                return False
            needed -= rule.weight
        return True

    def _sample_agrees(self, rules: Sequence[Rule]) -> bool:
        """Whether they agree with one value of each look. Where a rule strays, its value mostly looks odd."""
        if not rules:
            return True
        own = [found for found in self._own if found]
        looks = zip(map(len, own), looks_of([found[0] for found in own]), strict=True)
        sample = list(dict(zip(looks, self._filled, strict=True)).values())
        # A row that has gained an element looks as usual.
        return not any(
            self._differing(rule, self._filled if self._counts_back(rule) else sample) for rule in rules
        )

    def _most_telling(self) -> list[Rule]:
        """The spare rules that check the values of a list. It is too dear to hear them all on every page."""
        own = [step.tag for step in self._field.rules[0].path[-1:]]
        always = [rule for rule in self._field.rivals if not rule.weight or self._counts_back(rule)]
        for rule in self._field.heaviest_spares:
            # A rule that only asks for less than the field's own has nothing to say against it.
            if rule.weight >= _HEARD and (rule.is_named or [step.tag for step in rule.path[-1:]] != own):
                return list(dict.fromkeys([rule, *always]))
        return always

    def _counts_back(self, rule: Rule) -> bool:
        """Where it differs from the field's own rule, the row has gained or lost an element."""
        own = self._field.rules[0]
        return rule.direction * own.direction < 0 and rule.path[-1].tag == own.path[-1].tag != "td"

    def _column(self, rule: Rule, asked: Sequence[int]) -> Column:
        key = id(rule), *asked  # A rule is dear to hash.
        if key not in self._columns:
            scopes, most = [self._findings[number].scope for number in asked], int(not self._field.is_list)
            self._columns[key] = self._extraction.column(rule, scopes, most, self._reusing(rule))
        return self._columns[key]

    def _differing(self, rule: Rule, asked: Sequence[int]) -> set[int]:
        own, pairs = self._own, zip(asked, self._column(rule, asked), strict=True)
        return {n for n, found in pairs if found and found != own[n] and _differ(own[n], found)}

    def _lacking_figures(self, asked: Sequence[int]) -> list[int]:
        seen = self._seen
        return [n for n in asked if answers.lacks_its_figure(self._own[n], seen)] if seen.forms else []

    def _vote(self, asked: Sequence[int], rules: Sequence[Rule]) -> Iterator[tuple[int, Ballot]]:
        columns = [self._column(rule, asked) for rule in rules]
        differing = [self._differing(rule, asked) for rule in rules]
        seconds = self._second_matches() if asked is self._filled else {}
        suspects = set(asked if self._setting == PAGE else seconds)
        suspects.update(self._lacking_figures(asked), *differing)
        for place, number in enumerate(asked):
            if number in suspects:
                votes = [
                    _Vote(rule, self._weight_of(rule), column[place], len(numbers) / len(self._own))
                    for rule, column, numbers in zip(rules, columns, differing, strict=True)
                ]
                yield (
                    number,
                    self._ballot(self._findings[number], self._own[number], votes, seconds.get(number, [])),
                )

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
                features["its caption has a text"] = not ours and self._is_in_other_markup(finding)
                if not ours and self._boxes(finding):
                    features["absent, from its box"] = 1
                elif not ours:
                    features["absent, with its caption"] = self._field.rules[0].is_worded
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
        # A wrapper from a single labelled page errs in other ways, and more often.
        settings = (self._setting, "lone page") if self._has_one_label else (self._setting,)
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
            "only by place": not any(vote.rule.is_named for vote in voters),
            "by words": any(vote.rule.is_worded for vote in voters),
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
            "counted from the other end": known["suits"]
            and not is_gap
            and any(map(self._counts_back, rules)),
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
            "fills a caption's gap by place": known["only by place"] and field.rules[0].is_worded,
        }

    @property
    def _share_of_gaps(self) -> float:
        return len(self._gaps) / len(self._own)

    def _boxes(self, finding: Finding) -> list[Element]:
        """What the first rule names before its last step, such as the value's holder or its caption."""
        box = self._field.rules[0].path[:-1]
        return matched([box], roots_of(finding.scope), self._extraction.page) if box and box[-1].tests else []

    def _is_in_other_markup(self, finding: Finding) -> bool:
        """Whether the cell beside the caption has words, but not the link or list that the rule looks for."""
        path, reading, _ = self._field.rules[0]
        if (
            self._share_filled < 1
            or reading.type != Text()
            or reading.source not in ("text", "unclipped text")
        ):
            return False
        cell = next((n for n, step in enumerate(path[:-1]) if n and step.axis in (NEXT, LATER)), None)
        if cell is None or not Rule(path[:cell]).is_worded:
            return False
        cells = matched([path[: cell + 1]], roots_of(finding.scope), self._extraction.page)
        return any(text.lower() not in answers.NO_VALUE for one in cells[:1] if (text := seen_text(one)))

    def _is_a_namesake(self, rule: Rule, element: Element, finding: Finding) -> bool:
        """Whether it finds the value's like outside the value's box, as the price of a related product is."""
        if [step[:2] for step in rule.path[-1:]] != [step[:2] for step in self._field.rules[0].path[-1:]]:
            return False
        boxes = self._boxes(finding)
        return bool(boxes) and {element.getprevious(), *element.iterancestors()}.isdisjoint(boxes)

    def _second_matches(self) -> dict[int, list[Found]]:
        """Another value that the rule finds right beside its first, where in training it never did."""
        if self._seconds is None:
            self._seconds = {}
            for level, ending in self._field.endings if self._seen.once else ():
                self._seconds = self._seconds_by(level, ending) | self._seconds
        return self._seconds

    def _seconds_by(self, level: int, ending: Selection) -> dict[int, list[Found]]:
        """At level 0 the value itself comes twice, and at 1 what holds it. The cheapest tests come first."""
        seconds, page = {}, self._extraction.page
        by_class = level > 0 or any(step.tests for step in self._field.rules[0].path[-1:])
        for number in self._filled:
            element = self._own[number][0][0]
            holder = element.getparent() if level else element
            if holder is None or holder.getnext() is None:
                continue
            scope, box = self._findings[number].scope, holder.getparent()
            if holder in (members := elements_of(scope)) or element in members or box is None:
                continue
            if _has_twin(holder, by_class) and len(ending.all(box, page)) > 1:
                found = (self._extraction.apply(rule, scope, 2) for rule in self._field.rules)
                more = next(filter(None, found), [])[1:]
                is_beside = more and box in islice(more[0][0].iterancestors(), level, level + 1)
                if is_beside and _differ(self._own[number], more):
                    seconds[number] = more
        return seconds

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
