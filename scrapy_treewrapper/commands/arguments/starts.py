"""Where a `crawl` starts: addresses, with a query in each or to be typed into its search form."""

from __future__ import annotations

import argparse
import json
from collections.abc import Sequence
from typing import Any, NamedTuple
from urllib.parse import quote, quote_plus
from zlib import crc32

from scrapy import Request
from scrapy.exceptions import UsageError
from scrapy.http import Response
from scrapy.settings import Settings

from ...crawling.fetching.download import checked_request
from ...crawling.following.links import SESSION, as_call
from ...crawling.following.searches import search_request
from ...crawling.sessions.curl import call_to, saved_request
from ...documents.exchange import Call
from ...errors import TreeWrapperError
from ...forms.searching import PLACEHOLDER
from ...labels.text import read_text
from ...wrappers.urls import host_of

_MAX_QUERY_BYTES = 16 * 2**20


class Form(NamedTuple):
    selector: str | None
    fields: dict[str, str]
    #: Names the cookies that this search has to itself, as a site may keep its words in the session.
    session: str


class Start(NamedTuple):
    call: Call
    query: str | None = None
    #: Where the query goes, if it is not in the call already.
    form: Form | None = None

    @property
    def site(self) -> str:
        return host_of(self.call.url)

    @property
    def key(self) -> str:
        """Tells it from the other starts of a job."""
        url = self.request().url
        return f"{url} {self.query}" if self.form or self.call.body else url

    def request(self) -> Request:
        request = as_call(checked_request(self.call.url), self.call)
        if self.form and self.form.session:
            request.meta.update({"cookiejar": self.form.session, SESSION: self.form.session})
        return request

    def search_on(self, response: Response, **arguments: Any) -> Request:
        assert self.form is not None and self.query is not None
        return search_request(
            response, self.query, form=self.form.selector, fields=self.form.fields, **arguments
        )


def add_query_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "--query",
        action="append",
        default=[],
        help=f"words for the page's search form, or to put in place of {PLACEHOLDER}; may be repeated",
    )
    add("--queries", metavar="FILE", help="a UTF-8 text file with one query on each line")
    add("--form", metavar="CSS", help="submit this form, such as '#finder', and not the likeliest one")
    add(
        "--form-field",
        metavar="NAME=VALUE",
        action="append",
        default=[],
        help=f"set another field of the form; NAME={PLACEHOLDER} chooses the search box; may be repeated",
    )


def starts_of(urls: Sequence[str], options: argparse.Namespace, settings: Settings) -> list[Start]:
    queries = list(dict.fromkeys(options.query + (_read_queries(options.queries) if options.queries else [])))
    calls = [call_to(url, settings) for url in dict.fromkeys(urls)]
    templates = [call for call in calls if PLACEHOLDER in call.url or PLACEHOLDER.encode() in call.body]
    if templates and not queries:
        raise UsageError(f"a URL holds {PLACEHOLDER}, so give --query or --queries")
    if options.score and not queries:
        raise UsageError("--score matches records with their queries, so give --query or --queries")
    if (options.form or options.form_field) and (not queries or templates == calls):
        raise UsageError(f"--form and --form-field go with --query, and a URL that has no {PLACEHOLDER}")
    if not all(pair.find("=") > 0 for pair in options.form_field):
        raise UsageError("--form-field takes NAME=VALUE, such as category=tea")
    fields = {name: value for name, _, value in (pair.partition("=") for pair in options.form_field)}
    has_sessions = saved_request(settings) is None and settings.getbool("COOKIES_ENABLED")
    starts = [] if queries else [Start(call) for call in calls]
    for call in calls:
        for query in queries:
            if call in templates:
                starts.append(Start(_filled(call, query), query))
            else:
                session = f"-{crc32(repr((call, query)).encode()):x}" if has_sessions else ""
                starts.append(Start(call, query, Form(options.form, fields, session)))
    for start in starts:
        start.request()  # A slip in an address is found before anything is downloaded.
    return starts


def _filled(template: Call, query: str) -> Call:
    path, mark, parameters = template.url.partition("?")
    path = path.replace(PLACEHOLDER, quote(query, safe=""))
    url = path + mark + parameters.replace(PLACEHOLDER, quote_plus(query))
    body, placeholder = template.body, PLACEHOLDER.encode()
    is_json = body.lstrip().startswith((b"{", b"[")) and not body.startswith(placeholder)
    in_body = json.dumps(query)[1:-1] if is_json else quote_plus(query)
    return template._replace(url=url, body=body.replace(placeholder, in_body.encode()))


def _read_queries(path: str) -> list[str]:
    text = read_text(path, "file of queries", _MAX_QUERY_BYTES)
    if queries := [" ".join(line.split()) for line in text.splitlines() if line.strip()]:
        return queries
    raise TreeWrapperError(f"{path} holds no queries. Put one on each line.")
