"""Reading and writing label files."""

from __future__ import annotations

import hashlib
import json
import re
from collections.abc import Iterable, Sequence
from email.utils import format_datetime
from functools import partial
from pathlib import Path

from scrapy.http import HtmlResponse

from ..crawling.fetching.pagefiles import save_response
from ..errors import LabelError
from ..examples.example import Example
from ..examples.stored_places import as_list
from ..privacy.masking import masked
from ..storage.files import PathLike, to_json, write_atomically
from .cell_types import CellTypes, PageRecords
from .entry import LabelEntry
from .json_objects import json_objects, looks_like_json
from .spreadsheet import spreadsheet_entries
from .text import read_text

MAX_LABEL_BYTES = 16 * 2**20
MAX_PAGES = 5000
_CODE_FENCE = re.compile(r"```\w*(\n.*\n)```", re.DOTALL)
JSON_SUFFIXES = (".jsonl", ".jl", ".ndjson", ".jsonlines", ".json")
SPREADSHEET_SUFFIXES = (".csv", ".tsv")


def read_entries(path: PathLike, *, may_be_empty: bool = False) -> list[LabelEntry]:
    """One entry for each page that the file names, in its order."""
    name = str(path)
    text = read_text(path, "label file", MAX_LABEL_BYTES)
    if fenced := _CODE_FENCE.fullmatch(text.rstrip()):  # As pasted from a chat or a README.
        text = fenced[1]
    if not text.strip():
        entries = []
    elif is_json(text, path):
        entries = _merged(
            (LabelEntry.from_json(one, name) for one in json_objects(text, name)), may_repeat=True
        )
    else:
        rows, asked_types = spreadsheet_entries(text, name)
        entries = _merged(rows, may_repeat=False)
        pages = [PageRecords(one.records, partial(one.read_page, Path(path).parent)) for one in entries]
        cell_types = CellTypes(asked_types, pages)
        for entry in entries:
            entry.cell_types = cell_types
    if not entries and not may_be_empty:
        raise LabelError(f"{name} holds no labels. Add a page and at least one of its records.")
    if len(entries) > MAX_PAGES:
        raise LabelError(
            f"{name} labels {len(entries)} pages, past the limit of {MAX_PAGES} for one file. Split it."
        )
    return entries


def is_json(text: str, path: PathLike) -> bool:
    return looks_like_json(text) or Path(path).suffix.lower() in JSON_SUFFIXES


def write_entries(path: PathLike, entries: Sequence[LabelEntry]) -> None:
    """Replace the file atomically: with a JSON list if it is named `.json`, otherwise with JSON Lines."""
    check_writable(path)
    content = [entry.to_json() for entry in entries]
    suffix = Path(path).suffix.lower()
    lines = [to_json(content)] if suffix == ".json" else [json.dumps(c, ensure_ascii=False) for c in content]
    # Half a surrogate pair cannot be UTF-8; its backslash form is also its JSON escape.
    write_atomically(path, "".join(f"{line}\n" for line in lines).encode(errors="backslashreplace"))


def save_examples(path: Path, examples: Sequence[Example], *, has_answers: bool = False) -> None:
    """Write a label file with its own folder of pages, so that no other label file's copies are replaced."""
    check_writable(path)
    entries = []
    for example in examples:
        body = example.page.source.encode(errors="replace")
        # "3 days ago" and the names of months are read by these.
        sent = example.page.date and format_datetime(example.page.date)
        headers = {"Date": sent or "", "Content-Language": example.page.language}
        response = HtmlResponse(example.page.url, body=body, headers=headers, encoding="utf-8")
        # Named for its content too: a URL may have had another page under an earlier label file of this name.
        name = f"{example.page.url or 'file://page'}#{hashlib.sha256(body).hexdigest()[:6]}"
        suffix = ".json" if example.page.is_json else ".html"
        saved = save_response(response, _pages_folder(path), name, suffix)
        entries.append(entry := LabelEntry.of_example(example, saved.relative_to(path.parent).as_posix()))
        if masked(example.page.url) != example.page.url:
            entry.url = None  # The page's note has it.
    write_entries(path, entries)
    if not has_answers:  # Running the command again would not bring those back.
        write_atomically(_checksum_path(path), _checksum(path))


def is_as_saved(path: PathLike) -> bool:
    """Whether `save_examples` wrote this file, and nobody has put work into it."""
    noted = _checksum_path(Path(path))
    return noted.is_file() and noted.read_bytes() == _checksum(Path(path))


def _pages_folder(labels: Path) -> Path:
    return labels.parent / f"{labels.stem}-pages"


def _checksum_path(labels: Path) -> Path:
    return _pages_folder(labels) / f"{labels.name}.sha256"


def _checksum(labels: Path) -> bytes:
    return hashlib.sha256(labels.read_bytes()).hexdigest().encode()


def check_writable(path: PathLike) -> None:
    if Path(path).suffix.lower() in SPREADSHEET_SUFFIXES:
        raise LabelError(f"Cannot write {path}: CSV cannot hold every kind of label. Name a .jsonl file.")


def _merged(entries: Iterable[LabelEntry], may_repeat: bool) -> list[LabelEntry]:
    """Rows or lines that name the same page describe one example. Each row is a record of its own."""
    by_page: dict[str, LabelEntry] = {}
    for entry in entries:
        first = by_page.setdefault(entry.page, entry)
        if first is not entry:
            if may_repeat and entry.records:
                first.later_starts.append(len(first.records))
            _merge(entry, first)
    return list(by_page.values())


def _merge(entry: LabelEntry, first: LabelEntry) -> None:
    for key in ("url", "next_page"):
        earlier, later = getattr(first, key), getattr(entry, key)
        if earlier and later and earlier != later:
            raise LabelError(
                f'{entry.origin}: the {key} of {entry.page} is "{later}" here, but "{earlier}" above. '
                "Make them agree. A spreadsheet counts up when a cell that ends in a number is dragged."
            )
        setattr(first, key, earlier or later)
    first.add_places(entry)
    first.records += entry.records
    first.record_origins += entry.record_origins
    first.complete |= entry.complete
    first.rejected_records += entry.rejected_records
    for name, values in entry.rejected_values.items():
        first.rejected_values[name] = [*as_list(first.rejected_values.get(name)), *as_list(values)]
