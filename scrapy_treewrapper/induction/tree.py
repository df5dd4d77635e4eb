"""The default learner: the template first, then the labels bound to its slots, then a rule for each slot."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from copy import copy
from dataclasses import replace

from ..documents.page import Page
from ..documents.text import text_of
from ..errors import LabelError, PageError
from ..examples.example import Example, Label, LabelledValue, dotted_labels
from ..examples.not_found import not_found_error
from ..examples.pairing import text_of_html
from ..examples.schema import Schema
from ..judgement.sampling import spread
from ..template.forest import EmbeddedTrees, Region
from ..values.texts import folded, locate
from ..wrappers.model import Group, Layout
from .binding.embedded import linked_data, trees_with
from .describing.fields import LearnedField
from .describing.landmarks import find_landmarks
from .describing.tallies import MAX_COUNT
from .lessons import Lesson
from .lists import learn_list
from .records import Draft, Task, learn_record
from .study import Study

MAX_ELEMENTS = 1_000_000
#: Unlabelled pages are aligned up to this many elements. All of them count for the profile and for questions.
_UNLABELLED_ELEMENTS = 60_000
_UNLABELLED_PAGES = 20
#: A rule with more risk than this would find something on any page.
_TELLING = 1.3


def task_of(
    examples: Sequence[Example], schema: Schema, html_fields: Collection[str], unlabelled: Sequence[Page]
) -> Task:
    """The pages, indexed with whichever of their embedded trees hold labels."""
    pages = [example.page for example in examples]
    if sum(map(size_of, pages)) > MAX_ELEMENTS:
        raise PageError(
            f"The labelled pages are past the limit of {MAX_ELEMENTS:,} elements in all. "
            "Label fewer or shorter pages: the wrapper will still read long ones."
        )
    pages += affordable(unlabelled)
    lessons = [Lesson.of(_by_their_text(example, html_fields)) for example in examples]
    embedded_trees = linked_data(pages) if is_one_per_page(lessons) else {}
    study = study_of(pages, embedded_trees)
    needy = [_not_shown(study, scope, lesson) for scope, lesson in enumerate(lessons)]
    if any(needy) and (more := trees_with(needy, pages)).keys() - embedded_trees.keys():
        study = study_of(pages, embedded_trees | more)
    return Task(study, [*lessons, *[Lesson()] * (len(pages) - len(lessons))], schema, html_fields)


def study_of(pages: Sequence[Page], embedded_trees: EmbeddedTrees) -> Study:
    return Study([Region(page, page.roots()) for page in pages], embedded_trees, in_record=False)


def size_of(page: Page) -> int:
    return int(page.root.xpath("count(//*)"))  # type: ignore[arg-type]


def affordable(pages: Sequence[Page]) -> list[Page]:
    pages = spread(pages, _UNLABELLED_PAGES)
    size = sum(map(size_of, pages))
    return (
        spread(pages, _UNLABELLED_ELEMENTS * len(pages) // max(size, 1))
        if size > _UNLABELLED_ELEMENTS
        else pages
    )


def is_one_per_page(lessons: Sequence[Lesson]) -> bool:
    return all(len(lesson.records) <= 1 for lesson in lessons)


def _by_their_text(example: Example, html_fields: Collection[str]) -> Example:
    """Inner HTML may be labelled with its tags."""
    if not html_fields:
        return example
    plain = copy(example)
    plain.records = [
        {
            name: _text_of(value, example.page) if name in html_fields else value
            for name, value in record.items()
        }
        for record in example.records
    ]
    return plain


def _text_of(value: LabelledValue, page: Page) -> LabelledValue:
    if isinstance(value, list):
        return [_text_of(one, page) for one in value]  # type: ignore[return-value]
    is_markup = isinstance(value, str) and not locate(text_of(page.root), folded(value))
    return text_of_html(str(value)) if is_markup else value


def _not_shown(study: Study, scope: int, lesson: Lesson) -> list[Label]:
    """The labels that the page's own markup does not plainly hold."""
    labels = [label for record in spread(lesson.records, 5) for _, label in dotted_labels(record.labels)]
    spots = {label: study.finder.find(label, scope).spots for label in spread(labels, 100)}
    return [
        label
        for label, found in spots.items()
        if not any(spot.is_whole or (not spot.attribute and len(str(label)) > 5) for spot in found)
    ]


def check_found(task: Task, fields: Collection[str] | None = None) -> None:
    """Refuse the first label that is not on its page. Without `fields`, those that marks may show pass."""
    for scope, lesson in enumerate(task.lessons):
        for record in lesson.records:
            for name, label in dotted_labels(record.labels):
                may_be_marks = isinstance(label, int) and 0 <= label <= MAX_COUNT
                is_checked = not may_be_marks if fields is None else name in fields
                if is_checked and not task.study.finder.has(label, scope):
                    page = task.study.forest.regions[scope].page
                    raise not_found_error(page, label, f'{record.origin}, field "{name}"')


def learn_tree(task: Task, as_list: bool = False) -> Draft:
    """With `as_list`, a page's only labelled record is one of several."""
    check_found(task)
    draft = learn_list(task) if as_list or not is_one_per_page(task.lessons) else _single_record(task)
    records = [record for lesson in task.lessons for record in lesson.records]
    reached = {name for name, _ in draft.group.all_fields()} if draft else set()
    unreached = [name for name in task.schema.dotted_fields() if name not in reached]
    unfitted = [misfit.target.name for misfit in draft.misfits if misfit.is_unfitted] if draft else []
    check_found(task, unreached + unfitted)
    if draft is None:
        raise LabelError(
            f"{records[0].origin}: no rule finds these records. Check that the values of each "
            "record stand together on the page, and that no record is labelled twice."
        )
    for name in unreached:
        origin, label = next(
            (r.origin, v) for r in records for field, v in dotted_labels(r.labels) if field == name
        )
        if isinstance(label, bool):
            raise not_found_error(task.study.forest.regions[0].page, label, f'{origin}, field "{name}"')
        raise LabelError(
            f'{origin}, field "{name}": the value is on the page, but no rule reaches it from its '
            'record. Label the whole text of one element, or try the method "lr" for plain text.'
        )
    return draft


def _single_record(task: Task) -> Draft:
    draft = learn_record(task, learn_list)
    pages = [scope for scope, lesson in enumerate(task.lessons) if lesson.records]
    empty = [scope for scope, lesson in enumerate(task.lessons) if lesson.complete and not lesson.records]
    layout = page_layout(task.study, list(draft.learned.values()), task.usual_fields(), pages, empty)
    return replace(draft, group=Group(layout, draft.group.fields))


def page_layout(
    study: Study,
    learned: Sequence[LearnedField],
    usual: Collection[str],
    pages: Sequence[int],
    empty: Sequence[int] = (),
) -> Layout:
    """What a page must have to be a record."""
    on_first = (next((n for n in one.sources if n in study.forest.ranges[pages[0]]), None) for one in learned)
    landmarks = find_landmarks(study, [node for node in on_first if node is not None], pages, empty)
    plain = [one for one in learned if one.field.name in usual and not one.field.tally]
    return Layout(
        usual=tuple(o.field.name for o in plain if o.risk < _TELLING or not landmarks), landmarks=landmarks
    )
