"""How far a list has got. It travels in `Request.meta`, so any worker or resumed job can go on with it."""

from __future__ import annotations

import hashlib
from typing import Any, TypedDict

from ...health.profile import Profile
from ...paging.fragments import Frame

PROGRESS = "_treewrapper_list"
#: Pages differ by a record or two. One with no more than this share of the others' is short.
_SHORT = 0.8


class Progress(TypedDict):
    """Built-in types only. It describes the pages before the one that it comes with."""

    wrapper: str
    #: The list's key in the account, and its first address.
    key: str
    start: str
    pages: int
    records: int
    #: The records and what stands among them, such as adverts: in all, and on the first page.
    entries: int
    size: int
    #: The fewest records on a page, and whether the latest had clearly fewer, as last pages do.
    fewest: int
    is_short: bool
    #: The latest pages in a row that had no records.
    empty: int
    #: The first page's `Count`, as a tuple.
    count: tuple[Any, ...] | None
    #: The pages that the list is known to have, by its first row of numbers or by a flag in JSON.
    promised: int
    #: The page that it comes with was asked for by counting on, and no page had offered it.
    is_guess: bool
    #: What stood around the list on its first page, for pages that come as fragments.
    frame: Frame
    #: Whether the latest page came as a document, a fragment or data.
    form: str
    #: A digest of each record of the latest page.
    latest: list[int]
    #: Digests of the addresses and of the records of the pages so far.
    seen: list[bytes]


def before_first_page(name: str, key: str, url: str) -> Progress:
    return Progress(
        wrapper=name,
        key=key,
        start=url,
        pages=0,
        records=0,
        entries=0,
        size=0,
        fewest=0,
        is_short=False,
        empty=0,
        count=None,
        promised=0,
        is_guess=False,
        frame=[],
        form="",
        latest=[],
        seen=[],
    )


def after_page(before: Progress, records: int, entries: int, profile: Profile | None) -> Progress:
    progress = before.copy()
    progress["pages"] += 1
    progress["empty"] = 0 if records else before["empty"] + 1
    if records:
        in_training = profile.records // profile.pages if profile and profile.pages else 0
        progress["records"] += records
        progress["entries"] += entries
        progress["size"] = before["size"] or entries
        progress["fewest"] = min(before["fewest"] or records, records)
        progress["is_short"] = records <= _SHORT * (before["fewest"] or in_training)
    return progress


def digest_of(records: list[bytes]) -> bytes:
    return hashlib.blake2b(b"[%b]" % b", ".join(records), digest_size=8).digest()
