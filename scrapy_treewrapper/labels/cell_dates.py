"""Which date a cell means, going by the dates on its page and by the other cells of its column."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timezone
from functools import cached_property

from ..examples.page_texts import PageTexts
from ..examples.spreadsheet_damage import day_of_serial
from ..values.dates import Date, is_iso_date

_LONGEST_DATE = 60
_CELLS_TO_DECIDE = 500
_ORDERS = ("dmy", "mdy")
_LONG_AGO = datetime(2001, 6, 15, tzinfo=timezone.utc)


@dataclass
class _CellContext:
    """What reading a cell depends on."""

    locale: str
    date: datetime | None = None
    base_url: str = ""


def looks_like_date(cell: str, page: PageTexts) -> bool:
    if len(cell) > _LONGEST_DATE or not re.search(r"\d", cell):
        return False
    found = Date.occurrences(cell, _CellContext(page.page.locale))
    return bool(day_of_serial(cell)) or any(2 * (one.stop - one.start) > len(cell) for one in found)


class DateColumn:
    def __init__(self, cells: Sequence[tuple[str, PageTexts]]) -> None:
        cells = list(dict.fromkeys(cells))[:_CELLS_TO_DECIDE]
        respelled = [(cell, page) for cell, page in cells if not page.has_text(cell)]
        #: Whether only dates explain the cells. ISO ones need no help to be taken for dates.
        self.is_meant = not all(is_iso_date(cell) for cell, _ in cells) and any(
            _on_page(cell, order, page) for cell, page in respelled for order in _ORDERS
        )
        self._cells = cells

    def read(self, cell: str, page: PageTexts) -> list[str]:
        orders = self._best_orders
        found = [date for order in orders for date in _on_page(cell, order, page)]
        anyway = (
            date for order in orders for date in _readings(cell, order, _CellContext(page.page.locale))[:1]
        )
        return list(dict.fromkeys(found or anyway))

    @cached_property
    def _best_orders(self) -> list[str]:
        """A spreadsheet writes all its dates in one order: the one that puts most on their pages."""
        found = {o: sum(bool(_on_page(cell, o, page)) for cell, page in self._cells) for o in _ORDERS}
        return [order for order in _ORDERS if found[order] == max(found.values())]


def _on_page(cell: str, order: str, page: PageTexts) -> list[str]:
    readings = _readings(cell, order, _CellContext(page.page.locale, page.page.date))
    if found := [date for date in readings if date in page.dates]:
        return found[:1]
    if readings and readings != _readings(cell, order, _CellContext(page.page.locale, _LONG_AGO)):
        # The spreadsheet hides the year, as in "4-Mar".
        return sorted(date for date in page.dates if date[4:] == readings[0][4:])
    return []


def _readings(cell: str, order: str, context: _CellContext) -> list[str]:
    """With its time, if it has one; and without, if that is the midnight that a spreadsheet adds."""
    if is_iso_date(cell):
        return [cell]
    if serial := day_of_serial(cell):
        return [serial.isoformat()]
    moment = Date(order, with_time=True, time_offset="page").read(cell, context)
    if moment is None:
        return []
    return [moment[:10], moment] if moment.endswith("T00:00:00") else [moment]
