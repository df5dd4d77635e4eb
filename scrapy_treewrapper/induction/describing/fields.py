"""Finds the rules of a field, and their rivals."""

from __future__ import annotations

import dataclasses
import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from ...values.currencies import currency_after
from ...values.numbers import Number
from ...values.texts import value_key
from ...wrappers.model import Field, Rule
from ...wrappers.paths import JSON, NEXT
from ...wrappers.reading import BESIDE, SEVERAL_TEXTS
from .. import prices
from ..binding.columns import Column, columns_for
from ..binding.targets import Target
from ..study import Study
from .conditions import ROOT, Conditions, Demand
from .features import innermost
from .field_judges import FieldJudge
from .pricing import Data, FieldPricer
from .search import Described, Search

MAX_RULES = 6
_MAX_RIVALS = 2
_SEEDS = 3
_SURE_RECORDS = 4
_SHORTEST_NAME = 14


@dataclass(eq=False)
class Option:
    """A rule for one column."""

    found: Described
    judge: FieldJudge
    search: Search

    @property
    def rule(self) -> Rule:
        reading, judge = self.judge.column.reading, self.judge
        has_entries = judge.target.is_list and judge.target.rejected_keys
        suspects = judge.giving if has_entries else judge.rejected
        strays = judge.values.of(judge.pool.nodes_in(self.found.bits & suspects), reading)
        excepted = dict.fromkeys(
            value for values in strays for value in values if judge.target.is_rejected(value)
        )
        return Rule(self.found.path, reading._replace(excepted=tuple(excepted)))

    @property
    def sources(self) -> list[int]:
        """The nodes that it takes values from."""
        judge = self.judge
        bits = self.found.bits & judge.giving & ~judge.rejected
        return judge.pool.nodes_in(bits if judge.target.is_list else judge.pool.firsts(bits))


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


class FieldLearner:
    def __init__(self, study: Study, target: Target, data: Data, as_html: bool = False) -> None:
        self.study = study
        self.target = target
        self.data = data
        self.as_html = as_html
        #: The nodes that the record's other fields read, each with how.
        self.others: set[tuple[int, str]] = set()

    def options(self, target: Target, columns: Sequence[Column] | None = None) -> list[Option]:
        """The best rule for each column that has a chance, the best first."""
        study, options = self.study, list[Option]()
        for column in (
            columns_for(target, study.template, study.values, self.data.words) if columns is None else columns
        ):
            if self.as_html and column.reading.raw._replace(hidden=False) != type(column.reading)():
                continue
            limit = min((option.found.score for option in options), default=math.inf) + prices.RIVAL_MARGIN
            limit += prices.EMBEDDED * (study.forest.door_of(column.seed) >= 0)
            if column.cost < limit and (option := self._option(target, column, limit)):
                options.append(option)
        options.sort(key=lambda option: option.found.score)
        if not study.in_record and options and _is_metadata(options[0]):
            best, seen = options[0].found.score, next(filter(_is_plain_sight, options), None)
            if seen is not None and seen.found.score < best + prices.UNSEEN_COPY:
                seen.found = seen.found._replace(score=best - prices.NUDGE)
        return sorted(options, key=lambda option: option.found.score)

    def _option(self, target: Target, column: Column, limit: float) -> Option | None:
        study, pool = self.study, self.study.pool_of(column.seed)
        judge = FieldJudge(pool, target, column, study.values, study.in_record)
        cost = column.cost + self._sameness(judge) + prices.ODD_VALUES * self._odd_share(judge)
        if not judge.wanted or cost + judge.verdict(judge.wanted).loss >= limit:
            return None
        reading = column.reading
        reads_own_words = reading.source not in (*BESIDE, *SEVERAL_TEXTS) and reading.source[0] != "@"
        pricer = FieldPricer(target.name, self.data, target.is_list, reads_own_words, bool(reading.cuts))
        conditions = Conditions(study.features, pool, pricer, study.in_record, target.is_across)
        offered = conditions.of(
            self._seeds(judge),
            by_contents=reading.source[0] == "@"
            or bool(reading.without or reading.cuts)
            or reading.source in SEVERAL_TEXTS,
        )
        offered = [
            c._replace(cost=c.cost + prices.SLIDING_POSITION) if _may_slide(c.demand, judge) else c
            for c in offered
        ]
        if isinstance(reading.type, Number) and reading.type.currency:
            # The reading already asks for a currency, so a test for one makes the rule no safer.
            offered = [c._replace(factor=1.0) if _is_currency_test(c.demand) else c for c in offered]
        if target.is_list and not reading.split:
            offered = [
                c._replace(cost=c.cost + prices.FIRST_ENTRY_ONLY * _suits_one_entry(c.demand, column, study))
                for c in offered
            ]
        search = Search(conditions, judge, offered, study.matches)
        found = search.best(cost, limit)
        return Option(found, judge, search) if found else None

    def _odd_share(self, judge: FieldJudge) -> float:
        """Of the slot's unlabelled values, those that do not look just like the labels."""
        nodes = [
            nodes[0] for scope, nodes in judge.column.members.items() if scope not in self.target.wanted
        ][:60]
        values = [found[0] for found in judge.values.of(nodes, judge.column.reading) if found]
        return sum(map(judge.sort.oddness, values)) / max(len(values), 3)

    def _sameness(self, judge: FieldJudge) -> float:
        """A slot that never varies is more likely the template's than a field's."""
        nodes = [nodes[0] for nodes in (*judge.right_nodes.values(), *judge.slot_nodes.values()) if nodes]
        values = {value_key(found[0]) for found in judge.values.of(nodes[:50], judge.column.reading) if found}
        return prices.CONSTANT_SLOT * (len(values) == 1 and len(judge.slot_nodes) > 2)

    def _seeds(self, judge: FieldJudge) -> list[int]:
        forest, column = self.study.forest, judge.column
        nodes = [n for s in judge.open for n in judge.right_nodes[s] if n in column.members.get(s, ())]
        nodes += judge.pool.nodes_in(judge.wanted)
        by_kind = {tuple(map(forest.kind, (n, *forest.ancestors(n, 2)))): n for n in reversed(nodes[:200])}
        return list(dict.fromkeys([nodes[0], *sorted(by_kind.values(), key=nodes.index)]))[:_SEEDS]

    def finished(self, options: Sequence[Option], with_variants: bool = True) -> LearnedField:
        """The first option, with further rules for the labels that it leaves, and with rivals."""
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
        rivals = [] if self.as_html else self._rivals(options)
        spares = self._stand_ins(options[0], rivals)
        sure = [one for one in spares if one.found.risk < prices.SURE_RISK]
        stand_ins = tuple(self._final(one.rule) for one in spares if one not in sure)
        rules = tuple(
            dict.fromkeys(self._final(option.rule) for option in (*chosen, *self._unlinked(options), *sure))
        )
        excepted = options[0].rule.reading.excepted
        witnesses = {
            one.rule._replace(reading=one.rule.reading._replace(excepted=excepted)): self._is_trusted(
                one, options[0]
            )
            for one in rivals
            if one.rule not in rules
        }
        score = (
            options[0].found.score - options[0].found.verdict.on_labels + (len(chosen) - 1) * prices.GOOD_RULE
        )
        sources = [node for option in chosen for node in option.sources]
        return LearnedField(
            Field(
                target.name,
                rules,
                target.is_list,
                stand_ins=stand_ins,
                rivals=tuple(rule for rule, is_trusted in witnesses.items() if is_trusted),
                lookouts=tuple(
                    rule for rule, is_trusted in witnesses.items() if not is_trusted and rule not in stand_ins
                ),
            ),
            score,
            options[0].found.risk,
            misfits,
            sources,
            len(chosen) > 1,
        )

    def _is_trusted(self, rival: Option, best: Option) -> bool:
        """A rival may contradict the rule if it is about as good, or if the page's JSON says it again."""
        is_second_source = rival.judge.pool.key.opening != best.judge.pool.key.opening
        if self._odd_share(rival.judge) > self._odd_share(best.judge):
            return False
        return rival.found.score < best.found.score + prices.OPEN_MARGIN or (
            is_second_source and not rival.found.verdict.loss
        )

    def _unlinked(self, options: Sequence[Option]) -> list[Option]:
        """Where a value is a link's text, the rule for the link's wrapping serves records that have no
        link."""
        best, forest = options[0], self.study.forest
        if best.judge.pool.key.tag != "a" or best.rule.reading.source != "text" or self.target.is_list:
            return []
        wrappings = [forest.parents[node] for node in best.sources]
        return [
            o
            for o in options[1:]
            if o.sources == wrappings
            and o.rule.reading == best.rule.reading
            and o.found.risk < prices.SURE_RISK
        ][:1]

    def _stand_ins(self, best: Option, rivals: Sequence[Option]) -> list[Option]:
        """What names a record, as its title or its link does, is hardly ever absent. So where the rule finds
        nothing, the markup is another, and a rival that never differed from it is the best guess."""
        given = self._given([best])
        values = [str(found[0]) for found in given.values()]
        is_everywhere = self.study.in_record and len(given) >= max(
            _SURE_RECORDS, 0.9 * len(self.study.forest.ranges)
        )
        are_names = len(set(values)) >= 0.8 * len(values) and _SHORTEST_NAME * len(values) <= len(
            "".join(values).encode(errors="replace")
        )
        if (
            self.target.is_list
            or best.judge.pool.key.tag == JSON
            or not is_everywhere
            or not are_names
            or self.target.strict - self.target.wanted.keys()
        ):
            return []
        # The loosest comes last: the rule itself, with only what it takes to find the values at hand.
        loosest = best.search.loosened(best.found)
        options = [*rivals, *([replace(best, found=loosest)] if loosest else ())]
        same = [
            one
            for one in options
            if one.rule.reading.source == best.rule.reading.source
            and self._given([one]).items() >= given.items()
            and not self._may_take_anothers(one)
        ]
        return list({one.rule: one for one in (*same[:1], *same[-1:])}.values())

    def _may_take_anothers(self, option: Option) -> bool:
        """Whether, in a record that lacks the field, it would give the value of another field."""
        nodes = set(option.judge.pool.nodes_in(option.found.bits)).difference(option.sources)
        return any((node, option.rule.reading.source) in self.others for node in nodes)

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
            rest = replace(target, wanted={scope: ones for scope, ones in wanted.items() if ones})
        elif goes_first:
            rest = target.after(served=target.wanted.keys() - left)
        else:
            rest = target.after(ignored=given)
        options = self.options(rest) if rest.open else []
        if not options or options[0].found.score - options[0].found.verdict.loss > prices.DEAREST_VARIANT:
            return None
        if options[0].found.verdict.on_labels > options[0].found.verdict.floor and target.is_list:
            return None
        return [options[0], *chosen] if goes_first else [*chosen, options[0]]

    def _rivals(self, options: Sequence[Option]) -> list[Option]:
        best = options[0]
        limit = best.found.score + prices.RIVAL_MARGIN
        is_keyed = best.judge.pool.key.tag == JSON  # A key is all that a value of JSON has.
        found = (
            None
            if is_keyed
            else best.search.best(best.judge.column.cost, limit, _leans_elsewhere(best.found.demands))
        )
        rivals = [replace(best, found=found)] if found and found.path != best.found.path else []
        for option in options[1:]:
            is_in_reach = option.found.score < limit + prices.EMBEDDED * bool(option.judge.pool.key.opening)
            rivals += [option] * (is_in_reach and not self._reads_the_same(option, best))
        fitting = [one for one in rivals if one.found.verdict.on_labels <= best.found.verdict.on_labels]
        return sorted(fitting, key=lambda one: one.found.score)[:_MAX_RIVALS]

    def _reads_the_same(self, option: Option, best: Option) -> bool:
        """A wrapping of the same text, or the same list cut up otherwise, is no second opinion."""
        text, reading, own = self.study.forest.text, option.rule.reading, best.rule.reading
        if reading.source[0] == "@" or own.source[0] == "@" or "picture" in reading.source + own.source:
            return (
                reading.cuts == own.cuts
                and option.sources == best.sources
                and (reading.source == own.source or "picture" in reading.source + own.source)
            )
        if option.sources == best.sources:
            return reading.raw != own.raw or reading.cuts == own.cuts
        near = {outer for node in best.sources for outer in (node, *self.study.forest.ancestors(node, 6))}
        spans = {(text.starts[node], text.stops[node]) for node in best.sources}
        return all(node in near or (text.starts[node], text.stops[node]) in spans for node in option.sources)


def _is_metadata(option: Option) -> bool:
    column = option.judge.column
    return column.reading.source == "@content" or option.judge.forest.door_of(column.seed) >= 0


def _is_plain_sight(option: Option) -> bool:
    """Whether it reads every label as the whole text of an element that a visitor sees."""
    reading = option.judge.column.reading
    is_whole = reading.source == "text" and not reading.cuts and not reading.hidden
    return is_whole and not _is_metadata(option) and not option.judge.verdict(option.found.bits).on_labels


def _suits_one_entry(demand: Demand, column: Column, study: Study) -> bool:
    """Whether a second entry of a list would fail it, as it is not the one right after the caption."""
    text, node = study.forest.text, [column.seed, *study.forest.ancestors(column.seed, demand.level)][-1]
    is_placed = demand.axis == NEXT or (
        demand.test is not None and demand.test.kind in ("after-text", "position")
    )
    return (
        is_placed
        and text.length(node) == text.length(column.seed)
        and study.forest.tags[node] not in ("td", "dd", "ul", "ol")
    )


def _is_currency_test(demand: Demand) -> bool:
    return any(test.kind == "starts" and currency_after(test.texts[0], 0) for test in demand.step.tests)


def _may_slide(demand: Demand, judge: FieldJudge) -> bool:
    """Whether it counts siblings of which one is another field's, and would take this one's place."""
    is_counted = not demand.level and demand.test is not None and demand.test.kind == "position"
    return is_counted and bool(judge.taken) and demand.step.tag not in ("td", "th")


def _leans_elsewhere(demands: Sequence[Demand]) -> Callable[[Demand], bool]:
    """What a rival may use. It keeps the exclusions, which the labels asked for."""
    used = {innermost(demand.test) for demand in demands if demand.test and not demand.negated}
    words = {test.texts for test in used if test.texts}

    def is_allowed(demand: Demand) -> bool:
        if demand.test is None:
            return bool(used) or (demand.place != ROOT and demand not in demands)
        test = innermost(demand.test)
        return test not in used and test.texts not in words

    return is_allowed


def learn_fields(learners: Sequence[FieldLearner]) -> list[LearnedField | None]:
    """Learned together, since one node seldom serves two fields."""
    options = [learner.options(learner.target) for learner in learners]
    # The field that would lose most by giving way chooses first.
    regrets = [found[1].found.score - found[0].found.score if found[1:] else math.inf for found in options]
    claimed: set[tuple[int, object]] = set()
    for number in sorted(range(len(learners)), key=lambda number: -regrets[number]):

        def price(option: Option) -> float:
            nodes, reading = option.sources, option.judge.column.reading
            shared = sum((node, reading) in claimed for node in nodes)
            return option.found.score + prices.SHARED_SLOT * (2 * shared > len(nodes))

        options[number].sort(key=price)
        claimed.update((n, o.judge.column.reading) for o in options[number][:1] for n in o.sources)
    owners = {
        (node, option.rule.reading.source): number
        for number, found in enumerate(options)
        for option in found[:1]
        for node in option.sources
    }
    learned: list[LearnedField | None] = []
    for number, (learner, found) in enumerate(zip(learners, options, strict=True)):
        if found and _strays_onto_others(found[0], owners, number):
            own = {
                (node, found[0].rule.reading.source)
                for node in found[0].judge.pool.nodes_in(found[0].judge.wanted)
            }
            learner.target.taken = owners.keys() - own
            found = learner.options(learner.target, [option.judge.column for option in found]) or found
        learner.others = {read for read, owner in owners.items() if owner != number}
        learned.append(learner.finished(found) if found else None)
    return learned


def _strays_onto_others(option: Option, owners: dict[tuple[int, str], int], number: int) -> bool:
    judge, source = option.judge, option.judge.column.reading.source
    strays = judge.pool.nodes_in(option.found.bits & judge.giving & ~judge.slot & ~judge.right)
    return any(owners.get((node, source), number) != number for node in strays)
