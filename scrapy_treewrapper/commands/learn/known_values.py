"""Examples from values that were scraped or labelled earlier, on pages that may have changed since."""

from __future__ import annotations

import argparse
import re
from collections.abc import Sequence
from pathlib import Path

from scrapy.settings import Settings

from ...crawling.exporters.values import flattened
from ...crawling.fetching.pagefiles import is_url, saved_url
from ...crawling.settings.options import keywords_field, text
from ...documents.page import Page
from ...errors import LabelError, PageError, TreeWrapperError
from ...examples.example import Example, LabelledRecord, records_in
from ...judgement.sampling import spread
from ...labels.entry import LabelEntry
from ...labels.feed import Item, read_feed
from ...labels.feed_examples import as_pages_show_them, counters, example_of, one_kind
from ...labels.feed_pages import Placing, by_url, choose_placing, field_to_fetch, url_fields
from ...labels.page_store import PageStore, StoredPage
from ...wrappers import Wrapper, load
from ...wrappers.urls import UrlPatterns
from ..arguments.pages import Downloader
from ..reports.terminal import counted, progress, report, show_status

DEFAULT_MAX_PAGES = 10


def examples_from_feed(options: argparse.Namespace, downloader: Downloader) -> list[Example]:
    feed = read_feed(options.feed)
    items = _wanted_items(_shaped(feed.items, options, downloader.settings), options)
    if options.url_field and options.url_field not in (addresses := url_fields(items)):
        raise LabelError(
            f'--url-field: "{options.url_field}" is not a field of {feed.name} that holds URLs. '
            f"These are: {', '.join(addresses) or 'none'}."
        )
    show_status("Matching items to pages")
    url_field, placing = _place(items, options, downloader)
    how = f'by their "{url_field}" field' if url_field else "by their values"
    placed = len({item for held in placing.values() for item in held})
    report(f"Matched {placed} of {counted(len(items), 'item')} to {counted(len(placing), 'page')}, {how}.")
    chosen = _varied(placing, options.max_pages)
    pages = _read(chosen, downloader if options.refetch or not options.pages else None)
    unwanted = {url_field or "", *_added_by_a_crawl(downloader.settings, items)}
    if not options.field:
        for name in counters([placing[stored] for stored, _ in pages]):
            report(
                f'The field "{name}" is left out, because it only counts the items. --field would keep it.'
            )
            unwanted.add(name)
    unwanted -= set(options.field or ())
    examples = [
        example_of(page, stored.url or stored.name, placing[stored], unwanted) for stored, page in pages
    ]
    return as_pages_show_them(examples, feed.is_text_only)


def examples_on_newer_pages(
    entries: Sequence[LabelEntry], folder: Path, options: argparse.Namespace, downloader: Downloader
) -> list[Example]:
    """A label file's records, on today's copies of its pages. The old copies are left as they are."""
    store = PageStore(options.pages) if options.pages and not options.refetch else None
    by_page: dict[StoredPage, LabelEntry] = {}
    for entry in entries:
        url = entry.page if is_url(entry.page) else entry.url or saved_url(entry.path(folder))
        if not is_url(url):
            report(
                f'warning: {entry.origin}: {entry.page} has no address. Give it one as "url" or "page_url".'
            )
        elif stored := store.find(url) if store else _on_the_web(url, downloader):
            by_page[stored] = entry
        else:
            report(f"warning: {entry.origin}: {url} is not among the saved pages.")
    chosen = spread([page for page, entry in by_page.items() if entry.records], options.max_pages)
    pages = _read(chosen, None if store else downloader)
    return [by_page[stored].example_on(page) for stored, page in pages]


def uses_known_values(options: argparse.Namespace) -> bool:
    return bool(options.feed or options.pages or options.refetch)


def replaced_wrapper(options: argparse.Namespace) -> Wrapper | None:
    try:
        return load(options.output) if Path(options.output).is_file() else None
    except TreeWrapperError:
        return None


def _shaped(items: list[Item], options: argparse.Namespace, settings: Settings) -> list[Item]:
    """The items without our keyword vectors, and with their objects either nested or as `seller.name`."""
    vector, old = keywords_field(settings), replaced_wrapper(options)
    for item in items:
        for name, value in list(item.values.items()):
            if isinstance(value, list) and records_in(value) and (name == vector or options.method != "tree"):
                del item.values[name]
    asked = {*(options.field or ()), *(old.fields if old else ())}
    is_nested = any(_has_inner_list(item.values) for item in items)
    if options.method != "tree" or not is_nested or any("." in name for name in asked):
        keep = asked if options.method == "tree" else ()
        items = [Item(item.origin, flattened(item.values, keep)) for item in items]
    return [item for item in items if item.values] or items


def _has_inner_list(record: LabelledRecord) -> bool:
    return any(
        isinstance(value, list) or _has_inner_list(inner)
        for value in record.values()
        for inner in records_in(value)
    )


def _wanted_items(items: list[Item], options: argparse.Namespace) -> list[Item]:
    named = [item for item in items if item.values.keys() & set(options.field or ())] or items
    wanted = one_kind(named)
    if skipped := len(named) - len(wanted):
        report(f"Skipped {counted(skipped, 'item')} with other fields. --field chooses the kind of item.")
    return wanted


def _added_by_a_crawl(settings: Settings, items: list[Item]) -> list[str]:
    """The fields of our own feeds that are not from the page. In CSV, a vector is `word:0.8|...`."""
    names = [text(settings, "TREEWRAPPER_URL_FIELD"), text(settings, "TREEWRAPPER_RANK_FIELD")]
    vector = keywords_field(settings)
    if any(re.fullmatch(r".+:[01]\.\d+", str(item.values.get(vector))) for item in items[:100]):
        names.append(vector)
    return [name for name in names if name]


def _place(
    items: list[Item], options: argparse.Namespace, downloader: Downloader
) -> tuple[str | None, Placing]:
    patterns = UrlPatterns(options.url_pattern or ())
    store = PageStore(options.pages) if options.pages else None

    def find(url: str) -> StoredPage | None:
        page = store.find(url) if store else _on_the_web(url, downloader)
        return page if page and patterns.matches(page.url) else None

    ours = text(downloader.settings, "TREEWRAPPER_URL_FIELD")
    field = options.url_field or (ours if ours in url_fields(items) else None)
    if store is None or field:
        field = field or _guessed_url_field(items, options)
        placing = by_url(items, field, find)
    else:
        pages = [page for page in store.pages if not page.url or patterns.matches(page.url)]
        field, placing = choose_placing(items, pages, find)
    if not placing:
        among = (
            f"the {counted(len(store.pages), 'page')} in {', '.join(options.pages)}" if store else "a page"
        )
        allowed = " that --url-pattern allows" if options.url_pattern else ""
        raise LabelError(
            f"No item of {options.feed} belongs to {among}{allowed}. "
            "Give the pages of the same crawl, or leave out --pages to download the items' URLs. "
            "If the pages show other records by now, use `repair` with this feed."
        )
    return field, placing


def _guessed_url_field(items: list[Item], options: argparse.Namespace) -> str:
    """A list's links lead to pages of another template, whose wrapper must not replace the list's."""
    field, old = field_to_fetch(items, options.feed), replaced_wrapper(options)
    if old and field in old.fields:
        raise LabelError(
            f'"{field}" is a link that {options.output} extracts, so it may not be the page that each '
            "item came from. Give the old pages with --pages FOLDER --refetch, or label a page afresh. "
            f"To learn from the linked pages, add --url-field {field}."
        )
    return field


def _varied(placing: Placing, count: int) -> list[StoredPage]:
    """Pages from all over the crawl, starting with enough of them to show every field."""
    fields = {page: {name for item in items for name in item.values} for page, items in placing.items()}
    unseen = set().union(*fields.values())
    chosen: list[StoredPage] = []
    while unseen and len(chosen) < count:
        chosen.append(max(fields, key=lambda page: len(fields[page] & unseen)))
        unseen -= fields[chosen[-1]]
    return chosen + spread([page for page in placing if page not in chosen], count - len(chosen))


def _on_the_web(url: str, downloader: Downloader) -> StoredPage:
    return StoredPage(url, url, lambda: downloader.reader([url]).read(url))


def _read(chosen: list[StoredPage], downloader: Downloader | None) -> list[tuple[StoredPage, Page]]:
    """The pages that can be had: from the web if there is a `downloader`, otherwise from the disk."""
    if downloader:
        downloader.fetch([stored.url for stored in chosen])
    pages = []
    for stored in progress(chosen, "Reading page"):
        try:
            if downloader and not is_url(stored.url):
                raise PageError(f"{stored.name} was saved without its address, so it cannot be downloaded.")
            pages.append((stored, (_on_the_web(stored.url, downloader) if downloader else stored).read()))
        except TreeWrapperError as error:
            report(f"warning: {error}")
    if not pages:
        raise PageError("No page with known values could be read, so there is nothing to learn from.")
    return pages
