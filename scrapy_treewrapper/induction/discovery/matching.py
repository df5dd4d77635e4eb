"""Gives each field of an old group the column of a changed template that resembles it most."""

from __future__ import annotations

import math
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from heapq import nlargest
from typing import NamedTuple

from ... import judgement
from ...documents.json_trees import is_item
from ...health.diagnosis import has_template
from ...health.profile import Profile
from ...judgement import Features
from ...values.base import Value
from ...values.links import Link
from ...wrappers.extraction import Extraction
from ...wrappers.model import PAGE, Field, Group, Layout
from ...wrappers.reading import Reading
from ..binding.columns import Column
from ..study import Study
from ..tree import page_layout
from .elections import Election
from .findings import FoundColumn, Survey
from .main_list import RankedLists
from .overlaps import is_within
from .proposals import Table
from .resemblance import Resemblance, SoughtField
from .retyping import retyped
from .suggestion import tables_of

KEPT, MOVED, LOST = "kept", "moved", "lost"

_MAX_TABLES = 4
_SHORTLIST = 60
_OF_A_PLAN = re.compile("month|year|annual|billed|trial|subscri|monat|jahr|mois|abonn", re.IGNORECASE).search
_BARE_NUMBER = re.compile(r"[\d.,]+").fullmatch
#: A field is placed only where it is at least so likely to be.
_SURE = 0.5


class _Choice(NamedTuple):
    chance: float
    finding: FoundColumn
    is_old_rule: bool


@dataclass
class Matching:
    table: Table
    elections: dict[str, Election]
    choices: dict[str, _Choice]
    #: The chance that the table is the pages' main list.
    standing: float

    @property
    def weight(self) -> float:
        """Of two lists that suit the fields, the longer is the page's own."""
        records = len(self.table.survey.forest.ranges) if self.table.survey else 0
        placed = sum(choice.chance for choice in self.choices.values())
        return placed * (4 + math.log(records + 1) + 2 * self.standing)


class Mender:
    """With `is_elsewhere`, the pages are of another site, and not a new design of the same."""

    def __init__(
        self,
        profile: Profile,
        known: Mapping[str, Sequence[Value]],
        prefix: str = "",
        is_elsewhere: bool = False,
    ) -> None:
        self.profile = profile
        self.known = known
        self.prefix = prefix
        self.is_elsewhere = is_elsewhere

    def mended(self, group: Group, lists: RankedLists) -> tuple[Group | None, dict[str, str]]:
        """The group for these pages, and what became of each field. None if its records are nowhere."""
        best = self.best_matching(group, lists)
        if best is None or (best.elections and not best.choices):
            return None, {}
        return self.built(group, best, lists.study)

    def best_matching(self, group: Group, lists: RankedLists) -> Matching | None:
        own = [
            field for field in group.fields if field.group is None and not field.tally and not field.is_shared
        ]
        matchings = []
        for table in self._tables(group, lists):
            if table.survey is not None:
                records = [node for path in table.layout.paths for node in lists.study.matches(path)]
                standing = lists.chance_of(records) if records and not self.prefix else 1.0
                matchings.append(self._matching(own, table, standing))
                if len(matchings[-1].choices) == len(own) and standing > 0.5:
                    break
        return max(matchings, key=lambda matching: matching.weight, default=None)

    def _tables(self, group: Group, lists: RankedLists) -> Iterator[Table]:
        if group.layout.kind == PAGE or (group.layout.paths and not self.is_elsewhere):
            yield Table(lists.study, Layout() if self.is_elsewhere else group.layout)
        if group.layout.kind != PAGE:
            yield from tables_of(lists.study, lists.repeats, _MAX_TABLES, may_overlap=True)

    def _sought(self, field: Field) -> SoughtField:
        name = self.prefix + field.name
        seen = self.profile.fields.get(name)
        return SoughtField(
            field, seen, (seen.among if seen else 0) or self.profile.records, self.known.get(name, ())
        )

    def _matching(self, fields: Sequence[Field], table: Table, standing: float = 1.0) -> Matching:
        assert table.survey is not None
        resemblance, survey = Resemblance(table.naming), table.survey
        tried = () if self.is_elsewhere else fields
        old = {field.name: found for field in tried if (found := _by_old_rules(field, survey))}
        situation: Features = {
            "none, the rest still works": len(old) >= max(2, len(fields) - 1),
            "none, not the main list": 1 - standing,
            "none, only plans": not self.prefix and _are_plans(table),
        }
        elections = {
            field.name: self._election(
                self._sought(field), old.get(field.name), table, resemblance, situation
            )
            for field in fields
        }
        choices: dict[str, _Choice] = {}
        # The surest first: what it takes is then no longer there to tempt the others.
        left = dict(elections)
        while leaders := {name: one for name in left if (one := _leader(left[name], old.get(name)))}:
            name = max(leaders, key=lambda name: leaders[name].chance)
            taken = choices[name] = leaders[name]
            left = {
                other: election.among(lambda one: one is old.get(other) or not _is_spent(one, taken.finding))  # noqa: B023
                for other, election in left.items()
                if other != name
            }
        return Matching(table, elections, choices, standing)

    def _election(
        self,
        sought: SoughtField,
        old: FoundColumn | None,
        table: Table,
        resemblance: Resemblance,
        situation: Features,
    ) -> Election:
        survey = table.survey
        assert survey is not None
        # A field that many records lacked may be in only one of the few records at hand.
        is_rare = sought.presence < 1 and sought.presence * len(survey.forest.ranges) < 2 * survey.least
        sources = dict.fromkeys(table.naming.signs.findings)
        for one in (*table.findings, *(table.rare_findings if is_rare else ())):
            if one not in sources and (survey.study.in_record or resemblance.is_called_so(sought, one)):
                sources[one] = None
        described = {
            one: resemblance.of_column(sought, one, source)
            for source in sources
            for one in _as_the_field(source, sought, survey)
            if resemblance.may_be(sought, one)
        }
        if old is not None:
            for one, features in described.items():
                # A column that has all that the old rule finds, and more, is the same field in more records.
                features["all that the old rule finds"] = is_within(old, one)
            # What the rule goes by, and how it cuts, is not in question.
            described[old] = resemblance.of_column(sought, old, old) | {
                "the old rule": 1,
                "other caption": 0,
                "part of a text": 0,
            }
        setting = "elsewhere" if self.is_elsewhere else "redesign"
        options = {one: judgement.in_setting(features, setting) for one, features in described.items()}
        best = nlargest(_SHORTLIST, options, key=lambda one: judgement.score(judgement.MATCH, options[one]))
        none = judgement.in_setting(resemblance.of_none(sought) | situation, setting)
        return Election(judgement.MATCH, best, [*map(options.__getitem__, best), none])

    def built(self, group: Group, matching: Matching, outer: Study) -> tuple[Group, dict[str, str]]:
        table, outcomes, fields, learned = matching.table, dict[str, str](), [], []
        assert table.survey is not None
        for field in group.fields:
            name, choice = self.prefix + field.name, matching.choices.get(field.name)
            if field.group is not None:
                inner, found = Mender(self.profile, self.known, f"{name}.", self.is_elsewhere).mended(
                    field.group, RankedLists(table.survey.study)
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
        elif layout.kind == PAGE and LOST in outcomes.values():  # Its landmarks may have gone too.
            layout = Layout(usual=tuple(placed))
        elif layout != group.layout or len(placed) < len(layout.usual):
            required = tuple(name for name in layout.required if name in matching.choices)
            layout = replace(
                layout,
                usual=tuple(placed or matching.choices)[:2] if layout.paths else tuple(placed),
                required=required,
            )
        return Group(layout, tuple(fields)), outcomes

    def _may_be_absent(self, field: Field, matching: Matching, group: Group) -> bool:
        """Where all else still works, a field that finds nothing is only not on these pages."""
        assert matching.table.survey is not None
        is_same = (
            not self.is_elsewhere
            and matching.table.layout == group.layout
            and all(choice.is_old_rule for choice in matching.choices.values())
        )
        is_optional = self._sought(field).presence < 1 or field.is_list or self.profile.records < 5
        return (
            bool(field.rules)
            and 2 * len(matching.choices) >= len(matching.elections)
            and all(has_template(page, self.profile.marks) for page, _ in matching.table.outer.forest.regions)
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


def _are_plans(table: Table) -> bool:
    """A paywall shows a few plans in place of the records. A last page is short too, but not fixed."""
    assert table.survey is not None
    forest = table.survey.forest
    texts = [forest.text.of(scope.start) for scope in forest.ranges]
    are_fixed = len(texts) >= 2 * len(set(texts)) or all(map(_OF_A_PLAN, texts))
    return bool(table.layout.paths) and len(set(texts)) < 5 and are_fixed


def _leader(election: Election, old: FoundColumn | None) -> _Choice | None:
    """Columns that differ from the winner only in a few records count for it."""
    if (winner := election.winner()) is None:
        return None
    chances = election.chances()
    chance = sum(chances[key] for key in {one.key for one in election.columns if _is_spent(one, winner)})
    is_old_rule = old is not None and old.key == winner.key
    return _Choice(chance, winner, is_old_rule) if chance >= _SURE else None


def _by_old_rules(field: Field, survey: Survey) -> FoundColumn | None:
    forest, values, members = survey.forest, {}, {}
    if field.rules:
        for scope, (page, place) in enumerate(forest.regions):
            found = Extraction(page).values(field, place)
            if nodes := [
                n for element, _ in found if (n := forest.numbers_in(scope).get(element)) is not None
            ]:
                values[scope], members[scope] = [value for _, value in found], nodes
    if not values:
        return None
    return FoundColumn(
        Column(field.rules[0].reading, 0.0, next(iter(members.values()))[0], members), field.is_list, values
    )


def _as_the_field(finding: FoundColumn, sought: SoughtField, survey: Survey) -> Iterator[FoundColumn]:
    """A column, read with the type and the cuts that the field had."""
    old, reading, is_list = sought.reading, finding.reading, sought.field.is_list
    is_picture = old.source.endswith(("picture", "src", "srcset"))
    if old.type == Link() or reading.type == Link():
        is_of_its_kind = (
            (reading.source == "picture") == is_picture
            if reading.type == Link()
            else survey.forest.embedded_root_of(finding.seed) >= 0
            or survey.forest.page_of(finding.seed).is_json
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
    is_one_entry = is_first_entry or (not finding.is_list and is_item(survey.forest.elements[finding.seed]))
    if (finding.is_list and not is_list) or (is_one_entry and is_list):
        return
    if old.source == "html":
        yield from filter(None, [reading == Reading() and survey.reread(finding, Reading("html"))])
        return
    if (kind := retyped(sought, finding, survey)) is None:
        return
    takes = tuple(cut for cut in old.cuts if cut[0] == "take")
    is_bare_number = sought.seen is not None and sought.seen.shapes == ("number",)
    if not takes and is_bare_number and kind.name == "text" and all(map(_BARE_NUMBER, sought.samples)):
        takes = (("take", "first number"),)  # The words around it may be new.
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


def _is_spent(finding: FoundColumn, taken: FoundColumn) -> bool:
    """Whether a column has the values that another field already took."""
    if finding.reading.source == taken.reading.source == "html" and finding.whole and taken.whole:
        return _is_spent(finding.whole, taken.whole)
    same = sum(values == taken.values.get(scope) for scope, values in finding.values.items())
    return 2 * same > len(finding.values)
