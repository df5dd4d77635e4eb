"""Rewrites the markup in the item fields that TREEWRAPPER_REWRITE names."""

from __future__ import annotations

import os
from typing import Any

from scrapy.crawler import Crawler

from ...rewriting import Rules
from ...rewriting.rules_file import RULES_FILE
from ..component import Component
from ..items.fields import FieldWriter, is_blank, value_of
from ..settings.locations import read_stored
from ..settings.options import SettingError, mapping, text_list

SETTING = "TREEWRAPPER_REWRITE"


class RewritePipeline(Component):
    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        self._rules = {
            field: _load(field, given) for field, given in mapping(crawler.settings, SETTING).items()
        }
        self._writer = FieldWriter(crawler)
        self._has_items = False
        self._fields_with_text: set[str] = set()

    def process_item(self, item: Any) -> Any:
        self._has_items = True
        for field in self._rules:
            value = value_of(item, field)
            if isinstance(value, str | list | tuple) and not is_blank(value):
                self._fields_with_text.add(field)
                self._rewrite(item, field, value)
        return item

    def close_spider(self) -> None:
        for field in self._rules:
            if self._has_items and field not in self._fields_with_text:
                self._notices.warn_once(
                    field, f'{SETTING} names "{field}", but no item had text in that field.'
                )

    def _rewrite(self, item: Any, field: str, value: Any) -> None:
        rewritten = value
        try:
            for rules in self._rules[field]:
                rewritten = rules(rewritten)
        except Exception as error:  # One bad value costs neither its item nor the crawl.
            self._notices.failure(
                f"rewrite/{field}/failed", f'rewrite "{field}", which is left as it was', error
            )
            return
        if rewritten == value:
            self._notices.count(f"rewrite/{field}/unchanged")
        elif self._writer.replace(item, field, rewritten):
            self._notices.count(f"rewrite/{field}/changed")


def _load(field: str, given: object) -> list[Rules]:
    name = f'{SETTING}["{field}"]'
    locations = text_list({name: [given] if isinstance(given, str | os.PathLike) else given}, name)
    if not locations:
        raise SettingError(f"{name} must name a rules file, or a list of them.")
    stored = (read_stored(location, RULES_FILE) for location in locations)
    return [Rules.from_json(RULES_FILE.parse(data, origin), origin) for data, origin in stored]
