"""Says why each word has its relevance."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from ..documents.page import Page
from .documents import declared_language
from .options import KeywordOptions
from .vectors import Vectorizer

_LEAST_SHARE = 0.05  # Weaker rules are summed up in one line.


def explain(page: Page, vectorizer: Vectorizer) -> Iterator[str]:
    """Lines of text: each word with its relevance, its criteria, and what made the one from the other."""
    table = vectorizer.measure([vectorizer.read(page)], declared_language(page))
    relevance = vectorizer.relevance(table)
    rows = vectorizer.best_rows(table, relevance).tolist()[: vectorizer.top]
    if not rows:
        yield "  The page has no words other than stop words."
    rules = vectorizer.options.rules
    for row in rows:
        criteria = {
            name: float(values[row])
            for name, values in table.columns.items()
            if rules is None or name in rules.relevance.inputs
        }
        yield f"  {table.words[row]}  {relevance[row]:.4f}"
        yield "    " + ", ".join(f"{name} {value:.2f}" for name, value in criteria.items())
        yield from (f"    {line}" for line in _reasons(criteria, vectorizer.options))


def _reasons(criteria: dict[str, float], options: KeywordOptions) -> Iterator[str]:
    if options.rules is None:
        yield " + ".join(
            f"{weight:.2f} × {criteria[name]:.4f}" for name, weight in options.coefficients.items()
        )
        return
    system = options.rules.relevance
    strengths = system.strengths({name: np.array([value]) for name, value in criteria.items()})[:, 0]
    shares = strengths / strengths.sum()
    fired = [number for number in np.argsort(-shares, kind="stable") if shares[number] > 0]
    shown = [number for number in fired if shares[number] >= _LEAST_SHARE] or fired[:1]
    for number in shown:
        yield f"{shares[number]:4.0%}  rule {number + 1}: {system.rules[number]}"
    if weak := fired[len(shown) :]:
        yield f"{shares[weak].sum():4.0%}  weaker rules: {', '.join(str(number + 1) for number in weak)}"
