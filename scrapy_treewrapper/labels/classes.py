"""Pages with their classes: a folder for each class, or a CSV or JSON Lines file."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from ..crawling.fetching.pagefiles import page_files
from ..errors import LabelError
from .entry import LabelEntry, plain_name
from .files import MAX_LABEL_BYTES, is_json
from .json_objects import json_objects
from .table import read_table
from .text import read_text

_SAMPLE = '{"page": "pages/1.html", "class": "recipe"}'


def read_classes(path: Path) -> tuple[list[tuple[LabelEntry, str | int]], Path]:
    """Each page with its class, and the folder that the pages' names are relative to."""
    return (list(_from_folders(path)), path) if path.is_dir() else (_from_file(path), path.parent)


def _from_folders(root: Path) -> Iterator[tuple[LabelEntry, str]]:
    try:
        folders = sorted(
            path for path in root.iterdir() if path.is_dir() and not path.name.startswith((".", "__"))
        )
    except OSError as error:
        raise LabelError(f"Cannot read the folder {root}: {error.strerror}.") from None
    if len(folders) < 2:
        raise LabelError(f"{root} must hold a folder of pages for each class, and two classes or more.")
    for folder in folders:
        if not (files := page_files(folder)):
            raise LabelError(
                f"The folder {folder} holds no .html, .htm or .xhtml files. Add some, or remove it."
            )
        yield from (
            (LabelEntry(str(file.relative_to(root)), origin=str(folder)), folder.name) for file in files
        )


def _from_file(path: Path) -> list[tuple[LabelEntry, str | int]]:
    by_page: dict[str, tuple[LabelEntry, str | int]] = {}
    spellings: dict[str, str | int] = {}
    for origin, row in _rows(path):
        page, url = row.get("page") or row.get("url"), row.get("url") or row.get("page_url")
        name = row.get("class")
        if not isinstance(page, str) or not isinstance(url, str | None):
            raise LabelError(f'{origin}: "page" must be a file name or a URL, as in {_SAMPLE}')
        if not isinstance(name, str | int) or name == "":
            raise LabelError(f'{origin}: {page} needs a "class", which is a name or a whole number.')
        # "News" and "news" are one class, under the spelling that came first.
        name = spellings.setdefault(" ".join(str(name).casefold().split()), name)
        first, first_name = by_page.setdefault(page, (LabelEntry(page, url=url or None, origin=origin), name))
        if first_name != name:
            raise LabelError(
                f'{origin}: {page} is "{name}" here, but "{first_name}" at {first.origin}. Keep one.'
            )
    if not by_page:
        raise LabelError(f"{path} names no pages. Add pages with their classes.")
    return list(by_page.values())


def _rows(path: Path) -> Iterator[tuple[str, dict[str, Any]]]:
    text = read_text(path, "label file", MAX_LABEL_BYTES)
    if is_json(text, path):
        for entry in json_objects(text, str(path)):
            row = {
                plain_name(key): value.strip() if isinstance(value, str) else value
                for key, value in entry.items()
            }
            yield f"{path}, line {entry.line}", row
        return
    table = read_table(text, str(path), _is_header)
    if table is None:
        raise LabelError(
            f'{path} must be CSV with the columns "page" and "class", or JSON Lines such as {_SAMPLE}'
        )
    header, rows = table
    names = [plain_name(cell) for cell in header.cells]
    if repeated := next((name for name in ("page", "class") if names.count(name) > 1), None):
        raise LabelError(f'{path}, line {header.line}: there are two "{repeated}" columns. Keep one.')
    yield from ((f"{path}, line {row.line}", dict(zip(names, row.cells, strict=True))) for row in rows)


def _is_header(cells: list[str]) -> bool:
    names = set(map(plain_name, cells))
    return "class" in names and not names.isdisjoint(("page", "url"))
