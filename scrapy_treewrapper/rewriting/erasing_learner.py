"""Erasing rules for markup: the solver's renaming, with removed elements, attributes and spaces around it."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import accumulate, islice
from typing import TypeAlias

from .budget import Budget
from .comparison import UnexplainedError, outline
from .erasing import ANY_TAG, WORD_BREAKS, ErasingRules
from .erasing_solver import solve
from .terms import COMMENT, TOP, Term, is_element, preorder, visible_text

Pairs: TypeAlias = Sequence[tuple[Term, Term]]

_REMOVAL_STEPS = 2_000_000
_MOST_REMOVALS_TRIED = 8
#: In <span><b>x</b></span>, either tag could have become <strong>. It was not the one without a meaning.
_MEANINGLESS = frozenset({"span", "font", "div", "center"})
#: Even if one is empty in the example, its content elsewhere must not be let out as text.
_CODE = frozenset({"script", "style", "noscript", "template", "iframe"})


def learn_erasing(pairs: Pairs, syntax: str, *, one_to_one: bool) -> ErasingRules:
    before, after = (Term(TOP, side) for side in zip(*pairs, strict=True))
    gone = _labels(before) - _labels(after)
    filled = {node.label for node in preorder(before) if node.children}
    removed = gone & ({COMMENT} | (_CODE - filled if syntax == "html" else set()))
    reason = "text is moved, changed or only partly dropped"
    for removal in islice(_removals(before, after, gone), _MOST_REMOVALS_TRIED):
        rules = ErasingRules(remove=frozenset(removed | removal))
        remaining = [(rules.apply(source), goal) for source, goal in pairs]
        renaming = solve(remaining, one_to_one=one_to_one, rather_deleted=_MEANINGLESS)
        if renaming is None:
            reason = "no renaming or unwrapping of tags, done alike in every place, gives the new markup"
            reason += " without giving two tags the same name" if one_to_one else ""
            continue
        unwrap = frozenset(tag for tag, name in renaming.items() if name is None)
        kept = replace(rules, unwrap=unwrap).apply(before)
        rules = replace(
            rules,
            rename={tag: name for tag, name in renaming.items() if name and name != tag},
            unwrap=unwrap,
            attributes=_attribute_rules(kept, after),
        )
        return _with_spaces(rules, pairs) if syntax == "html" else rules
    raise UnexplainedError(reason)


def _labels(tree: Term) -> set[str]:
    return {node.label for node in preorder(tree)}


def _removals(before: Term, after: Term, gone: set[str]) -> Iterator[frozenset[str]]:
    """Each set of tags whose removal leaves the text of `after`. Outer tags that are `gone` come first."""
    wanted = "".join(map(visible_text, preorder(after)))
    nodes = list(preorder(before))
    texts = [visible_text(node) for node in nodes]
    text_before = list(accumulate(map(len, texts), initial=0))
    budget = Budget(
        _REMOVAL_STEPS + 20 * len(nodes), "the search for the dropped elements stopped at {steps} steps"
    )
    pending: list[tuple[int, int, dict[str, bool]]] = [(0, 0, {})]
    while pending:
        index, at, is_removed = pending.pop()
        while index < len(nodes) and text_before[-1] - text_before[index] >= len(wanted) - at:
            node = nodes[index]
            budget.spend(1)
            has_text = text_before[index + node.size] > text_before[index]
            if has_text and is_element(node) and node.label not in is_removed:
                budget.spend(len(is_removed))
                first_choice = node.label in gone
                pending.append((index, at, {**is_removed, node.label: not first_choice}))
                is_removed[node.label] = first_choice
            if not has_text or is_removed.get(node.label):
                index += node.size
            elif wanted.startswith(texts[index], at):
                index, at = index + 1, at + len(texts[index])
            else:
                break
        if index == len(nodes) and at == len(wanted):
            yield frozenset(tag for tag, removed in is_removed.items() if removed)


def _attribute_rules(kept: Term, after: Term) -> dict[str, dict[str, str | None]]:
    """`kept` has the same elements as `after`, under their old names."""
    fates: defaultdict[str, dict[str, str | None]] = defaultdict(dict)
    elements = (filter(is_element, preorder(tree)) for tree in (kept, after))
    for old, new in zip(*elements, strict=True):
        for name, fate in _fates(old, new).items():
            if fates[name].setdefault(old.label, fate) != fate:
                raise UnexplainedError(f'the attribute "{name}" is not treated alike on every <{old.label}>')
    rules: defaultdict[str, dict[str, str | None]] = defaultdict(dict)
    for name, by_tag in fates.items():
        if set(by_tag.values()) == {None}:
            rules[ANY_TAG][name] = None
            continue
        for tag, fate in by_tag.items():
            if fate != name:
                rules[tag][name] = fate
    return dict(rules)


def _fates(old: Term, new: Term) -> dict[str, str | None]:
    """The name that each attribute of `old` has in `new`, if any."""
    unchanged = set(old.attributes) & set(new.attributes)
    new_names = defaultdict(list)
    for name, value in reversed(new.attributes):
        if (name, value) not in unchanged:
            new_names[value].append(name)
    fates = {
        name: name if (name, value) in unchanged else new_names[value].pop() if new_names[value] else None
        for name, value in old.attributes
    }
    if any(new_names.values()):
        raise UnexplainedError(f"<{new.label}> gains an attribute")
    return fates


def _with_spaces(rules: ErasingRules, pairs: Pairs) -> ErasingRules:
    """Make unwrapped blocks leave a space, unless an example shows their words joined."""
    blocks = rules.unwrap & WORD_BREAKS
    spaced = replace(rules, unwrap=rules.unwrap - blocks, unwrap_with_space=blocks)

    def misses(candidate: ErasingRules) -> int:
        return sum(outline(candidate.apply(before), " ") != outline(after, " ") for before, after in pairs)

    return min(spaced, rules, key=misses) if blocks else rules
