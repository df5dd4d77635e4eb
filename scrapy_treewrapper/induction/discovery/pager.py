"""Learns the way to the next page with no label."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from ...documents.page import Page
from ...paging.pager import Onward, Pager
from ...wrappers import Wrapper
from ...wrappers.base import elements_in
from ...wrappers.next_link import NextLink
from ..describing.next_link import link_through
from ..tree import study_of

_PAGES = 5


def find_next_link(wrapper: Wrapper, pages: Sequence[Page]) -> NextLink:
    """With a rule if the pages have a link that says so. Other lists of the site may have one anyway."""
    ways = {page: Pager(page, elements_in(wrapper.matches(page))).onward for page in pages}
    links = {page: way.links for page, way in ways.items() if way and way.links}
    link = None
    if links:
        study = study_of(list(links)[:_PAGES], {})
        forest = study.forest
        targets = {
            scope: [node for node in nodes if forest.elements[node] in links[region.page]]
            for scope, (region, nodes) in enumerate(zip(forest.regions, forest.ranges, strict=True))
        }
        link = link_through(study, targets) if all(targets.values()) else None
    if link is None or any(_address(link.find(page, (), 0)) != _address(way) for page, way in ways.items()):
        link = NextLink()
    return replace(link, by_pager=True)


def _address(way: Onward | None) -> str | None:
    return way.address if way else None
