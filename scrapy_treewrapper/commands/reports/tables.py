"""Records as tables that fit the terminal."""

from __future__ import annotations

import shutil
from collections.abc import Sequence

from wcwidth import wcswidth

from ...crawling.fetching.pagefiles import is_url
from ...examples.example import LabelledRecord, dotted_labels
from ...privacy.masking import masked
from .scores import aligned, spelled
from .terminal import printable

_GAP = "  "
#: A column is not cut to less than this. The columns that do not fit go into another table below.
_NARROWEST = 18


def terminal_width() -> int:
    return max(shutil.get_terminal_size((110, 24)).columns, 2 * _NARROWEST)


def cell(record: LabelledRecord, name: str) -> str:
    """All that a record has under a dotted name."""
    return ", ".join(spelled(label) for field, label in dotted_labels(record) if field == name)


def table_lines(heads: Sequence[str], rows: Sequence[Sequence[str]], indent: str = "  ") -> list[str]:
    room = terminal_width() - len(indent) - 1
    columns = [
        [printable(masked(" ".join(text.split()))) for text in column]
        for column in zip(heads, *rows, strict=True)
    ]
    lines: list[str] = []
    while columns:
        widths = _widths(columns, room)
        shown, columns = columns[: len(widths)], columns[len(widths) :]
        head, *body = (list(map(_fitted, row, widths)) for row in zip(*shown, strict=True))
        table = aligned([head, ["-" * width for width in widths], *body])
        lines += [*([""] if lines else []), *((indent + line).rstrip() for line in table)]
    return lines


def _widths(columns: list[list[str]], room: int) -> list[int]:
    """For as many of the first columns as fit. A name is not cut, since the user may have to type it."""
    wanted = [min(max(wcswidth(text[:room]) for text in column), room) for column in columns]
    widths: list[int] = []
    left = room + len(_GAP)
    for column, most in zip(columns, wanted, strict=True):
        least = min(most, max(_NARROWEST, wcswidth(column[0])))
        if least + len(_GAP) > left:
            break
        widths.append(least)
        left -= least + len(_GAP)
    while left and (cut := [n for n, width in enumerate(widths) if width < wanted[n]]):
        widths[min(cut, key=widths.__getitem__)] += 1
        left -= 1
    return widths


def _fitted(text: str, width: int) -> str:
    if len(text) > 4 * width or wcswidth(text) > width:
        step = -1 if is_url(text) else 1  # Addresses differ at their ends.
        kept = text[::step][:width]
        while wcswidth(kept) >= width:
            kept = kept[:-1]
        text = f"{kept}…"[::step]
    return text
