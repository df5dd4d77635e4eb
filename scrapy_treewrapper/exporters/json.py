"""JSON and JSON Lines in which no item goes missing and no number is invalid."""

from __future__ import annotations

from typing import Any

from scrapy.exporters import JsonItemExporter, JsonLinesItemExporter
from scrapy.utils.serialize import ScrapyJSONEncoder

from .values import plain


class _Encoder(ScrapyJSONEncoder):
    def __init__(self, encoding: str | None, options: dict[str, Any]) -> None:
        options = {"allow_nan": False, **options}
        super().__init__(**options)
        self._encoding = encoding or "utf-8"
        self._escaping = ScrapyJSONEncoder(**{**options, "ensure_ascii": True})

    def encode(self, o: Any) -> str:
        try:
            text = super().encode(o)
        except (TypeError, ValueError):  # Rare, so the usual item is not walked twice.
            text = super().encode(o := plain(o))
        try:
            text.encode(self._encoding)
        except UnicodeEncodeError:
            return self._escaping.encode(o)
        return text


class JsonExporter(JsonItemExporter):
    def __init__(self, file: Any, **options: Any) -> None:
        super().__init__(file, **options)
        self.encoder = _Encoder(self.encoding, self._kwargs)


class JsonLinesExporter(JsonLinesItemExporter):
    def __init__(self, file: Any, **options: Any) -> None:
        super().__init__(file, **options)
        self.encoder = _Encoder(self.encoding, self._kwargs)
