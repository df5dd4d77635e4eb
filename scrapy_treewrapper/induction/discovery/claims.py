"""Which columns could have a standard name at all, read with the type that the name promises."""

from __future__ import annotations

import re
from collections.abc import Hashable, Iterator
from functools import cached_property
from statistics import median

from ...documents.names import words_of
from ...documents.text import ELLIPSES
from ...judgement.sampling import spread
from ...template.builds import are_twins
from ...values.currencies import is_currency
from . import meanings
from .findings import FoundColumn
from .signs import Signs
from .vocabulary import (
    AVAILABILITY,
    CURRENCY,
    DATE,
    DESCRIPTION,
    IMAGE,
    MEANINGS,
    OLD_PRICE,
    PRICE,
    RATING,
    SKU,
    TITLE,
    URL,
    Meaning,
)

SHORT = 70
_LONGEST = {TITLE: 300, DESCRIPTION: 5000, PRICE: 40, OLD_PRICE: 40, CURRENCY: 4, SKU: 40, RATING: 40}
_SHORTEST_DESCRIPTION = 26
_CARD_DEPTH = 5
#: As in "$5 with free delivery", which is the price.
_INCLUDED = frozenset("free incl inkl including gratis zzgl".split())
_OF_DELIVERY = frozenset("ships shipping delivery delivered arrives dispatched".split())
_LAST_PART = re.compile(r" [|·•–-] [^|·•–-]{1,40}$").search


class Claims:
    def __init__(self, signs: Signs) -> None:
        self._signs, self._survey = signs, signs.survey
        self._typed: dict[tuple[FoundColumn, str], FoundColumn | None] = {}
        self._called: dict[FoundColumn, set[str]] = {}

    def to(self, name: str) -> Iterator[FoundColumn]:
        for finding in self._signs.findings:
            if finding.is_list:
                continue
            if name in (URL, IMAGE):
                column = self._as_address(finding, name)
            else:
                column = self._as_value(finding, name) if self._may_have(finding, name) else None
            if column:
                yield column

    def _as_address(self, finding: FoundColumn, name: str) -> FoundColumn | None:
        if name == URL and self._signs.is_page:
            return None
        is_keyed = self._signs.words(finding).key in MEANINGS[name].keys and finding.reading.source != "@href"
        is_plain = self._signs.role(finding) == (meanings.LINK if name == URL else meanings.PICTURE)
        return meanings.as_address(finding, self._survey) if is_plain or is_keyed else None

    def _may_have(self, finding: FoundColumn, name: str) -> bool:
        meaning, caption = MEANINGS[name], self._signs.words(finding).caption
        if finding.length > _LONGEST.get(name, SHORT) or (finding.reading.hidden and name != OLD_PRICE):
            return False
        if self._signs.role(finding) in (meanings.LINK, meanings.PICTURE) and name != AVAILABILITY:
            # Some search engines show a result's address in place of its title.
            return name == TITLE and finding.reading.source == "text" and not self._signs.is_page
        if finding.caption and ":" not in finding.caption and meaning.captions.isdisjoint(caption):
            return False  # It is cut after a first word that all values happen to share.
        if finding.is_constant and name != AVAILABILITY and meaning.captions & {*words_of(finding.texts[0])}:
            return False  # It is the caption itself.
        return name in (PRICE, OLD_PRICE) or not self._is_headed_otherwise(finding, name)

    def _as_value(self, finding: FoundColumn, name: str) -> FoundColumn | None:
        role, meaning = self._signs.role(finding), MEANINGS[name]
        if name in (PRICE, OLD_PRICE):
            is_another = self.is_a_near_miss(finding, meaning) or self._is_on_a_card(finding)
            amounts = None if is_another else self._as_amounts(finding)
            return amounts if amounts and amounts.key not in self._other_charges else None
        if name == RATING:
            is_said = self.is_called(finding, meaning) or self.reads_as(finding, meaning)
            scores = self.typed(finding, meanings.SCORE) if is_said and role != meanings.AMOUNT else None
            return scores if scores and all(0 <= float(score) <= 10 for score in scores.firsts) else None
        if name == DATE:
            is_own = role == meanings.DAY and _OF_DELIVERY.isdisjoint(words_of(finding.texts[0]))
            return (self.typed(finding, role) or finding) if is_own else None
        if name == TITLE:
            is_fit = role != meanings.AMOUNT and not self._has_a_better_form(finding)
        elif name == DESCRIPTION:
            is_fit = finding.length >= _SHORTEST_DESCRIPTION
        elif name == CURRENCY:
            is_fit = is_currency(finding.texts[0])
        elif name == SKU:
            is_fit = any(map(str.isdigit, finding.texts[0]))
        else:
            is_fit = role in ("", meanings.LINK)
        return finding if is_fit else None

    def typed(self, finding: FoundColumn, role: str) -> FoundColumn | None:
        if (finding, role) not in self._typed:
            self._typed[finding, role] = meanings.typed(finding, role, self._survey)
        return self._typed[finding, role]

    def _is_on_a_card(self, finding: FoundColumn) -> bool:
        """Whether it stands in one of several like boxes that each lead to a page, as related products do."""
        forest = self._survey.forest
        if not self._signs.is_page or self._signs.role(finding) != meanings.AMOUNT:
            return False

        def is_a_card(node: int) -> bool:
            element = forest.elements[node]
            is_linked = any(link.get("href", "#")[:1] != "#" for link in element.iter("a"))
            return is_linked and element.find(".//h1") is None

        for box in forest.ancestors(finding.seed, _CARD_DEPTH):
            kin = (one for one in forest.neighbours(box) if forest.kind(one) == forest.kind(box))
            twins = (one for one in kin if are_twins(forest, box, one))
            if any(map(is_a_card, twins)) and is_a_card(box):
                return True
        return False

    def _is_headed_otherwise(self, finding: FoundColumn, name: str) -> bool:
        """A table's own heading is the truer name. But what links to a record is its title."""
        if (
            self._signs.is_page
            or not self._signs.words(finding).caption
            or self.is_called(finding, MEANINGS[name])
        ):
            return False
        is_linked = name == TITLE and not {"in a", "holds a link"}.isdisjoint(self._signs.of(finding))
        return not is_linked and bool(meanings.heading_of(finding, self._survey))

    def _as_amounts(self, finding: FoundColumn) -> FoundColumn | None:
        role = self._signs.role(finding)
        is_money = role == meanings.AMOUNT or (
            role == meanings.COUNT and self.is_called(finding, MEANINGS[PRICE])
        )
        amounts = self.typed(finding, meanings.AMOUNT) if is_money and not finding.is_list else None
        return amounts if amounts and min(map(float, amounts.firsts)) >= 0 else None

    @cached_property
    def _other_charges(self) -> set[Hashable]:
        """The keys of instalments, delivery charges and the like, which an element around them gives too."""
        plain = (one for one in self._signs.findings if not one.is_composite and not one.reading.cuts)
        misses = (one for one in plain if self.is_a_near_miss(one, MEANINGS[PRICE]))
        return {amounts.key for one in misses if (amounts := self._as_amounts(one))}

    def _has_a_better_form(self, title: FoundColumn) -> bool:
        """Whether it has words of the template, or is cut short where another column has it whole."""
        if title in self._signs.bare_forms:
            return True
        endings = {found and found[0] for found in map(_LAST_PART, title.texts)}
        if len(endings) == 1 and None not in endings and not title.is_constant and title.texts[1:]:
            return True
        clipped = {
            s: text.rstrip(".… ")
            for s, text in zip(title.values, title.texts, strict=True)
            if text.endswith(ELLIPSES)
        }
        return bool(clipped) and any(
            all(
                (whole := str(other.values.get(scope, [""])[0])).startswith(start)
                and not whole.endswith(ELLIPSES)
                for scope, start in clipped.items()
            )
            for other in self._signs.findings
            if not other.is_composite
            and other.length < 3 * title.length + 60
            and not self._signs.survey.forest.holds(other.seed, title.seed)
        )

    def is_a_near_miss(self, finding: FoundColumn, meaning: Meaning) -> bool:
        words = self._signs.words(finding)
        is_short = finding.length < SHORT and meaning.name != TITLE
        said = [set(words_of(text)) for text in spread(finding.texts, 5)] if is_short else []
        in_text = 2 * sum(bool(meaning.against & one) and not _INCLUDED & one for one in said) > len(said)
        return in_text or not meaning.against.isdisjoint(words.own | words.caption)

    def is_called(self, finding: FoundColumn, meaning: Meaning) -> bool:
        return meaning.name in self.called(finding)

    def called(self, finding: FoundColumn) -> set[str]:
        """The standard names that its key, its classes or its caption give it."""
        if finding not in self._called:
            words = self._signs.words(finding)
            self._called[finding] = {
                name
                for name, one in MEANINGS.items()
                if words.key in one.keys or one.words & words.own or one.captions & words.caption
            }
        return self._called[finding]

    def reads_as(self, finding: FoundColumn, meaning: Meaning) -> bool:
        texts = spread(finding.texts, 8)
        return meaning.pattern is not None and 2 * sum(bool(meaning.pattern.search(t)) for t in texts) >= len(
            texts
        )


def ratio_of(amounts: FoundColumn, other: FoundColumn) -> float:
    """The usual ratio of two columns of numbers, in the records that have both. 0 if none has."""
    pairs = (
        (values[0], other.values[scope][0])
        for scope, values in amounts.values.items()
        if scope in other.values
    )
    return median([float(a) / float(b) for a, b in pairs if b] or [0.0])
