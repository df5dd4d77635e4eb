"""The parts of a page that rules are applied to: the page, an element, or a run of siblings."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from copy import copy as copy_subtree  # lxml's copies are always deep, and this is the quicker call.
from functools import cached_property, lru_cache
from typing import TypeAlias

from lxml import etree

from ..documents.page import Element, Page
from .model import BETWEEN, ELEMENT, Layout, Rule
from .paths import CHILD, INSIDE, OPEN, Path
from .selecting import compiled

_BLIND_TESTS = frozenset(("class", "attribute", "equals", "prefix", "contains", "text", "caption", "starts"))


class Run:
    """Siblings that make one record, and the text before the first of them."""

    def __init__(self, text: str | None, members: list[Element]) -> None:
        self.text = text
        self.members = members

    @cached_property
    def elements(self) -> list[Element]:
        """The members that are not comments."""
        return [member for member in self.members if isinstance(member.tag, str)]

    @cached_property
    def copy(self) -> Element:
        """The members under one parent, so that a rule cannot reach into the next record."""
        record = etree.Element("record")
        record.extend(map(copy_subtree, self.members))
        if self.text:  # Pages can hold control characters, which lxml refuses to set.
            record.text = "".join(c if c.isprintable() else " " for c in self.text)
        return record

    def original(self, copied: Element) -> Element:
        return self._originals.get(copied, copied)

    @cached_property
    def _originals(self) -> dict[Element, Element]:
        nodes = [node for member in self.members for node in member.iter()]
        copies = self.copy.iterdescendants()
        return {self.copy: nodes[0], **dict(zip(copies, nodes, strict=True))} if nodes else {}


#: A page's roots, a record's one element, or a run.
Scope: TypeAlias = Sequence[Element] | Run


def elements_of(scope: Scope) -> Sequence[Element]:
    return scope.elements if isinstance(scope, Run) else scope


def roots_of(scope: Scope) -> Sequence[Element]:
    """Where any path can start."""
    return (scope.copy,) if isinstance(scope, Run) else scope


@lru_cache(maxsize=4096)
def stays_in_member(rule: Rule) -> bool:
    """Whether a rule gives the same on the members of a run as on their copy, which is dear to make."""
    if not rule.path or (len(rule.path) == 1 and rule.reading.source in ("text after", "section")):
        return False
    first, *rest = rule.path
    return (
        first.axis == INSIDE
        and first.tag != "*"
        and all(step.axis in (CHILD, INSIDE, OPEN) for step in rest[:1])
        and all(test.kind in _BLIND_TESTS for test in first.tests)
        and not any(test.kind in ("inside", "column") for step in rest for test in step.tests)
    )


def record_scopes(layout: Layout, roots: Sequence[Element], page: Page) -> list[Scope]:
    """The places of a layout that has paths. Those that turn out to hold no values are no records."""
    if layout.kind == ELEMENT:
        return [
            (element,)
            for element in matched(layout.paths, roots, page) or matched(layout.stand_ins, roots, page)
        ]
    return list(_runs(layout, roots, page))


def matched(paths: Sequence[Path], roots: Sequence[Element], page: Page) -> list[Element]:
    """What any of `paths` matches, in page order."""
    found = [elements for path in paths for root in roots if (elements := compiled(path)(root, page))]
    if len(found) == 1:
        return found[0]
    return in_page_order((element for elements in found for element in elements), roots)


def in_page_order(elements: Iterable[Element], roots: Sequence[Element]) -> list[Element]:
    """Those of embedded trees come last."""
    left = dict.fromkeys(elements)
    tags, ordered = {element.tag for element in left}, []
    pending = list(reversed(roots))
    while left:
        root = pending.pop() if pending else next(iter(left)).getroottree().getroot()
        found = [element for element in root.iter(*tags) if element in left]
        for element in found if found or pending or root in roots else list(left):
            ordered.append(element)
            del left[element]
    return ordered


def _runs(layout: Layout, roots: Sequence[Element], page: Page) -> Iterator[Run]:
    """With several paths, a RUN can open with any of them, and goes on while they come in their order."""
    ranks: dict[Element, int] = {}
    for rank, path in enumerate(layout.paths):
        for element in matched([path], roots, page):
            ranks.setdefault(element, rank)
    parents = [parent for element in ranks if (parent := element.getparent()) is not None]
    if layout.kind == BETWEEN and not parents:  # A list of one record may have no separator.
        containers = [path[:-1] for path in layout.paths if len(path) > 1 and path[-1].axis == CHILD]
        parents = matched([path for path in containers if path[-1].tests], roots, page)
    for parent in in_page_order(parents, roots) if len(layout.paths) > 1 else dict.fromkeys(parents):
        yield from split_children(parent, ranks, layout.kind)


def split_children(parent: Element, ranks: dict[Element, int], kind: str) -> Iterator[Run]:
    run = Run(parent.text, []) if kind == BETWEEN else None
    last_rank = 0
    for child in parent:
        rank = ranks.get(child)
        if rank is not None and (run is None or kind == BETWEEN or rank <= last_rank):
            if run is not None:
                yield run
            run = Run(child.tail, []) if kind == BETWEEN else Run(None, [child])
        elif run is not None:
            run.members.append(child)
        last_rank = last_rank if rank is None else rank
    if run is not None:
        yield run
