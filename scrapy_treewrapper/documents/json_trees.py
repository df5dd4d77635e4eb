"""JSON as a tree of elements, so that the paths that find values in HTML find them here too."""

from __future__ import annotations

import re
from collections.abc import Iterable
from contextlib import suppress
from html import escape, unescape
from itertools import repeat
from math import isfinite
from typing import Any

from lxml import etree

from .app_state import apollo, flight, nuxt
from .app_state.references import MAX_VALUES, TooLarge
from .literals import DECODER, Digits, Members, json_values, literals_in, plain_decimal
from .parser import Element

TAG = "json"
MAX_JSON_CHARACTERS = 32 * 2**20
MAX_JSON_VALUES = 2_000_000
MAX_JSON_DEPTH = 200

_TYPE_KEYS = ("@type", "__typename", "type", "kind")
_ANY_TYPE_KEY = frozenset(_TYPE_KEYS)
_LONGEST_TYPE = 60
_MOST_KEYS = 4096
# What APIs put before their JSON: a guard against its use as a script, or the name of a callback.
_PADDING = re.compile(
    r"[\s\ufeff]*(?:\)\]\}',?|for ?\(;;\);|while ?\(1\);|(?:/\*\*/ ?)?(?:typeof \S{1,200} === "
    r"'function' && )?[\w$.]{1,200}\((?=\s*[{\[]))?\s*"
)
# How a browser shows JSON.
_SHOWN = re.compile(
    r"(?:<!DOCTYPE "
    r"html>)?<html[^>]*><head>(?:<(?:meta|link)[^>]*>)*</head><body[^>]*>\s*<pre[^>]*>(\s*[{\[][^<]*)</pre>"
    r"(?:<div[^>]*></div>)?\s*</body>"
).match
_SECOND_LINE = re.compile(r"[\s\ufeff]*\{[^\n]*\}[ \r]*\n\s*\{").match
_ENTITY = re.compile(r"&(?:amp;)?(?:#\d{1,7}|#x[\da-fA-F]{1,6}|[a-zA-Z]\w{1,30});")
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
    text = _unwrapped(text)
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


def has_lines(text: str) -> bool:
    return "\n" in text and bool(_SECOND_LINE(_unwrapped(text)))


def tree_of_document(text: str, is_list: bool = False) -> Element:
    """The tree of a whole response. Several values in a row, as in JSON Lines, are a list."""
    _check_length(text := _unwrapped(text))
    values = _declared(text, _end_of(_PADDING, text)) if text.strip() or not is_list else []
    return _tree(values[0] if len(values) == 1 and not is_list else values, text)


def source_of(element: Element) -> str:
    """The text that `tree_in` reads, to look into before that cost is paid."""
    text = element.text or ""
    return "".join(flight.scripts_from(element)) or text if flight.MARK in text[:40] else text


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
    try:
        if is_script and (state := _app_state(element, text)) is not None:
            return _tree(state)
        if "ld+json" in declared:
            return _tree(_decoded(_linked_objects(_declared(text, start)), text))
        if "json" in declared:
            values = _declared(text, start)
            return _tree(values[0] if len(values) == 1 else values, text)
        found = literals_in(text, start, with_scalars=is_script)
        return _tree(found[0][1] if len(found) == 1 and not found[0][0] else found, text) if found else None
    except RecursionError:
        raise _too_deep() from None


def _app_state(script: Element, text: str) -> Any:
    try:
        if flight.MARK in text[:40] and (scripts := flight.scripts_from(script)):
            _check_length("".join(scripts))
            return flight.values_in(scripts)
        if script.get("id") == "__NUXT_DATA__" or "data-nuxt-data" in script.attrib:
            entries = DECODER.decode(text)
            return nuxt.payload_in(entries) if isinstance(entries, list) else None
        state = nuxt.state_in(text) if "__NUXT__" in text[:200] else None
        # Under the name that the literal has had when it is read without its arguments.
        return None if state is None else Members([("return", state)])
    except nuxt.NeedsJavaScript:
        raise BrokenJson("is computed by its script, so it needs JavaScript") from None
    except TooLarge:
        raise JsonPastLimit(
            f"is past the limit of {MAX_VALUES:,} values once its references are filled in"
        ) from None
    except ValueError as error:
        raise BrokenJson(f"is broken ({error})") from None


def without_entities(text: str) -> str:
    return _ENTITY.sub(lambda found: unescape(unescape(found[0])), text) if "&" in text else text


def _decoded(value: Any, source: str) -> Any:
    """Templates escape JSON-LD as if it were HTML."""
    if isinstance(value, str):
        return without_entities(value)
    if not isinstance(value, dict | list) or not ("&" in source or "\\u0026" in source):
        return value
    if isinstance(value, list):
        return [_decoded(one, "&") for one in value]
    return {key: _decoded(one, "&") for key, one in value.items()}


def _unwrapped(text: str) -> str:
    return unescape(shown[1]) if (shown := _SHOWN(text)) else text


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


def _tree(value: Any, source: str = "") -> Element:
    """Writing XML and parsing it once is several times faster than making each element."""
    if "__ref" in source and isinstance(value, dict | list):
        value = _with_references(value, len(source))
    pieces: list[str] = []
    _write([(None, value)], pieces, 0)
    if len(pieces) > MAX_JSON_VALUES and len(pieces) - pieces.count("</json>") > MAX_JSON_VALUES:
        raise _too_many()
    xml = "".join(pieces).replace("\ufffe", " ").replace("\uffff", " ").encode(errors="replace")
    parser = etree.XMLParser(huge_tree=True, resolve_entities=False, collect_ids=False)
    return etree.fromstring(xml.translate(_CONTROLS_AS_SPACES), parser)


def _with_references(value: Any, size: int) -> Any:
    try:
        if isinstance(value, Members):
            members = apollo.with_references([member for _, member in value], size)
            return Members(zip((name for name, _ in value), members, strict=True))
        return apollo.with_references(value, size)
    except RecursionError:
        raise _too_deep() from None


class _StartTags(dict[str | None, str]):
    """Unfinished, for each key. An item of an array has the key None. A function's cache is slower."""

    def __missing__(self, key: str | None) -> str:
        if len(self) > _MOST_KEYS:
            self.clear()
        attribute = "" if key is None else f' class="{escape(_NOT_IN_KEY.sub("_", key)) or "_"}"'
        return self.setdefault(key, f"<json{attribute}")


_STARTS = _StartTags()


def _write(nodes: Iterable[tuple[str | None, Any]], pieces: list[str], depth: int) -> None:
    """Write pairs of a key and a value. Each adds one piece, and an object or a list one more to end it."""
    if depth > MAX_JSON_DEPTH:
        raise _too_deep()
    for key, value in nodes:
        kind = type(value)
        if kind is str:
            if '"' in value and value.startswith(('{"', "[{", '["')) and (inner := _held_in(value)):
                _write([(key, inner)], pieces, depth + 1)
                continue
            if "&" in value or "<" in value or ">" in value:
                value = escape(value, quote=False)
            pieces.append(f"{_STARTS[key]}>{value}</json>")
        elif kind is dict or kind is list or kind is Members:
            is_typed = kind is dict and not _ANY_TYPE_KEY.isdisjoint(value)
            pieces.append(f"{_STARTS[key]}{_type_attribute(value) if is_typed else ''}>")
            inner = value.items() if kind is dict else zip(repeat(None), value) if kind is list else value
            _write(inner, pieces, depth + 1)
            pieces.append("</json>")
            if len(pieces) > 2 * MAX_JSON_VALUES:
                raise _too_many()
        else:
            pieces.append(f"{_STARTS[key]}>{value if kind is Digits else _scalar(value)}</json>")


def _too_many() -> JsonPastLimit:
    return JsonPastLimit(f"is past the limit of {MAX_JSON_VALUES:,} JSON values")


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
    if isinstance(value, int):
        return str(value).lower()
    return "" if value is None or not isfinite(value) else plain_decimal(repr(value))


def _held_in(text: str) -> Any:
    """The object or list that a string holds as JSON, if it does."""
    with suppress(ValueError, RecursionError):
        return DECODER.decode(text)
    return None


def is_item(element: Element) -> bool:
    """Whether it is an item of an array, which has no key."""
    return element.tag == TAG and not element.get("class")


def is_compound(element: Element) -> bool:
    """Whether it is an object, or an array of more than one plain value."""
    return len(element) > 1 or any(len(one) or not is_item(one) for one in element)
