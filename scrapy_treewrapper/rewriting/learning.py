"""Chooses the simplest kind of rule that explains before-and-after examples."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from ..documents.effort import collector_paused
from ..errors import LabelError, StoredFileError
from . import rules_file
from .budget import OverBudgetError
from .comparison import UnexplainedError, outline
from .erasing import ErasingRules
from .erasing_learner import learn_erasing
from .markup import SYNTAXES, guess_syntax, parse
from .rules import Rules
from .terms import COMMENT, Term, preorder
from .translation import TranslationRules
from .translation_learner import learn_translation

KINDS = ("isomorphism", "homomorphism", "translation")
MAX_EXAMPLE_NODES = 500_000


class Source(NamedTuple):
    markup: str
    origin: str


def learn_rules(
    pairs: Iterable[tuple[str, str]], *, kind: str | None = None, syntax: str | None = None
) -> Rules:
    """Learn from (before, after) pairs of markup.

    `kind` is one of "isomorphism", "homomorphism" and "translation"; by default, the first that fits.
    `syntax` is "html" or "xml"; by default it is told from the first example.
    """
    sources = []
    for number, pair in enumerate(pairs, 1):
        if not (isinstance(pair, list | tuple) and len(pair) == 2 and all(isinstance(s, str) for s in pair)):
            raise LabelError(
                f"Pair {number} must be two strings of markup. Give a list: [(before, after), ...]."
            )
        sources.append((Source(pair[0], f"Pair {number}, before"), Source(pair[1], f"Pair {number}, after")))
    return learn_from_sources(sources, kind, syntax)


@collector_paused
def learn_from_sources(
    sources: Sequence[tuple[Source, Source]], kind: str | None, syntax: str | None
) -> Rules:
    for name, value, choices in (("kind", kind, KINDS), ("syntax", syntax, SYNTAXES)):
        if value is not None and value not in choices:
            raise LabelError(f"{name} must be one of {', '.join(choices)}, not {value!r}.")
    if not sources:
        raise LabelError("Rules are learned from at least one pair: the markup before, and after.")
    syntax = syntax or guess_syntax(sources[0][0].markup)
    pairs = [(parse(b.markup, syntax, b.origin), parse(a.markup, syntax, a.origin)) for b, a in sources]
    _check_examples(pairs, sources)
    reasons = []
    # The solver prefers an isomorphism by itself, so the homomorphism problem stands for both.
    for attempt in [kind] if kind else KINDS[1:]:
        try:
            return _learn(pairs, attempt, syntax)
        except (UnexplainedError, OverBudgetError) as error:
            family = "Translation" if attempt == "translation" else "Erasing"
            reasons.append(f"\n  {family} rules: {str(error).removesuffix('.')}.")
    names = f"{sources[0][0].origin} and {sources[0][1].origin}" if len(sources) == 1 else "the examples"
    raise LabelError(f"Found no rules that explain {names.replace('Pair 1, ', '')}." + "".join(reasons))


def _check_examples(pairs: Sequence[tuple[Term, Term]], sources: Sequence[tuple[Source, Source]]) -> None:
    if sum(before.size + after.size for before, after in pairs) > MAX_EXAMPLE_NODES:
        raise LabelError(
            f"The examples are past the limit of {MAX_EXAMPLE_NODES:,} elements and texts. "
            "A few records are enough."
        )
    for pair in sources:
        for source in pair:
            if not source.markup.strip():
                raise LabelError(f"{source.origin} is empty. Each example needs markup before and after.")
    had_comments, has_comments = (
        any(node.label == COMMENT for node in preorder(*side)) for side in zip(*pairs, strict=True)
    )
    drops_comments = had_comments and not has_comments
    if not drops_comments and all(outline(before) == outline(after) for before, after in pairs):
        raise LabelError(
            "The markup is the same before and after, white space aside, so there is nothing to learn."
        )


def _learn(pairs: Sequence[tuple[Term, Term]], kind: str, syntax: str) -> Rules:
    learned: ErasingRules | TranslationRules
    if kind == "translation":
        learned = learn_translation(pairs)
    else:
        learned = learn_erasing(pairs, syntax, one_to_one=kind == "isomorphism")
    try:  # Read back as from a file, so that what is learned can always be saved and loaded.
        rules = Rules.from_json(rules_file.to_json(learned, syntax), "the rules cannot be stored")
    except StoredFileError as error:
        raise UnexplainedError(error) from None
    if any(outline(rules.rule_set.apply(before)) != outline(after) for before, after in pairs):
        raise UnexplainedError("the rules that fit each part do not fit the whole")
    return rules
