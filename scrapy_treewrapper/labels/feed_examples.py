"""Turns a feed's items, placed on their pages, into examples."""

from __future__ import annotations

import csv
import json
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Sequence
from typing import TypeAlias

from ..documents.page import Page
from ..examples.example import (
    Example,
    Label,
    LabelledRecord,
    LabelledValue,
    changed,
    dotted_labels,
    labelled_fields,
    labels_in,
    labels_of,
)
from ..examples.page_texts import PageTexts
from ..examples.pairing import text_of_html
from ..judgement.sampling import spread
from .cell_types import YES, are_booleans
from .changes import shown_on
from .entry import revised
from .feed import Item

Decoding: TypeAlias = Callable[[str], "Label | list[Label]"]

MAX_RECORDS_ON_A_PAGE = 50
_RECORDS_TRIED = 20


def one_kind(items: Sequence[Item]) -> list[Item]:
    """The items of the most common kind, since a spider may yield several (quotes and their authors)."""
    shapes = Counter(frozenset(item.values) for item in items)
    usual = shapes.most_common(1)[0][0]
    alike = {shape for shape in shapes if 2 * len(shape & usual) > min(len(shape), len(usual))}
    return [item for item in items if frozenset(item.values) in alike]


def example_of(page: Page, name: str, items: Sequence[Item], without: Collection[str]) -> Example:
    """The page is not marked complete: a spider may have skipped records, or dropped them as duplicates."""
    distinct: dict[str, tuple[str, LabelledRecord]] = {}  # A feed is often appended to by a second run.
    for item in items:
        if len(distinct) == MAX_RECORDS_ON_A_PAGE:
            break
        if record := {field: value for field, value in item.values.items() if field not in without}:
            distinct.setdefault(repr(record), (item.origin, record))
    origins = [origin for origin, _ in distinct.values()]
    return Example(page, [record for _, record in distinct.values()], origin=name, record_origins=origins)


def counters(pages: Sequence[Sequence[Item]]) -> list[str]:
    """The fields that number the items of each page, as a rank does. Small numbers are on any page."""
    lists = [items for items in pages if len(items) > 1]
    if not lists:
        return []
    return [
        name
        for name in lists[0][0].values
        if all(_count_from(items, name) is not None for items in lists)
        and any(_count_from(items, name) in (0, 1) for items in lists)
    ]


def _count_from(items: Sequence[Item], name: str) -> int | None:
    written = {str(item.values.get(name)) for item in items}
    if len(written) < 2 or not all(re.fullmatch(r"[0-9]{1,9}", number) for number in written):
        return None
    numbers = sorted(map(int, written))
    are_consecutive = numbers[-1] - numbers[0] == len(numbers) - 1
    return numbers[0] if are_consecutive and 2 * len(numbers) >= len(items) else None


def as_pages_show_them(examples: Sequence[Example], is_text_only: bool) -> list[Example]:
    """Undo what the feed did to each field, by the decoding that puts most of its values on their pages."""
    decodings: list[Decoding] = [str, _without_markup, _iso_day]
    if is_text_only:
        decodings += [_without_formula_guard, _number, _json_list, _split_at_bars, _split_at_commas]
    chosen = _best_decodings(examples, decodings)
    if is_text_only:
        chosen |= dict.fromkeys(_boolean_fields(examples), _boolean)
    lists = set()

    def read(name: str, value: LabelledValue) -> LabelledValue:
        if isinstance(value := _read(value, chosen[name]), list):
            lists.add(name)
        return value

    def as_list(name: str, value: LabelledValue) -> LabelledValue:
        return labels_in(value) if name in lists else value

    pages = [[changed(record, read) for record in example.records] for example in examples]
    return [
        revised(example, records=[changed(record, as_list) for record in records])
        for example, records in zip(examples, pages, strict=True)
    ]


def with_lists_split(record: LabelledRecord, lists: Collection[str]) -> LabelledRecord:
    """A CSV row for which no page tells how to read it. `lists` names the fields that hold several values."""

    def read(name: str, value: LabelledValue) -> LabelledValue:
        if name not in lists or not isinstance(value, str):
            return _read(value, _without_formula_guard)
        decodings = (decoding(value) for decoding in (_json_list, _split_at_bars, _split_at_commas))
        return next((split for split in decodings if isinstance(split, list)), _without_formula_guard(value))

    return changed(record, read)


def _best_decodings(examples: Sequence[Example], decodings: list[Decoding]) -> dict[str, Decoding]:
    found: Counter[tuple[str, Decoding]] = Counter()
    for example in examples:
        tried = [
            (name, decoding, labels_in(_read(label, decoding)))
            for record in spread(example.records, _RECORDS_TRIED)
            for name, label in dotted_labels(record)
            for decoding in decodings
        ]
        shown = shown_on(example.page, (label for *_, labels in tried for label in labels))
        for name, decoding, labels in tried:
            found[name, decoding] += bool(labels) and shown.issuperset(labels)
    # On a tie, the first and plainest decoding wins.
    return {
        name: max(decodings, key=lambda decoding: found[name, decoding]) for name in labelled_fields(examples)
    }


def _boolean_fields(examples: Sequence[Example]) -> list[str]:
    cells: dict[str, list[tuple[str, PageTexts]]] = defaultdict(list)
    for example in examples:
        texts = PageTexts(example.page)
        for name, label in labels_of([example]):
            cells[name].append((str(label), texts))
    return [name for name, column in cells.items() if are_booleans(column)]


def _read(value: LabelledValue, decoding: Decoding) -> Label | list[Label]:
    read = [decoding(label) if isinstance(label, str) else label for label in labels_in(value)]
    return [label for one in read for label in labels_in(one)] if isinstance(value, list) else read[0]


def _boolean(text: str) -> Label:
    return text.casefold() in YES


def _iso_day(text: str) -> str:
    """A spider that parses a date gets its midnight."""
    return re.sub(r"^(\d{4}-\d\d-\d\d)[ T]00:00:00(Z|\+00:00)?$", r"\1", text)


def _without_markup(text: str) -> str:
    return text_of_html(text) if re.search(r"<\w|&#?\w+;", text) else text


def _without_formula_guard(text: str) -> str:
    return text.removeprefix("'")


def _number(text: str) -> Label:
    return json.loads(text) if re.fullmatch(r"-?(0|[1-9]\d{0,17})(\.\d{1,20})?", text, re.ASCII) else text


def _json_list(text: str) -> Label | list[Label]:
    """Scrapy writes a list of numbers in brackets."""
    if not re.fullmatch(r"\[[-\d., ]+\]", text):
        return text
    return [_number(part.strip()) for part in text[1:-1].split(",")]


def _split_at_bars(text: str) -> Label | list[Label]:
    """A list in our own CSV feeds, where an entry that holds a bar is in quotes."""
    text = _without_formula_guard(text)
    try:
        [entries] = csv.reader([text], delimiter="|", strict=True)
    except (csv.Error, ValueError):
        return text
    return list(entries) if len(entries) > 1 or text.startswith('"') else text


def _split_at_commas(text: str) -> Label | list[Label]:
    """A list in Scrapy's CSV feeds."""
    return list(text.split(",")) if "," in text else text
