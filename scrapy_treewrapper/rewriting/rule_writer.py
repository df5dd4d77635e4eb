"""Generalises one change in an example into a translation rule."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import count, pairwise

from .alignment import Alignment, Block, Place, content, is_one_text
from .comparison import UnexplainedError
from .patterns import MAX_RULE_DEPTH, OTHER_ATTRIBUTES, Variable, as_literal
from .terms import COMMENT, DECLARATION, TEXT, Attributes, Term, is_layout


class RuleWriter:
    """Writes the rule for one block. What it leaves to variables is listed in `inner_blocks`."""

    def __init__(self, alignment: Alignment, spelled_out: set[int]) -> None:
        self._alignment, self._spelled_out = alignment, spelled_out
        self._names = (f"${number}" for number in count(1))
        self._attribute_names = (f"$others{number}" for number in count(1))
        #: The variable for each new value or node; "" for a node that an earlier variable takes in.
        self._variables: dict[Place, str] = {}
        self._content_variables: dict[int, str] = {}
        #: Other records may have more children than the example. They are kept, at the end.
        self._rest_variables: dict[int, str] = {}
        self._carried_attributes: set[Place] = set()
        self.inner_blocks: list[tuple[Term, Block]] = []

    def write(self, parent: Term, block: Block) -> tuple[tuple[Term, ...], tuple[Term, ...]]:
        old, new = block
        if len(old) == len(new) == 1 and self._alignment.counterpart(old[0]) is new[0]:
            patterns = [self._element(parent, old[0], 1)]
        else:
            patterns = self._row(parent, old, 1)
        return tuple(patterns), tuple(self._new_row(new, 1))

    def _row(self, parent: Term, nodes: list[Term], depth: int) -> list[Term]:
        _check_depth(depth)
        patterns = []
        for run in self._runs(parent, nodes, is_alone=depth == 1 and len({n.label for n in nodes}) == 1):
            if isinstance(run, Term):
                patterns.append(self._text(run) if run.label == TEXT else self._element(parent, run, depth))
                continue
            name = next(self._names)
            patterns.append(Term(str(Variable.for_runs_of(run[0][0], name))))
            for old, new in run:
                self._variables[id(new), None] = name if old is run[0][0] else ""
                self.inner_blocks.append((parent, ([old], [new])))
        return patterns

    def _runs(self, parent: Term, nodes: list[Term], is_alone: bool) -> list[Term | list[tuple[Term, Term]]]:
        """`nodes`, with each whole run of like elements that moves as one listed with its counterparts."""
        alignment = self._alignment
        parts: list[Term | list[tuple[Term, Term]]] = []
        at = 0
        while at < len(nodes):
            like, end = Variable.for_runs_of(nodes[at], ""), at + 1
            while end < len(nodes) and like.selects(nodes[end]):
                end += 1
            run = [(old, new) for old in nodes[at:end] if (new := alignment.counterpart(old))]
            neighbours = alignment.previous(nodes[at]), alignment.following(nodes[end - 1])
            has_caption = at > 0 and alignment.holds_lost_caption(nodes[at - 1])
            moves_as_one = (
                len(run) == end - at
                and id(parent) not in self._spelled_out
                and not any(node and like.selects(node) for node in neighbours)
                and all(alignment.following(a[1]) is b[1] for a, b in pairwise(run))
                # No other rule is tried on what a lone variable holds, and none would see the caption.
                and not ((is_alone or has_caption) and any(self._needs_a_rule(old, new) for old, new in run))
            )
            parts += [run] if moves_as_one else nodes[at:end]
            at = end
        return parts

    def _needs_a_rule(self, old: Term, new: Term) -> bool:
        return (old.label, old.attributes) != (new.label, new.attributes) or not self._keeps_content(old, new)

    def _keeps_content(self, old: Term, new: Term) -> bool:
        return id(old) not in self._spelled_out and self._alignment.keeps_content(old, new)

    def _text(self, node: Term) -> Term:
        if self._alignment.is_lost_caption(node):
            return Term(TEXT, text=" ".join(node.text.split()))
        return Term(str(Variable(self._variable_for((id(node), None)), tag=TEXT)))

    def _element(self, parent: Term, node: Term, depth: int) -> Term:
        alignment = self._alignment
        new, inside = alignment.counterpart(node), content(node)
        attributes = self._attributes(node, new)
        if not new and any(map(alignment.is_lost_caption, inside)):
            return Term(node.label, self._row(node, inside, depth + 1), attributes)
        if new and self._keeps_content(node, new):
            name = self._content_variables[id(new)] = next(self._names)
            self.inner_blocks += [(node, block) for block in alignment.blocks(node.children, new.children)]
        elif is_one_text(inside):
            name = self._variable_for((id(inside[0]), None))
        elif not alignment.holds_values(inside) and (inside or not new):
            name = next(self._names)
        else:
            children = self._row(node, inside, depth + 1)
            if new and inside and self._spelled_out.isdisjoint((id(node), id(parent))):
                name = self._rest_variables[id(new)] = next(self._names)
                children.append(_rest(name))
            return Term(node.label, children, attributes)
        return Term(node.label, [_rest(name)], attributes)

    def _attributes(self, old: Term, new: Term | None) -> Attributes:
        patterns = []
        for name, value in old.attributes:
            destination = self._alignment.destinations.get((id(old), name))
            if name == "class":
                patterns.append((name, as_literal(value)))
            elif new and destination == (id(new), name):
                self._carried_attributes.add((id(new), name))
            elif new or destination:
                patterns.append((name, self._variable_for((id(old), name))))
        if new:
            patterns.append((OTHER_ATTRIBUTES, next(self._attribute_names)))
            self._variables[id(new), OTHER_ATTRIBUTES] = patterns[-1][1]
        return tuple(patterns)

    def _variable_for(self, place: Place) -> str:
        name = next(self._names)
        if destination := self._alignment.destinations.get(place):
            self._variables[destination] = name
        return name

    def _new_row(self, nodes: Sequence[Term], depth: int) -> list[Term]:
        _check_depth(depth)
        patterns: list[Term] = []
        for node in nodes:
            name = self._variables.get((id(node), None))
            if name == "":
                _drop_layout(patterns)
            elif name or node.label == TEXT:
                patterns.append(Term(name) if name else node)
            elif node.label not in (COMMENT, DECLARATION):
                name = self._content_variables.get(id(node))
                children = [Term(name)] if name else self._new_row(node.children, depth + 1)
                if rest := self._rest_variables.get(id(node)):
                    _drop_layout(children)
                    children.append(Term(rest))
                patterns.append(Term(node.label, children, self._new_attributes(node)))
        return patterns

    def _new_attributes(self, node: Term) -> Attributes:
        names = [
            OTHER_ATTRIBUTES if (id(node), n) in self._carried_attributes else n for n, _ in node.attributes
        ]
        written = {name: as_literal(value) for name, value in node.attributes}
        return tuple(
            (name, value)
            for name in dict.fromkeys([*names, OTHER_ATTRIBUTES])
            if (value := self._variables.get((id(node), name), written.get(name))) is not None
        )


def _rest(name: str) -> Term:
    return Term(str(Variable(name, takes_rest=True)))


def _drop_layout(patterns: list[Term]) -> None:
    """Remove the white space at the end, for a variable that brings its own."""
    while patterns and is_layout(patterns[-1]):
        patterns.pop()


def _check_depth(depth: int) -> None:
    if depth >= MAX_RULE_DEPTH:
        raise UnexplainedError(f"a change reaches past the limit of {MAX_RULE_DEPTH} levels for one rule")
