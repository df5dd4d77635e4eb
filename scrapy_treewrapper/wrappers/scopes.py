"""The parts of a page that rules are applied to: the page, an element, or a run of siblings."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import TypeAlias

from ..documents.page import Element, Page
from .model import BETWEEN, ELEMENT, Layout
from .paths import CHILD, Path
from .runs import Run as Run
from .runs import Siblings
from .selecting import compiled, in_page_order

#: A page's roots, a record's one element, or a run.
Scope: TypeAlias = Sequence[Element] | Run


def elements_of(scope: Scope) -> Sequence[Element]:
    return list(scope.tags) if isinstance(scope, Run) else scope


def roots_of(scope: Scope) -> Sequence[Element]:
    """Where any path can start."""
    return (scope.copy,) if isinstance(scope, Run) else scope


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
    found = []
    for path in paths:
        page.check_effort()
        found += [elements for root in roots if (elements := compiled(path).all(root, page))]
    if len(found) <= 1:
        return found[0] if found else []
    return in_page_order((element for elements in found for element in elements), roots)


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
    children = list(parent)
    starts, last_rank = [-1] if kind == BETWEEN else [], 0
    for place, rank in enumerate(map(ranks.get, children)):
        if rank is not None:
            if not starts or kind == BETWEEN or rank <= last_rank:
                starts.append(place)
            last_rank = rank
    skipped = 1 if kind == BETWEEN else 0  # A separator is no part of a record.
    spans = [slice(start + skipped, end) for start, end in pairwise([*starts, len(children)])]
    siblings = Siblings(parent, children, spans)
    for number, start in enumerate(starts):
        text = None if kind != BETWEEN else parent.text if start < 0 else children[start].tail
        yield Run(text, siblings, number)
