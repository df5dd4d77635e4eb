"""Finds the labels that are out of line with the rest, through wrappers learned from a few records each.

A learner that is given a wrong label bends its rules to fit it. So a label is judged only by the wrappers
that never saw it, and that agree with most of the other labels of its field.
"""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import TypeAlias

from ..errors import LabelError
from ..examples.example import Example, dotted_labels
from ..examples.left_out import Learner
from ..examples.scoring import Miss, score
from ..judgement.sampling import spread
from ..values.texts import folded
from .entry import with_records

#: The index of an example, and of one of its records.
RecordIndex: TypeAlias = tuple[int, int]

_VOTERS = 6
_RECORDS_FOR_A_VOTER = 3


@dataclass
class _Voter:
    learned_from: set[RecordIndex]
    misses: dict[tuple[RecordIndex, str], Miss]


class LabelVote:
    def __init__(self, examples: Sequence[Example], learn: Learner) -> None:
        self._examples = examples
        self._voters: list[_Voter] = []
        for page, numbers in spread(_small_parts(examples), _VOTERS):
            records = {number: examples[page].records[number] for number in numbers}
            with suppress(LabelError):
                wrapper = learn([with_records(examples[page], records, next_page=None)])
                misses = {
                    ((other, miss.record), miss.field): miss
                    for other, example in enumerate(examples)
                    for miss in score(wrapper, [example]).misses
                    if miss.record is not None
                }
                self._voters.append(_Voter({(page, number) for number in numbers}, misses))

    def has_majority(self, name: str) -> bool:
        """Whether some wrapper explains most of the field's labels."""
        return bool(self._reliable(name))

    def outvoted(self, name: str) -> dict[RecordIndex, Miss]:
        """The labels that no reliable wrapper reproduces, and for which one reads a different value."""
        voters = self._reliable(name)
        outvoted = {}
        for place in self.labelled(name):
            misses = [voter.misses.get((place, name)) for voter in voters if place not in voter.learned_from]
            if all(misses) and (other := next((m for m in misses if m and _is_another_value(m)), None)):
                outvoted[place] = other
        return outvoted

    def _reliable(self, name: str) -> list[_Voter]:
        labelled = self.labelled(name)
        reliable = []
        for voter in self._voters:
            right = [place for place in labelled if (place, name) not in voter.misses]
            if 2 * len(right) > len(labelled) and not voter.learned_from.issuperset(right):
                reliable.append(voter)
        return reliable

    def labelled(self, name: str) -> list[RecordIndex]:
        return [
            (page, number)
            for page, example in enumerate(self._examples)
            for number, record in enumerate(example.records)
            if name in dict(dotted_labels(record))
        ]


def _small_parts(examples: Sequence[Example]) -> list[tuple[int, range]]:
    """Groups of records on one page. Those of a list get two at least, or it would not be taken for one."""
    parts = []
    for page, example in enumerate(examples):
        numbers = range(len(example.records))
        groups = max(1, len(numbers) // _RECORDS_FOR_A_VOTER, min(2, len(numbers) // 2))
        parts += [(page, numbers[start::groups][:_RECORDS_FOR_A_VOTER]) for start in range(groups)]
    return parts


def _is_another_value(miss: Miss) -> bool:
    """Nothing, or more or less of the same text, is only a rule that needs this label to learn from."""
    wanted, found = (folded("".join(map(str, side))) for side in (miss.wanted, miss.found))
    is_a_cut = any(char.isalpha() for char in wanted + found) and (wanted in found or found in wanted)
    return bool(found) and not is_a_cut
