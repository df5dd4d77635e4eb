"""Gives each item the class of its page, and the confidence in it."""

from __future__ import annotations

from typing import Any

from scrapy.crawler import Crawler

from ...relevance.classifier import most_likely
from ..component import Component
from ..items.fields import FieldWriter
from ..items.judge import PageJudge
from ..settings.options import text

_FIELDS = {"TREEWRAPPER_CLASS_FIELD": "page_class", "TREEWRAPPER_CONFIDENCE_FIELD": "class_confidence"}


class ClassifyPipeline(Component):
    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        self._judge = PageJudge.of(crawler)
        self._writer = FieldWriter(crawler)
        self._fields = {setting: text(crawler.settings, setting) or name for setting, name in _FIELDS.items()}

    def process_item(self, item: Any) -> Any:
        values: tuple[Any, Any] = (None, None)  # Still set, since CSV takes its columns from the first item.
        if probabilities := self._judge.probabilities_for(item):
            values = most_likely(probabilities)
            self._notices.count(f"classifier/items/{values[0]}")
        else:
            self._notices.count("classifier/unclassified_items")
            self._notices.warn_once(
                "unclassified",
                "Some items get no class: they did not come from an HTML page, or a pipeline with a "
                "priority under 20 replaced them with copies. Let such a pipeline run later.",
            )
        for (setting, name), value in zip(self._fields.items(), values, strict=True):
            self._writer.add(item, name, value, setting)
        return item
