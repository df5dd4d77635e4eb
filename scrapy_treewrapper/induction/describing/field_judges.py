"""Judges for the path of a field, given the column that it should select."""

from __future__ import annotations

from functools import cached_property

from ...judgement.sampling import spread
from ...template.forest import Kind
from ...template.names import is_zebra
from ...values.base import Value
from ...values.dates import Date
from ...values.links import Link
from ...values.numbers import Number
from ...values.texts import value_key
from ...wrappers.reading import BESIDE, MARKUP, reader
from ..binding.columns import Column, Values
from ..binding.targets import Sort, Target
from ..binding.views import likeliest_spots, nodes_around
from ..costs import LABEL_MISSED, LABEL_WRONG, LARGE, LIKELY_ERROR, MEDIUM, OFF_TEMPLATE, SMALL, UNUSUAL, Loss
from .judges import Judge, Losses
from .pool import Pool

_SAMPLE = 24
_HIGHEST_TWINS = 3


class FieldJudge(Judge):
    def __init__(self, pool: Pool, target: Target, column: Column, values: Values, in_record: bool) -> None:
        self.in_record = in_record
        forest = self.forest = pool.forest
        self.target, self.column, self.values = target, column, values
        self.open = target.open
        members = [node for nodes in column.members.values() for node in nodes]
        self.sort = target.sort() if target.wanted else Sort(self._firsts(spread(members, 30)))
        self.sort.is_link |= isinstance(column.reading.type, Link)
        #: The nodes that give a label, scope by scope.
        self.right_nodes = {
            scope: self._right_in(scope, pool) for scope in target.wanted if scope not in target.ignored
        }
        unlabelled = set(range(len(forest.ranges))) - target.strict - target.ignored
        self.unlabelled = unlabelled if target.is_list else unlabelled - target.wanted.keys()
        self.slot_nodes = {
            scope: fitting
            for scope in sorted(self.unlabelled - target.omitted)
            if (fitting := [n for n in column.members.get(scope, ()) if n in pool and self._is_fitting(n)])
        }
        if target.is_list and not target.is_across and (height := self._height_of_whole_lists()):
            self.slot_nodes = {
                scope: self._with_twins(nodes, height, pool) for scope, nodes in self.slot_nodes.items()
            }
        skipped = self._set_apart() | self._constant() if target.is_list and not target.is_across else set()
        self.slot_nodes = {
            s: kept
            for s, nodes in self.slot_nodes.items()
            if (kept := [n for n in nodes if n not in skipped and n not in target.read_before])
        }
        self.skipped = pool.bits_of(skipped)
        self.right = pool.bits_of(node for nodes in self.right_nodes.values() for node in nodes)
        self.slot = pool.bits_of(node for nodes in self.slot_nodes.values() for node in nodes)
        self.in_open = pool.in_scopes(self.open)
        self.in_strict = pool.in_scopes(
            (target.strict if target.is_list else target.strict | target.wanted.keys()) - target.ignored
        )
        self.in_omitted = pool.in_scopes(target.omitted - target.ignored)
        self.in_unlabelled = pool.in_scopes(self.unlabelled - target.omitted)
        self.in_slotted = pool.in_scopes(self.slot_nodes)
        source = column.reading.source
        self.taken = (
            pool.bits_of(node for node, how in target.taken if how == source) & ~self.slot & ~self.right
        )
        self.refused = pool.bits_of([*self._at_rejected_nodes(pool), *column.caption])
        has_own_text = source[0] != "@" and source not in (*MARKUP, *BESIDE) and not column.reading.hidden
        may_give = (pool.with_text if has_own_text else pool.everything) & ~pool.in_scopes(target.ignored)
        may_give &= ~pool.bits_of(target.read_before)
        super().__init__(pool, self.right & self.in_open | self.slot, may_give)
        self.unexamined &= ~self.slot
        #: Among those examined: whose value is of the field's sort, whose element is too, and what is
        #: rejected.
        self.sorted = self.akin = self.slot
        self.rejected = 0
        self.kinds = {
            forest.kind(n) for nodes in (*self.right_nodes.values(), *self.slot_nodes.values()) for n in nodes
        }
        self.labelled = max(len(self.open), 1)
        # A page where no record has the slot is of another layout, and says nothing of how usual it is.
        pages = {id(forest.regions[scope].page) for scope in self.slot_nodes}
        comparable = sum(id(forest.regions[scope].page) in pages for scope in self.unlabelled)
        self.is_usual = (
            in_record
            and not target.is_ever_absent
            and not target.is_list
            and len(self.slot_nodes) >= max(5, 0.7 * comparable)
        )

    @cached_property
    def sample(self) -> set[int]:
        """Some of the unlabelled scopes, which show how a rule behaves."""
        return set(spread(sorted(self.unlabelled), _SAMPLE))

    def _firsts(self, nodes: list[int]) -> list[str | int | float]:
        return [found[0] for found in self.values.of(nodes, self.column.reading) if found]

    def _is_fitting(self, node: int) -> bool:
        (values,) = self.values.of([node], self.column.reading)
        return bool(values) and self.sort.has(values[0]) and not self._are_rejected(values)

    def _are_rejected(self, values: list[Value]) -> bool:
        """A text that holds several entries of a list is wanted for those that are not rejected."""
        return all(map(self.target.is_rejected, values if self.target.is_list else values[:1]))

    def _twins(self, nodes: list[int], height: int) -> set[int]:
        """The nodes, and those that elements of the same kinds lead to from so many levels up."""
        forest, twins = self.forest, set(nodes)
        lines = ([node, *forest.ancestors(node, height)] for node in nodes)
        entries = {forest.kind(node) for right in self.right_nodes.values() for node in right}
        for top, kinds in {(line[-1], tuple(map(forest.kind, line[-2::-1]))) for line in lines}:
            level = [top]
            for depth, kind in enumerate(kinds, 1):
                wanted = {kind, *entries} if depth == len(kinds) else {kind}
                level = [
                    child for one in level for child in forest.children(one) if forest.kind(child) in wanted
                ]
            twins.update(level)
        return twins

    def _height_of_whole_lists(self) -> int:
        """Up to which the labels left no twin out. Elsewhere a list may have more entries, or more parts."""
        labelled = self.right_nodes.values()
        for height in range(_HIGHEST_TWINS if labelled else 0):
            if not all(self._twins(nodes, height + 1) <= set(nodes) for nodes in labelled):
                return height
        return _HIGHEST_TWINS if labelled else 0

    def _with_twins(self, nodes: list[int], height: int, pool: Pool) -> list[int]:
        more = self._twins(nodes, height) - set(nodes)
        return sorted({*nodes, *(node for node in more if node in pool and self._is_fitting(node))})

    def _constant(self) -> set[int]:
        """Entries that say the same in every sample and that none of them labels, such as "by" or "More"."""
        left = [
            {value for n in self.slot_nodes.get(scope, ()) if n not in right for value in self._firsts([n])}
            for scope, right in self.right_nodes.items()
        ]
        words = set.intersection(*left) if len(left) > 1 else set()
        return (
            {n for nodes in self.slot_nodes.values() for n in nodes if words.intersection(self._firsts([n]))}
            if words
            else set()
        )

    def _set_apart(self) -> set[int]:
        """The entries that the samples of a list leave out, if a class sets all of them apart, and
        their like."""
        forest = self.forest

        def classes(node: int) -> set[str]:
            line = [
                n
                for n in (node, *forest.ancestors(node, 2))
                if forest.text.length(n) == forest.text.length(node)
            ]
            return {
                c
                for n in line
                for c in forest.elements[n].get("class", "").split()
                if not is_zebra(c) and not any(map(str.isdigit, c))
            }

        right = {node for nodes in self.right_nodes.values() for node in nodes}
        known = [classes(node) for node in list(right)[:100]]
        left = [
            classes(n).difference(*known)
            for s in self.right_nodes
            for n in self.slot_nodes.get(s, ())
            if n not in right
        ]
        if len(right) < 3 or not left or not all(left) or any(one != known[0] for one in known):
            return set()
        marks = set.intersection(*left)
        return {node for nodes in self.slot_nodes.values() for node in nodes if marks & classes(node)}

    def _at_rejected_nodes(self, pool: Pool) -> list[int]:
        """A rejected value that is right elsewhere cannot be an exception, so the path must avoid it."""
        forest, near = self.forest, [n for n in self.target.rejected_nodes if n >= 0]
        nodes = [
            n
            for node in near
            for n in (node, *forest.ancestors(node, 3))
            if forest.text.length(n) == forest.text.length(node)
        ]
        return [n for n in nodes if n in pool and not any(map(self.target.is_rejected, self._firsts([n])))]

    def _right_in(self, scope: int, pool: Pool) -> list[int]:
        wanted = self.target.wanted[scope]
        nodes = self._giving_labels([n for n in self.column.members.get(scope, ()) if n in pool], scope)
        if len(nodes) < len(wanted):
            covered = self._firsts(nodes)
            for one in [one for one in wanted if not any(map(one.accepts, covered))][:50]:
                near = [
                    n
                    for spot in likeliest_spots(self.forest, one)
                    for n in nodes_around(self.forest, spot)
                    if n in pool
                ]
                found = self._giving_labels(list(dict.fromkeys(near)), scope)
                nodes += found[: 1 if self.target.is_list else None]
        return sorted(set(nodes))

    def _giving_labels(self, nodes: list[int], scope: int) -> list[int]:
        wanted, longest = self.target.wanted[scope], self.sort.longest * len(self.target.wanted[scope]) + 5000
        nodes = [
            node
            for node in nodes
            if self.forest.text.length(node) < longest or self.column.reading.source[0] == "@"
        ]
        found = zip(nodes, self.values.of(nodes, self.column.reading), strict=True)
        if not self.target.is_list:
            clicked = wanted[0].clicked
            return [
                n
                for n, values in found
                if values and wanted[0].accepts(values[0]) and self._is_at(n, clicked)
            ]
        keys = {key for one in wanted for key in one.keys}
        enough = all if scope in self.target.strict else any
        return [n for n, values in found if values and enough(value_key(v) in keys for v in values)]

    def _is_at(self, node: int, clicked: int) -> bool:
        forest = self.forest
        return (
            clicked < 0
            or forest.holds(node, clicked)
            or forest.holds(clicked, node)
            or self.column.reading.source in BESIDE
        )

    def _examine(self, nodes: list[int]) -> None:
        forest, reading = self.forest, self.column.reading
        if (
            reading.source == "text"
            and not reading.cuts
            and not reading.without
            and reading.type.name == "text"
        ):
            nodes = [node for node in nodes if forest.text.length(node) <= self.sort.longest]
        found = dict(zip(nodes, self.values.of(nodes, reading), strict=True))
        self.giving &= ~self._bits(n for n, values in found.items() if not values and not self._blocks(n))
        found = {node: values for node, values in found.items() if values}
        self.rejected |= self._bits(n for n, values in found.items() if self._are_rejected(values))
        fitting = [node for node, values in found.items() if self._suits(node, values[0])]
        self.sorted |= self._bits(fitting)
        self.akin |= self._bits(filter(self._is_variant, fitting))
        if not self.target.is_list:
            self.right |= self._bits(
                n
                for n in found
                if (s := forest.scope_of(n)) in self.right_nodes and self._giving_labels([n], s)
            )
            self.slot |= self._bits(
                n
                for n in fitting
                if found[n][:1] == self._firsts(self.slot_nodes.get(forest.scope_of(n), []))
            )

    def _blocks(self, node: int) -> bool:
        """For a node with no value. An unclear text holds its place, so a label after it is not reached."""
        forest, reading = self.forest, self.column.reading
        if self.target.is_list or not isinstance(reading.type, Number | Date):
            return False
        is_labelled = bool(self.right_nodes.get(forest.scope_of(node)))
        return is_labelled and bool(
            reader(reading, keeps_unclear=True)(forest.elements[node], forest.page_of(node))
        )

    def _suits(self, node: int, value: Value) -> bool:
        """In an element with the field's own classes, a text may be far shorter than the labels are."""
        kind = self.forest.kind(node)
        return self.sort.has(value, may_be_short=bool(kind[1]) and kind in self.kinds)

    def _is_variant(self, node: int) -> bool:
        """Whether a node can replace the slot where a record lacks it.

        It cannot if its like also stands in records that do have the slot: there it is another value.
        """
        is_same_kind = self.forest.kind(node) in self.kinds
        return (is_same_kind or self.is_usual) and (
            self._setting(node) not in self._neighbours or (not self.in_record and is_same_kind)
        )

    def _setting(self, node: int) -> tuple[Kind, Kind]:
        return self.forest.kind(node), self.forest.kind(max(self.forest.parents[node], 0))

    @cached_property
    def _neighbours(self) -> set[tuple[Kind, Kind]]:
        own = {node for nodes in (*self.right_nodes.values(), *self.slot_nodes.values()) for node in nodes}
        scopes = self.pool.in_scopes(
            spread([*self.right_nodes, *self.slot_nodes], 40 if self.in_record else 0)
        )
        return {self._setting(node) for node in self.pool.nodes_in(scopes) if node not in own}

    def strays(self, bits: int) -> int:
        bits &= self.giving
        bits = bits if self.target.is_list else self.pool.firsts(bits) | bits & self.taken
        return bits & (
            self.in_strict & ~self.right | self.rejected | self.refused | self.in_slotted & ~self.slot
        )

    def _weigh(self, bits: int) -> Losses:
        bits &= self.giving
        excepted = LARGE * bool(bits & self.rejected)
        verdict = (self._weigh_all if self.target.is_list else self._weigh_firsts)(bits & ~self.rejected)
        return verdict._replace(loss=verdict.loss + excepted)

    def _weigh_firsts(self, bits: int) -> Losses:
        pool, labelled, slotted = self.pool, self.labelled, len(self.slot_nodes)
        firsts = pool.firsts(bits)
        wrong = firsts & (self.in_strict & ~self.right | self.refused)
        missed = len(self.open) - (firsts & self.in_open).bit_count()
        on_labels = LABEL_MISSED.of(missed, labelled) + LABEL_WRONG.of(wrong.bit_count(), labelled)
        unlabelled, among = firsts & self.in_unlabelled, max(len(self.unlabelled), 3)
        beyond = unlabelled & ~self.in_slotted
        loss = (
            on_labels
            + UNUSUAL.of((firsts & self.in_omitted).bit_count(), labelled)
            + OFF_TEMPLATE.of(slotted - (unlabelled & self.in_slotted).bit_count(), among)
            + OFF_TEMPLATE.of((unlabelled & self.in_slotted & ~self.slot).bit_count(), among)
            + self._beyond_slot(beyond, among)
            + LARGE * bool(bits & ~firsts & self.taken)
            + (OFF_TEMPLATE if self.is_usual else UNUSUAL).of(
                len(self.unlabelled) - slotted - (beyond & self.akin & ~self.taken).bit_count(), among
            )
            + (UNUSUAL if self.in_record else Loss(SMALL, MEDIUM)).of(
                pool.firsts(bits & ~firsts & ~self.right & ~self.slot).bit_count(), labelled + slotted
            )
        )
        floor = LABEL_MISSED.of(
            len(self.open) - pool.firsts(bits & self.right & self.in_open).bit_count(), labelled
        )
        floor += OFF_TEMPLATE.of(slotted - pool.firsts(bits & self.slot).bit_count(), among)
        unwanted = bits & ~self.right & ~self.slot & (self.in_strict | self.in_slotted)
        return Losses(loss, min(floor, loss), self._impurity(unwanted.bit_count()), on_labels)

    def _beyond_slot(self, bits: int, among: int) -> float:
        return bits and (
            OFF_TEMPLATE.of((bits & ~self.sorted).bit_count(), among)
            + UNUSUAL.of((bits & self.sorted & ~self.akin).bit_count(), among)
            + OFF_TEMPLATE.of((bits & self.taken).bit_count(), among)
        )

    def _weigh_all(self, bits: int) -> Losses:
        needed, slot = self.right & self.in_open, self.slot.bit_count()
        labels = max(needed.bit_count(), 1)
        wrong = (bits & (self.in_strict & ~self.right | self.refused)).bit_count()
        missed = LABEL_MISSED.of((needed & ~bits).bit_count() + self.unreached, labels + self.unreached)
        on_labels = missed + LABEL_WRONG.of(wrong, labels)
        floor = missed + OFF_TEMPLATE.of((self.slot & ~bits).bit_count(), max(slot, 3))
        beyond = bits & self.in_unlabelled & ~self.slot & ~self.right
        loss = (
            on_labels
            + floor
            - missed
            + UNUSUAL.of(self.pool.firsts(bits & self.in_omitted).bit_count(), self.labelled)
            + LIKELY_ERROR.of((bits & self.skipped).bit_count(), labels)
            + OFF_TEMPLATE.of((beyond & (self.in_slotted | self.in_open)).bit_count(), max(slot, labels))
            + self._beyond_slot(beyond & ~self.in_slotted & ~self.in_open, max(slot, 3))
            + UNUSUAL.of(len(self.unlabelled - self.slot_nodes.keys()), max(len(self.unlabelled), 3))
        )
        return Losses(loss, floor, self._impurity(wrong + beyond.bit_count()), on_labels)

    @cached_property
    def unreached(self) -> int:
        """How many labels of a list no node gives under this reading."""
        count = 0
        for scope in self.open:
            keys = {
                value_key(v)
                for found in self.values.of(self.right_nodes[scope], self.column.reading)
                for v in found
            }
            count += sum(keys.isdisjoint(one.keys) for one in self.target.wanted[scope])
        return count
