"""Learns which addresses a wrapper is for from the addresses of its examples."""

from __future__ import annotations

import re
from collections.abc import Iterable

from ..privacy.masking import masked
from ..wrappers.urls import bare_address

_FIXED = re.compile(r"[A-Za-z_-]{1,24}(\.[a-z]{2,4})?")


def learn_url_patterns(urls: Iterable[str]) -> list[str]:
    """One pattern for each host. Too narrow a pattern would lose pages unnoticed, so these are wide."""
    by_host: dict[str, list[str]] = {}
    for url in urls:
        if url.lower().startswith(("http://", "https://")):
            host, _, rest = bare_address(masked(url)).partition("/")
            by_host.setdefault(host, []).append(rest)
    return [f"{host}/{_common_start(addresses)}*" for host, addresses in by_host.items()]


def _common_start(addresses: list[str]) -> str:
    paths = [address.partition("?")[0].split("/") for address in addresses]
    have_queries = all("?" in address for address in addresses)
    if (
        have_queries
        and len(set(map(tuple, paths))) == 1
        and all(_FIXED.fullmatch(part) for part in paths[0] if part)
    ):
        return "/".join(paths[0]).rstrip("/")  # A search or a script: the query says which page it is.
    # Only the first folder names a kind of page; later ones are often a category that the examples share.
    firsts = {path[0] for path in paths}
    first = firsts.pop()
    if firsts:  # The kind may come after a folder that varies, as in /leeds/job/100.
        seconds = {path[1] if len(path) > 2 else "" for path in paths}
        return f"*/{paths[0][1]}/" if len(seconds) == 1 and _FIXED.fullmatch(min(seconds)) else ""
    if not _FIXED.fullmatch(first) or all(len(path) == 1 for path in paths):
        return ""
    if first.lower() == "page" or (len(set(addresses)) == 1 and paths[0][1:] in ([""], ["index.html"])):
        return (
            ""  # A list's first page is often the site's root, and a lone folder may be the page's own name.
        )
    return first if any(len(path) == 1 for path in paths) else first + "/"
