"""Runs one trial, and notes each choice that was made with its features and with what was right."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from heapq import nlargest
from statistics import mean
from typing import NamedTuple

from scrapy.http import TextResponse

import scrapy_treewrapper as tw
from scrapy_treewrapper import judgement
from scrapy_treewrapper.documents.inputs import as_page
from scrapy_treewrapper.documents.page import Page
from scrapy_treewrapper.health.diagnosis import find_problems
from scrapy_treewrapper.health.problems import chance_of_any, problem_of
from scrapy_treewrapper.induction.learning import induce
from scrapy_treewrapper.induction.records import Draft, RecordChoice
from scrapy_treewrapper.judgement import Features
from scrapy_treewrapper.wrappers.checking.cross_check import CrossCheck, checked_fields
from scrapy_treewrapper.wrappers.extraction import Extraction, Finding, record_of, value_of
from scrapy_treewrapper.wrappers.model import PAGE, Group, Rule
from scrapy_treewrapper.wrappers.tree import TreeWrapper

from .changes import changed
from .trials import Labels, Trial, response_of
from .truth import Truth, f1, values_in

#: In place of the number of a tried page: the one that was changed.
CHANGED = -1
#: A missing value is less bad than a wrong one, as a stand-in often fills it or a doubt tells of it.
_OF_A_GAP = 0.6
_MOST_RECORDS, _MOST_OPTIONS = 40, 25


class Choice(NamedTuple):
    """Some options, each with how right it is, from 0 to 1. A single one is a question of yes or no."""

    options: list[Features]
    rightness: list[float]
    #: For a choice made on a tried page: its number.
    page: int = 0


class PageScore(NamedTuple):
    errors: int
    #: The chance of an error that the wrapper sees on it. 1 for a failure, such as a foreign template.
    doubt: float
    why: str


@dataclass
class Evidence:
    choices: dict[str, list[Choice]] = field(default_factory=dict)
    value_f1: float = 0.0
    record_f1: float = 0.0
    #: Of the values, for a wrapper that had no labels of these pages.
    precision: float | None = None
    pages: list[PageScore] = field(default_factory=list)
    #: The found and the wanted records.
    records: int = 0
    #: It only has choices, as its labels do not say what the result should be.
    is_unscored: bool = False
    rules: str = ""
    misses: list[str] = field(default_factory=list)


class _Tried(NamedTuple):
    page: Page
    truth: Truth
    findings: list[Finding]
    partners: list[int | None]
    #: The labelled records that the learner was shown.
    taught: Counter[object]


def evidence_of(trial: Trial) -> Evidence:
    unlabelled = [response_of(page) for page in trial.shown]
    try:
        learned = induce(trial.examples(), unlabelled=unlabelled)
    except tw.TreeWrapperError as error:
        return Evidence(rules=str(error))
    wrapper, draft = learned.wrapper, learned.draft
    assert isinstance(wrapper, TreeWrapper) and draft is not None
    evidence = Evidence(rules=wrapper.describe())
    fields = {name for page in trial.taught for record in page["records"] for name, _ in values_in(record)}
    tried = [_tried(wrapper, response_of(labels), labels, fields) for labels in trial.tried]
    checked = list(enumerate(tried))
    for response in changed(response_of(trial.tried[0]), wrapper, trial.name):
        checked.append((CHANGED, _tried(wrapper, response, trial.tried[0], fields)))
    _score(evidence, wrapper, tried)
    shown = [*trial.taught, *trial.shown]
    evidence.choices = {
        judgement.RECORD: list(_of_elements(draft.records, shown)) if draft.records else [],
        judgement.RULE: list(_of_fields(draft, tried)),
        judgement.VALUE: [one for n, page in checked for one in _of_values(wrapper, n, page)],
        judgement.ENTRY: [one for n, page in checked for one in _of_entries(wrapper, n, page)],
    }
    return evidence


def _tried(wrapper: TreeWrapper, response: TextResponse, labels: Labels, fields: set[str]) -> _Tried:
    page = wrapper.view(as_page(response))
    truth, findings = Truth(labels["records"], fields, page.base_url), wrapper.findings(page)
    partners = truth.partners([record_of(wrapper.group, finding) for finding in findings])
    return _Tried(page, truth, findings, partners, Counter(map(truth.pairs_of, labels.get("taught", ()))))


def _score(evidence: Evidence, wrapper: TreeWrapper, tried: Sequence[_Tried]) -> None:
    sides: tuple[Counter[object], Counter[object]] = (Counter(), Counter())
    for number, (page, truth, findings, _, taught) in enumerate(tried):
        records = [record_of(wrapper.group, one) for one in findings]
        found = Counter(filter(None, map(truth.pairs_of, records)))
        found, wanted = found - taught, Counter(filter(None, truth.records)) - taught
        for side, ones in zip(sides, (found, wanted), strict=True):
            side.update({(number, record): count for record, count in ones.items()})
        failures = find_problems(wrapper.setting.profile, page, records, page.faults, list)
        disputes = list(
            CrossCheck(page, wrapper.setting.profile).disputes(wrapper.group, page.roots(), findings)
        )
        worst = nlargest(1, disputes, key=lambda dispute: dispute.chance)
        doubts = [(1.0, str(one)) for one in failures]
        doubts += [(chance_of_any(disputes), str(problem_of([one]))) for one in worst]
        errors = (found - wanted).total() + (wanted - found).total()
        evidence.pages.append(PageScore(errors, *max(doubts, default=(0.0, ""))))
    values = [Counter((n, pair) for n, record in side.elements() for pair in record) for side in sides]  # type: ignore[misc]
    evidence.value_f1, evidence.record_f1 = f1(*values), f1(*sides)
    evidence.records = sides[0].total() + sides[1].total()
    for sign, rest in (("missed", values[1] - values[0]), ("extra", values[0] - values[1])):
        evidence.misses += [f"{sign} {name}: {value[:90]}" for _, (name, value) in list(rest)[:6]]


def _of_elements(choice: RecordChoice, shown: Sequence[Labels]) -> Iterator[Choice]:
    """An element is a record if it holds the labels of one, and no likelier element does."""
    forest, finder, candidates = choice.study.forest, choice.study.finder, choice.candidates
    if "all_records" not in shown[0] and not shown[0].get("complete"):
        return  # Nothing says what the rest of the labelled page is.
    by_url = {labels["url"]: labels.get("all_records", labels["records"]) for labels in shown}
    rivals = {**candidates.chances, **dict.fromkeys(candidates.labelled, 2.0)}
    records: set[int] = set()
    for scope, (page, _) in enumerate(forest.regions):
        holders = []
        for record in by_url.get(page.url, ()):
            labels = [value for _, value in values_in(record) if isinstance(value, str)][:6]
            spots = [finder.find(label, scope).spots[:80] for label in labels]
            around = (
                {n for spot in found for n in (spot.node, *forest.ancestors(spot.node))} for found in spots
            )
            holders.append(Counter(node for nodes in around for node in nodes if node in rivals))
        best = [{n for n, held in counts.items() if held == max(counts.values())} for counts in holders]
        shared = Counter(node for nodes in best for node in nodes)
        for nodes in best:
            # The innermost ones, and of those the one that is built most like the labelled records.
            likeness = {
                n: (-shared[n], n in candidates.labelled, _likeness(candidates.features.get(n)))
                for n in nodes - records
            }
            if likeness:
                records.add(max(likeness, key=likeness.__getitem__))
    for node, features in candidates.features.items():
        yield Choice([{name: float(v) for name, v in features.items() if v}], [float(node in records)])


def _likeness(features: Features | None) -> float:
    return features["likeness"] + features["same kinds above"] + features["like parent"] if features else 0.0


def _of_fields(draft: Draft, tried: Sequence[_Tried]) -> Iterator[Choice]:
    for name, learned in draft.learned.items():
        if len(learned.options) > 1 and not learned.has_variants:
            options = learned.options[:_MOST_OPTIONS]
            rightness = [_rightness(name, learned.field.is_list, o.rule, draft.group, tried) for o in options]
            yield Choice([option.features for option in options], rightness)


def _rightness(name: str, is_list: bool, rule: Rule, group: Group, tried: Sequence[_Tried]) -> float:
    scores = []
    for page, truth, findings, partners, _ in tried:
        pairs = [(one.scope, n) for one, n in zip(findings, partners, strict=True) if n is not None][
            :_MOST_RECORDS
        ]
        if group.layout.kind == PAGE:
            pairs = [(page.roots(), 0)] if truth.records else []
        column = Extraction(page).column(rule, [scope for scope, _ in pairs], int(not is_list))
        for (_, number), found in zip(pairs, column, strict=True):
            given, wanted = (
                truth.pairs_of({name: [value for _, value in found]}),
                truth.of_field(number, name),
            )
            scores.append(
                _OF_A_GAP
                if wanted and not given
                else (f1(Counter(given), Counter(wanted)) + (given == wanted)) / 2
            )
    return mean(scores) if scores else 0.0


def _of_values(wrapper: TreeWrapper, number: int, tried: _Tried) -> Iterator[Choice]:
    # Without the values that need no vote, the model would not learn what a right one looks like.
    check = CrossCheck(tried.page, wrapper.setting.profile, is_thorough=not wrapper.reads_lists)
    for of_field in checked_fields(wrapper.group):
        for place, ballot in check.ballots(wrapper.group, of_field, tried.findings):
            if (partner := tried.partners[place]) is not None:
                wanted = tried.truth.of_field(partner, of_field.name)
                given = ({of_field.name: value_of(of_field, answer)} for answer in ballot.answers)
                right = [float(tried.truth.pairs_of(one) == wanted) for one in given]
                yield Choice(ballot.features, [*right, float(not any(right))], number)


def _of_entries(wrapper: TreeWrapper, number: int, tried: _Tried) -> Iterator[Choice]:
    page, truth, findings, partners, _ = tried
    group = wrapper.group
    entries = list(CrossCheck(page, wrapper.setting.profile).entries(group, page.roots(), findings))
    own = Group(group.layout, tuple(one for one in group.fields if not one.is_shared))
    left_out = [entry.finding for entry in entries if entry.number is None]
    found = truth.partners([record_of(own, finding) for finding in left_out])
    is_record = {id(one): n is not None for one, n in zip(findings, partners, strict=True)}
    is_record |= {
        id(one): n is not None and n not in partners for one, n in zip(left_out, found, strict=True)
    }
    for entry in entries:
        yield Choice([entry.features], [float(is_record[id(entry.finding)])], number)
