"""Tells whether a body arrived whole. Scrapy passes on a part of one without a word in three cases.

It unpacks as much of a broken compressed stream as it can. It cannot know whether a server that gave no
length had finished when it closed the connection. And a proxy or a cache gives the length of what it has.
"""

from __future__ import annotations

import re
import struct
import zlib
from collections import Counter
from contextlib import suppress
from importlib import import_module
from typing import Any
from weakref import WeakKeyDictionary

from scrapy import Request
from scrapy.http import Response, TextResponse

from .responses import is_html

GZIP_SIGNATURE = b"\x1f\x8b"
_START_OF_PAGE = re.compile(r"<(?:!doctype html|html[\s>])", re.IGNORECASE)
_END_OF_PAGE = re.compile(r"</(?:html|body)\s*>", re.IGNORECASE)
# Elements whose end tag may not be left out.
_PAIRED_TAG = re.compile(r"<(/?)(div|main|section|article|table|ul|ol|dl|script|title)[\s>]", re.IGNORECASE)
_TAIL = 2000

#: For each request under way, the encodings and the bytes of its body as it was sent.
_SENT: WeakKeyDictionary[Request, tuple[list[str], bytes]] = WeakKeyDictionary()


def keep_as_sent(request: Request, response: Response) -> None:
    """Call this before the body is unpacked. It is checked only if somebody asks, as that takes time."""
    if header := b",".join(response.headers.getlist("Content-Encoding")):
        _SENT[request] = (header.decode("latin-1").lower().replace(",", " ").split(), response.body)


def why_cut_short(response: Response) -> str | None:
    """The end of a sentence, or None if the body is whole as far as anyone can tell."""
    if "dataloss" in response.flags:
        return "the connection closed before all of it had come"
    if "partial" in response.flags and is_html(response) and _looks_unfinished(response.text):
        return "the connection closed in the middle of its markup"
    sent = _SENT.get(response.request) if response.request else None
    if sent and sent[1] and not _is_whole(*sent, response.body):
        return "its compressed stream is broken"
    if is_html(response) and _stops_midway(response):
        return "it ends in the middle of its markup"
    return None


def without_broken_end(response: TextResponse) -> TextResponse:
    """The page up to its last tag. The text after that is a part of a value, as "$1" is of "$12.50"."""
    if not is_html(response):
        return response
    return response.replace(body=response.text[: response.text.rfind(">") + 1], encoding="utf-8")


def _looks_unfinished(html: str) -> bool:
    if _END_OF_PAGE.search(html):
        return False
    # A fragment has no such end, and a minified page leaves it out.
    return html.rstrip()[-1:] != ">" or _has_open_elements(html)


def _stops_midway(response: TextResponse) -> bool:
    """With no sign from the download, only a page that begins as a document must end as one."""
    if b"</html>" in response.body[-_TAIL:] or not _START_OF_PAGE.search(html := response.text, 0, _TAIL):
        return False
    return not _END_OF_PAGE.search(html) and (html.rfind("<") > html.rfind(">") or _has_open_elements(html))


def _has_open_elements(html: str) -> bool:
    tags = Counter((name.lower(), slash) for slash, name in _PAIRED_TAG.findall(html))
    return any(tags[name, ""] > tags[name, "/"] for name, _ in tags)


def _is_whole(encodings: list[str], data: bytes, unpacked: bytes) -> bool:
    """Scrapy has unpacked `data` within its size limit, so doing it again is safe."""
    if encodings == ["gzip"]:
        if data.endswith(struct.pack("<II", zlib.crc32(unpacked), len(unpacked) % 2**32)):
            return True
    elif b"</html>" in unpacked[-_TAIL:]:
        return True
    if data == unpacked:  # Scrapy has left it packed.
        return True
    for encoding in reversed(encodings):
        if (inner := _unpacked(encoding, data)) is None:
            return False
        data = inner
    return True


def _unpacked(encoding: str, data: bytes) -> bytes | None:
    """None if the stream does not come to its proper end."""
    try:
        if encoding in ("gzip", "x-gzip"):
            parts = []
            while data.startswith(GZIP_SIGNATURE):  # There may be several streams, and then other bytes.
                stream = zlib.decompressobj(16 + zlib.MAX_WBITS)
                parts.append(stream.decompress(data))
                if not stream.eof:
                    return None
                data = stream.unused_data
            return b"".join(parts)
        if encoding == "deflate":
            with suppress(zlib.error):
                return zlib.decompress(data)
            return zlib.decompress(data, -zlib.MAX_WBITS)
        if encoding == "br":
            return bytes(_first_installed("brotli", "brotlicffi").decompress(data))
        if encoding == "zstd":
            return bytes(_first_installed("compression.zstd", "backports.zstd").decompress(data))
    except Exception:  # Each compression library has errors of its own.
        return None
    return data


def _first_installed(*names: str) -> Any:
    """Scrapy needs one of them. Which one depends on the Python that it runs on."""
    for name in names:
        with suppress(ImportError):
            return import_module(name)
    return None
