"""The examples that `learn` was given: in a label file, on the command line, or by an earlier crawl."""

from __future__ import annotations

import argparse
from collections.abc import Collection
from contextlib import suppress
from pathlib import Path

from scrapy.exceptions import UsageError
from scrapy.http import Response

from ...crawling.fetching.download import Send
from ...crawling.fetching.pagefiles import PAGE_SUFFIXES, is_saved_page, is_url
from ...crawling.following.links import is_same_site
from ...documents.inputs import as_page
from ...documents.text import text_of
from ...errors import LabelError, TreeWrapperError, did_you_mean
from ...examples.example import Example
from ...examples.pairing import links_named
from ...examples.stored_places import places_to_json
from ...induction import induce
from ...induction.discovery.pager import find_next_link
from ...induction.discovery.proving import Proof
from ...labels.entry import LabelEntry, places_at, revised, with_records
from ...labels.files import read_entries
from ...paging.pager import Pager
from ...values.links import absolute
from ...values.texts import folded, locate
from ...wrappers import Wrapper
from ..arguments.outputs import check_output
from ..arguments.pages import Downloader, download_missing
from ..first_look.next_page import proof_on
from ..reports.comparison import is_among
from ..reports.terminal import progress
from .known_values import examples_from_feed, examples_on_newer_pages
from .pairs import records_from_pairs


def fetch_with_next_page(options: argparse.Namespace, downloader: Downloader) -> Proof | None:
    """For records that are shown on a URL: downloads it, and tries the way to its list's next page."""
    url, *pairs = options.source or [""]
    records = records_from_pairs(pairs) if is_url(url) and pairs and options.method == "tree" else []
    if len(records) < 2:
        return None
    proof: Proof | None = None

    async def follow(key: str, response: Response, send: Send) -> None:
        nonlocal proof
        with suppress(TreeWrapperError):  # A bad page or label is reported once the download is over.
            if key == url:
                example = LabelEntry(url, records).example_on(as_page(response))
                proof = await proof_on(response, _with_a_way_on(example, options.next_page), send)

    downloader.fetch([url], follow)
    return proof


def _with_a_way_on(example: Example, label: str | None) -> Wrapper:
    """By the label. With none, or with one of a control that only a script follows, as `suggest` finds it."""
    with suppress(LabelError):
        if label:
            return induce(with_next_page([example], label)).wrapper
    wrapper = induce([example]).wrapper
    if label and not locate(text_of(example.page.root), folded(label)):
        raise LabelError(label)
    wrapper = wrapper.with_link(find_next_link(wrapper, [example.page]))
    onward = wrapper.onward(example.page)
    # Nobody has asked for a request to another site.
    is_elsewhere = onward and onward.call and not is_same_site(example.page.url, onward.call.url)
    return wrapper.with_link(None) if is_elsewhere else wrapper


def gather_examples(options: argparse.Namespace, downloader: Downloader) -> list[Example]:
    if options.feed:
        examples = examples_from_feed(options, downloader)
    elif len(options.source) > 1:
        examples = [_from_pairs(options.source[0], options.source[1:], downloader)]
    else:
        examples = _from_label_file(options, downloader)
    fields = {name: None for example in examples for record in example.records for name in record}
    _check_fields("--field", options.field or [], fields)
    _check_fields("--html", options.html, options.field or fields)
    if options.field:
        examples = [_with_only(example, options.field) for example in examples]
    return examples


def _from_label_file(options: argparse.Namespace, downloader: Downloader) -> list[Example]:
    [name] = options.source
    if is_url(name) or name.lower().endswith(PAGE_SUFFIXES) or is_saved_page(Path(name)):
        raise UsageError(f"{name} is a page. Add values that it shows, as in title='Green tea'.")
    try:
        entries, folder = read_entries(name), Path(name).parent
    except LabelError as error:
        if not name.lower().endswith(".json") or not Path(name).is_file():
            raise
        raise LabelError(
            f"{error}\nIf this file is a JSON page, add values that it holds, as in title='Green tea'."
        ) from None
    check_output(options.output, [entry.path(folder) for entry in entries])
    if options.pages or options.refetch:
        return examples_on_newer_pages(entries, folder, options, downloader)
    download_missing(entries, folder, downloader)
    return [entry.example(folder) for entry in progress(entries, "Reading page")]


def _from_pairs(name: str, pairs: list[str], downloader: Downloader) -> Example:
    records = records_from_pairs(pairs)
    if not is_url(name) and Path(name).is_dir():
        raise UsageError(f"{name} is a folder. FIELD=VALUE pairs describe one page.")
    origins = [name] if len(records) == 1 else []
    return LabelEntry(name, records, record_origins=origins).example_on(downloader.reader([name]).read(name))


def _check_fields(option: str, names: list[str], known: Collection[str]) -> None:
    for name in names:
        if name not in known:
            raise LabelError(f'{option}: no field "{name}" is labelled. {did_you_mean(name, known)}')


def _with_only(example: Example, names: list[str]) -> Example:
    records = [{name: record[name] for name in names if name in record} for record in example.records]
    # Cut down to fewer fields, a rejected record could describe a wanted one.
    rejected = [n for n, record in enumerate(example.rejected_records) if record.keys() <= set(names)]
    return with_records(
        example,
        dict(enumerate(records)),
        rejected_records=[example.rejected_records[number] for number in rejected],
        rejected_values={n: v for n, v in example.rejected_values.items() if is_among(n, names)},
        places=places_at(places_to_json(example), "rejected_records", rejected),
    )


def with_next_page(examples: list[Example], label: str) -> list[Example]:
    """Label the link wherever it is, since the last page of a list has none."""
    if examples[0].page.is_json:  # It has no links. The learner works out how the address comes about.
        return [revised(examples[0], next_page=label), *examples[1:]]
    links = [links_named(example.page, label) for example in examples]
    has_link = [
        bool(found or Pager(e.page).by_wording(label)) for e, found in zip(examples, links, strict=True)
    ]
    if not any(has_link) and (is_url(label) or label.startswith(("?", "/"))):
        return [revised(examples[0], next_page=label), *examples[1:]]
    if not any(has_link):
        raise LabelError(
            f'--next-page: no labelled page has a link whose text or address is "{label}", or such a button '
            "that works without JavaScript."
        )
    first = has_link.index(True)
    if absolute(examples[first].page.base_url, label) in links[first]:  # On a later page, it leads back.
        has_link = [number == first for number in range(len(examples))]
    return [revised(e, next_page=label) if has else e for e, has in zip(examples, has_link, strict=True)]
