"""Sets fields on items of any type that itemadapter knows."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from itemadapter import ItemAdapter
from scrapy import Item
from scrapy.crawler import Crawler

from ..exporters.provenance import Provenance
from ..notices import Notices


class FieldWriter:
    """Each method says whether it set the field. If not, the item is unchanged, and the user is told once."""

    def __init__(self, crawler: Crawler) -> None:
        self._notices = Notices(crawler)
        self._provenance = Provenance.of(crawler)

    def add(self, item: Any, name: str, value: Any, setting: str | None = None) -> bool:
        """Set a field of ours, unless the user has a value there. `setting` is the one that renames it."""
        # A dataclass has every field from the start, so only a filled one can be told to be the user's.
        if name in item if isinstance(item, Mapping) else not is_blank(value_of(item, name)):
            self.leave_own(name, setting)
            return False
        return self.replace(item, name, value)

    def replace(self, item: Any, name: str, value: Any) -> bool:
        try:
            (item if type(item) is dict else ItemAdapter(item))[name] = value  # An adapter is slow to make.
        except KeyError:
            self.leave_undeclared(type(item), name)
        except Exception as error:  # Each library refuses with its own error: frozen items, validation.
            reason = str(error).strip() or type(error).__name__
            self._refuse(type(item), name, f"Let it be assigned, which a frozen class does not ({reason}).")
        else:
            self._provenance.note({name: value})
            return True
        return False

    def leave_own(self, name: str, setting: str | None) -> None:
        self._notices.count(f"fields_not_set/{name}")
        fix = f" To get both, give ours another name with {setting}." if setting else ""
        self._notices.warn_once(
            name, f'Items have a field "{name}" of your own, which is left as it is.{fix}'
        )

    def leave_undeclared(self, item_class: type, name: str) -> None:
        if not name.isidentifier():
            fix = "Rename that field, or use dict items."
        elif issubclass(item_class, Item):
            fix = f"Declare it: {name} = scrapy.Field()"
        else:
            fix = f"Declare it: {name}: typing.Any = None"
        self._refuse(item_class, name, fix)

    def _refuse(self, item_class: type, name: str, fix: str) -> None:
        self._notices.count(f"fields_not_set/{name}")
        message = f'{item_class.__name__} items cannot take the field "{name}", and go without it. {fix}'
        self._notices.warn_once((item_class, name), message)


def value_of(item: Any, name: str) -> Any:
    """The value of a field; None if the item lacks it or has not set it."""
    if isinstance(item, Mapping):
        return item.get(name)
    try:
        return ItemAdapter(item).get(name)
    except AttributeError:
        return None


def is_blank(value: Any) -> bool:
    return value is None or (isinstance(value, str | list | tuple | dict) and not value)
