"""JSON as a tree of elements, so that the paths that find values in HTML find them here too."""

from __future__ import annotations

import re
from contextlib import suppress
from functools import lru_cache
from html import escape
from math import isfinite
from typing import Any

from lxml import etree

from .literals import DECODER, Digits, Members, json_values, literals_in, plain_decimal
from .parser import Element

TAG = "json"
MAX_JSON_CHARACTERS = 32 * 2**20
MAX_JSON_VALUES = 2_000_000
MAX_JSON_DEPTH = 200

_TYPE_KEYS = ("@type", "__typename", "type", "kind")
_LONGEST_TYPE = 60
# What APIs put before their JSON: a guard against its use as a script, or the name of a callback.
_PADDING = re.compile(
    r"[\s\ufeff]*(?:\)\]\}',?|for ?\(;;\);|while ?\(1\);|(?:/\*\*/ ?)?[\w$.]{1,200}\((?=\s*[{\[]))?\s*"
)
_SURE_START = re.compile(r'(?:\[\s*){0,9}\{\s*"')
_WRAPPER_START = re.compile(r"(?:\s|\ufeff|//\s*(?=<!)|/\*\s*<!\[CDATA\[\s*\*/|<!\[CDATA\[|<!--)*")
_NOT_XML = "\x00-\x08\x0b-\x1f\x7f\ufffe\uffff"
_NOT_IN_KEY = re.compile(f"[\\s{_NOT_XML}\ud800-\udfff]")
_CONTROLS_AS_SPACES = bytes(
    32 if code == 127 or (code < 32 and code not in b"\t\n") else code for code in range(256)
)


class BrokenJson(Exception):
    """Its message continues a sentence about the JSON: "is ..."."""


class JsonPastLimit(BrokenJson):
    pass


def looks_like_json(text: str) -> bool:
    """Whether a page that does not declare its type is JSON, whole or cut short."""
    start = _end_of(_PADDING, text)
    if text[start : start + 1] not in ("{", "["):
        return False
    if _SURE_START.match(text, start):
        return True
    try:
        end = DECODER.raw_decode(text, start)[1]
    except (ValueError, RecursionError) as error:
        return isinstance(error, RecursionError)
    return not text[end:].strip(" \t\r\n);")


def tree_of_document(text: str) -> Element:
    """The tree of a whole response. Several values in a row, as in JSON Lines, are a list."""
    _check_length(text)
    values = _declared(text, _end_of(_PADDING, text))
    return _tree(values[0] if len(values) == 1 else values)


def tree_in(element: Element, attribute: str = "") -> Element | None:
    """The tree of the JSON or the literals in an element's text or attribute; None if there are none."""
    is_script = element.tag == "script" and not attribute
    if attribute:
        text = element.get(attribute, "")
    elif len(element):
        text = etree.tostring(element, method="text", encoding="unicode", with_tail=False)
    else:
        text = element.text or ""
    if not is_script and "{" not in text and "[" not in text:
        return None
    _check_length(text)
    start = _end_of(_WRAPPER_START, text)
    if start == len(text):
        return None
    declared = element.get("type", "").lower() if is_script else ""
    if "json" in declared:
        values = _declared(text, start)
        if "ld+json" in declared:
            return _tree(_linked_objects(values))
        return _tree(values[0] if len(values) == 1 else values)
    try:
        found = literals_in(text, start, with_scalars=is_script)
    except RecursionError:
        raise _too_deep() from None
    if not found:
        return None
    return _tree(found[0][1] if len(found) == 1 and not found[0][0] else found)


def _end_of(pattern: re.Pattern[str], text: str) -> int:
    found = pattern.match(text)
    return found.end() if found else 0


def _declared(text: str, start: int) -> list[Any]:
    try:
        return json_values(text, start)
    except RecursionError:
        raise _too_deep() from None
    except ValueError as error:
        raise BrokenJson(f"is broken ({error})") from None


def _check_length(text: str) -> None:
    if len(text) > MAX_JSON_CHARACTERS:
        raise JsonPastLimit(f"is past the limit of {MAX_JSON_CHARACTERS // 2**20} MB of JSON")


def _too_deep() -> JsonPastLimit:
    return JsonPastLimit(f"is nested past the limit of {MAX_JSON_DEPTH} levels")


def _linked_objects(values: list[Any]) -> list[Any]:
    """The objects of JSON-LD, whether it has one, a list or a graph of them."""
    objects, pending = [], values[::-1]
    while pending:
        value = pending.pop()
        if isinstance(value, list):
            pending += reversed(value)
        elif isinstance(value, dict):
            if "@graph" in value:
                pending.append(value.pop("@graph"))
                if all(key.startswith("@") for key in value):
                    continue
            objects.append(value)
    return objects


def _tree(value: Any) -> Element:
    """Writing XML and parsing it once is several times faster than making each element."""
    pieces: list[str] = []
    _write([("<json", value)], pieces, 0)
    xml = "".join(pieces).replace("\ufffe", " ").replace("\uffff", " ").encode(errors="replace")
    parser = etree.XMLParser(huge_tree=True, resolve_entities=False, collect_ids=False)
    return etree.fromstring(xml.translate(_CONTROLS_AS_SPACES), parser)


def _write(nodes: Any, pieces: list[str], depth: int) -> None:
    """Write `nodes`, which are pairs of an unfinished start tag and a value. Each adds one piece or two."""
    if depth > MAX_JSON_DEPTH:
        raise _too_deep()
    add = pieces.append
    for start, value in nodes:
        kind = type(value)
        if kind is str:
            if value.startswith(('{"', "[{", '["')) and (inner := _held_in(value)) is not None:
                _write([(start, inner)], pieces, depth + 1)
                continue
            if "&" in value or "<" in value or ">" in value:
                value = escape(value, quote=False)
            add(f"{start}>{value}</json>")
        elif kind is Digits:
            add(f"{start}>{value}</json>")
        elif kind is dict:
            add(f"{start}{_type_attribute(value)}>")
            _write(zip(map(_start_tag, value), value.values(), strict=True), pieces, depth + 1)
            pieces[-1] += "</json>"
        elif kind is list:
            add(f"{start}>")
            _write([("<json", item) for item in value], pieces, depth + 1)
            pieces[-1] += "</json>"
        elif kind is Members:
            add(f"{start}>")
            _write([(_start_tag(name), item) for name, item in value], pieces, depth + 1)
            pieces[-1] += "</json>"
        else:
            add(f"{start}>{_scalar(value)}</json>")
    if len(pieces) > MAX_JSON_VALUES:
        raise JsonPastLimit(f"is past the limit of {MAX_JSON_VALUES:,} JSON values")


@lru_cache(maxsize=4096)
def _start_tag(key: str) -> str:
    return f'<json class="{escape(_NOT_IN_KEY.sub("_", key)) or "_"}"'


def _type_attribute(members: dict[str, Any]) -> str:
    for key in _TYPE_KEYS:
        if key in members:
            name = members[key]
            if type(name) is list and name:
                name = name[0]
            if type(name) is str and 0 < len(name) <= _LONGEST_TYPE:
                return f' type="{escape(name)}"'
    return ""


def _scalar(value: bool | int | float | None) -> str:
    if value is None or (isinstance(value, float) and not isfinite(value)):
        return ""
    return str(value).lower() if isinstance(value, int) else plain_decimal(repr(value))


def _held_in(text: str) -> Any:
    """The object or list that a string holds as JSON, if it does."""
    with suppress(ValueError, RecursionError):
        return DECODER.decode(text)
    return None
