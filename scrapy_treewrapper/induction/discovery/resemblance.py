"""How much a column of a changed page resembles a field, by what the wrapper's file knows of that field."""

from __future__ import annotations

import math
from collections.abc import Hashable, Sequence
from functools import cached_property
from statistics import mean

from ...health.hashes import hash_of, hashes_of
from ...health.intruders import stems
from ...health.profile import FieldProfile
from ...health.shapes import form_of, shape_of
from ...sampling import spread
from ...template.names import Quality, quality_of, stem_of
from ...values.base import Value
from ...values.links import Link
from ...values.numbers import to_number
from ...values.texts import Text, value_key
from ...wrappers.model import Field
from ...wrappers.paths import WORD_TESTS, tests_in
from ...wrappers.reading import Reading
from .. import prices
from .findings import Finding, Survey
from .meanings import HEADINGS, caption_of, role_of

_SAMPLE = 20
_FORMER = frozenset("old was former original regular strike compare before".split())
_NEAR = 0.05


class Portrait:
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
        self.own_name = stems([field.name])
        self.tags = {step.tag for rule in field.rules[:1] for step in rule.path[-2:]}
        self.known = {value_key(value) for value in known}
        self.numbers = sorted(value for value in known if not isinstance(value, str))
        self.samples = [*((seen.outlines or seen.samples) if seen else ()), *map(str, spread(known, _SAMPLE))]

    @cached_property
    def textures(self) -> list[tuple[float, ...]]:
        return list(map(_texture, self.samples))

    def is_known(self, value: Value) -> bool:
        """Whether an old record had this value, or a number that has only moved a little."""
        if value_key(value) in self.known:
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


class Scales:
    """Weighs the columns of one survey."""

    def __init__(self, survey: Survey) -> None:
        self.survey, self.forest = survey, survey.forest
        self.furniture = survey.furniture
        self._words: dict[Hashable, tuple[set[str], set[str], set[str], str]] = {}

    def in_values(self, portrait: Portrait, finding: Finding) -> float:
        """From the values alone. Minus infinity if they cannot be the field's."""
        seen, values = portrait.seen, spread(finding.firsts, _SAMPLE)
        if seen is None or not seen.shapes:
            return 0.0
        shapes = mean(_shape_fit(shape_of(value), seen.shapes) for value in values)
        if shapes < 0.4:
            return -math.inf
        weight = prices.SAME_SHAPE * (shapes - 0.5)
        if seen.shapes != ("link",):
            usual = seen.length or seen.longest / (1.2 if seen.filled < 6 or seen.longest < 25 else 1.6)
            weight += prices.SAME_LENGTH * (0.7 - abs(math.log((finding.length + 2) / (usual + 2))))
        if portrait.samples:
            weight += prices.SAME_TEXTURE * (
                0.6
                - 2 * mean(min(_apart(_texture(str(v)), old) for old in portrait.textures) for v in values)
            )
            forms = set(map(form_of, portrait.samples))
            weight += prices.SAME_FORM * mean(
                "9" in (form := form_of(str(v))) and form in forms for v in values
            )
        weight += prices.KNOWN_VALUES * min(
            1,
            2
            * mean(
                portrait.is_known(v) or str(v) in seen.samples or hash_of(str(v)) in seen.hashes
                for v in values
            ),
        )
        if seen.filled > 2 and len(finding.values) > 2:
            weight -= (
                prices.OTHER_VARIETY
                * abs(finding.variety - seen.distinct / seen.filled)
                * min(1, seen.filled / 8 + 0.3)
            )
        elif seen.distinct == seen.filled > 1 and len(finding.values) == 2:
            weight -= prices.OTHER_VARIETY * 2 * (1 - finding.variety)
        presence = len(finding.values) / len(self.forest.ranges)
        return weight - prices.OTHER_PRESENCE * max(
            portrait.presence - presence, (presence - portrait.presence) / 3
        )

    def in_place(self, portrait: Portrait, finding: Finding) -> float:
        """From the words around the column."""
        captions, own, outer, role = self._words_of(finding)
        wanted = portrait.names | portrait.own_name
        is_same_caption = bool(hashes_of(captions) & portrait.captions or captions & portrait.own_name)
        weight = prices.SAME_CAPTION * is_same_caption
        weight -= prices.OTHER_CAPTION * bool(captions and portrait.captions and not is_same_caption)
        weight += prices.SAME_NAME * max(
            bool(own & portrait.own_name),
            len(own & wanted) / max(len(portrait.names), 1),
            len(outer & wanted) / max(len(wanted), 1) / 2,
        )
        weight += prices.SAME_ROLE * bool(stems([role]) & portrait.own_name)
        weight -= prices.FORMER_VALUE * (bool(own & _FORMER_STEMS) != bool(wanted & _FORMER_STEMS))
        line = {self.forest.tags[node] for node in (finding.seed, *self.forest.ancestors(finding.seed, 2))}
        is_titled = not portrait.tags.isdisjoint(HEADINGS) or bool(portrait.own_name & {"title", "name"})
        weight += prices.SAME_TAG * (is_titled and self._is_title(finding, line))
        weight += prices.SAME_TAG / 3 * (self.forest.tags[finding.seed] in portrait.tags)
        weight -= prices.OTHER_SOURCE * (
            finding.reading.source[0] == "@" != portrait.reading.source[0]
            or self.forest.door_of(finding.seed) >= 0
        )
        weight -= prices.PART_OF_TEXT * (finding.reading.source in ("own text", "lines"))
        weight -= prices.IN_INNER_LIST * (finding.depth and not portrait.field.is_list)
        return weight - prices.IN_FURNITURE * (1 - self.furniture.weight_of(finding.seed)) * (
            not self.survey.study.in_record
        )

    def _is_title(self, finding: Finding, tags: set[str]) -> bool:
        """A record's heading or link, or the heading that the page's own title repeats."""
        if self.survey.study.in_record:
            return not tags.isdisjoint((*HEADINGS, "a"))
        page_title = self.forest.page_of(finding.seed).root.findtext(".//title") or ""
        return "h1" in tags or (not tags.isdisjoint(HEADINGS) and str(finding.firsts[0]) in page_title)

    def _words_of(self, finding: Finding) -> tuple[set[str], set[str], set[str], str]:
        key = finding.seed, finding.reading.source, finding.caption
        if key not in self._words:
            forest = self.forest
            line = [finding.seed, *forest.ancestors(finding.seed, 4)]
            names = [
                stems(
                    value
                    for name in ("class", "id", "itemprop", "data-testid", "property")
                    if (value := forest.elements[node].get(name))
                )
                for node in line
            ]
            is_same = [
                forest.text.length(node) == forest.text.length(finding.seed) > 0 or node == finding.seed
                for node in line
            ]
            own = set().union(*(words for words, same in zip(names, is_same, strict=True) if same))
            own |= {"old"} if forest.original(finding.seed) in forest.page_of(finding.seed).unseen else set()
            link = forest.elements[finding.seed].get("href", "") if finding.is_list else ""
            role = role_of(finding.whole or finding, self.survey)
            self._words[key] = (
                stems([caption_of(finding, self.survey)]),
                own | stems(link.split("/")[:-1][-2:]),
                set().union(*names),
                role,
            )
        return self._words[key]


_FORMER_STEMS = stems(_FORMER)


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


def _apart(one: Sequence[float], other: Sequence[float]) -> float:
    return sum(abs(a - b) for a, b in zip(one, other, strict=True))


def _as_number(value: object) -> float | None:
    if isinstance(value, str):
        return to_number(value) if shape_of(value) == "number" else None
    return float(value) if isinstance(value, int | float) and abs(value) < 1e300 else None
