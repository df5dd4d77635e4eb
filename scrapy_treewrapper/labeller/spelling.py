"""Between a pick, which is a piece of text at a place, and the label and the place that are stored for it."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace

from ..documents.page import Element, attributes_of
from ..documents.text import collapse, seen_text, text_of
from ..examples.example import Label
from ..examples.places import Place
from ..values.base import Context
from ..values.dates import Date, is_iso_date
from ..values.locales import date_order_in
from ..values.numbers import Number, to_number
from ..values.texts import folded, locate
from .marks import DATE, NUMBER, FieldChoices, PageMarks, Pick
from .sheet import Sheet

_CLOCK = re.compile(r"\d:\d\d")


def converted(text: str, field: FieldChoices, sheet: Sheet) -> Label | None:
    """`text` as a value of the field, or None if it holds none."""
    if field.kind == NUMBER:
        mark = "." if sheet.page.is_json else ""
        number = Number(mark).read(text, sheet.page)
        return to_number(text, mark) if number is None else number  # The user sees it, and can correct it.
    if field.kind != DATE or is_iso_date(text):
        return text
    order = "dmy" if takes_day_first(field, sheet) else "mdy"
    return Date(order, bool(_CLOCK.search(text)), time_offset="page").read(text, sheet.page)


def label_of(pick: Pick, field: FieldChoices, sheet: Sheet) -> Label | None:
    """The value as the label file holds it."""
    if not isinstance(pick.value, str):
        return pick.value
    label = converted(pick.value, field, sheet)
    return pick.value if label is None else label


def spelled(pick: Pick, field: FieldChoices, sheet: Sheet) -> Pick | None:
    """`pick` with the page's own text in place of a number or a date; None if that text is not known."""
    is_converted = is_iso_date(pick.value) if isinstance(pick.value, str) else pick.value is not None
    if not is_converted:
        return pick
    if pick.node is None:
        return None
    element = sheet.elements[pick.node]
    texts = [("", seen_text(element)), *((name, collapse(text)) for name, text in attributes_of(element))]
    for attribute, text in sorted(texts, key=lambda named: named[0] != pick.attribute):
        spans = _spans(pick.value, text, sheet.page)
        if spans and converted(text, field, sheet) == pick.value:
            return replace(pick, value=text, attribute=attribute, start=0)
        if spans:
            start, stop = min(spans, key=lambda span: abs(_solid_length(text[: span[0]]) - pick.start))
            return replace(
                pick, value=text[start:stop], attribute=attribute, start=_solid_length(text[:start])
            )
    return None


def first_unclear_date(name: str, field: FieldChoices, page: PageMarks, sheet: Sheet) -> Pick | None:
    """The first of a field's examples whose meaning depends on the order of day and month."""
    for pick in page.picks():
        if field.kind == DATE and pick.field == name and isinstance(pick.value, str):
            readings = {converted(pick.value, replace(field, is_day_first=on), sheet) for on in (True, False)}
            if len(readings) > 1:
                return pick
    return None


def day_first_among(texts: Iterable[str], sheet: Sheet) -> bool | None:
    """The order that these dates show, as 25/12 does; None if they show none."""
    return {"dmy": True, "mdy": False}.get(Date.fitted([], list(texts), sheet.page).order)


def text_at(element: Element, attribute: str = "") -> str:
    return collapse(element.get(attribute)) if attribute else text_of(element)


def place_of(pick: Pick, label: Label | None, sheet: Sheet) -> Place | None:
    if pick.node is None or label is None:
        return None
    place = Place(sheet.elements[pick.node], pick.attribute)
    earlier = sum(start < pick.start for start in _starts(label, place, sheet)) if pick.start else 0
    return place._replace(occurrence=earlier)


def placed_at(pick: Pick, place: Place, sheet: Sheet) -> Pick:
    """`pick`, which holds a label, with the place that a label file gives for it."""
    starts = _starts(pick.value, place, sheet) if place.occurrence and pick.value is not None else []
    start = starts[place.occurrence] if place.occurrence < len(starts) else 0
    return replace(pick, node=sheet.number_of(place.element), attribute=place.attribute, start=start)


def takes_day_first(field: FieldChoices, sheet: Sheet) -> bool:
    if field.is_day_first is None:
        return date_order_in(sheet.page.locale or "en") != "mdy"
    return field.is_day_first


def _starts(label: Label, place: Place, sheet: Sheet) -> list[int]:
    """Where the label stands in the text of a place, counted as a pick's `start` is."""
    text = text_at(place.element, place.attribute)
    return [_solid_length(text[:start]) for start, _ in _spans(label, text, sheet.page)]


def _spans(label: Label | None, text: str, context: Context) -> Sequence[tuple[int, int]]:
    if isinstance(label, str) and not is_iso_date(label):
        return locate(text, folded(label))
    found = (Date if isinstance(label, str) else Number).occurrences(text, context)
    return sorted({one.start: one.stop for one in found if one.value == label}.items())


def _solid_length(text: str) -> int:
    return len("".join(text.split()))
