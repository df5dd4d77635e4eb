"""A field's type for a column of changed pages, which may spell the same values in another way."""

from __future__ import annotations

from dataclasses import replace

from ...documents.names import words_of
from ...documents.page import Page
from ...health.intruders import stems
from ...judgement.sampling import mean
from ...values.base import ValueType
from ...values.booleans import Boolean
from ...values.dates import Date
from ...values.numbers import Number
from ...wrappers.paths import tests_in
from .findings import FoundColumn, Survey
from .meanings import caption_of, is_in_cents
from .resemblance import SoughtField
from .vocabulary import in_stock_if_true

_SAMPLE = 30


def retyped(sought: SoughtField, column: FoundColumn, survey: Survey) -> ValueType | None:
    """None if nothing tells how the column's texts are meant."""
    kind, texts, page = sought.reading.type, column.texts[:_SAMPLE], survey.forest.page_of(column.seed)
    if isinstance(kind, Date):
        new = Date.fitted([], column.texts, page)
        return replace(kind, order=new.order or kind.order, alone=new.alone)
    if isinstance(kind, Number):
        number = Number.fitted([], texts, page)
        mark = number.decimal_mark or kind.decimal_mark
        kind = replace(kind, decimal_mark=mark, alone=number.alone, word=number.word)
        return replace(kind, per=_divisor(kind, sought, column, survey))
    if isinstance(kind, Boolean) and {text.lower() for text in texts} <= {"true", "false", "1", "0"}:
        return _as_a_flag(kind, sought, caption_of(column, survey), page)
    return kind


def _divisor(kind: Number, sought: SoughtField, column: FoundColumn, survey: Survey) -> int | float:
    """Data gives a price in cents as often as not."""
    if not all(text.isdecimal() and len(text) < 16 for text in column.texts):
        return 1 if kind.per == 100 else kind.per
    as_cents, as_written = (
        mean(int(text) / per in sought.known for text in column.texts[:_SAMPLE]) for per in (100, 1)
    )
    return 100 if as_cents > max(as_written, 0.5) or is_in_cents(column, survey) else kind.per


def _as_a_flag(kind: Boolean, sought: SoughtField, key: str, page: Page) -> Boolean | None:
    """True and false say nothing by themselves: `soldOut` has the opposite ones of `available`."""
    tests = (test for rule in sought.field.rules[:1] for test in tests_in(rule.path[-1:]))
    old_keys = [name for test in tests for name in test.texts or (test.name,)]
    if words_of(key) in map(words_of, old_keys):
        return kind
    wanted, offered = in_stock_if_true(sought.field.name), in_stock_if_true(key)
    if wanted is None and old_keys and (before := in_stock_if_true(old_keys[0])) is not None:
        wanted = before == kind.read("true", page)
    if wanted is None or offered is None:
        return Boolean() if stems([key]) and stems([key]) == sought.own_name else None
    return Boolean() if wanted == offered else Boolean(("false",), ("true",))
