"""The paper's learner: a field's path is the composition of the paths of its labelled nodes."""

from __future__ import annotations

from collections import Counter
from functools import reduce
from typing import NamedTuple

from ...documents.page import Element, attributes_of
from ...errors import LabelError
from ...examples.example import labels_in
from ...privacy.masking import is_private
from ...template.forest import Forest, spelled
from ...values.links import Link
from ...values.numbers import Number
from ...values.texts import Text
from ...wrappers.model import ORDER, PAGE, Field, Group, Layout, Rule
from ...wrappers.notation import MAX_POSITION, MAX_STEPS, MAX_TESTS, can_be_tested
from ...wrappers.paths import CHILD, INSIDE, Path, Step, Test
from ...wrappers.reading import Reading, reader
from ..binding.placing import bindings
from ..binding.spots import Spot, Wanted, holds_link
from ..lists import field_order
from ..records import Task
from ..tree import check_found, is_one_per_page

#: The paper knows nothing of what a visitor sees.
_TEXT = Reading(hidden=True)


def node_label(element: Element) -> Step:
    """An element's name, its position among siblings of that name, and its attributes."""
    position = 1 + sum(sibling.tag == element.tag for sibling in element.itersiblings(preceding=True))
    attributes = [
        Test("equals", name, (value,))
        if can_be_tested(value) and not is_private(value)
        else Test("attribute", name)
        for name, value in attributes_of(element)[: MAX_TESTS - 1]
        if can_be_tested(name)
    ]
    return Step(spelled(element.tag), (Test("position", number=position), *attributes), CHILD)


def path_of(element: Element) -> Path:
    """The labels from the root down to `element`."""
    line = [element, *element.iterancestors()][:MAX_STEPS]
    return _as_suffix([node_label(node) for node in reversed(line)])


def compose_labels(one: Step, other: Step) -> Step | None:
    """What two labels share. A position or an attribute value that differs becomes a wildcard."""
    if one.tag != other.tag:
        return None
    names = {test.name for test in other.tests if test.kind != "position"}
    shared = [
        t if t in other.tests else Test("attribute", t.name)
        for t in one.tests
        if t in other.tests or t.name in names
    ]
    return Step(one.tag, tuple(shared), CHILD)


def compose(one: Path, other: Path) -> Path:
    """The longest path whose labels compose, counted from the leaf. It is empty if the leaves differ."""
    steps = []
    for pair in zip(reversed(one), reversed(other), strict=False):
        if (step := compose_labels(*pair)) is None:
            break
        steps.append(step)
    return _as_suffix(steps[::-1])


def _as_suffix(steps: list[Step]) -> Path:
    if not steps:
        return ()
    tests = tuple(test for test in steps[0].tests if test.number <= MAX_POSITION)
    return (Step(steps[0].tag, tests, INSIDE), *steps[1:])


class _Node(NamedTuple):
    """A node that holds exactly a label: a text node, an element or an attribute."""

    spot: Spot
    reading: Reading
    kind: tuple[str, ...]


def learn_classic(task: Task) -> Group:
    schema, finder, fields = task.schema, task.study.finder, []
    check_found(task, schema.fields)
    binding = bindings(finder, task.lessons)[0]
    for name in schema.fields:
        as_html = name in task.html_fields
        options = [
            (placed.pivot.tick, nodes)
            for placed in binding
            for label in labels_in(placed.record.labels.get(name))
            if (nodes := _nodes(finder.forest, finder.find(label, placed.scope), as_html))
        ]
        if not options:
            origin = next(placed.record.origin for placed in binding if name in placed.spots)
            raise LabelError(
                f'{origin}, field "{name}": the value is only a part of a text, and "tree-classic" reads '
                'whole texts and attributes. Label the whole text, or use the method "tree".'
            )
        fields.append(Field(name, (_rule(finder.forest, options, as_html),), name in schema.list_fields))
    is_list = not is_one_per_page(task.lessons)
    return Group(
        Layout(ORDER, order=field_order(binding, schema.fields)) if is_list else Layout(PAGE), tuple(fields)
    )


def _nodes(forest: Forest, one: Wanted, as_html: bool) -> list[_Node]:
    nodes, is_text = [], isinstance(one.label, str)
    text = _TEXT._replace(type=Text() if is_text else Number())
    for spot in [spot for spot in one.spots if spot.is_whole or not is_text][:500]:
        element = forest.elements[spot.node]
        if spot.attribute:
            is_link = holds_link(spot.attribute) and is_text
            readings = [text._replace(source="@" + spot.attribute, type=Link() if is_link else text.type)]
        else:
            picks = range(1, min(len(element), 50) + 2)
            readings = [text, *(text._replace(source="text nodes", pick=pick) for pick in picks)]
        for reading in [_TEXT] if as_html else readings:
            if forest.embedded_root_of(spot.node) < 0 and any(
                map(one.accepts, reader(reading)(element, forest.page_of(spot.node)))
            ):
                line = (forest.tags[node] for node in (spot.node, *forest.ancestors(spot.node)))
                nodes.append(_Node(spot, reading, (spot.attribute, *line)))
                break
    return nodes


def _rule(forest: Forest, options: list[tuple[int, list[_Node]]], as_html: bool) -> Rule:
    """Compose one node for each label: of the kind that most labels have, and nearest to its record."""
    votes = Counter(kind for _, nodes in options for kind in dict.fromkeys(node.kind for node in nodes))
    chosen = [
        min(
            nodes,
            key=lambda node: (
                -votes[node.kind],
                node.spot.doubt,
                node.kind[1] == "title",
                abs(node.spot.tick - tick),
            ),
        )
        for tick, nodes in options
    ]
    # Leaves with different names do not compose, so the commonest name stands for the field.
    leaf = Counter(node.kind[:2] for node in chosen).most_common(1)[0][0]
    chosen = [node for node in chosen if node.kind[:2] == leaf]
    path = reduce(compose, (path_of(forest.elements[node.spot.node]) for node in chosen))
    readings = {node.reading for node in chosen}
    reading = (
        readings.pop()
        if len(readings) == 1
        else _TEXT._replace(source="text nodes", type=chosen[0].reading.type)
    )
    return Rule(path, _TEXT._replace(source="html") if as_html else reading)
