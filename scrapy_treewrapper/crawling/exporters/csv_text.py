"""Rows of CSV as text, in any dialect. Rows that have been written are never converted, only lengthened."""

from __future__ import annotations

import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from typing import IO, Any, NamedTuple

from ..notices import logger

_CHUNK = 2**16
# Files that people save end their lines in any of the usual ways.
_USUAL_ENDS = {"\r\n": r"\r\n|\r|\n", "\n": r"\r?\n"}
_AS_SPACES = str.maketrans("\r\n\x00", "   ")


class Line(NamedTuple):
    """One row as it stands in a file."""

    cells: list[str]
    text: str
    #: Empty for a last row that has no end.
    end: str


class Dialect:
    """`options` are those of `csv.writer`."""

    def __init__(self, options: dict[str, Any]) -> None:
        self._buffer = io.StringIO(newline="")
        self._writer = csv.writer(self._buffer, **options)
        self._dialect = dialect = self._writer.dialect
        self.delimiter, self.end = dialect.delimiter, dialect.lineterminator
        self._is_unquoted = dialect.quoting == csv.QUOTE_NONE
        lenient: dict[str, Any] = {"quotechar": None} if self._is_unquoted else {"doublequote": True}
        self._lenient_writer = csv.writer(self._buffer, dialect, **lenient)
        self._ends = re.compile(_USUAL_ENDS.get(self.end) or re.escape(self.end) or "(?!)")
        self._has_warned = False

    def can_hold(self, character: str) -> bool:
        can_protect = not self._is_unquoted or self._dialect.escapechar is not None
        return can_protect or character not in self.delimiter + self.end

    def row(self, cells: Sequence[Any]) -> str:
        self._buffer.seek(0)
        self._buffer.truncate()
        try:
            self._writer.writerow(cells)
        except csv.Error:  # The dialect has no way to write some character. The row must not be lost for it.
            if self._is_unquoted:
                cells = [self._without_separators(cell) for cell in cells]
            if len(cells) == 1 and cells[0] in ("", None):
                return self.end
            self._lenient_writer.writerow(cells)
        return self._buffer.getvalue()

    def continuation(self, cells: Sequence[str]) -> str:
        """The text that adds `cells` to the end of a row."""
        first = self.row([0]).removesuffix(self.end)
        return self.row([0, *cells]).removesuffix(self.end).removeprefix(first)

    def lines(self, stream: IO[str]) -> Iterator[Line]:
        """The rows of `stream`. Their texts and ends add up to all of it."""
        taken: list[str] = []

        def as_the_reader_needs() -> Iterator[str]:
            for text, end in self._split(iter(partial(stream.read, _CHUNK), "")):
                taken.extend((text, end))
                if "\r" in text or "\n" in text or "\x00" in text:
                    text = text.translate(_AS_SPACES)
                yield text.lstrip("\ufeff") + "\n"

        quoting: Any = csv.QUOTE_NONE if self._is_unquoted else csv.QUOTE_MINIMAL
        limit = csv.field_size_limit(2**31 - 1)
        try:
            for cells in csv.reader(as_the_reader_needs(), self._dialect, quoting=quoting, strict=False):
                yield Line(cells, "".join(taken[:-1]), taken[-1])
                taken.clear()
        finally:
            csv.field_size_limit(limit)

    def ending_of(self, last: Line) -> str:
        """What a file's last row needs, so that the next one is a row of its own."""
        followed = io.StringIO(f"{last.text}{self.end}0", newline="")
        is_in_quotes = len(list(self.lines(followed))) == 1
        if is_in_quotes:
            return (self._dialect.quotechar or "") + self.end
        return "" if last.end else self.end

    def _split(self, chunks: Iterable[str]) -> Iterator[tuple[str, str]]:
        """Texts and the line ends after them. Python's own reader knows only the usual ends."""
        begun: list[str] = []
        rest = ""
        for chunk in chunks:
            text, start = rest + chunk, 0
            for found in self._ends.finditer(text):
                if found.end() < len(text):  # Else it may be the first half of "\r\n".
                    yield "".join(begun) + text[start : found.start()], found[0]
                    begun, start = [], found.end()
            undecided = max(start, len(text) - max(len(self.end), 2))
            begun.append(text[start:undecided])
            rest = text[undecided:]
        if text := "".join(begun) + rest:
            end = self._ends.search(text)
            yield (text[: end.start()], end[0]) if end else (text, "")

    def _without_separators(self, cell: Any) -> Any:
        if cell is None:
            return cell
        kept = str(cell).translate(dict.fromkeys(map(ord, f"{self.delimiter}{self.end}\r\n"), " "))
        if kept != str(cell) and not self._has_warned:
            self._has_warned = True
            logger.warning(
                "A CSV feed has QUOTE_NONE and no escapechar, so separators and line breaks in its values "
                "become spaces, as in %.60r. Give it an escapechar to keep them.",
                cell,
            )
        return kept


def widen(lines: Iterable[Line], titles: Sequence[str], dialect: Dialect) -> Iterator[str]:
    """The text of `lines`, with the rest of `titles` added to the header and empty cells to short rows."""
    padding = dialect.continuation([""])
    is_header = True
    for cells, text, end in lines:
        if cells and is_header:
            is_header = False
            text += dialect.continuation(titles[len(cells) :])
        elif cells:
            text += padding * (len(titles) - len(cells))
        yield text + end
