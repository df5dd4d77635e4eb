"""What is known of a page besides its text: the request that fetched it, and the response's headers."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any, NamedTuple

#: These say what kind of answer a request wants. No other header is copied, as any may hold a secret.
_OWN_HEADERS = ("Content-Type", "X-Requested-With", "HX-Request")


class Call(NamedTuple):
    """A request, without the session that it is sent in."""

    url: str
    method: str = "GET"
    body: bytes = b""
    headers: tuple[tuple[str, str], ...] = ()

    def __str__(self) -> str:
        return self.url if self.method == "GET" else f"{self.url} (by {self.method})"


class Exchange(NamedTuple):
    headers: Mapping[str, Any] | None = None
    #: Scrapy's, if there was one.
    request: Any = None
    encoding: str = "utf-8"

    @classmethod
    def of(cls, response: Any) -> Exchange:
        """It does not keep the response alive."""
        return cls(
            getattr(response, "headers", None),
            getattr(response, "request", None),
            getattr(response, "encoding", "utf-8"),
        )

    def header(self, name: str) -> str:
        return _text(self.headers.get(name)) if self.headers else ""

    def headers_named(self, name: str) -> list[str]:
        all_of = getattr(self.headers, "getlist", None)
        return list(map(_text, all_of(name))) if all_of else [self.header(name)]

    def call_to(self, url: str) -> Call:
        if not hasattr(self.request, "method"):
            return Call(url)
        sent = self.request.headers
        headers = tuple((name, _text(sent[name])) for name in _OWN_HEADERS if sent.get(name))
        return Call(url, self.request.method, self.request.body or b"", headers)


NO_EXCHANGE = Exchange()


def _text(value: object) -> str:
    return value.decode("latin-1") if isinstance(value, bytes) else str(value or "")
