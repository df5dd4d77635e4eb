"""A wrapper, found with no labels, for the pages that the records of a list link to."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

from ...documents.page import Page
from ...errors import TreeWrapperError
from ...wrappers import Wrapper
from ...wrappers.base import Record
from ...wrappers.model import Layout
from ...wrappers.renaming import keeping, renamed
from ...wrappers.tree import TreeWrapper
from .proposals import Table
from .suggestion import distinct_pages, group_of, surveyed, wrapper_for


def holders_by_link(records: Sequence[Record], link: str) -> dict[str, Record]:
    """The records, or with a dotted name the inner ones, by the address in their field `link`."""
    *outer, name = link.split(".")
    holders: list[Any] = list(records)
    for part in outer:
        found = (one.get(part) for one in holders if isinstance(one, dict))
        holders = [each for one in found for each in (one if isinstance(one, list) else [one])]
    return {one[name]: one for one in holders if isinstance(one, dict) and isinstance(one.get(name), str)}


def detail_wrapper(
    wrapper: Wrapper, link: str, pages: Sequence[Page], linked: Mapping[str, Page]
) -> TreeWrapper:
    """With only what the list's records lack. A name that they have for something else gets `detail_`."""
    holders = holders_by_link([record for page in pages for record in wrapper.extract(page)], link)
    if not holders:
        raise TreeWrapperError(
            f'--follow: no record has a link in "{link}". The fields are: {", ".join(wrapper.fields)}.'
        )
    detail = one_record_wrapper(list(linked.values()))
    if detail is None:
        raise TreeWrapperError(
            f'--follow: the links in "{link}" do not lead to two readable pages of one template. Learn a '
            f"wrapper for them, and give it as {link}=WRAPPER."
        )
    pairs = [
        (holders[url], one) for url, page in linked.items() if url in holders for one in detail.extract(page)
    ]
    beside = set(next(iter(holders.values())))
    # Under another name, a column that agrees on these few pages may do so by chance.
    new = [name for name in detail.fields if name not in beside or any(a[name] != b[name] for a, b in pairs)]
    detail = keeping(detail, new) if new else detail
    return renamed(detail, {name: f"detail_{name}" for name in detail.fields if name in beside})


def one_record_wrapper(pages: Sequence[Page]) -> TreeWrapper | None:
    """For pages that are known to be about one thing each, whatever lists they have."""
    if len(given := distinct_pages(pages) if pages else []) < 2:
        return None
    study = surveyed(given).study
    group = group_of(Table(study, Layout()))
    studied = [page for page, _ in study.forest.regions]
    return wrapper_for(group, given, studied, is_main=True) if group else None
