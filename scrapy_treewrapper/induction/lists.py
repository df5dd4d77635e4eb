"""Learns a list of records: tries the ways in which the labelled ones could stand, and keeps the best."""

from __future__ import annotations

from bisect import bisect_right
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from statistics import median

from ..examples.example import LabelledRecord, dotted_labels
from ..health.problems import shown
from ..judgement.sampling import spread
from ..template.forest import Region
from ..wrappers.extraction import Extraction, record_of
from ..wrappers.model import BETWEEN, COLUMN, ELEMENT, ORDER, RUN, Field, Group, Layout
from ..wrappers.notation import write_path
from ..wrappers.paths import Path
from ..wrappers.scopes import Scope, split_children
from .binding.outlines import Outline, outlines
from .binding.placing import Placed, bindings
from .binding.targets import Target
from .costs import GOOD_RULE, HUGE, LABEL_MISSED, LABEL_WRONG, LARGE, MEDIUM, SMALL
from .describing.fields import FieldLearner, LearnedField
from .describing.pricing import PageValues
from .describing.records import RecordCandidates, RecordPaths, record_paths
from .lessons import Taught
from .recognising.candidates import candidates_of, share_chances
from .recognising.levels import best_level
from .records import Draft, RecordChoice, Task, learn_record
from .reviewing.fit import misfit_share
from .study import Study

_MAX_DRAFTS = 6
#: More records than these teach little more. One of each build is taken first.
_MAX_LABELLED = 150
_MAX_UNLABELLED = 150
_LAYOUT_COSTS = {ELEMENT: 0.0, RUN: MEDIUM, BETWEEN: MEDIUM + SMALL, COLUMN: HUGE, ORDER: HUGE + LARGE}


def learn_list(task: Task) -> Draft | None:
    best: Draft | None = None
    is_fitting = False
    plans = (
        o
        for b in bindings(task.study.finder, task.lessons)
        for o in outlines(task.study.template, b, task.schema)
    )
    for outline, _ in zip(plans, range(_MAX_DRAFTS), strict=False):
        floor = _LAYOUT_COSTS[outline.kind] + (HUGE if outline.is_forced else MEDIUM) * len(outline.shared)
        if best is not None and floor + len(task.schema.fields) >= best.score:
            continue
        # Values that are paired by their order all shift at the first gap, so that is the last resort.
        is_by_order = outline.kind in (COLUMN, ORDER)
        if is_by_order and is_fitting and best and best.group.layout.kind == ELEMENT:
            continue
        draft = _ListLearner(task, outline).draft()
        if draft is None or all(field.is_shared for field in draft.group.fields):
            continue
        misfit = misfit_share(draft.group, task)
        if is_by_order and is_fitting and misfit:
            continue
        draft.score += floor
        if misfit:
            draft.score += LABEL_WRONG.first + (LABEL_MISSED.share + LABEL_WRONG.share) * misfit
        if best is None or draft.score < best.score:
            # Values alone can be paired in any way, also where the labels contradict each other.
            draft.misfits += best.misfits if best and is_by_order else []
            best, is_fitting = draft, not misfit
        is_good = best.score < GOOD_RULE * (len(task.schema.fields) + 1) and all(
            one.score < 1.5 * GOOD_RULE for one in draft.learned.values()
        )
        if is_good and best is draft and not misfit:
            break
    return best


class _ListLearner:
    def __init__(self, task: Task, outline: Outline) -> None:
        self.task = task
        self.study, self.forest = task.study, task.study.forest
        self.outline = outline
        self.data = task.data()
        self.usual = tuple(name for name in task.usual_fields() if name not in outline.shared)

    def draft(self) -> Draft | None:
        outline = self.outline
        if outline.kind == ELEMENT:
            draft = self._of_elements()
        else:
            draft = self._of_runs() if outline.marking else self._ungrouped()
        if draft is None:
            return None
        fields = {field.name: field for field in draft.group.fields}
        for name in sorted(outline.shared):
            if learned := self._across(name):
                fields[name] = Field(
                    name, learned.field.rules, name in self.task.schema.list_fields, is_shared=True
                )
                draft.score += learned.score
        draft.group = self._lenient(
            Group(draft.group.layout, tuple(fields[n] for n in self.task.schema.fields if n in fields))
        )
        return draft

    def _lenient(self, group: Group) -> Group:
        """What a path names as a record is one, however many fields it lacks, unless it lacks its very
        name."""
        layout, records = group.layout, [placed.record.labels for placed in self.outline.binding]
        is_named = all(path[-1].tests or path[-1].tag in ("li", "article") for path in layout.paths)
        is_named &= not self.forest.are_nested({n for path in layout.paths for n in self.study.matches(path)})
        keys = [
            name for name in layout.usual if 2 * len({str(labels[name]) for labels in records}) > len(records)
        ]
        lenient = Group(replace(layout, usual=tuple(keys[:2])), group.fields)
        if not is_named or not keys or layout.kind == BETWEEN or lenient == group:
            return group
        return lenient if misfit_share(lenient, self.task) <= misfit_share(group, self.task) else group

    def _of_elements(self) -> Draft | None:
        lessons = self.task.lessons
        by_level = [candidates_of(self.study, lessons, heads) for heads in self.outline.levels]
        share_chances(self.forest, by_level)
        height = best_level(self.study, lessons, by_level, self.data)
        heads, candidates = self.outline.levels[height], by_level[height]
        taught = {head: placed.record for head, placed in zip(heads, self.outline.binding, strict=True)}
        nodes = sorted(
            [
                *self._varied(sorted(taught), _MAX_LABELLED),
                *self._varied(sorted(candidates.likely), _MAX_UNLABELLED),
            ]
        )
        draft = self._read([(node, (self.forest.elements[node],), taught.get(node)) for node in nodes])
        layout = Layout(ELEMENT, usual=self._usual_in(draft))
        reader = _Reader(self.study, Group(layout, draft.group.fields))
        others = [*candidates.rejected, *spread(sorted(candidates.likely), _MAX_UNLABELLED)]
        self.data = PageValues(
            [*self.data.texts, *(v for r in reader.records(others).values() for _, v in dotted_labels(r))],
            self.data.searched,
        )
        candidates = replace(candidates, give=lambda nodes: reader.records(nodes).keys())
        found = record_paths(self.study, candidates, self.data)
        if found is None:
            return None
        if found.has_exclusions and (stricter := self._with_required(candidates, reader, found)):
            layout, found = stricter
        layout = found.placed_in(layout, self.study)
        draft.notes += self._excluded(layout, candidates, reader)
        draft.heads += map(self.forest.original, heads)
        chances = {self.forest.original(node): chance for node, chance in sorted(candidates.chances.items())}
        draft.records = RecordChoice(self.study, candidates, chances)
        # A rejected record that stays counts as a misfit of the draft, as it does in every other layout.
        staying = {node for path in layout.paths for node in self.study.matches(path)} & candidates.rejected
        counted = LABEL_WRONG.of(len(staying), len(candidates.labelled | candidates.likely))
        score = draft.score + found.score - counted
        return replace(draft, group=Group(layout, draft.group.fields), score=score)

    def _with_required(
        self, candidates: RecordCandidates, reader: _Reader, found: RecordPaths
    ) -> tuple[Layout, RecordPaths] | None:
        """What a path can only exclude with effort may simply lack a field that all records have."""
        layout, wanted = (
            reader.group.layout,
            reader.records(spread(sorted(candidates.likely), _MAX_UNLABELLED)),
        )
        likely = candidates.likely
        unwanted = [record for node, record in reader.known.items() if record and node not in likely]
        lacking = Counter(name for record in unwanted for name in layout.usual if record[name] in (None, []))
        for name, _ in lacking.most_common():
            if all(record[name] not in (None, []) for record in wanted.values()):

                def give(nodes: list[int], name: str = name) -> Iterator[int]:
                    return (
                        node
                        for node, record in reader.records(nodes).items()
                        if record[name] not in (None, [])
                    )

                other = record_paths(self.study, replace(candidates, give=give), self.data)
                if other and other.score + MEDIUM < found.score:
                    return replace(layout, required=(name,)), replace(other, score=other.score + MEDIUM)
                break
        return None

    def _excluded(self, layout: Layout, candidates: RecordCandidates, reader: _Reader) -> list[str]:
        """Says what else goes with the records that the labels rule out."""
        if not candidates.rejected:
            return []
        taken = {node for path in layout.paths for node in self.study.matches(path)}
        rejected = list(reader.records(sorted(candidates.rejected)).values())
        # An advert is often on every page, and the user need not hear of its copies.
        lost = [
            one for one in reader.records(sorted(candidates.likely - taken)).values() if one not in rejected
        ]
        if not lost:
            return []
        such = ", ".join(map(shown, lost[:3]))
        paths = " or ".join(f"`{write_path(path)}`" for path in layout.paths)
        return [
            f"The path of the records, {paths}, also leaves out {len(lost)} that you did not reject, "
            f"such as {such}. If you want one of those, label it."
        ]

    def _of_runs(self) -> Draft | None:
        forest, kind, marking = self.forest, self.outline.kind, self.outline.marking
        assert marking is not None
        markers = sorted({*marking.markers, *marking.alike})
        starts, scopes = self._runs(markers)
        taught = {
            starts[max(bisect_right(starts, (p.pivot.tick, p.pivot.node)) - 1, 0)]: p.record
            for p in self.outline.binding
        }
        complete = {scope for scope, lesson in enumerate(self.task.lessons) if lesson.complete}
        others = [
            start for start in starts if start not in taught and forest.scope_of(start[0]) not in complete
        ]
        chosen = sorted([*spread(sorted(taught), _MAX_LABELLED), *spread(others, _MAX_UNLABELLED)])
        draft = self._read([(start[0], scopes[start], taught.get(start)) for start in chosen])
        labelled = set(marking.markers) | {
            node for node, _ in taught if node in set(marking.alike) and kind != BETWEEN
        }
        spare = {node for node in markers if node not in labelled and forest.scope_of(node) in complete}
        chances = dict.fromkeys(set(markers) - labelled, 1.0) | dict.fromkeys(spare, 0.5)
        candidates = RecordCandidates(labelled, chances, set(marking.inside), period=marking.period)
        found = record_paths(self.study, candidates, self.data)
        if found is None:
            return None
        layout = Layout(kind, found.paths, usual=self._usual_in(draft))
        if kind != BETWEEN and len(found.paths) == 1:
            layout = replace(layout, paths=(*found.paths, *self._followers(found, draft)))
        groups = [
            Group(replace(layout, required=required), draft.group.fields)
            for required in ((), *((n,) for n in layout.usual[:3]))
        ]
        return replace(
            draft,
            group=min(groups, key=lambda group: misfit_share(group, self.task)),
            score=draft.score + found.score,
        )

    def _runs(self, markers: Sequence[int]) -> tuple[list[tuple[int, int]], dict[tuple[int, int], Scope]]:
        """Each run, by the node at which it starts. The first of BETWEEN starts at the parent."""
        forest, kind = self.forest, self.outline.kind
        scopes: dict[tuple[int, int], Scope] = {}
        by_parent: dict[int, list[int]] = {}
        for node in markers:
            by_parent.setdefault(forest.parents[node], []).append(node)
        for parent, nodes in by_parent.items():
            runs = split_children(forest.elements[parent], {forest.elements[node]: 0 for node in nodes}, kind)
            starts = [(node, 0) for node in ([parent] if kind == BETWEEN else []) + nodes]
            scopes |= dict(zip(starts, runs, strict=False))
        return sorted(scopes), scopes

    def _followers(self, found: RecordPaths, draft: Draft) -> list[Path]:
        """Where each sibling of a run has a class of its own, any of them can open a run that lacks the
        first."""
        (path,), first = found.paths, found.paths[0][-1]
        steps = [
            rule.path[0]
            for f in draft.group.fields
            if not f.is_list
            for rule in f.rules
            if len(rule.path) == 1
        ]
        if len(steps) != len(draft.group.fields) or first.tests[:1] not in [
            step.tests for step in steps if step.tests
        ]:
            return []
        paths = [
            (*path[:-1], step._replace(axis=first.axis))
            for step in dict.fromkeys(steps)
            if step.tests != first.tests[:1]
        ]
        parents = {self.forest.parents[node] for node in self.study.matches(path)}
        are_siblings = all(
            p[-1].tests
            and p[-1].tests[0].kind == "class"
            and (nodes := self.study.matches(p))
            and all(self.forest.parents[n] in parents for n in nodes)
            for p in paths
        )
        return sorted(paths, key=lambda p: self.study.matches(p)[0]) if are_siblings else []

    def _ungrouped(self) -> Draft | None:
        learned = [self._across(name) for name in self.task.schema.fields]
        fields = tuple(
            Field(o.field.name, o.field.rules, o.field.name in self.task.schema.list_fields)
            for o in learned
            if o
        )
        order = (
            field_order(self.outline.binding, [f.name for f in fields]) if self.outline.kind == ORDER else ()
        )
        group = Group(Layout(self.outline.kind, order=order), fields)
        return Draft(group, sum(one.score for one in learned if one)) if fields else None

    def _across(self, name: str) -> LearnedField | None:
        """A field's rules for the whole scope, which find its values for all records."""
        target = Target.of(name, True, self.study.finder, self.task.lessons)
        target.is_across, target.omitted = name not in self.task.schema.list_fields, set()
        target.strict = {scope for scope, lesson in enumerate(self.task.lessons) if lesson.complete}
        if name in self.outline.shared:
            heads = {node for level in self.outline.levels[-1:] for node in level}
            spots = {spot for ones in target.wanted.values() for one in ones for spot in one.spots[:50]}
            bound = {s for s in spots if heads.isdisjoint((s.node, *self.forest.ancestors(s.node)))}
            for scope, ones in target.wanted.items():
                distinct = {one.label: one for one in ones}.values()
                target.wanted[scope] = [
                    replace(o, spots=[s for s in o.spots if s in bound] or o.spots) for o in distinct
                ]
            target.strict = set()
        learner = FieldLearner(self.study, target, self.data, name in self.task.html_fields)
        options = learner.options(target) if target.wanted else []
        return learner.finished(options) if options else None

    def _read(self, records: Sequence[tuple[int, Scope, Taught | None]]) -> Draft:
        """Learn the fields from some records, each given with a node at it."""
        regions = [Region(self.forest.page_of(node), scope) for node, scope, _ in records]
        lessons = [
            self.task.lessons[self.forest.scope_of(node)].for_record(taught) for node, _, taught in records
        ]
        task = replace(
            self.task, study=Study(regions, self.forest.embedded_trees, in_record=True), lessons=lessons
        )
        return learn_record(task, learn_list, self.outline.shared)

    def _usual_in(self, draft: Draft) -> tuple[str, ...]:
        return tuple(
            f.name for f in draft.group.fields if f.name in self.usual and not f.tally and f.group is None
        )

    def _varied(self, nodes: Sequence[int], most: int) -> list[int]:
        if len(nodes) <= most:
            return list(nodes)
        forest = self.forest
        builds = {tuple(map(forest.kind, range(n, min(forest.ends[n], n + 100)))): n for n in reversed(nodes)}
        varied = spread(sorted(builds.values()), most * 2 // 3)
        return sorted({*varied, *spread(nodes, most - len(varied))})


class _Reader:
    """The records that a group gives at elements of a study."""

    def __init__(self, study: Study, group: Group) -> None:
        self.forest = study.forest
        self.group = group
        self.known: dict[int, LabelledRecord] = {}

    def records(self, nodes: Iterable[int]) -> dict[int, LabelledRecord]:
        nodes, forest = list(nodes), self.forest
        by_scope: dict[int, list[int]] = {}
        for node in sorted(set(nodes) - self.known.keys()):
            by_scope.setdefault(forest.scope_of(node), []).append(node)
        for scope, unread in by_scope.items():
            extraction = Extraction(forest.regions[scope].page)
            for node, finding in zip(
                unread, extraction.read(self.group, [(forest.elements[n],) for n in unread]), strict=True
            ):
                is_record = extraction.is_record(finding, self.group.layout, ())
                self.known[node] = record_of(self.group, finding) if is_record else {}
        return {node: self.known[node] for node in nodes if self.known[node]}


def field_order(binding: Sequence[Placed], names: Sequence[str]) -> tuple[str, ...]:
    """The fields in the order in which the page shows them within a record."""
    offsets: dict[str, list[float]] = {name: [] for name in names}
    for placed in binding:
        for name in offsets.keys() & placed.spots.keys():
            spot = placed.spots[name][0]
            # An element's attributes come before its text, and that before the text that follows it.
            within_tick = 0 if spot.attribute else 1 if spot.node == spot.tick else 2
            offsets[name].append(3 * (spot.tick - placed.pivot.tick) + within_tick)
    return tuple(sorted(names, key=lambda name: median(offsets[name] or [0])))
