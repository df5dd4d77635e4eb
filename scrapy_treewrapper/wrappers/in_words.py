"""A Tree-Wrapper's rules, told in words."""

from __future__ import annotations

from collections.abc import Sequence

from .fields import Field, Rule
from .layouts import BETWEEN, COLUMN, ELEMENT, ORDER, PAGE, RUN, Layout
from .notation import write_path
from .reading import Reading

_LAYOUTS = {
    PAGE: "Each page is one record.",
    ELEMENT: "Each record is an element that matches {}.",
    RUN: "Each record runs from an element that matches {} over its siblings, up to the next one.",
    BETWEEN: "Each record stands between elements that match {}.",
    ORDER: "Values are collected from the whole page. A record ends where the order of fields starts again.",
    COLUMN: "Values are collected from the whole page. The n-th record has the n-th value of each field.",
}
_SOURCES = {
    "text": "the text of",
    "own text": "the text, without its children's, of",
    "text after": "the text that follows",
    "html": "the inner HTML of",
}
_CUTS = {
    "after": "after {!r}",
    "after_last": "after the last {!r}",
    "drop_prefix": "without a leading {!r}",
    "before": "before {!r}",
    "before_last": "before the last {!r}",
    "until": "up to any {!r}",
    "drop_suffix": "without a closing {!r}",
    "take": "only its {}",
}


def describe(layout: Layout, fields: Sequence[Field]) -> str:
    lines = [_LAYOUTS[layout.kind].format(" or ".join(f"`{write_path(path)}`" for path in layout.paths))]
    if layout.required:
        lines.append(f"It must have: {', '.join(layout.required)}.")
    landmarks = ", ".join(f"`{write_path(path)}`" for path in layout.landmarks)
    if layout.usual and landmarks:
        lines.append(f"It must have most of {', '.join(layout.usual)}, or else half of {landmarks}.")
    elif layout.usual or landmarks:
        lines.append(f"It must have at least half of {', '.join(layout.usual) or landmarks}.")
    return "\n".join([*lines, "", *map(describe_field, fields)])


def describe_field(field: Field) -> str:
    notes = ["a list"] * field.is_list + ["from outside the record"] * field.is_shared
    name = field.name + (f" ({', '.join(notes)})" if notes else "")
    return f"{name}: " + ("\n    and " if field.is_list else "\n    or else ").join(map(_rule, field.rules))


def _rule(rule: Rule) -> str:
    reading = rule.reading
    parts = [f"{_source(reading)} " + (f"`{write_path(rule.path)}`" if rule.path else "the record")]
    parts += [f"without `{write_path(path)}`" for path in reading.without]
    parts += [_CUTS[name].format(argument) for name, argument in reading.cuts]
    if reading.split:
        parts.append("split at " + " or ".join(map(repr, reading.split)))
    if reading.type != "text":
        parts.append("as an absolute address" if reading.type == "link" else "as a number")
    return ", ".join(parts)


def _source(reading: Reading) -> str:
    if reading.source.startswith("@"):
        return f"the {reading.source[1:]} attribute of"
    if reading.source in _SOURCES:
        return _SOURCES[reading.source]
    if not reading.pick:
        return f"the {reading.source} of"
    return f"{reading.source.removesuffix('s')} {abs(reading.pick)}{' from the end' * (reading.pick < 0)} of"
