"""Records on their way to becoming items."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from typing import Any, TypeAlias, TypedDict

from itemadapter import ItemAdapter
from itemloaders import ItemLoader
from scrapy.crawler import Crawler
from scrapy.http import Response
from scrapy.utils.misc import load_object

from ...documents.text import collapse
from ..exporters.provenance import Provenance
from ..notices import Notices
from ..reading.catalogue import check_name
from ..settings.options import Options, SettingError
from .classes import shape_of
from .fields import FieldWriter, is_blank, value_of
from .loaders import Loader
from .marks import RecordMarks, combined

Vector: TypeAlias = list[tuple[str, float]]

_RENAMING = "TREEWRAPPER_KEYWORDS_FIELD"
_AN_ITEM_CLASS = "a dict, scrapy.Item, dataclass, attrs or pydantic class"


class _Origin(TypedDict, total=False):
    #: The address of the record's page, and a name for its list. Only changes are told by them.
    url: str
    list: str


class Row(_Origin):
    """Built-in types only, since a row travels in `Request.meta` through disk and Redis queues."""

    wrapper: str
    record: dict[str, Any]
    #: The fields that say where the record came from.
    source: dict[str, Any]
    vector: Vector | None
    #: By wrapper, the encoding in which to request the links that it found.
    encodings: dict[str, str]
    marks: RecordMarks


class ItemMaker:
    def __init__(self, crawler: Crawler, options: Options, wrappers: Collection[str]) -> None:
        self._notices = Notices(crawler)
        self._writer = FieldWriter(crawler)
        self._provenance = Provenance.of(crawler)
        self._keywords_field = options.keywords_field
        self._are_keywords_chosen = options.are_keywords_chosen
        self._problems_field = options.problems_field
        self._repaired_field = options.repaired_field
        self._classes = _by_wrapper("TREEWRAPPER_ITEM_CLASS", options.item_classes, wrappers)
        self._merge_targets = _by_wrapper("TREEWRAPPER_MERGE_INTO", options.merge_into, wrappers)
        loaders = _by_wrapper(
            "TREEWRAPPER_ITEM_LOADER",
            options.item_loaders,
            wrappers,
            lambda found: issubclass(found, ItemLoader),
            "an ItemLoader class",
        )
        self._loaders = {
            name: Loader(loader, self._classes.get(name), self._writer.leave_undeclared)
            for name, loader in loaders.items()
        }

    def as_dict(self, row: Row) -> dict[str, Any]:
        values = row["record"] | row["source"]
        self._provenance.note(values)
        if row["vector"] is not None:
            self._writer.add(values, self._keywords_field, _as_field(row["vector"]), _RENAMING)
        self.mark(values, [row["marks"]])
        return values

    def mark(self, item: Any, parts: list[RecordMarks]) -> None:
        """Note on `item` what is known about the records that went into it."""
        if self._problems_field:
            problems = combined(parts)["problems"]
            self._writer.add(item, self._problems_field, problems, "TREEWRAPPER_PROBLEMS_FIELD")
        if name := self._repaired_field:
            is_repaired = any(part["repaired"] for part in parts)
            if value_of(item, name) is False and not isinstance(item, Mapping):  # The class's default.
                self._writer.replace(item, name, is_repaired)
            else:
                self._writer.add(item, name, is_repaired, "TREEWRAPPER_REPAIRED_FIELD")

    def as_item(self, row: Row, response: Response | None) -> Any:
        values = self.as_dict(row)
        loader, item_class = self._loaders.get(row["wrapper"]), self._classes.get(row["wrapper"])
        if item_class:  # It may have names of its own for the record's fields.
            self._provenance.note(dict.fromkeys(filter(None, map(shape_of(item_class).field_for, values))))
        try:
            if loader:
                item = loader.load(row["record"], response)
                for name in [name for name in values if name not in row["record"]]:
                    self._writer.replace(item, name, values[name])
                return item
            return shape_of(item_class).make(values, self._writer.leave_undeclared) if item_class else values
        except Exception as error:
            doing = f"make a {(loader.item_class if loader else item_class or dict).__name__}"
            self._notices.failure(f"{row['wrapper']}/errors", f"{doing}, so this record stays a dict", error)
            return values

    def takes(self, item: Any, wrapper: str) -> bool:
        """Whether the records of this wrapper are to be merged into such an item."""
        return isinstance(item, self._merge_targets.get(wrapper, object))

    def merge(self, row: Row, item: Any, response: Response) -> None:
        """Give `item` the row's values, wherever it has none of its own."""
        shape, loader = shape_of(item.__class__), self._loaders.get(row["wrapper"])
        for key, value in (row["record"] | row["source"]).items():
            name = shape.field_for(key)
            if name is None:
                self._writer.leave_undeclared(type(item), key)
            elif is_blank(value_of(item, name)):
                try:
                    value = shape.converted(name, value, self._writer.leave_undeclared)
                    if loader and key in row["record"]:
                        value = loader.process(name, value, item, response)
                except Exception as error:
                    doing = f'merge the field "{name}" into a {type(item).__name__}'
                    self._notices.failure(f"{row['wrapper']}/errors", doing, error)
                else:
                    self._writer.replace(item, name, value)

    def wants_vector(self, item: Any) -> bool:
        """For what a callback yields. A record that it was handed has one already."""
        declared = shape_of(item.__class__).declared or ()
        if not (self._are_keywords_chosen or self._keywords_field in declared):
            return False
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


def paired(items: Sequence[Any], rows: Sequence[Row]) -> list[Row]:
    """A row for each item: the only one, the one with the same text in a field, or the next that is left."""
    if len(rows) == 1:
        return [rows[0] for _ in items]
    by_field = (_by_text(items, rows, name) for name in rows[0]["record"])
    places = max(by_field, key=len, default={})
    places = places if 2 * len(places) >= len(items) else {}  # A few may agree by chance.
    left = iter(sorted(set(range(len(rows))).difference(places.values())))
    return [rows[places[number] if number in places else next(left)] for number in range(len(items))]


def _by_text(items: Sequence[Any], rows: Sequence[Row], name: str) -> dict[int, int]:
    """For each item whose text in this field is that of one row, and of no other item: that row's place."""
    own = _places_of(value_of(one, shape_of(one.__class__).field_for(name) or name) for one in items)
    theirs = _places_of(row["record"][name] for row in rows)
    return {place: theirs[text] for text, place in own.items() if text in theirs}


def _places_of(values: Iterable[Any]) -> dict[str, int]:
    texts = [collapse(value) if isinstance(value, str) else "" for value in values]
    counts = Counter(texts)
    return {text: place for place, text in enumerate(texts) if text and counts[text] == 1}


def _as_field(vector: Vector) -> list[dict[str, Any]]:
    return [{"word": word, "relevance": relevance} for word, relevance in vector]


def _by_wrapper(
    setting: str,
    given: dict[str, Any],
    wrappers: Collection[str],
    is_right: Callable[[type], bool] = ItemAdapter.is_item_class,
    wanted: str = _AN_ITEM_CLASS,
) -> dict[str, type]:
    """The class that `setting` gives to each wrapper, if any."""
    classes = {}
    for name, path in given.items():
        if name != "*":
            check_name(name, wrappers, setting)
        try:
            classes[name] = load_object(path)
        except (ImportError, NameError, TypeError, ValueError) as error:
            raise SettingError(f"{setting}: cannot import {path!r}: {error}.") from None
        if not isinstance(classes[name], type) or not is_right(classes[name]):
            raise SettingError(f"{setting}: {path!r} is not {wanted}.")
    return {name: found for name in wrappers if (found := classes.get(name) or classes.get("*"))}
