"""A page that a browser has saved as one file, with its pictures."""

from __future__ import annotations

import re
from typing import NamedTuple

from w3lib.encoding import html_to_unicode

from ..errors import PageError

_HEADERS = re.compile(
    rb"(?:[\w-]+:.*\n(?:[ \t].*\n)*)*?content-type: *multipart/related", re.IGNORECASE
).match


class Saved(NamedTuple):
    text: str
    url: str
    date: str


def saved_in(data: bytes) -> Saved | None:
    """None unless `data` is MHTML."""
    if not _HEADERS(data[:4096].removeprefix(b"\xef\xbb\xbf")):
        return None
    from email import message_from_bytes  # Slow to import.

    message = message_from_bytes(data.removeprefix(b"\xef\xbb\xbf"))
    for part in message.walk():
        if "html" in part.get_content_type() and isinstance(body := part.get_payload(decode=True), bytes):
            url = str(part.get("Content-Location") or message.get("Snapshot-Content-Location", ""))
            text = html_to_unicode(str(part.get("Content-Type", "")), body)[1]
            return Saved(text, "".join(url.split()), str(message.get("Date", "")))
    raise PageError("The MHTML file holds no HTML page. Save the page again.")
