"""Random trees, terms and translation systems, and a teacher that hides one."""

import random

from scrapy_treewrapper.rewriting import Term, TranslationSystem
from scrapy_treewrapper.rewriting.erasing import ErasingRules
from scrapy_treewrapper.rewriting.terms import TOP, preorder, text_node

RANKS = {"f": 2, "g": 2, "h": 1, "u": 1, "a": 0, "b": 0, "c": 0}


def random_tree(rng, labels, text_share=0.0):
    """A tree with a node for each of `labels`."""
    children = [[] for _ in range(len(labels) + 1)]
    parents = [rng.randrange(number + 1) for number in range(len(labels))]
    for number in reversed(range(len(labels))):
        own = children[number + 1] + ([text_node("x")] if rng.random() < text_share else [])
        rng.shuffle(own)
        children[parents[number]].append(Term(labels[number], own))
    return Term(TOP, children[0])


def erased(tree, renaming):
    rename = {label: name for label, name in renaming.items() if name}
    return ErasingRules(rename, frozenset(renaming.keys() - rename.keys())).apply(tree)


def random_term(rng, depth, variables=()):
    """A ranked term that holds each of `variables` once."""
    variables = list(variables)
    if len(variables) == 1 and (depth <= 0 or rng.random() < 0.3):
        return Term(variables[0])
    fewest, most = min(len(variables), 2), 2 if depth > 0 or variables else 0
    symbol = rng.choice([symbol for symbol, rank in RANKS.items() if fewest <= rank <= most])
    shares = [[] for _ in range(RANKS[symbol])]
    for name in variables:
        rng.choice(shares).append(name)
    return Term(symbol, [random_term(rng, depth - 1, share) for share in shares])


def random_system(rng, rules, max_variables):
    pairs = []
    for _ in range(rules):
        names = [f"$x{number}" for number in range(rng.randint(0, max_variables))]
        kept = [name for name in names if rng.random() < 0.85]
        pairs.append((random_term(rng, 2, names), random_term(rng, 2, kept)))
    return TranslationSystem(pairs)


def substitute(term, values):
    if term.is_variable:
        return values[term.label]
    return Term(term.label, [substitute(child, values) for child in term.children])


class HiddenSystem:
    """Systems are equivalent exactly when each derives the other's rules, variables taken as constants."""

    def __init__(self, system, seed=0):
        self.system = system
        self.rng = random.Random(seed)
        #: For each counterexample, its number of nodes and the membership queries that followed it.
        self.rounds = []
        self.equivalence_queries = 0

    def accepts(self, before, after):
        self.rounds[-1][1] += 1
        return self.system.derives(before, after)

    def counterexample(self, hypothesis):
        self.equivalence_queries += 1
        assert all(self.system.derives(*rule) for rule in hypothesis.rules)
        missing = [rule for rule in self.system.rules if not hypothesis.derives(*rule)]
        if not missing:
            return None
        rule = self.rng.choice(missing)
        disguises = (self._disguised(rule) for _ in range(20))
        pair = next((pair for pair in disguises if not hypothesis.derives(*pair)), rule)
        self.rounds.append([pair[0].size + pair[1].size, 0])
        return pair

    def _disguised(self, rule):
        """A ground instance of the rule, with other rules at work inside it and beside it."""
        names = [node.label for node in preorder(rule[0]) if node.is_variable]
        inner = {name: self._derived_pair() for name in names}
        beside = self._derived_pair()
        return tuple(
            Term("f", [beside[side], substitute(rule[side], {n: pair[side] for n, pair in inner.items()})])
            for side in (0, 1)
        )

    def _derived_pair(self):
        term = random_term(self.rng, 2)
        return term, self.system.apply(term)
