"""The option `--curl`, which every command that downloads has."""

from __future__ import annotations

import argparse

from scrapy.exceptions import UsageError
from scrapy.settings import Settings

from ...crawling.sessions.curl import CURL_FILE, saved_request


def add_curl_argument(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--curl",
        metavar="FILE",
        help='a request saved with the browser\'s "Copy as cURL": its session, and its page if none is named',
    )


def use_curl(path: str, settings: Settings) -> None:
    if path.lstrip().lower().startswith(("curl ", "curl.exe ")):
        raise UsageError("--curl takes the name of a file. Paste the request into one.")
    settings.set(CURL_FILE, path, priority="cmdline")
    saved_request(settings)  # A bad file is refused before anything else happens.


def address_in_curl(settings: Settings) -> list[str]:
    saved = saved_request(settings)
    return [saved.call.url] if saved else []


def pages_of(options: argparse.Namespace, settings: Settings) -> list[str]:
    """For a command that needs a page."""
    if not (pages := options.pages or address_in_curl(settings)):
        raise UsageError("the following arguments are required: PAGE")
    return list(pages)
