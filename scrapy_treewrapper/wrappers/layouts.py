"""The ways in which a page holds its records."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from copy import copy as copy_subtree  # lxml's copies are always deep, and this is the quicker call.
from dataclasses import dataclass

from lxml import etree

from ..documents.page import Element
from .fields import in_page_order
from .paths import CHILD, Path, compiled

#: The page is one record.
PAGE = "page"
#: Each matched element is a record.
ELEMENT = "element"
#: A record runs from a matched element over its siblings, up to the next one.
RUN = "run"
#: Records stand between matched elements, such as rules or line breaks.
BETWEEN = "between"
#: The paper's grouping: a record ends where the order of the fields starts again.
ORDER = "order"
#: Each field is a row of its own, and the n-th record has the n-th value of each.
COLUMN = "column"

LAYOUTS_WITH_PATHS = (ELEMENT, RUN, BETWEEN)
LAYOUTS = (PAGE, *LAYOUTS_WITH_PATHS, ORDER, COLUMN)


@dataclass(frozen=True)
class Layout:
    kind: str = PAGE
    paths: tuple[Path, ...] = ()
    #: What lacks one of these fields is not a record.
    required: tuple[str, ...] = ()
    #: The fields that every example had. What has only a few of them is doubtful.
    usual: tuple[str, ...] = ()
    #: Parts of the template. A doubtful page is a record only if it has half of them.
    landmarks: tuple[Path, ...] = ()
    #: The fields in the order in which a record shows them, for ORDER.
    order: tuple[str, ...] = ()


@dataclass
class Run:
    """Siblings that make one record, and the text before the first of them."""

    text: str | None
    members: list[Element]

    @property
    def elements(self) -> list[Element]:
        """The members that are not comments."""
        return [member for member in self.members if isinstance(member.tag, str)]

    @property
    def is_empty(self) -> bool:
        return not self.elements and not (self.text or "").strip()

    def as_element(self) -> Element:
        """A copy under one parent, so that a field's rules cannot reach into the next record."""
        record = etree.Element("record")
        record.extend(map(copy_subtree, self.members))
        if self.text:  # Pages can hold control characters, which lxml refuses to set.
            record.text = "".join(c if c.isprintable() else " " for c in self.text)
        return record

    def originals(self, copy: Element) -> dict[Element, Element]:
        nodes = [node for member in self.members for node in member.iter()]
        return {copy: nodes[0], **dict(zip(copy.iterdescendants(), nodes, strict=True))} if nodes else {}


def matched(paths: Sequence[Path], roots: Sequence[Element]) -> list[Element]:
    """What any of `paths` matches, in page order."""
    found = [elements for path in paths for root in roots if (elements := compiled(path)(root))]
    if len(found) == 1:
        return found[0]
    return in_page_order((element for elements in found for element in elements), roots)


def runs(layout: Layout, roots: Sequence[Element]) -> Iterator[Run]:
    """The runs of a RUN or BETWEEN layout.

    With several paths, a RUN can open with any of them, and goes on while they come in their order.
    """
    ranks: dict[Element, int] = {}
    for rank, path in enumerate(layout.paths):
        for element in matched([path], roots):
            ranks.setdefault(element, rank)
    parents = [parent for element in ranks if (parent := element.getparent()) is not None]
    if layout.kind == BETWEEN and not parents:  # A list of one record may have no separator.
        containers = [path[:-1] for path in layout.paths if len(path) > 1 and path[-1].axis == CHILD]
        parents = matched([path for path in containers if path[-1].tests], roots)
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
