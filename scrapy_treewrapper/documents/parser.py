"""HTML text as a tree, alike under every libxml2 that lxml comes with."""

from __future__ import annotations

import re
from functools import cache
from html.entities import html5, name2codepoint
from typing import Any, TypeAlias, cast

import lxml.html
from lxml import etree
from parsel import Selector

from ..errors import PageError

Element: TypeAlias = etree._Element

MAX_DEPTH = 2048
#: libxml2 has had an HTML5 tokenizer since 2.14. Older ones, as in lxml for Windows, know only HTML 4's
#: entities.
READS_HTML5 = etree.LIBXML_VERSION >= (2, 14)
#: Pages can hold these. XML cannot, not even as references, so lxml takes them in no text and no XPath.
NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")

_MOST_ERRORS_LOGGED = 100
_ENTITY = re.compile(r"<(script|style)\b.*?(?:</\1|\Z)|&([a-z][a-z0-9]{1,31};)", re.DOTALL | re.IGNORECASE)

#: An element of lxml's own class takes half as long to touch as one of lxml.html.
PLAIN_CLASSES = etree.ElementDefaultClassLookup()
#: For a tree that a spider shares. lxml.html calls Python to choose among the same classes.
HTML_CLASSES = etree.ElementNamespaceClassLookup(
    etree.ElementDefaultClassLookup(
        lxml.html.HtmlElement,
        lxml.html.HtmlComment,
        lxml.html.HtmlProcessingInstruction,
        lxml.html.HtmlEntity,
    )
)
HTML_CLASSES.get_namespace(None).update(
    {
        "form": lxml.html.FormElement,
        "input": lxml.html.InputElement,
        "label": lxml.html.LabelElement,
        "select": lxml.html.SelectElement,
        "textarea": lxml.html.TextareaElement,
    }
)


def parse_html(html: str) -> Element:
    # Strings read from JSON can hold half of a surrogate pair.
    body = for_this_parser(html).encode(errors="replace")
    root: Element = Selector(body=body or b" ", type="html").root
    return with_elements(root, PLAIN_CLASSES)


def with_elements(root: Element, classes: etree.ElementClassLookup) -> Element:
    """Choose the classes of the elements that are touched from now on."""
    parser = root.getroottree().parser
    if type(parser) is lxml.html.HTMLParser:
        parser.set_element_class_lookup(classes)
    return root


def for_this_parser(html: str) -> str:
    """`html`, with numbers for the entities that this libxml2 would not decode."""
    return html if READS_HTML5 else _ENTITY.sub(_as_numbers, html)


def parser_caveat(root: Element) -> str | None:
    """Why a tree that the caller parsed may be read differently here than on another machine."""
    if READS_HTML5:
        return None
    # It keeps the unknown entities as text, so its source has them escaped.
    source = str(Selector(root=root, type="html").get()).replace("&amp;", "&")
    entity = next((found[0] for found in _ENTITY.finditer(source) if _as_numbers(found) != found[0]), None)
    if entity is None:
        return None
    version = ".".join(map(str, etree.LIBXML_VERSION[:2]))
    return (
        f"This lxml comes with libxml2 {version}, which left HTML5 entities such as {entity} undecoded in "
        "the selector. Pass the response or its text, or install an lxml built on libxml2 2.14 or later."
    )


def errors_of_parser(root: Element) -> str | None:
    """None if it may not have told them all."""
    errors = cast(Any, root.getroottree().parser).error_log
    return "".join([one.message for one in errors]) if len(errors) < _MOST_ERRORS_LOGGED else None


def may_repeat_id(root: Element, name: str) -> bool:
    """Whether several elements may have this id. The parser complains of each that it meets again."""
    said = errors_of_parser(root) if _tells_repeated_ids() else None
    return said is None or f"ID {name} " in said


@cache
def _tells_repeated_ids() -> bool:
    return "ID twice " in (errors_of_parser(parse_html("<p id=twice><p id=twice>")) or "")


def is_too_deep(root: Element) -> bool:
    """The parser stops at its depth limit without a word, which leaves its last element that deep."""
    try:
        for _ in range(MAX_DEPTH - 1):
            root = root[-1]
    except IndexError:
        return False
    return True


def check_depth(root: Element, url: str) -> None:
    if not is_too_deep(root):
        return
    raise PageError(
        f"{url or 'The page'} is nested past the limit of {MAX_DEPTH:,} levels, where the HTML parser drops "
        "the rest of the page. Its tags are probably never closed."
    )


def _as_numbers(found: re.Match[str]) -> str:
    name = found[2]
    if name not in html5 or name == "apos;" or chr(name2codepoint.get(name[:-1], 0)) == html5[name]:
        return found[0]
    return "".join(f"&#{ord(character)};" for character in html5[name])
