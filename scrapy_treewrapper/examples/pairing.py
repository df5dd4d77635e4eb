"""Tells which extracted record or value each labelled one stands for, in time linear in their number."""

from __future__ import annotations

from collections import Counter, defaultdict, deque
from collections.abc import Container, Hashable, Iterable, Sequence
from typing import TypeAlias

from ..documents.page import Page, as_page
from ..documents.text import text_of
from ..values.links import absolute
from ..values.numbers import to_number
from ..values.texts import folded, label_keys, locate, value_key
from ..wrappers.base import Record, Value
from .example import Label, LabelledRecord, labels_in

#: A field's name, and what a label has in common with the values that it matches.
Key: TypeAlias = tuple[str, Hashable]

_CANDIDATES = 20  # A value that more records share than this does not tell them apart.
_SETS_OF_FIELDS = 20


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
    """The records of one page, ready to be compared with labels."""

    def __init__(self, records: list[Record], page: Page, html_fields: Container[str]) -> None:
        self.records = records
        self._base_url = page.base_url
        self._html_fields = html_fields
        self._keys = [
            {self._value_key(name, value) for name in record for value in labels_in(record[name])}
            for record in records
        ]
        self._all_keys: set[Key] = set().union(*self._keys)
        self._number_fields = {name for name, key in self._all_keys if not isinstance(key, str)}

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

    def pair(self, labelled: list[LabelledRecord], complete: bool) -> dict[int, int]:
        """For the index of each labelled record that has one, the position of its extracted record."""
        wanted = [self._label_keys(record) for record in labelled]
        partners = self._pair_equal(wanted, [None if complete else frozenset(record) for record in labelled])
        self._pair_similar(wanted, partners)
        lone = [number for number in range(len(labelled)) if number not in partners]
        spare = self._free(partners)
        if len(lone) == len(spare) and (complete or len(self.records) == 1):
            partners.update(zip(lone, spare, strict=True))
        return partners

    def _pair_equal(
        self, wanted: list[frozenset[Key]], fields: list[frozenset[str] | None]
    ) -> dict[int, int]:
        """Pair the records that agree in each label's `fields`, where None is all of them."""
        by_fields = defaultdict(list)
        for number, names in enumerate(fields):
            by_fields[names].append(number)
        partners: dict[int, int] = {}
        # Fuller labels choose first, or a sparse one could take their record.
        for names in sorted(by_fields, key=lambda names: -len(names or ()))[:_SETS_OF_FIELDS]:
            by_content: dict[frozenset[Key], deque[int]] = defaultdict(deque)
            for position in self._free(partners):
                keys = frozenset(key for key in self._keys[position] if names is None or key[0] in names)
                by_content[keys].append(position)
            for number in by_fields[names]:
                if equal := by_content[wanted[number]]:
                    partners[number] = equal.popleft()
        return partners

    def _pair_similar(self, wanted: list[frozenset[Key]], partners: dict[int, int]) -> None:
        free = set(self._free(partners))
        holders: dict[Key, list[int]] = defaultdict(list)
        for position, keys in enumerate(self._keys):
            for key in keys:
                holders[key].append(position)
        offers = []
        for number in set(range(len(wanted))) - partners.keys():
            shared = [holders[key] for key in wanted[number]]
            only_holders = {held[0] for held in shared if len(held) == 1}
            for position in free.intersection(p for held in shared for p in held[:_CANDIDATES]):
                common = wanted[number] & self._keys[position]
                if position in only_holders or 2 * len(common) > len(wanted[number]):
                    # A title that one record has says more than a price or a tag that several have.
                    weight = sum(sorted(min(len(str(key[1])), 40) / len(holders[key]) for key in common))
                    offers.append((-weight, abs(number - position), number, position))
        for *_, number, position in sorted(offers):
            if number not in partners and position in free:
                partners[number] = position
                free.remove(position)

    def _free(self, partners: dict[int, int]) -> list[int]:
        return sorted(set(range(len(self.records))) - set(partners.values()))

    def _label_keys(self, labelled: LabelledRecord) -> frozenset[Key]:
        return frozenset(self._label_key(name, v) for name in labelled for v in labels_in(labelled[name]))

    def _label_key(self, name: str, label: Label) -> Key:
        """A label may be text or a relative link; what was extracted tells which."""
        if (as_written := (name, value_key(label))) in self._all_keys:
            return as_written
        keys = [(name, key) for key in label_keys(label, self._base_url)]
        if name in self._html_fields:
            keys.append(self._value_key(name, label))
        if name in self._number_fields and isinstance(label, str):  # CSV has no numbers, only their text.
            keys += [(name, to_number(label, mark)) for mark in ".,"]
        return next((key for key in keys if key in self._all_keys), as_written)

    def _value_key(self, name: str, value: Value) -> Key:
        is_html = name in self._html_fields and isinstance(value, str)  # It is labelled with its text.
        return name, value_key(text_of_html(str(value)) if is_html else value)


def _unmatched(values: Iterable[Label], keys: list[Key], available: Counter[Key]) -> list[Label]:
    unmatched = []
    for value, key in zip(values, keys, strict=True):
        available[key] -= 1
        if available[key] < 0:
            unmatched.append(value)
    return unmatched
