"""Records that are runs of sibling elements, and how a path is matched in them."""

from __future__ import annotations

from collections.abc import Sequence
from copy import deepcopy
from functools import cached_property
from itertools import takewhile

from lxml import etree

from ..documents.page import Element, Page
from ..documents.parser import NOT_IN_XML
from .paths import CHILD, INSIDE, LATER, NEXT, OPEN, SELF, Path, Step, tests_in
from .selecting import compiled

#: The tests that look at nothing outside their element.
_BLIND = (
    "class",
    "attribute",
    "equals",
    "prefix",
    "contains",
    "text",
    "caption",
    "starts",
    "unit",
    "has",
    "form",
)
#: From this many runs on, one search of their parent costs less than one in each member.
_MANY = 4


class Siblings:
    """The children of one element, which runs divide among them."""

    def __init__(self, parent: Element, children: list[Element], spans: Sequence[slice]) -> None:
        self.parent, self.children, self.spans = parent, children, spans
        #: For each child in a run, the number of that run.
        self.numbers = {child: number for number, span in enumerate(spans) for child in children[span]}

    @cached_property
    def copies(self) -> list[Element]:
        """Made all at once, since lxml gives each copy a document of its own."""
        return list(deepcopy(self.parent))


class Run:
    """Siblings that make one record, and the text before the first of them."""

    def __init__(self, text: str | None, siblings: Siblings, number: int) -> None:
        self.text, self.siblings, self.number = text, siblings, number
        self.members = members = siblings.children[siblings.spans[number]]
        #: The members that are not comments, with their tags.
        self.tags = {member: tag for member in members if type(tag := member.tag) is str}

    def holds(self, element: Element) -> bool:
        return element in self.tags or not self.tags.keys().isdisjoint(element.iterancestors())

    @cached_property
    def copy(self) -> Element:
        """The members under one parent, so that a rule cannot reach into the next record."""
        copies = self.siblings.copies[self.siblings.spans[self.number]]
        record = copies[0].makeelement("record") if copies else etree.Element("record")
        record.extend(copies)
        if self.text:
            record.text = NOT_IN_XML.sub(" ", self.text)
        return record

    def original(self, copied: Element) -> Element:
        """The page's element for one of the copy. One of an embedded tree stands for itself."""
        if copied is self.copy and self.members:
            return self.members[0]
        trail: list[Element] = []
        while copied not in self._originals:
            if (parent := copied.getparent()) is None:
                return trail[0] if trail else copied
            trail.append(copied)
            copied = parent
        for child in reversed(trail):
            if child not in self._originals:
                self._originals.update(zip(copied, self._originals[copied], strict=True))
            copied = child
        return self._originals[copied]

    @cached_property
    def _originals(self) -> dict[Element, Element]:
        return dict(zip(self.copy, self.members, strict=True))


def matches_in_place(
    path: Path, reads_beside: bool, runs: Sequence[Run], page: Page
) -> Sequence[list[Element] | None]:
    """A path's matches in each run, found without the copy, which is dear to make.

    None for a run that needs its copy, because what stands around it could change the result.
    """
    kinds = {test.kind for test in tests_in(path)}
    if not path or (path[0].tag, path[0].axis) == ("*", INSIDE) or kinds & {"inside", "column"}:
        return [None] * len(runs)
    first, opens = path[0], any(step.axis == OPEN for step in path)
    # The steps that can land on a run's own members, whose siblings are not all in the run.
    level = [first, *takewhile(lambda step: step.axis in (NEXT, LATER), path[1:])]
    looks_aside = (
        any(test.kind not in _BLIND for step in level for test in step.tests)
        or (reads_beside and len(level) == len(path))
        or (opens and len(level) > 1)
    )
    if first.axis == CHILD and looks_aside:
        is_by_place = [(test.kind, test.negated) for test in first.tests] == [("position", False)]
        if is_by_place and len(level) == 1 and not (reads_beside and len(path) == 1):
            return _from_a_counted_member(path, runs, page)
        return [None] * len(runs)
    if (
        len(runs) >= _MANY
        and len(level) == 1
        and not opens
        and "caption" not in kinds  # Each run falls back on other spellings by itself.
        and not (looks_aside and any(first.tag in run.tags.values() for run in runs))
    ):
        return _from_parents(path, runs, page)
    from_member = compiled((first._replace(axis=SELF), *path[1:]) if first.axis == CHILD else path).all

    def from_members(run: Run) -> list[Element] | None:
        found: list[Element] = []
        for member, tag in run.tags.items():
            if first.tag in ("*", tag):
                if looks_aside:
                    return None
                matches = from_member(member, page)
                found += filter(run.holds, matches) if len(level) > 1 else matches
            elif first.axis == INSIDE and len(member):
                found += from_member(member, page)
            else:
                continue
            page.check_effort()
        return list(dict.fromkeys(found)) if len(found) > 1 else found

    return list(map(from_members, runs))


def _from_a_counted_member(path: Path, runs: Sequence[Run], page: Page) -> list[list[Element]]:
    """The first step counts among a run's own members, as in `> dd:nth-of-type(2)`."""
    tag, number = path[0].tag, path[0].tests[0].number
    select, column = compiled((Step(axis=SELF), *path[1:])).all, []
    for run in runs:
        page.check_effort()
        members = [member for member, own in run.tags.items() if tag in ("*", own)]
        is_there = len(members) >= abs(number)
        column.append(select(members[number - 1 if number > 0 else number], page) if is_there else [])
    return column


def _from_parents(path: Path, runs: Sequence[Run], page: Page) -> list[list[Element]]:
    """One search for all runs of a parent. Each match goes to the run of the member that it stands in."""
    select = compiled((Step(axis=SELF), *path)).all
    found: dict[Siblings, list[list[Element]]] = {}
    for siblings in {run.siblings for run in runs}:
        page.check_effort()
        parent, numbers = siblings.parent, siblings.numbers
        by_run = found[siblings] = [[] for _ in siblings.spans]
        for match in select(parent, page):
            node: Element | None = match
            while node not in numbers and node is not parent and node is not None:
                node = node.getparent()
            if node in numbers:
                by_run[numbers[node]].append(match)
    return [found[run.siblings][run.number] for run in runs]
