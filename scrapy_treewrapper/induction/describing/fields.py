"""Finds the candidate rules of a field, and keeps the best and some spare ones."""

from __future__ import annotations

import dataclasses
import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

from ...documents.extras import LONGEST_BARE
from ...documents.text import HEADINGS
from ...documents.visibility import is_in_a_hidden_box
from ...judgement.sampling import spread
from ...template.forest import NONE
from ...values.currencies import currency_after
from ...values.numbers import Number
from ...values.texts import value_key
from ...wrappers.model import Field, Rule
from ...wrappers.paths import CHILD, NEXT, OPEN, Path, Step, Test
from ...wrappers.reading import BESIDE, SEVERAL_TEXTS, Reading
from ...wrappers.scopes import roots_of
from ..binding.columns import Column, columns_for
from ..binding.embedded import LINKED_DATA
from ..binding.targets import Target
from ..costs import GOOD_RULE, HUGE, LARGE, MEDIUM
from ..study import Study
from .candidates import Option, ranked
from .conditions import Condition, Conditions
from .field_judges import FieldJudge
from .pricing import FieldPricer, PageValues
from .search import Search
from .spares import can_take_over, fallback_of, spares_of

MAX_RULES = 6
_SEEDS = 3
_WRAPPINGS = 3
_MOST_CHECKED = 200
_OF_SEVERAL = ("td", "dd", "ul", "ol")


@dataclass
class LearnedField:
    field: Field
    score: float
    risk: float = 0.0
    #: The labelled scopes that it gets wrong.
    misfits: set[int] = dataclasses.field(default_factory=set)
    sources: list[int] = dataclasses.field(default_factory=list)
    #: It took several rules to fit the labels.
    has_variants: bool = False
    #: What its first rule was chosen from.
    options: Sequence[Option] = ()


class FieldLearner:
    def __init__(self, study: Study, target: Target, data: PageValues, as_html: bool = False) -> None:
        self.study = study
        self.target = target
        self.data = data
        self.as_html = as_html

    def options(self, target: Target, columns: Sequence[Column] | None = None) -> list[Option]:
        """Some rules for each column that has a chance, the best first."""
        study, options = self.study, list[Option]()
        margin = LARGE if study.in_record else HUGE  # A page may show its value in embedded data too.
        if columns is None:
            columns = columns_for(target, study.template, study.values, self.data.words, study.boilerplate)
        for column in columns:
            if self.as_html and column.reading.raw._replace(hidden=False) != type(column.reading)():
                continue
            limit = min((option.found.score for option in options), default=math.inf) + margin
            if column.cost < limit:
                options += self._options_in(target, column, limit)
        return ranked(options, study)

    def _options_in(self, target: Target, column: Column, limit: float) -> list[Option]:
        study, pool = self.study, self.study.pool_of(column.seed)
        judge = FieldJudge(pool, target, column, study.values, study.in_record)
        if not judge.wanted or column.cost + judge.verdict(judge.wanted).loss >= limit:
            return []
        reading = column.reading
        reads_own_words = reading.source not in (*BESIDE, *SEVERAL_TEXTS) and reading.source[0] != "@"
        data = self.data
        if target.is_across:
            # The unlabelled records were not read beforehand, and their values are data too.
            members = [node for nodes in judge.slot_nodes.values() for node in nodes]
            found = study.values.of(spread(members, 100), reading)
            data = PageValues([*data.texts, *(value for values in found for value in values)], data.searched)
        pricer = FieldPricer(target.name, data, target.is_list, reads_own_words, bool(reading.cuts))
        conditions = Conditions(study.tests, pool, pricer, study.in_record, target.is_across)
        offered = conditions.of(
            self._seeds(judge),
            by_contents=reading.source[0] == "@"
            or bool(reading.without or reading.cuts)
            or reading.source in SEVERAL_TEXTS,
        )
        search = Search(conditions, judge, [_repriced(one, judge) for one in offered], study.matches)
        return [Option(found, judge, search) for found in search.several(column.cost, limit)]

    def _seeds(self, judge: FieldJudge) -> list[int]:
        forest, column = self.study.forest, judge.column
        nodes = [n for s in judge.open for n in judge.right_nodes[s] if n in column.members.get(s, ())]
        nodes += judge.pool.nodes_in(judge.wanted)
        by_kind = {tuple(map(forest.kind, (n, *forest.ancestors(n, 2)))): n for n in reversed(nodes[:200])}
        return list(dict.fromkeys([nodes[0], *sorted(by_kind.values(), key=nodes.index)]))[:_SEEDS]

    def finished(self, options: Sequence[Option], with_variants: bool = True) -> LearnedField:
        """The first option, with further rules for the labels that it leaves, and with spare ones."""
        target, chosen = self.target, [options[0]]
        misfits = self._misfits(chosen)
        while with_variants and misfits and len(chosen) < MAX_RULES:
            better = self._with_variant(chosen, misfits)
            if (
                better is None
                or len(left := self._misfits(better)) > len(misfits)
                or (left == misfits and not target.is_list)
            ):
                break
            chosen, misfits = better, left
        own = [option for option in (*chosen, fallback_of(options), self._in_its_box(options[0])) if option]
        rules = tuple(dict.fromkeys(self._final(option.rule) for option in own))
        rules = tuple(dict.fromkeys([*rules, *_in_or_out_of_an_array(rules[0]), *_in_sections(options[0])]))
        # Where it takes several rules to make a list, no single one can speak for all of it.
        has_spares = not self.as_html and not (target.is_list and chosen[1:])
        stand_ins, rivals = spares_of(options, own) if has_spares else ((), ())
        best = options[0].found
        cheapest = min(one.found.score for one in options if one.given == options[0].given)
        field = Field(target.name, rules, target.is_list, stand_ins=stand_ins, rivals=rivals)
        return LearnedField(
            field.bared()
            if any(one.reading.bared.bare for one in rules) and self._may_be_bare(chosen)
            else field,
            cheapest - best.verdict.on_labels + (len(chosen) - 1) * GOOD_RULE,
            best.risk,
            misfits,
            [node for option in chosen for node in option.sources],
            len(chosen) > 1,
            options,
        )

    def _may_be_bare(self, chosen: Sequence[Option]) -> bool:
        """Whether the labels are short, and none has a badge in it, is a former price or is hidden."""
        values, forest = self.study.values, self.study.forest
        scope_of = forest.scope_of
        for option in chosen:
            nodes = [node for node in option.sources if scope_of(node) in self.target.wanted][:_MOST_CHECKED]
            whole = values.of(nodes, option.rule.reading)
            is_long = any(len(str(value)) > LONGEST_BARE for found in whole for value in found)
            if is_long or whole != values.of(nodes, option.rule.reading.bared):
                return False
            is_hidden = (
                is_in_a_hidden_box(forest.elements[node], roots_of(forest.regions[scope_of(node)].scope))
                for node in nodes
            )
            if option.rule.reading.has_variants and any(is_hidden):
                return False
        return True

    def _in_its_box(self, best: Option) -> Option | None:
        """A rule for the named element that only wraps a price. A reduced one is often marked up anew."""
        forest, column = self.study.forest, best.judge.column
        reading, line = column.reading, forest.ancestors(column.seed, _WRAPPINGS)
        is_price = isinstance(reading.type, Number) and reading.type.currency and reading.type.alone
        if not is_price or reading.raw != Reading() or reading.cuts or self.target.is_list:
            return None
        for level, box in enumerate(line, 1):
            if forest.text.length(box) != forest.text.length(column.seed):
                break
            if forest.parents[box] == NONE or not forest.kind(box)[1]:
                continue
            members = {
                s: forest.ancestors(nodes[0], level)[-1:] for s, nodes in column.members.items() if nodes
            }
            boxes = replace(column, seed=box, members=members)
            for option in self._options_in(self.target, boxes, best.found.score + HUGE):
                if can_take_over(option, best):
                    return option
        return None

    def _final(self, rule: Rule) -> Rule:
        return rule._replace(reading=type(rule.reading)("html")) if self.as_html else rule

    def _given(self, chosen: Sequence[Option]) -> dict[int, list[str | int | float]]:
        """What the rules give in each scope."""
        given: dict[int, list[str | int | float]] = {}
        seen: set[int] = set()
        for option in chosen:
            nodes = [node for node in option.sources if node not in seen]
            seen.update(nodes)
            for node, values in zip(nodes, self.study.values.of(nodes, option.rule.reading), strict=True):
                if values and (self.target.is_list or self.study.forest.scope_of(node) not in given):
                    given.setdefault(self.study.forest.scope_of(node), []).extend(
                        values if self.target.is_list else values[:1]
                    )
        return given

    def _misfits(self, chosen: Sequence[Option]) -> set[int]:
        target, given = self.target, self._given(chosen)
        misfits = {scope for scope in target.strict if scope not in target.wanted and scope in given}
        for scope, wanted in target.wanted.items():
            values = given.get(scope, [])
            keys = set(map(value_key, values))
            if any(keys.isdisjoint(one.keys) for one in wanted) or (
                scope in target.strict and len(values) > len(wanted)
            ):
                misfits.add(scope)
        return misfits

    def _with_variant(self, chosen: list[Option], misfits: set[int]) -> list[Option] | None:
        """A rule for scopes that got nothing comes last. One for those that got a wrong value must come
        first."""
        target, given = self.target, self._given(chosen)
        left = misfits & target.wanted.keys()
        goes_first = not target.is_list and not left.isdisjoint(given)
        if target.is_list:
            keys = {scope: set(map(value_key, given.get(scope, ()))) for scope in target.wanted}
            wanted = {
                s: [one for one in ones if keys[s].isdisjoint(one.keys)] for s, ones in target.wanted.items()
            }
            rest = replace(
                target,
                wanted={scope: ones for scope, ones in wanted.items() if ones},
                read_before={node for option in chosen for node in option.sources},
            )
        elif goes_first:
            rest = target.after(served=target.wanted.keys() - left)
        else:
            rest = target.after(ignored=given)
        options = self.options(rest) if rest.open else []
        # A further rule that is so dear only learns a slip by heart.
        if not options or options[0].found.score - options[0].found.verdict.loss > GOOD_RULE + HUGE:
            return None
        if options[0].found.verdict.on_labels > options[0].found.verdict.floor and target.is_list:
            return None
        return [options[0], *chosen] if goes_first else [*chosen, options[0]]


def _in_or_out_of_an_array(rule: Rule) -> list[Rule]:
    """In JSON-LD, `"author": {...}` and `"author": [{...}]` say the same, and a site may write both."""
    path, entry = rule.path, Step(axis=CHILD)
    if not _is_linked_data(path) or path[-1].axis != CHILD or not path[-1].tests:
        return []
    if path[-2].tests:
        return [Rule((*path[:-1], entry, path[-1]), rule.reading)]
    return [Rule((*path[:-2], path[-1]), rule.reading)] if path[-2] == entry and path[-3].tests else []


def _in_sections(best: Option) -> list[Rule]:
    """In JSON-LD, the entries of a list may be grouped, as a recipe's steps are. They keep their type."""
    forest, (path, reading, _) = best.judge.forest, best.rule
    if not best.judge.target.is_list or not _is_linked_data(path) or path[-2] != Step(axis=CHILD):
        return []
    kind = forest.elements[forest.parents[best.judge.column.seed]].get("type")
    if not (kind and path[-1].tests and path[-3].tests and path[-3].axis != OPEN):
        return []
    return [Rule((*path[:-1], Step(tests=(Test("equals", "type", (kind,)),)), path[-1]), reading)]


def _is_linked_data(path: Path) -> bool:
    return len(path) >= 4 and any(LINKED_DATA in test.texts for test in path[0].tests)


def _repriced(condition: Condition, judge: FieldJudge) -> Condition:
    """For what a test is worth to this field in particular."""
    constraint, forest, seed, reading = (
        condition.constraint,
        judge.forest,
        judge.column.seed,
        judge.column.reading,
    )
    kind = constraint.test.kind if constraint.test else ""
    if (
        judge.taken
        and kind == "position"
        and not constraint.level
        and constraint.step.tag not in ("td", "th")
    ):
        # A sibling that it counts is another field's, and would take this one's place.
        condition = condition._replace(cost=condition.cost + MEDIUM)
    if isinstance(reading.type, Number) and reading.type.currency:
        # The reading asks for a currency already, so a test for one makes the rule no safer.
        is_for_currency = any(
            t.kind == "starts" and currency_after(t.texts[0], 0) for t in constraint.step.tests
        )
        condition = condition._replace(factor=1.0) if is_for_currency else condition
    if (
        judge.target.is_list
        and not reading.split
        and (constraint.axis == NEXT or kind in ("after-text", "position"))
    ):
        # A second entry of the list would not be the one right after the caption. Under a heading, a list may
        # come in parts, each with a subheading.
        node = [seed, *forest.ancestors(seed, constraint.level)][-1]
        is_one_entry = (
            forest.text.length(node) == forest.text.length(seed) and forest.tags[node] not in _OF_SEVERAL
        )
        if is_one_entry or (constraint.after and constraint.after.tag in HEADINGS):
            condition = condition._replace(cost=condition.cost + MEDIUM)
    return condition


def learn_fields(learners: Sequence[FieldLearner]) -> list[LearnedField | None]:
    """Learned together, since one node seldom serves two fields."""
    options = [learner.options(learner.target) for learner in learners]
    settled: list[Option] = []
    for number in sorted(range(len(learners)), key=lambda number: -_regret(options[number])):
        learner, found = learners[number], options[number]
        others = [ones[0] for other, ones in enumerate(options) if other != number and ones]
        taken = {(node, one.rule.reading.source) for one in others for node in one.sources}
        if found and _strays_onto(found[0], taken):
            best = found[0]
            own = {(node, best.rule.reading.source) for node in best.judge.pool.nodes_in(best.judge.wanted)}
            learner.target.taken = taken - own
            columns = {id(option.judge.column): option.judge.column for option in found}
            found = learner.options(learner.target, list(columns.values())) or found
        options[number] = ranked(found, learner.study, settled)
        settled += options[number][:1]
    return [
        learner.finished(found) if found else None for learner, found in zip(learners, options, strict=True)
    ]


def _regret(options: Sequence[Option]) -> float:
    """What a field would lose by giving way. The one that would lose most chooses first."""
    others = (option for option in options if option.sources != options[0].sources)
    return next((round(options[0].merit - option.merit, 2) for option in others), math.inf)


def _strays_onto(option: Option, taken: set[tuple[int, str]]) -> bool:
    judge, source = option.judge, option.judge.column.reading.source
    strays = judge.pool.nodes_in(option.found.bits & judge.giving & ~judge.slot & ~judge.right)
    return any((node, source) in taken for node in strays)
