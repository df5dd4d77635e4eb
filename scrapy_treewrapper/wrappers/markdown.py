"""A field is learned, compared and repaired as HTML. Only then is it turned into one of Markdown."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import replace
from typing import TypeVar, cast

from .base import Wrapper
from .model import Group
from .reading import Reading
from .tree import TreeWrapper

W = TypeVar("W", bound=Wrapper)


def markdown_fields(wrapper: Wrapper | None) -> list[str]:
    fields = wrapper.group.all_fields() if isinstance(wrapper, TreeWrapper) else ()
    return [name for name, field in fields if any(rule.reading.source == "markdown" for rule in field.rules)]


def with_markdown(wrapper: W, names: Collection[str]) -> W:
    return _with_source(wrapper, names, "html", "markdown")


def without_markdown(wrapper: W) -> W:
    return _with_source(wrapper, markdown_fields(wrapper), "markdown", "html")


def _with_source(wrapper: W, names: Collection[str], old: str, new: str) -> W:
    if not names or not isinstance(wrapper, TreeWrapper):
        return wrapper

    def changed(reading: Reading) -> Reading:
        return reading._replace(source=new) if reading.source == old else reading

    def within(group: Group, prefix: str) -> Group:
        fields = []
        for field in group.fields:
            if field.group is not None:
                field = replace(field, group=within(field.group, f"{prefix}{field.name}."))
            elif prefix + field.name in names:
                field = field.with_readings(changed)
            fields.append(field)
        return Group(group.layout, tuple(fields))

    return cast(W, TreeWrapper(wrapper.method, within(wrapper.group, ""), wrapper.setting))
