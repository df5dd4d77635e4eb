"""The items of an earlier crawl, from a JSON, JSON Lines, CSV or XML feed."""

from __future__ import annotations

import ast
import csv
import io
import json
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice
from typing import Any, TypeGuard

from lxml import etree

from ..documents.page import Element
from ..errors import LabelError
from ..examples.example import MAX_NESTING, Label, LabelledRecord
from ..storage.files import PathLike
from .json_objects import json_objects, looks_like_json
from .table import read_table
from .text import decoded, read_bytes

MAX_FEED_BYTES = 256 * 2**20
_INNER_RECORDS = 20


@dataclass(slots=True, eq=False)
class Item:
    origin: str
    #: Only the fields that hold something.
    values: LabelledRecord


@dataclass
class Feed:
    name: str
    items: list[Item]
    #: CSV and XML hold only text, so lists and numbers have to be recognised.
    is_text_only: bool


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
    if table := read_table(text, name, is_header=bool):
        header, rows = table
        for row in rows:
            yield row.line, dict(zip(header.cells, map(_cell_value, row.cells), strict=True))


def _cell_value(cell: str) -> Any:
    """Our CSV feeds hold inner records as JSON, and Scrapy's as Python writes them."""
    if cell.startswith(("{", "[{")):
        for parse in (json.loads, ast.literal_eval):
            with suppress(ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
                return parse(cell)
    return cell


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


def _labels(raw: dict[str, Any], depth: int = 0) -> LabelledRecord:
    """What could be a label: fields that hold something, and of a long inner list only its start."""
    labels: LabelledRecord = {}
    for name, value in raw.items():
        if not isinstance(name, str) or not name.strip():
            continue
        entries = value if isinstance(value, list) else [value]
        inner = (_labels(one, depth + 1) for one in entries if isinstance(one, dict) and depth < MAX_NESTING)
        records = list(islice((one for one in inner if one), _INNER_RECORDS))
        if kept := [one for one in entries if _is_label(one)] or records:
            labels[name] = kept if isinstance(value, list) else kept[0]
    return labels


def _is_label(value: object) -> TypeGuard[Label]:
    if isinstance(value, str):
        return bool(value.strip())
    return isinstance(value, int | float) and abs(value) < 1e100
