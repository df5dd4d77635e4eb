"""An exact solver for the erasing homomorphism and isomorphism problems.

Both trees become strings of opening and closing tags, which are equal only when the trees are. The source
string is read from left to right. Where a label first appears there are two choices: delete it, or rename it
to the label that the goal has next. Its later places only check that choice. Three things prune the search:

- Text is never changed, so a node can only become one that spans the same text.
- The nodes that each goal label still lacks must be a sum of the counts of the undecided labels.
- What follows a position depends only on the labels that occur on both of its sides, so a failure is
  remembered under their choices alone. With a bounded number of those, the search is polynomial.

A renaming is one-to-one exactly when each label goes to one with the same count, so the isomorphism problem
is the homomorphism problem with that one restriction.
"""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from typing import TypeAlias

from .budget import Budget, OverBudgetError
from .terms import Recursion, Term, is_element, recurse, visible_text, walk

#: The new name of each label; None deletes it.
Renaming: TypeAlias = dict[str, str | None]

SEARCH_STEPS = 10_000_000
MAX_LABELS = 2_000
_STEPS_FOR_EACH_TAG = 20  # Added to the budget, so that size alone never uses it up.
_STEPS_FOR_EACH_CHOICE = 10


def solve(
    pairs: Sequence[tuple[Term, Term]], *, one_to_one: bool, rather_deleted: Collection[str] = ()
) -> Renaming | None:
    """A renaming that turns what is under each first root into what is under the second; None if none does.

    Of several answers, one that leaves alone the labels that both sides have comes first, then one that is
    one-to-one, then one that deletes the labels in `rather_deleted`. Raises OverBudgetError if undecided.
    """
    source, goal = _Tags([pair[0] for pair in pairs]), _Tags([pair[1] for pair in pairs])
    if source.texts != goal.texts:
        return None
    if len(source.counts) > MAX_LABELS:
        raise OverBudgetError(f"the examples are past the limit of {MAX_LABELS:,} different tags")
    stages = [(keep, injective) for keep in (True, False) for injective in (True, False)]
    stages = [stage for stage in stages if stage[1] or not one_to_one]
    for stage in stages:
        try:
            if (renaming := _Search(source, goal, *stage, rather_deleted).run()) is not None:
                return renaming
        except OverBudgetError:
            if stage == stages[-1]:  # The last stage takes in all the others.
                raise
    return None


class _Tags:
    """Trees as one string of tags. A tag's place is the amount of text before it."""

    def __init__(self, trees: Sequence[Term]) -> None:
        self.texts: list[str] = []
        self.labels: list[str] = []
        self.places: list[int] = []
        #: For an opening tag, the index of its closing one; for a closing tag, 0.
        self.closers: list[int] = []
        self.values: list[frozenset[str] | None] = []
        self.spans: defaultdict[str, Counter[tuple[int, int]]] = defaultdict(Counter)
        place = 0
        for tree in trees:
            place = self._add(tree, place) + 1
        self.counts = {label: spans.total() for label, spans in self.spans.items()}

    def _add(self, tree: Term, place: int) -> int:
        texts, opened = [], []
        for node, entering in walk(tree):
            if node is tree or not is_element(node):
                texts.append(visible_text(node) if entering else "")
                place += len(texts[-1])
                continue
            if entering:
                opened.append(len(self.labels))
            else:
                opener = opened.pop()
                self.closers[opener] = len(self.labels)
                self.spans[node.label][self.places[opener], place] += 1
            self.labels.append(node.label)
            self.places.append(place)
            self.closers.append(0)
            has_values = entering and node.attributes
            self.values.append(frozenset(value for _, value in node.attributes) if has_values else None)
        self.texts.append("".join(texts))
        return place


class _Search:
    """Depth-first, deciding the labels in the order in which they first appear."""

    def __init__(
        self, source: _Tags, goal: _Tags, keep_shared: bool, one_to_one: bool, rather_deleted: Collection[str]
    ) -> None:
        self._source, self._goal = source, goal
        self._kept = source.counts.keys() & goal.counts.keys() if keep_shared else set()
        self._one_to_one, self._rather_deleted = one_to_one, rather_deleted
        self._budget = Budget(
            SEARCH_STEPS + _STEPS_FOR_EACH_TAG * len(source.labels),
            "the search stopped at its budget of {steps} steps, before finding rules or ruling them out; "
            "smaller examples with more text between the tags are easier",
        )
        first: dict[str, int] = {}
        last: dict[str, int] = {}
        for index, label in enumerate(source.labels):
            first.setdefault(label, index)
            last[label] = index
        self._order = list(first)
        self._starts = [*first.values(), len(source.labels)]
        self._live = [
            [label for label in self._order[:level] if last[label] > start]
            for level, start in enumerate(first.values())
        ]
        # Bit n of _sums[level] says that some of the labels from that level on have n nodes together.
        self._sums = [1]
        for label in reversed(self._order):
            self._sums.append(self._sums[-1] | self._sums[-1] << source.counts[label])
        self._sums.reverse()
        self._lacking = dict(goal.counts)
        self._chosen: Renaming = {}
        self._failed: set[tuple[object, ...]] = set()
        self._spans_fit: dict[tuple[str, str], bool] = {}

    def run(self) -> Renaming | None:
        return self._chosen if recurse(self._decide(0, 0)) else None

    def _decide(self, level: int, at: int) -> Recursion[bool]:
        """Whether the labels from `level` on can be chosen to give the goal from its tag `at` on."""
        if level == len(self._order):
            return at == len(self._goal.labels)
        self._budget.spend(_STEPS_FOR_EACH_CHOICE + (len(self._live[level]) + len(self._lacking)) // 4)
        sums, lacking = self._sums[level], self._lacking.values()
        if not sums >> sum(lacking) & 1 or not all(sums >> count & 1 for count in lacking):
            return False
        state = (level, at, *[self._chosen[label] for label in self._live[level]])
        if state in self._failed:
            return False
        label = self._order[level]
        count = self._source.counts[label]
        for choice in self._choices(label, at):
            self._chosen[label] = choice
            if (reached := self._read(level, at)) is None:
                continue
            if choice is not None:
                self._lacking[choice] -= count
            if (yield self._decide(level + 1, reached)):
                return True
            if choice is not None:
                self._lacking[choice] += count
        self._failed.add(state)
        return False

    def _choices(self, label: str, at: int) -> list[str | None]:
        if at == len(self._goal.labels) or not self._can_become(label, self._goal.labels[at]):
            return [] if label in self._kept else [None]
        name = self._goal.labels[at]
        if label in self._kept:
            return [name] if name == label else []
        return [None, name] if label in self._rather_deleted and name != label else [name, None]

    def _can_become(self, label: str, name: str) -> bool:
        count = self._source.counts[label]
        if count > self._lacking[name] or (self._one_to_one and count != self._goal.counts[name]):
            return False
        if (label, name) not in self._spans_fit:
            spans = self._goal.spans[name]
            self._budget.spend(len(self._source.spans[label]) // 4)
            self._spans_fit[label, name] = all(
                spans[span] >= n for span, n in self._source.spans[label].items()
            )
        return self._spans_fit[label, name]

    def _read(self, level: int, at: int) -> int | None:
        """Follow the choices up to the next new label. Returns how far that gets in the goal, if it fits."""
        source, goal, chosen = self._source, self._goal, self._chosen
        start, end = self._starts[level], len(goal.labels)
        for index in range(start, self._starts[level + 1]):
            name = chosen[source.labels[index]]
            if name is None:
                if at < end and goal.places[at] < source.places[index]:
                    break
            elif at < end and goal.labels[at] == name and self._tags_fit(index, at):
                at += 1
            else:
                break
        else:
            self._budget.spend(index - start)
            return at
        self._budget.spend(index - start)
        return None

    def _tags_fit(self, index: int, at: int) -> bool:
        source, goal = self._source, self._goal
        closer, goal_closer = source.closers[index], goal.closers[at]
        if source.places[index] != goal.places[at] or bool(closer) != bool(goal_closer):
            return False
        if not closer:
            return True
        values = goal.values[at]  # Attributes can be renamed or dropped, but no rule makes up a value.
        return closer - index >= goal_closer - at and (
            not values or values <= (source.values[index] or set())
        )
