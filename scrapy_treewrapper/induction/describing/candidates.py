"""The candidate rules of a field, ranked by how they are written and how they behave where no label is."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from statistics import median

from ... import judgement
from ...health.shapes import form_of
from ...judgement import Features
from ...judgement.sampling import mean
from ...template.forest import NONE
from ...values.base import Value
from ...values.texts import value_key
from ...wrappers.model import Rule
from ...wrappers.reading import BESIDE
from ..study import Study
from .field_judges import FieldJudge
from .search import Described, Search
from .writing import as_written

#: In each scope of the sample, so many of a rule's matches are read.
_MATCHES = 60
_ENOUGH_RECORDS = 6
_HIGH_RISK = 2


@dataclass(eq=False)
class Option:
    """A rule for one column."""

    found: Described
    judge: FieldJudge
    search: Search
    features: Features = field(default_factory=dict)
    merit: float = 0.0

    @property
    def rule(self) -> Rule:
        reading, judge = self.judge.column.reading, self.judge
        has_entries = judge.target.is_list and judge.target.rejected_keys
        suspects = self.found.bits & (judge.giving if has_entries else judge.rejected)
        strays = judge.values.of(judge.pool.nodes_in(suspects), reading) if suspects else []
        excepted = dict.fromkeys(
            value for values in strays for value in values if judge.target.is_rejected(value)
        )
        return Rule(self.found.path, reading._replace(excepted=tuple(excepted)))

    @cached_property
    def sources(self) -> list[int]:
        """The nodes that it takes values from."""
        judge = self.judge
        bits = self.found.bits & judge.giving & ~judge.rejected
        return judge.pool.nodes_in(bits if judge.target.is_list else judge.pool.firsts(bits))

    @cached_property
    def given(self) -> dict[int, tuple[Value, ...]]:
        """Its values in the judge's sample."""
        judge = self.judge
        scopes, given = judge.sample, dict[int, list[Value]]()
        if scopes:
            for node in self.sources:
                if (scope := judge.forest.scope_of(node)) in scopes and len(given.get(scope, ())) < _MATCHES:
                    (values,) = judge.values.of([node], judge.column.reading)
                    given.setdefault(scope, []).extend(values if judge.target.is_list else values[:1])
        return {scope: tuple(values) for scope, values in given.items() if values}

    @property
    def place(self) -> Hashable:
        """Equal for rules that read the same text or attribute of the first labelled scope."""
        forest, seed, reading = self.judge.forest, self.judge.column.seed, self.judge.column.reading
        if reading.source[0] == "@":
            return seed, reading.source
        return (forest.text.stops if reading.source in BESIDE else forest.text.starts)[seed]

    def is_verified(self) -> bool:
        """Whether extraction finds what the search expects it to."""
        return self.search.verified(self.found) is self.found


def ranked(options: Sequence[Option], study: Study, others: Sequence[Option] = ()) -> list[Option]:
    """Those that fit the labels as well as the cheapest, the best first. `others` read the other fields."""
    options = list(options)
    while options:
        least = min(options, key=lambda one: one.found.score).found.verdict.on_labels
        fitting = [one for one in options if one.found.verdict.on_labels <= least]
        _weigh(fitting, study, others)
        fitting.sort(key=lambda one: -one.merit)
        if (best := fitting[0]).is_verified():
            return fitting
        options[options.index(best)] = Option(best.search.verified(best.found), best.judge, best.search)
    return []


def _weigh(options: Sequence[Option], study: Study, others: Sequence[Option]) -> None:
    votes, setting = _votes(options), "record" if study.in_record else "page"
    # A record or two say little, as they may just lack the field. A page is all that most users have.
    trust = min(len(options[0].judge.unlabelled) / _ENOUGH_RECORDS, 1.0) if study.in_record else 1.0
    taken = {(node, one.judge.column.reading) for one in others for node in one.sources}
    behaviours: dict[tuple[int, int], Features] = {}
    for option in options:
        if (key := (id(option.judge), option.found.bits)) not in behaviours:
            shared = sum((node, option.judge.column.reading) in taken for node in option.sources)
            behaviour = {name: value * trust for name, value in _on_unlabelled(option, votes).items()}
            behaviour["reads another field"] = shared / max(len(option.sources), 1)
            behaviour["in a menu"] = in_a_menu = _in_a_menu(option, study)
            behaviour["in a menu, repeats a label"] = in_a_menu * behaviour.get("repeats a label", 0)
            behaviours[key] = {
                f"{setting}: {name}": float(value) for name, value in behaviour.items() if value
            }
        option.features = {judgement.PRICE: option.found.score, **behaviours[key], **_written(option, study)}
        option.merit = judgement.score(judgement.RULE, option.features)


def _written(option: Option, study: Study) -> Features:
    """Only where the search errs most, which is on a page that stands alone and on a page's lists."""
    target = option.judge.target
    is_alone, is_list = len(study.forest.ranges) == 1, target.is_list
    if study.in_record or target.is_across or not (is_alone or is_list):
        return {}
    written = as_written(option.found.path, option.judge.column.reading)
    settings = [name for name, applies in (("one page", is_alone), ("list", is_list)) if applies]
    features = {
        f"{one}: {name}": float(value) for one in settings for name, value in written.items() if value
    }
    return features | ({"list: risk": min(option.found.risk, _HIGH_RISK)} if is_list else {})


def _in_a_menu(option: Option, study: Study) -> float:
    """A menu names every author and every section of a site, and so has the label by chance."""
    column = option.judge.column
    if (
        study.in_record
        or column.reading.source[0] == "@"
        or study.forest.embedded_root_of(column.seed) != NONE
    ):
        return 0.0
    return 1 - study.boilerplate.weight_of(column.seed)


def _votes(options: Sequence[Option]) -> Counter[tuple[int, tuple[Value, ...]]]:
    """For each value of each scope, the share of the rules that give it. Each place counts as one rule."""
    per_place = Counter(option.place for option in options)
    votes: Counter[tuple[int, tuple[Value, ...]]] = Counter()
    for option in options:
        for answer in option.given.items():
            votes[answer] += 1 / per_place[option.place] / len(per_place)  # type: ignore[assignment]
    return votes


def _on_unlabelled(option: Option, votes: Counter[tuple[int, tuple[Value, ...]]]) -> Features:
    judge, given = option.judge, option.given
    scopes = len(judge.sample)
    if not scopes:
        return {}
    is_optional = judge.target.is_ever_absent
    features = {"finds nothing, optional" if is_optional else "finds nothing": 1 - len(given) / scopes}
    features["ever finds nothing"] = not is_optional and not judge.in_record and len(given) < scopes
    if not given:
        return features | {"never finds": 1}
    wanted = judge.target.wanted.values()
    labels = [one.label for ones in wanted for one in ones[:20]]
    keys, forms = set(map(value_key, labels)), {form_of(str(label)) for label in labels}
    length = median(len(str(label)) for label in labels)
    size = median(map(len, wanted))
    firsts = [values[0] for values in given.values()]
    distinct = len(set(given.values()))
    return features | {
        "agreement": sum(votes[answer] for answer in given.items()) / len(given),
        "repeats a label": mean(value_key(value) in keys for value in firsts),
        "always the same": distinct == 1 and len(given) > 2,
        "repeats itself": 1 - distinct / len(given),
        "other length": mean(min(abs(math.log((len(str(v)) + 3) / (length + 3))), 2) for v in firsts),
        "other sort": mean(not judge.sort.has(value) for value in firsts),
        "other form": bool(judge.sort.forms) and mean(form_of(str(value)) not in forms for value in firsts),
        "shortened": mean(judge.sort.is_shortened(value) for value in firsts),
        "fewer entries": mean(max(math.log(size / len(values)), 0) for values in given.values()),
        "more entries": mean(max(math.log(len(values) / size), 0) for values in given.values()),
    }
