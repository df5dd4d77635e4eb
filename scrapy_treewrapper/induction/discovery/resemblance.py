"""How much a column of a changed page resembles a field, by what the wrapper's file knows of that field."""

from __future__ import annotations

import math
from collections.abc import Sequence
from functools import cached_property
from statistics import median

from ... import judgement
from ...documents.names import words_of
from ...documents.text import HEADINGS
from ...health.intruders import stems
from ...health.profile import LONGEST_SAMPLE, FieldProfile
from ...health.shapes import form_of, shape_of
from ...judgement import Features
from ...judgement.sampling import mean, spread
from ...privacy.hashes import hash_of, hashes_of
from ...template.names import Quality, quality_of, stem_of
from ...values.base import Value
from ...values.links import Link
from ...values.numbers import to_number
from ...values.texts import Text, value_key
from ...wrappers.model import Field
from ...wrappers.paths import OPEN, WORD_TESTS, tests_in
from ...wrappers.reading import Reading
from .choosing import features_of
from .findings import FoundColumn
from .meanings import AMOUNT, caption_of
from .naming import Naming
from .vocabulary import AVAILABILITY, MEANINGS, OLD_PRICE, PRICE, in_stock_if_true, meaning_of

_SAMPLE = 20
_NEAR = 0.05
_LONGEST_AMOUNT = 40
_OF_AN_ID = frozenset("id key code number no nr ref sku".split())
_FORMER = MEANINGS[OLD_PRICE].words


class SoughtField:
    """What is known of an old field. `among` is the number of records that its profile is of."""

    def __init__(self, field: Field, seen: FieldProfile | None, among: int, known: Sequence[Value]) -> None:
        self.field = field
        self.seen = seen
        self.presence = seen.filled / max(among, 1) if seen else 1.0
        self.reading = (
            field.rules[0].reading
            if field.rules
            else Reading(type=Link() if seen and seen.shapes == ("link",) else Text())
        )
        tests = [test for rule in field.rules for test in tests_in(rule.path) if not test.negated]
        captions = stems(
            [
                *(text for test in tests if test.kind in WORD_TESTS for text in test.texts),
                *(seen.captions if seen else ()),
                *(text for name, text in self.reading.cuts if name != "take"),
            ]
        )
        #: As hashes, which is how a profile has them.
        self.captions = hashes_of(captions).union(seen.caption_hashes if seen else ())
        self.names = stems(
            name
            for test in tests
            if test.kind not in WORD_TESTS
            for name in (test.texts or (test.name,))
            if quality_of(stem_of(name) or name) is not Quality.HASHED
        )
        is_of_stock = in_stock_if_true(field.name) is not None
        self.meaning = MEANINGS[AVAILABILITY] if is_of_stock else meaning_of(field.name)
        said = words_of(" ".join([field.name, *(test.name for test in tests)]))
        self.may_be_an_id = self.reading.type.name != "number" or not _OF_AN_ID.isdisjoint(said)
        self.own_name = stems([field.name])
        self.tags = {step.tag for rule in field.rules[:1] for step in rule.path[-2:]}
        opens = any(step.axis == OPEN for rule in field.rules[:1] for step in rule.path)
        self.is_data = opens or self.reading.source[0] == "@"
        self.known = {value_key(value) for value in known}
        self.numbers = sorted(value for value in known if not isinstance(value, str))
        self.samples = [*((seen.outlines or seen.samples) if seen else ()), *map(str, spread(known, _SAMPLE))]

    @cached_property
    def textures(self) -> list[tuple[float, ...]]:
        return list(map(_texture, self.samples))

    def is_known(self, value: Value) -> bool:
        """Whether an old record had this value, or a number that has only moved a little."""
        if value_key(value) in self.known or (
            self.seen and hash_of(str(value)[:LONGEST_SAMPLE]) in self.seen.hashes
        ):
            return True
        number = _as_number(value)
        return number is not None and any(abs(number - old) <= _NEAR * abs(old) for old in self._amounts)

    @cached_property
    def _amounts(self) -> list[float]:
        return [
            n
            for value in spread(self.numbers or list(map(str, self.known)), 200)
            if (n := _as_number(value)) is not None
        ]


class Resemblance:
    """The features of a table's columns as places for old fields."""

    def __init__(self, naming: Naming) -> None:
        self._naming, self._signs = naming, naming.signs
        self._survey, self._forest = naming.signs.survey, naming.signs.survey.forest
        self._chances = {name: election.chances() for name, election in naming.elections.items()}

    def may_be(self, sought: SoughtField, finding: FoundColumn) -> bool:
        seen, values = sought.seen, spread(finding.firsts, _SAMPLE)
        # Any count looks like an id.
        is_an_id = words_of(caption_of(finding.untyped, self._survey))[-1:] == ["id"]
        if is_an_id and not sought.may_be_an_id and not any(map(sought.is_known, values)):
            return False
        return not (seen and seen.shapes) or mean(_shape_fit(shape_of(v), seen.shapes) for v in values) >= 0.4

    def is_called_so(self, sought: SoughtField, finding: FoundColumn) -> bool:
        words = self._signs.words(finding)
        address = self._forest.elements[finding.seed].get("href", "")
        is_named = stems([*words.caption, *words.own, *words.outer, words.key, address]) & sought.own_name
        return bool(is_named or hashes_of(stems(words.caption)) & sought.captions)

    def of_column(self, sought: SoughtField, finding: FoundColumn, source: FoundColumn) -> Features:
        """`finding` is `source`, read as the field was."""
        features = self._of_values(sought, finding) | self._of_words(sought, source)
        features |= self._of_place(sought, source) | self._of_meaning(sought, finding, source)
        texts = spread(source.texts, 5)
        is_cut = finding.texts[0] != source.texts[0]
        features["one of several numbers"] = is_cut and mean(form_of(text).count("9") > 1 for text in texts)
        # Inner HTML is asked for where a text has paragraphs.
        features["has paragraphs too"] = finding.reading.source == "html" and source.is_composite
        features["little of its text"] = is_cut and source.length > 3 * finding.length + 12
        return features

    def of_none(self, sought: SoughtField) -> Features:
        return {
            "none": 1,
            "none in a page": self._signs.is_page,
            "none, seldom filled": 1 - sought.presence,
            "none, a list": sought.field.is_list,
            "none, a standard name": sought.meaning is not None,
        }

    def _of_values(self, sought: SoughtField, finding: FoundColumn) -> Features:
        entries = [value for values in finding.values.values() for value in values]
        seen, values = sought.seen, spread(entries, _SAMPLE)
        presence = len(finding.values) / len(self._forest.ranges)
        features: Features = {
            "rarer": max(sought.presence - presence, 0),
            "commoner": max(presence - sought.presence, 0),
            "known values": min(1, 2 * mean(sought.is_known(value) for value in values)),
            "entries for one value": sought.field.is_list and max(map(len, finding.values.values())) == 1,
        }
        if seen is None or not seen.shapes:
            return features
        features["same shape"] = mean(_shape_fit(shape_of(value), seen.shapes) for value in values)
        if seen.shapes != ("link",):
            usual = seen.length or seen.longest / 1.4
            length = median(len(str(value)) for value in values)
            features["other length"] = min(abs(math.log((length + 2) / (usual + 2))), 3)
        if sought.samples:
            textures = [_texture(str(value)) for value in values]
            forms = {form for sample in sought.samples if "9" in (form := form_of(sample))}
            features["other texture"] = mean(
                min(_apart(one, old) for old in sought.textures) for one in textures
            )
            edges = set(map(_edges, sought.samples))
            features["other edges"] = mean(
                _edges(str(value)[:LONGEST_SAMPLE]) not in edges for value in values
            )
            had_digits = mean(any(map(str.isdigit, sample)) for sample in sought.samples)
            features["digits or not"] = abs(
                mean(any(map(str.isdigit, str(v)[:LONGEST_SAMPLE])) for v in values) - had_digits
            )
            features["same form"] = mean(form_of(str(value)) in forms for value in values)
        if seen.filled > 1 and len(finding.values) > 1:
            features["other variety"] = abs(finding.variety - seen.distinct / seen.filled)
        features["constant"] = finding.is_constant and (seen.distinct > 1 or seen.filled == 1)
        return features

    def _of_words(self, sought: SoughtField, finding: FoundColumn) -> Features:
        words = self._signs.words(finding)
        captions, own, outer = stems(words.caption), stems([*words.own, words.key]), stems(words.outer)
        wanted = sought.names | sought.own_name
        address = self._forest.elements[finding.seed].get("href", "") if finding.is_list else ""
        own |= stems(address.split("/")[:-1][-2:])  # As in /genre/fantasy.
        is_same_caption = bool(hashes_of(captions) & sought.captions)
        is_former = finding.reading.hidden or not _FORMER.isdisjoint(words.own | words.caption)
        was_former = sought.reading.hidden or sought.meaning is MEANINGS[OLD_PRICE]
        said = {*words.own, *words.caption, *words_of(finding.texts[0][:40])}
        is_figure = sought.seen is not None and not {"words", "link"}.intersection(sought.seen.shapes)
        against = sought.meaning.against if sought.meaning else MEANINGS[PRICE].against if is_figure else ()
        return {
            "same caption": is_same_caption,
            "other caption": bool(captions and sought.captions) and not is_same_caption,
            "captioned by its name": bool(captions & sought.own_name),
            "classed by its name": bool(own & sought.own_name),
            "inside one classed so": bool(outer & wanted),
            "same classes": len(own & sought.names) / max(len(sought.names), 1),
            "former or not": is_figure and is_former != was_former,
            "a near miss": bool(stems(said.intersection(against)) - wanted) and finding.length < 70,
        }

    def _of_place(self, sought: SoughtField, finding: FoundColumn) -> Features:
        forest, signs = self._forest, self._signs.of(finding)
        line = {forest.tags[node] for node in (finding.seed, *forest.ancestors(finding.seed, 2))}
        is_data = "unseen" in signs or finding.reading.source[0] == "@"
        if sought.reading.source == "html":
            signs = {**signs, "composite": 0}
        return {
            "same tag": forest.tags[finding.seed] in sought.tags,
            "a heading as before": not sought.tags.isdisjoint(HEADINGS) and not line.isdisjoint(HEADINGS),
            "other source": is_data != sought.is_data,
            "part of a text": finding.reading.source in ("own text", "lines") or bool(finding.reading.cuts),
            "in a list": finding.depth > 0 and not sought.field.is_list,
            "a control": not line.isdisjoint(("button", "option", "select")),
            **{
                name: signs.get(name, 0)
                for name in ("composite", "in the frame", "twins from 1", "of the thing")
            },
        }

    def _of_meaning(self, sought: SoughtField, finding: FoundColumn, source: FoundColumn) -> Features:
        """What the models of `suggest` make of the column."""
        keys = {finding.key, source.key}
        if source.length <= _LONGEST_AMOUNT and (amounts := self._naming.claims.typed(source, AMOUNT)):
            keys.add(amounts.key)
        chances = {name: max(ones.get(key, 0.0) for key in keys) for name, ones in self._chances.items()}
        features: Features = {}
        if sought.meaning:
            own = chances.pop(sought.meaning.name)
            features |= {"has its name": own, "could have its name": math.log(own + 0.01) - math.log(0.01)}
        else:
            wanted = judgement.score(judgement.COLUMN, features_of(source, self._signs))
            features["wanted"] = max(wanted + 6, 0) / 3
        features["has another name" if sought.meaning else "has a name"] = max(chances.values())
        return features


def _shape_fit(shape: str, shapes: Sequence[str]) -> float:
    if shape in shapes:
        return 1.0
    return 0.0 if "link" in (shape, *shapes) else 0.45 if "figure" in (shape, *shapes) else 0.0


def _texture(text: str) -> tuple[float, ...]:
    """The shares of digits, spaces, capitals and marks in a text."""
    text = text[:60] or " "
    counts = (
        sum(map(test, text))
        for test in (str.isdigit, str.isspace, str.isupper, lambda c: not c.isalnum() and c != " ")
    )
    return tuple(count / len(text) for count in counts)


def _edges(text: str) -> tuple[str, ...]:
    """The marks that a text starts and ends with, if it does."""
    return tuple(
        "" if end.isalnum() or end in " .…" else end
        for end in (text[:1], text[-1:] if len(text) < LONGEST_SAMPLE else "")
    )


def _apart(one: Sequence[float], other: Sequence[float]) -> float:
    return sum(abs(a - b) for a, b in zip(one, other, strict=True))


def _as_number(value: object) -> float | None:
    if isinstance(value, str):
        return to_number(value) if shape_of(value) == "number" else None
    return float(value) if isinstance(value, int | float) and abs(value) < 1e300 else None
