"""A page of HTML, JSON or XML as a tree, with what has been found out about it."""

from __future__ import annotations

import re
from collections.abc import Callable, Container, Sequence
from contextlib import suppress
from copy import copy
from datetime import datetime, timezone
from functools import cached_property
from html import escape
from typing import Any, cast
from urllib.parse import urljoin

from lxml import etree
from parsel import Selector

from ..errors import PageError
from . import json_trees
from .browser import as_in_a_browser
from .exchange import NO_EXCHANGE, Call, Exchange
from .json_trees import BrokenJson, JsonPastLimit
from .parser import MAX_DEPTH as MAX_DEPTH
from .parser import Element as Element
from .parser import parse_html
from .tables import MAX_SLOTS, Grid
from .visibility import HIDING_TAGS, UnseenByAncestors, unseen_in
from .walks import Walks
from .xml_trees import tree_of_xml

#: What a wrapper can take its pages for.
HTML, JSON, JSON_LINES, XML = KINDS = ("html", "json", "json lines", "xml")

_LOCALE = re.compile(r"\s*([a-zA-Z]{2,3})(?:[-_]([a-zA-Z]{2}))?(?![a-zA-Z])").match
_MARKUP = re.compile("<[a-zA-Z]").search


def _no_limit() -> None:
    pass


class Page:
    """A parsed page. Its tree may be shared with a spider, so nothing here may change it."""

    kind = HTML
    is_json = False

    def __init__(
        self,
        root: Element,
        url: str,
        source: Callable[[], str] | None = None,
        exchange: Exchange = NO_EXCHANGE,
        answer: Page | None = None,
    ) -> None:
        self._root = root
        self._roots: list[Element] = []
        self.url = url
        self.exchange = exchange
        #: For a page that was put together around a fragment: what the site sent.
        self.answer = answer
        #: The kind and the message of each fault that was met while the page was read.
        self.faults: list[tuple[str, str]] = []
        #: Raises a PageError when a wrapper has worked too long on the page: see `Effort`.
        self.check_effort: Callable[[], None] = _no_limit
        self._source = source
        self._reported: set[tuple[str, str]] = set()
        #: The embedded trees that have been opened, by what holds them.
        self.json_trees: dict[tuple[Element, str], Element | None] = {}
        self.comment_trees: dict[Element, Element | None] = {}
        self._grids: dict[Element, Grid] = {}
        self._grids_by_row: dict[Element, Grid | None] = {}
        self.walks = Walks()
        #: What the readers of values have found out about the page, by a key of their own.
        self.notes: dict[str, Any] = {}

    @property
    def root(self) -> Element:
        return self._root

    def is_top(self, element: Element) -> bool:
        """Whether it is the root, and the page is no part of a larger tree."""
        return element is self.root and element.getparent() is None

    @property
    def call(self) -> Call:
        return self.exchange.call_to(self.url)

    @property
    def keeps_source(self) -> bool:
        return self._source is not None

    @property
    def source(self) -> str:
        """The text as it was sent; for a selector, which does not keep that, as it was parsed."""
        return self._source() if self._source else str(Selector(root=self.root, type="html").get())

    @cached_property
    def base_url(self) -> str:
        """What relative links are relative to; empty if the page has no address."""
        if not self.is_json:
            for base in self._rare_elements:
                if base.tag == "base" and (href := base.get("href", "").strip()):
                    with suppress(ValueError):
                        return urljoin(self.url, href)
        return self.url

    @property
    def language(self) -> str:
        return self.locale.partition("-")[0]

    @cached_property
    def locale(self) -> str:
        """As the page or its response declares it: "de" or "en-GB". Empty if neither does."""
        top = self._root.getroottree().getroot()
        declared = top.get("lang") or top.get("xml:lang")
        if not declared:
            for meta in top.iter("meta"):
                if meta.get("http-equiv", "").lower() == "content-language":
                    declared = meta.get("content")
        return _locale(declared or self.exchange.header("Content-Language"))

    @cached_property
    def date(self) -> datetime | None:
        """When the response was sent, if it says so."""
        from email.utils import parsedate_to_datetime  # Slow to import, and only dates need it.

        try:
            sent = parsedate_to_datetime(self.exchange.header("Date"))
        except (ValueError, OverflowError):
            return None
        return sent if sent.tzinfo else sent.replace(tzinfo=timezone.utc)

    @cached_property
    def unseen(self) -> Container[Element]:
        """The elements that are, or stand in, a template, a noscript or a struck-out amount."""
        if self.is_json:
            return frozenset()
        tagged = [element for element in self._rare_elements if element.tag != "base"]
        return unseen_in(self.roots(), tagged, self._source() if self._source else None)

    @cached_property
    def unseen_by_ancestors(self) -> Container[Element]:
        """The same as `unseen`, and quicker for asking about a few elements."""
        return frozenset() if self.is_json else UnseenByAncestors(self.roots())

    @cached_property
    def _rare_elements(self) -> list[Element]:
        """One walk over the tree serves both `base_url` and `unseen`."""
        first, *later = self.roots()
        return [*first.iter("base", *HIDING_TAGS), *(e for root in later for e in root.iter(*HIDING_TAGS))]

    def report(self, kind: str, message: str) -> None:
        """Note a fault in what was being read, for `diagnose` to tell."""
        if (kind, message) not in self._reported:
            self._reported.add((kind, message))
            self.faults.append((kind, message))

    def roots(self) -> list[Element]:
        """The top elements: markup after `</html>` is parsed into siblings of the root."""
        if not self._roots:
            root = self.root
            is_last = root.getnext() is None or root.getparent() is not None
            self._roots = [root] if is_last else [root, *root.itersiblings(etree.Element)]
        return self._roots

    def at(self, url: str) -> Page:
        """The same page under another address."""
        moved = copy(self)
        moved.url = url
        vars(moved).pop("base_url", None)
        return moved

    def read_as(self, kind: str) -> Page:
        """The page as a wrapper for pages of this kind sees it."""
        return self

    def json_in(self, element: Element, attribute: str = "") -> Element | None:
        """The tree of the JSON or the JavaScript literals in an element's text, or in an attribute."""
        key = element, attribute
        if key not in self.json_trees:
            self.json_trees[key] = None
            try:
                self.json_trees[key] = json_trees.tree_in(element, attribute)
            except BrokenJson as error:
                place = f'"{attribute}" of <{element.tag!s}>' if attribute else f"<{element.tag!s}>"
                self.report("broken_json", f"The JSON in {place} on line {element.sourceline} {error}.")
        return self.json_trees[key]

    def markup_in(self, element: Element) -> Element | None:
        """Under one root: the markup in the comments directly in `element`, or else in its text.

        In a script that is the markup in its JSON's strings, each in a `div` with its key as its class.
        """
        if element not in self.comment_trees:
            texts = [one.text or "" for one in element.iterchildren(cast(Any, etree.Comment))]
            if element.tag == "script" and (tree := self.json_in(element)) is not None:
                strings = (one for one in tree.iter() if _MARKUP(one.text or ""))
                texts = [f'<div class="{escape(one.get("class", ""))}">{one.text}</div>' for one in strings]
            markup = "".join(filter(_MARKUP, texts or [element.text or ""]))
            self.comment_trees[element] = parse_html(f"<body>{markup}").find("body") if markup else None
        return self.comment_trees[element]

    def grid_around(self, row: Element) -> Grid | None:
        if row not in self._grids_by_row:
            table = next(row.iterancestors("table"), None)
            self._grids_by_row[row] = None if table is None else self.grid(table)
        return self._grids_by_row[row]

    def grid(self, table: Element) -> Grid:
        if (grid := self._grids.get(table)) is None:
            grid = self._grids[table] = Grid(table)
            if grid.is_past_limit:
                self.report(
                    "table_too_large",
                    f"The cells of the table on line {table.sourceline} span more than {MAX_SLOTS:,} places, "
                    "so its last rows have no columns.",
                )
        return grid


class _DataPage(Page):
    """A response that is no HTML. Its tree is built on first use, as a wrapper may need only its source."""

    def __init__(self, text: str, url: str, exchange: Exchange) -> None:
        super().__init__(etree.Element(json_trees.TAG), url, lambda: text, exchange)
        self._views: dict[tuple[str, str], Page] = {}

    def read_as(self, kind: str) -> Page:
        if kind != HTML and (kind != JSON_LINES or self.kind != JSON):
            return self
        if (key := (kind, self.url)) not in self._views:
            view = html_page if kind == HTML else _JsonLinesPage
            self._views[key] = view(self.source, self.url, self.exchange)
        return self._views[key]


class XmlPage(_DataPage):
    kind = XML

    @cached_property
    def root(self) -> Element:
        self._root, fault = tree_of_xml(self.source)
        if fault:
            self.report("broken_xml", f"The page's XML is broken ({fault}).")
        return self._root

    @cached_property
    def base_url(self) -> str:
        with suppress(ValueError):
            return urljoin(self.url, self.root.get("base", ""))
        return self.url

    @cached_property
    def locale(self) -> str:
        return _locale(
            self.root.get("lang")
            or self.root.findtext("*/language")
            or self.exchange.header("Content-Language")
        )


class JsonPage(_DataPage):
    is_json = True

    @cached_property
    def kind(self) -> str:  # type: ignore[override]
        is_declared = re.search("ndjson|jsonl|json-?seq", self.exchange.header("Content-Type"))
        return JSON_LINES if is_declared or json_trees.has_lines(self.source) else JSON

    @cached_property
    def root(self) -> Element:
        try:
            return json_trees.tree_of_document(self.source, self.kind == JSON_LINES)
        except JsonPastLimit as error:
            raise PageError(f"{self.url or 'The page'} {error}. Ask the site for fewer results.") from None
        except BrokenJson as error:
            self.report("broken_json", f"The page's JSON {error}.")
            return self._root


class _JsonLinesPage(JsonPage):
    """One line alone does not show that it is a list's."""

    kind = JSON_LINES


def html_page(text: str, url: str, exchange: Exchange) -> Page:
    return Page(as_in_a_browser(parse_html(text), text, url), url, lambda: text, exchange)


def _locale(declared: str) -> str:
    found = _LOCALE(declared)
    return f"{found[1].lower()}-{(found[2] or '').upper()}".rstrip("-") if found else ""


def kind_of(pages: Sequence[Page]) -> str:
    """What a wrapper that is learned from them takes its pages for."""
    return JSON_LINES if any(page.kind == JSON_LINES for page in pages) else pages[0].kind


def attributes_of(element: Element) -> list[tuple[str, str]]:
    return cast("list[tuple[str, str]]", element.items())
