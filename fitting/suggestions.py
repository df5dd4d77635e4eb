"""What `suggest` chose on a site's pages, and how right each of its options would have been."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from scrapy_treewrapper import judgement
from scrapy_treewrapper.documents.inputs import as_page
from scrapy_treewrapper.documents.page import Page
from scrapy_treewrapper.induction.discovery.choosing import features_of
from scrapy_treewrapper.induction.discovery.findings import FoundColumn
from scrapy_treewrapper.induction.discovery.main_list import RankedLists
from scrapy_treewrapper.induction.discovery.proposals import Table, table_of
from scrapy_treewrapper.induction.discovery.suggestion import group_of, is_one_record, surveyed
from scrapy_treewrapper.template.repeats import Repeat
from scrapy_treewrapper.values.texts import folded
from scrapy_treewrapper.wrappers.model import Layout
from scrapy_treewrapper.wrappers.tree import TreeWrapper

from .evidence import CHANGED, Choice, Evidence
from .trials import Labels, Trial, response_of
from .truth import Truth, f1, values_in

#: The names by which a suggestion is scored.
_SCORED = ("title", "url", "price", "image", "author", "brand", "sku")
_SYNONYMS = {
    "headline": "title",
    "summary": "description",
    "snippet": "description",
    "list_price": "old_price",
}
#: An option is right if it is this good, and this near to the best.
_GOOD, _NEAR = 0.6, 0.02


def evidence_of(trial: Trial) -> Evidence:
    labels = {as_page(response_of(page)): _by_standard_names(page) for page in trial.shown}
    is_list = any(len(page["records"]) > 1 for page in trial.tried)
    lists = surveyed(list(labels))
    merits = [_merit(lists, repeat, labels) if is_list else 0.0 for repeat in lists.repeats]
    evidence = Evidence()
    if not is_list or max(merits, default=0) >= 0.3:
        rightness = [float(is_list and merit >= max(merits) - 2 * _NEAR) for merit in merits]
        evidence.choices[judgement.LIST] = [Choice(lists.features, [*rightness, float(not is_list)])]
    if not is_list and len(labels) == 1:
        evidence.value_f1 = evidence.record_f1 = float(is_one_record(lists))
        return evidence
    table = Table(lists.study, Layout()) if is_one_record(lists) else table_of(lists.study, lists.repeats[0])
    evidence.rules = f"lists {[round(merit, 2) for merit in merits[:6]]} none {lists.chance_of_none:.2f}"
    if table and table.survey and is_list == bool(table.layout.paths):
        evidence.choices |= _of_columns(table, labels, evidence)
    group = group_of(table) if table and (table.layout.paths or len(labels) > 1) else None
    _score(evidence, TreeWrapper("tree", group) if group else None, trial.tried)
    return evidence


def _by_standard_names(page: Labels) -> list[Labels]:
    return [
        {
            (own := _SYNONYMS.get(name, name)): amount_in(value) if own.endswith("price") else value
            for name, value in record.items()
        }
        for record in page["records"]
    ]


def amount_in(price: object) -> object:
    """A mark before the last one or two digits is the decimal point."""
    if not isinstance(price, str) or not (found := re.search(r"\d(?:[.,]?\d|\s\d{3}\b)*", price)):
        return None if isinstance(price, str) else price
    whole, mark, cents = re.sub(r"[.,](\d\d?)$", r"#\1", found[0]).partition("#")
    return float(re.sub(r"\D", "", whole) + ("." if mark else "") + cents)


def _merit(lists: RankedLists, repeat: Repeat, labels: dict[Page, list[Labels]]) -> float:
    """How well its members are the labelled records, one each and whole."""
    forest, held, wholeness = lists.study.forest, set(), 0.0
    texts = {
        page: [
            sorted(
                (
                    folded(v)
                    for name, v in values_in(record)
                    if isinstance(v, str) and name not in ("url", "image")
                ),
                key=lambda text: text != folded(str(record.get("title"))),
            )
            for record in records
        ]
        for page, records in labels.items()
    }
    for node, (start, stop) in zip(repeat.nodes, repeat.spans, strict=True):
        page, text = forest.page_of(node), forest.text.text[start:stop]
        inside = [(n, ones) for n, ones in enumerate(texts[page]) if ones and ones[0] in text]
        unheld = [(n, ones) for n, ones in inside if (page, n) not in held]
        if unheld:
            number, ones = max(unheld, key=lambda entry: sum(len(one) for one in entry[1] if one in text))
            held.add((page, number))
            wholeness += sum(one in text for one in ones) / len(ones)
    return 2 * wholeness / (len(repeat.nodes) + sum(map(len, labels.values())))


def merits_of(
    columns: Sequence[FoundColumn], name: str, table: Table, labels: dict[Page, list[Labels]]
) -> list[float]:
    """The F1 of each column's values against the labels of one field."""
    assert table.survey is not None
    pages = [region.page for region in table.survey.forest.regions]
    truths = {page: Truth(records, {name}, page.base_url) for page, records in labels.items()}
    wanted = Counter(
        (page, pair) for page, truth in truths.items() for record in truth.records for pair in record
    )
    # A long list is surveyed only in part.
    seen = min(len(pages) / max(sum(map(len, labels.values())), 1), 1) if len(pages) >= 50 else 1
    merits = []
    for column in columns:
        found = Counter(
            (pages[scope], pair)
            for scope, values in column.values.items()
            for pair in truths[pages[scope]].pairs_of({name: values})
        )
        merits.append(2 * (found & wanted).total() / max(found.total() + seen * wanted.total(), 1))
    return merits


def choices_among(features: list[judgement.Features], merits: Sequence[float]) -> Iterator[Choice]:
    """The last option is "none of them". It is right once the good ones are taken away."""
    if (best := max(merits, default=0)) >= _GOOD:
        yield Choice(features, [*(float(merit >= best - _NEAR) for merit in merits), 0.0])
    wrong = [one for one, merit in zip(features, merits, strict=False) if merit < 0.1]
    if wrong and (best >= _GOOD or best < 0.1):
        yield Choice([*wrong, features[-1]], [*[0.0] * len(wrong), 1.0], CHANGED)


def _of_columns(
    table: Table, labels: dict[Page, list[Labels]], evidence: Evidence
) -> dict[str, list[Choice]]:
    naming, names = (
        table.naming,
        {name for records in labels.values() for one in records for name, _ in values_in(one)},
    )
    named = []
    for name in sorted(names & naming.elections.keys()):
        _, columns, features = naming.elections[name]
        merits = merits_of(columns, name, table, labels)
        if name == "date":  # Labelled as the pages spell it.
            merits = merits_of([column.untyped for column in columns], name, table, labels)
        if max(merits, default=0) >= _GOOD:
            named += choices_among(features, merits)
        got = merits_of([naming.columns[name]], name, table, labels)[0] if name in naming.columns else 0
        evidence.rules += f" | best {name} {max(merits, default=0):.2f}, got {got:.2f}"
    findings, others = naming.signs.findings, sorted(names - {"title", "url"})
    merits = [
        max(ones) for ones in zip(*(merits_of(findings, name, table, labels) for name in others), strict=True)
    ]
    # Labels for a title and a link alone do not say that nothing else is wanted.
    standard = {column.untyped.key for column in naming.columns.values()}
    wanted = [
        Choice([features_of(finding, naming.signs)], [float(merit >= _GOOD)])
        for finding, merit in zip(findings, merits, strict=False)
        if finding.key not in standard and max(merits) >= _GOOD and names - naming.elections.keys()
    ]
    return {judgement.NAME: named, judgement.COLUMN: wanted}


def _score(evidence: Evidence, wrapper: TreeWrapper | None, pages: Sequence[Labels]) -> None:
    labels = [_by_standard_names(page) for page in pages]
    names = {name for records in labels for record in records for name, _ in values_in(record)} & set(_SCORED)
    evidence.is_unscored = "title" not in names
    score(evidence, wrapper, pages, labels, names)


def score(
    evidence: Evidence,
    wrapper: TreeWrapper | None,
    pages: Sequence[Labels],
    labels: Sequence[list[Labels]],
    names: set[str],
) -> None:
    found, wanted = Counter[tuple[int, tuple[object, ...]]](), Counter[tuple[int, tuple[object, ...]]]()
    for number, (page, records) in enumerate(zip(map(as_page, map(response_of, pages)), labels, strict=True)):
        truth = Truth(records, names, page.base_url)
        wanted.update((number, record) for record in truth.records if record)
        found.update(
            (number, one) for one in map(truth.pairs_of, wrapper.extract(page) if wrapper else ()) if one
        )
    values = [
        Counter((n, pair) for n, record in side.elements() for pair in record) for side in (found, wanted)
    ]
    evidence.value_f1, evidence.record_f1 = f1(*values), f1(found, wanted)
    if values[0]:
        evidence.precision = (values[0] & values[1]).total() / values[0].total()
    evidence.rules += (
        f" | {found.total()} of {wanted.total()} records\n{wrapper.describe() if wrapper else ''}"
    )
    for sign, rest in (("missed", values[1] - values[0]), ("extra", values[0] - values[1])):
        evidence.misses += [f"{sign} {name}: {value[:90]}" for _, (name, value) in list(rest)[:6]]  # type: ignore[misc]
