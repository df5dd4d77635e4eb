"""HTML and XML as terms, and back."""

from __future__ import annotations

import re
from collections.abc import Mapping
from html import escape
from typing import Any
from xml.parsers import expat

from lxml import etree
from lxml.html import defs

from ..documents.inputs import MAX_PAGE_BYTES, check_size
from ..errors import PageError
from .terms import COMMENT, DECLARATION, TEXT, TOP, Attributes, Term, text_node, walk

SYNTAXES = ("html", "xml")
MAX_DEPTH = 2048
MAX_NODES = 2_000_000

_RAW_TEXT = frozenset({"script", "style", "xmp", "iframe", "noembed", "noframes"})
_DOCUMENT_TAGS = frozenset({"html", "head", "body"})
_FIRST_TAG = re.compile(r"<!--.*?(?:-->|\Z)|<(!doctype|\?xml|[^\W\d][^\s/>]*)", re.IGNORECASE | re.DOTALL)
_XML_ATTRIBUTE = {ord(space): f"&#{ord(space)};" for space in "\t\n\r"}


def guess_syntax(source: str) -> str:
    """XML if the source says so, or is well formed and starts with a tag that HTML does not have."""
    first = _first_tag(source)
    if first == "?xml":
        return "xml"
    if first in defs.tags or first in ("", "!doctype", "main") or "-" in first:
        return "html"
    try:
        parse(source, "xml", "")
    except PageError:
        return "html"
    return "xml"


def parse(source: str, syntax: str, origin: str) -> Term:
    """The tree of a document or fragment, under a TOP node. `origin` names it in messages."""
    check_size(len(source), origin)
    body = _as_bytes(source)
    if syntax == "xml":
        return _parse_xml(body, origin)
    is_document = _first_tag(source) in {"!doctype", "?xml", *_DOCUMENT_TAGS}
    builder = _HtmlBuilder(origin, frozenset() if is_document else _DOCUMENT_TAGS)
    parser = etree.HTMLParser(target=builder, encoding="utf-8", huge_tree=True)  # type: ignore[arg-type]
    # Without <body>, a fragment's leading text would be put in a paragraph.
    etree.fromstring(body if is_document else b"<body>" + body, parser)
    return builder.close()


def serialize(tree: Term, syntax: str) -> str:
    is_html = syntax == "html"
    parts, parents = [], [TOP]
    for node, entering in walk(tree):
        tag = node.label
        if tag.startswith("#"):
            if entering and tag == TEXT:
                is_raw = is_html and parents[-1] in _RAW_TEXT
                parts.append(_raw(node.text, parents[-1]) if is_raw else escape(node.text, quote=False))
            elif entering:
                parts.append(f"<!--{node.text}-->" if tag == COMMENT else node.text)
            continue
        is_empty = tag in defs.empty_tags if is_html else not node.children
        if entering:
            parents.append(tag)
            attributes = "".join([f' {name}="{_quoted(value, is_html)}"' for name, value in node.attributes])
            parts.append(f"<{tag}{attributes}{'/' if is_empty and not is_html else ''}>")
        else:
            parents.pop()
            parts.append("" if is_empty else f"</{tag}>")
    return "".join(parts)


def xml_flaw(source: str) -> str | None:
    """Why a reader that knows namespaces would refuse this XML, if it would."""
    try:
        expat.ParserCreate("utf-8", namespace_separator=" ").Parse(_as_bytes(source).lstrip(), True)
    except expat.ExpatError as error:
        return expat.ErrorString(error.code)
    return None


def _as_bytes(source: str) -> bytes:
    return source.removeprefix("\ufeff").encode(errors="replace")


def _first_tag(source: str) -> str:
    return next((found[1].lower() for found in _FIRST_TAG.finditer(source) if found[1]), "")


def _raw(text: str, tag: str) -> str:
    """Text for an element that knows no entities, made unable to close that element."""
    return re.sub(rf"<(?=/{tag})|<\Z", r"<\\", text, flags=re.IGNORECASE)


def _quoted(value: str, is_html: bool) -> str:
    quoted = escape(value, quote=False).replace('"', "&quot;")
    return quoted if is_html else quoted.translate(_XML_ATTRIBUTE)


class _Builder:
    """Builds terms from a parser's events."""

    def __init__(self, origin: str) -> None:
        self._origin = origin
        self._open: list[tuple[str, Attributes, list[Term]]] = [(TOP, (), [])]
        self._text: list[str] = []
        self._nodes = self._characters = 0

    def start(self, tag: str, attributes: Mapping[str, str]) -> None:
        self._end_text()
        if len(self._open) > MAX_DEPTH:
            raise PageError(f"{self._origin} is nested past the limit of {MAX_DEPTH:,} levels.")
        self._open.append((tag, tuple(attributes.items()), []))

    def end(self, tag: str) -> None:
        self._end_text()
        tag, attributes, children = self._open.pop()
        self._add(Term(tag, children, attributes))

    def data(self, text: str) -> None:
        self._text.append(text)
        self._characters += len(text)
        if self._characters > MAX_PAGE_BYTES:  # Only entities can get here.
            check_size(self._characters, self._origin)

    def comment(self, text: str) -> None:
        self._end_text()
        self._add(Term(COMMENT, text=text))

    def pi(self, target: str, data: str | None) -> None:
        self.declare(f"<?{target} {data}?>" if data else f"<?{target}?>")

    def doctype(self, name: str | None, public: str | None, system: str | None) -> None:
        source = f' PUBLIC "{public}"' if public else " SYSTEM" if system else ""
        address = f' "{system.replace(chr(34), "%22")}"' if system else ""
        self.declare(f"<!DOCTYPE {name or 'html'}{source}{address}>")

    def declare(self, written: str) -> None:
        self._end_text()
        self._add(Term(DECLARATION, text=written + ("\n" if len(self._open) == 1 else "")))

    def close(self) -> Term:
        while len(self._open) > 1:
            _Builder.end(self, "")
        self._end_text()
        return Term(TOP, self._open[0][2])

    def _end_text(self) -> None:
        if self._text:
            self._add(text_node("".join(self._text)))
            self._text.clear()

    def _add(self, node: Term) -> None:
        self._nodes += 1
        if self._nodes > MAX_NODES:
            raise PageError(
                f"{self._origin} is past the limit of {MAX_NODES:,} elements and texts. Split it."
            )
        self._open[-1][2].append(node)


class _HtmlBuilder(_Builder):
    def __init__(self, origin: str, implied: frozenset[str]) -> None:
        super().__init__(origin)
        self._implied = implied

    def start(self, tag: str, attributes: Mapping[str, str]) -> None:
        if tag not in self._implied:
            super().start(tag, attributes)

    def end(self, tag: str) -> None:
        if tag not in self._implied and len(self._open) > 1:
            super().end(tag)


def _parse_xml(body: bytes, origin: str) -> Term:
    """Expat leaves prefixes as they were written, and opens no file or address by itself."""

    def refuse_entity(*_: Any) -> int:
        raise PageError(
            f"{origin}, line {parser.CurrentLineNumber}: an entity is defined outside the document, and "
            "those are never read. Write its text in its place."
        )

    def declare_xml(version: str, encoding: str | None, _: int) -> None:
        builder.pi("xml", f'version="{version}"' + (f' encoding="{encoding}"' if encoding else ""))

    builder = _Builder(origin)
    parser = expat.ParserCreate("utf-8")
    parser.buffer_text = True
    parser.StartElementHandler = builder.start
    parser.EndElementHandler = builder.end
    parser.CharacterDataHandler = builder.data
    parser.CommentHandler = builder.comment
    parser.ProcessingInstructionHandler = builder.pi
    parser.XmlDeclHandler = declare_xml
    parser.StartDoctypeDeclHandler = lambda name, system, public, _: builder.doctype(name, public, system)
    parser.ExternalEntityRefHandler = parser.SkippedEntityHandler = refuse_entity
    stripped = body.lstrip()  # A blank line above the declaration is common, and harms nothing.
    try:
        parser.Parse(stripped, True)
    except expat.ExpatError as error:
        line = error.lineno + body.count(b"\n", 0, len(body) - len(stripped))
        raise PageError(
            f"{origin}, line {line}: not well-formed XML ({expat.ErrorString(error.code)})."
        ) from None
    return builder.close()
