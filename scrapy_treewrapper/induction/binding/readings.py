"""From the texts of one slot to its labels: the cuts, the split and the type."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

from ...documents.page import Page
from ...values import types_for
from ...values.base import ValueType
from ...values.links import Link
from ...values.numbers import Number
from ...values.texts import Text, locate
from ...wrappers.cuts import Cut, apply_cuts, split_pattern
from ...wrappers.reading import SEVERAL_TEXTS, Reading
from ..costs import HUGE, LABEL_MISSED, LARGE, MEDIUM, SLIGHT, SMALL, TIE, UNUSUAL
from .cuts import cuts_for
from .spots import Wanted, holds_link
from .views import LONGEST_CONTEXT

_PROPOSING_SAMPLES = 4
_TRIED_CUTS = 40
_KEPT = 2
_LIST_LABELS = 30
_TAG = re.compile(r"</|<\w+>").search


class Sample(NamedTuple):
    """The texts of a slot in one labelled scope, and the field's labels there."""

    texts: list[str]
    wanted: Sequence[Wanted]
    page: Page


class _Edit(NamedTuple):
    cuts: tuple[Cut, ...] = ()
    split: tuple[str, ...] = ()

    def parts(self, texts: Sequence[str]) -> list[str]:
        parts = [apply_cuts(text, self.cuts) for text in texts] if self.cuts else list(texts)
        if self.split:
            parts = [part.strip() for text in parts for part in re.split(split_pattern(self.split), text)]
        return [part for part in parts if part]


class Fitted(NamedTuple):
    reading: Reading
    cost: float
    #: The share of the labels that it reproduces.
    support: float


def readings_for(
    raw: Reading,
    samples: Sequence[Sample],
    others: Sequence[str],
    data_words: Collection[str],
    is_list: bool,
    is_bare: bool,
    may_cut: bool,
    key: str = "",
) -> list[Fitted]:
    """The best few. `others` are the slot's unlabelled texts; `data_words` can never be delimiters.

    `key` is the slot's name in JSON or XML.
    """
    found = []
    for kind, extra in _kinds(raw, samples, key):
        fitter = _Fitter(kind, samples, others, data_words)
        plain = fitter.fitted(raw, _Edit(), extra + fitter.cost_of_whole(raw, is_list))
        found.append(plain)
        if kind is Link and not plain.support and not all("/" in str(s.wanted[0].label) for s in samples):
            continue  # A part of an address is no address.
        if plain.support == 1 and kind is not Text and not fitter.has_second_value:
            break
        if plain.support == 1 and is_list and is_bare and kind is Text and fitter.may_split(raw):
            found.append(fitter.fitted(raw, _Edit(split=(",",)), plain.cost - TIE))
        # Cuts are tried only when whole values fail.
        if (plain.support < 1 and may_cut) or fitter.has_second_value:
            for edit, cost in fitter.edits():
                # Markup in a string is better parsed, as another value may have more of it.
                is_at_tags = key and any(_TAG(delimiter) for _, delimiter in edit.cuts)
                found.append(fitter.fitted(raw, edit, cost + extra + (HUGE if is_at_tags else 0)))
    found = [one for one in found if one.support]
    return sorted(found, key=lambda one: one.cost + LABEL_MISSED.share * (1 - one.support))[:_KEPT]


def _kinds(raw: Reading, samples: Sequence[Sample], key: str) -> list[tuple[type[ValueType], float]]:
    labels = [one.label for sample in samples for one in sample.wanted]
    kinds = types_for(labels)
    if kinds != [Text]:
        return [(kind, SLIGHT if kind is Text else 0) for kind in kinds]
    is_address = all("/" in str(label) for label in labels)
    if raw.source.endswith("picture") or (raw.source[0] == "@" and holds_link(raw.source[1:])):
        return [(Link, 0.0)] if raw.source.endswith("picture") else [(Link, 0.0), (Text, SLIGHT)]
    if is_address and raw.source.endswith(("srcset", "style", "onclick")):
        return [(Link, 0.0)]
    if key and all(_is_link(str(label), key) for label in labels):
        return [(Link, 0.0), (Text, SLIGHT)]
    is_absolute = all(str(label).startswith(("http://", "https://")) for label in labels)
    return [(Text, 0.0), (Link, TIE)] if is_absolute else [(Text, 0.0)]


def _is_link(label: str, key: str) -> bool:
    is_named = re.search("url|uri|href|link|src|image|img|thumb|photo", key, re.IGNORECASE)
    return bool(re.fullmatch(r"(https?:)?/\S+" if is_named else r"/[\w.~%+-]+/[^\sA-Z]*", label))


class _Fitter:
    def __init__(
        self,
        kind: type[ValueType],
        samples: Sequence[Sample],
        others: Sequence[str],
        data_words: Collection[str],
    ) -> None:
        self.kind, self.data_words = kind, data_words
        self.is_typed = kind not in (Text, Link)
        self.samples = samples
        self.others = others
        found = [
            [one for one in kind.occurrences(text, page) if text[one.start : one.start + 1].isalnum()]
            for texts, _, page in samples
            if self.is_typed
            for text in texts[:3]
        ]
        self.has_second_value = any(len({one.start for one in ones}) > 1 for ones in found)
        #: The two ends of a range are one value, of which the type takes either.
        self._has_rival = any(len({one.start for one in ones if not one.is_end}) > 1 for ones in found)

    def cost_of_whole(self, raw: Reading, is_list: bool) -> float:
        is_unpicked = raw.source in SEVERAL_TEXTS and not raw.pick and not is_list
        is_shown_address = raw.source[0] != "@" and "picture" not in raw.source and self._is_address()
        return (
            (SMALL if is_unpicked else 0)
            + (LARGE if is_shown_address else 0)  # Often shortened.
            + (MEDIUM if self._has_rival else 0)
        )

    def _is_address(self) -> bool:
        return str(self.samples[0].wanted[0].label).startswith("http")

    def may_split(self, raw: Reading) -> bool:
        """A list that was only seen with one value, in bare text, most likely has commas when it grows."""
        is_single = all(
            len(s.wanted) == 1 and len(s.texts) == 1 and "," not in s.texts[0] for s in self.samples
        )
        return is_single and raw.source[0] != "@"

    def fitted(self, raw: Reading, edit: _Edit, cost: float) -> Fitted:
        parts = [edit.parts(sample.texts) for sample in self.samples]
        page = self.samples[0].page
        if self.is_typed:
            labelled = [
                pair
                for sample, texts in zip(self.samples, parts, strict=True)
                for pair in self._pairs(sample, texts)
            ]
            value_type = self.kind.fitted(labelled, edit.parts(self.others), page)
            held = map(str.lower, self.data_words)
            if isinstance(value_type, Number) and not {value_type.unit, value_type.word}.isdisjoint(held):
                # Another field holds the word, so the count must stay, whatever follows it.
                value_type = replace(value_type, unit="", word="")
        else:
            value_type = self.kind.fitted([], [], page)
        support = surplus = 0.0
        for sample, texts in zip(self.samples, parts, strict=True):
            values = [value for text in texts if (value := value_type.read(text, sample.page)) is not None]
            wanted = sample.wanted[:_LIST_LABELS]
            is_elsewhere = (
                self.is_typed
                and not edit.cuts
                and wanted[0].occurrence
                and len(self._spans(" ".join(texts), replace(wanted[0], occurrence=None), sample.page)) > 1
            )
            support += (
                0 if is_elsewhere else sum(any(map(one.accepts, values)) for one in wanted) / len(wanted)
            )
            surplus += (
                max(len(values) - len(sample.wanted), 0) / max(len(values), 1)
                if len(sample.texts) > 1 and raw.source in SEVERAL_TEXTS and edit.cuts
                else 0
            )
        cost += HUGE * surplus / len(self.samples)
        reading = raw._replace(cuts=edit.cuts, split=edit.split, type=value_type)
        return Fitted(reading, cost, support / len(self.samples))

    def _pairs(self, sample: Sample, texts: list[str]) -> Iterator[tuple[str | int | float, str]]:
        for one in sample.wanted[:_LIST_LABELS]:
            holding = (text for text in texts if len(texts) == 1 or self._spans(text, one, sample.page))
            if (text := next(holding, None)) is not None:
                yield one.label, text

    def _spans(self, text: str, one: Wanted, page: Page) -> list[tuple[int, int]]:
        if self.is_typed:
            spans = [
                (start, stop)
                for value, start, stop, _ in self.kind.occurrences(text, page)
                if one.accepts(value)
            ]
        else:
            spans = [span for spelling in one.spellings for span in locate(text, spelling)]
        is_clicked = one.occurrence is not None and len(spans) > one.occurrence
        return [spans[one.occurrence or 0]] if is_clicked else spans

    def edits(self) -> list[tuple[_Edit, float]]:
        costs: dict[_Edit, float] = {}
        proposers: Counter[_Edit] = Counter()
        proposing = self.samples[:_PROPOSING_SAMPLES]
        for sample in proposing:
            proposed = dict(self._proposals(sample))
            proposers.update(proposed.keys())
            costs = proposed | costs
        edits = []
        for edit, cost in costs.items():
            words = [w for name, text in edit.cuts if name != "take" for w in re.findall(r"\w+", text)]
            # Words that only one of several examples has beside its value are more likely another value's.
            is_private = bool(words) and len(proposing) > 1 and proposers[edit] == 1 and not edit.split
            is_unproven = proposers[edit] < 2 and not any(
                apply_cuts(text, edit.cuts) for text in self.others[:5]
            )
            if not any(word in self.data_words for word in words) and not (
                is_unproven and re.search(r"\d", "".join(words))
            ):
                edits.append((edit, cost + (LARGE if is_private else 0)))
        bonus = {edit: LARGE * count / len(proposing) for edit, count in proposers.items()}
        return [
            *self._cheapest([one for one in edits if not one[0].split], bonus),
            *self._cheapest([one for one in edits if one[0].split], bonus),
        ]

    def _cheapest(
        self, edits: list[tuple[_Edit, float]], bonus: dict[_Edit, float]
    ) -> list[tuple[_Edit, float]]:
        """With their losses elsewhere, which are worked out only for those that still have a chance."""

        def rank(pair: tuple[_Edit, float]) -> float:
            return pair[1] - bonus[pair[0]]

        best: list[tuple[_Edit, float]] = []
        for edit, cost in sorted(edits, key=rank):
            if len(best) == _TRIED_CUTS and rank((edit, cost)) >= rank(best[-1]):
                break
            best = sorted([*best, (edit, cost + self._loss_elsewhere(edit))], key=rank)[:_TRIED_CUTS]
        return best

    def _loss_elsewhere(self, edit: _Edit) -> float:
        """For the unlabelled texts that the cuts leave nothing of."""
        others = self.others[:20]
        return UNUSUAL.of(sum(not apply_cuts(text, edit.cuts) for text in others), len(others))

    def _proposals(self, sample: Sample) -> Iterator[tuple[_Edit, float]]:
        longest = sum(len(str(one.label)) + 5 for one in sample.wanted) + LONGEST_CONTEXT
        for text in [text for text in sample.texts if len(text) < longest][:_LIST_LABELS]:
            for one in sample.wanted[:2]:
                for span in self._spans(text, one, sample.page)[:2]:
                    for cuts, cost in cuts_for(text, *span).items():
                        yield _Edit(cuts), cost
            if len(sample.wanted) > 1:
                yield from self._splits(text, sample)

    def _splits(self, text: str, sample: Sample) -> Iterator[tuple[_Edit, float]]:
        """For a list whose values stand in one text."""
        spans: list[tuple[int, int]] = []
        for one in sample.wanted[:_LIST_LABELS]:
            done = spans[-1][1] if spans else 0
            if not (later := [span for span in self._spans(text, one, sample.page) if span[0] >= done]):
                return
            spans.append(min(later))
        gaps = {text[left[1] : right[0]] for left, right in pairwise(spans)}
        if len(gaps) > 3 or not all(0 < len(gap) <= 8 for gap in gaps):
            return
        # Spaces around a mark vary, but those around a word keep it from matching inside a value.
        split = tuple(sorted({gap if re.search(r"\w|[-/&]", gap) else gap.strip() or gap for gap in gaps}))
        is_sample = len(sample.wanted) > _LIST_LABELS or text.startswith(tuple(gaps), spans[-1][1])
        for stop in dict.fromkeys([spans[-1][1], len(text) if is_sample else spans[-1][1]]):
            for cuts, cost in cuts_for(text, spans[0][0], stop).items():
                yield _Edit(cuts, split), cost + (LARGE if split == (" ",) else MEDIUM)
