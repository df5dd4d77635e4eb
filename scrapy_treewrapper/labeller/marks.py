"""What the user has said so far. It is immutable, so undoing is going back to an earlier value."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, TypeAlias

from ..errors import LabelError
from ..examples.example import Label
from ..wrappers.tree import TreeWrapper

#: Joins the name of an inner field to those of the fields around it. Typed, it counts as a space.
INSIDE = "\x1f"
MAX_NAME_LENGTH = 100

TEXT, NUMBER, DATE, BOOLEAN, RECORDS = KINDS = ("text", "number", "date", "boolean", "records")


@dataclass(frozen=True)
class Pick:
    """One labelled value. A value of None says that the record lacks the field."""

    field: str
    #: A clicked number or date is held as the page spells it.
    value: Label | None
    #: The element that it came from, unless a label file gave no place for it.
    node: int | None = None
    #: Empty for the element's text.
    attribute: str = ""
    #: How many characters of that text, spaces aside, come before it.
    start: int = 0
    #: For each field around it, the number of the inner record that it is in.
    inner: tuple[int, ...] = ()
    #: It was copied from a table or a file. A click on another value then corrects it, and makes no list.
    is_copied: bool = False
    #: The user has not vouched for it. It teaches the learner only as long as it agrees with what they say.
    is_guessed: bool = False

    def is_at(self, other: Pick) -> bool:
        """Whether the two are one value at one place, whichever records they are in."""
        return (
            replace(self, inner=other.inner, is_copied=other.is_copied, is_guessed=other.is_guessed) == other
        )


Group: TypeAlias = tuple[Pick, ...]


@dataclass(frozen=True)
class FieldChoices:
    #: None leaves it to the clicks: the field is a list if a record has several of its values.
    is_list: bool | None = None
    kind: str = TEXT
    #: Whether 03/04 is in April. None leaves that to the page's language.
    is_day_first: bool | None = None
    #: The user has said that whole pages may lack it.
    is_optional: bool = False
    #: The suggested column that it was, for as long as that one's rules give its kind of value.
    column: str = ""


@dataclass(frozen=True)
class RejectedRecord:
    """Something that is not a record."""

    #: The most telling first.
    picks: Group
    node: int | None = None
    #: How many of `picks` describe it. One does, beside its place: each more is one that can go out of date.
    count: int | None = None

    @property
    def described_by(self) -> Group:
        return self.picks[: self.count]


@dataclass(frozen=True)
class PageMarks:
    groups: tuple[Group, ...] = ()
    #: The user or the label file decided these groups, so later clicks join them and never reshuffle them.
    settled: bool = False
    complete: bool = False
    next_page: str | None = None
    rejected_records: tuple[RejectedRecord, ...] = ()
    rejected_values: tuple[Pick, ...] = ()
    #: The doubts that the user has waved away, each as its kind and its field.
    confirmed: frozenset[tuple[str, str]] = frozenset()
    is_closed: bool = False

    def picks(self) -> Iterator[Pick]:
        return (pick for group in self.groups for pick in group)

    @property
    def has_unplaced_values(self) -> bool:
        return any(pick.node is None and pick.value is not None for pick in self.picks())

    @property
    def is_blank(self) -> bool:
        return not (
            self.groups or self.complete or self.next_page or self.rejected_records or self.rejected_values
        )


@dataclass(frozen=True)
class TableEdits:
    """What the user has done to the suggested table. Columns go by the names that were suggested."""

    number: int = 0
    names: Mapping[str, str] = field(default_factory=dict)
    ticks: Mapping[str, bool] = field(default_factory=dict)
    is_dismissed: bool = False


@dataclass(frozen=True)
class Marks:
    #: One for each sheet, in the same order.
    pages: tuple[PageMarks, ...]
    #: A field of records comes before the fields inside it.
    fields: Mapping[str, FieldChoices] = field(default_factory=dict)
    draft: TableEdits = TableEdits()
    #: The address of a page with the site's search form, and the name of its box.
    search: tuple[str, str] | None = None
    #: The wrapper of the suggested table that was taken.
    suggested: TreeWrapper | None = None

    def with_page(self, index: int, **changes: Any) -> Marks:
        pages = list(self.pages)
        pages[index] = replace(pages[index], **changes)
        return replace(self, pages=tuple(pages))

    def with_field(self, name: str, **changes: Any) -> Marks:
        if changes.keys() != {"is_optional"}:
            changes["column"] = ""
        return replace(self, fields={**self.fields, name: replace(self.fields[name], **changes)})

    @property
    def open_pages(self) -> list[int]:
        return [index for index, page in enumerate(self.pages) if not page.is_closed]

    @property
    def may_suggest(self) -> bool:
        return not self.fields and not self.draft.is_dismissed

    def list_fields(self) -> set[str]:
        names = {name for name, kind in self.fields.items() if kind.is_list}
        for group in (group for page in self.pages for group in page.groups):
            counts = Counter((pick.field, pick.inner) for pick in group if pick.value is not None)
            names.update(name for (name, _), count in counts.items() if count > 1)
        return names

    def taught_fields(self) -> set[str]:
        """The fields that have an example. The others wait for one, and are not in the wrapper."""
        names = {pick.field for page in self.pages for pick in page.picks() if pick.value is not None}
        return names.union(*map(holders_of, names))


def holders_of(name: str) -> list[str]:
    """The fields of records that a field is inside, the outermost first."""
    parts = name.split(INSIDE)
    return [INSIDE.join(parts[:count]) for count in range(1, len(parts))]


def inside(holder: str, name: str) -> str:
    return holder + INSIDE + name if holder else name


def own_name(name: str) -> str:
    return name.rpartition(INSIDE)[2]


def is_within(name: str, outer: str) -> bool:
    return name == outer or name.startswith(outer + INSIDE)


def dotted(name: str) -> str:
    """As label files and messages name a field: `reviews.title`."""
    return name.replace(INSIDE, ".")


def checked_name(name: str) -> str:
    name = " ".join(name.split())
    if not 0 < len(name) <= MAX_NAME_LENGTH:
        raise LabelError(f'A field needs a name of 1 to {MAX_NAME_LENGTH} characters, such as "title".')
    return name
