"""Tells which extracted record or value each labelled one stands for, in time linear in their number."""

from __future__ import annotations

import re
from collections import Counter, defaultdict, deque
from collections.abc import Container, Hashable, Iterable, Sequence
from contextlib import suppress
from datetime import datetime
from functools import cached_property
from typing import TypeAlias

from ..documents.inputs import as_page
from ..documents.page import Page
from ..documents.text import text_of
from ..values.base import Value
from ..values.links import absolute
from ..values.numbers import to_number
from ..values.texts import folded, label_keys, locate, value_key
from ..wrappers.base import Record
from .example import Label, LabelledRecord, dotted_labels

#: A field's dotted name, and what a label has in common with the values that it matches.
Key: TypeAlias = tuple[str, Hashable]

_CANDIDATES = 20  # A value that more records share than this does not tell them apart.
_SETS_OF_FIELDS = 20
_ISO_TIME = re.compile(r"\d{4}-\d\d-\d\d[T ]\d\d:\d\d")
_BOOLEANS = {"true": True, "false": False}


def links_named(page: Page, label: str) -> set[str]:
    """The addresses of the links that have `label` as their address, text, title or picture's caption."""
    wanted = label_keys(label, page.base_url)
    whole, partly = set(), set()
    for link in (link for root in page.roots() for link in root.iterfind(".//*[@href]")):
        address = absolute(page.base_url, link.get("href", ""))
        captions = [part.get(name, "") for part in link.iter("*") for name in ("title", "alt", "aria-label")]
        wordings = [text_of(link), *captions]
        if any(value_key(wording) in wanted for wording in (address, *wordings)):
            whole.add(address)
        elif any(locate(wording, folded(label)) for wording in wordings):  # "Next" for "Next page »".
            partly.add(address)
    return whole or partly


def text_of_html(html: str) -> str:
    return text_of(as_page(f"<div>{html}</div>").root)


class Extracted:
    """The records of one page, or those in one field of a record, ready to be compared with labels.

    Inner records have a `prefix` such as `reviews.`, which the names of their fields start with here.
    """

    def __init__(
        self, records: list[Record], page: Page, html_fields: Container[str], prefix: str = ""
    ) -> None:
        self.records = records
        self.prefix = prefix
        self._base_url = page.base_url
        self._html_fields = html_fields
        self._keys = [
            {self._value_key(name, value) for name, value in dotted_labels(record, prefix)}
            for record in records
        ]
        self._all_keys: set[Key] = set().union(*self._keys)
        self._number_fields = {name for name, key in self._all_keys if isinstance(key, int | float)}

    def differences(
        self, name: str, labels: Sequence[Label], values: Sequence[Value]
    ) -> tuple[list[Label], list[Value]]:
        """The labels that have no value, and the values that have no label."""
        wanted = [self._label_key(name, label) for label in labels]
        found = [self._value_key(name, value) for value in values]
        return _unmatched(labels, wanted, Counter(found)), _unmatched(values, found, Counter(wanted))

    def is_described_by(self, labelled: LabelledRecord, position: int) -> bool:
        """Whether the record at `position` holds every labelled value."""
        keys = self._label_keys(labelled)
        return bool(keys) and keys <= self._keys[position]

    def described_by(self, labelled: LabelledRecord) -> list[int]:
        """The positions of the records that hold every labelled value."""
        keys = self._label_keys(labelled)
        fewest = min((self._holders[key] for key in keys), key=len, default=[])
        return [position for position in fewest if keys <= self._keys[position]]

    def pair(
        self, labelled: list[LabelledRecord], complete: bool, without: Iterable[int] = ()
    ) -> dict[int, int]:
        """For the index of each labelled record that has one, the position of its extracted record.

        The records at the positions `without` are nobody's.
        """
        free = set(range(len(self.records))).difference(without)
        wanted = [self._label_keys(record) for record in labelled]
        fields = [
            None if complete else frozenset([*(self.prefix + n for n in record), *(key[0] for key in keys)])
            for record, keys in zip(labelled, wanted, strict=True)
        ]
        partners = self._pair_equal(wanted, fields, free)
        self._pair_similar(wanted, partners, free.difference(partners.values()))
        lone = [number for number in range(len(labelled)) if number not in partners]
        spare = sorted(free.difference(partners.values()))
        if len(lone) == len(spare) and (complete or len(self.records) == 1):
            partners.update(zip(lone, spare, strict=True))
        return partners

    def _pair_equal(
        self, wanted: list[frozenset[Key]], fields: list[frozenset[str] | None], free: set[int]
    ) -> dict[int, int]:
        """Pair the records that agree in each label's `fields`, where None is all of them."""
        by_fields = defaultdict(list)
        for number, names in enumerate(fields):
            by_fields[names].append(number)
        partners: dict[int, int] = {}
        # Fuller labels choose first, or a sparse one could take their record.
        for names in sorted(by_fields, key=lambda names: -len(names or ()))[:_SETS_OF_FIELDS]:
            by_content: dict[frozenset[Key], deque[int]] = defaultdict(deque)
            for position in sorted(free.difference(partners.values())):
                keys = frozenset(key for key in self._keys[position] if names is None or key[0] in names)
                by_content[keys].append(position)
            for number in by_fields[names]:
                if equal := by_content[wanted[number]]:
                    partners[number] = equal.popleft()
        return partners

    def _pair_similar(self, wanted: list[frozenset[Key]], partners: dict[int, int], free: set[int]) -> None:
        holders = self._holders
        offers = []
        for number in set(range(len(wanted))) - partners.keys():
            shared = [holders[key] for key in wanted[number]]
            only_holders = {held[0] for held in shared if len(held) == 1}
            for position in free.intersection(p for held in shared for p in held[:_CANDIDATES]):
                common = wanted[number] & self._keys[position]
                if position in only_holders or 2 * len(common) > len(wanted[number]):
                    # A title that one record has says more than a price or a tag that several have.
                    weight = sum(sorted(_weight(key) / len(holders[key]) for key in common))
                    offers.append((-weight, abs(number - position), number, position))
        for *_, number, position in sorted(offers):
            if number not in partners and position in free:
                partners[number] = position
                free.remove(position)

    @cached_property
    def _holders(self) -> dict[Key, list[int]]:
        holders: dict[Key, list[int]] = defaultdict(list)
        for position, keys in enumerate(self._keys):
            for key in keys:
                holders[key].append(position)
        return holders

    def _label_keys(self, labelled: LabelledRecord) -> frozenset[Key]:
        return frozenset(self._label_key(name, v) for name, v in dotted_labels(labelled, self.prefix))

    def _label_key(self, name: str, label: Label) -> Key:
        """A label may be text or a relative link; what was extracted tells which."""
        if (as_written := (name, _key(label))) in self._all_keys:
            return as_written
        if not isinstance(label, str):
            return as_written
        keys = [(name, key) for key in label_keys(label, self._base_url)]
        if folded(label) in _BOOLEANS:
            keys.append((name, _key(_BOOLEANS[folded(label)])))
        if name in self._html_fields:
            keys.append(self._value_key(name, label))
        if name in self._number_fields:  # A CSV cell is text, unless its column asks for numbers.
            keys += [(name, to_number(label, mark)) for mark in ".,"]
        return next((key for key in keys if key in self._all_keys), as_written)

    def _value_key(self, name: str, value: Value) -> Key:
        is_html = name in self._html_fields and isinstance(value, str)  # It is labelled with its text.
        return name, _key(text_of_html(str(value)) if is_html else value)


def _weight(key: Key) -> float:
    """A long value is less likely to be shared by chance, and a boolean is the most likely."""
    return 0.5 if isinstance(key[1], tuple) else min(len(str(key[1])), 40)


def _key(value: Value) -> Hashable:
    """As `value_key`. But true is not 1, and ISO has several spellings of one time."""
    if isinstance(value, bool):
        return (value,)
    if isinstance(value, str) and _ISO_TIME.match(value):
        with suppress(ValueError):
            return datetime.fromisoformat(value.replace("Z", "+00:00"))
    return value_key(value)


def _unmatched(values: Iterable[Label], keys: list[Key], available: Counter[Key]) -> list[Label]:
    unmatched = []
    for value, key in zip(values, keys, strict=True):
        available[key] -= 1
        if available[key] < 0:
            unmatched.append(value)
    return unmatched
