"""A Tree-Wrapper's rules, told in words."""

from __future__ import annotations

from textwrap import indent

from .model import (
    ABSENT,
    BETWEEN,
    COLUMN,
    COUNT,
    COUNT_IF_ANY,
    ELEMENT,
    ORDER,
    PAGE,
    PRESENT,
    RUN,
    Field,
    Group,
    Layout,
    Rule,
)
from .next_link import NextLink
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
    "unclipped text": "the text, or the title that has it whole, of",
    "own text": "the text, without its children's, of",
    "text after": "the text that follows",
    "html": "the inner HTML of",
    "markdown": "the content, as Markdown, of",
    "paragraphs": "the text, in paragraphs, of",
    "section": "the text of the section under",
    "section paragraphs": "the text, in paragraphs, of the section under",
    "amount": "the amount, with its cents, in",
    "time under its day": "the time, with the day above it, in",
    "picture": "the picture shown by",
    "largest picture": "the largest picture of",
}
_TALLIES = {
    COUNT: "the number of",
    COUNT_IF_ANY: "the number, if there are any, of",
    PRESENT: "true if there is",
    ABSENT: "true unless there is",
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


def describe(group: Group) -> str:
    return "\n".join([describe_layout(group.layout), "", *map(describe_field, group.fields)])


def describe_layout(layout: Layout) -> str:
    lines = [_LAYOUTS[layout.kind].format(" or ".join(f"`{write_path(path)}`" for path in layout.paths))]
    if layout.required:
        lines.append(f"It must have: {', '.join(layout.required)}.")
    landmarks = ", ".join(f"`{write_path(path)}`" for path in layout.landmarks)
    if layout.usual and landmarks:
        lines.append(f"It must have most of {', '.join(layout.usual)}, or else half of {landmarks}.")
    elif layout.usual or landmarks:
        lines.append(f"It must have at least half of {', '.join(layout.usual) or landmarks}.")
    lines += [f"On a page that has none, `{write_path(path)}` stands in." for path in layout.stand_ins]
    lines += [f"Checked against `{write_path(path)}`." for path in layout.rivals]
    return "\n".join(lines)


def describe_field(field: Field) -> str:
    if field.group is not None:
        layout = [describe_layout(field.group.layout)] if field.group.layout.kind != PAGE else []
        inner = "\n".join([*layout, *map(describe_field, field.group.fields)])
        return (
            f"{field.name} ({'a list of records' if field.is_list else 'a record'}):\n{indent(inner, '    ')}"
        )
    notes = ["a list"] if field.is_list else []
    if field.is_shared:
        notes.append("from outside the record")
    name = field.name + (f" ({', '.join(notes)})" if notes else "")
    rivals = "".join(f"\n    checked against {_rule(rule)}" for rule in (*field.rivals, *field.lookouts))
    stand_ins = "".join(f"\n    failing that, {_rule(rule)}" for rule in field.stand_ins)
    return f"{name}: {describe_rules(field)}{stand_ins}{rivals}"


def describe_rules(field: Field) -> str:
    if not field.rules:
        return "no rule, so always empty"
    if field.tally:
        return f"{_TALLIES[field.tally]} " + " or ".join(f"`{write_path(r.path)}`" for r in field.rules)
    return ("\n    and " if field.is_list else "\n    or else ").join(map(_rule, field.rules))


def describe_next_link(link: NextLink) -> str:
    value = f"raised by {link.step}" if link.step else "set to the cursor in the answer"
    if link.parameter and link.field.rules:
        value = f"set to {describe_rules(link.field)}"
    if link.parameter:
        until = ", while the page offers more" if link.while_offered else ""
        return f"next_page: the same request, with `{link.parameter}` {value}{until}"
    ways = [describe_rules(link.field)] if link.field.rules else []
    ways += [f'the button "{link.button}"'] if link.button else []
    ways += ["the way on that the page itself offers"] if link.by_pager else []
    return "next_page: " + "\n    or else ".join(ways) if link.needs_records else describe_field(link.field)


def _rule(rule: Rule) -> str:
    reading = rule.reading
    parts = [f"{_source(reading)} " + (f"`{write_path(rule.path)}`" if rule.path else "the record")]
    parts += [f"without `{write_path(path)}`" for path in reading.without]
    parts += [_CUTS[name].format(argument) for name, argument in reading.cuts]
    if reading.split:
        parts.append("split at " + " or ".join(map(repr, reading.split)))
    if reading.type.name != "text":
        parts.append(reading.type.describe())
    if reading.excepted:
        parts.append("but never " + " or ".join(map(repr, reading.excepted)))
    return ", ".join(parts)


def _source(reading: Reading) -> str:
    if reading.source.startswith("@"):
        return f"the {reading.source[1:]} attribute of"
    if reading.source in _SOURCES:
        return _SOURCES[reading.source]
    if not reading.pick:
        return f"the {reading.source} of"
    end = " from the end" if reading.pick < 0 else ""
    return f"{reading.source.removesuffix('s')} {abs(reading.pick)}{end} of"
