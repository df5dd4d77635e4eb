"""Kushmerick's LR-Wrapper: a left and a right delimiter for each field, applied in turn over the source."""

from __future__ import annotations

import json
import re
from collections.abc import Callable, Iterator, Sequence
from html import unescape
from typing import Any, NamedTuple

from ..documents.page import Page
from ..documents.text import BLOCKS, collapse
from ..errors import TreeWrapperError
from ..health.problems import Problem
from ..health.profile import Profile
from ..storage.checked_json import Section
from ..values.base import Value
from ..values.links import absolute
from ..values.numbers import to_number
from .base import NO_SETTING, Match, Record, Setting, Wrapper
from .checking.trust import Trusts
from .in_words import describe_next_link

MAX_DELIMITER = 1000

TAG = r"<!--.*?(?:-->|\Z)|<[/!]?([a-zA-Z][^\s<>/]*)(?![^\s<>/])[^<>]*>"
SCRIPT_ESCAPE = r"(?:\\u[0-9a-fA-F]{4})+|\\x[0-9a-fA-F]{2}|\\."

_MARKUP = re.compile(rf"<(?:script|style)\b.*?(?:</(?:script|style)>|\Z)|{TAG}", re.DOTALL | re.IGNORECASE)
# "?a=1&copy=2" holds no ©, and a number of thousands of digits is no character.
_NO_ENTITY = re.compile(r"&(?=\w{1,64}=|#\d{64})")
_SCRIPT_ESCAPE = re.compile(SCRIPT_ESCAPE, re.DOTALL)


def _html_text(source: str) -> str:
    text = _MARKUP.sub(lambda tag: " " if (tag[1] or "").lower() in BLOCKS else "", source)
    return unescape(_NO_ENTITY.sub("&amp;", text)) if "&" in text else text


def _script_text(source: str) -> str:
    return _SCRIPT_ESCAPE.sub(_unescaped, source)


def _unescaped(escape: re.Match[str]) -> str:
    written = escape[0]
    if len(written) == 2:
        return " " if written[1] in "bfnrtv" else written[1]
    if written[1] == "x":
        return chr(int(written[2:], 16))
    return bytes.fromhex(written.replace("\\u", "")).decode("utf-16-be", errors="replace")


#: How what stands between two delimiters becomes text.
DECODERS: dict[str, Callable[[str], str]] = {"html": _html_text, "script": _script_text, "plain": str}


class LRField(NamedTuple):
    name: str
    left: str = ""
    right: str = ""
    written_as: str = "html"
    #: "text", "link" or "number".
    type: str = "text"
    decimal_mark: str = ""
    #: Labelled as a list. It still holds one value at most.
    is_list: bool = False

    def find_end(self, source: str, start: int, stop: int | None = None) -> int:
        """Where the value that begins at `start` ends, or -1."""
        end = source.find(self.right, start, stop)
        while self.written_as == "script" and end > start and _is_escaped(source, start, end):
            start = end + 1
            end = source.find(self.right, start, stop)
        return end

    def read(self, written: str, base_url: str) -> Value | None:
        text = collapse(DECODERS[self.written_as](written))
        if self.type == "number":
            return to_number(text, self.decimal_mark)
        return (absolute(base_url, text) if self.type == "link" else text) if text else None


def _is_escaped(source: str, start: int, at: int) -> bool:
    first = at
    while first > start and source[first - 1] == "\\":
        first -= 1
    return (at - first) % 2 == 1


def padded_source(page: Page) -> str:
    """With a line break at each end, the first and last lines of a text are delimited like the others."""
    return f"\n{page.source}\n".replace("\r\n", "\n")


class LRWrapper(Wrapper):
    def __init__(
        self,
        order: Sequence[str],
        fields: Sequence[LRField],
        *,
        many: bool,
        bounded: bool = False,
        starts_once: bool = False,
        setting: Setting = NO_SETTING,
    ) -> None:
        """`fields` are in page order, and `order` is that of a record's keys. `bounded` says that the
        first left delimiter stood only at the start of each training record, and so ends the one before.
        Files before version 3 have `starts_once` in its place, which only serves diagnosis."""
        super().__init__("lr", order, [field.name for field in fields if field.is_list], setting)
        self.delimited, self.many, self._starts_once = tuple(fields), many, starts_once
        self._bounded = bounded

    @classmethod
    def from_json(cls, content: dict[str, Any], origin: str, setting: Setting = NO_SETTING) -> LRWrapper:
        top = Section(content, origin, ("many", "bounded", "starts_once", "page_order", "fields"))
        entries: dict[str, Any] = top.get("fields", {})
        if not entries:
            top.fail("fields", "must hold at least one field.")
        page_order = top.texts("page_order") or tuple(entries)
        if sorted(page_order) != sorted(entries):
            top.fail("page_order", 'must name each of the "fields" once.')
        fields = [_field(name, entries[name], f'{origin}, field "{name}"') for name in page_order]
        return cls(
            list(entries),
            fields,
            many=top.get("many", True),
            bounded=top.get("bounded", False),
            starts_once=top.get("starts_once", False),
            setting=setting,
        )

    def records_in(self, source: str, base_url: str) -> Iterator[Record]:
        """One pass over `source`. A right delimiter is not consumed, so it may overlap the next left."""
        at = 0
        first = self.delimited[0]
        while (at := source.find(first.left, at)) >= 0:
            record: Record = dict.fromkeys(self.fields)
            following = source.find(first.left, at + len(first.left)) if self._bounded else -1
            stop = len(source) if following < 0 else following
            for field in self.delimited:
                found = source.find(field.left, at, stop)
                start, value = found + len(field.left), None
                end = field.find_end(source, start, stop + len(field.right)) if found >= 0 else -1
                if end >= 0:
                    value, at = field.read(source[start:end], base_url), end
                elif not self._bounded:
                    return
                record[field.name] = ([] if value is None else [value]) if field.is_list else value
            if any(value not in (None, []) for value in record.values()):
                yield record
            if not self.many:
                return
            at = stop if self._bounded else at

    def matches(self, page: Page) -> list[Match]:
        return [Match(record) for record in self.records_in(padded_source(page), self.view(page).base_url)]

    def with_setting(self, setting: Setting) -> LRWrapper:
        return LRWrapper(
            self.fields,
            self.delimited,
            many=self.many,
            bounded=self._bounded,
            starts_once=self._starts_once,
            setting=setting,
        )

    def problems(self, page: Page, records: Sequence[Match], trusts: Trusts | None = None) -> list[Problem]:
        problems = super().problems(page, records, trusts)
        starts = padded_source(page).count(self.delimited[0].left) if self._starts_once and records else 0
        if starts > len(records):
            message = (
                f"{starts} records start on the page, but {len(records)} came out. One probably lacks a "
                "field, and then an LR-Wrapper takes that value from the next record."
            )
            problems.append(Problem("records_merged", message))
        if self._bounded and not problems:
            problems += _incomplete(records, self.setting.profile)
        return problems

    def _rules_to_json(self) -> dict[str, Any]:
        by_name = {field.name: field for field in self.delimited}
        return {
            "many": self.many,
            **({"bounded": True} if self._bounded else {}),
            **({"starts_once": True} if self._starts_once else {}),
            **({"page_order": list(by_name)} if tuple(by_name) != self.fields else {}),
            "fields": {name: _field_to_json(by_name[name]) for name in self.fields},
        }

    def describe(self) -> str:
        lines = ["Reads the page's source, " + ("again and again:" if self.many else "once:")]
        for field in self.delimited:
            left, right = (json.dumps(text, ensure_ascii=False) for text in (field.left, field.right))
            lines.append(f"  {field.name}: the {field.type} after the next {left}, up to {right}")
        if self.setting.next_link is not None:
            lines.append(f"  {describe_next_link(self.setting.next_link)}")
        return "\n".join(lines)

    def describe_xpath(self) -> str:
        raise TreeWrapperError("An LR-Wrapper reads the source and not the tree, so it has no XPath form.")


def _incomplete(matches: Sequence[Match], profile: Profile | None) -> Iterator[Problem]:
    """A stray first delimiter looks just like a record that lacks a field, so either is a doubt."""
    if profile:
        for name, seen in profile.fields.items():
            lacking = tuple(n for n, match in enumerate(matches) if match.record.get(name, "") in (None, []))
            if lacking and profile and seen.filled == profile.records:
                message = f'Record {lacking[0] + 1} has no "{name}", which every record had in training.'
                yield Problem("record_doubtful", message, name, lacking)


def _field(name: str, entry: object, place: str) -> LRField:
    section = Section(entry, place, ("left", "right", "written_as", "type", "decimal_mark", "list"))
    for key in ("left", "right"):
        if not 0 < len(section.get(key, "")) <= MAX_DELIMITER:
            section.fail(key, f"must be a text of 1 to {MAX_DELIMITER:,} characters.")
    return LRField(
        name,
        section.get("left", ""),
        section.get("right", ""),
        section.choice("written_as", DECODERS, "html"),
        section.choice("type", ("text", "link", "number"), "text"),
        section.choice("decimal_mark", ("", ".", ","), ""),
        section.get("list", False),
    )


def _field_to_json(field: LRField) -> dict[str, Any]:
    defaults = LRField(field.name)._asdict()
    return {
        key.removeprefix("is_"): value for key, value in field._asdict().items() if value != defaults[key]
    }
