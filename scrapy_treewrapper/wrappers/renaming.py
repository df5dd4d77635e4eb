"""A wrapper with fewer fields, or with other names or another order for them. Inner names are dotted."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace

from ..errors import TreeWrapperError
from .model import COLUMN, ORDER, Field, Group, Layout
from .tree import TreeWrapper


def keeping(wrapper: TreeWrapper, names: Sequence[str]) -> TreeWrapper:
    """Only these fields, in this order. Naming a field of inner records keeps all that is in it."""
    _check_known(wrapper, names)
    return _changed(wrapper, names, {})


def renamed(wrapper: TreeWrapper, names: Mapping[str, str]) -> TreeWrapper:
    """With new names for some fields. An inner field stays where it is: `reviews.text` to `body`."""
    _check_known(wrapper, names)
    return _changed(wrapper, wrapper.fields, names)


def _check_known(wrapper: TreeWrapper, names: Collection[str]) -> None:
    known = [name for name, _ in wrapper.group.all_fields()]
    for name in names:
        if name not in known:
            raise TreeWrapperError(f'There is no field "{name}". The fields are: {", ".join(known)}.')


def _changed(wrapper: TreeWrapper, kept: Sequence[str], names: Mapping[str, str]) -> TreeWrapper:
    moves: dict[str, str] = {}

    def change(group: Group, old_prefix: str, new_prefix: str, kept: Sequence[str]) -> Group:
        new: dict[str, Field] = {}
        for field, inner_kept in _chosen(group, kept):
            old_name = old_prefix + field.name
            name = names.get(old_name, field.name).removeprefix(old_prefix).strip()
            moves[old_name] = new_prefix + name
            inner = field.group and change(field.group, f"{old_name}.", f"{new_prefix}{name}.", inner_kept)
            new[field.name] = replace(field, name=name, group=inner)
        _check_fields(list(new.values()))
        required, usual, order = (
            tuple(new[name].name for name in listed if name in new)
            for listed in (group.layout.required, group.layout.usual, group.layout.order)
        )
        return Group(replace(group.layout, required=required, usual=usual, order=order), tuple(new.values()))

    group, setting = change(wrapper.group, "", "", kept), wrapper.setting
    if profile := setting.profile:
        fields = {new: profile.fields[old] for old, new in moves.items() if old in profile.fields}
        setting = setting._replace(profile=replace(profile, fields=fields))
    return TreeWrapper(wrapper.method, group, setting)


def _chosen(group: Group, kept: Sequence[str]) -> list[tuple[Field, list[str]]]:
    """The fields that `kept` names or leads into, in its order, each with the names to keep inside it."""
    chosen: dict[str, tuple[Field, list[str]]] = {}
    for name in kept:
        for field in group.fields:
            inner = [one.name for one in field.group.fields] if field.group else []
            if name == field.name:
                chosen.setdefault(field.name, (field, []))[1].extend(inner)
            elif inner and name.startswith(f"{field.name}."):
                chosen.setdefault(field.name, (field, []))[1].append(name.removeprefix(f"{field.name}."))
    return list(chosen.values())


def _check_fields(fields: Sequence[Field]) -> None:
    for name, count in Counter(field.name for field in fields).items():
        if not name:
            raise TreeWrapperError("A field needs a name.")
        if count > 1:
            raise TreeWrapperError(f'Two fields would be named "{name}". Rename or leave out one of them.')
    if all(field.is_shared for field in fields):
        raise TreeWrapperError("Keep at least one field that stands inside each record.")


def shaped_like(wrapper: TreeWrapper, model: TreeWrapper) -> TreeWrapper:
    """With the fields of `model` first, in its order. Those that `wrapper` lacks are there, but empty."""
    group, setting = _shaped(wrapper.group, model.group), wrapper.setting
    if setting.profile and model.setting.profile:  # A later repair may yet place an empty field by this.
        own, seen = setting.profile.fields, model.setting.profile.fields
        empty = {
            name: replace(seen[name], filled=0)
            for name, _ in group.all_fields()
            if name in seen and name not in own
        }
        setting = setting._replace(profile=replace(setting.profile, fields=own | empty))
    return TreeWrapper(wrapper.method, group, setting)


def _shaped(group: Group, model: Group) -> Group:
    own, fields = {field.name: field for field in group.fields}, []
    for wanted in model.fields:
        if (field := own.pop(wanted.name, None)) is None:
            if group.layout.kind in (ORDER, COLUMN):  # These count on a value for each field.
                continue
            field = Field(wanted.name, is_list=wanted.is_list, group=wanted.group and Group(Layout(), ()))
        if field.group and wanted.group:
            field = replace(field, group=_shaped(field.group, wanted.group))
        fields.append(field)
    return Group(group.layout, (*fields, *own.values()))
