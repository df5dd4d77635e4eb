"""Judges what a path matches against one field's labels."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Sequence

import numpy as np

from ..health.shapes import shape_of
from ..values.texts import folded, value_key
from ..wrappers.reading import SEVERAL_TEXTS, Reading, Value, reader
from .captions import CAPTION_KINDS, with_plural
from .features import Feature, innermost, wording_of
from .field_labels import FieldLabels
from .forest import Nodes, is_new
from .judging import Verdict, missing_loss, wrong_loss
from .risks import Risks
from .spots import Finder, Wanted
from .twins import find_twins


class FieldJudge:
    is_known_by_contents = False

    def __init__(
        self,
        finder: Finder,
        labels: FieldLabels,
        todo: list[list[Wanted]],
        reading: Reading,
        tags: Sequence[str],
    ) -> None:
        self.finder, self.forest, self.labels, self.reading = finder, finder.forest, labels, reading
        size = len(self.forest.elements) + 1
        self._wrong = np.zeros(size)
        # Equal labels of one scope share a slot. A hit is a node and the slot of a value that it gives.
        self._slots = Counter((scope, one) for scope, wanted in enumerate(todo) for one in wanted)
        self._slot_numbers = {slot: number for number, slot in enumerate(self._slots)}
        self._capacity = np.array(list(self._slots.values()))
        self._hits: list[tuple[int, int]] = []
        self._is_twin, self._is_alike, self._is_refused = (np.zeros(size, dtype=bool) for _ in range(3))
        self._need = np.array([len(wanted) for wanted in todo], dtype=float)
        self._total = max(1, sum(len(wanted or ()) for wanted in labels.wanted))
        self._is_unknown = np.array([wanted is None for wanted in labels.wanted])
        self._is_open = np.array([scope not in labels.settled for scope in range(len(todo))])
        self.wants_several = labels.is_list and not reading.split and reading.source not in SEVERAL_TEXTS
        self._read_all([node for tag in tags for node in self.forest.with_tag(tag)], todo)
        self._hit_nodes, self._hit_slots = np.array(self._hits, dtype=np.intp).reshape(-1, 2).T
        self.good = self.forest.mask_of(self._hit_nodes)
        self._is_loud = self.good | (self._wrong > 0)
        if labels.is_list and any(labels.partial):
            self._is_twin = find_twins(finder, labels, self.good) & ~self._is_refused
        is_judged = (self._is_open & ~self._is_unknown)[self.forest.scope_of]
        self.bad = (self._wrong > 0) & (is_judged | self._is_refused)
        self._examples = int(np.count_nonzero(self._need))
        self._risks = np.zeros(size)
        risks = Risks(finder, labels, reading)
        for node in np.flatnonzero(self.good).tolist():
            self._risks[node] = risks.of(node, todo[self.forest.scope_of[node]][0])

    def _read_all(self, nodes: list[int], todo: list[list[Wanted]]) -> None:
        forest, labels, text = self.forest, self.labels, self.finder.text
        read = reader(self.reading)
        reads_text = not self.reading.source.startswith("@") and self.reading.source != "text after"
        is_plain = self.reading == Reading()
        holders = self._holders(todo) if reads_text else set()
        for node, scope in zip(nodes, forest.scope_of[nodes].tolist(), strict=True):
            if node in labels.read or scope in labels.settled or (reads_text and not text.length(node)):
                continue
            # Reading every large element would cost more than all else, and none of them is the value.
            is_large = reads_text and (text.length(node) > 3000 or forest.ends[node] - node > 150)
            is_judged = labels.wanted[scope] is not None and not labels.rejected[scope]
            if node not in holders and (is_large or (is_plain and is_judged)):
                self._wrong[node] = 1
            else:
                values = read(forest.elements[node], forest.base_urls[scope])
                self._judge_values(node, scope, values if labels.is_list else values[:1], todo[scope])

    def _holders(self, todo: list[list[Wanted]]) -> set[int]:
        """The elements that hold a label and not far more."""
        holders, text = set(), self.finder.text
        for wanted in todo:
            longest = 2000 + sum(len(str(one.label)) for one in wanted)
            for node in {spot.node for one in wanted for spot in one.spots if not spot.attribute}:
                holders.add(node)
                holders.update(n for n in self.forest.ancestors(node, 8) if text.length(n) <= longest)
        return holders

    def _judge_values(self, node: int, scope: int, values: list[Value], wanted: list[Wanted]) -> None:
        for value in values:
            key = value_key(value)
            if hit := next((one for one in wanted if key in one.keys and one.accepts(value)), None):
                self._hits.append((node, self._slot_numbers[scope, hit]))
            else:
                self._wrong[node] += 1
                self._is_refused[node] |= any(one.accepts(value) for one in self.labels.rejected[scope])
        if values and self.labels.wanted[scope] is None:
            is_shortened = str(values[0]).endswith(("...", "…")) and self.reading.source == "text"
            self._is_alike[node] = shape_of(values[0]) in self.labels.shapes and not is_shortened

    def verdict(self, nodes: Nodes) -> Verdict:
        matches, nodes = len(nodes), nodes[self._is_loud[nodes]]
        scopes = self.forest.scope_of[nodes]
        is_first = is_new(scopes)
        right = np.bincount(
            self._hit_slots[self.forest.mask_of(nodes)[self._hit_nodes]], minlength=len(self._capacity)
        )
        reached = np.minimum(right, self._capacity).sum()
        need = self._need.sum()
        floor = missing_loss(need - reached, self._total)
        strays = self.bad[nodes]
        impurity = 0.8 * math.log2(1 + np.count_nonzero(strays) / self._examples)
        loss = self._unlabelled_loss(nodes[is_first], scopes[is_first]) + self._risks[nodes].max(initial=0)
        if (
            self.reading.cuts
        ):  # A cut that also has to choose the element does so by the words beside one value.
            loss += 0.4 * math.log2(max(1, matches / max(1, len(nodes))))
        if self.labels.is_list:
            twins = self._is_twin[nodes] & (~self.good[nodes] | self.labels.is_scattered)
            wrong = self._wrong[nodes[strays & ~twins]].sum() + right.sum() - reached
            if not self.labels.is_scattered:
                loss += 1.2 * math.log2(1 + len(set(scopes[strays & twins].tolist())))
            else:
                loss += (
                    6 * (1 - np.count_nonzero(twins) / max(1, int(self._is_twin.sum()))) * self._is_twin.any()
                )
            return Verdict(loss + floor + wrong_loss(wrong, self._total), floor, impurity)
        firsts = nodes[is_first]
        loss += missing_loss(need - np.count_nonzero(self.good[firsts]), self._total)
        loss += wrong_loss(int(self.bad[firsts].sum()), self._total)
        # Taking the first of several matches is a test of position, and the weakest.
        later = ~is_first & ~self.good[nodes]
        if count := np.count_nonzero(later):
            crowded = len(set(scopes[later].tolist()))
            loss += (
                crowded
                / len(firsts)
                * (1.0 + 0.6 * self.labels.is_page_wide + 0.5 * math.log2(count / crowded))
                + 0.1
            )
        return Verdict(loss, floor, impurity)

    def _unlabelled_loss(self, firsts: Nodes, scopes: Nodes) -> float:
        """Unlabelled records should give values that look like the labels."""
        unknown = np.count_nonzero(self._is_unknown & self._is_open)
        if not unknown:
            return 0.0
        firsts = firsts[self._is_unknown[scopes]]
        alike = np.count_nonzero(self._is_alike[firsts])
        return float(2.5 * math.sqrt(1 - alike / unknown) + 0.5 * (len(firsts) - alike) / unknown)

    def price(self, feature: Feature, on_target: bool) -> Sequence[Feature]:
        test = innermost(feature.test)
        said = folded(wording_of(test))
        is_caption = test.kind in CAPTION_KINDS
        has_own_value = (
            test.kind != "attribute"
            and not (is_caption and said.endswith(":"))
            and any(value in said for value in self.labels.own_values if len(value) > 2)
        )
        if is_caption and (has_own_value or self._names_a_value(test.kind, said, on_target)):
            return ()
        cost, vagueness = feature.cost, feature.vagueness
        if has_own_value:
            cost += 3.0  # It would hold only for the value that the examples happen to have.
        if share := self.labels.share_of_name(wording_of(test)):
            cost, vagueness = cost * (0.85 - 0.15 * share), vagueness * (0.7 - 0.2 * share)
        elif self._examples == 1 and (
            is_caption or (test.name in ("href", "title", "alt") and self._total == 1)
        ):
            # With one example, nothing shows that these words belong to the template.
            cost += 1.5 if feature.vagueness > 0.35 or any(map(str.isdigit, said)) else 0.0
        if on_target and self.labels.is_list and self.labels.is_page_wide:
            vagueness += 0.8  # A list takes every match on the page, so it is safer within its own box.
        if on_target and test.kind == "contains" and self.reading.source == "@" + test.name:
            cost += 1.5  # A test of the value itself turns away the values of another form.
        if self.labels.is_list and on_target and test.kind in ("position", "after-text"):
            cost += 0.0 if not self.wants_several else 3.0 if test.kind == "position" else 4.5
        priced = Feature(feature.test, cost, vagueness)
        if test.kind == "text" and test is feature.test and (plural := with_plural(test)) != test:
            return priced, Feature(plural, cost + (-0.01 if self.labels.is_list else 0.01), vagueness)
        return (priced,)

    def _names_a_value(self, kind: str, said: str, on_target: bool) -> bool:
        is_read = (
            on_target and not self.reading.source.startswith("@") and self.reading.source != "text after"
        )
        if kind == "starts":
            return len(said) > 1 and any(value.startswith(said) for value in self.labels.values)
        return said in self.labels.values or (kind == "text" and is_read)
