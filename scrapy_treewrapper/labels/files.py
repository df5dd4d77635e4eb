"""Reading and writing label files."""

from __future__ import annotations

import json
from collections.abc import Iterable, Sequence
from pathlib import Path

from ..errors import LabelError
from ..storage import PathLike, to_json, write_atomically
from .entry import Entry
from .json_objects import json_objects, looks_like_json
from .spreadsheet import spreadsheet_entries
from .text import decoded, read_bytes

MAX_LABEL_BYTES = 16 * 2**20
MAX_PAGES = 5000
JSON_SUFFIXES = (".jsonl", ".jl", ".ndjson", ".jsonlines", ".json")


def read_entries(path: PathLike, *, may_be_empty: bool = False) -> list[Entry]:
    """One entry for each page that the file names, in its order."""
    name = str(path)
    text = decoded(read_bytes(path, "label file", MAX_LABEL_BYTES), name)
    if not text.strip():
        entries = []
    elif looks_like_json(text) or Path(path).suffix.lower() in JSON_SUFFIXES:
        entries = _merged(Entry.from_json(written, name) for written in json_objects(text, name))
    else:
        entries = _merged(spreadsheet_entries(text, name))
    if not entries and not may_be_empty:
        raise LabelError(f"{name} holds no labels. Add a page and at least one of its records.")
    if len(entries) > MAX_PAGES:
        raise LabelError(
            f"{name} labels {len(entries)} pages, past the limit of {MAX_PAGES} for one file. Split it."
        )
    return entries


def write_entries(path: PathLike, entries: Sequence[Entry]) -> None:
    """Replace the file atomically: with a JSON list if it is named `.json`, otherwise with JSON Lines."""
    content = [entry.to_json() for entry in entries]
    suffix = Path(path).suffix.lower()
    if suffix in (".csv", ".tsv"):
        raise LabelError(f"Cannot write {path}: CSV cannot hold every kind of label. Name a .jsonl file.")
    lines = [to_json(content)] if suffix == ".json" else [json.dumps(c, ensure_ascii=False) for c in content]
    # Half a surrogate pair cannot be UTF-8; its backslash form is also its JSON escape.
    write_atomically(path, "".join(f"{line}\n" for line in lines).encode(errors="backslashreplace"))


def _merged(entries: Iterable[Entry]) -> list[Entry]:
    """Rows or lines that name the same page describe one example."""
    by_page: dict[str, Entry] = {}
    for entry in entries:
        first = by_page.setdefault(entry.page, entry)
        if first is not entry:
            _merge(entry, first)
    return list(by_page.values())


def _merge(entry: Entry, first: Entry) -> None:
    for key in ("url", "next_page"):
        earlier, later = getattr(first, key), getattr(entry, key)
        if earlier and later and earlier != later:
            raise LabelError(
                f'{entry.origin}: the {key} of {entry.page} is "{later}" here, but "{earlier}" above. '
                "Make them agree. A spreadsheet counts up when a cell that ends in a number is dragged."
            )
        setattr(first, key, earlier or later)
    first.records += entry.records
    first.record_origins += entry.record_origins
    first.complete |= entry.complete
    first.rejected_records += entry.rejected_records
    for name, values in entry.rejected_values.items():
        known = first.rejected_values.get(name)
        both_lists = isinstance(known, list) and isinstance(values, list)
        first.rejected_values[name] = [*(known or []), *values] if both_lists else values
