"""Makes items of the user's classes from records, inner records included."""

from __future__ import annotations

import dataclasses
import typing
from collections.abc import Callable, Mapping
from contextlib import suppress
from copy import deepcopy
from functools import cache, cached_property
from typing import Any, TypeAlias

from itemadapter import ItemAdapter
from typing_extensions import Format, get_annotations

#: Is told of each field that a class does not declare, and that is left out.
Undeclared: TypeAlias = Callable[[type, str], None]
_Path: TypeAlias = tuple[str | int, ...]


@dataclasses.dataclass(frozen=True)
class _Field:
    #: Where the class's constructor looks for the value, best first. Empty if it does not take one.
    paths: tuple[_Path, ...]
    annotation: Any = None


class ItemShape:
    """A record's key may be the name of a field or its alias."""

    def __init__(self, item_class: type) -> None:
        self._class = item_class
        self.declared = ItemAdapter.get_field_names_from_class(item_class)

    def field_for(self, key: str) -> str | None:
        return key if self.declared is None else self._names.get(key)

    def make(self, record: Mapping[str, Any], undeclared: Undeclared) -> Any:
        if self.declared is None:
            return self._class(**record)
        arguments: dict[Any, Any] = {}
        afterwards = {}
        for key, value in record.items():
            if (name := self._names.get(key)) is None:
                if key in self._read_through:
                    arguments[key] = value
                else:
                    undeclared(self._class, key)
            elif paths := self._fields[name].paths:
                *outer, last = paths[0]
                place = arguments
                for step in outer:
                    place = place.setdefault(step, {})
                place[last] = self.converted(name, value, undeclared)
            else:
                afterwards[name] = self.converted(name, value, undeclared)
        item = self._class(**arguments)
        for name, value in afterwards.items():
            if value is not None or not hasattr(item, name):
                try:
                    setattr(item, name, value)
                except AttributeError:  # The class is frozen, but this item is still being made.
                    object.__setattr__(item, name, value)
        return item

    def converted(self, name: str, value: Any, undeclared: Undeclared) -> Any:
        """A copy of `value`, in which inner records are of the class that the field's annotation names."""
        if isinstance(value, list):
            return [self.converted(name, entry, undeclared) for entry in value]
        if not isinstance(value, dict):
            return value
        inner_class = self._inner_classes.get(name)
        return shape_of(inner_class).make(value, undeclared) if inner_class else deepcopy(value)

    @cached_property
    def _fields(self) -> dict[str, _Field]:
        return {name: _field_of(self._class, name) for name in self.declared or ()}

    @cached_property
    def _names(self) -> dict[Any, str]:
        paths = [(path, name) for name, field in self._fields.items() for path in field.paths]
        return {path[0]: name for path, name in paths if len(path) == 1} | {
            name: name for name in self._fields
        }

    @cached_property
    def _read_through(self) -> set[str | int]:
        """The inner records that pydantic picks a value from."""
        return {path[0] for field in self._fields.values() for path in field.paths if len(path) > 1}

    @cached_property
    def _inner_classes(self) -> dict[str, type]:
        found = {name: _item_classes_in(field.annotation) for name, field in self._fields.items()}
        # Only pydantic can choose among several, and it does so from a dict.
        return {
            name: classes[0] for name, classes in found.items() if len(classes) == 1 and classes != [dict]
        }


@cache
def shape_of(item_class: type) -> ItemShape:
    return ItemShape(item_class)


def _field_of(item_class: Any, name: str) -> _Field:
    if described := getattr(item_class, "__pydantic_fields__", None) or getattr(
        item_class, "model_fields", None
    ):
        return _pydantic_field(item_class, name, described[name])
    if hasattr(item_class, "__fields__") and hasattr(item_class, "__config__"):  # Pydantic 1
        field = item_class.__fields__[name]
        return _Field(((field.alias,),), field.outer_type_)
    for attribute in getattr(item_class, "__attrs_attrs__", ()):
        if attribute.name == name:
            argument = getattr(attribute, "alias", None) or name.lstrip("_")
            # A converter is written for the record's own values.
            annotation = None if attribute.converter else _annotation(item_class, name) or attribute.type
            return _Field(((argument,),) if attribute.init else (), annotation)
    is_taken = not dataclasses.is_dataclass(item_class) or item_class.__dataclass_fields__[name].init
    return _Field(((name,),) if is_taken else (), _annotation(item_class, name))


def _pydantic_field(item_class: Any, name: str, field: Any) -> _Field:
    alias = field.validation_alias or field.alias or name
    paths = [tuple(getattr(choice, "path", [choice])) for choice in getattr(alias, "choices", [alias])]
    config = getattr(item_class, "model_config", None) or getattr(item_class, "__pydantic_config__", {})
    if config.get("validate_by_alias") is False:
        paths.insert(0, (name,))
    is_taken = not dataclasses.is_dataclass(item_class) or getattr(field, "init", None) is not False
    return _Field(tuple(paths) if is_taken else (), field.annotation)


def _annotation(item_class: type, name: str) -> Any:
    """Each is resolved alone, so that a name that was imported only for type checks spoils no other."""
    for base in item_class.__mro__:
        if name in (annotations := get_annotations(base, format=Format.FORWARDREF)):
            alone = type(
                base.__name__,
                (),
                {"__annotations__": {name: annotations[name]}, "__module__": base.__module__},
            )
            with suppress(NameError, TypeError, AttributeError, SyntaxError):
                return typing.get_type_hints(alone, localns={**vars(base), base.__name__: base})[name]
            break
    return None


def _item_classes_in(annotation: Any) -> list[type]:
    """Those in `Review`, `list[Review] | None` and the like."""
    origin = typing.get_origin(annotation)
    if origin is None:
        return [annotation] if isinstance(annotation, type) and ItemAdapter.is_item_class(annotation) else []
    if isinstance(origin, type) and issubclass(origin, Mapping):
        return [dict]
    return [found for argument in typing.get_args(annotation) for found in _item_classes_in(argument)]
