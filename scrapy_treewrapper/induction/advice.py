"""What a user should know about a wrapper before trusting it, and what to label next."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from ..documents.page import Page
from ..examples.example import Example, labels_in
from ..examples.scoring import Score
from ..wrappers import Wrapper
from ..wrappers.notation import write_path
from ..wrappers.paths import NEXT, Path, Test
from ..wrappers.tree import TreeWrapper
from .alignment import find_cores
from .element_guesses import has_twin
from .names import Quality, quality_of
from .training import Training

_SHOWN_MISSES = 3
_POSITIONAL = ("position", "every")


def misfits(fit: Score) -> Iterator[str]:
    """The labels that the wrapper does not reproduce."""
    for miss in fit.misses[:_SHOWN_MISSES]:
        wanted, found = (
            ", ".join(repr(value)[:80] for value in values) or "nothing"
            for values in (miss.wanted, miss.found)
        )
        yield (
            f'{miss.place}, field "{miss.field}": the labels have {wanted}, but the wrapper gives {found}. '
            "Check the label, or label another record like it."
        )
    if len(fit.misses) > _SHOWN_MISSES:
        yield f"The wrapper differs from the labels in {len(fit.misses) - _SHOWN_MISSES} more places."


def list_like_pages(training: Training) -> Iterator[str]:
    if not training.is_one_per_page:
        return
    forest = training.forest
    for record, core in find_cores(training).items():
        chain = [core.node, *forest.ancestors(core.node, 3)]
        if not training.examples[record.page].complete and any(
            has_twin(training, chain[: level + 1], record.is_bare) for level in range(len(chain))
        ):
            yield (
                f"{record.origin} is the only record of its page, so the wrapper takes one record from each "
                "page. This page looks like a list, though. To get all of it, label a second record."
            )
            return


def fragile_rules(wrapper: Wrapper, examples: Sequence[Example]) -> Iterator[str]:
    if not isinstance(wrapper, TreeWrapper) or wrapper.method != "tree":
        return
    subjects = [("The path of the records", path) for path in wrapper._layout.paths]
    subjects += [(f'Field "{field.name}"', rule.path) for field in wrapper._fields for rule in field.rules]
    for subject, path in subjects:
        if weakness := _weakness(path):
            yield f"{subject} ({write_path(path)}) {weakness}"
    records = [record for example in examples for record in example.records]
    for name in wrapper.fields:
        if name in wrapper._list_fields and all(len(labels_in(record.get(name))) <= 1 for record in records):
            yield f'Field "{name}" is a list, but no example has two values. Label one that has, to be sure.'


def _weakness(path: Path) -> str | None:
    tests = [
        inner for step in path for test in step.tests for inner in (test.step.tests if test.step else (test,))
    ]
    if hashed := [_name_of(test) for test in tests if quality_of(_name_of(test)) is Quality.HASHED]:
        return f'relies on "{hashed[0]}", which looks generated and may change with the site\'s next release.'
    is_placed = any(test.kind in _POSITIONAL for test in tests) or any(step.axis == NEXT for step in path)
    if is_placed and not any(map(_has_words, tests)):
        return (
            "relies on position only. If the site adds or drops an element, it may take a neighbour's value."
        )
    return None


def _has_words(test: Test) -> bool:
    return test.kind not in _POSITIONAL and any(map(str.isalpha, test.name + "".join(test.texts)))


def _name_of(test: Test) -> str:
    return (
        test.name
        if test.kind == "class"
        else test.texts[0]
        if (test.kind, test.name) == ("equals", "id")
        else ""
    )


def most_worth_labelling(wrapper: Wrapper, pages: Sequence[Page]) -> tuple[int, str] | None:
    """The index of the page that the wrapper is least sure of, and why; None if all look fine."""
    doubts = [(*doubt, number) for number, page in enumerate(pages) if (doubt := _doubt(wrapper, page))]
    if not doubts:
        return None
    _, reason, number = max(doubts, key=lambda doubt: doubt[0])
    return number, reason


def _doubt(wrapper: Wrapper, page: Page) -> tuple[float, str] | None:
    records = wrapper.extract(page)
    problems = wrapper._problems(page, records)
    if problems:  # A page of another kind teaches this wrapper nothing.
        is_other = problems[0].kind in ("block_page", "foreign_template")
        return None if is_other else (2.0 + len(problems) + (not records), problems[0].message)
    profile = wrapper._profile
    if profile is None or not records:
        return None
    surprises = {}
    for name, seen in profile.fields.items():
        lacking = sum(not labels_in(record.get(name)) for record in records)
        if (surprise := lacking / len(records) - (1 - seen.filled / max(1, profile.records))) > 0:
            surprises[name] = surprise, lacking
    if not surprises:
        return None
    name = max(surprises, key=surprises.__getitem__)
    surprise, lacking = surprises[name]
    return surprise, f'Field "{name}" is missing from {lacking} of its {len(records)} records.'
