"""Labels typed in a spreadsheet: a row for each record, a column for each field."""

from __future__ import annotations

from ..crawling.fetching.pagefiles import is_url
from ..errors import LabelError
from .cell_types import NO, YES
from .columns import NOTE, ColumnRoles, split_type
from .entry import LabelEntry, plain_name
from .table import read_table

_ABOUT_THE_PAGE = ("page", "page_url", "next_page", "page_complete")


def spreadsheet_entries(text: str, name: str) -> tuple[list[LabelEntry], dict[str, str]]:
    """An entry for each row, and the type that each field's heading asks for."""
    table = read_table(text, name, _is_header)
    if table is None:
        raise LabelError(
            f'{name} has no header row with a "page" column and a column for each field, such as '
            '"page,title,price". A label file is such a CSV file, JSON Lines or a JSON list. '
            "For a crawl's items, use --feed."
        )
    header, rows = table
    origin = f"{name}, line {header.line}"
    about: dict[str, int] = {}
    headings: dict[int, tuple[str, str]] = {}
    for column, cell in enumerate(header.cells):
        if plain_name(cell) in about:
            raise LabelError(f'{origin}: the column "{plain_name(cell)}" appears twice. Rename one.')
        if plain_name(cell) in _ABOUT_THE_PAGE:
            about[plain_name(cell)] = column
        elif (heading := split_type(cell, origin))[1] != NOTE:
            headings[column] = heading
    entries: list[LabelEntry] = []
    for row in rows:
        cells = [row.cells[about[key]] if key in about else "" for key in _ABOUT_THE_PAGE]
        entries.append(_entry(cells, f"{name}, line {row.line}", entries[-1] if entries else None))
    layout = ColumnRoles(
        [field for field, _ in headings.values()],
        [(entry.page, [row.cells[n] for n in headings]) for entry, row in zip(entries, rows, strict=True)],
        origin,
    )
    for entry, record in zip(entries, layout.records, strict=True):
        if record:
            entry.records, entry.record_origins = [record], [entry.origin]
    asked = zip(layout.fields, headings.values(), strict=True)
    return entries, {field: kind for field, (_, kind) in asked if kind}


def _is_header(cells: list[str]) -> bool:
    names = {plain_name(cell) for cell in cells if cell}
    return len(names) > 1 and bool(names & {"page", "page_url"})


def _entry(cells: list[str], origin: str, above: LabelEntry | None) -> LabelEntry:
    """What a row's cells say about its page."""
    url: str | None
    page, url, next_page, complete = cells
    if not page and above and url in ("", above.url):  # Merged cells, or a page that was typed only once.
        page, url = above.page, above.url
    elif not page and is_url(url):
        page, url = url, None
    if not page:
        raise LabelError(f'{origin}: the "page" cell is empty. Give the file or the URL of the page.')
    if complete and complete.casefold() not in YES | NO:
        raise LabelError(f'{origin}: "page_complete" must be yes or no, not {complete!r}.')
    return LabelEntry(
        page, url=url or None, complete=complete.casefold() in YES, next_page=next_page or None, origin=origin
    )
