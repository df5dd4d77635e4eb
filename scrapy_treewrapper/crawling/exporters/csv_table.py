"""A CSV table that can gain columns, and that never puts the rows already in its file at risk."""

from __future__ import annotations

import codecs
import io
import os
from collections import deque
from collections.abc import Generator, Sequence
from contextlib import closing
from pathlib import Path
from typing import IO, Any

from ...storage.files import replacing
from ..notices import logger
from .csv_text import Dialect, Line, widen
from .storage import has_failed


class CsvTable:
    """Rows are written as they come, to the `stream` over `file`, and the header is completed at the end.

    `options` are those of `csv.writer`.
    """

    def __init__(
        self, file: IO[bytes], stream: io.TextIOWrapper, has_header: bool, options: dict[str, Any]
    ) -> None:
        self._file, self._stream, self._path = file, stream, path_of(file)
        self._has_header = has_header
        self._encoding, self._errors = stream.encoding, stream.errors or "strict"
        self.dialect = Dialect(options)
        self.titles: list[str] = []
        #: How many of the titles the file's header has.
        self._header_width = 0
        #: The columns of an old header that no field has taken yet.
        self._vacant: set[int] = set()
        self._old_rows_are_unmeasured = False
        if self._path and os.path.getsize(self._path):
            self._continue_old_rows(self._path, options)

    def continue_header(self, header: list[str]) -> None:
        """Write under a header that the file has already."""
        self.titles, self._header_width = header, len(header)
        self._vacant = set(range(len(header)))

    def columns_for(self, titles: list[str]) -> list[int]:
        """A column for each of some new fields: the old header's if it has one, and else a new one."""
        is_first = len(self._vacant) == len(self.titles)
        found: dict[int, int] = {}
        for spelling in (str, _loosely):
            vacant = {spelling(self.titles[column]): column for column in sorted(self._vacant, reverse=True)}
            for number, title in enumerate(titles):
                if number not in found and spelling(title) in vacant:
                    found[number] = vacant.pop(spelling(title))
                    self._vacant.remove(found[number])
        if is_first and self._vacant and not found:
            logger.warning(
                "The first row of %s names none of the fields %s, so they get new columns. "
                "If that row is not the header, remove what stands above the header.",
                self._path,
                ", ".join(titles),
            )
        return [
            found[number] if number in found else self._add_column(title)
            for number, title in enumerate(titles)
        ]

    def _add_column(self, title: str) -> int:
        if self._old_rows_are_unmeasured:
            # A crawl that was killed leaves columns with no title. They must not get those of other fields.
            self._old_rows_are_unmeasured = False
            self.titles += [""] * (max(len(line.cells) for line in self._lines()) - len(self.titles))
        self.titles.append(title.encode(self._encoding, self._errors).decode(self._encoding, "replace"))
        return len(self.titles) - 1

    def write(self, cells: Sequence[Any]) -> None:
        if self._has_header and not self._header_width:
            self._stream.write(self.dialect.row(self.titles))
            self._header_width = len(self.titles)
        self._stream.write(self.dialect.row(cells))

    def finish(self) -> None:
        """Call it once the stream has been detached."""
        self._file.flush()
        missing = ", ".join(filter(None, self.titles[self._header_width :]))
        if not 0 < self._header_width < len(self.titles) or has_failed(self._file):
            return
        if self._path:
            self._replace_with_widened(self._path, missing)
        else:
            logger.warning(
                "The header of a CSV feed had been sent before these last columns appeared: %s. "
                "Name the feed's fields, as in FEED_EXPORT_FIELDS.",
                missing,
            )

    def _continue_old_rows(self, path: str, options: dict[str, Any]) -> None:
        with open(path, "rb") as file:
            is_utf_16 = file.read(2) in (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
        if is_utf_16 and b"\0" not in "0".encode(self._encoding):
            raise OSError(
                f"it is in UTF-16, and the new rows in {self._encoding}. Save it as {self._encoding}"
            )
        if self._has_header:
            header = self._old_header()
            # A spreadsheet may have saved the file with its own delimiter.
            if len(header) == 1 and not options.keys() & {"delimiter", "dialect"}:
                self.dialect = Dialect({**options, "delimiter": max(",;\t", key=header[0].count)})
                header = self._old_header()
            self.continue_header(header)
            self._old_rows_are_unmeasured = bool(header)
        newline = "\n" if self.dialect.end == "\r\n" else self.dialect.end
        # The first text that is encoded takes any byte order mark along.
        ending = f"0{newline}".encode(self._encoding).removeprefix("0".encode(self._encoding))
        with open(path, "rb") as file:
            file.seek(max(0, os.path.getsize(path) - len(ending)))
            is_ended = file.read() == ending
        if not is_ended:
            for last in deque(self._lines(), maxlen=1):
                self._stream.write(self.dialect.ending_of(last))

    def _old_header(self) -> list[str]:
        with closing(self._lines()) as lines:
            return next((line.cells for line in lines if line.cells), [])

    def _replace_with_widened(self, path: str, missing: str) -> None:
        try:
            with replacing(Path(path)) as file:
                self._write_widened(file)
                self._file.close()  # Windows does not replace an open file.
        except (OSError, UnicodeError) as error:
            reason = getattr(error, "strerror", None) or error
            raise OSError(
                f"{reason}. Its rows are kept, but its header lacks the last columns: {missing}"
            ) from None

    def _write_widened(self, file: IO[bytes]) -> None:
        stream = self._as_text(file)
        try:
            stream.writelines(widen(self._lines(), self.titles, self.dialect))
        finally:
            stream.detach()

    def _lines(self) -> Generator[Line, None, None]:
        assert self._path is not None
        with self._as_text(open(self._path, "rb")) as stream:
            yield from self.dialect.lines(stream)

    def _as_text(self, file: IO[bytes]) -> io.TextIOWrapper:
        """Bytes that are not of the feed's encoding pass through unchanged."""
        return io.TextIOWrapper(file, self._encoding, "surrogateescape", newline="")


def _loosely(title: str) -> str:
    """People retype titles, and other programs don't guard them against formulas."""
    return title.strip().lstrip("'").casefold()


def path_of(file: IO[bytes]) -> str | None:
    """The real path of `file` if it is an ordinary local file, which can be read back and replaced."""
    name = getattr(file, "name", None)
    if isinstance(file, io.BufferedWriter) and isinstance(name, str) and file.seekable():
        path = os.path.realpath(name)
        return path if os.path.isfile(path) else None
    return None
