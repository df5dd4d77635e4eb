"""Runs one trial: notes each element that the learner judged with what it is, and scores the wrapper."""

from __future__ import annotations

from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass, field
from statistics import mean
from typing import NamedTuple

import scrapy_treewrapper as tw
from scrapy_treewrapper.documents.page import as_page
from scrapy_treewrapper.induction.judgement import Features
from scrapy_treewrapper.induction.learning import induce
from scrapy_treewrapper.induction.records import RecordChoice

from .trials import Labels, Trial, response_of
from .truth import Pair, f1, pairs_of, values_in


class Element(NamedTuple):
    features: Features
    is_record: bool


@dataclass
class Evidence:
    elements: list[Element] = field(default_factory=list)
    figures: dict[str, float] = field(default_factory=dict)


def evidence_of(trial: Trial) -> Evidence:
    try:
        learned = induce(trial.examples(), unlabelled=[response_of(page) for page in trial.shown])
    except tw.TreeWrapperError:
        return Evidence(figures={"value F1": 0.0, "record F1": 0.0})
    choice = learned.draft.records if learned.draft else None
    elements = list(_of_elements(choice, [*trial.taught, *trial.shown])) if choice else []
    return Evidence(elements, _figures(learned.wrapper, trial))


def _figures(wrapper: tw.Wrapper, trial: Trial) -> dict[str, float]:
    fields = {name for page in trial.taught for record in page["records"] for name, _ in values_in(record)}
    records: tuple[Counter[Hashable], ...] = (Counter(), Counter())
    values: tuple[Counter[Hashable], ...] = (Counter(), Counter())
    pages = []
    for number, labels in enumerate(trial.tried):
        page = as_page(response_of(labels))
        found, wanted, taught = (
            Counter[tuple[Pair, ...]](filter(None, (pairs_of(one, fields, page.base_url) for one in side)))
            for side in (wrapper.extract(page), labels["records"], labels.get("taught", ()))
        )
        found, wanted = found - taught, wanted - taught
        for side, ones in enumerate((found, wanted)):
            records[side].update((number, record) for record in ones.elements())
            values[side].update((number, pair) for record in ones.elements() for pair in record)
        pages.append(((found - wanted).total() + (wanted - found).total(), bool(wrapper.diagnose(page))))
    silent = sum(errors for errors, is_told in pages if not is_told)
    figures = {"value F1": f1(*values), "record F1": f1(*records)}
    figures["silent"] = silent / max(records[0].total() + records[1].total(), 1)
    if right := [is_told for errors, is_told in pages if not errors]:
        figures["false alarms"] = mean(right)
    if told := [errors > 0 for errors, is_told in pages if is_told]:
        figures["real doubts"] = mean(told)
    return figures


def _of_elements(choice: RecordChoice, shown: Sequence[Labels]) -> Iterator[Element]:
    """An element is a record if it holds the labels of one, and no likelier element does."""
    forest, finder, roster = choice.study.forest, choice.study.finder, choice.roster
    if "all_records" not in shown[0] and not shown[0].get("complete"):
        return  # Nothing says what the rest of the labelled page is.
    by_url = {labels["url"]: labels.get("all_records", labels["records"]) for labels in shown}
    rivals = {**roster.chances, **dict.fromkeys(roster.labelled, 2.0)}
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
                n: (-shared[n], n in roster.labelled, _likeness(roster.features.get(n)))
                for n in nodes - records
            }
            if likeness:
                records.add(max(likeness, key=likeness.__getitem__))
    for node, features in roster.features.items():
        yield Element({name: float(value) for name, value in features.items() if value}, node in records)


def _likeness(features: Features | None) -> float:
    return features["likeness"] + features["same kinds above"] + features["like parent"] if features else 0.0
