"""The options that choose a suggested list, and its columns."""

from __future__ import annotations

import argparse
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from scrapy.exceptions import UsageError

from ...wrappers import load


class ColumnChoices(NamedTuple):
    list_number: int | None
    #: The file of a wrapper whose fields are wanted.
    like: str | None
    keep: Sequence[str]
    #: New names, by the suggested ones.
    rename: Mapping[str, str]

    def suggested_name(self, name: str) -> str:
        return {new: old for old, new in self.rename.items()}.get(name, name)


def add_column_arguments(parser: argparse._ActionsContainer) -> None:
    add = parser.add_argument
    add("--list", metavar="N", type=int, help="take this one of the lists that are found (default: 1)")
    add("--like", metavar="WRAPPER", help="find the fields of this wrapper, which may be another site's")
    add(
        "--keep",
        metavar="COLUMNS",
        action="append",
        default=[],
        help="keep only these columns, in this order, with commas between",
    )
    add("--rename", metavar="OLD=NEW", action="append", default=[], help="rename a column; repeatable")


def has_chosen(options: argparse.Namespace) -> bool:
    return bool(options.list is not None or options.like or options.keep or options.rename)


def column_choices(options: argparse.Namespace) -> ColumnChoices:
    """Call it before any download, since it refuses bad ones."""
    rename = renamings(options.rename)
    if options.list is not None and options.list < 1:
        raise UsageError("--list must be 1 or more")
    if options.like:
        load(options.like)
        if options.list is not None:
            raise UsageError("--like finds its own list, so leave --list out")
    return ColumnChoices(options.list, options.like, parts(options.keep), rename)


def parts(typed: Iterable[str]) -> list[str]:
    return [part.strip() for text in typed for part in text.split(",") if part.strip()]


def renamings(typed: Iterable[str]) -> dict[str, str]:
    names = {}
    for pair in parts(typed):
        old, _, new = (part.strip() for part in pair.partition("="))
        if not old or not new:
            raise UsageError(f'a new name is given as OLD=NEW, such as text=summary, not "{pair}"')
        names[old] = new
    return names
