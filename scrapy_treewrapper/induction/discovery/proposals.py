"""From a list or a column that was found with no labels, to the rules that read it."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise

from ... import judgement
from ...health.intruders import intruder_marks
from ...judgement.sampling import spread
from ...template.builds import build_of
from ...template.forest import Forest, Region
from ...template.repeats import Repeat
from ...values.texts import folded
from ...wrappers.model import ELEMENT, Layout
from ...wrappers.scopes import record_scopes, roots_of
from ..binding.spots import Spot, Wanted
from ..binding.targets import Target
from ..describing.fields import FieldLearner, LearnedField
from ..describing.pricing import PageValues
from ..describing.records import RecordCandidates, record_paths
from ..recognising.lookalikes import Lookalikes
from ..study import Study
from .findings import MOST_ENTRIES, FoundColumn, Survey
from .naming import Naming
from .signs import Signs

_MODELS = 5
_MAX_RECORDS = 60


@dataclass
class Table:
    """A way to find records, and what they hold."""

    outer: Study
    layout: Layout

    @cached_property
    def survey(self) -> Survey | None:
        """None if the layout finds nothing."""
        if not self.layout.paths:
            return Survey(self.outer)
        regions = [
            Region(page, scope)
            for page, around in self.outer.forest.regions
            for scope in record_scopes(self.layout, roots_of(around), page)
        ]
        return (
            Survey(Study(spread(regions, _MAX_RECORDS), self.outer.forest.embedded_trees, in_record=True))
            if regions
            else None
        )

    @cached_property
    def findings(self) -> list[FoundColumn]:
        return self.survey.findings() if self.survey else []

    @cached_property
    def rare_findings(self) -> list[FoundColumn]:
        assert self.survey is not None
        return [one for one in self.survey.findings(with_rare=True) if len(one.values) < self.survey.least]

    @cached_property
    def naming(self) -> Naming:
        assert self.survey is not None
        return Naming(Signs(self.survey, self.findings))

    @cached_property
    def data(self) -> PageValues:
        varied = (
            finding
            for finding in self.findings
            if finding.variety * len(finding.values) > 1 and finding.length < 60
        )
        return PageValues(value for finding in varied for value in finding.firsts[:10])

    def describe(
        self, name: str, finding: FoundColumn, others: Sequence[FoundColumn] = ()
    ) -> LearnedField | None:
        """The members of a few scopes stand in for labels."""
        assert self.survey is not None
        study, target = self.survey.study, Target(name, finding.is_list)
        forest = study.forest
        variants = {
            forest.kind(max(forest.parents[nodes[0]], 0)): scope
            for scope, nodes in finding.column.members.items()
        }
        for scope in sorted({*spread(list(finding.values), _MODELS), *list(variants.values())[:3]}):
            node, base_url = finding.column.members[scope][0], study.forest.regions[scope].page.base_url
            spots = [Spot(node, node, True)]
            target.wanted[scope] = [
                Wanted(value, base_url, [folded(str(value))], spots) for value in finding.values[scope]
            ]
        if not study.in_record:  # A page has many look-alikes, so a rule must take no more than the members.
            whole = {scope for scope, ones in target.wanted.items() if len(ones) < MOST_ENTRIES}
            target.strict = whole | set(range(len(forest.ranges))).difference(finding.values)
        own = {node for nodes in finding.column.members.values() for node in nodes}
        target.taken = {
            (node, other.reading.source)
            for other in others
            for nodes in other.column.members.values()
            for node in nodes
            if node not in own
        }
        learner = FieldLearner(study, target, self.data)
        options = learner.options(target, [finding.column])
        return learner.finished(options, with_variants=False) if options else None


def table_of(study: Study, repeat: Repeat) -> Table | None:
    """The repeat's most typical members stand in for labelled records."""
    forest, members = study.forest, sorted(repeat.nodes)
    if repeat.kind == ELEMENT:
        models = _most_typical(forest, members)
        lookalikes = Lookalikes(study.template, models, samples=(), unwanted=())
        chances = {n: judgement.chance(judgement.RECORD, lookalikes.features(n)) for n in lookalikes.nodes}
        candidates = RecordCandidates(models, chances)
    else:
        models = set(spread(members[1:-1] or members, _MODELS))
        candidates = RecordCandidates(models, dict.fromkeys(set(members) - models, 1.0))
        positions = forest.positions(forest.tags[members[0]])
        gaps = {
            positions[b][0] - positions[a][0]
            for a, b in pairwise(members)
            if forest.parents[a] == forest.parents[b]
        }
        if len(gaps) == 1 and min(gaps) > 1:
            candidates = replace(candidates, labelled=models | {members[0]}, period=min(gaps))
    found = record_paths(study, candidates, PageValues(()))
    if found is None:
        return None
    layout = Layout(repeat.kind, found.paths)
    return Table(study, found.placed_in(layout, study) if repeat.kind == ELEMENT else layout)


def _most_typical(forest: Forest, members: Sequence[int]) -> set[int]:
    """Those that have the most of what the others have. An advert or a row of headings does not."""
    builds = {node: build_of(forest, node) for node in spread(members, _MAX_RECORDS)}
    counts = Counter(part for build in builds.values() for part in build)
    usual = {part for part, count in counts.items() if 2 * count > len(builds)}
    fewest_marks = min((intruder_marks(forest.elements[node]) for node in builds), key=len)

    def oddness(node: int) -> tuple[int, float]:
        is_marked = intruder_marks(forest.elements[node]) > fewest_marks
        return is_marked, len(usual - builds[node]) + len(builds[node] - usual) / 3

    limit = sorted(map(oddness, builds))[len(builds) * 2 // 3 - (len(builds) > 2)]
    return set(spread([node for node in builds if oddness(node) <= limit], _MODELS))
