"""From examples to a finished wrapper, by any method."""

from __future__ import annotations

import warnings
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

from ..documents.effort import collector_paused
from ..documents.inputs import PageLike, as_page
from ..documents.page import Page, kind_of
from ..errors import LabelError, PageError, TreeWrapperError
from ..examples.example import Example
from ..examples.merging import merged
from ..examples.schema import Schema
from ..examples.scoring import NEXT_PAGE, Score, score
from ..health.diagnosis import has_template
from ..privacy.masking import masked
from ..wrappers import METHODS, Wrapper
from ..wrappers.base import Match, Setting, count_entries
from ..wrappers.markdown import with_markdown
from ..wrappers.model import ELEMENT
from ..wrappers.next_link import NextLink
from ..wrappers.tree import TreeWrapper
from .describing.next_link import learn_next_link
from .papers import lr
from .papers.classic import learn_classic
from .profiling import accepting, marks_of, profile_of, with_samples
from .records import Draft, Task
from .reviewing import advice
from .reviewing.contradictions import check_consistent, check_records_apart
from .reviewing.doubts import Question, questions_about
from .reviewing.earlier import unopposed_in, with_rules_of
from .tree import learn_tree, study_of, task_of
from .url_patterns import learn_url_patterns


@dataclass
class Learned:
    wrapper: Wrapper
    #: How it fits its labels.
    fit: Score
    #: Ways in which the wrapper is likely not what the user meant.
    doubts: list[str]
    #: Ways in which it may break later.
    weaknesses: list[str]
    examples: list[Example]
    #: The labelled pages and then the unlabelled ones of their template, each with its matches.
    read: list[tuple[Page, list[Match]]]
    draft: Draft | None = field(default=None, repr=False)

    @property
    def warnings(self) -> list[str]:
        return [*self.doubts, *self.weaknesses]

    @cached_property
    def questions(self) -> list[Question]:
        """Best first. Their `page` is an index into `read`."""
        return questions_about(self.wrapper, self.examples, self.read, self.draft)


def learn(
    examples: Iterable[Example],
    method: str = "tree",
    *,
    url_patterns: Sequence[str] | None = None,
    html_fields: Collection[str] = (),
    markdown_fields: Collection[str] = (),
    unlabelled: Iterable[PageLike] = (),
) -> Wrapper:
    """Learn a wrapper from examples, with a warning for each label that it does not reproduce.

    `url_patterns` replaces those learned from the examples' addresses. `html_fields` are labelled with
    their text and extracted as inner HTML, and `markdown_fields` as Markdown. `unlabelled` are more pages of
    the site, as evidence.
    """
    marked_up = [*_as_list(html_fields), *_as_list(markdown_fields)]
    learned = induce(
        examples, method, url_patterns=url_patterns, html_fields=marked_up, unlabelled=unlabelled
    )
    for doubt in learned.doubts:
        warnings.warn(masked(doubt), stacklevel=2)
    return with_markdown(learned.wrapper, _as_list(markdown_fields))


def questions(examples: Iterable[Example], pages: Iterable[PageLike]) -> list[Question]:
    """What is most worth labelling on `pages`, best first; nothing if nothing is in doubt."""
    given = pages_of(pages)
    learned = induce(examples, unlabelled=given)
    numbers = {page.source: number for number, page in reversed(list(enumerate(given)))}
    asked = ((numbers.get(learned.read[one.page][0].source), one) for one in learned.questions)
    return [replace(one, page=number) for number, one in asked if number is not None]


@collector_paused
def induce(
    examples: Iterable[Example],
    method: str = "tree",
    *,
    url_patterns: Sequence[str] | None = None,
    html_fields: Collection[str] = (),
    unlabelled: Iterable[PageLike] = (),
    earlier: TreeWrapper | None = None,
) -> Learned:
    """`learn`, with its warnings and its questions returned.

    The rules of an `earlier` wrapper are kept wherever the labels have nothing against them.
    """
    given = _checked(examples)
    examples, html_fields = merged(given), _as_list(html_fields)
    schema = Schema.of(examples)
    _check_options(method, schema, html_fields)
    others = _of_the_template(pages_of(unlabelled), examples)
    task, draft = None, None
    wrapper: Wrapper
    if method == "lr":
        wrapper = lr.learn_lr(examples, schema)
        doubts = lr.list_like_pages(wrapper, examples)
    else:
        task = task_of(examples, schema, html_fields, others if method == "tree" else ())
        doubts = list(advice.list_like_pages(task))
        # Nobody turns the pages of a list to take one record from each.
        is_paged = any(example.next_page for example in examples)
        as_list = method == "tree" and is_paged and bool(doubts and set(schema.fields) - schema.list_fields)
        draft = learn_tree(task, as_list) if method == "tree" else None
        wrapper = TreeWrapper(method, draft.group if draft else learn_classic(task))
        doubts = [] if as_list else doubts
    if url_patterns is None:
        url_patterns = learn_url_patterns(example.page.url for example in given)
    setting = Setting(tuple(_as_list(url_patterns)), None, None, kind_of([one.page for one in examples]))
    if earlier and isinstance(wrapper, TreeWrapper):
        wrapper = with_rules_of(earlier, wrapper.with_setting(setting), examples)
    link = _next_link(wrapper.with_setting(setting), examples, task, earlier)
    wrapper = wrapper.with_setting(setting := setting._replace(next_link=link))
    fit = score(wrapper, examples)
    if draft is not None and (fit.misses or not earlier):
        _check_fit(draft, wrapper, examples, fit)
    read = [(page, wrapper.matches(page)) for page in (*(example.page for example in examples), *others)]
    empty = [example.page for example in examples if example.complete and not example.records]
    profile = accepting(
        profile_of(wrapper, read, empty, {example.page for example in examples}), draft.heads if draft else ()
    )
    profile = with_samples(profile, zip(examples, (matches for _, matches in read), strict=False))
    wrapper = wrapper.with_setting(setting._replace(profile=profile))
    doubts += [*advice.misfits(fit)] if method != "lr" else []
    weaknesses = [*(draft.notes if draft else ()), *advice.fragile_rules(wrapper, examples)]
    return Learned(wrapper, fit, doubts, weaknesses, examples, read, draft)


def pages_of(pages: Iterable[PageLike]) -> list[Page]:
    if isinstance(pages, str | bytes) or not isinstance(pages, Iterable):
        raise PageError("Give a list of pages, such as [response], even if there is only one.")
    return [as_page(page) for page in pages]


def _of_the_template(pages: Sequence[Page], examples: Sequence[Example]) -> list[Page]:
    """Without repeats, and without block pages and others that would only mislead."""
    labelled = [example.page for example in examples]
    known = {page.source for page in labelled} if pages else set()
    marks = marks_of([example.page for example in examples if example.records]) if pages else ()
    by_source = {page.source: page for page in reversed(pages) if page.source not in known}
    return [
        p for p in reversed(by_source.values()) if p.is_json == labelled[0].is_json and has_template(p, marks)
    ]


def _next_link(
    wrapper: Wrapper, examples: Sequence[Example], task: Task | None, earlier: TreeWrapper | None
) -> NextLink | None:
    labels = {n: (e.next_page, f'{e.origin}, "next_page"') for n, e in enumerate(examples) if e.next_page}
    if not labels:
        return None
    if earlier and NEXT_PAGE in unopposed_in(earlier, examples):
        return earlier.setting.next_link
    sizes = {n: count_entries(wrapper.matches(examples[n].page)) for n in labels}
    return learn_next_link(task.study if task else study_of([e.page for e in examples], {}), labels, sizes)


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
    if method != "tree":
        for name in sorted({*schema.inner, *schema.boolean_fields}):
            raise LabelError(
                f'The method "{method}" reads only texts and numbers, which "{name}" is not. Use "tree".'
            )
    texts = [
        name for name in schema.dotted_fields() if name not in schema.number_fields | schema.boolean_fields
    ]
    for name in html_fields:
        if name not in texts:
            raise LabelError(
                f'Inner HTML is asked for "{name}", but the labelled text fields are: {", ".join(texts)}.'
            )


def _check_fit(draft: Draft, wrapper: Wrapper, examples: Sequence[Example], fit: Score) -> None:
    check_consistent(draft.misfits)
    group = draft.group
    if fit.misses and group.layout.kind == ELEMENT and not any(field.is_shared for field in group.fields):
        check_records_apart(examples, wrapper)
