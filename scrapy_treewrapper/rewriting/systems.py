"""Linear tree translation systems over ranked terms, exactly as the paper defines them."""

from __future__ import annotations

from collections.abc import Iterable

from ..errors import LabelError
from .patterns import RewriteRule, check, variable
from .terms import TOP, Recursion, Term, preorder, recurse
from .translation import TranslationRules


class TranslationSystem:
    """Linear rules, each a pair of terms or of their written forms: `("f($x, $y)", "g($y, $x)")`."""

    def __init__(self, rules: Iterable[tuple[Term | str, Term | str]] = ()) -> None:
        self.rules = tuple(_checked(as_term(before), as_term(after)) for before, after in rules)

    def derives(self, before: Term | str, after: Term | str) -> bool:
        """Whether some way of applying the rules gives `after`. Variables in the two count as constants."""
        return Derivations(self.rules).derives(as_term(before), as_term(after))

    def apply(self, term: Term | str) -> Term:
        """Rewrite from the top down, with the first rule that matches at each place."""
        return self.as_translation().apply(Term(TOP, [as_term(term)])).children[0]

    def as_translation(self) -> TranslationRules:
        return TranslationRules(tuple(RewriteRule((before,), (after,)) for before, after in self.rules))

    def __repr__(self) -> str:
        return f"TranslationSystem({[(str(before), str(after)) for before, after in self.rules]})"


class Derivations:
    """Decides Definition 4, at most once for each pair of subterms."""

    def __init__(self, rules: Iterable[tuple[Term, Term]]) -> None:
        # `$x -> $x` says nothing, and is the only rule that leads from a pair back to that same pair.
        self._rules = [(before, after) for before, after in rules if before != after]
        self._known: dict[tuple[Term, Term], bool] = {}

    def derives(self, before: Term, after: Term) -> bool:
        return recurse(self._all_derived([(before, after)]))

    def _all_derived(self, pairs: Iterable[tuple[Term, Term]]) -> Recursion[bool]:
        for pair in pairs:
            if pair not in self._known:
                self._known[pair] = yield self._derived(*pair)
            if not self._known[pair]:
                return False
        return True

    def _derived(self, before: Term, after: Term) -> Recursion[bool]:
        if _same_symbol(before, after) and (
            yield self._all_derived(zip(before.children, after.children, strict=True))
        ):
            return True
        for left, right in self._rules:
            inputs = _bind(left, before)
            outputs = None if inputs is None else _bind(right, after)
            if inputs is None or outputs is None:
                continue
            if (yield self._all_derived((inputs[name], output) for name, output in outputs.items())):
                return True
        return False


def as_term(term: Term | str) -> Term:
    return Term.parse(term) if isinstance(term, str) else term


def _checked(before: Term, after: Term) -> tuple[Term, Term]:
    try:
        check(RewriteRule((before,), (after,)))
        for node in preorder(before, after):
            if node.label.startswith("#") or (node.is_variable and variable(node.label).name != node.label):
                raise ValueError(f"{node.label} is neither a symbol nor a variable such as $x")
    except ValueError as error:
        raise LabelError(f"{str(before)[:80]} -> {str(after)[:80]} is not a rule: {error}.") from None
    return before, after


def _same_symbol(one: Term, other: Term) -> bool:
    return one.label == other.label and len(one.children) == len(other.children)


def _bind(pattern: Term, term: Term) -> dict[str, Term] | None:
    bindings = {}
    pending = [(pattern, term)]
    while pending:
        pattern, term = pending.pop()
        if pattern.is_variable:
            bindings[pattern.label] = term
        elif _same_symbol(pattern, term):
            pending += zip(pattern.children, term.children, strict=True)
        else:
            return None
    return bindings
