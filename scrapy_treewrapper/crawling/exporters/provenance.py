"""Tells our values from those of the project, which a feed must leave as Scrapy writes them.

Items hold only built-in types, which cannot carry a mark, and callbacks and pipelines copy values freely. So
a crawl notes what it hands out, and a feed looks each field up.
"""

from __future__ import annotations

import re
from collections import OrderedDict
from collections.abc import Hashable, Mapping
from typing import Any
from weakref import WeakKeyDictionary

from itemadapter import ItemAdapter, is_item
from scrapy.crawler import Crawler

from .formats import JSON_FORMATS

#: What a spreadsheet would run. Apostrophes count too, so that taking one off again is never ambiguous.
FORMULA = re.compile(r"'*(?:[\t\r]|\s*[=+\-@＝＋－＠])")
#: A value reaches its feed soon after it was handed out, so the latest traces are enough.
_MOST_TRACES = 100_000
#: A formula is known by this much of its start, and so also when more text has been added to it.
_FORMULA_START = 32
_SCALARS, _LISTS, _RECORDS = (str, int, float), (list, tuple), (dict, Mapping)
_BY_CRAWLER: WeakKeyDictionary[Crawler, Provenance] = WeakKeyDictionary()


class Provenance:
    """A field is ours once the add-on has filled one of its name, or one of our values has shown up in it."""

    def __init__(self, follows_values: bool = True) -> None:
        self._follows_values = follows_values
        self._fields: set[str] = set()
        self._traces: OrderedDict[int, None] = OrderedDict()

    @classmethod
    def of(cls, crawler: Crawler) -> Provenance:
        if crawler not in _BY_CRAWLER:
            # JSON writes our values as it does any others, so it never asks whose they are.
            formats = {feed.get("format") for feed in crawler.settings.getdict("FEEDS").values()}
            _BY_CRAWLER[crawler] = cls(not formats or not formats <= {*JSON_FORMATS})
        return _BY_CRAWLER[crawler]

    @property
    def has_values(self) -> bool:
        """Whether the add-on has handed out anything in this crawl so far."""
        return bool(self._fields)

    def note(self, fields: Mapping[str, Any]) -> None:
        self._fields.update(fields)
        if not self._follows_values:
            return
        for part in _parts(fields):
            self._traces[trace := hash(part)] = None
            self._traces.move_to_end(trace)
        while len(self._traces) > _MOST_TRACES:
            self._traces.popitem(last=False)

    def is_ours(self, name: str, value: Any) -> bool:
        if self._fields and name not in self._fields and any(map(self._is_traced, _parts(value))):
            self._fields.add(name)  # So that the rest of the column has the same form.
        return name in self._fields

    def _is_traced(self, part: Hashable) -> bool:
        if isinstance(part, str):  # A lone sign is no formula.
            return any(hash(part[:end]) in self._traces for end in range(2, len(part) + 1))
        return hash(part) in self._traces


def _parts(value: Any) -> set[Hashable]:
    """What Scrapy would write otherwise than we do: formulas, lists of scalars, and records by their keys."""
    parts: set[Hashable] = set()
    values = [value]
    for value in values:  # It grows by what each value holds.
        if isinstance(value, str):
            if FORMULA.match(value):
                parts.add(value.strip()[:_FORMULA_START].casefold())
        elif value is None or isinstance(value, _SCALARS):
            continue
        elif len(values) > _MOST_TRACES:  # A value of the project's may even hold itself.
            break
        elif isinstance(value, _LISTS):
            if value and isinstance(value[0], _SCALARS):
                parts.add(tuple(map(str, value)))
            values += value
        elif isinstance(value, _RECORDS):
            if value:
                parts.add(frozenset(value))
            values += value.values()
        elif is_item(value):
            values.append(ItemAdapter(value))
    return parts
