"""From examples to a finished wrapper, by any method."""

from __future__ import annotations

import warnings
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass

from ..errors import LabelError, TreeWrapperError
from ..examples.example import Example
from ..examples.merging import merged
from ..examples.schema import Schema
from ..examples.scoring import Score, score
from ..wrappers import METHODS, Wrapper
from ..wrappers.layouts import ELEMENT
from ..wrappers.tree import TreeWrapper
from ..wrappers.urls import UrlPatterns
from . import advice
from .contradictions import check_consistent, check_records_apart
from .next_link import learn_next_link
from .papers import lr
from .papers.classic import learn_classic
from .profiling import profile_of
from .training import Training
from .tree import learn_tree
from .url_patterns import learn_url_patterns


@dataclass
class Learned:
    wrapper: Wrapper
    #: Ways in which the wrapper is likely not what the user meant.
    doubts: list[str]
    #: Ways in which it may break later.
    weaknesses: list[str]

    @property
    def warnings(self) -> list[str]:
        return [*self.doubts, *self.weaknesses]


def learn(
    examples: Iterable[Example],
    method: str = "tree",
    *,
    url_patterns: Sequence[str] | None = None,
    html_fields: Collection[str] = (),
) -> Wrapper:
    """Learn a wrapper from examples, with a warning for each label that it does not reproduce.

    `url_patterns` replaces those learned from the examples' addresses. `html_fields` are labelled with
    their text and extracted as inner HTML.
    """
    learned = induce(examples, method, url_patterns=url_patterns, html_fields=html_fields)
    for doubt in learned.doubts:
        warnings.warn(doubt, stacklevel=2)
    return learned.wrapper


def induce(
    examples: Iterable[Example],
    method: str = "tree",
    *,
    url_patterns: Sequence[str] | None = None,
    html_fields: Collection[str] = (),
) -> Learned:
    """`learn`, with its warnings returned."""
    given = _checked(examples)
    examples, html_fields = merged(given), _as_list(html_fields)
    schema = Schema.of(examples)
    _check_options(method, schema, html_fields)
    wrapper, doubts = _fitted(method, examples, schema, html_fields)
    if url_patterns is None:
        url_patterns = learn_url_patterns(example.page.url for example in given)
    wrapper._urls = UrlPatterns(_as_list(url_patterns))
    wrapper._profile = profile_of(wrapper, examples)
    return Learned(wrapper, doubts, list(advice.fragile_rules(wrapper, examples)))


def _fitted(
    method: str, examples: list[Example], schema: Schema, html_fields: Collection[str]
) -> tuple[Wrapper, list[str]]:
    if method == "lr":
        delimited = lr.learn_lr(examples, schema)
        delimited._next_link = learn_next_link(examples)
        return delimited, list(lr.list_like_pages(delimited, examples))
    training = Training(examples, schema, html_fields)
    wrapper = (learn_tree if method == "tree" else learn_classic)(training)
    wrapper._next_link = learn_next_link(examples)
    fit = score(wrapper, examples)
    if method == "tree":
        _check_fit(training, wrapper, fit)
    return wrapper, [*advice.list_like_pages(training), *advice.misfits(fit)]


def _checked(examples: Iterable[Example]) -> list[Example]:
    given = list(examples) if isinstance(examples, Iterable) else [examples]
    if not given or not all(isinstance(example, Example) for example in given):
        raise LabelError(
            "There are no examples. Give a list of Example(page, records), or read_labels(path)."
        )
    return given


def _as_list(names: Collection[str]) -> list[str]:
    return [names] if isinstance(names, str) else list(names)


def _check_options(method: str, schema: Schema, html_fields: Collection[str]) -> None:
    if method not in METHODS:
        raise TreeWrapperError(f"There is no method {method!r}. Use one of: {', '.join(METHODS)}.")
    if html_fields and method == "lr":
        raise TreeWrapperError('The method "lr" cannot give inner HTML. Use the method "tree".')
    for name in html_fields:
        if name not in schema.fields or name in schema.number_fields:
            texts = ", ".join(field for field in schema.fields if field not in schema.number_fields)
            raise LabelError(f'Inner HTML is asked for "{name}", but the labelled text fields are: {texts}.')


def _check_fit(training: Training, wrapper: TreeWrapper, fit: Score) -> None:
    unfitted = {miss.field for miss in fit.misses} & set(training.schema.fields)
    patched = {field.name for field in wrapper._fields if len(field.rules) > 1}
    if unfitted or len(patched) > 1:
        check_consistent(training, unfitted, patched)
    if unfitted and wrapper._layout.kind == ELEMENT and not wrapper._shared_fields:
        check_records_apart(training, wrapper)
    for name in training.schema.fields:
        if name not in wrapper.fields:
            origin = next(record.origin for record in training.records if name in record.wanted)
            raise LabelError(
                f'{origin}, field "{name}": the value is on the page, but no rule reaches it from its '
                'record. Label the whole text of one element, or try the method "lr" for plain text.'
            )
