"""The items of an earlier crawl, from a JSON, JSON Lines, CSV or XML feed."""

from __future__ import annotations

import csv
import io
import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, TypeGuard

from lxml import etree

from ..documents.page import Element
from ..errors import LabelError
from ..examples.example import Label, LabelledRecord
from ..storage import PathLike
from .json_objects import json_objects, looks_like_json
from .table import read_table
from .text import decoded, read_bytes

MAX_FEED_BYTES = 256 * 2**20
_MAX_NESTING = 3


@dataclass(slots=True, eq=False)
class Item:
    origin: str
    #: Only the fields that hold something. Those of a nested object are named like `seller.name`.
    values: LabelledRecord


@dataclass
class Feed:
    name: str
    items: list[Item]
    #: CSV and XML hold only text, so lists and numbers have to be recognised.
    is_text_only: bool

    @property
    def fields(self) -> list[str]:
        return list(dict.fromkeys(name for item in self.items for name in item.values))


def read_feed(path: PathLike) -> Feed:
    name = str(path)
    data = read_bytes(path, "feed", MAX_FEED_BYTES)
    is_text_only = True
    if re.match(rb"(\xef\xbb\xbf)?\s*<", data):
        written = _xml_items(data, name)
    elif looks_like_json(text := decoded(data, name)):
        written, is_text_only = _json_items(text, name), False
    else:
        written = _csv_items(text, name)
    items = [Item(f"{name}, line {line}", values) for line, raw in written if (values := _labels(raw))]
    if not items:
        raise LabelError(f"{name} holds no items. A feed is JSON, JSON Lines, XML, or CSV with a header row.")
    return Feed(name, items, is_text_only)


def _json_items(text: str, name: str) -> Iterator[tuple[int, dict[str, Any]]]:
    for item in json_objects(text, name):
        if "page" in item and isinstance(item.get("records"), list):
            raise LabelError(
                f"{name} is a label file, not a feed. Leave out --feed; --refetch mends from it."
            )
        yield item.line, item


def _csv_items(text: str, name: str) -> Iterator[tuple[int, dict[str, Any]]]:
    csv.field_size_limit(MAX_FEED_BYTES)  # An item may hold a whole article.
    header, rows = read_table(text, name, is_header=bool) or (None, [])
    for row in rows:
        yield row.line, dict(zip(header.cells if header else (), row.cells, strict=True))


def _xml_items(data: bytes, name: str) -> Iterator[tuple[int, dict[str, Any]]]:
    try:
        for _, element in etree.iterparse(io.BytesIO(data), resolve_entities=False, remove_comments=True):
            parent = element.getparent()
            if parent is not None and parent.getparent() is None:
                if isinstance(item := _xml_value(element), dict):
                    yield element.sourceline, item
                element.clear()
    except etree.XMLSyntaxError as error:
        raise LabelError(f"{name} is not well-formed XML: {error.msg}. Is the feed whole?") from None


def _xml_value(element: Element) -> Any:
    """The inverse of Scrapy's exporter. The parser refuses nesting that recursion could not follow."""
    children = list(element.iterchildren(etree.Element))
    if not children:
        return None if element.text == "None" else element.text
    is_item = element.getparent() is element.getroottree().getroot()
    if not is_item and all(child.tag == "value" for child in children):
        return [_xml_value(child) for child in children]
    return {child.get("name", child.tag): _xml_value(child) for child in children}


def _labels(raw: dict[str, Any], prefix: str = "", depth: int = 0) -> LabelledRecord:
    """What a page could show. That leaves out booleans and lists of objects, such as keyword vectors."""
    labels: LabelledRecord = {}
    for name, value in raw.items():
        if not name.strip():
            continue
        if isinstance(value, dict) and depth < _MAX_NESTING:
            labels |= _labels(value, f"{prefix}{name}.", depth + 1)
        elif isinstance(value, list) and (entries := [entry for entry in value if _is_label(entry)]):
            labels[prefix + name] = entries
        elif _is_label(value):
            labels[prefix + name] = value
    return labels


def _is_label(value: object) -> TypeGuard[Label]:
    if isinstance(value, str):
        return bool(value.strip())
    return isinstance(value, int | float) and not isinstance(value, bool) and abs(value) < 1e100
