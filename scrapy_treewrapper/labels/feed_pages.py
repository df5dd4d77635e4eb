"""Finds the page that each item of a feed came from: by a URL field, or else by the item's values."""

from __future__ import annotations

from bisect import bisect
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import product
from typing import TypeAlias

from ..crawling.fetching.pagefiles import is_url
from ..errors import LabelError, TreeWrapperError
from ..examples.example import labels_in
from ..judgement.sampling import spread
from .entry import plain_name
from .feed import Item
from .haystack import Haystack, by_rare_words, full_evidence
from .page_store import StoredPage

Placing: TypeAlias = dict[StoredPage, list[Item]]

#: Without a URL field every page has to be read to learn whose it is.
MAX_PAGES_SEARCHED = 300
_PAGES_TO_TEST_A_FIELD = 8
_LEAST_SHARE = 0.3
_NEARBY = 20
_SURE_NAMES = ("source_url", "page_url", "response_url", "source", "page", "_url")
_LIKELY_NAMES = ("url", "link")


def url_fields(items: Sequence[Item]) -> list[str]:
    """The fields that hold addresses, the likeliest to be the item's own page first."""
    sample = spread(items, 200)
    held = Counter(name for item in sample for name in item.values)
    urls = Counter(name for item in sample for name in item.values if url_in(item, name))
    order = (*_SURE_NAMES, *_LIKELY_NAMES)
    names = [name for name in urls if 2 * urls[name] > held[name]]
    return sorted(names, key=lambda n: order.index(plain_name(n)) if plain_name(n) in order else len(order))


def url_in(item: Item, field: str) -> str | None:
    values = labels_in(item.values.get(field))  # An item loader leaves even a single value in a list.
    return (
        values[0].strip() if len(values) == 1 and isinstance(values[0], str) and is_url(values[0]) else None
    )


def field_to_fetch(items: Sequence[Item], feed_name: str) -> str:
    """The field to download pages from. A guess must not send requests to sites that were only linked to."""
    names = url_fields(items)
    if not names:
        raise LabelError(
            f"{feed_name} has no field with each item's URL. Give the crawl's pages with --pages."
        )
    hosts = {url.split("/")[2] for item in items if (url := url_in(item, names[0]))}
    best = plain_name(names[0])
    if best in _SURE_NAMES or (best in _LIKELY_NAMES and len(hosts) == 1):
        return names[0]
    raise LabelError(
        f"It is not clear which field of {feed_name} holds the page that each item came from: "
        f"{', '.join(names)}. Name it with --url-field, or give the crawl's pages with --pages."
    )


def by_url(items: Iterable[Item], field: str, find: Callable[[str], StoredPage | None]) -> Placing:
    pages: dict[str, StoredPage | None] = {}
    placing: Placing = defaultdict(list)
    for item in items:
        if url := url_in(item, field):
            if url not in pages:
                pages[url] = find(url)
            if page := pages[url]:
                placing[page].append(item)
    return placing


def choose_placing(
    items: Sequence[Item], pages: Sequence[StoredPage], find: Callable[[str], StoredPage | None]
) -> tuple[str | None, Placing]:
    """The URL field whose pages show most of their items, unless a search by values does clearly better."""
    options = [(field, placing) for field in url_fields(items) if (placing := by_url(items, field, find))]
    if options and plain_name(options[0][0]) in _SURE_NAMES:
        return options[0]
    searched = by_values(items, pages)
    rated = [(_mean_evidence(placing, field), field, placing) for field, placing in options]
    evidence, field, placing = max(rated, key=lambda option: option[0], default=(0.0, "", {}))
    if evidence > 0 and evidence >= 0.9 * _mean_evidence(searched, field):
        return field, placing
    return None, searched


def by_values(items: Sequence[Item], pages: Sequence[StoredPage]) -> Placing:
    """Give each item to the pages that show most of it. Keep the pages of one kind."""
    index = by_rare_words(items)
    positions = {item: position for position, item in enumerate(items)}
    best: dict[Item, tuple[int, list[StoredPage]]] = {}
    is_json: dict[StoredPage, bool] = {}
    for stored, haystack in _haystacks(spread(pages, MAX_PAGES_SEARCHED)):
        is_json[stored] = haystack.is_json
        candidates = {item for word in haystack.words & index.keys() for item in index[word]}
        for item, evidence in _one_for_each_record(candidates, haystack, positions).items():
            if evidence > best.get(item, (0, []))[0]:
                best[item] = evidence, []
            if item in best and evidence == best[item][0]:
                best[item][1].append(stored)
    # An item whose own page is missing may still be mentioned on another, with less of its values.
    shares = {item: evidence / full_evidence(item) for item, (evidence, _) in best.items()}
    enough = _enough_among(shares.values())
    placing: Placing = defaultdict(list)
    for item in items:
        if shares.get(item, 0) >= enough:
            for stored in best[item][1]:
                placing[stored].append(item)
    # On a tie, lists win over single records, and HTML over JSON.
    kinds: dict[tuple[bool, ...], Placing] = {kind: {} for kind in product((False, True), repeat=2)}
    for page in (page for page in pages if page in placing):
        kinds[len(placing[page]) == 1, is_json[page]][page] = placing[page]
    return max(kinds.values(), key=lambda kind: len({item for held in kind.values() for item in held}))


def _one_for_each_record(
    items: Iterable[Item], haystack: Haystack, positions: dict[Item, int]
) -> dict[Item, int]:
    """The items that the page may have given, with the evidence for each.

    A product or a story that is on several pages gives an item each time, with another rank or score. This
    page's own is the one that lacks least, and that stands among the page's other items in the feed.
    """
    evidence = {item: haystack.evidence(item) for item in items}
    shares = {item: shown / full_evidence(item) for item, shown in evidence.items()}
    enough = _enough_among(shares.values())
    lacking = {
        item: haystack.lacks(item)
        for item in sorted(shares, key=positions.__getitem__)
        if shares[item] >= enough
    }
    gaps = Counter(name for fields in lacking.values() for name in fields)
    rarely_shown = {name for name, count in gaps.items() if 5 * count >= len(lacking)}
    whole = [item for item, fields in lacking.items() if fields <= rarely_shown]
    places = [positions[item] for item in whole]

    def neighbours(item: Item) -> int:
        return bisect(places, positions[item] + _NEARBY) - bisect(places, positions[item] - _NEARBY)

    crowd = max(map(neighbours, whole), default=0)
    together = [item for item in whole if 4 * neighbours(item) >= crowd]
    best_last = sorted(together, key=lambda item: (-len(lacking[item]), neighbours(item)))
    by_record = {haystack.longest_shown(item): item for item in best_last}
    return {item: evidence[item] for item in by_record.values()}


def _enough_among(shares: Iterable[float]) -> float:
    """The least share of an item that its own page shows, going by the best of these."""
    return max(_LEAST_SHARE, 0.75 * max(shares, default=0))


def _mean_evidence(placing: Placing, without: str) -> float:
    """The share of an item that its page shows."""
    shares = [
        haystack.evidence(item, without) / full_evidence(item, without)
        for stored, haystack in _haystacks(spread(list(placing), _PAGES_TO_TEST_A_FIELD))
        for item in placing[stored][:20]
    ]
    return sum(shares) / max(1, len(shares))


def _haystacks(pages: Iterable[StoredPage]) -> Iterator[tuple[StoredPage, Haystack]]:
    for stored in pages:
        try:
            yield stored, Haystack.of(stored.read())
        except TreeWrapperError:  # A cache also holds images and broken downloads.
            continue
