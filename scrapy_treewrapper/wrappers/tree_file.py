"""A Tree-Wrapper's rules as JSON. What has its default value is left out."""

from __future__ import annotations

import re
from typing import Any

from ..storage.checked_json import Section
from ..values import TYPE_KEYS, type_from_json
from ..values.base import Value
from .cuts import CUTS, TAKES, Cut
from .model import COLUMN, LAYOUTS, LAYOUTS_WITH_PATHS, ORDER, PAGE, TALLIES, Field, Group, Layout, Rule
from .notation import can_be_tested, read_path, write_path
from .paths import Path
from .reading import MARKUP, ONE_TEXT, SEVERAL_TEXTS, Reading

MAX_RULES = 50
MAX_RIVALS = 5
MAX_PARTS = 10_000
MAX_CUT_LENGTH = 200
MAX_NESTING = 32

_SPARES = ("stand_ins", "rivals", "lookouts")
GROUP_KEYS = ("records", "fields")
_RULE_KEYS = (
    "path",
    "read",
    "without",
    "pick",
    "hidden",
    "cut",
    "split",
    "except",
    "type",
    "weight",
    *TYPE_KEYS,
)


def group_to_json(group: Group) -> dict[str, Any]:
    layout = group.layout
    records = {
        "each": layout.kind,
        "paths": [write_path(path) for path in layout.paths],
        "required": list(layout.required),
        "usual": list(layout.usual),
        "landmarks": [write_path(path) for path in layout.landmarks],
        "order": list(layout.order),
        "stand_ins": [write_path(path) for path in layout.stand_ins],
        "rivals": [write_path(path) for path in layout.rivals],
    }
    return {"records": _filled(records), "fields": {f.name: field_to_json(f) for f in group.fields}}


def field_to_json(field: Field) -> dict[str, Any]:
    kind = _filled(
        {"list": field.is_list, "shared": field.is_shared, "gives": field.tally, "bare": field.is_bare}
    )
    if field.group is not None:
        return kind | group_to_json(field.group)
    spares = _filled({key: [_rule_to_json(rule) for rule in getattr(field, key)] for key in _SPARES})
    return {**kind, "rules": [_rule_to_json(rule) for rule in field.rules], **spares}


def _rule_to_json(rule: Rule) -> dict[str, Any]:
    reading = rule.reading
    content = {
        "path": write_path(rule.path),
        "read": reading.source != "text" and reading.source,
        "without": [write_path(path) for path in reading.without],
        "pick": reading.pick,
        "hidden": reading.hidden,
        "cut": dict(reading.cuts),
        "split": list(reading.split),
        "except": list(reading.excepted),
        "type": reading.type.name != "text" and reading.type.name,
    }
    return _filled(content) | reading.type.options() | _filled({"weight": rule.weight})


def _filled(content: dict[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in content.items() if value}


def group_from_json(content: dict[str, Any], origin: str) -> Group:
    top = Section(content, origin, GROUP_KEYS)
    group = _group(top, depth=0)
    if sum(1 + len(step.tests) for path in group.all_paths() for step in path) > MAX_PARTS:
        top.fail("fields", f"is past the limit of {MAX_PARTS:,} steps and tests in all. Split the wrapper.")
    return group


def _group(section: Section, depth: int) -> Group:
    entries: dict[str, Any] = section.get("fields", {})
    if depth > MAX_NESTING:
        section.fail("fields", f"is nested past the limit of {MAX_NESTING} levels.")
    fields = tuple(
        field_from_json(name, entry, f'{section.place}, field "{name}"', depth)
        for name, entry in entries.items()
    )
    if all(field.is_shared for field in fields):
        section.fail("fields", 'must hold a field that is not "shared".')
    layout = _layout(section.get("records", {}), list(entries), section.place)
    if layout.kind in (ORDER, COLUMN) and any(
        field.group or field.tally or not field.rules for field in fields
    ):
        section.fail("fields", f'can hold only plain values where "each" is "{layout.kind}".')
    return Group(layout, fields)


def _layout(content: object, names: list[str], origin: str) -> Layout:
    keys = ("each", "paths", "required", "usual", "landmarks", "order", "stand_ins", "rivals")
    section = Section(content, f'{origin}, "records"', keys)
    kind, paths = section.choice("each", LAYOUTS, PAGE), _paths(section, "paths")
    if bool(paths) != (kind in LAYOUTS_WITH_PATHS):
        section.fail("paths", f'{"has no use" if paths else "is needed"} where "each" is "{kind}".')
    for key in ("required", "usual", "order"):
        for name in section.texts(key):
            if name not in names:
                section.fail(key, f'names "{name}", which is not in "fields". Rename or remove it here too.')
    required, usual, order = map(section.texts, ("required", "usual", "order"))
    rivals = _paths(section, "rivals")
    if len(rivals) > MAX_RIVALS:
        section.fail("rivals", f"is past the limit of {MAX_RIVALS} paths.")
    return Layout(
        kind,
        paths,
        required,
        usual,
        _paths(section, "landmarks"),
        order,
        _paths(section, "stand_ins"),
        rivals,
    )


def field_from_json(name: str, content: object, place: str, depth: int = 0) -> Field:
    if isinstance(content, dict) and "fields" in content:
        section = Section(content, place, ("list", *GROUP_KEYS))
        return Field(name, is_list=section.get("list", False), group=_group(section, depth + 1))
    section = Section(content, place, ("rules", "list", "shared", "gives", "bare", *_SPARES))
    rules, spares = _rules(section, "rules"), {key: _rules(section, key) for key in _SPARES}
    # An empty list is how a repair leaves a field that it could not place.
    if len(rules) > MAX_RULES or "rules" not in section.content:
        section.fail("rules", f'must hold from 1 to {MAX_RULES} rules, such as {{"path": "h1"}}.')
    for key in (key for key in _SPARES if len(spares[key]) > MAX_RIVALS):
        section.fail(key, f"is past the limit of {MAX_RIVALS} rules.")
    tally = section.choice("gives", (*TALLIES, ""), "")
    is_list, is_shared = section.get("list", False), section.get("shared", False)
    if tally and (is_list or is_shared):
        section.fail("gives", 'cannot go with "list" or "shared".')
    field = Field(
        name, rules, is_list, is_shared, tally, None, *(_under(rules, one) for one in spares.values())
    )
    return field.bared() if section.get("bare", False) else field


def _under(rules: tuple[Rule, ...], spares: tuple[Rule, ...]) -> tuple[Rule, ...]:
    """Spare rules must not undo an edit. A field with no rules has none, and they skip what it skips."""
    excepted = [value for rule in rules for value in rule.reading.excepted]
    return tuple(
        Rule(path, reading._replace(excepted=tuple(dict.fromkeys([*reading.excepted, *excepted]))), weight)
        for path, reading, weight in spares
        if rules
    )


def _rules(section: Section, key: str) -> tuple[Rule, ...]:
    entries: list[Any] = section.get(key, [])
    return tuple(
        _rule(Section(entry, f"{section.place}, {key[:-1]} {n}", _RULE_KEYS))
        for n, entry in enumerate(entries, 1)
    )


def _rule(section: Section) -> Rule:
    source = section.get("read", "text")
    if not (re.fullmatch(r"@[^\s{]+", source) and can_be_tested(source)):
        section.choice("read", [*ONE_TEXT, *SEVERAL_TEXTS, *MARKUP, "@attribute"], "text")
    reading = Reading(
        source,
        _paths(section, "without"),
        section.get("pick", 0),
        section.get("hidden", False),
        _cuts(Section(section.get("cut", {}), f'{section.place}, "cut"', [*CUTS, "take"])),
        section.texts("split"),
        type_from_json(section),
        _excepted(section),
    )
    if reading.without and source not in (*ONE_TEXT, *SEVERAL_TEXTS):
        section.fail("without", 'works only where "read" is "text", or another kind of text.')
    if reading.pick and source not in SEVERAL_TEXTS:
        section.fail("pick", 'works only where "read" is "lines" or "text nodes".')
    if "path" not in section.content:
        section.fail("path", 'is missing. Use "." for the record itself.')
    weight = section.content.get("weight", 0)
    if isinstance(weight, bool) or not isinstance(weight, int | float) or not 0 <= weight <= 1:
        section.fail("weight", "must be a number from 0 to 1.")
    return Rule(_path(section, "path", section.get("path", "")), reading, weight)


def _excepted(section: Section) -> tuple[Value, ...]:
    values: list[Any] = section.get("except", [])
    if not all(isinstance(value, str | int | float) for value in values):
        section.fail("except", "must be a list of texts or numbers.")
    return tuple(values)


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
