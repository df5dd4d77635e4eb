"""Gives each field of an old group the column of a changed template that resembles it most."""

from __future__ import annotations

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from ...health.profile import Profile
from ...template.repeats import Repeat, repeats_in
from ...values.base import Value
from ...values.links import Link
from ...values.numbers import Number
from ...wrappers.extraction import Extraction
from ...wrappers.model import PAGE, Field, Group, Layout
from ...wrappers.reading import Reading
from .. import prices
from ..binding.columns import Column
from ..study import Study
from ..tree import page_layout
from .findings import Finding, Survey
from .overlaps import is_within
from .proposals import Table
from .resemblance import Portrait, Scales
from .suggestion import tables_of

KEPT, MOVED, LOST = "kept", "moved", "lost"

_MAX_TABLES = 4
_SHORTLIST = 60


class _Choice(NamedTuple):
    weight: float
    finding: Finding
    is_old_rule: bool = False


@dataclass
class _Matching:
    table: Table
    choices: dict[str, _Choice]
    weight: float


class Mender:
    def __init__(self, profile: Profile, known: Mapping[str, Sequence[Value]], prefix: str = "") -> None:
        self.profile = profile
        self.known = known
        self.prefix = prefix

    def mended(
        self, group: Group, study: Study, repeats: Sequence[Repeat] | None = None
    ) -> tuple[Group | None, dict[str, str]]:
        """The group for the study's scopes, and what became of each field. None if its records are
        nowhere."""
        own = [
            field for field in group.fields if field.group is None and not field.tally and not field.is_shared
        ]
        best = None
        for table in self._tables(group, study, repeats):
            matching = self._matching(own, table)
            if best is None or matching.weight > best.weight:
                best = matching
            if table.layout == group.layout and len(best.choices) == len(own) and table.survey:
                break
        if best is None or best.table.survey is None or (own and not best.choices):
            return None, {}
        return self._built(group, best, study)

    def _tables(self, group: Group, study: Study, repeats: Sequence[Repeat] | None) -> Iterator[Table]:
        if group.layout.kind == PAGE or group.layout.paths:
            yield Table(study, group.layout)
        if group.layout.kind != PAGE:
            yield from tables_of(
                study, repeats_in(study.forest) if repeats is None else repeats, _MAX_TABLES, may_overlap=True
            )

    def _portrait(self, field: Field) -> Portrait:
        name = self.prefix + field.name
        seen = self.profile.fields.get(name)
        return Portrait(
            field, seen, (seen.among if seen else 0) or self.profile.records, self.known.get(name, ())
        )

    def _matching(self, fields: Sequence[Field], table: Table) -> _Matching:
        if table.survey is None:
            return _Matching(table, {}, -math.inf)
        scales, study = Scales(table.survey), table.survey.study
        portraits = {field.name: self._portrait(field) for field in fields}
        old = {f.name: found for f in fields if (found := _by_old_rules(f, table.survey))}
        working = {n for n, found in old.items() if scales.in_values(portraits[n], found) > 0}
        least = prices.ENOUGH_IN_RECORD if study.in_record else prices.ENOUGH_IN_PAGE
        is_unchanged = len(working) >= max(2, len(fields) - 1) and not study.in_record
        options = {}
        for name, portrait in portraits.items():
            enough = least + prices.ENOUGH_IF_UNCHANGED * (is_unchanged or portrait.presence < 0.3)
            options[name] = [
                one
                for one in self._options(portrait, old.get(name), table, scales)
                if one.weight >= enough or (one.is_old_rule and one.weight > 0)
            ]
        choices: dict[str, _Choice] = {}
        # The surest first: what it takes is then no longer there to tempt the others.
        while options := {name: found for name, found in options.items() if found}:
            name = max(options, key=lambda name: options[name][0].weight)
            first, *others = options.pop(name)
            rival = next((one for one in others if not _overlap(one.finding, first.finding)), None)
            is_wanted = rival and any(
                found[0].finding.seed == rival.finding.seed for found in options.values()
            )
            if (
                rival
                and not is_wanted
                and not first.is_old_rule
                and first.weight - rival.weight < prices.TOO_CLOSE
                and portraits[name].reading.type != Link()
            ):
                continue
            choices[name] = first
            options = {
                n: [o for o in found if o.is_old_rule or not _is_spent(o.finding, first.finding)]
                for n, found in options.items()
            }
        # Of two lists that suit the fields, the longer is the page's own.
        size = math.log2(len(study.forest.ranges) + 1) * len(choices) / 3
        return _Matching(table, choices, sum(min(choice.weight, 6) for choice in choices.values()) + size)

    def _options(
        self, portrait: Portrait, old: Finding | None, table: Table, scales: Scales
    ) -> list[_Choice]:
        assert table.survey is not None
        # A field that many records lacked may be in only one of the few records at hand.
        is_rare = (
            portrait.presence * len(table.survey.forest.ranges) < 2 * table.survey.least
            and portrait.presence < 1
        )
        findings = table.all_findings if is_rare else table.findings
        reread = (one for finding in findings for one in _as_the_field(finding, portrait, table.survey))
        weighed = sorted(
            ((scales.in_values(portrait, one), one) for one in reread), key=lambda pair: -pair[0]
        )
        most = _SHORTLIST if table.survey.study.in_record else 10 * _SHORTLIST
        options = [
            _Choice(w + scales.in_place(portrait, one), one) for w, one in weighed[:most] if w > -math.inf
        ]
        if old is not None:
            weight = (
                scales.in_values(portrait, old) + scales.in_place(portrait, old) + prices.RULE_STILL_WORKS
            )
            # A column that has all that the old rule finds, and more, is the same field in more records.
            options = [
                o._replace(weight=o.weight + prices.RULE_STILL_WORKS)
                if len(o.finding.values) > len(old.values) and is_within(old, o.finding)
                else o
                for o in options
            ]
            options.insert(0, _Choice(weight + prices.TOO_CLOSE, old, is_old_rule=True))
        return sorted(options, key=lambda option: -option.weight)

    def _built(self, group: Group, matching: _Matching, outer: Study) -> tuple[Group, dict[str, str]]:
        table, outcomes, fields, learned = matching.table, dict[str, str](), [], []
        assert table.survey is not None
        for field in group.fields:
            name, choice = self.prefix + field.name, matching.choices.get(field.name)
            if field.group is not None:
                inner, found = Mender(self.profile, self.known, f"{name}.").mended(
                    field.group, table.survey.study
                )
                fields.append(replace(field, group=inner or field.group))
                outcomes |= (
                    found
                    if inner
                    else {f"{name}.{n}": LOST for n, f in field.group.all_fields() if not f.group}
                )
                continue
            if field.tally or field.is_shared:
                new = self._outside(field, outer if field.is_shared else table.survey.study)
            elif choice is None:
                new = field if self._may_be_absent(field, matching, group) else None
            elif choice.is_old_rule:
                new = field
            else:
                others = [
                    one.finding
                    for other, one in matching.choices.items()
                    if other != field.name and not one.is_old_rule
                ]
                found_rules = table.describe(field.name, choice.finding, others)
                learned += [found_rules] if found_rules else []
                new = found_rules.field if found_rules else None
            fields.append(new or Field(field.name, (), field.is_list, field.is_shared, field.tally))
            outcomes[name] = LOST if new is None or not new.rules else KEPT if new is field else MOVED
        placed = [name for name in group.layout.usual if outcomes.get(self.prefix + name) != LOST]
        layout = table.layout
        if layout.kind == PAGE and learned and not self.prefix:
            layout = page_layout(outer, learned, placed, range(len(outer.forest.ranges)))
        elif layout != group.layout or len(placed) < len(layout.usual):
            required = tuple(name for name in layout.required if name in matching.choices)
            layout = replace(
                layout,
                usual=tuple(placed or matching.choices)[:2] if layout.paths else tuple(placed),
                required=required,
            )
        return Group(layout, tuple(fields)), outcomes

    def _may_be_absent(self, field: Field, matching: _Matching, group: Group) -> bool:
        """Where all else still works, a field that finds nothing is only not on these pages."""
        assert matching.table.survey is not None
        is_same = matching.table.layout == group.layout and all(
            choice.is_old_rule for choice in matching.choices.values()
        )
        is_optional = self._portrait(field).presence < 1 or field.is_list or self.profile.records < 5
        return (
            bool(field.rules)
            and is_same
            and is_optional
            and _by_old_rules(field, matching.table.survey) is None
        )

    def _outside(self, field: Field, study: Study) -> Field | None:
        """A mark is kept while it is still found. A heading is looked for among the values of the whole
        page."""
        survey = Survey(study)
        if field.tally:
            regions = study.forest.regions
            return field if any(Extraction(page).values(field, scope) for page, scope in regions) else None
        if _by_old_rules(field, survey):
            return field
        table = Table(study, Layout())
        choice = self._matching([replace(field, is_shared=False)], table).choices.get(field.name)
        learned = choice and table.describe(field.name, choice.finding)
        return (learned and Field(field.name, learned.field.rules, field.is_list, is_shared=True)) or None


def _by_old_rules(field: Field, survey: Survey) -> Finding | None:
    forest, values, members = survey.forest, {}, {}
    for scope, (page, place) in enumerate(forest.regions) if field.rules else ():
        found = Extraction(page).values(field, place)
        if nodes := [n for element, _ in found if (n := forest.numbers_in(scope).get(element)) is not None]:
            values[scope], members[scope] = [value for _, value in found], nodes
    if not values:
        return None
    return Finding(
        Column(field.rules[0].reading, 0.0, next(iter(members.values()))[0], members), field.is_list, values
    )


def _as_the_field(finding: Finding, portrait: Portrait, survey: Survey) -> Iterator[Finding]:
    """A column, read with the type and the cuts that the field had."""
    old, reading, is_list = portrait.reading, finding.reading, portrait.field.is_list
    is_picture = old.source.endswith(("picture", "src", "srcset"))
    if old.type == Link() or reading.type == Link():
        is_of_its_kind = (
            (reading.source == "picture") == is_picture
            if reading.type == Link()
            else survey.forest.door_of(finding.seed) >= 0 or survey.forest.page_of(finding.seed).is_json
        )
        if old.type == Link() and is_of_its_kind and finding.is_list == is_list:
            yield from filter(
                None,
                [
                    finding
                    if reading.type == Link()
                    else survey.reread(finding, reading._replace(type=Link()))
                ],
            )
        return
    is_first_entry = finding.whole is not None and finding.whole.is_list
    if (finding.is_list and not is_list) or (is_first_entry and is_list):
        return
    if old.source == "html":
        yield from filter(None, [reading == Reading() and survey.reread(finding, Reading("html"))])
        return
    kind = old.type
    if isinstance(kind, Number):  # The new pages may write their numbers in another way.
        kind = replace(
            kind,
            decimal_mark=Number.fitted(
                [], list(map(str, finding.firsts[:30])), survey.forest.page_of(finding.seed)
            ).decimal_mark
            or kind.decimal_mark,
        )
    takes = tuple(cut for cut in old.cuts if cut[0] == "take")
    if (takes or kind.name != "text") and finding.length > 60:
        return
    split = (
        old.split or (",",)
        if is_list and not finding.is_list and any("," in str(v) for v in finding.firsts)
        else ()
    )
    for cuts in dict.fromkeys([(), old.cuts, takes] if not reading.cuts else [reading.cuts]):
        wanted = reading._replace(cuts=cuts, split=split, type=kind, excepted=old.excepted)
        other = (
            finding
            if wanted == reading and is_list == finding.is_list
            else survey.reread(finding, wanted, is_list)
        )
        if other and (other is finding or not cuts or other.firsts != finding.firsts):
            yield other


def _overlap(one: Finding, other: Finding) -> bool:
    """Whether two columns say the same, or one says a part of what the other does."""
    pairs = [
        (str(values[0]).lower(), str(other.values[scope][0]).lower())
        for scope, values in one.values.items()
        if scope in other.values
    ]
    return 2 * sum(a in b or b in a for a, b in pairs) > len(pairs) or not pairs


def _is_spent(finding: Finding, taken: Finding) -> bool:
    """Whether a column has the values that another field already took."""
    same = sum(values == taken.values.get(scope) for scope, values in finding.values.items())
    return 2 * same > len(finding.values)
