"""Reads a file that holds a request from a browser's "Copy as cURL"."""

from __future__ import annotations

import re
import shlex
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import NamedTuple
from urllib.parse import parse_qsl, urlsplit

from scrapy import Request
from w3lib.encoding import html_to_unicode

from ...documents.exchange import Call
from ...errors import TreeWrapperError
from ...privacy.masking import hide, masked
from ..fetching.pagefiles import is_url
from ..settings.options import AnySettings, text
from .shell_words import words_of

CURL_FILE = "TREEWRAPPER_CURL_FILE"

_MOST_BYTES = 2**20
#: Each option that takes a value, and the one that Scrapy knows it as.
_OPTIONS = {
    **dict.fromkeys(("-H", "--header"), "--header"),
    **dict.fromkeys(("-X", "--request"), "--request"),
    **dict.fromkeys(("-u", "--user"), "--user"),
    **dict.fromkeys(("-d", "--data", "--data-raw", "--data-binary", "--data-ascii"), "--data"),
    "--url": "--url",
}
_AS_HEADERS = {
    **dict.fromkeys(("-b", "--cookie"), "Cookie"),
    **dict.fromkeys(("-A", "--user-agent"), "User-Agent"),
    **dict.fromkeys(("-e", "--referer"), "Referer"),
}
_IDLE = re.compile(r"--(compressed|insecure|globoff|location|silent|verbose|http[\w.-]+)|-[kgLsv]+|;")
#: Scrapy sets these itself, or they would get an answer with no body.
_LEFT_OUT = re.compile(r"accept-encoding|connection|content-length|host|te|if-.*|range|alt-used|:.*")
_PUBLIC = re.compile(
    r"accept.*|user-agent|referer|origin|content-type|sec-.*|cache-control|pragma|priority|dnt|x-requested-with|upgrade-.*"
)
_COPY = 'In the Network panel of your browser, choose "Copy as cURL" on one request, and save that.'


class SavedRequest(NamedTuple):
    call: Call
    #: By their names in lower case, without the cookies and without those of `call`.
    headers: dict[str, str]
    cookies: dict[str, str]


def saved_request(settings: AnySettings) -> SavedRequest | None:
    path = text(settings, CURL_FILE)
    return read_curl(path) if path else None


def call_to(url: str, settings: AnySettings) -> Call:
    """The address of the saved request stands for its method and its body too."""
    saved = saved_request(settings)
    return saved.call if saved and saved.call.url == url else Call(url)


@cache
def read_curl(path: str) -> SavedRequest:
    """No message shows any of the file, and from now on none shows its secrets."""
    try:
        with Path(path).expanduser().open("rb") as file:
            data = file.read(_MOST_BYTES + 1)
    except OSError as error:
        raise TreeWrapperError(
            f"Cannot read the request in {masked(path)[:80]}: {error.strerror}. {_COPY}"
        ) from None
    try:
        if len(data) > _MOST_BYTES:
            raise ValueError("it is past the limit of 1 MB")
        saved = _parsed(words_of(html_to_unicode("charset=utf-8", data)[1].strip().removeprefix("$ ")))
    except ValueError as error:
        raise TreeWrapperError(f"Cannot read the request in {path}: {error}. {_COPY}") from None
    hide(_secrets_of(saved))
    return saved


def _parsed(words: list[str]) -> SavedRequest:
    if not words or words[0].lower() not in ("curl", "curl.exe"):
        raise ValueError('it does not start with "curl"')
    options = list(_options_in(words[1:]))
    urls = [re.sub(r"\\([][{}])", r"\1", value) for name, value in options if name == "--url"]
    if len(urls) != 1 or not is_url(urls[0]):
        raise ValueError("it holds several requests" if urls[1:] else "it has no http:// or https:// address")
    # Scrapy would drop the cookies that hold JSON or spaces, without a word.
    lines = [value for name, value in options if name == "--header" and ":" in value[1:]]
    pairs = [pair for line in lines if line.lower().startswith("cookie:") for pair in line[7:].split(";")]
    cookies = {name: value for name, _, value in (pair.strip().partition("=") for pair in pairs) if name}
    others = [f"--header={line}" for line in lines if not line.lower().startswith("cookie:")]
    others += [f"{name}={value}" for name, value in options if name not in ("--url", "--header")]
    try:
        request = Request.from_curl(shlex.join(["curl", urls[0], *others]))
    except ValueError:
        raise ValueError("its address or its login is not valid") from None
    headers = {name.decode().lower(): b",".join(values).decode() for name, values in request.headers.items()}
    headers = {name: value for name, value in headers.items() if not _LEFT_OUT.fullmatch(name)}
    kind = headers.pop("content-type", "application/x-www-form-urlencoded")
    own = (("Content-Type", kind),) if request.body else ()
    return SavedRequest(Call(urls[0], request.method, request.body, own), headers, cookies)


def _options_in(words: list[str]) -> Iterator[tuple[str, str]]:
    rest = iter(words)
    for word in rest:
        if word in _OPTIONS:
            yield _OPTIONS[word], next(rest, "")
        elif word in _AS_HEADERS:
            yield "--header", f"{_AS_HEADERS[word]}: {next(rest, '')}"
        elif not word.startswith("-") and word.strip(";&") and word.lower() not in ("curl", "curl.exe"):
            yield "--url", word
        elif word.startswith("-") and not _IDLE.fullmatch(word):
            raise ValueError(f"its option {word.partition('=')[0][:30]} is not one that a browser writes")


def _secrets_of(saved: SavedRequest) -> Iterator[str]:
    yield from saved.cookies.values()
    yield from (
        value.split()[-1]
        for name, value in saved.headers.items()
        if value.strip() and not _PUBLIC.fullmatch(name)
    )
    for name, value in parse_qsl(urlsplit(saved.call.url).query):
        if masked(f"?{name}={value}") != f"?{name}={value}":
            yield value
