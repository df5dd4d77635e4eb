"""Learns a wrapper for pages that hold many records: one for each guess at what a record is."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from functools import cache
from typing import NamedTuple

from ..wrappers.fields import Field
from ..wrappers.layouts import BETWEEN, COLUMN, ELEMENT, ORDER, Layout, split_children
from ..wrappers.paths import CHILD, Step
from ..wrappers.reading import Value
from ..wrappers.shapes import shape_of
from .alignment import Core, find_cores, shared_fields
from .comparing import label_keys, value_key
from .elements import Roots, colliding, root_guesses
from .example import LabelledRecord, labels_in
from .field_learner import LearnedField, spread
from .forest import NONE
from .likeness import Likeness
from .names import words_of
from .record_paths import RecordEvidence, learn_record_paths
from .runs import RunGuess, run_guesses
from .scopes import Scope, field_across_pages, fields_in_records
from .training import Labelled, Training

_UNLABELLED_SCOPES = 40
_PAID_WORDS = frozenset(("ad", "ads", "advert", "advertisement", "sponsor", "sponsored", "promo", "promoted"))


class Draft(NamedTuple):
    layout: Layout
    fields: list[Field]
    cost: float


class ListLearner:
    def __init__(self, training: Training, html: Collection[str]) -> None:
        self.training, self.forest, self.html = training, training.forest, html
        self.likeness = Likeness(self.forest)
        self.cores = find_cores(training)
        self.shared = shared_fields(training, self.cores) if colliding(training, self.cores) else set()
        if self.shared:
            self.cores = find_cores(training, self.shared)
        self.names = [name for name in training.schema.fields if name not in self.shared]
        self.usual = tuple(name for name in training.usual_fields if name not in self.shared)
        learned = (field_across_pages(training, name, name in html) for name in sorted(self.shared))
        self.shared_fields = [self._as_labelled(one.field, is_shared=True) for one in learned if one]

    def drafts(self) -> Iterator[Draft]:
        """Wrappers for ever less likely layouts. The caller stops at the first that fits."""
        crowded = colliding(self.training, self.cores)
        apart = {record: core for record, core in self.cores.items() if record not in crowded}
        is_mostly_apart = len(apart) > len(crowded)
        parents = {self.cores[record].node for record in crowded}
        if is_mostly_apart:
            guesses = root_guesses(self.training, apart, self.likeness)
            yield from map(self._from_elements, guesses)
            # Values that are by chance a part of others can make a run's first element look like all of it.
            outermost = min(guesses, key=lambda roots: sum(roots.values()))
            parents = {self.forest.parents[node] for node in outermost.values()} - {NONE}
        yield from map(self._from_runs, run_guesses(self.training, self.cores, sorted(parents), self.shared))
        if crowded:
            yield from self._without_structure()

    def _is_sampled(self, page: int) -> bool:
        return not self.training.examples[page].complete or page in self.training.thinned

    def _from_elements(self, roots: Roots) -> Draft:
        forest = self.forest
        likely = self._look_alikes(roots)
        scopes = [Scope(record.page, record) for record in roots]
        unlabelled = sorted(
            {*spread(sorted(likely), _UNLABELLED_SCOPES), *self._holding_rejected_values(likely)}
        )
        scopes += [Scope(int(forest.scope_of[node]), None) for node in unlabelled]
        elements = [forest.elements[node] for node in (*roots.values(), *unlabelled)]
        fields = fields_in_records(self.training, scopes, elements, self.names, self.html)
        tags = list(dict.fromkeys(forest.tags[node] for node in roots.values()))
        evidence = self._evidence(roots, likely, [learned.field for learned in fields], tags)
        found = learn_record_paths(self.training, evidence, [Step(tag) for tag in tags], self.usual)
        layout = Layout(ELEMENT, found.paths, found.required, self.usual if found.vagueness > 1 else ())
        return self._draft(layout, fields, found.cost)

    def _look_alikes(self, roots: Roots) -> set[int]:
        """The unlabelled elements that stand and look as the labelled records do."""
        forest, likeness = self.forest, self.likeness
        labelled = set(roots.values())
        models = spread(sorted(labelled), 4)
        return {
            node
            for tag in {forest.tags[model] for model in models}
            for node in forest.with_tag(tag)
            if node not in labelled
            and self._is_sampled(int(forest.scope_of[node]))
            and any(
                likeness.of_place(model, node) and likeness.of_content(model, node) >= 0.4 for model in models
            )
        }

    def _holding_rejected_values(self, nodes: set[int]) -> Iterator[int]:
        for page, example in enumerate(self.training.examples):
            for label in (label for labels in example.rejected_values.values() for label in labels):
                for spot in self.training.finder.find(label, page).spots[:20]:
                    yield from nodes.intersection((spot.node, *self.forest.ancestors(spot.node)))

    def _evidence(
        self, roots: Roots, likely: set[int], fields: list[Field], tags: list[str]
    ) -> RecordEvidence:
        forest, training = self.forest, self.training
        labelled = set(roots.values())
        largest = max(forest.ends[node] - node for node in labelled)
        around = {outer for node in labelled | likely for outer in forest.ancestors(node)}
        within = {inner for node in labelled | likely for inner in range(node + 1, forest.ends[node])}

        @cache
        def values_of(node: int) -> dict[str, list[Value]]:
            scope, url = (forest.elements[node],), forest.base_urls[forest.scope_of[node]]
            found = {field.name: field.find(scope, url) for field in fields}
            return {name: [value for _, value in values] for name, values in found.items() if values}

        def fields_of(node: int) -> Collection[str]:
            return (
                self.names
                if node in around or forest.ends[node] - node > 10 * largest + 50
                else values_of(node)
            )

        def alike(node: int) -> int:
            return sum(shape_of(values[0]) in shapes[name] for name, values in values_of(node).items())

        shapes = {
            name: {shape_of(v) for node in labelled for v in values_of(node).get(name, ())}
            for name in self.names
        }
        evidence = RecordEvidence(sorted(labelled), fields_of=fields_of)
        # A record with a stray label has no element of its own in `roots`, but is a record all the same.
        strays = (core.pivot.node for record, core in self.cores.items() if record not in roots)
        likely_labelled = {outer for node in strays for outer in (node, *forest.ancestors(node))}
        first_labelled = {int(forest.scope_of[node]): node for node in sorted(labelled, reverse=True)}
        last_labelled = {int(forest.scope_of[node]): node for node in sorted(labelled)}
        for node in (node for tag in tags for node in forest.with_tag(tag) if node not in labelled):
            page = int(forest.scope_of[node])
            if not fields_of(node) or (node in likely_labelled and node not in around):
                continue
            rejected = training.examples[page].rejected_records
            if node in around or any(self._is_same(record, values_of(node), page) for record in rejected):
                evidence.wrong.add(node)
            elif node in likely and 2 * alike(node) >= len(self.usual) + (
                node < first_labelled.get(page, NONE)
            ):
                is_skipped_ad = node < last_labelled.get(page, -1) and self._paid_words(
                    node
                ) - self._paid_words(last_labelled[page])
                (evidence.wrong if is_skipped_ad else evidence.likely).add(node)
            elif node in within or not self._is_sampled(page):
                evidence.wrong.add(node)
            elif node not in likely or node < first_labelled.get(page, NONE):
                evidence.unlikely.add(node)
        paid = {word for node in evidence.wrong & likely for word in self._paid_words(node)}
        evidence.likely -= {node for node in evidence.likely if paid and self._paid_words(node) & paid}
        if evidence.wrong & likely:  # What is like a rejected record is no longer likely, only possible.
            evidence.likely -= self._like_the_wrong(evidence.likely, evidence.wrong & likely, labelled)
        return evidence

    def _like_the_wrong(self, likely: set[int], wrong: set[int], labelled: set[int]) -> set[int]:
        def marks(node: int) -> set[str]:
            return {
                name
                for inner in range(node, min(self.forest.ends[node], node + 60))
                for name in self.likeness.names(inner)
            }

        telling = set().union(*map(marks, wrong)).difference(*map(marks, labelled))
        return {node for node in likely if marks(node) & telling}

    def _paid_words(self, node: int) -> frozenset[str]:
        element = self.forest.elements[node]
        return _PAID_WORDS.intersection(
            words_of(" ".join([element.get("class", ""), *map(str, element.keys())]))
        )

    def _is_same(self, record: LabelledRecord, values: dict[str, list[Value]], page: int) -> bool:
        url = self.forest.base_urls[page]
        labels = [(name, label) for name in self.names for label in labels_in(record.get(name))]
        return bool(labels) and all(
            set(label_keys(label, url)).intersection(map(value_key, values.get(name, ())))
            for name, label in labels
        )

    def _from_runs(self, guess: RunGuess) -> Draft:
        forest = self.forest
        others = spread([other for other in guess.others if self._is_sampled(other[0])], _UNLABELLED_SCOPES)
        scopes = [
            *(Scope(record.page, record) for record in guess.placed),
            *(Scope(page, None) for page, _ in others),
        ]
        elements = [run.as_element() for run in (*guess.placed.values(), *(run for _, run in others))]
        fields = fields_in_records(self.training, scopes, elements, self.names, self.html)
        # The runs' parents are learned like records, and the divider is then their child.
        labelled = set(guess.parents)
        tags = list(dict.fromkeys(forest.tags[parent] for parent in guess.parents))
        evidence = RecordEvidence(guess.parents)
        dividers = forest.mask(guess.steps[0]) | forest.mask(guess.steps[-1])
        for parent in sorted(set(forest.parent[dividers].tolist()) - labelled - {NONE}):
            page = int(forest.scope_of[parent])
            if not self._has_records(parent, guess, [learned.field for learned in fields]):
                continue
            if self._is_sampled(page) and any(self.likeness.of_place(model, parent) for model in labelled):
                evidence.likely.add(parent)
            else:
                (evidence.unlikely if self._is_sampled(page) else evidence.wrong).add(parent)
        found = learn_record_paths(self.training, evidence, [Step(tag) for tag in tags], ())
        paths = tuple((*path, step._replace(axis=CHILD)) for step in guess.steps for path in found.paths)
        is_named = all(step.tests for step in guess.steps)
        if is_named and guess.kind != BETWEEN and not evidence.wrong and not evidence.unlikely:
            paths = tuple((step,) for step in guess.steps)
        required = self._required_in_runs(guess, [learned.field for learned in fields])
        layout = Layout(guess.kind, paths, required, () if is_named and guess.kind != BETWEEN else self.usual)
        return self._draft(layout, fields, guess.cost + found.cost)

    def _has_records(self, parent: int, guess: RunGuess, fields: list[Field]) -> bool:
        forest = self.forest
        if forest.ends[parent] - parent > 2000:
            return True
        dividers = {
            forest.elements[n]: 0
            for n in forest.children(parent)
            if any(forest.mask(s)[n] for s in guess.steps)
        }
        for run in split_children(forest.elements[parent], dividers, guess.kind):
            element = run.as_element()
            if 2 * sum(bool(field.find((element,), "")) for field in fields) >= max(1, len(self.usual)):
                return True
        return False

    def _required_in_runs(self, guess: RunGuess, fields: list[Field]) -> tuple[str, ...]:
        """A field that the runs known not to be records lack, such as a header's or a footer's."""
        wrong = [run.as_element() for page, run in guess.others[:200] if not self._is_sampled(page)]
        given = [{field.name for field in fields if field.find((element,), "")} for element in wrong]
        lacking = {name: sum(bool(names) and name not in names for names in given) for name in self.usual}
        return (max(lacking, key=lacking.__getitem__),) if any(lacking.values()) else ()

    def _without_structure(self) -> Iterator[Draft]:
        learned = [field_across_pages(self.training, name, name in self.html) for name in self.names]
        fields = [one._replace(field=self._as_labelled(one.field, is_shared=False)) for one in learned if one]
        for kind in (COLUMN, ORDER):
            order = field_order(self.cores, self.names) if kind == ORDER else ()
            yield self._draft(Layout(kind, order=order), fields, 5.0)

    def _as_labelled(self, field: Field, is_shared: bool) -> Field:
        return replace(field, is_list=field.name in self.training.schema.list_fields, is_shared=is_shared)

    def _draft(self, layout: Layout, fields: Sequence[LearnedField], cost: float) -> Draft:
        everything = [*(learned.field for learned in fields), *self.shared_fields]
        return Draft(layout, everything, cost + sum(learned.cost for learned in fields))


def field_order(cores: dict[Labelled, Core], names: Sequence[str]) -> tuple[str, ...]:
    """The fields in the order in which the page shows them within a record."""
    offsets: dict[str, list[int]] = {name: [] for name in names}
    for record, core in cores.items():
        for name in offsets.keys() & record.wanted.keys():
            offsets[name].append(
                min((spot.tick - core.pivot.tick for spot in record.wanted[name][0].spots), key=abs)
            )
    return tuple(sorted(names, key=lambda name: sorted(offsets[name] or [0])[len(offsets[name]) // 2]))
