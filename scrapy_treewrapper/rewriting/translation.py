"""Applies translation rules from the top down (section 2.2 of the paper)."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from .budget import Budget
from .patterns import (
    Bindings,
    OtherAttributes,
    RewriteRule,
    Siblings,
    literal_text,
    match,
    names_variable,
    variable,
)
from .terms import (
    COMMENT,
    DECLARATION,
    TEXT,
    Attributes,
    Recursion,
    Term,
    is_layout,
    preorder,
    recurse,
    text_node,
)

MAX_RULES = 500
_STEPS_FOR_EACH_NODE = 100
_SPARE_STEPS = 1_000_000


@dataclass(frozen=True)
class TranslationRules:
    """At each place the first rule that matches is applied. Only what its variables hold is translated
    further, so the work always ends."""

    rules: tuple[RewriteRule, ...]

    def apply(self, tree: Term, fired: list[tuple[RewriteRule, Term]] | None = None) -> Term:
        """Translate everything under the root. `fired` collects each rule used, with its first node."""
        bulk = sum(1 + len(node.attributes) + len(node.text) // 100 for node in preorder(tree))
        budget = Budget(
            _SPARE_STEPS + _STEPS_FOR_EACH_NODE * bulk,
            "Rewriting stopped at its budget of {steps} steps: the rules match or write far too much for a "
            "document of this size. Use fewer or smaller rules.",
        )
        return recurse(_Translation(self.rules, budget, fired).copy(tree))


class _Translation:
    def __init__(
        self, rules: Sequence[RewriteRule], budget: Budget, fired: list[tuple[RewriteRule, Term]] | None
    ) -> None:
        self._rules, self._budget, self._fired = rules, budget, fired
        self._rules_by_place: dict[tuple[str, str], list[RewriteRule]] = {}

    def copy(self, node: Term) -> Recursion[Term]:
        """The paper's congruence: the node stays, and its children are translated."""
        children: list[Term] = []
        yield self._translate(Siblings(node.children, node.label), children)
        return Term(node.label, children, node.attributes, node.text)

    def _translate(self, siblings: Siblings, output: list[Term], use_rules: bool = True) -> Recursion[None]:
        nodes, at, passed = siblings.nodes, 0, None
        while at < len(nodes):
            node = nodes[at]
            is_content = not is_layout(node)
            found = self._first_match(siblings, at, passed) if use_rules and is_content else None
            if found is None:
                output.append((yield self.copy(node)) if node.children else node)
                at, passed = at + 1, node if is_content else passed
                continue
            rule, bindings, end = found
            if rule.after:
                output += _remarks_outside(bindings, nodes[at:end])
            at = end
            passed = None
            if self._fired is not None:
                self._fired.append((rule, node))
            if (
                not rule.after
                and output
                and at < len(nodes)
                and _is_blank(output[-1])
                and _is_blank(nodes[at])
            ):
                output.pop()  # A deleted element takes its line with it.
            # A lone variable holds the very nodes that matched, which would match again for ever.
            is_lone = len(rule.before) == 1 and rule.before[0].is_variable
            yield self._write(rule.after, bindings, output, not is_lone)

    def _first_match(
        self, siblings: Siblings, at: int, passed: Term | None
    ) -> tuple[RewriteRule, Bindings, int] | None:
        for rule in self._rules_for(siblings.parent, siblings.nodes[at].label):
            first = rule.before[0]
            if passed and first.is_variable and variable(first.label).selects(passed):
                self._budget.spend(1)
                continue  # The rule failed at the start of this run, and would fail in the same way here.
            bindings: Bindings = {}
            if (end := match(rule.before, siblings, at, bindings, self._budget)) is not None:
                return rule, bindings, end
        return None

    def _rules_for(self, parent: str, label: str) -> list[RewriteRule]:
        if (parent, label) not in self._rules_by_place:
            self._budget.spend(len(self._rules) // 10)
            self._rules_by_place[parent, label] = [
                rule
                for rule in self._rules
                if rule.parent in (None, parent) and _first_label(rule) in (None, label)
            ]
        return self._rules_by_place[parent, label]

    def _write(
        self, patterns: Sequence[Term], bindings: Bindings, output: list[Term], use_rules: bool
    ) -> Recursion[None]:
        for pattern in patterns:
            self._budget.spend(_cost(pattern))
            if not pattern.is_variable:
                children: list[Term] = []
                yield self._write(pattern.children, bindings, children, use_rules)
                output.append(Term(pattern.label, children, _attributes(pattern, bindings), pattern.text))
            elif isinstance(bound := bindings[variable(pattern.label).name], Siblings):
                yield self._translate(bound, output, use_rules)
            elif isinstance(bound, str) and bound:
                output.append(text_node(bound))


def _remarks_outside(bindings: Bindings, matched: Sequence[Term]) -> Iterator[Term]:
    """The comments and declarations that a match looked past, and that no variable takes along."""
    held = {id(node) for bound in bindings.values() if isinstance(bound, Siblings) for node in bound.nodes}
    waiting = list(reversed(matched))
    while waiting:
        if id(node := waiting.pop()) not in held:
            if node.label in (COMMENT, DECLARATION):
                yield node
            waiting += reversed(node.children)


def _first_label(rule: RewriteRule) -> str | None:
    first = rule.before[0]
    return variable(first.label).tag if first.is_variable else first.label


def _is_blank(node: Term) -> bool:
    return node.label == TEXT and is_layout(node)


def _cost(pattern: Term) -> int:
    """Steps for writing one node, in proportion to the memory that it will take."""
    characters = len(pattern.label) + len(pattern.text) + sum(len(n) + len(v) for n, v in pattern.attributes)
    return 5 + len(pattern.attributes) + characters // 10


def _attributes(pattern: Term, bindings: Bindings) -> Attributes:
    attributes: dict[str, str] = {}
    for name, written in pattern.attributes:
        bound = bindings[written] if names_variable(written) else literal_text(written)
        if isinstance(bound, OtherAttributes):
            for other in bound.attributes:
                attributes.setdefault(*other)
        elif isinstance(bound, Siblings):
            attributes[name] = "".join(n.text for n in preorder(*bound.nodes) if n.label == TEXT).strip()
        elif bound is not None:
            attributes[name] = bound
    return tuple(attributes.items())
