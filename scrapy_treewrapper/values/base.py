"""What every type of value offers."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import fields
from datetime import datetime
from typing import Any, ClassVar, NamedTuple, Protocol, TypeAlias, TypeVar

from ..storage.checked_json import Section

T = TypeVar("T")
Value: TypeAlias = str | int | float | bool


class Context(Protocol):
    """What a value depends on besides its own text. A `Page` is one."""

    @property
    def base_url(self) -> str: ...

    @property
    def locale(self) -> str:
        """As the page declares it, such as "de" or "en-GB"; empty if it does not."""

    @property
    def date(self) -> datetime | None:
        """When the page was sent, if that is known."""


class Unclear(str):
    """A text that has a value, and something beside it that may change what that means."""

    kind: str
    #: Continues a sentence that starts with the text.
    why: str

    def __new__(cls, text: str, kind: str, why: str) -> Unclear:
        unclear = super().__new__(cls, text)
        unclear.kind, unclear.why = kind, why
        return unclear


class Occurrence(NamedTuple):
    """A value that the characters from `start` to `stop` of a text can be read as."""

    value: Value
    start: int
    stop: int
    #: It ends a range that the one before it starts.
    is_end: bool = False


class ValueType(Protocol):
    """A frozen dataclass, whose fields are the options that examples settle."""

    @property
    def name(self) -> str:
        """Its `type` in a wrapper file."""

    def read(self, text: str, context: Context) -> Value | None:
        """The first value in `text`, whose whitespace is collapsed. None if it is unclear. Never raises."""

    def __hash__(self) -> int: ...

    def options(self) -> dict[str, Any]:
        """The keys that it adds to its rule in a wrapper file, without those that have their default."""

    def describe(self) -> str:
        """Such as "as a date, day first"."""

    @classmethod
    def occurrences(cls, text: str, context: Context) -> Iterator[Occurrence]:
        """Every value that a part of `text` gives under any options. It runs on all texts of a page."""

    @classmethod
    def fitted(
        cls, labelled: Sequence[tuple[Value, str]], others: Sequence[str], context: Context
    ) -> ValueType:
        """The options that read the most labels from their texts, and suit the field's `others` texts."""


class WithoutOptions:
    """The parts of a `ValueType` that has nothing for examples to settle."""

    keys: ClassVar[tuple[str, ...]] = ()

    def options(self) -> dict[str, Any]:
        return {}

    @classmethod
    def from_json(cls: type[T], section: Section) -> T:
        return cls()

    @classmethod
    def fitted(
        cls: type[T], labelled: Sequence[tuple[Value, str]], others: Sequence[str], context: Context
    ) -> T:
        return cls()


def changed_options(value_type: Any) -> dict[str, Any]:
    """The fields of a type that differ from their defaults, as a wrapper file holds them."""
    options = {}
    for field in fields(value_type):
        if field.compare and (value := getattr(value_type, field.name)) != field.default:
            options[field.name] = list(value) if isinstance(value, tuple) else value
    return options
