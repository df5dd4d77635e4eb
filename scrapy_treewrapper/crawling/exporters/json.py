"""JSON and JSON Lines from which no item goes missing, once they may hold values of ours."""

from __future__ import annotations

import codecs
from collections.abc import Iterable
from typing import Any

from scrapy.exporters import BaseItemExporter, JsonItemExporter, JsonLinesItemExporter
from scrapy.utils.serialize import ScrapyJSONEncoder

from .base import Exporter
from .provenance import Provenance
from .values import Encoder, needs_no_serializing, plain


class _RescuingEncoder(ScrapyJSONEncoder):
    """Steps in only where Scrapy would lose the item."""

    def __init__(self, provenance: Provenance, encoding: str | None, options: dict[str, Any]) -> None:
        super().__init__(**options)
        self._provenance = provenance
        self._encoding = codecs.lookup(encoding or "utf-8").name  # An unknown one fails now, and once.
        self._lenient = Encoder(**{**options, "ensure_ascii": True})

    def encode(self, o: Any) -> str:
        try:
            text = super().encode(o)
            text.encode(self._encoding)
        except (TypeError, ValueError):
            if not self._provenance.has_values:
                raise
            return self._lenient.encode(plain(o))
        return text


class _JsonBase(Exporter, BaseItemExporter):
    def __init__(self, file: Any, **options: Any) -> None:
        super().__init__(file, **options)
        self.encoder: Any = _RescuingEncoder(self._provenance, self.encoding, self._kwargs)

    def get_serialized_fields(self, item: Any, *more: Any, **options: Any) -> Iterable[tuple[str, Any]]:
        if type(item) is dict and self.fields_to_export is None and needs_no_serializing(item, self):
            return item.items()
        return super().get_serialized_fields(item, *more, **options)


class JsonExporter(_JsonBase, JsonItemExporter):
    pass


class JsonLinesExporter(_JsonBase, JsonLinesItemExporter):
    pass
