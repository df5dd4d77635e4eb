"""Labels typed in a spreadsheet: a row for each record, a column for each field."""

from __future__ import annotations

from collections import Counter
from typing import Any

from ..errors import LabelError
from ..pagefiles import is_url
from .entry import Entry, plain_name
from .table import Row, read_table

_ABOUT_THE_PAGE = ("page", "page_url", "next_page", "page_complete")
_YES = {"true", "yes", "y", "x", "1"}
_NO = {"false", "no", "n", "0", ""}


def spreadsheet_entries(text: str, name: str) -> list[Entry]:
    """An entry for each row."""
    table = read_table(text, name, _is_header)
    if table is None:
        raise LabelError(
            f'{name} has no header row with a "page" column and a column for each field, such as '
            '"page,title,price". A label file is such a CSV file, JSON Lines or a JSON list. '
            "For a crawl's items, use --feed."
        )
    header, rows = table
    columns = [plain_name(cell) if plain_name(cell) in _ABOUT_THE_PAGE else cell for cell in header.cells]
    repeated = {column for column, count in Counter(columns).items() if count > 1}
    for column in _ABOUT_THE_PAGE:
        if column in repeated:
            raise LabelError(f'{name}, line {header.line}: the column "{column}" appears twice. Rename one.')
    entries: list[Entry] = []
    for row in rows:
        entries.append(_entry(row, columns, repeated, name, entries[-1] if entries else None))
    return entries


def _is_header(cells: list[str]) -> bool:
    names = {plain_name(cell) for cell in cells if cell}
    return len(names) > 1 and bool(names & {"page", "page_url"})


def _entry(row: Row, columns: list[str], repeated: set[str], name: str, above: Entry | None) -> Entry:
    origin = f"{name}, line {row.line}"
    record: dict[str, Any] = {}
    for column, cell in zip(columns, row.cells, strict=True):
        if cell and column in repeated:
            record.setdefault(column, []).append(cell)
        elif cell:
            record[column] = cell
    page, url, next_page, complete = (record.pop(column, "") for column in _ABOUT_THE_PAGE)
    if not page and above and url in ("", above.url):  # Merged cells, or a page that was typed only once.
        page, url = above.page, above.url
    elif not page and is_url(url):
        page, url = url, None
    if not page:
        raise LabelError(f'{origin}: the "page" cell is empty. Give the file or the URL of the page.')
    if complete.casefold() not in _YES | _NO:
        raise LabelError(f'{origin}: "page_complete" must be yes or no, not {complete!r}.')
    return Entry(
        page,
        [record] if record else [],
        url=url or None,
        complete=complete.casefold() in _YES,
        next_page=next_page or None,
        origin=origin,
        record_origins=[origin] if record else [],
    )
