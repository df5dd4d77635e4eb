"""Records on their way to becoming items."""

from __future__ import annotations

from collections.abc import Collection
from typing import Any, TypeAlias, TypedDict

from itemadapter import ItemAdapter
from scrapy.crawler import Crawler
from scrapy.utils.misc import load_object

from ..items import FieldWriter, is_blank, value_of
from ..notices import Notices
from ..settings import Options, SettingError
from .catalogue import check_name

Vector: TypeAlias = list[tuple[str, float]]

_RENAMING = "TREEWRAPPER_KEYWORDS_FIELD"


class Row(TypedDict):
    """Built-in types only, since a row travels in `Request.meta` through disk and Redis queues."""

    wrapper: str
    record: dict[str, Any]
    #: The fields that say where the record came from.
    source: dict[str, Any]
    vector: Vector | None


class ItemMaker:
    def __init__(self, crawler: Crawler, options: Options, wrappers: Collection[str]) -> None:
        self._notices = Notices(crawler)
        self._writer = FieldWriter(crawler)
        self._keywords_field = options.keywords_field
        self._classes = {}
        for name, wanted in options.item_classes.items():
            if name != "*":
                check_name(name, wrappers, "TREEWRAPPER_ITEM_CLASS")
            self._classes[name] = _item_class(wanted)

    def as_dict(self, row: Row) -> dict[str, Any]:
        values = row["record"] | row["source"]
        if row["vector"] is not None:
            self._writer.add(values, self._keywords_field, _as_field(row["vector"]), _RENAMING)
        return values

    def as_item(self, row: Row) -> Any:
        values = self.as_dict(row)
        if not (found := self._classes.get(row["wrapper"]) or self._classes.get("*")):
            return values
        item_class, declared = found
        accepted = {name: value for name, value in values.items() if declared is None or name in declared}
        for name in values.keys() - accepted.keys():
            self._writer.leave_undeclared(item_class, name)
        try:
            return item_class(**accepted)
        except Exception as error:
            doing = f"make a {item_class.__name__}, so this record stays a dict"
            self._notices.failure(f"{row['wrapper']}/errors", doing, error)
            return values

    def merge(self, row: Row, item: Any) -> None:
        """Give `item` the row's values, wherever it has none of its own."""
        for name, value in (row["record"] | row["source"]).items():
            if is_blank(value_of(item, name)):
                self._writer.replace(item, name, list(value) if isinstance(value, list) else value)

    def lacks_vector(self, item: Any) -> bool:
        """False for a record that the callback was handed and now yields."""
        value = value_of(item, self._keywords_field)
        if not isinstance(value, list):
            return True
        if not value:
            return not isinstance(item, dict)
        return not (isinstance(value[0], dict) and value[0].keys() == {"word", "relevance"})

    def annotate(self, item: Any, vector: Vector, merged: list[Row]) -> None:
        if any(self._keywords_field in row["record"] for row in merged):
            self._writer.leave_own(self._keywords_field, _RENAMING)
        else:
            self._writer.add(item, self._keywords_field, _as_field(vector), _RENAMING)


def _as_field(vector: Vector) -> list[dict[str, Any]]:
    return [{"word": word, "relevance": relevance} for word, relevance in vector]


def _item_class(wanted: Any) -> tuple[type, frozenset[str] | None]:
    """The class, and its fields if it declares them."""
    try:
        item_class = load_object(wanted)
    except (ImportError, NameError, TypeError, ValueError) as error:
        raise SettingError(f"TREEWRAPPER_ITEM_CLASS: cannot import {wanted!r}: {error}.") from None
    if not isinstance(item_class, type) or not ItemAdapter.is_item_class(item_class):
        raise SettingError(
            f"TREEWRAPPER_ITEM_CLASS: {wanted!r} is not a dict, scrapy.Item, dataclass, "
            "attrs or pydantic class."
        )
    declared = ItemAdapter.get_field_names_from_class(item_class)
    return item_class, None if declared is None else frozenset(declared)
