"""A Tree-Wrapper's rules as JSON. What has its default value is left out."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import Any

from ..checked_json import Section
from .fields import Field, Rule
from .layouts import LAYOUTS, LAYOUTS_WITH_PATHS, PAGE, Layout
from .notation import can_be_tested, read_path, write_path
from .paths import Path
from .reading import CUTS, ONE_TEXT, SEVERAL_TEXTS, TAKES, Cut, Reading

MAX_RULES = 50
MAX_PARTS = 10_000
MAX_CUT_LENGTH = 200

_RULE_KEYS = ("path", "read", "without", "pick", "cut", "split", "type", "decimal_mark")


def to_json(layout: Layout, fields: Sequence[Field]) -> dict[str, Any]:
    records = {
        "each": layout.kind,
        "paths": [write_path(path) for path in layout.paths],
        "required": list(layout.required),
        "usual": list(layout.usual),
        "landmarks": [write_path(path) for path in layout.landmarks],
        "order": list(layout.order),
    }
    return {"records": _filled(records), "fields": {field.name: field_to_json(field) for field in fields}}


def from_json(content: dict[str, Any], origin: str) -> tuple[Layout, list[Field]]:
    top = Section(content, origin, ("records", "fields"))
    entries: dict[str, Any] = top.get("fields", {})
    fields = [field_from_json(name, entry, f'{origin}, field "{name}"') for name, entry in entries.items()]
    if all(field.is_shared for field in fields):
        top.fail("fields", 'must hold a field that is not "shared".')
    layout = _layout(top.get("records", {}), list(entries), origin)
    paths = [path for field in fields for rule in field.rules for path in (rule.path, *rule.reading.without)]
    if (
        sum(1 + len(step.tests) for path in (*layout.paths, *layout.landmarks, *paths) for step in path)
        > MAX_PARTS
    ):
        top.fail("fields", f"is past the limit of {MAX_PARTS:,} steps and tests in all. Split the wrapper.")
    return layout, fields


def field_to_json(field: Field) -> dict[str, Any]:
    rules = [_rule_to_json(rule) for rule in field.rules]
    return {**_filled({"list": field.is_list, "shared": field.is_shared}), "rules": rules}


def _rule_to_json(rule: Rule) -> dict[str, Any]:
    reading = rule.reading
    return _filled(
        {
            "path": write_path(rule.path),
            "read": reading.source != "text" and reading.source,
            "without": [write_path(path) for path in reading.without],
            "pick": reading.pick,
            "cut": dict(reading.cuts),
            "split": list(reading.split),
            "type": reading.type != "text" and reading.type,
            "decimal_mark": reading.decimal_mark,
        }
    )


def _filled(content: dict[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in content.items() if value}


def _layout(content: object, names: list[str], origin: str) -> Layout:
    keys = ("each", "paths", "required", "usual", "landmarks", "order")
    section = Section(content, f'{origin}, "records"', keys)
    kind, paths = section.choice("each", LAYOUTS, PAGE), _paths(section, "paths")
    if bool(paths) != (kind in LAYOUTS_WITH_PATHS):
        section.fail("paths", f'{"has no use" if paths else "is needed"} where "each" is "{kind}".')
    for key in ("required", "usual", "order"):
        for name in section.texts(key):
            if name not in names:
                section.fail(key, f'names "{name}", which is not in "fields". Rename or remove it here too.')
    required, usual, order = map(section.texts, ("required", "usual", "order"))
    return Layout(kind, paths, required, usual, _paths(section, "landmarks"), order)


def field_from_json(name: str, content: object, place: str) -> Field:
    section = Section(content, place, ("rules", "list", "shared"))
    entries: list[Any] = section.get("rules", [])
    if not 1 <= len(entries) <= MAX_RULES:
        section.fail("rules", f'must hold from 1 to {MAX_RULES} rules, such as {{"path": "h1"}}.')
    rules = (_rule(Section(entry, f"{place}, rule {n}", _RULE_KEYS)) for n, entry in enumerate(entries, 1))
    return Field(name, tuple(rules), section.get("list", False), section.get("shared", False))


def _rule(section: Section) -> Rule:
    source = section.get("read", "text")
    if not (re.fullmatch(r"@[^\s{]+", source) and can_be_tested(source)):
        section.choice("read", [*ONE_TEXT, *SEVERAL_TEXTS, "@attribute"], "text")
    reading = Reading(
        source,
        _paths(section, "without"),
        section.get("pick", 0),
        _cuts(Section(section.get("cut", {}), f'{section.place}, "cut"', [*CUTS, "take"])),
        section.texts("split"),
        section.choice("type", ("text", "link", "number"), "text"),
        section.choice("decimal_mark", (".", ",", ""), ""),
    )
    if reading.without and source != "text":
        section.fail("without", 'works only where "read" is "text".')
    if reading.pick and source not in SEVERAL_TEXTS:
        section.fail("pick", 'works only where "read" is "lines" or "text nodes".')
    if "path" not in section.content:
        section.fail("path", 'is missing. Use "." for the record itself.')
    return Rule(_path(section, "path", section.get("path", "")), reading)


def _cuts(section: Section) -> tuple[Cut, ...]:
    cuts = tuple((name, section.get(name, "")) for name in section.content)
    for name, text in cuts:
        if name == "take":
            section.choice(name, TAKES, "")
        elif not 1 <= len(text) <= MAX_CUT_LENGTH:
            section.fail(name, f"must be a text of 1 to {MAX_CUT_LENGTH} characters.")
    return cuts


def _paths(section: Section, key: str) -> tuple[Path, ...]:
    return tuple(_path(section, key, text) for text in section.texts(key))


def _path(section: Section, key: str, text: str) -> Path:
    try:
        return read_path(text)
    except ValueError as error:
        section.fail(key, f"holds {text[:200]!r}, which is not a path: {error}.")
