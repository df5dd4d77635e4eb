"""Translation rules from example pairs alone.

Each change gives a rule for the shortest run of siblings that holds it, with variables for all else. A rule
that also fires where the examples show no such change is too general: its parent is then spelled out in it,
and so on upwards, until the rules give every example.
"""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Sequence

from .alignment import Alignment, content
from .comparison import UnexplainedError, outline, quoted
from .patterns import RewriteRule, variable
from .rule_writer import RuleWriter
from .terms import TOP, Term
from .translation import MAX_RULES, TranslationRules

_MOST_ANCESTORS = 12


def learn_translation(pairs: Sequence[tuple[Term, Term]]) -> TranslationRules:
    alignments = [Alignment(before, after) for before, after in pairs]
    _refuse_made_up_values(alignments)
    spelled_out: set[int] = set()
    for _ in range(_MOST_ANCESTORS):
        changes = _Changes(spelled_out)
        for alignment, (before, after) in zip(alignments, pairs, strict=True):
            changes.add_example(alignment, before, after)
        rules = changes.as_rules()
        fired: list[tuple[RewriteRule, Term]] = []
        wrong = [outline(rules.apply(before, fired)) != outline(after) for before, after in pairs]
        if not any(wrong):
            return rules
        too_general = {rule for rule, node in fired if id(node) not in changes.places[rule]}
        parents = {parent for rule in too_general for parent in changes.places[rule].values()}
        if parents <= spelled_out:
            break
        spelled_out |= parents
    which = f" (pair {wrong.index(True) + 1} comes out wrong)" if len(pairs) > 1 else ""
    raise UnexplainedError(f"markup of the same shape is changed in different ways{which}")


def _refuse_made_up_values(alignments: Sequence[Alignment]) -> None:
    """An edited value would be taken for a constant, and written into every other record."""
    pairs_with = Counter(text for one in alignments for text in {value.text for value in one.new_values})
    for alignment in alignments:
        holders = defaultdict(set)
        for value in alignment.old_values:
            holders[value.text].add(value.holder)
        lost = {value.holder: value for value in reversed(alignment.lost_values) if not value.is_caption}
        for value in alignment.new_values:
            is_attribute = value.place[1] is not None
            if pairs_with[value.text] > 1 or not value.text:
                continue
            if holders[value.text] - ({value.holder} if is_attribute else set()):
                raise UnexplainedError(
                    f"{quoted(value.text)} is copied, and a linear rule uses each value once"
                )
            if old := lost.get(value.holder) or (None if is_attribute else next(iter(lost.values()), None)):
                raise UnexplainedError(
                    f"{quoted(old.text)} is gone and {quoted(value.text)} is new, but rules move whole "
                    "texts and never edit them (if all records get that new text, show it in a second pair)"
                )


class _Changes:
    """The rules that the examples show. An element in `spelled_out` gets one rule for all its children."""

    def __init__(self, spelled_out: set[int]) -> None:
        self._spelled_out = spelled_out
        self._rules: dict[object, RewriteRule] = {}
        #: For each rule, the `id` of each node that it should start at, and that of the node's parent.
        self.places: defaultdict[RewriteRule, dict[int, int]] = defaultdict(dict)

    def add_example(self, alignment: Alignment, before: Term, after: Term) -> None:
        if id(before) in self._spelled_out:
            pending = [(before, (content(before), list(after.children)))]
        else:
            pending = [(before, block) for block in alignment.blocks(before.children, after.children)]
        pending.reverse()
        while pending:
            parent, block = pending.pop()
            if not block[0]:
                raise UnexplainedError("an example has nothing before")
            writer = RuleWriter(alignment, self._spelled_out)
            old, new = writer.write(parent, block)
            pending += reversed(writer.inner_blocks)
            if not _is_identity(old, new):
                is_anywhere = parent is before and len(old) == 1 and id(before) not in self._spelled_out
                rule = RewriteRule(old, new, None if is_anywhere else parent.label)
                rule = self._rules.setdefault((old, rule.parent, *outline(Term(TOP, new))), rule)
                self.places[rule][id(block[0][0])] = id(parent)

    def as_rules(self) -> TranslationRules:
        if len(self._rules) > MAX_RULES:
            raise UnexplainedError(f"they would need more than {MAX_RULES} rules")
        # The rule that asks for the most must get its turn first.
        by_demands = sorted(
            self._rules.values(),
            key=lambda rule: (
                -len(rule.before),
                rule.parent is None,
                -len(repr(outline(Term(TOP, rule.before)))),
            ),
        )
        return TranslationRules(tuple(by_demands))


def _is_identity(old: Sequence[Term], new: Sequence[Term]) -> bool:
    def unmarked(patterns: Sequence[Term]) -> list[object]:
        return [
            (variable(part[0]).name,) if isinstance(part, tuple) and part[0].startswith("$") else part
            for part in outline(Term(TOP, patterns))
        ]

    return unmarked(old) == unmarked(new)
