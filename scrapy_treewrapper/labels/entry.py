"""What a label file says about one page, before that page is read."""

from __future__ import annotations

import difflib
import os
import re
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any
from urllib.request import url2pathname

from ..crawling.fetching.pagefiles import is_url, read_page, saved_path
from ..documents.page import Page
from ..errors import LabelError, PageError
from ..examples.example import Example, LabelledRecord
from ..examples.merging import joined
from ..examples.stored_places import as_list, places_from_json, places_to_json
from .cell_types import CellTypes
from .json_objects import JsonObject

#: Beside the label file: where the copies of pages given as URLs are kept.
SAVED_PAGES = "pages"

_KEYS: dict[str, tuple[type, str]] = {
    "page": (str, "a file name or a URL"),
    "url": (str, "the page's address"),
    "records": (list, 'a list of records, such as [{"title": "Green tea"}]'),
    "complete": (bool, "true or false, without quotes"),
    "next_page": (str, "the address or the text of a link"),
    "rejected_records": (list, "a list of records"),
    "rejected_values": (dict, 'a list of values for each field, such as {"title": ["Advert"]}'),
    "places": (dict, "an object, as the labeller writes it. It is only a hint, and can be removed"),
}
_SAMPLE = '{"page": "pages/1.html", "records": [{"title": "Green tea"}]}'
_FIELD_OUTSIDE_A_RECORD = f"Fields go inside a record, as in {_SAMPLE}. For a crawl's items, use --feed."


@dataclass
class LabelEntry:
    """The keys of the label format, and where they were written."""

    page: str
    records: list[dict[str, Any]] = field(default_factory=list)
    url: str | None = None
    complete: bool = False
    next_page: str | None = None
    rejected_records: list[dict[str, Any]] = field(default_factory=list)
    rejected_values: dict[str, list[Any]] = field(default_factory=dict)
    origin: str = field(default="", compare=False)
    record_origins: list[str] = field(default_factory=list, compare=False)
    places: dict[str, Any] = field(default_factory=dict)
    #: The indexes in `records` at which a later entry for the same page starts. It may repeat a record.
    later_starts: list[int] = field(default_factory=list, compare=False)
    #: For a spreadsheet's rows, whose cells are text until their pages are at hand.
    cell_types: CellTypes | None = field(default=None, compare=False, repr=False)

    @classmethod
    def from_json(cls, written: JsonObject, name: str) -> LabelEntry:
        origin = f"{name}, line {written.line}"
        content = _checked_keys(written, origin)
        records = content.get("records", [])
        origins = [_record_origin(name, written, records, number) for number in range(len(records))]
        return cls(**content, origin=origin, record_origins=origins)

    @classmethod
    def of_example(cls, example: Example, page: str = "") -> LabelEntry:
        return cls(
            page,
            list(example.records),
            url=example.page.url or None,
            complete=example.complete,
            next_page=example.next_page,
            rejected_records=list(example.rejected_records),
            rejected_values=dict(example.rejected_values),
            origin=example.origin,
            record_origins=[example.origin_of(number) for number in range(len(example.records))],
            places=places_to_json(example),
        )

    def to_json(self) -> dict[str, Any]:
        return {key: getattr(self, key) for key in _KEYS if getattr(self, key) or key == "records"}

    def add_places(self, later: LabelEntry) -> None:
        """Take over the places of an entry whose labels are about to be added after these."""
        for key in ("records", "rejected_records"):
            _extend(self.places, later.places, key, len(getattr(self, key)))
        if isinstance(theirs := later.places.get("rejected_values"), dict):
            if not isinstance(self.places.get("rejected_values"), dict):
                self.places["rejected_values"] = {}
            for name in theirs:
                count = len(as_list(self.rejected_values.get(name)))
                _extend(self.places["rejected_values"], theirs, name, count)

    def path(self, folder: Path) -> Path:
        """The page's file, for a label file in `folder`. For a URL, that is its saved copy."""
        if is_url(self.page):
            return saved_path(folder / SAVED_PAGES, self.page)
        if self.page.lower().startswith("file:///"):  # As copied from a browser's address bar.
            return Path(url2pathname(self.page[len("file://") :]))
        if os.path.exists(folder / self.page):
            return folder / self.page
        return folder / self.page.replace("\\", "/")  # Written on Windows.

    def read_page(self, folder: Path) -> Page:
        path = self.path(folder)
        if is_url(self.page) and not os.path.exists(path):
            raise LabelError(
                f"{self.origin}: {self.page} has not been downloaded. Run `scrapy treewrapper learn` on "
                f"this label file once, or save the page as {path}."
            )
        try:
            page = read_page(path, self.url)
        except PageError as error:
            advice = " A page is a file, relative to the label file, or a URL that starts with http:// or https://."
            raise LabelError(f"{self.origin}: {error}{'' if os.path.isfile(path) else advice}") from None
        if is_url(self.page) and not page.url:  # A copy that the user saved has no note of its address.
            page.url = self.page
        return page

    def example(self, folder: Path) -> Example:
        return self.example_on(self.read_page(folder))

    def known_records(self, folder: Path) -> list[LabelledRecord]:
        """The records alone. A spreadsheet's cells stay text if the page that tells their types is gone."""
        if self.cell_types and os.path.exists(self.path(folder)):
            return self.example(folder).records
        return Example("", self.records, origin=self.origin, record_origins=self.record_origins).records

    def example_on(self, page: Page) -> Example:
        types = self.cell_types
        example = Example(
            page,
            types.typed(self.records, self.record_origins, page) if types else self.records,
            complete=self.complete,
            next_page=self.next_page,
            rejected_records=self.rejected_records,
            rejected_values=self.rejected_values,
            origin=self.origin or self.page,
            record_origins=self.record_origins,
        )
        example.page_name, example.is_from_spreadsheet = self.page, types is not None
        example.places = places_from_json(self.places, example)
        # The entries of a complete page list its records between them, equal ones included.
        return joined(example, self.later_starts) if self.later_starts and not self.complete else example


def revised(example: Example, **changes: Any) -> Example:
    """A copy of `example` with other values for some keys of its entry."""
    return replace(LabelEntry.of_example(example, example.page_name), **changes).example_on(example.page)


def with_records(example: Example, kept: dict[int, LabelledRecord], **changes: Any) -> Example:
    """A copy of `example` with what is left of the records at some indexes, and their origins and places."""
    numbers = [number for number, record in kept.items() if record]
    places = changes.pop("places", None) or places_to_json(example)
    return revised(
        example,
        records=[kept[number] for number in numbers],
        record_origins=[example.origin_of(number) for number in numbers],
        places=places_at(places, "records", numbers),
        **changes,
    )


def places_at(places: dict[str, Any], key: str, numbers: list[int]) -> dict[str, Any]:
    """An entry's `places`, once its list `key` is cut down to these indexes."""
    paths = dict(enumerate(as_list(places.get(key))))
    return {**places, key: [paths.get(number) for number in numbers]} if paths else places


def _extend(mine: dict[str, Any], theirs: dict[str, Any], key: str, count: int) -> None:
    if more := as_list(theirs.get(key)):
        paths = as_list(mine.get(key))[:count]
        mine[key] = [*paths, *[None] * (count - len(paths)), *more]


def plain_name(name: str) -> str:
    """A key or a column name, whatever its letter case and the marks between its words."""
    return re.sub(r"[\s_-]+", "_", name.strip().casefold())


def _checked_keys(written: JsonObject, origin: str) -> dict[str, Any]:
    content: dict[str, Any] = {}
    for spelling, value in written.items():
        key = plain_name(spelling)
        if key not in _KEYS:
            close = difflib.get_close_matches(key.replace("page_url", "url"), _KEYS, n=1, cutoff=0.75)
            fix = f'Did you mean "{close[0]}"?' if close else _FIELD_OUTSIDE_A_RECORD
            raise LabelError(f'{origin}: "{spelling}" is not a key of a label entry. {fix}')
        if key in content:
            raise LabelError(f'{origin}: "{key}" appears twice. Keep one.')
        kind, wanted = _KEYS[key]
        if value is not None and not isinstance(value, kind):
            raise LabelError(f'{origin}: "{key}" must be {wanted}.')
        content[key] = (value.strip() or None) if isinstance(value, str) else value
    content = {key: value for key, value in content.items() if value is not None}
    if "page" not in content and is_url(content.get("url", "")):
        content["page"] = content.pop("url")
    if "page" not in content:
        raise LabelError(f'{origin}: "page" is missing. An entry looks like {_SAMPLE}')
    if not content.keys() - {"page", "url", "places"}:
        raise LabelError(f'{origin}: "records" is missing. An entry looks like {_SAMPLE}')
    return content


def _record_origin(name: str, entry: JsonObject, records: list[Any], number: int) -> str:
    line = getattr(records[number], "line", entry.line)
    return f"{name}, line {line}" + (f", record {number + 1}" if len(records) > 1 else "")
