"""Gives each standard name to the column that has its meaning, if any is likely to."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cached_property
from itertools import islice

from ... import judgement
from ...documents.names import words_of
from ...judgement import Features, banded
from ...judgement.sampling import mean, spread
from ...values.currencies import Currency
from .claims import SHORT, Claims, ratio_of
from .elections import Election
from .findings import FoundColumn
from .signs import Signs
from .vocabulary import (
    AUTHOR,
    AVAILABILITY,
    BRAND,
    CURRENCY,
    DATE,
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

#: A name is a claim. It is left off if "no column has this meaning" is at least so likely.
_UNSURE = 0.6
#: These claim little: nearly every record has a title, and any date of it may be called so.
_USUAL = (TITLE, URL, IMAGE, DATE)
_UNSURE_OF_USUAL = 0.9
#: Nothing in the values alone shows these, so the page has to say it.
_NEED_A_WORD = (OLD_PRICE, CURRENCY, AUTHOR, BRAND, SKU, RATING, AVAILABILITY)
_SAYING = ("declared", "captioned so", "reads so", "a twin is declared")
_HINTING = ("classed so", "a twin is called so")
#: A former price is at most so many times the price.
_DEEPEST_CUT = 6


class Naming:
    """The names are given in turn, so that a link is known by its title, and a former price by the price."""

    def __init__(self, signs: Signs) -> None:
        self.signs, self._survey = signs, signs.survey
        self.claims = Claims(signs)
        self.columns: dict[str, FoundColumn] = {}
        self.elections: dict[str, Election] = {}
        for name, meaning in MEANINGS.items():
            candidates = self._candidates(name)
            if name in _NEED_A_WORD:
                candidates = (one for one in candidates if _is_said(one, self._words_for(one, meaning), name))
            described = {one: self._features(one, meaning) for one in candidates}
            situation = {
                "none": 1,
                "none in a page": signs.is_page,
                "none, though one is called so": name in _NEED_A_WORD,
            }
            none = judgement.in_setting(situation, name)
            self.elections[name] = Election(judgement.NAME, list(described), [*described.values(), none])
            winner = self.elections[name].winner(_UNSURE_OF_USUAL if name in _USUAL else _UNSURE)
            if column := (self._currency() if name == CURRENCY else None) or winner:
                self.columns[name] = column

    def _currency(self) -> FoundColumn | None:
        """The price's own, if it shows one."""
        price = self.columns.get(PRICE)
        found = price and self._survey.reread(price, price.reading._replace(type=Currency()))
        paid = sum(map(any, price.values.values())) if price else 0  # "Free" has no currency.
        return found if found and len(found.values) >= 0.9 * paid else None

    def _candidates(self, name: str) -> Iterator[FoundColumn]:
        taken, price = {column.key for column in self.columns.values()}, self.columns.get(PRICE)
        if price or name not in (OLD_PRICE, CURRENCY):
            for column in self.claims.to(name):
                is_too_far = price and name == OLD_PRICE and not 1 < ratio_of(column, price) < _DEEPEST_CUT
                if column.key not in taken and not is_too_far:
                    yield column

    def _words_for(self, column: FoundColumn, meaning: Meaning) -> Features:
        """The ways in which the page may say that the column has this meaning."""
        signs, finding = self.signs, column.untyped
        words, twins = signs.words(finding), signs.twins(finding)
        is_former = meaning.name == OLD_PRICE and (
            finding.reading.hidden
            or (finding.length < SHORT and not meaning.words.isdisjoint(words_of(finding.texts[0])))
        )
        return {
            "declared": words.key in meaning.keys,
            "captioned so": not meaning.captions.isdisjoint(words.caption),
            "classed so": not meaning.words.isdisjoint(words.own),
            "reads so": self.claims.reads_as(finding, meaning) or is_former,
            "a twin is declared": any(signs.words(twin).key in meaning.keys for twin in twins),
            "a twin is called so": any(self.claims.is_called(twin, meaning) for twin in twins),
        }

    def _features(self, column: FoundColumn, meaning: Meaning) -> Features:
        signs, name, finding = self.signs, meaning.name, column.untyped
        words, called = signs.words(finding), self.claims.called(finding)
        is_declared = words.key in meaning.keys
        said = self._words_for(column, meaning) | {
            "declared of the thing": is_declared and "of the thing" in signs.of(finding),
            "declared otherwise": bool(words.key) and not is_declared,
            "inside one classed so": not meaning.words.isdisjoint(words.outer),
            "called otherwise": bool(called) and name not in called,
            "a near miss": self.claims.is_a_near_miss(finding, meaning),
            "inside a near miss": not meaning.against.isdisjoint(words.outer),
            "gaps": 1 - len(column.values) / len(self._survey.forest.ranges),
        }
        own = {"has it": 1, **signs.of(finding), **self._beside_others(column, name)}
        if is_declared:
            own[f"key {words.key}"] = 1
        return judgement.in_setting(said, name) | {f"{name}: {k}": float(v) for k, v in own.items() if v}

    def _beside_others(self, column: FoundColumn, name: str) -> Features:
        features: Features = {}
        forest, title = self._survey.forest, self.columns.get(TITLE)
        if title and (scopes := spread([scope for scope in column.values if scope in title.values], 4)):
            pairs = [(column.column.members[scope][0], title.column.members[scope][0]) for scope in scopes]
            features["with the title"] = mean(forest.holds(a, b) or forest.holds(b, a) for a, b in pairs)
            features["before the title"] = mean(a < b for a, b in pairs)
            features["in the title's words"] = mean(
                str(column.values[scope][0]).lower() in str(title.values[scope][0]).lower()
                for scope in scopes
            )
            if not self.signs.is_page:
                features |= banded("from the title", mean(abs(a - b) for a, b in pairs), 3, 10)
        if name == PRICE:
            ratios = [ratio_of(column, other) for other in self._amounts]
            features["a little above another"] = any(1 < ratio < 2.5 for ratio in ratios)
            is_former = self.claims.is_called(column.untyped, MEANINGS[OLD_PRICE])
            features["called former"] = is_former
            features["called former, above another"] = is_former and any(ratio > 1 for ratio in ratios)
            features["a little below another"] = any(0.4 < ratio < 1 for ratio in ratios)
            features["far below another"] = any(0 < ratio < 0.3 for ratio in ratios)
            features |= banded("equal amounts", ratios.count(1) - 1, 1, 3)
            features["zero"] = mean(not value for value in column.firsts)
        return features

    @cached_property
    def _amounts(self) -> list[FoundColumn]:
        return list(islice(self.claims.to(PRICE), 40))


def _is_said(column: FoundColumn, said: Features, name: str) -> bool:
    """A class alone is too little for a constant, such as the site's own "brand"."""
    is_class_enough = not column.is_constant and name != AVAILABILITY
    return any(map(said.get, _SAYING)) or (is_class_enough and any(map(said.get, _HINTING)))
