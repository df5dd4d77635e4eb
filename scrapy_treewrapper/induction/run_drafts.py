"""A wrapper for records that are runs of siblings."""

from __future__ import annotations

from ..sampling import spread
from ..wrappers.fields import Field
from ..wrappers.layouts import RUN, Layout, Run, split_children
from ..wrappers.paths import CHILD, INSIDE, Path, Step, compiled
from .drafts import UNLABELLED_SCOPES, Draft, ListTask
from .forest import NONE
from .record_paths import RecordEvidence, learn_record_paths
from .run_guesses import RunGuess
from .scopes import Scope, fields_in_records

_HEADINGS = ("h2", "h3", "h4", "h5")


def draft_from_runs(task: ListTask, guess: RunGuess) -> Draft:
    training = task.training
    others = spread(
        [(page, run) for page, run in guess.others if training.is_sampled(page)], UNLABELLED_SCOPES
    )
    scopes = [Scope(record.page, record) for record in guess.placed] + [
        Scope(page, None) for page, _ in others
    ]
    elements = [run.as_element() for run in (*guess.placed.values(), *(run for _, run in others))]
    learned = fields_in_records(training, scopes, elements, task.names)
    fields = [one.field for one in learned]
    # The parents are learned as records would be, and what divides the runs is then their child.
    evidence = _other_parents(task, guess, fields)
    tags = dict.fromkeys(training.forest.tags[parent] for parent in guess.parents)
    found = learn_record_paths(training, evidence, tags, ())
    steps = (*guess.steps, *_second_opener(guess, fields))
    is_named = guess.kind == RUN and all(step.tests and step.tests[0].kind != "every" for step in steps)
    paths: tuple[Path, ...]
    if is_named and not evidence.wrong and not evidence.unlikely:
        paths = tuple((step,) for step in steps)
    else:
        paths = tuple((*path, step._replace(axis=CHILD)) for step in steps for path in found.paths)
    layout = Layout(guess.kind, paths, _required(task, guess, fields), () if is_named else task.usual)
    return Draft.of(layout, learned, guess.cost + found.cost)


def _other_parents(task: ListTask, guess: RunGuess, fields: list[Field]) -> RecordEvidence:
    forest, evidence = task.training.forest, RecordEvidence(guess.parents)
    divides = forest.mask(guess.steps[0]) | forest.mask(guess.steps[-1])

    def has_records(parent: int) -> bool:
        dividers = {forest.elements[child]: 0 for child in forest.children(parent) if divides[child]}
        runs = split_children(forest.elements[parent], dividers, guess.kind)
        return any(2 * len(_fields_of(run, fields)) >= max(1, len(task.usual)) for run in runs)

    for parent in sorted(set(forest.parent[divides].tolist()) - {NONE, *guess.parents}):
        if forest.ends[parent] - parent > 2000 or has_records(parent):
            if not task.training.is_sampled(int(forest.scope_of[parent])):
                evidence.wrong.add(parent)
            elif any(task.training.likeness.of_place(model, parent) for model in guess.parents):
                evidence.likely.add(parent)
            else:
                evidence.unlikely.add(parent)
    return evidence


def _second_opener(guess: RunGuess, fields: list[Field]) -> list[Step]:
    """A field's element that no run has twice: where it comes again, a record has lost its first element."""
    if guess.kind != RUN or len(guess.steps) > 1:
        return []
    runs = [run.elements for run in (*guess.placed.values(), *(run for _, run in guess.others[:200]))]
    for field in fields:
        step = field.rules[0].path[0]._replace(axis=INSIDE) if field.rules[0].path else Step()
        is_named = step.tag in _HEADINGS or [test.kind for test in step.tests if not test.negated] == [
            "class"
        ]
        if is_named and not field.is_list:
            passes = [[element in compiled((step,))(element) for element in run] for run in runs]
            if any(passes[0]) and all(sum(run) <= 1 and not run[0] for run in passes):
                return [step]
    return []


def _required(task: ListTask, guess: RunGuess, fields: list[Field]) -> tuple[str, ...]:
    """A field that the runs known not to be records lack, such as a header's or a footer's."""
    given = [
        _fields_of(run, fields) for page, run in guess.others[:200] if not task.training.is_sampled(page)
    ]
    lacking = {name: sum(bool(names) and name not in names for names in given) for name in task.usual}
    return (max(lacking, key=lacking.__getitem__),) if any(lacking.values()) else ()


def _fields_of(run: Run, fields: list[Field]) -> set[str]:
    scope = (run.as_element(),)
    return {field.name for field in fields if field.find(scope, "")}
