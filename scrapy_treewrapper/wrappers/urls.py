"""Which addresses a wrapper applies to."""

from __future__ import annotations

from collections.abc import Sequence


class UrlPatterns:
    """Patterns in which `*` is any text and every other character, `?` included, is itself.

    The scheme and a leading `www.` are ignored on both sides, because sites redirect between them.
    """

    def __init__(self, patterns: Sequence[str]) -> None:
        self.patterns = tuple(patterns)
        self._parts = [bare_address(pattern).split("*") for pattern in self.patterns]

    def matches(self, url: str) -> bool:
        address = bare_address(url)
        return not self._parts or any(_fits(address, parts) for parts in self._parts)


def bare_address(url: str) -> str:
    """`url` without what does not tell pages apart: scheme, login, `www.`, default port and fragment."""
    scheme, found, rest = url.partition("#")[0].partition("://")
    if not found or "/" in scheme:
        rest = scheme + found + rest
    end = min((rest.index(mark) for mark in "/?" if mark in rest), default=len(rest))
    host, path = rest[:end].rpartition("@")[2].lower(), rest[end:]
    host = host.removeprefix("www.").removesuffix(":80").removesuffix(":443")
    if not path.startswith("/") and "*" not in host:
        path = "/" + path
    return host + path


def host_of(url: str) -> str:
    return bare_address(url).partition("/")[0]


def _fits(address: str, parts: list[str]) -> bool:
    if len(parts) == 1:
        return address == parts[0]
    if not address.startswith(parts[0]):
        return False
    position = len(parts[0])
    for part in parts[1:-1]:
        position = address.find(part, position)
        if position < 0:
            return False
        position += len(part)
    return address[position:].endswith(parts[-1])
