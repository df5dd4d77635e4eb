"""Tells pages that are each about one thing from pages that are lists."""

from __future__ import annotations

from collections.abc import Sequence
from urllib.parse import parse_qs, urlsplit

from ...template.repeats import Repeat
from ...wrappers.paths import JSON
from ..study import Study

_LISTS = frozenset("ItemList CollectionPage SearchResultsPage OfferCatalog".split())
_THINGS = frozenset(
    "Product Recipe Book Movie TVSeries Article NewsArticle BlogPosting JobPosting Event "
    "Restaurant LocalBusiness Person VideoObject Course SoftwareApplication Vehicle Car Hotel".split()
)
_QUERIES = frozenset("q query s k search keyword keywords term wd text page p".split())
# Each sign adds to the share of the pages' own text that their main list holds. Under a half, they are
# records.
_MORE_TO_COME = 0.25
_SEARCH_ADDRESS = 0.25
_DECLARED_THING = -0.45
_OWN_HEADING = -0.1
_LONG_LEAD = -0.7
_UNLINKED = -0.15
_LEAD = 250
_LONG_LIST = 20
_FEW_RECORDS = -0.2


def is_one_record(study: Study, repeats: Sequence[Repeat], has_next_link: bool) -> bool:
    if not repeats:
        return True
    forest, main = study.forest, repeats[0]
    pages = len(forest.ranges)
    types = {forest.elements[n].get("type") for root in forest.openings for n in forest.children(root)}
    kinds = {
        e.get("content")
        for n in forest.with_tag("meta")
        if (e := forest.elements[n]).get("property") == "og:type"
    }
    is_declared = not types & _LISTS and bool(types & _THINGS or kinds - {"website", "blog", "object", None})
    headings = {forest.text.of(node) for node in forest.with_tag("h1")} - {""}
    is_search = any(
        _QUERIES.intersection(parse_qs(urlsplit(page.url).query)) or "search" in page.url
        for page, _ in forest.regions
    )
    counts = [sum(node in nodes for node in main.nodes) for nodes in forest.ranges]
    # A list that grows as one scrolls has no next link.
    is_long = main.is_linked and all(counts) and sum(counts) >= _LONG_LIST * pages
    listness = (
        main.share
        + _MORE_TO_COME * (has_next_link or is_long)
        + _SEARCH_ADDRESS * is_search
        + _DECLARED_THING * is_declared
        + _OWN_HEADING * (pages <= len(headings) <= 2 * pages)
        + _FEW_RECORDS * (max(counts) < 6)
        + _UNLINKED * (not main.is_linked)
        + _LONG_LEAD * (main.lead > _LEAD)
    )
    return listness < 0.45 - _SEARCH_ADDRESS * (forest.tags[main.nodes[0]] == JSON)
