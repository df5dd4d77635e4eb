"""What a user should know about a wrapper before trusting it."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import compress

from ...examples.example import Example, labels_in
from ...examples.scoring import Score
from ...template.builds import built_like
from ...template.names import generated_names
from ...wrappers import Wrapper
from ...wrappers.notation import write_path
from ...wrappers.paths import NEXT, Path, Test, tests_in
from ...wrappers.tree import TreeWrapper
from ..binding.placing import bindings
from ..binding.spots import Spot
from ..discovery.main_list import RankedLists
from ..records import Task
from ..study import Study
from ..tree import is_one_per_page

_TWIN = 0.9
_SHOWN_MISSES = 3
_POSITIONAL = ("position", "every")


def misfits(fit: Score) -> Iterator[str]:
    """The labels that the wrapper does not reproduce."""
    for miss in fit.misses[:_SHOWN_MISSES]:
        wanted, found = (
            ", ".join(repr(value)[:80] for value in values) or "nothing"
            for values in (miss.wanted, miss.found)
        )
        yield (
            f'{miss.place}, field "{miss.field}": the labels have {wanted}, but the wrapper gives {found}. '
            "Check the label, or label another record like it."
        )
    if len(fit.misses) > _SHOWN_MISSES:
        yield f"The wrapper differs from the labels in {len(fit.misses) - _SHOWN_MISSES} more places."


def list_like_pages(task: Task) -> Iterator[str]:
    if origin := _lone_entry_in(task):
        yield (
            f"{origin} is the only record of its page, so the wrapper takes one record from each page. This "
            "page looks like a list, though. To get all of it, label a second record."
        )


def _lone_entry_in(task: Task) -> str | None:
    """The origin of a record that is the only labelled one of its page, and has its likes beside it."""
    if not is_one_per_page(task.lessons) or all(one.complete or not one.records for one in task.lessons):
        return None
    for number, placed in enumerate(next(iter(bindings(task.study.finder, task.lessons)), ())):
        spots = [spot for ones in placed.spots.values() for spot in ones]
        if spots and not task.lessons[placed.scope].complete:
            is_first = number == 0  # Ranking the lists is dear, and looks at all pages at once.
            if _has_twins(task.study, spots) or (is_first and _is_in_the_main_list(task.study, spots)):
                return placed.record.origin
    return None


def _has_twins(study: Study, spots: Sequence[Spot]) -> bool:
    forest, nodes = study.forest, {spot.node for spot in spots}
    core = forest.common_ancestor(nodes)
    for node in (core, *forest.ancestors(core, 3)):
        beside = study.template.slot_of(node, [node]).by_scope[forest.scope_of(node)][:20]
        twins = sum(other != node and built_like(forest, node, other) > _TWIN for other in beside)
        # A lone value needs more than one neighbour to make a list, as a pair of cells is none.
        if twins >= (2 if len(nodes) == 1 else 1) and study.template.slot_of(node).repeats:
            return True
    return False


def _is_in_the_main_list(study: Study, spots: Sequence[Spot]) -> bool:
    """Whether one entry of it holds all the labels."""
    offsets = [study.forest.text.starts[spot.node] if spot.attribute else spot.start for spot in spots]
    first, last, lists = min(offsets), max(offsets), RankedLists(study)
    holding = (any(start <= first and last <= stop for start, stop in one.spans) for one in lists.repeats)
    return sum(compress(lists.chances, holding)) > 0.5


def fragile_rules(wrapper: Wrapper, examples: Sequence[Example]) -> Iterator[str]:
    if not isinstance(wrapper, TreeWrapper) or wrapper.method != "tree":
        return
    subjects = [("The path of the records", path) for path in wrapper.group.layout.paths]
    for name, field in wrapper.group.all_fields():
        subjects += [(f'Field "{name}"', rule.path) for rule in field.rules]
        if any(getattr(rule.reading.type, "is_open", False) for rule in field.rules):
            yield (
                f'Field "{name}" has dates such as 03/04/2024, and none shows whether the day or the month '
                "comes first. Such dates stay empty. Label one whose day differs from its month."
            )
    for subject, path in subjects:
        if weakness := _weakness(path):
            yield f"{subject} ({write_path(path)}) {weakness}"
    records = [record for example in examples for record in example.records]
    for field in wrapper.group.fields:
        if (
            field.is_list
            and field.rules
            and all(len(labels_in(record.get(field.name))) <= 1 for record in records)
        ):
            yield f'Field "{field.name}" is a list, but no example has two values. Label one that has.'


def _weakness(path: Path) -> str | None:
    tests = [test for test in tests_in(path) if test.step is None]
    if hashed := generated_names(path):
        return f'relies on "{hashed[0]}", which looks generated and may change with the site\'s next release.'
    is_placed = any(test.kind in _POSITIONAL for test in tests) or any(step.axis == NEXT for step in path)
    if is_placed and not any(map(_has_words, tests)):
        return (
            "relies on position only. If the site adds or drops an element, it may take a neighbour's value."
        )
    return None


def _has_words(test: Test) -> bool:
    return test.kind not in _POSITIONAL and any(map(str.isalpha, test.name + "".join(test.texts)))
