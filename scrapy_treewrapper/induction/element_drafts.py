"""A wrapper for records that are one element each."""

from __future__ import annotations

from collections.abc import Collection, Iterator

from ..examples.example import LabelledRecord, labels_in
from ..health.shapes import shape_of
from ..sampling import spread
from ..values.texts import label_keys, value_key
from ..wrappers.fields import Field
from ..wrappers.layouts import ELEMENT, Layout
from ..wrappers.paths import Path, Step, Test
from ..wrappers.reading import Value
from .drafts import UNLABELLED_SCOPES, Draft, ListTask
from .element_guesses import Roots
from .features import wording_of
from .forest import NONE
from .names import words_of
from .record_paths import RecordEvidence, learn_record_paths
from .scopes import Scope, fields_in_records

_PAID_WORDS = frozenset(("ad", "ads", "advert", "advertisement", "sponsor", "sponsored", "promo", "promoted"))


def draft_from_elements(task: ListTask, roots: Roots) -> Draft:
    training, forest = task.training, task.training.forest
    alike = _look_alikes(task, sorted(roots.values()))
    later = [node for node in sorted(alike) if node > min(roots.values())]  # An earlier one may be a header.
    unlabelled = sorted({*spread(later, UNLABELLED_SCOPES), *_holding_rejected_values(task, alike)})
    scopes = [Scope(record.page, record) for record in roots]
    scopes += [Scope(int(forest.scope_of[node]), None) for node in unlabelled]
    elements = [forest.elements[node] for node in (*roots.values(), *unlabelled)]
    fields = fields_in_records(training, scopes, elements, task.names)
    tags = list(dict.fromkeys(forest.tags[node] for node in roots.values()))
    evidence = _Sorter(task, roots, alike, [one.field for one in fields]).evidence(tags)
    found = learn_record_paths(training, evidence, tags, task.usual)
    usual = task.usual if found.vagueness > 1 and len(task.usual) > 1 else ()
    paths = tuple(
        _among_results(task, evidence, _without_spanning_rows(task, roots, path)) for path in found.paths
    )
    return Draft.of(Layout(ELEMENT, paths, found.required, usual), fields, found.cost)


def _without_spanning_rows(task: ListTask, roots: Roots, path: Path) -> Path:
    """A row whose first cell spans the columns is a heading, a pager or "no results", and not data."""
    *outer, last = path
    spans = Test("has", step=Step("td", (Test("attribute", "colspan"), Test("position", number=1))))
    is_unnamed_row = last.tag == "tr" and not last.tests and len(task.usual) > 1
    if not is_unnamed_row or task.training.forest.mask(Step("tr", (spans,)))[list(roots.values())].any():
        return path
    return (*outer, last._replace(tests=(spans._replace(negated=True),)))


def _among_results(task: ListTask, evidence: RecordEvidence, path: Path) -> Path:
    """A site fills a page that has few results with suggestions, built alike but outside their box."""
    forest, features = task.training.forest, task.training.features
    records = [*evidence.labelled, *spread(sorted(evidence.likely), UNLABELLED_SCOPES)]
    for outer in forest.ancestors(records[0], 4) if len(path) == 1 else ():
        for feature in features.of(outer):
            words = words_of(wording_of(feature.test))
            if words[-1:] == ["results"] and feature.cost < 0.6 and feature.test.kind in ("class", "equals"):
                box = Step(forest.tags[outer], (feature.test,))
                if all(forest.mask(box)[forest.ancestors(node)].any() for node in records):
                    return (box, *path)
    return path


def _look_alikes(task: ListTask, labelled: list[int]) -> set[int]:
    """The elements that stand and look as the labelled records do, on pages where those are a sample."""
    forest, likeness, models = task.training.forest, task.training.likeness, spread(labelled, 4)
    found = set(labelled)
    for node in sorted(
        node for tag in {forest.tags[model] for model in models} for node in forest.with_tag(tag)
    ):
        if node not in found and task.training.is_sampled(int(forest.scope_of[node])):
            # A reply stands within the record that it answers.
            is_reply = any(n in found and likeness.is_nested_twin(n, node) for n in forest.ancestors(node, 4))
            if is_reply or any(
                likeness.of_place(m, node) and likeness.of_content(m, node) >= 0.4 for m in models
            ):
                found.add(node)
    return found.difference(labelled)


def _holding_rejected_values(task: ListTask, nodes: set[int]) -> Iterator[int]:
    training = task.training
    for page, example in enumerate(training.examples):
        for label in (label for labels in example.rejected_values.values() for label in labels):
            for spot in training.finder.find(label, page).spots[:20]:
                yield from nodes.intersection((spot.node, *training.forest.ancestors(spot.node)))


class _Sorter:
    """Sorts the elements that would give values into records, likely records and others."""

    def __init__(self, task: ListTask, roots: Roots, alike: set[int], fields: list[Field]) -> None:
        self.task, self.alike, self.fields = task, alike, fields
        self.examples = task.training.examples
        forest = self.forest = task.training.forest
        self.labelled = set(roots.values())
        self._values: dict[int, dict[str, list[Value]]] = {}
        self._largest = max(forest.ends[node] - node for node in self.labelled)
        self._around = forest.all_ancestors(self.labelled | alike) - self.labelled - alike
        # A record with a stray label has no element in `roots`, but is a record all the same.
        strays = {core.pivot.node for record, core in task.cores.items() if record not in roots}
        self._undecided = (strays | forest.all_ancestors(strays)) - self._around
        self._first = {int(forest.scope_of[node]): node for node in sorted(self.labelled, reverse=True)}
        self._last = {int(forest.scope_of[node]): node for node in sorted(self.labelled)}
        self._shapes = {
            (name, shape_of(value))
            for node in self.labelled
            for name, values in self.values_of(node).items()
            for value in values
        }
        self._label_keys = {
            page: {key for record in self.examples[page].records for key in self._keys_of(record, page)}
            for page in task.training.thinned
            if self.examples[page].complete
        }

    def evidence(self, tags: list[str]) -> RecordEvidence:
        forest = self.forest
        evidence = RecordEvidence(sorted(self.labelled), fields_of=self.fields_of)
        if len(self.task.usual) > 1:
            evidence.most_vague = 2.0
        for node in (node for tag in tags for node in forest.with_tag(tag)):
            if node in self.labelled or node in self._undecided or not self.fields_of(node):
                continue
            page = int(forest.scope_of[node])
            if (
                node in self._around
                or not self.task.training.is_sampled(page)
                or self._is_ruled_out(node, page)
            ):
                evidence.wrong.add(node)
            elif node in self.alike and self._has_alike_values(node, page):
                evidence.likely.add(node)
            elif any(outer in self.labelled or outer in self.alike for outer in forest.ancestors(node)):
                evidence.wrong.add(node)
            elif node not in self.alike or node < self._first.get(page, NONE):
                evidence.unlikely.add(node)
        # What has the marks of a rejected record is no longer likely, only possible.
        if rejected := evidence.wrong & self.alike:
            telling = set().union(*map(self._marks, rejected)).difference(*map(self._marks, self.labelled))
            evidence.likely = {node for node in evidence.likely if not self._marks(node) & telling}
        return evidence

    def fields_of(self, node: int) -> Collection[str]:
        is_container = node in self._around or self.forest.ends[node] - node > 10 * self._largest + 50
        return self.task.names if is_container else self.values_of(node)

    def values_of(self, node: int) -> dict[str, list[Value]]:
        if node not in self._values:
            scope, url = (self.forest.elements[node],), self.forest.base_urls[self.forest.scope_of[node]]
            found = ((field.name, field.find(scope, url)) for field in self.fields)
            self._values[node] = {name: [value for _, value in values] for name, values in found if values}
        return self._values[node]

    def _is_ruled_out(self, node: int, page: int) -> bool:
        element = self.forest.elements[node]
        if element.tag == "tr" and element.find("td") is None and element.find("th") is not None:
            return all(self.forest.elements[row].find("td") is not None for row in self._first.values())
        values = self.values_of(node)
        keys = {(name, value_key(value)) for name in values for value in values[name]}
        for record in self.examples[page].rejected_records:
            labels: list[LabelledRecord] = [
                {name: label} for name in self.task.names for label in labels_in(record.get(name))
            ]
            if labels and all(keys.intersection(self._keys_of(label, page)) for label in labels):
                return True
        if page in self._label_keys:
            return 2 * len(keys & self._label_keys[page]) <= len(keys)
        # A sample says nothing of what it skips, unless that calls itself an advert.
        last = self._last.get(page, NONE)
        return node < last and node in self.alike and bool(self._paid_words(node) - self._paid_words(last))

    def _has_alike_values(self, node: int, page: int) -> bool:
        """Whether it has half of the usual fields; more, if it precedes the labels as a header does."""
        count = sum(
            (name, shape_of(values[0])) in self._shapes for name, values in self.values_of(node).items()
        )
        return 2 * count >= len(self.task.usual) + (node < self._first.get(page, NONE))

    def _keys_of(self, record: LabelledRecord, page: int) -> Iterator[tuple[str, object]]:
        for name, value in record.items():
            for label in labels_in(value):
                yield from ((name, key) for key in label_keys(label, self.forest.base_urls[page]))

    def _marks(self, node: int) -> set[str]:
        inner = range(node, min(self.forest.ends[node], node + 60))
        names = {name for n in inner for name in self.task.training.likeness.names(n)}
        return names | {f"[{name!s}]" for name in self.forest.elements[node].attrib}

    def _paid_words(self, node: int) -> frozenset[str]:
        element = self.forest.elements[node]
        return _PAID_WORDS.intersection(
            words_of(" ".join([element.get("class", ""), *map(str, element.attrib)]))
        )
