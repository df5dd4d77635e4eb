"""Pages on disk. A saved response is its body, unchanged, beside a note of its URL, encoding and date."""

from __future__ import annotations

import hashlib
import os
import re
from contextlib import suppress
from email.utils import formatdate
from pathlib import Path
from typing import Any

from scrapy.http import HtmlResponse, TextResponse

from ...documents.exchange import Exchange
from ...documents.inputs import check_size, page_of_mhtml, page_of_text, text_of_response
from ...documents.page import Page
from ...errors import PageError
from ...privacy.masking import masked, without_known_secrets
from ...storage.files import Format, write_atomically

NOTE = Format("page-note", version=1, noun="page note")
PAGE_SUFFIXES = (".html", ".htm", ".xhtml", ".mhtml", ".mht")
_DATA_TYPES = {".json": "application/json", ".xml": "text/xml", ".rss": "text/xml", ".atom": "text/xml"}
_DATA_TYPES |= dict.fromkeys((".jsonl", ".ndjson"), "application/x-ndjson")
_HOST = re.compile(
    r"www\.|localhost\b|[\w.-]+:\d+|[\w-]+(\.[\w-]+)+[/\\?]|[\w.-]+\.(com|org|net|[a-z]{2})$"
).match
#: Dates on a page are read by these headers. A note's keys for them are optional.
_NOTED_HEADERS = {"date": "Date", "language": "Content-Language"}


def is_url(text: str) -> bool:
    return text.lower().startswith(("http://", "https://"))


def saved_path(folder: Path, url: str) -> Path:
    """Where `save_response` keeps the page at `url`: a name to recognise it by, made unique."""
    paths = [folder / name for name in file_names(url)]
    return next(filter(os.path.exists, paths), paths[0])


def file_names(url: str) -> list[str]:
    """The names that a copy of the page can have. The first release left keys and tokens in them."""
    return [_file_name(masked(url), url), _file_name(url, url)]


def _file_name(shown: str, url: str) -> str:
    readable = re.sub(r"[^a-z0-9]+", "-", shown.lower().partition("://")[2]).strip("-")[:60]
    return f"{readable}-{hashlib.sha256(url.encode(errors='replace')).hexdigest()[:8]}.html"


def save_response(
    response: TextResponse, folder: Path, requested_url: str | None = None, suffix: str = ".html"
) -> Path:
    """Save `response` in `folder`, under the URL that was asked for if a redirect led to it."""
    return _save(response, saved_path(folder, requested_url or response.url).with_suffix(suffix))


def save_another_copy(response: TextResponse, folder: Path) -> Path:
    """As `save_response`, but a different copy from an earlier crawl stays, since labels may refer to it."""
    path = saved_path(folder, response.url)
    with suppress(OSError):
        if path.read_bytes() != response.body:
            path = path.with_stem(f"{path.stem}-{hashlib.sha256(response.body).hexdigest()[:8]}")
    return _save(response, path)


def _save(response: TextResponse, path: Path) -> Path:
    note = {"url": without_known_secrets(response.url), "encoding": response.encoding}
    for key, header in _NOTED_HEADERS.items():
        if value := response.headers.get(header):
            note[key] = value.decode("latin-1")
    NOTE.write(note_path(path), note)
    write_atomically(path, response.body)
    return path


def read_page(path: Path, url: str | None = None) -> Page:
    """Read a page file, decoded as a crawl would decode it. `url` overrides the saved address."""
    try:
        stat = path.stat()
        check_size(stat.st_size, str(path))
        body = path.read_bytes()
    except (OSError, ValueError) as error:
        advice = " If it is an address, start it with https:// or http://." if _HOST(str(path)) else ""
        raise PageError(
            f"Cannot read the page {path}: {getattr(error, 'strerror', error)}.{advice}"
        ) from None
    note = _note_of(path)
    try:
        response = HtmlResponse("", body=body, encoding=note.get("encoding"))
        text = text_of_response(response, Exchange.of(response))
    except (LookupError, TypeError):
        raise PageError(
            f'{note_path(path)}: "encoding" must name a text encoding, such as "utf-8".'
        ) from None
    headers = {header: str(note.get(key, "")) for key, header in _NOTED_HEADERS.items()}
    headers["Content-Type"] = _DATA_TYPES.get(path.suffix.lower(), "")
    headers["Date"] = headers["Date"] or formatdate(stat.st_mtime, usegmt=True)
    try:
        return page_of_mhtml(body, url) or page_of_text(
            text, url or str(note.get("url", "")), Exchange(headers)
        )
    except PageError as error:
        raise PageError(f"{path}: {error}") from None


def page_files(path: Path) -> list[Path]:
    """The pages that a user means by `path`.

    That file, or a folder's HTML files, or else its JSON or XML files.
    """
    if not path.is_dir():
        return [path]
    files = sorted(file for file in path.rglob("*") if file.is_file())
    # JSON beside HTML pages is more likely their labels or their wrapper than another page.
    html = [file for file in files if file.suffix.lower() in PAGE_SUFFIXES]
    return html or [file for file in files if file.suffix.lower() in (".json", ".xml", ".rss", ".atom")]


def saved_url(path: Path) -> str:
    """The address that a saved page came from; empty if it has no note."""
    return str(_note_of(path).get("url", ""))


def is_saved_page(path: Path) -> bool:
    return note_path(path).is_file()


def _note_of(page: Path) -> dict[str, Any]:
    return NOTE.read(note_path(page)) if note_path(page).is_file() else {}


def note_path(page: Path) -> Path:
    return page.with_name(page.name + ".meta")
