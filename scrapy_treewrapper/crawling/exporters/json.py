"""JSON and JSON Lines from which no item goes missing, once they may hold values of ours."""

from __future__ import annotations

import codecs
from typing import Any

from scrapy.exporters import JsonItemExporter, JsonLinesItemExporter
from scrapy.utils.serialize import ScrapyJSONEncoder

from .base import Exporter
from .provenance import Provenance
from .values import Encoder, plain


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


class JsonExporter(Exporter, JsonItemExporter):
    def __init__(self, file: Any, **options: Any) -> None:
        super().__init__(file, **options)
        self.encoder = _RescuingEncoder(self._provenance, self.encoding, self._kwargs)


class JsonLinesExporter(Exporter, JsonLinesItemExporter):
    def __init__(self, file: Any, **options: Any) -> None:
        super().__init__(file, **options)
        self.encoder = _RescuingEncoder(self._provenance, self.encoding, self._kwargs)
