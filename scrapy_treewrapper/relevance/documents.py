"""What a page or one of its records says, sorted by the part that says it."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import islice
from typing import TYPE_CHECKING, Any
from urllib.parse import unquote

from ..documents.page import Element, Page
from .languages import language_code
from .reading import Reading, read_as_written, read_content, read_record

if TYPE_CHECKING:
    from ..wrappers.base import Match

_TITLE_SEPARATOR = re.compile(r"\s[-–—·•»«:/]{1,2}\s|[|｜]")
_NOT_A_LETTER = re.compile(r"[\W_]+")
_ADDRESS = re.compile(r"(?:\w+://([^/?#]*))?([^?#]*)")
_TITLE_FIELD = re.compile(r"(?:^|[\W_])(?:title|headline|heading)$|^(?:(?:product|item)[\W_]?)?name$", re.I)
_TAG_FIELD = re.compile(r"^(?:tags?|topics?|categor(?:y|ies)|subjects?|genres?)$", re.I)
_TAG_PAGE = re.compile("/t(?:ags?|opics?)/")
_TAG_METAS = ("keywords", "news_keywords", "article:tag")
_MAX_TAG_LINKS = 60  # More are a cloud or an index of the whole site's tags.
_MAX_TITLE_LENGTH = 1000
_MAX_LINK_PIECES, _MAX_LINK_LENGTH = 20, 300


@dataclass
class Document:
    lines: list[str]
    title: str = ""
    emphasised: str = ""
    #: The rest is read only by the default method.
    headline: str = ""
    address: str = ""
    summary: str = ""
    tags: str = ""
    site_name: str = ""
    #: Lines that most records of the page repeat, such as "Add to basket".
    template: frozenset[str] = field(default_factory=frozenset)


def declared_language(page: Page) -> str:
    return language_code(page.root.get("lang") or page.root.get("xml:lang") or "")


def host_and_path(url: str) -> tuple[str, str]:
    """Unlike `urlsplit`, this takes any text."""
    host, path = _ADDRESS.findall(url)[0]
    return host, unquote(path)


def link_text(link: Element) -> str:
    """Only its start, since a link can hold most of a page."""
    pieces = islice(link.itertext(), _MAX_LINK_PIECES)
    return " ".join(str(piece[:_MAX_LINK_LENGTH]) for piece in pieces)[:_MAX_LINK_LENGTH]


def page_as_written(page: Page) -> Document:
    reading, title = read_as_written(page.roots()), _title(page)
    return Document([title] * bool(title) + reading.lines, title, " ".join(reading.emphasised))


def page_content(page: Page) -> Document:
    reading, metas = read_content(page.roots()), metas_of(page.root)
    host, path = host_and_path(page.url)
    site_name = " ".join(metas.get("og:site_name", [])[:1])
    title, names = _without_site_name(_title(page) or " ".join(metas.get("og:title", [])), site_name, host)
    # A masthead is often an <h1> too.
    headlines = [text for text in reading.headlines if not _is_site_name(text, site_name, host)]
    return Document(
        lines=reading.lines,
        title=title,
        emphasised=" ".join(reading.emphasised + reading.headings + headlines[1:]),
        headline=" ".join(headlines[:1] or reading.headings[:1] * (not title)),
        address=path,
        summary=" ".join((metas.get("description") or metas.get("og:description") or [])[:1]),
        tags=" ".join(
            [*(text for name in _TAG_METAS for text in metas.get(name, [])), *_tag_links(page.root)]
        ),
        site_name=" ".join([site_name, *names]),
    )


def record_document(match: Match) -> Document:
    """A record's title is its title field, or else its heading."""
    if match.elements:
        reading = read_record(match.elements)
    else:  # A wrapper that reads the source, not the tree, knows only the values.
        reading = Reading([text for text in _texts(match.record) if "://" not in text], [], [], [])
    headings = reading.headlines + reading.headings
    title = " ".join(_texts(match.record, _TITLE_FIELD)) or " ".join(headings[:1])
    # A title that was read from an attribute is not yet among the lines.
    is_shown = "".join(title.split()) in "".join("".join(reading.lines).split())
    return Document(
        lines=reading.lines if is_shown else [title, *reading.lines],
        title=title,
        headline=title,
        emphasised=" ".join(reading.emphasised + headings[1:]),
        # In so little text, a full tag's weight would put every tag above the title.
        summary=" ".join(_texts(match.record, _TAG_FIELD)),
    )


def _texts(record: dict[str, Any], names: re.Pattern[str] | None = None) -> Iterator[str]:
    for name, value in record.items():
        if names is None or names.search(name):
            yield from (
                text for text in (value if isinstance(value, list) else [value]) if isinstance(text, str)
            )


def _title(page: Page) -> str:
    for title in page.root.iter("title"):
        if next(title.iterancestors("svg"), None) is None:
            return (title.text or "").strip()[:_MAX_TITLE_LENGTH]
    return ""


def metas_of(root: Element) -> dict[str, list[str]]:
    metas: dict[str, list[str]] = {}
    for meta in root.iter("meta"):
        if (name := meta.get("property") or meta.get("name")) and (content := meta.get("content")):
            metas.setdefault(name.lower(), []).append(content[:_MAX_TITLE_LENGTH])
    return metas


def _tag_links(root: Element) -> list[str]:
    marked, by_address = [], []
    for link in root.iterdescendants("a"):
        if "tag" in link.get("rel", ""):
            marked.append(link)
        address = link.get("href", "")
        if "/t" in address and _TAG_PAGE.search(address):  # The first test turns most links away.
            by_address.append(link)
    return [
        link_text(link) for links in (marked, by_address) if len(links) <= _MAX_TAG_LINKS for link in links
    ]


def _without_site_name(title: str, site_name: str, host: str) -> tuple[str, list[str]]:
    """The title's own part, and the parts that name the site."""
    parts = [part for part in _TITLE_SEPARATOR.split(title) if part.strip()]
    if len(parts) < 2:
        return title, []
    names = [part for part in parts if _is_site_name(part, site_name, host)]
    if not names and not site_name and len(parts[-1]) < len(parts[0]) and len(parts[-1].split()) <= 3:
        return " ".join(parts[:-1]), []  # Only a guess, so those words keep the weight of their other uses.
    return " ".join(part for part in parts if part not in names), names


def _is_site_name(text: str, site_name: str, host: str) -> bool:
    letters = _NOT_A_LETTER.sub("", text.lower())
    if letters and letters == _NOT_A_LETTER.sub("", site_name.lower()):
        return True
    labels = host.lower().replace("-", "").removeprefix("www.").split(".")
    return len(letters) > 1 and any(
        name in (*labels[:-1], "".join(labels)) for name in (letters, letters.removeprefix("the"))
    )
