"""The paper's learner: a field's path is the composition of the paths of its labelled nodes."""

from __future__ import annotations

from collections import Counter
from functools import reduce
from typing import NamedTuple

from ...documents.page import Element, attributes_of
from ...errors import LabelError
from ...wrappers.fields import Field, Rule
from ...wrappers.layouts import ORDER, PAGE, Layout
from ...wrappers.notation import MAX_POSITION, MAX_STEPS, MAX_TESTS, can_be_tested
from ...wrappers.paths import CHILD, INSIDE, Path, Step, Test
from ...wrappers.reading import Reading, reader
from ...wrappers.tree import TreeWrapper
from ..alignment import field_order, find_cores
from ..forest import tag_of
from ..spots import Spot, Wanted, holds_link
from ..training import Training


def node_label(element: Element) -> Step:
    """An element's name, its position among siblings of that name, and its attributes."""
    position = 1 + sum(sibling.tag == element.tag for sibling in element.itersiblings(preceding=True))
    attributes = [
        Test("equals", name, (value,)) if can_be_tested(value) else Test("attribute", name)
        for name, value in attributes_of(element)[: MAX_TESTS - 1]
        if can_be_tested(name)
    ]
    return Step(tag_of(element), (Test("position", number=position), *attributes), CHILD)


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


def learn_classic(training: Training) -> TreeWrapper:
    cores, html = find_cores(training), training.html_fields
    fields = []
    for name in training.schema.fields:
        labels = [
            (cores[record].pivot.tick, one)
            for record in training.records
            for one in record.wanted.get(name, ())
        ]
        options = [(tick, nodes) for tick, one in labels if (nodes := _nodes(training, one, name in html))]
        if not options:
            origin = next(record.origin for record in training.records if name in record.wanted)
            raise LabelError(
                f'{origin}, field "{name}": the value is only a part of a text, and "tree-classic" reads '
                'whole texts and attributes. Label the whole text, or use the method "tree".'
            )
        fields.append(
            Field(name, (_rule(training, options, name in html),), name in training.schema.list_fields)
        )
    order = field_order(training.forest, cores, training.schema.fields)
    return TreeWrapper(
        "tree-classic", Layout(PAGE) if training.is_one_per_page else Layout(ORDER, order=order), fields
    )


def _nodes(training: Training, one: Wanted, as_html: bool) -> list[_Node]:
    forest, nodes = training.forest, []
    kind = "text" if isinstance(one.label, str) else "number"
    for spot in [spot for spot in one.spots if spot.is_whole or kind == "number"][:500]:
        element = forest.elements[spot.node]
        if spot.attribute:
            is_link = holds_link(spot.attribute) and kind == "text"
            readings = [Reading("@" + spot.attribute, type="link" if is_link else kind)]
        else:
            picks = range(1, min(len(element), 50) + 2)
            readings = [Reading(type=kind), *(Reading("text nodes", pick=pick, type=kind) for pick in picks)]
        for reading in [Reading()] if as_html else readings:
            if any(map(one.accepts, reader(reading)(element, one.base_url))):
                line = (forest.tags[node] for node in (spot.node, *forest.ancestors(spot.node)))
                nodes.append(_Node(spot, reading, (spot.attribute, *line)))
                break
    return nodes


def _rule(training: Training, options: list[tuple[int, list[_Node]]], as_html: bool) -> Rule:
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
    path = reduce(compose, (path_of(training.forest.elements[node.spot.node]) for node in chosen))
    readings = {node.reading for node in chosen}
    reading = readings.pop() if len(readings) == 1 else Reading("text nodes", type=chosen[0].reading.type)
    return Rule(path, Reading("html") if as_html else reading)
