"""Compares what a wrapper reads with a page's labels. It shares no comparison with the learner."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any
from urllib.parse import urljoin

Pair = tuple[str, str]


class Truth:
    """The labelled records of one page, in the fields that the learner was shown."""

    def __init__(self, records: Sequence[dict[str, Any]], fields: set[str], base_url: str) -> None:
        self._fields, self._base_url = fields, base_url
        self.records = [self.pairs_of(record) for record in records]
        self._holders: dict[Pair, list[int]] = {}
        for number, pairs in enumerate(self.records):
            for pair in set(pairs):
                self._holders.setdefault(pair, []).append(number)

    def pairs_of(self, record: dict[str, Any]) -> tuple[Pair, ...]:
        return tuple(
            (name, self._plain(name, value)) for name, value in values_in(record) if name in self._fields
        )

    def _plain(self, name: str, value: object) -> str:
        text = str(int(value) if isinstance(value, float) and value.is_integer() else value).strip()
        if name.rpartition(".")[2] in ("url", "image", "link"):
            try:
                text = urljoin(self._base_url, text)
            except ValueError:
                return text
        return "".join(text.split())

    def partners(self, found: Sequence[dict[str, Any]]) -> list[int | None]:
        """For each record that was read, the labelled one that it is, even if some values are wrong."""
        if len(found) == len(self.records) == 1:
            return [0]
        likeness: Counter[tuple[int, int]] = Counter()
        for place, record in enumerate(found):
            for pair in set(self.pairs_of(record)):
                for number in self._holders.get(pair, ())[:30]:
                    likeness[place, number] += 1 / len(self._holders[pair])
        partners: list[int | None] = [None] * len(found)
        taken = set()
        for (place, number), amount in likeness.most_common():
            is_same = self.pairs_of(found[place]) == self.records[number]
            if partners[place] is None and number not in taken and (amount >= 0.5 or is_same):
                partners[place] = number
                taken.add(number)
        return partners

    def of_field(self, number: int, name: str) -> tuple[Pair, ...]:
        return tuple(pair for pair in self.records[number] if pair[0] == name)


def values_in(record: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, object]]:
    for name in sorted(record):
        for value in record[name] if isinstance(record[name], list) else [record[name]]:
            if isinstance(value, dict):
                yield from values_in(value, f"{prefix}{name}.")
            elif value not in (None, ""):
                yield prefix + name, value


def f1(found: Counter[Any], wanted: Counter[Any]) -> float:
    total = found.total() + wanted.total()
    return 2 * (found & wanted).total() / total if total else 1.0
