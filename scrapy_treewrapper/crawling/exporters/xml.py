"""XML that is well-formed for any field name and any text, once it may hold values of ours."""

from __future__ import annotations

from collections.abc import Mapping
from functools import lru_cache
from typing import Any
from xml.parsers import expat
from xml.sax.saxutils import XMLGenerator
from xml.sax.xmlreader import AttributesImpl

from scrapy.exporters import XmlItemExporter

from ...documents.parser import NOT_IN_XML
from .base import Exporter
from .values import plain


class XmlExporter(Exporter, XmlItemExporter):
    def __init__(self, file: Any, **options: Any) -> None:
        super().__init__(file, **options)
        self._writer = _Writer(self.stream, self.encoding or "utf-8", {self.root_element, self.item_element})

    def export_item(self, item: Any) -> None:
        if self._provenance.has_values:
            self.xg = self._writer
        try:
            super().export_item(item)
        except Exception:  # Such as a field's serializer. The item stays as far as it got.
            self._writer.end_open_item()
            raise

    def serialize_field(self, field: Mapping[str, Any], name: str, value: Any) -> Any:
        serialized = super().serialize_field(field, name, value)
        if isinstance(self.fields_to_export, Mapping):  # Scrapy passes the field's title.
            name = next((own for own, title in self.fields_to_export.items() if title == name), name)
        return _none_as_empty(plain(serialized)) if self._provenance.is_ours(name, value) else serialized


class _Writer(XMLGenerator):
    """Where a field's name cannot be an element's, the attribute `name` keeps the original."""

    def __init__(self, stream: Any, encoding: str, chosen_by_user: set[str]) -> None:
        super().__init__(stream, encoding)
        self._feed_encoding = encoding
        self._chosen_by_user = chosen_by_user
        self._open: list[str] = []

    def startElement(self, name: str, attrs: AttributesImpl) -> None:
        tag = self._tag(name)
        self._open.append(name)
        super().startElement(tag, attrs if tag == name else AttributesImpl({"name": _writable(str(name))}))

    def endElement(self, name: str) -> None:
        del self._open[-1:]  # Scrapy's own writer opened the root.
        super().endElement(self._tag(name))

    def end_open_item(self) -> None:
        for name in self._open[::-1]:
            self.endElement(name)

    def characters(self, content: str) -> None:
        super().characters(_writable(content))

    def _tag(self, name: str) -> str:
        return name if name in self._chosen_by_user else _element_name(str(name), self._feed_encoding)


def _writable(text: str) -> str:
    return NOT_IN_XML.sub("\ufffd", text)


def _none_as_empty(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _none_as_empty(entry) for key, entry in value.items()}
    if isinstance(value, list):
        return [_none_as_empty(entry) for entry in value]
    return "" if value is None else value


@lru_cache(maxsize=1024)
def _element_name(name: str, encoding: str) -> str:
    tag = "".join(letter if _is_name(f"a{letter}a", encoding) else "_" for letter in name)
    return tag if _is_name(tag, encoding) else f"_{tag}"


def _is_name(tag: str, encoding: str) -> bool:
    """Asks expat, which allows fewer letters in a name than newer parsers do. A colon needs a namespace."""
    try:
        tag.encode(encoding)
        expat.ParserCreate().Parse(f"<{tag}/>", True)
    except (expat.ExpatError, UnicodeError):
        return False
    return ":" not in tag
