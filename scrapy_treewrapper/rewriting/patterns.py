"""Translation rules, and matching their patterns.

`$x` is the paper's variable, which stands for one subtree. In markup a tag has no fixed number of children,
so there are two more: `$x*` is all the remaining content, and `$x:author` is a run of `author` siblings. An
attribute's value is a variable or a literal, and the attribute `*` is a variable for those not named.
"""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple, TypeAlias

from .budget import Budget
from .terms import TEXT, Attributes, Term, is_layout, preorder, walk

OTHER_ATTRIBUTES = "*"
MAX_RULE_DEPTH = 100

_VARIABLE = re.compile(r"(\$\w+)(?:(\*)|:(\S+)(?: class=(.*))?)?", re.DOTALL)


class RewriteRule(NamedTuple):
    """Replaces a run of siblings, under a `parent` of that tag or under any."""

    before: tuple[Term, ...]
    after: tuple[Term, ...]
    parent: str | None = None


class Variable(NamedTuple):
    name: str
    takes_rest: bool = False
    tag: str | None = None
    class_name: str | None = None

    @classmethod
    def for_runs_of(cls, node: Term, name: str) -> Variable:
        return cls(name, tag=node.label, class_name=dict(node.attributes).get("class"))

    def selects(self, node: Term) -> bool:
        return node.label == self.tag and (
            self.class_name is None or ("class", self.class_name) in node.attributes
        )

    def __str__(self) -> str:
        kind = "*" if self.takes_rest else f":{self.tag}" if self.tag else ""
        return self.name + kind + ("" if self.class_name is None else f" class={self.class_name}")


class Siblings(NamedTuple):
    nodes: Sequence[Term]
    parent: str


class OtherAttributes(NamedTuple):
    attributes: Attributes


#: A variable for an attribute's value is bound to None where the element lacks that attribute.
Bindings: TypeAlias = dict[str, Siblings | OtherAttributes | str | None]


@lru_cache(maxsize=4096)
def variable(written: str) -> Variable:
    found = _VARIABLE.fullmatch(written)
    if found is None:
        raise ValueError(f'"{written}" is not a variable such as $1, $1* or $1:author (write $$ for a "$")')
    return Variable(found[1], bool(found[2]), found[3], found[4])


def names_variable(written: str) -> bool:
    return written.startswith("$") and not written.startswith("$$")


def as_literal(text: str) -> str:
    return "$" + text if text.startswith("$") else text


def literal_text(written: str) -> str:
    return written.removeprefix("$")


def check(rule: RewriteRule) -> None:
    """Raise ValueError unless `rule` is linear and sure to make progress."""
    if not rule.before:
        raise ValueError("it matches nothing")
    bound, used = _variables(rule.before), _variables(rule.after)
    for side in (bound, used):
        for name, count in Counter(name for name, _ in side).items():
            if count > 1:
                raise ValueError(f"{name} stands twice on one side, and rules must be linear")
    if unbound := set(used) - set(bound):
        raise ValueError(f"{min(unbound)[0]} is written out, but is not matched in the same role")
    last = {id(node.children[-1]) for node in preorder(*rule.before) if node.children}
    for node in preorder(*rule.before):
        if node.is_variable and variable(node.label).takes_rest and id(node) not in last:
            raise ValueError(f"{node.label} can only be the last child of an element")
    for pattern in (*rule.before, *rule.after):
        depth = 0
        for _, entering in walk(pattern):
            depth += 1 if entering else -1
            if depth > MAX_RULE_DEPTH:
                raise ValueError(f"it is nested past the limit of {MAX_RULE_DEPTH} levels")


def _variables(patterns: Sequence[Term]) -> list[tuple[str, bool]]:
    """Each variable's name, and whether it stands for the other attributes."""
    found = []
    for node in preorder(*patterns):
        if node.is_variable:
            found.append((variable(node.label).name, False))
        for name, value in node.attributes:
            if name == OTHER_ATTRIBUTES or names_variable(value):
                if variable(value).name != value:
                    raise ValueError(f'the attribute "{name}" needs a plain variable, such as $1')
                found.append((value, name == OTHER_ATTRIBUTES))
    return found


def match(
    patterns: Sequence[Term], siblings: Siblings, start: int, bindings: Bindings, budget: Budget
) -> int | None:
    """Match `patterns` to the nodes from `start` on, and return where they end. It never backtracks."""
    nodes, at = siblings.nodes, start
    for pattern in patterns:
        found = variable(pattern.label) if pattern.is_variable else None
        first = at if found and found.takes_rest else _next_content(nodes, at, budget)
        if found and found.takes_rest:
            at = len(nodes)
        elif first == len(nodes):
            return None
        elif found and found.tag:
            if (at := _end_of_run(found, nodes, first, budget)) == first:
                return None
        elif found or _matches_node(pattern, nodes[first], bindings, budget):
            at = first + 1
        else:
            return None
        if found:
            budget.spend(at - first)
            bindings[found.name] = Siblings(nodes[first:at], siblings.parent)
    return at


def _next_content(nodes: Sequence[Term], start: int, budget: Budget) -> int:
    at = start
    while at < len(nodes) and is_layout(nodes[at]):
        at += 1
    budget.spend(1 + at - start)
    return at


def _end_of_run(run: Variable, nodes: Sequence[Term], at: int, budget: Budget) -> int:
    end = at
    while at < len(nodes) and run.selects(nodes[at]):
        end = at + 1
        at = _next_content(nodes, end, budget)
    return end


def _matches_node(pattern: Term, node: Term, bindings: Bindings, budget: Budget) -> bool:
    if pattern.label != node.label:
        return False
    if node.label == TEXT:
        budget.spend((len(pattern.text) + len(node.text)) // 100)
        return pattern.text.split() == node.text.split()
    budget.spend(len(pattern.attributes) + len(node.attributes))
    if pattern.attributes and not _matches_attributes(pattern, node, bindings):
        return False
    end = match(pattern.children, Siblings(node.children, node.label), 0, bindings, budget)
    return end is not None and _next_content(node.children, end, budget) == len(node.children)


def _matches_attributes(pattern: Term, node: Term, bindings: Bindings) -> bool:
    wanted, others = dict(pattern.attributes), dict(node.attributes)
    for_others = wanted.pop(OTHER_ATTRIBUTES, None)
    for name, written in wanted.items():
        value = others.pop(name, None)
        if names_variable(written):
            bindings[written] = value
        elif value != literal_text(written):
            return False
    if for_others:
        bindings[for_others] = OtherAttributes(tuple(others.items()))
    return True
