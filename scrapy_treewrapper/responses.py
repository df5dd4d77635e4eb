"""Which responses are pages."""

from __future__ import annotations

from typing import TypeGuard

from scrapy.http import HtmlResponse, Response, TextResponse

_HTML_TYPES = ("text/html", "application/xhtml+xml")


def content_type(response: Response) -> str:
    header = response.headers.get("Content-Type") or b""
    return header.decode("latin-1").partition(";")[0].strip().lower()


def is_html(response: Response) -> TypeGuard[TextResponse]:
    if isinstance(response, HtmlResponse):
        return True
    if not isinstance(response, TextResponse):
        return False
    # Scrapy takes a fragment that comes with no type, or as plain text, for mere text.
    declared = content_type(response)
    is_markup = response.body[:1024].lstrip().startswith(b"<")
    return declared in _HTML_TYPES or (type(response) is TextResponse and is_markup)


def is_successful(response: Response) -> bool:
    return 200 <= response.status < 300
