"""Passes records through a project's ItemLoader."""

from __future__ import annotations

from copy import copy
from typing import Any

from scrapy import Item
from scrapy.http import Response

from ..fetching.responses import is_html
from .classes import Undeclared, shape_of


class Loader:
    """`item_class` takes the place of the loader's own `default_item_class`."""

    def __init__(self, loader_class: Any, item_class: type | None, undeclared: Undeclared) -> None:
        item_class = item_class or loader_class.default_item_class
        #: Scrapy's default is a bare Item, which can take no field.
        self.item_class: type = dict if item_class is Item else item_class
        self._class = type(loader_class.__name__, (loader_class,), {"default_item_class": self.item_class})
        self._undeclared = undeclared

    def load(self, record: dict[str, Any], response: Response | None) -> Any:
        loader, shape = self._class(**_context(response)), shape_of(self.item_class)
        for key, value in record.items():
            if name := shape.field_for(key):
                loader.add_value(name, shape.converted(name, value, self._undeclared))
            else:
                self._undeclared(self.item_class, key)
        return loader.load_item()

    def process(self, name: str, value: Any, item: Any, response: Response) -> Any:
        """What the loader makes of `value` for a field of `item`, whose class may name the processors."""
        if value is None or value == []:
            return value
        loader = self._class(item=copy(item), **_context(response))
        loader.replace_value(name, value)
        return loader.get_output_value(name) if loader.get_collected_values(name) else None


def _context(response: Response | None) -> dict[str, Any]:
    # Without the selector, Scrapy's loader would parse the page again for each record.
    selector = response.selector if response is not None and is_html(response) else None
    return {"response": response, "selector": selector}
