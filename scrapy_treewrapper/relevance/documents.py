"""What a page or one of its records says, sorted by the part that says it."""

from __future__ import annotations

import re
from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain, islice
from typing import TYPE_CHECKING, Any
from urllib.parse import unquote

from ..documents import json_trees
from ..documents.page import Element, Page
from .languages import language_code
from .reading import PageText, read_as_written, read_content, read_record

if TYPE_CHECKING:
    from ..wrappers.base import Match

_TITLE_SEPARATOR = re.compile(r"\s[-–—·•»«:/]{1,2}\s|[|｜]")
_NOT_A_LETTER = re.compile(r"[\W_]+")
_ADDRESS = re.compile(r"(?:\w+://([^/?#]*))?([^?#]*)")
_TITLE_FIELD = re.compile(r"(?:^|[\W_])(?:title|headline|heading)$|^(?:(?:product|item)[\W_]?)?name$", re.I)
_TAG_FIELD = re.compile(r"^(?:tags?|topics?|categor(?:y|ies)|subjects?|genres?)$", re.I)
_TAG_PAGE = re.compile("/t(?:ags?|opics?)/")
_MAX_CATEGORY_LINKS = 15
_TAG_METAS = ("keywords", "news_keywords", "article:tag")
_TELLING_METAS = frozenset({"og:site_name", "og:title", "description", "og:description", *_TAG_METAS})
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
    #: The links in its breadcrumbs, and in its lists of categories or topics.
    categories: str = ""
    site_name: str = ""
    #: For a record: the text of its fields. Whatever else most records repeat is template.
    values: str = ""


def declared_language(page: Page) -> str:
    return language_code(page.root.get("lang") or page.root.get("xml:lang") or "")


def host_and_path(url: str) -> tuple[str, str]:
    """Unlike `urlsplit`, this takes any text."""
    host, path = _ADDRESS.findall(url)[0]
    return host, unquote(path)


def link_text(link: Element) -> str:
    """Only its start, since a link can hold most of a page."""
    if not len(link):
        return (link.text or "")[:_MAX_LINK_LENGTH]
    pieces = islice(link.itertext(), _MAX_LINK_PIECES)
    return " ".join(str(piece[:_MAX_LINK_LENGTH]) for piece in pieces)[:_MAX_LINK_LENGTH]


def _json_document(page: Page) -> Document:
    texts = [str(text) for text in page.root.itertext() if text not in ("true", "false", "null")]
    return Document(_without_addresses(texts))


def page_as_written(page: Page) -> Document:
    if page.is_json:
        return _json_document(page)
    reading, title = read_as_written(page.roots()), _title(page.root.iter("title"))
    return Document(([title] if title else []) + reading.lines, title, " ".join(reading.emphasised))


def page_content(page: Page) -> Document:
    if page.is_json:
        return _json_document(page)
    # Each walk through the tree costs a tenth of the parse, so there is one for all of these.
    found: dict[Any, list[Element]] = {tag: [] for tag in ("a", "meta", "title", "h1", "main")}
    for element in page.root.iter(*found):
        found[element.tag].append(element)
    roots = page.roots()
    after_the_end = (root.iter("h1", "main") for root in roots[1:])
    reading = read_content(roots, chain(found["h1"], found["main"], *after_the_end))
    metas = metas_of(found["meta"], _TELLING_METAS)
    host, path = host_and_path(page.url)
    site_name = " ".join(metas.get("og:site_name", [])[:1])
    whole_title = _title(found["title"]) or " ".join(metas.get("og:title", []))
    title, names = _without_site_name(whole_title, site_name, host)
    # A masthead is often an <h1> too.
    headlines = [text for text in reading.headlines if not _is_site_name(text, site_name, host)]
    return Document(
        lines=reading.lines,
        title=title,
        emphasised=" ".join(reading.emphasised + reading.headings + headlines[1:]),
        headline=" ".join(headlines[:1] or ([] if title else reading.headings[:1])),
        address=path,
        summary=" ".join((metas.get("description") or metas.get("og:description") or [])[:1]),
        tags=" ".join(
            [*(text for name in _TAG_METAS for text in metas.get(name, [])), *_tag_links(found["a"])]
        ),
        categories=" ".join(_category_links(reading.filing)),
        site_name=" ".join([site_name, *names]),
    )


def record_document(match: Match) -> Document:
    """A record's title is its title field, or else its heading."""
    if match.elements and match.elements[0].tag != json_trees.TAG:
        reading = read_record(match.elements)
    else:  # Of the source, a wrapper knows only the values. The rest of JSON is mostly ids and settings.
        reading = PageText(_without_addresses(texts_in(match.record)), [], [], [])
    headings = reading.headlines + reading.headings
    title_fields, tag_fields = _title_and_tag_fields(tuple(match.record))
    title = _text_of_fields(match.record, title_fields) or " ".join(headings[:1])
    # A title that was read from an attribute is not yet among the lines.
    shown = "".join(reading.lines)
    is_shown = title in shown or "".join(title.split()) in "".join(shown.split())
    return Document(
        lines=reading.lines if is_shown else [title, *reading.lines],
        title=title,
        headline=title,
        emphasised=" ".join(reading.emphasised + headings[1:]),
        # In so little text, a full tag's weight would put every tag above the title.
        summary=_text_of_fields(match.record, tag_fields),
        values="\n".join(texts_in(match.record)),
    )


def texts_in(value: Any) -> list[str]:
    """The strings in a value, in order, however deep its lists and records go."""
    if isinstance(value, str):
        return [value]
    texts, waiting, seen = [], [value], set()
    while waiting:
        value = waiting.pop()
        if isinstance(value, str):
            texts.append(value)
        elif id(value) not in seen:  # A spider's own item may hold itself.
            seen.add(id(value))
            if isinstance(value, list | tuple):
                waiting += reversed(value)
            elif isinstance(value, Mapping):
                waiting += reversed(list(value.values()))
    return texts


def _without_addresses(texts: list[str]) -> list[str]:
    return [text for text in texts if "://" not in text]


def _text_of_fields(record: Mapping[str, Any], names: Sequence[str]) -> str:
    """A nested record, such as a tag with its link, is read without its addresses."""
    texts: list[str] = []
    for value in map(record.__getitem__, names):
        texts += [value] if isinstance(value, str) else _without_addresses(texts_in(value))
    return " ".join(texts)


@lru_cache(maxsize=256)
def _title_and_tag_fields(names: tuple[str, ...]) -> tuple[list[str], list[str]]:
    return list(filter(_TITLE_FIELD.search, names)), list(filter(_TAG_FIELD.search, names))


def _title(titles: Iterable[Element]) -> str:
    for title in titles:
        if next(title.iterancestors("svg"), None) is None:
            return (title.text or "").strip()[:_MAX_TITLE_LENGTH]
    return ""


def metas_of(elements: Iterable[Element], wanted: Container[str] | None = None) -> dict[str, list[str]]:
    metas: dict[str, list[str]] = {}
    for meta in elements:
        name = (meta.get("property") or meta.get("name", "")).lower()
        if (name if wanted is None else name in wanted) and (content := meta.get("content")):
            metas.setdefault(name, []).append(content[:_MAX_TITLE_LENGTH])
    return metas


def _tag_links(links: list[Element]) -> list[str]:
    marked = [link for link in links if "tag" in link.get(b"rel", "")]
    addressed = [link for link in links if "/t" in (href := link.get(b"href", "")) and _TAG_PAGE.search(href)]
    return [link_text(link) for kind in (marked, addressed) if len(kind) <= _MAX_TAG_LINKS for link in kind]


def _category_links(boxes: list[Element]) -> Iterator[str]:
    for box in boxes:
        links = list(islice(box.iter("a"), _MAX_CATEGORY_LINKS + 1))
        if len(links) <= _MAX_CATEGORY_LINKS:
            yield from map(link_text, links)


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
