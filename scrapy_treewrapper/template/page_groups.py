"""Sorts whole pages by their template."""

from __future__ import annotations

import re
from collections.abc import Sequence
from statistics import median

from lxml import etree

from ..documents.boilerplate import FRAME_TAGS
from ..documents.page import Element, Page

#: Two pages are of one template if they share this much of their markup.
_ALIKE = 0.4
#: If what all pages share leaves less than this of the usual one, that is their template and not a frame.
_OWN_SHARE = 0.4
_FRAME = (*FRAME_TAGS, "head", "header", "script", "svg")


def by_template(pages: Sequence[Page]) -> list[list[int]]:
    """The numbers of the pages of each template. If no two are alike, their template varies that much."""
    shapes = list(map(_shape_of, pages))
    shared = set.intersection(*shapes) if shapes else set()
    if shapes and median(1 - len(shared) / max(len(shape), 1) for shape in shapes) >= _OWN_SHARE:
        shapes = [shape - shared for shape in shapes]
    groups: list[list[int]] = []
    for number, shape in enumerate(shapes):
        near = [group for group in groups if any(_likeness(shape, shapes[one]) >= _ALIKE for one in group)]
        groups = [group for group in groups if group not in near]
        groups.append(sorted([number, *(one for group in near for one in group)]))
    return sorted(groups) if len(groups) < len(pages) or not pages else [list(range(len(pages)))]


def _likeness(one: set[str], other: set[str]) -> float:
    return len(one & other) / len(one | other) if one or other else 1.0


def _shape_of(page: Page) -> set[str]:
    frame = {part for element in page.root.iter(*_FRAME) for part in element.iter()}
    elements = (one for one in page.root.iter(etree.Element) if one not in frame)
    return {f"{_name_of(one.getparent())} > {_name_of(one)}" for one in elements}


def _name_of(element: Element | None) -> str:
    if element is None:
        return ""
    first_class = element.get("class", "").strip().partition(" ")[0]
    return f"{element.tag!s}.{re.sub(r'[0-9]+', '', first_class)}"
