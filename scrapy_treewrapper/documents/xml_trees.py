"""RSS, Atom and other XML as a tree whose names a path can spell: `dc:Creator` is `dc-creator`."""

from __future__ import annotations

import re
from html import escape, unescape

from lxml import etree

from .json_trees import without_entities
from .parser import NOT_IN_XML, Element

_START = re.compile(
    r"[\s\ufeff]*(<\?xml\b)?(?:[^<>]*>)??(?:\s*(?:<[?!](?:[^<>\[]|\[[^\]]*\])*>))*\s*<([\w:.-]+)"
).match
_ROOTS = ("rss", "feed", "rdf:rdf", "urlset", "sitemapindex", "opml")
_HTML = frozenset("html head body div span p a ul ol li table tr td h1 h2 h3 article section main".split())
_AMPERSAND = re.compile(
    r"<!\[CDATA\[.*?(?:\]\]>|\Z)|&(?!(?:amp|lt|gt|quot|apos|#\d+|#x[\da-fA-F]+);)(\w+;)?", re.DOTALL
)
#: HTML takes these numbers for the characters of Windows-1252.
_AS_IN_HTML = {code: unescape(f"&#{code};") for code in range(128, 160)}
_PROLOGUE = 4096


def looks_like_xml(text: str, content_type: str) -> bool:
    is_declared = "xml" in content_type and "html" not in content_type
    if not is_declared and not text[:200].lstrip("\ufeff \t\r\n").startswith(("<?xml", "<rss", "<feed")):
        return False
    found = _START(text, 0, _PROLOGUE)
    return bool(
        found and found[2].lower() not in _HTML and (is_declared or found[1] or found[2].lower() in _ROOTS)
    )


def tree_of_xml(text: str) -> tuple[Element, str]:
    """The tree, and the first fault in the text, if it has any. No entity of its own is ever expanded."""
    # Feeds are often written with HTML's entities, and with a bare "&".
    text = _AMPERSAND.sub(lambda found: found[0] if found[0][0] == "<" else escape(unescape(found[0])), text)
    parser = etree.XMLParser(
        encoding="utf-8", recover=True, resolve_entities=False, huge_tree=True, remove_pis=True
    )
    try:
        root = etree.fromstring(
            NOT_IN_XML.sub(" ", text).lstrip("\ufeff \t\r\n").encode(errors="replace"), parser
        )
    except etree.XMLSyntaxError as error:
        return etree.Element("xml"), str(error)
    if root is None:
        return etree.Element("xml"), "it has no element"
    is_rss = _plain(str(root.tag), None).endswith(("rss", "rdf"))
    for element in root.iter(etree.Element):
        names = {uri: prefix for prefix, uri in element.nsmap.items()} if element.attrib else {}
        attributes = [
            (_plain(str(name), names.get(str(name)[1:].partition("}")[0])), value)
            for name, value in element.items()
        ]
        element.attrib.clear()
        element.attrib.update(attributes)
        # Feeds write even a plain title as HTML.
        if (is_rss or element.get("type") == "html") and (text := element.text or "") and "<" not in text:
            element.text = NOT_IN_XML.sub(" ", without_entities(text.translate(_AS_IN_HTML)))
        element.tag = _plain(str(element.tag), element.prefix if element.prefix != root.prefix else None)
    etree.cleanup_namespaces(root)
    faults = (
        f"line {error.line}: {error.message}" for error in parser.error_log if error.level_name == "FATAL"
    )
    return root, next(faults, "")


def _plain(name: str, prefix: str | None) -> str:
    name = name.rpartition("}")[2]
    return re.sub(
        r"^(?![a-z_])|[^a-z0-9_-]", "_", (f"{prefix}-{name}" if prefix else name).replace(":", "-").lower()
    )
