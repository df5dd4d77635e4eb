"""Taking a few of many things, and summing them up."""

from collections.abc import Iterable, Sequence
from typing import TypeVar

T = TypeVar("T")


def spread(items: Sequence[T], most: int) -> list[T]:
    """At most `most` of `items`, evenly from first to last."""
    if len(items) <= most:
        return list(items)
    return [items[number * (len(items) - 1) // max(most - 1, 1)] for number in range(most)]


def mean(numbers: Iterable[float]) -> float:
    """That of `statistics` counts in exact fractions, which is some twenty times slower."""
    listed = list(numbers)
    return sum(listed) / len(listed)
