"""JSON and JSON Lines in which no item goes missing and no number is invalid."""

from __future__ import annotations

import codecs
from typing import Any

from scrapy.exporters import JsonItemExporter, JsonLinesItemExporter

from .failures import Supervised
from .values import Encoder, plain


class _Encoder(Encoder):
    def __init__(self, encoding: str | None, options: dict[str, Any]) -> None:
        options = {"allow_nan": False, **options}
        super().__init__(**options)
        self._encoding = codecs.lookup(encoding or "utf-8").name  # An unknown one fails now, and once.
        self._escaping = Encoder(**{**options, "ensure_ascii": True})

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


class JsonExporter(Supervised, JsonItemExporter):
    def __init__(self, file: Any, **options: Any) -> None:
        super().__init__(file, **options)
        self.encoder = _Encoder(self.encoding, self._kwargs)


class JsonLinesExporter(Supervised, JsonLinesItemExporter):
    def __init__(self, file: Any, **options: Any) -> None:
        super().__init__(file, **options)
        self.encoder = _Encoder(self.encoding, self._kwargs)
